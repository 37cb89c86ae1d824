//===- Dependences.h - What orders the instructions of a block --*- C++ -*-===//

#ifndef IR3_LIB_DIALECT_IR3_SCHEDULING_DEPENDENCES_H
#define IR3_LIB_DIALECT_IR3_SCHEDULING_DEPENDENCES_H

#include "CodeGen/DependenceGraph.h"
#include "ISA/GPU.h"
#include "ISA/ProgramInfo.h"

namespace ir3 {

/// One graph for each block, in which the pressure of `counted` is tracked. The
/// two queues are those of (ss) and (sy).
std::vector<codegen::DependenceGraph>
buildDependenceGraphs(const codegen::FlatRegion &region, const adreno::GPU &gpu,
                      adreno::Stage stage, codegen::FileSet counted);

} // namespace ir3

#endif // IR3_LIB_DIALECT_IR3_SCHEDULING_DEPENDENCES_H
