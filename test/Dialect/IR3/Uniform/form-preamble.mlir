// RUN: ir3-opt %s --split-input-file --ir3-form-preamble --verify-diagnostics | FileCheck %s

// CHECK-LABEL: ir3.shader
// CHECK-SAME:  preambleVec4 = 1
// CHECK-NEXT:  %[[X:.+]] = ir3.input
// CHECK-NEXT:  %[[STORED:.+]] = ir3.const c1.x -> full
// CHECK-NEXT:  ir3.mul.f(%[[X]], %[[STORED]])
// CHECK:       } preamble {
// CHECK:       %[[SUM:.+]] = ir3.add.f
// CHECK-NEXT:  %[[R:.+]] = ir3.rcp(%[[SUM]])
// CHECK-NEXT:  %[[DWORD:.+]] = ir3.imm 4
// CHECK-NEXT:  ir3.stc(%[[R]], %[[DWORD]])
ir3.shader selected info {stage = "vertex", consts = {allocatedVec4 = 1}} {
  %x = ir3.input attribute 0 -> full
  %a = ir3.const c0.x -> full
  %b = ir3.const c0.y -> full
  %sum = ir3.add.f(%a, %b) -> full
  %r = ir3.rcp(%sum) -> full
  %y = ir3.mul.f(%x, %r) -> full
  ir3.stp(%x, _, %y)
  ir3.exit
}

// -----

// The uniform product leaves the first mad. In the second, the const takes the
// slot that can hold it.
// CHECK-LABEL: ir3.shader
// CHECK-NEXT:  %[[X:.+]] = ir3.input
// CHECK-NEXT:  %[[PRODUCT:.+]] = ir3.const c1.x
// CHECK-NEXT:  %[[Y:.+]] = ir3.add.f(%[[PRODUCT]], %[[X]]) <sat>
// CHECK-NEXT:  %[[ROOT:.+]] = ir3.const c1.y
// CHECK-NEXT:  ir3.mad.f32(neg %[[ROOT]], %[[Y]], %[[X]])
// CHECK:       } preamble {
// CHECK:       ir3.mul.f(neg %{{.+}}, %{{.+}}) -> full
ir3.shader selected info {stage = "vertex", consts = {allocatedVec4 = 1}} {
  %x = ir3.input attribute 0 -> full
  %a = ir3.const c0.x -> full
  %b = ir3.const c0.y -> full
  %y = ir3.mad.f32(%a, neg %b, %x) <sat> -> full
  %root = ir3.sqrt(%a) -> full
  %z = ir3.mad.f32(%y, neg %root, %x) -> full
  ir3.stp(%x, _, %z)
  ir3.exit
}

// -----

// A store needs a register, so a `mov` would only replace the add.
// CHECK-LABEL: ir3.shader
// CHECK:       ir3.add.u
// CHECK-NOT:   preamble {
ir3.shader selected info {stage = "vertex", consts = {allocatedVec4 = 1}} {
  %x = ir3.input attribute 0 -> full
  %a = ir3.const c0.x -> full
  %one = ir3.imm 1 -> full
  %sum = ir3.add.u(%a, %one) -> full
  ir3.stp(%x, _, %sum)
  ir3.exit
}

// -----

// A half is stored as a float only if every reader takes it for one.
// CHECK-LABEL: ir3.shader
// CHECK:       %[[FLOAT:.+]] = ir3.const c1.x -> half
// CHECK-DAG:   %[[WIDE:.+]] = ir3.const c1.y -> full
// CHECK-DAG:   %[[LOW:.+]] = ir3.mov(%[[WIDE]]) <from = u32, type = u16> -> half
// CHECK-DAG:   %[[BITS:.+]] = ir3.const c1.y -> half
// CHECK:       ir3.mul.f(%{{.+}}:half, %[[FLOAT]]:half)
// CHECK-NEXT:  ir3.add.f(%{{.+}}:half, %[[LOW]]:half)
// CHECK-NEXT:  ir3.xor.b(%{{.+}}:half, %[[BITS]]:half)
// CHECK:       } preamble {
// CHECK:       ir3.mov(%{{.+}}:half) <from = f16, type = f32> -> full
// CHECK:       ir3.mov(%{{.+}}:half) <from = u16, type = u32> -> full
ir3.shader selected info {stage = "fragment", consts = {allocatedVec4 = 1}} {
  %x = ir3.input system "facing" -> half
  %c = ir3.const c0.x -> full
  %a = ir3.mov(%c) <from = f32, type = f16> -> half
  %f = ir3.sqrt(%a:half) -> half
  %g = ir3.rcp(%a:half) -> half
  %y = ir3.mul.f(%x:half, %f:half) -> half
  %z = ir3.add.f(%y:half, %g:half) -> half
  %w = ir3.xor.b(%z:half, %g:half) -> half
  ir3.stp(%c, _, %w:half) <type = u16>
  ir3.exit
}

// -----

// Of the loads, one is reached by all lanes and one cannot fault. The others
// are guarded, or read what may change.
// CHECK-LABEL: ir3.shader
// CHECK:       ir3.ldg({{.+}}) -> full
// CHECK:       ir3.branch
// CHECK:       ir3.ldg({{.+}}) <reorderable> -> full
// CHECK-NOT:   ir3.ldc
// CHECK:       } preamble {
// CHECK:       ir3.ldg({{.+}}) <reorderable> -> full
// CHECK-NOT:   ir3.ldg
// CHECK:       ir3.ldc
module attributes {nir.remarks} {
ir3.shader selected info {stage = "vertex", consts = {allocatedVec4 = 1}} {
  %x = ir3.input attribute 0 -> full
  %lo = ir3.const c0.x -> full
  %hi = ir3.const c0.y -> full
  %zero = ir3.imm 0 -> full
  %always = ir3.ldg([%lo, %hi]) <reorderable> -> full
  %changing = ir3.ldg([%lo, %hi]) -> full
  %p = ir3.cmps.u(%changing, %always) -> pred
  ir3.branch if(%p:pred) ^then, ^join
^then:
  // expected-remark @below {{stays out of the preamble, because line}}
  %guarded = ir3.ldg([%hi, %lo]) <reorderable> -> full
  %safe = ir3.ldc(%lo, _, %zero) <reorderable, speculatable> -> full
  %sum = ir3.add.u(%guarded, %safe) -> full
  ir3.stp(%x, _, %sum)
  ir3.goto ^join
^join:
  ir3.exit
}
}

// -----

// One vec4 is left for five values, and the cheapest stays.
// CHECK-LABEL: ir3.shader
// CHECK-SAME:  allocatedVec4 = 256
// CHECK-NOT:   ir3.rcp
// CHECK:       ir3.floor.f
// CHECK:       } preamble {
// CHECK:       ir3.mov(%{{.+}}:half) <from = u16, type = u16> -> a1.x
// CHECK:       ir3.stc({{.+}}:a1.x) <count = 4>
module attributes {nir.remarks, ir3.target = {gpu = "a630"}} {
ir3.shader selected info {stage = "compute", consts = {allocatedVec4 = 255}} {
  %x = ir3.input attribute 0 -> full
  %c = ir3.const c0.x -> full
  // expected-remark @below {{because the const file is full}}
  %cheap = ir3.floor.f(%c) -> full
  %v0 = ir3.rcp(%c) -> full
  %v1 = ir3.rsq(%c) -> full
  %v2 = ir3.sin(%c) -> full
  %v3 = ir3.cos(%c) -> full
  %s0 = ir3.mad.f32(%v0, %x, %v1) -> full
  %s1 = ir3.mad.f32(%v2, %s0, %v3) -> full
  %s2 = ir3.add.f(%s1, %cheap) -> full
  ir3.stp(%x, _, %s2)
  ir3.exit
}
}

// -----

// A uniform index is applied once, and the body needs no a0.x.
// CHECK-LABEL: ir3.shader
// CHECK-NEXT:  %[[X:.+]] = ir3.input
// CHECK-NEXT:  %[[ELEMENT:.+]] = ir3.const c4.x
// CHECK-NEXT:  ir3.mul.f(%[[ELEMENT]], %[[X]]) -> full
// CHECK:       } preamble {
// CHECK:       ir3.mov(indexed %{{.+}}) index(
ir3.shader selected info {stage = "vertex", consts = {allocatedVec4 = 4}} {
  %x = ir3.input attribute 0 -> full
  %i = ir3.const c0.x -> full
  %array = ir3.const c1.x -> full
  %short = ir3.mov(%i) <type = u16> -> half
  %a0 = ir3.mov(%short:half) <from = s16, type = s16> -> a0.x
  %y = ir3.mul.f(indexed %array, %x) index(%a0:a0.x) -> full
  ir3.stp(%x, _, %y)
  ir3.exit
}

// -----

// c1.y and c1.z would each need a `mov`. They mirror vec4 5 of a buffer.
// CHECK-LABEL: ir3.shader
// CHECK:       } preamble {
// CHECK:       %[[V:.+]]:2 = ir3.ldc(
// CHECK:       %[[FIRST:.+]] = ir3.mul.f(%[[V]]#0,
// CHECK:       ir3.mad.f32(%{{.+}}, %[[V]]#1, %[[FIRST]])
ir3.shader selected info {stage = "vertex", consts = {allocatedVec4 = 4,
    uboRanges = [{firstByte = 64, bytes = 64}]}} {
  %x = ir3.input attribute 0 -> full
  %a = ir3.const c0.x -> full
  %b = ir3.const c1.y -> full
  %c = ir3.const c1.z -> full
  %first = ir3.mul.f(%a, %b) -> full
  %dot = ir3.mad.f32(%c, %a, %first) -> full
  %y = ir3.mul.f(%x, %dot) -> full
  ir3.stp(%x, _, %y)
  ir3.exit
}

// -----

// One slot does not pay for the branch around a new preamble.
// CHECK-LABEL: ir3.shader
// CHECK-NOT:   preamble {
ir3.shader selected info {stage = "vertex", consts = {allocatedVec4 = 1}} {
  %x = ir3.input attribute 0 -> full
  %a = ir3.const c0.x -> full
  %whole = ir3.floor.f(%a) -> full
  %y = ir3.mul.f(%x, %whole) -> full
  ir3.stp(%x, _, %y)
  ir3.exit
}
