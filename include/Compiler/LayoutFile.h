//===- LayoutFile.h - The pipeline layout beside a shader -------*- C++ -*-===//

#ifndef IR3_COMPILER_LAYOUTFILE_H
#define IR3_COMPILER_LAYOUTFILE_H

#include "Shader/Options.h"

namespace ir3 {

/// Unless `target` has a layout, gives it that of the `.layout.json` file
/// beside the shader at `path`, if there is one. It is found as a `.spec` is.
llvm::Error readLayoutFile(llvm::StringRef path, TargetOptions &target);

/// The text of such a file.
std::string printLayoutFile(const PipelineLayout &layout);

} // namespace ir3

#endif // IR3_COMPILER_LAYOUTFILE_H
