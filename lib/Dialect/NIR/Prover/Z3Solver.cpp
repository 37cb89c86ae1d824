//===- Z3Solver.cpp - Decide claims with Z3 -------------------------------===//
//
// A claim holds if no values of its variables are a counterexample. Turning a
// 64-bit product into gates is seldom the way to show that, so cheaper ways go
// first:
//
// 1. Multiply out, which settles identities such as a * b + a * c.
// 2. Leave the hard cores unknown, which settles rules that only move them.
// 3. If the condition makes a divisor a power of two, or keeps the count of a
//    64-bit shift below 64, take each such value in turn.
// 4. Turn everything into gates.
//
// The idea of proving peepholes this way is from Alive (Lopes et al., 2015).
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Prover/Z3Solver.h"

#include "Encoder.h"

using namespace nir;
using namespace nir::rules;
using llvm::ArrayRef;
using z3::expr;
using Style = Encoder::Style;

/// Z3's steps for one question at an effort of 1.
constexpr unsigned stepsPerEffort = 10'000'000;

namespace {

/// A claim in one style.
struct Formula {
  Formula(z3::context &context, const Claim &claim, Style style);

  expr holds(unsigned step) const { return values[step] == 1; }
  expr isRefuted() const {
    return encoder.getAxioms() && holds(claim.applies) &&
           (holds(claim.differs) || holds(claim.becomesUnspecified));
  }

  const Claim &claim;
  Encoder encoder;
  std::vector<expr> values;
};

} // namespace

static expr getVariable(z3::context &context, size_t index, ScalarType type) {
  return context.bv_const(("x" + llvm::utostr(index)).c_str(),
                          getBitWidth(type));
}

Formula::Formula(z3::context &context, const Claim &claim, Style style)
    : claim(claim), encoder(context, style) {
  for (auto [index, step] : llvm::enumerate(claim.steps)) {
    std::vector<expr> operands;
    for (unsigned operand : step.operands)
      operands.push_back(values[operand]);
    if (index < claim.numVariables)
      values.push_back(getVariable(context, index, step.op.result));
    else if (operands.empty())
      values.push_back(context.bv_val(step.bits, getBitWidth(step.op.result)));
    else
      values.push_back(encoder.encode(step.op, operands));
  }
}

class Z3Solver::Impl {
public:
  explicit Impl(unsigned effort);

  /// Whether `formula` is false whatever its variables. If it is not, the
  /// answer has values of `wanted` that make it true.
  Answer refute(const expr &formula, ArrayRef<expr> wanted = {});
  Answer refute(const Formula &formula, const expr &part) {
    return refute(
        part, ArrayRef(formula.values).take_front(formula.claim.numVariables));
  }

  bool multipliesOut(const Claim &claim);
  Answer split(const Formula &formula, const expr &variable,
               uint64_t (*getChoice)(unsigned));

  z3::context context;

private:
  z3::tactic tactic;
  unsigned steps;
};

Z3Solver::Impl::Impl(unsigned effort)
    : tactic(z3::tactic(context, "simplify") & z3::tactic(context, "fpa2bv") &
             z3::tactic(context, "qfbv")),
      steps(llvm::SaturatingMultiply(stepsPerEffort, effort)) {
  // The bits of a NaN are never asked for. Z3 would else keep a function for
  // them, which gates cannot express.
  z3::set_param("rewriter.hi_fp_unspecified", true);
}

Answer Z3Solver::Impl::refute(const expr &formula, ArrayRef<expr> wanted) {
  z3::solver solver = tactic.mk_solver();
  solver.set("rlimit", steps);
  solver.add(formula);
  z3::check_result result = solver.check();
  if (result != z3::sat)
    return {result == z3::unsat ? Answer::Holds : Answer::Unknown};
  Answer answer{Answer::Fails};
  z3::model model = solver.get_model();
  for (const expr &each : wanted)
    answer.variables.push_back(
        model.eval(each, /*model_completion=*/true).get_numeral_uint64());
  return answer;
}

bool Z3Solver::Impl::multipliesOut(const Claim &claim) {
  z3::params options(context);
  options.set("som", true);
  options.set("max_steps", 100'000u);
  // Z3 gives nothing if it runs out of steps.
  expr formula = Formula(context, claim, Style::Polynomial).isRefuted();
  Z3_ast simplest = Z3_simplify_ex(context, formula, options);
  return simplest && Z3_get_bool_value(context, simplest) == Z3_L_FALSE;
}

/// The first variable that is the second operand of one of `opcodes`.
static std::optional<expr> findOperand(const Formula &formula,
                                       ArrayRef<Opcode> opcodes) {
  for (const Claim::Step &step : formula.claim.steps)
    if (llvm::is_contained(opcodes, step.op.opcode) &&
        step.operands[1] < formula.claim.numVariables)
      return formula.values[step.operands[1]];
  return std::nullopt;
}

/// Takes `variable` to be `getChoice` of each bit's index in turn, if the
/// condition allows it no other value.
Answer Z3Solver::Impl::split(const Formula &formula, const expr &variable,
                             uint64_t (*getChoice)(unsigned)) {
  std::vector<expr> choices;
  expr isOther = formula.holds(formula.claim.applies);
  for (unsigned bit = 0; bit < terms::getWidth(variable); ++bit) {
    choices.push_back(terms::like(variable, getChoice(bit)));
    isOther = isOther && variable != choices.back();
  }
  if (refute(isOther).kind != Answer::Holds)
    return {};
  for (const expr &choice : choices) {
    z3::expr_vector from(context), to(context);
    from.push_back(variable);
    to.push_back(choice);
    expr part = formula.isRefuted().substitute(from, to);
    if (Answer answer = refute(formula, part && variable == choice);
        answer.kind != Answer::Holds)
      return answer;
  }
  return {Answer::Holds};
}

Z3Solver::Z3Solver(unsigned effort) : impl(std::make_unique<Impl>(effort)) {}
Z3Solver::~Z3Solver() = default;

static bool hasAny(const Claim &claim, ArrayRef<Opcode> opcodes) {
  return llvm::any_of(claim.steps, [&](const Claim::Step &step) {
    return llvm::is_contained(opcodes, step.op.opcode);
  });
}

Answer Z3Solver::prove(const Claim &claim) {
  using enum Opcode;
  if (impl->multipliesOut(claim))
    return {Answer::Holds};
  if (hasAny(claim, {IMul,  IMulHigh, UMulHigh,  IMul24, UMul24, IDiv, UDiv,
                     IRem,  IMod,     UMod,      FAdd,   FMul,   FDiv, FRcp,
                     FSqrt, FFma,     FFmaFused, FFract, F2F,    I2F,  U2F}) &&
      impl->refute(Formula(impl->context, claim, Style::Abstract).isRefuted())
              .kind == Answer::Holds)
    return {Answer::Holds};
  Formula formula(impl->context, claim, Style::Precise);
  Answer answer;
  if (auto divisor = findOperand(formula, {IDiv, UDiv, IRem, IMod, UMod}))
    answer = impl->split(formula, *divisor,
                         [](unsigned bit) { return uint64_t(1) << bit; });
  else if (auto count = findOperand(formula, {IShl, IShr, UShr, IBfe, UBfe});
           count && terms::getWidth(*count) == 64)
    answer = impl->split(formula, *count,
                         [](unsigned bit) { return uint64_t(bit); });
  return answer.kind == Answer::Unknown
             ? impl->refute(formula, formula.isRefuted())
             : answer;
}

Answer Z3Solver::proveUnused(const Claim &claim) {
  Formula formula(impl->context, claim, Style::Precise);
  return impl->refute(formula, formula.holds(claim.applies));
}

std::vector<uint64_t>
Z3Solver::compute(const AluSignature &op, ArrayRef<ScalarType> types,
                  ArrayRef<llvm::SmallVector<uint64_t, 4>> inputs,
                  bool asPolynomial) {
  z3::context &context = impl->context;
  std::vector<expr> x;
  for (auto [index, type] : llvm::enumerate(types))
    x.push_back(getVariable(context, index, type));
  Encoder encoder(context, asPolynomial ? Style::Polynomial : Style::Precise);
  expr result = getVariable(context, x.size(), op.result);
  z3::goal goal(context);
  goal.add(result == encoder.encode(op, x));
  if (!encoder.isExact())
    return {};

  // Z3 would compute floats from numbers by other code than proofs rely on, so
  // the numbers go in once the floats have become bits.
  expr equation = z3::tactic(context, "fpa2bv")(goal)[0].as_expr();
  std::vector<uint64_t> results;
  for (ArrayRef<uint64_t> operands : inputs) {
    z3::expr_vector variables(context), numbers(context);
    for (auto [variable, bits] : llvm::zip_equal(x, operands)) {
      variables.push_back(variable);
      numbers.push_back(terms::like(variable, bits));
    }
    expr known = equation.substitute(variables, numbers).simplify();
    if (known.is_eq() && z3::eq(known.arg(0), result) &&
        known.arg(1).is_numeral())
      results.push_back(known.arg(1).get_numeral_uint64());
    else if (Answer answer = impl->refute(known, result);
             answer.kind == Answer::Fails)
      results.push_back(answer.variables[0]);
    else
      return {};
  }
  return results;
}
