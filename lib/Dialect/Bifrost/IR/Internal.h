//===- Internal.h - What the files of the dialect share ---------*- C++ -*-===//

#ifndef IR3_LIB_DIALECT_BIFROST_IR_INTERNAL_H
#define IR3_LIB_DIALECT_BIFROST_IR_INTERNAL_H

#include "Dialect/Bifrost/IR/Ops.h"

namespace ir3::bifrost {

/// Makes `shapeOf` work. Any thread may call it, any number of times.
void fillShapes();

inline constexpr unsigned numSpecialWords =
    Source::special(blendDescriptor(maxColorTargets)).value;

inline bool isConditionalBranch(Opcode opcode) {
  return infoOf(opcode).isBranch && infoOf(opcode).numSources > 1;
}

/// By Passthrough, Unit and EntryRole.
inline constexpr llvm::StringLiteral passthroughNames[] = {"", "t", "t0", "t1"};
inline constexpr llvm::StringLiteral unitNames[] = {"fma", "add"};
inline constexpr llvm::StringLiteral roleNames[] = {"main", "position",
                                                    "varying"};

inline constexpr std::pair<llvm::StringLiteral, bool InstDesc::*> descFlags[] =
    {{"reorderable", &InstDesc::reorderable},
     {"volatile", &InstDesc::isVolatile}};

/// The fields of a header that differ from their defaults, by their names in
/// the syntax. A flag is a unit attribute.
mlir::NamedAttrList getSettings(mlir::MLIRContext *context,
                                const Header &header);

} // namespace ir3::bifrost

#endif // IR3_LIB_DIALECT_BIFROST_IR_INTERNAL_H
