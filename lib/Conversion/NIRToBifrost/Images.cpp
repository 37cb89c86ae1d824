//===- Images.cpp - Storage images and storage texel buffers --------------===//
//
// The attribute unit serves these. It loads a texel, or gives its address and a
// conversion descriptor for a store or an atomic. To it every image has three
// dimensions, and faces, layers and samples are all slices.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Analysis/Layout.h"
#include "Stages.h"

namespace ir3::bifrost {

using nir::Dim;
using nir::ImageFlags;

/// x and y in 16 bits each, or an x of 32 bits if there is no y; and the slice.
static Builder::Pair getTexelPlace(Selector &s, auto op,
                                   const Descriptor &image) {
  Values coords = getWords(s, op.getCoord());
  bool isRow = op.getDim() == Dim::Dim1d || op.getDim() == Dim::Buffer;
  unsigned inSlice = isRow ? 1 : 2;
  Value slice = coords.size() > inSlice ? coords[inSlice] : s.imm(0);
  if (op.getSample() && !nir::has(op.getFlags(), ImageFlags::Array)) {
    slice = s.get(op.getSample());
  } else if (op.getSample()) {
    // A sample that does not exist must not be one of the next layer.
    Value sample = s.get(op.getSample()), count = getImageSamples(s, image);
    slice =
        s.select(s.compare(Opcode::ICMP_U32, Condition::Lt, sample, count),
                 s.add(s.multiply(slice, count), sample), s.imm(UINT16_MAX));
  }
  return {isRow ? coords[0] : s.pack({coords[0], coords[1]}, 16)[0], slice};
}

/// Sends LD_ATTR_TEX or LEA_ATTR_TEX, whose index all lanes must share.
static Values accessTexel(Selector &s, auto op, Opcode opcode,
                          unsigned numResults, const InstDesc &desc) {
  Descriptor image = s.getDescriptor(op.getImage());
  Builder::Pair place = getTexelPlace(s, op, image);
  auto send = [&](Value index) -> Values {
    return s
        .create(opcode, numResults,
                {place[0], place[1], s.add(index, s.info.getFirstImageIndex())},
                desc)
        ->getResults();
  };
  Value index = s.tableIndex(s.info.images, image);
  return image.nonUniform ? Values(s.forEachIndex(index, send)) : send(index);
}

static LogicalResult checkTexel(Selector &s, auto op, mlir::Type type) {
  if (op.getDim() == Dim::Subpass ||
      !op.getImage().template getDefiningOp<nir::ResourceOp>())
    return s.refuse("it names no storage image");
  return hasRegisterFormat(type) ? success() : s.unsupported("64-bit texels");
}

static bool isSigned(ImageFlags flags) {
  return nir::has(flags, ImageFlags::Signed);
}

static LogicalResult selectImageLoad(nir::ImageLoadOp op, Selector &s) {
  if (failed(checkTexel(s, op, op.getType())))
    return failure();
  unsigned count = countUsedElements(op);
  bool isVolatile = nir::has(op.getAccess(), nir::Access::Volatile);
  InstDesc desc = {
      .modifiers = Modifiers().setComponents(count).setRegisterFormat(
          getRegisterFormat(op.getType(), isSigned(op.getFlags()))),
      .reorderable =
          !isVolatile && nir::has(op.getAccess(), nir::Access::Readonly),
      .isVolatile = isVolatile};
  return defineFromRun(s, op,
                       accessTexel(s, op, Opcode::LD_ATTR_TEX,
                                   llvm::divideCeil(count * getWidth(op), 32),
                                   desc));
}

static LogicalResult selectImageStore(nir::ImageStoreOp op, Selector &s) {
  mlir::Type type = op.getValue().getType();
  if (failed(checkTexel(s, op, type)))
    return failure();
  s.info.writesMemory = true;
  Values words = getWords(s, op.getValue(), isSigned(op.getFlags()));
  words.resize(nir::getNumChannels(op.getFormat()), s.imm(0));
  Modifiers format = Modifiers().setRegisterFormat(
      nir::isFloatLike(type)
          ? RegisterFormat::F32
          : getRegisterFormat(s.builder.getI32Type(), isSigned(op.getFlags())));
  Values place = accessTexel(s, op, Opcode::LEA_ATTR_TEX, 3, {format});
  s.message(Opcode::ST_CVT, 0, {place[0], place[1], place[2]}, words,
            format.setComponents(words.size()));
  return success();
}

static LogicalResult selectImageAtomic(nir::ImageAtomicOp op, Selector &s) {
  if (failed(checkTexel(s, op, op.getType())))
    return failure();
  if (getWidth(op) != 32 || (nir::isFloatLike(op.getType()) &&
                             op.getKind() != nir::AtomicKind::Exchange))
    return s.unsupported("this type of atomic on an image");
  Values place =
      accessTexel(s, op, Opcode::LEA_ATTR_TEX, 3,
                  {Modifiers().setRegisterFormat(RegisterFormat::Auto)});
  Value comparator = op.getComparator();
  return s.define(op, s.atomic(op.getKind(), {place[0], place[1]},
                               s.get(op.getValue()),
                               comparator ? s.get(comparator) : Value()));
}

void populateImagePatterns(SelectionPatterns &patterns) {
  patterns.add("select-image-load", selectImageLoad);
  patterns.add("select-image-store", selectImageStore);
  patterns.add("select-image-atomic", selectImageAtomic);
}

} // namespace ir3::bifrost
