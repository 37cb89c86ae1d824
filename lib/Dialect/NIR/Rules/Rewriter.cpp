//===- Rewriter.cpp - Apply the algebraic rules ---------------------------===//
//
// Commutative ops are tried both ways round. A condition is evaluated on
// ranges, and holds only if it must be true.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Rules/Rewriter.h"

#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace nir;
using namespace nir::rules;

/// Built-in rules leave what lies deeper than this for a later run.
constexpr unsigned maxBuiltinDepth = 12;
/// Loaded rules that go this far on one op are taken to loop.
constexpr unsigned maxDepth = 200, maxSteps = 10000;

namespace {

/// Why a rule does not apply. A later one comes closer to applying.
enum class Obstacle : uint8_t {
  Shape,
  Shared,
  Flags,
  Types,
  Permissions,
  Condition,
  Unfolded,
  None
};

/// One attempt to match a pattern, and what then follows from its variables.
class Match {
public:
  /// Bit i of `swaps` exchanges the operands of the i-th commutative op.
  Match(const Rule &rule, unsigned swaps) : rule(rule), swaps(swaps) {}

  Obstacle check(const Expression &root, Ranges &ranges,
                 FloatControls controls);
  std::string explain(Obstacle why, FloatControls controls) const;
  Value build(const Node *node, Factory &factory, MLIRContext *context) const;

  /// How many commutative ops were met.
  unsigned numChoices = 0;
  /// The last node that was compared.
  const Node *reached = nullptr;

private:
  bool matchOp(AluFlags opFlags, auto getOperand);
  bool match(Value value);
  bool bindType(Type type);
  bool chooseTyping();
  Range evaluate(const Node *node, Ranges &ranges, AluFlags opFlags,
                 FloatControls controls) const;
  bool foldsConstants(Ranges &ranges, FloatControls controls) const;

  const Rule &rule;
  unsigned swaps;
  Obstacle obstacle = Obstacle::Shape;
  /// Those of all the ops, merged.
  AluFlags flags = AluFlags::Relaxed;
  Value values[maxVariables];
  Type types[maxSlots];
  Typing typing = {};
};

} // namespace

bool Match::bindType(Type type) {
  Type &bound = types[reached->slot];
  if (bound && bound != type) {
    obstacle = Obstacle::Types;
    return false;
  }
  bound = type;
  return true;
}

bool Match::matchOp(AluFlags opFlags, auto getOperand) {
  if (!isPlain(opFlags)) {
    obstacle = Obstacle::Flags;
    return false;
  }
  flags = mergePrecision(flags, opFlags);
  const Node &op = *reached;
  bool isSwapped = isCommutative(op.opcode) && (swaps >> numChoices++ & 1);
  for (unsigned i = 0; i < op.arity; ++i)
    if (!match(getOperand(i < 2 ? i ^ isSwapped : i)))
      return false;
  return true;
}

bool Match::match(Value value) {
  const Node &node = *++reached;
  if (node.kind == Node::Op) {
    Operation *op = value.getDefiningOp();
    if (!op || getOpcode(op) != node.opcode)
      return false;
    if (node.isUsedOnce && value.hasNUsesOrMore(2)) {
      obstacle = Obstacle::Shared;
      return false;
    }
    return bindType(value.getType()) &&
           matchOp(AluOp(op).getFlags(),
                   [op](unsigned i) { return op->getOperand(i); });
  }
  if (node.kind != Node::Variable) {
    std::optional<uint64_t> bits = getConstantBits(value);
    if (!bits)
      return false;
    if (node.kind != Node::Constant) {
      typing[node.slot] = getScalarType(value.getType());
      return bits == getBits(node, typing) && bindType(value.getType());
    }
  }
  Value &bound = values[node.index];
  if (!bound)
    bound = value;
  return bound == value && bindType(value.getType());
}

bool Match::chooseTyping() {
  for (unsigned slot = 0; slot < rule.numSlots; ++slot) {
    typing[slot] = types[slot]
                       ? getScalarType(types[slot])
                       : ScalarType(llvm::countr_zero(rule.slots[slot]));
    if (!(rule.slots[slot] & only(typing[slot])))
      return false;
  }
  return canBuild(rule, typing);
}

Range Match::evaluate(const Node *node, Ranges &ranges, AluFlags opFlags,
                      FloatControls controls) const {
  if (node->isVariable())
    return ranges.get(values[node->index]);
  if (node->kind == Node::IsNumber)
    return ranges.isNumber(values[node->index])
               ? Range::exactly(1)
               : Range::anything(ScalarType::I1);
  if (node->kind != Node::Op)
    return Range::exactly(getBits(*node, typing));
  SmallVector<Range, 4> operands;
  for (const Node *operand = node + 1; operands.size() < node->arity;
       operand = skip(operand))
    operands.push_back(evaluate(operand, ranges, opFlags, controls));
  ScalarType from = typing[node[1].slot], to = typing[node->slot];
  std::optional<Opcode> opcode = getResized(node->opcode, from, to);
  return opcode
             ? nir::evaluate({*opcode, to, from, opFlags, controls}, operands)
             : operands[0];
}

/// An op that must keep its rounding is not always folded. A rule that counts
/// on that would add work, and another might undo it.
bool Match::foldsConstants(Ranges &ranges, FloatControls controls) const {
  return !has(flags, AluFlags::Exact | AluFlags::NoContract) ||
         llvm::all_of(getNodes(rule.replacement), [&](const Node &node) {
           return !isConstant(&node) ||
                  evaluate(&node, ranges, flags, controls).isConstant();
         });
}

Obstacle Match::check(const Expression &root, Ranges &ranges,
                      FloatControls controls) {
  reached = rule.pattern;
  types[reached->slot] = root.type;
  if (!matchOp(root.flags, [&](unsigned i) { return root.operands[i]; }))
    return obstacle;
  if (!chooseTyping())
    return Obstacle::Types;
  if (!permits(flags, controls, rule.needs))
    return Obstacle::Permissions;
  if (rule.condition &&
      !evaluate(rule.condition, ranges, AluFlags::None, FloatControls::None)
           .min)
    return Obstacle::Condition;
  return foldsConstants(ranges, controls) ? Obstacle::None : Obstacle::Unfolded;
}

std::string Match::explain(Obstacle why, FloatControls controls) const {
  switch (why) {
  case Obstacle::Shape:
    return "an operand does not match " + spell(rule, reached);
  case Obstacle::Shared:
    return "there is another use of " + spell(rule, reached);
  case Obstacle::Flags:
    return "a flag changes the meaning of " + spell(rule, reached);
  case Obstacle::Types:
    return "the rule is not for these types";
  case Obstacle::Permissions: {
    Permission withheld = Permission::None;
    for (unsigned rest = unsigned(rule.needs); rest; rest &= rest - 1)
      if (auto one = Permission(rest & -rest); !permits(flags, controls, one))
        withheld = withheld | one;
    return "a flag or the float controls withhold " + spell(withheld);
  }
  case Obstacle::Condition:
    return "the condition is not known to hold";
  case Obstacle::Unfolded:
    return "targets would differ on a constant of the replacement";
  case Obstacle::None:
    break;
  }
  llvm_unreachable("the rule applies");
}

Value Match::build(const Node *node, Factory &factory,
                   MLIRContext *context) const {
  if (node->isVariable())
    return values[node->index];
  ScalarType to = typing[node->slot];
  Type type = types[node->slot] ? types[node->slot] : getType(context, to);
  if (node->kind != Node::Op)
    return factory.getConstant(type, getBits(*node, typing));

  Expression op{node->opcode, flags, type};
  // A bound that stands for a comparison must go on ignoring NaN.
  if ((op.opcode == Opcode::FMin || op.opcode == Opcode::FMax) &&
      llvm::any_of(getNodes(rule.pattern),
                   [](const Node &each) { return isComparison(each.opcode); }))
    op.flags |= AluFlags::KeepNan;
  for (const Node *operand = node + 1; op.operands.size() < node->arity;
       operand = skip(operand))
    op.operands.push_back(build(operand, factory, context));
  std::optional<Opcode> opcode =
      getResized(op.opcode, typing[node[1].slot], to);
  if (!opcode)
    return op.operands[0];
  op.opcode = *opcode;
  return factory.get(std::move(op));
}

/// Why the rule does not apply in `phase`; null if it does.
static const char *checkPhase(const Candidate &candidate, Phase phase) {
  if (candidate.rule->time == Rule::Late && phase != Phase::Late)
    return "it waits for the late run";
  if (candidate.rule->time == Rule::Early && phase == Phase::Late)
    return "it is not for the late run";
  if (candidate.needsLowering && phase != Phase::Unlowered)
    return "its replacement may need lowering, which has already run";
  return nullptr;
}

Value Rewriter::attempt(const Expression &root, const Candidate &candidate,
                        Phase phase) {
  // A watcher hears of the phase only where the rule would otherwise apply.
  const char *untimely = checkPhase(candidate, phase);
  if (untimely && !reporter.isWatched())
    return {};
  const Rule &rule = *candidate.rule;
  std::pair<Obstacle, const Node *> closest(Obstacle::Shape, rule.pattern);
  for (unsigned swaps = 0;;) {
    Match match(rule, swaps);
    Obstacle obstacle = match.check(root, ranges, controls);
    if (obstacle == Obstacle::None) {
      if (untimely)
        return reporter.refuse<Value>(untimely);
      numSteps = isBuilding() ? numSteps + 1 : 0;
      active.push_back(&rule);
      numActiveLoaded += candidate.isLoaded;
      Value result =
          match.build(rule.replacement, factory, root.type.getContext());
      numActiveLoaded -= candidate.isLoaded;
      active.pop_back();
      return result;
    }
    if (reporter.isWatched() && std::pair(obstacle, match.reached) > closest) {
      closest = {obstacle, match.reached};
      reporter.refuse(match.explain(obstacle, controls));
    }
    // Backtrack to the last choice that has a way left.
    unsigned open = ~swaps & llvm::maskTrailingOnes<unsigned>(match.numChoices);
    if (!open)
      return {};
    unsigned last = llvm::bit_floor(open);
    swaps = (swaps & (last - 1)) | last;
  }
}

Value Rewriter::apply(Operation *op, const Expression &root,
                      const Candidate &candidate, Phase phase) {
  const Rule *rule = candidate.rule;
  return reporter.attempt(
      op, [&] { return ir3::RewriteInfo{rule->name, rule->place}; },
      [&] { return attempt(root, candidate, phase); });
}

void Rewriter::reportLoop(Operation *op) {
  looped = true;
  // Those at the bottom only led to the loop.
  InFlightDiagnostic error = emitError(op->getLoc(), "rules rewrite this ")
                             << op->getName() << " without end: ";
  llvm::SmallSetVector<const Rule *, 4> culprits(
      active.begin() + active.size() / 2, active.end());
  llvm::interleave(
      culprits,
      [&](const Rule *rule) {
        error << spell(*rule, rule->pattern) << " => "
              << spell(*rule, rule->replacement) << " at " << rule->place;
      },
      [&] { error << "; "; });
}

static bool isUnit(uint64_t bits, ScalarType type) {
  uint64_t all = llvm::maskTrailingOnes<uint64_t>(getBitWidth(type));
  if (!isFloat(type))
    return bits <= 1 || bits == all;
  uint64_t one = type == ScalarType::F16   ? 0x3c00
                 : type == ScalarType::F32 ? 0x3f800000
                                           : uint64_t(0x3ff) << 52;
  return llvm::is_contained({uint64_t(0), one}, bits & all >> 1);
}

static uint64_t getOutlineBits(Value operand) {
  Operation *op = operand.getDefiningOp();
  auto constant = dyn_cast_if_present<ConstantOp>(op);
  bool unit =
      constant && isUnit(constant.getBits(), getScalarType(operand.getType()));
  return Outline::getBit(op ? getOpcode(op) : Opcode::Foreign) |
         (unit ? Outline::unitBit : 0);
}

/// Fills in what `outline` says of the operands' operands.
static void lookDeeper(const Expression &root, Outline &outline) {
  SmallVector<Value, 20> seen;
  auto note = [&](Value value) {
    outline.isShared |= llvm::is_contained(seen, value);
    seen.push_back(value);
  };
  for (Value operand : root.operands) {
    note(operand);
    if (auto op = operand.getDefiningOp<AluOp>())
      for (OpOperand &inner : op->getOpOperands()) {
        outline.deeper |= Outline::getBit(getOpcode(inner.get()));
        note(inner.get());
      }
  }
}

Value Rewriter::rewrite(Operation *op, const Expression &root, Phase phase) {
  if (numActiveLoaded && !looped &&
      (active.size() >= maxDepth || numSteps >= maxSteps))
    reportLoop(op);
  if (looped || (!numActiveLoaded && active.size() >= maxBuiltinDepth))
    return {};

  ArrayRef<Candidate> candidates = set.getCandidates(root.opcode);
  // A watcher may want to know why each of them does not apply.
  if (reporter.isWatched()) {
    for (const Candidate &candidate : candidates)
      if (Value replacement = apply(op, root, candidate, phase))
        return replacement;
    return {};
  }

  Outline present;
  for (auto [index, operand] : llvm::enumerate(root.operands))
    present.getOperand(index) |= getOutlineBits(operand);
  uint64_t absent = ~(present.first | present.second | present.others);
  bool commutes = isCommutative(root.opcode), hasLooked = false;
  present.isRepeated =
      root.operands.size() > 1 && root.operands[0] == root.operands[1];
  for (const Candidate &candidate : candidates) {
    const Outline &needs = candidate.needs;
    if ((candidate.anywhere & absent) ||
        (!needs.isWithin(present, false) &&
         !(commutes && needs.isWithin(present, true))))
      continue;
    if ((needs.deeper || needs.isShared) && !std::exchange(hasLooked, true))
      lookDeeper(root, present);
    if ((needs.deeper & ~present.deeper) || needs.isShared > present.isShared)
      continue;
    if (Value replacement = attempt(root, candidate, phase))
      return replacement;
  }
  return {};
}
