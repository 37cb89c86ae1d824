//===- Reorder.cpp - Schedule again for the allocator's sake --------------===//

#include "Reorder.h"

#include "CodeGen/Latency.h"
#include "Dialect/IR3/Analysis/Dependences.h"
#include "Dialect/IR3/Analysis/Machine.h"
#include "Dialect/IR3/Analysis/Timing.h"

using namespace ir3;
using namespace ir3::codegen;

/// Departs from the base order of each block that has one.
static void reorder(const FlatRegion &flat,
                    llvm::MutableArrayRef<DependenceGraph> graphs,
                    llvm::ArrayRef<std::optional<Order>> bases,
                    const adreno::GPU &gpu, unsigned budget) {
  // The batches leave this many units for the arithmetic between them.
  unsigned slack = std::min(budget / 12, 8U);
  LatencyPolicy policy{budget, 4 * slack, 0, getLongestDelay(gpu)};
  Handover handover(flat, graphs);
  expectPrefetches(flat, handover);
  for (auto [block, graph, base] : llvm::enumerate(graphs, bases)) {
    handover.enter(block);
    Order order = getPresentOrder(graph);
    if (base) {
      order = batchLoads(graph, *base, syQueue, budget - slack).value_or(*base);
      order = orderTopDown(graph, order, policy);
      applyOrder(graph, order);
    }
    handover.leave(block, order);
  }
}

void ir3::hideReloads(const FlatRegion &flat, const adreno::GPU &gpu,
                      adreno::Stage stage, unsigned budget) {
  std::vector<DependenceGraph> graphs =
      buildDependenceGraphs(flat, gpu, stage, 1U << generalFile.id);
  std::vector<std::optional<Order>> bases;
  bases.reserve(graphs.size());
  for (const DependenceGraph &graph : graphs)
    bases.emplace_back(getPresentOrder(graph));
  reorder(flat, graphs, bases, gpu, budget);
}

bool ir3::relieveBlocks(const FlatRegion &flat, const adreno::GPU &gpu,
                        adreno::Stage stage, unsigned budget) {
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
  reorder(flat, graphs, bases, gpu, budget);
  return true;
}
