//===- Frontier.h - The state of a schedule that grows upward ---*- C++ -*-===//
//
// Picking an op ends its results' lives and starts its operands', so pressure,
// the number of units that are live, is easiest to judge from the bottom up.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_CODEGEN_FRONTIER_H
#define IR3_CODEGEN_FRONTIER_H

#include "CodeGen/DependenceGraph.h"

namespace ir3::codegen {

/// An entry for each node or value of a graph. Most blocks are short, and then
/// allocating would take longer than scheduling.
template <typename T>
using Scratch = llvm::SmallVector<T, 48>;

struct Estimate {
  unsigned nops = 0, stalls = 0;
  /// The cycles that its waits would add if memory were slower than modelled.
  unsigned risk = 0;

  bool isIdle() const { return nops || stalls; }
  unsigned get(unsigned nopWeight) const {
    return nopWeight * nops + stalls + risk;
  }
};

struct Order {
  /// Every node, from the top down.
  std::vector<uint32_t> nodes;
  /// The most units that are live at once.
  unsigned peak = 0;
  Estimate cost;
};

/// What is live, and which nodes are free to go, above those picked so far.
class Frontier {
public:
  explicit Frontier(const DependenceGraph &graph)
      : graph(graph), pressure(graph.liveOutPressure), peak(pressure) {
    waiting.reserve(graph.nodes.size());
    for (const DependenceGraph::Node &node : graph.nodes)
      waiting.push_back(node.numSuccessors);
    live.reserve(graph.values.size());
    for (DependenceGraph::Value value : graph.values)
      live.push_back(value.liveOut ? 0 : value.weight);
    picked.reserve(graph.nodes.size());
  }

  static constexpr uint32_t done = ~0U;
  bool isReady(uint32_t node) const { return waiting[node] == 0; }
  bool isPicked(uint32_t node) const { return waiting[node] == done; }
  size_t remaining() const { return graph.nodes.size() - picked.size(); }

  /// The units that a value would add by becoming live.
  unsigned missing(uint32_t value) const { return live[value]; }
  unsigned freedBy(uint32_t node) const {
    unsigned freed = 0;
    for (uint32_t value : graph.nodes[node].results)
      freed += graph.values[value].weight - missing(value);
    return freed;
  }
  int growth(uint32_t node) const {
    int added = 0;
    for (uint32_t value : graph.readsOf(graph.nodes[node]))
      added += missing(value);
    return added - freedBy(node);
  }

  template <typename OnReady>
  void pick(uint32_t id, OnReady onReady) {
    const DependenceGraph::Node &node = graph.nodes[id];
    unsigned unused = 0;
    for (uint32_t value : node.results)
      unused += missing(value);
    peak = std::max(peak, pressure + unused);
    pressure += growth(id);
    peak = std::max(peak, pressure);
    for (uint32_t value : graph.readsOf(node))
      live[value] = 0;
    waiting[id] = done;
    picked.push_back(id);
    for (DependenceGraph::Edge edge : graph.predecessorsOf(node))
      if (--waiting[edge.from] == 0)
        onReady(edge.from);
  }

  Order finish() {
    std::reverse(picked.begin(), picked.end());
    return {std::move(picked), peak};
  }

  const DependenceGraph &graph;
  unsigned pressure, peak;

private:
  Scratch<uint32_t> waiting;
  std::vector<uint32_t> picked;
  Scratch<uint8_t> live;
};

/// For each op of an order, how far pressure above it exceeds that below it.
/// Answers, in logarithmic time, how high it gets between a point and the end.
class PressureProfile {
public:
  explicit PressureProfile(llvm::ArrayRef<int> growths)
      : leaves(llvm::bit_ceil(growths.size())), spans(2 * leaves) {
    for (auto [rank, growth] : llvm::enumerate(growths))
      spans[leaves + rank] = {growth, std::max(growth, 0)};
    for (size_t at = leaves; --at;)
      spans[at] = join(spans[2 * at], spans[2 * at + 1]);
  }

  int get(uint32_t rank) const { return spans[leaves + rank].total; }
  void set(uint32_t rank, int growth) {
    size_t at = leaves + rank;
    if (spans[at].total == growth)
      return;
    spans[at] = {growth, std::max(growth, 0)};
    while (at /= 2)
      spans[at] = join(spans[2 * at], spans[2 * at + 1]);
  }

  int highest() const { return spans[1].highest; }
  int highestBelow(uint32_t rank) const {
    Span below;
    for (size_t at = leaves + rank; at > 1; at /= 2)
      if (at % 2 == 0)
        below = join(below, spans[at + 1]);
    return below.highest;
  }

private:
  struct Span {
    int total = 0, highest = 0;
  };
  static Span join(Span upper, Span lower) {
    return {upper.total + lower.total,
            std::max(lower.highest, lower.total + upper.highest)};
  }

  size_t leaves;
  Scratch<Span> spans;
};

} // namespace ir3::codegen

#endif // IR3_CODEGEN_FRONTIER_H
