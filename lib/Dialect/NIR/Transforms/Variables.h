//===- Variables.h - How a function uses its variables --------------------===//
//
// Variables are untyped bytes, so their structure is read from the accesses:
// those that may overlap form a cluster, and each cluster can be dealt with
// apart from the rest of its variable.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_DIALECT_NIR_TRANSFORMS_VARIABLES_H
#define IR3_LIB_DIALECT_NIR_TRANSFORMS_VARIABLES_H

#include "Dialect/NIR/IR/Ops.h"

namespace nir {

/// A load or store, at `offset` plus each index times its stride.
struct VariableAccess {
  mlir::Operation *op;
  mlir::Type type;
  int64_t offset = 0;
  /// The bytes of the variable that it may touch.
  int64_t begin = 0, end = 0;
  /// The derefs that have a computed index.
  llvm::SmallVector<DerefOp, 1> indexed;

  bool isStore() const { return llvm::isa<PtrStoreOp>(op); }
};

struct Cluster {
  /// An op that gives the variable's address.
  mlir::Operation *variable;
  int64_t begin, end;
  /// Positions in `Variables::accesses`.
  llvm::SmallVector<unsigned, 4> accesses;
  /// Divides the stride of every computed index; 0 if there is none.
  uint32_t stride = 0;
  bool isRead = false;
};

/// The variables of one function whose address goes only to loads and stores.
struct Variables {
  explicit Variables(mlir::Block &body);

  /// In program order. Some may be in no cluster.
  std::vector<VariableAccess> accesses;
  /// Those of one variable are adjacent.
  std::vector<Cluster> clusters;
};

/// Erases a load or store, and the derefs that only it used.
void eraseAccess(mlir::Operation *op);

} // namespace nir

#endif // IR3_LIB_DIALECT_NIR_TRANSFORMS_VARIABLES_H
