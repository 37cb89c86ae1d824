//===- Diagnostic.cpp - What the compiler has to say ----------------------===//

#include "Compiler/Diagnostic.h"

#include "Support/Unsupported.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace ir3;

Diagnostic ir3::toLocatedDiagnostic(Error error, StringRef file) {
  std::string message = llvm::toString(std::move(error));
  auto [place, cause] = StringRef(message).split(": error: ");
  Diagnostic diagnostic{.message = cause.split('\n').first.str(),
                        .file = file.str()};
  place.split(':').second.consumeInteger(10, diagnostic.line);
  return diagnostic;
}

Diagnostic ir3::toDiagnostic(Error error, StringRef file) {
  bool isRefusal = error.isA<UnsupportedError>();
  return {.message = llvm::toString(std::move(error)),
          .file = file.str(),
          .isRefusal = isRefusal};
}

std::string Diagnostic::str() const {
  static constexpr StringLiteral labels[] = {"error", "warning", "remark",
                                             "note"};
  std::string place = file;
  if (line)
    place += ":" + utostr(line);
  if (line && column)
    place += ":" + utostr(column);
  return (place + (place.empty() ? "" : ": ") + labels[unsigned(severity)] +
          ": " + message)
      .str();
}

std::string ir3::toString(ArrayRef<Diagnostic> diagnostics) {
  std::string text;
  for (const Diagnostic &diagnostic : diagnostics)
    text += diagnostic.str() + "\n";
  return text;
}
