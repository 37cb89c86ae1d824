//===- ir3-lsp-server.cpp - A language server for nir and ir3 -------------===//

#include "Compiler/Registration.h"
#include "Support/Tool.h"

#include "mlir/IR/DialectRegistry.h"
#include "mlir/Tools/mlir-lsp-server/MlirLspServerMain.h"
#include "llvm/Support/CommandLine.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  ir3::registerDialects(registry);
  llvm::cl::HideUnrelatedOptions(
      llvm::ArrayRef<const llvm::cl::OptionCategory *>());
  ir3::prepareTool();
  return failed(mlir::MlirLspServerMain(argc, argv, registry));
}
