//===- RunPipeline.cpp - The pipeline as a pass ---------------------------===//
//
// Which steps run depends on the module, so this is a dynamic pipeline. The
// Compiler does not come this way: it keeps its passes between modules.
//
//===----------------------------------------------------------------------===//

#include "PipelineBuilder.h"
#include "Progress.h"

#include "Compiler/Passes.h"
#include "Dialect/IR3/Target/Attribute.h"

#include "mlir/Pass/PassManager.h"

namespace ir3 {
#define GEN_PASS_DEF_RUNPIPELINE
#include "Compiler/Passes.h.inc"
} // namespace ir3

using namespace mlir;
using namespace ir3;

static OpPassManager buildManager(ArrayRef<Step> steps,
                                  const TargetOptions &target) {
  OpPassManager manager(ModuleOp::getOperationName(),
                        OpPassManager::Nesting::Implicit);
  for (const Step &step : steps)
    if (step.runsFor(target))
      cantFail(addStep(manager, step));
  return manager;
}

namespace {

struct RunPipelinePass : ir3::impl::RunPipelineBase<RunPipelinePass> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    buildManager(cantFail(getPipeline({})), {.optLevel = 3})
        .getDependentDialects(registry);
  }

  void runOnOperation() override {
    ModuleOp module = getOperation();
    std::vector<Step> pipeline = cantFail(getPipeline({}));
    FailureOr<Target> target = getTarget(module);
    FailureOr<ArrayRef<Step>> steps =
        getStepsAhead(pipeline, module, stopAfter);
    if (failed(target) || failed(steps))
      return signalPassFailure();
    if (steps->empty())
      return;
    OpPassManager manager = buildManager(*steps, target->options);
    if (failed(runPipeline(manager, module)))
      return signalPassFailure();
    recordProgress(module, steps->back());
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
