//===- ListScheduler.h - Orders for a dependence graph ----------*- C++ -*-===//
//
// Both schedulers work from the bottom up, where pressure is easiest to judge:
// picking an op ends its results' lives and starts its operands'.
//
// Pressure is the number of 16-bit units that are live. An op's depth is the
// longest path, in cycles, from the top of the block to it, and its rank is its
// position in the base order.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_DIALECT_IR3_SCHEDULING_LISTSCHEDULER_H
#define IR3_LIB_DIALECT_IR3_SCHEDULING_LISTSCHEDULER_H

#include "DependenceGraph.h"

namespace ir3 {

struct Estimate {
  unsigned nops = 0, stalls = 0;

  unsigned get(unsigned nopWeight) const { return nopWeight * nops + stalls; }
};

struct Order {
  /// Every node, from the top down.
  std::vector<uint32_t> nodes;
  /// The most units that are live at once.
  unsigned peak = 0;
  Estimate cost;
};

/// The present order, in which each op that frees as much as it takes has sunk
/// to its first user. With `depthFirst`, an expression is instead finished
/// before the next is begun, which is sometimes better and sometimes far worse.
Order orderForPressure(const DependenceGraph &graph, bool depthFirst);

struct LatencyPolicy {
  /// The budget after allocation, when no order changes the registers.
  static constexpr unsigned unlimited = ~0U;
  /// The units that may be live, where `base` does not need more.
  unsigned budget = unlimited;
  /// While this many units are to spare, the deepest op goes first. After that,
  /// only one that would otherwise finish last jumps the queue.
  unsigned reserve = 0;
  /// If not 0, disturbs the depths.
  uint32_t seed = 0;
};

/// Departs from `base` to hide delays and latencies.
Order orderForLatency(const DependenceGraph &graph, const Order &base,
                      const LatencyPolicy &policy);

/// The most half registers that are live at once.
unsigned getHalfPeak(const DependenceGraph &graph, const Order &order);

Estimate estimate(const DependenceGraph &graph, const Order &order);

/// No order has fewer nops than this.
unsigned getFewestNops(const DependenceGraph &graph);

} // namespace ir3

#endif // IR3_LIB_DIALECT_IR3_SCHEDULING_LISTSCHEDULER_H
