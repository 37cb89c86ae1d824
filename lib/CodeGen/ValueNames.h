//===- ValueNames.h - The attributes that hold the names of values -*- C++
//-*-===//

#ifndef IR3_LIB_CODEGEN_VALUENAMES_H
#define IR3_LIB_CODEGEN_VALUENAMES_H

#include "CodeGen/Checker.h"
#include "mlir/IR/BuiltinAttributes.h"

namespace ir3::codegen {

/// Checker.h says what each holds.
struct NameKeys {
  NameKeys(mlir::MLIRContext *context, const CheckedMachine &machine);

  mlir::StringAttr named, defines, reads, passes;
};

/// The operands of `op` that `reads` names.
mlir::MutableArrayRef<mlir::OpOperand>
getReadOperands(mlir::Operation *op, const CheckedMachine &machine);

} // namespace ir3::codegen

#endif // IR3_LIB_CODEGEN_VALUENAMES_H
