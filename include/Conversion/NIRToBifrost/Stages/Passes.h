//===- Passes.h - Vertex and fragment shaders, as a Mali needs them -------===//
//
// The passes work on nir, and are described in Passes.td.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_CONVERSION_NIRTOBIFROST_STAGES_PASSES_H
#define IR3_CONVERSION_NIRTOBIFROST_STAGES_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace ir3::bifrost {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Conversion/NIRToBifrost/Stages/Passes.h.inc"

/// On a function: the name of the `EntryRole` that it is selected for.
inline constexpr llvm::StringLiteral roleAttrName = "bifrost.role";

} // namespace ir3::bifrost

#endif // IR3_CONVERSION_NIRTOBIFROST_STAGES_PASSES_H
