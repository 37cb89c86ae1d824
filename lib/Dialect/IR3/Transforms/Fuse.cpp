//===- Fuse.cpp - Make one cat3 instruction of two ------------------------===//
//
// The inner instruction must have no other use, or it would stay. It must also
// be in the same block, or its work might move into a loop.
//
//===----------------------------------------------------------------------===//

#include "Common.h"

using namespace ir3;

/// The instruction in source `slot` of `outer`, if the two may be fused.
static InstOp getInner(InstOp outer, unsigned slot) {
  InstOp inner = getPlainProducer(outer.getSource(slot));
  if (!inner || !inner->hasOneUse() || !isPlainAlu(outer) ||
      inner->getBlock() != outer->getBlock() || inner.fields().sat ||
      converts(inner) || !getRegister(inner->getResult(0)).isGeneral() ||
      !getRegister(outer->getResult(0)).isGeneral())
    return nullptr;
  return inner;
}

static std::optional<Opcode> getMultiplyAdd(InstOp add, InstOp multiply) {
  bool half = getRegister(multiply->getResult(0)).half;
  if (add.getOpcode() == Opcode::AddF) {
    if (multiply.getOpcode() == Opcode::MulF)
      return half ? Opcode::MadF16 : Opcode::MadF32;
    return std::nullopt;
  }
  if (half || add.fields().sat || converts(add))
    return std::nullopt;
  if (multiply.getOpcode() == Opcode::MulU24)
    return Opcode::MadU24;
  if (multiply.getOpcode() == Opcode::MulS24)
    return Opcode::MadS24;
  return std::nullopt;
}

/// add(mul(a, b), c) -> mad(a, b, c). A float `mad` rounds its product, so this
/// is exact.
static LogicalResult fuseMultiplyAdd(InstOp inst, PatternRewriter &rewriter) {
  for (unsigned slot : {0, 1}) {
    InstOp multiply = getInner(inst, slot);
    std::optional<Opcode> opcode =
        multiply ? getMultiplyAdd(inst, multiply) : std::nullopt;
    if (!opcode)
      continue;
    Source a = getWholeSource(multiply, 0), b = getWholeSource(multiply, 1);
    Source c = getWholeSource(inst, 1 - slot);
    if (a.modifiers.abs || b.modifiers.abs || c.modifiers.abs ||
        inst.modifiers(slot).abs)
      continue;
    a.modifiers.neg ^= inst.modifiers(slot).neg;
    rewriter.replaceOp(inst, Builder(rewriter, inst.getLoc())
                                 .alu(*opcode, getRegister(inst->getResult(0)),
                                      {a, b, c}, {.sat = inst.fields().sat}));
    return success();
  }
  return rewriter.notifyMatchFailure(
      inst, "no source is a plain product that has one use, in this block");
}

/// Whether the bits that ashr.b copies from the sign are all masked away.
static bool hidesSign(InstOp shift, Value mask) {
  std::optional<uint32_t> count = getImmediate(shift.getSource(1));
  std::optional<uint32_t> bits = getImmediate(mask);
  unsigned width = getRegister(mask).half ? 16 : 32;
  return count && bits && *count % width + llvm::bit_width(*bits) <= width;
}

static std::optional<Opcode> getShiftAndMask(InstOp outer, InstOp inner,
                                             Value other) {
  bool masks = outer.getOpcode() == Opcode::AndB;
  switch (inner.getOpcode()) {
  case Opcode::ShrB:
    return masks ? Opcode::Shrm : Opcode::Shrg;
  case Opcode::ShlB:
    return masks ? Opcode::Shlm : Opcode::Shlg;
  case Opcode::AshrB:
    return masks && hidesSign(inner, other) ? std::optional(Opcode::Shrm)
                                            : std::nullopt;
  case Opcode::AndB:
    return masks ? std::nullopt : std::optional(Opcode::Andg);
  default:
    return std::nullopt;
  }
}

/// and(shr(b, a), c) -> shrm(a, b, c), and likewise shlm, shrg, shlg and andg
static LogicalResult fuseShiftAndMask(InstOp inst, PatternRewriter &rewriter) {
  for (unsigned slot : {0, 1}) {
    InstOp inner = getInner(inst, slot);
    Value c = inst.getSource(1 - slot);
    std::optional<Opcode> opcode =
        inner ? getShiftAndMask(inst, inner, c) : std::nullopt;
    if (!opcode || converts(inst))
      continue;
    Value a = inner.getSource(1), b = inner.getSource(0u);
    if (*opcode == Opcode::Andg && !isInRegister(b))
      std::swap(a, b);
    // These opcodes take no const, and a move would undo the gain.
    auto fits = [&](Value value) {
      std::optional<uint32_t> bits = getImmediate(value);
      return bits ? adreno::fitsImmediate(*opcode, 0, *bits,
                                          getRegister(value).half)
                  : !isFree(value);
    };
    if (!isInRegister(b) || !fits(a) || !fits(c))
      continue;
    rewriter.replaceOp(
        inst, Builder(rewriter, inst.getLoc()).alu(*opcode, {a, b, c}));
    return success();
  }
  return rewriter.notifyMatchFailure(
      inst,
      "no source is a shift or mask that has one use and operands that fit");
}

void ir3::populateFusionPatterns(RewritePatternSet &patterns,
                                 const adreno::GPU &gpu) {
  addPattern<Inst<Opcode::AddF>>(patterns, "fuse-multiply-add",
                                 fuseMultiplyAdd);
  addPattern<Inst<Opcode::AddU>>(patterns, "fuse-multiply-add",
                                 fuseMultiplyAdd);
  if (!hasOpcode(gpu, Opcode::Shrm))
    return;
  addPattern<Inst<Opcode::AndB>>(patterns, "fuse-shift-and-mask",
                                 fuseShiftAndMask);
  addPattern<Inst<Opcode::OrB>>(patterns, "fuse-shift-and-mask",
                                fuseShiftAndMask);
}
