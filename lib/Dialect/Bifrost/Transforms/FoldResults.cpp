//===- FoldResults.cpp - Let an instruction give its result's final form --===//

#include "Common.h"

namespace ir3::bifrost {

/// Whether both lanes of a 16-bit instruction compute the same.
static bool isReplicated(InstOp inst) {
  if (inst.getOpcode() == Opcode::V2F32_TO_V2F16)
    return getOperand(inst, 0) == getOperand(inst, 1);
  return llvm::all_of(llvm::seq(inst.getNumSources()), [&](unsigned source) {
    Swizzle swizzle = getSwizzle(inst, source);
    return swizzle == Swizzle::H00 || swizzle == Swizzle::H11 ||
           getImmediate(inst.getSource(source)) == 0;
  });
}

/// FADD(op, -0).clamp -> op.clamp
static LogicalResult foldClamp(InstOp move, PatternRewriter &rewriter,
                               const GPU &gpu) {
  const Modifiers &modifiers = move.modifiers();
  if (modifiers.clamp() == Clamp::None || !isFloatMove(move) ||
      modifiers.neg(0) || modifiers.abs(0))
    return rewriter.notifyMatchFailure(move, "it does not only clamp");
  auto producer = move.getSource(0).getDefiningOp<InstOp>();
  if (!producer || !producer->hasOneUse() || producer.isMessage() ||
      producer.isPair() || producer.modifiers().clamp() != Clamp::None)
    return rewriter.notifyMatchFailure(move, "the unclamped value is needed");

  Opcode opcode = producer.getOpcode();
  bool givesHalves =
      opcode == Opcode::V2F32_TO_V2F16 || producer.getInfo().type.bits == 16;
  bool keepsLanes = modifiers.swizzle(0) == Swizzle::None ||
                    (givesHalves && isReplicated(producer));
  Modifiers clamped =
      Modifiers(producer.modifiers()).setClamp(modifiers.clamp());
  if (givesHalves != (move.getOpcode() == Opcode::FADD_V2F16) || !keepsLanes ||
      producer.getInfo().family == Family::FMA_RSCALE ||
      !isUsable(opcode, clamped, gpu))
    return rewriter.notifyMatchFailure(move, "its producer cannot clamp");
  rewriter.modifyOpInPlace(producer, [&] { producer.modifiers() = clamped; });
  rewriter.replaceOp(move, producer);
  return success();
}

/// AND(cmp.m1, 1) -> cmp.i1, and AND(FCMP.m1, 1.0) -> FCMP.f1
static LogicalResult foldResultType(InstOp mask, PatternRewriter &rewriter,
                                    const GPU &) {
  auto test = mask.getSource(0).getDefiningOp<InstOp>();
  if (!test || test.modifiers().resultType() != ResultType::M1 ||
      test.getInfo().type.bits != 32 || test->getBlock() != mask->getBlock())
    return rewriter.notifyMatchFailure(mask, "it masks no comparison nearby");
  std::optional<BitField> field = getBitField(mask);
  bool isFloat = field && test.getOpcode() == Opcode::FCMP_F32 &&
                 field->mask == llvm::bit_cast<uint32_t>(1.0F);
  if (!field || (field->mask != 1 && !isFloat))
    return rewriter.notifyMatchFailure(mask, "the mask is not a one");
  return replaceWith(
      mask, rewriter, test.getOpcode(), {test.getSource(0), test.getSource(1)},
      Modifiers(test.modifiers())
          .setResultType(isFloat ? ResultType::F1 : ResultType::I1));
}

/// An extension or a MKVEC whose every byte is already in its place.
static LogicalResult foldIdentity(InstOp inst, PatternRewriter &rewriter,
                                  const GPU &) {
  Value result = inst->getResult(0), source = inst.getSource(0);
  for (unsigned index : llvm::reverse(llvm::seq(4U)))
    if (traceByte({result, index}) != traceByte({source, index}))
      return rewriter.notifyMatchFailure(inst, "it moves or clears a byte");
  rewriter.replaceOp(inst, source);
  return success();
}

void populateResultPatterns(RewritePatternSet &patterns, const GPU &gpu) {
  using enum Opcode;
  addPeephole<FADD_F32, FADD_V2F16>(patterns, "fold-clamp", foldClamp, gpu);
  addPeephole<LSHIFT_AND_I32>(patterns, "fold-result-type", foldResultType,
                              gpu);
  addPeephole<U8_TO_U32, U16_TO_U32, MKVEC_V2I16, MKVEC_V4I8>(
      patterns, "fold-identity", foldIdentity, gpu);
}

} // namespace ir3::bifrost
