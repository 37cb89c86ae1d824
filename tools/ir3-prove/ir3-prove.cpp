//===- ir3-prove.cpp - What `ir3-opt --prove-rules` runs ------------------===//
//
// It is a program of its own so that no other has to load Z3.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Prover/Z3Solver.h"
#include "Dialect/NIR/Rules/Parser.h"
#include "Support/Files.h"
#include "Support/Tool.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/InitLLVM.h"

using namespace llvm;
using namespace nir::rules;

static Error readRules(ArrayRef<std::string> paths, RuleList &list) {
  for (StringRef path : paths) {
    Expected<std::string> text = ir3::readText(path);
    if (!text)
      return text.takeError();
    size_t known = list.rules.size();
    if (Error error = parseRules(*text, ir3::getDisplayName(path), list))
      return error;
    if (list.rules.size() == known)
      return createStringError(ir3::getDisplayName(path) + " has no rules");
  }
  return Error::success();
}

static void print(const Rule &rule, const Verdict &verdict) {
  constexpr StringLiteral words[] = {"proved", "tested", "wrong"};
  outs() << ir3::toOneLine(rule.place) << ": " << words[verdict.kind] << ": ";
  if (StringRef(rule.name) != rule.place)
    outs() << rule.name << ": ";
  outs() << spell(rule, rule.pattern) << " => "
         << spell(rule, rule.replacement);
  if (rule.condition)
    outs() << " if " << spell(rule, rule.condition);
  if (rule.needs != nir::Permission::None)
    outs() << " needs " << spell(rule.needs);
  outs() << "\n" << verdict.details;
  outs().flush();
}

int main(int argc, char **argv) {
  InitLLVM init(argc, argv);
  cl::OptionCategory category("Prover options");
  cl::list<std::string> paths(cl::Positional, cl::OneOrMore,
                              cl::desc("<files of rules>"), cl::cat(category));
  cl::opt<unsigned> effort("effort", cl::init(1), cl::value_desc("N"),
                           cl::desc("Let the solver work N times as long"),
                           cl::cat(category));
  cl::HideUnrelatedOptions(category);
  ir3::prepareTool();
  cl::ParseCommandLineOptions(argc, argv, "Proves algebraic rules");

  RuleList list;
  // To Z3, a limit of zero is none.
  if (Error error = effort ? readRules(paths, list)
                           : createStringError("the effort must be at least 1"))
    return ir3::reportError("ir3-prove", std::move(error));

  // By whether a rule needs permissions, and then by verdict.
  unsigned counts[2][3] = {};
  Verdict::Kind worst = Verdict::Proved;
  for (const Rule &rule : list.rules) {
    Z3Solver solver(effort);
    Verdict verdict = judge(rule, &solver);
    print(rule, verdict);
    ++counts[rule.needs != nir::Permission::None][verdict.kind];
    worst = std::max(worst, verdict.kind);
  }
  constexpr StringLiteral kinds[] = {"exact", "with permissions"};
  for (auto [kind, row] : zip(kinds, counts))
    outs() << formatv("{0}: {1} proved, {2} tested, {3} wrong\n", kind, row[0],
                      row[1], row[2]);
  return worst == Verdict::Proved ? 0 : worst == Verdict::Tested ? 2 : 3;
}
