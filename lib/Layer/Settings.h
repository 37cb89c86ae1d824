//===- Settings.h - What the user asks of the layer -------------*- C++ -*-===//

#ifndef IR3_LIB_LAYER_SETTINGS_H
#define IR3_LIB_LAYER_SETTINGS_H

#include "Compiler/Options.h"

namespace ir3::layer {

/// Pipelines, by the starts of their names: "3fa2,80..bf".
class NameSet {
public:
  static llvm::Expected<NameSet> parse(llvm::StringRef text);
  bool empty() const { return ranges.empty(); }
  bool contains(llvm::StringRef name) const;

private:
  std::vector<std::pair<std::string, std::string>> ranges;
};

struct Settings {
  NameSet only, skip;
  CompilerOptions compiler;
};

/// Nothing if the variable is unset, or if the process has raised privileges.
std::optional<std::string> getVariable(const char *name);

/// Reads the variables that decide what is replaced, and how.
llvm::Expected<Settings> readSettings();

} // namespace ir3::layer

#endif // IR3_LIB_LAYER_SETTINGS_H
