// RUN: ir3-opt %s --ir3-form-preamble | FileCheck %s
// RUN: sed 's/access2 = false/access2 = true/' %s | ir3-opt --ir3-form-preamble | FileCheck %s --check-prefix=STAYS
// RUN: sed 's/"storage-buffer"/&, count = 2/' %s | ir3-opt --ir3-form-preamble | FileCheck %s --check-prefix=STAYS

// Both arms compute the same, so one dword serves them. The load is bounded by
// a descriptor that is not an array's element, so it may leave its arm.
// CHECK-LABEL: ir3.shader
// CHECK:       ^bb1:
// CHECK-NEXT:  ir3.const c1.x
// CHECK:       ^bb2:
// CHECK-NEXT:  ir3.const c1.x
// CHECK:       } preamble {
// CHECK:       ir3.isam
// CHECK-NOT:   ir3.isam

// STAYS:       ir3.isam
// STAYS:       ir3.isam
// STAYS-NOT:   preamble {
module attributes {ir3.target = {robust_buffer_access2 = false}} {
ir3.shader selected info {stage = "vertex", consts = {allocatedVec4 = 1},
                          descriptors = [{kind = "storage-buffer"}]} {
  %x = ir3.input attribute 0 -> full
  %c = ir3.const c0.x -> full
  %zero = ir3.imm 0 -> full
  %p = ir3.cmps.u(%x, %c) -> pred
  ir3.branch if(%p:pred) ^then, ^else
^then:
  %a = ir3.isam([%c, %zero], _, %zero, %zero) <bindless, reorderable> -> full
  %sum = ir3.add.u(%a, %x) -> full
  ir3.goto ^join(%sum)
^else:
  %b = ir3.isam([%c, %zero], _, %zero, %zero) <bindless, reorderable> -> full
  %difference = ir3.sub.u(%b, %x) -> full
  ir3.goto ^join(%difference)
^join(%y: !ir3.full):
  ir3.stp(%x, _, %y)
  ir3.exit
}
}
