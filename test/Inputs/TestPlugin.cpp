//===- TestPlugin.cpp - Passes that misbehave, and an empty dialect -------===//

#include "Dialect/NIR/IR/Ops.h"
#include "Dialect/NIR/IR/ShaderInfo.h"

#include "mlir/Pass/Pass.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

using namespace mlir;

namespace {

struct MisbehavePass : PassWrapper<MisbehavePass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(MisbehavePass)

  MisbehavePass() = default;
  MisbehavePass(const MisbehavePass &other) : PassWrapper(other) {}

  StringRef getArgument() const override { return "test-misbehave"; }

  void runOnOperation() override {
    if (nir::getShaderInfo(getOperation()).stage != nir::Stage::Compute)
      return;
    if (how == "crash")
      std::abort();
    if (how == "warn")
      getOperation().emitWarning("a planted warning");
    if (how == "fail")
      signalPassFailure();
    if (how == "miscompile")
      getOperation().walk([](nir::ISubOp op) {
        Value lhs = op.getLhs();
        op.getLhsMutable().set(op.getRhs());
        op.getRhsMutable().set(lhs);
      });
  }

  Option<std::string> how{
      *this, "how",
      llvm::cl::desc("crash, warn, fail or miscompile, on a compute shader")};
};

struct TestDialect : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(TestDialect)

  explicit TestDialect(MLIRContext *context)
      : Dialect(getDialectNamespace(), context, TypeID::get<TestDialect>()) {
    allowUnknownOperations();
  }

  static StringRef getDialectNamespace() { return "test"; }
};

} // namespace

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "TestPlugin", "1",
          [] { PassRegistration<MisbehavePass>(); }};
}

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "TestPlugin", "1",
          [](DialectRegistry *registry) { registry->insert<TestDialect>(); }};
}
