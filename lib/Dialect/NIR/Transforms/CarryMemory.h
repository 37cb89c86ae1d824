//===- CarryMemory.h - Keep what a loop updates in its arguments ----------===//

#ifndef IR3_LIB_DIALECT_NIR_TRANSFORMS_CARRYMEMORY_H
#define IR3_LIB_DIALECT_NIR_TRANSFORMS_CARRYMEMORY_H

#include "Dialect/NIR/Analysis/Effects.h"

namespace nir {

/// If all that `loop` does to `state` is to update a few fixed places, loads
/// those before it and stores them after it. Returns the loop, or its
/// successor.
LoopOp carryMemory(LoopOp loop, State state, unsigned maxValues);

} // namespace nir

#endif // IR3_LIB_DIALECT_NIR_TRANSFORMS_CARRYMEMORY_H
