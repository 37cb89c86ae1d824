//===- BlockLayout.h - Loops and guards, from block order -------*- C++ -*-===//
//
// Blocks stand in structured order. So a loop is the blocks from the target of
// a back edge to its source, and every lane reaches a block unless an edge
// passes over it.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_DIALECT_IR3_UNIFORM_BLOCKLAYOUT_H
#define IR3_LIB_DIALECT_IR3_UNIFORM_BLOCKLAYOUT_H

#include "mlir/IR/Region.h"

namespace ir3 {

class BlockLayout {
public:
  explicit BlockLayout(mlir::Region &region);

  struct Place {
    unsigned position = 0;
    unsigned loopDepth = 0;
    /// In a loop's header, the position of the block with the back edge.
    std::optional<unsigned> latch;
    /// The terminator that may lead a lane past the block, or null.
    mlir::Operation *guard = nullptr;

    /// A guess at how often the block runs for each time that the shader does.
    float getFrequency() const;
  };

  const Place &operator[](mlir::Block *block) const { return places.at(block); }

private:
  llvm::SmallDenseMap<mlir::Block *, Place, 8> places;
};

} // namespace ir3

#endif // IR3_LIB_DIALECT_IR3_UNIFORM_BLOCKLAYOUT_H
