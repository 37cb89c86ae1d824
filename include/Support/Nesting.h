//===- Nesting.h - Refuse input that is nested too deeply -----------------===//
//
// LLVM's JSON parser and MLIR's parsers, printers and walks all recurse, so
// deep input would overflow the stack. These checks look at it first, in one
// pass and without recursion. Other mistakes are left to the parser.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_SUPPORT_NESTING_H
#define IR3_SUPPORT_NESTING_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"

namespace ir3 {

/// Of arrays and objects.
inline constexpr unsigned maxJSONNesting = 128;
/// Of regions, attributes and types. It leaves room for passes to add to the
/// deepest module that the importer makes.
inline constexpr unsigned maxMLIRNesting = 1280;

/// `json::parse`, within the limit. A byte-order mark is skipped.
llvm::Expected<llvm::json::Value> parseJSON(llvm::StringRef text);

/// Where MLIR goes past the limit. Bytecode has no line or column.
struct ExcessNesting {
  unsigned line = 0, column = 0;

  static std::string getMessage();
};

/// Takes text or bytecode.
std::optional<ExcessNesting> findExcessNesting(llvm::StringRef mlir);

/// `findExcessNesting` as an error, "NAME:LINE:COLUMN: message".
llvm::Error checkNesting(llvm::StringRef mlir, llvm::StringRef name);

} // namespace ir3

#endif // IR3_SUPPORT_NESTING_H
