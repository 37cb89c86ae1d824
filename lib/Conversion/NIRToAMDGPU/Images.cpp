//===- Images.cpp - Textures and storage images as intrinsics -------------===//
//
// An intrinsic's name spells out its operands, as in `image.sample.c.l.o.2d`.
// Texels move as 32-bit floats. Images are taken to have no FMASK.
//
//===----------------------------------------------------------------------===//

#include "Shader.h"

using namespace ir3::amd;
using nir::Dim;
using nir::ImageFlags;
using nir::TexKind;
using Values = SmallVector<Value, 4>;

namespace {
/// An image as the hardware sees it.
struct Shape {
  template <typename OpT>
  Shape(OpT op, const Target &target)
      : dim(op.getDim() == Dim::Subpass ? Dim::Dim2d : op.getDim()),
        isArray(nir::has(op.getFlags(), ImageFlags::Array)),
        isMultisampled(nir::has(op.getFlags(), ImageFlags::Multisampled)),
        isPadded(dim == Dim::Dim1d && target.generation == 9) {}

  std::string getSuffix() const {
    if (dim == Dim::Cube || dim == Dim::Dim3d)
      return dim == Dim::Cube ? ".cube" : ".3d";
    return std::string(dim == Dim::Dim1d && !isPadded ? ".1d" : ".2d") +
           (isArray ? "array" : "") + (isMultisampled ? "msaa" : "");
  }

  Values pad(Values values, Value y) const {
    if (isPadded)
      values.insert(values.begin() + 1, y);
    return values;
  }

  Dim dim;
  bool isArray, isMultisampled;
  /// gfx9 keeps a 1D image as one row of a 2D image.
  bool isPadded;
};
} // namespace

static Type getTexelType(Builder &b, Type like) {
  return nir::getVectorOf(b.getF32Type(), nir::getNumElements(like));
}

static Value getChannelMask(Builder &b, Type type) {
  return b.i32(llvm::maskTrailingOnes<uint32_t>(nir::getNumElements(type)));
}

static Value getCachePolicy(Builder &b, nir::Access access,
                            const Target &target) {
  constexpr unsigned glc = 1, dlc = 4;
  if (!nir::has(access, nir::Access::Coherent | nir::Access::Volatile))
    return b.i32(0);
  return b.i32(target.generation == 10 ? glc | dlc : glc);
}

/// The arguments from the descriptor on.
static void addTail(Builder &b, SmallVector<Value> &arguments,
                    const Shape &shape, Value descriptor,
                    ArrayRef<Value> coords, Value cachePolicy) {
  Value zero = b.i32(0);
  if (shape.dim == Dim::Buffer)
    return arguments.append({descriptor, coords[0], zero, zero, cachePolicy});
  llvm::append_range(arguments, coords);
  arguments.append({descriptor, /*reportsFailure=*/zero, cachePolicy});
}

static Value loadTexel(Builder &b, const Shape &shape, Type type,
                       Value descriptor, Values coords, Value level,
                       Value cachePolicy) {
  SmallVector<Value> arguments;
  std::string name = "struct.buffer.load.format";
  if (shape.dim != Dim::Buffer) {
    bool hasLevel =
        level && !shape.isMultisampled && nir::getConstantBits(level) != 0;
    if (hasLevel)
      coords.push_back(b.zext(level, 32));
    name = (hasLevel ? "image.load.mip" : "image.load") + shape.getSuffix();
    arguments.push_back(getChannelMask(b, type));
  }
  addTail(b, arguments, shape, descriptor, coords, cachePolicy);
  return narrow(b, amdgcn(b, name, getTexelType(b, type), arguments), type);
}

template <typename OpT>
static Values getTexelCoords(Builder &b, const Shape &shape, OpT op,
                             Values offset = {}) {
  Values coords = b.elements(b.sext(op.getCoord(), 32));
  for (auto [x, step] : llvm::zip(coords, offset))
    x = b.iadd(x, step);
  if (op.getSample())
    coords.push_back(op.getSample());
  else if (shape.isMultisampled)
    coords.push_back(b.i32(0));
  return shape.pad(coords, b.i32(0));
}

//===----------------------------------------------------------------------===//
// Sampling
//===----------------------------------------------------------------------===//

/// Turns a direction into a place in [1, 2] on a face, and its gradients too.
static Values projectOnCube(Builder &b, Values coords,
                            llvm::MutableArrayRef<Values> gradients) {
  auto ask = [&](StringRef name) {
    return amdgcn(b, name, b.getF32Type(), ArrayRef(coords).take_front(3));
  };
  // The major coordinate comes doubled.
  Value scale = b.frcp(b.fabs(ask("cubema"))), face = ask("cubeid");
  Value s = b.fmul(ask("cubesc"), scale), t = b.fmul(ask("cubetc"), scale);
  for (Values &d : gradients) {
    Value isZ = b.fge(face, 4), isX = b.flt(face, 2);
    auto choose = [&](Value x, Value y, Value z) {
      return b.select(isZ, z, b.select(isX, x, y));
    };
    Value sign = b.select(b.flt(choose(coords[0], coords[1], coords[2]), 0),
                          b.f32(-1), 1);
    Value ds = choose(b.fneg(b.fmul(sign, d[2])), d[0], b.fmul(sign, d[0]));
    Value dt = choose(b.fneg(d[1]), b.fmul(sign, d[2]), b.fneg(d[1]));
    Value dMajor = b.fmul(b.fmul(choose(d[0], d[1], d[2]), sign), -2);
    d = {b.fmul(b.ffma(s, dMajor, ds), scale),
         b.fmul(b.ffma(t, dMajor, dt), scale)};
  }
  if (coords.size() == 4)
    face = b.ffma(b.fmax(coords[3], 0), 8, face);
  return {b.fadd(s, 1.5), b.fadd(t, 1.5), face};
}

static Value packOffset(Builder &b, Value offset) {
  Value packed = b.i32(0);
  for (auto [axis, step] : llvm::enumerate(b.elements(b.sext(offset, 32))))
    packed = b.ior(packed, b.ishl(b.iand(step, 63), 8 * axis));
  return packed;
}

static Value sample(Builder &b, Shader &shader, nir::TexOp op) {
  Shape shape(op, shader.target);
  TexKind kind = op.getKind();
  auto asFloats = [&](Value value) { return b.elements(b.f2f(value, 32)); };
  Values coords = asFloats(op.getCoord());
  shape.isArray &= kind != TexKind::QueryLod;
  if (shape.isArray)
    coords.back() = b.froundEven(coords.back());
  SmallVector<Values, 2> gradients;
  if (kind == TexKind::SampleGrad)
    for (Value gradient : {op.getDdx(), op.getDdy()})
      gradients.push_back(shape.pad(asFloats(gradient), b.f32(0)));
  coords = shape.dim == Dim::Cube ? projectOnCube(b, coords, gradients)
                                  : shape.pad(coords, b.f32(0.5));

  bool gathers = kind == TexKind::Gather;
  Value bias = kind == TexKind::SampleBias ? op.getLod() : Value();
  Value level = bias || (op.getLod() && nir::getConstantBits(op.getLod()) == 0)
                    ? Value()
                    : op.getLod();
  SmallVector<Value> arguments = {
      !gathers ? getChannelMask(b, op.getType())
               : b.i32(op.getComparator() ? 1 : 1 << op.getComponent())};
  auto addFloat = [&](Value value) {
    if (value)
      arguments.push_back(b.f2f(value, 32));
  };
  if (op.getOffset())
    arguments.push_back(packOffset(b, op.getOffset()));
  addFloat(bias);
  addFloat(op.getComparator());
  for (const Values &gradient : gradients)
    llvm::append_range(arguments, gradient);
  llvm::append_range(arguments, coords);
  addFloat(level);
  addFloat(op.getMinLod());
  arguments.append({shader.loadDescriptor(b, op.getTexture()),
                    shader.loadDescriptor(b, op.getSampler()),
                    /*isUnnormalized=*/b.boolean(false),
                    /*reportsFailure=*/b.i32(0),
                    /*cachePolicy=*/b.i32(0)});

  std::string name = gathers                     ? "image.gather4"
                     : kind == TexKind::QueryLod ? "image.getlod"
                                                 : "image.sample";
  const std::pair<bool, StringRef> parts[] = {
      {bool(op.getComparator()), ".c"},
      {bool(bias), ".b"},
      {!gradients.empty(), ".d"},
      {bool(level), ".l"},
      {!level && (gathers || kind == TexKind::SampleLod), ".lz"},
      {bool(op.getMinLod()), ".cl"},
      {bool(op.getOffset()), ".o"}};
  for (auto [isPresent, part] : parts)
    name += isPresent ? part : "";
  unsigned count = nir::getNumElements(op.getType());
  Values texel = b.elements(
      amdgcn(b, name + shape.getSuffix(),
             nir::getVectorOf(b.getF32Type(), gathers ? 4 : count), arguments));
  return narrow(b, b.vec(ArrayRef(texel).take_front(count)), op.getType());
}

static Values query(Builder &b, const Shape &shape, nir::TexOp op,
                    Value descriptor) {
  if (op.getKind() == TexKind::QuerySamples)
    return {b.ishl(1, b.ubfe(b.extract(descriptor, 3), 16, 4))};
  if (shape.dim == Dim::Buffer)
    return {b.extract(descriptor, 2)};
  SmallVector<Value> arguments = {b.i32(0xf)};
  addTail(b, arguments, shape, descriptor,
          op.getLod() ? b.zext(op.getLod(), 32) : b.i32(0), b.i32(0));
  Values sizes = b.elements(
      b.asInt(amdgcn(b, "image.getresinfo" + shape.getSuffix(),
                     nir::getVectorOf(b.getF32Type(), 4), arguments)));
  if (op.getKind() == TexKind::QueryLevels)
    return {sizes[3]};
  if (shape.dim == Dim::Cube)
    sizes[2] = b.udiv(sizes[2], 6);
  if (shape.isPadded)
    sizes[1] = sizes[2];
  return sizes;
}

static Value convertTex(Builder &b, Shader &shader, nir::TexOp op) {
  if (op.getKind() <= TexKind::QueryLod && op.getKind() != TexKind::Fetch)
    return sample(b, shader, op);
  Shape shape(op, shader.target);
  Value descriptor = shader.loadDescriptor(b, op.getTexture());
  if (op.getKind() == TexKind::Fetch) {
    Values offset =
        op.getOffset() ? b.elements(b.sext(op.getOffset(), 32)) : Values();
    return loadTexel(b, shape, op.getType(), descriptor,
                     getTexelCoords(b, shape, op, offset), op.getLod(),
                     b.i32(0));
  }
  Values answers = query(b, shape, op, descriptor);
  answers.resize(nir::getNumElements(op.getType()), b.i32(0));
  return narrow(b, b.vec(answers), op.getType());
}

//===----------------------------------------------------------------------===//
// Storage images
//===----------------------------------------------------------------------===//

static Value convertLoad(Builder &b, Shader &shader, nir::ImageLoadOp op) {
  Shape shape(op, shader.target);
  Values origin;
  if (op.getDim() == Dim::Subpass) {
    Value pixel = shader.get(Argument::Pixel);
    origin = {b.iand(pixel, 0xffff), b.ushr(pixel, 16)};
  }
  return loadTexel(b, shape, op.getType(),
                   shader.loadDescriptor(b, op.getImage()),
                   getTexelCoords(b, shape, op, origin), {},
                   getCachePolicy(b, op.getAccess(), shader.target));
}

static Value convertStore(Builder &b, Shader &shader, nir::ImageStoreOp op) {
  Shape shape(op, shader.target);
  Values texel = b.elements(
      widen(b, op.getValue(), nir::has(op.getFlags(), ImageFlags::Signed)));
  texel.resize(4, b.f32(0));
  SmallVector<Value> arguments = {b.vec(texel)};
  bool isBuffer = shape.dim == Dim::Buffer;
  if (!isBuffer)
    arguments.push_back(b.i32(0xf));
  addTail(b, arguments, shape, shader.loadDescriptor(b, op.getImage()),
          getTexelCoords(b, shape, op), b.i32(0));
  return amdgcn(b,
                isBuffer ? "struct.buffer.store.format"
                         : "image.store" + shape.getSuffix(),
                {}, arguments);
}

static Value convertAtomic(Builder &b, Shader &shader, nir::ImageAtomicOp op) {
  // In the order of AtomicKind. Those on floats have been lowered.
  static constexpr llvm::StringLiteral kinds[] = {
      "add", "smin", "umin", "smax", "umax",
      "and", "or",   "xor",  "swap", "cmpswap"};
  Shape shape(op, shader.target);
  SmallVector<Value> arguments = {op.getValue()};
  if (op.getComparator())
    arguments.push_back(op.getComparator());
  addTail(b, arguments, shape, shader.loadDescriptor(b, op.getImage()),
          getTexelCoords(b, shape, op), b.i32(0));
  std::string name = ".atomic." + kinds[unsigned(op.getKind())].str();
  return amdgcn(b,
                shape.dim == Dim::Buffer ? "struct.buffer" + name
                                         : "image" + name + shape.getSuffix(),
                op.getType(), arguments);
}

void ir3::amd::populateImagePatterns(RewritePatternSet &patterns,
                                     Shader &shader) {
  auto add = [&]<typename OpT>(Value (*convert)(Builder &, Shader &, OpT)) {
    nir::addExpansion<OpT>(
        patterns, "amdgpu-image",
        [&](OpT op) {
          return op.getDim() != Dim::Subpass || shader.has(Argument::Pixel);
        },
        [&shader, convert](Builder &b, OpT op) {
          return convert(b, shader, op);
        });
  };
  add(convertTex);
  add(convertLoad);
  add(convertStore);
  add(convertAtomic);
}
