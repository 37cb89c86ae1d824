//===- Schedule.cpp - Choose orders and units before allocation -----------===//
//
// Each block starts from a base order: its own, or one that needs fewer
// registers if its own needs too many. The widest point of those orders decides
// whether the shader can have the 32 registers that give it twice the threads.
// The search for tuples then spends what is left of that budget.
//
//===----------------------------------------------------------------------===//

#include "CodeGen/ListScheduler.h"
#include "Dependences.h"
#include "Dialect/Bifrost/Analysis/Machine.h"
#include "Dialect/Bifrost/Scheduling/Passes.h"
#include "Dialect/Bifrost/Utils/ShaderPass.h"
#include "Search.h"

using namespace mlir;
using namespace ir3::codegen;

namespace ir3::bifrost {

#define GEN_PASS_DEF_SCHEDULEPASS
#include "Dialect/Bifrost/Scheduling/Passes.h.inc"

static int tune(const char *name, int initial) {
  const char *text = getenv(name);
  return text ? atoi(text) : initial;
}

static constexpr unsigned halfRegisters = llvm::popcount(halfRegisterFile);
/// Staging runs need consecutive registers, and the allocator must copy values
/// to find them in a file that is nearly full.
static const unsigned spareRegisters = tune("S_SPARE", 2);

static Order chooseBase(const FlatRegion &region,
                        const FlatRegion::Block &block,
                        const DependenceGraph &graph) {
  static const int always = tune("S_ALWAYS", 0);
  Order best = getPresentOrder(graph);
  best.peak = region.peakPressure(block, 0);
  if (always)
    if (Order order = orderForPressure(graph, always - 1);
        order.peak <= best.peak)
      best = std::move(order);
  for (bool depthFirst : {false, true})
    if (best.peak + spareRegisters > halfRegisters)
      if (Order order = orderForPressure(graph, depthFirst);
          order.peak < best.peak)
        best = std::move(order);
  return best;
}

static Effort getEffort(const Target &target, unsigned peak) {
  bool fitsHalf = target.gpu.hasHalfRegisterFile && peak <= halfRegisters;
  static const unsigned width = tune("S_WIDTH", 3),
                        window = tune("S_WINDOW", 48),
                        candidates = tune("S_CAND", 6);
  return {width, window, candidates,
          (fitsHalf ? halfRegisters : numRegisters) - spareRegisters};
}

static LogicalResult schedule(Region &entryPoint, const Target &target) {
  FlatRegion region(entryPoint, BifrostMachine(entryPoint.getContext()));
  std::vector<DependenceGraph> graphs =
      buildDependenceGraphs(region, /*countsPressure=*/true);
  std::vector<Order> bases;
  unsigned peak = 0;
  for (auto [block, graph] : llvm::zip(region.blocks, graphs)) {
    bases.push_back(chooseBase(region, block, graph));
    peak = std::max(peak, bases.back().peak);
  }

  Effort effort = getEffort(target, peak);
  Problem problem(region, target.gpu);
  for (auto [block, graph, base] : llvm::zip(region.blocks, graphs, bases)) {
    if (failed(problem.load(block, graph, base)))
      return failure();
    applySteps(problem, *block.block, findTuples(problem, effort));
  }
  return success();
}

namespace {
struct Schedule
    : ShaderPass<impl::SchedulePassBase<Schedule>, Phase::Materialized> {
  LogicalResult runOnShader(ShaderOp shader, const Target &target) override {
    return success(llvm::all_of(shader.getEntryPoints(), [&](Region *region) {
      return succeeded(schedule(*region, target));
    }));
  }
};
} // namespace

} // namespace ir3::bifrost
