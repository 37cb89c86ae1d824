//===- CarriedValues.h - Split the values that control flow carries -------===//
//
// Vectors become elements and 64-bit integers halves in the same way.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_DIALECT_NIR_LOWERING_CARRIEDVALUES_H
#define IR3_LIB_DIALECT_NIR_LOWERING_CARRIEDVALUES_H

#include "Common.h"

namespace nir {

/// How values of some types are taken apart and put together again.
struct Splitting {
  bool (*applies)(Type);
  SmallVector<Type, 4> (*getPartTypes)(Type);
  SmallVector<Value, 4> (*split)(Builder &, Value);
  Value (*join)(Builder &, ValueRange);
};

/// Patterns for `nir.if`, `nir.loop` and their terminators. The types alone
/// decide what is split, so these agree although each is rewritten on its own;
/// the IR is valid again once all have been.
void populateCarriedValuePatterns(RewritePatternSet &patterns,
                                  const Splitting &splitting);

} // namespace nir

#endif // IR3_LIB_DIALECT_NIR_LOWERING_CARRIEDVALUES_H
