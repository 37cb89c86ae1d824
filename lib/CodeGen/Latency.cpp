//===- Latency.cpp - Orders that hide delays and latencies ----------------===//
//
// A wait is for all that is in its queue. A load is therefore not ready a
// latency above its own user, but a latency above the nearest user of any load.
// That one rule gathers loads into batches.
//
//===----------------------------------------------------------------------===//

#include "CodeGen/Latency.h"

#include "CodeGen/Clock.h"

using namespace ir3;
using namespace ir3::codegen;
using Graph = DependenceGraph;

namespace {

/// From 0 to 7 cycles, which reorders ops of about the same depth. It is the
/// top of a multiplicative hash, and so the same on every machine.
uint32_t getNoise(uint32_t node, uint32_t seed) {
  return (node * 0x9E3779B1 ^ seed) * 0x85EBCA6B >> 29;
}

class LatencyScheduler {
public:
  LatencyScheduler(const Graph &graph, const Order &base,
                   const LatencyPolicy &policy)
      : graph(graph), policy(policy), list(graph, base, policy.budget),
        states(graph.nodes.size()) {
    for (uint32_t node = 0; node < states.size(); ++node) {
      states[node].depth = graph.nodes[node].depth;
      if (policy.seed)
        states[node].depth += getNoise(node, policy.seed);
      if (graph.nodes[node].queue == Graph::noQueue)
        states[node].readySlot = graph.nodes[node].lead;
      else
        states[node].isAwaited = graph.nodes[node].lead;
    }
  }

  Order run() {
    pick(graph.nodes.size() - 1);
    while (!list.getReady().empty())
      pick(choose());
    return list.finish();
  }

private:
  /// Only this many ready ops are compared, those lowest in the base order, so
  /// that the time does not grow with the square of a block's length.
  static constexpr size_t window = 32;

  /// Whether the ops that remain barely fill the path that leads to an op of
  /// this depth, so that putting it off would lengthen the block. The margin is
  /// a quarter, since not all of them will fit into its slots, and one delay.
  bool isCritical(uint32_t depth) const {
    return depth + depth / 4 + policy.longestDelay >=
           list.getFrontier().remaining();
  }

  unsigned nopsFor(uint32_t node) const {
    return states[node].readySlot - std::min(states[node].readySlot, slots);
  }
  unsigned stallFor(uint32_t id) const {
    if (!states[id].isAwaited)
      return 0;
    const Graph::Node &node = graph.nodes[id];
    unsigned arrival = lastWait[node.queue] + node.latency;
    return arrival - std::min(arrival, cycles);
  }

  uint32_t choose() const {
    bool roomy = policy.budget == ListScheduler::unlimited ||
                 list.getFrontier().pressure + policy.reserve <= policy.budget;
    uint32_t best = 0;
    uint64_t bestCost = ~0ULL;
    for (uint32_t rank : llvm::reverse(list.getReady().take_back(window))) {
      uint32_t node = list.getNode(rank), depth = states[node].depth;
      bool urgent = roomy || isCritical(depth);
      // The least wait wins. Next, an op that fills no slot goes as low as it
      // can, where others fill its own. Then the deepest urgent op goes.
      uint64_t cost = uint64_t(graph.nodes[node].filledSlots != 0) << 32 |
                      ~(urgent ? depth : 0);
      if (cost >= bestCost)
        continue;
      cost |= uint64_t(std::max(nopsFor(node), stallFor(node))) << 33;
      if (cost < bestCost && list.fits(node)) {
        best = node;
        bestCost = cost;
      }
    }
    return best;
  }

  void pick(uint32_t id) {
    const Graph::Node &node = graph.nodes[id];
    unsigned nops = nopsFor(id);
    cycles += std::max(nops, stallFor(id)) + node.issueSlots;
    slots += nops + node.filledSlots;
    for (Graph::Edge edge : graph.predecessorsOf(node)) {
      State &before = states[edge.from];
      if (edge.delay)
        before.readySlot = std::max(before.readySlot, slots + edge.delay);
      if (edge.waits) {
        before.isAwaited = true;
        lastWait[graph.nodes[edge.from].queue] = cycles;
      }
    }

    list.pick(id);
  }

  struct State {
    uint32_t depth = 0;
    /// The count of slots below it at which it needs no nop.
    unsigned readySlot = 0;
    bool isAwaited = false;
  };

  const Graph &graph;
  const LatencyPolicy &policy;
  ListScheduler list;
  Scratch<State> states;
  /// Counted from the bottom.
  unsigned slots = 0, cycles = 0;
  std::array<unsigned, Graph::numQueues> lastWait = {};
};

} // namespace

Order codegen::orderForLatency(const Graph &graph, const Order &base,
                               const LatencyPolicy &policy) {
  return LatencyScheduler(graph, base, policy).run();
}

Estimate codegen::estimate(const Graph &graph, const Order &order) {
  Clock clock(graph);
  for (uint32_t node : order.nodes)
    clock.issue(node);
  return clock.getCost();
}

unsigned codegen::getFewestNops(const Graph &graph) {
  std::vector<unsigned> ends;
  unsigned longest = 0, filled = 0;
  for (const Graph::Node &node : graph.nodes) {
    unsigned start = node.firstSlot;
    for (Graph::Edge edge : graph.predecessorsOf(node))
      start = std::max(start, ends[edge.from] + edge.delay);
    longest = std::max(longest, ends.emplace_back(start + node.filledSlots));
    filled += node.filledSlots;
  }
  return longest - std::min(longest, filled);
}
