//===- Match.cpp - Instructions that only move bits -----------------------===//

#include "Common.h"

namespace ir3::bifrost {

bool isFloatMove(InstOp inst) {
  if (inst.getOpcode() != Opcode::FADD_F32 &&
      inst.getOpcode() != Opcode::FADD_V2F16)
    return false;
  const Modifiers &modifiers = inst.modifiers();
  // Rounding down, +0 + -0 is -0.
  return modifiers.neg(1) && getImmediate(inst.getSource(1)) == 0 &&
         modifiers.round() != Round::Rtn && !modifiers.flushToZero();
}

std::optional<unsigned> getShiftCount(InstOp inst) {
  std::optional<uint32_t> bytes = getImmediate(inst.getSource(2));
  if (!bytes)
    return std::nullopt;
  return (*bytes >> 8 * infoOf(getSwizzle(inst, 2)).from[0]) % 32;
}

std::optional<BitField> getBitField(InstOp inst) {
  Opcode opcode = inst.getOpcode();
  if (opcode == Opcode::U8_TO_U32)
    return BitField{inst.getSource(0), 8 * getLane(inst), 0xff};
  if (opcode == Opcode::U16_TO_U32)
    return BitField{inst.getSource(0), 16 * getLane(inst), 0xffff};
  if (opcode != Opcode::RSHIFT_OR_I32 && opcode != Opcode::RSHIFT_AND_I32 &&
      opcode != Opcode::LSHIFT_AND_I32)
    return std::nullopt;
  std::optional<unsigned> count = getShiftCount(inst);
  std::optional<uint32_t> other = getImmediate(inst.getSource(1));
  if (!count || !other || inst.modifiers().invert(1) ||
      inst.modifiers().invertResult() ||
      (opcode == Opcode::RSHIFT_OR_I32 && *other) ||
      (opcode == Opcode::LSHIFT_AND_I32 && *count))
    return std::nullopt;
  return BitField{inst.getSource(0), *count,
                  (opcode == Opcode::RSHIFT_OR_I32 ? ~0U : *other) &
                      ~0U >> *count};
}

/// Byte `index` of what a source reads, with its lanes side by side.
static ByteSource readThrough(InstOp inst, unsigned source, unsigned index) {
  SwizzleInfo swizzle = infoOf(getSwizzle(inst, source));
  unsigned size = swizzle.bits / 8;
  return {inst.getSource(source),
          swizzle.from[index / size] * size + index % size};
}

static std::optional<ByteSource> stepBack(InstOp inst, unsigned index) {
  switch (inst.getOpcode()) {
  case Opcode::MKVEC_V2I16:
    return readThrough(inst, index / 2, index % 2);
  case Opcode::MKVEC_V4I8:
    return readThrough(inst, index, 0);
  case Opcode::SWZ_V2I16:
  case Opcode::SWZ_V4I8:
    return readThrough(inst, 0, index);
  case Opcode::S8_TO_S32:
  case Opcode::S16_TO_S32:
    if (index >= (inst.getOpcode() == Opcode::S8_TO_S32 ? 1 : 2))
      return std::nullopt;
    return readThrough(inst, 0, index);
  case Opcode::LOAD_I8:
  case Opcode::LOAD_I16:
    if (index < (inst.getOpcode() == Opcode::LOAD_I8 ? 1 : 2) ||
        inst.modifiers().extend() != Extend::Zext)
      return std::nullopt;
    return ByteSource();
  case Opcode::LSHIFT_OR_I32: {
    std::optional<unsigned> count = getShiftCount(inst);
    if (!count || *count % 8 || !isZero(getOperand(inst, 1)) ||
        inst.modifiers().invertResult())
      return std::nullopt;
    return index < *count / 8
               ? ByteSource()
               : ByteSource{inst.getSource(0), index - *count / 8};
  }
  default:
    break;
  }
  std::optional<BitField> field = getBitField(inst);
  if (!field)
    return std::nullopt;
  uint8_t mask = field->mask >> 8 * index;
  if (!mask)
    return ByteSource();
  if (mask != 0xff || field->shift % 8)
    return std::nullopt;
  return ByteSource{field->value, index + field->shift / 8};
}

ByteSource traceByte(ByteSource byte, unsigned steps) {
  for (; steps && byte.value; --steps) {
    auto inst = byte.value.getDefiningOp<InstOp>();
    std::optional<ByteSource> earlier =
        inst ? stepBack(inst, byte.index) : std::nullopt;
    if (!earlier)
      break;
    byte = *earlier;
  }
  return byte;
}

} // namespace ir3::bifrost
