//===- Edges.h - Room for the copies that a branch's edges need -*- C++ -*-===//
//
// A copy for one edge of a branch must not run in the lanes that take the
// other. So each edge that passes arguments has a block of its own during
// allocation. Such a block costs a clause and a jump, and is removed again if
// it stays empty or its copies can go before the branch.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_DIALECT_BIFROST_REGALLOC_EDGES_H
#define IR3_LIB_DIALECT_BIFROST_REGALLOC_EDGES_H

#include "Dialect/Bifrost/Analysis/Machine.h"

namespace ir3::bifrost {

/// Returns the positions of the new blocks, in order.
llvm::SmallVector<unsigned> splitEdges(mlir::Region &region);

/// Once `region` has its registers, removes those of the blocks that it can.
/// Also gives each undefined value on an edge the register of its argument.
void finishEdges(mlir::Region &region, llvm::ArrayRef<unsigned> positions,
                 const BifrostMachine &machine);

} // namespace ir3::bifrost

#endif // IR3_LIB_DIALECT_BIFROST_REGALLOC_EDGES_H
