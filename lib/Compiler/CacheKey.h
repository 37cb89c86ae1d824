//===- CacheKey.h - All that a program depends on ---------------*- C++ -*-===//

#ifndef IR3_LIB_COMPILER_CACHEKEY_H
#define IR3_LIB_COMPILER_CACHEKEY_H

#include "Compiler/Options.h"

namespace ir3 {

/// A hash of the sources that this library was built from.
const char *getBuildId();

/// Covers the build, the plugins' contents and the pipeline. Empty if programs
/// must not be cached, since a pass reads files of its own.
llvm::Expected<std::string> getCompilerKey(const CompilerOptions &options);

std::string getProgramKey(llvm::StringRef compilerKey, llvm::StringRef spirv,
                          const ShaderOptions &shader,
                          const TargetOptions &target);

} // namespace ir3

#endif // IR3_LIB_COMPILER_CACHEKEY_H
