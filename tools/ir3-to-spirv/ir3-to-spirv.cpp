//===- ir3-to-spirv.cpp - From upstream's dialects to SPIR-V --------------===//
//
// The front end for kernels in the spirv, gpu and linalg dialects, as glslang
// is for GLSL. It runs upstream's passes, and fills in the attributes that they
// need. It is a program of its own because loading those dialects takes ten
// times as long as starting the compiler.
//
//===----------------------------------------------------------------------===//

#include "Conversion/SPIRVToNIR/Serialize.h"
#include "Support/Files.h"
#include "Support/MLIRSource.h"
#include "Support/Nesting.h"
#include "Support/Tool.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "mlir/Dialect/SPIRV/IR/TargetAndABI.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"

using namespace mlir;
namespace cl = llvm::cl;

static cl::OptionCategory category("ir3-to-spirv options");
static cl::opt<std::string> input(cl::Positional, cl::desc("FILE"),
                                  cl::Required, cl::cat(category));
static cl::opt<std::string> outputPath("o", cl::value_desc("FILE"),
                                       cl::desc("Write here"), cl::Required,
                                       cl::cat(category));
static cl::opt<std::string>
    entry("entry", cl::value_desc("NAME"), cl::cat(category),
          cl::desc("The kernel, if there are several; 'main' is the only one"));
static cl::opt<std::string>
    displayName("name", cl::value_desc("FILE"), cl::cat(category),
                cl::desc("What locations call the input"));

/// One workgroup, of one invocation, for each point of the parallel loops.
static constexpr StringLiteral mapToGPU =
    "convert-linalg-to-parallel-loops,func.func(gpu-map-parallel-loops),"
    "convert-parallel-loops-to-gpu";
static constexpr StringLiteral outline =
    "gpu-launch-sink-index-computations,gpu-kernel-outlining";
static constexpr StringLiteral convertKernels =
    "fold-memref-alias-ops,lower-affine,canonicalize,convert-math-to-spirv,"
    "convert-gpu-to-spirv";
static constexpr StringLiteral finishSPIRV =
    "spirv.module(spirv-lower-abi-attrs,spirv-update-vce)";

static LogicalResult run(StringRef passes, ModuleOp module) {
  PassManager manager(module->getName());
  return success(succeeded(parsePassPipeline(passes, manager)) &&
                 succeeded(manager.run(module)));
}

static bool usesDialect(ModuleOp module, StringRef name) {
  return module
      .walk([&](Operation *op) {
        return op->getName().getDialectNamespace() == name
                   ? WalkResult::interrupt()
                   : WalkResult::advance();
      })
      .wasInterrupted();
}

/// Lets the conversion keep every type as it is. The importer refuses what the
/// GPU then lacks.
static spirv::TargetEnvAttr getGenerousTarget(MLIRContext *context) {
  using enum spirv::Capability;
  using enum spirv::Extension;
  return spirv::TargetEnvAttr::get(
      spirv::VerCapExtAttr::get(
          spirv::Version::V_1_3,
          {Shader, Float16, Float64, Int8, Int16, Int64,
           StorageBuffer8BitAccess, StorageBuffer16BitAccess, GroupNonUniform,
           GroupNonUniformVote, GroupNonUniformArithmetic,
           GroupNonUniformBallot, GroupNonUniformShuffle,
           GroupNonUniformShuffleRelative, GroupNonUniformClustered},
          {SPV_KHR_storage_buffer_storage_class, SPV_KHR_8bit_storage,
           SPV_KHR_16bit_storage},
          context),
      spirv::getDefaultResourceLimits(context));
}

static LogicalResult addMissingAttributes(ModuleOp module) {
  if (!module->hasAttr(spirv::getTargetEnvAttrName()))
    module->setAttr(spirv::getTargetEnvAttrName(),
                    getGenerousTarget(module.getContext()));
  WalkResult result = module.walk([](gpu::GPUFuncOp kernel) -> WalkResult {
    if (!kernel.isKernel() || spirv::lookupEntryPointABI(kernel))
      return success();
    std::optional<ArrayRef<int32_t>> size = kernel.getKnownBlockSize();
    if (!size)
      return emitError(kernel.getLoc())
             << "the size of a workgroup is not known; give the kernel "
                "'known_block_size = array<i32: X, Y, Z>'";
    kernel->setAttr(spirv::getEntryPointABIAttrName(),
                    spirv::getEntryPointABIAttr(kernel.getContext(), *size));
    return success();
  });
  return failure(result.wasInterrupted());
}

static LogicalResult convertToSPIRV(ModuleOp module) {
  if (!usesDialect(module, "spirv")) {
    if (!usesDialect(module, "gpu") && failed(run(mapToGPU, module)))
      return failure();
    if (failed(run(outline, module)) || failed(addMissingAttributes(module)) ||
        failed(run(convertKernels, module)))
      return failure();
  }
  // A module with its version and its entry points needs nothing more.
  WalkResult result = module.walk([](spirv::ModuleOp source) {
    return source.getVceTriple() &&
                   !source.getOps<spirv::EntryPointOp>().empty()
               ? WalkResult::skip()
               : WalkResult::interrupt();
  });
  if (!result.wasInterrupted())
    return success();
  if (!module->hasAttr(spirv::getTargetEnvAttrName()))
    module->setAttr(spirv::getTargetEnvAttrName(),
                    getGenerousTarget(module.getContext()));
  return run(finishSPIRV, module);
}

/// The module of the entry point that the command line asks for.
static FailureOr<spirv::ModuleOp> chooseModule(ModuleOp module) {
  SmallVector<spirv::EntryPointOp> all;
  module.walk([&](spirv::EntryPointOp op) { all.push_back(op); });
  if (all.empty())
    return emitError(module.getLoc(), "the module has no kernel");
  for (spirv::EntryPointOp op : all)
    if (op.getFn() == entry || (entry.empty() && all.size() == 1))
      return op->getParentOfType<spirv::ModuleOp>();

  auto source = all.front()->getParentOfType<spirv::ModuleOp>();
  if (all.size() == 1 && entry == "main" &&
      succeeded(SymbolTable(source).rename(all.front().getFnAttr().getAttr(),
                                           "main")))
    return source;
  InFlightDiagnostic error = emitError(module.getLoc());
  error << "choose the entry point among ";
  llvm::interleaveComma(all, error,
                        [&](spirv::EntryPointOp op) { error << op.getFn(); });
  return error;
}

static llvm::Error translate() {
  std::string name =
      displayName.empty() ? ir3::getDisplayName(input).str() : displayName;
  llvm::Expected<std::string> bytes = ir3::readFile(input);
  if (!bytes)
    return bytes.takeError();
  std::string text = ir3::normalizeMLIR(*bytes);
  if (llvm::Error error = ir3::checkNesting(text, name))
    return error;

  DialectRegistry registry;
  registerAllDialects(registry);
  registerAllExtensions(registry);
  registerAllPasses();
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.getOrLoadDialect("spirv");
  // What follows the first error is usually its consequence.
  std::string problem;
  ScopedDiagnosticHandler handler(&context, [&](Diagnostic &diagnostic) {
    if (diagnostic.getSeverity() != DiagnosticSeverity::Error ||
        !problem.empty())
      return;
    auto place = diagnostic.getLocation()->findInstanceOf<FileLineColRange>();
    problem = place && place.getStartLine()
                  ? place.getFilename().str() + ":" +
                        std::to_string(place.getStartLine())
                  : name;
    problem += ": " + diagnostic.str();
  });

  OwningOpRef<ModuleOp> module =
      parseSourceString<ModuleOp>(text, &context, name);
  FailureOr<spirv::ModuleOp> source;
  if (module && succeeded(convertToSPIRV(*module)))
    source = chooseModule(*module);
  SmallVector<uint32_t, 0> words;
  if (failed(source) || failed(ir3::serializeWithLines(*source, words)))
    return llvm::createStringError(
        problem.empty() ? name + ": the conversion to SPIR-V failed" : problem);
  return ir3::writeFile(
      outputPath,
      {reinterpret_cast<const char *>(words.data()), words.size_in_bytes()});
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  ir3::prepareTool();
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(
      argc, argv, "Converts a spirv, gpu or linalg kernel to SPIR-V\n");
  llvm::Error error = translate();
  return error ? ir3::reportError("ir3-to-spirv", std::move(error)) : 0;
}
