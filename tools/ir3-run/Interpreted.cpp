//===- Interpreted.cpp - Runs shaders as nir ------------------------------===//

#include "Interpreted.h"

#include "Compiler/Backend.h"
#include "Dialect/NIR/IR/ShaderInfo.h"
#include "Execution/Interpreter/Interpreter.h"

using namespace llvm;
using namespace ir3;
using namespace ir3::run;
using Module = mlir::OwningOpRef<mlir::ModuleOp>;

static Error checkLeavesNIR(const Job &job, StringRef name) {
  if (name == importStepName)
    return Error::success();
  Expected<std::vector<Step>> steps = getPipeline(job.compiler);
  if (!steps)
    return steps.takeError();
  Expected<size_t> index = findStep(*steps, name);
  if (!index)
    return index.takeError();
  if ((*steps)[*index].part > Part::Lower)
    return createStringError("there is no nir to interpret after '" + name +
                             "'");
  return Error::success();
}

Expected<std::unique_ptr<InterpretedEngine>>
InterpretedEngine::create(const Job &job, StringRef stopAfter) {
  if (Error error = checkLeavesNIR(job, stopAfter))
    return error;
  // The interpreter relies on what the verifiers check.
  CompilerOptions options = job.compiler;
  options.check = true;
  auto compiler = CompilerInstance::create(std::move(options));
  if (!compiler)
    return compiler.takeError();
  return std::make_unique<InterpretedEngine>(job, std::move(*compiler),
                                             stopAfter);
}

Expected<std::vector<Module>>
InterpretedEngine::compile(ArrayRef<StageInput> stages, StringRef step) {
  std::vector<Module> owners;
  SmallVector<mlir::ModuleOp> modules;
  // A failure leaves a diagnostic.
  bool isSound = all_of(stages,
                        [&](const StageInput &input) {
                          return modules.emplace_back(*owners.emplace_back(
                              compiler->import(input.spirv, input.options)));
                        }) &&
                 succeeded(compiler->connect(modules));
  for (Module &module : owners) {
    if (!isSound || step == importStepName ||
        (isBisecting &&
         !is_contained(compiler->getRemainingSteps(*module), step)))
      continue;
    hasRunStep = true;
    isSound = succeeded(compiler->run(*module, step));
    if (replaceModule)
      replaceModule(module);
  }
  if (Error error = reportDiagnostics(compiler->takeDiagnostics()))
    return error;
  return owners;
}

Error InterpretedEngine::compileThrough(StringRef step) {
  hasRunStep = false;
  for (const auto &[pipeline, stages] : *job.stages)
    if (Error error = compile(stages, step).takeError())
      return error;
  return Error::success();
}

/// The name of an op that is not nir's, or an empty one.
static StringRef findForeignOp(mlir::ModuleOp module) {
  StringRef name;
  module.getBody()->walk<mlir::WalkOrder::PreOrder>([&](mlir::Operation *op) {
    if (is_contained<StringRef>({"func", "nir"},
                                op->getName().getDialectNamespace()))
      return mlir::WalkResult::advance();
    name = op->getName().getStringRef();
    return mlir::WalkResult::interrupt();
  });
  return name;
}

ExecutorOrError
InterpretedEngine::createExecutor(const exec::amber::Pipeline &pipeline,
                                  unsigned line) {
  std::vector<StageInput> stages;
  if (Error error = prepareStages(job, pipeline).moveInto(stages))
    return error;

  exec::InterpreterOptions options{.stepLimit = job.simulator.stepLimit};
  options.subgroupSize =
      std::min(options.subgroupSize,
               cantFail(getFeatures(job.compiler.target)).maxSubgroupSize);
  std::vector<Module> modules;
  if (Error error = compile(stages, stopAfter).moveInto(modules))
    return error;
  for (auto [input, module] : zip_equal(stages, modules)) {
    if (isBisecting && !(obstacle = findForeignOp(*module)).empty())
      return unsupported("interpreting " + obstacle);
    if (unsigned required = input.options.target->subgroupSize)
      options.subgroupSize = required;
    else if (nir::getShaderInfo(*module).fixedSubgroupSize)
      options.subgroupSize =
          cantFail(getFeatures(*input.options.target)).maxSubgroupSize;
  }
  return exec::createInterpreter(std::move(modules), options);
}
