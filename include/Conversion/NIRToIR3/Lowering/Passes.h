//===- Passes.h - nir's lowerings, as an Adreno needs them ----------------===//
//
// The passes are described in Passes.td.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_CONVERSION_NIRTOIR3_LOWERING_PASSES_H
#define IR3_CONVERSION_NIRTOIR3_LOWERING_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace ir3 {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Conversion/NIRToIR3/Lowering/Passes.h.inc"

} // namespace ir3

#endif // IR3_CONVERSION_NIRTOIR3_LOWERING_PASSES_H
