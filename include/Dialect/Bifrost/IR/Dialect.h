//===- Dialect.h - The bifrost dialect --------------------------*- C++ -*-===//
//
// Enough to register or load the dialect. Ops.h has its ops.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_BIFROST_IR_DIALECT_H
#define IR3_DIALECT_BIFROST_IR_DIALECT_H

#include "Dialect/Bifrost/IR/Register.h"
#include "ISA/Bifrost/Opcode.h"
#include "mlir/IR/Dialect.h"

#include "Dialect/Bifrost/IR/Dialect.h.inc"

#endif // IR3_DIALECT_BIFROST_IR_DIALECT_H
