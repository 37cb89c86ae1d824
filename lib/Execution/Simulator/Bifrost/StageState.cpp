//===- StageState.cpp - Fill the uniforms and the descriptor sets ---------===//

#include "StageState.h"

#include <numeric>

using namespace ir3;
using namespace ir3::exec;
using namespace ir3::exec::mali;
using namespace llvm;

std::optional<unsigned> mali::getVertexSlot(const VaryingSlot &slot) {
  switch (slot.semantic) {
  case VaryingSemantic::Unused:
    return std::nullopt;
  case VaryingSemantic::Generic:
    return Vertex::Location0 + slot.location % maxVaryingLocations;
  case VaryingSemantic::Position:
    return Vertex::Position;
  case VaryingSemantic::PointSize:
    return Vertex::PointSize;
  case VaryingSemantic::ClipCullDistance:
    return slot.location ? Vertex::Distances1 : Vertex::Distances0;
  case VaryingSemantic::Layer:
    return Vertex::Layer;
  case VaryingSemantic::ViewportIndex:
    return Vertex::ViewportIndex;
  case VaryingSemantic::PrimitiveId:
    return Vertex::PrimitiveId;
  case VaryingSemantic::PointCoord:
    return Vertex::PointCoord;
  }
  llvm_unreachable("unknown semantic");
}

static Place viewOf(TrackedMemory &memory) {
  return {memory.bytes.data(), memory.bytes.size(), memory.isDefined.data()};
}

/// Stores `bytes` bytes of `bits`, making room for them.
static void put(TrackedMemory &memory, uint64_t offset, unsigned bytes,
                uint64_t bits) {
  if (memory.bytes.size() < offset + bytes) {
    memory.bytes.resize(offset + bytes);
    memory.isDefined.resize(offset + bytes);
  }
  std::memcpy(&memory.bytes[offset], &bits, bytes);
  std::fill_n(&memory.isDefined[offset], bytes, true);
}

/// Writes the fields that code may read, and zeros between them.
static void putDescriptor(TrackedMemory &memory, uint64_t index,
                          DescriptorKind kind, const Descriptor &descriptor) {
  namespace field = descriptor_field;
  auto set = [&](unsigned offset, unsigned bytes, uint64_t bits) {
    put(memory, index * field::size + offset, bytes, bits);
  };
  for (unsigned offset = 0; offset < field::size; offset += 8)
    set(offset, 8, 0);
  if (kind == DescriptorKind::StorageBuffer ||
      kind == DescriptorKind::DynamicStorageBuffer)
    set(field::bufferAddress, 8, descriptor.buffer.address);
  if (isBuffer(kind))
    set(field::bufferBytes, 4, descriptor.buffer.bytes.size());
  if (kind == DescriptorKind::Sampler && descriptor.sampler &&
      descriptor.sampler->mipFilter == Filter::Linear)
    set(field::samplerMode, 4, 3u << 30);
  if (!descriptor.image || kind == DescriptorKind::Sampler)
    return;

  const ImageView &image = *descriptor.image;
  auto [width, height, depth] = image.getSize();
  if (kind == DescriptorKind::StorageImage ||
      kind == DescriptorKind::StorageTexelBuffer) {
    set(field::imageWidth, 2, width - 1);
    set(field::imageHeight, 2, height - 1);
    set(field::imageDepth, 2, image.levels[0].depth * image.samples - 1);
    set(field::imageSamples, 2, image.samples - 1);
    return;
  }
  set(field::textureWidth, 2, width - 1);
  set(field::textureHeight, 2, height - 1);
  set(field::textureLevels, 2, image.levels.size() - 1);
  set(field::textureSamples, 2, Log2_32(image.samples) << 13);
  set(image.dim == ImageDim::Dim3D ? field::textureDepth : field::textureLayers,
      2, depth - 1);
}

StageState::StageState(const Shader &shader, const Resources &resources)
    : shader(shader), resources(resources), constants(shader.constants),
      constantData(shader.info.constantData) {
  block.reset(driver_block::size);
  for (unsigned byte = 0; byte < driver_block::maxPushConstantBytes; ++byte)
    put(block, byte, 1,
        byte < resources.pushConstants.size() ? resources.pushConstants[byte]
                                              : 0);
  Stage stage = shader.info.stage;
  for (unsigned set = 0; set < 4; ++set)
    setAddress(8 * set + (stage == Stage::Compute ? driver_block::computeSets
                                                  : driver_block::graphicsSets),
               FirstSet + set);
  setAddress(stage == Stage::Compute  ? driver_block::computeDynamicBuffers
             : stage == Stage::Vertex ? driver_block::vertexDynamicBuffers
                                      : driver_block::fragmentDynamicBuffers,
             DynamicBuffers);

  for (const TableRange &range : shader.info.dynamicBuffers) {
    const ResourceRef &first = range.resource;
    const Binding *binding = resources.find(first.set, first.binding);
    for (uint64_t index = 0; binding && index < range.count &&
                             first.element + index < binding->elements.size();
         ++index)
      putDescriptor(dynamicBuffers, range.index + index, binding->type,
                    binding->elements[first.element + index]);
  }

  auto setSpecial = [&](Special which, bool high, const Value &value) {
    constants[Shader::firstSpecial + Source::special(which, high).value] =
        value;
  };
  Value laneIds;
  std::iota(laneIds.bits.begin(), laneIds.bits.end(), 0);
  setSpecial(Special::LaneId, false, laneIds);
  uint64_t table = Address{Address::Driver, SamplePositions}.encode();
  for (bool high : {false, true}) {
    setSpecial(Special::Zero, high, splat(0));
    if (stage != Stage::Fragment)
      continue;
    setSpecial(Special::SamplePositions, high, splat(table >> 32 * high));
    for (unsigned target = 0; target < maxColorTargets; ++target)
      setSpecial(blendDescriptor(target), high,
                 splat(getBlendWord(target, high)));
  }
}

void StageState::setWords(unsigned offset, ArrayRef<uint32_t> words) {
  for (auto [index, word] : enumerate(words))
    put(block, offset + 4 * index, 4, word);
}

void StageState::setAddress(unsigned offset, unsigned memory) {
  put(block, offset, 8, Address{Address::Driver, memory}.encode());
}

void StageState::setSamples(unsigned samples) {
  for (unsigned sample = 0; sample < samples; ++sample)
    for (auto [axis, position] : enumerate(getSamplePosition(samples, sample)))
      put(samplePositions, 4 * sample + 2 * axis, 2, uint64_t(256 * position));
}

void StageState::pushUniforms() {
  for (const PushedRange &range : shader.info.pushed) {
    Place buffer = findBuffer(range.buffer);
    for (uint64_t index = 0; index < range.count; ++index) {
      uint32_t bits = 0;
      ByteMask missing = 0;
      for (unsigned byte = 0; byte < 4; ++byte) {
        uint64_t at = range.offset + 4 * index + byte;
        if (at < buffer.size && buffer.hasValue(at, 1))
          bits |= buffer.data[at] << 8 * byte;
        else if (!shader.info.robustBufferAccess)
          missing |= bytesOf(allLanes, byte, 1);
      }
      Value &word = constants[range.word + index] = splat(bits);
      word.undefine(missing,
                    {theReader, "reads a uniform that its buffer lacks"});
    }
  }
}

bool StageState::readsDriverWord(unsigned offset) const {
  return any_of(shader.info.pushed,
                [&](const PushedRange &range) {
                  return range.buffer.space == ResourceSpace::DriverBlock &&
                         offset - range.offset < 4 * range.count;
                }) ||
         any_of(shader.info.uniformBuffers, [](const TableRange &range) {
           return range.resource.space == ResourceSpace::DriverBlock;
         });
}

TrackedMemory &StageState::getSet(uint32_t set) {
  auto [found, isNew] = sets.try_emplace(set);
  if (!isNew)
    return found->second;
  for (const DescriptorBinding &layout : shader.info.descriptors) {
    const Binding *binding = resources.find(layout.set, layout.binding);
    if (layout.set != set || layout.isDynamic() || !binding)
      continue;
    for (auto [element, descriptor] : enumerate(binding->elements)) {
      if (layout.count && element >= layout.count)
        break;
      uint64_t index = layout.index + element * layout.getStride();
      putDescriptor(found->second, index, layout.kind, descriptor);
      if (layout.kind == DescriptorKind::CombinedImageSampler)
        putDescriptor(found->second, index + 1, DescriptorKind::Sampler,
                      descriptor);
    }
  }
  return found->second;
}

Place StageState::findBuffer(const ResourceRef &resource) {
  switch (resource.space) {
  case ResourceSpace::Bound:
    if (const Descriptor *descriptor =
            resources.find(resource.set, resource.binding, resource.element))
      return {descriptor->buffer.bytes.data(), descriptor->buffer.bytes.size()};
    return {};
  case ResourceSpace::DriverBlock:
    return viewOf(block);
  case ResourceSpace::Set:
    return viewOf(getSet(resource.set));
  case ResourceSpace::DynamicBuffers:
    return viewOf(dynamicBuffers);
  case ResourceSpace::ConstantData:
    return {constantData.data(), constantData.size()};
  }
  llvm_unreachable("unknown space");
}

Place StageState::findDriverMemory(unsigned index) {
  return viewOf(index == SamplePositions  ? samplePositions
                : index == DynamicBuffers ? dynamicBuffers
                                          : getSet(index - FirstSet));
}

const Descriptor *StageState::findDescriptor(const ResourceTable &table,
                                             uint32_t index) const {
  std::optional<ResourceRef> resource = findInTable(table, index);
  if (!resource || resource->space != ResourceSpace::Bound)
    return nullptr;
  return resources.find(resource->set, resource->binding, resource->element);
}
