//===- Texture.cpp - Sampling, fetching and cube coordinates --------------===//
//
// Every texture instruction is turned into a `Request`, which the device's
// sampler then serves one lane at a time.
//
//===----------------------------------------------------------------------===//

#include "Components.h"
#include "Elements.h"

using namespace ir3;
using namespace ir3::exec;
using namespace ir3::exec::mali;
using namespace llvm;

namespace {

/// The fields of TEXC's descriptor.
enum class Action : uint8_t { LevelOfGradient = 4, LevelOfQuad, Fetch, Sample };
enum class Level : uint8_t { Explicit = 4, Bias, Zero, Implicit };
constexpr unsigned fetchTexel = 1, gatherRed = 4;

struct Request {
  Action action = Action::Sample;
  Level levelMode = Level::Zero;
  /// For a fetch: the component to gather, if it is not of one texel.
  std::optional<unsigned> gathered;
  /// 0 for a cube.
  unsigned dimensions = 2;
  bool clampsLevel = false, skipsHelpers = false;
  RegisterFormat format = RegisterFormat::F32;
  Clamp clamp = Clamp::None;

  Value texture, sampler;
  /// For a cube, s, t and the face. For a gradient, the derivatives in x.
  std::array<Value, 3> coords = {splat(0), splat(0), splat(0)};
  std::array<Value, 3> yDerivatives = coords;
  Value level = splat(0), layer = splat(0), offsets = splat(0);
  std::optional<Value> reference;

  bool isImplicit() const {
    return action == Action::LevelOfQuad ||
           (action == Action::Sample &&
            (levelMode == Level::Bias || levelMode == Level::Implicit));
  }
};

/// For each face, the axes of s, t and the face's normal, and their signs.
struct Face {
  std::array<uint8_t, 3> axes;
  std::array<float, 3> signs;
};
constexpr Face faces[8] = {{{2, 1, 0}, {-1, -1, 1}}, {{2, 1, 0}, {1, -1, -1}},
                           {{0, 2, 1}, {1, 1, 1}},   {{0, 2, 1}, {1, -1, -1}},
                           {{0, 1, 2}, {1, -1, 1}},  {{0, 1, 2}, {-1, -1, -1}}};
constexpr unsigned faceShift = 29;

} // namespace

static Vec3 getCoords(const Request &request, unsigned lane) {
  Vec3 coords;
  for (auto [coord, value] : zip(coords, request.coords))
    coord = asFloat(value[lane]);
  if (request.dimensions || request.action == Action::LevelOfGradient)
    return coords;
  // The device takes a direction. It stays just inside the face's edges, so
  // that the device finds the same face.
  constexpr float edge = 1 - 0x1p-24f;
  const Face &face = faces[request.coords[2][lane] >> faceShift];
  Vec3 direction = {};
  for (unsigned axis = 0; axis < 3; ++axis)
    direction[face.axes[axis]] =
        face.signs[axis] *
        (axis == 2 ? 1 : std::clamp(2 * coords[axis] - 1, -edge, edge));
  return direction;
}

/// Coarse derivatives, from three lanes of the quad.
static float getImplicitLevel(const Request &request, const ImageView &image,
                              const Sampler &sampler, unsigned lane) {
  Vec3 corner = getCoords(request, lane & ~3u);
  Vec3 ddx = getCoords(request, (lane & ~3u) + 1);
  Vec3 ddy = getCoords(request, (lane & ~3u) + 2);
  for (unsigned axis = 0; axis < 3; ++axis) {
    ddx[axis] -= corner[axis];
    ddy[axis] -= corner[axis];
  }
  return computeLod(image, sampler, getCoords(request, lane), ddx, ddy);
}

static float fromFixed(uint32_t bits) { return int16_t(bits) / 256.0f; }

static Texel queryLevel(const Request &request, const ImageView &image,
                        const Sampler &sampler, unsigned lane) {
  Vec3 ddy;
  for (auto [derivative, value] : zip(ddy, request.yDerivatives))
    derivative = asFloat(value[lane]);
  float level =
      request.action == Action::LevelOfQuad
          ? getImplicitLevel(request, image, sampler, lane)
          : computeLod(image, sampler, {}, getCoords(request, lane), ddy);
  if (request.clampsLevel) {
    Sampler blending = sampler;
    blending.mipFilter = Filter::Linear;
    level = selectLevel(image, blending, level);
  }
  return {uint16_t(int16_t(std::fmin(
      std::fmax(std::nearbyint(256 * level), INT16_MIN), INT16_MAX)))};
}

static int32_t getOffset(const Request &request, unsigned lane, unsigned axis) {
  return int8_t(request.offsets[lane] >> 8 * axis);
}

static Texel fetchOne(const Request &request, const ImageView &image,
                      unsigned lane) {
  auto get = [&](unsigned axis) -> int32_t {
    return request.coords[axis][lane] + getOffset(request, lane, axis);
  };
  return image.fetch(
      {get(0), request.dimensions > 1 ? get(1) : 0,
       request.dimensions > 2 ? get(2) : int32_t(request.layer[lane]),
       uint16_t(request.level[lane]) >> 8,
       int32_t(request.offsets[lane] >> 24)});
}

static Texel filter(const Request &request, const ImageView &image,
                    const Sampler &sampler, unsigned lane) {
  SamplePoint point{
      getCoords(request, lane),
      int32_t(std::min<uint32_t>(request.layer[lane], INT32_MAX))};
  for (unsigned axis = 0; axis < request.dimensions; ++axis)
    point.offset[axis] = getOffset(request, lane, axis);
  if (request.reference)
    point.depthReference = asFloat((*request.reference)[lane]);
  if (request.gathered) {
    auto [x, y, z, w] = gather(image, sampler, point, *request.gathered);
    return {w, z, x, y};
  }
  float level = fromFixed(request.level[lane]);
  if (request.isImplicit())
    level += getImplicitLevel(request, image, sampler, lane);
  if (request.levelMode == Level::Bias)
    level = std::fmax(level, fromFixed(request.level[lane] >> 16));
  return sample(image, sampler, point, level);
}

static unsigned getDimensions(const ImageView &image) {
  return image.dim == ImageDim::Cube ? 0 : std::max(unsigned(image.dim), 1u);
}

static void requireQuads(Warp &warp) {
  warp.requireHelpers();
  Stage stage = warp.getInfo().stage;
  if (stage == Stage::Vertex)
    warp.fail("a vertex shader has no quads to take a level from");
  if (stage == Stage::Fragment && !warp.getInfo().fragment.needsHelpers)
    warp.fail("needs helper lanes that the shader has not asked for");
}

/// The level is undefined unless the lanes that give it have their coordinates.
/// That matters only if another level gives another result. Lanes that are not
/// active give whatever they last held.
static void doubtLevel(const Request &request, const ImageView &image,
                       const Sampler &sampler, unsigned lane, Value &doubt) {
  if (request.action == Action::Sample && image.levels.size() == 1 &&
      sampler.minFilter == sampler.magFilter)
    return;
  LaneMask neighbours = 7u << (lane & ~3u);
  for (const Value &coord : request.coords)
    if (coord.undefined & bytesOf(neighbours))
      doubt.undefine(bytesOf(laneBit(lane)), coord.origin);
}

static Texel serveLane(Warp &warp, const Request &request, unsigned lane,
                       Value &doubt) {
  auto refuse = [&](const Twine &message) {
    if (hasLane(warp.getStoringLanes(), lane))
      warp.failUnlessExpected(message);
    warp.undefine(doubt, bytesOf(laneBit(lane)), "has no texture to read");
    return Texel();
  };
  const StageState &state = warp.getState();
  uint32_t index = request.texture[lane];
  const Descriptor *texture =
      state.findDescriptor(warp.getInfo().textures, index);
  if (!texture || !texture->image)
    return refuse(formatv("texture {0} is not bound", index));
  const ImageView &image = *texture->image;
  if (getDimensions(image) != request.dimensions)
    return refuse(formatv("texture {0} has other dimensions", index));
  if (request.action == Action::Fetch && !request.gathered)
    return fetchOne(request, image, lane);

  index = request.sampler[lane];
  const Descriptor *found =
      state.findDescriptor(warp.getInfo().samplers, index);
  if (!found || !found->sampler)
    return refuse(formatv("sampler {0} is not bound", index));
  if (request.isImplicit())
    doubtLevel(request, image, *found->sampler, lane, doubt);
  return request.action < Action::Fetch
             ? queryLevel(request, image, *found->sampler, lane)
             : filter(request, image, *found->sampler, lane);
}

/// The registers of the result.
static Run serve(Warp &warp, const Request &request) {
  if (request.isImplicit())
    requireQuads(warp);
  Value doubt = splat(0);
  for (unsigned axis = 0; axis < 3; ++axis)
    spoil(doubt, request.coords[axis], request.yDerivatives[axis]);
  spoil(doubt, request.texture, request.sampler, request.level, request.layer,
        request.offsets, request.reference.value_or(splat(0)));
  if (request.skipsHelpers)
    warp.undefine(doubt, bytesOf(warp.getLanes() & ~warp.getStoringLanes()),
                  "skips helper lanes");

  Run components(4, splat(0));
  forEachLane(warp.getLanes() & ~lanesOf(doubt.undefined), [&](unsigned lane) {
    Texel texel = serveLane(warp, request, lane, doubt);
    if (request.clamp != Clamp::None)
      for (uint32_t &bits : texel)
        bits = asBits(applyClamp(request.clamp, asFloat(bits)));
    setTexel(components, lane, texel);
  });
  for (Value &component : components)
    spoil(component, doubt);
  if (request.action >= Action::Fetch)
    return packComponents(warp, components, request.format);

  components.resize(isHalf(request.format) ? 2 : 4);
  for (auto [index, value] : enumerate(components))
    warp.undefine(value, index ? allBytes : bytesOf(allLanes, 2, 2),
                  "gives only a level that is known");
  return components;
}

//===----------------------------------------------------------------------===//
// The short forms

static Request makeRequest(const Value &s, const Value &t, unsigned texture,
                           unsigned sampler, bool isImplicit, bool fp16,
                           bool skip) {
  Request request;
  request.levelMode = isImplicit ? Level::Implicit : Level::Zero;
  request.skipsHelpers = skip;
  request.format = fp16 ? RegisterFormat::F16 : RegisterFormat::F32;
  request.texture = splat(texture);
  request.sampler = splat(sampler);
  request.coords[0] = s;
  request.coords[1] = t;
  return request;
}

static void executeShortSample(Warp &warp, const Step &step) {
  const Modifiers &modifiers = step.modifiers();
  bool atVarying = step.family() == Family::VAR_TEX;
  bool isCube = step.family() == Family::TEXS_CUBE;
  if (atVarying && !warp.requireStage(Stage::Fragment))
    return;
  Run coords = atVarying
                   ? interpolateVarying(warp, step, modifiers.varyingIndex(), 2)
                   : Run{warp.read(step, 0), warp.read(step, 1)};
  Request request = makeRequest(
      coords[0], coords[1], modifiers.textureIndex(),
      atVarying ? modifiers.textureIndex() : modifiers.samplerIndex(),
      isCube || modifiers.computedLod(),
      step.instruction->info().type.bits == 16, modifiers.skip());
  if (isCube) {
    request.dimensions = 0;
    request.coords[2] = warp.read(step, 2);
  }
  warp.writeStaging(step, serve(warp, request));
  warp.send(step);
}

Run mali::sampleEarly(Warp &warp, const MessagePreload &message) {
  Run coords = loadVaryingEarly(warp, message);
  return serve(warp, makeRequest(coords[0], coords[1], *message.texture,
                                 *message.texture, !message.zeroLod,
                                 message.fp16, message.skip));
}

//===----------------------------------------------------------------------===//
// TEXC

static unsigned getField(uint32_t descriptor, unsigned first, unsigned width) {
  return descriptor >> first & ((1u << width) - 1);
}

/// Takes the format and the mask of components. False if they are not known.
static bool setFormat(Request &request, unsigned format, unsigned mask) {
  using enum RegisterFormat;
  if (format < 8) {
    request.format = format & 4 ? F32 : F16;
    request.clamp = Clamp(format & 3);
  } else if (format >= 12) {
    request.format = std::array{U16, S16, U32, S32}[format - 12];
  }
  return (format < 8 || format >= 12) && mask == 0xf;
}

static bool executeDual(Warp &warp, const Step &step, uint32_t descriptor) {
  auto get = [&](unsigned first, unsigned width) {
    return getField(descriptor, first, width);
  };
  Request first = makeRequest(
      warp.read(step, 0), warp.read(step, 1), get(4, 2), get(0, 2),
      warp.getInfo().stage == Stage::Fragment, false, step.modifiers().skip());
  Request second = first;
  second.texture = splat(get(8, 2));
  second.sampler = splat(get(6, 2));
  if (get(10, 1) || !setFormat(first, get(25, 3), get(28, 4)) ||
      !setFormat(second, get(18, 3), get(21, 4)))
    return false;
  warp.writeStaging(step, serve(warp, first));
  warp.writeStagingAt(get(12, 6), serve(warp, second));
  return true;
}

/// False if what the descriptor asks for is not known.
static bool decodeAction(Request &request, uint32_t descriptor) {
  unsigned action = getField(descriptor, 12, 3);
  unsigned mode = getField(descriptor, 20, 3);
  request.action = Action(action);
  request.dimensions = getField(descriptor, 18, 2);
  if (request.action < Action::LevelOfGradient || getField(descriptor, 23, 1) ||
      !setFormat(request, getField(descriptor, 24, 4), descriptor >> 28))
    return false;
  switch (request.action) {
  case Action::Sample:
    request.levelMode = Level(mode);
    return request.levelMode >= Level::Explicit;
  case Action::Fetch:
    if (mode >= gatherRed)
      request.gathered = mode - gatherRed;
    return request.gathered || (mode == fetchTexel && request.dimensions);
  default:
    request.clampsLevel = !getField(descriptor, 16, 1);
    return request.dimensions || request.action == Action::LevelOfQuad;
  }
}

static bool executeSingle(Warp &warp, const Step &step, uint32_t descriptor) {
  auto has = [&](unsigned bit) { return getField(descriptor, bit, 1); };
  Request request;
  if (!decodeAction(request, descriptor) ||
      (!has(11) && getField(descriptor, 2, 2) != 3))
    return false;
  request.skipsHelpers = step.modifiers().skip();
  unsigned used = 0;
  auto next = [&] { return warp.readStaging(step, 1, used++)[0]; };

  request.coords[0] = warp.read(step, 0);
  if (request.dimensions != 1)
    request.coords[1] = warp.read(step, 1);
  if (request.dimensions == 3)
    request.coords[2] = next();
  if (request.dimensions == 0) {
    // The face takes the place of three bits that every s in (0, 1] shares.
    request.coords[2] = request.coords[0];
    for (uint32_t &word : request.coords[0].bits)
      word = (word & ((1u << faceShift) - 1)) | 1u << faceShift;
  }
  if (request.action == Action::LevelOfGradient)
    for (unsigned axis = 0; axis < request.dimensions; ++axis)
      request.yDerivatives[axis] = next();
  if (request.action == Action::Fetch || request.levelMode <= Level::Bias) {
    request.level = next();
    if (request.levelMode != Level::Bias)
      request.level.undefined &= bytesOf(allLanes, 0, 2);
  }
  bool readsTexels = request.action >= Action::Fetch;
  if (readsTexels && has(16))
    request.reference = next();
  if (has(17))
    request.layer = next();
  if (readsTexels && has(15))
    request.offsets = next();
  Value immediate = splat(getField(descriptor, 4, 7));
  request.sampler = has(11)  ? splat(getField(descriptor, 0, 4))
                    : has(1) ? next()
                             : immediate;
  request.texture = !has(11) && has(0) ? next() : immediate;
  warp.writeStaging(step, serve(warp, request));
  return true;
}

static void executeTexture(Warp &warp, const Step &step) {
  Value descriptors = warp.read(step, 2);
  warp.requireDefined(descriptors, allBytes, "descriptor");
  uint32_t descriptor = descriptors[firstLane(warp.getLanes())];
  if (filterLanes(warp.getLanes(), [&](unsigned lane) {
        return descriptors[lane] != descriptor;
      }))
    return warp.fail("the descriptor differs between lanes");
  bool isDual = !getField(descriptor, 11, 1) && getField(descriptor, 2, 2) == 1;
  if (!(isDual ? executeDual : executeSingle)(warp, step, descriptor))
    return warp.fail(
        formatv("what the descriptor {0:x} asks for is not known", descriptor));
  warp.send(step);
}

//===----------------------------------------------------------------------===//
// Cube coordinates

/// Gives the largest magnitude, and passes the face to the ADD unit.
static void executeCubeFace(Warp &warp, const Step &step) {
  Value x = warp.read(step, 0), y = warp.read(step, 1), z = warp.read(step, 2);
  Value largest, &face = warp.paired[0] = splat(0);
  for (unsigned lane = 0; lane < maxLanes; ++lane) {
    Vec3 direction = {asFloat(x[lane]), asFloat(y[lane]), asFloat(z[lane])};
    unsigned axis = 2;
    for (unsigned other : {1, 0})
      if (std::abs(direction[other]) > std::abs(direction[axis]))
        axis = other;
    largest[lane] = asBits(std::abs(direction[axis]));
    face[lane] = (2 * axis + (direction[axis] < 0)) << faceShift;
  }
  spoil(largest, x, y, z);
  spoil(face, x, y, z);
  warp.setResult(step, largest);
}

static void executeCubeFaceResult(Warp &warp, const Step &step) {
  warp.setResult(step, warp.paired[0]);
}

/// s chooses between z and x, and t between y and z.
template <unsigned coordinate>
static uint32_t selectCubeCoordinate(const Elements &in) {
  const Face &face = faces[in[2] >> faceShift];
  uint32_t bits = in[face.axes[coordinate] != 2 - coordinate];
  return face.signs[coordinate] < 0 ? bits ^ 1u << 31 : bits;
}

bool mali::prepareTexture(Step &step) {
  using enum Family;
  switch (step.family()) {
  case TEXS_2D:
  case TEXS_CUBE:
  case VAR_TEX:
    return use(step, executeShortSample);
  case TEXC:
    return use(step, executeTexture);
  case CUBEFACE1:
    return use(step, executeCubeFace);
  case CUBEFACE2:
    return use(step, executeCubeFaceResult);
  case CUBE_SSEL:
    return use(step, eachElement<selectCubeCoordinate<0>>);
  case CUBE_TSEL:
    return use(step, eachElement<selectCubeCoordinate<1>>);
  default:
    return false;
  }
}
