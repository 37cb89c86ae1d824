//===- RulesTest.cpp - Every algebraic rule against the evaluators --------===//
//
// Each pattern is built at every type that verifies, and rewritten by the code
// that the optimizer uses. Both sides are then evaluated on the same inputs,
// which include whatever the rule has no permission to ignore.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Transforms/Rule.h"
#include "Samples.h"
#include "mlir/IR/Verifier.h"

#include "gtest/gtest.h"

using namespace nir;
using namespace nir::rules;
using namespace nir::test;
using mlir::Value;

static std::string spell(const Node *&node) {
  const Node &here = *node++;
  if (here.kind == Node::Literal)
    return llvm::formatv("{0}", here.literal);
  if (here.kind != Node::Op)
    return std::string(1, "abcdefghiklm"[here.variable]);
  llvm::SmallVector<std::string> operands;
  for (unsigned i = 0; i < here.arity; ++i)
    operands.push_back(spell(node));
  return (stringifyOpcode(here.opcode) + "(" + llvm::join(operands, ", ") + ")")
      .str();
}

static std::string spell(const Term &term) {
  const Node *node = term.nodes;
  return spell(node);
}

namespace {

/// A pattern at one choice of types.
class Instance final : Factory {
public:
  /// Each octal digit of `typing` chooses the next type that is free.
  Instance(mlir::MLIRContext &context, const Rule &rule, unsigned typing)
      : scratch(context), rule(rule), typing(typing) {
    const Node *node = rule.pattern.nodes;
    root = build(node, chooseType());
  }

  bool isValid() {
    return !typing && isConsistent && succeeded(verify(scratch.function));
  }

  enum Outcome { Skipped, Agreed, Differed };
  Outcome check(Samples &samples, std::string &failure);

  unsigned numChoices = 0;

private:
  mlir::Type chooseType() {
    ++numChoices;
    return getType(scratch.b.getContext(),
                   ScalarType(std::exchange(typing, typing / 8) % 8));
  }
  Value build(const Node *&node, mlir::Type type);
  bool needs(Permission any) const {
    return unsigned(rule.needs) & unsigned(any);
  }
  uint64_t choose(Samples &samples, ScalarType type) const;
  bool isAssumedAway(Value value, uint64_t bits) const;
  bool agree(uint64_t expected, uint64_t actual) const;

  Value getConstant(mlir::Type type, uint64_t bits) override {
    return scratch.b.constant(type, bits);
  }
  Value get(Expression op) override {
    Value result = scratch.create(op.opcode, op.type, op.operands);
    isConsistent &=
        succeeded(result.getDefiningOp()->getName().verifyInvariants(
            result.getDefiningOp()));
    return result;
  }

  Scratch scratch;
  const Rule &rule;
  unsigned typing;
  Value root, leaves[maxVariables];
  bool isConsistent = true;
};

} // namespace

Value Instance::build(const Node *&node, mlir::Type type) {
  const Node &here = *node++;
  if (here.kind == Node::Literal)
    return getConstant(type, encodeLiteral(here.literal, getScalarType(type)));
  if (here.kind != Node::Op) {
    Value &leaf = leaves[here.variable];
    if (!leaf)
      leaf = here.kind == Node::Constant ? getConstant(type, 0)
                                         : scratch.b.undef(type);
    isConsistent &= leaf.getType() == type;
    return leaf;
  }

  mlir::Type source = isComparison(here.opcode) || isConversion(here.opcode)
                          ? chooseType()
                          : type;
  llvm::SmallVector<Value> operands;
  for (unsigned i = 0; i < here.arity; ++i)
    operands.push_back(build(node, !i && here.opcode == Opcode::Select
                                       ? scratch.b.getI1Type()
                                       : source));
  return scratch.create(here.opcode, type, operands);
}

/// A rearranged expression is compared only on numbers that it cannot overflow.
uint64_t Instance::choose(Samples &samples, ScalarType type) const {
  if (!needs(Permission::Rearrange) || !isFloat(type))
    return samples.any(type);
  const double specials[] = {0, -0.0, INFINITY, -INFINITY, NAN};
  return samples.below(4)
             ? samples.tame(type)
             : encodeFloat(specials[samples.below(std::size(specials))], type);
}

bool Instance::isAssumedAway(Value value, uint64_t bits) const {
  ScalarType type = getScalarType(value.getType());
  double x = isFloat(type) ? decodeFloat(bits, type) : 0;
  return (std::isnan(x) && needs(Permission::NoNaN)) ||
         (std::isinf(x) && needs(Permission::NoInf)) ||
         (x == 0 && std::signbit(x) && needs(Permission::NoSignedZero) &&
          needs(Permission::Rearrange));
}

bool Instance::agree(uint64_t expected, uint64_t actual) const {
  ScalarType type = getScalarType(root.getType());
  if (expected == actual || !isFloat(type))
    return expected == actual;
  double x = decodeFloat(expected, type), y = decodeFloat(actual, type);
  if (x == y)
    return needs(Permission::NoSignedZero);
  if (!needs(Permission::Rearrange) || !std::isfinite(x))
    return std::isnan(x) && std::isnan(y);
  return std::abs(x - y) <=
         (type == ScalarType::F16 ? 1e-2 : 1e-5) * (1 + std::abs(x));
}

Instance::Outcome Instance::check(Samples &samples, std::string &failure) {
  FloatControls controls = FloatControls::None;
  if (!samples.below(4))
    controls = FloatControls::Flush16 | FloatControls::Flush32;

  Ranges ranges(scratch.function);
  llvm::DenseMap<Value, uint64_t> known;
  for (Value leaf : leaves) {
    if (!leaf)
      continue;
    ScalarType type = getScalarType(leaf.getType());
    uint64_t bits = choose(samples, type);
    if (auto constant = leaf.getDefiningOp<ConstantOp>())
      constant.setBits(bits);
    ranges.assume(leaf, Range::exactly(bits));
    known[leaf] = bits;
  }
  uint64_t expected = run(root, known, controls);
  for (auto [value, bits] : known)
    if (isAssumedAway(value, bits))
      return Skipped;

  AluOp op(root.getDefiningOp());
  Value replacement = Rewriter(*this, ranges, controls)
                          .apply(rule, {op.getOpcode(), AluFlags::None,
                                        op.getType(), op->getOperands()});
  if (!replacement)
    return Skipped;
  uint64_t actual = run(replacement, known, controls);
  bool isRight = isConsistent && replacement.getType() == root.getType() &&
                 agree(expected, actual);
  if (!isRight) {
    llvm::raw_string_ostream out(failure);
    out << llvm::formatv("gives {0:x} for {1:x} on", actual, expected);
    for (Value leaf : leaves)
      if (leaf)
        out << llvm::formatv(" {0:x}:{1}", known[leaf], leaf.getType());
  }
  while (scratch.end->getPrevNode() != op)
    scratch.end->getPrevNode()->erase();
  return isRight ? Agreed : Differed;
}

/// What is wrong with `rule`; empty if nothing is.
static std::string findFault(mlir::MLIRContext &context, const Rule &rule) {
  constexpr unsigned wantedHits = 150, maxTries = 3000;
  mlir::ScopedDiagnosticHandler silence(&context, [](mlir::Diagnostic &) {});
  Samples samples;
  bool hasApplied = false;
  unsigned numTypings = 1 << 3 * Instance(context, rule, 0).numChoices;
  for (unsigned typing = 0; typing < numTypings; ++typing) {
    Instance instance(context, rule, typing);
    if (!instance.isValid())
      continue;
    std::string failure;
    for (unsigned tries = 0, hits = 0; tries < maxTries && hits < wantedHits;
         ++tries) {
      Instance::Outcome outcome = instance.check(samples, failure);
      if (outcome == Instance::Differed)
        return failure;
      hits += outcome == Instance::Agreed;
      hasApplied |= hits > 0;
    }
  }
  return hasApplied ? "" : "never applies";
}

TEST(Rules, AgreeWithTheEvaluators) {
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  for (const Rule &rule : getRules())
    EXPECT_EQ(findFault(context, rule), "")
        << spell(rule.pattern) << " -> " << spell(rule.replacement);
}

TEST(Rules, FaultyOnesAreCaught) {
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  constexpr Term a = Node{.kind = Node::Variable};
  constexpr Function fadd{Opcode::FAdd}, ishl{Opcode::IShl}, ushr{Opcode::UShr};
  constexpr Function fmul{Opcode::FMul}, fneg{Opcode::FNeg};
  auto isCaught = [&](Permission needs, Term pattern, Term replacement) {
    return !findFault(context, {needs, pattern, replacement}).empty();
  };
  using enum Permission;
  // Wrong only for -0.0, a denormal, an infinity, and a set top bit.
  EXPECT_TRUE(isCaught(Unflushed, fadd(a, 0), a));
  EXPECT_TRUE(isCaught(None, fneg(fneg(a)), a));
  EXPECT_TRUE(isCaught(NoSignedZero, fmul(a, 0), 0));
  EXPECT_TRUE(isCaught(None, ushr(ishl(a, 1), 1), a));
  EXPECT_TRUE(isCaught(Fast, fadd(a, 1), a));
  EXPECT_FALSE(isCaught(Unflushed | NoSignedZero, fadd(a, 0), a));
}

TEST(Rules, LeaveComparisonsTheirMeaningForNaN) {
  for (const Rule &rule : getRules()) {
    llvm::ArrayRef<Node> pattern(rule.pattern.nodes, rule.pattern.size);
    if (llvm::any_of(pattern, [](Node n) { return isComparison(n.opcode); }))
      EXPECT_FALSE(unsigned(rule.needs) & unsigned(Permission::NoNaN))
          << spell(rule.pattern);
  }
}
