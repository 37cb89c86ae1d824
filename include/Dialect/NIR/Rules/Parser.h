//===- Parser.h - Read a file of rules ------------------------------------===//
//
// docs/rules.md describes the language.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_RULES_PARSER_H
#define IR3_DIALECT_NIR_RULES_PARSER_H

#include "Dialect/NIR/Rules/Rule.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/Error.h"

namespace nir::rules {

/// Rules in the order that they were read, and the memory that they point to.
struct RuleList {
  std::vector<Rule> rules;
  llvm::BumpPtrAllocator memory;
};

/// Appends the rules of `text`. An error starts with "fileName:line:column: ".
llvm::Error parseRules(llvm::StringRef text, llvm::StringRef fileName,
                       RuleList &list);

} // namespace nir::rules

#endif // IR3_DIALECT_NIR_RULES_PARSER_H
