//===- PreamblePlan.h - Choose what the preamble computes -------*- C++ -*-===//

#ifndef IR3_LIB_DIALECT_IR3_UNIFORM_PREAMBLEPLAN_H
#define IR3_LIB_DIALECT_IR3_UNIFORM_PREAMBLEPLAN_H

#include "BlockLayout.h"
#include "Dialect/IR3/IR/Ops.h"
#include "Dialect/IR3/Target/Attribute.h"

namespace ir3 {

/// An instruction whose results are the same throughout a draw.
struct UniformInst {
  InstOp inst;
  /// Whether the preamble computes it.
  bool isMoved = false;
  /// Bit `i` is set if the body reads result `i` from the const file.
  unsigned stored = 0;
};

/// The draw-uniform instructions of the body in order, with at most `dwords`
/// results stored. Takes apart the instructions that are partly uniform.
llvm::SmallVector<UniformInst> planPreamble(ShaderOp shader,
                                            const BlockLayout &layout,
                                            const Target &target,
                                            unsigned dwords);

} // namespace ir3

#endif // IR3_LIB_DIALECT_IR3_UNIFORM_PREAMBLEPLAN_H
