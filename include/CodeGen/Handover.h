//===- Handover.h - What one block's schedule means to the next -*- C++ -*-===//
//
// Blocks are ordered one at a time, but results are in flight across their
// borders. So a node learns how soon later blocks want its results, and a block
// learns what the blocks before it have left unfinished:
//
//   Handover handover(flat, graphs);
//   for (uint32_t block = 0; block < graphs.size(); ++block) {
//     handover.enter(block);
//     handover.leave(block, orderTopDown(graphs[block], ...));
//   }
//
// What comes round a back edge is taken to have just arrived.
//
// Cost: linear in the edges of the graphs.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_CODEGEN_HANDOVER_H
#define IR3_CODEGEN_HANDOVER_H

#include "CodeGen/Frontier.h"

namespace ir3::codegen {

class Handover {
public:
  /// Gives each graph its reversed edges, leads and heights.
  Handover(const FlatRegion &region,
           llvm::MutableArrayRef<DependenceGraph> graphs);

  /// Says that `value` is in `queue` when the region starts.
  void expect(uint32_t value, uint8_t queue, uint8_t arrival);

  /// Tells the graph of `block` what is in flight at its top.
  void enter(uint32_t block);
  void leave(uint32_t block, const Order &order);

private:
  /// A result in a queue, or one of fixed delay that is some slots old.
  struct Flight {
    uint32_t value;
    uint8_t queue, age;
  };
  struct State {
    llvm::SmallVector<Flight, 8> flights;
    std::array<uint8_t, DependenceGraph::numQueues> arrivals = {};
  };
  struct Value {
    /// How many slots, and how many cycles, its readers in later blocks can
    /// bear it to be late. Both may be negative.
    int16_t spareSlots = INT16_MAX, spareCycles = INT16_MAX;
    /// In the block that was last entered.
    uint8_t queues = 0, age = UINT8_MAX;
  };

  void findHeights(uint32_t block);
  void noteWants(uint32_t block);
  llvm::ArrayRef<FlatRegion::Use> getPassed(uint32_t block) const {
    return region.usesOf(region.ops[region.blocks[block].ops.last - 1]);
  }

  const FlatRegion &region;
  llvm::MutableArrayRef<DependenceGraph> graphs;
  std::vector<Value> values;
  /// At the top of the current block, and at the end of each.
  State entry;
  std::vector<State> exits;
};

} // namespace ir3::codegen

#endif // IR3_CODEGEN_HANDOVER_H
