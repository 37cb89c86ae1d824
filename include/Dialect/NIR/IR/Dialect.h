//===- Dialect.h - The nir dialect ----------------------------------------===//
//
// Enough to register or load the dialect. Ops.h has its ops.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_IR_DIALECT_H
#define IR3_DIALECT_NIR_IR_DIALECT_H

#include "Dialect/NIR/IR/Enums.h"
#include "mlir/IR/Dialect.h"

#include "Dialect/NIR/IR/Dialect.h.inc"

#endif // IR3_DIALECT_NIR_IR_DIALECT_H
