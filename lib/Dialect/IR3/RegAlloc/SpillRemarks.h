//===- SpillRemarks.h - Tell a shader's author what was spilled -----------===//

#ifndef IR3_LIB_DIALECT_IR3_REGALLOC_SPILLREMARKS_H
#define IR3_LIB_DIALECT_IR3_REGALLOC_SPILLREMARKS_H

#include "mlir/IR/Region.h"
#include "llvm/ADT/DenseSet.h"

namespace ir3 {

/// Made before `region` is spilled. Does nothing unless remarks are wanted.
class SpillRemarks {
public:
  explicit SpillRemarks(mlir::Region &region);

  /// One remark for each line whose values have been spilled since. `pressure`
  /// and `limit` are in 16-bit units.
  void emit(unsigned pressure, unsigned limit) const;

private:
  mlir::Region &region;
  bool isWanted;
  llvm::DenseSet<mlir::Operation *> earlierStores;
};

} // namespace ir3

#endif // IR3_LIB_DIALECT_IR3_REGALLOC_SPILLREMARKS_H
