//===- TripBound.h - How often a loop repeats at most ---------------------===//

#ifndef IR3_LIB_DIALECT_NIR_TRANSFORMS_TRIPBOUND_H
#define IR3_LIB_DIALECT_NIR_TRANSFORMS_TRIPBOUND_H

#include "Dialect/NIR/Analysis/Induction.h"

namespace nir {

struct TripBound {
  TripCount count;
  /// The exit is sure not to be taken any sooner.
  bool isExact;
  /// If there are any, the exit may stay untaken. Then the next iteration has
  /// these stores, which are past the end of a private array.
  llvm::SmallVector<PtrStoreOp, 2> overruns = {};
};

/// A bound of at most `limit` for a loop that `getTripCount` has none for.
std::optional<TripBound> getTripBound(LoopOp loop, unsigned limit);

/// If the ifs around `op` show that it is at least 1, and that it is the length
/// of a last, partial tile, the most that it can be.
std::optional<uint32_t> getMaxRemainder(ISubOp op);

} // namespace nir

#endif // IR3_LIB_DIALECT_NIR_TRANSFORMS_TRIPBOUND_H
