//===- Rule.h - The language of the algebraic rules -----------------------===//
//
// A rule is a pattern, a replacement and perhaps a guard, each a term over
// scalar ALU ops. Terms are flattened to arrays when the table is compiled.
//
// A literal or a conversion takes its type from the operands beside it, or else
// from the op above it. A conversion in a replacement resizes as the Builder's
// do. A guard is evaluated on ranges, and holds only if it must be true.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_DIALECT_NIR_TRANSFORMS_RULE_H
#define IR3_LIB_DIALECT_NIR_TRANSFORMS_RULE_H

#include "Dialect/NIR/Analysis/Ranges.h"

namespace nir::rules {

struct Node {
  enum Kind : uint8_t { Op, Variable, Constant, Literal, Width, IsNumber };

  Kind kind = Op;
  Opcode opcode = Opcode::Foreign;
  /// Nothing else may use the op that this matches.
  bool isUsedOnce : 1 = false;
  uint8_t arity : 7 = 0;
  uint8_t variable = 0;
  float literal = 0;
};

constexpr unsigned maxVariables = 8;

/// An expression, in prefix order.
struct Term {
  constexpr Term() = default;
  constexpr Term(Node node) : nodes{node}, size(1) {}
  constexpr Term(double literal)
      : Term(Node{.kind = Node::Literal, .literal = float(literal)}) {}

  Node nodes[19] = {};
  uint8_t size = 0;
};

/// The node after the subterm that starts at `node`.
const Node *skip(const Node *node);

/// Builds the terms of one opcode.
struct Function {
  Opcode opcode;

  constexpr Term operator()(auto... operands) const {
    Term term(Node{.opcode = opcode, .arity = sizeof...(operands)});
    for (const Term &operand : {Term(operands)...})
      for (unsigned i = 0; i < operand.size; ++i)
        term.nodes[term.size++] = operand.nodes[i];
    return term;
  }
};

struct Rule {
  /// With none, the rule keeps the bits of the result, but for which NaN.
  Permission needs;
  Term pattern, replacement, guard = {};
  /// A late rule hides a form that other rules look for, so it waits for the
  /// last run. An early one would undo the passes just before that.
  enum Time : uint8_t { Always, Early, Late } time = Always;

  constexpr Rule when(Term condition) const {
    return {needs, pattern, replacement, condition, time};
  }
  constexpr Rule late() const {
    return {needs, pattern, replacement, guard, Late};
  }
  constexpr Rule early() const {
    return {needs, pattern, replacement, guard, Early};
  }
};

/// The whole table. Of the rules that match, the first is used.
llvm::ArrayRef<Rule> getRules();

/// A scalar ALU op that may not exist yet.
struct Expression {
  Opcode opcode;
  AluFlags flags;
  mlir::Type type;
  llvm::SmallVector<mlir::Value, 4> operands;
};

/// Where replacements get their values.
class Factory {
public:
  virtual mlir::Value getConstant(mlir::Type type, uint64_t bits) = 0;
  virtual mlir::Value get(Expression expression) = 0;

protected:
  ~Factory() = default;
};

class Rewriter {
public:
  Rewriter(Factory &factory, Ranges &ranges, FloatControls controls)
      : factory(factory), ranges(ranges), controls(controls) {}

  /// The replacement by the first rule that applies; null if none does.
  mlir::Value rewrite(const Expression &root, bool isLate);
  /// The replacement by `rule`; null if it does not apply.
  mlir::Value apply(const Rule &rule, const Expression &root);

private:
  Factory &factory;
  Ranges &ranges;
  FloatControls controls;
};

/// The ops whose operands have a type of their own.
bool isComparison(Opcode opcode);
bool isConversion(Opcode opcode);

/// The bits of a literal of `type`.
uint64_t encodeLiteral(float literal, ScalarType type);

} // namespace nir::rules

#endif // IR3_LIB_DIALECT_NIR_TRANSFORMS_RULE_H
