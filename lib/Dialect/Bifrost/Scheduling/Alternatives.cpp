//===- Alternatives.cpp - The same job in the other unit ------------------===//
//
// Float code is short of FMA slots and integer code of ADD slots, so each job
// that either unit can do is a slot that the scheduler may fill.
//
//   FMA unit                       ADD unit
//   IADDC a, b, 0                  IADD a, b
//   CSEL.eq c, 0, a, b             MUX a, b, c
//   CSEL a, b, ~0, 0               ICMP.m1 a, b
//   LSHIFT_AND a, b, 0             MUX.bit a, b, b
//   LSHIFT_OR a, b, 0              MUX.bit b, a, b
//   LSHIFT_OR a, 0, 1              IADD a, a
//   FMA a, 2.0, -0.0               FADD a, a
//   FMA a, 2^n, -0.0               LDEXP a, n
//   MKVEC a.h1, a.h0               SWZ a.h10
//
// Mesa's scheduler has the first two.
//
//===----------------------------------------------------------------------===//

#include "Alternatives.h"

#include "Dialect/Bifrost/IR/Builder.h"
#include "Dialect/Bifrost/IR/Sources.h"

using namespace mlir;

namespace ir3::bifrost {

using Found = std::optional<Alternative>;
using Input = Alternative::Input;

static constexpr Input a = {0}, b = {1}, c = {2}, d = {3};
static constexpr Input literal(uint32_t bits) { return {std::nullopt, bits}; }

static bool is(InstOp inst, unsigned source, uint32_t bits) {
  return getImmediate(inst.getSource(source)) == bits;
}

static Found selectByCompare(InstOp inst, bool isVector) {
  Modifiers modifiers = inst.modifiers();
  Mux mux = modifiers.mux();
  if (!modifiers.setMux({}).empty() || mux == Mux::Bit)
    return std::nullopt;
  using enum Opcode;
  Opcode opcode = mux == Mux::Neg      ? (isVector ? CSEL_V2S16 : CSEL_S32)
                  : mux == Mux::FpZero ? (isVector ? CSEL_V2F16 : CSEL_F32)
                                       : (isVector ? CSEL_V2I16 : CSEL_I32);
  return Alternative{opcode,
                     {c, literal(0), a, b},
                     Modifiers().setCondition(mux == Mux::Neg ? Condition::Lt
                                                              : Condition::Eq)};
}

static Found compareBySelect(InstOp inst, Opcode select) {
  ResultType type = inst.modifiers().resultType();
  if (type == ResultType::F1)
    return std::nullopt;
  Input ifTrue = literal(type == ResultType::M1 ? ~0U : 1),
        ifFalse = literal(0);
  // Mesa's selects have only the other three conditions.
  Condition condition = inst.modifiers().condition();
  if (llvm::is_contained({Condition::Ne, Condition::Ge, Condition::Le},
                         condition)) {
    condition = *getOpposite(select, condition);
    std::swap(ifTrue, ifFalse);
  }
  return Alternative{
      select, {a, b, ifTrue, ifFalse}, Modifiers().setCondition(condition)};
}

static Found swizzleByVector(InstOp inst) {
  SwizzleInfo swizzle =
      infoOf(swizzleOf(inst.getOpcode(), inst.modifiers(), 0));
  Modifiers modifiers;
  for (unsigned lane : {0, 1})
    modifiers.setSwizzle(lane, swizzle.from[lane] ? Swizzle::H1 : Swizzle::H0);
  return Alternative{Opcode::MKVEC_V2I16, {a, a}, modifiers};
}

static Found findForFMA(InstOp inst) {
  switch (inst.getOpcode()) {
  case Opcode::IADD_S32:
  case Opcode::IADD_U32:
    if (!inst.modifiers().empty())
      return std::nullopt;
    return Alternative{Opcode::IADDC_I32, {a, b, literal(0)}};
  case Opcode::MUX_I32:
  case Opcode::MUX_V2I16:
    return selectByCompare(inst, inst.getOpcode() == Opcode::MUX_V2I16);
  case Opcode::ICMP_I32:
    return compareBySelect(inst, Opcode::CSEL_I32);
  case Opcode::ICMP_S32:
    return compareBySelect(inst, Opcode::CSEL_S32);
  case Opcode::ICMP_U32:
    return compareBySelect(inst, Opcode::CSEL_U32);
  case Opcode::SWZ_V2I16:
    return swizzleByVector(inst);
  default:
    return std::nullopt;
  }
}

static Found selectByMux(InstOp inst, Opcode compare) {
  Condition condition = inst.modifiers().condition();
  bool isFloat = inst.getOpcode() == Opcode::CSEL_F32;
  for (unsigned arm : {2, 3})
    if (!isFloat && is(inst, 5 - arm, 0) &&
        (is(inst, arm, ~0U) || is(inst, arm, 1)))
      return Alternative{
          compare,
          {a, b},
          Modifiers()
              .setCondition(arm == 2 ? condition
                                     : *getOpposite(compare, condition))
              .setResultType(is(inst, arm, 1) ? ResultType::I1
                                              : ResultType::M1)};
  if (!is(inst, 1, 0))
    return std::nullopt;
  using enum Condition;
  bool isEquality = condition == Eq || condition == Ne;
  if (!isEquality && (inst.getOpcode() != Opcode::CSEL_S32 ||
                      (condition != Lt && condition != Ge)))
    return std::nullopt;
  bool isReversed = condition == Ne || condition == Ge;
  return Alternative{Opcode::MUX_I32,
                     {isReversed ? d : c, isReversed ? c : d, a},
                     Modifiers().setMux(!isEquality ? Mux::Neg
                                        : isFloat   ? Mux::FpZero
                                                    : Mux::IntZero)};
}

static Found logicByMux(InstOp inst, bool isAnd) {
  Modifiers modifiers = inst.modifiers();
  bool inverts = modifiers.invert(1);
  if (!modifiers.setInvert(1, false).empty() || (inverts && !isAnd))
    return std::nullopt;
  if (inst.getOpcode() == Opcode::LSHIFT_OR_I32 && is(inst, 1, 0) &&
      is(inst, 2, 1))
    return Alternative{Opcode::IADD_U32, {a, a}};
  if (!is(inst, 2, 0))
    return std::nullopt;
  Alternative found{Opcode::MUX_I32, {b, a, b}, Modifiers().setMux(Mux::Bit)};
  if (inverts)
    found.inputs = {literal(0), a, b};
  else if (isAnd)
    found.inputs = {a, b, b};
  return found;
}

/// A product with a power of two, which rounds alike however it is formed.
static Found scaleByAddition(InstOp inst) {
  constexpr uint32_t signBit = 1U << 31, mantissa = (1 << 23) - 1;
  Modifiers rest = inst.modifiers();
  if (!is(inst, 2, rest.neg(2) ? 0 : signBit) || rest.abs(2))
    return std::nullopt;
  unsigned factor = getImmediate(inst.getSource(1)) ? 1 : 0;
  Input other = factor ? a : b;
  uint32_t bits = getImmediate(inst.getSource(factor)).value_or(0);
  int exponent = int(bits >> 23) - 127;
  if ((bits & mantissa) || exponent < -126 || exponent > 127 ||
      rest.ofSource(factor) || rest.round() != Round::None)
    return std::nullopt;
  uint16_t ofOther = rest.ofSource(1 - factor);
  Modifiers modifiers =
      Modifiers().setClamp(rest.clamp()).setOfSource(0, ofOther);
  if (exponent == 1)
    return Alternative{
        Opcode::FADD_F32, {other, other}, modifiers.setOfSource(1, ofOther)};
  return Alternative{Opcode::LDEXP_F32, {other, literal(exponent)}, modifiers};
}

static Found findForADD(InstOp inst) {
  switch (inst.getOpcode()) {
  case Opcode::IADDC_I32:
    if (!is(inst, 2, 0))
      return std::nullopt;
    return Alternative{Opcode::IADD_U32, {a, b}};
  case Opcode::CSEL_F32:
  case Opcode::CSEL_I32:
    return selectByMux(inst, Opcode::ICMP_I32);
  case Opcode::CSEL_S32:
    return selectByMux(inst, Opcode::ICMP_S32);
  case Opcode::CSEL_U32:
    return selectByMux(inst, Opcode::ICMP_U32);
  case Opcode::LSHIFT_AND_I32:
  case Opcode::RSHIFT_AND_I32:
    return logicByMux(inst, /*isAnd=*/true);
  case Opcode::LSHIFT_OR_I32:
  case Opcode::RSHIFT_OR_I32:
    return logicByMux(inst, /*isAnd=*/false);
  case Opcode::FMA_F32:
    return scaleByAddition(inst);
  default:
    return std::nullopt;
  }
}

static Found findAny(InstOp inst, Unit unit) {
  return unit == Unit::FMA ? findForFMA(inst) : findForADD(inst);
}

Found findAlternative(InstOp inst, Unit unit, const GPU &gpu) {
  Found found = findAny(inst, unit);
  bool isUsable = found && !inst.modifiers().flushToZero() &&
                  (found->modifiers.empty() ||
                   canEncode(found->opcode, unit, found->modifiers)) &&
                  isAllowed(evidenceOf(found->opcode, found->modifiers), gpu);
  return isUsable ? found : std::nullopt;
}

InstOp replaceByAlternative(InstOp inst, Unit unit) {
  Alternative alternative = *findAny(inst, unit);
  OpBuilder builder(inst);
  Builder create(builder, inst.getLoc(),
                 static_cast<BifrostDialect &>(*inst->getDialect()));
  SmallVector<Operand, maxSources> sources;
  for (Input input : ArrayRef(alternative.inputs)
                         .take_front(infoOf(alternative.opcode).numSources))
    sources.push_back(input.source ? inst.getSource(*input.source)
                                   : create.imm(input.literal));
  Value result = create.alu(alternative.opcode, sources, alternative.modifiers);
  result.setType(inst->getResult(0).getType());
  auto replacement = result.getDefiningOp<InstOp>();
  replacement->setDiscardableAttrs(inst->getDiscardableAttrDictionary());
  inst->getResult(0).replaceAllUsesWith(result);
  inst.erase();
  return replacement;
}

} // namespace ir3::bifrost
