//===- Backend.h - A family of GPUs -----------------------------*- C++ -*-===//
//
// The name of a GPU chooses its back end. Everything else about compiling, from
// the flags to the cache, is the same for all of them. docs/backends.md shows
// how to add one.
//
// A back end has no state, and is called from any number of threads. The shape
// follows IREE's TargetBackend.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_COMPILER_BACKEND_H
#define IR3_COMPILER_BACKEND_H

#include "Compiler/CompiledShader.h"
#include "Compiler/Diagnostic.h"
#include "Dialect/NIR/Transforms/Costs.h"
#include "Shader/Features.h"
#include "Shader/Options.h"
#include "llvm/Support/LogicalResult.h"

namespace mlir {
class DialectRegistry;
class ModuleOp;
class Operation;
} // namespace mlir

namespace ir3 {

class PipelineBuilder;

namespace report {
struct Report;
} // namespace report

/// A statistic, as `ir3-stats` shows it.
struct Column {
  llvm::StringRef name;
  bool moreIsBetter = false;
  /// It comes after the compile time.
  bool isDetail = false;
  /// Its counts are in this many parts of what the table shows.
  unsigned divisor = 1;
};

class Backend {
public:
  virtual ~Backend();

  // The GPUs.

  virtual llvm::ArrayRef<llvm::StringRef> getGPUs() const = 0;
  /// The GPU that the kernel knows by this number, or nothing.
  virtual llvm::StringRef findChip(uint64_t id) const { return {}; }
  /// For `--list-gpus`. By default, a line of names.
  virtual void printGPUs(llvm::raw_ostream &os) const;
  /// The options that `TargetOptions::settings` may hold.
  virtual llvm::ArrayRef<OptionInfo> getOptions() const { return {}; }
  /// Those flags among them that `--abi` chooses between.
  virtual llvm::ArrayRef<llvm::StringRef> getABIs() const { return {}; }
  /// Whether it honours `TargetOptions::features` and `robustBufferAccess2`. If
  /// not, they are refused for it.
  virtual bool canChangeFeatures() const { return false; }
  virtual bool hasRobustAccess() const { return false; }
  /// What the target offers, or an error if it asks for what its GPU lacks.
  /// Its name, settings and subgroup size are checked by the caller.
  virtual llvm::Expected<TargetFeatures>
  getFeatures(const TargetOptions &target) const = 0;

  // The pipeline.

  virtual void registerDialects(mlir::DialectRegistry &registry) const {}
  /// Called once, before any pipeline is built.
  virtual void registerPasses() const {}
  virtual nir::Costs getCosts() const { return {}; }
  /// Steps between inlining and SSA form, which keep in variables what the
  /// hardware does not keep, such as the vertices of a geometry shader.
  virtual void addProtocolSteps(PipelineBuilder &steps) const {}
  /// Steps on scalar SSA that still has the shape which the shader gave it.
  virtual void addEarlySteps(PipelineBuilder &steps) const {}
  /// The steps after the shared ones, which leave optimized scalar nir.
  virtual void addSteps(PipelineBuilder &steps) const = 0;
  /// What a step `reaches`, if the module's ops show it; or nothing.
  virtual llvm::StringRef getPhase(mlir::ModuleOp module) const;

  /// What `--check` asks of the back end's own ops after each step, beyond
  /// their verifiers. Emits an error if it fails.
  virtual llvm::LogicalResult check(mlir::ModuleOp module) const;

  // The result.

  /// Encodes a module that has no steps left, or emits an error and returns
  /// null. `origins`, if given, may receive the op behind each instruction.
  virtual CompiledPtr emit(mlir::ModuleOp module, const TargetOptions &target,
                           std::vector<mlir::Operation *> *origins) const = 0;
  /// The reverse of `CompiledShader::toJSON` and `toStoredJSON`.
  virtual llvm::Expected<CompiledPtr>
  load(const llvm::json::Value &json) const = 0;
  virtual llvm::ArrayRef<Column> getColumns() const = 0;

  /// Fills in `report.machine`. The rest of the report is there, with the
  /// origins that `emit` gave. By default, each line of the listing that is no
  /// comment is an instruction, and all cost the same.
  virtual llvm::Error describe(const CompiledShader &shader,
                               const TargetOptions &target,
                               report::Report &report) const;

  /// If the stages of a pipeline do not fit the GPU together, changes some of
  /// `targets` so that they will take less, and returns true.
  virtual llvm::Expected<bool>
  fitPipeline(llvm::ArrayRef<CompiledPtr> stages,
              llvm::MutableArrayRef<TargetOptions> targets) const {
    return false;
  }

  /// `shader` with the code in the files whose paths start with `stem`; itself
  /// if there are none; null after an error. By default this is refused.
  virtual CompiledPtr replaceCode(CompiledPtr shader,
                                  const TargetOptions &target,
                                  llvm::StringRef stem,
                                  std::vector<Diagnostic> &diagnostics) const;
};

/// Adds a back end for the life of the process, and registers its passes. A
/// plugin calls this where it would register passes.
void registerBackend(std::unique_ptr<Backend> backend);

/// Those that are built in, and then those that were registered.
std::vector<const Backend *> getBackends();

/// The first that has this GPU, or an error that lists the known ones.
llvm::Expected<const Backend &> findBackend(llvm::StringRef gpu);

/// The name of the GPU that the kernel knows by this number. It lives as long
/// as the process, and a zero follows it.
llvm::Expected<llvm::StringRef> findChip(uint64_t id);

/// Checks all of `target` against its back end, and says what it offers.
llvm::Expected<TargetFeatures> getFeatures(const TargetOptions &target);

} // namespace ir3

#endif // IR3_COMPILER_BACKEND_H
