//===- Schedule.cpp - Choose orders and units before allocation -----------===//
//
// Each block starts from a base order that needs few registers. The widest
// point of those orders decides whether the shader can have the 32 registers
// that give it twice the threads. The search for tuples then spends what is
// left of that budget.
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

static constexpr unsigned halfRegisters = llvm::popcount(halfRegisterFile);
/// Staging runs need consecutive registers, and the allocator must copy values
/// to find them in a file that is nearly full.
static constexpr unsigned spareRegisters = 2;

static Order chooseBase(const FlatRegion &region,
                        const FlatRegion::Block &block,
                        const DependenceGraph &graph) {
  Order best = getPresentOrder(graph);
  best.peak = region.peakPressure(block, 0);
  // It also puts results next to their users, in reach of the passthroughs.
  if (Order sunk = orderForPressure(graph, /*depthFirst=*/false);
      sunk.peak <= best.peak)
    best = std::move(sunk);
  if (best.peak + spareRegisters > halfRegisters)
    if (Order deep = orderForPressure(graph, /*depthFirst=*/true);
        deep.peak < best.peak)
      best = std::move(deep);
  return best;
}

static Effort getEffort(const Target &target, const ProgramInfo &info,
                        unsigned peak) {
  Effort effort = target.options.optLevel < 3
                      ? Effort{.width = 1, .window = 48, .candidates = 6}
                      : Effort{.width = 12, .window = 48, .candidates = 10};
  bool keepsToHalf =
      (target.gpu.hasHalfRegisterFile && peak <= halfRegisters) ||
      needsAllThreads(info, target.gpu);
  effort.budget = (keepsToHalf ? halfRegisters : numRegisters) - spareRegisters;
  return effort;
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

  Effort effort =
      getEffort(target, entryPoint.getParentOfType<ShaderOp>().getInfo(), peak);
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
