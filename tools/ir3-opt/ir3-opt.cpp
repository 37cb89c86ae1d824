//===- ir3-opt.cpp - Run passes on nir and ir3 ----------------------------===//
//
// mlir-opt, with this project's dialects and passes.
//
//===----------------------------------------------------------------------===//

#include "Compiler/Registration.h"

#include "mlir/IR/DialectRegistry.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "mlir/Transforms/Passes.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  ir3::registerDialects(registry);
  ir3::registerPasses();
  mlir::registerCanonicalizerPass();
  mlir::registerCSEPass();
  mlir::registerStripDebugInfoPass();
  return mlir::asMainReturnCode(
      mlir::MlirOptMain(argc, argv, "ir3-opt", registry));
}
