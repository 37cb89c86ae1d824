//===- Emit.h - From legal bifrost to a program -----------------*- C++ -*-===//
//
// The last step of a compile: encode the clauses, complete the ABI record with
// what the code needs, and count.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_TARGET_BIFROST_EMIT_H
#define IR3_TARGET_BIFROST_EMIT_H

#include "ISA/Bifrost/Encoding.h"
#include "ISA/Bifrost/Program.h"
#include "mlir/IR/BuiltinOps.h"

namespace ir3::bifrost {

/// Encodes the `bifrost.shader` of `module`. `origins` receives the op behind
/// each instruction, which gives its source location: two for each tuple, in
/// the order of the code, and null for a NOP.
mlir::FailureOr<Program>
emitProgram(mlir::ModuleOp module,
            std::vector<mlir::Operation *> *origins = nullptr);

/// Appends an entry point's code, and records where it and its blends lie.
void addCode(Program &program, EntryPoint &entry,
             llvm::ArrayRef<Clause> clauses, const EncodedCode &encoded);

} // namespace ir3::bifrost

#endif // IR3_TARGET_BIFROST_EMIT_H
