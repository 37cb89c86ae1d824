//===- RewriteWatcher.cpp - See each attempt at a rewrite -----------------===//
//
// MLIR's action for a pattern tells neither its outcome nor, but by printing,
// its name. So the pattern counts as applied if the IR has changed.
//
// Cost: for each such attempt, two walks of the function around the op.
//
//===----------------------------------------------------------------------===//

#include "Compiler/RewriteWatcher.h"

#include "mlir/Pass/Pass.h"
#include "mlir/Rewrite/PatternApplicator.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace ir3;

namespace {

struct StepAction : tracing::ActionImpl<StepAction> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(StepAction)
  // NOLINTNEXTLINE(readability-identifier-naming): MLIR names it.
  static constexpr StringLiteral tag = "run-step";

  StepAction(StringRef step, ModuleOp module) : step(step), module(module) {}

  StringRef step;
  ModuleOp module;
};

/// Turns the actions of one context into calls of a watcher.
class Handler {
public:
  explicit Handler(std::shared_ptr<RewriteWatcher> watcher)
      : watcher(std::move(watcher)) {}

  void operator()(function_ref<void()> run, const tracing::Action &action);

private:
  void attempt(RewriteInfo info, Operation *op,
               function_ref<void(RewriteAttempt &)> run);

  std::shared_ptr<RewriteWatcher> watcher;
  StringRef step, pass;
  RewriteAttempt *innermost = nullptr;
};

} // namespace

static llvm::hash_code getFingerprint(Operation *scope) {
  llvm::hash_code hash(0);
  scope->walk([&](Operation *op) {
    hash = llvm::hash_combine(hash, op, op->getName(), op->getBlock(),
                              op->getLoc(), op->getRawDictionaryAttrs(),
                              op->hashProperties());
    for (Value operand : op->getOperands())
      hash = llvm::hash_combine(hash, operand, operand.getType());
    for (Type type : op->getResultTypes())
      hash = llvm::hash_combine(hash, type);
    for (Block *successor : op->getSuccessors())
      hash = llvm::hash_combine(hash, successor);
  });
  return hash;
}

/// An op that holds all that a pattern on `op` may change, and outlives it.
static Operation *getScope(Operation *op) {
  while (op->getParentOp())
    if (op = op->getParentOp(); op->hasTrait<OpTrait::IsIsolatedFromAbove>())
      break;
  return op;
}

static std::string getPatternName(const ApplyPatternAction &action,
                                  Operation *op) {
  std::string text;
  llvm::raw_string_ostream os(text);
  action.print(os);
  StringRef name = StringRef(text).split("pattern: ").second;
  name.consume_front("(anonymous namespace)::");
  // That is the class around every pattern that is given as a function.
  if (name.empty() || name.ends_with("FnPattern"))
    return ("a pattern on " + op->getName().getStringRef()).str();
  return name.str();
}

void Handler::attempt(RewriteInfo info, Operation *op,
                      function_ref<void(RewriteAttempt &)> run) {
  RewriteAttempt attempt{std::move(info), op, step.empty() ? pass : step,
                         innermost != nullptr};
  llvm::SaveAndRestore nested(innermost, &attempt);
  watcher->watch(attempt, [&] { run(attempt); });
}

void Handler::operator()(function_ref<void()> run,
                         const tracing::Action &action) {
  if (const auto *begun = dyn_cast<StepAction>(&action)) {
    llvm::SaveAndRestore nested(step, begun->step);
    watcher->beginStep(step, begun->module);
    return run();
  }
  if (const auto *begun = dyn_cast<PassExecutionAction>(&action)) {
    llvm::SaveAndRestore nested(pass, begun->getPass().getArgument());
    return run();
  }
  if (const auto *refusal = dyn_cast<RefusalAction>(&action);
      refusal && innermost)
    innermost->reason = refusal->reason;
  if (!isa<RewriteAction, ApplyPatternAction>(action))
    return run();

  auto *op = cast<Operation *>(action.getContextIRUnits().front());
  if (const auto *rewrite = dyn_cast<RewriteAction>(&action))
    return attempt(rewrite->info, op, [&](RewriteAttempt &outcome) {
      run();
      outcome.isApplied = rewrite->isApplied;
      outcome.replacement = rewrite->replacement;
    });
  // A pass that reports this attempt itself knows more of it.
  if (innermost && innermost->op == op)
    return run();
  attempt({getPatternName(cast<ApplyPatternAction>(action), op)}, op,
          [&](RewriteAttempt &outcome) {
            Operation *scope = getScope(op);
            llvm::hash_code before = getFingerprint(scope);
            run();
            outcome.isApplied = getFingerprint(scope) != before;
          });
}

void ir3::watchRewrites(MLIRContext &context,
                        std::shared_ptr<RewriteWatcher> watcher) {
  context.disableMultithreading();
  context.registerActionHandler(Handler(std::move(watcher)));
}

void ir3::runAsStep(StringRef step, ModuleOp module, function_ref<void()> run) {
  module.getContext()->executeAction(run, StepAction(step, module));
}
