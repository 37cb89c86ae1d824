//===- ShortDivision.cpp - Cheaper forms of 32-bit division ---------------===//
//
// These are the estimates of Division.cpp, less the steps that a dividend does
// not need. An invocation's id, or a quotient of one, has about 20 bits.
//
//   up to 2^19  One overestimate is exact, with or without signs.
//   up to 2^23  No product of a quotient and the divisor has a factor of more
//               than 24 bits, unless the other is zero.
//   any         The first estimate keeps only its high half, so that the second
//               is below 2^17 and still short by at most 1. Then the two
//               products take three steps of a 16-bit multiplier and not six.
//
// The last two are only for a GPU with such a multiplier.
//
// Requires: scalar ops. Leaves dead ops.
// Cost:     one walk.
//
//===----------------------------------------------------------------------===//

#include "AluRules.h"
#include "Dialect/NIR/Analysis/Ranges.h"
#include "Dialect/NIR/IR/RequireFunctions.h"
#include "Dialect/NIR/Lowering/Passes.h"

namespace nir {
#define GEN_PASS_DEF_SHORTENDIVISIONSPASS
#include "Dialect/NIR/Lowering/Passes.h.inc"
} // namespace nir

using namespace nir;

constexpr uint64_t maxExact = 1 << 19, maxShort = (1 << 23) - 1;

namespace {
class Divider {
public:
  Divider(ModuleOp module, bool hasShortMultiplier)
      : ranges(module), hasShortMultiplier(hasShortMultiplier) {}
  void shorten(AluOp op);

private:
  uint64_t getMagnitude(Value value, unsigned depth = 0);
  Value subtractShort(Builder &b, Value n, Value quotient, Value d) const;
  Value divideSmall(Builder &b, AluOp op, bool isSigned);
  Value divideLarge(Builder &b, Value n, Value d, uint64_t max,
                    bool wantsRemainder) const;

  Ranges ranges;
  bool hasShortMultiplier;
  /// Bounds on the signed results so far.
  DenseMap<Value, uint64_t> magnitudes;
  DenseMap<Value, Value> floats;
};

struct ShortenDivisionsPass
    : nir::impl::ShortenDivisionsPassBase<ShortenDivisionsPass> {
  using Base::Base;
  void runOnOperation() override {
    if (failed(requireFunctions(getOperation())))
      return signalPassFailure();
    SmallVector<AluOp> divisions;
    getOperation().walk([&](Operation *op) {
      if (isa<UDivOp, UModOp, IDivOp, IRemOp, IModOp>(op) &&
          op->getResult(0).getType().isInteger(32))
        divisions.push_back(AluOp(op));
    });
    if (divisions.empty())
      return;
    Divider divider(getOperation(), hasShortMultiplier);
    for (AluOp op : divisions)
      divider.shorten(op);
  }
};
} // namespace

/// A bound on the absolute value of a signed number.
uint64_t Divider::getMagnitude(Value value, unsigned depth) {
  constexpr unsigned maxDepth = 3;
  constexpr uint64_t any = 1U << 31;
  Range range = ranges.get(value);
  if (range.max < any)
    return range.max;
  if (range.min >= any)
    return 2 * any - range.min;
  if (auto found = magnitudes.find(value); found != magnitudes.end())
    return found->second;
  Operation *op = value.getDefiningOp();
  if (depth == maxDepth || !llvm::isa_and_present<IAddOp, ISubOp, IShlOp>(op))
    return any;
  uint64_t lhs = getMagnitude(op->getOperand(0), depth + 1);
  if (!isa<IShlOp>(op))
    return std::min(any, lhs + getMagnitude(op->getOperand(1), depth + 1));
  uint64_t count = ranges.get(op->getOperand(1)).max;
  return count < 32 ? std::min(any, lhs << count) : any;
}

/// n - quotient * d, where both factors fit 24 bits or the first is zero.
Value Divider::subtractShort(Builder &b, Value n, Value quotient,
                             Value d) const {
  if (hasShortMultiplier)
    return b.iadd(b.imul24(quotient, b.ineg(d)), n);
  return b.isub(n, b.imul(quotient, d));
}

/// Divisions come in chains, so each also leaves its result as a float, which
/// is exact and is ready one step sooner than a conversion would be.
Value Divider::divideSmall(Builder &b, AluOp op, bool isSigned) {
  Value n = op.getOperand(0), d = op.getOperand(1);
  auto toFloat = [&](Value x) {
    return isSigned ? b.i2f(x, 32) : b.u2f(x, 32);
  };
  Value dividend = floats.lookup(n), divisor = toFloat(d);
  if (!dividend)
    dividend = toFloat(n);
  Value estimate = b.fmul(dividend, b.fmul(b.frcp(divisor), 1 + 0x1p-20));
  Value result = isSigned ? b.f2i(estimate, 32) : b.f2u(estimate, 32);
  Value asFloat = b.ftrunc(estimate);
  if (!isa<UDivOp, IDivOp>(op)) {
    result = subtractShort(b, n, result, d);
    asFloat = b.ffma(asFloat, b.fneg(divisor), dividend);
  }
  floats[result] = asFloat;
  return result;
}

Value Divider::divideLarge(Builder &b, Value n, Value d, uint64_t max,
                           bool wantsRemainder) const {
  constexpr uint32_t highHalf = 0xffff0000;
  Value reciprocal = b.fmul(b.frcp(b.u2f(d, 32)), 1 - 0x1p-20);
  auto estimate = [&](Value x) {
    return b.f2u(b.fmul(b.u2f(x, 32), reciprocal), 32);
  };
  Value coarse = estimate(n), fine, rest;
  if (max <= maxShort) {
    rest = subtractShort(b, n, coarse, d);
    fine = estimate(rest);
    rest = subtractShort(b, rest, fine, d);
  } else {
    Value minusD = b.ineg(d);
    coarse = b.iand(coarse, highHalf);
    rest = b.iadd(b.imul(coarse, minusD), n);
    fine = estimate(rest);
    rest = b.iadd(b.umul24(fine, b.iand(minusD, ~highHalf)), rest);
    rest = b.iadd(b.imul(fine, b.iand(minusD, highHalf)), rest);
  }
  if (wantsRemainder)
    return b.umin(rest, b.isub(rest, d));
  Value quotient = b.iadd(coarse, fine);
  return b.iadd(quotient, b.zext(b.uge(rest, d), 32));
}

/// The remainder with the sign of `d`, from that of a dividend that is not
/// negative.
static Value takeSignOfDivisor(Builder &b, Value rest, Value d) {
  Value isExact = b.ieq(rest, 0);
  return b.select(isExact, rest, b.iadd(rest, b.imin(d, 0)));
}

void Divider::shorten(AluOp op) {
  Value n = op.getOperand(0), d = op.getOperand(1);
  bool isSigned = !isa<UDivOp, UModOp>(op);
  bool isQuotient = isa<UDivOp, IDivOp>(op);
  bool isNatural = !isSigned || ranges.get(n).fitsIn(31);
  uint64_t max = isSigned ? getMagnitude(n) : ranges.get(n).max;
  if (max > maxExact && !hasShortMultiplier)
    return;

  Builder b(op);
  // The error bounds hold only for these very operations.
  b.flags = AluFlags::Exact;
  Value result;
  if (max <= maxExact) {
    result = divideSmall(b, op, isSigned);
    if (isa<IModOp>(op) && !isNatural) {
      Value signsDiffer = b.ilt(b.ixor(n, d), 0);
      Value wraps = b.iand(signsDiffer, b.ine(result, 0));
      result = b.select(wraps, b.iadd(result, d), result);
    }
  } else if (isSigned && (isQuotient || !isNatural)) {
    result = buildSignedDivision(b, op, [&](Value x, Value y, bool wantsRest) {
      return divideLarge(b, x, y, max, wantsRest);
    });
  } else {
    result = divideLarge(b, n, isSigned ? b.iabs(d) : d, max, !isQuotient);
  }
  if (isa<IModOp>(op) && isNatural)
    result = takeSignOfDivisor(b, result, d);

  // No result is further from zero than the dividend, unless it has wrapped
  // round to the divisor's sign, or Vulkan leaves it undefined.
  if (!isSigned)
    ranges.assume(result, Range::between(0, max));
  else if (!isa<IModOp>(op))
    magnitudes[result] = max;
  ranges.forget(op.getResult());
  op.getResult().replaceAllUsesWith(result);
  op->erase();
}
