//===- Passes.h - From upstream's spirv dialect to nir ----------*- C++ -*-===//
//
// The compiler does not link this, as the spirv dialect would add to the size
// and the start-up time of every program that has no use for it.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_CONVERSION_SPIRVTONIR_PASSES_H
#define IR3_CONVERSION_SPIRVTONIR_PASSES_H

#include "mlir/Pass/Pass.h"

namespace ir3 {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Conversion/SPIRVToNIR/Passes.h.inc"

/// Adds the dialect that the pass reads.
void registerSPIRVDialect(mlir::DialectRegistry &registry);

} // namespace ir3

#endif // IR3_CONVERSION_SPIRVTONIR_PASSES_H
