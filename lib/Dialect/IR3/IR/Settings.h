//===- Settings.h - The named parts of an InstDesc --------------*- C++ -*-===//
//
// The custom syntax and the attribute form use the same names.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_DIALECT_IR3_IR_SETTINGS_H
#define IR3_LIB_DIALECT_IR3_IR_SETTINGS_H

#include "Dialect/IR3/IR/Properties.h"

namespace ir3 {

/// The fields and flags that differ from their defaults. Each is a unit, an
/// integer, or a string that names an enumerator. The fields in `always`, which
/// must be no flags, are given whatever their values.
mlir::NamedAttrList getSettings(mlir::MLIRContext *context,
                                const InstDesc &desc,
                                adreno::FieldMask always = 0);

mlir::LogicalResult applySetting(InstDesc &desc, llvm::StringRef name,
                                 mlir::Attribute value, EmitError emitError);

/// In the order in which they are printed, and of their bits below.
inline constexpr llvm::StringLiteral modifierNames[] = {"neg", "abs", "not",
                                                        "step", "indexed"};

inline unsigned toBits(Modifiers modifiers) {
  return modifiers.neg | modifiers.abs << 1 | modifiers.invert << 2 |
         modifiers.advance << 3 | modifiers.relative << 4;
}
inline Modifiers toModifiers(unsigned bits) {
  return {bool(bits & 1), bool(bits & 2), bool(bits & 4), bool(bits & 8),
          bool(bits & 16)};
}

} // namespace ir3

#endif // IR3_LIB_DIALECT_IR3_IR_SETTINGS_H
