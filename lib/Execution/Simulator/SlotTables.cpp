//===- SlotTables.cpp - Bind a stage's resources, as before a6xx ----------===//
//
// These shaders do their own arithmetic on addresses and pitches, which the
// driver gives them as consts. The numbers here are made up, since the device's
// own do not fit in 32 bits, and are chosen to show up a shader that guesses.
//
//===----------------------------------------------------------------------===//

#include "StageState.h"

using namespace adreno;
using namespace ir3::exec;
using namespace ir3::exec::sim;
using namespace llvm;

/// No script can push more.
static constexpr size_t pushConstantBytes = 256;

/// Slots lie 16 MiB apart, each just below a carry: into the high word, if
/// there is one.
static uint64_t getUniformAddress(const GPU &gpu, uint64_t slot) {
  return gpu.is64Bit ? 0x7000'ffff'ffc0 + (slot << 34)
                     : 0x1000'ffc0 + (slot << 24);
}

static uint32_t getStorageAddress(const GPU &gpu, uint32_t slot) {
  return gpu.storageHasAddresses ? 0x4000'ffc0 + (slot << 24) : 0;
}

/// Rows and slices are padded, so that neither pitch follows from the size.
Pitches sim::getPitches(const ImageView &image) {
  constexpr uint32_t padding = 64;
  const ImageLevel &level = image.levels[0];
  uint32_t row = alignTo(level.width * image.format.size, padding) + padding;
  return {image.format.size, row, row * level.height + padding};
}

void StageState::bindSlots() {
  const SlotTables &tables = shader.info.slots;
  auto bind = [&](ArrayRef<BoundSlot> entries, std::map<uint32_t, Slot> &table,
                  function_ref<Slot(const Descriptor &)> makeSlot) {
    for (const BoundSlot &entry : entries)
      if (const Descriptor *descriptor =
              resources.find(entry.set, entry.binding, entry.element))
        table[entry.slot] = makeSlot(*descriptor);
  };
  auto asImage = [](const Descriptor &given) {
    return given.image ? Slot{.kind = Slot::Image, .image = &*given.image}
                       : Slot();
  };
  bind(tables.uniformBuffers, bindfulBuffers, [](const Descriptor &given) {
    return Slot{.kind = Slot::UniformBuffer, .buffer = given.buffer};
  });
  bind(tables.textures, bindfulTextures, asImage);
  bind(tables.samplers, bindfulSamplers, [](const Descriptor &given) {
    return given.sampler
               ? Slot{.kind = Slot::Sampler, .sampler = &*given.sampler}
               : Slot();
  });
  bind(tables.storage, storageSlots, [&](const Descriptor &given) {
    return given.image ? asImage(given)
                       : Slot{Slot::StorageBuffer, 4, given.buffer};
  });

  if (std::optional<uint32_t> slot = shader.info.consts.pushConstantsUbo) {
    std::vector<uint8_t> bytes = resources.pushConstants;
    bytes.resize(std::max(bytes.size(), pushConstantBytes));
    bindDriverBuffer(*slot, bytes);
  }
  for (auto &[index, slot] : bindfulBuffers)
    slot.buffer.address = getUniformAddress(shader.gpu, index);
  for (auto &[index, slot] : storageSlots)
    slot.buffer.address = getStorageAddress(shader.gpu, index);
}

void StageState::uploadUboAddresses() {
  const DriverBlock &block = shader.info.consts.uboAddresses;
  unsigned width = shader.gpu.is64Bit ? 2 : 1;
  for (auto &[index, slot] : bindfulBuffers)
    for (unsigned word = 0; word < width; ++word)
      if (unsigned dword = index * width + word;
          block.constOffset && dword < block.dwords)
        upload(*block.constOffset + dword, slot.buffer.address >> 32 * word);
}

void StageState::uploadStorageState() {
  const GPU &gpu = shader.gpu;
  for (const BoundSlot &entry : shader.info.slots.storage) {
    const Slot &slot = findSlot(std::nullopt, entry.slot, Slot::StorageBuffer);
    Pitches pitches = slot.image ? getPitches(*slot.image) : Pitches();
    if (slot.image && entry.pitchesOffset)
      for (auto [index, bytes] :
           enumerate(std::array{pitches.texel, pitches.row, pitches.slice}))
        upload(*entry.pitchesOffset + index, bytes);
    if (!gpu.storageHasAddresses)
      continue;
    Const *state = &consts[size_t(4) * (gpu.storageTableBase + entry.slot)];
    bool isImage = slot.image;
    state[storage_state::address] = {uint32_t(slot.buffer.address), true};
    state[storage_state::rowPitch] = {pitches.row, isImage};
    state[storage_state::slicePitch] = {pitches.slice, isImage};
    state[storage_state::texelSize] = {pitches.texel, isImage};
  }
}

uint8_t *StageState::findUniformBytes(uint64_t address, unsigned size) const {
  if (shader.gpu.hasBindless)
    return nullptr;
  for (const auto &[index, slot] : bindfulBuffers)
    if (uint8_t *data = slot.buffer.at(address - slot.buffer.address, size))
      return data;
  return nullptr;
}
