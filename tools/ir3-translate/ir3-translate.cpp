//===- ir3-translate.cpp - Compile, assemble and disassemble --------------===//

#include "Modes.h"

#include "Compiler/PipelineFiles.h"
#include "Conversion/NIRToAMDGPU/Passes.h"
#include "ISA/Bifrost/GPU.h"
#include "ISA/GPU.h"
#include "Support/Files.h"
#include "Support/FrontEnd.h"
#include "Support/MLIRSource.h"
#include "Support/Tool.h"
#include "Target/Turnip/Turnip.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"

using namespace llvm;
using namespace ir3;
using namespace ir3::translate;

namespace {
/// The lists, which read no input, come last.
enum class Mode : uint8_t {
  Compile,
  Import,
  Resume,
  Assemble,
  Disassemble,
  ListGPUs,
  ListPasses,
  ListOptions,
  ListCapabilities,
};
} // namespace

/// In the order of Mode.
static constexpr Output (*actions[])(const Job &) = {
    compileShader, importShader, compileIR,   assemble,        disassemble,
    listGPUs,      listPasses,   listOptions, listCapabilities};

static cl::OptionCategory category("ir3-translate options");

static cl::opt<std::string> input(cl::Positional, cl::desc("FILE"),
                                  cl::cat(category));
static cl::opt<std::string> outputPath("o", cl::value_desc("FILE"),
                                       cl::desc("Write here"), cl::init("-"),
                                       cl::cat(category));

static cl::opt<Mode> mode(
    cl::desc("What to do"), cl::cat(category),
    cl::values(
        clEnumValN(
            Mode::Compile, "spirv-to-ir3",
            "Compile SPIR-V, GLSL, OpenCL C or upstream's MLIR (default)"),
        clEnumValN(Mode::Import, "import-spirv", "Print the shader as nir"),
        clEnumValN(Mode::Resume, "mlir-to-ir3",
                   "Compile nir or ir3 at any stage (default for .mlir)"),
        clEnumValN(Mode::Assemble, "assemble", "Assemble, and warn of hazards"),
        clEnumValN(Mode::Disassemble, "disassemble",
                   "Disassemble what --emit=bin writes"),
        clEnumValN(Mode::ListGPUs, "list-gpus", "Print the table of GPUs"),
        clEnumValN(Mode::ListPasses, "list-passes",
                   "Print the steps of the pipeline"),
        clEnumValN(Mode::ListOptions, "list-options",
                   "Print the target options and debug switches"),
        clEnumValN(Mode::ListCapabilities, "list-capabilities",
                   "Print the SPIR-V capabilities of each GPU")));

static cl::opt<std::string>
    like("like", cl::value_desc("FILE"), cl::cat(category),
         cl::desc("With --abi=turnip, Turnip's listing of the same shader"));
static cl::opt<bool> toAMDGPU(
    "spirv-to-amdgpu", cl::cat(category), cl::ValueDisallowed,
    cl::desc("Compile for an AMD GPU: gfx1030, unless --gpu names another"));
static cl::list<unsigned>
    instanced("instanced", cl::value_desc("LOCATION,..."), cl::CommaSeparated,
              cl::desc("On AMD, the vertex attributes that step by instance"),
              cl::cat(category));

static cl::opt<Format> emit(
    "emit", cl::desc("The form of the output"), cl::cat(category),
    cl::values(clEnumValN(Format::Assembly, "asm",
                          "Assembly and statistics (default)"),
               clEnumValN(Format::Binary, "bin",
                          "What a driver loads (default for --assemble)"),
               clEnumValN(Format::Binary, "obj",
                          "The same: on AMD, an ELF object"),
               clEnumValN(Format::LLVM, "llvm", "On AMD, optimized LLVM IR"),
               clEnumValN(Format::MLIR, "mlir", "The IR after the last step"),
               clEnumValN(Format::JSON, "json",
                          "Code, statistics, the ABI record and the report"),
               clEnumValN(Format::Report, "report",
                          "Where the time and the registers go"),
               clEnumValN(Format::HTML, "html",
                          "The report, with source and code side by side")));

static cl::opt<bool> withSource(
    "source", cl::cat(category),
    cl::desc("Add source lines to asm, and lines and remarks to json"));

static cl::opt<std::string> entry("entry", cl::value_desc("NAME"),
                                  cl::desc("The entry point to compile"),
                                  cl::cat(category));
static cl::opt<std::string>
    stage("stage", cl::value_desc("STAGE"), cl::cat(category),
          cl::desc("vert, tesc, tese, geom, frag or comp"));
static cl::list<std::string> specs("spec", cl::value_desc("ID=VALUE"),
                                   cl::CommaSeparated,
                                   cl::desc("Set a specialization constant"),
                                   cl::cat(category));
static cl::list<std::string> linked(
    "link", cl::value_desc("FILE"), cl::cat(category),
    cl::desc("Link with this stage; name each other one of the pipeline"));
static cl::opt<std::string>
    targetEnv("target-env", cl::value_desc("ENV"), cl::cat(category),
              cl::init(FrontEndOptions().targetEnv),
              cl::desc("For GLSL and SPIR-V assembly (default: vulkan1.3)"));
static cl::list<std::string>
    defines("D", cl::Prefix, cl::value_desc("NAME[=VALUE]"),
            cl::desc("Define a macro for GLSL or OpenCL C"), cl::cat(category));
static cl::list<std::string>
    folders("I", cl::Prefix, cl::value_desc("DIR"),
            cl::desc("Look here for the files that a source includes"),
            cl::cat(category));
static cl::opt<bool>
    binning("binning", cl::cat(category),
            cl::desc("Emit a vertex shader's position-only variant"));
static cl::opt<std::string>
    stopAfter("stop-after", cl::value_desc("STEP"), cl::cat(category),
              cl::desc("Print the IR after a step or a part of the pipeline"));
static cl::opt<bool>
    splitInput("split-input-file", cl::cat(category),
               cl::desc("Compile each piece of IR between '// -----' lines"));
static cl::opt<bool> verifyDiagnostics(
    "verify-diagnostics", cl::cat(category),
    cl::desc("Check diagnostics against 'expected-' comments in the IR"));

static Error checkSharedFlags(const CompilerFlags &flags, const Twine &name) {
  using enum FlagGroup;
  switch (mode) {
  case Mode::Compile:
    if (emit == Format::MLIR)
      return flags.refuse(Override, "--emit=mlir");
    return stopAfter.empty() ? Error::success()
                             : flags.refuse(Override, "--stop-after");
  case Mode::Import:
    return flags.refuse({Steps, Instruments, Rewrites, Override}, name);
  case Mode::Resume:
    return flags.refuse({Cache, Override}, name);
  case Mode::Assemble:
  case Mode::Disassemble:
    return flags.allowOnly({GPU, Features}, name);
  case Mode::ListPasses:
    return flags.refuse({Instruments, Rewrites, Cache, Override}, name);
  case Mode::ListOptions:
    return flags.allowOnly({GPU, Features, Target, Plugins}, name);
  case Mode::ListGPUs:
    return flags.allowOnly({Plugins}, name);
  case Mode::ListCapabilities:
    return flags.allowOnly({GPU, Plugins}, name);
  }
  llvm_unreachable("unknown mode");
}

/// A flag that would be ignored is a mistake, which the user should hear of.
static Error checkFlags(const CompilerFlags &flags) {
  std::string name =
      "--" + mode.getParser().getOption(unsigned(mode.getValue())).str();
  if (Error error = checkSharedFlags(flags, name))
    return error;
  const std::pair<const cl::Option *, SmallVector<Mode, 4>> uses[] = {
      {&toAMDGPU, {Mode::Compile}},
      {std::addressof(instanced), {Mode::Compile, Mode::Import}},
      {&like, {Mode::Compile, Mode::Import}},
      {&entry, {Mode::Compile, Mode::Import}},
      {std::addressof(specs), {Mode::Compile, Mode::Import}},
      {std::addressof(linked), {Mode::Compile}},
      {&targetEnv, {Mode::Compile, Mode::Import}},
      {std::addressof(defines), {Mode::Compile, Mode::Import}},
      {std::addressof(folders), {Mode::Compile, Mode::Import}},
      {&stage, {Mode::Compile, Mode::Import, Mode::Assemble}},
      {&emit, {Mode::Compile, Mode::Resume, Mode::Assemble, Mode::Disassemble}},
      {&withSource, {Mode::Compile, Mode::Resume}},
      {&binning, {Mode::Compile, Mode::Resume}},
      {&stopAfter, {Mode::Compile, Mode::Resume}},
      {&splitInput, {Mode::Resume}},
      {&verifyDiagnostics, {Mode::Resume}}};
  for (const auto &[flag, modes] : uses)
    if (flag->getNumOccurrences() && !is_contained(modes, mode))
      return createStringError((flag->ArgStr.size() == 1 ? "-" : "--") +
                               flag->ArgStr + " does not apply to " + name);
  if (!stopAfter.empty() && (emit.getNumOccurrences() || binning || withSource))
    return createStringError("--stop-after prints IR, so --emit, --binning and "
                             "--source do not apply");
  if (binning && (withSource || emit >= Format::Report))
    return createStringError(
        "the binning variant has no source lines or report");
  if (!linked.empty() && (emit == Format::MLIR || !stopAfter.empty()))
    return createStringError(
        "--link does not apply to --emit=mlir or --stop-after");
  if (withSource && emit >= Format::Binary && emit <= Format::MLIR)
    return createStringError(
        "--source does not apply to --emit=bin, llvm or mlir");
  if (binning && emit == Format::MLIR)
    return createStringError("--binning does not apply to --emit=mlir");
  if (!input.empty() && mode >= Mode::ListGPUs)
    return createStringError(name + " takes no input file");
  if (input.empty() && mode < Mode::ListGPUs)
    return createStringError("no input file; '-' is standard input");
  return Error::success();
}

static Error readShaderFlags(ShaderOptions &shader) {
  shader.name = getDisplayName(input);
  shader.entry = entry;
  shader.debugInfo = true;
  if (stage.getNumOccurrences())
    if (Error error = parseStage(stage).moveInto(shader.stage))
      return error;
  return Error::success();
}

/// Sets the options that `--like` stands for, and gives the listing's hash.
static Expected<std::string> readListing(TargetOptions &target) {
  Expected<std::string> text = readFile(like);
  if (!text)
    return text.takeError();
  Expected<TurnipListing> listing = parseTurnipListing(*text, like);
  if (!listing)
    return listing.takeError();
  if (listing->isOverridden || !listing->hasNIR)
    return createStringError(
        like + ": expected all that IR3_SHADER_DEBUG=cs prints of a shader " +
        "that is not overridden");
  setTurnipInterface(target, listing->interface);
  return listing->hash;
}

static Error readTargetFlags(Job &job, std::string &turnipHash) {
  TargetOptions target;
  if (like.getNumOccurrences())
    if (Error error = readListing(target).moveInto(turnipHash))
      return error;
  if (toAMDGPU)
    target.gpu = "gfx1030";
  // Which options and steps exist depends on the back end.
  if (!job.text.empty() && !toAMDGPU && !job.flags.namesGPU() && !splitInput)
    target.gpu = findSavedGPU(job).value_or(target.gpu);
  for (unsigned location : instanced) {
    if (location >= 32)
      return createStringError("--instanced takes locations below 32");
    target.set(amd::instancedOption,
               target.get(amd::instancedOption.name) | int64_t(1) << location);
  }
  if (Error error = job.flags.getOptions(target).moveInto(job.options))
    return error;

  if (!turnipHash.empty() && !getTurnipInterface(job.options.target))
    return createStringError("--like applies only to --abi=turnip");

  StringRef gpu = job.options.target.gpu;
  if (toAMDGPU && !is_contained(amd::getGPUs(), gpu))
    return amd::lookupTarget(job.options.target).takeError();
  StringRef forAdreno = bifrost::findGPU(gpu)       ? ""
                        : mode == Mode::Assemble    ? "--assemble"
                        : mode == Mode::Disassemble ? "--disassemble"
                                                    : "";
  if (!forAdreno.empty() && errorToBool(adreno::lookupGPU(gpu).takeError()))
    return createStringError(forAdreno + " does not apply to " + gpu);
  return Error::success();
}

/// Reads the input if it is MLIR. That is resumed, unless it needs the front
/// end, linking or the cache.
static Error chooseMode(const CompilerFlags &flags, std::string &text) {
  if (input.empty() || mode > Mode::Resume ||
      (mode != Mode::Resume && !hasMLIRExtension(input)))
    return Error::success();
  if (Error error = readFile(input).moveInto(text))
    return error;
  if (mode.getNumOccurrences() && mode != Mode::Resume)
    return Error::success();
  bool needsCompiler =
      !mode.getNumOccurrences() &&
      (!linked.empty() ||
       errorToBool(flags.refuse({FlagGroup::Cache, FlagGroup::Override}, "")));
  mode = needsCompiler || isUpstreamMLIR(text) ? Mode::Compile : Mode::Resume;
  return Error::success();
}

static Error run(const CompilerFlags &flags) {
  std::string mlir;
  if (Error error = chooseMode(flags, mlir))
    return error;
  if (Error error = checkFlags(flags))
    return error;
  if (!emit.getNumOccurrences() && mode == Mode::Assemble)
    emit = Format::Binary;
  if (emit == Format::Binary && outputPath == "-" && outs().is_displayed())
    return createStringError("not writing binary to a terminal; use -o FILE");

  Job job{.flags = flags,
          .input = input,
          .text = std::move(mlir),
          .linked = linked,
          .targetEnv = targetEnv,
          .format = emit,
          .stopAfter = stopAfter,
          .withSource = withSource,
          .binning = binning,
          .splitInput = splitInput,
          .verifyDiagnostics = verifyDiagnostics};
  for (const auto *list : {std::addressof(defines), std::addressof(folders)})
    for (StringRef value : *list)
      job.preprocessorFlags.push_back(("-" + list->ArgStr + value).str());
  std::string turnipHash;
  if (Error error = readTargetFlags(job, turnipHash))
    return error;
  if (mode == Mode::Compile || mode == Mode::Import)
    if (Error error = readPipelineFiles(input, job.options.target))
      return error;
  if (Error error = readShaderFlags(job.shader))
    return error;
  for (StringRef text : specs)
    if (Error error = parseSpecialization(text).moveInto(
            job.specializations.emplace_back()))
      return error;
  Output output = actions[unsigned(mode.getValue())](job);
  if (!output)
    return output.takeError();
  if (!turnipHash.empty() && mode == Mode::Compile && stopAfter.empty() &&
      emit == Format::Assembly && !withSource)
    *output += "; Turnip looks for " + turnipHash + ".asm\n";
  if (Error error = flags.finish())
    return error;
  return writeFile(outputPath, *output);
}

int main(int argc, char **argv) {
  InitLLVM init(argc, argv);
  CompilerFlags flags;
  flags.parse(argc, argv, "Compiles shaders to GPU machine code\n", category);
  Error error = run(flags);
  if (error.isA<ReportedError>())
    return errorToBool(std::move(error));
  return error ? reportError("ir3-translate", std::move(error)) : 0;
}
