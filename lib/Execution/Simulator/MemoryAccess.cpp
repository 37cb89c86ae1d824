//===- MemoryAccess.cpp - cat6: loads, stores and atomics -----------------===//
//
// Every address space is reduced to a `Place` in each lane, so that there is
// one load, one store and one atomic. Only format-converted accesses stand
// apart.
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

struct Places {
  std::array<Place, maxLanes> lanes;
  /// Undefined in the lanes whose address is. They have an empty place.
  Value address;
};

} // namespace

static bool isAtomic(const Instruction &instruction) {
  return instruction.info().atomic != AtomicOp::None;
}

/// Helper lanes load, but nothing else.
static LaneMask getAccessingLanes(Wave &wave, const Instruction &instruction) {
  unsigned writes = instruction.info().writes;
  return writes && writes != PrivateMemory ? wave.getStoringLanes()
                                           : wave.getLanes();
}

static unsigned getAccessBytes(const Instruction &instruction) {
  return sizeInBytes(instruction.fields.type) *
         (isAtomic(instruction) ? 1 : instruction.fields.count);
}

static void noteStore(Wave &wave, const uint8_t *data, uint64_t size) {
  if (data && wave.getState().shader.fetchesTexels)
    wave.getState().staleInTextureCache.add(data, size);
}

static void checkAlignment(Wave &wave, uint64_t address, Type type) {
  if (address % sizeInBytes(type))
    wave.fail(formatv("address {0:x} is not a multiple of {1}", address,
                      sizeInBytes(type)));
}

//===----------------------------------------------------------------------===//
// Address spaces

static Place findGlobal(StageState &state, uint64_t address, unsigned bytes) {
  if (Memory *memory = state.resources.memory)
    if (uint8_t *data = memory->at(address, bytes))
      return {data, bytes};
  for (const BufferRange &buffer : state.driverBuffers)
    if (uint8_t *data = buffer.at(address - buffer.address, bytes))
      return {data, bytes, nullptr, /*isVisible=*/false};
  return {};
}

static Places locateGlobal(Wave &wave, const Instruction &instruction) {
  const Fields &fields = instruction.fields;
  LaneMask lanes = getAccessingLanes(wave, instruction);
  Run base =
      wave.readRun(instruction.source(Role::Address), fields.address32 ? 1 : 2);
  if (fields.address32)
    base.push_back(wave.read(Operand::imm(0)));
  Value index = wave.read(instruction.source(Role::Index));
  int64_t offset = instruction.source(Role::Offset).value;
  bool isScaled =
      !instruction.source(Role::Index).isNone() && wave.getGPU().generation < 7;
  unsigned bytes = getAccessBytes(instruction);

  Places places;
  for (const Value *part : {&base[0], &base[1], &index})
    wave.requireDefined(*part, lanes, "address");
  forEachLane(lanes, [&](unsigned lane) {
    uint64_t address = Make_64(base[1][lane], base[0][lane]) +
                       ((uint64_t(index[lane]) << fields.shift) + offset) *
                           (isScaled ? sizeInBytes(fields.type) : 1);
    places.lanes[lane] = findGlobal(wave.getState(), address, bytes);
    if (!places.lanes[lane].data && !instruction.info().writes)
      if (uint8_t *data = wave.getState().findUniformBytes(address, bytes))
        places.lanes[lane] = {data, bytes};
    if (!places.lanes[lane].data && !wave.hasFailed())
      wave.fail(formatv("lane {0} accesses {1} bytes at {2:x}, which is in no "
                        "buffer",
                        lane, bytes, address));
    checkAlignment(wave, address, fields.type);
  });
  return places;
}

static Places locateOnChip(Wave &wave, const Instruction &instruction) {
  static TrackedMemory none;
  StageState &state = wave.getState();
  unsigned space = instruction.info().reads | instruction.info().writes;
  bool isPrivate = space == PrivateMemory;
  // Between two stages, data goes through one kind of memory or the other.
  bool linksThroughWorkgroupMemory =
      wave.getGPU().tessUseShared &&
      (wave.getInfo().stage == Stage::TessControl ||
       wave.getInfo().chainsTo == Stage::TessControl);
  TrackedMemory *memory = isPrivate ? &wave.privateMemory : &none;
  if (!isPrivate && state.localMemory &&
      (space == WorkgroupMemory) == (wave.getInfo().stage == Stage::Compute ||
                                     linksThroughWorkgroupMemory))
    memory = state.localMemory;
  uint64_t size =
      isPrivate ? wave.getInfo().privateBytes : memory->bytes.size();
  unsigned bytes = getAccessBytes(instruction);

  Places places;
  places.address = wave.read(instruction.source(Role::Address));
  LaneMask lanes =
      getAccessingLanes(wave, instruction) & ~places.address.undefined;
  forEachLane(lanes, [&](unsigned lane) {
    uint32_t address =
        places.address[lane] + instruction.source(Role::Offset).value;
    checkAlignment(wave, address, instruction.fields.type);
    if (uint64_t(address) + bytes > size)
      return wave.fail(formatv(
          "lane {0} accesses {1} bytes at {2}, beyond the {3} bytes of {4} "
          "memory",
          lane, bytes, int32_t(address), size,
          isPrivate                  ? "private"
          : space == WorkgroupMemory ? "workgroup"
                                     : "inter-stage"));
    uint64_t start = (isPrivate ? lane * size : 0) + address;
    places.lanes[lane] = {&memory->bytes[start], bytes,
                          &memory->isDefined[start], /*isVisible=*/false};
  });
  return places;
}

/// Leaves `undefined` set in the lanes where any coordinate is.
static Run readCoordinates(Wave &wave, const Instruction &instruction,
                           Value &undefined) {
  if (usesStorageSlot(instruction))
    return readSlotCoordinates(wave, instruction, undefined);
  Run coordinates = wave.readRun(instruction.source(Role::Address),
                                 instruction.fields.dimensions);
  for (const Value &coordinate : coordinates)
    undefined.inherit(coordinate, wave.getLanes());
  return coordinates;
}

static Places locateThroughDescriptor(Wave &wave,
                                      const Instruction &instruction) {
  const Fields &fields = instruction.fields;
  Places places;
  Run coordinates = readCoordinates(wave, instruction, places.address);
  LaneSlots slots = getSlots(wave, instruction, Accepts::BufferOrImage);
  if (wave.hasFailed())
    return places;
  unsigned elementBytes =
      fields.type == Type::U64 ? 2 : sizeInBytes(fields.type);
  LaneMask lanes =
      getAccessingLanes(wave, instruction) & ~places.address.undefined;
  forEachLane(lanes, [&](unsigned lane) {
    const Slot &slot = *slots[lane];
    if (slot.image) {
      if ((!fields.typed && wave.getGPU().hasLdib) ||
          slot.image->format.size != sizeInBytes(fields.type))
        return wave.fail("this access does not suit an image of format " +
                         slot.image->format.name);
      if (uint8_t *texel =
              slot.image->at(getTexelCoord(*slot.image, coordinates, lane)))
        places.lanes[lane] = {texel, slot.image->format.size};
      return;
    }
    checkElementSize(wave, slot, elementBytes);
    uint32_t element =
        coordinates[0][lane] + instruction.source(Role::Offset).value;
    uint64_t start = uint64_t(element) * elementBytes;
    if (uint8_t *data = slot.buffer.at(start, 0))
      places.lanes[lane] = {data, slot.buffer.bytes.size() - start};
  });
  return places;
}

static Places locate(Wave &wave, const Instruction &instruction) {
  const OpcodeInfo &info = instruction.info();
  Places places = info.slotOf(Role::Descriptor)
                      ? locateThroughDescriptor(wave, instruction)
                  : (info.reads | info.writes) == GlobalMemory
                      ? locateGlobal(wave, instruction)
                      : locateOnChip(wave, instruction);
  if (!info.writes)
    return places;
  LaneMask lanes = getAccessingLanes(wave, instruction);
  wave.requireDefined(places.address, lanes, "address");
  if (info.writes == GlobalMemory)
    forEachLane(lanes, [&](unsigned lane) {
      const Place &place = places.lanes[lane];
      noteStore(wave, place.data,
                std::min<uint64_t>(place.size, getAccessBytes(instruction)));
    });
  return places;
}

//===----------------------------------------------------------------------===//
// Raw accesses

static void executeLoad(Wave &wave, const Instruction &instruction) {
  Places places = locate(wave, instruction);
  unsigned bytes = sizeInBytes(instruction.fields.type);
  // Nothing is known of the bits above a byte.
  uint32_t filler = instruction.fields.type == Type::U8 ? 0xa500 : 0;
  for (unsigned index = 0; index < instruction.fields.count; ++index) {
    Value value;
    LaneMask missing = filterLanes(wave.getLanes(), [&](unsigned lane) {
      const Place &place = places.lanes[lane];
      value[lane] = place.load(index, bytes) | filler;
      return !place.hasValue(index, bytes);
    });
    wave.undefine(value, missing, unwrittenMemory);
    value.inherit(places.address, wave.getLanes());
    wave.write(instruction.dsts[0], index, value);
  }
}

static void executeStore(Wave &wave, const Instruction &instruction) {
  Places places = locate(wave, instruction);
  unsigned bytes = sizeInBytes(instruction.fields.type);
  LaneMask lanes = getAccessingLanes(wave, instruction);
  for (unsigned index = 0; index < instruction.fields.count; ++index) {
    Value value = wave.read(instruction.source(Role::Data), index);
    LaneMask visible = filterLanes(lanes, [&](unsigned lane) {
      const Place &place = places.lanes[lane];
      place.store(index, bytes, value[lane], !hasLane(value.undefined, lane));
      return place.isVisible;
    });
    wave.requireDefined(value, visible, "stored value");
  }
}

static uint64_t combine(const Instruction &instruction, uint64_t old,
                        uint64_t data, uint64_t expected) {
  bool isLess = isSigned(instruction.fields.type) ? int32_t(data) < int32_t(old)
                                                  : data < old;
  switch (instruction.info().atomic) {
  case AtomicOp::Add:
    return old + data;
  case AtomicOp::Cmpxchg:
    return old == expected ? data : old;
  case AtomicOp::Min:
    return isLess ? data : old;
  case AtomicOp::Max:
    return isLess ? old : data;
  case AtomicOp::And:
    return old & data;
  case AtomicOp::Or:
    return old | data;
  case AtomicOp::Xor:
    return old ^ data;
  default:
    return data;
  }
}

static void executeAtomic(Wave &wave, const Instruction &instruction) {
  const OpcodeInfo &info = instruction.info();
  unsigned bytes = sizeInBytes(instruction.fields.type);
  if (bytes < 4 || isFloat(instruction.fields.type))
    return wave.fail("atomics work on 32-bit and 64-bit integers only");
  unsigned width = bytes / 4, skip = info.dstTiedToData ? width : 0;
  bool compares = info.atomic == AtomicOp::Cmpxchg;
  Places places = locate(wave, instruction);
  Run data = wave.readRun(instruction.source(Role::Data),
                          compares ? 2 * width : width, skip);
  LaneMask lanes = wave.getStoringLanes();
  for (const Value &value : data)
    wave.requireDefined(value, lanes, "operand");
  auto getItem = [&](unsigned item, unsigned lane) {
    return Make_64(width == 2 ? data[2 * item + 1][lane] : 0,
                   data[width * item][lane]);
  };

  std::array<Value, 2> result;
  for (Value &word : result)
    word.bits.fill(0);
  LaneMask missing = filterLanes(lanes, [&](unsigned lane) {
    const Place &place = places.lanes[lane];
    bool hadValue = place.hasValue(0, bytes);
    uint64_t old = place.load(0, bytes);
    place.store(0, bytes,
                combine(instruction, old, getItem(0, lane),
                        compares ? getItem(1, lane) : 0),
                hadValue || info.atomic == AtomicOp::Xchg);
    result[0][lane] = Lo_32(old);
    result[1][lane] = Hi_32(old);
    return !hadValue;
  });
  for (unsigned index = 0; index < width; ++index) {
    wave.undefine(result[index], missing, unwrittenMemory);
    wave.write(instruction.dsts[0], index, result[index]);
  }
}

//===----------------------------------------------------------------------===//
// Format-converted accesses

/// Fails unless a typed access to a storage buffer is to its 8-bit view.
static void checkByteView(Wave &wave, const Slot &slot) {
  if (!slot.image)
    checkElementSize(wave, slot, 1);
}

static void executeTypedLoad(Wave &wave, const Instruction &instruction) {
  const Fields &fields = instruction.fields;
  Run result(fields.count);
  Run coordinates = readCoordinates(wave, instruction, result[0]);
  LaneSlots slots = getSlots(wave, instruction, Accepts::BufferOrImage);
  if (wave.hasFailed())
    return;
  forEachLane(wave.getLanes(), [&](unsigned lane) {
    const Slot &slot = *slots[lane];
    checkByteView(wave, slot);
    coordinates[0][lane] += instruction.source(Role::Offset).value;
    Texel texel =
        slot.image
            ? slot.image->fetch(getTexelCoord(*slot.image, coordinates, lane))
            : Texel{loadElement(slot, coordinates[0][lane], 1), 0, 0, 1};
    for (auto [value, bits] : zip(result, texel))
      value[lane] =
          isHalf(fields.type) ? narrow(bits, isFloat(fields.type)) : bits;
  });
  for (auto [index, value] : enumerate(result)) {
    value.inherit(result[0], wave.getLanes());
    wave.write(instruction.dsts[0], index, value);
  }
}

static void executeTypedStore(Wave &wave, const Instruction &instruction) {
  const Fields &fields = instruction.fields;
  LaneMask lanes = wave.getStoringLanes();
  Value address;
  Run coordinates = readCoordinates(wave, instruction, address);
  wave.requireDefined(address, lanes, "address");
  LaneSlots slots = getSlots(wave, instruction, Accepts::BufferOrImage);
  if (wave.hasFailed())
    return;

  // Channels that the format lacks are not read. An 8-bit store declares four.
  size_t channels = 1;
  forEachLane(lanes, [&](unsigned lane) {
    if (const ImageView *image = slots[lane]->image)
      channels = std::max(channels, image->format.channels.size());
  });
  Run data = wave.readRun(instruction.source(Role::Data),
                          std::min<size_t>(channels, fields.count));
  for (const Value &value : data)
    wave.requireDefined(value, lanes, "stored value");
  forEachLane(lanes, [&](unsigned lane) {
    const Slot &slot = *slots[lane];
    checkByteView(wave, slot);
    coordinates[0][lane] += instruction.source(Role::Offset).value;
    Texel texel = {};
    for (auto [value, bits] : zip(data, texel))
      bits =
          isHalf(fields.type) ? widen(value[lane], fields.type) : value[lane];
    if (slot.image) {
      TexelCoord coord = getTexelCoord(*slot.image, coordinates, lane);
      slot.image->store(coord, texel);
      noteStore(wave, slot.image->at(coord), slot.image->format.size);
    } else if (uint8_t *byte = slot.buffer.at(coordinates[0][lane], 1)) {
      *byte = std::min(texel[0], 0xffu);
      noteStore(wave, byte, 1);
    }
  });
}

/// A storage descriptor makes a cube an array of faces, and the layers of a 1D
/// array come second, as in its coordinates.
static std::array<uint32_t, 3> getStorageSize(const ImageView &image) {
  const ImageLevel &level = image.levels[0];
  if (image.dim == ImageDim::Dim1D)
    return {level.width, level.depth, 1};
  return {level.width, level.height, level.depth};
}

static void executeResourceInfo(Wave &wave, const Instruction &instruction) {
  if (instruction.dsts[0].isDiscard()) {
    wave.read(instruction.source(Role::Descriptor));
    return;
  }
  LaneSlots slots = getSlots(wave, instruction, Accepts::BufferOrImage);
  if (wave.hasFailed())
    return;
  for (unsigned index = 0; index < 3; ++index) {
    Value size;
    forEachLane(wave.getLanes(), [&](unsigned lane) {
      const Slot &slot = *slots[lane];
      size[lane] =
          slot.image ? getStorageSize(*slot.image)[index]
          : index    ? 1
                     : divideCeil(slot.buffer.bytes.size(), slot.elementBytes);
    });
    wave.write(instruction.dsts[0], index, size);
  }
}

/// The size comes in two halves.
static void executeSlotInfo(Wave &wave, const Instruction &instruction) {
  const Slot &slot = *getSlots(
      wave, instruction, Accepts::BufferOrImage)[firstLane(wave.getLanes())];
  if (slot.image || instruction.fields.dimensions != 2)
    return wave.fail("only the size of a buffer, as .2d, is known");
  uint32_t size = slot.buffer.bytes.size() / wave.getGPU().storageSizeUnit;
  for (auto [index, bits] :
       enumerate(std::array{size & 0xffff, size >> 16, 0u})) {
    Value value = wave.read(Operand::imm(bits));
    if (index == 2)
      wave.undefine(value, wave.getLanes(), "gives a buffer no depth");
    wave.write(instruction.dsts[0], index, value);
  }
}

Semantics sim::findMemorySemantics(Opcode opcode) {
  switch (opcode) {
  case Opcode::Ldg:
  case Opcode::LdgA:
  case Opcode::Ldl:
  case Opcode::Ldlw:
  case Opcode::Ldp:
    return executeLoad;
  case Opcode::Stg:
  case Opcode::StgA:
  case Opcode::Stl:
  case Opcode::Stlw:
  case Opcode::Stp:
    return executeStore;
  case Opcode::Ldgb:
  case Opcode::Ldib:
  case Opcode::LdibB:
    return [](Wave &wave, const Instruction &instruction) {
      (instruction.fields.typed ? executeTypedLoad : executeLoad)(wave,
                                                                  instruction);
    };
  case Opcode::Stgb:
  case Opcode::Stib:
  case Opcode::StibB:
    return [](Wave &wave, const Instruction &instruction) {
      (instruction.fields.typed ? executeTypedStore
                                : executeStore)(wave, instruction);
    };
  case Opcode::Resinfo:
    return executeSlotInfo;
  case Opcode::ResinfoB:
    return executeResourceInfo;
  default:
    break;
  }
  const OpcodeInfo &description = info(opcode);
  bool isKnownAtomic = !is_contained(
      {AtomicOp::None, AtomicOp::Sub, AtomicOp::Inc, AtomicOp::Dec},
      description.atomic);
  return isKnownAtomic ? executeAtomic : nullptr;
}
