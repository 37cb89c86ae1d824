//===- Reduce.h - Shrink a module while a test still fails ----------------===//

#ifndef IR3_TOOLS_IR3_REDUCE_REDUCE_H
#define IR3_TOOLS_IR3_REDUCE_REDUCE_H

#include "mlir/IR/OwningOpRef.h"
#include "mlir/Reducer/Tester.h"

namespace ir3::reduce {

/// Not counting the module.
size_t countOps(mlir::ModuleOp module);

/// Replaces `module` by smaller ones that verify and that `tester` finds
/// interesting, until no edit of one op gives another. `onProgress` sees each.
/// Returns the number of tests.
unsigned shrink(mlir::OwningOpRef<mlir::ModuleOp> &module, mlir::Tester &tester,
                llvm::function_ref<void(mlir::ModuleOp)> onProgress);

} // namespace ir3::reduce

#endif // IR3_TOOLS_IR3_REDUCE_REDUCE_H
