//===- Images.cpp - Sampling, reading, writing and querying images --------===//

#include "Importer.h"

using namespace ir3::spirv;
using nir::Access;
using nir::Dim;
using nir::ImageFlags;
using nir::TexKind;

namespace {
/// Collects the operands of one instruction, then builds its op.
class ImageAccess {
public:
  ImageAccess(Importer &in, Instruction inst, bool isSparse = false)
      : in(in), b(in.b), inst(inst), isSparse(isSparse) {}

  void sample(bool hasComparator, bool isProjective);
  void gather(bool hasComparator);
  void fetch();
  void query(TexKind queryKind);
  void read();
  void write();
  Value atomic(nir::AtomicKind atomicKind, Value value, Value compared);

private:
  void readImage(Id id, bool needsSampler = false);
  void readImageType(const ValueType &type);
  Scalars readVector(Id id, ScalarClass wanted, unsigned length);
  void readTexelCoordinate(Id id);
  void readOperands(unsigned word);
  void readOffsets(Id id);
  Value widen(Value value);
  unsigned getNumDimensions() const;
  unsigned getNumCoordinates() const {
    return getNumDimensions() + nir::has(flags, ImageFlags::Array);
  }
  const ValueType &getTexelType();
  void defineTexel(Scalars texel);
  Value emitTex(mlir::Type type);
  Access getAccess();

  Importer &in;
  BodyBuilder &b;
  Instruction inst;
  /// The result is a residency code and then the texel.
  bool isSparse;

  TexKind kind = TexKind::Sample;
  Dim dim = Dim::Dim2d;
  ImageFlags flags = ImageFlags::None;
  nir::ImageFormat format = nir::ImageFormat::Unknown;
  Access access = Access::None;
  uint32_t component = 0;
  Value image, sampler, coord, projector, comparator, lod, ddx, ddy, offset,
      sampleIndex;
  /// One for each texel of a gather.
  Scalars gatherOffsets;
};
} // namespace

void ImageAccess::readImageType(const ValueType &type) {
  Instruction definition = in.binary.getDefinition(type.id);
  constexpr std::optional<Dim> dims[] = {Dim::Dim1d,  Dim::Dim2d,   Dim::Dim3d,
                                         Dim::Cube,   std::nullopt, Dim::Buffer,
                                         Dim::Subpass};
  std::optional<Dim> known =
      definition[3] < std::size(dims) ? dims[definition[3]] : std::nullopt;
  if (!known)
    in.binary.refuse("image dimensionality " + Twine(definition[3]));
  dim = known.value_or(Dim::Dim2d);
  if (definition[5])
    flags |= ImageFlags::Array;
  if (definition[6])
    flags |= ImageFlags::Multisampled;
  in.check(!definition[5] || (dim != Dim::Dim3d && dim != Dim::Buffer),
           "a 3D or buffer image cannot be an array");
  in.check(!definition[6] || dim == Dim::Dim2d || dim == Dim::Subpass,
           "only a 2D image can be multisampled");
  if (type.element->isSigned)
    flags |= ImageFlags::Signed;
  if (in.check(definition[8] <= nir::getMaxEnumValForImageFormat(),
               "the image's format is unknown"))
    format = nir::ImageFormat(definition[8]);
}

void ImageAccess::readImage(Id id, bool needsSampler) {
  const ValueType &type = in.getTypeOf(id);
  bool isSampled = type.kind == ValueType::SampledImage;
  if (!isSampled && (needsSampler || type.kind != ValueType::Image))
    return in.binary.fail(in.binary.describe(id) + " is not " +
                          (needsSampler ? "a sampled image" : "an image"));
  readImageType(isSampled ? *type.element : type);
  ArrayRef<Value> handles = in.getParts(id);
  image = b.use(handles[0]);
  if (!needsSampler)
    return;
  sampler = b.use(handles[1]);
  in.check(dim != Dim::Buffer && dim != Dim::Subpass &&
               !nir::has(flags, ImageFlags::Multisampled),
           "this kind of image cannot be sampled");
}

unsigned ImageAccess::getNumDimensions() const {
  if (dim == Dim::Dim1d || dim == Dim::Buffer)
    return 1;
  return dim == Dim::Dim3d || dim == Dim::Cube ? 3 : 2;
}

Value ImageAccess::widen(Value value) {
  return nir::isFloatLike(value.getType()) ? b.f2f(value, 32)
                                           : b.sext(value, 32);
}

/// The first `length` elements; a coordinate may have more than it needs.
Scalars ImageAccess::readVector(Id id, ScalarClass wanted, unsigned length) {
  Scalars elements = in.get(id, wanted);
  in.check(elements.size() >= length, "a coordinate has too few components");
  elements.resize(length, elements[0]);
  for (Value &element : elements)
    element = widen(element);
  return elements;
}

void ImageAccess::readTexelCoordinate(Id id) {
  coord =
      b.vec(readVector(id, Ints, dim == Dim::Cube ? 3 : getNumCoordinates()));
}

void ImageAccess::readOffsets(Id id) {
  const ValueType &type = in.getTypeOf(id);
  if (!in.check(kind == TexKind::Gather && getNumDimensions() == 2 &&
                    type.kind == ValueType::Array && type.length == 4 &&
                    type.element->is(Ints) && type.numScalars == 8,
                "only a 2D gather takes four offsets, of two integers each"))
    return;
  ArrayRef<Value> parts = in.getParts(id);
  for (unsigned first = 0; first < parts.size(); first += 2)
    gatherOffsets.push_back(
        b.vec({widen(b.use(parts[first])), widen(b.use(parts[first + 1]))}));
}

void ImageAccess::readOperands(unsigned word) {
  using Mask = spv::ImageOperandsMask;
  uint32_t mask = word < inst.size() ? inst[word++] : 0;
  auto take = [&](Mask bit) {
    return std::exchange(mask, mask & ~uint32_t(bit)) & uint32_t(bit);
  };
  auto becomes = [&](TexKind explicitKind) {
    in.check(kind == TexKind::Sample && sampler,
             "a bias, a level or gradients do not fit this instruction");
    kind = explicitKind;
  };
  auto next = [&](ScalarClass wanted, unsigned length) {
    return b.vec(readVector(inst[word++], wanted, length));
  };

  if (take(Mask::Bias)) {
    becomes(TexKind::SampleBias);
    lod = next(Floats, 1);
  }
  if (take(Mask::Lod)) {
    if (kind != TexKind::Fetch)
      becomes(TexKind::SampleLod);
    lod = next(kind == TexKind::Fetch ? Ints : Floats, 1);
  }
  if (take(Mask::Grad)) {
    becomes(TexKind::SampleGrad);
    ddx = next(Floats, getNumDimensions());
    ddy = next(Floats, getNumDimensions());
  }
  for (Mask bit : {Mask::ConstOffset, Mask::Offset})
    if (take(bit) && in.check(dim != Dim::Cube, "a cube takes no offset"))
      offset = next(Ints, getNumDimensions());
  if (take(Mask::ConstOffsets))
    readOffsets(inst[word++]);
  if (take(Mask::Sample))
    sampleIndex = next(Ints, 1);
  in.check(bool(sampleIndex) == nir::has(flags, ImageFlags::Multisampled),
           "a sample number is for multisampled images, which need one");
  if (take(Mask::MinLod))
    in.require(Capability::MinLod);

  word += take(Mask::MakeTexelAvailable) != 0;
  word += take(Mask::MakeTexelVisible) != 0;
  if (take(Mask::NonPrivateTexel))
    access |= Access::Coherent;
  if (take(Mask::VolatileTexel))
    access |= Access::Volatile | Access::Coherent;
  if (take(Mask::SignExtend))
    flags |= ImageFlags::Signed;
  if (take(Mask::ZeroExtend))
    flags &= ~ImageFlags::Signed;
  if (take(Mask::Nontemporal))
    access |= Access::Nontemporal;
  if (take(Mask::Offsets))
    readOffsets(inst[word++]);
  if (mask)
    in.binary.refuse("image operands 0x" + Twine::utohexstr(mask));
}

const ValueType &ImageAccess::getTexelType() {
  const ValueType *result = &in.getType(inst[1]);
  if (isSparse &&
      in.check(result->members.size() == 2 &&
                   result->members[0].type->kind == ValueType::Scalar &&
                   result->members[0].type->scalar == in.i32,
               "the result must be a residency code and a texel"))
    result = result->members[1].type;
  const ValueType &type = in.expect(*result, Numbers);
  if (type.getBitWidth() == 64)
    in.require(Capability::Int64ImageEXT);
  in.check(type.getBitWidth() >= 16, "a texel cannot have 8-bit components");
  if (nir::has(b.flags, nir::AluFlags::Relaxed))
    flags |= ImageFlags::Relaxed;
  if (type.is(Floats))
    flags &= ~ImageFlags::Signed;
  return type;
}

void ImageAccess::defineTexel(Scalars texel) {
  if (isSparse)
    texel.insert(texel.begin(), b.i32(0));
  in.define(inst, texel);
}

Value ImageAccess::emitTex(mlir::Type type) {
  if (in.failed())
    return b.undef(type);
  return nir::TexOp::create(b, type, kind, dim, image, sampler, coord,
                            projector, comparator, lod, /*minLod=*/Value(), ddx,
                            ddy, offset, sampleIndex, flags, component);
}

static mlir::Type getNirType(const ValueType &type) {
  return nir::getVectorOf(type.scalar, type.numScalars);
}

void ImageAccess::sample(bool hasComparator, bool isProjective) {
  readImage(inst[3], /*needsSampler=*/true);
  Scalars coordinates =
      readVector(inst[4], Floats, getNumCoordinates() + isProjective);
  if (isProjective)
    projector = coordinates.pop_back_val();
  coord = b.vec(coordinates);
  if (hasComparator)
    comparator = readVector(inst[5], Floats, 1)[0];
  readOperands(5 + hasComparator);

  // A stage without derivatives samples the base level.
  bool hasDerivatives = in.info.stage == nir::Stage::Fragment ||
                        in.info.derivativeGroup != nir::DerivativeGroup::None;
  if (!hasDerivatives &&
      (kind == TexKind::Sample || kind == TexKind::SampleBias)) {
    kind = TexKind::SampleLod;
    lod = lod ? lod : b.f32(0);
  }
  defineTexel(b.elements(emitTex(getNirType(getTexelType()))));
}

void ImageAccess::gather(bool hasComparator) {
  kind = TexKind::Gather;
  readImage(inst[3], /*needsSampler=*/true);
  in.check(dim == Dim::Dim2d || dim == Dim::Cube,
           "only a 2D or cube image can be gathered from");
  coord = b.vec(readVector(inst[4], Floats, getNumCoordinates()));
  if (hasComparator)
    comparator = readVector(inst[5], Floats, 1)[0];
  else
    component = in.getConstant(inst[5]) % 4;
  readOperands(6);
  mlir::Type type = nir::getVectorOf(getTexelType().scalar, 4);
  if (gatherOffsets.empty())
    return defineTexel(b.elements(emitTex(type)));

  // The texel at the offset itself is the last of its four.
  Scalars texels;
  for (Value each : gatherOffsets) {
    offset = each;
    texels.push_back(b.extract(emitTex(type), 3));
  }
  defineTexel(texels);
}

void ImageAccess::fetch() {
  kind = TexKind::Fetch;
  readImage(inst[3]);
  in.check(dim != Dim::Cube && dim != Dim::Subpass,
           "this kind of image cannot be fetched from");
  readTexelCoordinate(inst[4]);
  readOperands(5);
  if (dim == Dim::Buffer || sampleIndex)
    lod = {};
  else if (!lod)
    lod = b.i32(0);
  defineTexel(b.elements(emitTex(getNirType(getTexelType()))));
}

void ImageAccess::query(TexKind queryKind) {
  kind = queryKind;
  readImage(inst[3], /*needsSampler=*/kind == TexKind::QueryLod);
  flags &= ~ImageFlags::Signed;
  unsigned length = 1;
  if (kind == TexKind::QueryLod) {
    // The layer has no bearing on the level, and is not given.
    coord = b.vec(readVector(inst[4], Floats, getNumDimensions()));
    length = 2;
  } else if (kind == TexKind::QuerySize) {
    if (inst.opcode() == Op::OpImageQuerySizeLod)
      lod = readVector(inst[4], Ints, 1)[0];
    length = getNumCoordinates() - (dim == Dim::Cube);
  }

  bool isFloat = kind == TexKind::QueryLod;
  const ValueType &type = in.getResultType(inst, isFloat ? Floats : Ints);
  Scalars result =
      b.elements(emitTex(nir::getVectorOf(isFloat ? in.f32 : in.i32, length)));
  for (Value &value : result)
    value = isFloat ? b.f2f(value, type.getBitWidth())
                    : b.zext(value, type.getBitWidth());
  in.define(inst, result);
}

Access ImageAccess::getAccess() {
  auto resource = image.getDefiningOp<nir::ResourceOp>();
  Access all = access | (resource ? getResourceAccess(in, resource.getSet(),
                                                      resource.getBinding())
                                  : Access::Coherent);
  return nir::has(all, Access::Coherent) ? all & ~Access::Readonly : all;
}

void ImageAccess::read() {
  readImage(inst[3]);
  readTexelCoordinate(inst[4]);
  readOperands(5);
  in.check(!offset, "a storage image takes no offset");
  mlir::Type type = getNirType(getTexelType());
  if (in.failed())
    return;
  if (dim == Dim::Subpass)
    access |= Access::Readonly;
  defineTexel(b.elements(nir::ImageLoadOp::create(
      b, type, dim, image, coord, sampleIndex, flags, format, getAccess())));
}

void ImageAccess::write() {
  readImage(inst[1]);
  readTexelCoordinate(inst[2]);
  Scalars texel = in.get(inst[3], Numbers);
  readOperands(4);
  in.check(!offset && dim != Dim::Subpass,
           "only a storage image can be written, and without an offset");
  unsigned width = nir::getBitWidth(texel[0].getType());
  in.check(width == 16 || width == 32,
           "a texel must have 16- or 32-bit components");
  if (!in.failed())
    nir::ImageStoreOp::create(b, b.vec(texel), dim, image, coord, sampleIndex,
                              flags, format, getAccess() & ~Access::Readonly);
}

Value ImageAccess::atomic(nir::AtomicKind atomicKind, Value value,
                          Value compared) {
  Pointer pointer = in.getPointer(inst[3]);
  pointer.isNonUniform |=
      in.binary.getDecorations(inst[2]).has(Decoration::NonUniform);
  if (!in.check(pointer.type->kind == ValueType::Image,
                "a texel pointer must point into an image"))
    return value;
  readImageType(*pointer.type);
  Scalars handles = load(in, pointer);
  readTexelCoordinate(inst[4]);
  if (nir::has(flags, ImageFlags::Multisampled))
    sampleIndex = in.getIndex(inst[5]);
  if (value.getType() != in.i32)
    in.require(Capability::Int64ImageEXT);
  in.check(dim != Dim::Subpass, "an input attachment cannot be written");
  if (in.failed())
    return value;
  image = b.use(handles[0]);
  return nir::ImageAtomicOp::create(
      b, value.getType(), atomicKind, value, compared, dim, image, coord,
      sampleIndex, flags, format, getAccess() & ~Access::Readonly);
}

Value ir3::spirv::emitTexelAtomic(Importer &in, Instruction texel,
                                  nir::AtomicKind kind, Value value,
                                  Value comparator) {
  return ImageAccess(in, texel).atomic(kind, value, comparator);
}

/// The instruction that does the same as a sparse one but for the residency
/// code; any other stays itself.
static Op getDenseOpcode(Op opcode) {
  if (opcode == Op::OpImageSparseRead)
    return Op::OpImageRead;
  if (opcode < Op::OpImageSparseSampleImplicitLod ||
      opcode > Op::OpImageSparseDrefGather)
    return opcode;
  return Op(unsigned(opcode) - unsigned(Op::OpImageSparseSampleImplicitLod) +
            unsigned(Op::OpImageSampleImplicitLod));
}

bool ir3::spirv::importImage(Importer &in, Instruction inst) {
  Op opcode = getDenseOpcode(inst.opcode());
  bool isSparse = opcode != inst.opcode();
  if (isSparse || opcode == Op::OpImageSparseTexelsResident)
    in.require(Capability::SparseResidency);
  ImageAccess access(in, inst, isSparse);
  if (opcode >= Op::OpImageSampleImplicitLod &&
      opcode <= Op::OpImageSampleProjDrefExplicitLod) {
    // The opcodes count through implicit or explicit, Dref, and Proj.
    unsigned number = unsigned(opcode) - unsigned(Op::OpImageSampleImplicitLod);
    access.sample(number & 2, number & 4);
    return true;
  }
  switch (opcode) {
  case Op::OpImageFetch:
    access.fetch();
    return true;
  case Op::OpImageGather:
  case Op::OpImageDrefGather:
    access.gather(opcode == Op::OpImageDrefGather);
    return true;
  case Op::OpImageRead:
    access.read();
    return true;
  case Op::OpImageSparseTexelsResident:
    in.define(inst, in.b.boolean(true));
    return true;
  case Op::OpImageWrite:
    access.write();
    return true;
  case Op::OpImageQuerySize:
  case Op::OpImageQuerySizeLod:
    access.query(TexKind::QuerySize);
    return true;
  case Op::OpImageQueryLod:
    access.query(TexKind::QueryLod);
    return true;
  case Op::OpImageQueryLevels:
    access.query(TexKind::QueryLevels);
    return true;
  case Op::OpImageQuerySamples:
    access.query(TexKind::QuerySamples);
    return true;
  default:
    return false;
  }
}
