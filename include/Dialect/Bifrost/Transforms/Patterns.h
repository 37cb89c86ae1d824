//===- Patterns.h - Peepholes on bifrost ------------------------*- C++ -*-===//
//
// A peephole is an ordinary MLIR pattern: on one opcode
// (`Inst<Opcode::FADD_F32>`), on any instruction (`InstOp`) or on another op of
// the dialect. It runs in the phase `selected`, where any value may stand in
// any operand.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_BIFROST_TRANSFORMS_PATTERNS_H
#define IR3_DIALECT_BIFROST_TRANSFORMS_PATTERNS_H

#include "Dialect/Bifrost/IR/Builder.h"
#include "Support/Extensions.h"
#include "Support/Patterns.h"

namespace ir3::bifrost {

/// A plugin's peepholes join those of `bifrost-fold`, and come first among
/// those of equal benefit. They may keep the reference to the GPU.
inline constexpr ExtensionPoint<mlir::RewritePatternSet &, const GPU &>
    foldExtensions{"bifrost-fold"};

/// The peepholes that make one instruction of several.
void populateFoldPatterns(mlir::RewritePatternSet &patterns, const GPU &gpu);

/// Whether `gpu` has this form, and its meaning is known well enough.
inline bool isUsable(Opcode opcode, const Modifiers &modifiers,
                     const GPU &gpu) {
  return canEncode(opcode, modifiers) && isAvailable(opcode, gpu) &&
         isAllowed(evidenceOf(opcode, modifiers), gpu);
}

} // namespace ir3::bifrost

#endif // IR3_DIALECT_BIFROST_TRANSFORMS_PATTERNS_H
