//===- Pipeline.cpp - Bifrost's passes, in order --------------------------===//
//
// A new pass takes one line here, and a new family of passes one more.
//
//===----------------------------------------------------------------------===//

#include "Mali.h"

#include "Compiler/PipelineBuilder.h"
#include "Conversion/NIRToBifrost/Passes.h"
#include "Conversion/NIRToBifrost/Stages/Passes.h"
#include "Dialect/Bifrost/IR/Ops.h"
#include "Dialect/Bifrost/Legalize/Passes.h"
#include "Dialect/Bifrost/Prepare/Passes.h"
#include "Dialect/Bifrost/RegAlloc/Passes.h"
#include "Dialect/Bifrost/Scheduling/Passes.h"
#include "Dialect/Bifrost/Transforms/Passes.h"

using namespace ir3;
using namespace ir3::bifrost;

void MaliBackend::registerDialects(mlir::DialectRegistry &registry) const {
  registry.insert<BifrostDialect>();
}

void MaliBackend::registerPasses() const {
  registerBifrostStagesPasses();
  registerNIRToBifrostPasses();
  registerBifrostTransformsPasses();
  registerBifrostPreparePasses();
  registerBifrostSchedulingPasses();
  registerBifrostRegAllocPasses();
  registerBifrostLegalizePasses();
}

nir::Costs MaliBackend::getCosts() const {
  // A load takes an address of two or three instructions, and ends a clause.
  return {.modifier = 0,
          .modifierElsewhere = 1,
          .saturate = 0,
          .uniform = 0,
          .load = 4,
          .texture = 4,
          .branch = 4,
          .special = 2,
          .compound = 6,
          .multiply = 1,
          .multiplyHigh = 12,
          .divideByConstant = 13,
          .divide = 16};
}

void MaliBackend::addProtocolSteps(PipelineBuilder &steps) const {
  steps.require("bifrost-lower-clipping");
  steps.require("nir-lower-is-helper");
}

void MaliBackend::addEarlySteps(PipelineBuilder &steps) const {
  steps.optimize("nir-regroup-matrices");
}

void MaliBackend::addSteps(PipelineBuilder &steps) const {
  steps.optimize("nir-divide-by-constants");

  steps.begin(Part::Lower);
  steps.optimize("nir-shorten-divisions");
  steps.optimize("nir-narrow-relaxed").unless("nofp16");
  steps.optimize("nir-narrow-io");
  steps.require("bifrost-lower-memory");
  steps.optimize("nir-infer-readonly");
  steps.require("bifrost-lower-nir");
  steps.optimize("nir-fold-offsets");
  steps.optimize("nir-if-convert").withCosts();
  steps.optimize("nir-optimize{lowered}").again(2, "lowered");
  steps.optimize("nir-combine-accesses{packed}", 2).withCosts();
  steps.optimize("nir-bypass-stores", 2);
  steps.optimize("nir-merge-branches", 2).withCosts();
  steps.optimize("nir-if-convert", 2).again(2, "merged").withCosts();
  steps.optimize("nir-unswitch", 2).withCosts();
  steps.optimize("nir-reassociate", 2);
  steps.optimize("nir-rotate-loops", 2).withCosts();
  steps.optimize("nir-hoist", 2).withCosts();
  steps.optimize("nir-reduce-strength", 2).withCosts();
  steps.optimize("nir-share-terms", 2);
  steps.optimize("nir-optimize{late}").again(3, "late");
  steps.optimize("nir-fuse-floats").withCosts();
  steps.optimize("nir-sink", 2).withCosts();
  steps.optimize("nir-read-early", 2).withCosts();
  steps.optimize("nir-pair-halves");

  steps.begin(Part::Select);
  steps.require("bifrost-lower-no-perspective");
  steps.optimize("bifrost-split-vertex");
  steps.require("bifrost-group-io");
  steps.require("convert-nir-to-bifrost").reaches("selected");
  steps.require("bifrost-dce");
  steps.optimize("bifrost-cse");
  steps.optimize("bifrost-fold");
  steps.optimize("bifrost-cse").again(2, "folded");
  steps.optimize("bifrost-pair-uniforms");

  steps.begin(Part::Allocate);
  steps.require("bifrost-materialize").reaches("materialized");
  steps.optimize("bifrost-rematerialize");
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
