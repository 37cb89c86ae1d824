//===- ir3-stats.cpp - Measure a set of shaders, and compare --------------===//

#include "Compare.h"
#include "Measure.h"
#include "SideBySide.h"

#include "Compiler/Flags.h"
#include "Support/Files.h"
#include "Support/MLIRSource.h"
#include "Support/Tool.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/StringSaver.h"

#include <cmath>

using namespace llvm;
using namespace ir3;
using namespace ir3::stats;

static cl::OptionCategory category("ir3-stats options");

static cl::list<std::string> inputs(cl::Positional, cl::OneOrMore,
                                    cl::desc("DIR... | --compare OLD NEW"),
                                    cl::cat(category));
static cl::opt<std::string> outputPath("o", cl::value_desc("FILE"),
                                       cl::desc("Write here"), cl::init("-"),
                                       cl::cat(category));
static cl::opt<unsigned>
    threads("j", cl::Prefix, cl::value_desc("N"), cl::init(1),
            cl::desc("Compile on N threads; 0 is one for each core"),
            cl::cat(category));
static cl::opt<unsigned>
    timedRuns("time", cl::value_desc("N"), cl::cat(category),
              cl::desc("Fill compile_us with the least of N more compiles"));
static cl::opt<std::string>
    only("only", cl::value_desc("TABLE"), cl::cat(category),
         cl::desc("Compile only the shaders that this table has"));

static cl::opt<bool>
    withSources("sources", cl::cat(category),
                cl::desc("Also compile the sources below each folder"));
static cl::list<std::string> defines("D", cl::Prefix,
                                     cl::value_desc("NAME[=VALUE]"),
                                     cl::desc("Define a macro for sources"),
                                     cl::cat(category));
static cl::list<std::string>
    folders("I", cl::Prefix, cl::value_desc("DIR"),
            cl::desc("Look here for the files that a source includes"),
            cl::cat(category));
static cl::opt<std::string>
    targetEnv("target-env", cl::value_desc("ENV"), cl::cat(category),
              cl::init(FrontEndOptions().targetEnv),
              cl::desc("What sources are compiled for (default: vulkan1.3)"));
static cl::opt<std::string>
    entry("entry", cl::value_desc("NAME"), cl::cat(category),
          cl::desc("Only this entry point (default: all, or main for HLSL)"));

static cl::opt<bool> comparing("compare",
                               cl::desc("Compare two tables, or two shaders"),
                               cl::cat(category));
static cl::opt<std::string>
    versus("versus", cl::value_desc("FLAGS"), cl::cat(category),
           cl::desc("Compare a shader with itself, or with a second one, under "
                    "these further flags"));
static cl::list<std::string>
    metrics("metric", cl::CommaSeparated, cl::value_desc("COLUMN,..."),
            cl::desc("The columns to examine closely (default: instrs)"),
            cl::cat(category));
static cl::list<std::string>
    stages("stage", cl::CommaSeparated, cl::value_desc("STAGE,..."),
           cl::desc("Compare only shaders of these stages"), cl::cat(category));
static cl::opt<unsigned>
    worstCases("worst", cl::value_desc("N"), cl::cat(category),
               cl::init(CompareOptions().worstCases),
               cl::desc("How many of the worst shaders to name (default: 5)"));
static cl::opt<double> threshold(
    "threshold", cl::value_desc("PERCENT"), cl::cat(category),
    cl::desc(
        "Fail if a metric's mean gets this much worse, or a shader is lost"));

static Error compareTables() {
  if (inputs.size() != 2)
    return createStringError("--compare takes two tables, OLD and NEW");
  CompareOptions options{.stages = stages, .worstCases = worstCases};
  if (!metrics.empty())
    options.metrics = metrics;
  for (StringRef stage : stages)
    if (Error error = parseStage(stage).takeError())
      return error;
  if (!std::isfinite(threshold))
    return createStringError("--threshold must be a number");
  if (threshold.getNumOccurrences())
    options.threshold = threshold;

  Table before, after;
  if (Error error = Table::read(inputs[0]).moveInto(before))
    return error;
  if (Error error = Table::read(inputs[1]).moveInto(after))
    return error;
  std::string report;
  raw_string_ostream os(report);
  Error verdict = compare(before, after, options, os);
  if (report.empty())
    return verdict;
  return joinErrors(writeFile(outputPath, report), std::move(verdict));
}

static Expected<std::unique_ptr<Compiler>>
createCompiler(const CompilerFlags &flags) {
  Expected<CompilerOptions> options = flags.getOptions();
  if (!options)
    return options.takeError();
  if (timedRuns) {
    if (Error error = flags.refuse(FlagGroup::Rewrites, "--time"))
      return error;
    options->cacheDirectory.clear();
  }
  return Compiler::create(*options);
}

static MeasureOptions getMeasureOptions(const CompilerFlags &flags) {
  MeasureOptions options{.threads = threads,
                         .timedRuns = timedRuns,
                         .frontEnd = {.targetEnv = targetEnv, .entry = entry}};
  options.frontEnd.kernelFlags = flags.getKernelFlags();
  // A later definition replaces an earlier one, which --versus relies on.
  std::map<StringRef, StringRef> macros;
  for (StringRef macro : defines)
    macros[macro.split('=').first] = macro;
  for (StringRef macro : make_second_range(macros))
    options.frontEnd.preprocessorFlags.push_back("-D" + macro.str());
  for (const std::string &folder : folders)
    options.frontEnd.preprocessorFlags.push_back("-I" + folder);
  return options;
}

static Expected<std::string> measureOne(const CompilerFlags &flags,
                                        const std::string &path) {
  Expected<std::unique_ptr<Compiler>> compiler = createCompiler(flags);
  if (!compiler)
    return compiler.takeError();
  Measurement result =
      measure(**compiler, ShaderFile{path, path}, getMeasureOptions(flags));
  if (result.failures)
    return createStringError(path + " did not compile");
  return result.table;
}

static Error compareShaders(const CompilerFlags &flags) {
  std::vector<std::string> paths = inputs;
  if (paths.size() > 2 || (paths.size() == 1 && versus.empty()))
    return createStringError("compare two shaders, or one with --versus=FLAGS");
  Expected<std::string> before = measureOne(flags, paths.front());
  if (!before)
    return before.takeError();

  // These are read as if they ended the command line.
  std::string further = versus;
  BumpPtrAllocator allocator;
  StringSaver saver(allocator);
  SmallVector<const char *> arguments = {"ir3-stats", paths.back().c_str()};
  cl::TokenizeGNUCommandLine(further, saver, arguments);
  if (!cl::ParseCommandLineOptions(arguments.size(), arguments.data(), "",
                                   &errs()) ||
      inputs.size() != paths.size() + 1)
    return createStringError("--versus takes only flags, not '" + further +
                             "'");
  Expected<std::string> after = measureOne(flags, paths.back());
  if (!after)
    return after.takeError();
  Expected<std::string> text = printSideBySide(*before, *after, further);
  if (!text)
    return text.takeError();
  if (Error error = writeFile(outputPath, *text))
    return error;
  return flags.finish();
}

static Error measureShaders(const CompilerFlags &flags) {
  Expected<std::unique_ptr<Compiler>> compiler = createCompiler(flags);
  if (!compiler)
    return compiler.takeError();
  Expected<std::vector<ShaderFile>> shaders = findShaders(inputs, withSources);
  if (!shaders)
    return shaders.takeError();
  MeasureOptions options = getMeasureOptions(flags);
  Table chosen;
  if (!only.empty()) {
    if (Error error = Table::read(only).moveInto(chosen))
      return error;
    options.only = &chosen;
    erase_if(*shaders, [&](const ShaderFile &shader) {
      return !chosen.hasFile(shader.name);
    });
  }

  Measurement result = measure(**compiler, *shaders, options);
  if (!result.shaders)
    return createStringError(only + " has none of the shaders");
  if (Error error = writeFile(outputPath, result.table))
    return error;
  if (Error error = flags.finish())
    return error;
  if (!result.failures)
    return Error::success();
  return createStringError("%u of %u shaders did not compile (%u unsupported)",
                           result.failures, result.shaders, result.unsupported);
}

static Error run(const CompilerFlags &flags) {
  const cl::Option *forComparing[] = {
      std::addressof(metrics), std::addressof(stages), &worstCases, &threshold};
  const cl::Option *forMeasuring[] = {&timedRuns,
                                      &only,
                                      &threads,
                                      &withSources,
                                      std::addressof(defines),
                                      std::addressof(folders),
                                      &targetEnv,
                                      &entry};
  if (versus.getNumOccurrences() ||
      (comparing && all_of(inputs, [](StringRef path) {
         return isSourceName(path) || path.ends_with(".spv") ||
                hasMLIRExtension(path);
       }))) {
    const cl::Option *forFolders[] = {&only, &threads, &withSources};
    for (const cl::Option *flag :
         concat<const cl::Option *>(forComparing, forFolders))
      if (flag->getNumOccurrences())
        return createStringError(
            (flag->ArgStr.size() == 1 ? "-" : "--") + flag->ArgStr +
            " does not apply when single shaders are compared");
    return compareShaders(flags);
  }
  for (const cl::Option *flag :
       comparing ? ArrayRef(forMeasuring) : ArrayRef(forComparing))
    if (flag->getNumOccurrences())
      return createStringError(
          (flag->ArgStr.size() == 1 ? "-" : "--") + flag->ArgStr +
          (comparing ? " does not apply to" : " needs") + " --compare");
  if (!comparing)
    return measureShaders(flags);
  if (Error error = flags.allowOnly({}, "--compare"))
    return error;
  return compareTables();
}

int main(int argc, char **argv) {
  InitLLVM init(argc, argv);
  CompilerFlags flags;
  flags.parse(argc, argv,
              "Prints statistics for shaders and folders of them, or "
              "compares two such tables or two shaders\n",
              category);
  Error error = run(flags);
  return error ? reportError("ir3-stats", std::move(error)) : 0;
}
