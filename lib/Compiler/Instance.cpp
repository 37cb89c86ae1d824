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
#include "Compiler/RewriteWatcher.h"
#include "Compiler/Rules.h"
#include "Dialect/NIR/IR/Ops.h"
#include "Dialect/NIR/IR/ShaderInfo.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "Dialect/NIR/Transforms/SharedState.h"
#include "Support/Diagnostics.h"
#include "Support/FrontEnd.h"
#include "Support/Isolation.h"
#include "Support/MLIRSource.h"
#include "Support/Nesting.h"
#include "Support/Walk.h"
#include "Target/SPIRV/Import.h"

#include "Dialect/NIR/IR/Kernel.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"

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
  /// For a watcher, or for the log.
  LogicalResult runStepsSingly(ModuleOp module, ArrayRef<Step> steps,
                               const TargetOptions &target);

  /// A module that names no target gets `target`.
  OwningOpRef<ModuleOp> parse(StringRef text, StringRef name,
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
  LogicalResult runPasses(ModuleOp module, ArrayRef<const Step *> chosen);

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
  if (this->options.rewriteWatcher)
    watchRewrites(context, this->options.rewriteWatcher);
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

static ir3::ControlFlow findControlFlow(ModuleOp module) {
  using enum ir3::ControlFlow;
  ir3::ControlFlow flow = None;
  for (Operation &function : module)
    ir3::forEachOp(&function, [&](Operation *op) {
      if (op->getNumRegions())
        flow = std::max(flow, isa<nir::IfOp>(op) ? Branches : Loops);
    });
  return flow;
}

LogicalResult CompilerInstance::Impl::runSteps(ModuleOp module,
                                               ArrayRef<Step> steps,
                                               const TargetOptions &target) {
  std::vector<const Step *> chosen;
  chosen.reserve(steps.size());
  for (const Step &step : steps)
    if (step.runsFor(target))
      chosen.push_back(&step);

  // Instruments are to see every pass, and a user's pass may add control flow.
  auto isAlwaysRun = [](const Step *step) {
    return step->needs == ControlFlow::None;
  };
  if (options.configurePassManager || !options.insertions.empty() ||
      llvm::all_of(chosen, isAlwaysRun))
    return runPasses(module, chosen);

  // In three runs, so that only the middle one has several pass managers.
  ArrayRef<const Step *> rest = chosen, before = rest.take_while(isAlwaysRun);
  rest = rest.drop_front(before.size());
  while (isAlwaysRun(rest.back()))
    rest = rest.drop_back();
  if (failed(runPasses(module, before)))
    return failure();
  ControlFlow flow = findControlFlow(module);
  auto needed = llvm::filter_to_vector<32>(
      rest, [&](const Step *step) { return step->needs <= flow; });
  if (failed(runPasses(module, needed)))
    return failure();
  return runPasses(module,
                   ArrayRef(chosen).drop_front(before.size() + rest.size()));
}

LogicalResult CompilerInstance::Impl::runPasses(ModuleOp module,
                                                ArrayRef<const Step *> chosen) {
  if (chosen.empty())
    return success();
  std::unique_ptr<PassManager> &manager = managers[chosen.vec()];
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
CompilerInstance::Impl::runStepsSingly(ModuleOp module, ArrayRef<Step> steps,
                                       const TargetOptions &target) {
  for (const Step &step : steps) {
    if (!step.runsFor(target))
      continue;
    LogicalResult result = failure();
    runAsStep(step.name, module,
              [&] { result = runSteps(module, step, target); });
    if (failed(result))
      return failure();
    recordProgress(module, step);
    if (!target.optMessages || !options.log)
      continue;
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

static bool isPartlyCompiled(ModuleOp module, const ir3::Backend &backend) {
  return module->hasAttr(ir3::lastStepAttrName) ||
         !backend.getPhase(module).empty();
}

/// Puts what `target` sets over the target that `module` has recorded.
static LogicalResult retarget(ModuleOp module,
                              const ir3::TargetOptions &target) {
  FailureOr<ir3::ModuleTarget> recorded = ir3::getModuleTarget(module);
  if (failed(recorded))
    return failure();
  auto getEntries = [&] {
    return module->getAttrOfType<DictionaryAttr>(ir3::targetAttrName);
  };
  NamedAttrList entries(getEntries());
  setTarget(module, target);
  for (NamedAttribute entry : getEntries())
    entries.set(entry.getName(), entry.getValue());
  module->setAttr(ir3::targetAttrName,
                  entries.getDictionary(module.getContext()));
  FailureOr<ir3::ModuleTarget> merged = ir3::getModuleTarget(module);
  if (failed(merged) || !isPartlyCompiled(module, *recorded->backend))
    return merged;
  if (merged->features != recorded->features)
    return emitError(module.getLoc())
           << "the module is partly compiled for " << recorded->options.gpu
           << ", so its GPU and features cannot change";
  merged->options.layout = recorded->options.layout;
  setTarget(module, merged->options);
  return success();
}

/// These are part of importing, so that a shader does not pay for them and no
/// step of the pipeline sees what they remove.
static ArrayRef<ir3::Step> getKernelSteps() {
  auto step = [](const char *pass, int level = 0) {
    return ir3::Step{.name = pass, .id = pass, .pass = pass, .level = level};
  };
  static const ir3::Step steps[] = {
      step("nir-structurize"),    step("nir-inline"),
      step("nir-vars-to-ssa"),    step("nir-resolve-generic"),
      step("nir-narrow-offsets"), step("nir-delay-stores", /*level=*/1)};
  return steps;
}

/// Scripts and drivers ask for "main" unless they are told otherwise.
static LogicalResult checkEntryPoint(ModuleOp module,
                                     const ir3::ShaderOptions &shader) {
  if (!nir::hasShaderInfo(module))
    return success();
  const nir::ShaderInfo &info = nir::getShaderInfo(module);
  if (shader.stage && *shader.stage != info.stage)
    return emitError(module.getLoc())
           << "the module is a " << getName(info.stage) << " shader, not a "
           << getName(*shader.stage) << " shader";
  if (!shader.entry.empty() && shader.entry != "main" &&
      shader.entry != info.entry)
    return emitError(module.getLoc()) << "the entry point is '" << info.entry
                                      << "', not '" << shader.entry << "'";
  return success();
}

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

    if (!isSPIRV(bytes) && (hasMLIRExtension(shader.name) || isMLIR(bytes))) {
      if (isUpstreamMLIR(bytes)) {
        emitError(UnknownLoc::get(&impl->context),
                  "upstream's dialects must go through ir3-to-spirv first");
        return nullptr;
      }
      OwningOpRef<ModuleOp> module = impl->parse(bytes, shader.name, target);
      if (!module || failed(checkEntryPoint(*module, shader)) ||
          failed(retarget(*module, target)))
        return nullptr;
      return module;
    }

    spirv::ImportOptions options{.fileName = shader.name,
                                 .entry = shader.entry,
                                 .stage = shader.stage,
                                 .specializations = shader.specializations,
                                 .target = std::move(*features),
                                 .debugInfo = shader.debugInfo,
                                 .kernel = target};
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
    if (nir::isKernel(*module) &&
        failed(impl->conclude(impl->runSteps(*module, getKernelSteps(), target),
                              "importing")))
      return nullptr;
    return module;
  });
}

OwningOpRef<ModuleOp>
CompilerInstance::Impl::parse(StringRef text, StringRef name,
                              const TargetOptions &target) {
  std::string bytes = normalizeMLIR(text);
  OwningOpRef<ModuleOp> module;
  if (std::optional<ExcessNesting> excess = findExcessNesting(bytes))
    emitError(FileLineColLoc::get(&context, name, excess->line, excess->column),
              excess->getMessage());
  else
    module = parseSourceString<ModuleOp>(bytes, &context, name);
  if (failed(conclude(success(bool(module)), "parsing")))
    return nullptr;
  if (!module->getOperation()->hasAttr(targetAttrName))
    setTarget(*module, target);
  if (options.check && failed(conclude(checkModule(*module), "checking")))
    return nullptr;
  return module;
}

OwningOpRef<ModuleOp> CompilerInstance::parse(StringRef text, StringRef name) {
  return isolate([&] {
    impl->begin();
    impl->fileName = name;
    return impl->parse(text, name, impl->options.target);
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
    if (failed(target) || failed(checkModes(module, target->features)))
      return failure();
    FailureOr<ArrayRef<Step>> steps =
        impl->getStepsAhead(module, *target->backend, stopAfter);
    if (failed(steps))
      return failure();
    if (steps->empty())
      return success();

    LogicalResult result =
        impl->options.rewriteWatcher ||
                (target->options.optMessages && impl->options.log)
            ? impl->runStepsSingly(module, *steps, target->options)
            : impl->runSteps(module, *steps, target->options);
    if (succeeded(result))
      recordProgress(module, steps->back());
    return impl->conclude(result, "a pass");
  });
}

LogicalResult CompilerInstance::connect(ArrayRef<ModuleOp> stages) {
  impl->begin();
  return isolate([&]() -> LogicalResult {
    for (ModuleOp module : stages) {
      FailureOr<ModuleTarget> target = getModuleTarget(module);
      if (failed(target))
        return failure();
      if (!isPartlyCompiled(module, *target->backend))
        continue;
      if (stages.size() == 1)
        return success();
      // Later steps build on the layout and on what the neighbours are.
      FailureOr<ArrayRef<Step>> ahead =
          impl->getStepsAhead(module, *target->backend, "");
      if (failed(ahead))
        return failure();
      const Step *first = cantFail(impl->getPipeline(*target->backend)).data();
      if (ahead->data() != first && ahead->data()[-1].part != Part::Optimize)
        return emitError(module.getLoc())
               << "a module that is past 'optimize' cannot be linked";
    }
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
    std::optional<KernelInfo> kernel;
    if (nir::isKernel(module) && !(kernel = nir::readKernelInfo(module)))
      return nullptr;
    CompiledPtr shader =
        target->backend->emit(module, target->options, origins);
    if (failed(impl->conclude(success(bool(shader)), "encoding")))
      return nullptr;
    if (kernel)
      shader->setKernel(*kernel);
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
