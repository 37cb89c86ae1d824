//===- Adreno.h - The parts of Adreno's back end ----------------*- C++ -*-===//

#ifndef IR3_LIB_TARGET_IR3_ADRENO_H
#define IR3_LIB_TARGET_IR3_ADRENO_H

#include "Compiler/Backend.h"
#include "ISA/Program.h"

namespace ir3 {

class AdrenoBackend : public Backend {
public:
  llvm::ArrayRef<llvm::StringRef> getGPUs() const override;
  llvm::StringRef findChip(uint64_t id) const override;
  void printGPUs(llvm::raw_ostream &os) const override;
  llvm::ArrayRef<OptionInfo> getOptions() const override;
  llvm::ArrayRef<llvm::StringRef> getABIs() const override;
  bool canChangeFeatures() const override { return true; }
  bool hasRobustAccess() const override { return true; }
  llvm::Expected<TargetFeatures>
  getFeatures(const TargetOptions &target) const override;

  void registerDialects(mlir::DialectRegistry &registry) const override;
  void registerPasses() const override;
  nir::Costs getCosts() const override;
  void addProtocolSteps(PipelineBuilder &steps) const override;
  void addEarlySteps(PipelineBuilder &steps) const override;
  void addSteps(PipelineBuilder &steps) const override;
  llvm::StringRef getPhase(mlir::ModuleOp module) const override;
  llvm::LogicalResult check(mlir::ModuleOp module) const override;

  CompiledPtr emit(mlir::ModuleOp module, const TargetOptions &options,
                   std::vector<mlir::Operation *> *origins) const override;
  llvm::Expected<CompiledPtr>
  load(const llvm::json::Value &json) const override;
  llvm::ArrayRef<Column> getColumns() const override;
  llvm::Error describe(const CompiledShader &shader,
                       const TargetOptions &target,
                       report::Report &report) const override;

  llvm::Expected<bool>
  fitPipeline(llvm::ArrayRef<CompiledPtr> stages,
              llvm::MutableArrayRef<TargetOptions> targets) const override;
  CompiledPtr replaceCode(CompiledPtr shader, const TargetOptions &target,
                          llvm::StringRef stem,
                          std::vector<Diagnostic> &diagnostics) const override;
};

/// The program that a listing is written for.
enum class Reader : uint8_t { Any, Computerator, Turnip, TurnipWithConstlen };

Reader getReader(const TargetOptions &options);

/// `gpu` is the program's row, with the changes that it was compiled for.
CompiledPtr wrapProgram(adreno::Program program, const adreno::GPU &gpu,
                        Reader reader);

} // namespace ir3

#endif // IR3_LIB_TARGET_IR3_ADRENO_H
