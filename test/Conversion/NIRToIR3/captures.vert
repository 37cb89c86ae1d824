// RUN: ir3-translate %s --stop-after=select | FileCheck %s

// CHECK:      captures = [{buffer = 2, location = 1, offset = 32, semantic = "generic", stride = 48},
// CHECK-SAME:   {buffer = 2, component = 1, location = 1, offset = 36, semantic = "generic", stride = 48}]

// The binning pass captures too.
// CHECK:      binning = true
// CHECK:      ir3.mul.f
#version 450
layout(location = 0) in vec2 position;
layout(location = 1, xfb_buffer = 2, xfb_offset = 32, xfb_stride = 48) out vec2 kept;
void main() { kept = position * position; }
