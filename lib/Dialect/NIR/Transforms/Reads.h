//===- Reads.h - Reads that take long, and those that may go early --------===//
//
// A wave waits dozens of cycles for a buffer or an image, and no longer for
// several reads than for one. Reads can share a wait only if they start
// together, which often means before it is known that they are wanted.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_DIALECT_NIR_TRANSFORMS_READS_H
#define IR3_LIB_DIALECT_NIR_TRANSFORMS_READS_H

#include "mlir/IR/Operation.h"

namespace nir {

/// Which reads the hardware checks against their descriptor.
struct Bounded {
  bool buffers, images;
};

/// Whether `op` reads a storage buffer, a device address, texels, or a long
/// uniform array at a computed index.
bool isSlowRead(mlir::Operation *op);

/// Whether a slow read cannot fault, wherever it reads.
bool isHarmlessRead(mlir::Operation *op, Bounded bounded);

/// To be called on a harmless read that has left its guard.
void markSpeculated(mlir::Operation *read);

/// The elements of a read's result that something uses.
unsigned countUsedElements(mlir::Operation *read);

/// Moves `read` before `place` with those of `passed` that it needs, if they
/// are few and harmless. `passed` has the ops between the two, `place`
/// included, and loses those that move.
bool moveUp(mlir::Operation *read, mlir::Operation *place,
            llvm::SmallPtrSetImpl<mlir::Operation *> &passed);

} // namespace nir

#endif // IR3_LIB_DIALECT_NIR_TRANSFORMS_READS_H
