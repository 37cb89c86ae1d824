//===- Reorder.cpp - Schedule again for the allocator's sake --------------===//

#include "Reorder.h"

#include "CodeGen/Latency.h"
#include "Dialect/IR3/Analysis/Dependences.h"
#include "Dialect/IR3/Analysis/Machine.h"
#include "Dialect/IR3/Analysis/Timing.h"

using namespace ir3;
using namespace ir3::codegen;

/// Departs from the base order of each block that has one, if that `pays`.
static bool reorder(const FlatRegion &flat,
                    llvm::MutableArrayRef<DependenceGraph> graphs,
                    llvm::MutableArrayRef<std::optional<Order>> orders,
                    const adreno::GPU &gpu, unsigned budget,
                    llvm::function_ref<bool(WaveTime, WaveTime)> pays) {
  // The batches leave this many units for the arithmetic between them.
  unsigned slack = std::min(budget / 12, 8U);
  Handover handover(flat, graphs);
  expectPrefetches(flat, handover);
  WaveTime before, after;
  for (auto [block, graph, order] : llvm::enumerate(graphs, orders)) {
    handover.enter(block);
    Order present = getPresentOrder(graph);
    present.cost = estimate(graph, present);
    if (order) {
      unsigned units = spareHalves(graph, *order, budget);
      order = batchLoads(graph, *order, syQueue, units - std::min(units, slack))
                  .value_or(*order);
      order = orderTopDown(graph, *order,
                           {units, 4 * slack, 0, getLongestDelay(gpu)});
    }
    const Order &chosen = order ? *order : present;
    handover.leave(block, chosen);

    uint64_t frequency = flat.blocks[block].getFrequency();
    for (auto [time, cost] :
         {std::pair(&before, present.cost), std::pair(&after, chosen.cost)}) {
      time->slots += frequency * (present.nodes.size() + cost.nops);
      time->stalls += frequency * cost.stalls;
    }
  }
  if (pays && !pays(before, after))
    return false;
  for (auto [graph, order] : llvm::zip(graphs, orders))
    if (order)
      applyOrder(graph, *order);
  return true;
}

void ir3::hideReloads(const FlatRegion &flat, const adreno::GPU &gpu,
                      adreno::Stage stage, unsigned budget) {
  std::vector<DependenceGraph> graphs =
      buildDependenceGraphs(flat, gpu, stage, 1U << generalFile.id);
  std::vector<std::optional<Order>> bases;
  bases.reserve(graphs.size());
  for (auto [block, graph] : llvm::zip(flat.blocks, graphs))
    bases.emplace_back(
        findLeanOrder(flat, block, graph, generalFile.id, UINT_MAX));
  reorder(flat, graphs, bases, gpu, budget, {});
}

bool ir3::relieveBlocks(const FlatRegion &flat, const adreno::GPU &gpu,
                        adreno::Stage stage, unsigned budget,
                        llvm::function_ref<bool(WaveTime, WaveTime)> pays) {
  if (flat.peakPressure(generalFile.id) <= budget)
    return false;
  std::vector<DependenceGraph> graphs =
      buildDependenceGraphs(flat, gpu, stage, 1U << generalFile.id);
  std::vector<std::optional<Order>> bases(graphs.size());
  for (auto [block, graph, base] : llvm::zip(flat.blocks, graphs, bases)) {
    if (flat.peakPressure(block, generalFile.id) <= budget)
      continue;
    Order lean = findLeanOrder(flat, block, graph, generalFile.id, budget);
    if (lean.peak > budget)
      return false;
    base = std::move(lean);
  }
  return reorder(flat, graphs, bases, gpu, budget, pays);
}
