//===- Compiler.cpp - From SPIR-V to a program ----------------------------===//
//
// Each compile borrows an instance, so threads share nothing but the list of
// idle ones. An MLIR context never frees the types, attributes and locations
// that it has uniqued, so an instance is retired after a fixed amount of work.
//
//===----------------------------------------------------------------------===//

#include "Compiler/Compiler.h"

#include "CacheKey.h"
#include "Specializations.h"

#include "Compiler/Instance.h"
#include "Compiler/ModuleTarget.h"
#include "Support/DiskCache.h"
#include "Support/Hash.h"
#include "Support/Isolation.h"
#include "Support/Walk.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <mutex>

using namespace llvm;
using namespace ir3;

/// Work is counted in bytes read and written. A new instance costs about as
/// much time as 10 KB of SPIR-V does, which makes the overhead 0.1%.
static constexpr size_t workForOneInstance = size_t(8) << 20;
static constexpr size_t workForAnyCompile = 1024;

using Results = std::vector<CompileResult>;

class Compiler::Impl {
public:
  struct Worker {
    std::unique_ptr<CompilerInstance> instance;
    size_t work = 0;
  };

  // Each of these is the one before it and something more. Several stages are
  // linked.
  Results compileOnce(ArrayRef<PipelineStage> stages, LinkOptions link);
  Results compileToFit(std::vector<PipelineStage> stages, LinkOptions link);
  Results compileOrLoad(ArrayRef<PipelineStage> stages, LinkOptions link);
  Results compile(ArrayRef<PipelineStage> stages, LinkOptions link);

  void override(CompileResult &result, const PipelineStage &stage,
                ArrayRef<PipelineStage> linked) const;
  const TargetOptions &getTarget(const ShaderOptions &shader) const {
    return shader.target ? *shader.target : options.target;
  }

  Expected<Worker> borrow();
  void giveBack(Worker worker);

  CompilerOptions options;
  /// Empty if there is no cache.
  std::string compilerKey;

private:
  std::mutex mutex;
  std::vector<Worker> idle;
};

Expected<Compiler::Impl::Worker> Compiler::Impl::borrow() {
  Worker worker;
  if (std::lock_guard lock(mutex); !idle.empty()) {
    worker = std::move(idle.back());
    idle.pop_back();
    return worker;
  }
  if (Error error = CompilerInstance::create(options).moveInto(worker.instance))
    return error;
  return worker;
}

void Compiler::Impl::giveBack(Worker worker) {
  if (worker.work >= workForOneInstance)
    return;
  std::lock_guard lock(mutex);
  idle.push_back(std::move(worker));
}

static CompileResult makeFailure(Error error, const ShaderOptions &shader) {
  return {.diagnostics = {toDiagnostic(std::move(error), shader.name)}};
}

static bool hasFailed(const CompileResult &result) { return !result.compiled; }

/// Stops at the first error, which each stage then gets.
static Results compileOn(CompilerInstance &instance,
                         ArrayRef<PipelineStage> stages, LinkOptions link) {
  auto fail = [&] {
    return std::vector<CompileResult>(
        stages.size(), {.diagnostics = instance.takeDiagnostics()});
  };
  SmallVector<mlir::OwningOpRef<mlir::ModuleOp>> owners;
  SmallVector<mlir::ModuleOp> modules;
  for (const auto &[spirv, shader] : stages)
    if (!modules.emplace_back(
            *owners.emplace_back(instance.import(spirv, shader))))
      return fail();
  if (modules.size() > 1 &&
      failed(link.optimizesVaryings ? instance.link(modules)
                                    : instance.connect(modules)))
    return fail();

  std::vector<CompileResult> results(stages.size());
  for (auto [module, result] : zip_equal(modules, results)) {
    if (modules.size() > 1)
      result.linkedTarget = getModuleTarget(module)->options;
    if (failed(instance.run(module)) ||
        !(result.compiled = instance.encode(module)))
      return fail();
    result.diagnostics = instance.takeDiagnostics();
  }
  for (mlir::OwningOpRef<mlir::ModuleOp> &owner : owners)
    eraseWhole(owner.release());
  return results;
}

Results Compiler::Impl::compileOnce(ArrayRef<PipelineStage> stages,
                                    LinkOptions link) {
  Expected<Worker> worker = borrow();
  if (!worker)
    return std::vector(stages.size(),
                       makeFailure(worker.takeError(), stages[0].options));

  std::vector<CompileResult> results =
      compileOn(*worker->instance, stages, link);
  for (auto [stage, result] : zip_equal(stages, results))
    worker->work += workForAnyCompile + stage.spirv.size() +
                    stage.options.name.size() +
                    (result.compiled ? result.compiled->getBytes().size() : 0);
  giveBack(std::move(*worker));
  return results;
}

Results Compiler::Impl::compileToFit(std::vector<PipelineStage> stages,
                                     LinkOptions link) {
  // Few pipelines need a second round, so it simply starts again.
  while (true) {
    Results results = compileOnce(stages, link);
    if (stages.size() == 1 || hasFailed(results.front()))
      return results;
    SmallVector<CompiledPtr> shaders;
    std::vector<TargetOptions> targets;
    for (const CompileResult &result : results) {
      shaders.push_back(result.compiled);
      targets.push_back(*result.linkedTarget);
    }
    Expected<bool> shrinks = cantFail(findBackend(targets.front().gpu))
                                 .fitPipeline(shaders, targets);
    if (!shrinks)
      return Results(stages.size(),
                     makeFailure(shrinks.takeError(), stages[0].options));
    if (!*shrinks)
      return results;
    for (auto [stage, target] : zip_equal(stages, targets))
      stage.options.target = std::move(target);
  }
}

static bool logsAnything(const TargetOptions &target) {
  for (unsigned stage = 0; stage <= unsigned(Stage::Compute); ++stage)
    if (target.wantsListing(Stage(stage)))
      return true;
  auto backend = findBackend(target.gpu);
  if (!backend)
    return errorToBool(backend.takeError());
  return target.optMessages ||
         any_of(backend->getOptions(), [&](const OptionInfo &option) {
           return option.kind == OptionInfo::Kind::Log &&
                  target.get(option.name);
         });
}

Results Compiler::Impl::compileOrLoad(ArrayRef<PipelineStage> stages,
                                      LinkOptions link) {
  // A hit would not print what these switches ask for.
  if (compilerKey.empty() || any_of(stages, [&](const PipelineStage &stage) {
        return logsAnything(getTarget(stage.options));
      }))
    return compileToFit(stages, link);

  // Each program depends on every stage.
  std::string key = compilerKey;
  for (const auto &[spirv, shader] : stages)
    key = getProgramKey(key, spirv, shader, getTarget(shader));
  auto getKey = [&](size_t index) {
    return getCacheKey({key, utostr(index), utostr(link.optimizesVaryings)});
  };

  DiskCache cache(options.cacheDirectory, options.cacheMaxBytes);
  std::vector<CompileResult> results(stages.size(), {.fromCache = true});
  for (auto [index, result] : enumerate(results))
    if (std::optional<std::string> entry = cache.lookup(getKey(index)))
      result.compiled =
          expectedToOptional(loadShader(*entry)).value_or(nullptr);
  if (none_of(results, hasFailed))
    return results;

  results = compileToFit(stages, link);
  // Nor would it repeat a warning.
  for (auto [index, result] : enumerate(results))
    if (result.compiled && result.diagnostics.empty())
      cache.store(getKey(index), storeShader(*result.compiled));
  return results;
}

void Compiler::Impl::override(CompileResult &result, const PipelineStage &stage,
                              ArrayRef<PipelineStage> linked) const {
  const auto &[spirv, shader] = stage;
  CompiledPtr compiled = std::move(result.compiled);
  std::string folder = options.overrideDirectory + "/";
  std::string alone = getOverrideName(spirv, shader, *compiled);
  std::string name = getOverrideName(spirv, shader, *compiled, linked);
  for (const char *suffix : {".asm", ".binning.asm"})
    if (sys::fs::exists(Twine(folder) + alone + suffix) &&
        !sys::fs::exists(Twine(folder) + name + suffix))
      return result.diagnostics.push_back(
          {.message = ("this file replaces the code of the shader alone, whose "
                       "interface linking changes; the linked code is replaced "
                       "by " +
                       Twine(name) + suffix)
                          .str(),
           .file = (Twine(folder) + alone + suffix).str()});

  const TargetOptions &target = getTarget(shader);
  result.compiled =
      cantFail(findBackend(target.gpu))
          .replaceCode(compiled, target, folder + name, result.diagnostics);
  result.isOverridden = result.compiled != compiled;
  if (result.compiled && result.isOverridden && compiled->getKernel())
    result.compiled->setKernel(*compiled->getKernel());
}

static Diagnostic &getError(CompileResult &failure) {
  return *find_if(failure.diagnostics, [](const Diagnostic &diagnostic) {
    return diagnostic.severity == Diagnostic::Severity::Error;
  });
}

Results Compiler::Impl::compile(ArrayRef<PipelineStage> given,
                                LinkOptions link) {
  // Warning here lets a driver's usual surplus of values use the cache.
  std::vector<PipelineStage> stages = given;
  std::vector<std::vector<Diagnostic>> warnings =
      dropUnknownSpecializations(stages);
  Results results = compileOrLoad(stages, link);
  if (hasFailed(results.front())) {
    Diagnostic &error = getError(results.front());
    blameSpecializations(error, stages, [&](ArrayRef<PipelineStage> trial) {
      CompileResult result = std::move(compileToFit(trial, link).front());
      return hasFailed(result) && getError(result).message == error.message;
    });
    return Results(results.size(), results.front());
  }

  for (auto [stage, result, more] : zip_equal(given, results, warnings)) {
    append_range(result.diagnostics, more);
    if (!options.overrideDirectory.empty())
      override(result, stage,
               link.optimizesVaryings ? given : ArrayRef<PipelineStage>());
    if (hasFailed(result))
      return Results(results.size(), result);
    if (const auto *program = result.compiled->getProgram())
      result.program = *program;
  }
  return results;
}

Compiler::Compiler(std::unique_ptr<Impl> impl) : impl(std::move(impl)) {}
Compiler::~Compiler() = default;

Expected<std::unique_ptr<Compiler>> Compiler::create(CompilerOptions options) {
  return isolate([&]() -> Expected<std::unique_ptr<Compiler>> {
    auto impl = std::make_unique<Impl>();
    impl->options = std::move(options);
    // The first instance finds whatever is wrong with the options.
    Expected<Impl::Worker> worker = impl->borrow();
    if (!worker)
      return worker.takeError();
    impl->giveBack(std::move(*worker));

    if (StringRef folder = impl->options.overrideDirectory;
        !folder.empty() && !sys::fs::is_directory(folder))
      return createStringError("the override directory '" + folder +
                               "' does not exist");
    if (StringRef folder = impl->options.cacheDirectory;
        sys::fs::exists(folder) && !sys::fs::is_directory(folder))
      return createStringError("the cache '" + folder + "' is not a directory");
    if (!impl->options.cacheDirectory.empty() && !impl->options.rewriteWatcher)
      if (Error error =
              getCompilerKey(impl->options).moveInto(impl->compilerKey))
        return error;
    return std::unique_ptr<Compiler>(new Compiler(std::move(impl)));
  });
}

const CompilerOptions &Compiler::getOptions() const { return impl->options; }

CompileResult Compiler::compile(StringRef spirv,
                                const ShaderOptions &shader) const {
  return std::move(compileLinked(PipelineStage{spirv, shader}).front());
}

Results Compiler::compileLinked(ArrayRef<PipelineStage> stages,
                                LinkOptions link) const {
  if (stages.empty())
    return {};
  return isolate([&] { return impl->compile(stages, link); });
}

bool CompileResult::isUnsupported() const {
  return any_of(diagnostics, std::mem_fn(&Diagnostic::isUnsupported));
}
