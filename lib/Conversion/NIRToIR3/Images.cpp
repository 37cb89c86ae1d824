//===- Images.cpp - Textures, storage images and input attachments --------===//
//
// The sampler takes two runs of registers. The first has the coordinates, the
// depth reference, the layer, the divisor, the sample and the gradients. The
// second has the texel offsets and the level of detail. It knows no 1D
// textures: those are 2D, one texel high.
//
//===----------------------------------------------------------------------===//

#include "Access.h"
#include "Dialect/NIR/Analysis/Layout.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace ir3;
using nir::Dim;
using nir::ImageFlags;
using nir::TexKind;

/// Coordinates, not counting the layer.
static unsigned getRank(Dim dim) {
  if (dim == Dim::Dim1d || dim == Dim::Buffer)
    return 1;
  return dim == Dim::Dim3d || dim == Dim::Cube ? 3 : 2;
}

static Type getTexelType(mlir::Type type, ImageFlags flags, bool half) {
  if (nir::isFloatLike(type))
    return half ? Type::F16 : Type::F32;
  if (nir::has(flags, ImageFlags::Signed))
    return half ? Type::S16 : Type::S32;
  return half ? Type::U16 : Type::U32;
}

static Type getTexelType(mlir::Type type, ImageFlags flags) {
  return getTexelType(type, flags, nir::getBitWidth(type) == 16);
}

Type ir3::getFullTexelType(mlir::Type type, ImageFlags flags) {
  return getTexelType(type, flags, false);
}

static bool isTexel(mlir::Type type) {
  return nir::getBitWidth(type) == 16 || nir::getBitWidth(type) == 32;
}

static InstDesc describeRead(mlir::Type type, ImageFlags flags) {
  return {.fields = {.type = getTexelType(type, flags),
                     .writeMask = llvm::maskTrailingOnes<uint8_t>(
                         nir::getNumElements(type))}};
}

//===----------------------------------------------------------------------===//
// Textures
//===----------------------------------------------------------------------===//

namespace {
/// Gathers the sources of a `nir.tex`. They must all have one size, so they are
/// widened unless all have 16 bits.
class SourceLayout {
public:
  SourceLayout(nir::TexOp op, Selector &s) : s(s) {
    half = s.gpu.hasHalfFloats &&
           llvm::all_of(op->getOperands(), [&](Value operand) {
             return !nir::isData(operand.getType()) ||
                    nir::getBitWidth(operand.getType()) == 16;
           });
  }

  /// The elements of `operand`, which may be absent.
  Values get(Value operand) const {
    if (!operand)
      return {};
    Values elements(s.getAll(operand));
    for (Value &element : elements)
      if (!half)
        element = widenIO(s, element, operand.getType(), /*isSigned=*/true);
    return elements;
  }

  /// Appends `operand`, padded with zeros to two elements.
  void appendPair(Values &run, Value operand) const {
    Values elements = get(operand);
    elements.resize(std::max<size_t>(elements.size(), 2), s.imm(0, half));
    run.append(elements);
  }

  Selector &s;
  bool half;
};
} // namespace

static Opcode getSampleOpcode(nir::TexOp op) {
  constexpr Opcode gathers[] = {Opcode::Gather4r, Opcode::Gather4g,
                                Opcode::Gather4b, Opcode::Gather4a};
  switch (op.getKind()) {
  case TexKind::SampleBias:
    return Opcode::Samb;
  case TexKind::SampleLod:
    return Opcode::Saml;
  case TexKind::SampleGrad:
    return Opcode::Samgq;
  case TexKind::Gather:
    return gathers[op.getComponent() % 4];
  case TexKind::QueryLod:
    return Opcode::Getlod;
  case TexKind::Fetch:
    if (op.getSample())
      return Opcode::Isamm;
    return op.getOffset() ||
                   (op.getLod() && nir::getConstantBits(op.getLod()) != 0u)
               ? Opcode::Isaml
               : Opcode::Isam;
  default:
    return Opcode::Sam;
  }
}

/// The sampler truncates a layer that Vulkan rounds.
static Value roundLayer(Selector &s, Value layer) {
  bool half = getRegister(layer).half;
  if (!s.gpu.arrayIndexAddHalf)
    return layer;
  if (std::optional<uint32_t> bits = getImmediate(layer); bits && !half)
    return s.floatImm(llvm::bit_cast<float>(*bits) + 0.5F);
  return s.alu(Opcode::AddF, {layer, s.floatImm(0.5, half)});
}

/// a3xx counts the texels of every level in those of level 0. The unit of its
/// offsets is unknown, so they are added first.
static void scaleToFirstLevel(Selector &s, TextureSources &sources,
                              unsigned rank) {
  Value level = sources.parameters.pop_back_val();
  for (unsigned axis = 0; axis < rank; ++axis) {
    Value &position = sources.address[axis];
    if (!sources.parameters.empty())
      position = s.add(position, sources.parameters[axis]);
    if (getImmediate(level) != 0u)
      position = s.alu(Opcode::ShlB, {position, level});
  }
  sources.parameters = {level};
}

static TextureSources getSources(nir::TexOp op, Selector &s, Opcode opcode,
                                 bool hasLayer) {
  SourceLayout layout(op, s);
  bool isFetch = op.getKind() == TexKind::Fetch;
  Values coord = layout.get(op.getCoord());
  unsigned rank = getRank(op.getDim());

  TextureSources sources;
  Values &address = sources.address;
  address.assign(coord.begin(), coord.begin() + rank);
  if (rank == 1)
    address.push_back(s.floatImm(isFetch ? 0 : 0.5, layout.half));
  address.append(layout.get(op.getComparator()));
  if (hasLayer)
    address.push_back(isFetch ? coord[rank] : roundLayer(s, coord[rank]));
  address.append(layout.get(op.getProjector()));
  address.append(layout.get(op.getSample()));
  if (opcode == Opcode::Samgq) {
    address.resize(std::max<size_t>(address.size(), 4),
                   s.undef(Register::general(layout.half)));
    layout.appendPair(address, op.getDdx());
    layout.appendPair(address, op.getDdy());
  }

  if (op.getOffset())
    layout.appendPair(sources.parameters, op.getOffset());
  if (opcode == Opcode::Isaml && !op.getLod())
    sources.parameters.push_back(s.imm(0, layout.half));
  else if (opcode != Opcode::Isam && opcode != Opcode::Isamm)
    sources.parameters.append(layout.get(op.getLod()));
  if (opcode == Opcode::Isaml && s.gpu.fetchLevelQuirk)
    scaleToFirstLevel(s, sources, rank);
  return sources;
}

/// What `op` needs and the GPU lacks, or nothing.
static llvm::StringRef findLack(nir::TexOp op, Selector &s) {
  if (!s.gpu.hasGather && op.getKind() == TexKind::Gather)
    return "texture gathers";
  if (!s.gpu.hasGather && op.getKind() == TexKind::QueryLod)
    return "query of the level of detail";
  if (!s.gpu.hasGather && op.getDim() == Dim::Cube &&
      nir::has(op.getFlags(), ImageFlags::Array))
    return "arrays of cubes";
  if (!s.gpu.hasMultisampling && op.getSample())
    return "multisampled textures";
  return {};
}

static LogicalResult selectSample(nir::TexOp op, Selector &s) {
  if (!op.getCoord() || op.getMinLod() || !isTexel(op.getType()) ||
      (op.getProjector() &&
       (!s.gpu.hasProjection || op.getDim() != Dim::Dim2d)))
    return s.refuse("it is a query, or has yet to be lowered");
  if (llvm::StringRef lack = findLack(op, s); !lack.empty())
    return s.unsupported(lack);
  Opcode opcode = getSampleOpcode(op);
  if (opcode == Opcode::Getlod && s.info.stage == Stage::Compute &&
      !s.gpu.hasComputeQuads)
    return s.unsupported("query of the level of detail in a compute shader");
  InstDesc desc = describeRead(op.getType(), op.getFlags());
  desc.fields.is3D = getRank(op.getDim()) == 3;
  desc.fields.array =
      nir::has(op.getFlags(), ImageFlags::Array) && opcode != Opcode::Getlod;
  desc.fields.shadow = bool(op.getComparator());
  desc.fields.projected = bool(op.getProjector());
  desc.fields.hasOffsets =
      op.getOffset() && !(opcode == Opcode::Isaml && s.gpu.fetchLevelQuirk);
  Type resultType = desc.fields.type;
  if (opcode == Opcode::Getlod)
    desc.fields.type = Type::S32;
  if (op.takesDerivatives())
    s.needHelpers(adreno::HelperLanes::Coarse);

  Descriptor texture = getDescriptor(s, op.getTexture());
  Descriptor sampler =
      op.getSampler() ? getDescriptor(s, op.getSampler()) : Descriptor();
  Values texel(emitTexture(s, opcode, desc,
                           getSources(op, s, opcode, desc.fields.array),
                           texture, sampler.slot ? &sampler : nullptr));
  // A level of detail comes in 256ths.
  if (opcode == Opcode::Getlod)
    for (Value &level : texel)
      level = s.alu(Opcode::MulF,
                    {s.cov(level, Type::S32, resultType),
                     s.floatImm(1.0 / 256, adreno::isHalf(resultType))});
  return s.define(op, texel);
}

//===----------------------------------------------------------------------===//
// Queries
//===----------------------------------------------------------------------===//

static Values getStorageImageSize(nir::TexOp op, Selector &s) {
  unsigned count = nir::getNumElements(op.getType());
  Values size(emitSizeQuery(s, getDescriptor(s, op.getTexture()), count));
  // The descriptor of a cube counts faces. This divides 16 bits by 6 exactly.
  if (op.getDim() == Dim::Cube && count == 3)
    size[2] =
        s.alu(Opcode::ShrB,
              {s.alu(Opcode::MullU, {size[2], s.imm(0xaaab)}), s.imm(18)});
  size.truncate(count);
  return size;
}

static Values getTextureSize(nir::TexOp op, Selector &s) {
  InstDesc desc = {.fields = {.writeMask = 0xf}};
  TextureSources sources;
  Opcode opcode = Opcode::Getbuf;
  bool isArray = nir::has(op.getFlags(), ImageFlags::Array);
  if (op.getDim() != Dim::Buffer) {
    opcode = Opcode::Getsize;
    desc.fields.is3D = getRank(op.getDim()) == 3;
    desc.fields.array = isArray;
    sources.address = {op.getLod() ? s.resize(s.get(op.getLod()), false)
                                   : s.imm(0)};
  }
  Values size(
      emitTexture(s, opcode, desc, sources, getDescriptor(s, op.getTexture())));
  if (isArray)
    size[op.getDim() == Dim::Dim1d ? 1 : 2] =
        s.add(size[3], s.gpu.queryCountQuirk);
  size.truncate(nir::getNumElements(op.getType()));
  return size;
}

/// a4xx gathers narrow integers as unorm, and a shader is not told the format.
/// So this samples the centre of each of the four texels instead.
static LogicalResult selectIntegerGather(nir::TexOp op, Selector &s) {
  // Lower than any bias of the sampler could raise above 0.
  constexpr float firstLevel = -1024;
  if (!s.gpu.integerGatherQuirk || op.getKind() != TexKind::Gather ||
      !nir::getElementType(op.getType()).isInteger(32))
    return s.refuse("gather4 is right for it");
  if (op.getDim() != Dim::Dim2d)
    return s.unsupported("gathers from cubes of integers");

  Descriptor texture = getDescriptor(s, op.getTexture());
  Descriptor sampler = getDescriptor(s, op.getSampler());
  SourceLayout layout(op, s);
  Values coord = layout.get(op.getCoord()), offset = layout.get(op.getOffset());
  mlir::ResultRange size =
      emitTexture(s, Opcode::Getsize, {.fields = {.writeMask = 0b11}},
                  {{s.imm(0)}}, texture);
  std::array<Values, 2> centres;
  for (auto [axis, pair] : llvm::enumerate(centres)) {
    Value texels = s.cov(size[axis], Type::U32, Type::F32);
    Value first =
        s.alu(Opcode::FloorF,
              {s.alu(Opcode::MadF32, {coord[axis], texels, s.floatImm(-0.5)})});
    if (!offset.empty())
      first = s.alu(Opcode::AddF,
                    {first, s.cov(offset[axis], Type::S32, Type::F32)});
    Value scale = s.alu(Opcode::Rcp, {texels});
    for (float step : {0.5F, 1.5F})
      pair.push_back(
          s.alu(Opcode::MulF,
                {s.alu(Opcode::AddF, {first, s.floatImm(step)}), scale}));
  }

  InstDesc desc = describeRead(op.getType(), op.getFlags());
  desc.fields.writeMask = 1 << op.getComponent() % 4;
  desc.fields.array = nir::has(op.getFlags(), ImageFlags::Array);
  Values gathered;
  for (auto [x, y] : {std::pair(0, 1), {1, 1}, {1, 0}, {0, 0}}) {
    TextureSources sources = {{centres[0][x], centres[1][y]},
                              {s.floatImm(firstLevel)}};
    if (desc.fields.array)
      sources.address.push_back(roundLayer(s, coord[2]));
    gathered.push_back(
        emitTexture(s, Opcode::Saml, desc, sources, texture, &sampler).back());
  }
  gathered.truncate(nir::getNumElements(op.getType()));
  return s.define(op, gathered);
}

static LogicalResult selectQuery(nir::TexOp op, Selector &s) {
  if (op.getCoord() || !isTexel(op.getType()))
    return s.refuse("it is no query");
  nir::ResourceKind kind =
      llvm::cast<nir::ResourceOp>(op.getTexture().getDefiningOp()).getKind();
  bool isStorage = kind == nir::ResourceKind::StorageImage ||
                   kind == nir::ResourceKind::StorageTexelBuffer;
  Values answer;
  if (op.getKind() == TexKind::QuerySize) {
    answer = isStorage && s.gpu.hasBindless ? getStorageImageSize(op, s)
                                            : getTextureSize(op, s);
  } else if (isStorage) {
    answer = {s.imm(1)};
  } else {
    uint8_t channel = op.getKind() == TexKind::QueryLevels ? 0b0100 : 0b1000;
    Value count =
        emitTexture(s, Opcode::Getinfo, {.fields = {.writeMask = channel}}, {},
                    getDescriptor(s, op.getTexture()))
            .back();
    answer = {s.add(count, s.gpu.queryCountQuirk)};
  }
  for (Value &number : answer)
    number = narrowIO(s, number, op.getType());
  return s.define(op, answer);
}

//===----------------------------------------------------------------------===//
// Storage images and input attachments
//===----------------------------------------------------------------------===//

Values ir3::getCoordinates(Selector &s, Value coord) {
  return llvm::map_to_vector<4>(s.getAll(coord), [&](Value element) {
    return widenIO(s, element, coord.getType(), /*isSigned=*/true);
  });
}

/// Emits a typed ldib.b, or with `data` an stib.b.
template <typename ImageOp>
static LogicalResult accessImage(ImageOp op, Selector &s, mlir::Type type,
                                 ArrayRef<Value> data) {
  if (op.getSample())
    return s.unsupported("multisampled storage images");
  if (!isTexel(type))
    return s.unsupported("64-bit texels");
  Descriptor image = getDescriptor(s, op.getImage());
  Values coord = getCoordinates(s, op.getCoord());
  InstDesc desc = image.describe();
  desc.fields.type = getTexelType(type, op.getFlags());
  desc.fields.count = data.empty() ? nir::getNumElements(type) : data.size();
  desc.fields.dimensions = coord.size();
  desc.fields.typed = true;
  InstOp inst =
      s.emit(data.empty() ? Opcode::LdibB : Opcode::StibB,
             s.getElementRegister(type), data.empty() ? desc.fields.count : 0,
             {{Role::Address, coord},
              {Role::Descriptor, image.slot},
              {Role::Data, data}},
             desc);
  return s.define(op, inst.getDsts());
}

static LogicalResult selectImageLoad(nir::ImageLoadOp op, Selector &s) {
  if (!s.gpu.hasBindless)
    return s.refuse(lacksSets);
  return accessImage(op, s, op.getType(), {});
}

static LogicalResult selectImageStore(nir::ImageStoreOp op, Selector &s) {
  if (!s.gpu.hasBindless)
    return s.refuse(lacksSets);
  Values data(s.getAll(op.getValue()));
  data.resize(nir::getNumChannels(op.getFormat()), s.imm(0, isHalf(data[0])));
  s.info.writesMemory = true;
  return accessImage(op, s, op.getValue().getType(), data);
}

/// Whether the sampler is the only way to load the image of `op`, and the
/// shader writes nothing to that binding. Like Mesa, this trusts that no other
/// binding names the same image.
static bool mustSample(nir::ImageLoadOp op, Selector &s) {
  if (canLoadImage(s.gpu, op.getFormat()) ||
      nir::has(op.getAccess(), nir::Access::Coherent | nir::Access::Volatile))
    return false;
  auto getBinding = [](Value handle) {
    auto resource = llvm::cast<nir::ResourceOp>(handle.getDefiningOp());
    return std::pair(resource.getSet(), resource.getBinding());
  };
  bool isWritten = false;
  s.function.walk([&](Operation *other) {
    llvm::TypeSwitch<Operation *>(other)
        .Case<nir::ImageStoreOp, nir::ImageAtomicOp>([&](auto write) {
          isWritten |=
              getBinding(write.getImage()) == getBinding(op.getImage());
        });
  });
  return !isWritten;
}

/// The texture cache is quicker, but does not see stores.
static LogicalResult selectReadOnlyImage(nir::ImageLoadOp op, Selector &s) {
  InstDesc desc = describeRead(op.getType(), op.getFlags());
  setLoadFlags(desc, op.getAccess());
  if (!(desc.reorderable || mustSample(op, s)) || op.getSample() ||
      !isTexel(op.getType()))
    return s.refuse("the image may be written, or has samples");
  desc.fields.is3D = op.getDim() == Dim::Dim3d;
  desc.fields.array =
      nir::has(op.getFlags(), ImageFlags::Array) || op.getDim() == Dim::Cube;
  TextureSources sources = {getCoordinates(s, op.getCoord())};
  if (getRank(op.getDim()) == 1)
    sources.address.insert(sources.address.begin() + 1, s.imm(0));
  return s.define(op, emitTexture(s, Opcode::Isam, desc, sources,
                                  getDescriptor(s, op.getImage())));
}

static LogicalResult selectAttachmentLoad(nir::ImageLoadOp op, Selector &s) {
  if (op.getDim() != Dim::Subpass || !isTexel(op.getType()))
    return s.refuse("it reads no input attachment");
  if (s.info.stage != Stage::Fragment)
    return s.error("only a fragment shader can read an input attachment");
  InstDesc desc = describeRead(op.getType(), op.getFlags());
  desc.fields.array = true;
  Descriptor attachment = getDescriptor(s, op.getImage());
  if (!attachment.bindless && !adreno::isFloat(desc.fields.type) &&
      !adreno::isSigned(desc.fields.type))
    attachment.slot = s.add(attachment.slot, 1);

  TextureSources sources = {getPixelAndLayer(s)};
  for (auto [coord, offset] :
       llvm::zip(sources.address, getCoordinates(s, op.getCoord())))
    coord = s.add(coord, offset);
  if (op.getSample())
    sources.address.push_back(s.get(op.getSample()));
  return s.define(op,
                  emitTexture(s, op.getSample() ? Opcode::Isamm : Opcode::Isam,
                              desc, sources, attachment));
}

static LogicalResult selectImageAtomic(nir::ImageAtomicOp op, Selector &s) {
  if (!s.gpu.hasBindless)
    return s.refuse(lacksSets);
  if (op.getSample())
    return s.unsupported("multisampled storage images");
  return emitBindlessAtomic(s, op, op.getKind(), op.getValue(),
                            op.getComparator(),
                            getCoordinates(s, op.getCoord()),
                            getDescriptor(s, op.getImage()), /*typed=*/true);
}

void ir3::populateImagePatterns(SelectionPatterns &patterns) {
  patterns.add("select-query", selectQuery);
  patterns.add("select-sample", selectSample);
  patterns.add("select-integer-gather", selectIntegerGather);
  patterns.add("select-image-load", selectImageLoad);
  patterns.add("select-read-only-image", selectReadOnlyImage);
  patterns.add("select-attachment-load", selectAttachmentLoad);
  patterns.add("select-image-store", selectImageStore);
  patterns.add("select-image-atomic", selectImageAtomic);
}
