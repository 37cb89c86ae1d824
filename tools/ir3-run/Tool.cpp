//===- Tool.cpp - The command line of ir3-run -----------------------------===//

#include "Against/Flags.h"
#include "Bisect.h"
#include "Cases.h"
#include "HeatMap.h"
#include "Interpreted.h"

#include "Compiler/Backend.h"
#include "Compiler/Flags.h"
#include "Execution/Simulator/Bifrost.h"
#include "ISA/Bifrost/GPU.h"
#include "Support/Files.h"
#include "Support/Tool.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace ir3;
using namespace ir3::run;
using namespace ir3::exec::amber;

static constexpr StringLiteral toolName = "ir3-run";
static constexpr int exitUnsupported = 77;

namespace {
enum class Level : uint8_t { MachineCode, NIR, LLVM, Vulkan };

struct Dump {
  const Buffer *buffer;
  StringRef path;
};

/// What a job gathers as it runs.
struct Reports {
  exec::Counts counts;
  exec::BifrostCounts bifrostCounts;
  HeatMaps heatMaps;
};
} // namespace

static cl::OptionCategory &category = getToolCategory();

static cl::opt<std::string> input(
    cl::Positional,
    cl::desc(
        "SCRIPT | CASE.json | SHADER --against=... | FOLDER --against=..."),
    cl::Required, cl::cat(category));
static cl::opt<Level> level(
    "level", cl::desc("What executes"), cl::cat(category),
    cl::values(clEnumValN(Level::MachineCode, "ir3",
                          "Machine code, in the simulator (default)"),
               clEnumValN(Level::NIR, "nir", "nir, in the interpreter"),
               clEnumValN(Level::LLVM, "llvm",
                          "Compute shaders, through LLVM on this machine"),
               clEnumValN(Level::Vulkan, "vulkan",
                          "SPIR-V, on the installed Vulkan driver")));
static cl::opt<std::string>
    through("through", cl::value_desc("STEP"), cl::cat(category),
            cl::init("lower"),
            cl::desc("With --level=nir, the last step to run, or 'import' "
                     "(default: all on nir)"));
static cl::opt<bool>
    bisectPasses("bisect", cl::cat(category),
                 cl::desc("Name the first pass and the rewrite at fault"));
static cl::opt<std::string>
    programs("programs", cl::value_desc("FILE"), cl::cat(category),
             cl::desc("Simulate these programs instead of compiling"));
static cl::list<std::string>
    shaders("shader", cl::value_desc("[NAME=]FILE"), cl::cat(category),
            cl::desc("Run this file in place of one of the script's shaders"));
static cl::opt<bool>
    printCounts("counts", cl::cat(category),
                cl::desc("Print counts of what was executed, as JSON"));
static cl::opt<std::string>
    trace("trace", cl::ValueOptional, cl::value_desc("LANE"), cl::cat(category),
          cl::desc("Print what one invocation of each stage executes "
                   "(default: the first)"));
static cl::opt<std::string>
    heatMap("heat-map", cl::value_desc("DIR"), cl::cat(category),
            cl::desc("Write each shader's HTML report, with executed counts"));
static cl::opt<bool> noLink(
    "no-link", cl::cat(category),
    cl::desc("Leave the varyings as declared, as heat maps and overrides do"));
static cl::opt<uint64_t>
    stepLimit("step-limit", cl::value_desc("N"), cl::cat(category),
              cl::init(exec::SimulatorOptions().stepLimit),
              cl::desc("The most instructions that a workgroup may run"));
static cl::list<std::string>
    dumps("dump", cl::value_desc("BUFFER=FILE"), cl::cat(category),
          cl::desc("Write a buffer's bytes, or an image to a .png file"));

static cl::opt<std::string>
    targetEnv("target-env", cl::value_desc("ENV"), cl::cat(category),
              cl::desc("For shaders without a TARGET_ENV, such as spv1.3"));
static cl::opt<bool> debugInfo("g", cl::cat(category),
                               cl::desc("Compile with debug information"));
static cl::list<std::string>
    optimizerFlags("spirv-opt", cl::value_desc("FLAG"), cl::cat(category),
                   cl::desc("Run spirv-opt on each shader, such as with -O"));
static cl::opt<std::string>
    spirvCache("spirv-cache", cl::value_desc("DIR"), cl::cat(category),
               cl::desc("Keep the SPIR-V of GLSL and assembly here"));

static cl::opt<unsigned>
    slack("buffer-slack", cl::value_desc("BYTES"), cl::cat(category),
          cl::desc("Let a case's kernels run this far past each buffer"));

static Error replaceShader(Script &script, StringRef text) {
  auto [name, path] = text.split('=');
  auto shader = find_if(script.shaders, [&](const Shader &candidate) {
    return candidate.name == name;
  });
  if (path.empty() || shader == script.shaders.end()) {
    if (script.shaders.size() != 1)
      return createStringError(
          "--shader takes NAME=FILE, with one of these names: " +
          join(map_range(script.shaders, std::mem_fn(&Shader::name)), ", "));
    shader = script.shaders.begin();
    path = text;
  }
  return readShaderSource(path).moveInto(shader->source);
}

static Expected<std::vector<Dump>> getDumps(const Script &script) {
  std::vector<Dump> result;
  for (StringRef text : dumps) {
    auto [name, path] = text.split('=');
    if (path.empty())
      return createStringError("--dump takes BUFFER=FILE, not '" + text + "'");
    result.push_back({script.findBuffer(name), path});
    if (!result.back().buffer)
      return createStringError("--dump: " + script.fileName +
                               " has no buffer named '" + name + "'");
  }
  return result;
}

static Error write(const Runner &runner, const Dump &dump) {
  if (!dump.path.ends_with_insensitive(".png"))
    return writeFile(dump.path, toStringRef(runner.getContents(*dump.buffer)));
  Expected<std::string> image = runner.getPNG(*dump.buffer);
  return image ? writeFile(dump.path, *image) : image.takeError();
}

static Error checkSharedFlags(const CompilerFlags &flags) {
  using enum FlagGroup;
  if (!programs.empty())
    return flags.allowOnly({GPU, Check}, "--programs");
  if (bisectPasses)
    return flags.refuse({Rewrites, Cache}, "--bisect");
  if (!heatMap.empty())
    return flags.refuse(Cache, "--heat-map");
  switch (level) {
  case Level::MachineCode:
    return Error::success();
  case Level::NIR:
    return flags.refuse({Cache, Override}, "--level=nir");
  case Level::LLVM:
    return flags.allowOnly({GPU, Features, Check}, "--level=llvm");
  case Level::Vulkan:
    if (stepLimit.getNumOccurrences())
      return createStringError("--step-limit does not apply to --level=vulkan");
    return flags.allowOnly({GPU, Features}, "--level=vulkan");
  }
  llvm_unreachable("unknown level");
}

static Error readFlags(Job &job, const CompilerFlags &flags, Reports &reports) {
  job.simulator.counts = &reports.counts;
  job.simulator.bifrostCounts = &reports.bifrostCounts;
  if (!heatMap.empty())
    job.heatMaps = &reports.heatMaps;

  job.frontEnd.targetEnv =
      targetEnv.empty() ? job.script.getDefaultTargetEnv() : targetEnv;
  job.frontEnd.lineInfo = debugInfo || !heatMap.empty();
  job.frontEnd.optimizerFlags = optimizerFlags;
  job.frontEnd.cacheDirectory = spirvCache;
  job.frontEnd.kernelFlags = flags.getKernelFlags();

  job.simulator.stepLimit = stepLimit;
  if (trace.getNumOccurrences())
    job.simulator.trace.stream = &outs();
  if (!trace.empty() &&
      StringRef(trace).getAsInteger(10, job.simulator.trace.lane))
    return createStringError(
        "--trace takes the number of an invocation, not '" + trace + "'");

  if (level != Level::MachineCode &&
      (printCounts || trace.getNumOccurrences() || !programs.empty()))
    return createStringError(
        "--counts, --trace and --programs apply only to --level=ir3");
  if (level != Level::NIR && through.getNumOccurrences())
    return createStringError("--through applies only to --level=nir");
  if (bisectPasses &&
      (level.getNumOccurrences() || printCounts || trace.getNumOccurrences() ||
       !programs.empty() || !dumps.empty() || !heatMap.empty()))
    return createStringError("--bisect goes with none of --level, --counts, "
                             "--trace, --programs, --dump and --heat-map");
  if (noLink && !programs.empty())
    return createStringError("--no-link does not apply to --programs");
  if (!shaders.empty() && !programs.empty())
    return createStringError("--shader does not apply to --programs");
  if (Error error = checkSharedFlags(flags))
    return error;
  if (Error error = flags.getOptions().moveInto(job.compiler))
    return error;
  job.frontEnd.cacheMaxBytes = job.compiler.cacheMaxBytes;
  job.link.optimizesVaryings =
      !noLink && heatMap.empty() && job.compiler.overrideDirectory.empty();
  if (!heatMap.empty() && (level != Level::MachineCode || !programs.empty() ||
                           !job.compiler.overrideDirectory.empty()))
    return createStringError("--heat-map needs code that is compiled from the "
                             "script, at --level=ir3");
  return Error::success();
}

static EngineOrError createEngine(const Job &job, const CompilerFlags &flags,
                                  EngineFactory createHostEngine) {
  const TargetOptions &target = job.compiler.target;
  if (!programs.empty())
    return createReadyMadeEngine(
        job, programs,
        flags.namesGPU() ? std::optional<StringRef>(target.gpu) : std::nullopt);
  if (Error error =
          checkRequirements(job.script, cantFail(getFeatures(target))))
    return error;
  if (level == Level::Vulkan)
    return createVulkanEngine(job);
  if (level == Level::LLVM)
    return createHostEngine(job);
  if (level == Level::NIR)
    return InterpretedEngine::create(job, through);
  return createMachineCodeEngine(job);
}

/// Writes the pages and the counts, which are wanted after a failure too.
static Error finish(const Job &job, const CompilerFlags &flags, Error outcome) {
  if (job.heatMaps)
    outcome = joinErrors(std::move(outcome), job.heatMaps->write(heatMap));
  // Ready-made programs need no --gpu.
  bool isBifrost = job.simulator.bifrostCounts->warps ||
                   bifrost::findGPU(job.compiler.target.gpu);
  if (printCounts)
    outs() << formatv("{0:2}\n", isBifrost
                                     ? toJSON(*job.simulator.bifrostCounts)
                                     : toJSON(*job.simulator.counts));
  return joinErrors(std::move(outcome), flags.finish());
}

static Error runOnGeneratedInputs(const CompilerFlags &flags,
                                  ArrayRef<char *> arguments) {
  bool isFolder = sys::fs::is_directory(input);
  const cl::Option *forScripts[] = {&level, &through, std::addressof(shaders),
                                    std::addressof(dumps)};
  const cl::Option *forOne[] = {&bisectPasses, &printCounts, &heatMap, &trace,
                                &programs};
  for (const cl::Option *flag : forScripts)
    if (flag->getNumOccurrences())
      return createStringError("--" + flag->ArgStr +
                               " does not apply to --against");
  for (const cl::Option *flag : forOne)
    if (flag->getNumOccurrences() && isFolder)
      return createStringError("--" + flag->ArgStr +
                               " does not apply to a folder");
  if (isFolder)
    if (Error error = flags.refuse(FlagGroup::Rewrites, "a folder"))
      return error;

  Script none;
  Job job{none};
  Reports reports;
  if (Error error = readFlags(job, flags, reports))
    return error;
  job.frontEnd.lineInfo = true;
  std::optional<exec::ProgramFile> substitutes;
  if (!programs.empty()) {
    if (Error error = readPrograms(job, programs, job.compiler.target.gpu)
                          .moveInto(substitutes))
      return error;
    job.substitutes = &*substitutes;
    job.link.optimizesVaryings = false;
  }
  // Generated inputs cannot place a kernel's local arguments.
  TargetOptions &target = job.compiler.target;
  if (!target.localArgumentBytes)
    target.localArgumentBytes = 2048;
  target.noGlobalOffset = true;
  if (targetEnv.empty())
    job.frontEnd.targetEnv = FrontEndOptions().targetEnv;
  return finish(job, flags, runAgainst(job, input, bisectPasses, arguments));
}

static Error runKernels(const CompilerFlags &flags, StringRef text,
                        EngineFactory createHostEngine) {
  if (!programs.empty() || !dumps.empty() || level == Level::Vulkan)
    return createStringError(
        "--programs, --dump and --level=vulkan do not apply to a case");
  Expected<exec::kernel::Case> all = exec::kernel::parseCase(text, input);
  if (!all)
    return all.takeError();
  if (slack > 65536)
    return createStringError("--buffer-slack must be at most 65536");
  if (!shaders.empty())
    all->modules = shaders;
  for (exec::kernel::Run &run : all->runs)
    for (exec::kernel::Argument &argument : run.arguments)
      if (argument.kind == KernelArgument::Kind::Buffer)
        argument.bytes += slack;
  Script none;
  Job settings{none};
  Reports reports;
  if (Error error = readFlags(settings, flags, reports))
    return error;
  if (settings.compiler.target.layout)
    return createStringError("--layout does not apply to a case");
  auto trial = [&](const Job &job, Judge judge) {
    if (bisectPasses)
      return bisect(job, judge, outs());
    EngineOrError engine = createEngine(job, flags, createHostEngine);
    return engine ? judge(**engine) : engine.takeError();
  };
  return finish(settings, flags, runCase(*all, settings, trial));
}

static Error runAsAsked(const CompilerFlags &flags,
                        EngineFactory createHostEngine,
                        ArrayRef<char *> arguments) {
  Expected<bool> isAgainst = isAgainstAsked();
  if (!isAgainst)
    return isAgainst.takeError();
  bool isCase = !*isAgainst && StringRef(input).ends_with(".json");
  if (slack.getNumOccurrences() && !isCase)
    return createStringError("--buffer-slack applies only to a case");
  if (*isAgainst)
    return runOnGeneratedInputs(flags, arguments);

  Expected<std::string> text = readText(input);
  if (!text)
    return text.takeError();
  if (isCase)
    return runKernels(flags, *text, createHostEngine);
  std::unique_ptr<Script> script;
  if (Error error = parseScript(*text, getDisplayName(input)).moveInto(script))
    return error;
  for (StringRef replacement : shaders)
    if (Error error = replaceShader(*script, replacement))
      return error;

  Job job{*script};
  Reports reports;
  if (Error error = readFlags(job, flags, reports))
    return error;
  Expected<std::vector<Dump>> wanted = getDumps(*script);
  if (!wanted)
    return wanted.takeError();
  EngineOrError engine = createEngine(job, flags, createHostEngine);
  if (!engine)
    return engine.takeError();
  if (bisectPasses)
    return bisect(
        job,
        [&](Engine &candidate) {
          Runner runner(*script);
          return runScript(runner, candidate);
        },
        outs());

  // What a failed script leaves behind is the most worth seeing.
  Runner runner(*script);
  Error outcome = runScript(runner, **engine);
  for (const Dump &dump : *wanted)
    outcome = joinErrors(std::move(outcome), write(runner, dump));
  return finish(job, flags, std::move(outcome));
}

int run::runTool(int argc, char **argv, EngineFactory createHostEngine) {
  InitLLVM init(argc, argv);
  CompilerFlags flags;
  flags.parse(argc, argv,
              "Runs an AmberScript or VkScript file on a simulated Adreno or "
              "Mali GPU.\n"
              "A .json file holds runs of OpenCL kernels.\n"
              "With --against, runs a shader on generated inputs instead.\n"
              "Exits with 0 if it passes, 1 if it fails, and 77 if it needs "
              "something unsupported.\n",
              category);
  if (level == Level::LLVM && !createHostEngine)
    return runLLVMTool(argv[0], "ir3-run-llvm",
                       SmallVector<StringRef>(argv + 1, argv + argc));

  bool failed = false, unsupported = false;
  handleAllErrors(
      runAsAsked(flags, createHostEngine, ArrayRef(argv, argc)),
      [&](const ir3::UnsupportedError &error) {
        errs() << toolName << ": unsupported: " << error.getMessage() << "\n";
        unsupported = true;
      },
      [&](std::unique_ptr<ErrorInfoBase> error) {
        outs().flush();
        failed = reportError(toolName, Error(std::move(error)));
      });
  return failed ? 1 : unsupported ? exitUnsupported : 0;
}
