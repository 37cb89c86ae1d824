// An invocation's id is small enough for a 32-bit offset, so the address is
// used as it is. An index from memory is not.
// RUN: ir3-translate %s -DINDEX=gl_GlobalInvocationID.x | FileCheck %s --implicit-check-not=shr.b
// RUN: ir3-translate %s '-DINDEX=words.v[gl_GlobalInvocationID.x]' | FileCheck %s --check-prefixes=FAR,CHECK
// FAR:   ashr.b {{.*}}, 30
// CHECK: stg.a
#version 460
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 64) in;
layout(buffer_reference, buffer_reference_align = 4) buffer Words { int v[]; };
layout(push_constant) uniform Pushed { Words words; };
void main() { words.v[INDEX] = 1; }
