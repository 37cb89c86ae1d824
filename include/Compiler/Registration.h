//===- Registration.h - Make the dialects and passes known ------*- C++ -*-===//
//
// Every tool, and every Compiler, sees the same dialects and passes.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_COMPILER_REGISTRATION_H
#define IR3_COMPILER_REGISTRATION_H

#include "llvm/Support/Error.h"

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace ir3 {

class Backend;
struct CompilerOptions;

/// Adds the dialects that a shader passes through, on the back ends that are
/// `wanted` or by default on all.
void registerDialects(mlir::DialectRegistry &registry,
                      llvm::function_ref<bool(const Backend &)> wanted = {});

/// Adds this project's passes, `canonicalize` and `cse` to MLIR's registry,
/// where the pipeline finds them by name. Any thread may call this, any number
/// of times.
void registerPasses();

/// `registerPasses`, and then the same for the plugins of `options`.
llvm::Error loadPlugins(const CompilerOptions &options);

/// Adds the dialects of the plugins of `options`.
llvm::Error registerPluginDialects(const CompilerOptions &options,
                                   mlir::DialectRegistry &registry);

} // namespace ir3

#endif // IR3_COMPILER_REGISTRATION_H
