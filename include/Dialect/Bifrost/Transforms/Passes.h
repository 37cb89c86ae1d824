//===- Passes.h - Make selected Mali instructions fewer ---------*- C++ -*-===//
//
// These passes work on a shader in the phase `selected`, in which any value may
// still stand in any operand.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_BIFROST_TRANSFORMS_PASSES_H
#define IR3_DIALECT_BIFROST_TRANSFORMS_PASSES_H

#include "ISA/Bifrost/ProgramInfo.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace ir3::bifrost {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Dialect/Bifrost/Transforms/Passes.h.inc"

/// What a LOAD can reach of a uniform buffer, and the driver pushes from.
inline constexpr uint32_t maxUniformBufferBytes = 65536;

/// Adds a range of one word at the end, as part of the last range if it
/// continues that.
void appendPushedWord(std::vector<PushedRange> &pushed,
                      const PushedRange &word);

} // namespace ir3::bifrost

#endif // IR3_DIALECT_BIFROST_TRANSFORMS_PASSES_H
