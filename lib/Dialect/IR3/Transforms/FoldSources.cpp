//===- FoldSources.cpp - Rules that take an instruction into a source -----===//
//
// These cost their user nothing, so most apply however many users there are.
//
//===----------------------------------------------------------------------===//

#include "Folder.h"

using namespace ir3;
using adreno::SourceKind;
using adreno::Type;

/// op(absneg.f(neg x)) -> op(neg x)
InstOp ir3::foldModifiers(InstOp inst, Folder &folder) {
  const adreno::OpcodeInfo &info = inst.getInfo();
  if (info.sourceKind != SourceKind::Float)
    return nullptr;
  for (unsigned slot = 0; slot < info.numSrcs; ++slot) {
    InstOp absneg = getDefiningInst(inst.getSource(slot), Opcode::AbsnegF);
    if (!absneg || !isPlainAlu(absneg) || absneg.fields().sat)
      continue;
    Source source = getWholeSource(absneg, 0);
    Modifiers outer = inst.modifiers(slot);
    source.modifiers.neg = outer.neg != (source.modifiers.neg && !outer.abs);
    source.modifiers.abs |= outer.abs;
    if ((source.modifiers.abs && !info.srcs[slot].abs) || !info.srcs[slot].neg)
      continue;
    folder.setSource(inst, slot, source);
    return inst;
  }
  return nullptr;
}

/// op(cov.f32f16(c)) -> op(hc). An instruction narrows a const by its own type.
InstOp ir3::foldNarrowedConst(InstOp inst, Folder &folder) {
  const adreno::OpcodeInfo &info = inst.getInfo();
  if (info.category != 2 && info.category != 3)
    return nullptr;
  bool isFloat = info.sourceKind == SourceKind::Float;
  for (unsigned slot = 0; slot < info.numSrcs; ++slot) {
    InstOp cov = getDefiningInst(inst.getSource(slot), Opcode::Mov);
    if (!cov || !isPlainAlu(cov) ||
        !(info.srcs[slot].constant || info.commutative))
      continue;
    auto wide = cov.getSource(0u).getDefiningOp<ConstOp>();
    const adreno::Fields &fields = cov.fields();
    if (!wide || fields.srcType != (isFloat ? Type::F32 : Type::U32) ||
        fields.type != (isFloat ? Type::F16 : Type::U16) ||
        fields.rounding != adreno::Rounding::Zero)
      continue;
    // Only one of the first two sources can be a const.
    if (slot < 2 && info.numSrcs > 1 && isFree(inst.getSource(1 - slot)))
      continue;
    Value narrow = folder.before(inst).constant(wide.getIndex(), true);
    folder.setSource(inst, slot, {narrow, inst.modifiers(slot)});
    return inst;
  }
  return nullptr;
}

static void swapSources(InstOp inst, unsigned a, unsigned b) {
  Source first = getWholeSource(inst, a);
  inst.setSource(a, getWholeSource(inst, b));
  inst.setSource(b, first);
}

/// sel(a, cmps.ne(x, 0), b) -> sel(a, x, b)
InstOp ir3::foldSelectCondition(InstOp inst, Folder &folder) {
  if (inst.getOpcode() != Opcode::SelB32 && inst.getOpcode() != Opcode::SelB16)
    return nullptr;
  InstOp test = getDefiningInst(inst.getSource(1), Opcode::CmpsS);
  if (!test || !isPlainAlu(test) || converts(test) ||
      getImmediate(test.getSource(1)) != 0u ||
      !isInRegister(test.getSource(0u)))
    return nullptr;
  if (test.fields().condition == adreno::Condition::EQ)
    swapSources(inst, 0, 2);
  else if (test.fields().condition != adreno::Condition::NE)
    return nullptr;
  folder.setSource(inst, 1, test.getSource(0u));
  return inst;
}

/// The `mov` from `c<a0.x + k>` that defines `value`, if `user` may read the
/// const instead. One that has other uses may stay, and is not worth loading
/// a0.x again. A run is an array in registers, even if its elements are consts.
static InstOp getRelativeRead(Value value, InstOp user, const Folder &folder) {
  InstOp mov = getDefiningInst(value, Opcode::Mov);
  if (mov && mov.modifiers(0).relative && !mov.desc().relativeDst &&
      mov.desc().sources[0].size == 1 &&
      mov.fields().type == mov.fields().srcType &&
      mov.getSource(0u).getDefiningOp<ConstOp>() &&
      mov->getBlock() == user->getBlock() &&
      (value.hasOneUse() || mov.getIndex() == folder.latestIndex))
    return mov;
  return nullptr;
}

/// mad(x, c, y) -> mad(c, x, y). The middle source can only be a register.
InstOp ir3::commuteMiddleSource(InstOp inst, Folder &folder) {
  auto needsNoRegister = [&](unsigned slot) {
    return !isInRegister(inst.getSource(slot)) ||
           getRelativeRead(inst.getSource(slot), inst, folder);
  };
  if (inst.getInfo().category != 3 || !inst.getInfo().commutative ||
      needsNoRegister(0) || !needsNoRegister(1))
    return nullptr;
  swapSources(inst, 0, 1);
  return inst;
}

/// op(mov(c<a0.x + k>)) -> op(c<a0.x + k>)
InstOp ir3::foldRelativeConst(InstOp inst, Folder &folder) {
  const adreno::OpcodeInfo &info = inst.getInfo();
  if ((info.category != 2 && info.category != 3) ||
      !getRegister(inst->getResult(0)).isGeneral())
    return nullptr;
  for (unsigned slot = 0; slot < info.numSrcs; ++slot) {
    InstOp mov = getRelativeRead(inst.getSource(slot), inst, folder);
    if (!mov || !info.srcs[slot].relativeConst)
      continue;
    if (info.category == 2 && info.numSrcs == 2 &&
        !isInRegister(inst.getSource(1 - slot)))
      continue;
    // The third source misreads an offset of zero.
    if (slot == 2 && !mov.getSource(0u).getDefiningOp<ConstOp>().getIndex())
      continue;
    Source source(mov.getSource(0u), inst.modifiers(slot));
    source.modifiers.relative = true;
    inst.addIndex(mov.getIndex());
    folder.setSource(inst, slot, source);
    return inst;
  }
  return nullptr;
}
