//===- RewriteListing.h - Show what one rewrite does ----------------------===//

#ifndef IR3_TOOLS_IR3_RUN_REWRITELISTING_H
#define IR3_TOOLS_IR3_RUN_REWRITELISTING_H

#include "Compiler/RewriteWatcher.h"

namespace ir3::run {

/// Calls `run`. Returns the rewrite's name and places, and the ops that it
/// concerns as they are before and after.
std::string runAndList(RewriteAttempt &attempt, llvm::function_ref<void()> run);

} // namespace ir3::run

#endif // IR3_TOOLS_IR3_RUN_REWRITELISTING_H
