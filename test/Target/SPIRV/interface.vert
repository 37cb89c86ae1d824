// RUN: ir3-translate --import-spirv %s | FileCheck %s
#version 450
layout(location = 2) in mat2 turn;
layout(location = 5, component = 2) in int count;
layout(location = 0, xfb_buffer = 1, xfb_offset = 8) out vec3 partial;
layout(location = 1) out Block { float a; vec2 b[2]; } block;
layout(location = 7) out vec4 unwritten;
invariant gl_Position;
out float gl_ClipDistance[5];

// CHECK: clip_distances = 5
// CHECK-SAME: captured_outputs = [<num_components = 3, buffer = 1, offset = 8, stride = 20>]
void main() {
  // CHECK: nir.load_input location 3 : vector<2xf32>
  // CHECK: nir.system_value vertex_index
  gl_Position = vec4(turn[1], gl_VertexIndex, 1.0);

  // CHECK: nir.load_input signed location 5 component 2 : i32
  gl_ClipDistance[4] = count;
  partial.y = gl_Position.x;
  block.b[1] = gl_Position.zw;

  // Outputs are sent once, and only those that were written.
  // CHECK:      nir.store_output %{{.+}} invariant builtin position : vector<4xf32>
  // CHECK-NEXT: nir.store_output %{{.+}} builtin clip_distance location 1 : f32
  // CHECK-NEXT: nir.store_output %{{[0-9]+}} component 1 : f32
  // CHECK-NEXT: nir.vec
  // CHECK-NEXT: nir.store_output %{{.+}} location 3 : vector<2xf32>
  // CHECK-NEXT: return
}
