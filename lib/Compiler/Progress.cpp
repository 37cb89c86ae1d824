//===- Progress.cpp - How far a module has come ---------------------------===//

#include "Progress.h"

using namespace mlir;
using namespace ir3;

/// The number of steps up to and including the one called `name`.
static llvm::Expected<size_t> countThrough(ArrayRef<Step> pipeline,
                                           StringRef name) {
  llvm::Expected<size_t> index = findStep(pipeline, name);
  if (index)
    ++*index;
  return index;
}

/// A module that stopped after an inserted step may resume without it.
static llvm::Expected<size_t> countThroughSaved(ArrayRef<Step> pipeline,
                                                StringRef id) {
  if (!id.contains('+'))
    return countThrough(pipeline, id);
  // Each inserted step's id continues that of the step before it.
  for (auto [index, step] : llvm::enumerate(llvm::reverse(pipeline)))
    if (StringRef rest = id;
        rest.consume_front(step.id) && (rest.empty() || rest.front() == '+'))
      return pipeline.size() - index;
  return id.starts_with("+") ? 0 : countThrough(pipeline, id);
}

static llvm::Expected<size_t> countStepsDone(ArrayRef<Step> pipeline,
                                             const Backend &backend,
                                             ModuleOp module) {
  size_t done = 0;
  if (Attribute last = module->getDiscardableAttr(lastStepAttrName)) {
    if (!isa<StringAttr>(last))
      return llvm::createStringError("'" + lastStepAttrName +
                                     "' must be a string");
    if (llvm::Error error =
            countThroughSaved(pipeline, cast<StringAttr>(last)).moveInto(done))
      return error;
  }
  StringRef phase = backend.getPhase(module);
  if (phase.empty())
    return done;
  for (auto [index, step] : llvm::enumerate(pipeline))
    if (step.reaches == phase)
      done = std::max(done, index + 1);
  return done;
}

FailureOr<ArrayRef<Step>> ir3::getStepsAhead(ArrayRef<Step> pipeline,
                                             const Backend &backend,
                                             ModuleOp module,
                                             StringRef stopAfter) {
  size_t done = 0, end = pipeline.size();
  llvm::Error error = countStepsDone(pipeline, backend, module).moveInto(done);
  if (!error && !stopAfter.empty())
    error = countThrough(pipeline, stopAfter).moveInto(end);
  if (error)
    return emitError(module.getLoc()) << llvm::toString(std::move(error));
  if (end < done)
    return emitError(module.getLoc())
           << "cannot stop after '" << stopAfter
           << "': the module has already been through '"
           << pipeline[done - 1].name << "'";
  return pipeline.slice(done, end - done);
}

void ir3::recordProgress(ModuleOp module, const Step &last) {
  module->setDiscardableAttr(lastStepAttrName,
                             StringAttr::get(module.getContext(), last.id));
}
