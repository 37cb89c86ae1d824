//===- SlotAccess.cpp - The two places that an access to g[N] gives -------===//
//
// Before a6xx, an access to a storage buffer or image has a byte offset as well
// as an index or coordinates. Nobody knows which of them the hardware uses for
// what, so it is a fault unless both name the same place.
//
//===----------------------------------------------------------------------===//

#include "Descriptors.h"

using namespace adreno;
using namespace ir3::exec;
using namespace ir3::exec::sim;
using namespace llvm;

/// Whether the opcode and its suffixes are those with which Mesa reaches what
/// the slot holds.
static bool suits(const Instruction &instruction, const Slot &slot,
                  const GPU &gpu) {
  const Fields &fields = instruction.fields;
  Opcode opcode = instruction.opcode;
  bool isForBuffers = fields.dimensions == bufferDimensions;
  if (!slot.image)
    return isForBuffers && !fields.typed && opcode != Opcode::Ldib &&
           opcode != Opcode::Stib;
  if (isForBuffers ||
      (fields.dimensions > 1 && !instruction.source(Role::Index).isRegister()))
    return false;
  if (instruction.info().atomic != AtomicOp::None)
    return fields.typed == gpu.hasLdib;
  if (opcode != Opcode::Ldgb)
    return fields.typed && opcode != Opcode::Stgb;
  const Format &format = slot.image->format;
  return fields.typed && !gpu.hasLdib && fields.count == 1 &&
         format.channels.size() == 1 && format.size == 4;
}

static void checkBuffer(Wave &wave, const Slot &slot, unsigned lane,
                        uint32_t offset, uint32_t &index) {
  // Mesa 24.3 subtracts from an index as if it were a byte offset.
  if (wave.followsMesaRules())
    index %= 1u << 30;
  if (offset != 4 * index || (offset / 4 != index && slot.buffer.at(offset, 4)))
    wave.fail(formatv("lane {0} gives the byte offset {1}, but the dword index "
                      "{2}",
                      lane, offset, index));
}

static void checkImage(Wave &wave, const ImageView &image, unsigned lane,
                       uint32_t offset, TexelCoord coord, unsigned unit) {
  if (!image.at(coord))
    return;
  Pitches pitches = getPitches(image);
  uint32_t expected = (coord.x * pitches.texel + coord.y * pitches.row +
                       coord.z * pitches.slice) /
                      unit;
  if (offset != expected)
    wave.fail(
        formatv("lane {0} gives the offset {1}, but texel ({2}, {3}, {4}) "
                "is at {5} {6}",
                lane, offset, coord.x, coord.y, coord.z,
                unit == 1 ? "byte" : "dword", expected));
}

Run sim::readSlotCoordinates(Wave &wave, const Instruction &instruction,
                             Value &undefined) {
  const OpcodeInfo &info = instruction.info();
  auto readAll = [&](Role role) {
    Run run = wave.readRun(instruction.source(role),
                           sourceLength(instruction, *info.slotOf(role)));
    for (const Value &value : run)
      undefined.inherit(value, wave.getLanes());
    return run;
  };
  Run address = readAll(Role::Address), coordinates = readAll(Role::Index);
  const Slot &slot = *getSlots(
      wave, instruction, Accepts::BufferOrImage)[firstLane(wave.getLanes())];
  if (!wave.hasFailed() && !suits(instruction, slot, wave.getGPU()))
    wave.fail("this access does not suit " +
              (slot.image ? "an image of format " + slot.image->format.name
                          : "a buffer"));

  bool countsDwords = info.atomic != AtomicOp::None && instruction.fields.typed;
  LaneMask lanes = info.writes ? wave.getStoringLanes() : wave.getLanes();
  forEachLane(lanes & ~undefined.undefined, [&](unsigned lane) {
    if (wave.hasFailed())
      return;
    uint32_t offset = address[0][lane] - slot.buffer.address;
    if (address.size() > 1 && address[1][lane])
      wave.fail(formatv("the high word of the byte offset is not 0 in lane {0}",
                        lane));
    else if (slot.image)
      checkImage(wave, *slot.image, lane, offset,
                 getTexelCoord(*slot.image, coordinates, lane),
                 countsDwords ? 4 : 1);
    else
      checkBuffer(wave, slot, lane, offset, coordinates[0][lane]);
  });
  return coordinates;
}
