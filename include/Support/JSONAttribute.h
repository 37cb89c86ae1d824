//===- JSONAttribute.h - JSON as builtin attributes -------------*- C++ -*-===//
//
// A record that has a JSON form is kept in the IR in that shape, so that it
// needs no second reader.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_SUPPORT_JSONATTRIBUTE_H
#define IR3_SUPPORT_JSONATTRIBUTE_H

#include "mlir/IR/Attributes.h"
#include "llvm/Support/JSON.h"

namespace ir3 {

/// Null and fractions become the unit attribute.
mlir::Attribute convertJSONToAttribute(mlir::MLIRContext *context,
                                       const llvm::json::Value &value);

/// What JSON cannot say becomes null.
llvm::json::Value convertAttributeToJSON(mlir::Attribute attribute);

} // namespace ir3

#endif // IR3_SUPPORT_JSONATTRIBUTE_H
