//===- DependenceGraph.h - What orders the ops of a block -------*- C++ -*-===//
//
// Nodes stand in their present order, so every edge points backward and the
// terminator is last. The same graph serves before and after allocation: a
// register adds its false dependences as soon as it has a number.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_DIALECT_IR3_SCHEDULING_DEPENDENCEGRAPH_H
#define IR3_LIB_DIALECT_IR3_SCHEDULING_DEPENDENCEGRAPH_H

#include "Dialect/IR3/Analysis/FlatRegion.h"
#include "ISA/GPU.h"

namespace ir3 {

struct DependenceGraph {
  using Range = FlatRegion::Range;

  enum Sync : uint8_t { SS, SY, NoSync };

  struct Edge {
    uint32_t from;
    /// The issue slots that must lie between the two.
    uint8_t delay = 0;
    /// The later op waits for the earlier with a flag.
    bool waits = false;
  };

  struct Node {
    mlir::Operation *op;
    /// Into `edges` and `reads`.
    Range predecessors, reads;
    /// Into `values`.
    Range results;
    uint32_t numSuccessors = 0;
    /// Modelled cycles of the longest path from the top of the block.
    uint32_t depth = 0;
    /// Cycles until a value from another block is expected.
    uint8_t earliest = 0;
    uint8_t filledSlots = 0;
    uint8_t issueSlots = 0;
    /// The flag that waits for this op, and the cycles that its result takes.
    Sync sync = NoSync;
    uint8_t latency = 0;
  };

  /// A value of the register file whose pressure counts.
  struct Value {
    uint8_t weight = 0;
    bool liveOut = false;
  };

  llvm::ArrayRef<Edge> predecessorsOf(const Node &node) const {
    return llvm::ArrayRef(edges).slice(node.predecessors.first,
                                       node.predecessors.size());
  }
  llvm::ArrayRef<uint32_t> readsOf(const Node &node) const {
    return llvm::ArrayRef(reads).slice(node.reads.first, node.reads.size());
  }

  std::vector<Node> nodes;
  std::vector<Edge> edges;
  /// Each node lists a value once.
  std::vector<uint32_t> reads;
  std::vector<Value> values;
  /// The units that are live after the terminator.
  unsigned liveOutPressure = 0, liveOutHalves = 0;
};

/// One graph for each block. The pressure of `file` is tracked, if it is given.
std::vector<DependenceGraph> buildDependenceGraphs(const FlatRegion &region,
                                                   const adreno::GPU &gpu,
                                                   adreno::Stage stage,
                                                   std::optional<RegFile> file);

} // namespace ir3

#endif // IR3_LIB_DIALECT_IR3_SCHEDULING_DEPENDENCEGRAPH_H
