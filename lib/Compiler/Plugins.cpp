//===- Plugins.cpp - Load passes and dialects at run time -----------------===//
//
// These are ordinary MLIR plugins: the same files that ir3-opt loads.
//
//===----------------------------------------------------------------------===//

#include "Compiler/Options.h"
#include "Compiler/Registration.h"
#include "Support/Files.h"

#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "llvm/ADT/StringSet.h"

#include <mutex>

using namespace llvm;
using namespace ir3;

/// The loader would look for a bare name among the system's libraries.
static std::string asPath(StringRef name) {
  return (name.contains('/') ? "" : "./") + name.str();
}

Error ir3::loadPlugins(const CompilerOptions &options) {
  registerPasses();

  static std::mutex mutex;
  static StringSet<> loaded;
  std::lock_guard lock(mutex);
  for (const std::string &path : options.passPlugins) {
    if (loaded.contains(path))
      continue;
    noteInput(path);
    Expected<mlir::PassPlugin> plugin = mlir::PassPlugin::load(asPath(path));
    if (!plugin)
      return plugin.takeError();
    plugin->registerPassRegistryCallbacks();
    loaded.insert(path);
  }
  return Error::success();
}

Error ir3::registerPluginDialects(const CompilerOptions &options,
                                  mlir::DialectRegistry &registry) {
  // A dialect plugin may register passes too, and that registry has no lock.
  static std::mutex mutex;
  std::lock_guard lock(mutex);
  for (const std::string &path : options.dialectPlugins) {
    noteInput(path);
    Expected<mlir::DialectPlugin> plugin =
        mlir::DialectPlugin::load(asPath(path));
    if (!plugin)
      return plugin.takeError();
    plugin->registerDialectRegistryCallbacks(registry);
  }
  return Error::success();
}
