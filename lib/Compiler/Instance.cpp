//===- Instance.cpp - Compile a step at a time ----------------------------===//
//
// Creating passes and freezing their patterns costs more than compiling a small
// shader, so a pass manager is kept for each set of steps that has been run.
//
//===----------------------------------------------------------------------===//

#include "Compiler/Instance.h"

#include "Link.h"
#include "PipelineBuilder.h"
#include "Progress.h"
#include "Specializations.h"

#include "Compiler/Features.h"
#include "Compiler/Listing.h"
#include "Compiler/Registration.h"
#include "Dialect/IR3/Target/Attribute.h"
#include "Dialect/NIR/IR/ShaderInfo.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "Dialect/NIR/Transforms/SharedState.h"
#include "ISA/Check.h"
#include "Support/Files.h"
#include "Support/Isolation.h"
#include "Support/Nesting.h"
#include "Target/Computerator/Computerator.h"
#include "Target/IR3/Emit.h"
#include "Target/SPIRV/Import.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <map>

using namespace mlir;
using ir3::CompilerInstance;
using Severity = ir3::Diagnostic::Severity;

class CompilerInstance::Impl {
public:
  Impl(CompilerOptions options, std::vector<Step> pipeline,
       const DialectRegistry &registry);

  /// Makes sure that a failure has its error, and an error its failure.
  LogicalResult conclude(LogicalResult result, const Twine &what);
  void begin() { hasFailed = false; }

  LogicalResult runSteps(ModuleOp module, ArrayRef<Step> steps,
                         const TargetOptions &target);
  LogicalResult runAndLogSteps(ModuleOp module, ArrayRef<Step> steps,
                               const TargetOptions &target);

  CompilerOptions options;
  std::vector<Step> pipeline;
  MLIRContext context;
  /// Stands in for a location that names no file.
  std::string fileName;
  std::vector<Diagnostic> diagnostics;

private:
  void record(mlir::Diagnostic &diagnostic);

  /// By the steps that they hold.
  std::map<std::vector<const Step *>, std::unique_ptr<PassManager>> managers;
  bool hasFailed = false;
};

CompilerInstance::Impl::Impl(CompilerOptions options,
                             std::vector<Step> pipeline,
                             const DialectRegistry &registry)
    : options(std::move(options)), pipeline(std::move(pipeline)),
      context(registry, MLIRContext::Threading::DISABLED) {
  context.printOpOnDiagnostic(this->options.check);
  context.getDiagEngine().registerHandler(
      [this](mlir::Diagnostic &diagnostic) { record(diagnostic); });
}

static Severity convert(DiagnosticSeverity severity) {
  switch (severity) {
  case DiagnosticSeverity::Error:
    return Severity::Error;
  case DiagnosticSeverity::Warning:
    return Severity::Warning;
  case DiagnosticSeverity::Remark:
    return Severity::Remark;
  case DiagnosticSeverity::Note:
    return Severity::Note;
  }
  llvm_unreachable("unknown severity");
}

void CompilerInstance::Impl::record(mlir::Diagnostic &diagnostic) {
  // What follows an error is usually its consequence.
  if (hasFailed)
    return;
  Diagnostic &entry = diagnostics.emplace_back(Diagnostic{
      convert(diagnostic.getSeverity()), diagnostic.str(), fileName});
  if (auto place =
          diagnostic.getLocation()->findInstanceOf<FileLineColRange>()) {
    entry.file = place.getFilename().str();
    entry.line = place.getStartLine();
    entry.column = place.getStartColumn();
  }
  for (mlir::Diagnostic &note : diagnostic.getNotes())
    record(note);
  if (diagnostic.getSeverity() == DiagnosticSeverity::Error)
    hasFailed = true;
}

LogicalResult CompilerInstance::Impl::conclude(LogicalResult result,
                                               const Twine &what) {
  if (failed(result) && !hasFailed)
    diagnostics.push_back(
        {Severity::Error, (what + " failed").str(), fileName});
  return failure(failed(result) || hasFailed);
}

LogicalResult CompilerInstance::Impl::runSteps(ModuleOp module,
                                               ArrayRef<Step> steps,
                                               const TargetOptions &target) {
  std::vector<const Step *> chosen;
  chosen.reserve(steps.size());
  for (const Step &step : steps)
    if (step.runsFor(target))
      chosen.push_back(&step);

  std::unique_ptr<PassManager> &manager = managers[chosen];
  if (!manager) {
    auto built = std::make_unique<PassManager>(
        &context, ModuleOp::getOperationName(), PassManager::Nesting::Implicit);
    built->enableVerifier(options.check);
    for (const Step *step : chosen)
      if (llvm::Error error = addStep(*built, *step))
        return emitError(module.getLoc()) << llvm::toString(std::move(error));
    if (options.configurePassManager)
      options.configurePassManager(*built);
    manager = std::move(built);
  }
  return manager->run(module);
}

LogicalResult
CompilerInstance::Impl::runAndLogSteps(ModuleOp module, ArrayRef<Step> steps,
                                       const TargetOptions &target) {
  for (const Step &step : steps) {
    if (!step.runsFor(target))
      continue;
    if (failed(runSteps(module, step, target)))
      return failure();
    recordProgress(module, step);
    std::string text = "// After " + step.name + "\n";
    llvm::raw_string_ostream(text) << module << "\n";
    options.log(text);
  }
  return success();
}

CompilerInstance::CompilerInstance(std::unique_ptr<Impl> impl)
    : impl(std::move(impl)) {}
CompilerInstance::~CompilerInstance() = default;

llvm::Expected<std::unique_ptr<CompilerInstance>>
CompilerInstance::create(CompilerOptions options) {
  return isolate([&]() -> llvm::Expected<std::unique_ptr<CompilerInstance>> {
    if (llvm::Error error = lookupGPU(options.target).takeError())
      return error;
    DialectRegistry registry;
    registerDialects(registry);
    if (llvm::Error error = registerPluginDialects(options, registry))
      return error;
    llvm::Expected<std::vector<Step>> pipeline = getPipeline(options);
    if (!pipeline)
      return pipeline.takeError();
    return std::unique_ptr<CompilerInstance>(
        new CompilerInstance(std::make_unique<Impl>(
            std::move(options), std::move(*pipeline), registry)));
  });
}

MLIRContext &CompilerInstance::getContext() { return impl->context; }

OwningOpRef<ModuleOp> CompilerInstance::import(StringRef bytes,
                                               const ShaderOptions &shader) {
  return isolate([&]() -> OwningOpRef<ModuleOp> {
    impl->begin();
    impl->fileName = shader.name;
    const TargetOptions &target =
        shader.target ? *shader.target : impl->options.target;
    llvm::Expected<adreno::GPU> gpu = lookupGPU(target);
    if (!gpu) {
      emitError(UnknownLoc::get(&impl->context))
          << llvm::toString(gpu.takeError());
      return nullptr;
    }

    spirv::ImportOptions options{.fileName = shader.name,
                                 .entry = shader.entry,
                                 .target = getSPIRVFeatures(*gpu),
                                 .debugInfo = shader.debugInfo};
    if (shader.stage)
      options.stage = spirv::ExecutionModel(*shader.stage);
    for (const Specialization &constant : shader.specializations)
      options.specializations.push_back(
          {constant.id, constant.value, constant.file});
    OwningOpRef<ModuleOp> module = spirv::importSPIRV(
        llvm::arrayRefFromStringRef(bytes), &impl->context, options);
    if (failed(impl->conclude(success(module && (!impl->options.check ||
                                                 succeeded(verify(*module)))),
                              "importing")))
      return nullptr;
    PipelineStage stage{
        bytes,
        {.name = shader.name, .specializations = shader.specializations}};
    llvm::append_range(impl->diagnostics,
                       dropUnknownSpecializations(stage).front());
    setTarget(*module, target);
    return module;
  });
}

OwningOpRef<ModuleOp> CompilerInstance::parse(StringRef text, StringRef name) {
  return isolate([&]() -> OwningOpRef<ModuleOp> {
    impl->begin();
    impl->fileName = name;
    std::string bytes = isBytecode(llvm::MemoryBufferRef(text, name))
                            ? text.str()
                            : normalizeText(text);
    OwningOpRef<ModuleOp> module;
    if (std::optional<ExcessNesting> excess = findExcessNesting(bytes))
      emitError(FileLineColLoc::get(&impl->context, name, excess->line,
                                    excess->column),
                excess->getMessage());
    else
      module = parseSourceString<ModuleOp>(bytes, &impl->context, name);
    if (failed(impl->conclude(success(bool(module)), "parsing")))
      return nullptr;
    if (!module->getOperation()->hasAttr(targetAttrName))
      setTarget(*module, impl->options.target);
    return module;
  });
}

std::vector<std::string> CompilerInstance::getRemainingSteps(ModuleOp module) {
  impl->begin();
  FailureOr<Target> target = getTarget(module);
  FailureOr<ArrayRef<Step>> steps = getStepsAhead(impl->pipeline, module, "");
  std::vector<std::string> names;
  if (succeeded(target) && succeeded(steps))
    for (const Step &step : *steps)
      if (step.runsFor(target->options))
        names.push_back(step.name);
  return names;
}

LogicalResult CompilerInstance::run(ModuleOp module, StringRef stopAfter) {
  return isolate([&]() -> LogicalResult {
    impl->begin();
    FailureOr<Target> target = getTarget(module);
    FailureOr<ArrayRef<Step>> steps =
        getStepsAhead(impl->pipeline, module, stopAfter);
    if (failed(target) || failed(steps))
      return failure();
    if (steps->empty())
      return success();

    LogicalResult result =
        target->options.optMessages && impl->options.log
            ? impl->runAndLogSteps(module, *steps, target->options)
            : impl->runSteps(module, *steps, target->options);
    if (succeeded(result))
      recordProgress(module, steps->back());
    return impl->conclude(result, "a pass");
  });
}

LogicalResult CompilerInstance::connect(ArrayRef<ModuleOp> stages) {
  impl->begin();
  return isolate([&] {
    nir::shareDeclaredState(stages);
    return connectStages(stages);
  });
}

LogicalResult CompilerInstance::link(ArrayRef<ModuleOp> stages) {
  return isolate([&]() -> LogicalResult {
    if (failed(connect(stages)))
      return failure();
    bool optimizes = true;
    for (ModuleOp module : stages) {
      if (failed(run(module, getName(Part::Optimize))))
        return failure();
      optimizes &= getTarget(module)->options.optLevel > 0;
    }
    SmallVector<ModuleOp> ordered(stages);
    llvm::sort(ordered, [](ModuleOp a, ModuleOp b) {
      return nir::getShaderInfo(a).stage < nir::getShaderInfo(b).stage;
    });
    return impl->conclude(optimizes ? nir::linkStages(ordered) : success(),
                          "linking");
  });
}

std::optional<adreno::Program>
CompilerInstance::emit(ModuleOp module, std::vector<Operation *> *origins) {
  return isolate([&]() -> std::optional<adreno::Program> {
    impl->begin();
    FailureOr<Target> target = getTarget(module);
    if (failed(target))
      return std::nullopt;
    FailureOr<adreno::Program> program = emitProgram(module, origins);
    if (succeeded(program) && target->options.computerator)
      if (llvm::Error error = adaptToComputerator(*program, target->gpu,
                                                  target->options.subgroupSize))
        program = emitError(module.getLoc(), llvm::toString(std::move(error)));
    if (failed(impl->conclude(program, "encoding")))
      return std::nullopt;
    if (target->options.disasm && impl->options.log)
      impl->options.log(getListing(*program, impl->fileName));
    if (impl->options.check)
      if (llvm::Error error = adreno::checkProgram(*program, target->gpu)) {
        emitError(module.getLoc(), llvm::toString(std::move(error)));
        return std::nullopt;
      }
    return std::move(*program);
  });
}

std::optional<adreno::Program> CompilerInstance::finish(ModuleOp module) {
  return succeeded(run(module)) ? emit(module) : std::nullopt;
}

std::vector<ir3::Diagnostic> CompilerInstance::takeDiagnostics() {
  impl->begin();
  return std::exchange(impl->diagnostics, {});
}
