//===- Alternatives.h - The same job in the other unit ----------*- C++ -*-===//

#ifndef IR3_LIB_DIALECT_BIFROST_SCHEDULING_ALTERNATIVES_H
#define IR3_LIB_DIALECT_BIFROST_SCHEDULING_ALTERNATIVES_H

#include "Dialect/Bifrost/IR/Ops.h"

namespace ir3::bifrost {

/// An instruction that gives the same bits as another.
struct Alternative {
  /// A source of the other instruction, or else a literal.
  struct Input {
    std::optional<uint8_t> source;
    uint32_t literal = 0;
  };

  Opcode opcode;
  std::array<Input, maxSources> inputs;
  Modifiers modifiers = {};
};

/// One that `unit` can encode and `gpu` may use, for an instruction that the
/// unit lacks.
std::optional<Alternative> findAlternative(InstOp inst, Unit unit,
                                           const GPU &gpu);

/// Replaces `inst` by its alternative for `unit`.
InstOp replaceByAlternative(InstOp inst, Unit unit);

} // namespace ir3::bifrost

#endif // IR3_LIB_DIALECT_BIFROST_SCHEDULING_ALTERNATIVES_H
