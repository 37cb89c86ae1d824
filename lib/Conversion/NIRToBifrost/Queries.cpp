//===- Queries.cpp - The sizes of textures and images ---------------------===//
//
// No instruction gives them, so the code reads the descriptor in its set. For a
// descriptor that is known, those words are pushed like any uniform.
//
//===----------------------------------------------------------------------===//

#include "Stages.h"

namespace ir3::bifrost {

using nir::Dim;
namespace field = descriptor_field;

/// The low `bits` bits from a byte offset that is a multiple of two.
static Value readField(Selector &s, const Descriptor &descriptor,
                       unsigned offset, unsigned bits = 16) {
  Value word = s.readDescriptor(descriptor, offset & ~3u);
  Value half = s.extend(word, 16, /*isSigned=*/false, offset % 4 / 2);
  return bits == 16 ? half : s.bitAnd(half, s.imm(llvm::maxUIntN(bits)));
}

/// Counts are stored less one.
static Value readCount(Selector &s, const Descriptor &descriptor,
                       unsigned offset, unsigned bits = 16) {
  return s.add(readField(s, descriptor, offset, bits), 1);
}

static Value getTextureSamples(Selector &s, const Descriptor &texture) {
  Value logarithm = s.shift(readField(s, texture, field::textureSamples), -13);
  return combineIntegers(s, nir::Opcode::IShl, s.builder.getI32Type(), s.imm(1),
                         logarithm);
}

/// A storage image counts each sample and each face as a layer.
static Value getImageLayers(Selector &s, nir::TexOp op,
                            const Descriptor &image) {
  Value layers = readCount(s, image, field::imageDepth);
  // This divides any number up to 65,536 by 6 exactly.
  if (op.getDim() == Dim::Cube)
    return s.shift(s.multiply(layers, s.imm(0xaaab)), -18);
  if (!nir::has(op.getFlags(), nir::ImageFlags::Multisampled))
    return layers;
  Value logarithm =
      s.alu(Opcode::POPCOUNT_I32, {readField(s, image, field::imageSamples)});
  return combineIntegers(s, nir::Opcode::UShr, s.builder.getI32Type(), layers,
                         logarithm);
}

static Value getExtent(Selector &s, nir::TexOp op, const Descriptor &descriptor,
                       bool isStorage, unsigned axis) {
  constexpr unsigned ofTexture[] = {field::textureWidth, field::textureHeight,
                                    field::textureDepth};
  constexpr unsigned ofImage[] = {field::imageWidth, field::imageHeight,
                                  field::imageDepth};
  unsigned rank = op.getDim() == Dim::Dim3d                                 ? 3
                  : op.getDim() == Dim::Dim1d || op.getDim() == Dim::Buffer ? 1
                                                                            : 2;
  if (axis >= rank)
    return isStorage ? getImageLayers(s, op, descriptor)
                     : readCount(s, descriptor, field::textureLayers);
  Value extent =
      readCount(s, descriptor, (isStorage ? ofImage : ofTexture)[axis]);
  if (!op.getLod() || nir::getConstantBits(op.getLod()) == 0u)
    return extent;
  mlir::Type word = s.builder.getI32Type();
  extent = combineIntegers(s, nir::Opcode::UShr, word, extent,
                           getWords(s, op.getLod())[0]);
  return combineIntegers(s, nir::Opcode::UMax, word, extent, s.imm(1));
}

static LogicalResult selectQuery(nir::TexOp op, Selector &s) {
  if (op.getKind() <= nir::TexKind::QueryLod ||
      !hasRegisterFormat(op.getType()) ||
      !op.getTexture().getDefiningOp<nir::ResourceOp>())
    return s.refuse("it is no query of a resource's size");
  Descriptor descriptor = s.getDescriptor(op.getTexture());
  bool isStorage =
      descriptor.binding->kind == DescriptorKind::StorageImage ||
      descriptor.binding->kind == DescriptorKind::StorageTexelBuffer;
  Values answer;
  if (op.getKind() == nir::TexKind::QuerySamples) {
    answer = {isStorage ? readCount(s, descriptor, field::imageSamples)
                        : getTextureSamples(s, descriptor)};
  } else if (op.getKind() == nir::TexKind::QueryLevels) {
    answer = {isStorage ? s.imm(1)
                        : readCount(s, descriptor, field::textureLevels, 5)};
  } else {
    for (unsigned axis : llvm::seq(countUsedElements(op)))
      answer.push_back(getExtent(s, op, descriptor, isStorage, axis));
  }
  return defineFromWords(s, op, answer);
}

Value getImageSamples(Selector &s, const Descriptor &image) {
  return readCount(s, image, field::imageSamples);
}

void populateQueryPatterns(SelectionPatterns &patterns) {
  patterns.add("select-query", selectQuery);
}

} // namespace ir3::bifrost
