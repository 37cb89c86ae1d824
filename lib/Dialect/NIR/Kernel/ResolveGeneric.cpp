//===- ResolveGeneric.cpp - Find the space of each generic pointer --------===//
//
// From OpenCL C 2.0 on, an unqualified pointer is generic, but after inlining
// nearly every one comes from a single space. Moving it there may let a
// variable become values, and those may be generic pointers in turn, so the two
// steps alternate.
//
// What remains is told apart at run time, by the tags of Kernel.h. Such a
// pointer is held as a global one, which has all 64 bits.
//
// Requires: inlined, structured functions.
// Ensures:  no generic pointer and no `nir.ptr_cast`.
// Cost:     a few walks for each level of pointers to pointers.
//
//===----------------------------------------------------------------------===//

#include "Origins.h"

#include "Dialect/NIR/IR/Builder.h"
#include "Dialect/NIR/IR/Kernel.h"
#include "Dialect/NIR/Kernel/Passes.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "llvm/ADT/SetVector.h"

namespace nir {
#define GEN_PASS_DEF_RESOLVEGENERICPASS
#include "Dialect/NIR/Kernel/Passes.h.inc"
} // namespace nir

using namespace mlir;
using namespace nir;

static bool isNull(Value pointer) {
  auto made = pointer.getDefiningOp<AddressToPtrOp>();
  return made && getConstantBits(made.getAddress()) == 0;
}

static Origins findSpaces(Block &body) {
  return findOrigins(body, Space::Generic, [](Value source) {
    if (auto cast = source.getDefiningOp<PtrCastOp>())
      return unsigned(getSpace(cast.getPointer()));
    return isNull(source) ? noOrigin : mixedOrigin;
  });
}

static void convert(OpOperand &use, Type type) {
  Value pointer = use.get();
  if (pointer.getType() == type)
    return;
  nir::Builder b(use.getOwner());
  if (pointer.getDefiningOp<UndefOp>())
    use.set(b.undef(type));
  else if (isNull(pointer))
    use.set(AddressToPtrOp::create(b, type, b.i64(0)));
  else
    use.set(PtrCastOp::create(b, type, pointer));
}

/// Also erases those that are unused, since they keep a variable in memory.
static void removeIdleCasts(Block &body) {
  body.walk([](PtrCastOp cast) {
    if (cast.getType() == cast.getPointer().getType())
      cast.replaceAllUsesWith(cast.getPointer());
    if (cast.use_empty())
      cast.erase();
  });
}

static void resolve(Block &body, const Origins &spaces) {
  Type generic = spaces.front().first.getType();
  SmallVector<OpOperand *> uses;
  for (auto [pointer, origin] : spaces) {
    llvm::append_range(uses, llvm::make_pointer_range(pointer.getUses()));
    if (origin < mixedOrigin)
      Value(pointer).setType(
          PointerType::get(generic.getContext(), Space(origin)));
  }
  for (OpOperand *use : uses) {
    auto cast = dyn_cast<PtrCastOp>(use->getOwner());
    if (Value receiver = getReceiver(*use))
      convert(*use, receiver.getType());
    else if (!isAccessed(*use) &&
             !(cast && cast.getType() == use->get().getType()))
      convert(*use, generic);
  }
  removeIdleCasts(body);
}

// At run time

static uint64_t getTag(Space space) {
  return space == Space::Workgroup ? workgroupTag : functionTag;
}

static Value toAddress(nir::Builder &b, Value pointer) {
  return PtrToAddressOp::create(b, b.getI64Type(), pointer);
}

static Value addTag(nir::Builder &b, Value pointer) {
  Value address = toAddress(b, pointer);
  Value tagged = b.ior(address, getTag(getSpace(pointer)) << genericTagShift);
  return AddressToPtrOp::create(b, b.getType<PointerType>(Space::Global),
                                b.select(b.ieq(address, 0), address, tagged));
}

static Value removeTag(nir::Builder &b, Value address, Space space) {
  return AddressToPtrOp::create(
      b, b.getType<PointerType>(space),
      b.iand(address, llvm::maskTrailingOnes<uint64_t>(genericTagShift)));
}

/// A copy of `access` for each of `spaces`, and else for global memory.
static SmallVector<Value> branchOnTag(nir::Builder &b, Operation *access,
                                      Value address, ArrayRef<Space> spaces) {
  if (spaces.empty())
    return b.clone(*access)->getResults();
  auto others = [&] {
    return branchOnTag(b, access, address, spaces.drop_front());
  };
  // OpenCL has no atomics in private memory.
  if (spaces.front() == Space::Function && isa<PtrAtomicOp>(access))
    return others();
  auto own = [&] {
    Value pointer = removeTag(b, address, spaces.front());
    Operation *copy = b.clone(*access);
    copy->setOperand(0, pointer);
    return SmallVector<Value>(copy->getResults());
  };
  Value tag = b.ushr(b.unpackHigh(address), genericTagShift - 32);
  return b.ifElse(b.ieq(tag, getTag(spaces.front())), own, others);
}

static void useTags(Block &body, const Origins &pointers) {
  nir::Builder b(&body.front());
  llvm::SetVector<Operation *> accesses;
  for (Value pointer : llvm::make_first_range(pointers)) {
    pointer.setType(b.getType<PointerType>(Space::Global));
    for (OpOperand &use : pointer.getUses())
      if (isAccessed(use))
        accesses.insert(use.getOwner());
  }
  removeIdleCasts(body);

  SmallVector<Space, 2> tagged;
  body.walk([&](PtrCastOp cast) {
    b.moveBefore(cast);
    Value pointer = cast.getPointer();
    Space from = getSpace(pointer);
    if (from != Space::Global && !llvm::is_contained(tagged, from))
      tagged.push_back(from);
    cast.replaceAllUsesWith(
        from == Space::Global
            ? removeTag(b, toAddress(b, pointer), getSpace(cast))
            : addTag(b, pointer));
    cast.erase();
  });
  if (tagged.empty())
    return;
  for (Operation *access : accesses) {
    b.moveBefore(access);
    access->replaceAllUsesWith(
        branchOnTag(b, access, toAddress(b, access->getOperand(0)), tagged));
    access->erase();
  }
}

static LogicalResult resolveIn(Block &body) {
  Origins spaces = findSpaces(body);
  for (bool goesOn = true; goesOn && !spaces.empty();) {
    resolve(body, spaces);
    goesOn = promoteVariables(body);
    spaces = findSpaces(body);
  }
  if (spaces.empty())
    return success();

  for (Value pointer : llvm::make_first_range(spaces)) {
    auto isForeign = [](Operation *op) {
      return getOpcode(op) == Opcode::Foreign;
    };
    Operation *owner = pointer.getDefiningOp();
    if (isForeign(owner ? owner : pointer.getParentBlock()->getParentOp()) ||
        llvm::any_of(pointer.getUsers(), isForeign))
      return emitError(pointer.getLoc())
             << "a generic pointer passes between functions; run nir-inline "
                "first";
  }
  if (!isKernel(body.getParentOp()))
    return emitError(spaces.front().first.getLoc())
           << "only a kernel may have a pointer whose space is known only at "
              "run time";
  useTags(body, spaces);
  return success();
}

namespace {

struct ResolveGenericPass
    : nir::impl::ResolveGenericPassBase<ResolveGenericPass> {
  void runOnOperation() override {
    if (failed(forEachFunction(getOperation(), resolveIn)))
      signalPassFailure();
  }
};

} // namespace
