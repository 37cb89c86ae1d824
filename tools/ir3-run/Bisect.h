//===- Bisect.h - Name the step and the rewrite that break a run ----------===//

#ifndef IR3_TOOLS_IR3_RUN_BISECT_H
#define IR3_TOOLS_IR3_RUN_BISECT_H

#include "Engine.h"

namespace ir3::run {

/// Runs the shaders on an engine, from fresh buffers, and fails if the engine
/// does or the results are wrong. It must pass the same pipelines, in the same
/// order, on every call.
using Judge = llvm::function_ref<llvm::Error(Engine &)>;

/// Judges the shaders after each step, and prints a line for each. The error
/// names the first step at fault and, if it can, the rewrite.
llvm::Error bisect(const Job &job, Judge judge, llvm::raw_ostream &os);

} // namespace ir3::run

#endif // IR3_TOOLS_IR3_RUN_BISECT_H
