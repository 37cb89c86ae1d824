//===- ShaderPass.h - A pass over each shader of a module -------*- C++ -*-===//
//
// Checks the phase and finds the target, so that a pass says only what it does.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_SUPPORT_SHADERPASS_H
#define IR3_SUPPORT_SHADERPASS_H

#include "mlir/IR/BuiltinOps.h"

namespace ir3 {

/// `Base` is a generated pass on modules. It takes each op of type `Shader`, in
/// the phases from `First` to `Last`.
template <typename Base, typename Shader, auto findTarget, auto First,
          auto Last>
class MachinePass : public Base {
public:
  using Base::Base;

protected:
  using Found = decltype(findTarget(nullptr));

  virtual mlir::LogicalResult
  runOnShader(Shader shader, const typename Found::value_type &target) = 0;

  void runOnOperation() override {
    mlir::ModuleOp module = this->getOperation();
    Found target = findTarget(module);
    if (failed(target))
      return this->signalPassFailure();
    auto shaders = llvm::to_vector(module.getOps<Shader>());
    if (shaders.empty() && !module.getBody()->empty()) {
      llvm::StringRef name = Shader::getOperationName();
      llvm::StringRef dialect = name.split('.').first;
      mlir::emitError(module.getLoc())
          << this->getArgument() << " requires "
          << (llvm::StringRef("aeiou").contains(name.front()) ? "an '" : "a '")
          << name << "', which convert-nir-to-" << dialect << " makes";
      return this->signalPassFailure();
    }
    for (Shader shader : shaders)
      if (failed(checkPhase(shader)) || failed(runOnShader(shader, *target)))
        return this->signalPassFailure();
  }

private:
  mlir::LogicalResult checkPhase(Shader shader) {
    auto phase = shader.getPhase();
    if (phase >= First && phase <= Last)
      return mlir::success();
    return mlir::emitError(shader.getLoc())
           << this->getArgument() << " requires a shader in phase '"
           << stringifyPhase(phase < First ? First : Last) << "', not '"
           << stringifyPhase(phase) << "'";
  }
};

} // namespace ir3

#endif // IR3_SUPPORT_SHADERPASS_H
