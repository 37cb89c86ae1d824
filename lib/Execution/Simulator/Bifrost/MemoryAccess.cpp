//===- MemoryAccess.cpp - Loads, stores and atomics -----------------------===//
//
// Every segment is reduced to a `Place` in each lane, so that there is one
// load, one store and one atomic.
//
//===----------------------------------------------------------------------===//

#include "Elements.h"
#include "Warp.h"

using namespace ir3;
using namespace ir3::exec;
using namespace ir3::exec::mali;
using namespace llvm;

namespace {
struct Places {
  /// Empty in a lane that accesses nothing.
  std::array<Place, maxLanes> lanes = {};
  /// Undefined in the lanes whose address is.
  Value address = splat(0);
};
} // namespace

/// Cut short at the end of `whole`.
static Place slice(const Place &whole, uint64_t offset, uint64_t bytes) {
  if (offset >= whole.size)
    return {};
  return {whole.data + offset, std::min(bytes, whole.size - offset),
          whole.isDefined ? whole.isDefined + offset : nullptr,
          whole.isVisible};
}

static Place findOnChip(Warp &warp, bool isPrivate, unsigned lane) {
  TrackedMemory &memory =
      isPrivate ? warp.privateMemory : warp.getState().workgroupMemory;
  uint64_t size = isPrivate ? warp.getInfo().privateBytes : memory.bytes.size();
  return slice({memory.bytes.data(), memory.bytes.size(),
                memory.isDefined.data(), /*isVisible=*/false},
               isPrivate ? lane * size : 0, size);
}

static Place findGlobal(Warp &warp, uint64_t bits, unsigned bytes,
                        unsigned lane, bool writes) {
  StageState &state = warp.getState();
  if (Memory *memory = state.resources.memory)
    if (uint8_t *data = memory->at(bits, bytes))
      return {data, bytes};
  auto [region, index, offset] = Address::decode(bits);
  if (region == Address::Driver && !writes)
    return slice(state.findDriverMemory(index), offset, bytes);
  if (region == Address::Workgroup || region == Address::Private)
    return slice(findOnChip(warp, region == Address::Private, lane), offset,
                 bytes);
  if (region == Address::Image)
    if (const Descriptor *descriptor =
            state.findDescriptor(warp.getInfo().images, index);
        descriptor && descriptor->image) {
      const ImageView &image = *descriptor->image;
      auto [data, width, height, depth] = image.levels[0];
      return slice({data, uint64_t(width) * height * depth * image.samples *
                              image.format.size},
                   offset, bytes);
    }
  return {};
}

static Place findPlace(Warp &warp, Segment segment, uint64_t address,
                       unsigned bytes, unsigned lane, bool writes) {
  // A helper lane may compute nonsense, which no one sees.
  bool matters = hasLane(warp.getStoringLanes(), lane);
  if (segment == Segment::Ubo) {
    std::optional<ResourceRef> resource =
        findInTable(warp.getInfo().uniformBuffers, Hi_32(address));
    if (resource)
      return slice(warp.getState().findBuffer(*resource), Lo_32(address),
                   bytes);
    if (matters)
      warp.failUnlessExpected(formatv(
          "the table of uniform buffers has no entry {0}", Hi_32(address)));
    return {};
  }

  if (segment == Segment::None) {
    Place place = findGlobal(warp, address, bytes, lane, writes);
    if (place.size == bytes)
      return place;
    // A comparison with the source shows whether a stray load matters.
    if (matters && (writes || !warp.isCompared()) &&
        Address::decode(address).region != Address::Nowhere)
      warp.failUnlessExpected(
          formatv("lane {0} accesses {1} bytes at {2:x}, which is in no buffer",
                  lane, bytes, address));
    return {};
  }

  Place whole = findOnChip(warp, segment == Segment::Tl, lane);
  Place place = slice(whole, address, bytes);
  if (place.size == bytes)
    return place;
  if (matters)
    warp.failUnlessExpected(
        formatv("lane {0} accesses {1} bytes at {2}, beyond the {3} bytes of "
                "{4} memory",
                lane, bytes, address, whole.size,
                segment == Segment::Tl ? "private" : "workgroup"));
  return {};
}

static Places locate(Warp &warp, const Step &step, LaneMask lanes,
                     unsigned bytes, bool writes) {
  Segment segment = step.modifiers().segment();
  Value low = warp.read(step, 0), high = warp.read(step, 1);
  Places places;
  spoil(places.address, low, high);
  // A load at an undefined place is harmless only where it cannot fault.
  if (writes || segment == Segment::None)
    warp.requireDefined(places.address, bytesOf(warp.getStoringLanes()),
                        "address");
  forEachLane(lanes & ~lanesOf(places.address.undefined), [&](unsigned lane) {
    Place &place = places.lanes[lane] = findPlace(
        warp, segment, Make_64(high[lane], low[lane]), bytes, lane, writes);
    warp.noteAccess(lane, place.data, place.size, writes);
    if (writes && place.data && place.isVisible && !warp.getInfo().writesMemory)
      warp.fail("the record says that the shader writes no memory");
  });
  return places;
}

/// Word `index` of each place. Bytes that a place lacks are undefined.
static Value loadWord(Warp &warp, const Places &places, unsigned index) {
  Value value = splat(0);
  ByteMask unwritten = 0, beyond = 0;
  forEachLane(warp.getLanes(), [&](unsigned lane) {
    const Place &place = places.lanes[lane];
    if (place.holds(index, 4) && place.hasValue(index, 4)) {
      value[lane] = place.load(index, 4);
      return;
    }
    for (unsigned byte = 0; byte < 4; ++byte) {
      unsigned at = 4 * index + byte;
      value[lane] |= place.load(at, 1) << 8 * byte;
      if (!place.holds(at, 1))
        beyond |= bytesOf(laneBit(lane), byte, 1);
      else if (!place.hasValue(at, 1))
        unwritten |= bytesOf(laneBit(lane), byte, 1);
    }
  });
  warp.undefine(value, beyond, "loads from beyond its buffer, or not at all");
  warp.undefine(value, unwritten, unwrittenMemory);
  value.inherit(places.address, allBytes);
  return value;
}

/// Puts a byte or a half where the instruction's `destLane` says, and extends
/// it to fill that part.
static void placeNarrow(Value &value, const Step &step, unsigned bytes) {
  const Instruction &instruction = *step.instruction;
  SwizzleInfo part = infoOf(Swizzle(
      valueOf(instruction.opcode, instruction.modifiers, Field::DestLane)));
  Extend extend = step.modifiers().extend();
  unsigned filled = extend == Extend::None ? bytes : part.bits / 8;
  unsigned first = part.bits == 32 ? 0 : part.from[0] * part.bits / 8;
  for (uint32_t &word : value.bits)
    word = (extend == Extend::Sext ? SignExtend32(word, 8 * bytes) : word)
           << 8 * first;
  ByteMask missing = value.undefined & bytesOf(allLanes, 0, bytes);
  if (extend == Extend::Sext)
    missing = bytesOf(lanesOf(missing), 0, filled);
  value.undefined = missing << 8 * first | ~bytesOf(allLanes, first, filled);
}

static unsigned getBytes(const Step &step) {
  return step.instruction->info().type.bits / 8;
}

static void executeLoad(Warp &warp, const Step &step) {
  unsigned bytes = getBytes(step);
  Places places = locate(warp, step, warp.getLanes(), bytes, false);
  Run words;
  for (unsigned index = 0; 4 * index < bytes; ++index)
    words.push_back(loadWord(warp, places, index));
  if (bytes <= 2)
    placeNarrow(words[0], step, bytes);
  warp.writeStaging(step, words);
  warp.send(step);
}

static void executeStore(Warp &warp, const Step &step) {
  unsigned bytes = getBytes(step);
  LaneMask lanes = step.modifiers().segment() == Segment::Tl
                       ? warp.getLanes()
                       : warp.getStoringLanes();
  Places places = locate(warp, step, lanes, bytes, true);
  LaneMask visible = filterLanes(lanes, [&](unsigned lane) {
    return places.lanes[lane].data && places.lanes[lane].isVisible;
  });
  Run words = warp.readStaging(step, divideCeil(bytes, 4));
  for (auto [index, word] : enumerate(words)) {
    unsigned count = std::min<unsigned>(bytes - 4 * index, 4);
    warp.requireDefined(word, bytesOf(visible, 0, count), "stored value");
    forEachLane(lanes, [&](unsigned lane) {
      const Place &place = places.lanes[lane];
      uint32_t missing = bitsOf(word.undefined, lane);
      if (count == 4 && !missing)
        return place.store(index, 4, word[lane], true);
      for (unsigned byte = 0; byte < count; ++byte)
        place.store(4 * index + byte, 1, word[lane] >> 8 * byte,
                    !(missing >> 8 * byte & 1));
    });
  }
  warp.send(step);
}

/// The FMA unit gives the low word of the address, and the ADD unit the high.
static void executeSegmentAdd(Warp &warp, const Step &step) {
  Value offset = warp.read(step, 0), word = splat(0);
  if (step.unit == Unit::FMA)
    warp.paired[0] = offset;
  uint64_t base =
      Address{step.modifiers().segment() == Segment::Tl ? Address::Private
                                                        : Address::Workgroup}
          .encode();
  for (unsigned lane = 0; lane < maxLanes; ++lane)
    word[lane] =
        step.unit == Unit::FMA
            ? Lo_32(base + offset[lane])
            : Hi_32(base + Make_64(offset[lane], warp.paired[0][lane]));
  spoil(word, offset, warp.paired[0]);
  warp.setResult(step, word);
}

//===----------------------------------------------------------------------===//
// Atomics

static Places locateAtomic(Warp &warp, const Step &step) {
  Value low = warp.read(step, 0);
  Places places = locate(warp, step, warp.getStoringLanes(), 4, true);
  forEachLane(warp.getStoringLanes(), [&](unsigned lane) {
    if (places.lanes[lane].data && low[lane] % 4)
      warp.fail(
          formatv("the address of lane {0} is not a multiple of 4", lane));
  });
  return places;
}

/// Replaces each lane's word by `fn(lane, old)`, one lane after another, and
/// returns the old words. A lane that has no place gets zero.
static Value modify(Warp &warp, const Places &places, bool overwrites,
                    function_ref<uint32_t(unsigned, uint32_t)> fn) {
  Value old = splat(0);
  forEachLane(warp.getStoringLanes(), [&](unsigned lane) {
    const Place &place = places.lanes[lane];
    bool hadValue = place.hasValue(0, 4);
    old[lane] = place.load(0, 4);
    place.store(0, 4, fn(lane, old[lane]), hadValue || overwrites);
    if (!hadValue)
      warp.undefine(old, bytesOf(laneBit(lane)), unwrittenMemory);
  });
  return old;
}

static void executeExchange(Warp &warp, const Step &step) {
  bool compares = step.family() == Family::ACMPXCHG;
  Places places = locateAtomic(warp, step);
  Run data = warp.readStaging(step, 1 + compares);
  for (const Value &value : data)
    warp.requireDefined(value, bytesOf(warp.getStoringLanes()), "operand");
  warp.writeStaging(
      step, modify(warp, places, !compares, [&](unsigned lane, uint32_t old) {
        return compares && old != data[1][lane] ? old : data[0][lane];
      }));
  warp.send(step);
}

namespace {
struct AtomicRule {
  uint32_t (*combine)(uint32_t, uint32_t);
  uint32_t identity;
};
} // namespace

static AtomicRule getRule(AtomicOp op) {
  using U = uint32_t;
  switch (op) {
  case AtomicOp::Asmin:
    return {[](U a, U b) { return int32_t(a) < int32_t(b) ? a : b; },
            INT32_MAX};
  case AtomicOp::Asmax:
  case AtomicOp::Asmax1:
    return {[](U a, U b) { return int32_t(a) > int32_t(b) ? a : b; }, 1u << 31};
  case AtomicOp::Aumin:
    return {[](U a, U b) { return std::min(a, b); }, ~0u};
  case AtomicOp::Aumax:
  case AtomicOp::Aumax1:
    return {[](U a, U b) { return std::max(a, b); }, 0};
  case AtomicOp::Aand:
    return {[](U a, U b) { return a & b; }, ~0u};
  case AtomicOp::Aor:
  case AtomicOp::Aor1:
    return {[](U a, U b) { return a | b; }, 0};
  case AtomicOp::Axor:
    return {[](U a, U b) { return a ^ b; }, 0};
  default:
    return {[](U a, U b) { return a + b; }, 0};
  }
}

static void executeAtomicFront(Warp &warp, const Step &step) {
  for (unsigned index = 0; index < step.numOperands; ++index)
    warp.paired[index] = warp.read(step, index);
  warp.undefine(warp.getResult(step), allBytes, "has no result");
}

/// The hardware merges the operations of lanes that share an address. So a lane
/// gets two words: what memory held before any of them, and the operands of the
/// lanes before it, combined. ATOM_POST makes the lane's result of them.
static void executeAtomic(Warp &warp, const Step &step) {
  using enum Family;
  Family front = step.partner->info().family;
  AtomicOp op = step.partner->modifiers.atomicOp();
  bool hasOperand = front == ATOM_C || front == ATOM_C_RETURN;
  LaneMask lanes = warp.getStoringLanes();
  Value operand = hasOperand ? warp.readStaging(step, 1)[0]
                             : splat(op == AtomicOp::Adec ? ~0u : 1);
  warp.requireDefined(operand, bytesOf(lanes), "operand");
  for (unsigned index = 0; index < 2u + hasOperand; ++index) {
    Value own = warp.read(step, index);
    if (filterLanes(lanes & ~lanesOf(own.undefined), [&](unsigned lane) {
          return own[lane] != warp.paired[index][lane] ||
                 (index == 2 && own[lane] != operand[lane]);
        }))
      warp.fail("the two halves of the atomic and its staging register differ");
  }

  AtomicRule rule = getRule(op);
  Places places = locateAtomic(warp, step);
  Value old = modify(warp, places, false, [&](unsigned lane, uint32_t word) {
    return rule.combine(word, operand[lane]);
  });
  Value before = splat(rule.identity);
  forEachLane(lanes, [&](unsigned lane) {
    LaneMask same = filterLanes(lanes & firstLanes(lane), [&](unsigned other) {
      return places.lanes[other].data == places.lanes[lane].data;
    });
    if (!same || !places.lanes[lane].data)
      return;
    unsigned last = lastLane(same);
    old[lane] = old[last];
    before[lane] = rule.combine(before[last], operand[last]);
  });
  if (front == ATOM_C_RETURN || front == ATOM_C1_RETURN)
    warp.writeStaging(step, {old, before});
  warp.send(step);
}

static uint32_t finishAtomic(const Elements &in) {
  return getRule(in.step.modifiers().atomicOp()).combine(in[0], in[1]);
}

bool mali::prepareMemory(Step &step) {
  using enum Family;
  bool isWord = step.instruction->info().type.bits == 32;
  switch (step.family()) {
  case LOAD:
    return use(step, executeLoad);
  case STORE:
    return use(step, executeStore);
  case SEG_ADD:
    return use(step, executeSegmentAdd);
  case AXCHG:
  case ACMPXCHG:
    return isWord && use(step, executeExchange);
  case ATOM_C:
  case ATOM_C1:
  case ATOM_C_RETURN:
  case ATOM_C1_RETURN:
    return isWord && use(step, executeAtomicFront);
  case ATOM_CX:
    return use(step, executeAtomic);
  case ATOM_POST:
    return isWord && use(step, eachElement<finishAtomic>);
  default:
    return false;
  }
}
