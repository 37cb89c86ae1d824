//===- Verdict.cpp - Prove a rule, test it, or refute it ------------------===//

#include "Dialect/NIR/Prover/Verdict.h"

#include "Dialect/NIR/Prover/Samples.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace nir;
using namespace nir::rules;

/// The samples to draw for a claim: before the solver has it, and if the solver
/// cannot decide it.
constexpr unsigned fewSamples = 200, manySamples = 5000;

namespace {

class Judge {
public:
  Judge(const Rule &rule, Solver *solver) : rule(rule), solver(solver) {}

  Verdict run();

private:
  struct Case {
    Typing typing;
    Mode mode;
    Claim claim;
  };

  /// Each returns whether it found a counterexample.
  bool refutes(const Case &each, ArrayRef<uint64_t> variables);
  bool test(const Case &each, unsigned count);
  bool findUse(ArrayRef<Case> cases);

  uint64_t choose(ScalarType type);
  std::string describe(const Typing &typing) const;

  const Rule &rule;
  Solver *solver;
  Samples samples;
  /// How many of the inputs tried were ones that the rule applies to.
  unsigned numUses = 0;
  std::string counterexample;
};

} // namespace

static std::string describeValue(uint64_t bits, ScalarType type) {
  if (type == ScalarType::I1)
    return utostr(bits);
  std::string number;
  if (isFloat(type))
    raw_string_ostream(number) << format(
        "%.*g", type == ScalarType::F64 ? 17 : 9, decodeFloat(bits, type));
  else
    number = itostr(SignExtend64(bits, getBitWidth(type)));
  return formatv("{0} ({1:x})", number, bits);
}

static std::string describeMode(Mode mode) {
  std::string text;
  for (unsigned step = 0; step < 3; ++step) {
    if (unsigned(mode.controls) & unsigned(FloatControls::Flush16) << step)
      text += formatv("  where f{0} denormals are flushed\n", 16 << step);
    if (unsigned(mode.controls) & unsigned(FloatControls::Rtz16) << step)
      text += formatv("  where f{0} rounds toward zero\n", 16 << step);
  }
  return text + (mode.roundsTwice ? "  where ffma rounds its product\n" : "");
}

/// Whether a few roundings could account for the difference.
static bool isClose(uint64_t expected, uint64_t actual, ScalarType type) {
  if (!isFloat(type))
    return false;
  double x = decodeFloat(expected, type), y = decodeFloat(actual, type);
  return x != y && std::isfinite(x) &&
         std::abs(x - y) <=
             (type == ScalarType::F16 ? 1e-2 : 1e-5) * (1 + std::abs(x));
}

bool Judge::refutes(const Case &each, ArrayRef<uint64_t> variables) {
  const Claim &claim = each.claim;
  std::vector<uint64_t> values = claim.run(variables);
  if (!values[claim.applies])
    return false;
  ++numUses;
  ScalarType type = claim.getType(claim.pattern);
  uint64_t before = values[claim.pattern], after = values[claim.replacement];
  bool isUnspecified = values[claim.becomesUnspecified];
  if (!isUnspecified && (!values[claim.differs] ||
                         (rearranges(rule) && isClose(before, after, type))))
    return false;
  for (auto [index, bits] : enumerate(variables))
    counterexample += formatv("  {0}:{1} = {2}\n", spellVariable(rule, index),
                              spell(claim.getType(index)),
                              describeValue(bits, claim.getType(index)));
  counterexample +=
      formatv("{0}  the pattern gives {1}, but the replacement {2}\n",
              describeMode(each.mode), describeValue(before, type),
              isUnspecified ? "is unspecified" : describeValue(after, type));
  return true;
}

/// A rearranged expression is compared only on numbers that it cannot overflow.
uint64_t Judge::choose(ScalarType type) {
  if (!rearranges(rule) || !isFloat(type))
    return samples.any(type);
  const double specials[] = {0, -0.0, INFINITY, -INFINITY, NAN};
  return samples.below(4)
             ? samples.tame(type)
             : encodeFloat(specials[samples.below(std::size(specials))], type);
}

bool Judge::test(const Case &each, unsigned count) {
  SmallVector<uint64_t, maxVariables> variables(each.claim.numVariables);
  for (unsigned i = 0; i < count; ++i) {
    for (auto [index, bits] : enumerate(variables))
      bits = choose(each.claim.getType(index));
    if (refutes(each, variables))
      return true;
  }
  return false;
}

/// A rule whose condition cannot hold is true, but hardly what was meant.
bool Judge::findUse(ArrayRef<Case> cases) {
  for (const Case &each : cases)
    if (solver && !numUses)
      if (Answer answer = solver->proveUnused(each.claim);
          answer.kind == Answer::Fails && refutes(each, answer.variables))
        return true;
  return false;
}

std::string Judge::describe(const Typing &typing) const {
  SmallVector<StringRef> open;
  for (unsigned slot = 0; slot < rule.numSlots; ++slot)
    if (rule.slots[slot] != only(ScalarType::I1))
      open.push_back(spell(typing[slot]));
  return open.empty() ? "i1" : join(open, "/");
}

Verdict Judge::run() {
  std::vector<Case> cases;
  std::vector<Typing> typings = getTypings(rule);
  for (const Typing &typing : typings)
    for (Mode mode : getModes(rule, typing))
      cases.push_back({typing, mode, Claim(rule, typing, mode)});
  for (const Case &each : cases)
    if (test(each, fewSamples))
      return {Verdict::Wrong, counterexample};

  // Once one mode of a typing is beyond the solver, the others are only tested.
  // The first typing is the narrowest, so if that is beyond it, all are.
  SmallVector<Typing> unproved;
  for (const Case &each : cases) {
    Answer answer;
    if (solver && !rearranges(rule) && !is_contained(unproved, each.typing) &&
        !is_contained(unproved, typings[0]))
      answer = solver->prove(each.claim);
    if (answer.kind == Answer::Holds)
      continue;
    if ((answer.kind == Answer::Fails && refutes(each, answer.variables)) ||
        test(each, manySamples))
      return {Verdict::Wrong, counterexample};
    if (!is_contained(unproved, each.typing))
      unproved.push_back(each.typing);
  }
  if (findUse(cases))
    return {Verdict::Wrong, counterexample};
  if (!numUses)
    return {Verdict::Wrong, "  no input was found to which it applies\n"};
  if (unproved.empty())
    return {Verdict::Proved};

  SmallVector<std::string> names[2];
  for (const Typing &typing : typings)
    names[is_contained(unproved, typing)].push_back(describe(typing));
  std::string details;
  if (!names[0].empty())
    details = "  proved for " + join(names[0], ", ") + "\n";
  details += formatv("  only tested for {0}: {1}\n", join(names[1], ", "),
                     rearranges(rule) ? "it may change roundings"
                                      : "the solver could not decide");
  return {Verdict::Tested, details};
}

Verdict rules::judge(const Rule &rule, Solver *solver) {
  return Judge(rule, solver).run();
}
