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

#include <map>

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

  /// Takes each shader that has been run so far through `step`, whatever it
  /// leaves, and runs nothing.
  llvm::Error compileThrough(llvm::StringRef step);

  std::string stopAfter;

private:
  llvm::Expected<std::vector<mlir::OwningOpRef<mlir::ModuleOp>>>
  compile(llvm::ArrayRef<StageInput> stages, llvm::StringRef step);

  const Job &job;
  std::unique_ptr<CompilerInstance> compiler;
  std::map<const exec::amber::Pipeline *, std::vector<StageInput>> inputs;
};

/// Runs the script after each step, and prints a line for each. The error names
/// the first step at fault.
llvm::Error bisect(const Job &job, llvm::raw_ostream &os);

} // namespace ir3::run

#endif // IR3_TOOLS_IR3_RUN_INTERPRETED_H
