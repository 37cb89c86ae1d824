//===- Tool.cpp - What every command-line program does --------------------===//

#include "Support/Tool.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

void ir3::setVersionPrinter() {
  cl::SetVersionPrinter([](raw_ostream &os) {
    os << "IR3 " IR3_VERSION " (MLIR " LLVM_VERSION_STRING ")\n";
  });
}

int ir3::reportError(StringRef tool, Error error) {
  WithColor::error(errs(), tool) << toString(std::move(error)) << "\n";
  return 1;
}

void ir3::reportWarning(StringRef tool, const Twine &message) {
  WithColor::warning(errs(), tool) << message << "\n";
}
