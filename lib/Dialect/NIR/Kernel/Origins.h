//===- Origins.h - Where a pointer may come from --------------------------===//

#ifndef IR3_LIB_DIALECT_NIR_KERNEL_ORIGINS_H
#define IR3_LIB_DIALECT_NIR_KERNEL_ORIGINS_H

#include "Dialect/NIR/IR/Ops.h"
#include "llvm/ADT/MapVector.h"

namespace nir {

/// The value that an operand is passed on to by a deref, a select or control
/// flow; null for any other use.
mlir::Value getReceiver(mlir::OpOperand &use);

/// Whether `use` is the pointer through which its op loads or stores.
bool isAccessed(mlir::OpOperand &use);

/// The other numbers are the caller's to choose.
constexpr unsigned noOrigin = ~0u, mixedOrigin = ~1u;

using Origins = llvm::MapVector<mlir::Value, unsigned>;

/// Every pointer in `space`, in program order, with the origin that all its
/// sources share. A source is a pointer that is no receiver and is not
/// undefined; `classify` gives its origin.
Origins findOrigins(mlir::Block &body, Space space,
                    llvm::function_ref<unsigned(mlir::Value)> classify);

/// Calls `work` on the body of each function. Fails with a message if one has
/// several blocks.
mlir::LogicalResult
forEachFunction(mlir::ModuleOp module,
                llvm::function_ref<mlir::LogicalResult(mlir::Block &)> work);

} // namespace nir

#endif // IR3_LIB_DIALECT_NIR_KERNEL_ORIGINS_H
