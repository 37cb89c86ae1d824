//===- Syntax.h - A rule as it is written ---------------------------------===//
//
// The parser makes these trees, with every `def` expanded. `checkRule` gives
// them types and flattens them.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_DIALECT_NIR_RULES_SYNTAX_H
#define IR3_LIB_DIALECT_NIR_RULES_SYNTAX_H

#include "Dialect/NIR/Rules/Rule.h"
#include "llvm/Support/Allocator.h"

namespace nir::rules {

constexpr TypeSet anyType = 0xff;

struct Term {
  Node node;
  /// Where it starts in the file's text.
  const char *at = nullptr;
  /// Of a variable or a literal.
  llvm::StringRef text;
  TypeSet allowed = anyType;
  std::vector<Term> operands;
};

struct WrittenRule {
  Term pattern, replacement;
  std::optional<Term> condition;
};

/// The first mistake in a file. Whatever follows it is not reported.
struct Mistake {
  void report(const char *where, const llvm::Twine &text) {
    if (!at) {
      at = where;
      message = text.str();
    }
  }
  explicit operator bool() const { return at; }

  const char *at = nullptr;
  std::string message;
};

/// How many operands an ALU op takes.
unsigned getArity(Opcode opcode);

/// Sets the terms, the variables and the slots of `rule`.
void checkRule(const WrittenRule &written, Rule &rule,
               llvm::BumpPtrAllocator &memory, Mistake &mistake);

} // namespace nir::rules

#endif // IR3_LIB_DIALECT_NIR_RULES_SYNTAX_H
