//===- Plugins.cpp - Load passes and dialects at run time -----------------===//
//
// These are ordinary MLIR plugins: the same files that ir3-opt loads.
//
//===----------------------------------------------------------------------===//

#include "Plugins.h"

#include "Compiler/Registration.h"
#include "Support/Files.h"

#include "mlir/Pass/PassManager.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/DynamicLibrary.h"

#include <dlfcn.h>
#include <mutex>

using namespace llvm;
using namespace ir3;

/// The loader would look for a bare name among the system's libraries.
static std::string asPath(StringRef name) {
  return (name.contains('/') ? "" : "./") + name.str();
}

/// A plugin that failed to load may be of the other kind.
static Error explainFailure(Error error, StringRef name, bool wantedPasses) {
  auto library = sys::DynamicLibrary::getPermanentLibrary(asPath(name).c_str());
  if (!library.isValid())
    return error;
  bool hasPasses = library.getAddressOfSymbol("mlirGetPassPluginInfo");
  bool hasDialects = library.getAddressOfSymbol("mlirGetDialectPluginInfo");
  if (hasPasses == hasDialects || hasPasses == wantedPasses)
    return error;
  consumeError(std::move(error));
  StringRef kind = hasPasses ? "pass" : "dialect";
  return createStringError("'" + name + "' is a " + kind +
                           " plugin; try --load-" + kind + "-plugin");
}

/// Where the file that holds `address` is mapped.
static const void *findFile(const void *address) {
  Dl_info info;
  return dladdr(address, &info) ? info.dli_fbase : nullptr;
}

namespace {
struct Loaded {
  /// Also guards MLIR's registry of passes, which has no lock.
  std::mutex mutex;
  /// The files, by the paths that named them.
  StringMap<const void *> passPlugins, dialectPlugins;
};
} // namespace

static Loaded &getLoaded() {
  static Loaded loaded;
  return loaded;
}

Error ir3::loadPlugins(const CompilerOptions &options) {
  registerPasses();

  Loaded &loaded = getLoaded();
  std::lock_guard lock(loaded.mutex);
  for (const std::string &path : options.passPlugins) {
    if (loaded.passPlugins.contains(path))
      continue;
    noteInput(path);
    Expected<mlir::PassPlugin> plugin = mlir::PassPlugin::load(asPath(path));
    if (!plugin)
      return explainFailure(plugin.takeError(), path, /*wantedPasses=*/true);
    plugin->registerPassRegistryCallbacks();
    loaded.passPlugins[path] = findFile(plugin->getPluginName().data());
  }
  return Error::success();
}

Error ir3::registerPluginDialects(const CompilerOptions &options,
                                  mlir::DialectRegistry &registry) {
  Loaded &loaded = getLoaded();
  std::lock_guard lock(loaded.mutex);
  for (const std::string &path : options.dialectPlugins) {
    noteInput(path);
    Expected<mlir::DialectPlugin> plugin =
        mlir::DialectPlugin::load(asPath(path));
    if (!plugin)
      return explainFailure(plugin.takeError(), path, /*wantedPasses=*/false);
    plugin->registerDialectRegistryCallbacks(registry);
    loaded.dialectPlugins[path] = findFile(plugin->getPluginName().data());
  }
  return Error::success();
}

/// `object` has virtual functions, whose table lies in the file that defines
/// its class.
static Error checkIsLoaded(const void *object, const Twine &what,
                           const CompilerOptions &options) {
  Loaded &loaded = getLoaded();
  std::lock_guard lock(loaded.mutex);
  if (loaded.passPlugins.empty() && loaded.dialectPlugins.empty())
    return Error::success();
  const void *file = findFile(*static_cast<const void *const *>(object));
  StringRef owner;
  for (auto [files, named] :
       {std::pair(&loaded.passPlugins, &options.passPlugins),
        std::pair(&loaded.dialectPlugins, &options.dialectPlugins)})
    for (const auto &plugin : *files) {
      if (plugin.getValue() != file)
        continue;
      if (is_contained(*named, plugin.getKey()))
        return Error::success();
      owner = plugin.getKey();
    }
  if (owner.empty())
    return Error::success();
  return createStringError(what + " comes from the plugin " + owner +
                           ", which this compiler has not loaded");
}

Error ir3::checkPassIsLoaded(StringRef name, const CompilerOptions &options) {
  mlir::OpPassManager trial;
  const mlir::PassInfo *entry = mlir::PassInfo::lookup(name);
  if (!entry || failed(entry->addToPipeline(
                    trial, "", [](const Twine &) { return failure(); })))
    return Error::success();
  return checkIsLoaded(&*trial.begin(), "the pass '" + name + "'", options);
}

Error ir3::checkBackendIsLoaded(const Backend &backend,
                                const CompilerOptions &options) {
  return checkIsLoaded(&backend, "the back end", options);
}
