//===- Spill.h - Keep values in private memory ------------------*- C++ -*-===//
//
// For the allocator, which spills when it cannot do without.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_DIALECT_IR3_REGALLOC_SPILL_H
#define IR3_LIB_DIALECT_IR3_REGALLOC_SPILL_H

#include "Dialect/IR3/IR/Ops.h"

namespace ir3 {

/// Brings the pressure of `region` down to `budget` units, or as near as its
/// instructions allow, and adds the memory that it takes to `info`.
void spill(mlir::Region &region, adreno::ProgramInfo &info, unsigned budget);

} // namespace ir3

#endif // IR3_LIB_DIALECT_IR3_REGALLOC_SPILL_H
