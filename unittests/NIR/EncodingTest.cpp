//===- EncodingTest.cpp - The prover's ops against the evaluator's --------===//
//
// A proof is worth no more than the agreement of these two.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Prover/Samples.h"
#include "Dialect/NIR/Prover/Z3Solver.h"
#include "Dialect/NIR/Rules/Parser.h"

#include "gtest/gtest.h"

using namespace nir;
using namespace nir::rules;

/// Compares the op at the root of the rule's pattern. Returns false if the
/// encoding leaves it unknown.
static bool compare(const Rule &rule, Samples &samples) {
  constexpr unsigned samplesForEachMode = 40;
  Z3Solver solver;
  Opcode opcode = rule.pattern->opcode;
  for (const Typing &typing : getTypings(rule)) {
    llvm::SmallVector<ScalarType> types;
    for (const Node &operand : getNodes(rule.pattern).drop_front())
      types.push_back(typing[operand.slot]);
    for (Mode mode : getModes(rule, typing)) {
      AluSignature op{opcode, typing[rule.pattern->slot], types[0],
                      AluFlags::None, mode.controls};
      std::vector<llvm::SmallVector<uint64_t, 4>> inputs(samplesForEachMode);
      for (auto &operands : inputs)
        for (ScalarType type : types)
          operands.push_back(samples.any(type));
      for (bool asPolynomial : {false, true}) {
        if (mode.roundsTwice ||
            (asPolynomial && opcode != Opcode::IShl && opcode != Opcode::IEq))
          continue;
        std::vector<uint64_t> results =
            solver.compute(op, types, inputs, asPolynomial);
        if (results.empty())
          return false;
        for (auto [operands, result] : llvm::zip_equal(inputs, results))
          EXPECT_EQ(result, evaluate(op, operands))
              << spell(rule, rule.pattern) << " of "
              << testing::PrintToString(operands) << " to "
              << spell(op.result).str() << " from " << spell(op.source).str()
              << " with the controls " << unsigned(op.controls);
      }
    }
  }
  return true;
}

TEST(Encoding, AgreesWithTheEvaluator) {
  Samples samples;
  llvm::SmallVector<llvm::StringRef> unknown;
  for (unsigned opcode = 0; opcode < numAluOpcodes; ++opcode) {
    llvm::StringRef name = stringifyOpcode(Opcode(opcode));
    RuleList list;
    for (const char *operands :
         {"(a)", "(a, b)", "(a, b, c)", "(a, b, c, d)"}) {
      std::string term = name.str() + operands;
      consumeError(parseRules(term + " => " + term + ";", "test", list));
    }
    ASSERT_EQ(list.rules.size(), 1u);
    if (!compare(list.rules[0], samples))
      unknown.push_back(name);
  }
  // docs/rules.md lists these.
  llvm::sort(unknown);
  EXPECT_EQ(llvm::join(unknown, " "), "fcos fexp2 flog2 fpow frexp_exp "
                                      "frexp_sig fround_even frsq fsin ldexp");
}
