// RUN: ir3-opt %s --split-input-file --ir3-add-binning | FileCheck %s
// RUN: ir3-opt %s --split-input-file --ir3-add-binning --ir3-add-binning | FileCheck %s

// The variant loses the varying and the loop value behind it, and keeps all inputs.
// CHECK:      ir3.shader
// CHECK:      ir3.mul.f
// CHECK:      ir3.shader selected info {binning = true, outputs = [{{[^]]*}}semantic = "position"}]
// CHECK-NEXT: %[[X:.+]] = ir3.input attribute 0
// CHECK-NEXT: ir3.input attribute 1
// CHECK-NEXT: ir3.goto ^[[LOOP:.+]](%[[X]])
// CHECK-NOT:  ir3.mul.f
// CHECK:      %[[NEXT:.+]] = ir3.add.f
// CHECK-NOT:  ir3.mul.f
// CHECK:      ir3.exit [%[[NEXT]]]{{$}}
// CHECK-NOT:  binning
ir3.shader selected info {stage = "vertex", outputs = [
    {semantic = "position", mask = 1, reg = "r0.x"},
    {semantic = "generic", mask = 1, reg = "r0.x"}]} {
  %x = ir3.input attribute 0 -> full
  %y = ir3.input attribute 1 -> full
  ir3.goto ^loop(%x, %y)
^loop(%a: !ir3.full, %b: !ir3.full):
  %next = ir3.add.f(%a, %x) -> full
  %product = ir3.mul.f(%b, %y) -> full
  %p = ir3.cmps.f(%next, %x) -> pred
  ir3.branch if(%p:pred) ^loop(%next, %product), ^done
^done:
  ir3.exit [%next], [%product]
}

// -----

// A shader that feeds another stage has no position of its own.
// CHECK:      chainsTo = "geometry"
// CHECK-NOT:  ir3.shader
ir3.shader selected info {stage = "vertex", chainsTo = "geometry"} {
  ir3.exit
}

// -----

// A position that one path leaves undefined is zero there in both shaders. A
// varying stays undefined.
// CHECK:      {{^// -+$}}
// CHECK:      %[[ZERO:.+]] = ir3.imm 0
// CHECK:      %[[ANY:.+]] = ir3.undef
// CHECK:      ir3.branch {{.*}}(%[[ZERO]], %[[ANY]])
// CHECK:      binning = true
// CHECK:      %[[ZERO:.+]] = ir3.imm 0
// CHECK:      ir3.branch {{.*}}(%[[ZERO]])
ir3.shader selected info {stage = "vertex", outputs = [
    {semantic = "position", mask = 1, reg = "r0.x"},
    {semantic = "generic", mask = 1, reg = "r0.x"}]} {
  %x = ir3.input attribute 0 -> full
  %y = ir3.input attribute 1 -> full
  %any = ir3.undef -> full
  %p = ir3.cmps.f(%x, %y) -> pred
  ir3.branch if(%p:pred) ^write, ^done(%any, %any)
^write:
  ir3.goto ^done(%x, %y)
^done(%position: !ir3.full, %other: !ir3.full):
  ir3.exit [%position], [%other]
}

// -----

// The preamble is not copied yet.
// CHECK:     {{^// -+$}}
// CHECK:     } preamble {
// CHECK:     binning = true{{.*}} attributes {ir3.borrows_preamble}
// CHECK-NOT: preamble
ir3.shader selected info {stage = "vertex"} {
  ir3.exit
} preamble {
  %zero = ir3.imm 0 -> full
  ir3.stc(%zero, %zero)
  ir3.exit
}
