//===- ListScheduler.cpp - Orders for a dependence graph ------------------===//

#include "CodeGen/ListScheduler.h"

#include <numeric>

using namespace ir3;
using namespace ir3::codegen;
using Graph = DependenceGraph;

Order codegen::orderForPressure(const Graph &graph, bool depthFirst) {
  // Bounds the time for each pick.
  constexpr size_t window = 48;
  Frontier frontier(graph);
  // The ready nodes that would free a register, oldest first.
  llvm::SmallVector<uint32_t, 32> open;
  auto consider = [&](uint32_t node) {
    if (frontier.freedBy(node))
      open.push_back(node);
  };
  uint32_t latest = graph.nodes.size() - 1;
  for (uint32_t node = 0; node < latest; ++node)
    if (frontier.isReady(node))
      consider(node);

  frontier.pick(latest, consider);
  while (frontier.remaining()) {
    while (frontier.isPicked(latest))
      --latest;
    uint32_t best = latest;
    int bestGrowth = depthFirst ? INT_MAX : 1;
    for (uint32_t node :
         llvm::reverse(llvm::ArrayRef(open).take_back(window))) {
      int growth = frontier.growth(node);
      if (growth < bestGrowth && !frontier.isPicked(node)) {
        best = node;
        bestGrowth = growth;
        if (growth < 0)
          break;
      }
    }
    auto recent = llvm::MutableArrayRef(open).take_back(window);
    open.erase(std::remove_if(recent.begin(), recent.end(),
                              [&](uint32_t node) {
                                return node == best || frontier.isPicked(node);
                              }),
               open.end());
    frontier.pick(best, consider);
  }
  return frontier.finish();
}

Order codegen::getPresentOrder(const Graph &graph) {
  Order present{std::vector<uint32_t>(graph.nodes.size())};
  std::iota(present.nodes.begin(), present.nodes.end(), 0);
  return present;
}

Order codegen::findLeanOrder(const FlatRegion &region,
                             const FlatRegion::Block &block, const Graph &graph,
                             unsigned file, unsigned enough) {
  Order best = getPresentOrder(graph);
  best.peak = region.peakPressure(block, file);
  for (bool depthFirst : {false, true})
    if (best.peak > enough)
      if (Order order = orderForPressure(graph, depthFirst);
          order.peak < best.peak)
        best = std::move(order);
  return best;
}

void codegen::applyOrder(const Graph &graph, const Order &order) {
  mlir::Operation *terminator = graph.nodes.back().op;
  auto &ops = terminator->getBlock()->getOperations();
  for (uint32_t node : llvm::ArrayRef(order.nodes).drop_back())
    ops.splice(terminator->getIterator(), ops, graph.nodes[node].op);
  terminator->getBlock()->invalidateOpOrder();
}

unsigned codegen::getNarrowPeak(const Graph &graph, const Order &order) {
  std::vector<bool> live;
  for (Graph::Value value : graph.values)
    live.push_back(value.liveOut);
  unsigned narrow = graph.liveOutNarrow, peak = narrow;
  for (uint32_t id : llvm::reverse(order.nodes)) {
    for (uint32_t value : graph.nodes[id].results)
      narrow -= live[value] && graph.values[value].weight == 1;
    for (uint32_t value : graph.readsOf(graph.nodes[id])) {
      narrow += !live[value] && graph.values[value].weight == 1;
      live[value] = true;
    }
    peak = std::max(peak, narrow);
  }
  return peak;
}

ListScheduler::ListScheduler(const Graph &graph, const Order &base,
                             unsigned budget)
    : graph(graph), base(base), budget(budget), frontier(graph),
      ranks(graph.nodes.size()) {
  for (auto [rank, node] : llvm::enumerate(base.nodes)) {
    ranks[node] = rank;
    if (frontier.isReady(node))
      ready.push_back(rank);
  }
  if (budget != unlimited)
    measureBase();
}

void ListScheduler::measureBase() {
  lastReader.assign(graph.values.size(), ~0U);
  Scratch<int> growths(base.nodes.size());
  for (uint32_t rank = base.nodes.size(); rank--;) {
    const Graph::Node &node = graph.nodes[base.nodes[rank]];
    for (uint32_t value : node.results)
      if (graph.values[value].liveOut || lastReader[value] != ~0U)
        growths[rank] -= graph.values[value].weight;
    for (uint32_t value : graph.readsOf(node))
      if (frontier.missing(value) && lastReader[value] == ~0U) {
        growths[rank] += graph.values[value].weight;
        lastReader[value] = rank;
      }
  }
  profile.emplace(growths);
}

void ListScheduler::pick(uint32_t node) {
  if (profile) {
    for (uint32_t value : graph.readsOf(graph.nodes[node]))
      if (unsigned weight = frontier.missing(value);
          weight && lastReader[value] != ranks[node])
        profile->set(lastReader[value],
                     profile->get(lastReader[value]) - weight);
    profile->set(ranks[node], 0);
  }
  ready.erase(llvm::lower_bound(ready, ranks[node]));
  frontier.pick(node, [&](uint32_t freed) {
    ready.insert(llvm::lower_bound(ready, ranks[freed]), ranks[freed]);
  });
}
