//===- Bisect.cpp - Name the step that breaks a run -----------------------===//
//
// While there is nir, the shaders are interpreted after each step. ir3, and nir
// with another dialect's op in it, cannot be run, so it is only verified and
// checked. A wrong result then casts suspicion on every step since the last
// right one, and Narrow.cpp looks for a rewrite in each.
//
// The steps are tried in order rather than by halving: a later one can hide an
// earlier one's fault.
//
//===----------------------------------------------------------------------===//

#include "Bisect.h"

#include "Interpreted.h"
#include "Narrow.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace ir3;
using namespace ir3::run;

namespace {

class Bisection {
public:
  Bisection(const Job &original, Judge judge, raw_ostream &os)
      : job(original), judge(judge), os(os) {
    job.compiler.check = true;
    job.compiler.cacheDirectory.clear();
    job.frontEnd.lineInfo = true;
    job.stages = &stages;
  }

  Error run();

private:
  /// What is asked of the shaders after a step.
  enum class Test : uint8_t { Verify, Interpret, Simulate };

  Error report(StringRef name, Error outcome, StringRef success);
  Error interpret(StringRef step);
  Error simulate(const Job &trial);
  Verdict repeat(Job trial, Test test, StringRef id,
                 const Experiment &experiment);
  std::vector<std::string> findInsertions(Test test, StringRef id);
  Error conclude(Error error, std::string verdict, Test test, StringRef id,
                 Inspection inspection);
  Error blame(Error error, Test test, const Step &step);
  Error blameMachineCode(Error error);
  std::vector<std::string> findOmissions();

  Job job;
  Judge judge;
  raw_ostream &os;
  StageCache stages;
  std::vector<Step> steps;
  std::unique_ptr<InterpretedEngine> engine;
  /// The steps that have changed the IR since it last gave right results.
  std::vector<std::string> suspects;
  /// Whether the latest nir has given right results.
  bool isNIRRight = false;
};

} // namespace

Error Bisection::report(StringRef name, Error outcome, StringRef success) {
  StringRef word = outcome.isA<UnsupportedError>() ? "unsupported"
                   : outcome                       ? "FAILS"
                                                   : success;
  os << formatv("{0,-32} {1}\n", name, word);
  return outcome;
}

Error Bisection::interpret(StringRef step) {
  engine->stopAfter = step;
  engine->obstacle.clear();
  Error error = judge(*engine);
  isNIRRight = !error;
  if (isNIRRight)
    suspects.clear();
  if (engine->obstacle.empty())
    return report(step, std::move(error), "passes");
  consumeError(std::move(error));
  return report(step, Error::success(),
                "verifies; " + engine->obstacle + " cannot be interpreted");
}

Error Bisection::simulate(const Job &trial) {
  EngineOrError machine = createMachineCodeEngine(trial);
  return machine ? judge(**machine) : machine.takeError();
}

/// `id` is that of the step after which to test, since leaving out an inserted
/// step may change its name.
Verdict Bisection::repeat(Job trial, Test test, StringRef id,
                          const Experiment &experiment) {
  trial.compiler.rewriteWatcher = experiment.watcher;
  if (test == Test::Simulate)
    return errorToBool(simulate(trial)) ? Verdict::Fails : Verdict::Passes;

  // Another insertion may be anchored at one that is left out.
  auto pipeline = expectedToOptional(getPipeline(trial.compiler));
  auto index =
      pipeline ? expectedToOptional(findStep(*pipeline, id)) : std::nullopt;
  if (!index)
    return Verdict::Unknown;
  std::string step = (*pipeline)[*index].name;
  auto watched = cantFail(InterpretedEngine::create(trial, importStepName));
  watched->isBisecting = true;
  watched->stopAfter = step;
  watched->replaceModule = experiment.replaceModule;
  bool fails = errorToBool(test == Test::Verify ? watched->compileThrough(step)
                                                : judge(*watched));
  return !watched->obstacle.empty() ? Verdict::Unknown
         : fails                    ? Verdict::Fails
                                    : Verdict::Passes;
}

/// The insertions without which the test passes. Their steps become suspects.
std::vector<std::string> Bisection::findInsertions(Test test, StringRef id) {
  std::vector<std::string> found;
  for (auto [index, insertion] : enumerate(job.compiler.insertions)) {
    Job trial = job;
    trial.compiler.insertions.erase(trial.compiler.insertions.begin() + index);
    if (repeat(trial, test, id, {}) != Verdict::Passes)
      continue;
    found.push_back("'" + insertion.passes + "'");
    for (const Step &step : reverse(steps))
      if (step.isInserted && StringRef(insertion.passes).contains(step.pass) &&
          !is_contained(suspects, step.name))
        suspects.insert(suspects.begin(), step.name);
  }
  return found;
}

Error Bisection::conclude(Error error, std::string verdict, Test test,
                          StringRef id, Inspection inspection) {
  verdict += narrow(suspects, inspection, [&](const Experiment &experiment) {
    return repeat(job, test, id, experiment);
  });
  return joinErrors(std::move(error), createStringError(verdict));
}

/// Adds the verdict and the rewrites at fault, unless the shaders were refused
/// rather than got wrong. `step` is the one after which `test` failed.
Error Bisection::blame(Error error, Test test, const Step &step) {
  if (error.isA<UnsupportedError>())
    return error;
  std::string last = "'" + suspects.back() + "'";
  std::string verdict = "the first pass at fault is " + last;
  Inspection inspection = Inspection::None;
  if (suspects.size() > 1)
    verdict = "the pass at fault is one of those from '" + suspects.front() +
              "' to " + last + ", between which the IR cannot be interpreted";
  else if (step.part <= Part::Lower)
    inspection = test == Test::Verify ? Inspection::Verify : Inspection::Run;

  // A pass that drops `exact`, or makes a false promise, changes no result
  // until a later one takes it at its word.
  if (!step.isInserted)
    if (std::vector<std::string> found = findInsertions(test, step.id);
        !found.empty())
      verdict = "the pass at fault is most likely " + join(found, " or ") +
                ": the failure shows after " + last + ", but not without it";
  return conclude(std::move(error), verdict, test, step.id, inspection);
}

/// What the machine code is right without.
std::vector<std::string> Bisection::findOmissions() {
  std::vector<std::string> found = findInsertions(Test::Simulate, "");
  auto tryWithout = [&](const Twine &name, function_ref<void(Job &)> omit) {
    Job trial = job;
    omit(trial);
    if (!errorToBool(simulate(trial)))
      found.push_back(name.str());
  };
  for (const Step &step : steps)
    if (step.level > 0 && is_contained(suspects, step.name))
      tryWithout("'" + step.name + "'", [&](Job &trial) {
        trial.compiler.disabledPasses.push_back(step.name);
      });
  // The interpreter has run the stages as they are before linking.
  if (job.link.optimizesVaryings)
    tryWithout("linking",
               [](Job &trial) { trial.link.optimizesVaryings = false; });
  return found;
}

Error Bisection::blameMachineCode(Error error) {
  if (!error || error.isA<UnsupportedError>())
    return error;
  std::vector<std::string> omissions = findOmissions();
  std::string verdict =
      isNIRRight ? "the nir is right" : "the last IR could not be interpreted";
  if (!omissions.empty())
    verdict +=
        ", and the machine code is right without " + join(omissions, " or ");
  else if (isNIRRight)
    verdict += " and no optional pass is at fault, so a required pass on "
               "machine code is";
  else
    verdict += ", and leaving out one optional pass does not help";
  return conclude(std::move(error), verdict, Test::Simulate, "",
                  Inspection::None);
}

Error Bisection::run() {
  if (Error error = getPipeline(job.compiler).moveInto(steps))
    return error;
  if (Error error =
          InterpretedEngine::create(job, importStepName).moveInto(engine))
    return error;
  engine->isBisecting = true;

  if (Error error = interpret(importStepName)) {
    if (error.isA<UnsupportedError>())
      return error;
    return joinErrors(
        std::move(error),
        createStringError("the run fails before any pass has run: the fault "
                          "is in it or in the importer"));
  }

  std::string lastChange = importStepName.str();
  for (const Step &step : steps) {
    if (!step.runsFor(job.compiler.target))
      continue;
    Error error = engine->compileThrough(step.name);
    if (!error && !engine->hasRunStep)
      continue;
    if (!step.isCheck)
      suspects.push_back(lastChange = step.name);
    if (error) {
      suspects = {lastChange};
      return blame(report(step.name, std::move(error), ""), Test::Verify, step);
    }
    if (step.part > Part::Lower) {
      cantFail(report(step.name, Error::success(), "verifies"));
    } else if (Error wrong = interpret(step.name)) {
      if (suspects.empty())
        suspects = {lastChange};
      return blame(std::move(wrong), Test::Interpret, step);
    }
  }
  return blameMachineCode(report("machine code", simulate(job), "passes"));
}

Error run::bisect(const Job &job, Judge judge, raw_ostream &os) {
  return Bisection(job, judge, os).run();
}
