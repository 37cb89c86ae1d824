//===- Textures.cpp - Samples, fetches and input attachments --------------===//
//
// TEXC does everything, as a 32-bit descriptor tells it, and takes what does
// not fit its two coordinates from staging registers. The commonest samples
// have instructions of their own that need neither. The descriptor's fields are
// those of bifrost_texture_operation in Mesa's bifrost.h.
//
//===----------------------------------------------------------------------===//

#include "Stages.h"

namespace ir3::bifrost {

using nir::Dim;
using nir::ImageFlags;
using nir::TexKind;

namespace {
enum class Action : uint8_t {
  LevelOfGradients = 4,
  LevelOfQuad,
  Fetch,
  Sample
};
/// For `Action::Sample`, where the level comes from.
enum LevelMode : uint8_t { ExplicitLevel = 4, Bias, LevelZero, QuadLevel };
/// For `Action::Fetch`. Green, blue and alpha follow red.
enum FetchMode : uint8_t { OneTexel = 1, GatherRed = 4 };

/// One TEXC. A null value is absent.
struct Request {
  Action action = Action::Sample;
  uint8_t mode = QuadLevel;
  /// 0 for a cube.
  unsigned dimensions = 2;
  RegisterFormat format = RegisterFormat::F32;
  /// For an action that gives a level: leave out the sampler's bias, its clamp.
  bool isUnbiased = false, isUnclamped = false;

  /// For `LevelOfGradients`, the derivatives in x and then those in y.
  Values coords;
  Value level, reference, layer, offsets;
  /// Their indices in the tables.
  Value sampler, texture;
};
} // namespace

static constexpr uint32_t allComponents = 0xf;

static uint32_t encodeFormat(RegisterFormat format) {
  switch (format) {
  case RegisterFormat::F16:
    return 0;
  case RegisterFormat::F32:
    return 4;
  case RegisterFormat::U16:
    return 12;
  case RegisterFormat::S16:
    return 13;
  case RegisterFormat::U32:
    return 14;
  default:
    return 15;
  }
}

static unsigned countResults(RegisterFormat format) {
  using enum RegisterFormat;
  return format == F16 || format == U16 || format == S16 ? 2 : 4;
}

/// Bits 0-11 of the descriptor. Indices that they cannot hold join `staging`.
static uint32_t encodeIndices(const Request &request, Values &staging) {
  constexpr uint32_t bothHere = 1 << 11, single = 3 << 2;
  constexpr uint32_t textureInStaging = 1, samplerInStaging = 2, limit = 128;
  uint32_t sampler = getImmediate(request.sampler).value_or(limit);
  uint32_t texture = getImmediate(request.texture).value_or(limit);
  if (sampler < 16 && texture < limit)
    return bothHere | texture << 4 | sampler;
  if (sampler == texture && texture < limit)
    return single | texture << 4;
  if (sampler < limit) {
    staging.push_back(request.texture);
    return single | textureInStaging | sampler << 4;
  }
  staging.push_back(request.sampler);
  if (texture < limit)
    return single | samplerInStaging | texture << 4;
  staging.push_back(request.texture);
  return single | samplerInStaging | textureInStaging;
}

static Values send(Selector &s, const Request &request) {
  ArrayRef<Value> rest = request.coords;
  Value x = rest[0], y = rest[request.dimensions != 1];
  Values staging(rest.drop_front(request.dimensions == 1 ? 1 : 2));
  for (Value value :
       {request.level, request.reference, request.layer, request.offsets})
    if (value)
      staging.push_back(value);
  uint32_t descriptor =
      encodeIndices(request, staging) | uint32_t(request.action) << 12 |
      uint32_t(request.offsets || request.isUnbiased) << 15 |
      uint32_t(request.reference || request.isUnclamped) << 16 |
      uint32_t(bool(request.layer)) << 17 | request.dimensions << 18 |
      request.mode << 20 | encodeFormat(request.format) << 24 |
      allComponents << 28;
  return s
      .message(Opcode::TEXC, countResults(request.format),
               {x, y, s.imm(descriptor)}, staging)
      ->getResults();
}

//===----------------------------------------------------------------------===//
// Operands
//===----------------------------------------------------------------------===//

/// The place on a cube's face, from 0 to 1, and the face in bits 29-31.
static std::array<Value, 3> findFace(Selector &s, ArrayRef<Value> direction) {
  Value x = direction[0], y = direction[1], z = direction[2];
  auto [largest, face] = s.cubeFace(x, y, z);
  Value middle = s.floatImm(0.5), scale = s.fmul(s.reciprocal(largest), middle);
  auto place = [&](Value coordinate) {
    return s.fma(coordinate, scale, middle,
                 Modifiers().setClamp(Clamp::Clamp01));
  };
  Value across = place(s.alu(Opcode::CUBE_SSEL, {z, x, face}));
  return {across, place(s.alu(Opcode::CUBE_TSEL, {y, z, face})), face};
}

/// A level or a bias in the low half, in 256ths. The high half means nothing.
static Value toFixedPoint(Selector &s, Value level) {
  // No texture has more levels, and the last bit of 3072 is worth 1/4096.
  constexpr float limit = 16, shifter = 3072;
  if (std::optional<uint32_t> bits = getImmediate(level))
    return s.imm(uint16_t(std::lround(
        256 *
        std::fmin(std::fmax(llvm::bit_cast<float>(*bits), -limit), limit))));
  return s.fadd(s.fmul(level, s.floatImm(1 / limit),
                       Modifiers().setClamp(Clamp::ClampM11)),
                s.floatImm(shifter));
}

/// Bytes 0-2 are the offsets, and byte 3 the sample. Null if all are zero.
static Value packOffsets(Selector &s, Values offsets, Value sample) {
  Value packed;
  if (offsets.empty()) {
    packed = sample ? s.shift(sample, 24) : s.imm(0);
  } else {
    offsets.resize(3, s.imm(0));
    offsets.push_back(sample ? sample : s.imm(0));
    packed = s.pack(offsets, 8)[0];
  }
  return getImmediate(packed) == 0u ? Value() : packed;
}

static unsigned getRank(Dim dim) {
  if (dim == Dim::Dim1d || dim == Dim::Buffer)
    return 1;
  return dim == Dim::Dim3d || dim == Dim::Cube ? 3 : 2;
}

static bool isLevelZero(nir::TexOp op) {
  std::optional<uint64_t> bits = op.getKind() == TexKind::SampleLod
                                     ? nir::getConstantBits(op.getLod())
                                     : std::nullopt;
  return bits == 0u;
}

static void setIndices(Selector &s, nir::TexOp op, Request &request) {
  if (std::optional<unsigned> index = getPairIndex(s, op)) {
    request.sampler = request.texture = s.imm(*index);
    return;
  }
  request.texture =
      s.tableIndex(s.info.textures, s.getDescriptor(op.getTexture()));
  // A fetch names a sampler too, and the driver makes the first one valid.
  request.sampler =
      op.getSampler()
          ? s.tableIndex(s.info.samplers, s.getDescriptor(op.getSampler()))
          : s.imm(0);
}

/// What is common to every operation at a coordinate.
static Request locate(Selector &s, nir::TexOp op) {
  Request request;
  setIndices(s, op, request);
  unsigned rank = getRank(op.getDim());
  request.dimensions = op.getDim() == Dim::Cube ? 0 : rank;
  request.coords = getWords(s, op.getCoord());
  if (request.coords.size() > rank && op.getKind() != TexKind::QueryLod)
    request.layer = op.getKind() == TexKind::Fetch
                        ? request.coords[rank]
                        : s.alu(Opcode::F32_TO_U32, {request.coords[rank]});
  request.coords.truncate(rank);
  if (op.getDim() == Dim::Cube) {
    // The face takes the place of three bits that are alike in all of (0, 1].
    auto [across, down, face] = findFace(s, request.coords);
    request.coords = {s.alu(Opcode::MUX_I32, {across, face, s.imm(~0u >> 3)},
                            Modifiers().setMux(Mux::Bit)),
                      down};
  }
  return request;
}

static Value getLevelOfGradients(Selector &s, nir::TexOp op,
                                 const Request &sample) {
  Request request = {.action = Action::LevelOfGradients,
                     .mode = 0,
                     .dimensions = sample.dimensions,
                     .isUnbiased = true,
                     .isUnclamped = true,
                     .coords = getWords(s, op.getDdx()),
                     .sampler = sample.sampler,
                     .texture = sample.texture};
  request.coords.append(getWords(s, op.getDdy()));
  return send(s, request)[0];
}

static void setLevel(Selector &s, nir::TexOp op, Request &request) {
  Value level = op.getLod() ? getWords(s, op.getLod())[0] : s.imm(0);
  switch (op.getKind()) {
  case TexKind::SampleBias:
    // The high half is the least level.
    request.mode = Bias;
    request.level = s.extend(toFixedPoint(s, level), 16, /*isSigned=*/false);
    break;
  case TexKind::SampleLod:
    request.mode = isLevelZero(op) ? LevelZero : ExplicitLevel;
    if (request.mode == ExplicitLevel)
      request.level = toFixedPoint(s, level);
    break;
  case TexKind::SampleGrad:
    request.mode = ExplicitLevel;
    request.level = getLevelOfGradients(s, op, request);
    break;
  case TexKind::Fetch:
  case TexKind::Gather:
    request.action = Action::Fetch;
    request.mode = op.getKind() == TexKind::Fetch
                       ? unsigned(OneTexel)
                       : GatherRed + op.getComponent() % 4;
    request.level = s.shift(level, 8);
    break;
  default:
    break;
  }
}

//===----------------------------------------------------------------------===//
// Patterns
//===----------------------------------------------------------------------===//

static bool hasResources(nir::TexOp op) {
  return op.getTexture().getDefiningOp<nir::ResourceOp>() &&
         (!op.getSampler() || op.getSampler().getDefiningOp<nir::ResourceOp>());
}

static LogicalResult selectSample(nir::TexOp op, Selector &s) {
  if (op.getKind() >= TexKind::QueryLod || op.getProjector() ||
      op.getMinLod() || !hasResources(op) ||
      (op.getDdx() && op.getDim() == Dim::Cube) ||
      (op.takesDerivatives() && s.info.stage != Stage::Fragment))
    return s.refuse("it is a query, or has yet to be lowered");
  if (!hasRegisterFormat(op.getType()))
    return s.unsupported("64-bit texels");
  Request request = locate(s, op);
  request.format = getRegisterFormat(
      op.getType(), nir::has(op.getFlags(), ImageFlags::Signed));
  setLevel(s, op, request);
  if (op.getComparator())
    request.reference = getWords(s, op.getComparator())[0];
  request.offsets =
      packOffsets(s, getWords(s, op.getOffset()),
                  op.getSample() ? s.get(op.getSample()) : Value());
  Values texel = send(s, request);
  if (op.getKind() != TexKind::Gather)
    return defineFromRun(s, op, texel);

  Values corners;
  for (unsigned index : {2, 3, 1, 0})
    corners.push_back(s.unpack(texel, getWidth(op), index));
  return defineFromRun(s, op, s.pack(corners, getWidth(op)));
}

/// The sampler gives the level as if it blended two, which it may not do.
static Value roundForSampler(Selector &s, nir::TexOp op, Value level) {
  Descriptor sampler = s.getDescriptor(op.getSampler());
  uint32_t start = (sampler.binding->getStride() - 1) * descriptor_field::size;
  Value mode = s.readDescriptor(sampler, start + descriptor_field::samplerMode);
  Value nearest = s.alu(Opcode::FROUND_F32, {s.fadd(level, s.floatImm(-0.5))},
                        Modifiers().setRound(Round::Rtp));
  return s.select(s.shift(mode, -31), level, s.fadd(nearest, s.floatImm(0)));
}

static LogicalResult selectLevelQuery(nir::TexOp op, Selector &s) {
  if (op.getKind() != TexKind::QueryLod || !hasResources(op))
    return s.refuse("it is no query of the level of detail");
  if (s.info.stage != Stage::Fragment)
    return s.unsupported(
        "query of the level of detail outside a fragment shader");
  Request request = locate(s, op);
  request.action = Action::LevelOfQuad;
  request.mode = 0;
  Values levels;
  for (bool isUnclamped : {false, true}) {
    request.isUnclamped = isUnclamped;
    Value fixed = send(s, request)[0];
    levels.push_back(s.fmul(s.alu(Opcode::S16_TO_F32, {half(fixed, 0)}),
                            s.floatImm(1.0 / 256)));
  }
  levels[0] = roundForSampler(s, op, levels[0]);
  return defineFromWords(s, op, levels);
}

static LogicalResult selectAttachmentLoad(nir::ImageLoadOp op, Selector &s) {
  if (op.getDim() != Dim::Subpass || !hasRegisterFormat(op.getType()) ||
      !op.getImage().getDefiningOp<nir::ResourceOp>())
    return s.refuse("it reads no input attachment");
  if (s.info.stage != Stage::Fragment)
    return s.error("only a fragment shader can read an input attachment");
  Request request = {
      .action = Action::Fetch,
      .mode = OneTexel,
      .format = getRegisterFormat(op.getType(),
                                  nir::has(op.getFlags(), ImageFlags::Signed)),
      .coords = Values(ArrayRef<Value>(getPixel(s))),
      .level = s.imm(0),
      .layer = s.driverWord(driver_block::layer),
      .offsets =
          packOffsets(s, {}, op.getSample() ? s.get(op.getSample()) : Value()),
      .sampler = s.imm(0),
      .texture = s.tableIndex(s.info.textures, s.getDescriptor(op.getImage()))};
  for (auto [coord, offset] :
       llvm::zip(request.coords, getWords(s, op.getCoord())))
    coord = s.add(coord, offset);
  return defineFromRun(s, op, send(s, request));
}

//===----------------------------------------------------------------------===//
// The short forms
//===----------------------------------------------------------------------===//

bool isPlainSample(nir::TexOp op, Dim dim) {
  unsigned operands = op.getLod() ? 4 : 3;
  return op.getDim() == dim &&
         (op.getKind() == TexKind::Sample ||
          (isLevelZero(op) && dim != Dim::Cube)) &&
         op->getNumOperands() == operands && op.getSampler() &&
         !nir::has(op.getFlags(), ImageFlags::Array) &&
         nir::isFloatLike(op.getType()) && hasRegisterFormat(op.getType());
}

/// The pair's index, if `op` fits an instruction whose fields hold `count`.
static std::optional<unsigned> getShortIndex(Selector &s, nir::TexOp op,
                                             Dim dim, unsigned count) {
  if (!isPlainSample(op, dim) ||
      (op.takesDerivatives() && s.info.stage != Stage::Fragment))
    return std::nullopt;
  std::optional<unsigned> index = getPairIndex(s, op);
  return index < count ? index : std::nullopt;
}

static LogicalResult defineSample(Selector &s, nir::TexOp op, Opcode single,
                                  Opcode half, ArrayRef<Operand> sources,
                                  const Modifiers &modifiers) {
  bool isHalf = getWidth(op) == 16;
  return defineFromRun(
      s, op,
      s.message(isHalf ? half : single, isHalf ? 2 : 4, sources, {}, modifiers)
          ->getResults());
}

static LogicalResult selectShortSample(nir::TexOp op, Selector &s) {
  auto naming = [](unsigned index) {
    return Modifiers().setTextureIndex(index).setSamplerIndex(index);
  };
  if (std::optional<unsigned> index = getShortIndex(s, op, Dim::Cube, 4)) {
    auto [across, down, face] = findFace(s, getWords(s, op.getCoord()));
    return defineSample(s, op, Opcode::TEXS_CUBE_F32, Opcode::TEXS_CUBE_F16,
                        {across, down, face}, naming(*index));
  }
  std::optional<unsigned> index = getShortIndex(s, op, Dim::Dim2d, 8);
  if (!index)
    return s.refuse("it needs more than a coordinate and a small index");
  Values coords = getWords(s, op.getCoord());
  return defineSample(s, op, Opcode::TEXS_2D_F32, Opcode::TEXS_2D_F16,
                      {coords[0], coords[1]},
                      naming(*index).setComputedLod(op.takesDerivatives()));
}

namespace {
/// The results of samples that an earlier instruction has taken along.
struct TakenAlong : llvm::SmallDenseMap<Operation *, Values, 2> {};
} // namespace

static LogicalResult selectPlannedSample(nir::TexOp op, Selector &s) {
  EarlyMessages &early = s.getState<EarlyMessages>();
  Values texel = early.preloaded.lookup(op);
  if (texel.empty())
    texel = s.getState<TakenAlong>().lookup(op);
  if (!texel.empty())
    return defineFromRun(s, op, texel);
  auto varying = early.varyingOf.find(op);
  if (varying == early.varyingOf.end())
    return s.refuse("it is not straight at a varying");
  return defineSample(s, op, Opcode::VAR_TEX_F32, Opcode::VAR_TEX_F16, {},
                      Modifiers()
                          .setVaryingIndex(varying->second)
                          .setTextureIndex(getPairIndex(s, op).value_or(0))
                          .setSample(Sample::Center)
                          .setComputedLod(op.takesDerivatives()));
}

/// Two samples at one coordinate -> one dual TEXC
static LogicalResult selectDualSample(nir::TexOp op, Selector &s) {
  constexpr unsigned numIndices = 4;
  auto getIndex = [&](nir::TexOp tex) {
    return tex.takesDerivatives()
               ? getShortIndex(s, tex, Dim::Dim2d, numIndices)
               : std::nullopt;
  };
  std::optional<unsigned> first = getIndex(op);
  if (!first || !s.target.options.optLevel)
    return s.refuse("it is no plain 2D sample with a small index");

  auto &taken = s.getState<TakenAlong>();
  nir::TexOp partner;
  for (Operation *user : op.getCoord().getUsers()) {
    auto other = llvm::dyn_cast<nir::TexOp>(user);
    if (!other || other->getBlock() != op->getBlock() ||
        !op->isBeforeInBlock(other) || taken.contains(other) ||
        getWidth(other) != getWidth(op) || !getIndex(other) ||
        (partner && partner->isBeforeInBlock(other)))
      continue;
    partner = other;
  }
  // Lanes that leave in between need not have the second texture bound.
  if (!partner ||
      llvm::any_of(llvm::make_range(op->getIterator(), partner->getIterator()),
                   [](Operation &between) { return between.getNumRegions(); }))
    return s.refuse("no sample at the same coordinate follows straight on");

  constexpr uint32_t dual = 1 << 2;
  RegisterFormat format = getRegisterFormat(op.getType(), false);
  uint32_t second = getIndex(partner).value_or(0);
  uint32_t result = allComponents << 3 | encodeFormat(format);
  uint32_t descriptor = *first | dual | *first << 4 | second << 6 |
                        second << 8 | result << 18 | result << 25;
  Values coords = getWords(s, op.getCoord());
  unsigned count = countResults(format);
  ValueRange both = s.message(Opcode::TEXC, 2 * count,
                              {coords[0], coords[1], s.imm(descriptor)})
                        ->getResults();
  taken[partner] = both.drop_front(count);
  return defineFromRun(s, op, both.take_front(count));
}

void populateTexturePatterns(SelectionPatterns &patterns) {
  patterns.addPrologue(placeTexturePairs);
  patterns.add("select-level-query", selectLevelQuery);
  patterns.add("select-sample", selectSample);
  patterns.add("select-short-sample", selectShortSample);
  patterns.add("select-dual-sample", selectDualSample);
  patterns.add("select-planned-sample", selectPlannedSample);
  patterns.add("select-attachment-load", selectAttachmentLoad);
}

} // namespace ir3::bifrost
