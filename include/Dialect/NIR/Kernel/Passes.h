//===- Passes.h - From an OpenCL kernel to a compute shader ---------------===//
//
// The passes are described in Passes.td.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_KERNEL_PASSES_H
#define IR3_DIALECT_NIR_KERNEL_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace nir {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Dialect/NIR/Kernel/Passes.h.inc"

} // namespace nir

#endif // IR3_DIALECT_NIR_KERNEL_PASSES_H
