// RUN: ir3-opt %s | ir3-opt | FileCheck %s
// RUN: ir3-opt %s --mlir-print-op-generic | ir3-opt | FileCheck %s
// RUN: ir3-opt %s --emit-bytecode | ir3-opt | FileCheck %s

// CHECK:      ir3.shader selected info {outputs = [{mask = 3, reg = "r0.x", semantic = "color"}], stage = "fragment"} {
// CHECK-NEXT: %[[IJ:.+]]:2 = ir3.input system "perspective-pixel" -> full, full
// CHECK-NEXT: %[[ONE:.+]] = ir3.imm 0x3F800000 -> full
// CHECK-NEXT: %[[C:.+]] = ir3.const c3.y -> full
// CHECK-NEXT: %[[ANY:.+]] = ir3.undef -> half
// CHECK-NEXT: %[[CELL:.+]] = ir3.cell -> shared
// CHECK-NEXT: ir3.mov(%[[ONE]]) tied(%[[CELL]]:shared)
// CHECK-NEXT: %[[SUM:.+]] = ir3.add.f(neg abs %[[IJ]]#0, %[[C]]) <sat> -> full
// CHECK-NEXT: %[[INDEX:.+]] = ir3.mov(%[[ANY]]:half) <from = s16, type = s16> -> a0.x
// CHECK-NEXT: ir3.mov(indexed [%[[IJ]]#0, %[[IJ]]#1]) index(%[[INDEX]]:a0.x) <offset = 1> -> full
// CHECK-NEXT: %[[V:.+]]:2 = ir3.ldg([%[[IJ]]#0, %[[IJ]]#1]) <count = 2, reorderable> -> full, full
// CHECK-NEXT: %[[P:.+]] = ir3.cmps.f(%[[SUM]], %[[ONE]]) <cond = ge> -> pred
// CHECK-NEXT: ir3.branch uniform and(%[[P]]:pred, not %[[P]]:pred) ^bb1, ^bb2(%[[SUM]])
// CHECK:      ir3.goto ^bb2(%[[V]]#1)
// CHECK-NEXT: ^bb2(%[[R:.+]]: !ir3.full):
// CHECK-NEXT: ir3.exit [%[[R]], %[[ONE]]]
// CHECK-NEXT: } preamble {
ir3.shader selected info {stage = "fragment", outputs = [{semantic = "color", mask = 3, reg = "r0.x"}]} {
  %ij:2 = ir3.input system "perspective-pixel" -> full, full
  %one = ir3.imm 0x3F800000 -> full
  %c = ir3.const c3.y -> full
  %any = ir3.undef -> half
  %cell = ir3.cell -> shared
  ir3.mov(%one) tied(%cell:shared)
  %sum = ir3.add.f(neg abs %ij#0, %c) <sat> -> full
  %index = ir3.mov(%any:half) <from = s16, type = s16> -> a0.x
  %e = ir3.mov(indexed [%ij#0, %ij#1]) index(%index:a0.x) <offset = 1> -> full
  %v:2 = ir3.ldg([%ij#0, %ij#1]) <count = 2, reorderable> -> full, full
  %p = ir3.cmps.f(%sum, %one) <cond = ge> -> pred
  ir3.branch uniform and(%p:pred, not %p:pred) ^then, ^join(%sum)
^then:
  ir3.goto ^join(%v#1)
^join(%r: !ir3.full):
  ir3.exit [%r, %one]
} preamble {
  ir3.exit
}

// The fields that choose the operation are printed even at their defaults.
// CHECK:      ir3.cmps.u(%{{.+}}, %{{.+}}) <cond = lt> -> pred
// CHECK-NEXT: ir3.shfl(%{{.+}}, %{{.+}}) <shuffle = xor> -> full
// CHECK-NEXT: ir3.mov(%{{.+}}) <from = f32, type = u32> -> full
// CHECK-NEXT: ir3.mov(%{{.+}}) -> full
// CHECK-NEXT: ir3.imm 0x3F800000 -> full
// CHECK-NEXT: ir3.imm 0x3C00 -> half
// CHECK-NEXT: ir3.imm 0xBE800000 -> full
// CHECK-NEXT: ir3.imm 0x8000 -> half
// CHECK-NEXT: ir3.imm 0x2E66 -> half
// CHECK-NEXT: ir3.imm -1 -> full
// CHECK-NEXT: ir3.imm 0xFFFF -> half
// CHECK-NEXT: ir3.imm -1 -> full
// CHECK-NEXT: ir3.imm 0x80000000 -> full
ir3.shader selected {
  %x = ir3.input attribute 0 -> full
  %less = ir3.cmps.u(%x, %x) -> pred
  %other = ir3.shfl(%x, %x) -> full
  %integer = ir3.mov(%x) <from = f32> -> full
  %copy = ir3.mov(%x) <from = u32, type = u32> -> full
  %0 = ir3.imm 1.0 -> full
  %1 = ir3.imm 1.0 -> half
  %2 = ir3.imm -2.5e-1 -> full
  %3 = ir3.imm -0.0 -> half
  %4 = ir3.imm 0.1 -> half
  %5 = ir3.imm -1 -> full
  %6 = ir3.imm -1 -> half
  %7 = ir3.imm 0xffffffff -> full
  %8 = ir3.imm -0x80000000 -> full
  ir3.exit
}

// CHECK:      ir3.shader linear {
// CHECK-NEXT: ir3.jump(){{$}}
// CHECK-NEXT: ir3.edges [^bb1]
// CHECK:      ir3.end() <jp>
ir3.shader linear {
  ir3.jump()
  ir3.edges [^last]
^last:
  ir3.end() <jp>
  ir3.exit
}
