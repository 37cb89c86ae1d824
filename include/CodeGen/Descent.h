//===- Descent.h - The state of a schedule that grows downward --*- C++ -*-===//
//
// The mirror of ListScheduler.h: it follows a base order whose pressure is
// known at every point, and lets an op go out of turn only if all the rest of
// that order still fits. An op's rank is its position in the base order.
//
// Cost: constant for an op in its turn, and else the ranks that it jumps.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_CODEGEN_DESCENT_H
#define IR3_CODEGEN_DESCENT_H

#include "CodeGen/Frontier.h"

namespace ir3::codegen {

class Descent {
public:
  Descent(const DependenceGraph &graph, const Order &base);

  uint32_t getRank(uint32_t node) const { return ranks[node]; }
  /// The rank of the first op of the base order that has not been picked.
  uint32_t getNext() const { return next; }
  bool isPicked(uint32_t node) const { return ranks[node] == picked; }
  size_t remaining() const { return ranks.size() - order.nodes.size(); }
  /// The units that are live now.
  int getPressure() const { return pressure; }

  /// The units that picking `node` would add.
  int getGrowth(uint32_t node) const {
    int growth = defined[node];
    for (uint32_t value : graph.readsOf(graph.nodes[node]))
      if (values[value].readers == 1)
        growth -= graph.values[value].weight;
    return growth;
  }
  /// The same for several nodes in order: the most that they add at any time,
  /// and what they add in the end.
  std::pair<int, int> getJointGrowth(llvm::ArrayRef<uint32_t> nodes);

  /// Whether `growth` more units fit in `budget` from now until `rank` is due.
  bool fits(int growth, uint32_t rank, int budget) {
    return growth <= 0 || ceiling + growth <= budget ||
           getHighest(rank) + growth <= budget;
  }

  /// Puts a ready op below those picked so far.
  void pick(uint32_t node);

  Order finish() { return std::move(order); }

private:
  static constexpr uint32_t picked = ~0U, noRead = ~0U;

  struct Value {
    /// Those not yet picked, and one more if it outlives the block.
    uint32_t readers = 0;
    /// The last of them, in `reads`.
    uint32_t lastRead = noRead;
  };
  struct Read {
    uint32_t node, previous;
  };

  int getHighest(uint32_t rank);
  void raise(uint32_t first, uint32_t last, int units);

  const DependenceGraph &graph;
  const Order &base;
  Order order;
  Scratch<uint32_t> ranks;
  Scratch<Value> values;
  Scratch<Read> reads;
  /// For each node, the units of its results that are used.
  Scratch<int> defined;
  /// For each rank, the pressure after it if no more ops go out of turn.
  Scratch<int> levels;
  uint32_t next = 0;
  /// No level is above the ceiling.
  int pressure = 0, ceiling = 0;
  /// The highest level from now up to a rank, as last asked.
  int highest = 0;
  uint32_t scanned = 0;
};

} // namespace ir3::codegen

#endif // IR3_CODEGEN_DESCENT_H
