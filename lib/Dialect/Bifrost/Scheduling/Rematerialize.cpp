//===- Rematerialize.cpp - Trade instructions for registers ---------------===//
//
// Registers have a price at two counts: above 32 a shader loses half its
// threads, and above 64 it spills. This pass puts each crowded block in an
// order that needs few registers, and has CodeGen/Rematerialize.h aim at the
// lower count. If that fails or costs too much, it starts again and aims at the
// higher.
//
// Requires: phase `materialized`.
// Cost:     one walk, for a shader that is not crowded.
//
//===----------------------------------------------------------------------===//

#include "CodeGen/Rematerialize.h"

#include "CodeGen/ListScheduler.h"
#include "Dependences.h"
#include "Dialect/Bifrost/Analysis/Machine.h"
#include "Dialect/Bifrost/Scheduling/Passes.h"
#include "Dialect/Bifrost/Utils/ShaderPass.h"

using namespace mlir;
using namespace ir3::codegen;

namespace ir3::bifrost {

#define GEN_PASS_DEF_REMATERIALIZEPASS
#include "Dialect/Bifrost/Scheduling/Passes.h.inc"

/// Twice the threads are taken to be worth one more instruction for this many.
static constexpr unsigned tolerance = 8;

/// Returns the pressure that is left.
static unsigned reorder(const FlatRegion &flat, unsigned budget) {
  unsigned peak = 0;
  for (auto [block, graph] : llvm::zip(
           flat.blocks, buildDependenceGraphs(flat, /*countsPressure=*/true))) {
    Order order = findLeanOrder(flat, block, graph, wholeFile.id, budget);
    applyOrder(graph, order);
    peak = std::max(peak, order.peak);
  }
  return peak;
}

/// The ops, weighted by the depth of their loops.
static uint64_t getWork(const FlatRegion &flat) {
  uint64_t work = 0;
  for (const FlatRegion::Block &block : flat.blocks)
    work += block.ops.size() * block.getFrequency();
  return work;
}

/// With `mayHalve`, half of the `whole` registers would give more threads.
static void relieve(Region &region, unsigned whole, bool mayHalve) {
  unsigned half = whole / 2;
  // One register is left for the gaps between runs.
  unsigned lowest = std::max(mayHalve ? half : whole, 1U) - 1;
  BifrostMachine machine(region.getContext());
  FlatRegion flat(region, machine);
  if (flat.peakPressure(wholeFile.id) <= lowest)
    return;
  unsigned pressure = reorder(flat, lowest);

  if (mayHalve && pressure > lowest && pressure <= whole) {
    Region trial;
    IRMapping mapping;
    region.cloneInto(&trial, mapping);
    if (rematerialize(trial, machine, wholeFile.id, lowest) <= half &&
        getWork({trial, machine}) <= getWork(flat) + getWork(flat) / tolerance)
      return region.takeBody(trial);
  }
  if (pressure >= whole)
    rematerialize(region, machine, wholeFile.id, whole - 1);
}

namespace {
struct Rematerialize : ShaderPass<impl::RematerializePassBase<Rematerialize>,
                                  Phase::Materialized> {
  using ShaderPass::ShaderPass;

  LogicalResult runOnShader(ShaderOp shader, const Target &target) override {
    bool mustHalve = needsAllThreads(shader.getInfo(), target.gpu);
    for (Region *region : shader.getEntryPoints())
      relieve(*region, registers / (mustHalve ? 2 : 1),
              target.gpu.hasHalfRegisterFile && !mustHalve);
    return success();
  }
};
} // namespace

} // namespace ir3::bifrost
