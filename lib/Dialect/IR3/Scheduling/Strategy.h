//===- Strategy.h - The choices that scheduling leaves open -----*- C++ -*-===//
//
// `ir3-search` tries numbered strategies and leaves the best one's number on
// the shader, where the scheduling passes find it. Number 0 is that of -O2.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_DIALECT_IR3_SCHEDULING_STRATEGY_H
#define IR3_LIB_DIALECT_IR3_SCHEDULING_STRATEGY_H

#include "Dialect/IR3/IR/Ops.h"

namespace ir3 {

/// Units that are kept back for what allocation loses between runs.
inline constexpr unsigned allocationSlack = 2;

struct Strategy {
  static constexpr llvm::StringLiteral attrName = "ir3.strategy";
  /// That of -O2, and each combination of the four choices below.
  static constexpr unsigned count = 1 + 2 * 2 * 3 * 2;

  explicit Strategy(ShaderOp shader) {
    auto attribute = shader->getAttrOfType<mlir::IntegerAttr>(attrName);
    uint64_t number = attribute ? attribute.getValue().getLimitedValue() : 0;
    if (!number--)
      return;
    nopWeight = number & 1 ? 8 : 1;
    fillsStalls = number & 2;
    waves = Waves(number / 4 % 3);
    rounds = number / 12 ? 8 : 2;
  }

  /// How many cycles of stall are as bad as a nop. Other waves can run during a
  /// stall, but a nop is issued.
  unsigned nopWeight = 3;
  /// Stalls are filled even with work that a branch may skip.
  bool fillsStalls = false;
  /// Whether steps of occupancy are given up: where that seems to pay, one of
  /// them in any case, or none.
  enum class Waves : uint8_t { Trade, GiveUp, Keep } waves = Waves::Trade;
  /// How often each block is ordered, in both directions.
  unsigned rounds = 1;
};

} // namespace ir3

#endif // IR3_LIB_DIALECT_IR3_SCHEDULING_STRATEGY_H
