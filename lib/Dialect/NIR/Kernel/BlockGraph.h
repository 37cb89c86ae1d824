//===- BlockGraph.h - The loops and dominators of a function --------------===//

#ifndef IR3_LIB_DIALECT_NIR_KERNEL_BLOCKGRAPH_H
#define IR3_LIB_DIALECT_NIR_KERNEL_BLOCKGRAPH_H

#include "Dialect/NIR/IR/Ops.h"

namespace nir {

/// Every walk recurses on the nesting of regions, so that is limited.
constexpr unsigned maxNesting = 512;

/// What a `nir.goto` or a `nir.goto_if` passes to one of its successors.
mlir::MutableOperandRange getEdgeValues(mlir::Operation *jump,
                                        unsigned successor);

/// A loop is named by its header, and null stands for the function.
class BlockGraph {
public:
  /// Erases the blocks that nothing reaches, and leaves each loop one entry.
  /// Gives nothing if loops are nested too deeply.
  static std::optional<BlockGraph> build(mlir::Region &region);

  struct Vertex {
    /// The innermost loop that holds the block.
    mlir::Block *loop = nullptr;
    /// For a header, the loop around its own.
    mlir::Block *outer = nullptr;
    mlir::Block *dominator = nullptr;
    /// Its place in `blocks`.
    unsigned order = 0;
    /// The edges into it, without those that repeat its loop.
    unsigned waysIn = 0;
  };

  const Vertex &operator[](mlir::Block *block) const {
    return vertices.at(block);
  }
  bool isHeader(mlir::Block *block) const {
    return (*this)[block].loop == block;
  }
  bool contains(mlir::Block *loop, mlir::Block *block) const;

  /// In reverse post-order.
  llvm::SmallVector<mlir::Block *> blocks;

private:
  using Blocks = llvm::SmallVector<mlir::Block *>;

  bool findLoops(mlir::Block *loop, llvm::ArrayRef<mlir::Block *> members,
                 unsigned depth);
  mlir::Block *chooseHeader(Blocks &cycle);
  void findDominators();

  llvm::DenseMap<mlir::Block *, Vertex> vertices;
};

} // namespace nir

#endif // IR3_LIB_DIALECT_NIR_KERNEL_BLOCKGRAPH_H
