//===- Passes.h - Take work away from the lanes -----------------*- C++ -*-===//
//
// These passes work on a shader in the phase `selected`. They hand what all
// lanes have in common to the preamble, the scalar ALU and the prefetchers.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_IR3_UNIFORM_PASSES_H
#define IR3_DIALECT_IR3_UNIFORM_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace ir3 {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Dialect/IR3/Uniform/Passes.h.inc"

} // namespace ir3

#endif // IR3_DIALECT_IR3_UNIFORM_PASSES_H
