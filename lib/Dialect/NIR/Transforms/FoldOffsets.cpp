//===- FoldOffsets.cpp - Move constants into an access --------------------===//
//
// An offset that is a sum of scaled terms sheds its constants, wherever they
// stand in it. Neighbouring accesses then share one offset, which is what both
// immediate offsets and nir-combine-accesses need.
//
// Offsets wrap at 32 bits, so this is always right, except in the global space:
// there the offset is widened first, and must be known not to wrap.
//
// A constant also leaves a quotient by a power of two that divides it. If the
// dividend may wrap, the quotient's top bits are then in doubt, which does no
// harm once scaling has shifted them out again. The access's own `shift` does
// not count, since hardware may check the offset before it scales that.
//
// A `near` access is below 2 GiB if it runs, so adding to its offset cannot
// wrap, though taking away may. Neighbours that run together therefore share
// the lowest of their offsets, and count up from it.
//
// Requires: nir-lower-memory. nir-optimize then merges equal offsets.
// Cost:     one walk; each value is split once.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Analysis/Ranges.h"
#include "Dialect/NIR/IR/Builder.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "Utils.h"
#include "llvm/ADT/MapVector.h"

namespace nir {
#define GEN_PASS_DEF_FOLDOFFSETSPASS
#include "Dialect/NIR/Transforms/Passes.h.inc"
} // namespace nir

using namespace mlir;
using namespace nir;

namespace {

/// A value as `rest + constant`. A null `rest` is zero.
struct Split {
  Value rest;
  uint32_t constant = 0;
  /// The sum may differ from the value in this many of its top bits.
  unsigned doubtful = 0;
};

class OffsetFolder {
public:
  explicit OffsetFolder(Block &body)
      : b(&body.front()), ranges(body.getParentOp()) {}
  void fold(AccessOpInterface access);
  void foldNearAccesses();

private:
  Split split(Value value, unsigned depth = 0);
  Split splitOp(AluOp op, unsigned depth);
  Split splitQuotient(AluOp op, Split dividend, uint32_t operand);

  nir::Builder b;
  Ranges ranges;
  /// Whether a split may have doubtful bits, and the splits so far either way.
  bool mayDoubt = true;
  std::array<DenseMap<Value, Split>, 2> splits;
  /// Those since the last control flow, by their address and the rest of their
  /// offset, with their constants.
  llvm::MapVector<std::pair<Value, Value>,
                  SmallVector<std::pair<AccessOpInterface, int32_t>, 2>>
      nearAccesses;
};

struct FoldOffsetsPass : nir::impl::FoldOffsetsPassBase<FoldOffsetsPass> {
  void runOnOperation() override {
    auto foldAll = [](Block &body) {
      OffsetFolder folder(body);
      forEachOp(body, [&](Operation *op) {
        if (isa<LoadOp, StoreOp, AtomicOp>(op))
          folder.fold(cast<AccessOpInterface>(op));
        else if (op->getNumRegions() || !op->getNextNode())
          folder.foldNearAccesses();
      });
    };
    if (failed(forEachBody(getOperation(), foldAll)))
      signalPassFailure();
  }
};

} // namespace

Split OffsetFolder::split(Value value, unsigned depth) {
  constexpr unsigned maxDepth = 10;
  if (std::optional<uint64_t> bits = getConstantBits(value))
    return {Value(), uint32_t(*bits)};
  auto op = value.getDefiningOp<AluOp>();
  if (!op || depth == maxDepth)
    return {value};
  if (auto found = splits[mayDoubt].find(value);
      found != splits[mayDoubt].end())
    return found->second;
  Split result = splitOp(op, depth + 1);
  return splits[mayDoubt][value] = result;
}

/// What remains is built before `op`, where it serves every use of that.
Split OffsetFolder::splitOp(AluOp op, unsigned depth) {
  Opcode opcode = op.getOpcode();
  Split whole{op.getResult()};
  if (op->getNumOperands() != 2)
    return whole;
  Value lhs = op.getOperand(0), rhs = op.getOperand(1);
  if (opcode == Opcode::IOr &&
      !(ranges.get(lhs).maybeOnes & ranges.get(rhs).maybeOnes))
    opcode = Opcode::IAdd;

  if (opcode == Opcode::IAdd || opcode == Opcode::ISub) {
    Split x = split(lhs, depth), y = split(rhs, depth);
    if ((!x.constant && !y.constant) || (opcode == Opcode::ISub && !x.rest))
      return whole;
    b.moveBefore(op);
    return {x.rest && y.rest ? b.alu(opcode, {x.rest, y.rest})
                             : (x.rest ? x.rest : y.rest),
            opcode == Opcode::IAdd ? x.constant + y.constant
                                   : x.constant - y.constant,
            std::max(x.doubtful, y.doubtful)};
  }

  std::optional<uint64_t> factor = getConstantBits(rhs);
  if (!factor || !isa<IShlOp, IMulOp, IMul24Op, IAndOp, UShrOp>(op))
    return whole;
  Split x = split(lhs, depth);
  if (!x.constant || !x.rest)
    return whole;
  if (isa<IAndOp, UShrOp>(op))
    return splitQuotient(op, x, *factor);
  // A 24-bit product is linear while its factor has bits to spare.
  if (opcode == Opcode::IMul24 &&
      !(!x.doubtful && ranges.get(lhs).fitsIn(22) &&
        llvm::isUInt<22>(x.constant) && llvm::isUInt<23>(*factor)))
    return whole;
  uint32_t scale = opcode == Opcode::IShl ? 1U << *factor % 32 : *factor;
  b.moveBefore(op);
  return {b.alu(opcode, {x.rest, rhs}), x.constant * scale,
          x.doubtful -
              std::min<unsigned>(x.doubtful, llvm::countr_zero(scale))};
}

/// `op` shifts out the low bits of `dividend`, or clears them.
Split OffsetFolder::splitQuotient(AluOp op, Split dividend, uint32_t operand) {
  bool isShift = op.getOpcode() == Opcode::UShr;
  uint32_t low = isShift ? (1U << operand % 32) - 1 : ~operand;
  if (!llvm::isMask_32(low) || dividend.constant & low || dividend.doubtful)
    return {op.getResult()};
  unsigned shift = isShift ? operand % 32 : 0;
  bool mayWrap =
      isShift && ranges.get(op.getOperand(0)).min < dividend.constant;
  if (mayWrap && !mayDoubt)
    return {op.getResult()};
  b.moveBefore(op);
  return {b.alu(op.getOpcode(), {dividend.rest, op.getOperand(1)}),
          dividend.constant >> shift, mayWrap ? shift : 0};
}

void OffsetFolder::fold(AccessOpInterface access) {
  Value offset = access.getOffset();
  mayDoubt = true;
  Split parts = split(offset);
  if (parts.doubtful) {
    mayDoubt = false;
    parts = split(offset);
  }
  auto [rest, constant, doubtful] = parts;
  if (has(access.getAccess(), Access::Near) && rest && !access.getShift() &&
      llvm::isInt<29>(int32_t(constant)) && llvm::isUInt<29>(access.getBase()))
    return nearAccesses[{access.getAddress(), rest}].push_back(
        {access, constant});
  int64_t base =
      access.getBase() + (int64_t(int32_t(constant)) << access.getShift());
  if (!constant || !llvm::isInt<32>(base))
    return;
  if (access.getSpace() == Space::Global &&
      (!llvm::isUInt<31>(constant) || !llvm::isInt<31>(base) ||
       ranges.get(offset).min < constant))
    return;
  b.moveBefore(access);
  access.getOffsetMutable().set(rest ? rest : b.i32(0));
  access.setBase(base);
}

void OffsetFolder::foldNearAccesses() {
  for (auto &[key, accesses] : nearAccesses) {
    auto [anchor, lowest] = *llvm::min_element(accesses, llvm::less_second());
    if (lowest > 0 && ranges.get(anchor.getOffset()).min >= uint32_t(lowest))
      lowest = 0;
    for (auto [access, constant] : accesses) {
      b.moveBefore(access);
      access.getOffsetMutable().set(lowest ? b.iadd(key.second, lowest)
                                           : key.second);
      access.setBase(access.getBase() + constant - lowest);
    }
  }
  nearAccesses.clear();
}
