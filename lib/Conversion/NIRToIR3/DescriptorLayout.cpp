//===- DescriptorLayout.cpp - Where each binding's descriptors lie --------===//

#include "Conversion/NIRToIR3/DescriptorLayout.h"

#include "llvm/Support/FormatVariadic.h"

using namespace ir3;

static constexpr uint32_t bytesPerSlot = 64;
static constexpr uint64_t maxSlotsPerSet = 1 << 26;

static uint32_t getSlotsPerElement(const LayoutBinding &binding,
                                   const Target &target) {
  switch (binding.kind) {
  case DescriptorKind::CombinedImageSampler:
    return 2;
  case DescriptorKind::StorageBuffer:
  case DescriptorKind::DynamicStorageBuffer:
    return 1 + hasWordDescriptor(target) + target.gpu.storage8Bit;
  case DescriptorKind::InlineUniformBlock:
    return llvm::divideCeil(binding.count, bytesPerSlot);
  default:
    return 1;
  }
}

static bool isDynamic(const LayoutBinding &binding) {
  return binding.kind == DescriptorKind::DynamicUniformBuffer ||
         binding.kind == DescriptorKind::DynamicStorageBuffer;
}

/// Without sets, a binding gets its slots where it is used. Until then, `base`
/// only tells the bindings apart.
static llvm::Expected<std::vector<adreno::DescriptorBinding>>
listBindings(const PipelineLayout &layout) {
  std::vector<adreno::DescriptorBinding> listed;
  for (const LayoutBinding &binding : sortBindings(layout.bindings)) {
    if (!listed.empty() && listed.back().set == binding.set &&
        listed.back().binding == binding.binding)
      return llvm::createStringError(
          llvm::formatv("set {0}, binding {1} is in the pipeline layout twice",
                        binding.set, binding.binding));
    listed.push_back({.set = binding.set,
                      .binding = binding.binding,
                      .kind = binding.kind,
                      .count = binding.count,
                      .base = uint32_t(listed.size()),
                      .partiallyBound = binding.partiallyBound});
  }
  return listed;
}

llvm::Expected<std::vector<adreno::DescriptorBinding>>
ir3::placeDescriptors(const PipelineLayout &layout, const Target &target) {
  const adreno::GPU &gpu = target.gpu;
  if (!gpu.hasBindless)
    return listBindings(layout);
  unsigned dynamicSet = gpu.maxSets - 1;
  unsigned usableSets =
      llvm::any_of(layout.bindings, isDynamic) ? dynamicSet : gpu.maxSets;

  std::vector<adreno::DescriptorBinding> placed;
  llvm::SmallVector<uint64_t, 8> nextSlot(gpu.maxSets);
  for (const LayoutBinding &binding : sortBindings(layout.bindings)) {
    auto refuse = [&](const llvm::Twine &reason) {
      return llvm::createStringError(
          llvm::formatv("set {0}, binding {1} ", binding.set, binding.binding) +
          reason);
    };
    if (binding.set >= usableSets)
      return refuse("is beyond the " + llvm::Twine(usableSets) +
                    " descriptor sets of " + gpu.name);
    if (!placed.empty() && placed.back().set == binding.set) {
      if (placed.back().binding == binding.binding)
        return refuse("is in the pipeline layout twice");
      if (placed.back().count == 0)
        return refuse("follows an array of unknown length");
    }

    adreno::DescriptorBinding &place = placed.emplace_back();
    place.set = binding.set;
    place.binding = binding.binding;
    place.kind = binding.kind;
    place.count =
        binding.kind == DescriptorKind::InlineUniformBlock ? 1 : binding.count;
    place.partiallyBound = binding.partiallyBound;
    place.base = isDynamic(binding) ? dynamicSet : binding.set;
    place.slot = nextSlot[place.base];
    place.slotsPerElement = getSlotsPerElement(binding, target);
    nextSlot[place.base] += uint64_t(place.count) * place.slotsPerElement;
    if (nextSlot[place.base] > maxSlotsPerSet)
      return refuse("makes its descriptor set larger than 4 GiB");
  }
  return placed;
}

llvm::Expected<std::vector<adreno::DescriptorBinding>>
ir3::placeDescriptors(const nir::ShaderInfo &shader, const Target &target) {
  if (target.options.layout)
    return placeDescriptors(*target.options.layout, target);
  return placeDescriptors(nir::reflectLayout(shader, reflectedArrayLength),
                          target);
}
