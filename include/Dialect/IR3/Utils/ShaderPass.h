//===- ShaderPass.h - A pass over each shader of a module -------*- C++ -*-===//
//
// Checks the phase and finds the target, so that a pass says only what it does.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_IR3_UTILS_SHADERPASS_H
#define IR3_DIALECT_IR3_UTILS_SHADERPASS_H

#include "Dialect/IR3/IR/Ops.h"
#include "Dialect/IR3/Target/Attribute.h"
#include "Support/ShaderPass.h"

namespace ir3 {

/// `Base` is a generated pass on modules. It takes shaders in the phases from
/// `First` to `Last`, through `runOnShader(ShaderOp, const Target &)`.
template <typename Base, Phase First, Phase Last = First>
class ShaderPass : public MachinePass<Base, ShaderOp, getTarget, First, Last> {
public:
  using ShaderPass::MachinePass::MachinePass;
};

/// The body, and the preamble if there is one.
inline llvm::SmallVector<mlir::Region *, 2> getCodeRegions(ShaderOp shader) {
  if (shader.getPreamble().empty())
    return {&shader.getBody()};
  return {&shader.getBody(), &shader.getPreamble()};
}

} // namespace ir3

#endif // IR3_DIALECT_IR3_UTILS_SHADERPASS_H
