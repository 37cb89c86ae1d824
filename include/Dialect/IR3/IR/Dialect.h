//===- Dialect.h - The ir3 dialect ------------------------------*- C++ -*-===//
//
// Enough to register or load the dialect. Ops.h has its ops.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_IR3_IR_DIALECT_H
#define IR3_DIALECT_IR3_IR_DIALECT_H

#include "Dialect/IR3/IR/Register.h"
#include "mlir/IR/Dialect.h"

#include <atomic>

namespace ir3 {
class RegType;
} // namespace ir3

#include "Dialect/IR3/IR/Dialect.h.inc"

#endif // IR3_DIALECT_IR3_IR_DIALECT_H
