// RUN: ir3-opt %s --split-input-file --verify-diagnostics --ir3-linearize \
// RUN:   | FileCheck %s

// The variant gets the preamble, and the memory that this spills to.
// CHECK:      ir3.stp
// CHECK:      ir3.shader linear info {binning = true, {{.*}}privateBytes = 4, stage = "vertex"} {
// CHECK-NEXT: ir3.shps
// CHECK:      ir3.stp
// CHECK-NEXT: ir3.shpe
ir3.shader allocated info {stage = "vertex", privateBytes = 4} {
  ir3.exit
} preamble {
  %zero = ir3.imm 0 -> full
  %a = ir3.mov(%zero) -> r0.x
  ir3.stp(%a:r0.x, _, %a:r0.x)
  ir3.exit
}
ir3.shader allocated info {stage = "vertex", binning = true}
    attributes {ir3.borrows_preamble} {
  ir3.exit
}

// -----

// A variant that does not ask gets none.
// CHECK:     binning = true
// CHECK-NOT: ir3.shps
ir3.shader allocated info {stage = "vertex"} {
  ir3.exit
} preamble {
  %zero = ir3.imm 0 -> full
  %a = ir3.mov(%zero) -> r48.x
  ir3.stc(%a:r48.x, %zero)
  ir3.exit
}
ir3.shader allocated info {stage = "vertex", binning = true} {
  ir3.exit
}

// -----

ir3.shader allocated info {stage = "vertex"} {
  ir3.exit
}
// expected-error @below {{a shader with 'ir3.borrows_preamble' cannot have a preamble of its own}}
ir3.shader allocated info {stage = "vertex", binning = true}
    attributes {ir3.borrows_preamble} {
  ir3.exit
} preamble {
  ir3.exit
}
