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
