//===- Pipeline.cpp - Bifrost's passes, in order --------------------------===//
//
// A new pass takes one line here, and a new family of passes one more.
//
//===----------------------------------------------------------------------===//

#include "Mali.h"

#include "Compiler/PipelineBuilder.h"
#include "Dialect/Bifrost/IR/Ops.h"
#include "Dialect/Bifrost/Legalize/Passes.h"
#include "Dialect/Bifrost/Prepare/Passes.h"
#include "Dialect/Bifrost/RegAlloc/Passes.h"
#include "Dialect/Bifrost/Scheduling/Passes.h"

using namespace ir3;
using namespace ir3::bifrost;

void MaliBackend::registerDialects(mlir::DialectRegistry &registry) const {
  registry.insert<BifrostDialect>();
}

void MaliBackend::registerPasses() const {
  registerBifrostPreparePasses();
  registerBifrostSchedulingPasses();
  registerBifrostRegAllocPasses();
  registerBifrostLegalizePasses();
}

nir::Costs MaliBackend::getCosts() const { return {}; }

void MaliBackend::addProtocolSteps(PipelineBuilder &steps) const {}

void MaliBackend::addEarlySteps(PipelineBuilder &steps) const {
  steps.optimize("nir-regroup-matrices");
}

void MaliBackend::addSteps(PipelineBuilder &steps) const {
  steps.optimize("nir-divide-by-constants");

  steps.begin(Part::Lower);

  steps.begin(Part::Select);

  steps.begin(Part::Allocate);
  steps.require("bifrost-materialize").reaches("materialized");
  steps.optimize("bifrost-schedule");
  steps.prepareCheck("bifrost-name-values");
  steps.require("bifrost-allocate").reaches("allocated");
  steps.check("bifrost-check-allocation");

  steps.begin(Part::Legalize);
  steps.require("bifrost-linearize").reaches("linear");
  steps.require("bifrost-pack").reaches("packed");
  steps.require("bifrost-legalize").reaches("legal");
}

llvm::StringRef MaliBackend::getPhase(mlir::ModuleOp module) const {
  auto shaders = module.getOps<ShaderOp>();
  return shaders.empty() ? "" : stringifyPhase((*shaders.begin()).getPhase());
}
