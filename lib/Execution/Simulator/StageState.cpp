//===- StageState.cpp - Fill the const file and the descriptor sets -------===//

#include "StageState.h"

#include <cstring>

using namespace adreno;
using namespace ir3::exec;
using namespace ir3::exec::sim;
using namespace llvm;

static uint32_t loadDword(ArrayRef<uint8_t> bytes, uint64_t dword) {
  uint32_t bits = 0;
  if (4 * dword < bytes.size())
    std::memcpy(&bits, &bytes[4 * dword],
                std::min<size_t>(4, bytes.size() - 4 * dword));
  return bits;
}

uint32_t sim::loadUniform(const BufferRange &buffer, uint64_t dword) {
  return loadDword(buffer.bytes, dword);
}

void StaleBytes::add(const uint8_t *data, unsigned size) {
  for (auto byte = uintptr_t(data); byte < uintptr_t(data) + size; ++byte)
    blocks[byte / 64] |= uint64_t(1) << byte % 64;
}

bool StaleBytes::overlap(const uint8_t *data, unsigned size) const {
  if (!data || blocks.empty())
    return false;
  for (auto byte = uintptr_t(data); byte < uintptr_t(data) + size; ++byte)
    if (blocks.lookup(byte / 64) >> byte % 64 & 1)
      return true;
  return false;
}

/// The element size of each of a storage buffer's slots. With a slot to spare,
/// the driver adds a view of words.
static SmallVector<uint8_t, 3> getStorageViews(const GPU &gpu, unsigned slots) {
  SmallVector<uint8_t, 3> views;
  if (gpu.storage16Bit)
    views.push_back(2);
  if (!gpu.storage16Bit || slots > 1u + gpu.storage8Bit)
    views.push_back(4);
  if (gpu.storage8Bit)
    views.push_back(1);
  return views;
}

static SmallVector<Slot, 2> makeSlots(const GPU &gpu,
                                      const DescriptorBinding &layout,
                                      const Descriptor &descriptor) {
  Slot image, sampler;
  if (descriptor.image)
    image = {.kind = Slot::Image, .image = &*descriptor.image};
  if (descriptor.sampler)
    sampler = {.kind = Slot::Sampler, .sampler = &*descriptor.sampler};

  switch (layout.kind) {
  case DescriptorKind::UniformBuffer:
  case DescriptorKind::DynamicUniformBuffer:
    return {{.kind = Slot::UniformBuffer, .buffer = descriptor.buffer}};
  case DescriptorKind::InlineUniformBlock:
    // Its slots hold the data itself, which is no descriptor.
    return {Slot()};
  case DescriptorKind::StorageBuffer:
  case DescriptorKind::DynamicStorageBuffer: {
    SmallVector<Slot, 2> views;
    for (uint8_t elementBytes : getStorageViews(gpu, layout.slotsPerElement))
      views.push_back({Slot::StorageBuffer, elementBytes, descriptor.buffer});
    return views;
  }
  case DescriptorKind::Sampler:
    return {sampler};
  case DescriptorKind::CombinedImageSampler:
    return {image, sampler};
  default:
    return {image};
  }
}

StageState::StageState(const Shader &shader, const Resources &resources,
                       const DriverValues &values)
    : shader(shader), resources(resources) {
  const ConstLayout &layout = shader.info.consts;
  bindDescriptors();
  if (layout.constantDataUbo)
    bindDriverBuffer(*layout.constantDataUbo, layout.constantData);
  if (!shader.gpu.hasBindless)
    bindSlots();
  uploadPushConstants();
  uploadBlock(layout.driverParams, values.driverParams);
  uploadBlock(layout.primitiveParams, values.primitiveParams);
  uploadBlock(layout.primitiveMap, values.primitiveMap);
  uploadInlineUniforms();
  uploadUboRanges();
  for (auto [index, bits] : enumerate(layout.immediates))
    upload(layout.immediatesOffset + index, bits);
  if (!shader.gpu.hasBindless) {
    uploadUboAddresses();
    uploadStorageState();
  }
}

void StageState::bindDescriptors() {
  for (const DescriptorBinding &layout : shader.info.descriptors) {
    const Binding *binding = resources.find(layout.set, layout.binding);
    if (!binding)
      continue;
    for (auto [element, descriptor] : enumerate(binding->elements)) {
      if (layout.count && element >= layout.count)
        break;
      if (!layout.bindless) {
        bindfulTextures[layout.slot + element] = {Slot::StorageBuffer, 4,
                                                  descriptor.buffer};
        continue;
      }
      SmallVector<Slot, 2> slots = makeSlots(shader.gpu, layout, descriptor);
      // The second of an input attachment's textures is for unsigned reads.
      if (layout.bindfulTexture)
        for (unsigned view = 0; view < 2; ++view)
          bindfulTextures[*layout.bindfulTexture + 2 * element + view] =
              slots.front();
      uint32_t first = layout.slot + element * layout.slotsPerElement;
      for (auto [index, slot] : enumerate(slots))
        if (index < layout.slotsPerElement)
          bindless[{layout.base, first + index}] = slot;
    }
  }
}

void StageState::bindDriverBuffer(uint32_t index, ArrayRef<uint8_t> bytes) {
  driverBytes.push_back(bytes.vec());
  bindfulBuffers[index] = {.kind = Slot::UniformBuffer,
                           .buffer = {0, driverBytes.back()}};
}

void StageState::upload(uint64_t dword, uint32_t bits) {
  if (dword < 4 * shader.info.consts.constlen)
    consts[dword] = {bits, true};
}

void StageState::uploadBlock(const DriverBlock &block,
                             std::vector<uint32_t> values) {
  values.resize(std::min(block.dwords, reg::numConsts));
  if (block.constOffset)
    for (auto [index, bits] : enumerate(values))
      upload(*block.constOffset + index, bits);
  if (block.ubo)
    bindDriverBuffer(*block.ubo,
                     {reinterpret_cast<const uint8_t *>(values.data()),
                      values.size() * sizeof(uint32_t)});
}

void StageState::uploadPushConstants() {
  const PushConstantRange &range = shader.info.consts.pushConstants;
  for (uint64_t index = 0;
       index < range.dwords && range.constOffset + index < consts.size();
       ++index) {
    uint32_t bits = getPushConstant(range.firstDword + index);
    if (range.mode == PushConstantMode::PerStage)
      upload(range.constOffset + index, bits);
    else if (range.mode == PushConstantMode::Shared)
      consts[range.constOffset + index] = {bits, true};
  }
}

/// As Turnip's tu_emit_inline_ubo: the data itself, or a table of addresses.
void StageState::uploadInlineUniforms() {
  const ConstLayout &layout = shader.info.consts;
  std::vector<uint32_t> addresses;
  for (const InlineUniform &block : layout.inlineUniforms) {
    const Descriptor *descriptor = resources.find(block.set, block.binding, 0);
    BufferRange data = descriptor ? descriptor->buffer : BufferRange();
    append_values(addresses, Lo_32(data.address), Hi_32(data.address));
    if (block.constOffset && descriptor)
      for (uint64_t index = 0; index < std::min(block.dwords, reg::numConsts);
           ++index)
        upload(*block.constOffset + index, loadUniform(data, index));
  }
  uploadBlock(layout.inlineUniformAddresses, std::move(addresses));
}

void StageState::uploadUboRanges() {
  for (const UboRange &range : shader.info.consts.uboRanges) {
    if (!range.loadedByDriver)
      continue;
    const Slot &slot =
        findSlot(range.bindless ? std::optional(range.base) : std::nullopt,
                 range.slot, Slot::UniformBuffer);
    for (uint64_t index = 0; index < std::min(range.bytes / 4, reg::numConsts);
         ++index)
      upload(range.constOffset + index,
             loadUniform(slot.buffer, range.firstByte / 4 + index));
  }
}

const Slot &StageState::findSlot(std::optional<unsigned> set, uint32_t index,
                                 Slot::Kind kind) const {
  static const Slot empty;
  auto find = [](const auto &table, const auto &key) -> const Slot & {
    auto found = table.find(key);
    return found == table.end() ? empty : found->second;
  };
  if (set)
    return find(bindless, std::pair(*set, index));
  return find(kind == Slot::UniformBuffer   ? bindfulBuffers
              : kind == Slot::StorageBuffer ? storageSlots
              : kind == Slot::Sampler       ? bindfulSamplers
                                            : bindfulTextures,
              index);
}

void StageState::startWorkgroup(std::array<uint32_t, 3> id) {
  const DriverBlock &params = shader.info.consts.driverParams;
  if (shader.gpu.numSharedRegisters || !params.constOffset)
    return;
  for (auto [axis, coordinate] : enumerate(id))
    if (driver_param::workgroupId + axis < params.dwords)
      upload(*params.constOffset + driver_param::workgroupId + axis,
             coordinate);
}

uint32_t StageState::getPushConstant(uint32_t dword) const {
  return loadDword(resources.pushConstants, dword);
}
