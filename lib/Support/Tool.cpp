//===- Tool.cpp - What every command-line program does --------------------===//

#include "Support/Tool.h"

#include "Support/Files.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/WithColor.h"

#include <csignal>

using namespace llvm;

void ir3::prepareTool() {
  // A write past the limit on file sizes then fails like any other.
  std::signal(SIGXFSZ, SIG_IGN);
  protectInputs();
  setBugReportMsg("This is a fault in IR3. Please report it with the input.\n");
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

int ir3::runLLVMTool(const char *argv0, StringRef name,
                     ArrayRef<StringRef> arguments, StringRef option) {
  static char inThisProgram;
  SmallString<128> path(sys::fs::getMainExecutable(argv0, &inThisProgram));
  sys::path::remove_filename(path);
  sys::path::append(path, name);
  StringRef tool = sys::path::filename(argv0);
  if (!sys::fs::can_execute(path))
    return reportError(tool,
                       createStringError("this needs " + path +
                                         ", which is built with " + option));

  SmallVector<StringRef> command = {path};
  command.append(arguments.begin(), arguments.end());
  std::string problem;
  int status =
      sys::ExecuteAndWait(path, command, std::nullopt, {}, 0, 0, &problem);
  return status < 0
             ? reportError(tool, createStringError(name + ": " + problem))
             : status;
}
