//===- RuleSet.cpp - The rules that are in force --------------------------===//
//
// Rules are indexed by their root's opcode. Most are then ruled out by masks of
// the opcodes that they need one and two levels down.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Rules/RuleSet.h"

#include "Dialect/NIR/IR/Dialect.h"
#include "mlir/IR/DialectInterface.h"

#include <bitset>

using namespace mlir;
using namespace nir;
using namespace nir::rules;

ArrayRef<Rule> rules::getBuiltinRules() {
  // Defines `table`. ir3-rulegen makes it from Builtin.rules.
#include "Builtin.cpp.inc"
  return table;
}

static uint64_t getBit(const Node *node) {
  if (node->kind == Node::Variable)
    return 0;
  return Outline::getBit(node->kind == Node::Op ? node->opcode
                                                : Opcode::Constant);
}

static bool isUnit(const Node *node) {
  double number = node->kind == Node::Real
                      ? std::bit_cast<double>(node->literal)
                      : double(int64_t(node->literal));
  return (node->kind == Node::Real || node->kind == Node::Integer) &&
         (number == 0 || std::abs(number) == 1);
}

static Outline getOutline(const Node *root) {
  Outline outline;
  const Node *operand = root + 1;
  outline.isRepeated = root->arity > 1 && root[1].kind == Node::Variable &&
                       root[2].kind == Node::Variable &&
                       root[1].index == root[2].index;
  std::bitset<maxVariables> seen;
  auto note = [&](const Node *node) {
    if (node->isVariable()) {
      outline.isShared |= seen[node->index];
      seen.set(node->index);
    }
    return getBit(node);
  };
  for (unsigned i = 0; i < root->arity; ++i, operand = skip(operand)) {
    outline.getOperand(i) |=
        note(operand) | (isUnit(operand) ? Outline::unitBit : 0);
    const Node *inner = operand + 1;
    for (unsigned j = 0; j < operand->arity; ++j, inner = skip(inner))
      outline.deeper |= note(inner);
  }
  return outline;
}

/// The ops that no back end asks to have lowered.
static bool isOnEveryTarget(Opcode opcode) {
  using enum Opcode;
  return isComparison(opcode) ||
         llvm::is_contained({INeg, IAdd, ISub, IMul, IMin, IMax, UMin, UMax,
                             INot, IAnd, IOr,  IXor, IShl, IShr, UShr, Select,
                             FNeg, FAbs, FSat, FAdd, FMul, FMin, FMax},
                            opcode);
}

static bool needsLowering(const Rule &rule) {
  ArrayRef<Node> pattern = getNodes(rule.pattern);
  return llvm::any_of(getNodes(rule.replacement), [&](const Node &node) {
    auto isInPattern = [&](auto member) {
      return llvm::any_of(pattern, [&](const Node &matched) {
        return matched.*member == node.*member;
      });
    };
    if (node.kind != Node::Op || isConstant(&node))
      return false;
    return !(isOnEveryTarget(node.opcode) || isInPattern(&Node::opcode)) ||
           !(rule.slots[node.slot] == only(ScalarType::I1) ||
             isInPattern(&Node::slot));
  });
}

RuleSet::RuleSet(RuleList list) : loaded(std::move(list)) {
  for (const Rule &rule : loaded.rules)
    byRoot[unsigned(rule.pattern->opcode)].push_back(
        {.rule = &rule,
         .needs = getOutline(rule.pattern),
         .isLoaded = true,
         .needsLowering = rule.time != Rule::Late && needsLowering(rule)});
  for (const Rule &rule : getBuiltinRules())
    byRoot[unsigned(rule.pattern->opcode)].push_back(
        {&rule, getOutline(rule.pattern)});
}

namespace {
struct LoadedRules : DialectInterface::Base<LoadedRules> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(LoadedRules)
  LoadedRules(Dialect *dialect, std::shared_ptr<const RuleSet> set)
      : Base(dialect), set(std::move(set)) {}

  std::shared_ptr<const RuleSet> set;
};

struct RulesExtension : DialectExtension<RulesExtension, NirDialect> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(RulesExtension)
  void apply(MLIRContext *, NirDialect *dialect) const override {
    dialect->addInterface<LoadedRules>(set);
  }

  std::shared_ptr<const RuleSet> set;
};
} // namespace

const RuleSet &RuleSet::get(MLIRContext *context) {
  if (auto *dialect = context->getLoadedDialect<NirDialect>())
    if (auto *rules = dialect->getRegisteredInterface<LoadedRules>())
      return *rules->set;
  static const RuleSet builtin;
  return builtin;
}

void rules::registerRules(DialectRegistry &registry, RuleList loaded) {
  if (loaded.rules.empty())
    return;
  auto extension = std::make_unique<RulesExtension>();
  extension->set = std::make_shared<RuleSet>(std::move(loaded));
  registry.addExtension(TypeID::get<RulesExtension>(), std::move(extension));
}
