//===- Figures.h - Adreno's keys of a report's JSON -------------*- C++ -*-===//

#ifndef IR3_LIB_TARGET_IR3_REPORT_FIGURES_H
#define IR3_LIB_TARGET_IR3_REPORT_FIGURES_H

#include "Target/IR3/Analysis.h"

namespace ir3::report {

/// `report` must have the description of the code.
llvm::json::Object getFigures(const Analysis &analysis, const Report &report);

} // namespace ir3::report

#endif // IR3_LIB_TARGET_IR3_REPORT_FIGURES_H
