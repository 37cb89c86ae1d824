//===- ShaderPass.h - A pass over each shader of a module -------*- C++ -*-===//
//
// Checks the phase and finds the target, so that a pass says only what it does.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_IR3_UTILS_SHADERPASS_H
#define IR3_DIALECT_IR3_UTILS_SHADERPASS_H

#include "Dialect/IR3/IR/Ops.h"
#include "Dialect/IR3/Target/Attribute.h"
#include "mlir/IR/BuiltinOps.h"

namespace ir3 {

/// `Base` is a generated pass on modules. It takes shaders in the phases from
/// `First` to `Last`.
template <typename Base, Phase First, Phase Last = First>
class ShaderPass : public Base {
public:
  using Base::Base;

protected:
  virtual mlir::LogicalResult runOnShader(ShaderOp shader,
                                          const Target &target) = 0;

  void runOnOperation() override {
    mlir::ModuleOp module = this->getOperation();
    mlir::FailureOr<Target> target = getTarget(module);
    if (failed(target))
      return this->signalPassFailure();
    auto shaders = llvm::to_vector(module.getOps<ShaderOp>());
    if (shaders.empty() && !module.getBody()->empty()) {
      mlir::emitError(module.getLoc())
          << this->getArgument()
          << " requires an 'ir3.shader', which convert-nir-to-ir3 makes";
      return this->signalPassFailure();
    }
    for (ShaderOp shader : shaders)
      if (failed(checkPhase(shader)) || failed(runOnShader(shader, *target)))
        return this->signalPassFailure();
  }

private:
  mlir::LogicalResult checkPhase(ShaderOp shader) {
    Phase phase = shader.getPhase();
    if (phase >= First && phase <= Last)
      return mlir::success();
    return mlir::emitError(shader.getLoc())
           << this->getArgument() << " requires a shader in phase '"
           << stringifyPhase(phase < First ? First : Last) << "', not '"
           << stringifyPhase(phase) << "'";
  }
};

/// The body, and the preamble if there is one.
inline llvm::SmallVector<mlir::Region *, 2> getCodeRegions(ShaderOp shader) {
  if (shader.getPreamble().empty())
    return {&shader.getBody()};
  return {&shader.getBody(), &shader.getPreamble()};
}

} // namespace ir3

#endif // IR3_DIALECT_IR3_UTILS_SHADERPASS_H
