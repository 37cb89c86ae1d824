//===- Rewriter.h - Apply the algebraic rules -----------------------------===//

#ifndef IR3_DIALECT_NIR_RULES_REWRITER_H
#define IR3_DIALECT_NIR_RULES_REWRITER_H

#include "Dialect/NIR/Analysis/Ranges.h"
#include "Dialect/NIR/Rules/RuleSet.h"
#include "Support/Rewrites.h"

namespace nir::rules {

/// A scalar ALU op that may not exist yet.
struct Expression {
  Opcode opcode;
  AluFlags flags;
  mlir::Type type;
  llvm::SmallVector<mlir::Value, 4> operands;
};

/// Where replacements get their values. It may rewrite them in turn.
class Factory {
public:
  virtual mlir::Value getConstant(mlir::Type type, uint64_t bits) = 0;
  virtual mlir::Value get(Expression expression) = 0;

protected:
  ~Factory() = default;
};

/// Where in the pipeline rules are applied.
enum class Phase : uint8_t { Unlowered, Lowered, Late };

/// Whether an op means what patterns take it to: it neither saturates nor
/// rounds in a way of its own.
constexpr bool isPlain(AluFlags flags) {
  return !has(flags, ~(restrictions | AluFlags::Relaxed | AluFlags::Nuw));
}

class Rewriter {
public:
  Rewriter(mlir::MLIRContext *context, Factory &factory, Ranges &ranges,
           FloatControls controls)
      : set(RuleSet::get(context)), reporter(context), factory(factory),
        ranges(ranges), controls(controls) {}

  /// The replacement by the first rule that applies; null if none does. `op` is
  /// the op that `root` is, or will help to replace.
  mlir::Value rewrite(mlir::Operation *op, const Expression &root, Phase phase);
  /// The replacement by one rule; null if it does not apply.
  mlir::Value apply(mlir::Operation *op, const Expression &root,
                    const Candidate &candidate, Phase phase);

  /// Whether a replacement is being built.
  bool isBuilding() const { return !active.empty(); }
  /// Whether loaded rules went on without end. That has been reported, and no
  /// rule applies from then on.
  bool hasLooped() const { return looped; }

private:
  mlir::Value attempt(const Expression &root, const Candidate &candidate,
                      Phase phase);
  void reportLoop(mlir::Operation *op);

  const RuleSet &set;
  ir3::RewriteReporter reporter;
  Factory &factory;
  Ranges &ranges;
  FloatControls controls;

  /// The rules whose replacements are being built, outermost first.
  llvm::SmallVector<const Rule *, 12> active;
  unsigned numActiveLoaded = 0;
  /// How many rules have applied since the outermost one did.
  unsigned numSteps = 0;
  bool looped = false;
};

} // namespace nir::rules

#endif // IR3_DIALECT_NIR_RULES_REWRITER_H
