// A copy of a uniform array is read at its source, with the stride that it has
// there, unless something else is stored to it.
// RUN: ir3-translate %s --stop-after=nir-constant-tables | FileCheck %s
// RUN: ir3-translate %s -DCHANGED --stop-after=nir-constant-tables \
// RUN:   | FileCheck %s --check-prefix=CHANGED
// RUN: ir3-run %s --against=nir
#version 450
layout(binding = 0) uniform U { vec4 first; float table[12]; };
layout(binding = 1) buffer B { uint index; float result; };

// CHECK-NOT: nir.ptr_store {{.*}}<function>
// CHECK:     %[[P:.+]] = nir.deref {{.*}} stride 16 count 12 : !nir.ptr<uniform>
// CHECK:     nir.ptr_load %[[P]]
// CHANGED:   nir.ptr_load {{.*}} !nir.ptr<function>
void main() {
  float copy[12] = table;
#ifdef CHANGED
  copy[5] = first.x;
#endif
  result = copy[index % 12];
}
