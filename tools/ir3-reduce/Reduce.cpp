//===- Reduce.cpp - Shrink a module while a test still fails --------------===//
//
// Zeller and Hildebrandt's delta debugging: each edit is tried on all the ops
// at once, then on each half, and so on down to single ops.
//
// The tester is that of MLIR's reducer, and a dialect adds edits through its
// DialectReductionPatternInterface. The search is not MLIR's reduction tree,
// which erases ops without giving their users another value.
//
// Cost: about (ops that remain) * (edits) * log(ops) tests.
//
//===----------------------------------------------------------------------===//

#include "Reduce.h"

#include "Edits.h"

#include "mlir/IR/Verifier.h"
#include "mlir/Reducer/ReductionPatternInterface.h"
#include "mlir/Rewrite/PatternApplicator.h"
#include "llvm/Support/xxhash.h"

#include <set>

using namespace mlir;
using namespace ir3::reduce;

/// An op comes after those within it, which editing it may erase.
static std::vector<Operation *> listOps(ModuleOp module) {
  std::vector<Operation *> ops;
  module.getBody()->walk([&](Operation *op) { ops.push_back(op); });
  return ops;
}

size_t ir3::reduce::countOps(ModuleOp module) { return listOps(module).size(); }

static FrozenRewritePatternSet getDialectPatterns(MLIRContext *context,
                                                  Tester &tester) {
  RewritePatternSet patterns(context);
  for (const DialectReductionPatternInterface &interface :
       DialectInterfaceCollection<DialectReductionPatternInterface>(context)) {
    interface.populateReductionPatterns(patterns);
    interface.populateReductionPatternsWithTester(patterns, tester);
  }
  return {std::move(patterns)};
}

namespace {

/// A dialect's pattern, unlike an edit, may erase any op.
struct ErasedOps : RewriterBase::Listener {
  void notifyOperationErased(Operation *op) override { ops.insert(op); }

  DenseSet<Operation *> ops;
};

class Reducer {
public:
  Reducer(OwningOpRef<ModuleOp> &module, Tester &tester,
          function_ref<void(ModuleOp)> onProgress)
      : module(module), tester(tester), onProgress(onProgress) {}

  void run();

  unsigned numTests = 0;

private:
  bool tryEdit(const Edit &edit, size_t begin, size_t end);
  bool sweep(const Edit &edit, size_t chunk);

  OwningOpRef<ModuleOp> &module;
  Tester &tester;
  function_ref<void(ModuleOp)> onProgress;
  ErasedOps erased;
  /// The hashes of the modules that have been tested.
  std::set<uint64_t> tested;
};

} // namespace

bool Reducer::tryEdit(const Edit &edit, size_t begin, size_t end) {
  OwningOpRef<ModuleOp> candidate = module->clone();
  std::vector<Operation *> ops = listOps(*candidate);
  erased.ops.clear();
  for (Operation *op : ArrayRef(ops).take_front(end).drop_front(begin))
    if (!erased.ops.contains(op))
      edit(op);
  tidy(*candidate);
  if (getWeight(*candidate) >= getWeight(*module) || failed(verify(*candidate)))
    return false;

  std::string text;
  llvm::raw_string_ostream(text) << *candidate;
  if (!tested.insert(llvm::xxh3_64bits(text)).second)
    return false;
  ++numTests;
  if (tester.isInteresting(*candidate).first != Tester::Interestingness::True)
    return false;
  module = std::move(candidate);
  onProgress(*module);
  return true;
}

/// Goes backward, since removing an op kills those that it used.
bool Reducer::sweep(const Edit &edit, size_t chunk) {
  bool hasShrunk = false;
  for (size_t end = countOps(*module); end;) {
    size_t begin = end - std::min(end, chunk), size = countOps(*module);
    end = begin;
    if (!tryEdit(edit, begin, begin + chunk))
      continue;
    hasShrunk = true;
    // What lay after the chunk has been tried, however much went before it.
    size_t after = size - std::min(size, begin + chunk);
    size = countOps(*module);
    end = std::min(begin, size - std::min(size, after));
  }
  return hasShrunk;
}

void Reducer::run() {
  MLIRContext *context = module->getContext();
  ScopedDiagnosticHandler silence(context, [](Diagnostic &) {});
  FrozenRewritePatternSet patterns = getDialectPatterns(context, tester);
  PatternApplicator applicator(patterns);
  applicator.applyDefaultCostModel();
  std::vector<Edit> edits = getEdits();
  edits.emplace_back([&](Operation *op) {
    PatternRewriter rewriter(context);
    rewriter.setListener(&erased);
    (void)applicator.matchAndRewrite(op, rewriter);
  });

  for (bool hasShrunk = true; std::exchange(hasShrunk, false);)
    for (size_t chunk = countOps(*module); chunk;
         chunk = std::min(chunk, countOps(*module)) / 2)
      for (const Edit &edit : edits)
        hasShrunk |= sweep(edit, chunk);
}

unsigned ir3::reduce::shrink(OwningOpRef<ModuleOp> &module, Tester &tester,
                             function_ref<void(ModuleOp)> onProgress) {
  Reducer reducer(module, tester, onProgress);
  reducer.run();
  return reducer.numTests;
}
