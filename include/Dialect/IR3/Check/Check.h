//===- Check.h - Hold ir3 to its record and its promises --------*- C++ -*-===//
//
// The rules that look beyond one op, which the verifiers leave out so that
// fragments parse and a plain compile pays nothing. Each takes a shader that
// verifies, and reports its first fault.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_IR3_CHECK_CHECK_H
#define IR3_DIALECT_IR3_CHECK_CHECK_H

#include "Dialect/IR3/IR/Ops.h"

namespace ir3 {

/// Inputs and instructions must exist in the stage, and the record must declare
/// the consts, descriptors and memory that they use. A shader without a record
/// passes.
mlir::LogicalResult checkRecord(ShaderOp shader);

/// No value that may differ between lanes decides a `uniform` branch, goes into
/// a shared register, or stands where the hardware reads one lane for all.
mlir::LogicalResult checkUniformity(ShaderOp shader);

} // namespace ir3

#endif // IR3_DIALECT_IR3_CHECK_CHECK_H
