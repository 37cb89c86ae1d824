//===- RewriteWatcher.h - See each attempt at a rewrite ---------*- C++ -*-===//
//
// The other end of Support/Rewrites.h. A watcher sees the attempts that passes
// report, and those of the patterns under MLIR's own drivers, in one form.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_COMPILER_REWRITEWATCHER_H
#define IR3_COMPILER_REWRITEWATCHER_H

#include "Support/Rewrites.h"

#include "mlir/IR/BuiltinOps.h"

#include <memory>

namespace ir3 {

struct RewriteAttempt {
  RewriteInfo info;
  /// The rewrite may erase it.
  mlir::Operation *op;
  /// The step of the pipeline, or outside one the pass. It may be empty.
  llvm::StringRef step;
  /// Whether it is made from within another.
  bool isNested = false;

  // These are set by running it.

  bool isApplied = false;
  /// What the pass is about to put in the place of the op's result, or null.
  mlir::Value replacement;
  /// Why it did not apply, if it said.
  std::string reason;
};

/// Contexts on several threads may share one.
class RewriteWatcher {
public:
  virtual ~RewriteWatcher() = default;

  virtual void beginStep(llvm::StringRef step, mlir::ModuleOp module) {}
  /// Calls `run`, or skips an optional rewrite by not doing so.
  virtual void watch(RewriteAttempt &attempt,
                     llvm::function_ref<void()> run) = 0;
};

/// Makes `watcher` the handler of the context's actions, and turns its threads
/// off.
void watchRewrites(mlir::MLIRContext &context,
                   std::shared_ptr<RewriteWatcher> watcher);

/// Calls `run`, whose rewrites then count as those of `step`.
void runAsStep(llvm::StringRef step, mlir::ModuleOp module,
               llvm::function_ref<void()> run);

} // namespace ir3

#endif // IR3_COMPILER_REWRITEWATCHER_H
