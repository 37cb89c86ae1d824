//===- Resources.cpp - Variables that descriptors stand behind ------------===//

#include "Importer.h"
#include "Limits.h"

#include <map>

using namespace ir3::spirv;
using nir::Access;
using nir::ResourceKind;

static ResourceKind getImageKind(Importer &in, const ValueType &image) {
  Instruction inst = in.binary.getDefinition(image.id);
  bool isStorage = inst[7] == 2;
  switch (spv::Dim(inst[3])) {
  case spv::Dim::SubpassData:
    return ResourceKind::InputAttachment;
  case spv::Dim::Buffer:
    return isStorage ? ResourceKind::StorageTexelBuffer
                     : ResourceKind::UniformTexelBuffer;
  default:
    return isStorage ? ResourceKind::StorageImage : ResourceKind::SampledImage;
  }
}

static ResourceKind getKind(Importer &in, const Variable &variable) {
  const ValueType &type = variable.type->withoutArrays();
  if (variable.storage != StorageClass::UniformConstant) {
    in.check(type.kind == ValueType::Struct, "a buffer must be a struct");
    bool isStorage =
        variable.storage == StorageClass::StorageBuffer ||
        in.binary.getDecorations(type.id).has(Decoration::BufferBlock);
    return isStorage ? ResourceKind::StorageBuffer
                     : ResourceKind::UniformBuffer;
  }
  if (type.kind == ValueType::Image)
    return getImageKind(in, type);
  if (type.kind == ValueType::SampledImage) {
    ResourceKind kind = getImageKind(in, *type.element);
    return kind == ResourceKind::SampledImage
               ? ResourceKind::CombinedImageSampler
               : kind;
  }
  in.check(type.kind == ValueType::Sampler,
           "a uniform outside a block must be an image or a sampler");
  return ResourceKind::Sampler;
}

static uint64_t getKey(uint32_t set, uint32_t binding) {
  return llvm::Make_64(set, binding);
}

/// Variables may share a binding, so a promise holds only if all of them make
/// it.
static void noteAccess(Importer &in, const Variable &variable) {
  const Decorations &decorations = in.binary.getDecorations(variable.id);
  ArrayRef<ValueType::Member> members = variable.type->withoutArrays().members;
  in.spend(members.size());
  Access access = getAccess(decorations);
  bool isReadOnly = decorations.has(Decoration::NonWritable) ||
                    (!members.empty() &&
                     llvm::all_of(members, [](const ValueType::Member &member) {
                       return member.decorations->has(Decoration::NonWritable);
                     }));
  if (isReadOnly && !decorations.has(Decoration::Aliased))
    access |= Access::Readonly;

  constexpr Access promises = Access::Readonly | Access::Restrict;
  auto [entry, isNew] = in.accessOfBinding.try_emplace(
      getKey(variable.set, variable.binding), access);
  if (!isNew)
    entry->second =
        (entry->second & access) | ((entry->second | access) & ~promises);
}

Access ir3::spirv::getResourceAccess(Importer &in, uint32_t set,
                                     uint32_t binding) {
  return in.accessOfBinding.lookup(getKey(set, binding));
}

Pointer ir3::spirv::declareResource(Importer &in, Variable &variable) {
  const Decorations &decorations = in.binary.getDecorations(variable.id);
  variable.set = decorations.get(Decoration::DescriptorSet).value_or(0);
  variable.binding = decorations.get(Decoration::Binding).value_or(0);
  variable.kind = getKind(in, variable);
  if (in.binary.checkLimit(variable.set, limits::descriptorSet,
                           "the number of a descriptor set"))
    noteAccess(in, variable);

  Pointer pointer{.root = Pointer::InResource,
                  .type = variable.type,
                  .variable = &variable};
  if (variable.storage != StorageClass::UniformConstant) {
    pointer.hasExplicitLayout = true;
    pointer.space = variable.kind == ResourceKind::StorageBuffer
                        ? nir::Space::Storage
                        : nir::Space::Uniform;
  }
  for (const ValueType *type = variable.type; type->kind == ValueType::Array;
       type = type->element)
    ++pointer.numOuterArrays;
  return pointer;
}

Value ir3::spirv::emitResource(Importer &in, const Pointer &pointer,
                               ResourceKind kind) {
  BodyBuilder &b = in.b;
  Variable &variable = *pointer.variable;
  variable.isUsed = true;
  Value index = pointer.outerIndex ? b.use(pointer.outerIndex) : b.i32(0);
  return nir::ResourceOp::create(
      b, in.getNamedLocation(variable.id), nir::HandleType::get(b.getContext()),
      kind, variable.set, variable.binding, index,
      pointer.isNonUniform && !nir::getConstantBits(index));
}

Scalars ir3::spirv::loadHandles(Importer &in, const Pointer &pointer) {
  Scalars handles;
  pointer.forEachLeaf(in, [&](const Pointer &leaf) {
    ResourceKind kind = leaf.variable->kind;
    if (kind == ResourceKind::CombinedImageSampler) {
      handles.push_back(emitResource(in, leaf, ResourceKind::SampledImage));
      handles.push_back(emitResource(in, leaf, ResourceKind::Sampler));
      return;
    }
    handles.push_back(emitResource(in, leaf, kind));
    // GLSL's samplerBuffer is a sampled image that has no sampler.
    if (leaf.type->kind == ValueType::SampledImage)
      handles.push_back(in.b.createPooled(leaf.type->scalar, std::nullopt));
  });
  return handles;
}

static nir::Binding describeBinding(Importer &in, const Variable &variable) {
  const ValueType &element = variable.type->withoutArrays();
  nir::Binding binding{.set = variable.set,
                       .binding = variable.binding,
                       .kind = variable.kind,
                       .size = element.explicitSize};
  for (const ValueType *type = variable.type; type != &element;
       type = type->element)
    binding.count = llvm::SaturatingMultiply(binding.count, type->length);
  binding.inputAttachmentIndex = in.binary.getDecorations(variable.id)
                                     .get(Decoration::InputAttachmentIndex)
                                     .value_or(0);
  // A block without an instance name is known by the name of its type.
  binding.name = in.binary.getDebugName(variable.id);
  if (binding.name.empty())
    binding.name = in.binary.getDebugName(element.id);
  return binding;
}

/// HLSL puts an image and its sampler on one binding as two variables.
static void merge(nir::Binding &binding, const nir::Binding &other) {
  auto isSampling = [](ResourceKind kind) {
    return kind == ResourceKind::SampledImage ||
           kind == ResourceKind::Sampler ||
           kind == ResourceKind::CombinedImageSampler;
  };
  if (binding.kind != other.kind) {
    if (!isSampling(binding.kind) || !isSampling(other.kind))
      return;
    binding.kind = ResourceKind::CombinedImageSampler;
  }
  binding.count =
      binding.count && other.count ? std::max(binding.count, other.count) : 0;
  binding.size = std::max(binding.size, other.size);
}

void ir3::spirv::listBindings(Importer &in) {
  // Other entry points may use a binding for something else, so ours go first.
  std::map<uint64_t, nir::Binding> bindings;
  for (bool isUsed : {true, false}) {
    for (const Variable *variable : in.variables) {
      if (variable->isUsed != isUsed ||
          !llvm::is_contained({StorageClass::Uniform,
                               StorageClass::UniformConstant,
                               StorageClass::StorageBuffer},
                              variable->storage))
        continue;
      nir::Binding binding = describeBinding(in, *variable);
      auto [entry, isNew] =
          bindings.try_emplace(getKey(binding.set, binding.binding), binding);
      if (!isNew)
        merge(entry->second, binding);
    }
  }
  llvm::append_range(in.info.bindings, llvm::make_second_range(bindings));
}
