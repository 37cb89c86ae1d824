// RUN: ir3-opt %s --split-input-file --ir3-legalize | FileCheck %s

// CHECK-LABEL: ir3.shader legal
// CHECK:      ir3.add.f({{.*}}) <nop = 3>
// An addend is read two slots late.
// CHECK-NEXT: ir3.mul.f({{.*}}) <nop = 1>
// CHECK-NEXT: ir3.mad.f32({{[^<]*}}) -> r0.w
// CHECK-NEXT: ir3.nop() <rpt = 5>
// CHECK-NEXT: ir3.rcp({{[^<]*}}) -> r1.x
// CHECK-NEXT: ir3.not.b({{[^<]*}}) -> r1.y
// The rcp may still be reading r0.w.
// CHECK-NEXT: ir3.not.b({{.*}}) <ss> -> r0.w
// CHECK-NEXT: ir3.ldp({{[^<]*}}) -> r2.x
// CHECK-NEXT: ir3.end() <sy>
module attributes {ir3.target = {gpu = "a750", features = "-short_delays"}} {
  ir3.shader linear info {outputs = [{semantic = "color", mask = 1, reg = "r0.x"}]} {
    %x = ir3.input attribute 0 -> r0.x
    %a = ir3.add.f(%x:r0.x, %x:r0.x) -> r0.y
    %b = ir3.mul.f(%a:r0.y, %x:r0.x) -> r0.z
    %c = ir3.mad.f32(%x:r0.x, %x:r0.x, %b:r0.z) -> r0.w
    %d = ir3.rcp(%c:r0.w) -> r1.x
    %e = ir3.not.b(%x:r0.x) -> r1.y
    %f = ir3.not.b(%x:r0.x) -> r0.w
    %g = ir3.ldp(%x:r0.x) -> r2.x
    ir3.end()
    ir3.exit [%g:r2.x]
  }
}

// -----

// On a7xx a result comes a slot sooner, and an addend is read only one late.
// CHECK-LABEL: ir3.shader legal
// CHECK:      ir3.add.f({{.*}}) <nop = 2>
// CHECK-NEXT: ir3.mul.f({{.*}}) <nop = 1>
// CHECK-NEXT: ir3.mad.f32({{[^<]*}}) -> r0.w
// CHECK-NEXT: ir3.nop() <rpt = 4>
// CHECK-NEXT: ir3.rcp
ir3.shader linear {
  %x = ir3.input attribute 0 -> r0.x
  %a = ir3.add.f(%x:r0.x, %x:r0.x) -> r0.y
  %b = ir3.mul.f(%a:r0.y, %x:r0.x) -> r0.z
  %c = ir3.mad.f32(%x:r0.x, %x:r0.x, %b:r0.z) -> r0.w
  %d = ir3.rcp(%c:r0.w) -> r1.x
  ir3.end()
  ir3.exit []
}

// -----

// A store has no (ss) of its own. After a barrier, everything is waited for.
// CHECK-LABEL: ir3.shader legal
// CHECK:      ir3.rcp
// CHECK-NEXT: ir3.nop() <ss>
// CHECK-NEXT: ir3.stp
// CHECK-NEXT: ir3.fence
// CHECK-NEXT: ir3.end() <ss, sy>
ir3.shader linear {
  %x = ir3.input attribute 0 -> r0.x
  %a = ir3.rcp(%x:r0.x) -> r0.y
  ir3.stp(%x:r0.x, _, %a:r0.y)
  ir3.fence()
  ir3.end()
  ir3.exit
}

// -----

// A load comes round the back edge.
// CHECK-LABEL: ir3.shader legal
// CHECK:      ^bb1:
// CHECK-NEXT: ir3.cmps.u({{.*}}) <sy, cond = lt>
// CHECK-NEXT: ir3.ldp({{[^<]*}}) ->
// CHECK-NEXT: ir3.nop() <rpt = 5>
// CHECK-NEXT: ir3.br
module attributes {ir3.target = {gpu = "a750", features = "-short_delays"}} {
  ir3.shader linear {
    %x = ir3.input attribute 0 -> r0.x
    %carried = ir3.undef -> r0.y
    ir3.edges [^loop]
  ^loop:
    %p = ir3.cmps.u(%carried:r0.y, %x:r0.x) -> p0.x
    %next = ir3.ldp(%x:r0.x) -> r0.y
    ir3.br(%p:p0.x)
    ir3.edges [^loop, ^done]
  ^done:
    ir3.end()
    ir3.exit
  }
}

// -----

// The scalar ALU follows itself at once. A move from a lane must wait for it.
// CHECK-LABEL: ir3.shader legal
// CHECK:      ir3.mov({{[^<]*}}) -> r48.x
// CHECK-NEXT: ir3.not.b({{[^<]*}}) -> r48.y
// CHECK-NEXT: ir3.mov({{.*}}) <ss> -> r48.y
ir3.shader linear {
  %argument = ir3.undef -> r0.x
  %c = ir3.const c0.x -> full
  %a = ir3.mov(%c) -> r48.x
  %b = ir3.not.b(%a:r48.x) -> r48.y
  %first = ir3.mov(%argument:r0.x) -> r48.y
  ir3.end()
  ir3.exit
}

// -----

// CHECK-LABEL: gpu = "a740"
// CHECK:      ir3.stsc
// CHECK-NEXT: ir3.nop() <ss>
// CHECK-NEXT: ir3.stsc
// CHECK:      ir3.samgp0
// CHECK-NEXT: ir3.samgp1
// CHECK-NEXT: ir3.samgp2({{.*}}) <sy
// CHECK-NEXT: ir3.samgp3({{.*}}) <sy
// CHECK-NEXT: ir3.prede
// CHECK-NEXT: ir3.nop() <rpt = 5>
module attributes {ir3.target = {gpu = "a740", features = "+stsc_duplication_quirk"}} {
  ir3.shader linear info {stage = "vertex"} {
    %x = ir3.input attribute 0 -> r0.x
    %zero = ir3.imm 0 -> full
    ir3.stsc(_, %zero)
    %texel = ir3.samgq(%x:r0.x, _, %zero, %zero) -> r0.y
    ir3.prede()
    ir3.end()
    ir3.exit
  }
}

// -----

// CHECK-LABEL: gpu = "a630"
// CHECK:      ir3.samgq
// CHECK-NEXT: ir3.prede
// CHECK-NEXT: ir3.end
module attributes {ir3.target = {gpu = "a630"}} {
  ir3.shader linear info {stage = "fragment"} {
    %x = ir3.input attribute 0 -> r0.x
    %zero = ir3.imm 0 -> full
    %texel = ir3.samgq(%x:r0.x, _, %zero, %zero) -> r0.y
    ir3.prede()
    ir3.end()
    ir3.exit
  }
}

// -----

// (sy) frees the index of an ldc, but not that of an ldc.u.
// CHECK-LABEL: gpu = "a740"
// CHECK:      ir3.not.b({{.*}}) <sy> -> r0.w
// CHECK-NEXT: ir3.not.b({{[^<]*}}) -> r0.y
// CHECK-NEXT: ir3.not.b({{.*}}) <ss> -> r0.x
module attributes {ir3.target = {gpu = "a740"}} {
  ir3.shader linear {
    %x:3 = ir3.input attribute 0 -> r0.x, r0.y, r0.z
    %zero = ir3.imm 0 -> full
    %u = ir3.ldc(%x#0:r0.x, _, %zero) -> r48.x
    %v = ir3.ldc(%x#1:r0.y, _, %zero) -> r0.w
    %a = ir3.not.b(%v:r0.w) -> r0.w
    %b = ir3.not.b(%x#2:r0.z) -> r0.y
    %c = ir3.not.b(%x#2:r0.z) -> r0.x
    ir3.end()
    ir3.exit
  }
}

// -----

// The first result has arrived when the second function starts. Waiting there
// is free, and at its reader it would be a wait for both.
// CHECK-LABEL: module {
// CHECK:      ir3.rsq({{.*}}) <ss> -> r1.y
// CHECK-NEXT: ir3.not.b({{[^<]*}}) -> r1.z
ir3.shader linear {
  %x = ir3.input attribute 0 -> r0.x
  %a = ir3.rcp(%x:r0.x) -> r1.x
  ir3.nop() <rpt = 5>
  ir3.nop() <rpt = 5>
  %b = ir3.rsq(%x:r0.x) -> r1.y
  %c = ir3.not.b(%a:r1.x) -> r1.z
  ir3.end()
  ir3.exit
}

// -----

// Results that are on their way together share one wait.
// CHECK-LABEL: module {
// CHECK:      ir3.rsq({{[^<]*}}) -> r1.y
// CHECK-NEXT: ir3.not.b({{.*}}) <ss> -> r1.z
ir3.shader linear {
  %x = ir3.input attribute 0 -> r0.x
  %a = ir3.rcp(%x:r0.x) -> r1.x
  %b = ir3.rsq(%x:r0.x) -> r1.y
  %c = ir3.not.b(%a:r1.x) -> r1.z
  ir3.end()
  ir3.exit
}

// -----

// A channel that is masked out is not written, and so is not waited for.
// CHECK-LABEL: module {
// CHECK:      ir3.not.b({{[^<]*}}) -> r1.x
// CHECK-NEXT: ir3.not.b({{.*}}) <sy> -> r1.y
ir3.shader linear {
  %x:2 = ir3.input attribute 0 -> r0.x, r0.y
  %zero = ir3.imm 0 -> full
  %t:2 = ir3.sam([%x#0:r0.x, %x#1:r0.y], _, %zero, %zero) <type = f32, mask = 2> -> r1.x, r1.y
  %a = ir3.not.b(%x#0:r0.x) -> r1.x
  %b = ir3.not.b(%x#0:r0.x) -> r1.y
  ir3.end()
  ir3.exit
}
