//===- PreambleBlocks.h - Run uniform control flow once ---------*- C++ -*-===//

#ifndef IR3_LIB_DIALECT_IR3_UNIFORM_PREAMBLEBLOCKS_H
#define IR3_LIB_DIALECT_IR3_UNIFORM_PREAMBLEBLOCKS_H

#include "Dialect/IR3/IR/Ops.h"

namespace ir3 {

/// Moves to the preamble each loop or branch that is the same for the whole
/// draw, and has the body read its results from at most `dwords` of the const
/// file.
void moveUniformBlocks(ShaderOp shader, unsigned dwords);

} // namespace ir3

#endif // IR3_LIB_DIALECT_IR3_UNIFORM_PREAMBLEBLOCKS_H
