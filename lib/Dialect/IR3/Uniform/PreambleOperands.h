//===- PreambleOperands.h - Get consts into registers -----------*- C++ -*-===//

#ifndef IR3_LIB_DIALECT_IR3_UNIFORM_PREAMBLEOPERANDS_H
#define IR3_LIB_DIALECT_IR3_UNIFORM_PREAMBLEOPERANDS_H

#include "Dialect/IR3/IR/Ops.h"

namespace ir3 {

/// Saves moves from the const file in the last block of the preamble.
void loadPreambleOperands(ShaderOp shader, const adreno::GPU &gpu);

} // namespace ir3

#endif // IR3_LIB_DIALECT_IR3_UNIFORM_PREAMBLEOPERANDS_H
