//===- Instance.h - Compile a step at a time --------------------*- C++ -*-===//
//
// One MLIR context and the pipeline, for one thread. A module records its
// target and how far it has come, so it can be printed after any step and taken
// up again by any instance. This looks at the IR after every step:
//
//   OwningOpRef<ModuleOp> module = instance.import(spirv);
//   for (const std::string &step : instance.getRemainingSteps(*module))
//     if (succeeded(instance.run(*module, step)))
//       inspect(*module);
//
// Whatever fails leaves an error for `takeDiagnostics`. No function here
// depends on the caller's stack size or floating-point environment.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_COMPILER_INSTANCE_H
#define IR3_COMPILER_INSTANCE_H

#include "Compiler/CompiledShader.h"
#include "Compiler/Diagnostic.h"
#include "Compiler/Options.h"
#include "ISA/Program.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

#include <memory>

namespace ir3 {

class CompilerInstance {
public:
  static llvm::Expected<std::unique_ptr<CompilerInstance>>
  create(CompilerOptions options);
  /// Its modules must be destroyed first.
  ~CompilerInstance();

  mlir::MLIRContext &getContext();

  /// Returns nir that names its target, or null. In place of SPIR-V it takes
  /// nir or ir3 at any stage, as text or bytecode. What the given target sets
  /// then overrides the recorded one, except that the GPU, its features and the
  /// layout are fixed once a step has run.
  mlir::OwningOpRef<mlir::ModuleOp> import(llvm::StringRef spirv,
                                           const ShaderOptions &shader = {});

  /// Parses and verifies IR at any stage. A module that names no target
  /// gets the instance's.
  mlir::OwningOpRef<mlir::ModuleOp> parse(llvm::StringRef text,
                                          llvm::StringRef name);

  /// The steps that `run` would take, inserted ones included. Each is a pass's
  /// name, followed by "#2" and so on if the pipeline has had it before.
  std::vector<std::string> getRemainingSteps(mlir::ModuleOp module);

  /// Runs the remaining steps, or those up to and including `stopAfter`, which
  /// may also name a part of the pipeline.
  mlir::LogicalResult run(mlir::ModuleOp module,
                          llvm::StringRef stopAfter = "");

  /// Tells all the stages of a graphics pipeline, given as nir in any order, of
  /// their neighbours. They all get the layout that any has, or else one that
  /// is reflected from them all.
  mlir::LogicalResult connect(llvm::ArrayRef<mlir::ModuleOp> stages);

  /// Connects the stages, takes them through the first part of the pipeline
  /// and, from -O1 up, optimizes the varyings between them. Whether they
  /// fit the GPU together shows only at the end: `Compiler::compileLinked` sees
  /// to that.
  mlir::LogicalResult link(llvm::ArrayRef<mlir::ModuleOp> stages);

  /// Encodes a module that has no steps left, or returns null. `origins`
  /// receives the op behind each instruction, if the back end knows it.
  CompiledPtr encode(mlir::ModuleOp module,
                     std::vector<mlir::Operation *> *origins = nullptr);

  /// `encode`, for an Adreno alone.
  std::optional<adreno::Program>
  emit(mlir::ModuleOp module,
       std::vector<mlir::Operation *> *origins = nullptr);

  /// `run`, then `emit`.
  std::optional<adreno::Program> finish(mlir::ModuleOp module);

  /// Returns and forgets what has been reported so far.
  std::vector<Diagnostic> takeDiagnostics();

private:
  class Impl;
  explicit CompilerInstance(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl;
};

} // namespace ir3

#endif // IR3_COMPILER_INSTANCE_H
