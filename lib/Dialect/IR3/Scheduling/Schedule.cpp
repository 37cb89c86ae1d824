//===- Schedule.cpp - Order each block to hide delays and latencies -------===//
//
// An ALU result can be read only some slots after its instruction, and a load's
// only after a wait. Other work put in between hides that, but keeps more
// values alive:
//
//   %a = add.f %x, %x          %a = add.f %x, %x
//   (3 nops)                   %c = add.f %y, %y
//   %b = mul.f %a, %a    ->    (2 nops)
//   %c = add.f %y, %y          %b = mul.f %a, %a
//   (3 nops)                   %d = mul.f %c, %c
//   %d = mul.f %c, %c
//
// Registers have a price only in steps: at certain counts a core holds fewer
// waves, and other waves hide latency that no order can. So each block first
// gets a base order, which needs few registers. The block that needs most fixes
// the step, and all the registers of that step are the budget of every block.
// CodeGen/Latency.h then departs from the base order within the budget. Last,
// the next step is tried for the blocks that the budget has held back.
//
// Scheduling for latency while registers last, and for registers after that, is
// from Goodman and Hsu, "Code Scheduling and Register Allocation in Large Basic
// Blocks" (1988), as in Mesa's ir3_sched.c.
//
// Requires: phase `pinned` or `allocated`.
// Ensures:  no op leaves its block.
// Cost:     n log n in the length of a block, for each order that is tried.
//
//===----------------------------------------------------------------------===//

#include "CodeGen/Latency.h"
#include "Dependences.h"
#include "Dialect/IR3/Analysis/Machine.h"
#include "Dialect/IR3/Analysis/Occupancy.h"
#include "Dialect/IR3/Scheduling/Passes.h"
#include "Dialect/IR3/Utils/ShaderPass.h"
#include "Strategy.h"
#include "Support/Diagnostics.h"

namespace ir3 {
#define GEN_PASS_DEF_SCHEDULEPASS
#include "Dialect/IR3/Scheduling/Passes.h.inc"
} // namespace ir3

using namespace mlir;
using namespace ir3;
using namespace ir3::codegen;

/// More is kept back in the small shared file and in the part of the general
/// file that has half names, where no next step takes up an overflow.
static constexpr unsigned hardLimitSlack = 4 * allocationSlack;
/// An order that comes within a full register of the budget was held back by
/// it.
static constexpr unsigned nearBudget = 2;
/// The most slots that the reader of an ALU result has to wait on any GPU.
static constexpr unsigned longestDelay = 6;

/// The best of `base` and of the orders that `strategy` pays for.
static Order search(const DependenceGraph &graph, const Order &base,
                    unsigned budget, const Strategy &strategy) {
  // No one `LatencyPolicy::reserve` is best for every block. -O2 tries a vec4,
  // and then more than any file has, which stays closest to the base order. -O3
  // adds none and three vec4s, and then goes round again with disturbed depths.
  static constexpr unsigned reserves[] = {8, 1024, 0, 24};
  constexpr unsigned numReserves = std::size(reserves);
  // Any number would do that makes the seeds of the rounds differ.
  constexpr uint32_t seedStep = 7919;
  // Only the lower half of the file has half names.
  constexpr unsigned mostHalves = adreno::reg::numGeneral - hardLimitSlack;
  if (budget != ListScheduler::unlimited && budget > mostHalves)
    if (unsigned halves = getNarrowPeak(graph, base); halves > mostHalves / 2)
      budget = std::min(budget,
                        base.peak + mostHalves - std::min(mostHalves, halves));

  Order best = base;
  best.cost = estimate(graph, base);
  auto costOf = [&](const Order &order) {
    return order.cost.get(strategy.nopWeight);
  };
  unsigned tries = budget == ListScheduler::unlimited ? 1 : strategy.tries;
  for (unsigned attempt = 0; attempt < tries && costOf(best); ++attempt) {
    Order order =
        orderForLatency(graph, base,
                        {budget, reserves[attempt % numReserves],
                         attempt / numReserves * seedStep, longestDelay});
    order.cost = estimate(graph, order);
    if (costOf(order) < costOf(best))
      best = std::move(order);
  }
  return best;
}

static bool usesSharedRegisters(const FlatRegion &region) {
  return llvm::any_of(region.values, [](const FlatRegion::Value &value) {
    return value.storage.file == sharedFile.id;
  });
}

static void logOrder(StringRef when, const DependenceGraph &graph,
                     const Order &base, const Order &order) {
  Operation *last = graph.nodes.back().op;
  Region::iterator block = last->getBlock()->getIterator();
  emitLog(last->getLoc()) << "sched: " << when << ", block "
                          << std::distance(block->getParent()->begin(), block)
                          << ": " << graph.nodes.size() << " ops, "
                          << estimate(graph, base).nops << " -> "
                          << order.cost.nops << " nops";
}

namespace {
/// Schedules a region before allocation.
class RegionScheduler {
public:
  RegionScheduler(ShaderOp shader, Region &region, const Target &target)
      : occupancy(target, shader.getInfo()), strategy(shader),
        logs(target.options.schedMessages),
        isPreamble(&region == &shader.getPreamble()) {
    FlatRegion flat(region, AdrenoMachine(region.getContext(), target.gpu));
    if (isPreamble && usesSharedRegisters(flat))
      file = RegFile::Shared;
    graphs = buildDependenceGraphs(flat, target.gpu, shader.getInfo().stage,
                                   1U << unsigned(file));
    // The inputs stay in their registers while the preamble runs.
    if (isPreamble)
      for (InputOp input : shader.getBody().front().getOps<InputOp>())
        taken += 2 * input->getNumResults();
  }

  void run() {
    findLeanOrders();
    for (unsigned step = 0; step < strategy.extraSteps && !isPreamble; ++step)
      budget = getWiderBudget();
    for (auto [graph, base] : llvm::zip(graphs, bases))
      orders.push_back(search(graph, base, budget, strategy));
    while (!isPreamble && tradeWaves())
      ;
    if (logs)
      log();
    for (auto [graph, order] : llvm::zip(graphs, orders))
      applyOrder(graph, order);
  }

private:
  void log() const {
    for (auto [graph, base, order] : llvm::zip(graphs, bases, orders)) {
      logOrder(isPreamble ? "preamble" : "before allocation", graph, base,
               order);
      emitLog(graph.nodes.back().op->getLoc())
          << "sched:   peak of " << base.peak << " -> " << order.peak
          << " half registers, with a budget of " << budget;
    }
  }

  unsigned getBudget(unsigned peak) const {
    if (file == RegFile::Shared)
      return 2 * adreno::reg::numShared - hardLimitSlack;
    unsigned units = occupancy.getBudget(peak + taken);
    return units - std::min(units, taken + allocationSlack);
  }
  unsigned getWiderBudget() const {
    return getBudget(budget + allocationSlack + 1);
  }
  unsigned getLanes(unsigned units) const {
    return occupancy.getLanes((units + allocationSlack) / Occupancy::vec4Units);
  }

  void findLeanOrders() {
    budget = getBudget(0);
    for (const DependenceGraph &graph : graphs) {
      Order base = orderForPressure(graph, false);
      if (base.peak > budget) {
        if (Order other = orderForPressure(graph, true); other.peak < base.peak)
          base = std::move(other);
        budget = std::max(budget, getBudget(base.peak));
      }
      bases.push_back(std::move(base));
    }
  }

  /// Gives up a step of occupancy if that removes half as large a share of the
  /// cost.
  bool tradeWaves() {
    auto costOf = [&](const Order &order) {
      return order.cost.get(strategy.nopWeight);
    };
    auto isCramped = [&](const Order &order) {
      return costOf(order) && order.peak + nearBudget >= budget;
    };
    // More registers can at best remove all the cost of the cramped blocks.
    uint64_t total = 0, mostSaved = 0;
    for (auto [graph, order] : llvm::zip(graphs, orders)) {
      total += graph.nodes.size() * strategy.nopWeight + costOf(order);
      mostSaved += isCramped(order) ? costOf(order) : 0;
    }
    if (!mostSaved)
      return false;
    unsigned wider = getWiderBudget(), lanes = getLanes(budget);
    auto pays = [&](uint64_t saved) {
      return 2 * saved * lanes > total * (lanes - getLanes(wider));
    };
    if (wider == budget || !pays(mostSaved))
      return false;

    std::vector<Order> others = orders;
    uint64_t saved = 0;
    for (auto [graph, base, order] : llvm::zip(graphs, bases, others))
      if (unsigned cost = costOf(order); isCramped(order)) {
        order = search(graph, base, wider, strategy);
        saved += cost - std::min(cost, costOf(order));
      }
    if (!pays(saved))
      return false;
    orders = std::move(others);
    budget = wider;
    return true;
  }

  Occupancy occupancy;
  Strategy strategy;
  bool logs, isPreamble;
  RegFile file = RegFile::General;
  /// In units: what the body's inputs hold, and what each block may use.
  unsigned taken = 0, budget = 0;
  std::vector<DependenceGraph> graphs;
  std::vector<Order> bases, orders;
};
} // namespace

static void logBound(const DependenceGraph &graph, const Order &order) {
  if (graph.nodes.size() < 2)
    return;
  unsigned issued = 0;
  for (const DependenceGraph::Node &node : graph.nodes)
    issued += node.issueSlots;
  emitLog(graph.nodes[order.nodes.front()].op->getLoc())
      << "sched: the block that starts here takes " << issued + order.cost.nops
      << " slots, and no order of it takes fewer than "
      << issued + getFewestNops(graph);
}

static void scheduleAfterAllocation(ShaderOp shader, Region &region,
                                    const Target &target) {
  bool reports = target.options.optLevel >= 3 && &region == &shader.getBody() &&
                 !shader.getInfo().binning && target.options.schedMessages;
  for (const DependenceGraph &graph : buildDependenceGraphs(
           FlatRegion(region, AdrenoMachine(region.getContext(), target.gpu)),
           target.gpu, shader.getInfo().stage, 0)) {
    Order present = getPresentOrder(graph);
    Order order =
        search(graph, present, ListScheduler::unlimited, Strategy(shader));
    if (target.options.schedMessages)
      logOrder("after allocation", graph, present, order);
    if (order.nodes != present.nodes)
      applyOrder(graph, order);
    if (reports)
      logBound(graph, order);
  }
}

namespace {
struct Schedule : ShaderPass<ir3::impl::SchedulePassBase<Schedule>,
                             Phase::Pinned, Phase::Allocated> {
  LogicalResult runOnShader(ShaderOp shader, const Target &target) override {
    for (Region *region : getCodeRegions(shader)) {
      if (shader.getPhase() == Phase::Pinned)
        RegionScheduler(shader, *region, target).run();
      else
        scheduleAfterAllocation(shader, *region, target);
    }
    return success();
  }
};
} // namespace
