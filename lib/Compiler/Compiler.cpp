//===- Compiler.cpp - From SPIR-V to a program ----------------------------===//
//
// Each compile borrows an instance, so threads share nothing but the list of
// idle ones. An MLIR context never frees the types, attributes and locations
// that it has uniqued, so an instance is retired after a fixed amount of work.
//
//===----------------------------------------------------------------------===//

#include "Compiler/Compiler.h"

#include "CacheKey.h"
#include "Override.h"

#include "Compiler/Instance.h"
#include "Support/DiskCache.h"
#include "Support/Hash.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"

#include <mutex>

using namespace llvm;
using namespace ir3;

/// Work is counted in bytes read and written. A new instance costs about as
/// much time as 10 KB of SPIR-V does, which makes the overhead 0.1%.
static constexpr size_t workForOneInstance = size_t(8) << 20;
static constexpr size_t workForAnyCompile = 1024;

class Compiler::Impl {
public:
  struct Worker {
    std::unique_ptr<CompilerInstance> instance;
    size_t work = 0;
  };

  /// Several stages are linked.
  std::vector<CompileResult> compile(ArrayRef<PipelineStage> stages);
  std::vector<CompileResult> compileOrLoad(ArrayRef<PipelineStage> stages);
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
  return {.diagnostics = {
              {.message = toString(std::move(error)), .file = shader.name}}};
}

static bool hasFailed(const CompileResult &result) { return !result.program; }

/// Stops at the first error, which each stage then gets.
static std::vector<CompileResult> compileOn(CompilerInstance &instance,
                                            ArrayRef<PipelineStage> stages) {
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
  if (modules.size() > 1 && failed(instance.link(modules)))
    return fail();

  std::vector<CompileResult> results(stages.size());
  for (auto [module, result] : zip_equal(modules, results)) {
    if (!(result.program = instance.finish(module)))
      return fail();
    result.diagnostics = instance.takeDiagnostics();
  }
  return results;
}

std::vector<CompileResult>
Compiler::Impl::compile(ArrayRef<PipelineStage> stages) {
  Expected<Worker> worker = borrow();
  if (!worker)
    return std::vector(stages.size(),
                       makeFailure(worker.takeError(), stages[0].options));

  std::vector<CompileResult> results = compileOn(*worker->instance, stages);
  for (auto [stage, result] : zip_equal(stages, results))
    worker->work += workForAnyCompile + stage.spirv.size() +
                    stage.options.name.size() +
                    (result.program ? result.program->stats.codeBytes : 0);
  giveBack(std::move(*worker));
  return results;
}

std::vector<CompileResult>
Compiler::Impl::compileOrLoad(ArrayRef<PipelineStage> stages) {
  // A hit would not print what these switches ask for.
  if (compilerKey.empty() || any_of(stages, [&](const PipelineStage &stage) {
        const TargetOptions &target = getTarget(stage.options);
        return target.disasm || target.optMessages;
      }))
    return compile(stages);

  // Each program depends on every stage.
  std::string key = compilerKey;
  for (const auto &[spirv, shader] : stages)
    key = getProgramKey(key, spirv, shader, getTarget(shader));
  auto getKey = [&](size_t index) { return getCacheKey({key, utostr(index)}); };

  DiskCache cache(options.cacheDirectory, options.cacheMaxBytes);
  std::vector<CompileResult> results(stages.size(), {.fromCache = true});
  for (auto [index, result] : enumerate(results))
    if (std::optional<std::string> entry = cache.lookup(getKey(index)))
      result.program = expectedToOptional(adreno::parseProgram(*entry));
  if (none_of(results, hasFailed))
    return results;

  results = compile(stages);
  for (auto [index, result] : enumerate(results)) {
    // Nor would it repeat a warning.
    if (!result.program || !result.diagnostics.empty())
      continue;
    std::string entry;
    raw_string_ostream(entry) << toJSON(*result.program);
    cache.store(getKey(index), entry);
  }
  return results;
}

Compiler::Compiler(std::unique_ptr<Impl> impl) : impl(std::move(impl)) {}
Compiler::~Compiler() = default;

Expected<std::unique_ptr<Compiler>> Compiler::create(CompilerOptions options) {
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
  if (!impl->options.cacheDirectory.empty())
    if (Error error = getCompilerKey(impl->options).moveInto(impl->compilerKey))
      return error;
  return std::unique_ptr<Compiler>(new Compiler(std::move(impl)));
}

const CompilerOptions &Compiler::getOptions() const { return impl->options; }

CompileResult Compiler::compile(StringRef spirv,
                                const ShaderOptions &shader) const {
  const CompilerOptions &options = impl->options;
  const TargetOptions &target = impl->getTarget(shader);
  CompileResult result =
      std::move(impl->compileOrLoad(PipelineStage{spirv, shader}).front());
  if (result.program && !options.overrideDirectory.empty())
    applyOverrides(result, options.overrideDirectory,
                   getOverrideName(spirv, shader, *result.program),
                   cantFail(lookupGPU(target)));
  return result;
}

std::vector<CompileResult>
Compiler::compileLinked(ArrayRef<PipelineStage> stages) const {
  return stages.empty() ? std::vector<CompileResult>()
                        : impl->compileOrLoad(stages);
}

bool CompileResult::isUnsupported() const {
  return any_of(diagnostics, std::mem_fn(&Diagnostic::isUnsupported));
}
