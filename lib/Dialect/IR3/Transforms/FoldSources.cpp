//===- FoldSources.cpp - Take an instruction into a source ----------------===//
//
// These cost their user nothing, so most apply however many users there are.
//
//===----------------------------------------------------------------------===//

#include "Common.h"

using namespace ir3;
using adreno::SourceKind;
using adreno::Type;

/// The instruction that feeds a slot, if there is one with this opcode.
static InstOp findSource(InstOp inst, unsigned slot, Opcode opcode) {
  Value source = inst.getSource(slot);
  return source ? getDefiningInst(source, opcode) : nullptr;
}

static LogicalResult setSource(InstOp inst, unsigned slot, const Source &source,
                               PatternRewriter &rewriter) {
  rewriter.modifyOpInPlace(inst, [&] { inst.setSource(slot, source); });
  return success();
}

/// op(absneg.f(neg x)) -> op(neg x)
static LogicalResult foldModifiers(InstOp inst, PatternRewriter &rewriter) {
  const adreno::OpcodeInfo &info = inst.getInfo();
  if (info.sourceKind != SourceKind::Float)
    return rewriter.notifyMatchFailure(inst, "its sources are not floats");
  for (unsigned slot = 0; slot < info.numSrcs; ++slot) {
    InstOp absneg = findSource(inst, slot, Opcode::AbsnegF);
    if (!absneg || !isPlainAlu(absneg) || absneg.fields().sat ||
        !isPlainAlu(inst))
      continue;
    Source source = getWholeSource(absneg, 0);
    Modifiers outer = inst.modifiers(slot);
    source.modifiers.neg = outer.neg != (source.modifiers.neg && !outer.abs);
    source.modifiers.abs |= outer.abs;
    if ((source.modifiers.abs && !info.srcs[slot].abs) || !info.srcs[slot].neg)
      continue;
    return setSource(inst, slot, source, rewriter);
  }
  return rewriter.notifyMatchFailure(inst, "no slot can take in an absneg.f");
}

/// op(cov.f32f16(c)) -> op(hc). An instruction narrows a const by its own type.
static LogicalResult foldNarrowedConst(InstOp inst, PatternRewriter &rewriter) {
  const adreno::OpcodeInfo &info = inst.getInfo();
  if (info.category != 2 && info.category != 3)
    return rewriter.notifyMatchFailure(inst, "it is neither cat2 nor cat3");
  bool isFloat = info.sourceKind == SourceKind::Float;
  for (unsigned slot = 0; slot < info.numSrcs; ++slot) {
    InstOp cov = findSource(inst, slot, Opcode::Mov);
    if (!cov || !isPlainAlu(cov) || !isPlainAlu(inst) ||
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
    Value narrow =
        Builder(rewriter, inst.getLoc()).constant(wide.getIndex(), true);
    return setSource(inst, slot, {narrow, inst.modifiers(slot)}, rewriter);
  }
  return rewriter.notifyMatchFailure(inst, "no slot can take a narrowed const");
}

static void swapSources(InstOp inst, unsigned a, unsigned b) {
  Source first = getWholeSource(inst, a);
  inst.setSource(a, getWholeSource(inst, b));
  inst.setSource(b, first);
}

/// sel(a, cmps.ne(x, 0), b) -> sel(a, x, b)
static LogicalResult foldSelectCondition(InstOp inst,
                                         PatternRewriter &rewriter) {
  if (!isPlainAlu(inst))
    return rewriter.notifyMatchFailure(inst, notPlain);
  InstOp test = getDefiningInst(inst.getSource(1), Opcode::CmpsS);
  if (!test || !isPlainAlu(test) || converts(test) ||
      getImmediate(test.getSource(1)) != 0u ||
      !isInRegister(test.getSource(0u)))
    return rewriter.notifyMatchFailure(inst,
                                       "the condition is no test against zero");
  adreno::Condition condition = test.fields().condition;
  if (condition != adreno::Condition::EQ && condition != adreno::Condition::NE)
    return rewriter.notifyMatchFailure(inst, "the test is not for equality");
  rewriter.modifyOpInPlace(inst, [&] {
    if (condition == adreno::Condition::EQ)
      swapSources(inst, 0, 2);
    inst.setSource(1, test.getSource(0u));
  });
  return success();
}

/// The a0.x of the last indexed instruction before `op`, if that is near.
static Value findLatestIndex(mlir::Operation *op) {
  constexpr unsigned maxDistance = 256;
  for (unsigned i = 0; i < maxDistance && (op = op->getPrevNode()); ++i)
    if (auto inst = llvm::dyn_cast<InstOp>(op); inst && inst.getIndex())
      return inst.getIndex();
  return {};
}

/// The `mov` from `c<a0.x + k>` in a slot, if `user` may read the
/// const instead. One that has other uses may stay, and is not worth loading
/// a0.x again. A run is an array in registers, even if its elements are consts.
static InstOp getRelativeRead(InstOp user, unsigned slot) {
  InstOp mov = findSource(user, slot, Opcode::Mov);
  if (mov && mov.modifiers(0).relative && !mov.desc().relativeDst &&
      mov.desc().sources[0].size == 1 &&
      mov.fields().type == mov.fields().srcType &&
      mov.getSource(0u).getDefiningOp<ConstOp>() &&
      mov->getBlock() == user->getBlock() &&
      (mov->hasOneUse() || mov.getIndex() == findLatestIndex(user)))
    return mov;
  return nullptr;
}

/// mad(x, c, y) -> mad(c, x, y). The middle source can only be a register.
static LogicalResult commuteMiddleSource(InstOp inst, PatternRewriter &rewriter,
                                         bool hasRelativeAlu) {
  auto needsNoRegister = [&](unsigned slot) {
    return !isInRegister(inst.getSource(slot)) ||
           (hasRelativeAlu && getRelativeRead(inst, slot));
  };
  if (inst.getInfo().category != 3 || !inst.getInfo().commutative)
    return rewriter.notifyMatchFailure(inst, "it is no commutative cat3");
  if (!needsNoRegister(1) || needsNoRegister(0))
    return rewriter.notifyMatchFailure(inst, "a swap would save no move");
  if (!isPlainAlu(inst))
    return rewriter.notifyMatchFailure(inst, notPlain);
  rewriter.modifyOpInPlace(inst, [&] { swapSources(inst, 0, 1); });
  return success();
}

/// op(mov(c<a0.x + k>)) -> op(c<a0.x + k>)
static LogicalResult foldRelativeConst(InstOp inst, PatternRewriter &rewriter) {
  const adreno::OpcodeInfo &info = inst.getInfo();
  if (info.category != 2 && info.category != 3)
    return rewriter.notifyMatchFailure(inst, "it is neither cat2 nor cat3");
  for (unsigned slot = 0; slot < info.numSrcs; ++slot) {
    InstOp mov = getRelativeRead(inst, slot);
    if (!mov || !info.srcs[slot].relativeConst || !isPlainAlu(inst) ||
        !getRegister(inst->getResult(0)).isGeneral())
      continue;
    if (info.category == 2 && info.numSrcs == 2 &&
        !isInRegister(inst.getSource(1 - slot)))
      continue;
    // The third source misreads an offset of zero.
    if (slot == 2 && !mov.getSource(0u).getDefiningOp<ConstOp>().getIndex())
      continue;
    Source source(mov.getSource(0u), inst.modifiers(slot));
    source.modifiers.relative = true;
    rewriter.modifyOpInPlace(inst, [&] {
      inst.addIndex(mov.getIndex());
      inst.setSource(slot, source);
    });
    return success();
  }
  return rewriter.notifyMatchFailure(inst, "no slot can take an indexed const");
}

void ir3::populateSourcePatterns(RewritePatternSet &patterns) {
  addPattern(patterns, "fold-modifiers", foldModifiers);
  addPattern(patterns, "fold-narrowed-const", foldNarrowedConst);
  addPattern<Inst<Opcode::SelB16>>(patterns, "fold-select-condition",
                                   foldSelectCondition);
  addPattern<Inst<Opcode::SelB32>>(patterns, "fold-select-condition",
                                   foldSelectCondition);
}

void ir3::populateOperandPatterns(RewritePatternSet &patterns,
                                  const adreno::GPU &gpu) {
  addPattern<InstOp>(
      patterns, "commute-middle-source",
      [has = gpu.hasRelativeAlu](InstOp inst, PatternRewriter &rewriter) {
        return commuteMiddleSource(inst, rewriter, has);
      });
  if (gpu.hasRelativeAlu)
    addPattern(patterns, "fold-relative-const", foldRelativeConst);
}
