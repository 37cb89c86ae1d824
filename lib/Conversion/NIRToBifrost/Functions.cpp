//===- Functions.cpp - Reciprocals, roots, powers and sines ---------------===//
//
// The hardware's tables are not public, so these follow the sequences that Mesa
// builds on them. A G71 lacks the tables of full precision, and refines coarse
// ones instead. Exponentials, logarithms and sines of 16-bit floats are
// computed at 32 bits.
//
//===----------------------------------------------------------------------===//

#include "Common.h"

#include <numbers>

namespace ir3::bifrost {

/// A sum with this has sixteenths in its lowest bits.
static constexpr float sixteenths = 0x1.8p19F;

/// (a * b + c) * 2^exponent
static Value scaledFma(Selector &s, Operand a, Operand b, Operand c,
                       Value exponent, const Modifiers &modifiers = {}) {
  return s.alu(Opcode::FMA_RSCALE_F32, {a, b, c, exponent}, modifiers);
}

/// Lets zero and infinity pass through a step of Newton's method.
static Modifiers zeroWins() { return Modifiers().setScaleRule(ScaleRule::N); }

static Modifiers clampTo(Clamp clamp) { return Modifiers().setClamp(clamp); }

/// The coefficients are those of the highest power first.
static Value evaluatePolynomial(Selector &s, Value x,
                                ArrayRef<float> coefficients) {
  Value sum = s.floatImm(coefficients.front());
  for (float coefficient : coefficients.drop_front())
    sum = s.fma(x, sum, s.floatImm(coefficient));
  return sum;
}

Value Selector::reciprocal(Value a) {
  if (gpu.hasFp32Transcendentals)
    return alu(Opcode::FRCP_F32, {a});
  // The estimate is that of the mantissa's reciprocal.
  Value estimate = alu(Opcode::FRCP_APPROX_F32, {a});
  Value mantissa = alu(Opcode::FREXPM_F32, {a});
  Value error = scaledFma(*this, mantissa, neg(estimate), floatImm(1), imm(0),
                          zeroWins());
  return scaledFma(*this, error, estimate, estimate,
                   alu(Opcode::FREXPE_F32, {neg(a)}));
}

static Value reciprocalRoot(Selector &s, Value a) {
  if (s.gpu.hasFp32Transcendentals)
    return s.alu(Opcode::FRSQ_F32, {a});
  Modifiers forRoot = Modifiers().setForSqrt(true);
  Value estimate = s.alu(Opcode::FRSQ_APPROX_F32, {a});
  Value mantissa = s.alu(Opcode::FREXPM_F32, {a}, forRoot);
  Value halfError = scaledFma(s, mantissa, neg(s.fmul(estimate, estimate)),
                              s.floatImm(1), s.imm(-1), zeroWins());
  return scaledFma(s, halfError, estimate, estimate,
                   s.alu(Opcode::FREXPE_F32, {neg(a)}, forRoot), zeroWins());
}

/// 2^x = 2^whole * table[sixteenth] * 2^rest
static Value exponentialFromTable(Selector &s, Value x) {
  Value bias = s.floatImm(sixteenths);
  Value fixed = s.fadd(x, bias, clampTo(Clamp::Clamp0Inf));
  Value rest =
      s.fadd(x, neg(s.fadd(fixed, neg(bias))), clampTo(Clamp::ClampM11));
  Value coarse = s.alu(Opcode::FEXP_TABLE_U4, {fixed});
  Value whole =
      s.alu(Opcode::ARSHIFT_I32, {s.subtract(fixed, bias), s.imm(0), s.imm(4)});
  constexpr double ln2 = std::numbers::ln2;
  Value excess =
      s.fmul(rest, evaluatePolynomial(s, rest,
                                      {float(ln2 * ln2 * ln2 / 6),
                                       float(ln2 * ln2 / 2), float(ln2)}));
  Value power =
      scaledFma(s, excess, coarse, coarse, whole, clampTo(Clamp::Clamp0Inf));
  // The clamps have lost a NaN, and 2^x is never below x.
  return s.alu(Opcode::FMAX_F32, {power, x},
               Modifiers().setNanRule(NaNRule::NanPropagate));
}

/// FEXP takes 24 bits of fraction, and the float to tell it of a NaN.
static Value exponentialOfProduct(Selector &s, Value a, Value b) {
  Value scaled = scaledFma(s, a, b, neg(s.imm(0)), s.imm(24));
  return s.alu(Opcode::FEXP_F32, {s.alu(Opcode::F32_TO_S32, {scaled}), scaled});
}

static Value logarithm(Selector &s, Value x) {
  Modifiers forLog = Modifiers().setForLog(true);
  Value exponent =
      s.alu(Opcode::S32_TO_F32, {s.alu(Opcode::FREXPE_F32, {x}, forLog)});
  if (s.gpu.hasFp32Transcendentals) {
    Value lessOne = s.alu(Opcode::FADD_LSCALE_F32, {s.floatImm(-1), x});
    return s.fma(s.alu(Opcode::FLOGD_F32, {x}), lessOne, exponent);
  }

  // One table has a factor that brings the mantissa to 1 + y, for a small y,
  // and the other the logarithm that makes up for it. Mesa takes two terms of
  // the series in y; Vulkan's bound needs five.
  auto lookUp = [&](LogMode mode) {
    return s.alu(Opcode::FLOG_TABLE_F32, {x}, Modifiers().setLogMode(mode));
  };
  Value mantissa = s.alu(Opcode::FREXPM_F32, {x}, forLog);
  Value y = s.fma(mantissa, lookUp(LogMode::Red), s.floatImm(-1),
                  clampTo(Clamp::ClampM11));
  constexpr float log2e = std::numbers::log2e_v<float>;
  Value series = evaluatePolynomial(
      s, y, {log2e / 5, -log2e / 4, log2e / 3, -log2e / 2, log2e});
  return s.fadd(s.fma(y, series, lookUp(LogMode::Base2)), exponent);
}

/// The tables have 64 steps to a turn. From the nearest, at a distance e,
/// f(x) = f + e (f' - e f / 2) to within e^3 / 6, which is below 2^-15.
static Value sine(Selector &s, Value x, bool isCosine) {
  constexpr double quarter = std::numbers::pi / 2;
  Value bias = s.floatImm(sixteenths);
  Value step = s.fma(x, s.floatImm(1 / quarter), bias);
  Value e = s.fma(s.fadd(step, neg(bias)), s.floatImm(-quarter), x);
  Value sin = s.alu(Opcode::FSIN_TABLE_U6, {step});
  Value cos = s.alu(Opcode::FCOS_TABLE_U6, {step});
  Value f = isCosine ? cos : sin;
  Value slope =
      s.fma(s.fmul(e, s.floatImm(-0.5)), f, isCosine ? neg(sin) : Operand(cos));
  return s.fma(e, slope, f, clampTo(Clamp::ClampM11));
}

static Value computeAt32Bits(Selector &s, nir::Opcode opcode, Value x) {
  switch (opcode) {
  case nir::Opcode::FRcp:
    return s.reciprocal(x);
  case nir::Opcode::FRsq:
    return reciprocalRoot(s, x);
  case nir::Opcode::FSqrt:
    return s.reciprocal(reciprocalRoot(s, x));
  case nir::Opcode::FExp2:
    return s.gpu.hasFp32Transcendentals
               ? exponentialOfProduct(s, x, s.floatImm(1))
               : exponentialFromTable(s, x);
  case nir::Opcode::FLog2:
    return logarithm(s, x);
  default:
    return sine(s, x, opcode == nir::Opcode::FCos);
  }
}

static LogicalResult selectFunction(Operation *operation, Selector &s) {
  nir::AluOp op(operation);
  if (!op.getType().isF32() && !op.getType().isF16())
    return s.refuse("it is no scalar of up to 32 bits");
  Value x = getAsFloat32(s, op.getOperand(0));
  Modifiers mode = getFloatMode(s, 32);
  // The tables take no notice of a clause's mode.
  auto flushed = [&](Value value) {
    return mode.flushToZero() ? s.fadd(value, neg(s.imm(0)), mode) : value;
  };
  Value result = computeAt32Bits(s, op.getOpcode(), flushed(x));
  // A sine's clamp has lost the NaN that x * 0 has for the same arguments.
  if (llvm::isa<nir::FSinOp, nir::FCosOp>(operation) &&
      !op.permits(nir::Permission::NoNaN))
    result = s.fma(x, s.imm(0), result);
  return defineFromFloat32(s, op, flushed(result));
}

static LogicalResult selectHalfFunction(Operation *op, Selector &s) {
  if (!op->getResult(0).getType().isF16() || getFloatMode(s, 16).flushToZero())
    return s.refuse("it is no f16 that may be denormal");
  Value x = s.get(op->getOperand(0));
  if (!llvm::isa<nir::FRcpOp>(op))
    x = s.alu(Opcode::FRSQ_F16, {x});
  if (!llvm::isa<nir::FRsqOp>(op))
    x = s.alu(Opcode::FRCP_F16, {x});
  return s.define(op, x);
}

/// The scaling that every exponential starts with has a product to spare.
static LogicalResult selectPower(nir::FExp2Op op, Selector &s) {
  auto product = op.getInput().getDefiningOp<nir::FMulOp>();
  if (!product || !op.getType().isF32() || !s.gpu.hasFp32Transcendentals ||
      s.shader.floatControls != nir::FloatControls::None ||
      !product->hasOneUse() || product->getBlock() != op->getBlock())
    return s.refuse("the exponent is no product of its own");
  return s.define(op, exponentialOfProduct(s, s.get(product.getLhs()),
                                           s.get(product.getRhs())));
}

void populateFunctionPatterns(SelectionPatterns &patterns) {
  patterns.addFor<nir::FRcpOp, nir::FRsqOp, nir::FSqrtOp, nir::FExp2Op,
                  nir::FLog2Op, nir::FSinOp, nir::FCosOp>("select-function",
                                                          selectFunction);
  patterns.addFor<nir::FRcpOp, nir::FRsqOp, nir::FSqrtOp>(
      "select-half-function", selectHalfFunction);
  patterns.add("select-power", selectPower);
}

} // namespace ir3::bifrost
