//===- Check.h - Hold nir to its shader info --------------------*- C++ -*-===//
//
// The rules that look beyond one op, which the verifiers leave out so that
// fragments parse and a plain compile pays nothing.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_ANALYSIS_CHECK_H
#define IR3_DIALECT_NIR_ANALYSIS_CHECK_H

#include "mlir/IR/BuiltinOps.h"

namespace nir {

/// Reports the first op that its stage lacks, that takes a handle of the wrong
/// kind, or that uses memory or a binding which the shader does not declare. A
/// module without shader info has only its handles checked.
mlir::LogicalResult checkShader(mlir::ModuleOp module);

} // namespace nir

#endif // IR3_DIALECT_NIR_ANALYSIS_CHECK_H
