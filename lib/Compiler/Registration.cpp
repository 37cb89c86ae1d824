//===- Registration.cpp - Make the dialects and passes known --------------===//
//
// Those of a machine are its back end's to register.
//
//===----------------------------------------------------------------------===//

#include "Compiler/Registration.h"

#include "Compiler/Backend.h"
#include "Compiler/Passes.h"
#include "Dialect/NIR/IR/Dialect.h"
#include "Dialect/NIR/Kernel/Passes.h"
#include "Dialect/NIR/Lowering/Passes.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Transforms/Passes.h"

#include <mutex>

void ir3::registerDialects(mlir::DialectRegistry &registry,
                           llvm::function_ref<bool(const Backend &)> wanted) {
  registry.insert<mlir::func::FuncDialect, nir::NirDialect>();
  nir::registerCanonicalizations(registry);
  for (const Backend *backend : getBackends())
    if (!wanted || wanted(*backend))
      backend->registerDialects(registry);
}

void ir3::registerPasses() {
  static std::once_flag once;
  std::call_once(once, [] {
    registerCompilerPasses();
    registerNamedPipelines();
    mlir::registerCanonicalizerPass();
    mlir::registerCSEPass();
    nir::registerKernelPasses();
    nir::registerLoweringPasses();
    nir::registerTransformsPasses();
    for (const Backend *backend : getBackends())
      backend->registerPasses();
  });
}
