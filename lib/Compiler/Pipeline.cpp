//===- Pipeline.cpp - The steps that every back end starts with -----------===//
//
// Each back end continues the list in its `addSteps`.
//
//===----------------------------------------------------------------------===//

#include "Compiler/Backend.h"
#include "Compiler/PipelineBuilder.h"

using namespace ir3;

void PipelineBuilder::addSharedSteps() {
  begin(Part::Optimize);
  require("nir-inline");
  backend.addProtocolSteps(*this);
  require("nir-vars-to-ssa");
  require("nir-scalarize");
  require("nir-propagate-invariant");
  backend.addEarlySteps(*this);
  optimize("nir-optimize");
  optimize("nir-unroll{max-part-size=80}", 2).withCosts();
  optimize("nir-unroll{max-trips=64 max-size=4096 max-split-size=2048}", 3)
      .again(2, "large")
      .withCosts();
  optimize("nir-constant-tables");
  optimize("nir-vars-to-ssa{max-indexed=64}").again(2, "indexed");
}
