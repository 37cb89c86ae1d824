//===- Latency.h - Orders that hide delays and latencies --------*- C++ -*-===//
//
// For a machine that issues one op at a time. An op's depth is the longest
// path, in cycles, from the top of the block to it.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_CODEGEN_LATENCY_H
#define IR3_CODEGEN_LATENCY_H

#include "CodeGen/ListScheduler.h"

namespace ir3::codegen {

struct LatencyPolicy {
  /// The units that may be live, where `base` does not need more.
  unsigned budget = ListScheduler::unlimited;
  /// While this many units are to spare, the deepest op goes first. After that,
  /// only one that would otherwise finish last jumps the queue.
  unsigned reserve = 0;
  /// If not 0, disturbs the depths.
  uint32_t seed = 0;
  /// The most slots that any edge asks for.
  unsigned longestDelay = 0;
};

/// Moves the loads of `queue` up in `base`, with what they need, so that they
/// form as few batches as `budget` units allow. Returns nothing if none moves.
std::optional<Order> batchLoads(const DependenceGraph &graph, const Order &base,
                                unsigned queue, unsigned budget);

/// Departs from `base` to hide delays and latencies, from the top down. The
/// result has its cost.
Order orderTopDown(const DependenceGraph &graph, const Order &base,
                   const LatencyPolicy &policy);

/// The same from the bottom up, and without the cost.
Order orderForLatency(const DependenceGraph &graph, const Order &base,
                      const LatencyPolicy &policy);

Estimate estimate(const DependenceGraph &graph, const Order &order);

/// No order has fewer nops than this.
unsigned getFewestNops(const DependenceGraph &graph);

} // namespace ir3::codegen

#endif // IR3_CODEGEN_LATENCY_H
