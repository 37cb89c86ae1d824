//===- Layout.cpp - A shader's bindings and its pipeline's ----------------===//

#include "Dialect/NIR/Analysis/Layout.h"

#include "Dialect/NIR/IR/Builder.h"

using namespace nir;
using ir3::DescriptorKind;
using ir3::LayoutBinding;
using ir3::PipelineLayout;
using llvm::Twine;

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

bool nir::provides(DescriptorKind kind, ResourceKind use) {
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

PipelineLayout nir::reflectLayout(const ShaderInfo &shader,
                                  uint32_t unsizedArrayLength) {
  std::vector<LayoutBinding> declared;
  for (const nir::Binding &binding : shader.bindings)
    declared.push_back({binding.set, binding.binding,
                        getDescriptorKind(binding.kind), binding.count});

  PipelineLayout layout;
  layout.pushConstantBytes = shader.pushConstantSize;
  // The most elements that any declaration of the last binding has.
  uint32_t longest = 0;
  for (const LayoutBinding &next : sortBindings(std::move(declared))) {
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
      last->count = std::max(longest, unsizedArrayLength);
    longest = next.count;
    layout.bindings.push_back(next);
  }
  return layout;
}

llvm::Error nir::checkBinding(ResourceOp use, const ShaderInfo &shader,
                              const LayoutBinding *binding) {
  auto refuse = [&](const Twine &reason) {
    return llvm::createStringError("set " + Twine(use.getSet()) + ", binding " +
                                   Twine(use.getBinding()) + " " + reason);
  };
  if (!binding)
    return refuse("is not in the pipeline layout");
  if (!provides(binding->kind, use.getKind()))
    return refuse("is used as " + stringifyEnum(use.getKind()) +
                  ", but its kind in the pipeline layout is " +
                  getName(binding->kind));
  uint32_t count =
      binding->kind == DescriptorKind::InlineUniformBlock ? 1 : binding->count;
  if (const Binding *declared =
          shader.findBinding(use.getSet(), use.getBinding());
      declared && count && count < declared->count)
    return refuse("is an array of " + Twine(declared->count) +
                  ", but its count in the pipeline layout is " + Twine(count));
  return llvm::Error::success();
}

llvm::Error nir::checkPushConstants(LoadOp load, const PipelineLayout &layout) {
  std::optional<uint64_t> index = getConstantBits(load.getOffset());
  if (load.getSpace() != Space::PushConstant || !index ||
      (*index << load.getShift()) + load.getBase() +
              getByteSize(load.getType()) <=
          llvm::alignTo(layout.pushConstantBytes, 4))
    return llvm::Error::success();
  return llvm::createStringError("the shader reads push constants beyond the " +
                                 Twine(layout.pushConstantBytes) +
                                 " bytes of the pipeline layout");
}

unsigned nir::getNumChannels(ImageFormat format) {
  llvm::StringRef name = stringifyEnum(format);
  if (format == ImageFormat::R11fG11fB10f)
    return 3;
  if (format == ImageFormat::Unknown || name.starts_with("rgb"))
    return 4;
  return name.starts_with("rg") ? 2 : 1;
}
