//===- Descriptors.cpp - How instructions name descriptors ----------------===//
//
// A handle is the number of its slot. Its set is part of each instruction's
// encoding, and so is read from the `nir.resource` that defines the handle.
//
//===----------------------------------------------------------------------===//

#include "Conversion/NIRToIR3/DescriptorLayout.h"
#include "Slots.h"

using namespace ir3;
using adreno::DescriptorBinding;
using adreno::DescriptorKind;

static void layOutDescriptors(Selector &s) {
  auto placed = placeDescriptors(s.shader, s.target);
  if (!placed)
    return (void)s.unsupported(llvm::toString(placed.takeError()));
  s.info.descriptors = std::move(*placed);
}

/// Before a6xx, the record has the slots that were used in their place.
static void dropUnplacedBindings(Selector &s) {
  if (!s.gpu.hasBindless)
    s.info.descriptors.clear();
}

const DescriptorBinding *ir3::findBinding(const adreno::ProgramInfo &info,
                                          uint32_t set, uint32_t binding) {
  std::pair wanted(set, binding);
  auto found = llvm::partition_point(info.descriptors, [&](const auto &b) {
    return std::pair(b.set, b.binding) < wanted;
  });
  if (found == info.descriptors.end() ||
      std::pair(found->set, found->binding) != wanted)
    return nullptr;
  return &*found;
}

/// Input attachments are not read through their set. Each has two bindful
/// textures, of which the second is for stencil, unless the driver keeps them
/// in a set of its own.
static Value getAttachmentSlot(nir::ResourceOp op, Selector &s,
                               const DescriptorBinding &binding) {
  const nir::Binding *declared =
      s.shader.findBinding(op.getSet(), op.getBinding());
  uint32_t first = declared ? declared->inputAttachmentIndex : 0;
  Value index = s.get(op.getIndex());
  if (s.target.options.fbReadSet >= 0)
    return s.add(index, s.target.options.fbReadSlot + first);
  s.info.descriptors[&binding - s.info.descriptors.data()].bindfulTexture =
      2 * first;
  return s.add(s.shift(index, 1), 2 * first);
}

static LogicalResult selectResource(nir::ResourceOp op, Selector &s) {
  const DescriptorBinding *binding =
      findBinding(s.info, op.getSet(), op.getBinding());
  LayoutBinding given;
  if (binding)
    given = {binding->set, binding->binding, binding->kind, binding->count};
  if (llvm::Error error =
          nir::checkBinding(op, s.shader, binding ? &given : nullptr))
    return s.error(llvm::toString(std::move(error)));
  if (!s.gpu.hasBindless) {
    if (op.getKind() == nir::ResourceKind::InputAttachment)
      return s.unsupported("input attachments");
    // Each use finds a slot in the table that it needs.
    return s.define(op, s.get(op.getIndex()));
  }
  if (op.getKind() == nir::ResourceKind::InputAttachment)
    return s.define(op, getAttachmentSlot(op, s, *binding));

  bool isSecond = binding->kind == DescriptorKind::CombinedImageSampler &&
                  op.getKind() == nir::ResourceKind::Sampler;
  Value element =
      s.multiply(s.get(op.getIndex()), s.imm(binding->slotsPerElement));
  return s.define(op, s.add(element, binding->slot + isSecond));
}

Descriptor ir3::getDescriptor(Selector &s, Value handle) {
  auto resource = llvm::cast<nir::ResourceOp>(handle.getDefiningOp());
  if (!s.gpu.hasBindless)
    return {getSlot(s,
                    resource.getKind() == nir::ResourceKind::Sampler
                        ? Table::Samplers
                        : Table::Textures,
                    handle, s.gpu.hasIndexedTextures)};
  Descriptor descriptor = {.slot = s.get(handle)};
  descriptor.nonUniform =
      resource.getNonUniform() && !getImmediate(descriptor.slot);
  int base =
      resource.getKind() == nir::ResourceKind::InputAttachment
          ? s.target.options.fbReadSet
          : int(findBinding(s.info, resource.getSet(), resource.getBinding())
                    ->base);
  descriptor.bindless = base >= 0;
  descriptor.base = std::max(base, 0);
  return descriptor;
}

void ir3::setLoadFlags(InstDesc &desc, nir::Access access) {
  desc.reorderable = nir::has(access, nir::Access::Readonly) &&
                     !nir::has(access, nir::Access::Volatile);
  desc.speculatable = nir::has(access, nir::Access::Speculatable);
}

namespace {
/// The sources through which a cat5 instruction names its descriptors.
struct TextureNames {
  Values texture;
  Value sampler, a1;
};
} // namespace

/// The encoding has room for two small slots in one set. a1.x holds another set
/// and one larger slot, and a pair of registers holds any slots.
static TextureNames nameTexture(Selector &s, const Descriptor &texture,
                                const Descriptor &sampler) {
  std::optional<uint32_t> textureSlot = getImmediate(texture.slot);
  std::optional<uint32_t> samplerSlot = getImmediate(sampler.slot);
  bool known = textureSlot && samplerSlot &&
               !(s.target.options.forceS2en && s.gpu.hasIndexedTextures);
  if (!texture.bindless) {
    if (known && *textureSlot < 128)
      return {{texture.slot}, sampler.slot};
    return {{s.resize(texture.slot, true), s.resize(sampler.slot, true)}};
  }

  bool oneSet = texture.base == sampler.base;
  if (!known || std::max(*textureSlot, *samplerSlot) >= 256)
    return {{texture.slot, sampler.slot},
            {},
            oneSet ? Value() : s.toA1(sampler.base)};
  if (oneSet && std::max(*textureSlot, *samplerSlot) < 16)
    return {{texture.slot}, sampler.slot};
  if (s.gpu.generation >= 7)
    return {{texture.slot}, {}, s.toA1(*samplerSlot << 3 | sampler.base)};
  return {{}, sampler.slot, s.toA1(*textureSlot << 3 | sampler.base)};
}

mlir::ResultRange ir3::emitTexture(Selector &s, Opcode opcode, InstDesc desc,
                                   const TextureSources &sources,
                                   const Descriptor &texture,
                                   const Descriptor *sampler) {
  TextureNames names = nameTexture(
      s, texture,
      sampler ? *sampler
              : Descriptor{s.imm(0), texture.bindless, texture.base});
  const adreno::OpcodeInfo &info = adreno::info(opcode);
  if (!info.srcs[info.slotOf(Role::Sampler).value_or(0)].immediate)
    names.sampler = {};
  desc.fields.bindless = texture.bindless;
  desc.fields.base = texture.base;
  desc.fields.nonUniform =
      texture.nonUniform || (sampler && sampler->nonUniform);
  desc.reorderable = true;
  InstOp inst =
      s.emit(opcode, Register::general(adreno::isHalf(desc.fields.type)),
             llvm::bit_width(desc.fields.writeMask),
             {{Role::Address, sources.address},
              {Role::Parameters, sources.parameters},
              {Role::Descriptor, names.texture},
              {Role::Sampler, names.sampler},
              {Role::A1, names.a1},
              {Role::Offset, sources.offset}},
             desc);
  return inst.getDsts();
}

mlir::ResultRange ir3::emitSizeQuery(Selector &s, const Descriptor &descriptor,
                                     unsigned dimensions) {
  InstDesc desc = descriptor.describe();
  desc.fields.dimensions = dimensions;
  desc.reorderable = true;
  return s
      .emit(Opcode::ResinfoB, fullReg, 3, {{Role::Descriptor, descriptor.slot}},
            desc)
      .getDsts();
}

void ir3::populateDescriptorPatterns(SelectionPatterns &patterns) {
  patterns.addPrologue(layOutDescriptors);
  patterns.addEpilogue(dropUnplacedBindings);
  patterns.add("select-resource", selectResource);
}
