//===- Patterns.h - Peepholes on ir3 ----------------------------*- C++ -*-===//
//
// A peephole is an ordinary MLIR pattern: on one opcode (`Inst<Opcode::AddF>`),
// on any instruction (`InstOp`) or on another op of the dialect. It runs in the
// phase `selected`, where any value may stand in any operand.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_IR3_TRANSFORMS_PATTERNS_H
#define IR3_DIALECT_IR3_TRANSFORMS_PATTERNS_H

#include "Dialect/IR3/IR/Builder.h"
#include "ISA/GPU.h"
#include "Support/Extensions.h"
#include "Support/Patterns.h"

namespace ir3 {

/// A plugin's peepholes join those of `ir3-fold`, and come first among those of
/// equal benefit. They may keep the reference to the GPU.
inline constexpr ExtensionPoint<mlir::RewritePatternSet &, const adreno::GPU &>
    foldExtensions{"ir3-fold"};

/// The peepholes that make one instruction of several.
void populateFoldPatterns(mlir::RewritePatternSet &patterns,
                          const adreno::GPU &gpu);

/// Applies patterns in one forward walk. After each rewrite it erases the
/// instructions that were left unused, since patterns count uses, and tries
/// again on the root, its replacement and the new ops.
mlir::LogicalResult applyPeepholes(mlir::Region &region,
                                   PatternTable &patterns);
/// The same, starting from one op alone.
mlir::LogicalResult applyPeepholes(mlir::Operation *op, PatternTable &patterns);

/// Whether this is a cat1 to cat4 instruction with one result, which depends on
/// its direct sources alone.
bool isPlainAlu(InstOp inst);

/// The plain ALU instruction that defines `value`, or null.
InstOp getPlainProducer(mlir::Value value);

/// A source of one value, with its modifiers.
inline Source getWholeSource(InstOp inst, unsigned slot) {
  return {inst.getSource(slot), inst.modifiers(slot)};
}

/// Whether the result of an ALU instruction differs in size from its sources.
inline bool converts(InstOp inst) {
  return getRegister(inst->getResult(0)).half !=
         getRegister(inst.getSource(0u)).half;
}

/// Whether `value` is in a general register, as a middle source must be.
inline bool isInRegister(mlir::Value value) {
  return !isFree(value) && getRegister(value).isGeneral();
}

} // namespace ir3

#endif // IR3_DIALECT_IR3_TRANSFORMS_PATTERNS_H
