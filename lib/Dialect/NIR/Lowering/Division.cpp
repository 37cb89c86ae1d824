//===- Division.cpp - Integer division through a float reciprocal ---------===//
//
// A quotient is estimated as float(n) * (1 / float(d)). Two conversions and two
// products, each off by at most 1 ULP, and Vulkan's 2.5 ULP for the reciprocal
// keep the relative error below 2^-20 whatever the rounding mode. Scaling the
// reciprocal by 1 -+ 2^-20 then fixes the error's sign and keeps it below
// 2^-19.
//
//   up to 16 bits  An overestimate is off by less than 1 / d, so truncating it
//                  gives the quotient.
//   32 bits        An underestimate leaves a remainder below 2^14 * d. A second
//                  one, of that remainder, is short by at most 1, which a
//                  comparison finds. No high multiply is needed.
//   64 bits        A loop takes off underestimates, 18 bits at a time.
//
//===----------------------------------------------------------------------===//

#include "AluRules.h"

using namespace nir;

static Value buildReciprocal(Builder &b, Value divisor, double scale) {
  return b.fmul(b.frcp(b.u2f(divisor, 32)), scale);
}

static Value estimate(Builder &b, Value dividend, Value reciprocal) {
  return b.f2u(b.fmul(b.u2f(dividend, 32), reciprocal), getWidth(dividend));
}

static Value divideNarrow(Builder &b, Value n, Value d, bool wantsRemainder) {
  Value quotient = estimate(b, n, buildReciprocal(b, d, 1 + 0x1p-20));
  return wantsRemainder ? b.isub(n, b.imul(quotient, d)) : quotient;
}

static Value divide32(Builder &b, Value n, Value d, bool wantsRemainder) {
  Value reciprocal = buildReciprocal(b, d, 1 - 0x1p-20);
  Value coarse = estimate(b, n, reciprocal);
  Value rest = b.isub(n, b.imul(coarse, d));
  Value fine = estimate(b, rest, reciprocal);
  rest = b.isub(rest, b.imul(fine, d));
  if (wantsRemainder)
    return b.umin(rest, b.isub(rest, d));
  Value quotient = b.iadd(coarse, fine);
  return b.iadd(quotient, b.zext(b.uge(rest, d), 32));
}

static Value divide64(Builder &b, Value n, Value d, bool wantsRemainder) {
  // Zero would never leave the loop.
  d = b.ior(d, b.zext(b.ieq(d, 0), 64));
  Value reciprocal = buildReciprocal(b, d, 1 - 0x1p-20);
  return buildLoop(
      b, n.getType(), {b.i64(0), n},
      [&](ValueRange carried) -> SmallVector<Value> {
        Value quotient = carried[0], rest = carried[1];
        breakIf(b, b.ult(rest, d), wantsRemainder ? rest : quotient);
        Value step = b.f2u(b.fmax(b.fmul(b.u2f(rest, 32), reciprocal), 1), 64);
        return {b.iadd(quotient, step), b.isub(rest, b.imul(step, d))};
      });
}

static Value divide(Builder &b, Value n, Value d, bool wantsRemainder) {
  // The error bound holds only for these very operations at 32 bits.
  b.flags = AluFlags::Exact;
  unsigned width = getWidth(n);
  return (width < 32    ? divideNarrow
          : width == 32 ? divide32
                        : divide64)(b, n, d, wantsRemainder);
}

static Value expandUnsigned(Builder &b, AluOp op) {
  return divide(b, op.getOperand(0), op.getOperand(1),
                op.getOpcode() == Opcode::UMod);
}

Value nir::buildSignedDivision(
    Builder &b, AluOp op,
    function_ref<Value(Value, Value, bool)> divideMagnitudes) {
  Value n = op.getOperand(0), d = op.getOperand(1);
  bool isQuotient = op.getOpcode() == Opcode::IDiv;
  Value absN = b.iabs(n), absD = b.iabs(d);
  Value magnitude = divideMagnitudes(absN, absD, !isQuotient);
  Value negative = b.ilt(isQuotient ? b.ixor(n, d) : n, 0);
  Value result = b.select(negative, b.ineg(magnitude), magnitude);
  if (op.getOpcode() != Opcode::IMod)
    return result;
  Value signsDiffer = b.ilt(b.ixor(n, d), 0);
  Value wraps = b.iand(signsDiffer, b.ine(magnitude, 0));
  return b.select(wraps, b.iadd(result, d), result);
}

static Value expandSigned(Builder &b, AluOp op) {
  return buildSignedDivision(b, op, [&](Value n, Value d, bool wantsRemainder) {
    return divide(b, n, d, wantsRemainder);
  });
}

ArrayRef<AluRule> nir::getDivisionRules() {
  static constexpr AluRule rules[] = {
      {Opcode::UDiv, expandUnsigned}, {Opcode::UMod, expandUnsigned},
      {Opcode::IDiv, expandSigned},   {Opcode::IRem, expandSigned},
      {Opcode::IMod, expandSigned},
  };
  return rules;
}
