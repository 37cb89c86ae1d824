// RUN: ir3-opt %s --ir3-pipeline=stop-after=nir-inline | FileCheck %s
// RUN: ir3-opt %s --ir3-pipeline | FileCheck %s --check-prefix=LEGAL
// A finished module has no steps left, and cannot go back.
// RUN: ir3-opt %s --ir3-pipeline --ir3-pipeline | FileCheck %s --check-prefix=LEGAL
// RUN: not ir3-opt %s --ir3-pipeline --ir3-pipeline=stop-after=lower 2>&1 \
// RUN:   | FileCheck %s --check-prefix=BACK

// CHECK:      ir3.last_step = "nir-inline"
// CHECK-NEXT: func.func @main
// CHECK-NEXT: return
// LEGAL:      ir3.shader legal
// BACK:       error: cannot stop after 'lower'
module attributes {nir.shader = #nir.shader<>} {
  func.func @nothing() {
    return
  }
  func.func @main() {
    call @nothing() : () -> ()
    return
  }
}
