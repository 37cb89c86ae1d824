//===- Flags.cpp - The command line that all tools share ------------------===//

#include "Compiler/Flags.h"

#include "Compiler/Backend.h"
#include "Compiler/Registration.h"
#include "Compiler/RewriteFlags.h"
#include "Support/Files.h"
#include "Support/Tool.h"

#include "Shader/Kernel.h"
#include "mlir/IR/AsmState.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Support/Timing.h"
#include "llvm/Support/CommandLine.h"

#include <mutex>

using namespace llvm;
using namespace ir3;

struct CompilerFlags::Impl {
  cl::OptionCategory target{"Target options"};
  cl::opt<std::string> gpu{"gpu", cl::value_desc("NAME"),
                           cl::desc("The GPU to compile for, or its chip id"),
                           cl::cat(target)};
  cl::list<std::string> features{"gpu-feature", cl::value_desc("-NAME"),
                                 cl::desc("Turn off a feature of the GPU"),
                                 cl::cat(target)};
  cl::opt<std::string> level{"O", cl::Prefix, cl::value_desc("LEVEL"),
                             cl::desc("-O0 to -O3 (default: -O2)"),
                             cl::cat(target)};
  cl::list<std::string> settings{
      "target-option", cl::value_desc("NAME[=VALUE]"),
      cl::desc("Describe the driver or the pipeline"), cl::cat(target)};
  cl::opt<std::string> waveSize{
      "wave-size", cl::value_desc("N"),
      cl::desc("The number of lanes that a wave must have"), cl::cat(target)};
  cl::opt<std::string> workgroupSize{
      "workgroup-size", cl::value_desc("X[,Y[,Z]]"),
      cl::desc("The group size of a kernel (default: left to the dispatch)"),
      cl::cat(target)};
  cl::list<std::string> kernel{
      "cl-", cl::AlwaysPrefix, cl::value_desc("OPTION"),
      cl::desc("A build option of OpenCL, such as -cl-fast-relaxed-math"),
      cl::cat(target)};
  cl::opt<std::string> abi{
      "abi", cl::value_desc("NAME"),
      cl::desc("The program that drives the GPU (default: vulkan)"),
      cl::cat(target)};
  cl::opt<std::string> layout{
      "layout", cl::value_desc("FILE"),
      cl::desc("The pipeline layout, as JSON (default: reflected)"),
      cl::cat(target)};
  cl::list<std::string> debug{
      "ir3-debug", cl::value_desc("SWITCH,..."),
      cl::desc("Debug switches, such as disasm or optmsgs"), cl::cat(target)};

  cl::OptionCategory pipeline{"Pipeline options"};
  cl::opt<bool> check{
      "check",
      cl::desc("Verify after every pass; check allocation and the code"),
      cl::cat(pipeline)};
  cl::list<std::string> passPlugins{"load-pass-plugin", cl::value_desc("FILE"),
                                    cl::desc("Load passes from a plugin"),
                                    cl::cat(pipeline)};
  cl::list<std::string> dialectPlugins{
      "load-dialect-plugin", cl::value_desc("FILE"),
      cl::desc("Load dialects from a plugin"), cl::cat(pipeline)};
  cl::list<std::string> rules{"rules", cl::value_desc("FILE"),
                              cl::desc("Load algebraic rules"),
                              cl::cat(pipeline)};
  cl::list<std::string> before{"insert-before", cl::value_desc("STEP=PASSES"),
                               cl::desc("Run more passes before a step"),
                               cl::cat(pipeline)};
  cl::list<std::string> after{"insert-after", cl::value_desc("STEP=PASSES"),
                              cl::desc("Run more passes after a step"),
                              cl::cat(pipeline)};
  cl::list<std::string> instead{"replace-pass", cl::value_desc("STEP=PASSES"),
                                cl::desc("Run other passes in place of a step"),
                                cl::cat(pipeline)};
  cl::list<std::string> disabled{
      "disable-pass", cl::CommaSeparated, cl::value_desc("STEP,..."),
      cl::desc("Leave out optional steps"), cl::cat(pipeline)};
  RewriteFlags rewrites{pipeline};

  cl::OptionCategory stored{"Cache options"};
  cl::opt<std::string> cache{"cache-dir", cl::value_desc("DIR"),
                             cl::desc("Keep finished programs here"),
                             cl::cat(stored)};
  cl::opt<uint64_t> cacheSize{
      "cache-size", cl::value_desc("BYTES"),
      cl::init(CompilerOptions().cacheMaxBytes),
      cl::desc("The most that the cache holds (default: 256 MiB)"),
      cl::cat(stored)};
  cl::opt<std::string> overrides{
      "override-dir", cl::value_desc("DIR"),
      cl::desc("Take shaders' code from the assembly files here"),
      cl::cat(stored)};

  cl::OptionCategory instrumentation{"MLIR options"};
  SmallVector<const cl::Option *> instruments;

  const cl::Option *findGiven(FlagGroup group) const;

  Error readTarget(TargetOptions &options) const;
};

CompilerFlags::CompilerFlags() : impl(std::make_unique<Impl>()) {}
CompilerFlags::~CompilerFlags() = default;

void CompilerFlags::parse(int argc, char **argv, StringRef overview,
                          cl::OptionCategory &category) {
  // The options that take a pass's name must be created after the passes.
  registerPasses();
  mlir::registerAsmPrinterCLOptions();
  mlir::registerPassManagerCLOptions();
  mlir::registerDefaultTimingManagerCLOptions();
  for (auto &[name, option] : cl::getRegisteredOptions())
    if (name.starts_with("mlir-print-ir") || name.starts_with("mlir-timing") ||
        name.starts_with("mlir-pass-pipeline") ||
        name == "mlir-print-debuginfo") {
      option->addCategory(impl->instrumentation);
      if (name != "mlir-print-debuginfo")
        impl->instruments.push_back(option);
    }
  // These two list every pass as a possible value.
  for (StringRef name : {"mlir-print-ir-before", "mlir-print-ir-after"})
    cl::getRegisteredOptions().lookup(name)->setHiddenFlag(cl::Hidden);

  cl::HideUnrelatedOptions({&category, &impl->target, &impl->pipeline,
                            &impl->stored, &impl->instrumentation});
  prepareTool();
  cl::ParseCommandLineOptions(argc, argv, overview);
}

const cl::Option *CompilerFlags::Impl::findGiven(FlagGroup group) const {
  auto among = [](const auto &...flags) {
    const cl::Option *given = nullptr;
    ((given = flags.getNumOccurrences() ? std::addressof(flags) : given), ...);
    return given;
  };
  switch (group) {
  case FlagGroup::GPU:
    return among(gpu);
  case FlagGroup::Features:
    return among(features, abi);
  case FlagGroup::Target:
    return among(level, waveSize, workgroupSize, kernel, settings, layout,
                 debug);
  case FlagGroup::Check:
    return among(check);
  case FlagGroup::Plugins:
    return among(passPlugins, dialectPlugins);
  case FlagGroup::Steps:
    return among(rules, before, after, instead, disabled);
  case FlagGroup::Instruments:
    for (const cl::Option *flag : instruments)
      if (flag->getNumOccurrences())
        return flag;
    return nullptr;
  case FlagGroup::Rewrites:
    return rewrites.findGiven();
  case FlagGroup::Cache:
    return among(cache, cacheSize);
  case FlagGroup::Override:
    return among(overrides);
  }
  llvm_unreachable("unknown group");
}

Error CompilerFlags::refuse(ArrayRef<FlagGroup> groups,
                            const Twine &mode) const {
  for (FlagGroup group : groups)
    if (const cl::Option *flag = impl->findGiven(group))
      return createStringError((flag->ArgStr.size() == 1 ? "-" : "--") +
                               flag->ArgStr + " does not apply to " + mode);
  return Error::success();
}

Error CompilerFlags::allowOnly(ArrayRef<FlagGroup> groups,
                               const Twine &mode) const {
  SmallVector<FlagGroup> others;
  for (unsigned group = 0; group <= unsigned(FlagGroup::Override); ++group)
    if (!is_contained(groups, FlagGroup(group)))
      others.push_back(FlagGroup(group));
  return refuse(others, mode);
}

/// Each ABI but Vulkan's is a flag of some back end.
static Error setABI(TargetOptions &options, StringRef name) {
  SmallVector<StringRef> known = {"vulkan"};
  for (const Backend *backend : getBackends())
    for (StringRef abi : backend->getABIs()) {
      known.push_back(abi);
      options.set({.name = abi}, abi == name);
    }
  if (!is_contained(known, name))
    return createStringError("unknown ABI '" + name + "'; expected " +
                             join(known, " or "));
  return Error::success();
}

static Error setWorkgroupSize(TargetOptions &options, StringRef text) {
  StringRef rest = text;
  for (StringRef side : {"width", "height", "depth"}) {
    StringRef number =
        rest.empty() && side != "width" ? "1" : rest.split(',').first;
    rest = rest.split(',').second;
    if (Error error = setTargetOption(
            options, ("workgroup_" + side + "=" + number).str()))
      return error;
  }
  if (!rest.empty() || !options.workgroupWidth)
    return createStringError(
        "--workgroup-size takes one to three sizes, not '" + text + "'");
  return Error::success();
}

Error CompilerFlags::Impl::readTarget(TargetOptions &options) const {
  if (workgroupSize.getNumOccurrences())
    if (Error error = setWorkgroupSize(options, workgroupSize))
      return error;
  for (const std::string &name : kernel)
    if (!applyKernelFlag(options, "-cl-" + name))
      return createStringError(
          "-cl-" + name + " is not a build option that this compiler takes");
  if (gpu.getNumOccurrences() && isDigit(gpu[0])) {
    if (Error error = setTargetOption(options, "chip_id=" + gpu))
      return error;
  } else if (gpu.getNumOccurrences()) {
    options.gpu = gpu;
  }
  if (waveSize.getNumOccurrences())
    if (Error error = setTargetOption(options, "subgroup_size=" + waveSize))
      return error;
  if (!features.empty())
    options.features = join(features, ",");
  if (level.getNumOccurrences() &&
      errorToBool(setTargetOption(options, "opt_level=" + level)))
    return createStringError("unknown level -O" + level +
                             "; expected -O0 to -O3");
  if (abi.getNumOccurrences())
    if (Error error = setABI(options, abi))
      return error;
  for (StringRef setting : settings)
    if (Error error = setTargetOption(options, setting))
      return error;
  if (layout.getNumOccurrences()) {
    Expected<std::string> text = readFile(layout);
    if (!text)
      return text.takeError();
    if (Error error =
            parsePipelineLayout(*text, layout).moveInto(options.layout))
      return error;
  }
  return Error::success();
}

static Error readInsertions(const cl::list<std::string> &flag,
                            PassInsertion::Side side,
                            CompilerOptions &options) {
  for (StringRef text : flag) {
    auto [anchor, passes] = text.split('=');
    if (passes.empty())
      return createStringError("--" + flag.ArgStr +
                               " takes STEP=PASSES, not '" + text + "'");
    options.insertions.push_back({side, anchor.str(), passes.str()});
  }
  return Error::success();
}

Expected<CompilerOptions>
CompilerFlags::getOptions(TargetOptions target) const {
  if (impl->cacheSize.getNumOccurrences() && !impl->cache.getNumOccurrences())
    return createStringError("--cache-size needs --cache-dir");
  CompilerOptions options{.target = std::move(target)};
  options.passPlugins = impl->passPlugins;
  options.dialectPlugins = impl->dialectPlugins;
  options.disabledPasses = impl->disabled;
  options.check = impl->check;
  options.rewriteWatcher = impl->rewrites.getWatcher();
  options.cacheDirectory = impl->cache;
  options.cacheMaxBytes = impl->cacheSize;
  options.overrideDirectory = impl->overrides;
  // A plugin may bring the back end.
  if (Error error = loadPlugins(options))
    return error;
  if (Error error = impl->readTarget(options.target))
    return error;
  if (Error error = addRuleFiles(options, impl->rules))
    return error;
  if (Error error = setDebugSwitches(options, join(impl->debug, ",")))
    return error;
  if (Error error = getFeatures(options.target).takeError())
    return error;
  if (Error error =
          readInsertions(impl->before, PassInsertion::Side::Before, options))
    return error;
  if (Error error =
          readInsertions(impl->after, PassInsertion::Side::After, options))
    return error;
  if (Error error =
          readInsertions(impl->instead, PassInsertion::Side::Instead, options))
    return error;

  options.log = [](StringRef text) {
    static std::mutex mutex;
    std::lock_guard lock(mutex);
    errs() << text;
  };
  if (impl->findGiven(FlagGroup::Instruments))
    options.configurePassManager = [](mlir::PassManager &manager) {
      // This fails only for a context with threads, and ours have none.
      (void)mlir::applyPassManagerCLOptions(manager);
      mlir::applyDefaultTimingPassManagerCLOptions(manager);
    };
  return options;
}

std::vector<std::string> CompilerFlags::getKernelFlags() const {
  std::vector<std::string> flags;
  for (const std::string &name : impl->kernel)
    flags.push_back("-cl-" + name);
  return flags;
}

CompilerOptions CompilerFlags::getPlugins() const {
  return {.passPlugins = impl->passPlugins,
          .dialectPlugins = impl->dialectPlugins};
}

Error CompilerFlags::finish() const { return impl->rewrites.finish(); }

bool CompilerFlags::namesGPU() const { return impl->gpu.getNumOccurrences(); }
