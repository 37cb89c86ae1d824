// RUN: ir3-opt %s --nir-pair-halves | FileCheck %s

// CHECK-LABEL: @chain_on_both_halves_of_a_register
// CHECK-SAME:    (%[[V:.+]]: vector<2xf16>, %[[K:.+]]: f16)
// CHECK:         %[[KK:.+]] = nir.vec %[[K]], %[[K]]
// CHECK-NEXT:    %[[PRODUCT:.+]] = nir.fmul %[[V]], %[[KK]] : vector<2xf16>
// CHECK-NEXT:    %[[NEG:.+]] = nir.fneg %[[PRODUCT]] : vector<2xf16>
// CHECK-NEXT:    %[[SUM:.+]] = nir.fadd %[[NEG]], %[[V]] : vector<2xf16>
// CHECK-NEXT:    %[[LOW:.+]] = nir.extract %[[SUM]][0]
// CHECK-NEXT:    %[[HIGH:.+]] = nir.extract %[[SUM]][1]
// CHECK-NEXT:    return %[[LOW]], %[[HIGH]]
func.func @chain_on_both_halves_of_a_register(%v: vector<2xf16>, %k: f16) -> (f16, f16) {
  %x = nir.extract %v[0] : vector<2xf16>
  %p = nir.fmul %x, %k : f16
  %np = nir.fneg %p : f16
  %a = nir.fadd %np, %x : f16
  %y = nir.extract %v[1] : vector<2xf16>
  %q = nir.fmul %k, %y : f16
  %nq = nir.fneg %q : f16
  %b = nir.fadd %nq, %y : f16
  return %a, %b : f16, f16
}

// CHECK-LABEL: @packing_would_cost_as_much
// CHECK-NOT:     vector
func.func @packing_would_cost_as_much(%x: f16, %y: f16, %k: f16) -> (f16, f16) {
  %a = nir.fmul %x, %k : f16
  %b = nir.fmul %y, %k : f16
  return %a, %b : f16, f16
}

// CHECK-LABEL: @a_longer_chain_pays_for_it
// CHECK:         nir.fmul {{.+}} : vector<2xf16>
// CHECK:         nir.ffloor {{.+}} : vector<2xf16>
func.func @a_longer_chain_pays_for_it(%x: f16, %y: f16, %k: f16) -> f16 {
  %a = nir.fmul %x, %k : f16
  %b = nir.fmul %y, %k : f16
  %c = nir.ffloor %a : f16
  %d = nir.ffloor %b : f16
  %sum = nir.fadd %c, %d : f16
  return %sum : f16
}

// CHECK-LABEL: @one_needs_the_other
// CHECK-NOT:     vector
func.func @one_needs_the_other(%x: f16) -> f16 {
  %a = nir.fmul %x, %x : f16
  %root = nir.fsqrt %a : f16
  %b = nir.fmul %root, %x : f16
  return %b : f16
}

// CHECK-LABEL: @flags_differ
// CHECK-NOT:     nir.fmul {{.+}} : vector
func.func @flags_differ(%v: vector<2xf16>) -> (f16, f16) {
  %x = nir.extract %v[0] : vector<2xf16>
  %y = nir.extract %v[1] : vector<2xf16>
  %a = nir.fmul exact %x, %x : f16
  %b = nir.fmul %y, %y : f16
  return %a, %b : f16, f16
}

// CHECK-LABEL: @wider_floats
// CHECK-NOT:     nir.fmul {{.+}} : vector
func.func @wider_floats(%v: vector<2xf32>) -> (f32, f32) {
  %x = nir.extract %v[0] : vector<2xf32>
  %y = nir.extract %v[1] : vector<2xf32>
  %a = nir.fmul %x, %x : f32
  %b = nir.fmul %y, %y : f32
  return %a, %b : f32, f32
}

// The third product is left alone, so that the next two stay together.
// CHECK-LABEL: @third_component
// CHECK-SAME:    (%{{.+}}: vector<3xf16>, %[[W:.+]]: vector<2xf16>,
// CHECK:         nir.fmul {{.+}} : vector<2xf16>
// CHECK:         nir.fmul {{.+}} : f16
// CHECK:         nir.fmul %[[W]], {{.+}} : vector<2xf16>
func.func @third_component(%v: vector<3xf16>, %w: vector<2xf16>, %k: f16) -> vector<6xf16> {
  %v0 = nir.extract %v[0] : vector<3xf16>
  %v1 = nir.extract %v[1] : vector<3xf16>
  %v2 = nir.extract %v[2] : vector<3xf16>
  %w0 = nir.extract %w[0] : vector<2xf16>
  %w1 = nir.extract %w[1] : vector<2xf16>
  %a = nir.fmul %v0, %k : f16
  %b = nir.fmul %v1, %k : f16
  %c = nir.fmul %v2, %k : f16
  %d = nir.fmul %w0, %k : f16
  %e = nir.fmul %w1, %k : f16
  %all = nir.vec %a, %b, %c, %c, %d, %e : vector<6xf16>
  return %all : vector<6xf16>
}

// The first product is stored before the second one's factor can be loaded.
// CHECK-LABEL: @accesses_keep_their_order
// CHECK-NOT:     vector
func.func @accesses_keep_their_order(%x: f32, %i: i32) -> f16 {
  %a = nir.f2f %x : f32 to f16
  nir.store %a to workgroup[%i] : f16
  %y = nir.load workgroup[%i] : f32
  %b = nir.f2f %y : f32 to f16
  %sum = nir.fadd %a, %b : f16
  return %sum : f16
}

// CHECK-LABEL: @a_pure_op_waits_for_a_load
// CHECK-NEXT:    %[[Y:.+]] = nir.load
// CHECK-NEXT:    %[[BOTH:.+]] = nir.vec %{{.+}}, %[[Y]]
// CHECK-NEXT:    nir.f2f %[[BOTH]] : vector<2xf32> to vector<2xf16>
func.func @a_pure_op_waits_for_a_load(%x: f32, %i: i32) -> f16 {
  %a = nir.f2f %x : f32 to f16
  %y = nir.load workgroup[%i] : f32
  %b = nir.f2f %y : f32 to f16
  %sum = nir.fadd %a, %b : f16
  return %sum : f16
}

// Either the products or the sums can go together, but not both.
// CHECK-LABEL: @pairs_that_need_each_other
// CHECK:         nir.fmul {{.+}} : f16
// CHECK:         nir.fadd {{.+}} : vector<2xf16>
// CHECK:         nir.fmul {{.+}} : f16
func.func @pairs_that_need_each_other(%v: vector<2xf16>) -> (vector<2xf16>, vector<2xf16>) {
  %x = nir.extract %v[0] : vector<2xf16>
  %y = nir.extract %v[1] : vector<2xf16>
  %a = nir.fmul %x, %x : f16
  %c = nir.fadd %x, %x : f16
  %b = nir.fmul %c, %y : f16
  %d = nir.fadd %a, %y : f16
  %products = nir.vec %a, %b : vector<2xf16>
  %sums = nir.vec %c, %d : vector<2xf16>
  return %products, %sums : vector<2xf16>, vector<2xf16>
}

// CHECK-LABEL: @carried_values
// CHECK:         %[[RESULT:.+]] = nir.loop (%[[SUMS:.+]] = %{{.+}} : vector<2xf16>) -> vector<2xf16>
// CHECK:           %[[MORE:.+]] = nir.if %{{.+}} -> vector<2xf16>
// CHECK-NEXT:        nir.break %[[SUMS]]
// CHECK:             %[[SUM:.+]] = nir.fadd %[[SUMS]], %{{.+}} : vector<2xf16>
// CHECK-NEXT:        nir.yield %[[SUM]]
// CHECK:           nir.continue %[[MORE]]
// CHECK:         nir.extract %[[RESULT]][0]
func.func @carried_values(%v: vector<2xf16>, %done: i1) -> f16 {
  %zero = nir.constant 0.0 : f16
  %x = nir.extract %v[0] : vector<2xf16>
  %y = nir.extract %v[1] : vector<2xf16>
  %r:2 = nir.loop (%a = %zero : f16, %b = %zero : f16) -> f16, f16 {
    %more:2 = nir.if %done -> f16, f16 {
      nir.break %b, %a : f16, f16
    } else {
      %p = nir.fadd %a, %x : f16
      %q = nir.fadd %b, %y : f16
      nir.yield %p, %q : f16, f16
    }
    nir.continue %more#0, %more#1 : f16, f16
  }
  %sum = nir.fadd %r#1, %r#0 : f16
  return %sum : f16
}

// CHECK-LABEL: @integers_selects_and_shuffles
// CHECK:         %[[SUM:.+]] = nir.iadd {{.+}} : vector<2xi16>
// CHECK-NEXT:    %[[FAR:.+]] = nir.shuffle xor %[[SUM]], %{{.+}} : vector<2xi16>
// CHECK:         nir.select %{{.+}}, %[[SUM]], %[[FAR]] : vector<2xi16>
func.func @integers_selects_and_shuffles(%v: vector<2xi16>, %lane: i32, %c: i1) -> vector<2xi16> {
  %x = nir.extract %v[0] : vector<2xi16>
  %y = nir.extract %v[1] : vector<2xi16>
  %a = nir.iadd %x, %x : i16
  %farA = nir.shuffle xor %a, %lane : i16
  %p = nir.select %c, %a, %farA : i16
  %b = nir.iadd %y, %y : i16
  %farB = nir.shuffle xor %b, %lane : i16
  %q = nir.select %c, %b, %farB : i16
  %both = nir.vec %p, %q : vector<2xi16>
  return %both : vector<2xi16>
}

// CHECK-LABEL: @shuffles_with_other_lanes_active
// CHECK-NOT:     nir.shuffle {{.+}} : vector
func.func @shuffles_with_other_lanes_active(%v: vector<2xf16>, %lane: i32, %c: i1) -> vector<2xf16> {
  %x = nir.extract %v[0] : vector<2xf16>
  %y = nir.extract %v[1] : vector<2xf16>
  %r = nir.loop -> vector<2xf16> {
    %a = nir.shuffle xor %x, %lane : f16
    nir.if %c {
      nir.break %v : vector<2xf16>
    }
    %b = nir.shuffle xor %y, %lane : f16
    %both = nir.vec %a, %b : vector<2xf16>
    nir.break %both : vector<2xf16>
  }
  return %r : vector<2xf16>
}
