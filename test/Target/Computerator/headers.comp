#version 450
// RUN: ir3-translate %s --abi=computerator -o %t.asm
// RUN: FileCheck %s --implicit-check-not=.base --implicit-check-not=isam < %t.asm
// CHECK:      @localsize 32, 2, 1
// CHECK-NEXT: @buf 1024 ; set 0, binding 3[0]
// CHECK-NEXT: @buf 1024 ; set 1, binding 0[0]
// CHECK-NEXT: @invocationid(r{{[0-9]+}}.x)
// CHECK-NEXT: @wgid(r48.x)
// CHECK-NEXT: @numwg(c{{[0-9]+}}.x)
// CHECK-DAG:  @const(c0.x) 0x0, 0x0, 0x0, 0x0 ; push constants, from byte 0
// CHECK-DAG:  @const(c{{[0-9]+}}.x) 0x0, 0x0, 0x0, 0x0 ; set 0, binding 0[0], from byte 0
// CHECK-DAG:  @const(c{{[0-9]+}}.x) 0x2, 0x3, 0x5, 0x7
// CHECK:      ldib.b.{{.*}}, 0{{$}}
// CHECK:      stib.b.{{.*}}, 1{{$}}
// CHECK:      end
// CHECK-NEXT: mov.u32u32 r{{[0-9]+}}.w, c{{[0-9]+}}.w

// The text holds the same words as the binary.
// RUN: ir3-translate %s --abi=computerator --emit=bin -o %t.bin
// RUN: ir3-translate --assemble %t.asm | cmp - %t.bin

layout(local_size_x = 32, local_size_y = 2) in;
layout(set = 0, binding = 0) uniform Bias { uint bias; };
layout(set = 0, binding = 3) readonly buffer In { uint x[]; };
layout(set = 1, binding = 0) buffer Out { uint y[]; };
layout(push_constant) uniform Scale { uint scale; };
const uint primes[] = {2,  3,  5,  7,  11, 13, 17, 19,
                       23, 29, 31, 37, 41, 43, 47, 53};

void main() {
  uint i = gl_GlobalInvocationID.x;
  y[i] = primes[x[i] & 15] * scale + bias + gl_NumWorkGroups.x;
}
