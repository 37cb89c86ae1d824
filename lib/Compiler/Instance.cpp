//===- Instance.cpp - Compile a step at a time ----------------------------===//
//
// Creating passes and freezing their patterns costs more than compiling a small
// shader, so a pass manager is kept for each set of steps that has been run.
//
//===----------------------------------------------------------------------===//

#include "Compiler/Instance.h"

#include "Link.h"
#include "Plugins.h"
#include "Progress.h"
#include "Specializations.h"

#include "Compiler/ModuleTarget.h"
#include "Compiler/Passes.h"
#include "Compiler/PipelineBuilder.h"
#include "Compiler/Registration.h"
#include "Compiler/Rules.h"
#include "Dialect/NIR/IR/ShaderInfo.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "Dialect/NIR/Transforms/SharedState.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/Isolation.h"
#include "Support/Nesting.h"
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
  Impl(CompilerOptions options, const DialectRegistry &registry);

  llvm::Expected<ArrayRef<Step>> getPipeline(const Backend &backend);
  FailureOr<ArrayRef<Step>>
  getStepsAhead(ModuleOp module, const Backend &backend, StringRef stopAfter);

  /// Makes sure that a failure has its error, and an error its failure.
  LogicalResult conclude(LogicalResult result, const Twine &what);
  void begin() { hasFailed = false; }

  LogicalResult runSteps(ModuleOp module, ArrayRef<Step> steps,
                         const TargetOptions &target);
  LogicalResult runAndLogSteps(ModuleOp module, ArrayRef<Step> steps,
                               const TargetOptions &target);

  /// Lists and checks finished code, if that is asked for.
  llvm::Error inspect(const CompiledShader &shader,
                      const TargetOptions &target) const;

  CompilerOptions options;
  MLIRContext context;
  /// Stands in for a location that names no file.
  std::string fileName;
  std::vector<Diagnostic> diagnostics;

private:
  void record(mlir::Diagnostic &diagnostic);

  std::map<const Backend *, std::vector<Step>> pipelines;
  /// By the steps that they hold.
  std::map<std::vector<const Step *>, std::unique_ptr<PassManager>> managers;
  bool hasFailed = false;
};

CompilerInstance::Impl::Impl(CompilerOptions options,
                             const DialectRegistry &registry)
    : options(std::move(options)),
      context(registry, MLIRContext::Threading::DISABLED) {
  context.printOpOnDiagnostic(this->options.check);
  context.getDiagEngine().registerHandler(
      [this](mlir::Diagnostic &diagnostic) { record(diagnostic); });
}

llvm::Expected<ArrayRef<ir3::Step>>
CompilerInstance::Impl::getPipeline(const Backend &backend) {
  std::vector<Step> &steps = pipelines[&backend];
  if (!steps.empty())
    return steps;
  if (llvm::Error error = checkBackendIsLoaded(backend, options))
    return error;
  if (llvm::Error error = ir3::getPipeline(options, backend).moveInto(steps))
    return error;
  return steps;
}

FailureOr<ArrayRef<ir3::Step>>
CompilerInstance::Impl::getStepsAhead(ModuleOp module, const Backend &backend,
                                      StringRef stopAfter) {
  llvm::Expected<ArrayRef<Step>> pipeline = getPipeline(backend);
  if (!pipeline)
    return emitFailure(module.getLoc(), pipeline.takeError());
  return ir3::getStepsAhead(*pipeline, backend, module, stopAfter);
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
  if (isLog(diagnostic)) {
    if (options.log)
      options.log(diagnostic.str() + "\n");
    return;
  }
  // What follows an error is usually its consequence.
  if (hasFailed)
    return;
  Diagnostic &entry = diagnostics.emplace_back(Diagnostic{
      convert(diagnostic.getSeverity()), diagnostic.str(), fileName});
  entry.isRefusal = isRefusal(diagnostic);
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
    for (const Step *step : chosen) {
      if (llvm::Error error = addStep(*built, *step))
        return emitError(module.getLoc()) << llvm::toString(std::move(error));
      if (options.check && !step->isCheck)
        built->addPass(createCheckModule({.after = step->name}));
    }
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

llvm::Error CompilerInstance::Impl::inspect(const CompiledShader &shader,
                                            const TargetOptions &target) const {
  if (options.log && target.wantsListing(shader.getStage())) {
    llvm::Expected<std::string> listing = shader.getListing(fileName);
    if (!listing)
      return listing.takeError();
    options.log(*listing);
  }
  return options.check ? shader.check() : llvm::Error::success();
}

CompilerInstance::CompilerInstance(std::unique_ptr<Impl> impl)
    : impl(std::move(impl)) {}
CompilerInstance::~CompilerInstance() = default;

llvm::Expected<std::unique_ptr<CompilerInstance>>
CompilerInstance::create(CompilerOptions options) {
  return isolate([&]() -> llvm::Expected<std::unique_ptr<CompilerInstance>> {
    // A plugin may bring the back end.
    if (llvm::Error error = loadPlugins(options))
      return error;
    DialectRegistry registry;
    if (llvm::Error error = registerPluginDialects(options, registry))
      return error;
    auto fromPlugins =
        llvm::to_vector_of<std::string>(registry.getDialectNames());
    registerDialects(registry, [&](const Backend &backend) {
      return !llvm::errorToBool(checkBackendIsLoaded(backend, options));
    });
    if (llvm::Error error = registerRules(options, registry))
      return error;
    if (llvm::Error error = getFeatures(options.target).takeError())
      return error;
    const Backend &backend = cantFail(findBackend(options.target.gpu));
    auto impl = std::make_unique<Impl>(std::move(options), registry);
    // A pattern must not name an op before its dialect is loaded.
    for (StringRef name : fromPlugins)
      impl->context.getOrLoadDialect(name);
    if (llvm::Error error = impl->getPipeline(backend).takeError())
      return error;
    return std::unique_ptr<CompilerInstance>(
        new CompilerInstance(std::move(impl)));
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
    llvm::Expected<TargetFeatures> features = getFeatures(target);
    if (!features) {
      emitFailure(UnknownLoc::get(&impl->context), features.takeError());
      return nullptr;
    }

    spirv::ImportOptions options{.fileName = shader.name,
                                 .entry = shader.entry,
                                 .stage = shader.stage,
                                 .specializations = shader.specializations,
                                 .target = std::move(*features),
                                 .debugInfo = shader.debugInfo};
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
    if (impl->options.check &&
        failed(impl->conclude(checkModule(*module), "checking")))
      return nullptr;
    return module;
  });
}

std::vector<std::string> CompilerInstance::getRemainingSteps(ModuleOp module) {
  impl->begin();
  FailureOr<ModuleTarget> target = getModuleTarget(module);
  if (failed(target))
    return {};
  std::vector<std::string> names;
  if (auto steps = impl->getStepsAhead(module, *target->backend, "");
      succeeded(steps))
    for (const Step &step : *steps)
      if (step.runsFor(target->options))
        names.push_back(step.name);
  return names;
}

LogicalResult CompilerInstance::run(ModuleOp module, StringRef stopAfter) {
  return isolate([&]() -> LogicalResult {
    impl->begin();
    FailureOr<ModuleTarget> target = getModuleTarget(module);
    if (failed(target))
      return failure();
    FailureOr<ArrayRef<Step>> steps =
        impl->getStepsAhead(module, *target->backend, stopAfter);
    if (failed(steps))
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
      optimizes &= getModuleTarget(module)->options.optLevel > 0;
    }
    SmallVector<ModuleOp> ordered(stages);
    llvm::sort(ordered, [](ModuleOp a, ModuleOp b) {
      return nir::getShaderInfo(a).stage < nir::getShaderInfo(b).stage;
    });
    return impl->conclude(optimizes ? nir::linkStages(ordered) : success(),
                          "linking");
  });
}

ir3::CompiledPtr CompilerInstance::encode(ModuleOp module,
                                          std::vector<Operation *> *origins) {
  return isolate([&]() -> CompiledPtr {
    impl->begin();
    FailureOr<ModuleTarget> target = getModuleTarget(module);
    if (failed(target))
      return nullptr;
    CompiledPtr shader =
        target->backend->emit(module, target->options, origins);
    if (failed(impl->conclude(success(bool(shader)), "encoding")))
      return nullptr;
    if (llvm::Error error = impl->inspect(*shader, target->options)) {
      emitFailure(module.getLoc(), std::move(error));
      return nullptr;
    }
    return shader;
  });
}

std::optional<adreno::Program>
CompilerInstance::emit(ModuleOp module, std::vector<Operation *> *origins) {
  CompiledPtr shader = encode(module, origins);
  if (shader && shader->getProgram())
    return *shader->getProgram();
  if (shader)
    emitError(module.getLoc())
        << "code for " << shader->getGPU() << " comes only from `encode`";
  return std::nullopt;
}

std::optional<adreno::Program> CompilerInstance::finish(ModuleOp module) {
  return succeeded(run(module)) ? emit(module) : std::nullopt;
}

std::vector<ir3::Diagnostic> CompilerInstance::takeDiagnostics() {
  impl->begin();
  return std::exchange(impl->diagnostics, {});
}
