//===- Registration.cpp - Make the dialects and passes known --------------===//
//
// A new dialect or family of passes takes one line here, and its library one
// line in CMakeLists.txt.
//
//===----------------------------------------------------------------------===//

#include "Compiler/Registration.h"

#include "Dialect/NIR/IR/Dialect.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <mutex>

void ir3::registerDialects(mlir::DialectRegistry &registry) {
  registry.insert<mlir::func::FuncDialect, nir::NirDialect>();
}

void ir3::registerPasses() {
  static std::once_flag once;
  std::call_once(once, [] {
    // On nir, for any GPU.

    // From nir to ir3.

    // On ir3.
  });
}
