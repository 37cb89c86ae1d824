//===- Rules.cpp - Put a user's algebraic rules in force ------------------===//

#include "Compiler/Rules.h"

#include "Dialect/NIR/Rules/RuleSet.h"
#include "Support/Files.h"

using namespace llvm;
using namespace ir3;

Error ir3::addRuleFiles(CompilerOptions &options, ArrayRef<std::string> paths) {
  for (StringRef path : paths) {
    Expected<std::string> text = readFile(path);
    if (!text)
      return text.takeError();
    options.rules.push_back({getDisplayName(path).str(), std::move(*text)});
  }
  return Error::success();
}

Error ir3::registerRules(const CompilerOptions &options,
                         mlir::DialectRegistry &registry) {
  nir::rules::RuleList list;
  for (const auto &[name, text] : options.rules)
    if (Error error = nir::rules::parseRules(normalizeText(text), name, list))
      return error;
  nir::rules::registerRules(registry, std::move(list));
  return Error::success();
}
