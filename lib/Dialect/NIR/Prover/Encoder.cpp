//===- Encoder.cpp - Unknown cores, and the ops on integers ---------------===//
//
// Each use of an unknown core is a fresh variable, tied to every earlier use of
// the same one. This is Ackermann's reduction.
//
//===----------------------------------------------------------------------===//

#include "Encoder.h"

using namespace nir;
using namespace nir::rules;
using namespace nir::rules::terms;
using enum Opcode;
using z3::expr;

expr Encoder::getUnknown(Core core, Operands x) {
  expr result = context.bv_const(
      ("core" + llvm::utostr(unknowns.size())).c_str(), core.width);
  for (const Unknown &other : unknowns) {
    if (other.core != core || getWidth(other.operands[0]) != getWidth(x[0]))
      continue;
    bool commutes =
        llvm::is_contained({IMul, FAdd, FMul, FFmaFused}, core.opcode);
    for (unsigned swap = 0; swap <= commutes; ++swap) {
      expr isSame = context.bool_val(true);
      for (auto [i, operand] : llvm::enumerate(x))
        isSame = isSame && operand == other.operands[i < 2 ? i ^ swap : i];
      axioms.push_back(implies(isSame, result == other.result));
    }
  }
  unknowns.push_back({core, x, result});
  return result;
}

expr Encoder::getCore(Core core, Operands x,
                      llvm::function_ref<expr()> getPrecise) {
  return style == Style::Abstract ? getUnknown(core, x) : getPrecise();
}

expr Encoder::multiply(const expr &a, const expr &b) {
  return getCore({IMul, getWidth(a)}, {a, b}, [&] { return a * b; });
}

/// `opcode` is `UDiv` or `UMod`. Z3 too gives all ones, and the dividend, for a
/// divisor of zero.
expr Encoder::divide(Opcode opcode, const expr &a, const expr &b) {
  expr result = getCore({opcode, getWidth(a)}, {a, b}, [&] {
    return opcode == UDiv ? udiv(a, b) : urem(a, b);
  });
  if (style == Style::Abstract && opcode == UMod)
    axioms.push_back(ule(result, a));
  return result;
}

/// The index of the lowest or highest set bit; -1 if there is none.
static expr findBit(const expr &x, bool wantsHighest) {
  expr index = ~like(x, 0);
  for (unsigned i = 0, width = getWidth(x); i < width; ++i) {
    unsigned bit = wantsHighest ? i : width - 1 - i;
    index = ite(isSet(x, bit), like(x, bit), index);
  }
  return index;
}

/// The number of `width` bits that is nearest to the wider, signed `x`.
static expr saturate(const expr &x, unsigned width, bool isSigned) {
  expr limit = shl(like(x, 1), like(x, width - isSigned));
  expr least = isSigned ? -limit : like(x, 0);
  return resize(ite(x >= limit, limit - 1, ite(x < least, least, x)), width);
}

static expr encodeDot(Opcode opcode, llvm::ArrayRef<expr> x) {
  unsigned width = opcode == SDot2x16 || opcode == UDot2x16 ? 16 : 8;
  bool isSigned = opcode != UDot4x8 && opcode != UDot2x16;
  expr sum = x[2];
  for (unsigned at = 0; at < 32; at += width)
    sum = sum + resize(x[0].extract(at + width - 1, at), 32, isSigned) *
                    resize(x[1].extract(at + width - 1, at), 32,
                           isSigned && opcode != SUDot4x8);
  return sum;
}

expr Encoder::encodeInteger(const AluSignature &op, Operands x) {
  const expr &a = x[0], &b = x[x.size() > 1];
  unsigned width = getWidth(a), resultWidth = getBitWidth(op.result);
  expr ones = ~like(a, 0), shift = b & like(b, width - 1);
  auto getField = [&](const expr &count) { return ~shl(ones, count); };

  switch (op.opcode) {
  case INeg:
    return -a;
  case IAbs:
    return getMagnitude(a);
  case IAdd:
    return a + b;
  case ISub:
    return a - b;
  case IMul:
    return multiply(a, b);
  case IMulHigh:
  case UMulHigh:
    return multiply(resize(a, 2 * width, op.opcode == IMulHigh),
                    resize(b, 2 * width, op.opcode == IMulHigh))
        .extract(2 * width - 1, width);
  case IMul24:
  case UMul24:
    return multiply(resize(resize(a, 24), 32, op.opcode == IMul24),
                    resize(resize(b, 24), 32, op.opcode == IMul24));
  case UDiv:
  case UMod:
    return divide(op.opcode, a, b);
  case IDiv: {
    expr quotient = divide(UDiv, getMagnitude(a), getMagnitude(b));
    return ite(b != 0 && isNegative(a ^ b), -quotient, quotient);
  }
  case IRem:
  case IMod: {
    expr size = divide(UMod, getMagnitude(a), getMagnitude(b));
    expr rest = ite(isNegative(a), -size, size);
    return op.opcode == IRem
               ? rest
               : ite(rest != 0 && isNegative(rest ^ b), rest + b, rest);
  }
  case IMin:
    return ite(a < b, a, b);
  case IMax:
    return ite(a < b, b, a);
  case UMin:
    return ite(ult(a, b), a, b);
  case UMax:
    return ite(ult(a, b), b, a);
  case IAddSat:
    return saturate(sext(a, 2) + sext(b, 2), width, /*isSigned=*/true);
  case UAddSat:
    return saturate(zext(a, 2) + zext(b, 2), width, /*isSigned=*/false);
  case ISubSat:
    return saturate(sext(a, 2) - sext(b, 2), width, /*isSigned=*/true);
  case USubSat:
    return saturate(zext(a, 2) - zext(b, 2), width, /*isSigned=*/false);
  case UAddCarry:
    return resize(fromBool(ult(a + b, a)), width);
  case USubBorrow:
  case ULt:
    return resize(fromBool(ult(a, b)), resultWidth);
  case SDot4x8:
  case UDot4x8:
  case SUDot4x8:
  case SDot2x16:
  case UDot2x16:
    return encodeDot(op.opcode, x);
  case INot:
    return ~a;
  case IAnd:
    return a & b;
  case IOr:
    return a | b;
  case IXor:
    return a ^ b;
  case IShl:
    return style == Style::Precise ? shl(a, shift)
                                   : multiply(a, shl(like(a, 1), shift));
  case IShr:
    return ashr(a, shift);
  case UShr:
    return lshr(a, shift);
  case BitCount: {
    expr count = like(a, 0);
    for (unsigned bit = 0; bit < width; ++bit)
      count = count + resize(a.extract(bit, bit), width);
    return count;
  }
  case BitReverse: {
    expr reversed = a.extract(0, 0);
    for (unsigned bit = 1; bit < width; ++bit)
      reversed = concat(reversed, a.extract(bit, bit));
    return reversed;
  }
  case FindLsb:
  case UFindMsb:
    return findBit(a, op.opcode == UFindMsb);
  case IFindMsb:
    return findBit(ite(isNegative(a), ~a, a), /*wantsHighest=*/true);
  case UBfe:
    return lshr(a, shift) & getField(x[2]);
  case IBfe: {
    expr above =
        ite(ult(x[2], like(a, width)), like(a, width) - x[2], like(a, 0));
    return ashr(shl(lshr(a, shift), above), above);
  }
  case Bfi: {
    expr offset = x[2] & like(a, width - 1);
    expr mask = shl(getField(x[3]), offset);
    return (a & ~mask) | (shl(b, offset) & mask);
  }
  case IEq:
    return fromBool(style == Style::Polynomial ? a - b == 0 : a == b);
  case INe:
    return fromBool(a != b);
  case ILt:
    return fromBool(a < b);
  case IGe:
    return fromBool(a >= b);
  case UGe:
    return fromBool(uge(a, b));
  case SExt:
  case ZExt:
  case Trunc:
    return resize(a, resultWidth, op.opcode == SExt);
  case Pack:
    return concat(b, a);
  case UnpackHigh:
    return a.extract(width - 1, width / 2);
  default:
    llvm_unreachable("not an op on integers");
  }
}

expr Encoder::encode(const AluSignature &op, Operands x) {
  if (op.opcode == Select)
    return ite(x[0] == 1, x[1], x[2]);
  if (op.opcode == Bitcast)
    return x[0];
  return isFloat(op.source) || isFloat(op.result) ? encodeWithFloats(op, x)
                                                  : encodeInteger(op, x);
}
