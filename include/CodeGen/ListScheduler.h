//===- ListScheduler.h - Orders for a dependence graph ----------*- C++ -*-===//
//
// A greedy scheduler that only watches the current pressure overshoots, since
// each expression that it opens has yet to reach its widest. This one starts
// from a base order, whose pressure is known at every point, and takes an op
// out of turn only if all the rest of that order still fits. So one pass never
// needs more registers than the budget or the base order.
//
// Which of the ops that are ready and fit goes next is the machine's choice:
//
//   ListScheduler list(graph, base, budget);
//   list.pick(base.nodes.back());
//   while (!list.getReady().empty())
//     list.pick(theBestThatFits(list));
//   applyOrder(graph, list.finish());
//
// An op's rank is its position in the base order.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_CODEGEN_LISTSCHEDULER_H
#define IR3_CODEGEN_LISTSCHEDULER_H

#include "CodeGen/Frontier.h"

namespace ir3::codegen {

/// The present order, in which each op that frees as much as it takes has sunk
/// to its first user. With `depthFirst`, an expression is instead finished
/// before the next is begun, which is sometimes better and sometimes far worse.
Order orderForPressure(const DependenceGraph &graph, bool depthFirst);

/// The order that the ops have. Its peak is not measured.
Order getPresentOrder(const DependenceGraph &graph);

/// The present order of `block`, if no more than `enough` units of `file` are
/// live in it. Otherwise the leanest of that and the two orders for pressure.
Order findLeanOrder(const FlatRegion &region, const FlatRegion::Block &block,
                    const DependenceGraph &graph, unsigned file,
                    unsigned enough);

/// Moves the ops of a block into `order`.
void applyOrder(const DependenceGraph &graph, const Order &order);

/// The most values of one unit that are live at once.
unsigned getNarrowPeak(const DependenceGraph &graph, const Order &order);

class ListScheduler {
public:
  /// The budget after allocation, when no order changes the registers.
  static constexpr unsigned unlimited = ~0U;

  /// `budget` units may be live, where `base` does not need more.
  ListScheduler(const DependenceGraph &graph, const Order &base,
                unsigned budget);

  /// The ranks of the ops whose successors have all been picked, in order. The
  /// last is the next of the base order.
  llvm::ArrayRef<uint32_t> getReady() const { return ready; }
  uint32_t getNode(uint32_t rank) const { return base.nodes[rank]; }
  uint32_t getRank(uint32_t node) const { return ranks[node]; }
  const Frontier &getFrontier() const { return frontier; }

  /// Whether a ready op may go next. The next of the base order always may.
  bool fits(uint32_t node) const {
    if (!profile || ranks[node] == ready.back())
      return true;
    int growth = frontier.growth(node);
    int room = int(budget) - int(frontier.pressure) - growth;
    return growth <= 0 || profile->highest() <= room ||
           profile->highestBelow(ranks[node]) <= room;
  }

  /// Puts a ready op above those picked so far. The terminator goes first.
  void pick(uint32_t node);

  Order finish() { return frontier.finish(); }

private:
  void measureBase();

  const DependenceGraph &graph;
  const Order &base;
  unsigned budget;
  Frontier frontier;
  Scratch<uint32_t> ranks, ready;
  /// The rank at which each value dies in the base order.
  Scratch<uint32_t> lastReader;
  std::optional<PressureProfile> profile;
};

} // namespace ir3::codegen

#endif // IR3_CODEGEN_LISTSCHEDULER_H
