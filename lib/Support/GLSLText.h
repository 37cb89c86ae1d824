//===- GLSLText.h - The user's text, on its way through glslang -----------===//

#ifndef IR3_LIB_SUPPORT_GLSLTEXT_H
#define IR3_LIB_SUPPORT_GLSLTEXT_H

#include "Includes.h"

#include "Support/FrontEnd.h"

namespace ir3 {

/// Whether `#version` names the ES profile.
bool isES(llvm::StringRef text);

/// `text` with `#include` allowed, and with ES 3.0 as ES 3.1, the first that
/// glslang makes SPIR-V of. Every line keeps its number.
std::string adaptForGlslang(llvm::StringRef text);

/// glslang's `module` with the user's names, text and line numbers in its debug
/// information. `text` is that of `source`.
std::string restoreSources(llvm::StringRef module, const ShaderSource &source,
                           llvm::StringRef text, const IncludeTree &includes);

} // namespace ir3

#endif // IR3_LIB_SUPPORT_GLSLTEXT_H
