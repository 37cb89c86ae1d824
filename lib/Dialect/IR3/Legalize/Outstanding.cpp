//===- Outstanding.cpp - What is still in flight at some point ------------===//

#include "Outstanding.h"

using namespace mlir;
using namespace ir3;
using adreno::Opcode;

static bool overlap(Register a, Register b, bool merged) {
  return (merged || a.half == b.half) &&
         a.firstUnit() < b.firstUnit() + b.width() &&
         b.firstUnit() < a.firstUnit() + a.width();
}

void Outstanding::awaitResult(Wait &wait, Register reg, Pipe pipe) const {
  wait.sy |= has(LongWrite, reg);
  wait.ss |= has(ShortWrite, reg);
  // The scalar ALU keeps its own results of one size in order.
  if (reg.isShared())
    wait.ss |= has(reg.half ? ScalarWrite : ScalarHalfWrite, reg) ||
               (pipe != Pipe::Scalar &&
                has(reg.half ? ScalarHalfWrite : ScalarWrite, reg));
}

Wait Outstanding::getWait(InstOp inst, Pipe pipe, ValueRange outputs) const {
  Wait wait = owed;
  wait.atOnce = owed.ss || owed.sy;
  auto read = [&](Value value, unsigned slot, int step) {
    Register reg = getRegister(value);
    if (!reg.isAllocated()) {
      if (value.getDefiningOp<ConstOp>()) {
        wait.ss |= sets[ShortWrite][constFile];
        wait.sy |= sets[LongWrite][constFile];
      }
      return;
    }
    awaitResult(wait, reg, pipe);
    for (Recent write : recent)
      if (overlap(write.reg, reg, gpu->mergedRegisters))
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
      awaitResult(wait, reg, pipe);

  // The varyings may not be freed under an `ldlv`.
  wait.ss |= desc.fields.ei && sets[ShortWrite][varyings];

  bool overwritesSource = false;
  for (Value written : getWritten(inst)) {
    Register reg = getRegister(written);
    awaitResult(wait, reg, pipe);
    wait.ss |=
        has(ShortRead, reg) || (pipe != Pipe::Scalar && has(ScalarRead, reg));
    overwritesSource |= has(LongRead, reg);
  }
  wait.ss |= overwritesSource && !wait.sy;
  return wait;
}

void Outstanding::pass(Wait wait) {
  if (wait.ss) {
    for (Set set :
         {ShortWrite, ScalarWrite, ScalarHalfWrite, ShortRead, ScalarRead})
      sets[set].reset();
    owed.ss = false;
  }
  if (wait.sy) {
    sets[LongWrite].reset();
    owed.sy = false;
  }
  if (wait.ss || wait.sy)
    sets[LongRead].reset();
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
    sets[pipe == Pipe::Long ? LongWrite : ShortWrite].set(constFile);
  if (inst.getOpcode() == Opcode::Ldlv)
    sets[ShortWrite].set(varyings);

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
  for (auto [ours, theirs] : llvm::zip(sets, other.sets)) {
    changed |= (theirs & ~ours).any();
    ours |= theirs;
  }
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
  static const Units mask = (~Units() << 2 * adreno::reg::firstShared) &
                            (~Units() >> halfFile.numRegisters);
  Outstanding shared = *this;
  shared.recent.clear();
  for (Units &set : shared.sets)
    set &= mask;
  return shared;
}
