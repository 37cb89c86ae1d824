//===- Diagnostic.cpp - What the compiler has to say ----------------------===//

#include "Compiler/Diagnostic.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace ir3;

bool Diagnostic::isUnsupported() const {
  return severity == Severity::Error &&
         StringRef(message).starts_with("unsupported ");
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
