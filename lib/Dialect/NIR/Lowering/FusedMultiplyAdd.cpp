//===- FusedMultiplyAdd.cpp - One rounding, from ops that each round ------===//
//
// The product is written exactly as a sum of two floats (Dekker, "A floating-
// point technique for extending the available precision", 1971), and so is its
// high part plus the addend. The two low parts are added with rounding to odd,
// after which the last sum rounds as the exact one would (Boldo and Melquiond,
// "Emulation of a FMA and correctly-rounded sums", 2008).
//
// That holds only if nothing overflows or underflows on the way, so the
// operands are first scaled to about 1.
//
// Requires: sums and products that round to nearest. Denormals count as zero.
//
//===----------------------------------------------------------------------===//

#include "AluRules.h"

#include "Support/Remarks.h"

using namespace nir;

constexpr unsigned fractionBits = 23;
constexpr int bias = 127;
constexpr uint32_t maxField = 255;

namespace {
/// A number that is exactly the sum of two floats.
struct Pair {
  Value high, low;
};
} // namespace

/// The rounded sum and its error, whichever operand is larger.
static Pair addExactly(Builder &b, Value x, Value y) {
  Value sum = b.fadd(x, y);
  Value fromY = b.fsub(sum, x), fromX = b.fsub(sum, fromY);
  Value lostOfX = b.fsub(x, fromX), lostOfY = b.fsub(y, fromY);
  return {sum, b.fadd(lostOfX, lostOfY)};
}

/// Twelve bits each, so that the product of any two parts is exact.
static Pair split(Builder &b, Value x) {
  Value high = b.asFloat(b.iand(b.asInt(x), 0xfffff000));
  return {high, b.fsub(x, high)};
}

static Pair multiplyExactly(Builder &b, Value x, Value y) {
  Value product = b.fmul(x, y);
  Pair p = split(b, x), q = split(b, y);
  Value error = b.fneg(product);
  for (auto [u, v] : {std::pair{p.high, q.high},
                      {p.high, q.low},
                      {p.low, q.high},
                      {p.low, q.low}})
    error = b.ffma(u, v, error);
  return {product, error};
}

/// The sum if it is exact, and otherwise the neighbour whose last bit is set.
/// That bit keeps a later rounding from seeing a tie that is none.
static Value addRoundingToOdd(Builder &b, Value x, Value y) {
  auto [sum, error] = addExactly(b, x, y);
  Value bits = b.asInt(sum);
  Value wasRoundedAway = b.ushr(b.ixor(bits, b.asInt(error)), 31);
  Value odd = b.asFloat(b.ior(b.isub(bits, wasRoundedAway), 1));
  // The error of an infinite sum is NaN, which fails this test too.
  return b.select(b.flt(0, b.fabs(error)), odd, sum);
}

static Value getField(Builder &b, Value x) {
  return b.iand(b.ushr(b.asInt(x), fractionBits), maxField);
}

static Value withField(Builder &b, Value x, Operand field) {
  Value rest = b.iand(b.asInt(x), ~(maxField << fractionBits));
  return b.asFloat(
      b.ior(rest, b.ishl(b.number(rest.getType(), field), fractionBits)));
}

/// Unlike `ldexp`, this never rounds: what would be a denormal is zero.
static Value scaleBack(Builder &b, Value x, Value exponent) {
  constexpr uint32_t sign = 1u << 31;
  Value old = getField(b, x);
  Value field = b.imin(b.imax(b.iadd(old, exponent), 0), maxField);
  field = b.select(b.ieq(old, 0), old, field);
  Value isNormal = b.ult(b.isub(field, 1), maxField - 1);
  Value kept = b.select(isNormal, ~(maxField << fractionBits), sign);
  Value rest = b.iand(b.asInt(x), kept);
  return b.asFloat(b.ior(rest, b.ishl(field, fractionBits)));
}

static Value expandSingle(Builder &b, Value x, Value y, Value z) {
  // A product this many binades below the addend cannot change it, and an
  // addend this far below the product counts only by its sign.
  constexpr int productIsLost = 30, addendIsSticky = 60;
  Value fieldOfX = getField(b, x), fieldOfY = getField(b, y);
  Value fieldOfZ = getField(b, z);
  Value ofProduct = b.isub(b.iadd(fieldOfX, fieldOfY), 2 * bias);
  Value scale = b.imax(ofProduct, b.isub(fieldOfZ, bias + productIsLost));
  Value addend =
      withField(b, z, b.imax(b.isub(fieldOfZ, scale), bias - addendIsSticky));
  addend = b.select(b.ieq(fieldOfZ, 0), 0.0, addend);

  Value lhs = withField(b, x, bias), rhs = withField(b, y, bias);
  Pair product = multiplyExactly(b, lhs, rhs);
  Pair sum = addExactly(b, addend, product.high);
  Value rest = addRoundingToOdd(b, sum.low, product.low);
  Value result = scaleBack(b, b.fadd(sum.high, rest), scale);

  // With a factor that is zero, infinite or NaN, no product is rounded.
  result = b.select(b.ieq(fieldOfZ, maxField), z, result);
  Value belowX = b.isub(fieldOfX, 1), belowY = b.isub(fieldOfY, 1);
  Value areNormal = b.ult(b.umax(belowX, belowY), maxField - 1);
  return b.select(areNormal, result, b.ffma(x, y, z));
}

Value nir::expandFusedMultiplyAdd(Builder &b, AluOp op) {
  if (ir3::wantsRemarks(op))
    mlir::emitRemark(op.getLoc())
        << "fma must round once, which takes about "
        << (op.getType().isF32() ? 60 : 17)
        << " instructions on this GPU; a multiply-add that may round twice, "
           "such as OpenCL's mad, takes one";
  b.flags = AluFlags::Exact;
  Value x = b.f2f(op.getOperand(0), 32), y = b.f2f(op.getOperand(1), 32);
  Value z = b.f2f(op.getOperand(2), 32);
  if (op.getType().isF32())
    return expandSingle(b, x, y, z);
  // A float holds the whole product of two halves.
  return b.f2f(addRoundingToOdd(b, b.fmul(x, y), z), 16, AluFlags::Rte);
}
