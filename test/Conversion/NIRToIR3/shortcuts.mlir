// RUN: ir3-opt %s --split-input-file --convert-nir-to-ir3 --ir3-dce --ir3-fold | FileCheck %s

// No dispatch has more than 65,535 workgroups along an axis.
// CHECK-LABEL: module @short_factors
// CHECK:      %[[ANY:.+]] = ir3.ldl
// CHECK-NEXT: %[[LOW:.+]] = ir3.mull.u(%[[ID:.+]], %[[ANY]])
// CHECK-NEXT: %[[SHORT:.+]] = ir3.madsh.m16(%[[ID]], %[[ANY]], %[[LOW]])
// CHECK-NEXT: %[[ROUND:.+]] = ir3.mul.u24(%[[SHORT]],
// CHECK-NEXT: ir3.mull.u(%[[ROUND]], %[[ANY]])
// CHECK-COUNT-2: ir3.madsh.m16
module @short_factors attributes {nir.shader = #nir.shader<>} {
  func.func @main() {
    %ids = nir.system_value workgroup_id : vector<3xi32>
    %id = nir.extract %ids[0] : vector<3xi32>
    %k = nir.constant 768 : i32
    %any = nir.load workgroup[%k] : i32
    %short = nir.imul %any, %id : i32
    %round = nir.imul %short, %k : i32
    %long = nir.imul %round, %any : i32
    nir.store %long to workgroup[%k] : i32
    return
  }
}

// -----

// CHECK-LABEL: module @negated_output
// CHECK:      %[[IN:.+]]:2 = ir3.input attribute 0
// CHECK-NEXT: %[[NEG:.+]] = ir3.mad.f32(neg %[[IN]]#0, %[[IN]]#1, neg %[[IN]]#0)
// CHECK-NEXT: %[[MAX:.+]] = ir3.max.f(neg %[[NEG]], %[[IN]]#1)
// An exact sum keeps the sign of its zero.
// CHECK-NEXT: %[[SUM:.+]] = ir3.add.f(%[[IN]]#0, %[[IN]]#1)
// CHECK-NEXT: %[[EXACT:.+]] = ir3.absneg.f(neg %[[SUM]])
// CHECK-NEXT: ir3.exit [%[[NEG]], %[[MAX]], %[[EXACT]]]
module @negated_output attributes {nir.shader = #nir.shader<stage = vertex>} {
  func.func @main() {
    %a = nir.load_input : f32
    %b = nir.load_input component 1 : f32
    %mad = nir.ffma %a, %b, %a : f32
    %neg = nir.fneg %mad : f32
    %max = nir.fmax %mad, %b : f32
    %sum = nir.fadd exact %a, %b : f32
    %exact = nir.fneg %sum : f32
    %all = nir.vec %neg, %max, %exact : vector<3xf32>
    nir.store_output %all : vector<3xf32>
    return
  }
}

// -----

// CHECK-LABEL: module @pixel
// CHECK-DAG:  %[[XY:.+]]:2 = ir3.input system "frag-coord-xy"
// CHECK-DAG:  %[[ZW:.+]]:2 = ir3.input system "frag-coord-zw"
// CHECK:      ir3.ashr.b(%[[XY]]#1,
// CHECK-NEXT: ir3.mov(%[[ZW]]#0) <from = f32, type = s32>
module @pixel attributes {nir.shader = #nir.shader<stage = fragment>} {
  func.func @main() {
    %coord = nir.system_value frag_coord : vector<4xf32>
    %y = nir.extract %coord[1] : vector<4xf32>
    %z = nir.extract %coord[2] : vector<4xf32>
    %row = nir.f2i %y : f32 to i32
    %depth = nir.f2i %z : f32 to i32
    %both = nir.vec %row, %depth : vector<2xi32>
    nir.store_output %both : vector<2xi32>
    return
  }
}

// -----

// CHECK-LABEL: module @products_with_addends
// CHECK:      %[[ANY:.+]]:4 = ir3.ldl
// CHECK:      %[[SHORT:.+]] = ir3.shr.b(%[[ANY]]#0
// CHECK:      %[[LOW:.+]] = ir3.and.b(%[[ANY]]#1
// CHECK-NEXT: %[[START:.+]] = ir3.mad.u24(%[[SHORT]], %[[LOW]], %[[ANY]]#2)
// CHECK-NEXT: %[[FIRST:.+]] = ir3.madsh.m16(%[[SHORT]], %[[ANY]]#1, %[[START]])
// CHECK-NEXT: %[[SECOND:.+]] = ir3.madsh.m16(%[[ANY]]#1, %[[ANY]]#3, %[[FIRST]])
// CHECK:      %[[THIRD:.+]] = ir3.mad.u24(%{{.+}}, %[[SECOND]], %[[ANY]]#2)
// A shift by less than 8 keeps bits that mad.u24 would not read.
// CHECK:      ir3.shl.b(%[[THIRD]]
// CHECK-NEXT: ir3.add.u
module @products_with_addends attributes {nir.shader = #nir.shader<>} {
  func.func @main() {
    %seven = nir.constant 7 : i32
    %eight = nir.constant 8 : i32
    %mask = nir.constant -65536 : i32
    %ids = nir.system_value local_invocation_id : vector<3xi32>
    %id = nir.extract %ids[0] : vector<3xi32>
    %any = nir.load workgroup[%id] shift 4 : vector<4xi32>
    %a = nir.extract %any[0] : vector<4xi32>
    %b = nir.extract %any[1] : vector<4xi32>
    %c = nir.extract %any[2] : vector<4xi32>
    %d = nir.extract %any[3] : vector<4xi32>
    %short = nir.ushr %a, %eight : i32
    %p = nir.imul %b, %short : i32
    %first = nir.iadd %p, %c : i32
    %high = nir.iand %d, %mask : i32
    %q = nir.imul %high, %b : i32
    %second = nir.iadd %first, %q : i32
    %r = nir.ishl %second, %eight : i32
    %third = nir.iadd %r, %c : i32
    %s = nir.ishl %third, %seven : i32
    %fourth = nir.iadd %s, %c : i32
    nir.store %fourth to workgroup[%id] shift 4 : i32
    return
  }
}

// -----

// CHECK-LABEL: module @signed_bytes
// CHECK:      %[[PRODUCT:.+]] = ir3.mul.s24
// Of 25 bits, with its sign.
// CHECK:      ir3.mull.u
module @signed_bytes attributes {nir.shader = #nir.shader<>} {
  func.func @main() {
    %seven = nir.constant 7 : i32
    %top = nir.constant 24 : i32
    %bias = nir.constant -32 : i32
    %any = nir.load workgroup[%top] : i32
    %byte = nir.ishr %any, %top : i32
    %centred = nir.iadd %byte, %bias : i32
    %product = nir.imul %byte, %centred : i32
    %wide = nir.ishr %product, %seven : i32
    %long = nir.imul %wide, %byte : i32
    nir.store %long to workgroup[%top] : i32
    return
  }
}

// -----

// CHECK-LABEL: module @three_terms
// CHECK:      %[[ANY:.+]]:3 = ir3.ldl
// CHECK-NEXT: %[[SUM:.+]] = ir3.sad.s32(%[[ANY]]#0, %[[ANY]]#1, %[[ANY]]#2)
// CHECK-NEXT: ir3.add.u(%[[SUM]]
// CHECK-NEXT: ir3.add.u
module @three_terms attributes {nir.shader = #nir.shader<>} {
  func.func @main() {
    %at = nir.constant 16 : i32
    %any = nir.load workgroup[%at] : vector<3xi32>
    %a = nir.extract %any[0] : vector<3xi32>
    %b = nir.extract %any[1] : vector<3xi32>
    %c = nir.extract %any[2] : vector<3xi32>
    %two = nir.iadd %a, %b : i32
    %three = nir.iadd %two, %c : i32
    %four = nir.iadd %three, %a : i32
    %literal = nir.iadd %four, %at : i32
    nir.store %literal to workgroup[%at] : i32
    return
  }
}

// -----

// A shift is spread over a plain sum of an input and a const, but not over one
// that saturates.
// CHECK-LABEL: module @global_id
// CHECK:      %[[GROUP:.+]] = ir3.shl.b(
// CHECK:      %[[BASE:.+]] = ir3.shl.b(
// CHECK-NEXT: ir3.sad.s32(%[[GROUP]], %{{.+}}, %[[BASE]])
// CHECK:      %[[SUM:.+]] = ir3.add.u({{.*}}sat
// CHECK-NEXT: ir3.shlg(%{{.+}}, %[[SUM]],
module @global_id attributes {nir.shader = #nir.shader<workgroup_size = [64, 2, 1]>} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    %three = nir.constant 3 : i32
    %ids = nir.system_value local_invocation_id : vector<3xi32>
    %x = nir.extract %ids[0] : vector<3xi32>
    %y = nir.extract %ids[1] : vector<3xi32>
    %counts = nir.system_value num_workgroups : vector<3xi32>
    %base = nir.extract %counts[0] : vector<3xi32>
    %plain = nir.iadd %x, %base : i32
    %scaled = nir.ishl %plain, %three : i32
    %first = nir.iadd %scaled, %y : i32
    nir.store %first to workgroup[%zero] : i32
    %clamped = nir.uadd_sat %x, %base : i32
    %shifted = nir.ishl %clamped, %three : i32
    %second = nir.iadd %shifted, %y : i32
    nir.store %second to workgroup[%zero] : i32
    return
  }
}

// -----

// CHECK-LABEL: module @negated_logic
// CHECK:      %[[A:.+]] = ir3.cmps.u({{.*}} lt
// CHECK:      %[[B:.+]] = ir3.cmps.s({{.*}} eq
// CHECK:      ir3.cmps.u(%[[A]]:half, %[[B]]:half) <cond = lt>
// CHECK:      ir3.cmps.u(%[[A]]:half, %[[B]]:half) <cond = le>
module @negated_logic attributes {nir.shader = #nir.shader<>} {
  func.func @main() {
    %at = nir.constant 16 : i32
    %any = nir.load workgroup[%at] : vector<2xi32>
    %x = nir.extract %any[0] : vector<2xi32>
    %y = nir.extract %any[1] : vector<2xi32>
    %a = nir.ult %x, %y : i32
    %b = nir.ieq %x, %at : i32
    %not = nir.inot %a : i1
    %and = nir.iand %not, %b : i1
    %or = nir.ior %b, %not : i1
    %first = nir.select %and, %x, %y : i32
    %second = nir.select %or, %first, %at : i32
    nir.store %second to workgroup[%at] : i32
    return
  }
}
