//===- FloatOps.cpp - Expansions of floating-point ops --------------------===//
//
// Each keeps the precision that Vulkan asks of the op. Denormals may be treated
// as zero.
//
//===----------------------------------------------------------------------===//

#include "AluRules.h"

#include <numbers>

using namespace nir;

static Value expandDivide(Builder &b, AluOp op) {
  Value reciprocal = b.frcp(op.getOperand(1));
  if (getConstantBits(op.getOperand(0)) ==
      encodeFloat(1, getScalarType(op.getType())))
    return reciprocal;
  return b.fmul(op.getOperand(0), reciprocal);
}

static Value expandPower(Builder &b, AluOp op) {
  return b.fexp2(b.fmul(b.flog2(op.getOperand(0)), op.getOperand(1)));
}

static Value expandFraction(Builder &b, AluOp op) {
  return b.fsub(op.getOperand(0), b.ffloor(op.getOperand(0)));
}

static Value expandSaturate(Builder &b, AluOp op) {
  return b.fmin(b.fmax(op.getOperand(0), 0), 1);
}

/// Takes off the nearest whole number of turns. That subtraction is exact, so
/// the angle is in range however large it was, and a small one keeps its
/// relative precision.
static Value reduceAngle(Builder &b, AluOp op) {
  constexpr double turn = 2 * std::numbers::pi;
  Value turns = b.fmul(op.getOperand(0), 1 / turn);
  Value whole = b.froundEven(turns);
  // Fusing the product into this would let the difference exceed half a turn.
  Value fraction = b.alu(Opcode::FAdd, {turns, b.fneg(whole)}, AluFlags::Exact);
  return b.alu(op.getOpcode(), {b.fmul(fraction, turn)}, AluFlags::Reduced);
}

static bool isUnreduced(Operation *op) {
  return !has(AluOp(op).getFlags(), AluFlags::Reduced);
}

/// Two factors, since one power of two cannot span the range of exponents.
static Value expandLdexp(Builder &b, AluOp op) {
  bool isFinite = b.permits(Permission::NoInf);
  b.flags = AluFlags::Exact;
  Value x = b.f2f(op.getOperand(0), 32), exponent = op.getOperand(1);
  unsigned width = getWidth(op.getResult());
  std::optional<uint64_t> known = getConstantBits(exponent);
  if (width == 16 ||
      (known && std::abs(llvm::SignExtend64<32>(*known)) < 127)) {
    Value factor = buildPowerOfTwo(b, b.imin(b.imax(exponent, -126), 126));
    return b.f2f(b.fmul(x, factor), width);
  }
  exponent = b.imin(b.imax(exponent, -254), 254);
  Value half = b.ishr(exponent, 1);
  Value partial = b.fmul(x, buildPowerOfTwo(b, half));
  Value scaled = b.fmul(partial, buildPowerOfTwo(b, b.isub(exponent, half)));
  // The smallest factor is zero.
  return isFinite ? scaled : b.select(b.feq(b.fabs(x), INFINITY), x, scaled);
}

static Value expandFrexp(Builder &b, AluOp op) {
  b.flags = AluFlags::Exact;
  Value bits = b.asInt(op.getOperand(0));
  unsigned width = getWidth(bits);
  unsigned fractionBits = width == 16 ? 10 : width == 32 ? 23 : 52;
  uint64_t maxField = (uint64_t(1) << (width - 1 - fractionBits)) - 1;
  uint64_t fieldOfHalf = maxField / 2 - 1;

  Value field = b.iand(b.ushr(bits, fractionBits), maxField);
  Value isNormal = b.ult(b.isub(field, 1), maxField - 1);
  if (op.getOpcode() == Opcode::FrexpExp)
    return b.sext(b.select(isNormal, b.isub(field, fieldOfHalf), 0), 32);
  Value scaled = b.ior(b.iand(bits, ~(maxField << fractionBits)),
                       fieldOfHalf << fractionBits);
  Value zero = b.iand(bits, uint64_t(1) << (width - 1));
  Value special = b.select(b.ieq(field, 0), zero, bits);
  return b.asFloat(b.select(isNormal, scaled, special));
}

static bool isBelow64Bits(Operation *op) {
  return getWidth(op->getResult(0)) < 64;
}

ArrayRef<AluRule> nir::getFloatRules() {
  static constexpr AluRule rules[] = {
      {Opcode::FDiv, expandDivide},
      {Opcode::FPow, expandPower},
      {Opcode::FFract, expandFraction},
      {Opcode::FSat, expandSaturate},
      {Opcode::FSin, reduceAngle, isUnreduced},
      {Opcode::FCos, reduceAngle, isUnreduced},
      {Opcode::FFmaFused, expandFusedMultiplyAdd, isBelow64Bits},
      {Opcode::Ldexp, expandLdexp, isBelow64Bits},
      {Opcode::FrexpSig, expandFrexp},
      {Opcode::FrexpExp, expandFrexp},
  };
  return rules;
}
