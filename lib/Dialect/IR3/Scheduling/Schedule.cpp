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
// CodeGen/Latency.h then gathers loads into batches and departs from that order
// within the budget. Last, the next step is tried for the blocks that the
// budget has held back.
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

#include "CodeGen/Handover.h"
#include "CodeGen/Latency.h"
#include "Dialect/IR3/Analysis/Dependences.h"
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

/// More is kept back in the small shared file, where no next step takes up an
/// overflow.
static constexpr unsigned hardLimitSlack = 4 * allocationSlack;
/// Batches of loads leave this many units for the arithmetic between them.
static constexpr unsigned batchSlack = 4;
/// An order that has no room for one more load was held back by the budget.
static constexpr unsigned nearBudget = batchSlack + 6;
/// The most slots that the reader of an ALU result has to wait on any GPU.
static constexpr unsigned longestDelay = 6;

/// The best of `base` and of the orders that `strategy` pays for.
static Order search(const DependenceGraph &graph, const Order &base,
                    unsigned budget, const Strategy &strategy) {
  // No one `LatencyPolicy::reserve` is best for every block. -O2 tries a vec4.
  // -O3 adds more than any file has, which stays closest to the base order,
  // none and three vec4s.
  static constexpr unsigned reserves[] = {8, 1024, 0, 24};
  constexpr unsigned numReserves = std::size(reserves);
  // Any number would do that makes the seeds of the rounds differ.
  constexpr uint32_t seedStep = 7919;

  Order best = base;
  best.cost = estimate(graph, base);
  if (graph.nodes.size() <= 2 || !best.cost.isIdle())
    return best;
  auto consider = [&](const Order &order) {
    if (order.cost.get(strategy.nopWeight) < best.cost.get(strategy.nopWeight))
      best = order;
  };

  budget = spareHalves(graph, base, budget);
  bool isAllocated = budget == ListScheduler::unlimited;
  std::optional<Order> batched;
  if (!isAllocated)
    batched =
        batchLoads(graph, base, syQueue, budget - std::min(budget, batchSlack));
  for (unsigned round = 0; round < strategy.rounds && best.cost.isIdle();
       ++round) {
    LatencyPolicy policy{budget, reserves[round / 2 % numReserves],
                         round / 2 * seedStep, longestDelay};
    // Going down leaves the idle slots at the bottom, and going up at the top.
    // So each does well to start from the other's order.
    Order order = batched && round < numReserves ? *batched : base;
    for (bool goesDown : {round % 2 == 0, round % 2 != 0}) {
      order = goesDown ? orderTopDown(graph, order, policy)
                       : orderForLatency(graph, order, policy);
      if (!goesDown)
        order.cost = estimate(graph, order);
      consider(order);
      if (strategy.rounds == 1 && (isAllocated || !order.cost.nops ||
                                   order.cost.nops <= getFewestNops(graph)))
        break;
    }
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
        isPreamble(&region == &shader.getPreamble()),
        flat(region, AdrenoMachine(region.getContext(), target.gpu)) {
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
    if (strategy.waves == Strategy::Waves::GiveUp && !isPreamble)
      budget = getWiderBudget();
    Handover handover(flat, graphs);
    expectPrefetches(flat, handover);
    for (auto [block, graph, base] : llvm::enumerate(graphs, bases)) {
      handover.enter(block);
      handover.leave(
          block, orders.emplace_back(search(graph, base, budget, strategy)));
    }
    while (!isPreamble && strategy.waves != Strategy::Waves::Keep &&
           tradeWaves())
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

  bool isCramped(const Order &order) const {
    return order.cost.isIdle() && order.peak + nearBudget >= budget;
  }

  /// With `atBest`, the cramped blocks have no idle time.
  uint64_t getPrice(ArrayRef<Order> all, unsigned units, bool atBest) const {
    uint64_t slots = 0, stalls = 0;
    for (auto [block, order] : llvm::zip(flat.blocks, all)) {
      Estimate cost = atBest && isCramped(order) ? Estimate() : order.cost;
      slots += block.getFrequency() * (order.nodes.size() + cost.nops);
      stalls += block.getFrequency() * cost.stalls;
    }
    return occupancy.getCoreTime(
        slots, stalls, (units + allocationSlack) / Occupancy::vec4Units);
  }

  /// Gives up a step of occupancy if that lowers the price.
  bool tradeWaves() {
    if (llvm::none_of(orders,
                      [&](const Order &order) { return isCramped(order); }))
      return false;
    unsigned wider = getWiderBudget();
    uint64_t price = getPrice(orders, budget, /*atBest=*/false);
    if (wider == budget || getPrice(orders, wider, /*atBest=*/true) >= price)
      return false;

    std::vector<Order> others = orders;
    for (auto [graph, base, order] : llvm::zip(graphs, bases, others))
      if (isCramped(order))
        order = search(graph, base, wider, strategy);
    if (getPrice(others, wider, /*atBest=*/false) >= price)
      return false;
    orders = std::move(others);
    budget = wider;
    return true;
  }

  Occupancy occupancy;
  Strategy strategy;
  bool logs, isPreamble;
  FlatRegion flat;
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

/// Whether `region` is one block without copies, reloads or repeats, which are
/// all that can have been added since it was scheduled.
static bool isUndisturbed(Region &region) {
  return region.hasOneBlock() &&
         llvm::none_of(region.front().getOps<InstOp>(), [](InstOp inst) {
           adreno::Opcode opcode = inst.getOpcode();
           return inst.fields().repeat || opcode == adreno::Opcode::Swz ||
                  opcode == adreno::Opcode::Ldp ||
                  (opcode == adreno::Opcode::Mov && inst.isCopy() &&
                   !isFree(inst.getSource(0U)));
         });
}

static void scheduleAfterAllocation(ShaderOp shader, Region &region,
                                    const Target &target) {
  bool reports = target.options.optLevel >= 3 && &region == &shader.getBody() &&
                 !shader.getInfo().binning && target.options.schedMessages;
  if (target.options.optLevel < 3 && isUndisturbed(region))
    return;
  FlatRegion flat(region, AdrenoMachine(region.getContext(), target.gpu));
  std::vector<DependenceGraph> graphs =
      buildDependenceGraphs(flat, target.gpu, shader.getInfo().stage, 0);
  Handover handover(flat, graphs);
  expectPrefetches(flat, handover);
  for (auto [block, graph] : llvm::enumerate(graphs)) {
    handover.enter(block);
    Order present = getPresentOrder(graph);
    Order order =
        search(graph, present, ListScheduler::unlimited, Strategy(shader));
    handover.leave(block, order);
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
