//===- Emit.h - From legal ir3 to a program ---------------------*- C++ -*-===//
//
// The last step of a compile: encode the instructions, complete the ABI record
// with the registers that allocation chose, and count.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_TARGET_IR3_EMIT_H
#define IR3_TARGET_IR3_EMIT_H

#include "ISA/Program.h"
#include "mlir/IR/BuiltinOps.h"

namespace ir3 {

/// Encodes the `ir3.shader` of `module`, and its binning variant if it has one.
/// `origins` receives the op behind each word of the main shader, which gives
/// its source location.
mlir::FailureOr<adreno::Program>
emitProgram(mlir::ModuleOp module,
            std::vector<mlir::Operation *> *origins = nullptr);

} // namespace ir3

#endif // IR3_TARGET_IR3_EMIT_H
