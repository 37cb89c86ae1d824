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
  // check(PASS) runs under --check.
  begin(Phase::Optimize);

  begin(Phase::Lower);

  begin(Phase::Select);

  begin(Phase::Allocate);

  begin(Phase::Legalize);
}
