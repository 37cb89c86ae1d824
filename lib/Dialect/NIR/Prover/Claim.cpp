//===- Claim.cpp - What a rule asserts, as a program ----------------------===//

#include "Dialect/NIR/Prover/Claim.h"

#include <cmath>

using namespace llvm;
using namespace nir;
using namespace nir::rules;
using enum Opcode;

static bool needs(const Rule &rule, Permission any) {
  return unsigned(rule.needs) & unsigned(any);
}

std::vector<Mode> rules::getModes(const Rule &rule, const Typing &typing) {
  unsigned choices = 0;
  bool hasFFma = false;
  auto offer = [&](FloatControls for16, ScalarType type) {
    if (isFloat(type))
      choices |= unsigned(for16) << Log2_32(getBitWidth(type) / 16);
  };
  for (const Node *term : {rule.pattern, rule.replacement})
    for (const Node &node : getNodes(term)) {
      if (!needs(rule, Permission::Unflushed))
        offer(FloatControls::Flush16, typing[node.slot]);
      if (!rearranges(rule) &&
          is_contained({FAdd, FMul, FFma, FFmaFused, I2F, U2F, F2F, Ldexp},
                       node.opcode))
        offer(FloatControls::Rtz16, typing[node.slot]);
      hasFFma |= node.opcode == FFma;
    }
  std::vector<Mode> modes;
  unsigned subset = 0;
  do {
    modes.push_back({FloatControls(subset)});
    if (hasFFma)
      modes.push_back({FloatControls(subset), /*roundsTwice=*/true});
    subset = (subset - choices) & choices;
  } while (subset);
  return modes;
}

namespace {

/// The steps that give a subterm's value, and whether that is unspecified.
struct Result {
  unsigned value, isUnspecified;
};

class ClaimBuilder {
public:
  ClaimBuilder(Claim &claim, const Rule &rule, const Typing &typing)
      : claim(claim), rule(rule), typing(typing) {}

  void build(Mode mode);

private:
  unsigned add(Claim::Step step) {
    claim.steps.push_back(std::move(step));
    return claim.steps.size() - 1;
  }
  unsigned constant(ScalarType type, uint64_t bits) {
    return add({{Constant, type, type}, {}, bits});
  }
  /// A number of the same type as the step `like`.
  unsigned number(unsigned like, double value) {
    ScalarType type = claim.getType(like);
    return constant(type,
                    isFloat(type) ? encodeFloat(value, type) : uint64_t(value));
  }
  unsigned op(Opcode opcode, ScalarType result, ArrayRef<unsigned> x,
              FloatControls controls = FloatControls::None) {
    return add({{opcode, result, claim.getType(x[0]), AluFlags::None, controls},
                SmallVector<unsigned, 4>(x)});
  }
  /// An op whose type follows from its operands.
  unsigned op(Opcode opcode, ArrayRef<unsigned> x) {
    return op(opcode,
              isComparison(opcode) ? ScalarType::I1 : claim.getType(x.back()),
              x);
  }
  unsigned isNaN(unsigned x) { return op(FNe, {x, x}); }
  unsigned isInfinite(unsigned x) {
    return op(FEq, {op(FAbs, {x}), number(x, INFINITY)});
  }
  unsigned haveSameBits(unsigned x, unsigned y);

  Result visit(const Node *node, Mode mode);
  unsigned isUnspecified(const Node &node, ArrayRef<unsigned> x);
  void assumeAway(unsigned value);

  Claim &claim;
  const Rule &rule;
  const Typing &typing;
  unsigned never = 0;
  bool isInPattern = true;
};

} // namespace

unsigned ClaimBuilder::haveSameBits(unsigned x, unsigned y) {
  ScalarType type = claim.getType(x);
  if (!isFloat(type))
    return op(IEq, {x, y});
  auto bits = ScalarType(unsigned(type) - unsigned(ScalarType::F16) +
                         unsigned(ScalarType::I16));
  return op(IEq, {op(Bitcast, bits, {x}), op(Bitcast, bits, {y})});
}

/// Where AluOps.td leaves the result to the target.
unsigned ClaimBuilder::isUnspecified(const Node &node, ArrayRef<unsigned> x) {
  unsigned width = getBitWidth(typing[node.slot]);
  switch (node.opcode) {
  case IDiv:
  case UDiv:
  case IRem:
  case IMod:
  case UMod:
    return op(IEq, {x[1], number(x[1], 0)});
  case UBfe:
  case IBfe:
  case Bfi: {
    unsigned offset = x[x.size() - 2], count = x.back();
    return op(ULt, {number(count, width), op(UAddSat, {offset, count})});
  }
  case F2I:
  case F2U: {
    double limit = std::ldexp(1.0, int(width) - (node.opcode == F2I));
    unsigned whole = op(FTrunc, {x[0]});
    unsigned fits = op(
        IAnd, {op(FGe, {whole, number(whole, node.opcode == F2I ? -limit : 0)}),
               op(FLt, {whole, number(whole, limit)})});
    return op(IOr, {op(INot, {fits}), isInfinite(x[0])});
  }
  default:
    return never;
  }
}

void ClaimBuilder::assumeAway(unsigned value) {
  auto exclude = [&](unsigned test) {
    claim.applies = op(IAnd, {claim.applies, op(INot, {test})});
  };
  if (needs(rule, Permission::NoNaN))
    exclude(isNaN(value));
  if (needs(rule, Permission::NoInf))
    exclude(isInfinite(value));
  // The sign of a zero can decide that of an infinity.
  if (needs(rule, Permission::NoSignedZero) && rearranges(rule))
    exclude(haveSameBits(value, number(value, -0.0)));
}

Result ClaimBuilder::visit(const Node *node, Mode mode) {
  ScalarType type = typing[node->slot];
  Result result{node->index, never};
  if (node->kind == Node::IsNumber) {
    result.value = op(INot, {isNaN(node->index)});
  } else if (node->kind == Node::Op) {
    SmallVector<unsigned, 4> x, doubts;
    for (const Node *next = node + 1; x.size() < node->arity;
         next = skip(next)) {
      Result operand = visit(next, mode);
      x.push_back(operand.value);
      doubts.push_back(operand.isUnspecified);
    }
    std::optional<Opcode> opcode =
        getResized(node->opcode, claim.getType(x[0]), type);
    if (opcode == FFma && mode.roundsTwice)
      result.value =
          op(FAdd, type, {op(FMul, type, {x[0], x[1]}, mode.controls), x[2]},
             mode.controls);
    else
      result.value = opcode ? op(*opcode, type, x, mode.controls) : x[0];

    if (opcode == Select)
      doubts = {doubts[0], op(Select, {x[0], doubts[1], doubts[2]})};
    // The evaluator decides an op on constants, and no target does.
    if (!isConstant(node))
      doubts.push_back(isUnspecified(*node, x));
    for (unsigned doubt : doubts)
      if (doubt != never)
        result.isUnspecified = op(IOr, {result.isUnspecified, doubt});
  } else if (!node->isVariable()) {
    result.value = constant(type, getBits(*node, typing));
  }
  if (isInPattern && isFloat(type))
    assumeAway(result.value);
  return result;
}

void ClaimBuilder::build(Mode mode) {
  for (const Node &node : getNodes(rule.pattern))
    if (node.isVariable() && node.index == claim.numVariables)
      claim.numVariables = constant(typing[node.slot], 0) + 1;
  never = constant(ScalarType::I1, 0);
  claim.applies = constant(ScalarType::I1, 1);

  Result before = visit(rule.pattern, mode);
  isInPattern = false;
  Result after = visit(rule.replacement, mode);
  if (rule.condition)
    claim.applies = op(IAnd, {claim.applies, visit(rule.condition, {}).value});

  unsigned x = claim.pattern = before.value,
           y = claim.replacement = after.value;
  unsigned agree = haveSameBits(x, y);
  if (isFloat(claim.getType(x))) {
    agree = op(IOr, {agree, op(IAnd, {isNaN(x), isNaN(y)})});
    if (needs(rule, Permission::NoSignedZero))
      agree = op(IOr, {agree, op(FEq, {x, y})});
  }
  claim.differs = op(INot, {agree});
  claim.becomesUnspecified =
      op(IAnd, {after.isUnspecified, op(INot, {before.isUnspecified})});
}

Claim::Claim(const Rule &rule, const Typing &typing, Mode mode) {
  ClaimBuilder(*this, rule, typing).build(mode);
}

std::vector<uint64_t> Claim::run(ArrayRef<uint64_t> variables) const {
  std::vector<uint64_t> values = variables;
  values.reserve(steps.size());
  for (const Step &step : drop_begin(steps, numVariables)) {
    SmallVector<uint64_t, 4> operands;
    for (unsigned operand : step.operands)
      operands.push_back(values[operand]);
    values.push_back(operands.empty() ? step.bits
                                      : evaluate(step.op, operands));
  }
  return values;
}
