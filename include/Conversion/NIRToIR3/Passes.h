//===- Passes.h - From nir to ir3 -------------------------------*- C++ -*-===//
//
// Patterns.h offers the same conversion with patterns of one's own.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_CONVERSION_NIRTOIR3_PASSES_H
#define IR3_CONVERSION_NIRTOIR3_PASSES_H

#include "mlir/Pass/Pass.h"

namespace ir3 {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Conversion/NIRToIR3/Passes.h.inc"

} // namespace ir3

#endif // IR3_CONVERSION_NIRTOIR3_PASSES_H
