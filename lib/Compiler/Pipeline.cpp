//===- Pipeline.cpp - The order of the passes -----------------------------===//
//
// A new pass takes one line here. It is named as on ir3-opt's command line, and
// nested under the op that it is declared to run on.
//
//===----------------------------------------------------------------------===//

#include "PipelineBuilder.h"

using namespace ir3;

void PipelineBuilder::addDefaultSteps() {
  // require(PASS) always runs. optimize(PASS) runs from -O1 up, or from a given
  // level, and users may disable it. Either takes .unless(&TargetOptions::X).
  // check(PASS) runs under --check. A step that changes the phase of
  // ir3.shader says so with .reaches(PHASE), so that ir3 can start from there.
  begin(Part::Optimize);
  require("nir-inline");
  require("nir-lower-geometry");
  require("nir-lower-is-helper");
  require("nir-vars-to-ssa");
  require("nir-scalarize");
  require("nir-propagate-invariant");
  optimize("nir-optimize");
  optimize("nir-unroll", 2);
  optimize("nir-unroll{max-trips=64 max-size=4096 max-split-size=2048}", 3);
  optimize("nir-constant-tables");
  optimize("nir-vars-to-ssa{max-indexed=64}");
  optimize("nir-divide-by-constants");

  begin(Part::Lower);
  optimize("nir-narrow-relaxed").unless(&TargetOptions::noFp16);
  optimize("nir-narrow-io");
  require("ir3-lower-memory");
  optimize("nir-infer-readonly");
  require("ir3-lower-nir");
  optimize("nir-fold-offsets");
  optimize("nir-if-convert");
  optimize("nir-optimize");
  optimize("nir-combine-accesses", 2)
      .unless(&TargetOptions::robustBufferAccess2);
  optimize("nir-reassociate", 2);
  optimize("nir-rotate-loops", 2);
  optimize("nir-hoist", 2);
  optimize("nir-reduce-strength", 2);
  optimize("nir-optimize{late}");
  optimize("nir-fuse-floats");
  optimize("nir-shorten-sums", 2);
  optimize("nir-sink", 2);

  begin(Part::Select);
  optimize("ir3-promote-uniforms");
  require("ir3-lower-stage-io");
  require("convert-nir-to-ir3").reaches("selected");
  require("ir3-dce");
  optimize("ir3-cse");
  optimize("ir3-fold");
  optimize("ir3-cse");
  optimize("ir3-form-preamble");
  optimize("ir3-prefetch-descriptors");
  optimize("ir3-prefetch-textures");
  optimize("ir3-pool-immediates");
  optimize("ir3-use-scalar-alu");
  require("ir3-add-binning");

  begin(Part::Allocate);
  require("ir3-materialize").reaches("materialized");
  optimize("ir3-predicate-branches");
  require("ir3-allocate-predicates").reaches("pinned");
  optimize("ir3-search", 3);
  optimize("ir3-schedule");
  optimize("ir3-fill-slots");
  require("ir3-allocate").reaches("allocated");
  optimize("ir3-schedule");
  check("ir3-check-allocation");

  begin(Part::Legalize);
  require("ir3-linearize").reaches("linear");
  require("ir3-mark-last-uses");
  require("ir3-legalize").reaches("legal");
  optimize("ir3-form-repeats").unless(&TargetOptions::expandRepeats);
}
