//===- Tool.h - What every command-line program does ------------*- C++ -*-===//
//
// For programs only: these functions print.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_SUPPORT_TOOL_H
#define IR3_SUPPORT_TOOL_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace ir3 {

/// Makes `--version` and a crash name this project, and keeps outputs from
/// replacing inputs. To be called after `InitLLVM`.
void prepareTool();

/// Prints "TOOL: error: MESSAGE" and returns the exit status for it.
int reportError(llvm::StringRef tool, llvm::Error error);
void reportWarning(llvm::StringRef tool, const llvm::Twine &message);

/// Runs `name`, a program beside this one that links a large library, and
/// returns its exit status. It exists if the CMake option `option` was on.
int runLLVMTool(const char *argv0, llvm::StringRef name,
                llvm::ArrayRef<llvm::StringRef> arguments,
                llvm::StringRef option = "IR3_ENABLE_LLVM");

} // namespace ir3

#endif // IR3_SUPPORT_TOOL_H
