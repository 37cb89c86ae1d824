//===- Images.cpp - A kernel's images -------------------------------------===//
//
// An image that is only read is a texture, and any other a storage image. Its
// value is the handle, the channel order and the data type; a sampled image
// adds the sampler.
//
//===----------------------------------------------------------------------===//

#include "Unit.h"

using namespace ir3::spirv;
using nir::Dim;
using nir::ImageFlags;
using nir::ResourceKind;
using nir::TexKind;

namespace {

struct Image {
  Value handle, order, dataType, sampler;
  Dim dim = Dim::Dim2d;
  ImageFlags flags = ImageFlags::None;
  bool isTexture = true;

  unsigned getNumCoordinates() const {
    return (dim == Dim::Dim3d   ? 3
            : dim == Dim::Dim2d ? 2
                                : 1) +
           nir::has(flags, ImageFlags::Array);
  }
};

} // namespace

static Image describe(Unit &unit, const ValueType &type) {
  Image image;
  if (!unit.in.check(unit.getOpcode(type) == Op::OpTypeImage,
                     "expected an image"))
    return image;
  Instruction inst = unit.binary.getDefinition(type.id);
  switch (spv::Dim(inst[3])) {
  case spv::Dim::Dim1D:
    image.dim = Dim::Dim1d;
    break;
  case spv::Dim::Dim2D:
    break;
  case spv::Dim::Dim3D:
    image.dim = Dim::Dim3d;
    break;
  case spv::Dim::Buffer:
    image.dim = Dim::Buffer;
    break;
  default:
    unit.binary.refuse("image dimensionality " + Twine(inst[3]));
  }
  if (inst[5] && unit.in.check(image.dim <= Dim::Dim2d,
                               "a 3D or buffer image cannot be an array"))
    image.flags |= ImageFlags::Array;
  if (inst[6])
    unit.binary.refuse("multisampled image in a kernel");
  image.isTexture =
      inst.size() < 10 || inst[9] == uint32_t(spv::AccessQualifier::ReadOnly);
  return image;
}

ResourceKind ir3::spirv::getImageKind(Unit &unit, const ValueType &type) {
  Image image = describe(unit, type);
  if (image.dim == Dim::Buffer)
    return image.isTexture ? ResourceKind::UniformTexelBuffer
                           : ResourceKind::StorageTexelBuffer;
  return image.isTexture ? ResourceKind::SampledImage
                         : ResourceKind::StorageImage;
}

static Image getImage(Unit &unit, Id id) {
  const ValueType &type = unit.in.getTypeOf(id);
  bool isSampled = unit.getOpcode(type) == Op::OpTypeSampledImage;
  Image image = describe(unit, isSampled ? type.getPart(0) : type);
  if (unit.in.failed())
    return image;
  ArrayRef<Value> parts = unit.in.getParts(id);
  image.handle = parts[0];
  image.order = parts[1];
  image.dataType = parts[2];
  image.sampler = isSampled ? parts[3] : Value();
  return image;
}

/// Floats for a sampler, and otherwise integers.
static Value getCoordinate(Unit &unit, const Image &image, Id id) {
  BodyBuilder &b = unit.b;
  Scalars given = unit.in.get(id, image.sampler ? Numbers : Ints);
  unit.in.check(given.size() >= image.getNumCoordinates(),
                "a coordinate has too few components");
  given.resize(image.getNumCoordinates(), given[0]);
  for (Value &x : given)
    x = !image.sampler                  ? b.sext(x, 32)
        : nir::isFloatLike(x.getType()) ? b.f2f(x, 32)
                                        : b.i2f(x, 32);
  return b.vec(given);
}

static Value emitTex(BodyBuilder &b, mlir::Type type, TexKind kind,
                     const Image &image, Value coordinate, Value lod) {
  return nir::TexOp::create(b, type, kind, image.dim, image.handle,
                            coordinate ? image.sampler : Value(), coordinate,
                            {}, {}, lod, {}, {}, {}, {}, {}, image.flags, 0);
}

void ir3::spirv::importImageRead(Unit &unit, Instruction inst, Id id,
                                 Id sampler, Id coordinate, bool isSigned) {
  Importer &in = unit.in;
  BodyBuilder &b = unit.b;
  Image image = getImage(unit, id);
  if (sampler)
    image.sampler = in.getScalar(sampler, b.getType<nir::HandleType>());
  Value at = getCoordinate(unit, image, coordinate);
  const ValueType &type = in.getResultType(inst, Numbers);
  in.check(type.numScalars <= 4, "a texel has at most four components");
  in.check(!image.sampler || (image.isTexture && image.dim != Dim::Buffer),
           "this kind of image cannot be sampled");
  if (in.failed())
    return;

  if (isSigned && type.is(Ints))
    image.flags |= ImageFlags::Signed;
  mlir::Type wide =
      nir::getVectorOf(type.is(Floats) ? in.f32 : in.i32, type.numScalars);
  Value texel;
  if (image.sampler)
    texel = emitTex(b, wide, TexKind::SampleLod, image, at, b.f32(0));
  else if (image.isTexture)
    texel = emitTex(b, wide, TexKind::Fetch, image, at,
                    image.dim == Dim::Buffer ? Value() : b.i32(0));
  else
    texel = nir::ImageLoadOp::create(b, wide, image.dim, image.handle, at, {},
                                     image.flags);
  in.defineEach(inst, type, [&](unsigned index) {
    Value x = b.extract(texel, index);
    return type.is(Floats) ? b.f2f(x, type.getBitWidth())
                           : b.zext(x, type.getBitWidth());
  });
}

void ir3::spirv::importImageWrite(Unit &unit, Id id, Id coordinate, Id texel,
                                  bool isSigned) {
  BodyBuilder &b = unit.b;
  Image image = getImage(unit, id);
  Value at = getCoordinate(unit, image, coordinate);
  Scalars channels = unit.in.get(texel, Numbers);
  unit.in.check(!image.isTexture, "the image may only be read");
  unit.in.check(channels.size() <= 4, "a texel has at most four components");
  if (unit.in.failed())
    return;
  bool isFloat = nir::isFloatLike(channels[0].getType());
  if (isSigned && !isFloat)
    image.flags |= ImageFlags::Signed;
  for (Value &x : channels)
    x = isFloat ? b.f2f(x, 32) : isSigned ? b.sext(x, 32) : b.zext(x, 32);
  nir::ImageStoreOp::create(b, b.vec(channels), image.dim, image.handle, at, {},
                            image.flags);
}

/// Returns whether the image operands at `word` make integers signed.
static bool readOperands(Importer &in, Instruction inst, unsigned word) {
  using Mask = spv::ImageOperandsMask;
  uint32_t mask = word < inst.size() ? inst[word] : 0;
  if (mask & uint32_t(Mask::Lod) &&
      nir::getConstantBits(in.get(inst[word + 1], Numbers, 1)[0]) != 0)
    in.binary.refuse("level of an image in a kernel (cl_khr_mipmap_image)");
  if (uint32_t others = mask & ~uint32_t(Mask::Lod | Mask::SignExtend |
                                         Mask::ZeroExtend | Mask::Nontemporal))
    in.binary.refuse("image operands 0x" + Twine::utohexstr(others));
  return mask & uint32_t(Mask::SignExtend);
}

void ir3::spirv::importImageFormat(Unit &unit, Instruction inst, Id id,
                                   bool wantsOrder) {
  constexpr uint32_t firstOrder = 0x10b0, firstDataType = 0x10d0;
  Image image = getImage(unit, id);
  if (!unit.in.failed())
    unit.in.define(inst, wantsOrder
                             ? unit.b.iadd(image.order, firstOrder)
                             : unit.b.iadd(image.dataType, firstDataType));
}

static void importQuery(Unit &unit, Instruction inst) {
  Importer &in = unit.in;
  BodyBuilder &b = unit.b;
  Image image = getImage(unit, inst[3]);
  const ValueType &type = in.getResultType(inst, Ints);
  if (in.failed())
    return;
  Scalars values = {inst.opcode() == Op::OpImageQueryOrder ? image.order
                                                           : image.dataType};
  if (inst.opcode() == Op::OpImageQuerySize ||
      inst.opcode() == Op::OpImageQuerySizeLod)
    values = b.elements(emitTex(
        b, nir::getVectorOf(in.i32, image.getNumCoordinates()),
        TexKind::QuerySize, image, {},
        image.isTexture && image.dim != Dim::Buffer ? b.i32(0) : Value()));
  values.resize(type.numScalars, b.i32(0));
  in.defineEach(inst, type, [&](unsigned index) {
    return b.zext(values[index], type.getBitWidth());
  });
}

bool ir3::spirv::importKernelImage(Unit &unit, Instruction inst) {
  Importer &in = unit.in;
  switch (inst.opcode()) {
  case Op::OpImageSampleExplicitLod:
  case Op::OpImageRead:
    importImageRead(unit, inst, inst[3], 0, inst[4], readOperands(in, inst, 5));
    return true;
  case Op::OpImageWrite:
    importImageWrite(unit, inst[1], inst[2], inst[3],
                     readOperands(in, inst, 4));
    return true;
  case Op::OpImage:
    in.defineKept(inst, in.getParts(inst[3]).take_front(3));
    return true;
  case Op::OpImageQuerySize:
  case Op::OpImageQuerySizeLod:
  case Op::OpImageQueryFormat:
  case Op::OpImageQueryOrder:
    importQuery(unit, inst);
    return true;
  default:
    return false;
  }
}
