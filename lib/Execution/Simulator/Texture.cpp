//===- Texture.cpp - cat5: sampling, fetching and queries -----------------===//
//
// Unpacks an instruction's registers into the arguments of the device's
// sampler, which does the filtering.
//
//===----------------------------------------------------------------------===//

#include "Descriptors.h"
#include "Float.h"
#include "Semantics.h"

using namespace adreno;
using namespace ir3::exec;
using namespace ir3::exec::sim;
using namespace llvm;

namespace {

/// A texture instruction's two runs, widened to 32 bits, and its descriptors.
class TextureAccess {
public:
  /// `coordinateType` is the type of the first run and of the LOD.
  TextureAccess(Wave &wave, const Instruction &instruction,
                Type coordinateType);

  void readAddress(unsigned length, bool wholeQuads = false);
  /// Divides the coordinates and the reference by register `divisor`.
  void project(unsigned divisor);
  void readParameters(bool hasLod);
  /// False if there is nothing more to do.
  bool findDescriptors(bool needsSampler);
  /// Writes `fn(lane)` to the destination's channels.
  void produce(function_ref<Texel(unsigned)> fn);

  /// Makes a lane's `channels` undefined if the cache may miss a store to
  /// `data`.
  void checkCache(unsigned lane, unsigned channels, const uint8_t *data,
                  unsigned size);

  /// The image of a lane. Null, after failing, if it has a buffer instead.
  const ImageView *getImage(unsigned lane);
  /// The same, for an instruction that gives its texels.
  const ImageView *getTexels(unsigned lane);
  const Sampler &getSampler(unsigned lane) const {
    return *samplers[lane]->sampler;
  }
  std::array<int32_t, 3> getOffsets(unsigned lane) const;
  uint32_t getLod(unsigned lane) const { return parameters.back()[lane]; }
  /// `numCoordinates` floats from register `first` of the first run on.
  Vec3 getVector(unsigned first, unsigned lane) const;
  SamplePoint getPoint(unsigned lane) const;
  float getImplicitLod(const ImageView &image, unsigned lane) const;

  Wave &wave;
  const Instruction &instruction;
  const Fields &fields;
  unsigned numCoordinates;
  Run address;
  LaneSlots textures;

private:
  Type coordinateType;
  Run parameters;
  LaneSlots samplers;
  std::array<LaneMask, 4> staleLanes = {};
};

} // namespace

TextureAccess::TextureAccess(Wave &wave, const Instruction &instruction,
                             Type coordinateType)
    : wave(wave), instruction(instruction), fields(instruction.fields),
      numCoordinates(fields.is3D ? 3 : 2), coordinateType(coordinateType) {}

static void widenLanes(Value &value, Type type) {
  for (uint32_t &bits : value.bits)
    bits = widen(uint16_t(bits), type);
}

void TextureAccess::readAddress(unsigned length, bool wholeQuads) {
  // A descriptor prefetch names any register here, and reads none.
  if (instruction.dsts[0].isDiscard())
    return;
  Operand source = instruction.source(Role::Address);
  for (unsigned index = 0; index < length; ++index) {
    address.push_back(wholeQuads && (index < numCoordinates || fields.projected)
                          ? wave.readQuads(source, index)
                          : wave.read(source, index));
    if (source.half)
      widenLanes(address.back(), coordinateType);
  }
}

void TextureAccess::project(unsigned divisor) {
  const Value &by = address[divisor];
  // An implicit level of detail looks at the other lanes of the quads.
  LaneMask lanes = wave.getLanes();
  if (instruction.info().needsHelpers)
    lanes = filterLanes(allLanes, [&](unsigned lane) {
      return wave.getLanes() >> (lane & ~3u) & 0xf;
    });
  for (unsigned index = 0; index < numCoordinates + fields.shadow; ++index) {
    Value &value = address[index];
    forEachLane(lanes, [&](unsigned lane) {
      value[lane] = asBits(asFloat(value[lane]) / asFloat(by[lane]));
    });
    value.inherit(by, lanes);
  }
}

void TextureAccess::readParameters(bool hasLod) {
  Operand source = instruction.source(Role::Parameters);
  unsigned numOffsets = fields.hasOffsets ? numCoordinates : 0;
  parameters = wave.readRun(source, numOffsets + hasLod);
  if (source.half)
    for (auto [index, value] : enumerate(parameters))
      widenLanes(value, index < numOffsets ? Type::S16 : coordinateType);
}

bool TextureAccess::findDescriptors(bool needsSampler) {
  Operand texture = instruction.source(Role::Descriptor);
  Operand sampler = instruction.source(Role::Sampler);
  std::optional<unsigned> textureSet, samplerSet;
  if (fields.bindless)
    textureSet = samplerSet = fields.base;
  if (Operand a1 = instruction.source(Role::A1); !a1.isNone()) {
    uint16_t bits = wave.readUniform(a1, "a1.x");
    samplerSet = bits & 7;
    if (!texture.isRegister())
      (texture.isNone() ? texture : sampler) = Operand::imm(bits >> 3);
  }
  if (instruction.dsts[0].isDiscard()) {
    if (texture.isRegister())
      wave.readRun(texture, 2);
    return false;
  }
  textures =
      getSlots(wave, fields, textureSet, texture, Accepts::BufferOrImage);
  if (needsSampler)
    samplers =
        getSlots(wave, fields, samplerSet,
                 texture.isRegister() ? texture : sampler, Accepts::Sampler,
                 /*component=*/texture.isRegister());
  return !wave.hasFailed();
}

const ImageView *TextureAccess::getImage(unsigned lane) {
  if (!textures[lane]->image)
    wave.fail("needs an image, but the descriptor is a storage buffer's");
  return textures[lane]->image;
}

const ImageView *TextureAccess::getTexels(unsigned lane) {
  const ImageView *image = getImage(lane);
  if (image && wave.getGPU().integerTextureQuirk && image->format.isInteger() &&
      isFloat(fields.type))
    wave.fail("needs an integer type for an image of format " +
              image->format.name);
  return image;
}

void TextureAccess::checkCache(unsigned lane, unsigned channels,
                               const uint8_t *data, unsigned size) {
  if (wave.getState().staleInTextureCache.overlap(data, size))
    for (auto [index, lanes] : enumerate(staleLanes))
      lanes |= LaneMask(channels >> index & 1) << lane;
}

void TextureAccess::produce(function_ref<Texel(unsigned)> fn) {
  Value known;
  for (const Value &source : concat<const Value>(address, parameters))
    known.inherit(source, wave.getLanes());
  Run channels(4, known);
  forEachLane(wave.getLanes(), [&](unsigned lane) {
    Texel texel = hasLane(known.undefined, lane) ? Texel() : fn(lane);
    for (auto [channel, bits] : zip(channels, texel))
      channel[lane] =
          isHalf(fields.type) ? narrow(bits, isFloat(fields.type)) : bits;
  });
  Operand destination = instruction.dsts[0];
  for (auto [index, channel] : enumerate(channels)) {
    wave.undefine(channel, staleLanes[index],
                  "reads through the texture cache what the shader has stored");
    if (fields.writeMask >> index & 1)
      wave.write(destination, index, channel);
    else if (fields.writeMask >> index && wave.followsMesaRules())
      // Mesa 24.3 takes the gaps in a write mask to be written too.
      wave.cancelDelay(
          wave.getRegister(destination.value + index, destination.half));
  }
}

std::array<int32_t, 3> TextureAccess::getOffsets(unsigned lane) const {
  std::array<int32_t, 3> offsets = {};
  if (fields.hasOffsets)
    for (unsigned index = 0; index < numCoordinates; ++index)
      offsets[index] = parameters[index][lane];
  return offsets;
}

Vec3 TextureAccess::getVector(unsigned first, unsigned lane) const {
  Vec3 vector = {};
  for (unsigned index = 0; index < numCoordinates; ++index)
    vector[index] = asFloat(address[first + index][lane]);
  return vector;
}

SamplePoint TextureAccess::getPoint(unsigned lane) const {
  SamplePoint point{getVector(0, lane), 0, getOffsets(lane)};
  unsigned next = numCoordinates;
  if (fields.shadow)
    point.depthReference = asFloat(address[next++][lane]);
  if (fields.array) {
    constexpr float beyondAnyLayer = 1 << 20;
    float layer = asFloat(address[next][lane]) +
                  (wave.getGPU().arrayIndexAddHalf ? 0 : 0.5f);
    point.layer = layer > 0 ? int32_t(std::min(layer, beyondAnyLayer)) : 0;
  }
  return point;
}

float TextureAccess::getImplicitLod(const ImageView &image,
                                    unsigned lane) const {
  Stage stage = wave.getInfo().stage;
  if (stage != Stage::Fragment &&
      !(stage == Stage::Compute && wave.getGPU().hasComputeQuads))
    return 0;
  // In divergent code the level is undefined, but the sample still happens.
  unsigned corner = lane & ~3u;
  Vec3 ddx = {}, ddy = {};
  for (unsigned index = 0; index < numCoordinates; ++index) {
    const Value &coordinate = address[index];
    if (coordinate.undefined & LaneMask(0x7) << corner)
      continue;
    float origin = asFloat(coordinate[corner]);
    ddx[index] = asFloat(coordinate[corner + 1]) - origin;
    ddy[index] = asFloat(coordinate[corner + 2]) - origin;
  }
  return computeLod(image, getSampler(lane), getVector(0, lane), ddx, ddy);
}

//===----------------------------------------------------------------------===//
// Sampling

namespace {
enum class LodMode : uint8_t { Implicit, Bias, Explicit, Gradients, Query };
} // namespace

static Texel queryLod(const ImageView &image, const Sampler &sampler,
                      float lod) {
  auto toFixedPoint = [](float level) {
    constexpr float limit = 1 << 20;
    return uint32_t(int32_t(256 * std::fmin(std::fmax(level, -limit), limit)));
  };
  return {toFixedPoint(selectLevel(image, sampler, lod)), toFixedPoint(lod)};
}

template <LodMode Mode>
static void executeSample(Wave &wave, const Instruction &instruction) {
  constexpr unsigned firstGradient = 4;
  constexpr bool usesQuad = Mode == LodMode::Implicit ||
                            Mode == LodMode::Bias || Mode == LodMode::Query;
  const Fields &fields = instruction.fields;
  TextureAccess access(wave, instruction, Type::F16);
  unsigned dimensions = access.numCoordinates;
  unsigned length =
      dimensions + fields.shadow + fields.array + fields.projected;
  unsigned ddx = std::max(length, firstGradient), ddy = ddx + dimensions;
  access.readAddress(Mode == LodMode::Gradients ? ddy + dimensions : length,
                     usesQuad);
  access.readParameters(Mode == LodMode::Bias || Mode == LodMode::Explicit);
  if (!access.findDescriptors(/*needsSampler=*/true))
    return;
  if (fields.projected)
    access.project(length - 1);
  if (usesQuad)
    wave.requireHelpers(HelperLanes::Coarse);
  if (Mode == LodMode::Gradients)
    for (unsigned padding = length; padding < ddx; ++padding)
      access.address[padding].undefined = 0;

  access.produce([&](unsigned lane) {
    const ImageView *image =
        Mode == LodMode::Query ? access.getImage(lane) : access.getTexels(lane);
    if (!image)
      return Texel();
    const Sampler &sampler = access.getSampler(lane);
    SamplePoint point = access.getPoint(lane);
    float lod = usesQuad ? access.getImplicitLod(*image, lane) : 0;
    if (Mode == LodMode::Query)
      return queryLod(*image, sampler, lod);
    if (Mode == LodMode::Bias || Mode == LodMode::Explicit)
      lod += asFloat(access.getLod(lane));
    if (Mode == LodMode::Gradients)
      lod =
          computeLod(*image, sampler, point.coords, access.getVector(ddx, lane),
                     access.getVector(ddy, lane));
    return sample(*image, sampler, point, lod);
  });
}

static void executeSampleGradients(Wave &wave, const Instruction &instruction) {
  Stage stage = wave.getInfo().stage;
  if (wave.getGPU().samgqQuirk && stage != Stage::Fragment &&
      stage != Stage::Compute)
    return wave.fail("this stage needs samgp0 to samgp3 instead");
  executeSample<LodMode::Gradients>(wave, instruction);
}

template <unsigned QuadLane>
static void executeSampleOneLane(Wave &wave, const Instruction &instruction) {
  wave.restrictLanes(inEachQuad(1 << QuadLane));
  if (wave.getLanes())
    executeSample<LodMode::Gradients>(wave, instruction);
}

/// What a GPU with `integerGatherQuirk` makes of a channel's integers.
static Texel normalize(Texel texels, const Channel &channel) {
  auto largest = maskTrailingOnes<uint32_t>(channel.bits);
  for (uint32_t &bits : texels)
    bits = asBits(float(bits & largest) / float(largest));
  return texels;
}

template <unsigned Channel>
static void executeGather(Wave &wave, const Instruction &instruction) {
  const Fields &fields = instruction.fields;
  TextureAccess access(wave, instruction, Type::F16);
  access.readAddress(access.numCoordinates + fields.shadow + fields.array);
  access.readParameters(/*hasLod=*/false);
  if (access.findDescriptors(/*needsSampler=*/true))
    access.produce([&](unsigned lane) {
      const ImageView *image = access.getImage(lane);
      if (!image)
        return Texel();
      Texel texels = gather(*image, access.getSampler(lane),
                            access.getPoint(lane), Channel);
      const auto *read = image->format.find(ir3::exec::Channel::Name(Channel));
      if (wave.getGPU().integerGatherQuirk && read && read->isInteger() &&
          read->bits < 32)
        return normalize(texels, *read);
      return access.getTexels(lane) ? texels : Texel();
    });
}

//===----------------------------------------------------------------------===//
// Fetching

static Texel fetchElements(TextureAccess &access, unsigned lane) {
  const Slot &slot = *access.textures[lane];
  unsigned bytes = sizeInBytes(access.fields.type);
  checkElementSize(access.wave, slot, slot.elementBytes == 1 ? 1 : bytes);
  if (slot.elementBytes == 1)
    bytes = 1;
  uint64_t first = uint32_t(access.address[0][lane] +
                            access.instruction.source(Role::Offset).value);
  Texel elements = {0, 0, 0, 1};
  if (!access.fields.vector && access.address[1][lane])
    return elements;
  for (unsigned index = 0; index < (access.fields.vector ? 4 : 1); ++index) {
    elements[index] = loadElement(slot, first + index, bytes);
    access.checkCache(lane, 1 << index,
                      slot.buffer.at((first + index) * bytes, bytes), bytes);
  }
  return elements;
}

static void executeFetch(Wave &wave, const Instruction &instruction) {
  const Fields &fields = instruction.fields;
  bool hasLod = instruction.opcode == Opcode::Isaml;
  bool hasSample = instruction.opcode == Opcode::Isamm;
  if (fields.projected)
    return wave.fail("a fetch cannot be projected");
  TextureAccess access(wave, instruction, Type::S16);
  unsigned dimensions = fields.vector ? 1 : access.numCoordinates;
  access.readAddress(dimensions + fields.array + hasSample);
  access.readParameters(hasLod);
  if (!access.findDescriptors(/*needsSampler=*/false))
    return;
  access.produce([&](unsigned lane) {
    if (instruction.opcode == Opcode::Isam && !access.textures[lane]->image)
      return fetchElements(access, lane);
    const ImageView *image = access.getTexels(lane);
    std::array<int32_t, 3> at = access.getOffsets(lane);
    unsigned shift = hasLod && wave.getGPU().fetchLevelQuirk
                         ? std::min(access.getLod(lane), 31u)
                         : 0;
    if (shift && at != std::array<int32_t, 3>())
      wave.fail("the unit of an offset above level 0 is not known");
    for (unsigned index = 0; index < dimensions; ++index)
      at[index] += uint32_t(int32_t(access.address[index][lane]) >> shift);
    TexelCoord coord{at[0], at[1], at[2]};
    if (fields.array)
      coord.z = access.address[dimensions][lane];
    if (hasLod)
      coord.level = access.getLod(lane);
    if (hasSample)
      coord.sample = access.address.back()[lane];
    if (!image)
      return Texel();
    access.checkCache(lane, 0xf, image->at(coord), image->format.size);
    return image->fetch(coord);
  });
}

//===----------------------------------------------------------------------===//
// Queries

static void executeQuery(Wave &wave, const Instruction &instruction) {
  bool hasLevel = instruction.opcode == Opcode::Getsize;
  TextureAccess access(wave, instruction, Type::S16);
  access.readAddress(hasLevel);
  if (!access.findDescriptors(/*needsSampler=*/false))
    return;
  access.produce([&](unsigned lane) -> Texel {
    const ImageView *image = access.getImage(lane);
    if (!image)
      return {};
    uint32_t less = wave.getGPU().queryCountQuirk;
    if (instruction.opcode == Opcode::Getinfo)
      return {0, 0, uint32_t(image->levels.size()) - less,
              image->samples - less};
    auto [width, height, depth] =
        image->getSize(hasLevel ? access.address[0][lane] : 0);
    bool isVolume = image->dim == ImageDim::Dim3D;
    return {width, height, isVolume ? depth : 1, image->getSize()[2] - less};
  });
}

Semantics sim::findTextureSemantics(Opcode opcode) {
  switch (opcode) {
  case Opcode::Sam:
    return executeSample<LodMode::Implicit>;
  case Opcode::Samb:
    return executeSample<LodMode::Bias>;
  case Opcode::Saml:
    return executeSample<LodMode::Explicit>;
  case Opcode::Getlod:
    return executeSample<LodMode::Query>;
  case Opcode::Samgq:
    return executeSampleGradients;
  case Opcode::Samgp0:
    return executeSampleOneLane<0>;
  case Opcode::Samgp1:
    return executeSampleOneLane<1>;
  case Opcode::Samgp2:
    return executeSampleOneLane<2>;
  case Opcode::Samgp3:
    return executeSampleOneLane<3>;
  case Opcode::Gather4r:
    return executeGather<0>;
  case Opcode::Gather4g:
    return executeGather<1>;
  case Opcode::Gather4b:
    return executeGather<2>;
  case Opcode::Gather4a:
    return executeGather<3>;
  case Opcode::Isam:
  case Opcode::Isaml:
  case Opcode::Isamm:
    return executeFetch;
  case Opcode::Getsize:
  case Opcode::Getbuf:
  case Opcode::Getinfo:
    return executeQuery;
  default:
    return nullptr;
  }
}
