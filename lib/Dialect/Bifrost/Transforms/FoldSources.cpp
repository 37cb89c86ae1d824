//===- FoldSources.cpp - Take an instruction into the sources that read it ===//
//
// A source may negate, complement or widen its value, or take some of its
// halves or bytes. Which of those it can do differs from one instruction to the
// next, so each rule only proposes an operand, and the ISA's table decides.
//
//===----------------------------------------------------------------------===//

#include "Common.h"

namespace ir3::bifrost {

using Proposal = std::optional<Operand>;

/// The same lanes, from where they were at most `steps` instructions earlier.
static Proposal traceLanes(Operand operand, Swizzle swizzle, unsigned steps) {
  SwizzleInfo lanes = infoOf(swizzle);
  unsigned size = lanes.bits / 8;
  Value origin;
  for (uint8_t &from :
       llvm::MutableArrayRef(lanes.from).take_front(lanes.lanes)) {
    ByteSource first = traceByte({operand.value, from * size}, steps);
    if (!first.value || first.value == operand.value || first.index % size ||
        (origin && origin != first.value))
      return std::nullopt;
    if (size == 2 && traceByte({operand.value, from * size + 1}, steps) !=
                         ByteSource{first.value, first.index + 1})
      return std::nullopt;
    origin = first.value;
    from = first.index / size;
  }
  Swizzle found = findSwizzle(
      lanes.bits, llvm::ArrayRef(lanes.from).take_front(lanes.lanes));
  if (found == Swizzle::None)
    return std::nullopt;
  return swizzled({origin, operand.modifiers}, found);
}

static Proposal proposeSigns(InstOp inst, Operand operand, Swizzle swizzle,
                             InstOp move) {
  Modifiers inner = getOperand(move, 0).get(), outer = operand.get();
  // Only a float source has these, and on FREXPE they mean something else.
  if ((!inner.neg(0) && !inner.abs(0)) ||
      move.modifiers().clamp() != Clamp::None ||
      inst.getInfo().family == Family::FREXPE ||
      inst.getInfo().family == Family::FLOG_TABLE ||
      (inner.swizzle(0) != Swizzle::None && inst.modifiers().flushToZero()))
    return std::nullopt;
  Operand result = getOperand(move, 0);
  if (move.getOpcode() == Opcode::FADD_V2F16) {
    SwizzleInfo lanes = infoOf(swizzle), moved = infoOf(getSwizzle(move, 0));
    if (lanes.bits != 16)
      return std::nullopt;
    llvm::SmallVector<uint8_t, 2> from;
    for (unsigned lane : llvm::seq<unsigned>(lanes.lanes))
      from.push_back(moved.from[lanes.from[lane]]);
    result = swizzled(result, findSwizzle(16, from));
  } else if (swizzle != Swizzle::None || inst.getInfo().type.bits == 16) {
    return std::nullopt;
  }
  if (outer.abs(0))
    result = abs(result);
  return outer.neg(0) ? neg(result) : result;
}

static bool widensFloats(InstOp inst) {
  return llvm::is_contained({Opcode::FADD_F32, Opcode::FMA_F32,
                             Opcode::FCMP_F32, Opcode::FROUND_F32,
                             Opcode::DISCARD_F32},
                            inst.getOpcode()) &&
         !inst.modifiers().flushToZero();
}

static bool isComplement(InstOp inst) {
  return inst.getOpcode() == Opcode::LSHIFT_OR_I32 &&
         inst.modifiers().invert(1) && !inst.modifiers().invertResult() &&
         isZero(getOperand(inst, 0));
}

/// What could stand for a source that is read whole.
static Proposal proposeWhole(InstOp inst, Operand operand, InstOp producer) {
  Opcode opcode = producer.getOpcode();
  if (opcode == Opcode::F16_TO_F32 && widensFloats(inst) &&
      !producer.modifiers().flushToZero())
    return half({producer.getSource(0), operand.modifiers}, getLane(producer));
  // An extension that stays would only tie the sum to the ADD unit.
  if ((opcode == Opcode::U8_TO_U32 || opcode == Opcode::U16_TO_U32) &&
      (inst.getOpcode() == Opcode::IADD_U32 ||
       inst.getOpcode() == Opcode::ISUB_U32) &&
      producer->hasOneUse() && producer->getBlock() == inst->getBlock())
    return swizzled(producer.getSource(0), getSwizzle(producer, 0));
  if (isComplement(producer) && inst.getInfo().type.bits == 32)
    return inverted({producer.getSource(1), operand.modifiers});
  return std::nullopt;
}

/// Whether sources 0 and 1 may change places.
static bool commutes(InstOp inst) {
  Opcode opcode = inst.getOpcode();
  return opcode == Opcode::IADD_U32 || opcode == Opcode::FMA_F32 ||
         ((opcode == Opcode::LSHIFT_AND_I32 ||
           opcode == Opcode::LSHIFT_OR_I32) &&
          getShiftCount(inst) == 0);
}

static bool tryOperand(InstOp inst, unsigned source, Proposal operand,
                       PatternRewriter &rewriter, const GPU &gpu) {
  if (!operand)
    return false;
  Opcode opcode = inst.getOpcode();
  Modifiers modifiers = inst.modifiers();
  modifiers.setOfSource(source, operand->modifiers);
  // A scalar's conversion has it in both sources, which share their modifiers.
  bool both = opcode == Opcode::V2F32_TO_V2F16 &&
              getOperand(inst, 0) == getOperand(inst, 1);
  if (both)
    modifiers.setOfSource(1 - source, operand->modifiers);
  bool swaps = !isUsable(opcode, modifiers, gpu);
  if (swaps && (source > 1 || !commutes(inst) ||
                !isUsable(opcode, modifiers.swapSources(0, 1), gpu)))
    return false;
  // The order of such sources holds a bit, so they could not be one register.
  if (modifiers.abs(0) && modifiers.abs(1) && inst.getInfo().type.lanes == 2)
    return false;

  rewriter.modifyOpInPlace(inst, [&] {
    if (both || swaps)
      inst->setOperand(swaps ? source : 1 - source,
                       swaps ? inst.getSource(1 - source) : operand->value);
    inst->setOperand(swaps ? 1 - source : source, operand->value);
    inst.modifiers() = canonicalize(opcode, modifiers);
  });
  return true;
}

static LogicalResult foldSource(InstOp inst, PatternRewriter &rewriter,
                                const GPU &gpu) {
  if (inst.isPair() || inst.isMessage())
    return rewriter.notifyMatchFailure(inst, "it is a pair or a message");
  for (unsigned source : llvm::seq(inst.getNumSources())) {
    Operand operand = getOperand(inst, source);
    auto producer = operand.value.getDefiningOp<InstOp>();
    if (!producer || producer.isMessage())
      continue;
    auto accept = [&](Proposal proposal) {
      return tryOperand(inst, source, proposal, rewriter, gpu);
    };
    Swizzle swizzle = getSwizzle(inst, source);
    if (isFloatMove(producer)
            ? accept(proposeSigns(inst, operand, swizzle, producer))
        : swizzle == Swizzle::None
            ? accept(proposeWhole(inst, operand, producer))
            : accept(traceLanes(operand, swizzle, 8)) ||
                  accept(traceLanes(operand, swizzle, 1)))
      return success();
  }
  return rewriter.notifyMatchFailure(inst,
                                     "no source can do its producer's work");
}

void populateSourcePatterns(RewritePatternSet &patterns, const GPU &gpu) {
  addPattern<InstOp>(patterns, "fold-source",
                     [&gpu](InstOp inst, PatternRewriter &rewriter) {
                       return foldSource(inst, rewriter, gpu);
                     });
}

} // namespace ir3::bifrost
