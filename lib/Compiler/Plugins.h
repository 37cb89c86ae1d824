//===- Plugins.h - Keep each compiler to its own plugins --------*- C++ -*-===//
//
// Passes and back ends are registered for the whole process. A compiler must
// still not depend on what another has loaded: its cache key would not say so.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_COMPILER_PLUGINS_H
#define IR3_LIB_COMPILER_PLUGINS_H

#include "Compiler/Backend.h"
#include "Compiler/Options.h"

namespace ir3 {

/// These fail for what comes from a plugin that `options` do not name.
llvm::Error checkPassIsLoaded(llvm::StringRef name,
                              const CompilerOptions &options);
llvm::Error checkBackendIsLoaded(const Backend &backend,
                                 const CompilerOptions &options);

} // namespace ir3

#endif // IR3_LIB_COMPILER_PLUGINS_H
