//===- Enums.h - The enumerations of the nir dialect ----------------------===//
//
// Their cases are listed in the .td file of the family that uses them. Keyword
// `push_constant` is `Space::PushConstant`.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_IR_ENUMS_H
#define IR3_DIALECT_NIR_IR_ENUMS_H

#include "Shader/Stage.h"
#include "mlir/Support/LLVM.h"
#include "llvm/ADT/DenseMapInfo.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/raw_ostream.h"

#include <optional>

#include "Dialect/NIR/IR/Enums.h.inc"

namespace nir {

using ir3::Stage;

/// Its keyword, such as `tess_control`.
llvm::StringRef stringifyStage(Stage stage);
inline llvm::StringRef stringifyEnum(Stage stage) {
  return stringifyStage(stage);
}

constexpr unsigned numAluOpcodes = static_cast<unsigned>(Opcode::Foreign);
constexpr unsigned numOpcodes = getMaxEnumValForOpcode() + 1;

constexpr bool isAlu(Opcode opcode) { return opcode < Opcode::Foreign; }

/// Whether any of `wanted` is among `flags`.
template <typename Flags>
constexpr bool has(Flags flags, Flags wanted) {
  return (flags & wanted) != Flags::None;
}

/// Whether no shader can write to the space.
constexpr bool isReadOnly(Space space) {
  return space == Space::PushConstant || space == Space::Constant ||
         space == Space::Uniform;
}

} // namespace nir

#endif // IR3_DIALECT_NIR_IR_ENUMS_H
