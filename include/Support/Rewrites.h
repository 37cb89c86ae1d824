//===- Rewrites.h - Report each attempt at a rewrite ------------*- C++ -*-===//
//
// `--bisect`, `--count-rewrites` and `--explain-rewrite` watch the compiler
// through MLIR's actions. Patterns that run under one of MLIR's drivers are
// seen as they are. A pass that rewrites in its own way reports each attempt:
//
//   RewriteReporter reporter(context); // Once for each run of the pass.
//   Value sum = reporter.attempt(
//       op, [] { return RewriteInfo::here("fuse-multiply-add"); },
//       [&]() -> Value {
//         if (!product.hasOneUse())
//           return reporter.refuse<Value>("the product has other uses");
//         return buildFused();
//       });
//
// A driver of its own for `RewritePattern`s calls
// `reporter.attempt(pattern, op, rewriter)` in place of `matchAndRewrite`.
//
// A watcher may skip an optional rewrite, which then counts as not applied. It
// may copy and run the IR after a required one, so that must leave valid IR if
// it works on nir. Attempts may nest. Make them in the same order on each run.
//
// Cost: a test of one flag for each attempt, unless somebody watches.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_SUPPORT_REWRITES_H
#define IR3_SUPPORT_REWRITES_H

#include "mlir/IR/Action.h"
#include "mlir/IR/PatternMatch.h"

#include <source_location>

namespace ir3 {

/// A rule or a pattern, as users know it.
struct RewriteInfo {
  std::string name;
  /// Where it is written, as "file:line". Empty if that is not known.
  std::string place;
  /// Whether it may be skipped: the compiler then still makes right code, or
  /// fails with a diagnostic.
  bool isOptional = true;

  /// For a rewrite that is written in C++ at `where`.
  static RewriteInfo
  here(llvm::StringRef name, bool isOptional = true,
       std::source_location where = std::source_location::current()) {
    llvm::StringRef path = where.file_name();
    return {name.str(),
            (path.substr(path.rfind('/') + 1) + ":" + llvm::Twine(where.line()))
                .str(),
            isOptional};
  }

  /// The pattern's debug name. Its place is the debug label, if any, that ends
  /// in a colon and a number.
  static RewriteInfo of(const mlir::Pattern &pattern, bool isOptional = true) {
    RewriteInfo info{pattern.getDebugName().str(), "", isOptional};
    for (llvm::StringRef label : pattern.getDebugLabels())
      if (unsigned line = 0; !label.rsplit(':').second.getAsInteger(10, line))
        info.place = label.str();
    return info;
  }
};

/// One attempt. Its IR unit is the op. The outcome is set once it has run.
struct RewriteAction : mlir::tracing::ActionImpl<RewriteAction> {
  static constexpr llvm::StringLiteral tag = "attempt-rewrite";

  RewriteAction(llvm::ArrayRef<mlir::IRUnit> units, RewriteInfo info)
      : ActionImpl(units), info(std::move(info)) {}
  void print(llvm::raw_ostream &os) const override {
    os << '`' << tag << "` " << info.name;
  }

  RewriteInfo info;
  bool isApplied = false;
  /// What stands for the op's result from now on, if the attempt gave a value.
  mlir::Value replacement;
};

/// Says why the innermost attempt does not apply.
struct RefusalAction : mlir::tracing::ActionImpl<RefusalAction> {
  static constexpr llvm::StringLiteral tag = "refuse-rewrite";

  explicit RefusalAction(std::string reason) : reason(std::move(reason)) {}
  void print(llvm::raw_ostream &os) const override {
    os << '`' << tag << "` " << reason;
  }

  std::string reason;
};

/// Passes the reasons of `notifyMatchFailure` on to the watcher. MLIR's drivers
/// drop them unless they are given one:
///
///   RefusalListener listener;
///   walkAndApplyPatterns(op, patterns, &listener);
class RefusalListener : public mlir::RewriterBase::ForwardingListener {
public:
  explicit RefusalListener(mlir::OpBuilder::Listener *next = nullptr)
      : ForwardingListener(next) {}

  void notifyMatchFailure(
      mlir::Location location,
      llvm::function_ref<void(mlir::Diagnostic &)> explain) override {
    ForwardingListener::notifyMatchFailure(location, explain);
    if (!location.getContext()->hasActionHandler())
      return;
    mlir::Diagnostic reason(location, mlir::DiagnosticSeverity::Remark);
    explain(reason);
    location.getContext()->executeAction([] {}, RefusalAction(reason.str()));
  }
};

class RewriteReporter {
public:
  explicit RewriteReporter(mlir::MLIRContext *context)
      : watched(context->hasActionHandler() ? context : nullptr) {}

  /// For work that only a watcher needs, such as wording a reason.
  bool isWatched() const { return LLVM_UNLIKELY(watched != nullptr); }

  /// Returns what `rewrite()` does: a `bool`, a `LogicalResult`, or a value or
  /// an op that is null unless it applied. `describe()` gives the
  /// `RewriteInfo`, and is called only for a watcher. `op` is the op that is
  /// rewritten, or else the one on whose behalf an expression is.
  template <typename Describe, typename Rewrite>
  auto attempt(mlir::Operation *op, Describe &&describe,
               Rewrite &&rewrite) const {
    return isWatched() ? report(op, describe, rewrite) : rewrite();
  }

  /// `pattern.matchAndRewrite`, with the reasons that it gives.
  mlir::LogicalResult attempt(const mlir::RewritePattern &pattern,
                              mlir::Operation *op,
                              mlir::PatternRewriter &rewriter,
                              bool isOptional = true) const {
    if (!isWatched())
      return pattern.matchAndRewrite(op, rewriter);
    mlir::OpBuilder::Listener *original = rewriter.getListener();
    RefusalListener listener(original);
    rewriter.setListener(&listener);
    mlir::LogicalResult result = report(
        op, [&] { return RewriteInfo::of(pattern, isOptional); },
        [&] { return pattern.matchAndRewrite(op, rewriter); });
    rewriter.setListener(original);
    return result;
  }

  /// Says, within an attempt, why it does not apply, and returns the `Result`
  /// that means so. The last reason counts.
  template <typename Result = bool>
  Result refuse(const llvm::Twine &reason) const {
    if (isWatched())
      watched->executeAction([] {}, RefusalAction(reason.str()));
    return getNotApplied<Result>();
  }

private:
  template <typename Result>
  static Result getNotApplied() {
    if constexpr (std::is_same_v<Result, mlir::LogicalResult>)
      return mlir::failure();
    else
      return Result();
  }

  template <typename Describe, typename Rewrite>
  LLVM_ATTRIBUTE_NOINLINE std::invoke_result_t<Rewrite>
  report(mlir::Operation *op, Describe &&describe, Rewrite &&rewrite) const {
    using Result = decltype(rewrite());
    Result result = getNotApplied<Result>();
    mlir::IRUnit unit(op);
    RewriteAction action(unit, describe());
    watched->executeAction(
        [&] {
          result = rewrite();
          if constexpr (std::is_same_v<Result, mlir::LogicalResult>)
            action.isApplied = mlir::succeeded(result);
          else
            action.isApplied = static_cast<bool>(result);
          if constexpr (std::is_base_of_v<mlir::Value, Result>)
            action.replacement = result;
        },
        action);
    return result;
  }

  mlir::MLIRContext *watched;
};

} // namespace ir3

#endif // IR3_SUPPORT_REWRITES_H
