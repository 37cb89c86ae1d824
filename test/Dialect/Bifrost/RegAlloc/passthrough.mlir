// DEFINE: %{check} = --bifrost-check-allocation --bifrost-linearize --bifrost-pack
// RUN: ir3-opt %s --split-input-file --bifrost-name-values --bifrost-allocate=registers=2 | FileCheck %s
// RUN: ir3-opt %s --split-input-file --bifrost-name-values --bifrost-allocate=registers=2 %{check} | FileCheck %s --check-prefix=PACKED
// RUN: ir3-opt %s --split-input-file --bifrost-allocate | FileCheck %s --check-prefix=ROOMY

// ROOMY-NOT: -> t

// The product would be a third value, but only the other unit reads it.
// CHECK-LABEL: bifrost.shader
// CHECK-NOT:   bifrost.spill
// CHECK:       IMUL.i32{{.*}} -> t
// CHECK-NOT:   bifrost.spill
// PACKED:      %[[PRODUCT:.+]] = bifrost.IMUL.i32{{.*}} on fma -> t
// PACKED-NEXT: bifrost.IADD.u32(t %[[PRODUCT]]:t
bifrost.shader materialized main {
  %zero = bifrost.imm 0
  %v:2 = bifrost.LOAD.i64(%zero, %zero) <wls> -> reg, reg
  %product = bifrost.IMUL.i32(%v#0, %v#1) on fma -> reg
  %sum = bifrost.IADD.u32(%product, %v#0) on add -> reg
  bifrost.STORE.i32(%sum, %zero) staging [%v#1] <wls>
  bifrost.exit
}

// -----

// These two cannot share a tuple, which has one pair of uniforms.
// CHECK-LABEL: bifrost.shader
// CHECK:       IMUL.i32{{.*}} -> r{{[0-9]+}}
bifrost.shader materialized main {
  %zero = bifrost.imm 0
  %u = bifrost.uniform u0.w0
  %w = bifrost.uniform u1.w0
  %v:2 = bifrost.LOAD.i64(%zero, %zero) <wls> -> reg, reg
  %product = bifrost.IMUL.i32(%v#0, %u) on fma -> reg
  %sum = bifrost.IADD.u32(%product, %w) on add -> reg
  bifrost.STORE.i64(%sum, %zero) staging [%v#0, %v#1] <wls>
  bifrost.exit
}
