//===- Pressure.h - Which registers are live in machine code ----*- C++ -*-===//

#ifndef IR3_LIB_TARGET_IR3_REPORT_PRESSURE_H
#define IR3_LIB_TARGET_IR3_REPORT_PRESSURE_H

#include "Target/IR3/Analysis.h"

namespace ir3::report {

/// Fills in `pressure`, `peak` and `liveAtPeak`, given the code and its blocks.
void findPressure(const adreno::Program &program, Analysis &analysis);

} // namespace ir3::report

#endif // IR3_LIB_TARGET_IR3_REPORT_PRESSURE_H
