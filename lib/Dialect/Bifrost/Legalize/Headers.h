//===- Headers.h - The steps of bifrost-legalize ----------------*- C++ -*-===//

#ifndef IR3_LIB_DIALECT_BIFROST_LEGALIZE_HEADERS_H
#define IR3_LIB_DIALECT_BIFROST_LEGALIZE_HEADERS_H

#include "Dialect/Bifrost/IR/Ops.h"

namespace ir3::bifrost {

/// A clause as a node of a flow graph, in layout order.
struct ClauseNode {
  ClauseOp op;
  /// Its message or DISCARD, if any.
  InstOp message;
  llvm::SmallVector<uint32_t, 2> successors;
  /// Registers, by ports or by staging.
  uint64_t reads = 0, writes = 0;
  /// A fence stands between the last message before and this clause's, or
  /// after this clause's.
  bool fenceBefore = false, fenceAfter = false;
  /// An instruction can tell whether the helper lanes are running.
  bool seesHelpers = false;
};

/// Sets the slots, the waits and `osrb`. Returns the slots that the first
/// clause must wait for.
uint8_t assignScoreboard(llvm::MutableArrayRef<ClauseNode> clauses,
                         const GPU &gpu);

/// Whether an instruction can tell whether the helper lanes are running.
bool seesHelpers(InstOp inst);

/// Sets `td` and `skip` in a fragment shader. Returns whether it needs helpers.
bool releaseHelpers(mlir::Region &entryPoint,
                    llvm::MutableArrayRef<ClauseNode> clauses);

} // namespace ir3::bifrost

#endif // IR3_LIB_DIALECT_BIFROST_LEGALIZE_HEADERS_H
