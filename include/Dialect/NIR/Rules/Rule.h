//===- Rule.h - An algebraic rule, as data --------------------------------===//
//
// A rule is a pattern, a replacement and perhaps a condition, each a term over
// scalar ALU ops. docs/rules.md describes how they are written. A term is an
// array of nodes in prefix order, so that a table of rules can be a constant.
//
// Nodes that must have the same type share a slot. A typing gives each slot one
// of the types that it allows, and a rule stands for all its typings.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_RULES_RULE_H
#define IR3_DIALECT_NIR_RULES_RULE_H

#include "Dialect/NIR/IR/Permissions.h"
#include "Dialect/NIR/IR/Types.h"

#include <array>

namespace nir::rules {

constexpr unsigned maxVariables = 8, maxSlots = 8;

/// A bit for each `ScalarType`.
using TypeSet = uint8_t;
constexpr TypeSet only(ScalarType type) { return 1 << unsigned(type); }

using Typing = std::array<ScalarType, maxSlots>;

struct Node {
  enum Kind : uint8_t {
    Op,
    Variable,
    /// A variable that matches only constants.
    Constant,
    Integer,
    Real,
    Width,
    IsNumber
  };

  bool isVariable() const { return kind == Variable || kind == Constant; }

  Kind kind = Op;
  Opcode opcode = Opcode::Foreign;
  /// Nothing else may use the op that this matches.
  bool isUsedOnce = false;
  uint8_t arity = 0;
  /// Which variable this is or asks about. `Width` asks about a slot.
  uint8_t index = 0;
  uint8_t slot = 0;
  /// An `int64_t`, or the bits of a `double`.
  uint64_t literal = 0;
};

struct Rule {
  /// A late rule hides a form that other rules look for, so it waits for the
  /// last run. An early one would undo the passes just before that.
  enum Time : uint8_t { Always, Early, Late };

  /// Where it is written, as "file:line". That is also its name if it has none.
  const char *name, *place;
  /// The names of its variables, with a space after each.
  const char *variables;
  /// Only the condition may be null.
  const Node *pattern, *replacement, *condition;
  /// With none, the rule keeps the bits of the result, but for which NaN.
  Permission needs;
  Time time;
  /// A slot that the pattern lacks allows just one type.
  uint8_t numSlots;
  std::array<TypeSet, maxSlots> slots;
};

/// The node after the subterm that starts at `node`.
inline const Node *skip(const Node *node) {
  for (unsigned pending = 1; pending; ++node)
    pending += node->arity - 1;
  return node;
}

/// The nodes of the subterm that starts at `node`; none if that is null.
inline llvm::ArrayRef<Node> getNodes(const Node *node) {
  return {node, node ? skip(node) : node};
}

/// Whether a subterm is known when the rule is applied.
bool isConstant(const Node *node);

bool isComparison(Opcode opcode);

/// The op that converts as `opcode` in a replacement does: an extension to a
/// narrower type truncates. Nothing if there is nothing to do.
std::optional<Opcode> getResized(Opcode opcode, ScalarType from, ScalarType to);

/// Whether the replacement and the condition make sense with these types.
bool canBuild(const Rule &rule, const Typing &typing);

/// Every typing with which the rule can apply.
std::vector<Typing> getTypings(const Rule &rule);

/// The bits of a literal or a `Width`.
uint64_t getBits(const Node &node, const Typing &typing);

/// The permission that `name` stands for in a rule, such as "nsz".
std::optional<Permission> parsePermission(llvm::StringRef name);

/// These give the words of the language.
llvm::StringRef spell(ScalarType type);
std::string spell(Permission permissions);
std::string spell(const Rule &rule, const Node *node);
llvm::StringRef spellVariable(const Rule &rule, unsigned index);

} // namespace nir::rules

#endif // IR3_DIALECT_NIR_RULES_RULE_H
