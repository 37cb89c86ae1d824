//===- FlowGraph.h - The blocks of a function, with their dominators ------===//

#ifndef IR3_LIB_TARGET_SPIRV_FLOWGRAPH_H
#define IR3_LIB_TARGET_SPIRV_FLOWGRAPH_H

#include "Binary.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace ir3::spirv {

constexpr unsigned noBlock = ~0u;

/// What a branch tests.
struct Selector {
  unsigned bitWidth;
  /// Set if it is a constant, specialization constants included.
  std::optional<uint64_t> value;
};
using SelectorLookup = llvm::function_ref<Selector(Id)>;

/// Dominance here is structural: a header also counts as branching to its merge
/// and continue blocks, which keeps those out of the constructs they end.
/// A branch on a constant has only the edge that it takes.
struct FlowGraph {
  FlowGraph(Binary &binary, const Function &function, SelectorLookup lookUp);

  struct Edge {
    unsigned target;
    /// The values of a switch's selector that name this target.
    llvm::SmallVector<uint64_t, 1> cases;
  };

  struct Vertex {
    /// True before false; a switch's default first. No target appears twice.
    llvm::SmallVector<Edge, 2> edges;
    unsigned merge = noBlock;
    unsigned continueTarget = noBlock;
    bool isSwitch = false;
    bool isLoop = false;

    /// The rest is set only for blocks that can be reached.
    unsigned order = noBlock;
    unsigned dominator = noBlock;
    /// Whether paths meet here: it ends a construct or has several ways in.
    bool isJoin = false;
    /// The joins that this block immediately dominates, in `order`.
    llvm::SmallVector<unsigned, 2> joins;
  };

  /// Indexed as the function's blocks are.
  std::vector<Vertex> vertices;
};

} // namespace ir3::spirv

#endif // IR3_LIB_TARGET_SPIRV_FLOWGRAPH_H
