//===- FloatAlu.cpp - Floating-point instructions of cat2 to cat4 ---------===//
//
// Halves are widened, operated on as floats and rounded back. A float has more
// than twice a half's precision, so rounding twice changes nothing.
//
//===----------------------------------------------------------------------===//

#include "Alu.h"
#include "Float.h"
#include "Semantics.h"
#include "Wave.h"

#include <numbers>

using namespace adreno;
using namespace ir3::exec;
using namespace ir3::exec::sim;

/// A source with its modifiers applied, as the bits of 32-bit floats.
static Value readFloat(Wave &wave, const Instruction &instruction,
                       unsigned slot, unsigned repeat, bool half) {
  Operand source = instruction.srcs[slot];
  Value value =
      wave.readRepeat(source, repeat, /*isFloat=*/true,
                      slot == 2 ? getAddendLateness(wave.getGPU()) : 0);
  uint32_t keep = source.abs ? 0x7fffffff : ~0u;
  uint32_t flip = source.neg ? 0x80000000 : 0;
  forEachLane(wave.getLanes(), [&](unsigned lane) {
    value[lane] = (asBits(decodeFloat(value[lane], half)) & keep) ^ flip;
  });
  return value;
}

static float roundToSize(float value, bool half) {
  return half ? decodeFloat(encodeFloat(value, true, Rounding::Even), true)
              : asFloat(flushFull(asBits(value)));
}

static void writeFloat(Wave &wave, const Instruction &instruction,
                       unsigned repeat, bool half, Value &value) {
  Operand destination = instruction.dsts[0];
  bool saturates = instruction.fields.sat;
  forEachLane(wave.getLanes(), [&](unsigned lane) {
    float result = roundToSize(asFloat(value[lane]), half);
    if (saturates)
      result = result > 0 ? std::min(result, 1.0f) : 0;
    value[lane] =
        destination.half ? narrow(asBits(result), true) : asBits(result);
  });
  wave.write(destination, repeat, value, repeat);
}

static float sum(float a, float b) { return a + b; }
static float product(float a, float b) { return a * b; }
static float same(float a) { return a; }
static float reciprocal(float a) { return 1 / a; }
static float reciprocalRoot(float a) { return float(1 / sqrt(double(a))); }

template <float (*Fn)(float)>
static void executeUnary(Wave &wave, const Instruction &instruction) {
  bool half = hasHalfSources(instruction);
  bool isTrigonometric =
      instruction.opcode == Opcode::Sin || instruction.opcode == Opcode::Cos;
  for (unsigned repeat = 0; repeat <= instruction.fields.repeat; ++repeat) {
    Value a = readFloat(wave, instruction, 0, repeat, half);
    if (isTrigonometric && !half) {
      LaneMask outside =
          filterLanes(wave.getLanes() & ~a.undefined, [&](unsigned lane) {
            float angle = std::abs(asFloat(a[lane]));
            return std::isfinite(angle) && angle > 1.001 * std::numbers::pi;
          });
      wave.undefine(a, outside, "takes an angle outside [-pi, pi]");
    }
    forEachLane(wave.getLanes(),
                [&](unsigned lane) { a[lane] = asBits(Fn(asFloat(a[lane]))); });
    writeFloat(wave, instruction, repeat, half, a);
  }
}

template <float (*Fn)(float, float)>
static void executeBinary(Wave &wave, const Instruction &instruction) {
  bool half = hasHalfSources(instruction);
  for (unsigned repeat = 0; repeat <= instruction.fields.repeat; ++repeat) {
    Value a = readFloat(wave, instruction, 0, repeat, half);
    Value b = readFloat(wave, instruction, 1, repeat, half);
    forEachLane(wave.getLanes(), [&](unsigned lane) {
      a[lane] = asBits(Fn(asFloat(a[lane]), asFloat(b[lane])));
    });
    a.inherit(b, wave.getLanes());
    writeFloat(wave, instruction, repeat, half, a);
  }
}

static void executeMultiplyAdd(Wave &wave, const Instruction &instruction) {
  bool half = hasHalfSources(instruction);
  for (unsigned repeat = 0; repeat <= instruction.fields.repeat; ++repeat) {
    Value a = readFloat(wave, instruction, 0, repeat, half);
    Value b = readFloat(wave, instruction, 1, repeat, half);
    Value c = readFloat(wave, instruction, 2, repeat, half);
    forEachLane(wave.getLanes(), [&](unsigned lane) {
      float product = roundToSize(asFloat(a[lane]) * asFloat(b[lane]), half);
      a[lane] = asBits(product + asFloat(c[lane]));
    });
    a.inherit(b, wave.getLanes());
    a.inherit(c, wave.getLanes());
    writeFloat(wave, instruction, repeat, half, a);
  }
}

static void executeCompare(Wave &wave, const Instruction &instruction) {
  bool half = hasHalfSources(instruction);
  for (unsigned repeat = 0; repeat <= instruction.fields.repeat; ++repeat) {
    Value a = readFloat(wave, instruction, 0, repeat, half);
    Value b = readFloat(wave, instruction, 1, repeat, half);
    forEachLane(wave.getLanes(), [&](unsigned lane) {
      a[lane] = sim::compare(instruction.fields.condition, asFloat(a[lane]),
                             asFloat(b[lane]));
    });
    a.inherit(b, wave.getLanes());
    wave.write(instruction.dsts[0], repeat, a, repeat);
  }
}

/// These two prefer a number to NaN, and take -0 to be less than +0.
static float minimum(float a, float b) {
  return a < b || std::isnan(b) || (a == b && std::signbit(a)) ? a : b;
}
static float maximum(float a, float b) {
  return a > b || std::isnan(b) || (a == b && std::signbit(b)) ? a : b;
}

static float signOf(float a) { return a > 0 ? 1.0f : a < 0 ? -1.0f : 0.0f; }

Semantics sim::findFloatSemantics(Opcode opcode) {
  switch (opcode) {
  case Opcode::AddF:
    return executeBinary<sum>;
  case Opcode::MulF:
    return executeBinary<product>;
  case Opcode::MinF:
    return executeBinary<minimum>;
  case Opcode::MaxF:
    return executeBinary<maximum>;
  case Opcode::MadF16:
  case Opcode::MadF32:
    return executeMultiplyAdd;
  case Opcode::CmpsF:
    return executeCompare;
  case Opcode::AbsnegF:
    return executeUnary<same>;
  case Opcode::SignF:
    return executeUnary<signOf>;
  case Opcode::FloorF:
    return executeUnary<floorf>;
  case Opcode::CeilF:
    return executeUnary<ceilf>;
  case Opcode::TruncF:
    return executeUnary<truncf>;
  case Opcode::RndneF:
    return executeUnary<nearbyintf>;
  case Opcode::RndazF:
    return executeUnary<roundf>;
  case Opcode::Rcp:
    return executeUnary<reciprocal>;
  case Opcode::Rsq:
  case Opcode::Hrsq:
    return executeUnary<reciprocalRoot>;
  case Opcode::Sqrt:
    return executeUnary<sqrtf>;
  case Opcode::Log2:
  case Opcode::Hlog2:
    return executeUnary<log2f>;
  case Opcode::Exp2:
  case Opcode::Hexp2:
    return executeUnary<exp2f>;
  case Opcode::Sin:
    return executeUnary<sinf>;
  case Opcode::Cos:
    return executeUnary<cosf>;
  default:
    return nullptr;
  }
}
