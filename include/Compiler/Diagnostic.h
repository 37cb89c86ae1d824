//===- Diagnostic.h - What the compiler has to say --------------*- C++ -*-===//
//
// Unlike MLIR's diagnostics, these outlive the context that they came from.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_COMPILER_DIAGNOSTIC_H
#define IR3_COMPILER_DIAGNOSTIC_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace ir3 {

struct Diagnostic {
  enum class Severity : uint8_t { Error, Warning, Remark, Note };

  Severity severity = Severity::Error;
  std::string message;
  std::string file;
  /// Counted from 1; 0 if unknown.
  unsigned line = 0;
  unsigned column = 0;
  /// This error refuses a valid shader, for needing what the GPU or this
  /// compiler lacks.
  bool isRefusal = false;

  bool isUnsupported() const { return isRefusal; }

  /// "FILE:LINE:COLUMN: error: MESSAGE", without the parts that are unknown.
  std::string str() const;
};

/// An UnsupportedError becomes a refusal.
Diagnostic toDiagnostic(llvm::Error error, llvm::StringRef file = "");

/// The same for an error that reads "NAME:LINE:COLUMN: error: CAUSE" and then
/// quotes the line, as an assembler's does. NAME must have no colon.
Diagnostic toLocatedDiagnostic(llvm::Error error, llvm::StringRef file);

/// A line for each.
std::string toString(llvm::ArrayRef<Diagnostic> diagnostics);

} // namespace ir3

#endif // IR3_COMPILER_DIAGNOSTIC_H
