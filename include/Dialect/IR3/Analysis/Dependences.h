//===- Dependences.h - What orders the instructions of a block --*- C++ -*-===//

#ifndef IR3_DIALECT_IR3_ANALYSIS_DEPENDENCES_H
#define IR3_DIALECT_IR3_ANALYSIS_DEPENDENCES_H

#include "CodeGen/Handover.h"
#include "ISA/GPU.h"
#include "ISA/ProgramInfo.h"

namespace ir3 {

inline constexpr uint8_t ssQueue = 0, syQueue = 1;

/// One graph for each block, in which the pressure of `counted` is tracked.
std::vector<codegen::DependenceGraph>
buildDependenceGraphs(const codegen::FlatRegion &region, const adreno::GPU &gpu,
                      adreno::Stage stage, codegen::FileSet counted);

/// Tells `handover` of the texels that are on their way at the launch.
void expectPrefetches(const codegen::FlatRegion &flat,
                      codegen::Handover &handover);

/// Only the lower half of the general file has half names. Lowers `budget` for
/// a block whose halves might otherwise outgrow those.
unsigned spareHalves(const codegen::DependenceGraph &graph,
                     const codegen::Order &base, unsigned budget);

} // namespace ir3

#endif // IR3_DIALECT_IR3_ANALYSIS_DEPENDENCES_H
