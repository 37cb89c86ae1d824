//===- Attributes.cpp - Attributes, images and stored varyings ------------===//
//
// LEA_ATTR and LEA_ATTR_TEX give an address and a conversion descriptor, which
// ST_CVT takes. The descriptor here is only the format of the registers.
//
//===----------------------------------------------------------------------===//

#include "Components.h"
#include "Semantics.h"

using namespace ir3;
using namespace ir3::exec;
using namespace ir3::exec::mali;
using namespace llvm;

static constexpr uint32_t conversionTag = 0xc0417e00;

static void writeAddress(Warp &warp, const Step &step, const Value &doubt,
                         function_ref<Address(unsigned)> locate) {
  Run run(2, doubt);
  forEachLane(warp.getLanes(), [&](unsigned lane) {
    uint64_t address = locate(lane).encode();
    run[0][lane] = Lo_32(address);
    run[1][lane] = Hi_32(address);
  });
  run.push_back(
      splat(conversionTag + unsigned(step.modifiers().registerFormat())));
  warp.writeStaging(step, run);
  warp.send(step);
}

/// The index that an instruction has as an immediate, or else in source 2.
static uint32_t readIndex(Warp &warp, const Step &step) {
  if (step.numOperands < 3)
    return step.modifiers().attributeIndex();
  Value index = warp.read(step, 2);
  // A helper lane may hold anything.
  LaneMask lanes =
      warp.getStoringLanes() ? warp.getStoringLanes() : warp.getLanes();
  warp.requireDefined(index, bytesOf(warp.getStoringLanes()), "index");
  uint32_t first = index[firstLane(lanes)];
  if (filterLanes(warp.getStoringLanes(),
                  [&](unsigned lane) { return index[lane] != first; }))
    warp.failUnlessExpected("the index differs between lanes");
  return first;
}

//===----------------------------------------------------------------------===//
// Vertices

static bool requireOwnVertex(Warp &warp, const Step &step) {
  if (!warp.requireStage(Stage::Vertex))
    return false;
  Value vertex = warp.read(step, 0), instance = warp.read(step, 1);
  for (const Value *id : {&vertex, &instance})
    warp.requireDefined(*id, allBytes, "vertex");
  const DrawInfo &draw = *warp.vertex.draw;
  if (filterLanes(warp.getLanes(), [&](unsigned lane) {
        const VertexInput &input = warp.vertex.inputs[lane];
        return vertex[lane] + draw.baseVertex != input.vertexIndex ||
               instance[lane] + draw.baseInstance != input.instanceIndex;
      }))
    warp.fail("it names another vertex than the lane's own");
  return !warp.hasFailed();
}

static void executeLoadAttribute(Warp &warp, const Step &step) {
  uint32_t location = readIndex(warp, step);
  if (!requireOwnVertex(warp, step))
    return;
  if (location >= maxVertexAttributes ||
      !(warp.getInfo().vertex.attributes >> location & 1))
    return warp.fail(formatv("the record lacks attribute {0}", location));
  Run components(step.modifiers().components(), splat(0));
  forEachLane(warp.getLanes(), [&](unsigned lane) {
    setTexel(components, lane, warp.vertex.inputs[lane].attributes[location]);
  });
  warp.writeStaging(step, packComponents(warp, components,
                                         step.modifiers().registerFormat()));
  warp.send(step);
}

static void executeLocateVarying(Warp &warp, const Step &step) {
  uint32_t index = readIndex(warp, step);
  if (!requireOwnVertex(warp, step))
    return;
  ArrayRef<VaryingSlot> slots = warp.getInfo().varyings;
  if (index >= slots.size() || !getVertexSlot(slots[index]))
    return warp.fail(formatv("the record lacks varying {0}", index));
  writeAddress(warp, step, splat(0), [&](unsigned lane) {
    return Address{Address::Varying, index, lane};
  });
}

static void storeVarying(Warp &warp, const VaryingSlot &slot, unsigned lane,
                         Texel texel, unsigned count) {
  bool isHalf = slot.semantic == VaryingSemantic::PointSize ||
                any_of(warp.vertex.consumer, [&](const VaryingSlot &input) {
                  return input.format == VaryingFormat::Float16 &&
                         getVertexSlot(input) == getVertexSlot(slot);
                });
  // A store writes the whole varying, and pads what it lacks.
  std::fill(texel.begin() + count, texel.end(), undefinedBits);
  Texel &to = warp.vertex.outputs[lane].slots[*getVertexSlot(slot)];
  for (unsigned index = 0; index < std::min(slot.components, 4u); ++index)
    to[index] = isHalf ? asBits(halfToFloat(floatToHalf(asFloat(texel[index]))))
                       : texel[index];
}

//===----------------------------------------------------------------------===//
// Images

static const ImageView *findImage(Warp &warp, uint32_t index) {
  const Descriptor *descriptor =
      warp.getState().findDescriptor(warp.getInfo().images, index);
  if (descriptor && descriptor->image)
    return &*descriptor->image;
  if (warp.getStoringLanes())
    warp.failUnlessExpected(formatv("image {0} is not bound", index));
  return nullptr;
}

namespace {
/// The texel that each lane names.
struct Texels {
  Texels(Warp &warp, const Step &step);

  uint32_t index;
  const ImageView *image;
  std::array<TexelCoord, maxLanes> coords;
  /// Undefined where a coordinate is.
  Value doubt = splat(0);
};
} // namespace

Texels::Texels(Warp &warp, const Step &step)
    : index(readIndex(warp, step) - warp.getInfo().getFirstImageIndex()),
      image(findImage(warp, index)) {
  if (!image)
    return;
  Value xy = warp.read(step, 0), z = warp.read(step, 1);
  spoil(doubt, xy, z);
  bool isRow = image->dim == ImageDim::Buffer || image->dim == ImageDim::Dim1D;
  for (unsigned lane = 0; lane < maxLanes; ++lane)
    coords[lane] = {int32_t(isRow ? xy[lane] : xy[lane] & 0xffff),
                    int32_t(isRow ? 0 : xy[lane] >> 16),
                    int32_t(z[lane] / image->samples), 0,
                    int32_t(z[lane] % image->samples)};
}

static void executeLoadTexel(Warp &warp, const Step &step) {
  Texels texels(warp, step);
  Run components(step.modifiers().components(), texels.doubt);
  if (const ImageView *image = texels.image)
    forEachLane(warp.getLanes(), [&](unsigned lane) {
      setTexel(components, lane, image->fetch(texels.coords[lane]));
      if (const uint8_t *data = image->at(texels.coords[lane]))
        warp.noteAccess(lane, data, image->format.size, false);
    });
  warp.writeStaging(step, packComponents(warp, components,
                                         step.modifiers().registerFormat()));
  warp.send(step);
}

static void executeLocateTexel(Warp &warp, const Step &step) {
  Texels texels(warp, step);
  writeAddress(warp, step, texels.doubt, [&](unsigned lane) -> Address {
    const uint8_t *data =
        texels.image ? texels.image->at(texels.coords[lane]) : nullptr;
    if (!data)
      return {Address::Nowhere};
    return {Address::Image, texels.index,
            uint64_t(data - texels.image->levels[0].data)};
  });
}

static void storeTexel(Warp &warp, Address address, unsigned lane,
                       const Texel &texel, const Run &components) {
  const ImageView *image = findImage(warp, address.index);
  if (!image)
    return;
  auto [data, width, height, depth] = image->levels[0];
  unsigned size = image->format.size;
  if (address.offset % size || address.offset / size >= uint64_t(width) *
                                                            height * depth *
                                                            image->samples)
    return warp.fail("its address is not that of a texel");
  if (!warp.getInfo().writesMemory)
    return warp.fail("the record says that the shader writes no memory");
  for (const Value &component :
       ArrayRef(components).take_front(image->format.channels.size()))
    warp.requireDefined(component, bytesOf(laneBit(lane)), "stored value");
  image->format.encode(data + address.offset, texel);
  warp.noteAccess(lane, data + address.offset, size, true);
}

//===----------------------------------------------------------------------===//
// Converting stores

/// The descriptor with which the position half stores four floats.
static uint32_t getPositionConversion(const GPU &gpu) {
  return gpu.architecture >= 7 ? 0x0105e000 : 0x0105e688;
}

static void storeConverted(Warp &warp, Address address, unsigned lane,
                           const Run &components) {
  Texel texel = {};
  for (auto [bits, component] : zip(texel, components))
    bits = component[lane];
  ArrayRef<VaryingSlot> slots = warp.getInfo().varyings;
  bool isOwn = address.offset == lane && !warp.vertex.outputs.empty();
  if (address.region == Address::Image)
    storeTexel(warp, address, lane, texel, components);
  else if (address.region == Address::Position && isOwn)
    storeVarying(warp, {VaryingSemantic::Position}, lane, texel,
                 components.size());
  else if (address.region == Address::Varying && isOwn &&
           address.index < slots.size() && getVertexSlot(slots[address.index]))
    storeVarying(warp, slots[address.index], lane, texel, components.size());
  else if (address.region != Address::Nowhere)
    warp.fail("its address is neither a texel nor a varying of the lane");
}

static void executeConvertingStore(Warp &warp, const Step &step) {
  LaneMask lanes = warp.getStoringLanes();
  Value low = warp.read(step, 0), high = warp.read(step, 1);
  Value conversion = warp.read(step, 2), doubt = splat(0);
  spoil(doubt, low, high, conversion);
  warp.requireDefined(doubt, bytesOf(lanes), "address");
  lanes &= ~lanesOf(doubt.undefined);

  uint32_t forPosition = getPositionConversion(warp.getState().shader.gpu);
  while (lanes && !warp.hasFailed()) {
    uint32_t descriptor = conversion[firstLane(lanes)];
    uint32_t format = descriptor == forPosition ? unsigned(RegisterFormat::F32)
                                                : descriptor - conversionTag;
    if (format > unsigned(RegisterFormat::Auto))
      return warp.fail("source 2 is not a conversion descriptor of this GPU");
    Run components = readComponents(warp, step, step.modifiers().components(),
                                    RegisterFormat(format));
    lanes = filterLanes(lanes, [&](unsigned lane) {
      if (conversion[lane] == descriptor)
        storeConverted(warp, Address::decode(Make_64(high[lane], low[lane])),
                       lane, components);
      return conversion[lane] != descriptor;
    });
  }
  warp.send(step);
}

bool mali::prepareAttribute(Step &step) {
  using enum Family;
  switch (step.family()) {
  case LD_ATTR:
  case LD_ATTR_IMM:
    return use(step, executeLoadAttribute);
  case LEA_ATTR:
  case LEA_ATTR_IMM:
    return use(step, executeLocateVarying);
  case LD_ATTR_TEX:
    return use(step, executeLoadTexel);
  case LEA_ATTR_TEX:
    return use(step, executeLocateTexel);
  case ST_CVT:
    return use(step, executeConvertingStore);
  default:
    return false;
  }
}
