// RUN: ir3-translate --import-spirv %s | FileCheck %s
#version 450
layout(vertices = 3) out;
layout(location = 1) in vec2 corners[][4];
layout(location = 0) out float height[];
layout(location = 1) patch out float total;

// CHECK: output_vertices = 3
void main() {
  // CHECK: nir.load_input location 1 component 1 vertex(%{{.+}}) offset(%{{.+}}) of 4 : f32
  // CHECK: nir.store_output %{{[0-9]+}} vertex(%{{.+}}) : f32
  height[gl_InvocationID] = corners[gl_InvocationID][gl_PrimitiveID].y;

  // CHECK: nir.barrier execution workgroup memory workgroup acquire release output
  barrier();

  // CHECK: nir.load_output vertex(%{{.+}}) : f32
  // CHECK: nir.store_output %{{.+}} patch location 1 : f32
  total = height[2];

  // A component cannot be indexed, so each is tried.
  // CHECK: nir.load_input builtin position component 3 vertex(
  // CHECK: nir.if
  // CHECK-NEXT: nir.store_output %{{.+}} patch builtin tess_level_inner : f32
  // CHECK: nir.if
  // CHECK-NEXT: nir.store_output %{{.+}} patch builtin tess_level_inner component 1
  gl_TessLevelInner[gl_InvocationID] = gl_in[0].gl_Position.w;
}
