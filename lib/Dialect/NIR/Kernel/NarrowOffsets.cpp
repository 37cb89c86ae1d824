//===- NarrowOffsets.cpp - Reach a kernel's buffers by 32-bit offsets -----===//
//
// OpenCL C indexes with 64 bits, which a GPU pays for twice. But an access
// through a buffer argument must land in that buffer, and no buffer is over
// 2 GiB. So its offset is right even if it is computed modulo 2^32, however far
// the pointer strays on the way.
//
// Requires: inlined, structured functions.
// Ensures:  no `nir.buffer_at`.
// Cost:     one walk, and two visits of each global pointer.
//
//===----------------------------------------------------------------------===//

#include "Origins.h"

#include "Dialect/NIR/IR/Builder.h"
#include "Dialect/NIR/Kernel/Passes.h"

namespace nir {
#define GEN_PASS_DEF_NARROWOFFSETSPASS
#include "Dialect/NIR/Kernel/Passes.h.inc"
} // namespace nir

using namespace mlir;
using namespace nir;

namespace {

struct Buffer {
  Value start;
  /// So far, it is `restrict` and only loaded from.
  bool isReadOnly;
  SmallVector<PtrLoadOp> loads;
};

class Narrower {
public:
  explicit Narrower(Block &body) : body(body), b(&body.front()) {}
  void run();

private:
  bool isNarrowed(Value pointer) const {
    return pointer && origins.lookup(pointer) < mixedOrigin;
  }
  Value buildOffset(Value pointer);
  void rewrite(OpOperand &use);

  Block &body;
  nir::Builder b;
  /// An origin is the number of one of these.
  SmallVector<Buffer> buffers;
  Origins origins;
  DenseMap<Value, Value> offsets;
};

} // namespace

/// What selects and control flow pass on becomes the offset itself.
Value Narrower::buildOffset(Value pointer) {
  if (auto start = pointer.getDefiningOp<BufferAtOp>()) {
    b.moveBefore(start);
    return b.i32(0);
  }
  auto deref = pointer.getDefiningOp<DerefOp>();
  if (!deref) {
    pointer.setType(b.getI32Type());
    return pointer;
  }

  b.moveBefore(deref);
  Value sum = offsets.at(deref->getOperand(0));
  auto add = [&](Value term) {
    sum = getConstantBits(sum) == 0 ? term : b.iadd(sum, term);
  };
  if (Value index = deref.getIndex()) {
    uint32_t stride = deref.getStride();
    index = b.zext(index, 32);
    add(stride == 1                    ? index
        : llvm::has_single_bit(stride) ? b.ishl(index, llvm::Log2_32(stride))
                                       : b.imul(index, stride));
  }
  if (deref.getOffset())
    add(b.i32(deref.getOffset()));
  return sum;
}

void Narrower::rewrite(OpOperand &use) {
  Operation *op = use.getOwner();
  Value pointer = use.get();
  b.moveBefore(op);
  if (isNarrowed(getReceiver(use))) {
    if (!isa<DerefOp>(op))
      use.set(isNarrowed(pointer) ? offsets.at(pointer)
                                  : b.undef(b.getI32Type()));
    return;
  }
  if (!isNarrowed(pointer))
    return;

  // Only a pointer that is accessed is sure not to lie before its buffer.
  Buffer &buffer = buffers[origins.lookup(pointer)];
  Value offset = offsets.at(pointer);
  use.set(getConstantBits(offset) == 0
              ? buffer.start
              : DerefOp::create(b, buffer.start.getType(), buffer.start, offset,
                                /*stride=*/1, /*offset=*/0, /*count=*/0,
                                /*isSigned=*/!isAccessed(use)));
  if (isAccessed(use))
    llvm::TypeSwitch<Operation *>(op).Case<PtrLoadOp, PtrStoreOp, PtrAtomicOp>(
        [](auto access) {
          access.setAccess(access.getAccess() | Access::Near);
        });
  if (auto load = dyn_cast<PtrLoadOp>(op))
    buffer.loads.push_back(load);
  else
    buffer.isReadOnly = false;
}

void Narrower::run() {
  SmallVector<BufferAtOp> starts;
  origins = findOrigins(body, Space::Global, [&](Value source) -> unsigned {
    auto start = source.getDefiningOp<BufferAtOp>();
    if (!start)
      return mixedOrigin;
    b.moveBefore(starts.emplace_back(start));
    buffers.push_back(
        {AddressToPtrOp::create(b, source.getType(), start.getAddress()),
         has(start.getAccess(), Access::Restrict)});
    // From within a region, it might not reach all that comes of it.
    return start->getBlock() == &body ? buffers.size() - 1 : mixedOrigin;
  });

  SmallVector<OpOperand *> uses;
  for (Value pointer : llvm::make_first_range(origins))
    llvm::append_range(uses, llvm::make_pointer_range(pointer.getUses()));
  for (Value pointer : llvm::make_first_range(origins))
    if (isNarrowed(pointer))
      offsets.try_emplace(pointer, buildOffset(pointer));
  for (OpOperand *use : uses)
    rewrite(*use);

  for (auto [pointer, origin] : llvm::reverse(origins))
    if (origin < mixedOrigin && pointer.getDefiningOp<DerefOp>())
      pointer.getDefiningOp()->erase();
  for (auto [start, buffer] : llvm::zip_equal(starts, buffers)) {
    for (PtrLoadOp load : buffer.loads)
      if (buffer.isReadOnly && !has(load.getAccess(), Access::Volatile))
        load.setAccess(load.getAccess() | Access::Readonly);
    start.replaceAllUsesWith(buffer.start);
    start.erase();
  }
}

namespace {

struct NarrowOffsetsPass : nir::impl::NarrowOffsetsPassBase<NarrowOffsetsPass> {
  void runOnOperation() override {
    auto narrow = [](Block &body) {
      Narrower(body).run();
      return success();
    };
    if (failed(forEachFunction(getOperation(), narrow)))
      signalPassFailure();
  }
};

} // namespace
