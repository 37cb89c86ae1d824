//===- Narrow.h - From a step at fault to one rewrite ---------------------===//

#ifndef IR3_TOOLS_IR3_RUN_NARROW_H
#define IR3_TOOLS_IR3_RUN_NARROW_H

#include "Compiler/RewriteWatcher.h"

namespace ir3::run {

struct Experiment {
  std::shared_ptr<RewriteWatcher> watcher;
  /// If set, it must be called on each module once that is compiled, even if
  /// that fails.
  std::function<void(mlir::OwningOpRef<mlir::ModuleOp> &)> replaceModule;
};

enum class Verdict : uint8_t { Passes, Fails, Unknown };

/// Repeats the run that failed.
using Trial = llvm::function_ref<Verdict(const Experiment &)>;

/// What the IR in the middle of the last step can tell.
enum class Inspection : uint8_t {
  None,
  /// The step ends with invalid nir.
  Verify,
  /// It ends with the nir that the trial runs.
  Run,
};

/// Describes the rewrite at fault in each of `steps` that has one. Every line
/// starts with a line feed.
std::string narrow(llvm::ArrayRef<std::string> steps, Inspection inspection,
                   Trial trial);

} // namespace ir3::run

#endif // IR3_TOOLS_IR3_RUN_NARROW_H
