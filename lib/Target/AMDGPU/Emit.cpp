//===- Emit.cpp - Run LLVM's AMDGPU back end ------------------------------===//
//
// nir has done most of the optimizing, so only a few of LLVM's passes come
// before its code generator.
//
//===----------------------------------------------------------------------===//

#include "Target/AMDGPU/Emit.h"

#include "Dialect/NIR/IR/ShaderInfo.h"
#include "Target/LLVM/Export.h"

#include "llvm-c/Target.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Object/ELFObjectFile.h"

using namespace llvm;
using namespace ir3;

static constexpr const char *passes =
    "function(sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,"
    "simplifycfg,loop-mssa(licm),early-cse),verify";

namespace {
/// Keeps the back end's errors, and its remarks on what the shader needs.
struct Listener : DiagnosticHandler {
  static constexpr StringLiteral usage = "kernel-resource-usage";

  bool isAnalysisRemarkEnabled(StringRef pass) const override {
    return pass == usage;
  }
  bool isAnyRemarkEnabled() const override { return true; }

  bool handleDiagnostics(const DiagnosticInfo &info) override {
    if (info.getSeverity() == DS_Error && error.empty()) {
      raw_string_ostream os(error);
      DiagnosticPrinterRawOStream printer(os);
      info.print(printer);
    }
    const auto *remark = dyn_cast<DiagnosticInfoOptimizationBase>(&info);
    if (remark && remark->getPassName() == usage)
      for (const auto &argument : remark->getArgs())
        record(argument.Key, argument.Val);
    return true;
  }

  void record(StringRef key, StringRef text) {
    static constexpr std::pair<StringLiteral, StringLiteral> names[] = {
        {"NumSGPR", "sgprs"},
        {"NumVGPR", "vgprs"},
        {"SGPRSpill", "spilled_sgprs"},
        {"VGPRSpill", "spilled_vgprs"},
        {"ScratchSize", "scratch_bytes"},
        {"Occupancy", "waves"}};
    int64_t number = 0;
    for (auto [theirs, ours] : names)
      if (key == theirs && to_integer(text, number))
        stats[ours] = number;
  }

  std::string error;
  json::Object stats;
};
} // namespace

static std::unique_ptr<TargetMachine> createMachine(const amd::Target &target) {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTarget();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUAsmPrinter();
  Triple triple("amdgcn-mesa-mesa3d");
  std::string error;
  TargetOptions options;
  options.MCOptions.AsmVerbose = true;
  return std::unique_ptr<TargetMachine>(
      TargetRegistry::lookupTarget(triple, error)
          ->createTargetMachine(triple, target.gpu,
                                "+wavefrontsize" +
                                    std::to_string(target.waveSize),
                                options, std::nullopt));
}

static CallingConv::ID getConvention(nir::Stage stage,
                                     const amd::Target &target) {
  if (stage == nir::Stage::Vertex)
    return target.generation >= 11 ? CallingConv::AMDGPU_GS
                                   : CallingConv::AMDGPU_VS;
  return stage == nir::Stage::Fragment ? CallingConv::AMDGPU_PS
                                       : CallingConv::AMDGPU_CS;
}

static uint64_t getCodeSize(StringRef bytes) {
  auto file =
      cantFail(object::ObjectFile::createELFObjectFile({bytes, "shader"}));
  uint64_t size = 0;
  for (object::ELFSymbolRef symbol : file->symbols())
    if (symbol.getELFType() == ELF::STT_FUNC)
      size += symbol.getSize();
  return size;
}

Expected<amd::Emitted> amd::emit(mlir::ModuleOp source, const Target &target,
                                 Format format) {
  LLVMContext context;
  auto owned = std::make_unique<Listener>();
  Listener &listener = *owned;
  context.setDiagnosticHandler(std::move(owned));
  std::unique_ptr<TargetMachine> machine = createMachine(target);
  Expected<std::unique_ptr<Module>> module = exportToLLVM(
      source, context, *machine,
      getConvention(nir::getShaderInfo(source).stage, target), passes);
  if (!module)
    return module.takeError();
  for (Function &function : **module) {
    if (!function.isDeclaration()) {
      function.addFnAttr("target-cpu", machine->getTargetCPU());
      function.addFnAttr("target-features", machine->getTargetFeatureString());
    }
  }

  SmallString<0> bytes;
  raw_svector_ostream os(bytes);
  if (format == Format::LLVM) {
    os << **module;
  } else {
    legacy::PassManager manager;
    machine->addPassesToEmitFile(manager, os, nullptr,
                                 format == Format::Object
                                     ? CodeGenFileType::ObjectFile
                                     : CodeGenFileType::AssemblyFile);
    manager.run(**module);
  }
  if (!listener.error.empty())
    return createStringError(listener.error);
  if (format == Format::Object)
    listener.stats["code_bytes"] = getCodeSize(bytes);
  return Emitted{std::string(bytes), std::move(listener.stats)};
}
