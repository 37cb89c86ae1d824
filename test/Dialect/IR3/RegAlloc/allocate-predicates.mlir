// RUN: ir3-opt %s --split-input-file --ir3-allocate-predicates | FileCheck %s

// The fifth predicate displaces the first, which is computed again for its use.
// CHECK-LABEL: ir3.shader pinned
// CHECK:      %[[B:.+]] = ir3.cmps.u({{.*}}) <cond = lt> -> p0.y
// CHECK-NEXT: ir3.cmps.f({{.*}}) <cond = lt> -> p0.z
// CHECK-NEXT: ir3.and.b({{.*}}) -> p0.w
// CHECK-NEXT: %[[E:.+]] = ir3.or.b({{.*}}) -> p0.x
// CHECK-NEXT: ir3.kill(%[[E]]:p0.x)
// CHECK-NEXT: %[[A:.+]] = ir3.cmps.s({{.*}}) <cond = lt> -> p0.x
// CHECK-NEXT: ir3.kill(%[[A]]:p0.x)
// CHECK-NEXT: ir3.kill(%[[B]]:p0.y)
// CHECK-NEXT: ir3.kill(%{{.+}}:p0.z)
// CHECK-NEXT: ir3.kill(%{{.+}}:p0.w)
ir3.shader materialized {
  %x = ir3.input attribute 0 -> full
  %a = ir3.cmps.s(%x, %x) -> pred
  %b = ir3.cmps.u(%x, %x) -> pred
  %c = ir3.cmps.f(%x, %x) -> pred
  %d = ir3.and.b(%x, %x) -> pred
  %e = ir3.or.b(%x, %x) -> pred
  ir3.kill(%e:pred)
  ir3.kill(%a:pred)
  ir3.kill(%b:pred)
  ir3.kill(%c:pred)
  ir3.kill(%d:pred)
  ir3.exit
}

// -----

// A predicate outlives its block, and an address does not.
// CHECK-LABEL: ir3.shader pinned
// CHECK:      %[[P:.+]] = ir3.cmps.s
// CHECK-NEXT: ir3.goto
// CHECK:      %[[INDEX:.+]] = ir3.mov({{.*}} -> a0.x
// CHECK-NEXT: index(%[[INDEX]]:a0.x)
// CHECK-NEXT: ir3.kill(%[[P]]:p0.x)
ir3.shader materialized {
  %x = ir3.input attribute 0 -> half
  %c = ir3.const c0.x -> full
  %index = ir3.mov(%x:half) <from = s16, type = s16> -> a0.x
  %p = ir3.cmps.s(%x:half, %x:half) -> pred
  ir3.goto ^next
^next:
  %element = ir3.mov(indexed %c) index(%index:a0.x) -> full
  ir3.kill(%p:pred)
  ir3.exit
}
