//===- Pipeline.cpp - Adreno's passes, in order ---------------------------===//
//
// A new pass takes one line here, and a new family of passes one more.
//
//===----------------------------------------------------------------------===//

#include "Adreno.h"

#include "Compiler/PipelineBuilder.h"
#include "Conversion/NIRToIR3/Limits.h"
#include "Conversion/NIRToIR3/Lowering/Passes.h"
#include "Conversion/NIRToIR3/Passes.h"
#include "Dialect/IR3/Check/Check.h"
#include "Dialect/IR3/IR/Ops.h"
#include "Dialect/IR3/Legalize/Passes.h"
#include "Dialect/IR3/Prepare/Passes.h"
#include "Dialect/IR3/RegAlloc/Passes.h"
#include "Dialect/IR3/Scheduling/Passes.h"
#include "Dialect/IR3/Target/Options.h"
#include "Dialect/IR3/Transforms/Passes.h"
#include "Dialect/IR3/Uniform/Passes.h"

using namespace ir3;

void AdrenoBackend::registerDialects(mlir::DialectRegistry &registry) const {
  registry.insert<IR3Dialect>();
}

void AdrenoBackend::registerPasses() const {
  registerTargetLoweringPasses();
  registerNIRToIR3Passes();
  registerIR3TransformsPasses();
  registerIR3UniformPasses();
  registerIR3PreparePasses();
  registerIR3RegAllocPasses();
  registerIR3SchedulingPasses();
  registerIR3LegalizePasses();
}

nir::Costs AdrenoBackend::getCosts() const {
  // Float instructions have (neg), (abs) and (sat), and read consts directly;
  // cov and the integer sel have no modifiers.
  return {.modifier = 0,
          .modifierElsewhere = 1,
          .saturate = 0,
          .uniform = 0,
          .load = 4,
          .texture = 4,
          .branch = 4,
          .special = 2,
          .compound = 4,
          .multiply = 2,
          .multiplyHigh = 8,
          .divideByConstant = 8,
          .divide = 30};
}

void AdrenoBackend::addProtocolSteps(PipelineBuilder &steps) const {
  // A geometry shader runs once for each vertex that it might emit.
  steps.require("nir-lower-geometry");
  steps.require("nir-lower-is-helper");
}

template <bool adreno::GPU::*Column>
static bool has(const TargetOptions &target) {
  // The steps that do run report a GPU that does not exist.
  return llvm::expectedToOptional(lookupGPU(target)).value_or(adreno::GPU()).*
         Column;
}

template <bool adreno::GPU::*Column>
static bool lacks(const TargetOptions &target) {
  return !has<Column>(target);
}

void AdrenoBackend::addEarlySteps(PipelineBuilder &steps) const {
  static_assert(maxWorkgroups == 65535, "the pass's default");
  steps.optimize("nir-limit-workgroups");
  steps.optimize("nir-regroup-matrices")
      .onlyIf(lacks<&adreno::GPU::hasPreamble>);
  steps.optimize("nir-regroup-matrices{preamble}", 2)
      .again(2, "varying")
      .onlyIf(has<&adreno::GPU::hasPreamble>);
}

void AdrenoBackend::addSteps(PipelineBuilder &steps) const {
  using adreno::GPU;
  using enum ControlFlow;
  steps.require("nir-vars-to-ssa{max-indexed=192}")
      .again(3, "all")
      .onlyIf(lacks<&GPU::hasPvtMem>);
  steps.optimize("nir-divide-by-constants");

  steps.begin(Part::Lower);
  steps.optimize("nir-shorten-divisions{short-multiplier}");
  steps.optimize("nir-narrow-relaxed")
      .unless("nofp16")
      .onlyIf(has<&GPU::hasHalfFloats>);
  steps.optimize("nir-narrow-io").onlyIf(has<&GPU::hasHalfFloats>);
  steps.require("ir3-lower-memory");
  steps.require("ir3-branch-on-indices").onlyIf(lacks<&GPU::hasBindless>);
  steps.optimize("nir-infer-readonly");
  steps.require("ir3-lower-nir");
  steps.optimize("nir-fold-offsets");
  steps.optimize("nir-select-uniform")
      .unless("nopreamble")
      .onlyIf(has<&GPU::hasPreamble>)
      .needs(Branches);
  steps.optimize("nir-if-convert").withCosts().needs(Branches);
  steps.optimize("nir-optimize{lowered}").again(2, "lowered");
  steps.optimize("nir-combine-accesses", 2)
      .withCosts()
      .unless("robust_buffer_access2");
  steps.optimize("nir-bypass-stores", 2);
  steps.optimize("nir-merge-branches", 2).withCosts().needs(Branches);
  // Only a bindless descriptor is known to bound what is read through it.
  steps
      .optimize("nir-if-convert{max-reads=4 bounded-buffers bounded-images}", 2)
      .again(2, "reads")
      .withCosts()
      .onlyIf(has<&GPU::hasBindless>)
      .needs(Branches);
  steps.optimize("nir-unswitch", 2).withCosts().needs(Loops);
  steps.optimize("nir-collect-terms", 2)
      .unless("nopreamble")
      .onlyIf(has<&GPU::hasPreamble>);
  steps.optimize("nir-share-products", 2);
  steps.optimize("nir-reassociate", 2);
  steps.optimize("nir-rotate-loops", 2).withCosts().needs(Loops);
  steps.optimize("nir-hoist", 2).withCosts().needs(Loops);
  steps.optimize("nir-reduce-strength", 2).withCosts().needs(Loops);
  steps.optimize("nir-share-terms", 2);
  steps.optimize("nir-overlap-iterations{bounded-buffers bounded-images}", 2)
      .withCosts()
      .onlyIf(has<&GPU::hasBindless>)
      .needs(Loops);
  steps.optimize("nir-optimize{late}").again(3, "late");
  steps.optimize("nir-fuse-floats").withCosts();
  steps.optimize("nir-shorten-sums", 2);
  steps.optimize("nir-sink", 2).withCosts().needs(Branches);
  steps.optimize("nir-read-early", 2).withCosts().needs(Branches);

  steps.begin(Part::Select);
  steps.optimize("ir3-promote-uniforms");
  steps.require("ir3-lower-stage-io");
  steps.require("convert-nir-to-ir3").reaches("selected");
  steps.require("ir3-dce");
  steps.optimize("ir3-cse");
  steps.optimize("ir3-fold");
  steps.optimize("ir3-cse").again(2, "folded");
  steps.optimize("ir3-form-preamble");
  steps.optimize("ir3-prefetch-descriptors");
  steps.optimize("ir3-prefetch-textures");
  steps.optimize("ir3-pool-immediates");
  steps.optimize("ir3-use-scalar-alu");
  steps.require("ir3-add-binning");

  steps.begin(Part::Allocate);
  steps.require("ir3-materialize").reaches("materialized");
  steps.optimize("ir3-predicate-branches");
  steps.require("ir3-allocate-predicates").reaches("pinned");
  steps.optimize("ir3-search", 3);
  steps.optimize("ir3-schedule");
  // Where nothing can be spilled, even -O0 needs an order that fits.
  steps.require("ir3-schedule")
      .again(3, "fitted")
      .onlyIf([](const TargetOptions &target) {
        return target.optLevel == 0 && lacks<&GPU::hasPvtMem>(target);
      });
  steps.optimize("ir3-fill-slots");
  steps.optimize("ir3-repeat-special").unless("expandrpt");
  steps.prepareCheck("ir3-name-values");
  steps.require("ir3-allocate").reaches("allocated");
  steps.optimize("ir3-hoist-copies");
  steps.optimize("ir3-schedule").again(2, "allocated");
  steps.check("ir3-check-allocation");

  steps.begin(Part::Legalize);
  steps.require("ir3-linearize").reaches("linear");
  steps.require("ir3-mark-last-uses");
  steps.require("ir3-legalize").reaches("legal");
  steps.optimize("ir3-form-repeats").unless("expandrpt");
}

llvm::StringRef AdrenoBackend::getPhase(mlir::ModuleOp module) const {
  auto shaders = module.getOps<ShaderOp>();
  return shaders.empty() ? "" : stringifyPhase((*shaders.begin()).getPhase());
}

llvm::LogicalResult AdrenoBackend::check(mlir::ModuleOp module) const {
  for (ShaderOp shader : module.getOps<ShaderOp>())
    if (failed(checkRecord(shader)) || failed(checkUniformity(shader)))
      return llvm::failure();
  return llvm::success();
}
