//===- Interpreter.h - Run nir directly -----------------------------------===//
//
// Takes nir as it is after any pass, with or without pointers, calls and
// vectors, and computes with the evaluators that constant folding uses.
//
// All the invocations of a workgroup, or of a batch of vertices or fragments,
// run each op together. That is one of the orders that Vulkan allows, so a
// shader with a missing barrier may well pass.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_EXECUTION_INTERPRETER_INTERPRETER_H
#define IR3_EXECUTION_INTERPRETER_INTERPRETER_H

#include "Execution/Device/Executor.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace ir3::exec {

struct InterpreterOptions {
  /// Unless a shader requires another. A power of two from 4 to 128.
  unsigned subgroupSize = 64;
  /// The most ops that one workgroup or batch may execute.
  uint64_t stepLimit = 20'000'000;
  /// If not null, each op adds the number of invocations that execute it.
  uint64_t *work = nullptr;
};

/// Takes one verified module for each stage of a pipeline. Their context must
/// outlive the executor.
llvm::Expected<std::unique_ptr<Executor>>
createInterpreter(std::vector<mlir::OwningOpRef<mlir::ModuleOp>> modules,
                  const InterpreterOptions &options = {});

} // namespace ir3::exec

#endif // IR3_EXECUTION_INTERPRETER_INTERPRETER_H
