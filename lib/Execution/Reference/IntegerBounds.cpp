//===- IntegerBounds.cpp - What an integer op may give --------------------===//
//
// nir gives every op a value, so this first finds those that SPIR-V leaves
// undefined. Doubt in an operand is then followed by ranges through arithmetic
// and by masks through logic. Any other op spreads it to the whole result.
//
//===----------------------------------------------------------------------===//

#include "Estimate.h"

using namespace ir3::exec::ref;
using namespace nir;
using llvm::ArrayRef;

static bool isPartial(Opcode opcode) {
  using enum Opcode;
  return llvm::is_contained(
      {IDiv, UDiv, IRem, IMod, UMod, IShl, IShr, UShr, UBfe, IBfe, Bfi},
      opcode);
}

bool ir3::exec::ref::keepsExact(const AluRule &rule) {
  return !isFloat(rule.source) && !isFloat(rule.result) &&
         !has(rule.flags, AluFlags::Relaxed) && !isPartial(rule.opcode) &&
         rule.opcode != Opcode::Select;
}

static bool mayBeUndefined(const AluRule &rule, ArrayRef<Estimate> x) {
  using enum Opcode;
  unsigned width = getBitWidth(rule.source);
  switch (rule.opcode) {
  case IRem:
  case IMod:
    // We promise what SPIR-V says of negative operands, and Vulkan does not.
    if (rule.isOtherDevice && (x[0].range.lo < 0 || x[1].range.lo < 0))
      return true;
    [[fallthrough]];
  case IDiv:
    if (x[1].range.contains(-1) && x[0].range.lo <= llvm::minIntN(width))
      return true;
    [[fallthrough]];
  case UDiv:
  case UMod:
    return x[1].range.contains(0);
  case IShl:
  case IShr:
  case UShr:
    return x[1].getUnsignedRange().hi >= width;
  case UBfe:
  case IBfe:
  case Bfi:
    return x[x.size() - 2].getUnsignedRange().hi +
               x.back().getUnsignedRange().hi >
           width;
  default:
    return false;
  }
}

static Interval compareLess(Interval a, Interval b) {
  return {double(a.hi < b.lo), double(a.lo < b.hi)};
}

static std::optional<Interval> findRange(const AluRule &rule,
                                         ArrayRef<Estimate> x) {
  using enum Opcode;
  constexpr Interval one{1, 1};
  Interval a = x[0].range, b = x.back().range;
  Interval ua = x[0].getUnsignedRange(), ub = x.back().getUnsignedRange();
  auto least = [](Interval p, Interval q) {
    return Interval{std::min(p.lo, q.lo), std::min(p.hi, q.hi)};
  };
  switch (rule.opcode) {
  case INeg:
    return -a;
  case IAbs:
    return a.abs();
  case IAdd:
    return a + b;
  case ISub:
    return a - b;
  case IMul:
    return a * b;
  case IMin:
    return least(a, b);
  case IMax:
    return -least(-a, -b);
  case UMin:
    return least(ua, ub);
  case UMax:
    return -least(-ua, -ub);
  case IDiv: {
    auto [lo, hi] =
        std::minmax({a.lo / b.lo, a.lo / b.hi, a.hi / b.lo, a.hi / b.hi});
    return Interval{std::trunc(lo), std::trunc(hi)};
  }
  case UDiv:
    return Interval{std::floor(ua.lo / ub.hi), std::floor(ua.hi / ub.lo)};
  case IRem:
  case IMod:
    if (a.lo < 0 || b.lo < 0)
      return std::nullopt;
    [[fallthrough]];
  case UMod: {
    double whole = std::floor(ua.lo / ub.lo) * ub.lo;
    if (ub.isPoint() && ua.hi < whole + ub.lo)
      return ua - Interval{whole, whole};
    return Interval{0, ub.hi - 1};
  }
  case IShl:
    return a * Interval{std::exp2(b.lo), std::exp2(b.hi)};
  case IShr:
  case UShr: {
    Interval scaled = (rule.opcode == IShr ? a : ua) *
                      Interval{std::exp2(-b.hi), std::exp2(-b.lo)};
    return Interval{std::floor(scaled.lo), std::floor(scaled.hi)};
  }
  case SExt:
    return rule.source == ScalarType::I1 ? -a : a;
  case Trunc:
    return a;
  case ZExt:
    return ua;
  case ILt:
    return compareLess(a, b);
  case IGe:
    return one - compareLess(a, b);
  case ULt:
    return compareLess(ua, ub);
  case UGe:
    return one - compareLess(ua, ub);
  case IEq:
  case INe: {
    bool differ = a.hi < b.lo || b.hi < a.lo ||
                  (x[0].bits ^ x[1].bits) & ~(x[0].unknown | x[1].unknown);
    Interval equal{0, double(!differ)};
    return rule.opcode == IEq ? equal : one - equal;
  }
  default:
    return std::nullopt;
  }
}

static uint64_t findUnknownBits(const AluRule &rule, ArrayRef<Estimate> x) {
  using enum Opcode;
  const Estimate &a = x[0], &b = x.back();
  uint64_t either = a.unknown | b.unknown;
  // An op that only moves the bits of its first operands moves their masks.
  auto move = [&](size_t numData) {
    llvm::SmallVector<uint64_t, 4> masks;
    for (auto [i, operand] : llvm::enumerate(x)) {
      if (i >= numData && !operand.isExact())
        return ~uint64_t(0);
      masks.push_back(i < numData ? operand.unknown : operand.bits);
    }
    return evaluate(rule, masks);
  };
  switch (rule.opcode) {
  case INot:
  case IXor:
    return either;
  case IAnd:
    return either & (a.bits | a.unknown) & (b.bits | b.unknown);
  case IOr:
    return either & (~a.bits | a.unknown) & (~b.bits | b.unknown);
  case IShl:
  case IShr:
  case UShr:
  case UBfe:
  case IBfe:
  case BitReverse:
  case SExt:
  case ZExt:
  case Trunc:
  case UnpackHigh:
    return move(1);
  case Bfi:
  case Pack:
    return move(2);
  case INeg:
  case IAdd:
  case ISub:
  case IMul:
    // Carries go upward only.
    return either | -either;
  default:
    return ~uint64_t(0);
  }
}

/// The range of a logic op that changes only known bits of an operand, such as
/// the sign of an encoded float: they add a constant.
static std::optional<Interval> shiftRange(Opcode opcode, ArrayRef<Estimate> x,
                                          const Estimate &result) {
  if (opcode != Opcode::IAnd && opcode != Opcode::IOr)
    return std::nullopt;
  const Estimate &operand = x[x[0].isExact()];
  if (!x[!x[0].isExact()].isExact() || operand.unknown != result.unknown ||
      operand.type == ScalarType::I64)
    return std::nullopt;
  double shift = Estimate::exact(result.bits, result.type).range.lo -
                 Estimate::exact(operand.bits, operand.type).range.lo;
  return operand.range + Interval{shift, shift};
}

static Estimate propagate(const AluRule &rule, ArrayRef<Estimate> x,
                          uint64_t bits) {
  if (rule.opcode == Opcode::Select) {
    const Estimate &chosen = x[x[0].bits ? 1 : 2];
    return x[0].isExact() ? chosen
                          : chosen.join(x[x[0].bits ? 2 : 1], x[0].doubt);
  }
  Doubt doubt = Doubt::None;
  bool isEncoded = true;
  for (const Estimate &operand : x) {
    doubt = std::max(doubt, operand.doubt);
    isEncoded &= operand.isEncoded || operand.isExact();
  }
  if (isPartial(rule.opcode) && mayBeUndefined(rule, x))
    return Estimate::any(bits, rule.result,
                         x.back().isExact() ? Doubt::Undefined : doubt);
  if (doubt == Doubt::None)
    return Estimate::exact(bits, rule.result);

  Estimate result =
      Estimate::masked(bits, rule.result, findUnknownBits(rule, x), doubt);
  std::optional<Interval> range = findRange(rule, x);
  if (!range)
    range = shiftRange(rule.opcode, x, result);
  if (range && !result.isExact()) {
    Estimate ranged = Estimate::between(bits, rule.result, *range, doubt);
    if (ranged.isExact())
      return ranged;
    result.unknown &= ranged.unknown;
    result.range = {std::max(result.range.lo, ranged.range.lo),
                    std::min(result.range.hi, ranged.range.hi)};
  }
  result.isEncoded = isEncoded && rule.result != ScalarType::I1;
  return result.unknown ? result : Estimate::exact(bits, rule.result);
}

Estimate ir3::exec::ref::estimateIntegerOp(const AluRule &rule,
                                           ArrayRef<Estimate> operands,
                                           uint64_t bits) {
  if (!has(rule.flags, AluFlags::Relaxed))
    return propagate(rule, operands, bits);
  llvm::SmallVector<Estimate, 4> relaxed;
  for (const Estimate &operand : operands)
    relaxed.push_back(operand.relax());
  return propagate(rule, relaxed, bits).relax();
}
