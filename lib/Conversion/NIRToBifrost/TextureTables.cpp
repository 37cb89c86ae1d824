//===- TextureTables.cpp - Small indices for textures and samplers --------===//
//
// The short texture instructions take small indices, and VAR_TEX takes only one
// for both tables. So both tables start with the pairs that are sampled
// together, even if that lists a sampler or a texture twice.
//
//===----------------------------------------------------------------------===//

#include "Stages.h"

namespace ir3::bifrost {

/// The indices that fit TEXS_2D.
static constexpr unsigned numPairs = 8;

static std::optional<ResourceRef> getFixedResource(Value handle) {
  auto resource = handle ? handle.getDefiningOp<nir::ResourceOp>() : nullptr;
  std::optional<uint64_t> element =
      resource ? nir::getConstantBits(resource.getIndex()) : std::nullopt;
  if (!element)
    return std::nullopt;
  return ResourceRef{ResourceSpace::Bound, resource.getSet(),
                     resource.getBinding(), uint32_t(*element)};
}

static uint64_t getSize(const ResourceTable &table) {
  return table.empty() ? 0 : uint64_t(table.back().index) + table.back().count;
}

std::optional<unsigned> getPairIndex(Selector &s, nir::TexOp op) {
  std::optional<ResourceRef> texture = getFixedResource(op.getTexture());
  std::optional<ResourceRef> sampler = getFixedResource(op.getSampler());
  if (!texture || !sampler)
    return std::nullopt;
  ResourceTable &textures = s.info.textures, &samplers = s.info.samplers;
  for (uint32_t index = 0; index < numPairs; ++index) {
    if (index == getSize(textures) && index == getSize(samplers)) {
      textures.push_back({index, 1, *texture});
      samplers.push_back({index, 1, *sampler});
    }
    if (findInTable(textures, index) == texture &&
        findInTable(samplers, index) == sampler)
      return index;
  }
  return std::nullopt;
}

void placeTexturePairs(Selector &s) {
  if (llvm::none_of(s.shader.bindings, [](const nir::Binding &binding) {
        return binding.kind == nir::ResourceKind::Sampler ||
               binding.kind == nir::ResourceKind::CombinedImageSampler;
      }))
    return;
  // TEXS_CUBE has the narrowest fields, and TEXC needs no small index.
  SmallVector<nir::TexOp> later;
  s.function.walk([&](nir::TexOp op) {
    if (isPlainSample(op, nir::Dim::Cube))
      getPairIndex(s, op);
    else if (isPlainSample(op, nir::Dim::Dim2d))
      later.push_back(op);
  });
  for (nir::TexOp op : later)
    getPairIndex(s, op);
}

} // namespace ir3::bifrost
