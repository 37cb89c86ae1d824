// RUN: ir3-opt %s --split-input-file --verify-diagnostics \
// RUN:   --nir-lower-is-helper --nir-vars-to-ssa | FileCheck %s

// CHECK-LABEL: module @before_and_after
// CHECK:         func.func @main(%[[CLEAR:.+]]: i1)
// CHECK:         %[[BEFORE:.+]] = nir.system_value helper_invocation
// CHECK-NEXT:    %[[AFTER:.+]] = nir.ior %[[BEFORE]], %[[CLEAR]]
// CHECK-NEXT:    nir.demote %[[CLEAR]]
// CHECK-NEXT:    return %[[BEFORE]], %[[AFTER]]
module @before_and_after attributes {nir.shader = #nir.shader<stage = fragment>} {
  func.func @main(%clear: i1) -> (i1, i1) {
    %before = nir.is_helper
    nir.demote %clear
    %after = nir.is_helper
    return %before, %after : i1, i1
  }
}

// -----

// CHECK-LABEL: module @nobody_asks
// CHECK-NEXT:    func.func
// CHECK-NEXT:    nir.demote
// CHECK-NEXT:    return
module @nobody_asks attributes {nir.shader = #nir.shader<stage = fragment>} {
  func.func @main(%clear: i1) {
    nir.demote %clear
    return
  }
}

// -----

module attributes {nir.shader = #nir.shader<stage = fragment>} {
  func.func @ask() -> i1 {
    // expected-error @below {{run nir-inline first}}
    %helper = nir.is_helper
    return %helper : i1
  }
  func.func @main() {
    return
  }
}
