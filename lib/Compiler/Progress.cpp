//===- Progress.cpp - How far a module has come ---------------------------===//

#include "Progress.h"

#include "Dialect/IR3/IR/Ops.h"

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

static llvm::Expected<size_t> countStepsDone(ArrayRef<Step> pipeline,
                                             ModuleOp module) {
  size_t done = 0;
  if (Attribute last = module->getDiscardableAttr(lastStepAttrName)) {
    if (!isa<StringAttr>(last))
      return llvm::createStringError("'" + lastStepAttrName +
                                     "' must be a string");
    if (llvm::Error error =
            countThrough(pipeline, cast<StringAttr>(last)).moveInto(done))
      return error;
  }
  auto shaders = module.getOps<ShaderOp>();
  if (shaders.empty())
    return done;
  StringRef phase = stringifyPhase((*shaders.begin()).getPhase());
  for (auto [index, step] : llvm::enumerate(pipeline))
    if (step.reaches == phase)
      done = std::max(done, index + 1);
  return done;
}

FailureOr<ArrayRef<Step>> ir3::getStepsAhead(ArrayRef<Step> pipeline,
                                             ModuleOp module,
                                             StringRef stopAfter) {
  size_t done = 0, end = pipeline.size();
  llvm::Error error = countStepsDone(pipeline, module).moveInto(done);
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
                             StringAttr::get(module.getContext(), last.name));
}
