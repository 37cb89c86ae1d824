// RUN: ir3-opt %s --convert-nir-to-ir3 | FileCheck %s --check-prefix=PREAMBLE
// RUN: sed s/a750/a630/ %s | ir3-opt --convert-nir-to-ir3 | FileCheck %s --check-prefix=SHARED
// RUN: sed 's/"a750"/"a630", shared_push_consts = false/' %s | ir3-opt --convert-nir-to-ir3 | FileCheck %s --check-prefix=STAGE

// PREAMBLE: pushConstants = {dwords = 8, mode = "preamble"}
// PREAMBLE: ir3.const c1.y
// PREAMBLE: } preamble {
// PREAMBLE: ir3.stsc(_, %{{.+}}) <count = 8>

// c504 is too far for an indexed operand, so the index takes most of the way.
// SHARED:     pushConstants = {constOffset = 2016, dwords = 8, mode = "shared"}
// SHARED-DAG: %[[X:.+]] = ir3.const c505.y
// SHARED-DAG: %[[NEAR:.+]] = ir3.const c56.x
// SHARED-DAG: %[[FAR:.+]] = ir3.imm {{1792|0x700}}
// SHARED:     ir3.add.u(%[[X]], %[[FAR]])
// SHARED:     ir3.mov(indexed %[[NEAR]]) index(
// SHARED-NOT: preamble {

// STAGE:     pushConstants = {dwords = 8}
// STAGE:     ir3.const c1.y
// STAGE-NOT: preamble {
module attributes {nir.shader = #nir.shader<push_constant_size = 32>,
                   ir3.target = {gpu = "a750"}} {
  func.func @main() {
    %zero = nir.constant 0 : i32
    %x = nir.load push_constant[%zero] base 20 : i32
    %y = nir.load push_constant[%x] shift 2 : i32
    return
  }
}
