//===- Reads.cpp - Reads that take long, and those that may go early ------===//

#include "Reads.h"

#include "Dialect/NIR/Analysis/Effects.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace nir;

/// The most ops that a read takes along.
constexpr unsigned maxCompanions = 24;
/// A uniform array that is longer than this is not kept beside the registers.
constexpr unsigned maxNearBytes = 4096;

bool nir::isSlowRead(Operation *op) {
  if (auto load = dyn_cast<LoadOp>(op))
    return load.getSpace() == Space::Uniform
               ? (!load.getRangeSize() || load.getRangeSize() > maxNearBytes) &&
                     !getConstantBits(load.getOffset())
               : getState(load.getSpace()) == State::Device;
  if (auto tex = dyn_cast<TexOp>(op))
    return tex.getKind() <= TexKind::Gather;
  return isa<ImageLoadOp>(op);
}

bool nir::isHarmlessRead(Operation *op, Bounded bounded) {
  constexpr Access ordered = Access::Volatile | Access::Coherent;
  if (auto load = dyn_cast<LoadOp>(op))
    return !has(load.getAccess(), ordered) &&
           (has(load.getAccess(), Access::Speculatable) ||
            ((load.getSpace() == Space::Uniform ||
              (bounded.buffers && load.getSpace() == Space::Storage)) &&
             isAlwaysWritten(load.getHandle())));

  // Nothing is known to check the number of a sample.
  auto isChecked = [&](auto read, Value image) {
    return (read.getDim() == Dim::Buffer ? bounded.buffers : bounded.images) &&
           read.getDim() != Dim::Subpass && !read.getSample() &&
           isAlwaysWritten(image);
  };
  if (auto load = dyn_cast<ImageLoadOp>(op))
    return !has(load.getAccess(), ordered) && isChecked(load, load.getImage());
  auto tex = cast<TexOp>(op);
  return isChecked(tex, tex.getTexture()) &&
         (!tex.getSampler() || isAlwaysWritten(tex.getSampler()));
}

void nir::markSpeculated(Operation *read) {
  if (auto load = dyn_cast<LoadOp>(read))
    load.setAccess(load.getAccess() | Access::Speculatable);
}

unsigned nir::countUsedElements(Operation *read) {
  uint32_t used = 0;
  for (Operation *user : read->getUsers()) {
    auto extract = dyn_cast<ExtractOp>(user);
    if (!extract)
      return getNumElements(read->getResult(0).getType());
    used |= 1U << extract.getIndex() % 32;
  }
  return llvm::popcount(used);
}

/// Adds to `found` those of `passed` that `op` needs, and then `op`.
static bool findCompanions(Operation *op,
                           const SmallPtrSetImpl<Operation *> &passed,
                           llvm::SmallSetVector<Operation *, 8> &found,
                           unsigned &budget) {
  for (Value operand : op->getOperands()) {
    Operation *needed = operand.getDefiningOp();
    if (!passed.contains(needed) || found.contains(needed))
      continue;
    if (!budget-- || isSlowRead(needed) || !nir::isSpeculatable(needed) ||
        !findCompanions(needed, passed, found, budget))
      return false;
  }
  found.insert(op);
  return true;
}

bool nir::moveUp(Operation *read, Operation *place,
                 SmallPtrSetImpl<Operation *> &passed) {
  unsigned budget = maxCompanions;
  llvm::SmallSetVector<Operation *, 8> moved;
  if (!findCompanions(read, passed, moved, budget))
    return false;
  for (Operation *op : moved) {
    op->moveBefore(place);
    passed.erase(op);
  }
  return true;
}
