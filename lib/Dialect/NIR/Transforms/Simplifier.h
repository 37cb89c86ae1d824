//===- Simplifier.h - The simplest form of one op -------------------------===//
//
// Folds, applies the rules and numbers values for ops that are met in program
// order. What a rule builds is simplified in turn, before any op is made for
// it, so one visit is enough.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_DIALECT_NIR_TRANSFORMS_SIMPLIFIER_H
#define IR3_LIB_DIALECT_NIR_TRANSFORMS_SIMPLIFIER_H

#include "Dialect/NIR/Analysis/Effects.h"
#include "Dialect/NIR/IR/Builder.h"
#include "Dialect/NIR/Rules/Rewriter.h"

namespace nir {

class Simplifier final : public rules::Factory {
public:
  Simplifier(mlir::Block &body, rules::Phase phase);

  /// A value that can stand for the only result of `op`, which has no regions.
  /// That is its own if there is no better, and it is then offered to later
  /// ops.
  mlir::Value simplify(mlir::Operation *op);

  /// Constants are unique, and gathered at the top of the function.
  mlir::Value getConstant(mlir::Type type, uint64_t bits) override;
  mlir::Value get(rules::Expression expression) override;
  void moveBefore(mlir::Operation *op) { b.moveBefore(subject = op); }

  /// Runs `rewrite` where a watcher can count or skip it. Its result is null or
  /// false unless it applied.
  auto attempt(mlir::Operation *op, llvm::StringLiteral name, auto rewrite,
               std::source_location where = std::source_location::current()) {
    return reporter.attempt(
        op,
        [&] {
          return ir3::RewriteInfo::here(name, /*isOptional=*/true, where);
        },
        rewrite);
  }

  /// Whether loaded rules went on without end. That has been reported.
  bool hasLooped() const { return rewriter.hasLooped(); }

  /// Earlier reads of `state` no longer stand for later ones.
  void clobber(State state);

  /// The ops met after `enterScope` are no longer offered after `leaveScope`.
  size_t enterScope() const { return entries.size(); }
  void leaveScope(size_t scope);

  /// To be called before an op's result or an argument is destroyed.
  void forget(mlir::Value value) { ranges.forget(value); }

private:
  struct Entry {
    mlir::Operation *op;
    uint32_t hash;
    /// One more than the position of the previous entry in its bucket.
    uint32_t previous;
    uint32_t time;
  };

  mlir::Value fold(rules::Expression &expression);
  mlir::Value reduce(rules::Expression &expression);
  mlir::Value findAlu(const rules::Expression &expression, uint32_t hash);
  mlir::Value simplifyAlu(AluOp op);
  mlir::Value simplifyOther(mlir::Operation *op, Opcode opcode);
  mlir::Value number(mlir::Operation *op);
  mlir::Value unique(mlir::Operation *op, mlir::Value &slot);

  const Entry *find(uint32_t hash, auto matches) const;
  void offer(mlir::Operation *op, uint32_t hash);

  mlir::Block &body;
  rules::Phase phase;
  Builder b;
  Ranges ranges;
  rules::Rewriter rewriter;
  ir3::RewriteReporter reporter;
  /// The op that is being simplified.
  mlir::Operation *subject = nullptr;
  /// Its range, if `fold` has worked that out. Its users will ask for it.
  std::optional<Range> subjectRange;

  llvm::DenseMap<std::pair<mlir::Type, uint64_t>, mlir::Value> constants;
  llvm::SmallDenseMap<mlir::Type, mlir::Value> undefs;
  mlir::Operation *lastConstant = nullptr;

  /// A chained hash table whose entries form a stack.
  std::vector<Entry> entries;
  std::vector<uint32_t> buckets;
  uint32_t now = 0;
  /// When each kind of state was last written.
  uint32_t lastWrites[5] = {};
};

} // namespace nir

#endif // IR3_LIB_DIALECT_NIR_TRANSFORMS_SIMPLIFIER_H
