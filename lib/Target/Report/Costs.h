//===- Costs.h - What each line of the source costs -------------*- C++ -*-===//

#ifndef IR3_LIB_TARGET_REPORT_COSTS_H
#define IR3_LIB_TARGET_REPORT_COSTS_H

#include "Target/Report/Report.h"

namespace ir3::report {

/// A line, or else all the spills.
struct Finding {
  SourceLine where;
  double cost = 0;
  /// The one that does most of the work.
  unsigned unit = 0;
  bool isSpill = false;
  std::vector<std::string> advice;
};

struct Costs {
  explicit Costs(const Report &report);

  /// Each instruction's cost, times how often it is taken to run.
  std::vector<double> ofInstruction;
  std::map<SourceLine, double> ofLine;
  double total = 0;
  /// The costliest first.
  std::vector<Finding> findings;
  /// How these were counted, such as "modelled cycles".
  std::string method;

  /// The first few findings, without those that hardly count.
  llvm::ArrayRef<Finding> getCostliest() const;
};

/// "120", "4.5" or "0.25".
std::string formatCost(double cost);
/// "120 cycles, 45%, mostly texture"
std::string summarize(const Report &report, const Costs &costs,
                      const Finding &finding);

/// "blur.frag: fragment shader for GPU"
std::string getTitle(const Report &report);
/// " (also at 14, 20)", or nothing.
std::string listOtherPlaces(const Remark &remark);
/// Why the instructions have no lines, or nothing if they have.
llvm::StringRef explainMissingLines(const Report &report);

} // namespace ir3::report

#endif // IR3_LIB_TARGET_REPORT_COSTS_H
