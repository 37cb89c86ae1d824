// RUN: ir3-opt %s --split-input-file --ir3-use-scalar-alu | FileCheck %s
// RUN: sed s/a750/a630/ %s | ir3-opt --split-input-file --ir3-use-scalar-alu | FileCheck %s --check-prefix=A630

// A630-NOT: {{\) (<.*> )?-> shared}}

// The chain is scalar. Its last link gives the store the register it needs.
// CHECK-LABEL: ir3.shader
// CHECK:       %[[A:.+]] = ir3.add.u({{.+}}) -> shared
// CHECK-NEXT:  %[[B:.+]] = ir3.shl.b(%[[A]]:shared, %{{.+}}) -> shared
// CHECK-NEXT:  ir3.add.u(%[[B]]:shared, %{{.+}}) -> full
// CHECK-NEXT:  ir3.or.b(%[[B]]:shared, %{{.+}}) -> full
// CHECK-NEXT:  ir3.stp
module attributes {ir3.target = {gpu = "a750"}} {
  ir3.shader selected {
    %group:3 = ir3.input system "workgroup-id" -> shared, shared, shared
    %lane:3 = ir3.input system "local-invocation-id" -> full, full, full
    %base = ir3.const c0.x -> full
    %six = ir3.imm 6 -> full
    %a = ir3.add.u(%group#0:shared, %base) -> full
    %b = ir3.shl.b(%a, %six) -> full
    %i = ir3.add.u(%b, %lane#0) -> full
    %c = ir3.or.b(%b, %six) -> full
    ir3.stp(%i, _, %c)
    ir3.exit
  }
}

// -----

// An index that the lanes agree on allows ldc.u, even from a general register.
// CHECK-LABEL: ir3.shader
// CHECK:       %[[U:.+]] = ir3.ldc({{.+}}) -> shared
// CHECK-NEXT:  %[[V:.+]] = ir3.ldc({{.+}}) -> full
// CHECK-NEXT:  ir3.mad.f32(%[[U]]:shared, %[[V]], %[[V]])
module attributes {ir3.target = {gpu = "a750"}} {
  ir3.shader selected {
    %group:3 = ir3.input system "workgroup-id" -> shared, shared, shared
    %lane:3 = ir3.input system "local-invocation-id" -> full, full, full
    %zero = ir3.imm 0 -> full
    %index = ir3.mov(%group#0:shared) -> full
    %u = ir3.ldc(%index, _, %zero) -> full
    %v = ir3.ldc(%lane#0, _, %zero) -> full
    %y = ir3.mad.f32(%v, %u, %v) -> full
    ir3.stp(%lane#0, _, %y)
    ir3.exit
  }
}

// -----

// The counter is uniform within the loop, but lanes leave at different times.
// What is read later, or compared for later, is copied while they are there.
// CHECK-LABEL: ir3.shader
// CHECK:       ^bb1(%{{.+}}: !ir3.shared
// CHECK-COUNT-4: -> shared
// CHECK:       %[[NEXT:.+]] = ir3.add.u({{.+}}) -> shared
// CHECK-NEXT:  %[[COPY:.+]] = ir3.mov(%[[NEXT]]:shared) -> full
// CHECK-NEXT:  ir3.cmps.u(%[[NEXT]]:shared,
// CHECK-NEXT:  ir3.cmps.s(%[[COPY]],
// CHECK:       ^bb2:
// CHECK-NEXT:  ir3.add.u(%[[COPY]], %{{.+}}) -> full
module attributes {ir3.target = {gpu = "a750"}} {
  ir3.shader selected {
    %lane:3 = ir3.input system "local-invocation-id" -> full, full, full
    %one = ir3.imm 1 -> full
    ir3.goto ^loop(%one)
  ^loop(%i: !ir3.full):
    %a = ir3.shl.b(%i, %one) -> full
    %b = ir3.xor.b(%a, %one) -> full
    %c = ir3.shl.b(%b, %one) -> full
    %d = ir3.xor.b(%c, %i) -> full
    %next = ir3.add.u(%d, %one) -> full
    %p = ir3.cmps.u(%next, %lane#0) -> pred
    %q = ir3.cmps.s(%next, %lane#1) -> pred
    ir3.branch if(%p:pred) ^loop(%next), ^exit
  ^exit:
    %after = ir3.add.u(%next, %one) -> full
    ir3.stp(%lane#0, _, %after)
    ir3.kill(%q:pred)
    ir3.exit
  }
}

// -----

// Lanes that meet from two paths differ, though each path's value is uniform.
// CHECK-LABEL: ir3.shader
// CHECK:       ir3.branch
// CHECK-NOT:   shared
module attributes {ir3.target = {gpu = "a750"}} {
  ir3.shader selected {
    %lane:3 = ir3.input system "local-invocation-id" -> full, full, full
    %one = ir3.imm 1 -> full
    %two = ir3.imm 2 -> full
    %p = ir3.cmps.u(%lane#0, %one) -> pred
    ir3.branch if(%p:pred) ^then, ^join(%one)
  ^then:
    ir3.goto ^join(%two)
  ^join(%v: !ir3.full):
    %a = ir3.shl.b(%v, %one) -> full
    %b = ir3.xor.b(%a, %one) -> full
    %c = ir3.add.u(%b, %lane#0) -> full
    ir3.stp(%lane#0, _, %c)
    ir3.exit
  }
}

// -----

// The scalar ALU has no mad, and an early preamble nothing else.
// CHECK-LABEL: } preamble {
// CHECK:       %[[PRODUCT:.+]] = ir3.mul.f({{.+}}) -> shared
// CHECK-NEXT:  %[[SUM:.+]] = ir3.add.f(%[[PRODUCT]]:shared, %{{.+}}) -> shared
// CHECK-NEXT:  ir3.stc(%[[SUM]]:shared
module attributes {ir3.target = {gpu = "a750"}} {
  ir3.shader selected {
    ir3.exit
  } preamble {
    %c = ir3.const c0.x -> full
    %four = ir3.imm 4 -> full
    %v = ir3.mad.f32(%c, %c, %c) -> full
    ir3.stc(%v, %four)
    ir3.exit
  }
}
