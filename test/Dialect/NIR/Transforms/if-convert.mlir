// RUN: ir3-opt %s --nir-if-convert=max-cost=2 | FileCheck %s

// CHECK-LABEL: @cheap
// CHECK-SAME:    (%[[C:.+]]: i1, %[[X:.+]]: f32)
// CHECK-NEXT:    %[[TWICE:.+]] = nir.fadd
// CHECK-NEXT:    %[[R:.+]] = nir.select %[[C]], %[[TWICE]], %[[X]]
// CHECK-NEXT:    return %[[R]]
func.func @cheap(%c: i1, %x: f32) -> f32 {
  %r = nir.if %c -> f32 {
    %twice = nir.fadd %x, %x : f32
    nir.yield %twice : f32
  } else {
    nir.yield %x : f32
  }
  return %r : f32
}

// CHECK-LABEL: @dear
// CHECK-NEXT:    nir.if
func.func @dear(%c: i1, %x: f32) -> f32 {
  %r = nir.if %c -> f32 {
    %sine = nir.fsin %x : f32
    nir.yield %sine : f32
  } else {
    nir.yield %x : f32
  }
  return %r : f32
}

// CHECK-LABEL: @load_may_fault
// CHECK-NEXT:    nir.if
func.func @load_may_fault(%c: i1, %address: i64, %i: i32) -> i32 {
  %r = nir.if %c hint flatten -> i32 {
    %x = nir.load global readonly at %address[%i] : i32
    nir.yield %x : i32
  } else {
    nir.yield %i : i32
  }
  return %r : i32
}

// CHECK-LABEL: @demote
// CHECK-SAME:    (%[[C:.+]]: i1, %[[D:.+]]: i1)
// CHECK-NEXT:    %[[BOTH:.+]] = nir.iand %[[C]], %[[D]]
// CHECK-NEXT:    nir.demote %[[BOTH]]
func.func @demote(%c: i1, %d: i1) {
  nir.if %c {
    nir.demote %d
  }
  return
}

// CHECK-LABEL: @nested
// CHECK-SAME:    (%[[C:.+]]: i1, %[[D:.+]]: i1)
// CHECK-NEXT:    %[[BOTH:.+]] = nir.iand %[[C]], %[[D]]
// CHECK-NEXT:    nir.if %[[BOTH]] {
// CHECK-NEXT:      nir.emit_vertex
func.func @nested(%c: i1, %d: i1) {
  nir.if %c {
    nir.if %d {
      nir.emit_vertex
    }
  }
  return
}

// CHECK-LABEL: @chosen_already
// CHECK-NEXT:    %[[R:.+]] = nir.if
// CHECK:         return %[[R]]
func.func @chosen_already(%c: i1, %x: f32) -> f32 {
  %r = nir.if %c -> f32 {
    %sine = nir.fsin %x : f32
    nir.yield %sine : f32
  } else {
    nir.yield %x : f32
  }
  %s = nir.if %c -> f32 {
    nir.yield %r : f32
  } else {
    nir.yield %x : f32
  }
  return %s : f32
}
