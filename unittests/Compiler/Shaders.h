//===- Shaders.h - Modules for the compiler's tests -------------*- C++ -*-===//

#ifndef IR3_UNITTESTS_COMPILER_SHADERS_H
#define IR3_UNITTESTS_COMPILER_SHADERS_H

#include "Support/FrontEnd.h"

namespace ir3::testing {

inline std::string fromGLSL(const char *stage, const std::string &body) {
  return llvm::cantFail(
      compileToSPIRV({.stage = stage, .contents = "#version 450\n" + body}));
}

/// Multiplies a buffer by specialization constant 0.
inline std::string getScaleShader() {
  return fromGLSL("comp", R"(
    layout(constant_id = 0) const float factor = 3.0;
    layout(binding = 0) buffer Data { float data[]; };
    void main() { data[gl_GlobalInvocationID.x] *= factor; })");
}

inline std::string getVertexShader() {
  return fromGLSL("vert", R"(
    layout(location = 0) in vec4 position;
    layout(location = 0) out vec4 colour;
    void main() { gl_Position = position; colour = sin(position); })");
}

} // namespace ir3::testing

#endif // IR3_UNITTESTS_COMPILER_SHADERS_H
