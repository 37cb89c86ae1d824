//===- Progress.h - How far a module has come -------------------*- C++ -*-===//
//
// A module names the last step that it went through in `ir3.last_step`. One
// that was written by hand, or taken further by single passes, is placed by the
// phase that its back end sees in it instead; nir then starts from the top.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_COMPILER_PROGRESS_H
#define IR3_LIB_COMPILER_PROGRESS_H

#include "Compiler/Backend.h"
#include "Compiler/Pipeline.h"

#include "mlir/IR/BuiltinOps.h"

namespace ir3 {

/// The steps from where `module` stands through `stopAfter`, which is a step, a
/// part, or empty for the end. Some of them may not run for its target.
mlir::FailureOr<llvm::ArrayRef<Step>>
getStepsAhead(llvm::ArrayRef<Step> pipeline, const Backend &backend,
              mlir::ModuleOp module, llvm::StringRef stopAfter);

void recordProgress(mlir::ModuleOp module, const Step &last);

} // namespace ir3

#endif // IR3_LIB_COMPILER_PROGRESS_H
