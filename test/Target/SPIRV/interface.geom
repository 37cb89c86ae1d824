// RUN: ir3-translate --import-spirv %s | FileCheck %s
#version 450
layout(triangles, invocations = 2) in;
layout(line_strip, max_vertices = 3) out;
layout(location = 0) out float late;

// CHECK: input_primitive = triangles, output_primitive = line_strip, output_vertices = 3, invocations = 2
void main() {
  for (int i = 0; i < 3; ++i) {
    // Each vertex sends even what is stored later in the loop.
    // CHECK:      nir.load_input builtin position vertex(
    // CHECK:      nir.store_output %{{.+}} builtin position
    // CHECK:      nir.store_output %{{[0-9]+}} : f32
    // CHECK-NEXT: nir.emit_vertex
    gl_Position = gl_in[i].gl_Position;
    EmitVertex();
    late = i;
  }
  // CHECK-NOT:  nir.store_output
  // CHECK:      nir.end_primitive
  // CHECK-NEXT: return
  EndPrimitive();
}
