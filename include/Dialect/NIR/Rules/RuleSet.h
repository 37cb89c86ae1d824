//===- RuleSet.h - The rules that are in force ----------------------------===//
//
// Those of the user's files come first, and then the built-in ones. Like a
// plugin's passes, loaded rules belong to the context and not to the IR.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_RULES_RULESET_H
#define IR3_DIALECT_NIR_RULES_RULESET_H

#include "Dialect/NIR/Rules/Parser.h"

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace nir::rules {

/// The rules of Builtin.rules.
llvm::ArrayRef<Rule> getBuiltinRules();

/// Sets of opcodes, which are hashed to bits: those of an op's operands, and
/// those of their operands in turn.
struct Outline {
  static uint64_t getBit(Opcode opcode) {
    return opcode == Opcode::Constant ? 1
                                      : uint64_t(4) << unsigned(opcode) % 62;
  }
  /// An operand has this too if it is 0, 1 or -1, which most rules ask for.
  static constexpr uint64_t unitBit = 2;
  uint64_t &getOperand(unsigned index) {
    return index == 0 ? first : index == 1 ? second : others;
  }
  bool isWithin(const Outline &whole, bool isSwapped) const {
    return !((first & ~(isSwapped ? whole.second : whole.first)) |
             (second & ~(isSwapped ? whole.first : whole.second)) |
             (others & ~whole.others)) &&
           (whole.isRepeated || !isRepeated);
  }

  uint64_t first = 0, second = 0, others = 0, deeper = 0;
  /// The first two operands are one value.
  bool isRepeated = false;
  /// One value stands twice among the operands and their operands.
  bool isShared = false;
};

struct Candidate {
  const Rule *rule;
  /// What an op must have for the pattern to match.
  Outline needs;
  /// The opcodes that it needs of its operands, in any order.
  uint64_t anywhere = needs.first | needs.second | needs.others;
  bool isLoaded = false;
  /// The replacement may hold what lowering removes, so it cannot come after.
  bool needsLowering = false;
};

class RuleSet {
public:
  explicit RuleSet(RuleList loaded = {});

  /// The set that is attached to `context`, or else just the built-in rules.
  static const RuleSet &get(mlir::MLIRContext *context);

  /// The rules whose pattern starts with `opcode`, in the order to try them.
  llvm::ArrayRef<Candidate> getCandidates(Opcode opcode) const {
    return byRoot[unsigned(opcode)];
  }

private:
  RuleList loaded;
  std::array<std::vector<Candidate>, numAluOpcodes> byRoot;
};

/// Puts `loaded` in force in each context that is made from `registry`.
void registerRules(mlir::DialectRegistry &registry, RuleList loaded);

} // namespace nir::rules

#endif // IR3_DIALECT_NIR_RULES_RULESET_H
