//===- Descent.cpp - The state of a schedule that grows downward ----------===//

#include "CodeGen/Descent.h"

using namespace ir3::codegen;

Descent::Descent(const DependenceGraph &graph, const Order &base)
    : graph(graph), base(base), ranks(graph.nodes.size()),
      values(graph.values.size()), reads(graph.reads.size()),
      defined(graph.nodes.size()), levels(graph.nodes.size()) {
  order.nodes.reserve(ranks.size());
  for (auto [value, given] : llvm::zip(values, graph.values))
    value.readers = given.liveOut;
  for (auto [rank, node] : llvm::enumerate(base.nodes)) {
    ranks[node] = rank;
    for (uint32_t at : graph.nodes[node].reads)
      reads[at] = {node, std::exchange(values[graph.reads[at]].lastRead, at)};
  }

  pressure = graph.liveOutPressure;
  for (uint32_t rank = ranks.size(); rank--;) {
    uint32_t id = base.nodes[rank];
    const DependenceGraph::Node &node = graph.nodes[id];
    levels[rank] = pressure;
    ceiling = std::max(ceiling, pressure);
    for (uint32_t value : node.results)
      defined[id] += values[value].readers ? graph.values[value].weight : 0;
    pressure -= defined[id];
    for (uint32_t value : graph.readsOf(node))
      pressure += values[value].readers++ ? 0 : graph.values[value].weight;
  }
  order.peak = highest = pressure;
  ceiling = std::max(ceiling, pressure);
}

std::pair<int, int> Descent::getJointGrowth(llvm::ArrayRef<uint32_t> nodes) {
  int most = 0, growth = 0;
  for (uint32_t node : nodes) {
    growth += getGrowth(node);
    most = std::max(most, growth);
    for (uint32_t value : graph.readsOf(graph.nodes[node]))
      --values[value].readers;
  }
  for (uint32_t node : nodes)
    for (uint32_t value : graph.readsOf(graph.nodes[node]))
      ++values[value].readers;
  return {most, growth};
}

int Descent::getHighest(uint32_t rank) {
  if (scanned > rank) {
    scanned = next;
    highest = pressure;
  }
  int most = highest;
  for (int level : llvm::ArrayRef(levels).slice(scanned, rank - scanned))
    most = std::max(most, level);
  scanned = rank;
  return highest = most;
}

void Descent::raise(uint32_t first, uint32_t last, int units) {
  if (!units)
    return;
  int most = ceiling;
  for (int &level : llvm::MutableArrayRef(levels).slice(first, last - first))
    most = std::max(most, level += units);
  ceiling = most;
}

void Descent::pick(uint32_t node) {
  uint32_t rank = std::exchange(ranks[node], picked);
  int growth = defined[node];
  for (uint32_t id : graph.readsOf(graph.nodes[node])) {
    Value &value = values[id];
    int weight = graph.values[id].weight;
    if (!--value.readers) {
      growth -= weight;
    } else if (!graph.values[id].liveOut &&
               reads[value.lastRead].node == node) {
      // It now dies at an earlier reader.
      while (isPicked(reads[value.lastRead].node))
        value.lastRead = reads[value.lastRead].previous;
      raise(ranks[reads[value.lastRead].node], rank, -weight);
    }
  }
  if (rank != next)
    raise(next, rank, growth);

  pressure += growth;
  order.peak = std::max<int>(order.peak, pressure);
  ceiling = std::max(ceiling, pressure);
  order.nodes.push_back(node);
  while (next < ranks.size() && isPicked(base.nodes[next]))
    ++next;
  scanned = next;
  highest = pressure;
}
