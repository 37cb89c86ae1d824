//===- Rule.cpp - An algebraic rule, as data ------------------------------===//

#include "Dialect/NIR/Rules/Rule.h"

#include "Dialect/NIR/IR/Evaluate.h"

#include <bit>
#include <charconv>

using namespace llvm;
using namespace nir;
using namespace nir::rules;

bool rules::isConstant(const Node *node) {
  return none_of(getNodes(node),
                 [](const Node &n) { return n.kind == Node::Variable; });
}

bool rules::isComparison(Opcode opcode) {
  using enum Opcode;
  return is_contained({IEq, INe, ILt, IGe, ULt, UGe, FEq, FNe, FLt, FGe},
                      opcode);
}

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

std::optional<Opcode> rules::getResized(Opcode opcode, ScalarType from,
                                        ScalarType to) {
  using enum Opcode;
  if (!is_contained({SExt, ZExt, Trunc, F2F, Bitcast}, opcode))
    return opcode;
  if (from == to)
    return std::nullopt;
  return opcode != F2F && getBitWidth(to) < getBitWidth(from) ? Trunc : opcode;
}

/// A pattern holds real ops, so its conversions must change the width.
static bool hasValidWidths(const Node *term, const Typing &typing,
                           bool isPattern) {
  return all_of(getNodes(term), [&](const Node &node) {
    if (node.kind != Node::Op)
      return true;
    unsigned from = getBitWidth(typing[(&node + 1)->slot]);
    unsigned to = getBitWidth(typing[node.slot]);
    switch (node.opcode) {
    case Opcode::SExt:
    case Opcode::ZExt:
      return !isPattern || to > from;
    case Opcode::Trunc:
      return isPattern ? to < from : to <= from;
    case Opcode::F2F:
      return !isPattern || to != from;
    case Opcode::Bitcast:
      return to == from;
    case Opcode::Pack:
      return to == 2 * from;
    case Opcode::UnpackHigh:
      return 2 * to == from;
    default:
      return true;
    }
  });
}

bool rules::canBuild(const Rule &rule, const Typing &typing) {
  return hasValidWidths(rule.replacement, typing, /*isPattern=*/false) &&
         hasValidWidths(rule.condition, typing, /*isPattern=*/false);
}

std::vector<Typing> rules::getTypings(const Rule &rule) {
  std::vector<Typing> typings(1);
  for (unsigned slot = 0; slot < rule.numSlots; ++slot)
    for (Typing typing : std::exchange(typings, {}))
      for (unsigned rest = rule.slots[slot]; rest; rest &= rest - 1) {
        typing[slot] = ScalarType(std::countr_zero(rest));
        typings.push_back(typing);
      }
  llvm::erase_if(typings, [&](const Typing &typing) {
    return !hasValidWidths(rule.pattern, typing, /*isPattern=*/true) ||
           !canBuild(rule, typing);
  });
  return typings;
}

uint64_t rules::getBits(const Node &node, const Typing &typing) {
  ScalarType type = typing[node.slot];
  if (node.kind == Node::Real)
    return encodeFloat(std::bit_cast<double>(node.literal), type);
  int64_t number =
      node.kind == Node::Width ? getBitWidth(typing[node.index]) : node.literal;
  if (isFloat(type))
    return encodeFloat(double(number), type);
  return number & maskTrailingOnes<uint64_t>(getBitWidth(type));
}

//===----------------------------------------------------------------------===//
// Words
//===----------------------------------------------------------------------===//

/// In the order of their bits.
static constexpr StringLiteral permissionNames[] = {
    "contract", "reassoc", "recip",     "transform", "nnan",
    "ninf",     "nsz",     "unflushed", "rescale"};

std::optional<Permission> rules::parsePermission(StringRef name) {
  for (auto [bit, known] : enumerate(permissionNames))
    if (name == known)
      return Permission(1 << bit);
  return std::nullopt;
}

std::string rules::spell(Permission permissions) {
  SmallVector<StringRef> names;
  for (auto [bit, name] : enumerate(permissionNames))
    if (unsigned(permissions) >> bit & 1)
      names.push_back(name);
  return join(names, ", ");
}

StringRef rules::spell(ScalarType type) {
  static constexpr StringLiteral names[] = {"i1",  "i8",  "i16", "i32",
                                            "i64", "f16", "f32", "f64"};
  return names[unsigned(type)];
}

StringRef rules::spellVariable(const Rule &rule, unsigned index) {
  return *std::next(split(rule.variables, ' ').begin(), index);
}

static std::string spellReal(double number) {
  char buffer[32];
  std::string text(buffer, std::to_chars(buffer, std::end(buffer), number).ptr);
  return text.find_first_of(".en") == text.npos ? text + ".0" : text;
}

std::string rules::spell(const Rule &rule, const Node *node) {
  switch (node->kind) {
  case Node::Variable:
    return spellVariable(rule, node->index).str();
  case Node::Constant:
    return "#" + spellVariable(rule, node->index).str();
  case Node::Integer:
    return itostr(int64_t(node->literal));
  case Node::Real:
    return spellReal(std::bit_cast<double>(node->literal));
  case Node::IsNumber:
    return "is_number(" + spellVariable(rule, node->index).str() + ")";
  case Node::Width:
    for (const Node &other : getNodes(rule.pattern))
      if (other.isVariable() && other.slot == node->index)
        return "width(" + spell(rule, &other) + ")";
    return "width(...)";
  case Node::Op:
    break;
  }
  SmallVector<std::string, 4> operands;
  for (const Node *operand = node + 1; operands.size() < node->arity;
       operand = skip(operand))
    operands.push_back(spell(rule, operand));
  std::string text =
      stringifyOpcode(node->opcode).str() + "(" + join(operands, ", ") + ")";
  return node->isUsedOnce ? "once(" + text + ")" : text;
}
