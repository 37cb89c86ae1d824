//===- ShaderPass.h - A pass over each Mali shader of a module --*- C++ -*-===//

#ifndef IR3_DIALECT_BIFROST_UTILS_SHADERPASS_H
#define IR3_DIALECT_BIFROST_UTILS_SHADERPASS_H

#include "Dialect/Bifrost/IR/Ops.h"
#include "Dialect/Bifrost/Target/Attribute.h"
#include "Support/ShaderPass.h"

namespace ir3::bifrost {

/// `Base` is a generated pass on modules. It takes shaders in the phases from
/// `First` to `Last`, through `runOnShader(ShaderOp, const Target &)`.
template <typename Base, Phase First, Phase Last = First>
class ShaderPass
    : public MachinePass<Base, ShaderOp, bifrost::getTarget, First, Last> {
public:
  using ShaderPass::MachinePass::MachinePass;
};

} // namespace ir3::bifrost

#endif // IR3_DIALECT_BIFROST_UTILS_SHADERPASS_H
