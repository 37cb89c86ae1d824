//===- Fuse.cpp - Make one instruction of two -----------------------------===//
//
// Work is not drawn into another block, which may run more often.
//
//===----------------------------------------------------------------------===//

#include "Common.h"

namespace ir3::bifrost {

/// The instruction in the block of `user` that defines `value` for it alone.
static InstOp getOwnProducer(Value value, mlir::Operation *user) {
  auto inst = value.getDefiningOp<InstOp>();
  return inst && value.hasOneUse() && inst->getBlock() == user->getBlock()
             ? inst
             : nullptr;
}

//===----------------------------------------------------------------------===//
// Conversions
//===----------------------------------------------------------------------===//

/// Small integers are exact as floats, so rounding plays no part.
static LogicalResult fuseConversions(InstOp outer, PatternRewriter &rewriter,
                                     const GPU &gpu) {
  using enum Opcode;
  static constexpr std::array<Opcode, 3> fusions[] = {
      {U8_TO_U32, U32_TO_F32, U8_TO_F32},
      {U8_TO_U32, S32_TO_F32, U8_TO_F32},
      {U16_TO_U32, U32_TO_F32, U16_TO_F32},
      {U16_TO_U32, S32_TO_F32, U16_TO_F32},
      {S8_TO_S32, S32_TO_F32, S8_TO_F32},
      {S16_TO_S32, S32_TO_F32, S16_TO_F32},
      {F16_TO_F32, F32_TO_S32, F16_TO_S32},
      {F16_TO_F32, F32_TO_U32, F16_TO_U32}};
  auto inner = outer.getSource(0).getDefiningOp<InstOp>();
  if (inner && !inner.modifiers().flushToZero())
    for (auto [first, second, fused] : fusions)
      if (inner.getOpcode() == first && outer.getOpcode() == second &&
          isUsable(fused, {}, gpu))
        return replaceWith(outer, rewriter, fused, getOperand(inner, 0),
                           Modifiers().setRound(first == F16_TO_F32
                                                    ? outer.modifiers().round()
                                                    : Round::None));
  return rewriter.notifyMatchFailure(outer, "its source is not widened");
}

/// A field within a byte is masked in all four bytes at once, which serves its
/// like in the other three too, and then converted as a byte.
static LogicalResult shareFieldMask(InstOp convert, PatternRewriter &rewriter,
                                    const GPU &) {
  InstOp producer = getOwnProducer(convert.getSource(0), convert);
  std::optional<BitField> field =
      producer ? getBitField(producer) : std::nullopt;
  if (!field || field->mask > 0xffU >> field->shift % 8 ||
      field->value.hasOneUse())
    return rewriter.notifyMatchFailure(convert, "it is no field among others");
  Builder b(rewriter, convert.getLoc());
  Value fields = b.alu(
      Opcode::RSHIFT_AND_I32,
      {field->value, b.imm(field->mask * 0x01010101), b.imm(field->shift % 8)});
  return replaceWith(convert, rewriter, Opcode::U8_TO_F32,
                     byte(fields, field->shift / 8));
}

/// MKVEC(narrow(a), narrow(b)) -> narrow(a, b)
static LogicalResult fuseNarrowings(InstOp vector, PatternRewriter &rewriter,
                                    const GPU &) {
  InstOp low = getDefiningInst(vector.getSource(0), Opcode::V2F32_TO_V2F16);
  InstOp high = getDefiningInst(vector.getSource(1), Opcode::V2F32_TO_V2F16);
  if (!low || !high || low.modifiers() != high.modifiers())
    return rewriter.notifyMatchFailure(vector,
                                       "its halves are not narrowed alike");
  if (low == high)
    return rewriter.notifyMatchFailure(vector, "a swizzle will do");
  return replaceWith(vector, rewriter, Opcode::V2F32_TO_V2F16,
                     {low.getSource(infoOf(getSwizzle(vector, 0)).from[0]),
                      high.getSource(infoOf(getSwizzle(vector, 1)).from[0])},
                     low.modifiers());
}

//===----------------------------------------------------------------------===//
// Shifts
//===----------------------------------------------------------------------===//

/// A field of a field.
static LogicalResult fuseFields(InstOp inst, PatternRewriter &rewriter,
                                const GPU &) {
  auto producer = inst.getSource(0).getDefiningOp<InstOp>();
  std::optional<BitField> inner =
      producer ? getBitField(producer) : std::nullopt;
  std::optional<BitField> outer = inner ? getBitField(inst) : std::nullopt;
  if (!outer || inner->shift + outer->shift >= 32 ||
      producer->getBlock() != inst->getBlock())
    return rewriter.notifyMatchFailure(inst, "it is no field of a field");
  // An extension runs on either unit.
  if (inst.getNumSources() == 1 && !producer->hasOneUse())
    return rewriter.notifyMatchFailure(inst, "nothing would be saved");
  Builder b(rewriter, inst.getLoc());
  return replaceWith(inst, rewriter, Opcode::RSHIFT_AND_I32,
                     {inner->value,
                      b.imm(inner->mask >> outer->shift & outer->mask),
                      b.imm(inner->shift + outer->shift)});
}

/// op(shift(a, n), b) -> SHIFT_op(a, b, n)
static LogicalResult fuseShift(InstOp logic, PatternRewriter &rewriter,
                               const GPU &gpu) {
  using enum Opcode;
  if (getShiftCount(logic) != 0)
    return rewriter.notifyMatchFailure(logic, "it shifts already");
  for (unsigned source : {0, 1}) {
    InstOp shift = getOwnProducer(logic.getSource(source), logic);
    if (!shift || logic.modifiers().invert(source) ||
        (shift.getOpcode() != LSHIFT_OR_I32 &&
         shift.getOpcode() != RSHIFT_OR_I32) ||
        !isZero(getOperand(shift, 1)) || shift.modifiers().invertResult())
      continue;
    Opcode fused = logic.getOpcode();
    if (shift.getOpcode() == RSHIFT_OR_I32)
      fused = fused == LSHIFT_AND_I32  ? RSHIFT_AND_I32
              : fused == LSHIFT_OR_I32 ? RSHIFT_OR_I32
                                       : RSHIFT_XOR_I32;
    Operand other = getOperand(logic, 1 - source);
    Modifiers modifiers =
        Modifiers().setInvertResult(logic.modifiers().invertResult());
    // With sources that are not zero, it both shifts and combines.
    Instruction form{.opcode = fused, .modifiers = modifiers};
    form.modifiers.setOfSource(1, other.modifiers);
    if (!isAllowed(evidenceOf(form), gpu))
      continue;
    return replaceWith(logic, rewriter, fused,
                       {shift.getSource(0), other, getOperand(shift, 2)},
                       modifiers);
  }
  return rewriter.notifyMatchFailure(logic,
                                     "no source is a shift that it may do");
}

//===----------------------------------------------------------------------===//
// Comparisons
//===----------------------------------------------------------------------===//

/// The instruction of `family` for the type of `test`, if that is a comparison
/// of two whole registers.
static std::optional<Opcode> findLikeComparison(InstOp test, Family family) {
  if (!test ||
      (test.getInfo().family != Family::ICMP &&
       test.getOpcode() != Opcode::FCMP_F32) ||
      test.getInfo().type.bits != 32 || test.modifiers().ofSource(0) ||
      test.modifiers().ofSource(1) || test.modifiers().flushToZero())
    return std::nullopt;
  return findOpcode(family, test.getInfo().type);
}

static bool isOnlyCondition(Value value) {
  return llvm::all_of(value.getUses(), [](mlir::OpOperand &use) {
    return llvm::isa<Inst<Opcode::MUX_I32>>(use.getOwner()) &&
           use.getOperandNumber() == 2;
  });
}

/// MUX(a, b, x != 0) -> MUX(a, b, x), and MUX(a, b, x < y) -> CSEL(x, y, b, a)
static LogicalResult fuseSelect(InstOp mux, PatternRewriter &rewriter,
                                const GPU &gpu) {
  auto test = mux.getSource(2).getDefiningOp<InstOp>();
  std::optional<Opcode> select = findLikeComparison(test, Family::CSEL);
  if (!select || !mux.modifiers().empty() ||
      test->getBlock() != mux->getBlock())
    return rewriter.notifyMatchFailure(mux,
                                       "it tests no plain comparison nearby");
  Value ifFalse = mux.getSource(0), ifTrue = mux.getSource(1);
  Value x = test.getSource(0), y = test.getSource(1);
  Condition condition = test.modifiers().condition();
  if (test.getOpcode() == Opcode::ICMP_I32 && getImmediate(y) == 0) {
    if (condition == Condition::Eq)
      std::swap(ifFalse, ifTrue);
    return replaceWith(mux, rewriter, Opcode::MUX_I32, {ifFalse, ifTrue, x});
  }
  if (condition == Condition::Ge && test.getInfo().family == Family::ICMP) {
    condition = Condition::Lt;
    std::swap(ifFalse, ifTrue);
  }
  // Each CSEL has a source more than a MUX, and only one unit.
  Value truth = mux.getSource(2);
  Modifiers modifiers = Modifiers().setCondition(condition);
  if (truth.hasNUsesOrMore(3) || !isOnlyCondition(truth) ||
      !isUsable(*select, modifiers, gpu))
    return rewriter.notifyMatchFailure(mux, "the comparison would stay");
  return replaceWith(mux, rewriter, *select, {x, y, ifTrue, ifFalse},
                     modifiers);
}

/// BRANCHZ(x < y) -> BRANCH(x, y), or BRANCHZ(x) if y is zero
static LogicalResult fuseBranch(BranchOp branch, PatternRewriter &rewriter,
                                const GPU &gpu) {
  if (branch.getOpcode() != Opcode::BRANCHZ_I16 || !gpu.inferredForms)
    return rewriter.notifyMatchFailure(branch, "it needs the inferred forms");
  InstOp test = getOwnProducer(branch.getSources()[0], branch);
  bool withZero =
      test && test.getNumSources() == 2 && getImmediate(test.getSource(1)) == 0;
  std::optional<Opcode> opcode =
      findLikeComparison(test, withZero ? Family::BRANCHZ : Family::BRANCH);
  if (!opcode || test.modifiers().resultType() != ResultType::M1)
    return rewriter.notifyMatchFailure(branch,
                                       "it tests no comparison of its own");
  Modifiers modifiers = Modifiers().setCondition(test.modifiers().condition());
  // The order of the sources holds a bit, so they must differ.
  if (!isUsable(*opcode, modifiers, gpu) ||
      test.getSource(0) == test.getSource(1))
    return rewriter.notifyMatchFailure(branch,
                                       "no branch makes this comparison");

  unsigned ifTrue = branch.modifiers().condition() == Condition::Eq;
  llvm::SmallVector<Operand, 2> sources(test.getSources().drop_back(withZero));
  auto getArguments = [&](unsigned successor) -> mlir::OperandRange {
    return getSuccessorArguments(branch, successor);
  };
  Builder(rewriter, branch.getLoc())
      .branch(*opcode, sources, modifiers, branch->getSuccessor(ifTrue),
              getArguments(ifTrue), branch->getSuccessor(!ifTrue),
              getArguments(!ifTrue));
  rewriter.eraseOp(branch);
  return success();
}

void populateFusionPatterns(RewritePatternSet &patterns, const GPU &gpu) {
  using enum Opcode;
  addPeephole<U32_TO_F32, S32_TO_F32, F32_TO_S32, F32_TO_U32>(
      patterns, "fuse-conversions", fuseConversions, gpu);
  addPeephole<U32_TO_F32, S32_TO_F32>(patterns, "share-field-mask",
                                      shareFieldMask, gpu);
  addPeephole<MKVEC_V2I16>(patterns, "fuse-narrowings", fuseNarrowings, gpu);
  addPeephole<LSHIFT_AND_I32, RSHIFT_AND_I32, RSHIFT_OR_I32, U8_TO_U32,
              U16_TO_U32>(patterns, "fuse-fields", fuseFields, gpu);
  addPeephole<LSHIFT_AND_I32, LSHIFT_OR_I32, LSHIFT_XOR_I32>(
      patterns, "fuse-shift", fuseShift, gpu);
  addPeephole<MUX_I32>(patterns, "fuse-select", fuseSelect, gpu);
  addPattern<BranchOp>(patterns, "fuse-branch",
                       [&gpu](BranchOp branch, PatternRewriter &rewriter) {
                         return fuseBranch(branch, rewriter, gpu);
                       });
}

} // namespace ir3::bifrost
