// RUN: ir3-translate %s --gpu=a630 --stop-after=convert-nir-to-ir3 | FileCheck %s

// These are driver parameters 8, 9 and 4.
// CHECK:     driverParams = {constOffset = 0, dwords = 12}
// CHECK-DAG: ir3.const c2.x
// CHECK-DAG: ir3.const c2.y
// CHECK-DAG: ir3.const c1.x
#version 450
#extension GL_EXT_fragment_invocation_density : require
layout(location = 0) out ivec3 density;
void main() { density = ivec3(gl_FragSizeEXT, gl_FragInvocationCountEXT); }
