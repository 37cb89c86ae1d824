//===- IntegerAlu.cpp - Integers, bits and selection ----------------------===//
//
// An operand widens the part that it selects, so extensions and swizzles are
// plain moves here.
//
//===----------------------------------------------------------------------===//

#include "Elements.h"
#include "Warp.h"

using namespace ir3;
using namespace ir3::exec;
using namespace ir3::exec::mali;
using namespace llvm;

static uint32_t move(const Elements &in) { return in[0]; }

static uint32_t makeHalves(const Elements &in) { return in[0] | in[1] << 16; }

static uint32_t makeBytes(const Elements &in) {
  return in[0] | in[1] << 8 | in[2] << 16 | in[3] << 24;
}

static uint32_t finishSum(const Elements &in, int64_t sum) {
  if (!in.step.modifiers().saturate())
    return sum;
  return in.step.kind == OpcodeType::Signed
             ? std::clamp(sum, minIntN(in.bits), maxIntN(in.bits))
             : std::clamp<int64_t>(sum, 0, in.ones());
}

static uint32_t add(const Elements &in) {
  return finishSum(in, in.asInteger(0) + in.asInteger(1));
}

static uint32_t subtract(const Elements &in) {
  return finishSum(in, in.asInteger(0) - in.asInteger(1));
}

static uint32_t multiply(const Elements &in) { return in[0] * in[1]; }

static uint32_t absolute(const Elements &in) {
  return std::abs(int64_t(in.asSigned(0)));
}

static uint32_t halvingAdd(const Elements &in) {
  bool roundsUp = in.step.modifiers().round() == Round::Rtp;
  return (in.asInteger(0) + in.asInteger(1) + roundsUp) >> 1;
}

static uint32_t dotProduct(const Elements &in) {
  auto getByte = [&](unsigned source, unsigned index) -> int32_t {
    uint8_t byte = in[source] >> 8 * index;
    return in.step.modifiers().sign(source) == Extend::Sext ? int8_t(byte)
                                                            : byte;
  };
  int32_t sum = 0;
  for (unsigned index = 0; index < 4; ++index)
    sum += getByte(0, index) * getByte(1, index);
  return sum;
}

template <bool left, typename Combine>
static uint32_t shiftAnd(const Elements &in) {
  unsigned count = in[2] & (in.bits - 1);
  uint32_t bits = Combine()(left ? in[0] << count : in[0] >> count, in[1]);
  return in.step.modifiers().invertResult() ? ~bits : bits;
}

static uint32_t shiftSigned(const Elements &in) {
  return in.asSigned(0) >> (in[2] & (in.bits - 1));
}

static uint32_t leadingZeros(const Elements &in) {
  return in.bits - std::bit_width(in[0]);
}
static uint32_t countOnes(const Elements &in) { return std::popcount(in[0]); }
static uint32_t mirrorBits(const Elements &in) { return reverseBits(in[0]); }

template <typename Number>
static bool holds(Condition condition, Number a, Number b) {
  switch (condition) {
  case Condition::Eq:
    return a == b;
  case Condition::Ne:
    return a != b;
  case Condition::Gt:
    return a > b;
  case Condition::Ge:
    return a >= b;
  case Condition::Lt:
    return a < b;
  case Condition::Gtlt:
    return a < b || a > b;
  default:
    return a <= b;
  }
}

static bool compareSources(const Elements &in) {
  Condition condition = in.step.modifiers().condition();
  if (in.step.kind != OpcodeType::Float)
    return holds(condition, in.asInteger(0), in.asInteger(1));
  if (condition != Condition::Total)
    return holds(condition, in.asReal(0), in.asReal(1));
  auto getRank = [&](unsigned source) {
    int32_t bits = in.asSigned(source);
    return bits < 0 ? bits ^ int32_t(in.ones() >> 1) : bits;
  };
  return getRank(0) <= getRank(1);
}

static uint32_t compareToMask(const Elements &in) {
  return compareSources(in) ? ~0u : 0;
}

static uint32_t compareToResult(const Elements &in) {
  if (!compareSources(in))
    return 0;
  ResultType type = in.step.modifiers().resultType();
  if (type == ResultType::F1)
    return in.bits == 16 ? floatToHalf(1) : asBits(1);
  return type == ResultType::M1 ? ~0u : 1;
}

void mali::compareKernel(const Step &step, const Inputs &inputs,
                         Words &result) {
  eachElement<compareToMask>(step, inputs, result);
}

static uint32_t compareAndSelect(const Elements &in) {
  return compareSources(in) ? in[2] : in[3];
}

static uint32_t multiplex(const Elements &in) {
  switch (in.step.modifiers().mux()) {
  case Mux::IntZero:
    return in[2] ? in[1] : in[0];
  case Mux::Neg:
    return in.asSigned(2) < 0 ? in[0] : in[1];
  case Mux::FpZero:
    return in.asReal(2) == 0 ? in[0] : in[1];
  case Mux::Bit:
    return (in[0] & in[2]) | (in[1] & ~in[2]);
  }
  llvm_unreachable("unknown selection");
}

/// The low word of a 64-bit sum. What it adds to the high word goes to the ADD
/// unit unseen.
static void executeShiftAddLow(Warp &warp, const Step &step) {
  Value a = warp.read(step, 0), b = warp.read(step, 1);
  Value low, high;
  for (unsigned lane = 0; lane < maxLanes; ++lane) {
    uint64_t addend =
        step.kind == OpcodeType::Signed ? int64_t(int32_t(b[lane])) : b[lane];
    uint64_t sum = a[lane] + (addend << step.modifiers().shift());
    low[lane] = Lo_32(sum);
    high[lane] = Hi_32(sum);
  }
  for (Value *word : {&low, &high})
    spoil(*word, a, b);
  warp.setResult(step, low);
  warp.paired[0] = high;
}

static void executeShiftAddHigh(Warp &warp, const Step &step) {
  Value sum = warp.paired[0], a = warp.read(step, 0);
  Value b =
      step.partner->info().type.bits == 64 ? warp.read(step, 1) : splat(0);
  for (unsigned lane = 0; lane < maxLanes; ++lane)
    sum[lane] += a[lane] + (b[lane] << step.partner->modifiers.shift());
  spoil(sum, a, b);
  warp.setResult(step, sum);
}

bool mali::prepareInteger(Step &step) {
  using enum Family;
  constexpr unsigned all = 0xf;
  unsigned ifWrapping = step.modifiers().saturate() ? 0 : all;
  switch (step.family()) {
  case S8_TO_S32:
  case S16_TO_S32:
  case V2S8_TO_V2S16:
    step.operands[0].widening = Operand::Sign;
    [[fallthrough]];
  case MOV:
  case SWZ:
  case DTSEL_IMM:
  case U8_TO_U32:
  case U16_TO_U32:
  case V2U8_TO_V2U16:
    step.bits = 32;
    return use(step, eachElement<move>, all);
  case MKVEC:
    return use(step,
               std::exchange(step.bits, 32) == 16 ? eachElement<makeHalves>
                                                  : eachElement<makeBytes>,
               all);
  case IADD:
  case IADDC:
    return use(step, eachElement<add>, ifWrapping);
  case ISUB:
    return use(step, eachElement<subtract>, ifWrapping);
  case IMUL:
    if (step.modifiers().extend() == Extend::Sext)
      step.operands[1].widening = Operand::Sign;
    return use(step, eachElement<multiply>, all);
  case IABS:
    return use(step, eachElement<absolute>);
  case HADD:
    return use(step, eachElement<halvingAdd>);
  case IDP:
    step.bits = 32;
    return use(step, eachElement<dotProduct>);
  case LSHIFT_AND:
    return use(step, eachElement<shiftAnd<true, std::bit_and<>>>, 3);
  case LSHIFT_OR:
    return use(step, eachElement<shiftAnd<true, std::bit_or<>>>, 3);
  case LSHIFT_XOR:
    return use(step, eachElement<shiftAnd<true, std::bit_xor<>>>, 3);
  case RSHIFT_AND:
    return use(step, eachElement<shiftAnd<false, std::bit_and<>>>, 3);
  case RSHIFT_OR:
    return use(step, eachElement<shiftAnd<false, std::bit_or<>>>, 3);
  case RSHIFT_XOR:
    return use(step, eachElement<shiftAnd<false, std::bit_xor<>>>, 3);
  case ARSHIFT:
    return use(step, eachElement<shiftSigned>, 3);
  case CLZ:
    return use(step, eachElement<leadingZeros>);
  case POPCOUNT:
    return use(step, eachElement<countOnes>);
  case BITREV:
    return use(step, eachElement<mirrorBits>, all);
  case ICMP:
  case FCMP:
    return use(step, eachElement<compareToResult>);
  case CSEL:
    return use(step, eachElement<compareAndSelect>, 0xc);
  case MUX:
    return use(step, eachElement<multiplex>,
               step.modifiers().mux() == Mux::Bit ? all : 3);
  case SHADDXL:
    return use(step, executeShiftAddLow);
  case SHADDXH:
    return use(step, executeShiftAddHigh);
  default:
    return false;
  }
}
