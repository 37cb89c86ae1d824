//===- Schedule.cpp - Order each block to hide delays and latencies -------===//
//
// Occupancy comes first, since other waves hide latency that no order can. The
// block that needs most registers, at its leanest, fixes the step of occupancy;
// every block may then use all the registers of that step.
//
// Requires: phase `pinned` or `allocated`.
// Ensures:  no op leaves its block.
// Cost:     n log n in the length of a block, for each order that is tried.
//
//===----------------------------------------------------------------------===//

#include "Dialect/IR3/Analysis/Occupancy.h"
#include "Dialect/IR3/Backend/Passes.h"
#include "Dialect/IR3/Backend/ShaderPass.h"
#include "ListScheduler.h"

#include <numeric>

namespace ir3 {
#define GEN_PASS_DEF_SCHEDULEPASS
#include "Dialect/IR3/Backend/Passes.h.inc"
} // namespace ir3

using namespace mlir;
using namespace ir3;

/// Units that are kept back for what allocation loses between runs.
static constexpr unsigned slack = 2;

static void apply(const DependenceGraph &graph, const Order &order) {
  Operation *terminator = graph.nodes.back().op;
  auto &ops = terminator->getBlock()->getOperations();
  for (uint32_t node : ArrayRef(order.nodes).drop_back())
    ops.splice(terminator->getIterator(), ops, graph.nodes[node].op);
}

/// The best of `base` and of the orders that `optLevel` pays for.
static Order search(const DependenceGraph &graph, const Order &base,
                    unsigned budget, int optLevel) {
  static constexpr unsigned reserves[] = {8, 1024, 0, 24};
  unsigned tries = optLevel >= 3 ? 32 : optLevel == 2 && budget != ~0U ? 2 : 1;
  // Only the lower half of the file has half names.
  constexpr unsigned mostHalves = adreno::reg::numGeneral - 4 * slack;
  if (budget != ~0U && budget > mostHalves)
    if (unsigned halves = getHalfPeak(graph, base); halves > mostHalves / 2)
      budget = std::min(budget,
                        base.peak + mostHalves - std::min(mostHalves, halves));

  Order best = base;
  best.cost = estimate(graph, base);
  for (unsigned attempt = 0; attempt < tries && best.cost.get(); ++attempt) {
    Order order = orderForLatency(
        graph, base, {budget, reserves[attempt % 4], attempt / 4 * 7919});
    order.cost = estimate(graph, order);
    if (order.cost.get() < best.cost.get())
      best = std::move(order);
  }
  return best;
}

static bool usesSharedRegisters(const FlatRegion &region) {
  return llvm::any_of(region.values, [](const FlatRegion::Value &value) {
    return value.reg.isShared();
  });
}

static void scheduleBeforeAllocation(ShaderOp shader, Region &region,
                                     const Target &target) {
  FlatRegion flat(region);
  bool isPreamble = &region == &shader.getPreamble();
  RegFile file = isPreamble && usesSharedRegisters(flat) ? RegFile::Shared
                                                         : RegFile::General;
  std::vector<DependenceGraph> graphs =
      buildDependenceGraphs(flat, target.gpu, shader.getInfo().stage, file);

  // The inputs stay in their registers while the preamble runs.
  unsigned taken = 0;
  if (isPreamble && file == RegFile::General)
    for (InputOp input : shader.getBody().front().getOps<InputOp>())
      taken += 2 * input->getNumResults();
  Occupancy occupancy(target, shader.getInfo());
  auto getBudget = [&](unsigned peak) {
    if (file == RegFile::Shared)
      return 2 * adreno::reg::numShared - 4 * slack;
    unsigned units = occupancy.getBudget(peak + taken);
    return units - std::min(units, taken + slack);
  };

  unsigned budget = getBudget(0);
  std::vector<Order> bases;
  for (const DependenceGraph &graph : graphs) {
    Order base = orderForPressure(graph, false);
    if (base.peak > budget) {
      if (Order other = orderForPressure(graph, true); other.peak < base.peak)
        base = std::move(other);
      budget = std::max(budget, getBudget(base.peak));
    }
    bases.push_back(std::move(base));
  }
  int level = target.options.optLevel;
  std::vector<Order> orders;
  for (auto [graph, base] : llvm::zip(graphs, bases))
    orders.push_back(search(graph, base, budget, level));

  // Fewer waves are worth it where they remove a larger share of the slots.
  while (!isPreamble) {
    unsigned wider = getBudget(budget + slack + 1);
    unsigned lanes =
        occupancy.getLanes((budget + slack) / Occupancy::vec4Units);
    unsigned fewer = occupancy.getLanes((wider + slack) / Occupancy::vec4Units);
    uint64_t total = 0, hope = 0;
    auto isCramped = [&](const Order &order) {
      return order.peak + 2 >= budget;
    };
    for (auto [graph, order] : llvm::zip(graphs, orders)) {
      total += graph.nodes.size() + order.cost.nops;
      hope += isCramped(order) ? order.cost.nops : 0;
    }
    auto pays = [&](uint64_t saved) {
      return 2 * saved * lanes > total * (lanes - fewer);
    };
    if (wider == budget || !pays(hope))
      break;
    std::vector<Order> others = orders;
    uint64_t saved = 0;
    for (auto [graph, base, order] : llvm::zip(graphs, bases, others))
      if (unsigned nops = order.cost.nops; nops && isCramped(order)) {
        order = search(graph, base, wider, level);
        saved += nops - std::min(nops, order.cost.nops);
      }
    if (!pays(saved))
      break;
    orders = std::move(others);
    budget = wider;
  }
  for (auto [graph, order] : llvm::zip(graphs, orders))
    apply(graph, order);
}

static void scheduleAfterAllocation(ShaderOp shader, Region &region,
                                    const Target &target) {
  for (const DependenceGraph &graph :
       buildDependenceGraphs(FlatRegion(region), target.gpu,
                             shader.getInfo().stage, std::nullopt)) {
    Order present{std::vector<uint32_t>(graph.nodes.size())};
    std::iota(present.nodes.begin(), present.nodes.end(), 0);
    apply(graph, search(graph, present, ~0U, target.options.optLevel));
  }
}

namespace {
struct Schedule : ShaderPass<ir3::impl::SchedulePassBase<Schedule>,
                             Phase::Pinned, Phase::Allocated> {
  LogicalResult runOnShader(ShaderOp shader, const Target &target) override {
    for (Region *region : getCodeRegions(shader)) {
      if (shader.getPhase() == Phase::Pinned)
        scheduleBeforeAllocation(shader, *region, target);
      else
        scheduleAfterAllocation(shader, *region, target);
      for (Block &block : *region)
        block.invalidateOpOrder();
    }
    return success();
  }
};
} // namespace
