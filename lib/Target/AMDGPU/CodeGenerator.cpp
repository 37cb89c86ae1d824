//===- CodeGenerator.cpp - Run LLVM's AMDGPU back end ---------------------===//
//
// nir has done most of the optimizing, so only a few of LLVM's passes come
// before its code generator.
//
//===----------------------------------------------------------------------===//

#include "CodeGenerator.h"

#include "Target/LLVM/Export.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Parser/Parser.h"
#include "llvm-c/Target.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Object/ELFObjectFile.h"

#include <mutex>

using namespace llvm;
using namespace ir3;

static constexpr const char *passes =
    "function(sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,"
    "simplifycfg,loop-mssa(licm),early-cse),verify";

namespace {
/// Keeps the back end's errors, and its remarks on what the shader needs.
struct Listener : DiagnosticHandler {
  bool isAnalysisRemarkEnabled(StringRef pass) const override {
    return pass == "kernel-resource-usage" || pass == "asm-printer";
  }
  bool isAnyRemarkEnabled() const override { return true; }

  bool handleDiagnostics(const DiagnosticInfo &info) override {
    if (info.getSeverity() == DS_Error && error.empty()) {
      raw_string_ostream os(error);
      DiagnosticPrinterRawOStream printer(os);
      info.print(printer);
    }
    const auto *remark = dyn_cast<DiagnosticInfoOptimizationBase>(&info);
    if (remark && isAnalysisRemarkEnabled(remark->getPassName()))
      for (const auto &argument : remark->getArgs())
        record(argument.Key, argument.Val);
    return true;
  }

  void record(StringRef key, StringRef text) {
    static constexpr std::pair<StringLiteral, StringLiteral> names[] = {
        {"NumInstructions", "instrs"},  {"NumSGPR", "sgprs"},
        {"NumVGPR", "vgprs"},           {"SGPRSpill", "spilled_sgprs"},
        {"VGPRSpill", "spilled_vgprs"}, {"ScratchSize", "scratch_bytes"},
        {"Occupancy", "waves"}};
    uint64_t number = 0;
    for (auto [theirs, ours] : names)
      if (key == theirs && to_integer(text, number))
        stats[ours.str()] = number;
  }

  std::string error;
  std::map<std::string, uint64_t> stats;
};
} // namespace

static std::unique_ptr<TargetMachine>
createMachine(const amd::Request &target) {
  static std::once_flag once;
  std::call_once(once, [] {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmPrinter();
  });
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

/// In the order of HardwareStage.
static constexpr CallingConv::ID conventions[] = {
    CallingConv::AMDGPU_VS, CallingConv::AMDGPU_GS, CallingConv::AMDGPU_PS,
    CallingConv::AMDGPU_CS};

static uint64_t getCodeSize(StringRef bytes) {
  auto file =
      cantFail(object::ObjectFile::createELFObjectFile({bytes, "shader"}));
  uint64_t size = 0;
  for (object::ELFSymbolRef symbol : file->symbols())
    if (symbol.getELFType() == ELF::STT_FUNC)
      size += symbol.getSize();
  return size;
}

static void numberOps(mlir::ModuleOp source) {
  using namespace mlir::LLVM;
  mlir::Builder b(source.getContext());
  mlir::MLIRContext *context = source.getContext();
  mlir::StringAttr name = b.getStringAttr("ops");
  auto makeId = [&] { return mlir::DistinctAttr::create(b.getUnitAttr()); };
  auto file = DIFileAttr::get(context, name, name);
  auto unit = DICompileUnitAttr::get(makeId(), dwarf::DW_LANG_C, file, name,
                                     true, DIEmissionKind::LineTablesOnly);
  unsigned number = 0;
  source.walk([&](mlir::Operation *op) {
    op->setLoc(mlir::FileLineColLoc::get(name, ++number, 0));
    if (auto function = dyn_cast<LLVMFuncOp>(op);
        function && !function.isExternal())
      op->setLoc(b.getFusedLoc(
          op->getLoc(),
          DISubprogramAttr::get(
              context, makeId(), unit, file, name, name, file, number, number,
              DISubprogramFlags::Definition | DISubprogramFlags::Optimized,
              DISubroutineTypeAttr::get(context, dwarf::DW_CC_normal, {}), {},
              {})));
  });
}

static Error generate(const amd::Request &request, amd::Reply &reply) {
  using amd::Format;
  mlir::MLIRContext parser(mlir::MLIRContext::Threading::DISABLED);
  parser.loadDialect<mlir::LLVM::LLVMDialect>();
  std::string cause;
  parser.getDiagEngine().registerHandler([&](mlir::Diagnostic &diagnostic) {
    if (cause.empty())
      cause = diagnostic.str();
  });
  auto source =
      mlir::parseSourceString<mlir::ModuleOp>(request.source, &parser);
  if (!source)
    return createStringError(cause);
  if (request.format == Format::Numbered)
    numberOps(*source);

  LLVMContext context;
  auto owned = std::make_unique<Listener>();
  Listener &listener = *owned;
  context.setDiagnosticHandler(std::move(owned));
  std::unique_ptr<TargetMachine> machine = createMachine(request);
  Expected<std::unique_ptr<Module>> module = exportToLLVM(
      *source, context, *machine, conventions[unsigned(request.stage)], passes);
  if (!module)
    return createStringError(toString(module.takeError()) +
                             (cause.empty() ? "" : ": ") + cause);
  for (Function &function : **module) {
    if (!function.isDeclaration()) {
      function.addFnAttr("target-cpu", machine->getTargetCPU());
      function.addFnAttr("target-features", machine->getTargetFeatureString());
    }
  }

  SmallString<0> bytes;
  raw_svector_ostream os(bytes);
  if (request.format == Format::LLVM) {
    os << **module;
  } else {
    legacy::PassManager manager;
    machine->addPassesToEmitFile(manager, os, nullptr,
                                 request.format == Format::Object
                                     ? CodeGenFileType::ObjectFile
                                     : CodeGenFileType::AssemblyFile);
    manager.run(**module);
  }
  if (!listener.error.empty())
    return createStringError(listener.error);
  if (request.format == Format::Object)
    listener.stats["code_bytes"] = getCodeSize(bytes);
  reply = {std::string(bytes), std::move(listener.stats)};
  return Error::success();
}

void amd::ir3GenerateAMDGPU(const Request &request, Reply &reply) {
  if (Error error = generate(request, reply))
    reply.error = toString(std::move(error));
}
