//===- RuleMatch.cpp - Apply the algebraic rules --------------------------===//
//
// Rules are indexed by their root's opcode, and most are then ruled out by
// masks of the opcodes that they need one and two levels down. Commutative ops
// are tried both ways round.
//
//===----------------------------------------------------------------------===//

#include "Rule.h"

using namespace mlir;
using namespace nir;
using namespace nir::rules;

const Node *rules::skip(const Node *node) {
  for (unsigned pending = 1; pending; ++node)
    pending += node->arity - 1;
  return node;
}

uint64_t rules::encodeLiteral(float literal, ScalarType type) {
  if (isFloat(type))
    return encodeFloat(literal, type);
  return int64_t(literal) & llvm::maskTrailingOnes<uint64_t>(getBitWidth(type));
}

bool rules::isComparison(Opcode opcode) {
  return llvm::is_contained({Opcode::IEq, Opcode::INe, Opcode::ILt, Opcode::IGe,
                             Opcode::ULt, Opcode::UGe, Opcode::FEq, Opcode::FNe,
                             Opcode::FLt, Opcode::FGe},
                            opcode);
}

bool rules::isConversion(Opcode opcode) {
  return llvm::is_contained({Opcode::SExt, Opcode::ZExt, Opcode::Trunc,
                             Opcode::I2F, Opcode::U2F, Opcode::F2I, Opcode::F2U,
                             Opcode::F2F, Opcode::Bitcast, Opcode::Pack,
                             Opcode::UnpackHigh},
                            opcode);
}

namespace {

/// One attempt to match a pattern, and what then follows from its variables.
class Match {
public:
  /// Bit i of `swaps` exchanges the operands of the i-th commutative op.
  explicit Match(unsigned swaps) : swaps(swaps) {}

  bool matchOp(const Node *&node, AluFlags opFlags, auto getOperand);
  std::optional<ScalarType> getType(const Node *node) const;
  Range evaluate(const Node *node, ScalarType expected, Ranges &ranges) const;
  Value build(const Node *node, ScalarType expected, Factory &factory,
              MLIRContext *context) const;

  /// How many commutative ops were met.
  unsigned numChoices = 0;
  /// Those of all the ops, merged.
  AluFlags flags = AluFlags::Relaxed;

private:
  bool match(const Node *&node, Value value);
  std::optional<ScalarType> getOperandType(const Node *node) const;
  uint64_t getBits(const Node *node, ScalarType type) const;
  void forEachOperand(const Node *node, ScalarType type, auto visit) const;

  unsigned swaps;
  bool hasComparison = false;
  Value values[maxVariables];
};

} // namespace

bool Match::matchOp(const Node *&node, AluFlags opFlags, auto getOperand) {
  // Patterns speak of ops in their plain meaning.
  if (has(opFlags, ~(restrictions | AluFlags::Relaxed | AluFlags::Nuw)))
    return false;
  flags = mergePrecision(flags, opFlags);
  const Node &op = *node++;
  hasComparison |= isComparison(op.opcode);
  bool isSwapped = isCommutative(op.opcode) && (swaps >> numChoices++ & 1);
  for (unsigned i = 0; i < op.arity; ++i)
    if (!match(node, getOperand(i < 2 ? i ^ isSwapped : i)))
      return false;
  return true;
}

bool Match::match(const Node *&node, Value value) {
  if (node->kind == Node::Op) {
    Operation *op = value.getDefiningOp();
    return op && getOpcode(op) == node->opcode &&
           !(node->isUsedOnce && value.hasNUsesOrMore(2)) &&
           matchOp(node, AluOp(op).getFlags(),
                   [op](unsigned i) { return op->getOperand(i); });
  }
  const Node &leaf = *node++;
  if (leaf.kind != Node::Variable) {
    std::optional<uint64_t> bits = getConstantBits(value);
    if (!bits)
      return false;
    if (leaf.kind == Node::Literal)
      return bits ==
             encodeLiteral(leaf.literal, getScalarType(value.getType()));
  }
  Value &bound = values[leaf.variable];
  if (!bound)
    bound = value;
  return bound == value;
}

/// The type of the first operand that has one, other than a select's condition.
std::optional<ScalarType> Match::getOperandType(const Node *node) const {
  const Node *operand = node + 1;
  for (unsigned i = 0; i < node->arity; ++i, operand = skip(operand))
    if (i || node->opcode != Opcode::Select)
      if (std::optional<ScalarType> type = getType(operand))
        return type;
  return std::nullopt;
}

std::optional<ScalarType> Match::getType(const Node *node) const {
  if (node->kind == Node::Variable || node->kind == Node::Constant)
    return getScalarType(values[node->variable].getType());
  if (node->kind != Node::Op || isConversion(node->opcode))
    return std::nullopt;
  return isComparison(node->opcode) ? ScalarType::I1 : getOperandType(node);
}

uint64_t Match::getBits(const Node *node, ScalarType type) const {
  return encodeLiteral(node->kind == Node::Width
                           ? getBitWidth(values[node->variable].getType())
                           : node->literal,
                       type);
}

/// Visits each operand of an op of `type`, with the type that it must have.
void Match::forEachOperand(const Node *node, ScalarType type,
                           auto visit) const {
  if (isComparison(node->opcode) || isConversion(node->opcode))
    type = getOperandType(node).value_or(ScalarType::I32);
  const Node *operand = node + 1;
  for (unsigned i = 0; i < node->arity; ++i, operand = skip(operand))
    visit(operand,
          !i && node->opcode == Opcode::Select ? ScalarType::I1 : type);
}

Range Match::evaluate(const Node *node, ScalarType expected,
                      Ranges &ranges) const {
  if (node->kind == Node::Variable || node->kind == Node::Constant)
    return ranges.get(values[node->variable]);
  if (node->kind == Node::IsNumber)
    return ranges.isNumber(values[node->variable])
               ? Range::exactly(1)
               : Range::anything(ScalarType::I1);
  if (node->kind != Node::Op)
    return Range::exactly(getBits(node, expected));
  AluSignature signature{node->opcode, expected};
  SmallVector<Range, 4> operands;
  forEachOperand(node, expected, [&](const Node *operand, ScalarType type) {
    if (operands.empty())
      signature.source = type;
    operands.push_back(evaluate(operand, type, ranges));
  });
  return nir::evaluate(signature, operands);
}

Value Match::build(const Node *node, ScalarType expected, Factory &factory,
                   MLIRContext *context) const {
  if (node->kind == Node::Variable || node->kind == Node::Constant)
    return values[node->variable];
  Type type = nir::getType(context, expected);
  if (node->kind != Node::Op)
    return factory.getConstant(type, getBits(node, expected));

  Expression op{node->opcode, flags, type};
  // A bound that stands for a comparison must go on ignoring NaN.
  if (hasComparison && (op.opcode == Opcode::FMin || op.opcode == Opcode::FMax))
    op.flags |= AluFlags::KeepNan;
  forEachOperand(node, expected, [&](const Node *operand, ScalarType type) {
    op.operands.push_back(build(operand, type, factory, context));
  });
  Type source = op.operands[0].getType();
  if (isConversion(op.opcode) && source == type)
    return op.operands[0];
  if ((op.opcode == Opcode::ZExt || op.opcode == Opcode::SExt) &&
      getBitWidth(source) > getBitWidth(expected))
    op.opcode = Opcode::Trunc;
  return factory.get(std::move(op));
}

Value Rewriter::apply(const Rule &rule, const Expression &root) {
  for (unsigned swaps = 0;;) {
    Match match(swaps);
    const Node *node = rule.pattern.nodes;
    if (match.matchOp(node, root.flags,
                      [&](unsigned i) { return root.operands[i]; }) &&
        permits(match.flags, controls, rule.needs)) {
      ScalarType type = getScalarType(root.type);
      if (match.getType(rule.replacement.nodes).value_or(type) == type &&
          (!rule.guard.size ||
           match.evaluate(rule.guard.nodes, ScalarType::I1, ranges).min))
        return match.build(rule.replacement.nodes, type, factory,
                           root.type.getContext());
    }
    // Backtrack to the last choice that has a way left.
    unsigned open = ~swaps & llvm::maskTrailingOnes<unsigned>(match.numChoices);
    if (!open)
      return {};
    unsigned last = llvm::bit_floor(open);
    swaps = (swaps & (last - 1)) | last;
  }
}

namespace {
/// Sets of opcodes, which are hashed to bits: those of an op's operands, and
/// those of their operands in turn.
struct Outline {
  uint64_t first = 0, second = 0, others = 0, deeper = 0;
  /// The first two operands are one value.
  bool isRepeated = false;

  uint64_t &getOperand(unsigned index) {
    return index == 0 ? first : index == 1 ? second : others;
  }
  bool isWithin(const Outline &whole, bool isSwapped) const {
    return !((first & ~(isSwapped ? whole.second : whole.first)) |
             (second & ~(isSwapped ? whole.first : whole.second)) |
             (others & ~whole.others)) &&
           (whole.isRepeated || !isRepeated);
  }
};

struct Candidate {
  const Rule *rule;
  Outline needs;
};
} // namespace

static uint64_t getBit(Opcode opcode) {
  return opcode == Opcode::Constant ? 1 : uint64_t(2) << unsigned(opcode) % 63;
}

static uint64_t getBit(const Node *node) {
  if (node->kind == Node::Variable)
    return 0;
  return getBit(node->kind == Node::Op ? node->opcode : Opcode::Constant);
}

static Outline getOutline(const Node *root) {
  Outline outline;
  const Node *operand = root + 1;
  outline.isRepeated = root->arity > 1 && root[1].kind == Node::Variable &&
                       root[2].kind == Node::Variable &&
                       root[1].variable == root[2].variable;
  for (unsigned i = 0; i < root->arity; ++i, operand = skip(operand)) {
    outline.getOperand(i) |= getBit(operand);
    const Node *inner = operand + 1;
    for (unsigned j = 0; j < operand->arity; ++j, inner = skip(inner))
      outline.deeper |= getBit(inner);
  }
  return outline;
}

static ArrayRef<Candidate> getCandidates(Opcode opcode) {
  static const auto index = [] {
    std::array<std::vector<Candidate>, numAluOpcodes> byRoot;
    for (const Rule &rule : getRules())
      byRoot[unsigned(rule.pattern.nodes[0].opcode)].push_back(
          {&rule, getOutline(rule.pattern.nodes)});
    return byRoot;
  }();
  return index[unsigned(opcode)];
}

static uint64_t getDeeperOpcodes(const Expression &root) {
  uint64_t bits = 0;
  for (Value operand : root.operands)
    if (auto op = operand.getDefiningOp<AluOp>())
      for (Value inner : op->getOperands())
        bits |= getBit(getOpcode(inner));
  return bits;
}

Value Rewriter::rewrite(const Expression &root, bool isLate) {
  Outline present;
  for (auto [index, operand] : llvm::enumerate(root.operands))
    present.getOperand(index) |= getBit(getOpcode(operand));
  bool commutes = isCommutative(root.opcode);
  present.isRepeated =
      root.operands.size() > 1 && root.operands[0] == root.operands[1];
  for (const auto &[rule, needs] : getCandidates(root.opcode)) {
    if (!(needs.isWithin(present, false) ||
          (commutes && needs.isWithin(present, true))) ||
        rule->time == (isLate ? Rule::Early : Rule::Late))
      continue;
    if (needs.deeper && !present.deeper)
      present.deeper = getDeeperOpcodes(root);
    if (needs.deeper & ~present.deeper)
      continue;
    if (Value replacement = apply(*rule, root))
      return replacement;
  }
  return {};
}
