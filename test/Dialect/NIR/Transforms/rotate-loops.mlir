// RUN: ir3-opt %s --nir-rotate-loops --nir-dce | FileCheck %s

// CHECK-LABEL: @test_at_the_top
// CHECK-SAME:    (%[[START:.+]]: i32, %[[N:.+]]: i32)
// CHECK-NEXT:    %[[SKIP:.+]] = nir.uge %[[START]], %[[N]]
// CHECK-NEXT:    %[[R:.+]] = nir.if %[[SKIP]] -> i32 {
// CHECK-NEXT:      nir.yield %[[START]]
// CHECK-NEXT:    } else {
// CHECK-NEXT:      %[[LAST:.+]] = nir.loop
// CHECK-NEXT:        %[[NEXT:.+]] = nir.iadd
// CHECK-NEXT:        %[[DONE:.+]] = nir.uge %[[NEXT]], %[[N]]
// CHECK-NEXT:        nir.if %[[DONE]] {
// CHECK-NEXT:          nir.break %[[NEXT]]
// CHECK-NEXT:        }
// CHECK-NEXT:        nir.continue %[[NEXT]]
// CHECK-NEXT:      }
// CHECK-NEXT:      nir.yield %[[LAST]]
// CHECK-NEXT:    }
// CHECK-NEXT:    return %[[R]]
func.func @test_at_the_top(%start: i32, %n: i32) -> i32 {
  %r = nir.loop (%i = %start : i32) -> i32 {
    %done = nir.uge %i, %n : i32
    nir.if %done {
      nir.break %i : i32
    }
    %next = nir.iadd %i, %i : i32
    nir.continue %next : i32
  }
  return %r : i32
}

// CHECK-LABEL: @test_with_an_effect
// CHECK-NEXT:    nir.loop
// CHECK-NEXT:      nir.elect
// CHECK-NEXT:      nir.if
func.func @test_with_an_effect() {
  nir.loop {
    %first = nir.elect
    nir.if %first {
      nir.break
    }
    nir.emit_vertex
    nir.continue
  }
  return
}
