//===- DescriptorLayout.cpp - Where each binding's descriptors lie --------===//

#include "Conversion/NIRToIR3/DescriptorLayout.h"

#include "llvm/Support/FormatVariadic.h"

using namespace ir3;
using adreno::DescriptorKind;
using nir::ResourceKind;

static constexpr uint32_t bytesPerSlot = 64;
static constexpr uint64_t maxSlotsPerSet = 1 << 26;

static DescriptorKind getDescriptorKind(ResourceKind kind) {
  switch (kind) {
  case ResourceKind::UniformBuffer:
    return DescriptorKind::UniformBuffer;
  case ResourceKind::StorageBuffer:
    return DescriptorKind::StorageBuffer;
  case ResourceKind::SampledImage:
    return DescriptorKind::SampledImage;
  case ResourceKind::StorageImage:
    return DescriptorKind::StorageImage;
  case ResourceKind::Sampler:
    return DescriptorKind::Sampler;
  case ResourceKind::UniformTexelBuffer:
    return DescriptorKind::UniformTexelBuffer;
  case ResourceKind::StorageTexelBuffer:
    return DescriptorKind::StorageTexelBuffer;
  case ResourceKind::InputAttachment:
    return DescriptorKind::InputAttachment;
  case ResourceKind::CombinedImageSampler:
    return DescriptorKind::CombinedImageSampler;
  }
  llvm_unreachable("unknown kind of resource");
}

bool ir3::provides(DescriptorKind kind, ResourceKind use) {
  switch (kind) {
  case DescriptorKind::DynamicUniformBuffer:
  case DescriptorKind::InlineUniformBlock:
    return use == ResourceKind::UniformBuffer;
  case DescriptorKind::DynamicStorageBuffer:
    return use == ResourceKind::StorageBuffer;
  case DescriptorKind::CombinedImageSampler:
    return use == ResourceKind::SampledImage || use == ResourceKind::Sampler ||
           use == ResourceKind::CombinedImageSampler;
  default:
    return kind == getDescriptorKind(use);
  }
}

static bool isPartOfCombined(DescriptorKind kind) {
  return kind == DescriptorKind::Sampler ||
         kind == DescriptorKind::SampledImage ||
         kind == DescriptorKind::CombinedImageSampler;
}

static std::vector<LayoutBinding> sorted(std::vector<LayoutBinding> bindings) {
  llvm::sort(bindings, [](const auto &a, const auto &b) {
    return std::tie(a.set, a.binding, a.kind) <
           std::tie(b.set, b.binding, b.kind);
  });
  return bindings;
}

PipelineLayout ir3::reflectLayout(const nir::ShaderInfo &shader) {
  std::vector<LayoutBinding> declared;
  for (const nir::Binding &binding : shader.bindings)
    declared.push_back({binding.set, binding.binding,
                        getDescriptorKind(binding.kind), binding.count});

  PipelineLayout layout;
  layout.pushConstantBytes = shader.pushConstantSize;
  // The most elements that any declaration of the last binding has.
  uint32_t longest = 0;
  for (const LayoutBinding &next : sorted(std::move(declared))) {
    LayoutBinding *last =
        layout.bindings.empty() ? nullptr : &layout.bindings.back();
    bool sameSet = last && last->set == next.set;
    if (sameSet && last->binding == next.binding) {
      // HLSL declares the two halves of a combined descriptor apart.
      if (last->kind != next.kind && isPartOfCombined(last->kind) &&
          isPartOfCombined(next.kind))
        last->kind = DescriptorKind::CombinedImageSampler;
      longest = std::max(longest, next.count);
      last->count = last->count && next.count ? longest : 0;
      continue;
    }
    if (sameSet && last->count == 0)
      last->count = std::max(longest, reflectedArrayLength);
    longest = next.count;
    layout.bindings.push_back(next);
  }
  return layout;
}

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

llvm::Expected<std::vector<adreno::DescriptorBinding>>
ir3::placeDescriptors(const PipelineLayout &layout, const Target &target) {
  const adreno::GPU &gpu = target.gpu;
  unsigned dynamicSet = gpu.maxSets - 1;
  unsigned usableSets =
      llvm::any_of(layout.bindings, isDynamic) ? dynamicSet : gpu.maxSets;

  std::vector<adreno::DescriptorBinding> placed;
  llvm::SmallVector<uint64_t, 8> nextSlot(gpu.maxSets);
  for (const LayoutBinding &binding : sorted(layout.bindings)) {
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
  return placeDescriptors(reflectLayout(shader), target);
}
