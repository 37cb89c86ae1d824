//===- ir3-stats.cpp - Measure a set of shaders, and compare --------------===//

#include "Compare.h"
#include "Measure.h"

#include "Compiler/Flags.h"
#include "Support/Files.h"
#include "Support/Tool.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"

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

static cl::opt<bool> comparing("compare", cl::desc("Compare two tables"),
                               cl::cat(category));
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

static Expected<std::vector<ShaderFile>> chooseShaders() {
  Expected<std::vector<ShaderFile>> shaders = findShaders(inputs);
  if (!shaders || only.empty())
    return shaders;
  Expected<Table> table = Table::read(only);
  if (!table)
    return table.takeError();
  erase_if(*shaders, [&](const ShaderFile &shader) {
    return !table->hasShader(shader.name);
  });
  if (shaders->empty())
    return createStringError(only + " has none of the shaders");
  return shaders;
}

static Error measureShaders(const CompilerFlags &flags) {
  Expected<CompilerOptions> options = flags.getOptions();
  if (!options)
    return options.takeError();
  if (timedRuns) {
    if (Error error = flags.refuse(FlagGroup::Rewrites, "--time"))
      return error;
    options->cacheDirectory.clear();
  }
  Expected<std::unique_ptr<Compiler>> compiler = Compiler::create(*options);
  if (!compiler)
    return compiler.takeError();
  Expected<std::vector<ShaderFile>> shaders = chooseShaders();
  if (!shaders)
    return shaders.takeError();

  Measurement result = measure(**compiler, *shaders, {threads, timedRuns});
  if (Error error = writeFile(outputPath, result.table))
    return error;
  if (Error error = flags.finish())
    return error;
  if (!result.failures)
    return Error::success();
  return createStringError("%u of %zu shaders did not compile (%u unsupported)",
                           result.failures, shaders->size(),
                           result.unsupported);
}

static Error run(const CompilerFlags &flags) {
  const cl::Option *forComparing[] = {
      std::addressof(metrics), std::addressof(stages), &worstCases, &threshold};
  const cl::Option *forMeasuring[] = {&timedRuns, &only, &threads};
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
  flags.parse(
      argc, argv,
      "Prints statistics for every .spv or .mlir file below a folder, or "
      "compares two such tables\n",
      category);
  Error error = run(flags);
  return error ? reportError("ir3-stats", std::move(error)) : 0;
}
