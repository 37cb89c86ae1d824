//===- Compare.h - What changed between two tables --------------*- C++ -*-===//

#ifndef IR3_TOOLS_IR3_STATS_COMPARE_H
#define IR3_TOOLS_IR3_STATS_COMPARE_H

#include "Table.h"

#include "llvm/Support/raw_ostream.h"

#include <optional>

namespace ir3::stats {

struct CompareOptions {
  /// The columns that get a breakdown by stage, a list of worst cases and the
  /// threshold.
  std::vector<std::string> metrics = {"instrs"};
  /// If not empty, shaders of other stages are left out.
  std::vector<std::string> stages;
  unsigned worstCases = 5;
  /// By how many percent a geometric mean may get worse. With a threshold, a
  /// shader that only the old table has is a failure too.
  std::optional<double> threshold;
};

/// Prints the comparison. Fails if there is nothing to compare, or after
/// printing if the threshold is passed.
llvm::Error compare(const Table &before, const Table &after,
                    const CompareOptions &options, llvm::raw_ostream &os);

} // namespace ir3::stats

#endif // IR3_TOOLS_IR3_STATS_COMPARE_H
