//===- Evaluate.cpp - What each ALU op computes ---------------------------===//
//
// Floats are computed as doubles and then rounded, which is exact for the basic
// operations on narrower types. Directed rounding and fused operations go
// through APFloat. Every computed NaN is the positive quiet one.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/IR/Evaluate.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APSInt.h"

#include <bit>
#include <cmath>

using namespace nir;
using llvm::APFloat;
using llvm::APInt;
using llvm::ArrayRef;
using llvm::RoundingMode;

static uint64_t getMask(ScalarType type) {
  return llvm::maskTrailingOnes<uint64_t>(getBitWidth(type));
}

static uint64_t getSignBit(ScalarType type) {
  return uint64_t(1) << (getBitWidth(type) - 1);
}

//===----------------------------------------------------------------------===//
// Floats
//===----------------------------------------------------------------------===//

static const llvm::fltSemantics &getSemantics(ScalarType type) {
  if (type == ScalarType::F16)
    return APFloat::IEEEhalf();
  return type == ScalarType::F32 ? APFloat::IEEEsingle()
                                 : APFloat::IEEEdouble();
}

static APFloat toAPFloat(uint64_t bits, ScalarType type) {
  return APFloat(getSemantics(type), APInt(getBitWidth(type), bits));
}

static uint64_t roundTo(APFloat value, ScalarType type, RoundingMode mode) {
  bool losesInfo;
  value.convert(getSemantics(type), mode, &losesInfo);
  if (value.isNaN())
    value = APFloat::getQNaN(getSemantics(type));
  return value.bitcastToAPInt().getZExtValue();
}

uint64_t nir::encodeFloat(double value, ScalarType type) {
  if (std::isnan(value))
    return roundTo(APFloat(value), type, RoundingMode::NearestTiesToEven);
  if (type == ScalarType::F16)
    return std::bit_cast<uint16_t>(static_cast<_Float16>(value));
  if (type == ScalarType::F32)
    return std::bit_cast<uint32_t>(static_cast<float>(value));
  return std::bit_cast<uint64_t>(value);
}

double nir::decodeFloat(uint64_t bits, ScalarType type) {
  if (type == ScalarType::F32)
    return std::bit_cast<float>(static_cast<uint32_t>(bits));
  if (type == ScalarType::F64)
    return std::bit_cast<double>(bits);
  return std::bit_cast<_Float16>(static_cast<uint16_t>(bits));
}

/// Whether the control whose 16-bit flag is `for16` holds for `type`.
static bool hasControl(FloatControls controls, FloatControls for16,
                       ScalarType type) {
  unsigned step = llvm::Log2_32(getBitWidth(type) / 16);
  return static_cast<unsigned>(controls) & static_cast<unsigned>(for16) << step;
}

static uint64_t flush(uint64_t bits, ScalarType type, FloatControls controls) {
  if (hasControl(controls, FloatControls::Flush16, type) &&
      toAPFloat(bits, type).isDenormal())
    return bits & getSignBit(type);
  return bits;
}

static RoundingMode getRounding(const AluSignature &op) {
  if (has(op.flags, AluFlags::Rte))
    return RoundingMode::NearestTiesToEven;
  if (has(op.flags, AluFlags::Rtp))
    return RoundingMode::TowardPositive;
  if (has(op.flags, AluFlags::Rtn))
    return RoundingMode::TowardNegative;
  if (has(op.flags, AluFlags::Rtz) ||
      hasControl(op.controls, FloatControls::Rtz16, op.result))
    return RoundingMode::TowardZero;
  return RoundingMode::NearestTiesToEven;
}

/// The lesser of two numbers or, if `wantsGreater`, the greater.
static double pick(double a, double b, bool wantsGreater) {
  if (std::isnan(a) || std::isnan(b))
    return std::isnan(a) ? b : a;
  bool isLess = a == b ? std::signbit(a) : a < b;
  return isLess == wantsGreater ? b : a;
}

/// An op from floats to a float of the same type, before rounding.
static double computeReal(Opcode opcode, double a, double b) {
  int exponent;
  switch (opcode) {
  case Opcode::FSat:
    return a > 0 ? std::min(a, 1.0) : 0.0;
  case Opcode::FSign:
    return (a > 0) - (a < 0);
  case Opcode::FFloor:
    return std::floor(a);
  case Opcode::FCeil:
    return std::ceil(a);
  case Opcode::FTrunc:
    return std::trunc(a);
  case Opcode::FRoundEven:
    return std::nearbyint(a);
  case Opcode::FFract:
    return a - std::floor(a);
  case Opcode::FRcp:
    return 1 / a;
  case Opcode::FRsq:
    return 1 / std::sqrt(a);
  case Opcode::FSqrt:
    return std::sqrt(a);
  case Opcode::FExp2:
    return std::exp2(a);
  case Opcode::FLog2:
    return std::log2(a);
  case Opcode::FSin:
    return std::sin(a);
  case Opcode::FCos:
    return std::cos(a);
  case Opcode::FAdd:
    return a + b;
  case Opcode::FMul:
    return a * b;
  case Opcode::FDiv:
    return a / b;
  case Opcode::FPow:
    return std::pow(a, b);
  case Opcode::FMin:
  case Opcode::FMax:
    return pick(a, b, opcode == Opcode::FMax);
  case Opcode::FrexpSig:
    return std::frexp(a, &exponent);
  default:
    llvm_unreachable("not an op from floats to floats");
  }
}

/// An op with a float result, from operands that are already flushed.
static uint64_t computeFloat(const AluSignature &op, ArrayRef<uint64_t> x) {
  RoundingMode mode = getRounding(op);
  auto operand = [&](unsigned i) { return toAPFloat(x[i], op.source); };
  auto finish = [&](auto compute) {
    APFloat result = operand(0);
    compute(result);
    return roundTo(result, op.result, mode);
  };
  bool isDirected = mode != RoundingMode::NearestTiesToEven;

  switch (op.opcode) {
  case Opcode::I2F:
  case Opcode::U2F: {
    APFloat result(getSemantics(op.result));
    result.convertFromAPInt(APInt(getBitWidth(op.source), x[0]),
                            op.opcode == Opcode::I2F, mode);
    return roundTo(result, op.result, mode);
  }
  case Opcode::F2F:
    if (!isDirected)
      return encodeFloat(decodeFloat(x[0], op.source), op.result);
    return roundTo(operand(0), op.result, mode);
  case Opcode::Ldexp:
    return roundTo(scalbn(operand(0), static_cast<int32_t>(x[1]), mode),
                   op.result, mode);
  case Opcode::FFma:
  case Opcode::FFmaFused:
    return finish(
        [&](APFloat &a) { a.fusedMultiplyAdd(operand(1), operand(2), mode); });
  case Opcode::FAdd:
    if (isDirected)
      return finish([&](APFloat &a) { a.add(operand(1), mode); });
    break;
  case Opcode::FMul:
    if (isDirected)
      return finish([&](APFloat &a) { a.multiply(operand(1), mode); });
    break;
  default:
    break;
  }
  return encodeFloat(computeReal(op.opcode, decodeFloat(x[0], op.source),
                                 decodeFloat(x.back(), op.source)),
                     op.result);
}

/// An op from floats to an integer or a boolean.
static uint64_t inspectFloat(const AluSignature &op, ArrayRef<uint64_t> x) {
  double a = decodeFloat(x[0], op.source), b = decodeFloat(x.back(), op.source);
  switch (op.opcode) {
  case Opcode::FEq:
    return a == b;
  case Opcode::FNe:
    return a != b;
  case Opcode::FLt:
    return a < b;
  case Opcode::FGe:
    return a >= b;
  case Opcode::FrexpExp: {
    int exponent = 0;
    if (std::isfinite(a))
      std::frexp(a, &exponent);
    return exponent;
  }
  case Opcode::F2I:
  case Opcode::F2U: {
    llvm::APSInt result(getBitWidth(op.result), op.opcode == Opcode::F2U);
    bool isExact;
    APFloat(a).convertToInteger(result, RoundingMode::TowardZero, &isExact);
    return result.getZExtValue();
  }
  default:
    llvm_unreachable("not an op from floats to integers");
  }
}

//===----------------------------------------------------------------------===//
// Integers
//===----------------------------------------------------------------------===//

static uint64_t computeDot(const AluSignature &op, ArrayRef<uint64_t> x) {
  bool isHalves =
      op.opcode == Opcode::SDot2x16 || op.opcode == Opcode::UDot2x16;
  bool isSigned = op.opcode != Opcode::UDot4x8 && op.opcode != Opcode::UDot2x16;
  auto field = [](uint64_t bits, unsigned width, bool extendSign) -> int64_t {
    return extendSign ? llvm::SignExtend64(bits, width)
                      : bits & llvm::maskTrailingOnes<uint64_t>(width);
  };
  unsigned width = isHalves ? 16 : 8;
  int64_t sum = field(x[2], 32, isSigned);
  for (unsigned at = 0; at < 32; at += width)
    sum += field(x[0] >> at, width, isSigned) *
           field(x[1] >> at, width, isSigned && op.opcode != Opcode::SUDot4x8);
  if (!has(op.flags, AluFlags::Sat))
    return sum;
  return isSigned ? std::clamp<int64_t>(sum, INT32_MIN, INT32_MAX)
                  : std::min<int64_t>(sum, UINT32_MAX);
}

/// The index of the highest set bit; -1 if there is none.
static uint64_t findMsb(uint64_t bits) { return std::bit_width(bits) - 1ll; }

/// An op on integers. The caller drops the bits above the result's width.
static uint64_t computeInteger(const AluSignature &op, ArrayRef<uint64_t> x) {
  unsigned width = getBitWidth(op.source);
  uint64_t a = x[0], b = x.size() > 1 ? x[1] : 0;
  int64_t sa = llvm::SignExtend64(a, width), sb = llvm::SignExtend64(b, width);
  unsigned shift = b % width;
  auto fieldMask = [&](uint64_t count) {
    return llvm::maskTrailingOnes<uint64_t>(std::min<uint64_t>(count, width));
  };
  auto wide = [&](uint64_t bits) { return APInt(width, bits); };

  switch (op.opcode) {
  case Opcode::INeg:
    return -a;
  case Opcode::IAbs:
    return sa < 0 ? -a : a;
  case Opcode::IAdd:
    return a + b;
  case Opcode::ISub:
    return a - b;
  case Opcode::IMul:
    return a * b;
  case Opcode::IMulHigh:
    return llvm::APIntOps::mulhs(wide(a), wide(b)).getZExtValue();
  case Opcode::UMulHigh:
    return llvm::APIntOps::mulhu(wide(a), wide(b)).getZExtValue();
  case Opcode::IMul24:
    return llvm::SignExtend64<24>(a) * llvm::SignExtend64<24>(b);
  case Opcode::UMul24:
    return (a & 0xffffff) * (b & 0xffffff);
  case Opcode::IDiv:
    return !b ? ~uint64_t(0) : sb == -1 ? -a : sa / sb;
  case Opcode::UDiv:
    return b ? a / b : ~uint64_t(0);
  case Opcode::IRem:
  case Opcode::IMod: {
    int64_t rest = !b ? sa : sb == -1 ? 0 : sa % sb;
    bool isOpposed = rest && (rest < 0) != (sb < 0);
    return op.opcode == Opcode::IMod && isOpposed ? rest + sb : rest;
  }
  case Opcode::UMod:
    return b ? a % b : a;
  case Opcode::IMin:
    return std::min(sa, sb);
  case Opcode::IMax:
    return std::max(sa, sb);
  case Opcode::UMin:
    return std::min(a, b);
  case Opcode::UMax:
    return std::max(a, b);
  case Opcode::IAddSat:
    return wide(a).sadd_sat(wide(b)).getZExtValue();
  case Opcode::UAddSat:
    return wide(a).uadd_sat(wide(b)).getZExtValue();
  case Opcode::ISubSat:
    return wide(a).ssub_sat(wide(b)).getZExtValue();
  case Opcode::USubSat:
    return a < b ? 0 : a - b;
  case Opcode::UAddCarry:
    return ((a + b) & getMask(op.source)) < a;
  case Opcode::USubBorrow:
  case Opcode::ULt:
    return a < b;
  case Opcode::SDot4x8:
  case Opcode::UDot4x8:
  case Opcode::SUDot4x8:
  case Opcode::SDot2x16:
  case Opcode::UDot2x16:
    return computeDot(op, x);
  case Opcode::INot:
    return ~a;
  case Opcode::IAnd:
    return a & b;
  case Opcode::IOr:
    return a | b;
  case Opcode::IXor:
    return a ^ b;
  case Opcode::IShl:
    return a << shift;
  case Opcode::IShr:
    return sa >> shift;
  case Opcode::UShr:
    return a >> shift;
  case Opcode::BitCount:
    return std::popcount(a);
  case Opcode::BitReverse:
    return llvm::reverseBits(a) >> (64 - width);
  case Opcode::FindLsb:
    return findMsb(a & -a);
  case Opcode::UFindMsb:
    return findMsb(a);
  case Opcode::IFindMsb:
    return findMsb(sa < 0 ? ~sa : sa);
  case Opcode::UBfe:
    return a >> shift & fieldMask(x[2]);
  case Opcode::IBfe:
    return llvm::SignExtend64(a >> shift, std::min<uint64_t>(x[2], width));
  case Opcode::Bfi: {
    unsigned offset = x[2] % width;
    uint64_t mask = fieldMask(x[3]) << offset;
    return (a & ~mask) | (b << offset & mask);
  }
  case Opcode::IEq:
    return a == b;
  case Opcode::INe:
    return a != b;
  case Opcode::ILt:
    return sa < sb;
  case Opcode::IGe:
    return sa >= sb;
  case Opcode::UGe:
    return a >= b;
  case Opcode::SExt:
    return sa;
  case Opcode::ZExt:
  case Opcode::Trunc:
    return a;
  case Opcode::Pack:
    return a | b << width;
  case Opcode::UnpackHigh:
    return a >> width / 2;
  default:
    llvm_unreachable("not an op on integers");
  }
}

uint64_t nir::evaluate(const AluSignature &op, ArrayRef<uint64_t> operands) {
  // These keep the bits of a NaN.
  switch (op.opcode) {
  case Opcode::Select:
    return operands[0] ? operands[1] : operands[2];
  case Opcode::Bitcast:
    return operands[0];
  case Opcode::FNeg:
    return flush(operands[0] ^ getSignBit(op.result), op.result, op.controls);
  case Opcode::FAbs:
    return flush(operands[0] & ~getSignBit(op.result), op.result, op.controls);
  default:
    break;
  }
  if (!isFloat(op.source) && !isFloat(op.result))
    return computeInteger(op, operands) & getMask(op.result);

  llvm::SmallVector<uint64_t, 3> inputs(operands);
  if (isFloat(op.source))
    for (uint64_t &input : llvm::drop_end(inputs, op.opcode == Opcode::Ldexp))
      input = flush(input, op.source, op.controls);
  if (!isFloat(op.result))
    return inspectFloat(op, inputs) & getMask(op.result);
  return flush(computeFloat(op, inputs), op.result, op.controls);
}

//===----------------------------------------------------------------------===//
// Reductions and atomics
//===----------------------------------------------------------------------===//

Opcode nir::getCombiner(Reduction reduction) {
  constexpr Opcode combiners[] = {
      Opcode::IAdd, Opcode::IMul, Opcode::IMin, Opcode::UMin, Opcode::IMax,
      Opcode::UMax, Opcode::IAnd, Opcode::IOr,  Opcode::IXor, Opcode::FAdd,
      Opcode::FMul, Opcode::FMin, Opcode::FMax};
  static_assert(std::size(combiners) == getMaxEnumValForReduction() + 1);
  return combiners[static_cast<unsigned>(reduction)];
}

uint64_t nir::getIdentity(Reduction reduction, ScalarType type) {
  switch (reduction) {
  case Reduction::Add:
  case Reduction::Umax:
  case Reduction::Or:
  case Reduction::Xor:
  case Reduction::Fadd:
    return 0;
  case Reduction::Mul:
    return 1;
  case Reduction::Smin:
    return getSignBit(type) - 1;
  case Reduction::Smax:
    return getSignBit(type);
  case Reduction::Umin:
  case Reduction::And:
    return getMask(type);
  case Reduction::Fmul:
    return encodeFloat(1, type);
  case Reduction::Fmin:
    return encodeFloat(INFINITY, type);
  case Reduction::Fmax:
    return encodeFloat(-INFINITY, type);
  }
  llvm_unreachable("unknown reduction");
}

uint64_t nir::evaluateAtomic(AtomicKind kind, ScalarType type, uint64_t old,
                             uint64_t value, uint64_t comparator) {
  if (kind == AtomicKind::Exchange)
    return value;
  if (kind == AtomicKind::CompareExchange)
    return old == comparator ? value : old;
  // Every other kind shares its name with a reduction.
  Opcode opcode = getCombiner(*symbolizeReduction(stringifyAtomicKind(kind)));
  return evaluate({opcode, type, type}, {old, value});
}
