//===- Explain.h - Compile, and keep what a report needs --------*- C++ -*-===//

#ifndef IR3_COMPILER_EXPLAIN_H
#define IR3_COMPILER_EXPLAIN_H

#include "Compiler/Instance.h"
#include "Target/Report/Report.h"

namespace ir3 {

struct Explanation {
  CompiledPtr compiled;
  report::Report report;
};

/// Finishes `module`, to the same code as `CompilerInstance::run` and `encode`,
/// and collects its source lines, its optimized nir and the passes' remarks.
/// For lines, it must have been imported with debug information. If `pipeline`
/// has several stages, `module` among them, they are linked first.
std::optional<Explanation>
explain(CompilerInstance &instance, mlir::ModuleOp module, llvm::StringRef name,
        llvm::ArrayRef<mlir::ModuleOp> pipeline = {});

/// Completes `report` with what can be told from the code alone.
llvm::Error describe(const CompiledShader &shader, const TargetOptions &target,
                     report::Report &report);

} // namespace ir3

#endif // IR3_COMPILER_EXPLAIN_H
