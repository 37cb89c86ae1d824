//===- Diagnostics.h - Refusals and debug messages --------------*- C++ -*-===//
//
// Two kinds of diagnostic that MLIR's severities do not have. Each is an
// ordinary one with a mark in its metadata, so any handler can print it.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_SUPPORT_DIAGNOSTICS_H
#define IR3_SUPPORT_DIAGNOSTICS_H

#include "Support/Unsupported.h"
#include "mlir/IR/Diagnostics.h"

namespace ir3 {

namespace detail {
inline constexpr llvm::StringLiteral refusalMark = "ir3.refusal";
inline constexpr llvm::StringLiteral logMark = "ir3.log";

inline mlir::InFlightDiagnostic mark(mlir::InFlightDiagnostic diagnostic,
                                     llvm::StringRef name) {
  diagnostic.getUnderlyingDiagnostic()->getMetadata().emplace_back(name);
  return diagnostic;
}

inline bool hasMark(mlir::Diagnostic &diagnostic, llvm::StringRef name) {
  using Argument = mlir::DiagnosticArgument;
  return llvm::any_of(diagnostic.getMetadata(), [&](const Argument &each) {
    return each.getKind() == Argument::DiagnosticArgumentKind::String &&
           each.getAsString() == name;
  });
}
} // namespace detail

/// Starts the error for a valid shader that needs what the GPU or this compiler
/// lacks. By custom, its text starts with "unsupported".
inline mlir::InFlightDiagnostic emitRefusal(mlir::Location location) {
  return detail::mark(mlir::emitError(location), detail::refusalMark);
}

inline bool isRefusal(mlir::Diagnostic &diagnostic) {
  return detail::hasMark(diagnostic, detail::refusalMark);
}

/// Reports `error`, as a refusal if it is an UnsupportedError.
inline mlir::InFlightDiagnostic emitFailure(mlir::Location location,
                                            llvm::Error error) {
  mlir::InFlightDiagnostic diagnostic = error.isA<UnsupportedError>()
                                            ? emitRefusal(location)
                                            : mlir::emitError(location);
  diagnostic << llvm::toString(std::move(error));
  return diagnostic;
}

/// Starts a line for the debug log, which a debug switch has asked for.
inline mlir::InFlightDiagnostic emitLog(mlir::Location location) {
  return detail::mark(mlir::emitRemark(location), detail::logMark);
}

inline bool isLog(mlir::Diagnostic &diagnostic) {
  return detail::hasMark(diagnostic, detail::logMark);
}

} // namespace ir3

#endif // IR3_SUPPORT_DIAGNOSTICS_H
