//===- MLIRSource.h - Tell MLIR from other shaders --------------*- C++ -*-===//
//
// These look at text or bytecode without parsing it, since which dialects can
// parse it is what they are asked for.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_SUPPORT_MLIRSOURCE_H
#define IR3_SUPPORT_MLIRSOURCE_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace ir3 {

/// Whether `path` ends in `.mlir` or `.mlirbc`.
bool hasMLIRExtension(llvm::StringRef path);

/// Whether `bytes` are bytecode, or text that starts with an op or an alias.
bool isMLIR(llvm::StringRef bytes);

/// Whether `mlir` has a kernel in upstream's `spirv`, `gpu` or `linalg`
/// dialect, rather than nir or ir3.
bool isUpstreamMLIR(llvm::StringRef mlir);

/// `normalizeText`, unless `mlir` is bytecode. Blank lines are put first, so
/// that the text starts on `firstLine`.
std::string normalizeMLIR(llvm::StringRef mlir, unsigned firstLine = 1);

} // namespace ir3

#endif // IR3_SUPPORT_MLIRSOURCE_H
