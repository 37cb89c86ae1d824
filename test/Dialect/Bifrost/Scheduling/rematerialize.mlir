// RUN: ir3-opt %s --split-input-file --bifrost-rematerialize=registers=4 | FileCheck %s
// RUN: ir3-opt %s --split-input-file --bifrost-rematerialize | FileCheck %s --check-prefix=ROOMY

// A chain whose start is live anyway is computed again in the block that uses it.
// CHECK-LABEL: bifrost.shader
// CHECK:      %[[X:.+]] = bifrost.preload r60
// CHECK:      ^bb1:
// CHECK-NEXT: %[[A:.+]] = bifrost.IADD.u32(%[[X]], %[[X]])
// CHECK-NEXT: %[[B:.+]] = bifrost.IMUL.i32(%[[A]], %[[A]])
// CHECK-NEXT: STORE.i32(%[[X]], %{{.+}}) staging [%[[B]]]
// ROOMY:      ^bb1:
// ROOMY-NEXT: STORE
bifrost.shader materialized main {
  %x = bifrost.preload r60 -> reg
  %zero = bifrost.imm 0
  %a = bifrost.IADD.u32(%x, %x) -> reg
  %b = bifrost.IMUL.i32(%a, %a) -> reg
  bifrost.STORE.i32(%b, %zero) staging [%x] <wls>
  %v:2 = bifrost.LOAD.i64(%zero, %zero) <wls> -> reg, reg
  bifrost.STORE.i32(%v#0, %zero) staging [%v#1] <wls>
  bifrost.goto ^next
^next:
  bifrost.STORE.i32(%x, %zero) staging [%b] <wls>
  bifrost.exit
}

// -----

// Other lanes may be active later, so a ballot stays where it is.
// CHECK-LABEL: bifrost.shader
// CHECK:      WMASK
// CHECK:      ^bb1:
// CHECK-NEXT: STORE
bifrost.shader materialized main {
  %x = bifrost.preload r60 -> reg
  %zero = bifrost.imm 0
  %b = bifrost.WMASK(%x) <subgroup8> -> reg
  bifrost.STORE.i32(%b, %zero) staging [%x] <wls>
  %v:2 = bifrost.LOAD.i64(%zero, %zero) <wls> -> reg, reg
  bifrost.STORE.i32(%v#0, %zero) staging [%v#1] <wls>
  bifrost.goto ^next
^next:
  bifrost.STORE.i32(%x, %zero) staging [%b] <wls>
  bifrost.exit
}
