// RUN: ir3-opt %s --split-input-file --ir3-mark-last-uses | FileCheck %s

// CHECK-LABEL: helpers = "coarse"
// CHECK:      ir3.bary.f({{[^<]*}}) -> r0.z
// CHECK-NEXT: ir3.bary.f({{.*}}) <ei> -> r0.w
// CHECK-NEXT: ir3.dsx
// CHECK-NEXT: ir3.nop() <eq>
// CHECK-NEXT: ir3.ldp
ir3.shader linear info {stage = "fragment"} {
  %ij:2 = ir3.input system "perspective-pixel" -> r0.x, r0.y
  %zero = ir3.imm 0 -> full
  %u = ir3.bary.f(%zero, [%ij#0:r0.x, %ij#1:r0.y]) -> r0.z
  %v = ir3.bary.f(%zero, [%ij#0:r0.x, %ij#1:r0.y]) -> r0.w
  %d = ir3.dsx(%u:r0.z) -> r0.x
  %l = ir3.ldp(%v:r0.w) -> r0.y
  ir3.end()
  ir3.exit
}

// -----

// A flat fetch cannot carry the mark.
// CHECK-LABEL: ir3.shader linear
// CHECK:      ir3.flat.b({{[^<]*}}) -> r0.z
// CHECK:      ir3.bary.f({{.*}}) <ei>{{$}}
ir3.shader linear info {stage = "fragment"} {
  %zero = ir3.imm 0 -> full
  %u = ir3.flat.b(%zero, %zero) -> r0.z
  ir3.end()
  ir3.exit
}

// -----

// A loop fetches again, and needs its helpers until it ends.
// CHECK-LABEL: helpers = "full-quad"
// CHECK-NOT:  <{{ei|eq}}>
// CHECK:      ^bb2:
// CHECK-NEXT: ir3.nop() <eq>
ir3.shader linear info {stage = "fragment"} {
  %ij:2 = ir3.input system "perspective-pixel" -> r0.x, r0.y
  %zero = ir3.imm 0 -> full
  ir3.edges [^loop]
^loop:
  %u = ir3.bary.f(%zero, [%ij#0:r0.x, %ij#1:r0.y]) -> r0.z
  %d = ir3.dsxpp.1(%u:r0.z) -> r0.w
  %p = ir3.cmps.f(%d:r0.w, %u:r0.z) -> p0.x
  ir3.br(%p:p0.x)
  ir3.edges [^loop, ^done]
^done:
  %l = ir3.ldp(%u:r0.z) -> r0.y
  ir3.end()
  ir3.exit
}

// -----

// CHECK-LABEL: ir3.shader linear
// CHECK:      :a0.x) -> r0.y
// CHECK-NEXT: :a0.x) <ul> -> r0.z
ir3.shader linear {
  %x = ir3.input attribute 0 -> hr0.x
  %c = ir3.const c0.x -> full
  %index = ir3.mov(%x:hr0.x) <from = s16, type = s16> -> a0.x
  %a = ir3.mov(indexed %c) index(%index:a0.x) -> r0.y
  %b = ir3.mov(indexed %c) index(%index:a0.x) -> r0.z
  ir3.end()
  ir3.exit
}
