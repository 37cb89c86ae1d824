//===- ShadowMemory.cpp - What may be in memory, and who races for it -----===//

#include "ShadowMemory.h"

#include <cstring>

using namespace ir3::exec::ref;
using nir::AtomicKind;

void Clock::startWave(unsigned numLanes, unsigned size) {
  ++wave;
  time = 0;
  subgroupSize = size;
  barriers = {};
  subgroupBarriers.assign(llvm::divideCeil(numLanes, size), {});
}

void Clock::synchronize(Storage storage) { barriers[unsigned(storage)] = time; }

void Clock::synchronize(Storage storage, unsigned subgroup) {
  subgroupBarriers[subgroup][unsigned(storage)] = time;
}

bool Clock::isOrdered(const Stamp &earlier, unsigned lane,
                      Storage storage) const {
  if (!earlier.wave)
    return true;
  if (earlier.wave != wave || earlier.spread == Stamp::Waves)
    return false;
  if ((earlier.spread == Stamp::Lane && earlier.lane == lane) ||
      earlier.time < getLastBarrier(storage))
    return true;
  return earlier.spread <= Stamp::Subgroup &&
         (earlier.lane ^ lane) < subgroupSize &&
         earlier.time <
             subgroupBarriers[lane / subgroupSize][unsigned(storage)];
}

Stamp Clock::update(const Stamp &earlier, unsigned lane, Storage storage,
                    uint8_t atomic) const {
  Stamp stamp{wave, time, uint16_t(lane), Stamp::Lane, atomic};
  if (isOrdered(earlier, lane, storage))
    return stamp;
  stamp.spread = std::max(earlier.spread, earlier.wave != wave ? Stamp::Waves
                                          : (earlier.lane ^ lane) < subgroupSize
                                              ? Stamp::Subgroup
                                              : Stamp::Wave);
  if (earlier.atomic != atomic)
    stamp.atomic = 0;
  return stamp;
}

Region::Region(llvm::MutableArrayRef<uint8_t> bytes, bool isDefined,
               Hindsight *hindsight)
    : bytes(bytes), isDefined(isDefined), hindsight(hindsight) {}

template <typename T>
T &Region::touch(Pages<T> &pages, uint64_t offset) {
  if (pages.empty())
    pages.resize(llvm::divideCeil(bytes.size(), pageSize));
  auto &page = pages[offset / pageSize];
  if (!page)
    page = std::make_unique<std::array<T, pageSize>>();
  return (*page)[offset % pageSize];
}

uint32_t Region::getSlot(uint64_t offset) const {
  if (slots.empty() || !slots[offset / pageSize])
    return Initial;
  return (*slots[offset / pageSize])[offset % pageSize];
}

void Region::setSlot(uint64_t offset, uint32_t slot) {
  uint32_t old = std::exchange(touch(slots, offset), slot);
  if (old >= FirstStore)
    stores[old - FirstStore].isWhole = false;
}

bool Region::isOpen(uint64_t offset, unsigned size) const {
  return hindsight && offset < hindsight->open.size() &&
         hindsight->open.find_first_in(offset, offset + size) >= 0;
}

const Stored *Region::findWhole(uint64_t offset, unsigned size) const {
  uint32_t slot = getSlot(offset);
  if (slot < FirstStore)
    return nullptr;
  const Stored &stored = stores[slot - FirstStore];
  if (stored.offset != offset || stored.value.getNumBytes() != size)
    return nullptr;
  return stored.isWhole ? &stored : nullptr;
}

/// A boolean is kept as a word.
static Estimate toWord(const Estimate &value) {
  return value.type == ScalarType::I1
             ? value.convert(ScalarType::I32)
             : value.bitcast(getIntegerType(value.getNumBytes()));
}

static Estimate fromWord(const Estimate &word, ScalarType type) {
  if (type != ScalarType::I1)
    return word.bitcast(type);
  return estimate({{nir::Opcode::INe, type, word.type}},
                  {word, Estimate::exact(0, word.type)});
}

Estimate Region::peek(uint64_t offset, ScalarType type) const {
  unsigned size = Estimate{.type = type}.getNumBytes();
  if (const Stored *stored = findWhole(offset, size))
    return stored->value.type == type ? stored->value
                                      : fromWord(toWord(stored->value), type);

  uint64_t bits = 0, unknown = 0;
  std::memcpy(&bits, &bytes[offset], size);
  Doubt doubt = Doubt::None;
  bool isEncoded = true;
  for (unsigned i = 0; i != size; ++i) {
    uint32_t slot = getSlot(offset + i);
    if (slot == Initial && isDefined)
      continue;
    uint64_t mask = 0xff;
    Doubt why = slot == Unstable ? Doubt::Rounding : Doubt::Undefined;
    if (slot >= FirstStore) {
      const Stored &stored = stores[slot - FirstStore];
      Estimate word = toWord(stored.value);
      unsigned shift = 8 * (offset + i - stored.offset);
      mask &= (word.unknown | (word.bits ^ stored.value.bits)) >> shift;
      why = word.doubt;
      isEncoded &= word.isEncoded || !mask;
    } else {
      isEncoded = false;
    }
    unknown |= mask << 8 * i;
    doubt = mask ? std::max(doubt, why) : doubt;
  }
  if (!unknown && type != ScalarType::I1)
    return Estimate::exact(bits, type);
  Estimate word = Estimate::masked(bits, getIntegerType(size), unknown, doubt);
  word.isEncoded = isEncoded;
  return fromWord(word, type);
}

void Region::put(uint64_t offset, const Estimate &value, mlir::Operation *op) {
  unsigned size = value.getNumBytes();
  std::memcpy(&bytes[offset], &value.bits, size);
  if (findWhole(offset, size)) {
    stores[getSlot(offset) - FirstStore] = {value, offset, op};
    return;
  }
  for (unsigned i = 0; i != size; ++i)
    setSlot(offset + i, FirstStore + stores.size());
  stores.push_back({value, offset, op});
}

/// Returns whether the read is free of races.
bool Region::noteRead(uint64_t offset, unsigned size, const Accessor &by) {
  wasRead = true;
  // The bytes of one access mostly have one history.
  History before, after;
  for (uint64_t at = offset; at != offset + size; ++at) {
    if (!hindsight->races.empty()) {
      auto race = hindsight->races.find(at);
      if (race != hindsight->races.end() &&
          race->second.first <= by.clock.getTime() &&
          by.clock.getTime() <= race->second.second)
        return false;
    }
    History &history = touch(histories, at);
    if (at == offset || history.read != before.read ||
        history.written != before.written) {
      if (!by.clock.isOrdered(history.written, by.lane, by.storage))
        return false;
      before = history;
      after.read = by.clock.update(history.read, by.lane, by.storage);
    }
    history.read = after.read;
  }
  return true;
}

/// Returns whether the write is ordered after all others, or commutes with
/// them.
bool Region::noteWrite(uint64_t offset, unsigned size, const Accessor &by,
                       uint8_t atomic) {
  bool isOrdered = true;
  for (uint64_t at = offset; at != offset + size; ++at) {
    History &history = touch(histories, at);
    if (!by.clock.isOrdered(history.read, by.lane, by.storage)) {
      bool isOneWave = history.read.wave == by.clock.getWave() &&
                       history.read.spread != Stamp::Waves;
      std::pair window(isOneWave ? by.clock.getLastBarrier(by.storage) : 0,
                       isOneWave ? by.clock.getTime() : UINT32_MAX);
      auto &[first, last] =
          hindsight->races.try_emplace(at, window).first->second;
      first = std::min(first, window.first);
      last = std::max(last, window.second);
      hindsight->isNew = true;
    }
    history.written =
        by.clock.update(history.written, by.lane, by.storage, atomic);
    isOrdered &=
        history.written.spread == Stamp::Lane || history.written.atomic;
  }
  return isOrdered;
}

Estimate Region::load(uint64_t offset, ScalarType type, const Accessor &by) {
  Estimate value = peek(offset, type);
  if (!hindsight)
    return value;
  if (isOpen(offset, value.getNumBytes()))
    return Estimate::any(value.bits, type, Doubt::Rounding);
  if (!noteRead(offset, value.getNumBytes(), by))
    return Estimate::any(value.bits, type, Doubt::Undefined);
  return value;
}

void Region::store(uint64_t offset, Estimate value, const Accessor &by) {
  Doubt doubt = by.doubt;
  if (hindsight && !noteWrite(offset, value.getNumBytes(), by, 0))
    doubt = Doubt::Undefined;
  if (doubt != Doubt::None)
    value = value.join(peek(offset, value.type), doubt);
  put(offset, value, by.op);
}

Estimate Region::update(uint64_t offset, AtomicKind kind, const Estimate &value,
                        const Estimate *comparator, bool isRead,
                        const Accessor &by) {
  ScalarType type = value.type;
  Estimate old = peek(offset, type), updated = value;
  bool commutes =
      kind != AtomicKind::Exchange && kind != AtomicKind::CompareExchange;
  if (commutes) {
    nir::Reduction reduction =
        *nir::symbolizeReduction(nir::stringifyAtomicKind(kind));
    updated =
        estimate({{nir::getCombiner(reduction), type, type}}, {old, value});
  } else if (comparator) {
    Estimate isEqual = estimate({{nir::Opcode::IEq, ScalarType::I1, type}},
                                {old, *comparator});
    updated = estimate({{nir::Opcode::Select, type, ScalarType::I1}},
                       {isEqual, value, old});
  }
  if (by.doubt != Doubt::None)
    updated = updated.join(old, by.doubt);

  unsigned size = value.getNumBytes();
  if (hindsight) {
    if (isRead && (isOpen(offset, size) || !noteRead(offset, size, by)))
      old = Estimate::any(old.bits, type, Doubt::Rounding);
    if (!noteWrite(offset, size, by, commutes ? unsigned(kind) + 1 : 0))
      updated = Estimate::any(updated.bits, type, Doubt::Rounding);
  }
  put(offset, updated, by.op);
  return old;
}

void Region::clobber(uint64_t begin, uint64_t end, Doubt doubt) {
  end = std::min<uint64_t>(end, bytes.size());
  if (begin >= end)
    return;
  if (!hindsight) {
    for (uint64_t at = begin; at != end; ++at)
      setSlot(at, doubt == Doubt::Undefined ? Undefined : Unstable);
    return;
  }
  hindsight->open.resize(bytes.size());
  if (hindsight->open.find_first_unset_in(begin, end) < 0)
    return;
  hindsight->isNew |= wasRead;
  hindsight->open.set(begin, end);
}

void Region::forEachStored(
    llvm::function_ref<void(const Stored &)> visit) const {
  for (uint64_t at = 0; !slots.empty() && at < bytes.size();) {
    uint32_t slot = getSlot(at);
    if (slot < FirstStore) {
      at = slots[at / pageSize] ? at + 1 : llvm::alignTo(at + 1, pageSize);
      continue;
    }
    Stored stored = stores[slot - FirstStore];
    if (!findWhole(at, stored.value.getNumBytes()))
      stored = {peek(at, ScalarType::I8), at, stored.op};
    unsigned size = stored.value.getNumBytes();
    if (isOpen(at, size))
      stored.value =
          Estimate::any(stored.value.bits, stored.value.type, Doubt::Rounding);
    visit(stored);
    at += size;
  }
}
