//===- Turnip.h - The interface that Turnip chose for a shader --*- C++ -*-===//
//
// Turnip, Mesa's Vulkan driver, can replace a shader's code with a file, but it
// keeps most of the state that it chose for its own code. With the option
// `turnip`, passes take that state as given. docs/turnip.md has the rules.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_IR3_TARGET_TURNIP_H
#define IR3_DIALECT_IR3_TARGET_TURNIP_H

#include "Shader/Options.h"

namespace ir3 {

struct TurnipInterface {
  /// The bits of `bindless`.
  static constexpr int32_t textures = 1, samplers = 2, storage = 4,
                           uniforms = 8;

#define IR3_FLAG(member, initial, name, summary) bool member = initial;
#define IR3_NUMBER(member, initial, lowest, highest, name, summary)            \
  int32_t member = initial;
#include "Dialect/IR3/Target/Turnip.def"

  bool operator==(const TurnipInterface &) const = default;
};

/// The option `turnip`, and those of Turnip.def.
llvm::ArrayRef<OptionInfo> getTurnipOptions();

/// Nothing unless `options` compile for Turnip.
std::optional<TurnipInterface> getTurnipInterface(const TargetOptions &options);

/// Makes `options` compile for `interface`.
void setTurnipInterface(TargetOptions &options,
                        const TurnipInterface &interface);

} // namespace ir3

#endif // IR3_DIALECT_IR3_TARGET_TURNIP_H
