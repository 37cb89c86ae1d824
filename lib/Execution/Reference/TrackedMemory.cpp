//===- TrackedMemory.cpp - Pointers, accesses and barriers ----------------===//
//
// A pointer's estimate is the range of addresses that it may hold. A load
// through a doubtful one may give anything, and a store spoils the whole range.
// Access is not taken to be robust.
//
//===----------------------------------------------------------------------===//

#include "TrackedWave.h"

using namespace mlir;
using namespace nir;
using namespace ir3::exec::ref;

void TrackedWave::trackBarrier(BarrierOp op) {
  fenced = fenced | op.getSemantics();
  Scope scope = op.getExecutionScope();
  if (scope == Scope::None)
    return;
  if (scope != Scope::Subgroup && active.size() != invocations.size())
    misbehave(op, "is not reached by all of its workgroup");

  // A control shader's barrier covers its outputs without saying so.
  Semantics covered = fenced | Semantics::Output;
  tracking.clock.advance();
  for (auto [storage, semantics] :
       {std::pair(Storage::Buffer, Semantics::Buffer),
        std::pair(Storage::Shared, Semantics::Shared),
        std::pair(Storage::Image, Semantics::Image),
        std::pair(Storage::Output, Semantics::Output)}) {
    if (!has(covered, semantics))
      continue;
    if (scope != Scope::Subgroup)
      tracking.clock.synchronize(storage);
    else
      for (unsigned lane : active)
        tracking.clock.synchronize(storage, lane / subgroupSize);
  }
  if (scope != Scope::Subgroup)
    fenced = Semantics::None;
}

void TrackedWave::trackResource(ResourceOp op) {
  Cells index = at(op.getIndex()), result = at(op.getResult());
  std::optional<uint64_t> common;
  for (unsigned lane : active) {
    Doubt doubt = getDoubt(index, lane);
    if (doubt != Doubt::None)
      setAny(result, lane, doubt);
    else if (!op.getNonUniform() && !invocations[lane].isHelper &&
             std::exchange(common, index(lane)).value_or(index(lane)) !=
                 index(lane))
      misbehave(op, "has an index that differs between invocations, and is not "
                    "marked as non-uniform");
  }
}

void TrackedWave::trackDeref(DerefOp op) {
  Cells base = at(op.getBase()), index = at(op.getIndex());
  Cells result = at(op.getResult());
  double stride = op.getStride(), offset = op.getOffset();
  // Except for a device address, a greater offset would wrap.
  double last = op.getCount() ? op.getCount() - 1.0
                : getSpace(op.getResult()) == Space::Global
                    ? 0x1p40 / std::max(stride, 1.0)
                    : std::floor(INT32_MAX / std::max(stride, 1.0));
  Interval valid{op.getIsSigned() ? -last : 0, std::floor(last)};

  for (unsigned lane : active) {
    if (isPlain[indexOf(base, lane)] &&
        (!index || (isPlain[indexOf(index, lane)] && index(lane) <= valid.hi)))
      continue;
    Estimate from = get(base, lane);
    Estimate count = index ? get(index, lane) : Estimate();
    Interval steps = count.range;
    bool isStray = steps.hi < valid.lo || steps.lo > valid.hi;
    Estimate pointer = Estimate::exact(result(lane), ScalarType::I64);
    if (Doubt doubt = std::max(from.doubt, count.doubt);
        doubt != Doubt::None && !isStray) {
      steps = {std::max(steps.lo, valid.lo), std::min(steps.hi, valid.hi)};
      Interval range = from.range + steps * Interval{stride, stride} +
                       Interval{offset, offset};
      pointer = Estimate::between(result(lane), ScalarType::I64, range, doubt);
      // An index that may be out of bounds stays in doubt.
      pointer.doubt = doubt;
    }
    pointer.isStray = isStray || from.isStray;
    set(result, lane, 0, pointer);
  }
}

void TrackedWave::trackPointerOp(Operation *op) {
  executePointerOp(op);
  if (failure && !tracking.isCutShort)
    return cutShort(op, "uses a descriptor that is not bound");
  Cells result = at(op->getResult(0));
  setPlain(result);
  if (ownRegions.size() < objects.size())
    ownRegions.resize(objects.size());

  if (auto resource = dyn_cast<ResourceOp>(op))
    return trackResource(resource);
  if (auto deref = dyn_cast<DerefOp>(op))
    return trackDeref(deref);
  if (!isa<VariableOp, GlobalOp>(op)) {
    Cells input = at(op->getOperand(0));
    for (unsigned lane : active) {
      if (isa<AddressToPtrOp, PtrToAddressOp>(op))
        set(result, lane, 0, get(input, lane));
      else if (Doubt doubt = getDoubt(input, lane); doubt != Doubt::None)
        setAny(result, lane, doubt);
    }
    return;
  }

  Space space = getSpace(op->getResult(0));
  uint64_t number = llvm::Hi_32(result(active[0]));
  Object &object = objects[number];
  std::optional<Region> &region = ownRegions[number];
  if (space == Space::Workgroup && !region)
    region.emplace(
        object.bytes, info.zeroWorkgroupMemory,
        &tracking.hindsights[{Storage::Shared, cast<GlobalOp>(op).getId()}]);
  if (!region)
    region.emplace(object.bytes, isReadOnly(space), nullptr);
  else if (space == Space::Function)
    for (unsigned lane : active)
      forget(*region, lane * object.bytesPerLane,
             (lane + 1) * object.bytesPerLane, lane, Doubt::Undefined);
}

void TrackedWave::forget(Region &region, uint64_t begin, uint64_t end,
                         unsigned lane, Doubt doubt) {
  region.clobber(begin, end, doubt);
  for (auto &[place, value] : lanes[lane].overlay)
    if (place.first == &region && begin <= place.second && place.second < end)
      value = Estimate::any(value.bits, value.type, doubt);
}

/// A variable is only ever accessed as the type that it has.
Estimate TrackedWave::loadOwn(Region &region, uint64_t offset, ScalarType type,
                              unsigned lane) {
  const Overlay &overlay = lanes[lane].overlay;
  auto found = overlay.find({&region, offset});
  return found == overlay.end() ? region.peek(offset, type) : found->second;
}

TrackedWave::Place TrackedWave::findPlace(Operation *op, Space space,
                                          uint64_t pointer, unsigned size,
                                          unsigned lane) {
  uint8_t *byte = locate(op, space, pointer, 0, size, lane, /*mayFail=*/true);
  if (!byte)
    return {};
  if (space == Space::Global) {
    Region &region = tracking.findBuffer(byte);
    return {&region, uint64_t(byte - region.getBytes().data()), 0,
            region.getBytes().size()};
  }
  const Object &object = objects[llvm::Hi_32(pointer)];
  std::optional<Region> &own = ownRegions[llvm::Hi_32(pointer)];
  Region &region = own ? *own : tracking.findBuffer(byte);
  uint64_t offset = byte - region.getBytes().data();
  uint64_t begin = offset - llvm::Lo_32(pointer);
  return {&region, offset, begin,
          begin + (object.bytesPerLane ? object.bytesPerLane
                                       : object.bytes.size())};
}

void TrackedWave::clobber(Operation *op, const Place &place,
                          const Estimate &pointer, unsigned size,
                          unsigned lane) {
  // Objects and allocations lie at least this far apart.
  constexpr double apart = 0x1p32;
  bool isGlobal = getSpace(op->getOperand(0)) == Space::Global;
  if (pointer.doubt == Doubt::Undefined || pointer.isAny() ||
      (!isGlobal && pointer.range.getWidth() >= apart))
    return misbehave(op, "writes through a pointer that could be anywhere");
  double shift = double(place.offset) - double(pointer.bits);
  auto clamp = [&](double address) {
    return uint64_t(
        std::clamp<double>(address + shift, place.begin, place.end));
  };
  forget(*place.region, clamp(pointer.range.lo), clamp(pointer.range.hi + size),
         lane, pointer.doubt);
}

void TrackedWave::trackAccess(Operation *op) {
  auto atomic = dyn_cast<PtrAtomicOp>(op);
  Space space = getSpace(op->getOperand(0));
  Cells pointers = at(op->getOperand(0));
  Cells value = at(isa<PtrLoadOp>(op) ? Value() : op->getOperand(1));
  Cells comparator = at(atomic ? atomic.getComparator() : Value());
  Cells result = at(op->getNumResults() ? op->getResult(0) : Value());
  const Cells &data = value ? value : result;
  unsigned size = Estimate{.type = data.type}.getNumBytes();
  Storage storage = space == Space::Workgroup ? Storage::Shared
                    : space == Space::Function || space == Space::Private
                        ? Storage::Private
                        : Storage::Buffer;
  auto load = dyn_cast<PtrLoadOp>(op);
  bool isConstant =
      isReadOnly(space) || (load && has(load.getAccess(), Access::Readonly));
  actOn(pointers);
  if (storage == Storage::Buffer || atomic)
    actOn(value);

  for (unsigned lane : active) {
    Estimate pointer = get(pointers, lane);
    Place place =
        findPlace(op, space, pointer.bits, size * data.numElements, lane);
    bool isOwn = storage == Storage::Private;
    bool isSkipped = value && invocations[lane].isHelper && !isOwn;
    if (isSkipped || !place.region || pointer.isStray || !pointer.isExact()) {
      Doubt doubt = pointer.isExact() ? Doubt::Undefined : pointer.doubt;
      if (result)
        setAny(result, lane, doubt);
      bool isBuffer = space == Space::Uniform || space == Space::Storage;
      uint64_t number = llvm::Hi_32(pointer.bits);
      if (isSkipped)
        continue;
      if (space == Space::Global && (!place.region || pointer.isAny() ||
                                     pointer.doubt == Doubt::Undefined))
        misbehave(op, "reaches an address that may be in no buffer");
      else if (isBuffer &&
               (number >= objects.size() || !objects[number].descriptor ||
                (pointer.isAny() && doubt == Doubt::Undefined)))
        misbehave(op, "uses a descriptor that may not be bound");
      else if (value && (!place.region || pointer.isStray))
        misbehave(op, "writes out of bounds");
      else if (!place.region && storage != Storage::Buffer &&
               pointer.isExact() && !lanes[lane].forks)
        misbehave(op, "reads out of bounds, where no robustness applies");
      else if (value)
        clobber(op, place, pointer, size * data.numElements, lane);
      continue;
    }

    Accessor by{tracking.clock, lane, storage, op,
                isOwn ? Doubt::None : getWriteDoubt(lane)};
    if (atomic) {
      Estimate expected = comparator ? get(comparator, lane) : Estimate();
      set(result, lane, 0,
          place.region->update(place.offset, atomic.getKind(), get(value, lane),
                               comparator ? &expected : nullptr,
                               !op->use_empty(), by));
      // A vertex may be shaded more than once.
      if (info.stage < Stage::Fragment && !isOwn)
        place.region->clobber(place.offset, place.offset + size,
                              Doubt::Rounding);
      continue;
    }
    for (unsigned i = 0; i != data.numElements; ++i) {
      uint64_t offset = place.offset + uint64_t(i) * size;
      if (value && isOwn && lanes[lane].forks)
        lanes[lane].overlay[{place.region, offset}] = get(value, lane, i);
      else if (value)
        place.region->store(offset, get(value, lane, i), by);
      else if (isOwn)
        set(result, lane, i, loadOwn(*place.region, offset, result.type, lane));
      else
        set(result, lane, i,
            isConstant ? place.region->peek(offset, result.type)
                       : place.region->load(offset, result.type, by));
    }
  }
}
