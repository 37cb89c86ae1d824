//===- Export.h - From the LLVM dialect to optimized LLVM IR --------------===//

#ifndef IR3_TARGET_LLVM_EXPORT_H
#define IR3_TARGET_LLVM_EXPORT_H

#include "mlir/IR/BuiltinOps.h"
#include "llvm/IR/CallingConv.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

namespace ir3 {

/// Translates and verifies `module`, gives its functions `convention`, and runs
/// `passes`, which are in the syntax of `opt`.
llvm::Expected<std::unique_ptr<llvm::Module>>
exportToLLVM(mlir::ModuleOp module, llvm::LLVMContext &context,
             llvm::TargetMachine &machine, llvm::CallingConv::ID convention,
             const char *passes);

} // namespace ir3

#endif // IR3_TARGET_LLVM_EXPORT_H
