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

  CompileResult compile(StringRef spirv, const ShaderOptions &shader);
  CompileResult compileOrLoad(StringRef spirv, const ShaderOptions &shader,
                              const TargetOptions &target);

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

CompileResult Compiler::Impl::compile(StringRef spirv,
                                      const ShaderOptions &shader) {
  Expected<Worker> worker = borrow();
  if (!worker)
    return makeFailure(worker.takeError(), shader);

  CompileResult result;
  if (auto module = worker->instance->import(spirv, shader))
    result.program = worker->instance->finish(*module);
  result.diagnostics = worker->instance->takeDiagnostics();

  worker->work += workForAnyCompile + spirv.size() + shader.name.size() +
                  (result.program ? result.program->stats.codeBytes : 0);
  giveBack(std::move(*worker));
  return result;
}

CompileResult Compiler::Impl::compileOrLoad(StringRef spirv,
                                            const ShaderOptions &shader,
                                            const TargetOptions &target) {
  // A hit would not print what these switches ask for.
  if (compilerKey.empty() || target.disasm || target.optMessages)
    return compile(spirv, shader);

  DiskCache cache(options.cacheDirectory, options.cacheMaxBytes);
  std::string key = getProgramKey(compilerKey, spirv, shader, target);
  if (std::optional<std::string> entry = cache.lookup(key))
    if (auto program = expectedToOptional(adreno::parseProgram(*entry)))
      return {.program = std::move(program), .fromCache = true};

  CompileResult result = compile(spirv, shader);
  // Nor would it repeat a warning.
  if (result.program && result.diagnostics.empty()) {
    std::string entry;
    raw_string_ostream(entry) << toJSON(*result.program);
    cache.store(key, entry);
  }
  return result;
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
  if (!impl->options.cacheDirectory.empty())
    if (Error error = getCompilerKey(impl->options).moveInto(impl->compilerKey))
      return error;
  return std::unique_ptr<Compiler>(new Compiler(std::move(impl)));
}

const CompilerOptions &Compiler::getOptions() const { return impl->options; }

CompileResult Compiler::compile(StringRef spirv,
                                const ShaderOptions &shader) const {
  const CompilerOptions &options = impl->options;
  const TargetOptions &target = shader.target ? *shader.target : options.target;
  CompileResult result = impl->compileOrLoad(spirv, shader, target);
  if (result.program && !options.overrideDirectory.empty())
    applyOverrides(result, options.overrideDirectory,
                   getOverrideName(spirv, shader, result.program->info.stage),
                   cantFail(lookupGPU(target)));
  return result;
}

bool CompileResult::isUnsupported() const {
  return any_of(diagnostics, std::mem_fn(&Diagnostic::isUnsupported));
}
