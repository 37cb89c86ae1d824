//===- Specializations.h - Values for specialization constants --*- C++ -*-===//

#ifndef IR3_LIB_COMPILER_SPECIALIZATIONS_H
#define IR3_LIB_COMPILER_SPECIALIZATIONS_H

#include "Compiler/Compiler.h"

namespace ir3 {

/// Removes the values whose ids a stage's module lacks. Returns the warnings of
/// each stage, which has none for a value that another stage takes.
std::vector<std::vector<Diagnostic>>
dropUnknownSpecializations(llvm::MutableArrayRef<PipelineStage> stages);

/// Adds to `error` the values without which it would not occur, unless it names
/// one already. `fails` tells whether it occurs for other values.
void blameSpecializations(
    Diagnostic &error, std::vector<PipelineStage> stages,
    llvm::function_ref<bool(llvm::ArrayRef<PipelineStage>)> fails);

} // namespace ir3

#endif // IR3_LIB_COMPILER_SPECIALIZATIONS_H
