//===- Mali.h - The parts of the Bifrost back end ---------------*- C++ -*-===//

#ifndef IR3_LIB_TARGET_BIFROST_MALI_H
#define IR3_LIB_TARGET_BIFROST_MALI_H

#include "Compiler/Backend.h"
#include "ISA/Bifrost/Program.h"

namespace ir3::bifrost {

class MaliBackend : public Backend {
public:
  llvm::ArrayRef<llvm::StringRef> getGPUs() const override;
  llvm::StringRef findChip(uint64_t id) const override;
  void printGPUs(llvm::raw_ostream &os) const override;
  llvm::ArrayRef<OptionInfo> getOptions() const override;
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

/// A Program as a CompiledShader. Every shader of MaliBackend is one.
class CompiledProgram : public CompiledShader {
public:
  explicit CompiledProgram(Program program) : program(std::move(program)) {}

  llvm::StringRef getGPU() const override { return program.gpu; }
  Stage getStage() const override { return program.info.stage; }
  llvm::StringRef getBytes() const override;
  std::vector<NamedCount> getStatistics() const override;
  llvm::json::Value toJSON() const override;
  llvm::Expected<std::string> getListing(llvm::StringRef title) const override;
  llvm::Error check() const override;

  const Program program;
};

/// The statistics under `title`, as comments of the assembly.
std::string getSummary(const Program &program, llvm::StringRef title);

/// The line that starts an entry point in a listing; none for `Main`.
llvm::StringRef getHeading(EntryRole role);

} // namespace ir3::bifrost

#endif // IR3_LIB_TARGET_BIFROST_MALI_H
