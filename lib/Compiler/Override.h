//===- Override.h - Replace a shader's code with edited assembly *- C++ -*-===//

#ifndef IR3_LIB_COMPILER_OVERRIDE_H
#define IR3_LIB_COMPILER_OVERRIDE_H

#include "Compiler/Compiler.h"

namespace ir3 {

/// Replaces the code of the result's program, and of its binning variant, with
/// what `directory` holds under `name`, if anything. Assembly that is
/// malformed, has a hazard or does not fit the GPU turns the result into a
/// failure.
void applyOverrides(CompileResult &result, llvm::StringRef directory,
                    llvm::StringRef name, const adreno::GPU &gpu);

/// Turns the result into a failure if `directory` has code for the shader
/// `alone`, and none for its `linked` form.
void refuseUnlinkedOverride(CompileResult &result, llvm::StringRef directory,
                            llvm::StringRef alone, llvm::StringRef linked);

} // namespace ir3

#endif // IR3_LIB_COMPILER_OVERRIDE_H
