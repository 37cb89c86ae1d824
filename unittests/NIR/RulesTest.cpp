//===- RulesTest.cpp - The rules, and the code that applies them ----------===//
//
// The prover judges claims and never sees an op. So here each pattern is built
// at each of its typings and rewritten by the code that the optimizer uses. The
// ops must verify, and compute what the claim does.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Prover/Verdict.h"
#include "Dialect/NIR/Rules/Rewriter.h"
#include "Samples.h"
#include "mlir/IR/Verifier.h"

#include "gtest/gtest.h"

using namespace nir;
using namespace nir::rules;
using namespace nir::test;
using mlir::Value;

namespace {

/// A pattern at one typing.
class Instance final : Factory {
public:
  Instance(mlir::MLIRContext &context, const Rule &rule, const Typing &typing)
      : scratch(context), rule(rule), typing(typing), claim(rule, typing, {}) {
    root = build(rule.pattern);
  }

  bool isValid() { return succeeded(verify(scratch.function)); }
  /// Returns whether the rule applied.
  bool check(Samples &samples);

private:
  Value build(const Node *node);
  Value getConstant(mlir::Type type, uint64_t bits) override {
    return scratch.b.constant(type, bits);
  }
  Value get(Expression op) override {
    return scratch.create(op.opcode, op.type, op.operands);
  }

  Scratch scratch;
  const Rule &rule;
  Typing typing;
  Claim claim;
  Value root, leaves[maxVariables];
};

} // namespace

Value Instance::build(const Node *node) {
  mlir::Type type = getType(scratch.b.getContext(), typing[node->slot]);
  if (node->isVariable()) {
    Value &leaf = leaves[node->index];
    if (!leaf)
      leaf = node->kind == Node::Constant ? getConstant(type, 0)
                                          : scratch.b.undef(type);
    return leaf;
  }
  if (node->kind != Node::Op)
    return getConstant(type, getBits(*node, typing));
  llvm::SmallVector<Value> operands;
  for (const Node *next = node + 1; operands.size() < node->arity;
       next = skip(next))
    operands.push_back(build(next));
  return scratch.create(node->opcode, type, operands);
}

bool Instance::check(Samples &samples) {
  Ranges ranges(scratch.function);
  llvm::DenseMap<Value, uint64_t> known;
  llvm::SmallVector<uint64_t> variables;
  for (Value leaf : llvm::ArrayRef(leaves, claim.numVariables)) {
    uint64_t bits = samples.any(getScalarType(leaf.getType()));
    if (auto constant = leaf.getDefiningOp<ConstantOp>())
      constant.setBits(bits);
    ranges.assume(leaf, Range::exactly(bits));
    variables.push_back(known[leaf] = bits);
  }
  std::vector<uint64_t> values = claim.run(variables);
  EXPECT_EQ(run(root, known), values[claim.pattern]);

  AluOp op(root.getDefiningOp());
  Value replacement =
      Rewriter(op.getContext(), *this, ranges, FloatControls::None)
          .apply(
              op,
              {op.getOpcode(), AluFlags::None, op.getType(), op->getOperands()},
              {&rule},
              rule.time == Rule::Late ? Phase::Late : Phase::Unlowered);
  if (!replacement) {
    EXPECT_FALSE(values[claim.applies]);
    return false;
  }
  EXPECT_EQ(replacement.getType(), root.getType());
  EXPECT_TRUE(isValid());
  // Otherwise the rule may have matched with its operands exchanged.
  if (values[claim.applies])
    EXPECT_EQ(run(replacement, known), values[claim.replacement]);
  while (scratch.end->getPrevNode() != op)
    scratch.end->getPrevNode()->erase();
  return true;
}

static void checkInstances(llvm::ArrayRef<Rule> rules) {
  constexpr unsigned wantedHits = 10, maxTries = 3000;
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  Samples samples;
  for (const Rule &rule : rules) {
    SCOPED_TRACE(spell(rule, rule.pattern));
    for (const Typing &typing : getTypings(rule)) {
      Instance instance(context, rule, typing);
      ASSERT_TRUE(instance.isValid());
      unsigned hits = 0;
      for (unsigned tries = 0; tries < maxTries && hits < wantedHits; ++tries)
        hits += instance.check(samples);
      EXPECT_GT(hits, 0u);
    }
  }
}

TEST(Rules, BuildWhatTheirClaimsCompute) { checkInstances(getBuiltinRules()); }

TEST(Rules, KnowTheTypesOfEveryOp) {
  RuleList list;
  for (unsigned opcode = 0; opcode < numAluOpcodes; ++opcode) {
    unsigned numAccepted = 0;
    for (const char *operands :
         {"(a)", "(a, b)", "(a, b, c)", "(a, b, c, d)"}) {
      std::string term = stringifyOpcode(Opcode(opcode)).str() + operands;
      numAccepted +=
          !errorToBool(parseRules(term + " => " + term + ";", "test", list));
    }
    EXPECT_EQ(numAccepted, 1u) << stringifyOpcode(Opcode(opcode)).str();
  }
  checkInstances(list.rules);
}

// This holds the table to account in a build without Z3 too.
TEST(Rules, AgreeWithTheEvaluator) {
  for (const Rule &rule : getBuiltinRules()) {
    Verdict verdict = judge(rule, /*solver=*/nullptr);
    EXPECT_EQ(verdict.kind, Verdict::Tested) << rule.place << verdict.details;
  }
}
