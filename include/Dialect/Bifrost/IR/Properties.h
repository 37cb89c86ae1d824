//===- Properties.h - The data that bifrost ops hold ------------*- C++ -*-===//
//
// Plain values, kept as native properties.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_BIFROST_IR_PROPERTIES_H
#define IR3_DIALECT_BIFROST_IR_PROPERTIES_H

#include "ISA/Bifrost/Instruction.h"
#include "ISA/Bifrost/ProgramInfo.h"
#include "mlir/IR/Diagnostics.h"

namespace ir3::bifrost {

/// The way by which a source gets a result that is not yet in the register
/// file: `t` from the FMA unit of its own tuple, `t0` or `t1` from the tuple
/// before.
enum class Passthrough : uint8_t { None, Stage, PreviousFMA, PreviousADD };

/// An instruction apart from its opcode and its values.
struct InstDesc {
  Modifiers modifiers;
  /// No other access reads or writes what this writes, or writes what it reads,
  /// while the shader runs.
  bool reorderable = false;
  /// A load that stays even if its results are unused, and in its order.
  bool isVolatile = false;
  /// How many operands BLEND's second colour has.
  uint8_t numSecondStaging = 0;
  /// A wish until the phase `packed`.
  std::optional<Unit> unit;
  /// For each source, from the phase `packed` on.
  std::array<Passthrough, maxSources> passthroughs = {};

  bool operator==(const InstDesc &) const = default;
};

namespace detail {
/// Keeps MLIR from merging two blocks. A block's place in the layout decides
/// which lanes run it together, and a ballot can tell.
struct Place {
  bool operator==(const Place &other) const { return this == &other; }
};
} // namespace detail

using EmitError = llvm::function_ref<mlir::InFlightDiagnostic()>;

#define IR3_BIFROST_PROPERTY(Type)                                             \
  mlir::Attribute toAttribute(mlir::MLIRContext *context, const Type &value);  \
  mlir::LogicalResult fromAttribute(std::add_lvalue_reference_t<Type> value,   \
                                    mlir::Attribute attribute,                 \
                                    EmitError emitError);                      \
  llvm::hash_code hashProperty(const Type &value);
IR3_BIFROST_PROPERTY(InstDesc)
IR3_BIFROST_PROPERTY(Opcode)
IR3_BIFROST_PROPERTY(Header)
IR3_BIFROST_PROPERTY(ProgramInfo)
#undef IR3_BIFROST_PROPERTY

} // namespace ir3::bifrost

#endif // IR3_DIALECT_BIFROST_IR_PROPERTIES_H
