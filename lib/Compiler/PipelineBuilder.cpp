//===- PipelineBuilder.cpp - Name, insert and disable steps ---------------===//

#include "Compiler/PipelineBuilder.h"

#include "Plugins.h"

#include "Compiler/Backend.h"
#include "Compiler/Passes.h"
#include "Compiler/Registration.h"

#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;
using namespace ir3;

StringRef Step::getPassName() const {
  // The pass may be nested, as in "func.func(my-pass{limit=3})".
  StringRef text = StringRef(pass).split('{').first.rtrim(") ");
  return text.substr(text.rfind('(') + 1).trim();
}

bool Step::runsFor(const TargetOptions &target) const {
  return !isDisabled && target.optLevel >= level &&
         (skipIf.empty() || !target.get(skipIf)) &&
         (!condition || condition(target));
}

PipelineBuilder::PipelineBuilder(const Backend &backend) : backend(backend) {
  addSharedSteps();
  backend.addSteps(*this);
}

PipelineBuilder &PipelineBuilder::optimize(StringRef pass, int level) {
  Step &step = steps.emplace_back(
      Step{.pass = pass.str(), .part = part, .level = level});
  step.id = step.name = step.getPassName();
  runs.try_emplace(step.name, 1);
  return *this;
}

void PipelineBuilder::check(StringRef pass) {
  require(pass).steps.back().isCheck = true;
}

void PipelineBuilder::prepareCheck(StringRef pass) {
  check(pass);
  steps.back().preparesCheck = true;
}

PipelineBuilder &PipelineBuilder::again(unsigned number, StringRef role) {
  Step &step = steps.back();
  runs[step.name] = std::max(runs[step.name], number);
  step.name += "#" + utostr(number);
  step.id += "." + role.str();
  return *this;
}

PipelineBuilder &PipelineBuilder::withCosts() {
  std::string costs = backend.getCosts().str(), &pass = steps.back().pass;
  if (costs.empty())
    return *this;
  if (pass.back() == '}')
    pass.back() = ' ';
  else
    pass += '{';
  pass += "costs=" + costs + "}";
  return *this;
}

PipelineBuilder &PipelineBuilder::unless(StringRef flag) {
  steps.back().skipIf = flag;
  return *this;
}

PipelineBuilder &
PipelineBuilder::onlyIf(bool (*condition)(const TargetOptions &)) {
  steps.back().condition = condition;
  return *this;
}

PipelineBuilder &PipelineBuilder::needs(ControlFlow flow) {
  steps.back().needs = flow;
  return *this;
}

PipelineBuilder &PipelineBuilder::reaches(StringRef phase) {
  steps.back().reaches = phase;
  return *this;
}

/// Splits at the commas that no bracket encloses.
static SmallVector<StringRef> splitPasses(StringRef text) {
  SmallVector<StringRef> passes;
  size_t start = 0;
  int depth = 0;
  for (auto [at, c] : enumerate(text)) {
    depth += (c == '(' || c == '{') - (c == ')' || c == '}');
    if (c == ',' && depth == 0) {
      passes.push_back(text.slice(start, at).trim());
      start = at + 1;
    }
  }
  passes.push_back(text.substr(start).trim());
  return passes;
}

Error ir3::addStep(mlir::OpPassManager &manager, const Step &step) {
  StringRef name = step.getPassName();
  const mlir::PassRegistryEntry *entry = mlir::PassInfo::lookup(name);
  if (!entry && !(entry = mlir::PassPipelineInfo::lookup(name)))
    return createStringError("unknown pass '" + name +
                             "'; is its plugin loaded? Of upstream's passes, "
                             "every tool has canonicalize and cse");

  std::string log;
  raw_string_ostream os(log);
  auto complain = [&](const Twine &message) {
    os << message << "\n";
    return failure();
  };
  // MLIR's parser never nests a pass by itself, so it gets only the steps that
  // say how they nest.
  StringRef options = step.pass;
  bool isBare = options.consume_front(name) &&
                (options.empty() ||
                 (options.consume_front("{") && options.consume_back("}")));
  if (succeeded(isBare ? entry->addToPipeline(manager, options, complain)
                       : mlir::parsePassPipeline(step.pass, manager, os))) {
    if (step.isInserted)
      manager.addPass(createVerifyAfter({.after = step.name}));
    return Error::success();
  }
  StringRef reason = StringRef(log).split('\n').first;
  if (reason.contains("error: "))
    reason = reason.split("error: ").second;
  return createStringError("cannot use '" + step.pass + "': " + reason);
}

Expected<Step> PipelineBuilder::createStep(StringRef pass, StringRef anchor,
                                           Part part) {
  if (pass.empty())
    return createStringError("no pass to insert at '" + anchor + "'");
  Step step{.pass = pass.str(), .part = part, .isInserted = true};
  step.name = step.getPassName();
  if (unsigned run = ++runs[step.name]; run > 1)
    step.name += "#" + utostr(run);
  mlir::OpPassManager trial("builtin.module",
                            mlir::OpPassManager::Nesting::Implicit);
  if (Error error = addStep(trial, step))
    return error;
  return step;
}

/// The step stays in the list, after its stand-ins, so that its name still
/// marks the point where its job is done.
Error PipelineBuilder::replace(StringRef name, StringRef passes) {
  Expected<size_t> at = findStep(steps, name);
  if (!at)
    return at.takeError();
  const Step old = steps[*at];
  if (name != old.name && name != old.id)
    return createStringError(
        "'" + name +
        "' is a part of the pipeline, and only a step can be replaced");
  if (old.isDisabled)
    return createStringError("'" + name + "' is replaced twice");
  steps[*at].isDisabled = true;
  for (StringRef pass : splitPasses(passes)) {
    Expected<Step> step = createStep(pass, name, old.part);
    if (!step)
      return step.takeError();
    step->level = old.level;
    step->skipIf = old.skipIf;
    step->condition = old.condition;
    step->isCheck = old.isCheck;
    steps.insert(steps.begin() + (*at)++, std::move(*step));
  }
  return Error::success();
}

Error PipelineBuilder::insert(const PassInsertion &insertion) {
  if (insertion.side == PassInsertion::Side::Instead)
    return replace(insertion.anchor, insertion.passes);
  bool isAfter = insertion.side == PassInsertion::Side::After;
  for (StringRef pass : splitPasses(insertion.passes)) {
    // Passes inserted at one place run in the order that they were given.
    std::string &last = lastInserted[insertion.anchor];
    Expected<size_t> at =
        findStep(steps, isAfter && !last.empty() ? last : insertion.anchor,
                 insertion.side);
    if (!at)
      return at.takeError();
    Expected<Step> step = createStep(pass, insertion.anchor, steps[*at].part);
    if (!step)
      return step.takeError();
    if (isAfter)
      last = step->name;
    steps.insert(steps.begin() + *at + isAfter, std::move(*step));
  }
  return Error::success();
}

Error PipelineBuilder::disable(StringRef name) {
  if (Expected<size_t> known = findStep(steps, name); !known)
    return known.takeError();
  bool found = false;
  for (Step &step : steps)
    if ((step.name == name || step.getPassName() == name ||
         getName(step.part) == name) &&
        (step.level > 0 || step.isCheck))
      found = step.isDisabled = true;
  if (!found)
    return createStringError("'" + name +
                             "' is required, and cannot be disabled");
  return Error::success();
}

/// Takes notes for a check after the passes that are inserted next to that
/// step, and not at all if another comes before the check or that is disabled.
static void keepNotesTrue(MutableArrayRef<Step> steps) {
  for (auto *notes = steps.begin(); notes != steps.end(); ++notes) {
    if (!notes->preparesCheck)
      continue;
    for (; notes + 1 != steps.end() && notes[1].isInserted; ++notes)
      std::swap(notes[0], notes[1]);
    auto *next = std::find_if(notes + 1, steps.end(), [](const Step &step) {
      return step.isCheck || step.isInserted;
    });
    // If the next step is replaced, its stand-ins have already run.
    notes->isDisabled |= next == steps.end() || next->isInserted ||
                         next->isDisabled || notes[1].isDisabled;
  }
}

Expected<std::vector<Step>> PipelineBuilder::finish() {
  keepNotesTrue(steps);
  StringSet<> names, ids;
  StringRef previous;
  for (Step &step : steps) {
    if (step.isInserted)
      step.id = (previous + "+" + step.getPassName()).str();
    if (!names.insert(step.name).second || !ids.insert(step.id).second)
      return createStringError("the back end has two steps named '" +
                               step.name + "'; the later one needs `again`");
    previous = step.id;
  }
  return std::move(steps);
}

Expected<std::vector<Step>> ir3::getPipeline(const CompilerOptions &options,
                                             const Backend &backend) {
  if (Error error = loadPlugins(options))
    return error;
  PipelineBuilder builder(backend);
  // Stand-ins come last, so that what goes before a step goes before them.
  for (bool replaces : {false, true})
    for (const PassInsertion &insertion : options.insertions)
      if ((insertion.side == PassInsertion::Side::Instead) == replaces)
        if (Error error = builder.insert(insertion))
          return error;
  for (StringRef name : options.disabledPasses)
    if (Error error = builder.disable(name))
      return error;

  Expected<std::vector<Step>> steps = builder.finish();
  if (!steps)
    return steps;
  for (Step &step : *steps) {
    step.isDisabled |= step.isCheck && !options.check;
    if (step.isInserted)
      if (Error error = checkPassIsLoaded(step.getPassName(), options))
        return error;
  }
  return steps;
}

Expected<std::vector<Step>> ir3::getPipeline(const CompilerOptions &options) {
  if (Error error = loadPlugins(options))
    return error;
  Expected<const Backend &> backend = findBackend(options.target.gpu);
  if (!backend)
    return backend.takeError();
  return getPipeline(options, *backend);
}

/// A part without steps of its own ends where the one before it does.
static std::optional<size_t> findPart(ArrayRef<Step> pipeline, Part part,
                                      PassInsertion::Side side) {
  bool isAfter = side == PassInsertion::Side::After;
  size_t end =
      partition_point(pipeline,
                      [&](const Step &step) {
                        return isAfter ? step.part <= part : step.part < part;
                      }) -
      pipeline.begin();
  size_t index = end - isAfter;
  return index < pipeline.size() ? std::optional(index) : std::nullopt;
}

Expected<size_t> ir3::findStep(ArrayRef<Step> pipeline, StringRef name,
                               PassInsertion::Side side) {
  for (unsigned part = 0; part <= unsigned(Part::Legalize); ++part)
    if (name == getName(Part(part)))
      if (std::optional<size_t> index = findPart(pipeline, Part(part), side))
        return *index;
  for (auto [index, step] : enumerate(pipeline))
    if (step.name == name || (step.id == name && !name.empty()))
      return index;

  StringRef nearest;
  unsigned leastDistance = name.size() / 3 + 1;
  for (const Step &step : pipeline)
    if (unsigned distance = name.edit_distance(step.name);
        distance < leastDistance) {
      leastDistance = distance;
      nearest = step.name;
    }
  return createStringError("the pipeline has no step '" + name + "'; " +
                           (nearest.empty()
                                ? "ir3-translate --list-passes names them"
                                : "did you mean '" + nearest.str() + "'?"));
}

StringRef ir3::getName(Part part) {
  static constexpr StringLiteral names[] = {"optimize", "lower", "select",
                                            "allocate", "legalize"};
  return names[unsigned(part)];
}
