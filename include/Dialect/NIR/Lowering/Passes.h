//===- Passes.h - Lowerings that any target may ask for -------------------===//
//
// The passes are described in Passes.td. A target that chooses their options
// from its own tables uses Patterns.h instead.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_LOWERING_PASSES_H
#define IR3_DIALECT_NIR_LOWERING_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace nir {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Dialect/NIR/Lowering/Passes.h.inc"

} // namespace nir

#endif // IR3_DIALECT_NIR_LOWERING_PASSES_H
