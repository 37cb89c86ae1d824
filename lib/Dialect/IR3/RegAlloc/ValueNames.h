//===- ValueNames.h - What a shader meant before allocation -----*- C++ -*-===//
//
// Allocation rewires operands to copies and reloads, after which the IR no
// longer says which value an operand was meant to be. These attributes keep
// that. They print and parse, and the allocator never looks at them.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_DIALECT_IR3_REGALLOC_VALUENAMES_H
#define IR3_LIB_DIALECT_IR3_REGALLOC_VALUENAMES_H

#include "Dialect/IR3/IR/Ops.h"

namespace ir3::names {

/// On a shader whose values have names: the bytes of private memory that are
/// its own. Spill slots lie above them.
inline constexpr llvm::StringLiteral named = "ir3.named";
/// A string for each result.
inline constexpr llvm::StringLiteral defines = "ir3.defines";
/// A string for each operand that is not passed to a block.
inline constexpr llvm::StringLiteral reads = "ir3.reads";
/// For each successor, a dictionary from its arguments to what is passed.
inline constexpr llvm::StringLiteral passes = "ir3.passes";

inline constexpr llvm::StringLiteral undefined = "undef";

/// An immediate, a const or an undefined value is named by what it is.
std::string getFreeName(mlir::Value value);

/// Whether `op` moves all the bits of one general or shared register, or of a
/// free value, to another.
bool isMove(mlir::Operation *op);

/// The operands of `op` that `reads` names.
mlir::MutableArrayRef<mlir::OpOperand> getReadOperands(mlir::Operation *op);

void erase(ShaderOp shader);

} // namespace ir3::names

#endif // IR3_LIB_DIALECT_IR3_REGALLOC_VALUENAMES_H
