// RUN: ir3-opt %s --split-input-file --ir3-form-repeats | FileCheck %s

// CHECK-LABEL: ir3.shader legal
// CHECK:      ir3.add.f(step [%{{.+}}:r0.x, %{{.+}}:r0.y, %{{.+}}:r0.z], %{{.+}}) <sy, rpt = 2> -> r1.x, r1.y, r1.z
// A wait, a gap or another modifier ends a group.
// CHECK-NEXT: ir3.add.f({{.*}}) <ss> -> r1.w
// CHECK-NEXT: ir3.mul.f({{.*}}) -> r2.x
// CHECK-NEXT: ir3.mul.f({{.*}}) -> r2.z
// CHECK-NEXT: ir3.mul.f(neg {{.*}}) -> r2.w
ir3.shader legal {
  %v:4 = ir3.input attribute 0 -> r0.x, r0.y, r0.z, r0.w
  %c = ir3.const c0.x -> full
  %0 = ir3.add.f(%v#0:r0.x, %c) <sy> -> r1.x
  %1 = ir3.add.f(%v#1:r0.y, %c) -> r1.y
  %2 = ir3.add.f(%v#2:r0.z, %c) -> r1.z
  %3 = ir3.add.f(%v#3:r0.w, %c) <ss> -> r1.w
  %4 = ir3.mul.f(%v#0:r0.x, %c) -> r2.x
  %5 = ir3.mul.f(%v#1:r0.y, %c) -> r2.z
  %6 = ir3.mul.f(neg %v#2:r0.z, %c) -> r2.w
  ir3.exit
}

// -----

// CHECK-LABEL: ir3.shader legal
// CHECK:      ir3.bary.f(step {{.*}}) <ei, rpt = 1> -> r0.z, r0.w
ir3.shader legal {
  %ij:2 = ir3.input system "perspective-pixel" -> r0.x, r0.y
  %zero = ir3.imm 0 -> full
  %one = ir3.imm 1 -> full
  %u = ir3.bary.f(%zero, [%ij#0:r0.x, %ij#1:r0.y]) -> r0.z
  %v = ir3.bary.f(%one, [%ij#0:r0.x, %ij#1:r0.y]) <ei> -> r0.w
  ir3.exit
}

// -----

// CHECK-LABEL: -rpt_bary_f
// CHECK-COUNT-2: ir3.bary.f
module attributes {ir3.target = {features = "-rpt_bary_f"}} {
  ir3.shader legal {
    %ij:2 = ir3.input system "perspective-pixel" -> r0.x, r0.y
    %zero = ir3.imm 0 -> full
    %one = ir3.imm 1 -> full
    %u = ir3.bary.f(%zero, [%ij#0:r0.x, %ij#1:r0.y]) -> r0.z
    %v = ir3.bary.f(%one, [%ij#0:r0.x, %ij#1:r0.y]) <ei> -> r0.w
    ir3.exit
  }
}
