//===- PipelineFiles.h - The pipeline around a shader ----------*- C++ -*-===//

#ifndef IR3_COMPILER_PIPELINEFILES_H
#define IR3_COMPILER_PIPELINEFILES_H

#include "Shader/Options.h"

namespace ir3 {

/// Reads the `.layout.json` and `.options` files beside the shader at `path`,
/// which are found as a `.spec` is. They give only what `target` has left at
/// its default.
llvm::Error readPipelineFiles(llvm::StringRef path, TargetOptions &target);

/// The texts of such files. The second is empty for the default options.
std::string printLayoutFile(const PipelineLayout &layout);
std::string printOptionsFile(const TargetOptions &target);

} // namespace ir3

#endif // IR3_COMPILER_PIPELINEFILES_H
