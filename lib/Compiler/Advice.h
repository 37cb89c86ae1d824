//===- Advice.h - What an author could do about each line -------*- C++ -*-===//

#ifndef IR3_LIB_COMPILER_ADVICE_H
#define IR3_LIB_COMPILER_ADVICE_H

#include "Dialect/NIR/Transforms/Costs.h"
#include "Target/Report/Report.h"

#include "mlir/IR/BuiltinOps.h"

namespace ir3 {

report::SourceLine getSourceLine(mlir::Location location);

/// Fills in a report's `advice`, `loopLines` and `repeats`. It is shown the
/// module twice, in the order of its methods.
class Advisor {
public:
  explicit Advisor(report::Report &report) : report(report) {}

  /// Requires nir that has pointers.
  void readOptimized(mlir::ModuleOp module, const nir::Costs &costs);
  /// Lowering decides on precision, on what is emulated and on trip counts.
  void readLowered(mlir::ModuleOp module);

private:
  /// The weight of each piece of advice.
  using Ballot = std::map<std::string, unsigned>;
  struct Line {
    Ballot computing, fetching;
    /// The work that is the same for a whole draw.
    unsigned uniformWork = 0;
  };

  report::Report &report;
  std::map<report::SourceLine, Line> lines;
};

} // namespace ir3

#endif // IR3_LIB_COMPILER_ADVICE_H
