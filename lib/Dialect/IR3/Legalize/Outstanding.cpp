//===- Outstanding.cpp - What is still in flight at some point ------------===//

#include "Outstanding.h"

using namespace mlir;
using namespace ir3;
using adreno::Opcode;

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
  for (Value written : getWritten(inst)) {
    Register reg = getRegister(written);
    met |= getWrites(reg, pipe) | (get(reg) & reads);
  }
  wait.sy |= (met & LongWrite) != 0;
  wait.ss |= (met & ~(LongWrite | (wait.sy ? LongRead : 0))) != 0;
  return wait;
}

void Outstanding::pass(Wait wait) {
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

  pass({.slots = getFilledSlots(inst, pipe)});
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
  Outstanding shared(*gpu);
  shared.owed = owed;
  constexpr unsigned first = 2 * adreno::reg::firstShared;
  std::copy(&marks[first], &marks[Register::numUnits], &shared.marks[first]);
  return shared;
}
