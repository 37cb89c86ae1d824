//===- DependenceGraph.h - What orders the ops of a block -------*- C++ -*-===//
//
// Nodes stand in their present order, so every edge points backward and the
// terminator is last. The same graph serves before and after allocation: a
// register adds its false dependences as soon as it has a number.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_CODEGEN_DEPENDENCEGRAPH_H
#define IR3_CODEGEN_DEPENDENCEGRAPH_H

#include "CodeGen/FlatRegion.h"

namespace ir3::codegen {

struct DependenceGraph {
  using Range = FlatRegion::Range;

  /// Results that take no fixed time arrive through a queue, and a wait is for
  /// all that is in it.
  static constexpr uint8_t numQueues = 2, noQueue = numQueues;

  struct Edge {
    uint32_t from;
    /// The issue slots that must lie between the two.
    uint8_t delay = 0;
    /// The later op waits for the earlier through its queue.
    bool waits = false;
    /// The later op reads a result of the earlier.
    bool isData = false;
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
    /// The delay slots of others that it is sure to fill, and the cycles that
    /// it takes to issue.
    uint8_t filledSlots = 0;
    uint8_t issueSlots = 0;
    /// Where its result arrives, and after how many cycles.
    uint8_t queue = noQueue;
    uint8_t latency = 0;
    /// Writing a register that it reads, or a result that nothing has read,
    /// waits for its queue.
    bool holdsRegisters = false;

    // The rest is set by Handover.h.

    /// The slots from the top of the block that earlier blocks make it wait.
    uint8_t firstSlot = 0;
    /// A bit for each queue through which it gets a result of an earlier block.
    uint8_t inherited = 0;
    /// How long before the end of the block later blocks would like it to be.
    uint8_t lead = 0;
    /// Modelled cycles of the longest path from it to the end, with that lead.
    uint32_t height = 0;
    /// Into `reversedEdges`, with `numSuccessors`.
    uint32_t firstSuccessor = 0;
  };

  /// A node reads a value of another block, under the terms of an edge.
  struct Import {
    uint32_t node, value;
    uint8_t delay;
    bool waits;
  };

  /// A value of a register file whose pressure counts.
  struct Value {
    uint8_t weight = 0;
    bool liveOut = false;
  };

  llvm::ArrayRef<Edge> predecessorsOf(const Node &node) const {
    return llvm::ArrayRef(edges).slice(node.predecessors.first,
                                       node.predecessors.size());
  }
  /// In these edges, `from` is the later op.
  llvm::ArrayRef<Edge> successorsOf(const Node &node) const {
    return llvm::ArrayRef(reversedEdges)
        .slice(node.firstSuccessor, node.numSuccessors);
  }
  llvm::ArrayRef<uint32_t> readsOf(const Node &node) const {
    return llvm::ArrayRef(reads).slice(node.reads.first, node.reads.size());
  }

  std::vector<Node> nodes;
  std::vector<Edge> edges, reversedEdges;
  std::vector<Import> imports;
  /// Each node lists a value once.
  std::vector<uint32_t> reads;
  std::vector<Value> values;
  /// The units that are live after the terminator, and those of them that are
  /// values of one unit.
  unsigned liveOutPressure = 0, liveOutNarrow = 0;
  /// The op of the region that node 0 stands for.
  uint32_t firstOp = 0;
  /// The cycle in which each queue delivers what earlier blocks left in it.
  std::array<uint8_t, numQueues> arrivals = {};
};

/// Keeps the books while a machine says what orders its ops:
///
///   builder.beginBlock(block);
///   for (uint32_t index : block.ops) {
///     builder.beginNode(flat.ops[index]).issueSlots = 1;
///     for (FlatRegion::Use use : flat.usesOf(flat.ops[index]))
///       if (uint32_t from = builder.addOperand(use.value); from != none)
///         builder.dependOnResult(from);
///     builder.write(memory);
///     builder.endNode();
///   }
///   DependenceGraph graph = builder.endBlock();
///
/// A resource is anything that is read and written. The first are the units of
/// the registers, and the machine numbers its own after those. Nothing orders
/// the terminator: the schedulers pick it first.
class GraphBuilder {
public:
  static constexpr uint32_t none = FlatRegion::none;

  /// Values of the files in `counted` have a weight.
  GraphBuilder(const FlatRegion &region, unsigned numResources,
               FileSet counted);

  /// The first `skipped` ops get no nodes, and so stay where they are.
  void beginBlock(const FlatRegion::Block &block, uint32_t skipped = 0);
  DependenceGraph endBlock();

  DependenceGraph::Node &beginNode(const FlatRegion::Op &op);
  /// Enters the results, and the writes of their registers and of `inPlace`.
  void endNode(llvm::ArrayRef<Storage> inPlace = {});

  /// Notes that the current node reads `value`, which may be `none`. Returns
  /// the node that defines it, or `none`.
  uint32_t addOperand(uint32_t value);

  void depend(uint32_t from) { addEdge({from}); }
  void dependOnResult(uint32_t from, unsigned delay = 0, bool waits = false) {
    addEdge({from, uint8_t(delay), waits, true});
  }

  /// The same for a value that no node defines.
  void dependOnImport(uint32_t value, unsigned delay, bool waits) {
    graph.imports.push_back({current, value, uint8_t(delay), waits});
  }

  /// Follows the last write of a resource.
  void read(unsigned resource) {
    if (uint32_t writer = resources[resource].writer; writer != none)
      depend(writer);
    addReader(resource);
  }
  /// Follows the last write of a resource, and the reads since.
  void write(unsigned resource) { write(resource, /*isRegister=*/false); }

  /// The graph so far.
  DependenceGraph graph;

private:
  /// Readers form a list through `readers`, newest first.
  struct Resource {
    uint32_t writer = none, lastReader = none;
  };
  /// A value's number in the graph of `block`.
  struct Local {
    const FlatRegion::Block *block = nullptr;
    uint32_t id = 0;
  };

  void addEdge(DependenceGraph::Edge edge) {
    if (edge.from == current)
      return;
    graph.edges.push_back(edge);
    DependenceGraph::Node &before = graph.nodes[edge.from];
    uint32_t &depth = graph.nodes[current].depth;
    ++before.numSuccessors;
    depth = std::max(depth, before.depth + before.issueSlots +
                                (edge.waits ? before.latency : edge.delay));
  }
  void write(unsigned resource, bool isRegister);
  Resource &touch(unsigned resource);
  void addReader(unsigned resource);
  void writeUnits(Storage storage);
  void keepArgumentsApart(mlir::Operation *op);
  unsigned getWeight(uint32_t value) const;
  uint32_t getLocal(uint32_t value);

  const FlatRegion &region;
  FileSet counted;
  const FlatRegion::Block *block = nullptr;
  uint32_t firstOp = 0, current = 0;
  std::vector<Resource> resources;
  llvm::SmallVector<uint16_t, 64> touched;
  std::vector<std::pair<uint32_t, uint32_t>> readers;
  std::vector<Local> locals;
  /// At each border, the units that are live, and the values of one unit.
  std::vector<uint32_t> liveUnits, liveNarrow;
  llvm::SmallDenseMap<mlir::Value, llvm::SmallVector<uint32_t, 2>>
      argumentUsers;
};

} // namespace ir3::codegen

#endif // IR3_CODEGEN_DEPENDENCEGRAPH_H
