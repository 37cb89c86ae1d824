//===- RunPipeline.cpp - The pipeline as a pass ---------------------------===//
//
// Which steps run depends on the module, so this is a dynamic pipeline. The
// Compiler does not come this way: it keeps its passes between modules.
//
//===----------------------------------------------------------------------===//

#include "Progress.h"

#include "Compiler/ModuleTarget.h"
#include "Compiler/Passes.h"
#include "Compiler/PipelineBuilder.h"
#include "Support/Diagnostics.h"

#include "mlir/Pass/PassManager.h"

namespace ir3 {
#define GEN_PASS_DEF_RUNPIPELINE
#include "Compiler/Passes.h.inc"
} // namespace ir3

using namespace mlir;
using namespace ir3;

static llvm::Error addSteps(OpPassManager &manager, ArrayRef<Step> steps,
                            const TargetOptions &target) {
  manager.setNesting(OpPassManager::Nesting::Implicit);
  for (const Step &step : steps)
    if (step.runsFor(target))
      if (llvm::Error error = addStep(manager, step))
        return error;
  return llvm::Error::success();
}

namespace {

struct RunPipelinePass : ir3::impl::RunPipelineBase<RunPipelinePass> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    // A pipeline that cannot be built is reported if a module needs it.
    OpPassManager manager(ModuleOp::getOperationName());
    for (const Backend *backend : getBackends())
      if (auto steps = llvm::expectedToOptional(getPipeline({}, *backend)))
        llvm::consumeError(addSteps(manager, *steps, {.optLevel = 3}));
    manager.getDependentDialects(registry);
  }

  void runOnOperation() override {
    if (failed(runSteps(getOperation())))
      signalPassFailure();
  }

  LogicalResult runSteps(ModuleOp module) {
    FailureOr<ModuleTarget> target = getModuleTarget(module);
    if (failed(target))
      return failure();
    llvm::Expected<std::vector<Step>> pipeline =
        getPipeline({}, *target->backend);
    if (!pipeline)
      return emitFailure(module.getLoc(), pipeline.takeError());
    FailureOr<ArrayRef<Step>> steps =
        getStepsAhead(*pipeline, *target->backend, module, stopAfter);
    if (failed(steps) || steps->empty())
      return success(succeeded(steps));
    OpPassManager manager(ModuleOp::getOperationName());
    if (llvm::Error error = addSteps(manager, *steps, target->options))
      return emitFailure(module.getLoc(), std::move(error));
    if (failed(runPipeline(manager, module)))
      return failure();
    recordProgress(module, steps->back());
    return success();
  }
};

} // namespace

void ir3::registerNamedPipelines() {
  for (unsigned part = 0; part <= unsigned(Part::Legalize); ++part) {
    std::string name = getName(Part(part)).str();
    PassPipelineRegistration<>(
        "ir3-" + name + "-pipeline",
        "Run what remains of the pipeline through its " + name + " part",
        [name](OpPassManager &manager) {
          manager.addPass(createRunPipeline({.stopAfter = name}));
        });
  }
}
