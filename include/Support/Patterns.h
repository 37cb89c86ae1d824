//===- Patterns.h - Name patterns, and find those for an op -----*- C++ -*-===//
//
// What the drivers of nir's lowerings and of ir3's folding share. Both take
// MLIR's ordinary patterns.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_SUPPORT_PATTERNS_H
#define IR3_SUPPORT_PATTERNS_H

#include "Support/Rewrites.h"

namespace ir3 {

/// What tools call a pattern, and where they say it is written. A literal
/// converts to one, and so does a name that is computed into a StringAttr.
class PatternName {
public:
  template <size_t Size>
  PatternName(const char (&text)[Size],
              std::source_location where = std::source_location::current())
      : text(text), where(where) {}
  PatternName(mlir::StringAttr text,
              std::source_location where = std::source_location::current())
      : text(text), where(where) {}

  RewriteInfo describe(bool isOptional) const {
    return RewriteInfo::here(text, isOptional, where);
  }
  llvm::StringRef str() const { return text; }

  void attachTo(mlir::Pattern &pattern) const;

private:
  llvm::StringRef text;
  std::source_location where;
};

/// Adds a pattern on `OpT` that calls `function(op, rewriter)`.
template <typename OpT, typename Function>
void addPattern(mlir::RewritePatternSet &patterns, PatternName name,
                Function function, mlir::PatternBenefit benefit = 1) {
  struct Pattern : mlir::OpRewritePattern<OpT> {
    Pattern(mlir::MLIRContext *context, mlir::PatternBenefit benefit,
            PatternName name, Function function)
        : mlir::OpRewritePattern<OpT>(context, benefit),
          function(std::move(function)) {
      name.attachTo(*this);
    }
    mlir::LogicalResult
    matchAndRewrite(OpT op, mlir::PatternRewriter &rewriter) const override {
      return function(op, rewriter);
    }
    Function function;
  };
  patterns.add(std::make_unique<Pattern>(patterns.getContext(), benefit, name,
                                         std::move(function)));
}

/// The same for the op that the function's first parameter names.
template <typename OpT>
void addPattern(mlir::RewritePatternSet &patterns, PatternName name,
                mlir::LogicalResult (*function)(OpT, mlir::PatternRewriter &),
                mlir::PatternBenefit benefit = 1) {
  addPattern<OpT, decltype(function)>(patterns, name, function, benefit);
}

/// Native patterns with any kind of root, highest benefit first and otherwise
/// in the order in which they were added. Unlike MLIR's PatternApplicator it
/// costs nothing to set up for a run. Each thread needs its own copy.
class PatternTable {
public:
  /// A watcher may skip the patterns if they `areOptional`. Reports an error
  /// for PDL patterns, which need MLIR's drivers.
  PatternTable(mlir::RewritePatternSet &&patterns, bool areOptional);

  /// Tries the patterns for `op` until one applies, and returns that or null.
  const mlir::RewritePattern *apply(mlir::Operation *op,
                                    mlir::PatternRewriter &rewriter,
                                    const RewriteReporter &reporter) {
    auto found = byName.find(op->getName());
    for (const mlir::RewritePattern *pattern :
         found != byName.end() ? found->second : collect(op->getName())) {
      rewriter.setInsertionPoint(op);
      if (succeeded(reporter.attempt(*pattern, op, rewriter, areOptional)))
        return pattern;
    }
    return nullptr;
  }

private:
  using List = llvm::SmallVector<const mlir::RewritePattern *, 4>;
  const List &collect(mlir::OperationName name);

  /// For each pattern, the name of its root, or null if it has none.
  std::vector<const void *> roots;
  std::shared_ptr<std::vector<std::unique_ptr<mlir::RewritePattern>>> owned;
  llvm::DenseMap<mlir::OperationName, List> byName;
  bool areOptional;
};

/// Reports that rewriting does not end, with `last` as the suspect, and fails.
mlir::LogicalResult emitEndlessRewriting(mlir::Location location,
                                         const mlir::Pattern &last);

} // namespace ir3

#endif // IR3_SUPPORT_PATTERNS_H
