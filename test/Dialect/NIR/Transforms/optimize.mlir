// RUN: ir3-opt %s --nir-optimize --split-input-file \
// RUN:   | FileCheck %s --check-prefixes=CHECK,EARLY
// RUN: ir3-opt %s --nir-optimize=late --split-input-file \
// RUN:   | FileCheck %s --check-prefixes=CHECK,LATE

// CHECK-LABEL: @rules_feed_numbering
// CHECK-NEXT:    %[[ZERO:.+]] = nir.constant 0 : i32
// CHECK-NEXT:    return %[[ZERO]]
func.func @rules_feed_numbering(%x: i32) -> i32 {
  %two = nir.constant 2 : i32
  %four = nir.constant 4 : i32
  %a = nir.imul %four, %x : i32
  %b = nir.ishl %x, %two : i32
  %r = nir.isub %a, %b : i32
  return %r : i32
}

// CHECK-LABEL: @only_inexact_ops_lose_zeros
// CHECK-SAME:    (%[[X:.+]]: f32)
// CHECK:         %[[SUM:.+]] = nir.fadd exact
// CHECK-NEXT:    return %[[X]], %[[SUM]]
func.func @only_inexact_ops_lose_zeros(%x: f32) -> (f32, f32) {
  %zero = nir.constant 0.0 : f32
  %a = nir.fadd %x, %zero : f32
  %b = nir.fadd exact %x, %zero : f32
  return %a, %b : f32, f32
}

// CHECK-LABEL: @opposite_products_are_one
// CHECK-NEXT:    %[[PRODUCT:.+]] = nir.fmul
// CHECK-NEXT:    %[[OPPOSITE:.+]] = nir.fneg %[[PRODUCT]]
// CHECK-NEXT:    return %[[PRODUCT]], %[[OPPOSITE]]
func.func @opposite_products_are_one(%a: f32, %b: f32) -> (f32, f32) {
  %negated = nir.fneg %b : f32
  %x = nir.fmul %a, %b : f32
  %y = nir.fmul %a, %negated : f32
  return %x, %y : f32, f32
}

// CHECK-LABEL: @condition_is_known_in_its_branch
// CHECK-NEXT:    nir.if
// CHECK-NEXT:      nir.emit_vertex
// CHECK-NEXT:    }
// CHECK-NEXT:    return
func.func @condition_is_known_in_its_branch(%c: i1) {
  nir.if %c {
    nir.if %c {
      nir.emit_vertex
    } else {
      nir.end_primitive
    }
  }
  return
}

// CHECK-LABEL: @opposite_comparison_is_known_too
// CHECK:         nir.if
// CHECK-NEXT:      nir.end_primitive
// CHECK-NEXT:    }
func.func @opposite_comparison_is_known_too(%a: i32, %b: i32) {
  %less = nir.ult %a, %b : i32
  nir.if %less {
    %more = nir.uge %a, %b : i32
    nir.if %more {
      nir.emit_vertex
    }
    nir.end_primitive
  }
  return
}

// CHECK-LABEL: @loads_merge_until_a_store
// CHECK-NEXT:    %[[A:.+]] = nir.load workgroup
// CHECK-NEXT:    nir.store %{{.+}} to private
// CHECK-NEXT:    nir.store %{{.+}} to workgroup
// CHECK-NEXT:    %[[C:.+]] = nir.load workgroup
// CHECK-NEXT:    return %[[A]], %[[A]], %[[C]]
func.func @loads_merge_until_a_store(%i: i32, %j: i32) -> (i32, i32, i32) {
  %a = nir.load workgroup[%i] : i32
  nir.store %j to private[%j] : i32
  %b = nir.load workgroup[%i] : i32
  nir.store %j to workgroup[%j] : i32
  %c = nir.load workgroup[%i] : i32
  return %a, %b, %c : i32, i32, i32
}

// CHECK-LABEL: @ballot_depends_on_its_lanes
// CHECK-NEXT:    nir.ballot
// CHECK-NEXT:    nir.if
// CHECK-NEXT:      nir.ballot
func.func @ballot_depends_on_its_lanes(%c: i1, %d: i1) -> i32 {
  %all = nir.ballot %c : i32
  %r = nir.if %d -> i32 {
    %some = nir.ballot %c : i32
    nir.yield %some : i32
  } else {
    nir.yield %all : i32
  }
  return %r : i32
}

// -----

module attributes {nir.shader = #nir.shader<workgroup_size = [64, 1, 1]>} {
  // CHECK-LABEL: @ranges
  // CHECK:         %[[ID:.+]] = nir.system_value
  // CHECK-NEXT:    %[[LOW:.+]] = nir.iand %[[ID]]
  // EARLY-NEXT:    %[[SQUARE:.+]] = nir.imul %[[ID]], %[[ID]]
  // LATE-NEXT:     %[[SQUARE:.+]] = nir.umul24 %[[ID]], %[[ID]]
  // CHECK-NEXT:    return %[[ID]], %[[LOW]], %[[SQUARE]]
  func.func @ranges() -> (i32, i32, i32) {
    %c32 = nir.constant 32 : i32
    %c64 = nir.constant 64 : i32
    %id = nir.system_value local_invocation_index : i32
    %whole = nir.imod %id, %c64 : i32
    %low = nir.imod %id, %c32 : i32
    %square = nir.imul %id, %id : i32
    return %whole, %low, %square : i32, i32, i32
  }
}

// -----

module attributes {nir.shader = #nir.shader<float_controls = specials32>} {
  // CHECK-LABEL: @float_controls_keep_nan
  // CHECK:         nir.fmul
  func.func @float_controls_keep_nan(%x: f32) -> f32 {
    %zero = nir.constant 0.0 : f32
    %r = nir.fmul %x, %zero : f32
    return %r : f32
  }
}
