//===- Common.h - What the files of peepholes share -------------*- C++ -*-===//

#ifndef IR3_LIB_DIALECT_BIFROST_TRANSFORMS_COMMON_H
#define IR3_LIB_DIALECT_BIFROST_TRANSFORMS_COMMON_H

#include "Dialect/Bifrost/Transforms/Patterns.h"

namespace ir3::bifrost {

using mlir::LogicalResult;
using mlir::PatternRewriter;
using mlir::RewritePatternSet;
using mlir::success;
using mlir::Value;

using Peephole = LogicalResult (*)(InstOp, PatternRewriter &, const GPU &);

/// Adds `peephole` for each of the opcodes.
template <Opcode... Codes>
void addPeephole(RewritePatternSet &patterns, PatternName name,
                 Peephole peephole, const GPU &gpu) {
  auto call = [peephole, &gpu](InstOp inst, PatternRewriter &rewriter) {
    return peephole(inst, rewriter, gpu);
  };
  (addPattern<Inst<Codes>>(patterns, name, call), ...);
}

inline bool isZero(Operand operand) {
  return getImmediate(operand.value) == 0 && !operand.get().invert(0);
}

/// The halves or bytes that a source reads, with its default filled in.
inline Swizzle getSwizzle(InstOp inst, unsigned source) {
  return swizzleOf(inst.getOpcode(), inst.modifiers(), source);
}

/// The lane that a conversion from 8 or 16 bits reads.
inline unsigned getLane(InstOp inst) {
  return infoOf(getSwizzle(inst, 0)).from[0];
}

/// Whether this is x + -0, which only applies its modifiers to x.
bool isFloatMove(InstOp inst);

/// The count of a 32-bit shift or bitwise instruction, if it is known.
std::optional<unsigned> getShiftCount(InstOp inst);

/// (value >> shift) & mask
struct BitField {
  Value value;
  unsigned shift;
  uint32_t mask;
};
/// What `inst` computes, if it is such a field.
std::optional<BitField> getBitField(InstOp inst);

/// Where a byte of a register comes from. Without a value, it is zero.
struct ByteSource {
  Value value;
  unsigned index = 0;

  bool operator==(const ByteSource &) const = default;
};
/// Follows a byte back through at most `steps` instructions that only move it.
ByteSource traceByte(ByteSource byte, unsigned steps = 8);

/// Replaces `inst` by another instruction with one result.
inline LogicalResult replaceWith(InstOp inst, PatternRewriter &rewriter,
                                 Opcode opcode, llvm::ArrayRef<Operand> sources,
                                 const Modifiers &modifiers = {}) {
  rewriter.replaceOp(
      inst, Builder(rewriter, inst.getLoc()).alu(opcode, sources, modifiers));
  return success();
}

void populateSourcePatterns(RewritePatternSet &patterns, const GPU &gpu);
void populateResultPatterns(RewritePatternSet &patterns, const GPU &gpu);
void populateFusionPatterns(RewritePatternSet &patterns, const GPU &gpu);

} // namespace ir3::bifrost

#endif // IR3_LIB_DIALECT_BIFROST_TRANSFORMS_COMMON_H
