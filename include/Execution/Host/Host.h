//===- Host.h - Run nir on this machine, through LLVM ---------------------===//
//
// Executes the same conversion to LLVM that GPU targets use. The invocations of
// a workgroup run one after another from barrier to barrier, so there are no
// subgroups; nor are there images.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_EXECUTION_HOST_HOST_H
#define IR3_EXECUTION_HOST_HOST_H

#include "Execution/Device/Executor.h"
#include "mlir/IR/BuiltinOps.h"

namespace ir3::exec {

/// Converts and compiles a compute shader as it was imported. A workgroup may
/// go round loops `stepLimit` times. The result is null if a diagnostic has
/// said what is wrong.
llvm::Expected<std::unique_ptr<Executor>>
createHostExecutor(mlir::ModuleOp module, uint64_t stepLimit);

} // namespace ir3::exec

#endif // IR3_EXECUTION_HOST_HOST_H
