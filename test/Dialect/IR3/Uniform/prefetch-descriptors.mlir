// RUN: ir3-opt %s --ir3-prefetch-descriptors | FileCheck %s
// RUN: sed s/a750/a660/ %s | ir3-opt --ir3-prefetch-descriptors | FileCheck %s --check-prefix=NONE
// RUN: sed 's/"a750"/&, nodescprefetch = true/' %s | ir3-opt --ir3-prefetch-descriptors | FileCheck %s --check-prefix=NONE

// Each descriptor is fetched once. One chosen at run time is not, and nor is an
// array's element or a partially bound one, even where no branch guards it.
// CHECK:      } preamble {
// CHECK-NEXT: ir3.imm 0
// CHECK-NEXT: ir3.imm 1
// CHECK-NEXT: ir3.undef -> r48.x
// CHECK-NEXT: ir3.undef -> r48.y
// CHECK-NEXT: ir3.sam({{.+}}) <type = f32, mask = 15, bindless, speculatable>{{$}}
// CHECK-NEXT: ir3.imm 0
// CHECK-NEXT: %[[UBO:.+]] = ir3.imm 2
// CHECK-NEXT: ir3.ldc(%{{.+}}, _, %[[UBO]]) <bindless, speculatable>{{$}}
// CHECK-NEXT: %[[ALONE:.+]] = ir3.imm 3
// CHECK-NEXT: ir3.resinfo.b(%[[ALONE]]) <bindless, speculatable>{{$}}
// CHECK-NEXT: ir3.exit

// NONE-NOT:   preamble {
module attributes {ir3.target = {gpu = "a750"}} {
  ir3.shader selected info {stage = "fragment", descriptors = [
      {binding = 0, kind = "combined-image-sampler", slotsPerElement = 2},
      {binding = 1, kind = "uniform-buffer", slot = 2},
      {binding = 2, kind = "storage-buffer", slot = 3},
      {binding = 3, kind = "storage-buffer", slot = 4, count = 2},
      {binding = 4, kind = "storage-buffer", slot = 6, partiallyBound = true}]} {
    %x = ir3.input system "sample-mask-in" -> full
    %n0 = ir3.imm 0 -> full
    %n1 = ir3.imm 1 -> full
    %n2 = ir3.imm 2 -> full
    %n3 = ir3.imm 3 -> full
    %n4 = ir3.imm 4 -> full
    %a = ir3.sam([%x, %x], _, %n0, %n1) <type = f32, bindless> -> full
    %b = ir3.sam([%a, %x], _, %n0, %n1) <type = f32, bindless> -> full
    %c = ir3.ldc(%b, _, %n2) <bindless> -> full
    ir3.stib.b(%x, _, %c, %x) <bindless>
    %n6 = ir3.imm 6 -> full
    ir3.stib.b(%x, _, %n4, %x) <bindless>
    ir3.stib.b(%x, _, %n6, %x) <bindless>
    %p = ir3.cmps.u(%x, %c) -> pred
    ir3.branch if(%p:pred) ^then, ^join
  ^then:
    ir3.stib.b(%x, _, %n3, %x) <bindless>
    ir3.stib.b(%x, _, %n4, %x) <bindless>
    ir3.goto ^join
  ^join:
    ir3.exit
  }
}
