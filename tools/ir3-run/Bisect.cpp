//===- Bisect.cpp - Name the step that breaks a script --------------------===//
//
// While there is nir, the script is interpreted after each step. The ir3 in
// between cannot be run, so it is verified and checked after each step. If only
// the machine code is wrong, the steps that can be left out are, one at a time.
//
// The steps are tried in order rather than by halving: a later one can hide an
// earlier one's fault.
//
//===----------------------------------------------------------------------===//

#include "Interpreted.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace ir3;
using namespace ir3::run;

static Error runAfresh(const Job &job, Engine &engine) {
  exec::amber::Runner runner(job.script);
  return runScript(runner, engine);
}

static Error runMachineCode(const Job &job) {
  EngineOrError engine = createMachineCodeEngine(job);
  return engine ? runAfresh(job, **engine) : engine.takeError();
}

/// Adds the verdict, unless the script was refused rather than got wrong.
static Error blame(Error error, const Twine &verdict) {
  if (error.isA<ir3::UnsupportedError>())
    return error;
  return joinErrors(std::move(error), createStringError(verdict));
}

static Error report(raw_ostream &os, StringRef name, Error outcome,
                    StringRef success) {
  StringRef word = outcome.isA<ir3::UnsupportedError>() ? "unsupported"
                   : outcome                            ? "FAILS"
                                                        : success;
  os << formatv("{0,-32} {1}\n", name, word);
  return outcome;
}

/// The ir3 passes without which the machine code is right.
static std::vector<std::string> findSuspects(const Job &job,
                                             ArrayRef<Step> steps) {
  std::vector<std::string> suspects;
  auto tryWithout = [&](StringRef name,
                        function_ref<void(CompilerOptions &)> omit) {
    Job trial = job;
    omit(trial.compiler);
    if (!errorToBool(runMachineCode(trial)))
      suspects.push_back("'" + name.str() + "'");
  };
  auto isOnIR3 = [&](const PassInsertion &insertion) {
    return steps[cantFail(findStep(steps, insertion.anchor))].part >
           Part::Lower;
  };

  for (size_t i = 0; i != job.compiler.insertions.size(); ++i)
    if (isOnIR3(job.compiler.insertions[i]))
      tryWithout(job.compiler.insertions[i].passes,
                 [&](CompilerOptions &options) {
                   options.insertions.erase(options.insertions.begin() + i);
                 });
  for (const Step &step : steps)
    if (step.part > Part::Lower && step.level > 0 &&
        step.runsFor(job.compiler.target))
      tryWithout(step.name, [&](CompilerOptions &options) {
        options.disabledPasses.push_back(step.name);
      });
  return suspects;
}

Error run::bisect(const Job &original, raw_ostream &os) {
  Job job = original;
  job.compiler.check = true;
  job.compiler.cacheDirectory.clear();
  Expected<std::vector<Step>> steps = getPipeline(job.compiler);
  if (!steps)
    return steps.takeError();
  std::unique_ptr<InterpretedEngine> engine;
  if (Error error =
          InterpretedEngine::create(job, importStepName).moveInto(engine))
    return error;

  if (Error error =
          report(os, importStepName, runAfresh(job, *engine), "passes"))
    return blame(std::move(error), "the script fails before any pass has run: "
                                   "the fault is in it or in the importer");
  StringRef lastChange = importStepName;
  for (const Step &step : *steps) {
    if (!step.runsFor(job.compiler.target))
      continue;
    if (!step.isCheck)
      lastChange = step.name;
    engine->stopAfter = step.name;
    Error error = step.part <= Part::Lower
                      ? report(os, step.name, runAfresh(job, *engine), "passes")
                      : report(os, step.name, engine->compileThrough(step.name),
                               "verifies");
    if (error)
      return blame(std::move(error),
                   "the first pass at fault is '" + lastChange + "'");
  }

  Error error = report(os, "machine code", runMachineCode(job), "passes");
  if (!error || error.isA<ir3::UnsupportedError>())
    return error;
  std::vector<std::string> suspects = findSuspects(job, *steps);
  if (suspects.empty())
    return blame(std::move(error),
                 "the nir is right and no optional pass is at "
                 "fault, so a required pass on ir3 is");
  return blame(std::move(error), "the nir is right, and the machine code is "
                                 "right without " +
                                     join(suspects, " or "));
}
