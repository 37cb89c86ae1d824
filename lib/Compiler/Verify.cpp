//===- Verify.cpp - Blame the pass that left invalid IR -------------------===//

#include "Compiler/Passes.h"

#include "mlir/IR/Verifier.h"

namespace ir3 {
#define GEN_PASS_DEF_VERIFYAFTER
#include "Compiler/Passes.h.inc"
} // namespace ir3

using namespace mlir;

namespace {
struct VerifyPass : ir3::impl::VerifyAfterBase<VerifyPass> {
  using Base::Base;

  void runOnOperation() override {
    ScopedDiagnosticHandler blame(&getContext(), [&](Diagnostic &diagnostic) {
      diagnostic << ", after " << after.getValue();
      return failure();
    });
    if (failed(verify(getOperation())))
      signalPassFailure();
  }
};
} // namespace
