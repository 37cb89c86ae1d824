//===- Interpreted.h - Runs shaders as nir --------------------------------===//
//
// The compiler is stopped after one of its steps, and what it has made so far
// is interpreted.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_TOOLS_IR3_RUN_INTERPRETED_H
#define IR3_TOOLS_IR3_RUN_INTERPRETED_H

#include "Engine.h"

#include "Compiler/Instance.h"
#include "Compiler/Pipeline.h"

namespace ir3::run {

/// Stands for the state before the first step.
inline constexpr llvm::StringLiteral importStepName = "import";

class InterpretedEngine : public Engine {
public:
  /// `stopAfter` is "import", or a step or a part that leaves nir.
  static llvm::Expected<std::unique_ptr<InterpretedEngine>>
  create(const Job &job, llvm::StringRef stopAfter);

  InterpretedEngine(const Job &job, std::unique_ptr<CompilerInstance> compiler,
                    llvm::StringRef stopAfter)
      : stopAfter(stopAfter), job(job), compiler(std::move(compiler)) {}

  ExecutorOrError createExecutor(const exec::amber::Pipeline &pipeline,
                                 unsigned line) override;

  /// Takes each shader in the job's `stages` through `step`, whatever it
  /// leaves, and runs nothing.
  llvm::Error compileThrough(llvm::StringRef step);

  std::string stopAfter;

  // For bisecting.

  /// Lets a module be past `stopAfter` already, and fills in `obstacle`.
  bool isBisecting = false;
  /// Whether any module of the last `compileThrough` had the step ahead of it.
  bool hasRunStep = false;
  /// The name of an op that has kept `createExecutor` from interpreting.
  std::string obstacle;
  /// If set, it sees each module once that is compiled, even if that fails.
  std::function<void(mlir::OwningOpRef<mlir::ModuleOp> &)> replaceModule;

private:
  llvm::Expected<std::vector<mlir::OwningOpRef<mlir::ModuleOp>>>
  compile(llvm::ArrayRef<StageInput> stages, llvm::StringRef step);

  const Job &job;
  std::unique_ptr<CompilerInstance> compiler;
};

} // namespace ir3::run

#endif // IR3_TOOLS_IR3_RUN_INTERPRETED_H
