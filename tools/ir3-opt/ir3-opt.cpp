//===- ir3-opt.cpp - Run passes on nir and ir3 ----------------------------===//
//
// mlir-opt, with this project's dialects and passes. It also takes files as
// editors save them, and gives each pass of a plugin a flag of its own.
//
//===----------------------------------------------------------------------===//

#include "Compiler/Options.h"
#include "Compiler/Registration.h"
#include "Compiler/RewriteFlags.h"
#include "Compiler/RewriteWatcher.h"
#include "Compiler/Rules.h"
#include "Conversion/SPIRVToNIR/Passes.h"
#include "Support/Files.h"
#include "Support/Nesting.h"
#include "Support/Tool.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

static constexpr StringLiteral toolName = "ir3-opt";

/// Takes the flags that name plugins out of `arguments`. A pass gets its flag
/// only if it is known before the flags are parsed, and MLIR would carry on
/// without a plugin that it cannot load.
static ir3::CompilerOptions takePlugins(SmallVectorImpl<char *> &arguments) {
  ir3::CompilerOptions options;
  for (char **next = arguments.begin(); next != arguments.end();) {
    auto [flag, path] = StringRef(*next).split('=');
    bool isPass = flag == "--load-pass-plugin" || flag == "-load-pass-plugin";
    bool isDialect =
        flag == "--load-dialect-plugin" || flag == "-load-dialect-plugin";
    char **last = flag == *next ? next + 1 : next;
    if ((!isPass && !isDialect) || last == arguments.end()) {
      ++next;
      continue;
    }
    (isPass ? options.passPlugins : options.dialectPlugins)
        .push_back(last == next ? path.str() : *last);
    next = arguments.erase(next, last + 1);
  }
  return options;
}

static Expected<std::unique_ptr<MemoryBuffer>> readInput(StringRef path) {
  Expected<std::string> bytes = ir3::readFile(path);
  if (!bytes)
    return bytes.takeError();
  if (!mlir::isBytecode(MemoryBufferRef(*bytes, path)))
    *bytes = ir3::normalizeText(*bytes);
  if (Error error = ir3::checkNesting(*bytes, ir3::getDisplayName(path)))
    return error;
  return MemoryBuffer::getMemBufferCopy(*bytes, ir3::getDisplayName(path));
}

static Error loadRules(ArrayRef<std::string> paths,
                       mlir::DialectRegistry &registry) {
  ir3::CompilerOptions options;
  if (Error error = ir3::addRuleFiles(options, paths))
    return error;
  return ir3::registerRules(options, registry);
}

/// The prover takes its two flags and nothing else.
static Error checkProverFlags(const cl::Option &prove, const cl::Option &effort,
                              StringRef inputPath) {
  if (!prove.getNumOccurrences())
    return effort.getNumOccurrences()
               ? createStringError("--prove-effort needs --prove-rules")
               : Error::success();
  if (inputPath != "-")
    return createStringError("--prove-rules takes no module; repeat the flag "
                             "to prove '" +
                             inputPath + "'");
  for (const auto &[name, flag] : cl::getRegisteredOptions())
    if (flag->getNumOccurrences() && flag != &prove && flag != &effort)
      return createStringError((name.size() == 1 ? "-" : "--") + name +
                               " does not apply to --prove-rules");
  return Error::success();
}

static int proveRules(const char *argv0, ArrayRef<std::string> paths,
                      unsigned effort) {
  std::string flag = "--effort=" + std::to_string(effort);
  SmallVector<StringRef> arguments = {flag, "--"};
  append_range(arguments, paths);
  return ir3::runLLVMTool(argv0, "ir3-prove", arguments, "IR3_ENABLE_PROVER");
}

int main(int argc, char **argv) {
  InitLLVM init(argc, argv);
  ir3::prepareTool();
  SmallVector<char *> arguments(argv, argv + argc);
  ir3::CompilerOptions plugins = takePlugins(arguments);
  if (Error error = ir3::loadPlugins(plugins))
    return ir3::reportError(toolName, std::move(error));
  mlir::DialectRegistry registry;
  ir3::registerDialects(registry);
  ir3::registerSPIRVDialect(registry);
  ir3::registerSPIRVToNIRPasses();
  mlir::registerStripDebugInfoPass();
  if (Error error = ir3::registerPluginDialects(plugins, registry))
    return ir3::reportError(toolName, std::move(error));

  // LLVM's options exist by now, and MLIR's do not yet.
  cl::HideUnrelatedOptions(ArrayRef<const cl::OptionCategory *>());
  cl::list<std::string> rules("rules", cl::value_desc("FILE"),
                              cl::desc("Load algebraic rules"));
  cl::list<std::string> toProve("prove-rules", cl::value_desc("FILE"),
                                cl::desc("Prove algebraic rules, and exit"));
  cl::opt<unsigned> effort("prove-effort", cl::init(1), cl::value_desc("N"),
                           cl::desc("Let the prover work N times as long"));
  cl::OptionCategory category("Rewrite options");
  ir3::RewriteFlags rewrites(category);
  auto [inputPath, outputPath] =
      mlir::registerAndParseCLIOptions(int(arguments.size()), arguments.data(),
                                       "Runs passes on nir and ir3", registry);
  if (Error error = checkProverFlags(toProve, effort, inputPath))
    return ir3::reportError(toolName, std::move(error));
  if (!toProve.empty())
    return proveRules(argv[0], toProve, effort);
  if (Error error = loadRules(rules, registry))
    return ir3::reportError(toolName, std::move(error));
  auto config = mlir::MlirOptMainConfig::createFromCLOptions();
  if (config.shouldShowDialects() || config.shouldListPasses())
    return mlir::asMainReturnCode(
        mlir::MlirOptMain(argc, argv, inputPath, outputPath, registry));

  Expected<std::unique_ptr<MemoryBuffer>> input = readInput(inputPath);
  if (!input)
    return ir3::reportError(toolName, input.takeError());
  if (rewrites.findGiven())
    config.setPassPipelineSetupFn(
        [&, plain = config](mlir::PassManager &manager) {
          ir3::watchRewrites(*manager.getContext(), rewrites.getWatcher());
          return plain.setupPassPipeline(manager);
        });
  std::string output;
  raw_string_ostream os(output);
  LogicalResult result =
      mlir::MlirOptMain(os, std::move(*input), registry, config);
  if (Error error = rewrites.finish())
    return ir3::reportError(toolName, std::move(error));
  // Of a split file, the pieces that succeeded are still worth printing.
  if (succeeded(result) || outputPath == "-")
    if (Error error = ir3::writeFile(outputPath, output))
      return ir3::reportError(toolName, std::move(error));
  return mlir::asMainReturnCode(result);
}
