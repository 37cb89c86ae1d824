//===- NonAluOps.td - Every family of ops but the ALU's -------------------===//
//
// The two halves of the dialect are generated and compiled apart.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_IR_NONALUOPS_TD
#define IR3_DIALECT_NIR_IR_NONALUOPS_TD

include "Dialect/NIR/IR/ControlFlowOps.td"
include "Dialect/NIR/IR/ImageOps.td"
include "Dialect/NIR/IR/MemoryOps.td"
include "Dialect/NIR/IR/StageOps.td"
include "Dialect/NIR/IR/SubgroupOps.td"
include "Dialect/NIR/IR/ValueOps.td"

#endif // IR3_DIALECT_NIR_IR_NONALUOPS_TD
