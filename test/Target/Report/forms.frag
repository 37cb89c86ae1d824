#version 450
// RUN: ir3-translate %s --emit=report | FileCheck %s
// CHECK:      forms.frag: fragment shader for a750
// CHECK:      Costliest lines, in modelled cycles, with 8 iterations for a loop of unknown count
// CHECK-NEXT:   forms.frag:[[@LINE+36]]: {{[0-9]+}} cycles, {{[0-9]+}}%, mostly texture
// CHECK:      Limited by: texture
// CHECK:      Loops, for one trip
// CHECK-NEXT:   forms.frag:{{[0-9]+}}: {{[0-9]+}} cycles, mostly texture
// CHECK:      Longest waits
// CHECK-NEXT:   waits for sam at forms.frag:[[@LINE+31]]
// CHECK:      16 of 16 waves
// CHECK:      Pressure peaks at
// CHECK:      Preamble

// Source lines are comments, and do not change the code.
// RUN: ir3-translate %s --source -o %t.asm
// RUN: FileCheck %s --check-prefix=SOURCE < %t.asm
// RUN: ir3-translate %s --emit=bin -o %t.bin
// RUN: ir3-translate --assemble %t.asm | cmp - %t.bin
// SOURCE: ; forms.frag:[[@LINE+21]]: colour += texture(image, uv * i); // </script>

// RUN: ir3-translate %s --emit=json --source | FileCheck %s --check-prefix=JSON
// JSON: "report": {
// JSON: "limitingUnit": "texture"
// JSON: "lines": [
// JSON: "origins": [
// JSON: "line": [[@LINE+14]]

// RUN: ir3-translate %s --emit=html | FileCheck %s --check-prefix=HTML
// HTML: {{^<script id="data"}}
// HTML-SAME: uv * i); // \u003c/script>"
#extension GL_EXT_control_flow_attributes : require
layout(binding = 0) uniform sampler2D image;
layout(binding = 1) uniform Blur { int taps; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
  colour = vec4(0);
  [[dont_unroll]] for (int i = 1; i < taps; ++i)
    colour += texture(image, uv * i); // </script>
}
