//===- AMDGPU.cpp - The back end for AMD GPUs -----------------------------===//
//
// nir becomes the LLVM dialect, and LLVM does the rest. It has its own passes
// for much of what Adreno needs done on nir, so few steps follow the shared
// ones.
//
//===----------------------------------------------------------------------===//

#include "Object.h"

#include "Compiler/PipelineBuilder.h"
#include "Conversion/NIRToLLVM/Passes.h"
#include "Support/Diagnostics.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/TargetParser/TargetParser.h"

using namespace llvm;
using namespace ir3;

namespace {
class AMDGPUBackend : public Backend {
public:
  ArrayRef<StringRef> getGPUs() const override { return amd::getGPUs(); }

  /// The id is the kernel's `gfx_target_version`: 100300 for gfx1030.
  StringRef findChip(uint64_t id) const override {
    for (StringRef name : getGPUs())
      if (auto [major, minor, stepping] = AMDGPU::getIsaVersion(name);
          id == major * 10000 + minor * 100 + stepping)
        return name;
    return {};
  }

  ArrayRef<OptionInfo> getOptions() const override {
    return amd::instancedOption;
  }

  Expected<TargetFeatures>
  getFeatures(const TargetOptions &options) const override {
    Expected<amd::Target> target = amd::lookupTarget(options);
    if (!target)
      return target.takeError();
    return TargetFeatures{.name = options.gpu,
                          .computeDerivatives = false,
                          .float64 = false,
                          .roundTowardZero = false,
                          .geometryStages = false,
                          .minSubgroupSize = target->generation > 9 ? 32U : 64U,
                          .unsizedArrayLength = amd::unsizedArrayLength};
  }

  void registerDialects(mlir::DialectRegistry &registry) const override {
    registry.insert<mlir::LLVM::LLVMDialect>();
  }

  void registerPasses() const override {
    nir::registerNIRToLLVMPasses();
    amd::registerNIRToAMDGPUPasses();
  }

  void addSteps(PipelineBuilder &steps) const override {
    steps.begin(Part::Lower);
    steps.require("nir-lower-memory");
    steps.optimize("nir-optimize{lowered}").again(2, "lowered");

    steps.begin(Part::Select);
    steps.require("convert-nir-to-amdgpu").reaches("llvm");
  }

  StringRef getPhase(mlir::ModuleOp module) const override {
    return module->hasAttr(amd::recordAttrName) ? "llvm" : "";
  }

  CompiledPtr emit(mlir::ModuleOp module, const TargetOptions &options,
                   std::vector<mlir::Operation *> *origins) const override;

  Expected<CompiledPtr> load(const json::Value &json) const override {
    return amd::Object::load(json);
  }

  ArrayRef<Column> getColumns() const override {
    return amd::Object::getColumns();
  }

  Error describe(const CompiledShader &shader, const TargetOptions &target,
                 report::Report &report) const override {
    if (Error error = Backend::describe(shader, target, report))
      return error;
    amd::refineDescription(report);
    return Error::success();
  }
};
} // namespace

CompiledPtr AMDGPUBackend::emit(mlir::ModuleOp module,
                                const TargetOptions &options,
                                std::vector<mlir::Operation *> *origins) const {
  auto record = module->getAttrOfType<mlir::StringAttr>(amd::recordAttrName);
  if (!record || module.getOps<mlir::LLVM::LLVMFuncOp>().empty()) {
    emitError(module.getLoc(), "encoding requires convert-nir-to-amdgpu");
    return nullptr;
  }
  std::string source;
  raw_string_ostream os(source);
  for (mlir::Operation &op : module.getOps()) {
    op.print(os, mlir::OpPrintingFlags()
                     .useLocalScope()
                     .assumeVerified()
                     .enableDebugInfo(false));
    os << "\n";
  }
  Expected<CompiledPtr> object = amd::Object::generate(
      std::move(source), record, cantFail(amd::lookupTarget(options)));
  if (object && origins)
    *origins = static_cast<const amd::Object &>(**object).findOrigins(module);
  if (object)
    return *object;
  emitFailure(module.getLoc(), object.takeError());
  return nullptr;
}

namespace ir3 {
std::unique_ptr<Backend> createAMDGPUBackend();
} // namespace ir3

std::unique_ptr<Backend> ir3::createAMDGPUBackend() {
  return std::make_unique<AMDGPUBackend>();
}
