//===- ExternalTool.h - Run a program that translates a source ------------===//
//
// Each tool reads its standard input, so that nothing the user named reaches a
// command line as a flag, and the result does not depend on a temporary name.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_SUPPORT_EXTERNALTOOL_H
#define IR3_LIB_SUPPORT_EXTERNALTOOL_H

#include "Includes.h"

#include "Support/FrontEnd.h"

namespace ir3 {

struct ExternalTool {
  llvm::StringLiteral name;
  /// The Debian package that holds it.
  llvm::StringLiteral package;
  /// Matches a message about a line; captures the file, line and text.
  llvm::StringLiteral locatedError;
  /// Where it is, if that is not on the PATH.
  llvm::StringRef folder = "";
  llvm::StringLiteral outputFlag = "-o";
};

/// One run of a tool.
struct ToolCommand {
  const ExternalTool &tool;
  llvm::ArrayRef<llvm::StringRef> flags;
  llvm::StringRef input;
  /// What its messages are about.
  const ShaderSource &source;
  const IncludeTree *includes = nullptr;
};

/// Returns the file that the tool writes for its `outputFlag`. If that is
/// SPIR-V, it goes through the cache that `options` name.
llvm::Expected<std::string> runTool(const ToolCommand &command,
                                    const FrontEndOptions &options);

/// The first place to look for what `source` includes.
std::string getFolder(const ShaderSource &source);

} // namespace ir3

#endif // IR3_LIB_SUPPORT_EXTERNALTOOL_H
