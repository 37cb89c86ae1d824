// RUN: ir3-opt %s --split-input-file --ir3-predicate-branches | FileCheck %s

// CHECK-LABEL: gpu = "a630"
// CHECK: ir3.branch predicated if
// A uniform branch skips its arm for nothing.
// CHECK: ir3.branch uniform if
module attributes {ir3.target = {gpu = "a630"}} {
  ir3.shader materialized {
    %x = ir3.input attribute 0 -> full
    %p = ir3.cmps.s(%x, %x) -> pred
    ir3.branch if(%p:pred) ^then, ^else
  ^then:
    ir3.stp(%x, _, %x)
    ir3.goto ^join
  ^else:
    ir3.goto ^join
  ^join:
    ir3.branch uniform if(%p:pred) ^then2, ^else2
  ^then2:
    ir3.stp(%x, _, %x)
    ir3.goto ^done
  ^else2:
    ir3.goto ^done
  ^done:
    ir3.exit
  }
}

// -----

// Here the nops after `prede` cost more than the branch.
// CHECK-LABEL: gpu = "a750"
// CHECK: ir3.branch if
module attributes {ir3.target = {gpu = "a750"}} {
  ir3.shader materialized {
    %x = ir3.input attribute 0 -> full
    %p = ir3.cmps.s(%x, %x) -> pred
    ir3.branch if(%p:pred) ^then, ^else
  ^then:
    ir3.stp(%x, _, %x)
    ir3.goto ^join
  ^else:
    ir3.goto ^join
  ^join:
    ir3.exit
  }
}

// -----

// CHECK-LABEL: -predication
// CHECK: ir3.branch if
module attributes {ir3.target = {gpu = "a630", features = "-predication"}} {
  ir3.shader materialized {
    %x = ir3.input attribute 0 -> full
    %p = ir3.cmps.s(%x, %x) -> pred
    ir3.branch if(%p:pred) ^then, ^else
  ^then:
    ir3.stp(%x, _, %x)
    ir3.goto ^join
  ^else:
    ir3.goto ^join
  ^join:
    ir3.exit
  }
}

// -----

// Only a branch keeps an element of an array from being fetched.
// CHECK-LABEL: gpu = "a618"
// CHECK: ir3.branch if
// CHECK: ir3.branch predicated if
module attributes {ir3.target = {gpu = "a618"}} {
  ir3.shader materialized info {descriptors = [
      {binding = 0, kind = "storage-buffer", count = 2},
      {binding = 1, kind = "storage-buffer", slot = 2}]} {
    %x = ir3.input attribute 0 -> full
    %element = ir3.imm 1 -> full
    %single = ir3.imm 2 -> full
    %p = ir3.cmps.s(%x, %x) -> pred
    ir3.branch if(%p:pred) ^then, ^else
  ^then:
    ir3.stib.b(%x, _, %element, %x) <bindless>
    ir3.goto ^join
  ^else:
    ir3.goto ^join
  ^join:
    ir3.branch if(%p:pred) ^then2, ^else2
  ^then2:
    ir3.stib.b(%x, _, %single, %x) <bindless>
    ir3.goto ^done
  ^else2:
    ir3.goto ^done
  ^done:
    ir3.exit
  }
}
