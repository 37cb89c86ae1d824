//===- ConstFile.h - Fill the const file ------------------------*- C++ -*-===//
//
// For passes that put values in the const file. Each takes its space from the
// record's `ConstLayout::allocate`, so they may run in any order.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_IR3_UTILS_CONSTFILE_H
#define IR3_DIALECT_IR3_UTILS_CONSTFILE_H

#include "Dialect/IR3/IR/Builder.h"
#include "Dialect/IR3/Target/Attribute.h"

namespace ir3 {

/// The most vec4s of the const file that the shader may use.
unsigned getConstLimit(const adreno::ProgramInfo &info, const Target &target);

/// Calls `emit` at the end of the preamble, which is created if need be.
void extendPreamble(ShaderOp shader, llvm::function_ref<void(Builder &)> emit);

/// Whether the preamble copies uniform ranges, and not the driver.
inline bool copiesInPreamble(const Target &target) {
  return target.gpu.hasPreamble && target.options.pushUboWithPreamble;
}

/// Whether `range` may be read even for a draw that launches no wave.
bool isSpeculatable(const adreno::UboRange &range,
                    const adreno::ProgramInfo &info);

/// Finds a place in the const file for `range`, has the preamble or the driver
/// copy it there, and returns its first dword.
uint32_t mirrorRange(ShaderOp shader, const Target &target,
                     adreno::UboRange range);

} // namespace ir3

#endif // IR3_DIALECT_IR3_UTILS_CONSTFILE_H
