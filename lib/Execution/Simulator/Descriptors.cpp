//===- Descriptors.cpp - Find the descriptor that a lane names ------------===//

#include "Descriptors.h"

#include <cstring>

using namespace adreno;
using namespace ir3::exec;
using namespace ir3::exec::sim;
using namespace llvm;

static StringRef describe(Slot::Kind kind) {
  static constexpr StringLiteral names[] = {"nothing", "a uniform buffer",
                                            "a storage buffer", "an image",
                                            "a sampler"};
  return names[kind];
}

const Slot &sim::getSlot(Wave &wave, std::optional<unsigned> set,
                         uint32_t index, Accepts accepts) {
  Slot::Kind wanted = accepts == Accepts::UniformBuffer ? Slot::UniformBuffer
                      : accepts == Accepts::Sampler     ? Slot::Sampler
                                                        : Slot::Image;
  const Slot &slot = wave.getState().findSlot(
      set, index,
      accepts == Accepts::StorageSlot ? Slot::StorageBuffer : wanted);
  if (slot.kind == wanted ||
      (wanted == Slot::Image && slot.kind == Slot::StorageBuffer))
    return slot;
  wave.fail(formatv("needs {0}, but {1} holds {2}",
                    wanted == Slot::Image ? "an image or a storage buffer"
                                          : describe(wanted),
                    set ? formatv("slot {0} of set {1}", index, *set).str()
                        : formatv("bindful slot {0}", index).str(),
                    describe(slot.kind)));
  return slot;
}

LaneSlots sim::getSlots(Wave &wave, const Fields &fields,
                        std::optional<unsigned> set, Operand operand,
                        Accepts accepts, unsigned component) {
  LaneSlots slots;
  if (!fields.nonUniform) {
    slots.fill(&getSlot(
        wave, set, wave.readUniform(operand, "descriptor index", component),
        accepts));
    return slots;
  }
  Value indices = wave.read(operand, component);
  wave.requireDefined(indices, wave.getLanes(), "descriptor index");
  forEachLane(wave.getLanes(), [&](unsigned lane) {
    slots[lane] = &getSlot(wave, set, indices[lane], accepts);
  });
  return slots;
}

LaneSlots sim::getSlots(Wave &wave, const Instruction &instruction,
                        Accepts accepts) {
  const Fields &fields = instruction.fields;
  return getSlots(
      wave, fields,
      fields.bindless ? std::optional<unsigned>(fields.base) : std::nullopt,
      instruction.source(Role::Descriptor),
      usesStorageSlot(instruction) ? Accepts::StorageSlot : accepts);
}

TexelCoord sim::getTexelCoord(const ImageView &image, const Run &coordinates,
                              unsigned lane) {
  auto get = [&](unsigned index) -> int32_t {
    return index < coordinates.size() ? coordinates[index][lane] : 0;
  };
  if (image.dim == ImageDim::Dim1D)
    return {get(0), 0, get(1)};
  return {get(0), get(1), get(2)};
}

void sim::checkElementSize(Wave &wave, const Slot &slot, unsigned bytes) {
  if (bytes != slot.elementBytes &&
      !(slot.elementBytes == 2 && bytes == 4 && wave.getGPU().hasIsamV))
    wave.fail(formatv("a {0}-bit access cannot use this descriptor, which is "
                      "the buffer's {1}-bit view",
                      8 * bytes, 8 * slot.elementBytes));
}

uint32_t sim::loadElement(const Slot &slot, uint64_t index, unsigned bytes) {
  uint32_t bits = 0;
  if (const uint8_t *data = slot.buffer.at(index * bytes, bytes))
    std::memcpy(&bits, data, bytes);
  return bits;
}
