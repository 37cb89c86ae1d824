//===- Edits.h - Ways to make a shader smaller ----------------------------===//
//
// An edit changes what the shader computes, but means to leave it valid. It
// does nothing to an op that it does not fit, and erases no op that a
// walk would visit after that one.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_TOOLS_IR3_REDUCE_EDITS_H
#define IR3_TOOLS_IR3_REDUCE_EDITS_H

#include "mlir/IR/BuiltinOps.h"

namespace ir3::reduce {

using Edit = std::function<void(mlir::Operation *)>;

/// Those for nir and ir3.
std::vector<Edit> getEdits();

/// Erases dead ops and blocks, and joins blocks that follow one another.
void tidy(mlir::ModuleOp module);

/// A size that edits lower, so that reducing comes to an end.
size_t getWeight(mlir::ModuleOp module);

} // namespace ir3::reduce

#endif // IR3_TOOLS_IR3_REDUCE_EDITS_H
