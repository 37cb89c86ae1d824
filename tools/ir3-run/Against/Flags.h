//===- Flags.h - The command line of --against ------------------*- C++ -*-===//

#ifndef IR3_TOOLS_IR3_RUN_AGAINST_FLAGS_H
#define IR3_TOOLS_IR3_RUN_AGAINST_FLAGS_H

#include "../Engine.h"

#include "llvm/Support/CommandLine.h"

namespace ir3::run {

llvm::cl::OptionCategory &getToolCategory();

/// Whether `--against` was given. Fails if it was not, but its flags were.
llvm::Expected<bool> isAgainstAsked();

/// Checks the shader or the folder at `path`. What could not be compared is an
/// UnsupportedError. `arguments` are the program's own.
llvm::Error runAgainst(const Job &settings,
                       const llvm::cl::opt<std::string> &path, bool bisects,
                       llvm::ArrayRef<char *> arguments);

} // namespace ir3::run

#endif // IR3_TOOLS_IR3_RUN_AGAINST_FLAGS_H
