//===- IntegerAlu.cpp - Integer and bitwise instructions of cat2, cat3 ----===//
//
// Sources are extended to 64 bits by the opcode's signedness, so an operation
// gives its exact result. That is then saturated or wrapped at the sources'
// size, and extended or truncated to the destination's.
//
//===----------------------------------------------------------------------===//

#include "Alu.h"
#include "Semantics.h"
#include "Wave.h"

using namespace adreno;
using namespace ir3::exec;
using namespace ir3::exec::sim;

namespace {

/// One lane's sources.
struct Inputs {
  int64_t a, b, c;
  unsigned width;
  const Fields &fields;

  unsigned shiftBy(int64_t count) const { return count & (width - 1); }
};

enum Traits : unsigned {
  Unsigned = 0,
  Signed = 1 << 0,
  /// Gives 32 bits even from 16-bit sources.
  Widens = 1 << 1,
  /// Reads its third source late.
  MultiplyAdd = 1 << 2,
};

} // namespace

static int64_t extend(uint32_t bits, bool half, bool isSigned) {
  if (isSigned)
    return half ? int16_t(bits) : int32_t(bits);
  return half ? uint16_t(bits) : bits;
}

static Value readInteger(Wave &wave, Operand source, unsigned repeat,
                         unsigned lateness) {
  Value value = wave.readRepeat(source, repeat, /*isFloat=*/false, lateness);
  if (source.abs || source.neg)
    forEachLane(wave.getLanes(), [&](unsigned lane) {
      int64_t number = extend(value[lane], source.half, true);
      number = source.abs ? std::abs(number) : number;
      value[lane] = source.neg ? -number : number;
    });
  return value;
}

/// The lanes in which one source of and.b or or.b settles the result. That is
/// how `ready && x > 0` is defined even where `x` is not.
static LaneMask getSettledLanes(Opcode opcode, const Value &source,
                                LaneMask lanes) {
  if (opcode != Opcode::AndB && opcode != Opcode::OrB)
    return 0;
  return filterLanes(lanes & ~source.undefined, [&](unsigned lane) {
    return (source[lane] != 0) == (opcode == Opcode::OrB);
  });
}

using LaneFunction = int64_t (*)(const Inputs &);

static void execute(Wave &wave, const Instruction &instruction, LaneFunction fn,
                    unsigned traits) {
  const Fields &fields = instruction.fields;
  LaneMask lanes = wave.getLanes();
  bool half = hasHalfSources(instruction), isSigned = traits & Signed;
  bool halfResult = half && !(traits & Widens);
  unsigned width = half ? 16 : 32;
  unsigned numSources = instruction.info().numSrcs;
  int64_t lowest = isSigned ? llvm::minIntN(width) : 0;
  int64_t highest = isSigned ? llvm::maxIntN(width) : llvm::maxUIntN(width);

  for (unsigned repeat = 0; repeat <= fields.repeat; ++repeat) {
    Value a = readInteger(wave, instruction.srcs[0], repeat, 0);
    Value b = readInteger(wave, instruction.srcs[1], repeat, 0);
    Value c = readInteger(
        wave, instruction.srcs[2], repeat,
        traits & MultiplyAdd ? getAddendLateness(wave.getGPU()) : 0);
    Value result;
    if ((a.undefined | b.undefined | c.undefined) & lanes) {
      LaneMask open = lanes;
      if (numSources == 2)
        open &= ~(getSettledLanes(instruction.opcode, a, lanes) |
                  getSettledLanes(instruction.opcode, b, lanes));
      for (Value *source : {&c, &b, &a}) {
        result.inherit(*source, open);
        forEachLane(source->undefined & lanes & ~open,
                    [&](unsigned lane) { (*source)[lane] &= 1; });
      }
    }
    forEachLane(lanes, [&](unsigned lane) {
      int64_t exact =
          fn({extend(a[lane], half, isSigned), extend(b[lane], half, isSigned),
              extend(c[lane], half, isSigned), width, fields});
      if (fields.sat)
        exact = std::clamp(exact, lowest, highest);
      result[lane] = extend(exact, halfResult, isSigned);
    });
    wave.write(instruction.dsts[0], repeat, result, repeat);
  }
}

template <unsigned OpTraits, typename Lambda>
static Semantics lanewise(Lambda) {
  return [](Wave &wave, const Instruction &instruction) {
    execute(wave, instruction, Lambda(), OpTraits);
  };
}

static int64_t add(const Inputs &in) { return (in.a + in.b) >> in.fields.ei; }

static int64_t multiplyU24(const Inputs &in) {
  return (in.a & 0xffffff) * (in.b & 0xffffff);
}
static int64_t multiplyS24(const Inputs &in) {
  return llvm::SignExtend64<24>(in.a) * llvm::SignExtend64<24>(in.b);
}

/// -1 if there is no set bit.
static int64_t countLeadingZeros(uint32_t bits, unsigned width) {
  return bits ? int64_t(width) - std::bit_width(bits) : -1;
}

static void executeSelect(Wave &wave, const Instruction &instruction) {
  LaneMask lanes = wave.getLanes();
  for (unsigned repeat = 0; repeat <= instruction.fields.repeat; ++repeat) {
    Value a = wave.readRepeat(instruction.srcs[0], repeat, false);
    Value condition = wave.readRepeat(instruction.srcs[1], repeat, false);
    Value c = wave.readRepeat(instruction.srcs[2], repeat, false);
    Value result;
    LaneMask takesA = filterLanes(lanes, [&](unsigned lane) {
      result[lane] = condition[lane] ? a[lane] : c[lane];
      return condition[lane];
    });
    result.inherit(a, takesA);
    result.inherit(c, lanes & ~takesA);
    result.inherit(condition, lanes);
    wave.write(instruction.dsts[0], repeat, result, repeat);
  }
}

/// Adds the products of `count` bytes, from byte `first` on, to `c`.
static int64_t dot(const Inputs &in, unsigned first, unsigned count,
                   bool signedB) {
  int64_t sum = in.c;
  for (unsigned byte = first; byte < first + count; ++byte) {
    uint8_t a = in.a >> 8 * byte, b = in.b >> 8 * byte;
    sum += (in.fields.mixed ? int8_t(a) : a) * (signedB ? int8_t(b) : b);
  }
  return sum;
}

static void executeDot(Wave &wave, const Instruction &instruction) {
  const Fields &fields = instruction.fields;
  bool isCompliant = wave.getGPU().hasCompliantDp4Acc;
  if (fields.sat && !fields.mixed && !isCompliant)
    wave.fail("this GPU saturates unsigned dot products wrongly");
  LaneFunction fn = [](const Inputs &in) { return dot(in, 0, 4, false); };
  if (instruction.opcode == Opcode::Dp2acc)
    fn = [](const Inputs &in) { return dot(in, 2 * in.fields.high, 2, false); };
  else if (fields.high && isCompliant)
    fn = [](const Inputs &in) { return dot(in, 0, 4, true); };
  execute(wave, instruction, fn, fields.mixed ? Signed : Unsigned);
}

Semantics sim::findIntegerSemantics(Opcode opcode) {
  using In = const Inputs &;
  auto sum = [](In in) { return add(in); };
  auto difference = [](In in) { return in.a - in.b; };
  auto minimum = [](In in) { return std::min(in.a, in.b); };
  auto maximum = [](In in) { return std::max(in.a, in.b); };
  auto comparison = [](In in) -> int64_t {
    return sim::compare(in.fields.condition, in.a, in.b);
  };

  switch (opcode) {
  case Opcode::AddU:
    return lanewise<Unsigned>(sum);
  case Opcode::AddS:
    return lanewise<Signed>(sum);
  case Opcode::SubU:
    return lanewise<Unsigned>(difference);
  case Opcode::SubS:
    return lanewise<Signed>(difference);
  case Opcode::MinU:
    return lanewise<Unsigned>(minimum);
  case Opcode::MinS:
    return lanewise<Signed>(minimum);
  case Opcode::MaxU:
    return lanewise<Unsigned>(maximum);
  case Opcode::MaxS:
    return lanewise<Signed>(maximum);
  case Opcode::CmpsU:
    return lanewise<Unsigned>(comparison);
  case Opcode::CmpsS:
    return lanewise<Signed>(comparison);
  case Opcode::AbsnegS:
    return lanewise<Signed>([](In in) { return in.a; });

  case Opcode::AndB:
    return lanewise<Unsigned>([](In in) { return in.a & in.b; });
  case Opcode::OrB:
    return lanewise<Unsigned>([](In in) { return in.a | in.b; });
  case Opcode::XorB:
    return lanewise<Unsigned>([](In in) { return in.a ^ in.b; });
  case Opcode::NotB:
    return lanewise<Unsigned>([](In in) { return ~in.a; });
  case Opcode::ShlB:
    return lanewise<Unsigned>([](In in) { return in.a << in.shiftBy(in.b); });
  case Opcode::ShrB:
    return lanewise<Unsigned>([](In in) { return in.a >> in.shiftBy(in.b); });
  case Opcode::AshrB:
    return lanewise<Unsigned>([](In in) {
      return llvm::SignExtend64(in.a, in.width) >> in.shiftBy(in.b);
    });
  case Opcode::BfrevB:
    return lanewise<Unsigned>([](In in) -> int64_t {
      return llvm::reverseBits(uint32_t(in.a)) >> (32 - in.width);
    });
  case Opcode::ClzB:
    return lanewise<Unsigned>(
        [](In in) { return countLeadingZeros(in.a, in.width); });
  case Opcode::ClzS:
    return lanewise<Signed>([](In in) {
      return countLeadingZeros(in.a < 0 ? ~in.a : in.a, in.width);
    });
  case Opcode::CbitsB:
    return lanewise<Unsigned>(
        [](In in) -> int64_t { return std::popcount(uint32_t(in.a)); });

  case Opcode::MullU:
    return lanewise<Unsigned>(
        [](In in) { return (in.a & 0xffff) * (in.b & 0xffff); });
  case Opcode::MulU24:
    return lanewise<Widens>([](In in) { return multiplyU24(in); });
  case Opcode::MulS24:
    return lanewise<Signed | Widens>([](In in) { return multiplyS24(in); });
  case Opcode::MadU24:
    return lanewise<MultiplyAdd>([](In in) { return multiplyU24(in) + in.c; });
  case Opcode::MadS24:
    return lanewise<Signed | MultiplyAdd>(
        [](In in) { return multiplyS24(in) + in.c; });
  case Opcode::MadshM16:
    return lanewise<MultiplyAdd>(
        [](In in) { return ((in.a & 0xffff) * (in.b >> 16) << 16) + in.c; });
  case Opcode::SadS32:
    return lanewise<Signed>([](In in) { return in.a + in.b + in.c; });

  case Opcode::Shrm:
    return lanewise<Unsigned>(
        [](In in) { return in.b >> in.shiftBy(in.a) & in.c; });
  case Opcode::Shlm:
    return lanewise<Unsigned>(
        [](In in) { return in.b << in.shiftBy(in.a) & in.c; });
  case Opcode::Shrg:
    return lanewise<Unsigned>(
        [](In in) { return in.b >> in.shiftBy(in.a) | in.c; });
  case Opcode::Shlg:
    return lanewise<Unsigned>(
        [](In in) { return in.b << in.shiftBy(in.a) | in.c; });
  case Opcode::Andg:
    return lanewise<Unsigned>([](In in) { return (in.b & in.a) | in.c; });

  case Opcode::SelB16:
  case Opcode::SelB32:
    return executeSelect;
  case Opcode::Dp2acc:
  case Opcode::Dp4acc:
    return executeDot;
  default:
    return nullptr;
  }
}
