//===- Backend.cpp - The registry of back ends ----------------------------===//

#include "Compiler/Backend.h"

#include "Target/Report/Report.h"

#include "Compiler/Registration.h"
#include "Support/Unsupported.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringExtras.h"

#include <mutex>

using namespace llvm;
using namespace ir3;

namespace ir3 {
/// Generated from the calls of `ir3_add_backend` in the build.
std::vector<std::unique_ptr<Backend>> createBuiltinBackends();
} // namespace ir3

Backend::~Backend() = default;

void Backend::printGPUs(raw_ostream &os) const {
  os << join(getGPUs(), " ") << "\n";
}

llvm::LogicalResult Backend::check(mlir::ModuleOp) const {
  return llvm::success();
}

StringRef Backend::getPhase(mlir::ModuleOp) const { return {}; }

CompiledPtr Backend::replaceCode(CompiledPtr, const TargetOptions &target,
                                 StringRef,
                                 std::vector<Diagnostic> &diagnostics) const {
  diagnostics.push_back(
      {.message = "unsupported on " + target.gpu + ": overriding code",
       .isRefusal = true});
  return nullptr;
}

namespace {
struct Registry {
  std::mutex mutex;
  std::vector<std::unique_ptr<Backend>> backends = createBuiltinBackends();
};
} // namespace

static Registry &getRegistry() {
  // Never destroyed: a plugin's code may be gone by then.
  static auto *registry = new Registry;
  return *registry;
}

void ir3::registerBackend(std::unique_ptr<Backend> backend) {
  registerPasses();
  backend->registerPasses();
  Registry &registry = getRegistry();
  std::lock_guard lock(registry.mutex);
  registry.backends.push_back(std::move(backend));
}

std::vector<const Backend *> ir3::getBackends() {
  Registry &registry = getRegistry();
  std::lock_guard lock(registry.mutex);
  std::vector<const Backend *> backends;
  backends.reserve(registry.backends.size());
  for (const std::unique_ptr<Backend> &backend : registry.backends)
    backends.push_back(backend.get());
  return backends;
}

Expected<const Backend &> ir3::findBackend(StringRef gpu) {
  std::vector<const Backend *> backends = getBackends();
  // The newest GPUs come last, and are the most asked for.
  for (const Backend *backend : backends)
    if (is_contained(reverse(backend->getGPUs()), gpu))
      return *backend;
  SmallVector<StringRef, 0> known;
  for (const Backend *backend : backends)
    append_range(known, backend->getGPUs());
  return createStringError("unknown GPU '" + gpu + "'; the known ones are " +
                           join(known, ", "));
}

Expected<StringRef> ir3::findChip(uint64_t id) {
  for (const Backend *backend : getBackends())
    if (StringRef name = backend->findChip(id); !name.empty())
      return name;
  return createStringError("no known GPU has the chip id 0x" +
                           utohexstr(id, /*LowerCase=*/true) +
                           "; --list-gpus gives their names");
}

Expected<TargetFeatures> ir3::getFeatures(const TargetOptions &target) {
  Expected<const Backend &> backend = findBackend(target.gpu);
  if (!backend)
    return backend.takeError();
  if (auto name = findInvalidSetting(target, backend->getOptions()))
    return createStringError("the option '" + *name +
                             (findOption(backend->getOptions(), *name)
                                  ? "' cannot have that value on "
                                  : "' does not apply to ") +
                             target.gpu);
  if (!target.features.empty() && !backend->canChangeFeatures())
    return createStringError(target.gpu + " has no features to change");
  if (target.robustBufferAccess2 && !backend->hasRobustAccess())
    return unsupported("unsupported on " + target.gpu +
                       ": robust_buffer_access2");
  Expected<TargetFeatures> features = backend->getFeatures(target);
  if (unsigned size = target.subgroupSize;
      features && size &&
      (!isPowerOf2_32(size) || size < features->minSubgroupSize ||
       size > features->maxSubgroupSize))
    return createStringError(target.gpu + " has no waves of " + Twine(size) +
                             " lanes");
  return features;
}

llvm::Error ir3::Backend::describe(const CompiledShader &shader,
                                   const TargetOptions &,
                                   report::Report &report) const {
  llvm::Expected<std::string> listing = shader.getListing(report.name);
  if (!listing)
    return listing.takeError();
  report::Description &machine = report.machine;
  machine.measure = "instructions";
  machine.units = {{"code"}};
  for (llvm::StringRef line :
       llvm::split(llvm::StringRef(*listing).rtrim(), '\n')) {
    // All that is no instruction: comments, directives and labels.
    llvm::StringRef code = line.split(';').first.trim();
    if (code.empty() || code.starts_with(".") || code.ends_with(":"))
      machine.footer += (line + "\n").str();
    else
      machine.code.push_back({.text = line.str(),
                              .heading = std::exchange(machine.footer, ""),
                              .cost = 1});
  }
  if (!machine.code.empty())
    machine.blocks = {{0, unsigned(machine.code.size())}};
  machine.sections = "\nStatistics\n";
  for (auto [name, value] : shader.getStatistics())
    if (value)
      machine.sections +=
          ("  " + name + ": " + llvm::Twine(*value) + "\n").str();
  return llvm::Error::success();
}
