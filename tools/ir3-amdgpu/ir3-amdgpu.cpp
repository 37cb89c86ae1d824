//===- ir3-amdgpu.cpp - Compile a shader for an AMD GPU -------------------===//
//
// What `ir3-translate --spirv-to-amdgpu` runs. It is a program of its own
// because loading LLVM's back ends takes longer than compiling for Adreno.
//
//===----------------------------------------------------------------------===//

#include "Compiler/Options.h"
#include "Conversion/NIRToLLVM/Passes.h"
#include "Support/Files.h"
#include "Support/FrontEnd.h"
#include "Support/Tool.h"
#include "Target/AMDGPU/Emit.h"
#include "Target/SPIRV/Import.h"
#include "Target/SPIRV/Summary.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/InitLLVM.h"

using namespace llvm;
using namespace ir3;

namespace {
enum class Output : uint8_t { MLIR, LLVM, Assembly, Object, JSON };
} // namespace

static cl::OptionCategory category("ir3-amdgpu options");

static cl::opt<std::string> input(cl::Positional, cl::desc("FILE"),
                                  cl::Required, cl::cat(category));
static cl::opt<std::string> outputPath("o", cl::value_desc("FILE"),
                                       cl::desc("Write here"), cl::init("-"),
                                       cl::cat(category));
static cl::opt<Output> output(
    "emit", cl::desc("The form of the output"), cl::init(Output::Assembly),
    cl::cat(category),
    cl::values(clEnumValN(Output::MLIR, "mlir", "The LLVM dialect"),
               clEnumValN(Output::LLVM, "llvm", "Optimized LLVM IR"),
               clEnumValN(Output::Assembly, "asm",
                          "Assembly, with register counts (default)"),
               clEnumValN(Output::Object, "obj", "An ELF object"),
               clEnumValN(Output::JSON, "json",
                          "The object in hex, statistics and the ABI record")));
static cl::opt<std::string>
    gpu("gpu", cl::value_desc("NAME"), cl::init("gfx1030"),
        cl::desc("From gfx900 to gfx1153 (default: gfx1030)"),
        cl::cat(category));
static cl::opt<unsigned> waveSize("wave-size", cl::value_desc("N"),
                                  cl::init(64), cl::desc("32 or 64 (default)"),
                                  cl::cat(category));
static cl::list<unsigned>
    instanced("instanced", cl::value_desc("LOCATION,..."), cl::CommaSeparated,
              cl::desc("The vertex attributes that step by instance"),
              cl::cat(category));
static cl::opt<std::string> entry("entry", cl::value_desc("NAME"),
                                  cl::desc("The entry point to compile"),
                                  cl::cat(category));
static cl::opt<std::string> stage("stage", cl::value_desc("STAGE"),
                                  cl::desc("vert, frag or comp"),
                                  cl::cat(category));
static cl::list<std::string> specs("spec", cl::value_desc("ID=VALUE"),
                                   cl::CommaSeparated,
                                   cl::desc("Set a specialization constant"),
                                   cl::cat(category));
static cl::opt<std::string>
    targetEnv("target-env", cl::value_desc("ENV"),
              cl::init(FrontEndOptions().targetEnv),
              cl::desc("For GLSL and SPIR-V assembly (default: vulkan1.3)"),
              cl::cat(category));

static Expected<amd::Target> readTarget() {
  Expected<amd::Target> target = amd::lookupTarget(gpu, waveSize);
  if (!target)
    return target;
  for (unsigned location : instanced) {
    if (location >= 32)
      return createStringError("--instanced takes locations below 32");
    target->instancedAttributes |= 1u << location;
  }
  return target;
}

static Expected<spirv::ImportOptions> readImportOptions() {
  spirv::ImportOptions options{.fileName = getDisplayName(input).str(),
                               .entry = entry,
                               .target = {.name = gpu,
                                          .computeDerivatives = false,
                                          .float64 = false,
                                          .roundTowardZero = false}};
  if (!stage.empty()) {
    Expected<adreno::Stage> parsed = parseStage(stage);
    if (!parsed)
      return parsed.takeError();
    options.stage = spirv::ExecutionModel(*parsed);
  }
  std::vector<Specialization> constants;
  if (Error error = readSpecFile(input).moveInto(constants))
    return error;
  for (StringRef text : specs)
    if (Error error =
            parseSpecialization(text).moveInto(constants.emplace_back()))
      return error;
  for (const auto &[id, value, file] : constants)
    options.specializations.push_back({id, value, file});
  return options;
}

static Expected<std::string>
print(mlir::ModuleOp module, const amd::Target &target, json::Object abi) {
  if (output == Output::MLIR)
    return formatv("{0}\n", module);
  Expected<amd::Emitted> emitted =
      amd::emit(module, target,
                output == Output::LLVM       ? amd::Format::LLVM
                : output == Output::Assembly ? amd::Format::Assembly
                                             : amd::Format::Object);
  if (!emitted)
    return emitted.takeError();
  if (output != Output::JSON)
    return emitted->bytes;
  return formatv("{0:2}\n",
                 json::Value(json::Object{
                     {"version", 1},
                     {"gpu", target.gpu},
                     {"object", toHex(emitted->bytes, /*LowerCase=*/true)},
                     {"stats", std::move(emitted->stats)},
                     {"abi", std::move(abi)}}));
}

static Expected<std::string> compile(StringRef binary,
                                     const spirv::ImportOptions &options,
                                     const amd::Target &target) {
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  nir::loadLLVMDialect(context);
  context.printOpOnDiagnostic(false);
  std::string firstError;
  context.getDiagEngine().registerHandler([&](mlir::Diagnostic &diagnostic) {
    auto place =
        diagnostic.getLocation()->findInstanceOf<mlir::FileLineColRange>();
    if (diagnostic.getSeverity() != mlir::DiagnosticSeverity::Error ||
        !firstError.empty())
      return;
    firstError = place ? place.getFilename().str() : options.fileName;
    if (place && place.getStartLine())
      firstError += ":" + std::to_string(place.getStartLine());
    firstError += ": " + diagnostic.str();
  });

  mlir::OwningOpRef<mlir::ModuleOp> module =
      spirv::importSPIRV(arrayRefFromStringRef(binary), &context, options);
  if (!module || failed(nir::prepareForLLVM(*module)))
    return createStringError(firstError);
  FailureOr<json::Object> abi = amd::convertToAMDGPU(*module, target);
  if (failed(abi))
    return createStringError(firstError);
  Expected<std::string> text = print(*module, target, std::move(*abi));
  if (!text && !firstError.empty())
    return joinErrors(createStringError(firstError), text.takeError());
  return text;
}

static Error run() {
  if (output == Output::Object && outputPath == "-" && outs().is_displayed())
    return createStringError("not writing binary to a terminal; use -o FILE");
  Expected<amd::Target> target = readTarget();
  if (!target)
    return target.takeError();
  Expected<spirv::ImportOptions> options = readImportOptions();
  if (!options)
    return options.takeError();
  Expected<ShaderSource> source = readShaderSource(input, stage);
  if (!source)
    return source.takeError();
  Expected<std::string> binary =
      compileToSPIRV(*source, {.targetEnv = targetEnv, .lineInfo = true});
  if (!binary)
    return binary.takeError();
  spirv::Summary summary = spirv::summarize(*binary);
  for (const spirv::Specialization &constant : options->specializations)
    if (!is_contained(summary.specIds, constant.id))
      reportWarning("ir3-amdgpu", "the module has no specialization constant " +
                                      Twine(constant.id));
  Expected<std::string> text = compile(*binary, *options, *target);
  return text ? writeFile(outputPath, *text) : text.takeError();
}

int main(int argc, char **argv) {
  InitLLVM init(argc, argv);
  prepareTool();
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(argc, argv,
                              "Compiles shaders for AMD GPUs, through LLVM\n");
  Error error = run();
  return error ? reportError("ir3-amdgpu", std::move(error)) : 0;
}
