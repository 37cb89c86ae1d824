//===- Properties.h - The data that ir3 ops hold ----------------*- C++ -*-===//
//
// Plain values, kept as native properties.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_IR3_IR_PROPERTIES_H
#define IR3_DIALECT_IR3_IR_PROPERTIES_H

#include "ISA/Opcode.h"
#include "ISA/ProgramInfo.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/Value.h"

#include <array>

namespace ir3 {

struct Modifiers {
  bool neg : 1 = false;
  bool abs : 1 = false;
  /// The `!` of a condition.
  bool invert : 1 = false;
  /// (r). The source then has a value for each repeat.
  bool advance : 1 = false;
  /// Indexed by a0.x: from an `ir3.const`, or within a run that is an array.
  bool relative : 1 = false;

  bool operator==(const Modifiers &) const = default;
};

struct SourceShape {
  /// How many operands the source has.
  uint8_t size = 0;
  Modifiers modifiers;

  bool operator==(const SourceShape &) const = default;
};

/// An instruction apart from its opcode and its values. The operands are the
/// sources in slot order, then the tied values, then a0.x.
struct InstDesc {
  adreno::Fields fields;
  std::array<SourceShape, adreno::maxSrcs> sources;
  uint8_t numTied = 0;
  /// The element of a relative run that is reached when a0.x is 0.
  int16_t offset = 0;
  /// The tied values are an array, of which one element is written.
  bool relativeDst = false;
  /// Nothing writes the memory that this reads while the shader runs.
  bool reorderable = false;
  /// Running it in more lanes than asked, or earlier, cannot fault.
  bool speculatable = false;
  /// A kill after which the lane need not stay as a helper, and must not loop.
  bool terminates = false;

  bool operator==(const InstDesc &) const = default;

  /// For `adreno::maxSrcs`, the first tied operand.
  unsigned firstOperand(unsigned slot) const {
    unsigned first = 0;
    for (unsigned i = 0; i < slot; ++i)
      first += sources[i].size;
    return first;
  }
  bool isRelative() const {
    bool relative = relativeDst;
    for (const SourceShape &source : sources)
      relative |= source.modifiers.relative;
    return relative;
  }
};

namespace detail {
/// Makes a terminator differ from every other, so that MLIR's region
/// simplification never merges two blocks. A block's place in the layout
/// decides which lanes run it together, and a ballot can tell.
struct Place {
  bool operator==(const Place &other) const { return this == &other; }
};
} // namespace detail

/// What a builder puts in one source slot. It refers to a run without owning
/// it.
class Source {
public:
  Source() = default;
  Source(mlir::Value value, Modifiers modifiers = {})
      : modifiers(modifiers), single(value) {}
  Source(llvm::ArrayRef<mlir::Value> run, Modifiers modifiers = {})
      : modifiers(modifiers), run(run) {}
  Source(const llvm::SmallVectorImpl<mlir::Value> &run) : run(run) {}

  llvm::ArrayRef<mlir::Value> values() const {
    return single ? llvm::ArrayRef(single) : run;
  }

  Modifiers modifiers;

private:
  mlir::Value single;
  llvm::ArrayRef<mlir::Value> run;
};

inline Source neg(mlir::Value value) { return {value, {.neg = true}}; }
inline Source abs(mlir::Value value) { return {value, {.abs = true}}; }
inline Source inverted(mlir::Value value) { return {value, {.invert = true}}; }

using EmitError = llvm::function_ref<mlir::InFlightDiagnostic()>;

mlir::Attribute toAttribute(mlir::MLIRContext *context, const InstDesc &desc);
mlir::LogicalResult fromAttribute(InstDesc &desc, mlir::Attribute attribute,
                                  EmitError emitError);
llvm::hash_code hashProperty(const InstDesc &desc);

mlir::Attribute toAttribute(mlir::MLIRContext *context,
                            const adreno::ProgramInfo &info);
mlir::LogicalResult fromAttribute(adreno::ProgramInfo &info,
                                  mlir::Attribute attribute,
                                  EmitError emitError);
llvm::hash_code hashProperty(const adreno::ProgramInfo &info);

} // namespace ir3

#endif // IR3_DIALECT_IR3_IR_PROPERTIES_H
