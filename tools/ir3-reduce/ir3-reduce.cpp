//===- ir3-reduce.cpp - Shrink a module while a command still fails -------===//
//
// MLIR's tester takes any exit status but 0 for the failure, lets the command
// print, waits for ever, and dies if the command crashes. So it is given this
// program, which with --judge runs the command and answers in those terms.
//
//===----------------------------------------------------------------------===//

#include "Reduce.h"

#include "Compiler/Flags.h"
#include "Compiler/Instance.h"
#include "Dialect/NIR/IR/Dialect.h"
#include "Support/Files.h"
#include "Support/Isolation.h"
#include "Support/Tool.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/InitLLVM.h"

using namespace llvm;
using namespace ir3;

static constexpr StringLiteral toolName = "ir3-reduce";

static cl::OptionCategory category("ir3-reduce options");

static cl::list<std::string> positionals(cl::Positional, cl::OneOrMore,
                                         cl::desc("FILE -- COMMAND..."),
                                         cl::cat(category));
static cl::opt<std::string> outputPath("o", cl::value_desc("FILE"),
                                       cl::desc("Write here"), cl::init("-"),
                                       cl::cat(category));
static cl::opt<std::string> match("match", cl::value_desc("TEXT"),
                                  cl::cat(category),
                                  cl::desc("The command must also print this"));
static cl::opt<unsigned> timeLimit(
    "time-limit", cl::value_desc("SECONDS"), cl::init(60), cl::cat(category),
    cl::desc("Stop a run of the command after this long (default: 60)"));
static cl::opt<int>
    judge("judge", cl::Hidden, cl::value_desc("STATUS"), cl::cat(category),
          cl::desc("Exit with 1 if COMMAND... FILE ends with this status"));

/// What stands for an exit status where there is none.
static constexpr int crashed = -1, timedOut = -2;

namespace {
struct Outcome {
  int status;
  std::string output;
};

class ScratchFile {
public:
  Error create(StringRef suffix) {
    if (std::error_code code =
            sys::fs::createTemporaryFile(toolName, suffix, path))
      return createStringError("cannot create a temporary file: " +
                               code.message());
    remover.setFile(path);
    return Error::success();
  }

  SmallString<128> path;

private:
  FileRemover remover;
};
} // namespace

static Expected<Outcome> runCommand(ArrayRef<std::string> command,
                                    StringRef file) {
  ErrorOr<std::string> program =
      command[0].empty() ? std::string() : sys::findProgramByName(command[0]);
  if (!program || !sys::fs::can_execute(*program))
    return createStringError("cannot run '" + command[0] + "'");
  SmallVector<StringRef> arguments(command.begin(), command.end());
  arguments.push_back(file);
  ScratchFile log;
  if (Error error = log.create("log"))
    return error;

  std::string problem;
  bool hasNotRun = false;
  int status = sys::ExecuteAndWait(
      *program, arguments, std::nullopt,
      {StringRef(), log.path.str(), log.path.str()}, timeLimit,
      /*MemoryLimit=*/0, &problem, &hasNotRun);
  if (hasNotRun || status == -1)
    return createStringError("cannot run '" + command[0] + "': " + problem);
  if (status < 0)
    status = StringRef(problem).contains("timed out") ? timedOut : crashed;
  Expected<std::string> output = readScratchFile(log.path);
  if (!output)
    return output.takeError();
  return Outcome{status, std::move(*output)};
}

static Expected<bool> failsAsBefore() {
  ArrayRef<std::string> all = positionals;
  Expected<Outcome> outcome = runCommand(all.drop_back(), all.back());
  if (!outcome)
    return outcome.takeError();
  return outcome->status == judge && StringRef(outcome->output).contains(match);
}

static std::string print(mlir::ModuleOp module) {
  std::string text;
  raw_string_ostream(text) << module << "\n";
  return text;
}

/// The status with which the command fails on `module`.
static Expected<int> findFailure(ArrayRef<std::string> command,
                                 mlir::ModuleOp module) {
  ScratchFile file;
  if (Error error = file.create("mlir"))
    return error;
  if (Error error = writeFile(file.path, print(module)))
    return error;
  Expected<Outcome> outcome = runCommand(command, file.path);
  if (!outcome)
    return outcome.takeError();
  if (outcome->status == 0)
    return createStringError("the command does not fail on " +
                             getDisplayName(positionals[0]));
  if (!StringRef(outcome->output).contains(match))
    return createStringError("the command fails without printing '" + match +
                             "':\n" + StringRef(outcome->output).rtrim());
  return outcome->status;
}

static Error reduceModule(mlir::OwningOpRef<mlir::ModuleOp> &module,
                          const char *argv0) {
  ArrayRef<std::string> command =
      ArrayRef<std::string>(positionals).drop_front();
  Expected<int> status = findFailure(command, *module);
  if (!status)
    return status.takeError();
  // A file always holds the best so far, so that reducing may be interrupted.
  bool isToFile = outputPath != "-";
  if (isToFile)
    if (Error error = writeFile(outputPath, print(*module)))
      return error;

  std::string self = sys::fs::getMainExecutable(argv0, &category);
  std::vector<std::string> arguments = {
      "--judge=" + itostr(*status), "--match=" + match,
      "--time-limit=" + utostr(timeLimit), "--"};
  append_range(arguments, command);
  mlir::Tester tester(self, arguments);

  size_t before = reduce::countOps(*module);
  bool onTerminal = errs().is_displayed();
  unsigned tests = reduce::shrink(module, tester, [&](mlir::ModuleOp smaller) {
    if (onTerminal)
      errs() << "\033[K" << reduce::countOps(smaller) << " ops\r";
    // The last write reports a failure.
    if (isToFile)
      consumeError(writeFile(outputPath, print(smaller)));
  });
  if (Error error = writeFile(outputPath, print(*module)))
    return error;
  errs() << toolName << ": from " << before << " ops to "
         << reduce::countOps(*module) << ", in " << tests << " tests\n";
  Expected<int> last = findFailure(command, *module);
  if (errorToBool(last.takeError()) || *last != *status)
    return createStringError(
        "the command does not fail in the same way each time");
  return Error::success();
}

static Error run(const CompilerFlags &flags, const char *argv0) {
  if (Error error = flags.allowOnly(FlagGroup::Plugins,
                                    "ir3-reduce; give it to the command"))
    return error;
  Expected<std::string> text = readFile(positionals[0]);
  if (!text)
    return text.takeError();
  auto instance = CompilerInstance::create(flags.getPlugins());
  if (!instance)
    return instance.takeError();
  (*instance)->getContext().loadDialect<nir::NirDialect>();
  mlir::OwningOpRef<mlir::ModuleOp> module =
      (*instance)->parse(*text, getDisplayName(positionals[0]));
  if (!module)
    return createStringError(
        StringRef(toString((*instance)->takeDiagnostics())).rtrim());
  return isolate([&] { return reduceModule(module, argv0); });
}

int main(int argc, char **argv) {
  InitLLVM init(argc, argv);
  CompilerFlags flags;
  flags.parse(argc, argv,
              "Shrinks a module of nir or ir3 while COMMAND, with the module's "
              "path as its last argument, fails with the same exit status\n",
              category);
  if (positionals.size() < 2)
    return reportError(toolName,
                       createStringError("no command; put it after '--'"));
  if (judge.getNumOccurrences())
    return expectedToOptional(failsAsBefore()).value_or(false);
  Error error = run(flags, argv[0]);
  return error ? reportError(toolName, std::move(error)) : 0;
}
