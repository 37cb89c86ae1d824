//===- PatternSet.h - The patterns of an instruction selector ---*- C++ -*-===//
//
// A pattern is a function from one op to the instructions that compute it:
//
//   static LogicalResult selectNegation(nir::FNegOp op, Selector &s) {
//     Value input = s.get(op.getInput());
//     return s.define(op, s.alu(Opcode::AbsnegF, {neg(input)}));
//   }
//
//   patterns.add("negation", selectNegation);
//
// A pattern that does not apply fails before it emits anything. The highest
// benefit is tried first, and among equals the latest, so a pattern that is
// added to the defaults overrides them.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_CONVERSION_SELECTION_PATTERNSET_H
#define IR3_CONVERSION_SELECTION_PATTERNSET_H

#include "Dialect/NIR/IR/Ops.h"
#include "Support/Extensions.h"
#include "Support/Patterns.h"
#include "mlir/IR/BuiltinOps.h"

#include <functional>

namespace ir3 {

class SelectorBase;

/// What does not depend on the machine. It holds no context and no target, so
/// one set serves every shader and thread.
class PatternSetBase {
public:
  /// Keeps `--bisect` from skipping the patterns so far, but for those named,
  /// whose ops another pattern also selects correctly.
  void requireAllBut(llvm::ArrayRef<llvm::StringRef> names);

  /// The patterns for `nir.if`, `nir.loop` and their terminators.
  void addControlFlow();

protected:
  friend class SelectorBase;

  struct Entry {
    PatternName name;
    std::function<mlir::LogicalResult(mlir::Operation *, SelectorBase &)>
        pattern;
    mlir::PatternBenefit benefit;
    bool isOptional = true;
  };

  /// Enters the last entry in `byOp`.
  template <typename Op>
  void index() {
    if constexpr (std::is_same_v<Op, nir::AluOp>)
      indexForAlu();
    else
      indexFor(mlir::TypeID::get<Op>());
  }
  void indexFor(mlir::TypeID op);
  void indexForAlu();

  std::vector<Entry> entries;
  /// Positions in `entries`, in the order in which they are tried.
  llvm::DenseMap<mlir::TypeID, llvm::SmallVector<unsigned, 4>> byOp;
  llvm::SmallVector<std::function<void(SelectorBase &)>, 2> prologues,
      epilogues;
};

/// The patterns that take one machine's selector.
template <typename Selector>
class PatternSet : public PatternSetBase {
public:
  using Pattern =
      std::function<mlir::LogicalResult(mlir::Operation *, Selector &)>;
  using Hook = std::function<void(Selector &)>;

  /// Adds a pattern for the op that its first parameter names.
  template <typename Op>
  void add(PatternName name, mlir::LogicalResult (*pattern)(Op, Selector &),
           mlir::PatternBenefit benefit = 1) {
    addFor<Op>(
        name,
        [pattern](mlir::Operation *op, Selector &selector) {
          return pattern(llvm::cast<Op>(op), selector);
        },
        benefit);
  }

  /// Adds one `Pattern` for each of `Ops`, which may be of any dialect.
  /// `nir::AluOp` stands for all ALU ops.
  template <typename... Ops, typename Function>
  void addFor(PatternName name, Function pattern,
              mlir::PatternBenefit benefit = 1) {
    auto call = [pattern](mlir::Operation *op, SelectorBase &selector) {
      return pattern(op, static_cast<Selector &>(selector));
    };
    entries.push_back({name, call, benefit});
    (index<Ops>(), ...);
  }

  /// A pattern without a name is called after the op that it selects.
  template <typename Op>
  void add(mlir::LogicalResult (*pattern)(Op, Selector &),
           std::source_location where = std::source_location::current()) {
    add({"", where}, pattern);
  }
  template <typename... Ops>
  void addFor(Pattern pattern,
              std::source_location where = std::source_location::current()) {
    addFor<Ops...>({"", where}, std::move(pattern));
  }

  /// Runs at the top of the shader, before any op is selected.
  void addPrologue(Hook hook) { prologues.push_back(adapt(std::move(hook))); }
  /// Runs at its end, after every op has been.
  void addEpilogue(Hook hook) { epilogues.push_back(adapt(std::move(hook))); }

private:
  static std::function<void(SelectorBase &)> adapt(Hook hook) {
    return [hook = std::move(hook)](SelectorBase &selector) {
      hook(static_cast<Selector &>(selector));
    };
  }
};

} // namespace ir3

#endif // IR3_CONVERSION_SELECTION_PATTERNSET_H
