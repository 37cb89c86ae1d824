//===- Check.cpp - What --check asks after every step ---------------------===//

#include "Dialect/NIR/Analysis/Check.h"

#include "Compiler/ModuleTarget.h"
#include "Compiler/Passes.h"

namespace ir3 {
#define GEN_PASS_DEF_CHECKMODULE
#include "Compiler/Passes.h.inc"
} // namespace ir3

using namespace mlir;

LogicalResult ir3::checkModule(ModuleOp module) {
  FailureOr<ModuleTarget> target = getModuleTarget(module);
  return success(succeeded(target) && succeeded(nir::checkShader(module)) &&
                 succeeded(target->backend->check(module)));
}

namespace {
struct CheckPass : ir3::impl::CheckModuleBase<CheckPass> {
  using Base::Base;

  void runOnOperation() override {
    ScopedDiagnosticHandler blame(&getContext(), [&](Diagnostic &diagnostic) {
      if (!after.empty())
        diagnostic << ", after " << after.getValue();
      return failure();
    });
    markAllAnalysesPreserved();
    if (failed(ir3::checkModule(getOperation())))
      signalPassFailure();
  }
};
} // namespace
