//===- DivideByConstants.cpp - Divide by multiplying ----------------------===//
//
// n / d is floor(n * m / 2^s) for m = ceil(2^s / d), as long as the error of m
// times the greatest n stays below 2^s. The known range of n often lets the
// product fit in one word, or at least be exact enough in a float. Otherwise
// LLVM's magic numbers take its high half.
//
// Requires: scalar ops. Division by a power of two is an algebraic rule.
// Cost:     one walk.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Analysis/Ranges.h"
#include "Dialect/NIR/IR/Builder.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "Utils.h"
#include "llvm/Support/DivisionByConstantInfo.h"

namespace nir {
#define GEN_PASS_DEF_DIVIDEBYCONSTANTSPASS
#include "Dialect/NIR/Transforms/Passes.h.inc"
} // namespace nir

using namespace mlir;
using namespace nir;

static Value divideUnsigned(nir::Builder &b, Value n, uint64_t max,
                            uint64_t d) {
  unsigned width = getBitWidth(n.getType());
  if (d > max)
    return b.constant(n.getType(), 0);
  if (llvm::isPowerOf2_64(d))
    return b.ushr(n, llvm::Log2_64(d));
  if (d > max / 2)
    return b.zext(b.uge(n, d), width);

  for (unsigned shift = 1; shift < 32 && max <= UINT32_MAX; ++shift) {
    uint64_t scale = uint64_t(1) << shift, factor = llvm::divideCeil(scale, d);
    if (factor * max > UINT32_MAX)
      break;
    if ((factor * d - scale) * max < scale)
      return b.zext(b.ushr(b.imul(b.zext(n, 32), factor), shift), width);
  }

  // The factor and the product each round by at most 2^-23, so the estimate is
  // too high by less than 2^-21 of itself, and thus by less than 1 / d.
  if (max < 1 << 21 && width == 32) {
    AluFlags flags = std::exchange(b.flags, AluFlags::Exact);
    Value q = b.f2u(b.fmul(b.u2f(n, 32), (1 + 0x1p-22) / d), 32);
    b.flags = flags;
    return q;
  }

  auto magic = llvm::UnsignedDivisionByConstantInfo::get(
      APInt(width, d), width - llvm::bit_width(max));
  Value q = b.umulHigh(b.ushr(n, magic.PreShift), magic.Magic.getZExtValue());
  if (magic.IsAdd)
    q = b.iadd(b.ushr(b.isub(n, q), 1), q);
  return b.ushr(q, magic.PostShift);
}

static Value divideSigned(nir::Builder &b, Value n, const APInt &d) {
  unsigned width = d.getBitWidth();
  if (d.abs().isPowerOf2()) {
    // Adding |d| - 1 to a negative number rounds it toward zero.
    Value bias = b.iand(b.ishr(n, width - 1), d.abs().getZExtValue() - 1);
    Value q = b.ishr(b.iadd(n, bias), d.countr_zero());
    return d.isNegative() ? b.ineg(q) : q;
  }
  auto magic = llvm::SignedDivisionByConstantInfo::get(d);
  Value q = b.imulHigh(n, magic.Magic.getZExtValue());
  if (d.isNegative() != magic.Magic.isNegative())
    q = d.isNegative() ? b.isub(q, n) : b.iadd(q, n);
  q = b.ishr(q, magic.ShiftAmount);
  return b.iadd(q, b.ushr(q, width - 1));
}

static Value expand(AluOp op, uint64_t d, const Range &range) {
  nir::Builder b(op);
  Value n = op.getOperand(0);
  unsigned width = getBitWidth(n.getType());
  APInt divisor(width, d);
  bool isSigned = !isa<UDivOp, UModOp>(op) &&
                  !(range.fitsIn(width - 1) && divisor.isNonNegative());

  Value q = isSigned ? divideSigned(b, n, divisor)
                     : divideUnsigned(b, n, range.max, d);
  if (isa<UDivOp, IDivOp>(op))
    return q;
  Value rest = b.isub(n, b.imul(q, d));
  if (!isSigned || isa<IRemOp>(op))
    return rest;
  Value isOpposed = divisor.isNegative() ? b.ilt(0, rest) : b.ilt(rest, 0);
  return b.select(isOpposed, b.iadd(rest, d), rest);
}

static void divideByConstants(Block &body) {
  Ranges ranges(body.getParentOp());
  forEachOp(body, [&](Operation *op) {
    if (!isa<UDivOp, UModOp, IDivOp, IRemOp, IModOp>(op))
      return;
    uint64_t divisor = getConstantBits(op->getOperand(1)).value_or(0);
    if (!divisor)
      return;
    Value result = expand(AluOp(op), divisor, ranges.get(op->getOperand(0)));
    ranges.forget(op->getResult(0));
    op->getResult(0).replaceAllUsesWith(result);
    op->erase();
  });
}

namespace {
struct DivideByConstantsPass
    : nir::impl::DivideByConstantsPassBase<DivideByConstantsPass> {
  void runOnOperation() override {
    if (failed(forEachBody(getOperation(), divideByConstants)))
      signalPassFailure();
  }
};
} // namespace
