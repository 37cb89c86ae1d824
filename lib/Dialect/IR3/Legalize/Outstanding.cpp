//===- Outstanding.cpp - What is still in flight at some point ------------===//

#include "Outstanding.h"

#include <bitset>

using namespace mlir;
using namespace ir3;
using adreno::Opcode;

/// A texture instruction leaves the registers of unwanted channels alone.
static bool isMaskedOut(InstOp inst, unsigned result) {
  return inst.getInfo().category == 5 &&
         inst.getInfo().has(adreno::Field::WriteMask) &&
         !(inst.fields().writeMask >> result & 1);
}

static Operation *getNextInLayout(Operation *op) {
  if (Operation *next = op->getNextNode())
    return next;
  Block *block = op->getBlock()->getNextNode();
  return block ? &block->front() : nullptr;
}

Outstanding::Marks Outstanding::getWrites(Register reg, Pipe pipe) const {
  Marks writes = ShortWrite | LongWrite | ScalarWrite | ScalarHalfWrite;
  // The scalar ALU keeps its own results of one size in order.
  if (pipe == Pipe::Scalar)
    writes &= ~(reg.half ? ScalarHalfWrite : ScalarWrite);
  return get(reg) & writes;
}

Wait Outstanding::getWait(InstOp inst, Pipe pipe, ValueRange outputs) const {
  Wait wait = owed;
  wait.atOnce = owed.ss || owed.sy;
  Marks met = 0;
  auto read = [&](Value value, unsigned slot, int step) {
    Register reg = getRegister(value);
    if (!reg.isAllocated()) {
      if (marks[constFile] && value.getDefiningOp<ConstOp>())
        met |= marks[constFile];
      return;
    }
    met |= getWrites(reg, pipe);
    unsigned first = reg.firstUnit(), end = first + reg.width();
    for (const Recent &write : recent)
      if (write.first < end && first < write.end &&
          (gpu->mergedRegisters || write.reg.half == reg.half))
        wait.slots = std::max<int>(wait.slots,
                                   getDelay(write.reg, inst, slot, reg, *gpu) -
                                       write.age - step);
  };

  const InstDesc &desc = inst.desc();
  OpOperand *operand = inst->getOpOperands().data();
  for (auto [slot, source] : llvm::enumerate(desc.sources))
    for (int index = 0; index < source.size; ++index)
      read(operand++->get(), slot,
           source.modifiers.advance          ? index
           : inst.getOpcode() == Opcode::Swz ? int(slot)
                                             : 0);
  if (inst.getInfo().mergesIntoDst)
    for (OpOperand &tied : inst.getTiedOperands())
      read(tied.get(), 0, 0);
  if (Value index = inst.getIndex())
    read(index, 0, 0);
  for (Value output : outputs)
    if (Register reg = getRegister(output); reg.isAllocated())
      met |= getWrites(reg, pipe);

  // The varyings may not be freed under an `ldlv`.
  if (desc.fields.ei)
    met |= marks[varyings];

  Marks reads = ShortRead | LongRead | (pipe == Pipe::Scalar ? 0 : ScalarRead);
  for (auto [index, written] : llvm::enumerate(getWritten(inst))) {
    if (isMaskedOut(inst, index))
      continue;
    Register reg = getRegister(written);
    met |= getWrites(reg, pipe) | (get(reg) & reads);
  }
  wait.sy |= (met & LongWrite) != 0;
  wait.ss |= (met & ~(LongWrite | (wait.sy ? LongRead : 0))) != 0;
  return wait;
}

bool Outstanding::paysToWaitFirst(InstOp inst, Pipe pipe,
                                  unsigned slots) const {
  // How many ops ahead readers are sought.
  constexpr int window = 128;
  bool isLong = pipe == Pipe::Long;
  Marks older = isLong ? LongWrite : ShortWrite, any = 0;
  for (Marks each : marks)
    any |= each;
  if (!(any & older))
    return false;
  // Memory is often slower than the model says, and two waits for it are then
  // worse than one. So the older results must have all but arrived.
  int now = std::max(int(left[isLong]) - int(slots), 0);
  if (now > int(getLatency(inst, pipe, stage)) / 4)
    return false;

  std::bitset<numStorageUnits> newer;
  int time = 0, arrival = 0, later = 0;
  for (Operation *op = inst; op && time < window; op = getNextInLayout(op)) {
    auto next = dyn_cast<InstOp>(op);
    if (!next)
      continue;
    bool needsOlder = false, needsNewer = false;
    for (Value operand : next->getOperands())
      if (Register reg = getRegister(operand); reg.isAllocated()) {
        unsigned unit = toStorage(reg, gpu->mergedRegisters).unit;
        needsNewer |= newer[unit];
        needsOlder |= (marks[unit] & older) != 0;
      }
    if (needsNewer || (time && time >= arrival))
      break;
    if (needsOlder && !later)
      later = arrival - time;
    ++time;
    if (getPipe(next, *gpu) != pipe)
      continue;
    arrival = std::max<int>(arrival, time + getLatency(next, pipe, stage));
    for (Value result : getWritten(next))
      newer.set(toStorage(getRegister(result), gpu->mergedRegisters).unit);
  }
  // A flag that needs a nop to carry it costs a slot.
  now += !inst.getInfo().has(isLong ? adreno::Field::SY : adreno::Field::SS);
  return now + std::max(arrival - time, 0) < later;
}

void Outstanding::pass(Wait wait) {
  elapse(std::max({wait.slots, wait.ss ? left[0] : 0, wait.sy ? left[1] : 0}));
  if (wait.ss || wait.sy) {
    Marks kept = (wait.sy ? 0 : LongWrite) |
                 (wait.ss ? 0 : Marks(~(LongWrite | LongRead)));
    for (Marks &each : marks)
      each &= kept;
    owed.ss &= !wait.ss;
    owed.sy &= !wait.sy;
  }
  if (wait.slots)
    llvm::erase_if(recent, [&](Recent &write) {
      return (write.age += wait.slots) >= int(getLongestDelay(*gpu));
    });
}

void Outstanding::issue(InstOp inst, Pipe pipe) {
  const adreno::OpcodeInfo &info = inst.getInfo();
  ValueRange written = getWritten(inst);
  // That is how `mova1` is marked in an early preamble.
  if (pipe == Pipe::Vector && inst.modifiers(0).advance && !written.empty() &&
      getRegister(written[0]) == Register::a1())
    pipe = Pipe::Short;

  for (auto [index, value] : llvm::enumerate(written)) {
    if (isMaskedOut(inst, index))
      continue;
    Register reg = getRegister(value);
    if (pipe == Pipe::Vector) {
      int step = inst.desc().relativeDst ? inst.fields().repeat : int(index);
      recent.push_back({reg, -1 - step});
      continue;
    }
    // An earlier write stays recent, since under predication it may be that of
    // other lanes.
    if (pipe == Pipe::Scalar)
      add(reg.half ? ScalarHalfWrite : ScalarWrite, reg);
    if (pipe == Pipe::Long)
      add(LongWrite, reg);
    if (pipe == Pipe::Short || (pipe == Pipe::Long && reg.isShared()))
      add(ShortWrite, reg);
  }
  if (info.writes & adreno::ConstMemory && info.category == 6)
    marks[constFile] |= pipe == Pipe::Long ? LongWrite : ShortWrite;
  if (inst.getOpcode() == Opcode::Ldlv)
    marks[varyings] |= ShortWrite;

  // Only (ss) frees the sources of a load into shared registers.
  bool isLongRead = pipe == Pipe::Long &&
                    (written.empty() || !getRegister(written[0]).isShared());
  if (pipe != Pipe::Vector && pipe != Pipe::Flow)
    for (Value operand : inst->getOperands())
      if (Register reg = getRegister(operand); reg.isAllocated())
        add(pipe == Pipe::Scalar ? ScalarRead
            : isLongRead         ? LongRead
                                 : ShortRead,
            reg);

  unsigned filled = getFilledSlots(inst, pipe);
  pass({.slots = filled});
  elapse(!filled);
  if (pipe != Pipe::Vector)
    left[pipe == Pipe::Long] =
        std::max(left[pipe == Pipe::Long], getLatency(inst, pipe, stage));
  if (info.timing == adreno::Timing::Barrier)
    fence();
  // The size arrives later than its other results would.
  owed.ss |= inst.getOpcode() == Opcode::ResinfoB ||
             inst.getOpcode() == Opcode::Resinfo;
}

void Outstanding::expect(Value value) { add(LongWrite, getRegister(value)); }

bool Outstanding::join(const Outstanding &other) {
  bool changed = (other.owed.ss && !owed.ss) || (other.owed.sy && !owed.sy);
  owed.ss |= other.owed.ss;
  owed.sy |= other.owed.sy;
  for (auto [ours, theirs] : llvm::zip(left, other.left)) {
    changed |= theirs > ours;
    ours = std::max(ours, theirs);
  }
  Marks news = 0;
  for (unsigned unit = 0; unit < numStorageUnits; ++unit) {
    news |= other.marks[unit] & ~marks[unit];
    marks[unit] |= other.marks[unit];
  }
  changed |= news != 0;
  for (Recent write : other.recent) {
    if (llvm::any_of(recent, [&](Recent known) {
          return known.reg == write.reg && known.age <= write.age;
        }))
      continue;
    recent.push_back(write);
    changed = true;
  }
  return changed;
}

Outstanding Outstanding::getShared() const {
  Outstanding shared(*gpu, stage);
  shared.owed = owed;
  constexpr unsigned first = 2 * adreno::reg::firstShared;
  std::copy(&marks[first], &marks[Register::numUnits], &shared.marks[first]);
  return shared;
}
