//===- Moves.cpp - cat1: moves and conversions ----------------------------===//

#include "Float.h"
#include "Semantics.h"
#include "Wave.h"

using namespace adreno;
using namespace ir3::exec;
using namespace ir3::exec::sim;

static double roundToIntegral(double value, Rounding rounding) {
  switch (rounding) {
  case Rounding::Even:
    return std::nearbyint(value);
  case Rounding::Up:
    return std::ceil(value);
  case Rounding::Down:
    return std::floor(value);
  default:
    return std::trunc(value);
  }
}

/// Saturates, and gives zero for NaN.
static int64_t convertToInteger(double value, Type type, Rounding rounding) {
  unsigned width = 8 * sizeInBytes(type);
  double lowest = isSigned(type) ? llvm::minIntN(width) : 0;
  double highest =
      isSigned(type) ? llvm::maxIntN(width) : llvm::maxUIntN(width);
  if (std::isnan(value))
    return 0;
  return int64_t(std::clamp(roundToIntegral(value, rounding), lowest, highest));
}

static int64_t decodeInteger(uint32_t bits, Type type) {
  // Despite its name, u8 is sign-extended.
  if (sizeInBytes(type) == 1)
    return int8_t(bits);
  if (isSigned(type))
    return isHalf(type) ? int16_t(bits) : int32_t(bits);
  return bits;
}

static uint32_t convert(uint32_t bits, const Fields &fields) {
  Type from = fields.srcType, to = fields.type;
  if (isFloat(to))
    return encodeFloat(isFloat(from) ? decodeFloat(bits, isHalf(from))
                                     : double(decodeInteger(bits, from)),
                       isHalf(to), fields.rounding);
  int64_t integer = isFloat(from)
                        ? convertToInteger(decodeFloat(bits, isHalf(from)), to,
                                           fields.rounding)
                        : decodeInteger(bits, from);
  return isHalf(to) ? uint16_t(integer) : uint32_t(integer);
}

/// Refuses the moves that decode but do not work.
static void checkMove(Wave &wave, const Instruction &instruction) {
  Type from = instruction.fields.srcType, to = instruction.fields.type;
  Operand source = instruction.srcs[0];
  if ((from == Type::U8 && isFloat(to)) || (to == Type::U8 && isFloat(from)))
    wave.fail("cannot convert between 8 bits and a float in one step");
  if (!instruction.dsts[0].isShared())
    return;
  if (source.isGeneral() && from != to &&
      (isFloat(from) || isFloat(to) || from == Type::U8))
    wave.fail("cannot make this conversion into a shared register");
  if (source.isGeneral() && isHalf(from) && isHalf(to) &&
      wave.getGPU().halfToSharedMovQuirk && firstLane(wave.getLanes()) >= 64)
    wave.fail("a half move to a shared register misses lanes 64 and up");
}

static void executeMove(Wave &wave, const Instruction &instruction) {
  const Fields &fields = instruction.fields;
  checkMove(wave, instruction);
  for (unsigned repeat = 0; repeat <= fields.repeat; ++repeat) {
    Value value =
        wave.readRepeat(instruction.srcs[0], repeat, isFloat(fields.srcType));
    if (fields.srcType != fields.type)
      forEachLane(wave.getLanes(), [&](unsigned lane) {
        value[lane] = convert(value[lane], fields);
      });
    wave.write(instruction.dsts[0], repeat, value, repeat);
  }
}

/// swz, gat and sct read every source before they write.
static void executeParallelMove(Wave &wave, const Instruction &instruction) {
  const Fields &fields = instruction.fields;
  bool gathers = instruction.opcode == Opcode::Gat;
  bool scatters = instruction.opcode == Opcode::Sct;
  Run values;
  for (unsigned index = 0; index < (gathers || scatters ? 4 : 2); ++index)
    values.push_back(scatters ? wave.read(instruction.srcs[0], index)
                              : wave.read(instruction.srcs[index], 0, index));
  for (unsigned index = 0; index < values.size(); ++index) {
    Value &value = values[index];
    if (fields.srcType != fields.type)
      forEachLane(wave.getLanes(), [&](unsigned lane) {
        value[lane] = convert(value[lane], fields);
      });
    if (gathers)
      wave.write(instruction.dsts[0], index, value);
    else
      wave.write(instruction.dsts[index], 0, value, index);
  }
}

Semantics sim::findMoveSemantics(Opcode opcode) {
  switch (opcode) {
  case Opcode::Mov:
    return executeMove;
  case Opcode::Swz:
  case Opcode::Gat:
  case Opcode::Sct:
    return executeParallelMove;
  default:
    return nullptr;
  }
}
