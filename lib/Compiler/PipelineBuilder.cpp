//===- PipelineBuilder.cpp - Name, insert and disable steps ---------------===//

#include "PipelineBuilder.h"

#include "Compiler/Passes.h"
#include "Compiler/Registration.h"

#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"

using namespace llvm;
using namespace ir3;

StringRef Step::getPassName() const {
  // The pass may be nested, as in "func.func(my-pass{limit=3})".
  StringRef text = StringRef(pass).split('{').first.rtrim(") ");
  return text.substr(text.rfind('(') + 1).trim();
}

bool Step::runsFor(const TargetOptions &target) const {
  return !isDisabled && target.optLevel >= level && !(skipIf && target.*skipIf);
}

Step PipelineBuilder::makeStep(StringRef pass) {
  Step step{.pass = pass.str(), .part = part};
  step.name = step.getPassName();
  if (unsigned run = ++runs[step.name]; run > 1)
    step.name += "#" + utostr(run);
  return step;
}

PipelineBuilder &PipelineBuilder::optimize(StringRef pass, int level) {
  steps.push_back(makeStep(pass));
  steps.back().level = level;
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
    return createStringError(
        "unknown pass '" + name +
        "'; is its plugin loaded? Upstream's passes are only in ir3-opt");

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

Error PipelineBuilder::insert(const PassInsertion &insertion) {
  bool isAfter = insertion.side == PassInsertion::Side::After;
  for (StringRef pass : splitPasses(insertion.passes)) {
    if (pass.empty())
      return createStringError("no pass to insert at '" + insertion.anchor +
                               "'");
    // Passes inserted at one place run in the order that they were given.
    std::string &last = lastInserted[insertion.anchor];
    Expected<size_t> at =
        findStep(steps, isAfter && !last.empty() ? last : insertion.anchor,
                 insertion.side);
    if (!at)
      return at.takeError();
    part = steps[*at].part;
    Step step = makeStep(pass);
    step.isInserted = true;
    mlir::OpPassManager trial("builtin.module",
                              mlir::OpPassManager::Nesting::Implicit);
    if (Error error = addStep(trial, step))
      return error;
    if (isAfter)
      last = step.name;
    steps.insert(steps.begin() + *at + isAfter, std::move(step));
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

Expected<std::vector<Step>> ir3::getPipeline(const CompilerOptions &options) {
  if (Error error = loadPlugins(options))
    return error;
  PipelineBuilder builder;
  builder.addDefaultSteps();
  for (const PassInsertion &insertion : options.insertions)
    if (Error error = builder.insert(insertion))
      return error;
  for (StringRef name : options.disabledPasses)
    if (Error error = builder.disable(name))
      return error;

  std::vector<Step> steps = builder.takeSteps();
  for (Step &step : steps)
    step.isDisabled |= step.isCheck && !options.check;
  return steps;
}

Expected<size_t> ir3::findStep(ArrayRef<Step> pipeline, StringRef name,
                               PassInsertion::Side side) {
  std::optional<size_t> found;
  for (auto [index, step] : enumerate(pipeline))
    if ((step.name == name || getName(step.part) == name) &&
        (!found || side == PassInsertion::Side::After))
      found = index;
  if (found)
    return *found;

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
