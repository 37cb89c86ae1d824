//===- Dependences.h - What orders the ops of a bifrost block ---*- C++ -*-===//

#ifndef IR3_LIB_DIALECT_BIFROST_SCHEDULING_DEPENDENCES_H
#define IR3_LIB_DIALECT_BIFROST_SCHEDULING_DEPENDENCES_H

#include "CodeGen/DependenceGraph.h"

namespace ir3::bifrost {

/// One graph for each block, without the preloads. With `countsPressure`, its
/// values have weights.
std::vector<codegen::DependenceGraph>
buildDependenceGraphs(const codegen::FlatRegion &region, bool countsPressure);

} // namespace ir3::bifrost

#endif // IR3_LIB_DIALECT_BIFROST_SCHEDULING_DEPENDENCES_H
