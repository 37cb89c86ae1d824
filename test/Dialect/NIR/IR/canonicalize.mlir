// RUN: ir3-opt %s --canonicalize | FileCheck %s
// RUN: ir3-opt %s --cse --canonicalize=region-simplify=aggressive | FileCheck %s

// CHECK-LABEL: @exact_rules
// CHECK-NEXT:    %[[TWO:.+]] = nir.constant 2 : i32
// CHECK-NEXT:    %[[R:.+]] = nir.ishl %arg0, %[[TWO]]
// CHECK-NEXT:    return %[[R]]
func.func @exact_rules(%a: i32) -> i32 {
  %zero = nir.constant 0 : i32
  %four = nir.constant 4 : i32
  %same = nir.iadd %zero, %a : i32
  %r = nir.imul %same, %four : i32
  return %r : i32
}

// CHECK-LABEL: @no_rule_that_needs_permission
// CHECK:         nir.fadd
func.func @no_rule_that_needs_permission(%a: f32) -> f32 {
  %zero = nir.constant 0.0 : f32
  %r = nir.fadd %a, %zero : f32
  return %r : f32
}

// The denormal's negation is not folded, so two rules would undo each other.
// CHECK-LABEL: @unfolded_constant
// CHECK:         nir.fmul exact
// CHECK-NEXT:    nir.fneg exact
func.func @unfolded_constant(%a: f32) -> f32 {
  %tiny = nir.constant 0x00000001 : f32
  %minus = nir.fneg exact %a : f32
  %r = nir.fmul exact %minus, %tiny : f32
  return %r : f32
}

// CHECK-LABEL: @constant_branch
// CHECK-NEXT:    return %arg1
func.func @constant_branch(%a: i32, %b: i32) -> i32 {
  %never = nir.ult %a, %a : i32
  %r = nir.if %never -> i32 {
    nir.yield %a : i32
  } else {
    nir.yield %b : i32
  }
  return %r : i32
}

// CHECK-LABEL: @constant_branch_that_jumps
// CHECK-NEXT:    nir.loop
// CHECK-NEXT:      nir.break
// CHECK-NEXT:    }
func.func @constant_branch_that_jumps(%a: i32) -> i32 {
  %always = nir.uge %a, %a : i32
  %r = nir.loop (%i = %a : i32) -> i32 {
    nir.if %always {
      nir.break %i : i32
    }
    %next = nir.iadd %i, %a : i32
    nir.continue %next : i32
  }
  return %r : i32
}

// CHECK-LABEL: @ballots_of_opposite_branches
// CHECK:         nir.if
// CHECK-NEXT:      nir.ballot
// CHECK:         else
// CHECK-NEXT:      nir.ballot
func.func @ballots_of_opposite_branches(%c: i1, %d: i1) -> i32 {
  %r = nir.if %d -> i32 {
    %some = nir.ballot %c : i32
    nir.yield %some : i32
  } else {
    %others = nir.ballot %c : i32
    nir.yield %others : i32
  }
  return %r : i32
}

// CHECK-LABEL: @ballots_around_a_break
// CHECK-COUNT-2: nir.ballot
func.func @ballots_around_a_break(%c: i1, %d: i1) -> i32 {
  %r = nir.loop -> i32 {
    %before = nir.ballot %c : i32
    nir.if %d {
      nir.break %before : i32
    }
    %after = nir.ballot %c : i32
    nir.break %after : i32
  }
  return %r : i32
}
