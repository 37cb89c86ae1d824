//===- Object.h - A shader for an AMD GPU -----------------------*- C++ -*-===//

#ifndef IR3_LIB_TARGET_AMDGPU_OBJECT_H
#define IR3_LIB_TARGET_AMDGPU_OBJECT_H

#include "CodeGenerator.h"

#include "Compiler/Backend.h"
#include "Conversion/NIRToAMDGPU/Passes.h"

#include "llvm/Support/JSON.h"

namespace ir3::report {
struct Description;
} // namespace ir3::report

namespace ir3::amd {

class Object : public CompiledShader {
public:
  /// `source` is in the LLVM dialect, and `record` is the JSON that came with
  /// it.
  static llvm::Expected<CompiledPtr>
  generate(std::string source, llvm::StringRef record, const Target &target);
  static llvm::Expected<CompiledPtr> load(const llvm::json::Value &json);
  static llvm::ArrayRef<Column> getColumns();

  llvm::StringRef getGPU() const override { return target.options.gpu; }
  Stage getStage() const override { return stage; }
  llvm::StringRef getBytes() const override { return bytes; }
  std::vector<NamedCount> getStatistics() const override;
  llvm::json::Value toJSON() const override;
  llvm::json::Value toStoredJSON() const override;
  llvm::Expected<std::string> getListing(llvm::StringRef title) const override;
  llvm::Expected<std::string> getLLVMIR() const override;

  /// The op of `module`, which this was generated from, behind each instruction
  /// of the listing. Empty if tracing them would change the code.
  std::vector<mlir::Operation *> findOrigins(mlir::ModuleOp module) const;

private:
  llvm::Error setRecord(llvm::json::Value json, llvm::StringRef gpu);
  llvm::Expected<Reply> run(Format format) const;

  Target target;
  Stage stage = Stage::Compute;
  llvm::json::Value record = nullptr;
  /// LLVM writes either an object or assembly, so a listing is made from this
  /// when it is asked for. Empty in an object read from `--emit=json`.
  std::string source;
  std::string bytes;
  std::map<std::string, uint64_t> statistics;
};

/// Sets the pressure of each instruction: the VGPRs that are live before it.
void findPressure(report::Description &machine);

/// Adds units, blocks and pressure to what `Backend::describe` finds in a
/// listing.
void refineDescription(report::Report &report);

} // namespace ir3::amd

#endif // IR3_LIB_TARGET_AMDGPU_OBJECT_H
