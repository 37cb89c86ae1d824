//===- ir3-lsp-server.cpp - A language server for nir and ir3 -------------===//

#include "Screen.h"

#include "Compiler/Registration.h"
#include "Support/Tool.h"

#include "mlir/IR/DialectRegistry.h"
#include "mlir/Tools/mlir-lsp-server/MlirLspServerMain.h"
#include "llvm/Support/CommandLine.h"

/// MLIR parses the flags only once it is about to read.
static llvm::lsp::JSONStreamStyle findStyle(llvm::ArrayRef<char *> arguments) {
  return llvm::any_of(arguments,
                      [](llvm::StringRef argument) {
                        return argument.ltrim('-') == "lit-test" ||
                               argument.ends_with("delimited");
                      })
             ? llvm::lsp::JSONStreamStyle::Delimited
             : llvm::lsp::JSONStreamStyle::Standard;
}

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  ir3::registerDialects(registry);
  llvm::cl::HideUnrelatedOptions(
      llvm::ArrayRef<const llvm::cl::OptionCategory *>());
  ir3::prepareTool();
  if (llvm::Error error = ir3::lsp::screenInput(
          findStyle(llvm::ArrayRef(argv + 1, argv + argc)), registry))
    return ir3::reportError("ir3-lsp-server", std::move(error));
  return failed(mlir::MlirLspServerMain(argc, argv, registry));
}
