#version 450
// RUN: ir3-translate %s --check | FileCheck %s
// RUN: ir3-translate %s --check --target-option=robust_buffer_access2 \
// RUN:   | FileCheck %s --check-prefix=PLAIN
// RUN: ir3-translate %s --check -DFIRST=20000000 \
// RUN:   | FileCheck %s --check-prefix=PLAIN

// Each row's place is one instruction from the instance's id. The instance's
// matrix is applied to the vector, and the other two are multiplied once.
// CHECK:         shpe
// CHECK-COUNT-4: mad.u24
// CHECK:         ; {{[345][0-9]}} instrs

// An index that is checked, or that a constant brings back into bounds, may
// need more than 24 bits.
// PLAIN-NOT: {{mad|mul}}.u24

#ifndef FIRST
#define FIRST 0
#endif

layout(binding = 0) uniform Camera { mat4 projection, view; };
layout(binding = 1) uniform Instances { mat4 models[1000]; };
layout(location = 0) in vec4 position;

void main() {
  gl_Position = projection * view * models[gl_InstanceIndex - FIRST] * position;
}
