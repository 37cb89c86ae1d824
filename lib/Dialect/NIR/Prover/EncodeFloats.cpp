//===- EncodeFloats.cpp - The ops on floats -------------------------------===//
//
// Signs, comparisons, whole numbers and conversions to and from integers are
// spelled out in bits, which is far quicker to solve. Only arithmetic goes to
// Z3's theory of floats. A product or a quotient is computed on magnitudes, so
// that rules about signs hold with the core unknown.
//
//===----------------------------------------------------------------------===//

#include "Encoder.h"

using namespace nir;
using namespace nir::rules;
using namespace nir::rules::terms;
using enum Opcode;
using z3::expr;

static unsigned getFractionBits(unsigned width) {
  return width == 16 ? 10 : width == 32 ? 23 : 52;
}

static uint64_t getBias(unsigned width) {
  return llvm::maskTrailingOnes<uint64_t>(width - getFractionBits(width) - 2);
}

static uint64_t getInfinity(unsigned width) {
  return (2 * getBias(width) + 1) << getFractionBits(width);
}

static expr getOne(const expr &x) {
  return like(x, getBias(getWidth(x)) << getFractionBits(getWidth(x)));
}

static expr getQuietNaN(z3::context &context, unsigned width) {
  return context.bv_val(
      getInfinity(width) | uint64_t(1) << (getFractionBits(width) - 1), width);
}

static expr withSign(const expr &isMinus, const expr &x) {
  return concat(fromBool(isMinus), x.extract(getWidth(x) - 2, 0));
}

static expr clearSign(const expr &x) {
  return withSign(x.ctx().bool_val(false), x);
}

static expr isZero(const expr &x) { return clearSign(x) == 0; }

static expr isNaN(const expr &x) {
  return ugt(clearSign(x), like(x, getInfinity(getWidth(x))));
}

/// The biased exponent, as wide as `x`.
static expr getExponent(const expr &x) {
  return lshr(clearSign(x), like(x, getFractionBits(getWidth(x))));
}

/// The order of numbers, in which -0.0 comes before +0.0.
static expr precedes(const expr &a, const expr &b) {
  auto getRank = [](const expr &x) {
    return ite(isNegative(x), ~x, withSign(x.ctx().bool_val(true), x));
  };
  return ult(getRank(a), getRank(b));
}

static bool hasControl(const AluSignature &op, FloatControls for16,
                       unsigned width) {
  return unsigned(op.controls) & unsigned(for16) << llvm::Log2_32(width / 16);
}

static expr flush(const AluSignature &op, const expr &x) {
  if (!hasControl(op, FloatControls::Flush16, getWidth(x)))
    return x;
  return ite(getExponent(x) == 0, withSign(isNegative(x), like(x, 0)), x);
}

/// Rounds to a whole number: away from zero if `isAway`, and else toward it.
static expr roundToWhole(const expr &x, const expr &isAway) {
  unsigned width = getWidth(x);
  expr bias = like(x, getBias(width)), zero = like(x, 0);
  expr fraction =
      lshr(like(x, llvm::maskTrailingOnes<uint64_t>(getFractionBits(width))),
           getExponent(x) - bias);
  return ite(
      ult(getExponent(x), bias),
      withSign(isNegative(x), ite(isAway && !isZero(x), getOne(x), zero)),
      ite(isAway, x + fraction, x) & ~fraction);
}

/// The float for the unsigned 64-bit `x`.
static expr convertFromInteger(const expr &x, unsigned width, bool truncates) {
  unsigned kept = getFractionBits(width);
  expr normal = x, exponent = like(x, getBias(width) + 63);
  for (unsigned step = 32; step; step /= 2) {
    expr hasRoom = normal.extract(63, 64 - step) == 0;
    exponent = ite(hasRoom, exponent - like(x, step), exponent);
    normal = ite(hasRoom, shl(normal, like(x, step)), normal);
  }
  expr bits =
      concat(resize(exponent, 64 - kept), normal.extract(62, 63 - kept));
  if (!truncates)
    bits = ite(isSet(normal, 62 - kept) &&
                   (isSet(bits, 0) || normal.extract(61 - kept, 0) != 0),
               bits + 1, bits);
  expr largest = like(x, getInfinity(width) - truncates);
  return resize(ite(x == 0, x, ite(ugt(bits, largest), largest, bits)), width);
}

static expr convertToInteger(const expr &x, unsigned width, bool isSigned) {
  unsigned kept = getFractionBits(getWidth(x));
  expr power =
      resize(getExponent(x), 16) - x.ctx().bv_val(getBias(getWidth(x)), 16);
  expr significand =
      resize(concat(x.ctx().bv_val(1, 1), resize(x, kept)), kept + width);
  expr size = shl(significand, resize(power, kept + width))
                  .extract(kept + width - 1, kept);
  expr zero = like(size, 0), largest = lshr(~zero, like(size, isSigned));
  expr overflows = power >= int(width - isSigned) ||
                   clearSign(x) == like(x, getInfinity(getWidth(x)));
  expr negative = isSigned ? ite(overflows, ~largest, -size) : zero;
  return ite(isNaN(x) || power < 0, zero,
             ite(isNegative(x), negative, ite(overflows, largest, size)));
}

/// The arithmetic that Z3's theory of floats has.
static expr compute(Opcode opcode, unsigned width, bool truncates,
                    llvm::ArrayRef<expr> operands) {
  z3::context &c = operands[0].ctx();
  auto getSort = [&](unsigned bits) {
    return c.fpa_sort(bits - 1 - getFractionBits(bits),
                      getFractionBits(bits) + 1);
  };
  llvm::SmallVector<expr, 3> x;
  for (const expr &bits : operands)
    x.emplace_back(c, Z3_mk_fpa_to_fp_bv(c, bits, getSort(getWidth(bits))));
  expr mode(c, truncates ? Z3_mk_fpa_rtz(c) : Z3_mk_fpa_rne(c));
  expr result(c, [&] {
    switch (opcode) {
    case FAdd:
      return Z3_mk_fpa_add(c, mode, x[0], x[1]);
    case FMul:
      return Z3_mk_fpa_mul(c, mode, x[0], x[1]);
    case FDiv:
      return Z3_mk_fpa_div(c, mode, x[0], x[1]);
    case FFmaFused:
      return Z3_mk_fpa_fma(c, mode, x[0], x[1], x[2]);
    case FSqrt:
      return Z3_mk_fpa_sqrt(c, mode, x[0]);
    case F2F:
      return Z3_mk_fpa_to_fp_float(c, mode, x[0], getSort(width));
    default:
      llvm_unreachable("not in the theory of floats");
    }
  }());
  return ite(expr(c, Z3_mk_fpa_is_nan(c, result)), getQuietNaN(c, width),
             expr(c, Z3_mk_fpa_to_ieee_bv(c, result)));
}

/// An op whose result is rounded.
expr Encoder::encodeRounding(const AluSignature &op, Operands x) {
  const expr &a = x[0], &b = x[x.size() > 1];
  unsigned width = getBitWidth(op.result);
  bool truncates = hasControl(op, FloatControls::Rtz16, width);
  auto arithmetic = [&](Opcode opcode, Operands operands) {
    bool isDirected = truncates && opcode != FDiv && opcode != FSqrt;
    return getCore({opcode, width, isDirected}, operands, [&] {
      return compute(opcode, width, isDirected, operands);
    });
  };

  switch (op.opcode) {
  case FAdd:
  case FSqrt:
    return arithmetic(op.opcode, x);
  case FFma:
  case FFmaFused:
    return arithmetic(FFmaFused, x);
  case FMul:
  case FDiv:
    return withSign(isNegative(a ^ b),
                    arithmetic(op.opcode, {clearSign(a), clearSign(b)}));
  case FRcp:
    return withSign(isNegative(a), arithmetic(FDiv, {getOne(a), clearSign(a)}));
  case F2F:
    return withSign(isNegative(a), arithmetic(F2F, clearSign(a)));
  case FFract:
    return getCore({FFract, width}, a, [&] {
      expr whole = roundToWhole(a, isNegative(a));
      return compute(FAdd, width, /*truncates=*/false,
                     {a, withSign(!isNegative(whole), whole)});
    });
  case I2F:
  case U2F: {
    bool isSigned = op.opcode == I2F;
    expr size = resize(isSigned ? getMagnitude(a) : a, 64);
    return withSign(isSigned ? isNegative(a) : context.bool_val(false),
                    getCore({U2F, width, truncates}, size, [&] {
                      return convertFromInteger(size, width, truncates);
                    }));
  }
  default:
    return getUnknown({op.opcode, width, truncates}, x);
  }
}

/// An op with a float result, from operands that are already flushed.
expr Encoder::encodeFloat(const AluSignature &op, Operands x) {
  const expr &a = x[0], &b = x[x.size() > 1];
  switch (op.opcode) {
  case FSat:
    return ite(isNaN(a) || isNegative(a), like(a, 0),
               ite(ult(a, getOne(a)), a, getOne(a)));
  case FSign:
    return ite(isNaN(a) || isZero(a), like(a, 0),
               withSign(isNegative(a), getOne(a)));
  case FFloor:
    return roundToWhole(a, isNegative(a));
  case FCeil:
    return roundToWhole(a, !isNegative(a));
  case FTrunc:
    return roundToWhole(a, context.bool_val(false));
  case FMin:
  case FMax:
    return ite(
        isNaN(a), b,
        ite(isNaN(b) || (op.opcode == FMin ? precedes(a, b) : precedes(b, a)),
            a, b));
  default:
    return encodeRounding(op, x);
  }
}

/// An op from floats to an integer or a boolean.
expr Encoder::inspectFloat(const AluSignature &op, Operands x) {
  const expr &a = x[0], &b = x.back();
  expr areOrdered = !isNaN(a) && !isNaN(b), areZero = isZero(a) && isZero(b);
  switch (op.opcode) {
  case FEq:
    return fromBool(areOrdered && (areZero || a == b));
  case FNe:
    return fromBool(!(areOrdered && (areZero || a == b)));
  case FLt:
    return fromBool(areOrdered && !areZero && precedes(a, b));
  case FGe:
    return fromBool(areOrdered && (areZero || !precedes(a, b)));
  case F2I:
  case F2U:
    return convertToInteger(a, getBitWidth(op.result), op.opcode == F2I);
  default:
    return getUnknown({op.opcode, getBitWidth(op.result)}, x);
  }
}

expr Encoder::encodeWithFloats(const AluSignature &op, Operands x) {
  // These keep the bits of a NaN.
  if (op.opcode == FNeg)
    return flush(op, withSign(!isNegative(x[0]), x[0]));
  if (op.opcode == FAbs)
    return flush(op, clearSign(x[0]));

  llvm::SmallVector<expr, 3> inputs(x);
  if (isFloat(op.source))
    for (expr &input : llvm::drop_end(inputs, op.opcode == Ldexp))
      input = flush(op, input);
  if (!isFloat(op.result))
    return inspectFloat(op, inputs);
  expr result = encodeFloat(op, inputs);
  return flush(
      op, ite(isNaN(result), getQuietNaN(context, getWidth(result)), result));
}
