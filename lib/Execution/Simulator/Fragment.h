//===- Fragment.h - The fragment stage --------------------------*- C++ -*-===//

#ifndef IR3_LIB_EXECUTION_SIMULATOR_FRAGMENT_H
#define IR3_LIB_EXECUTION_SIMULATOR_FRAGMENT_H

#include "Wave.h"

namespace ir3::exec::sim {

/// Where the device keeps a varying, if it is one that reaches the rasterizer.
std::optional<unsigned> getVertexSlot(adreno::Semantic semantic,
                                      unsigned location);

VaryingRoutes routeVaryings(const adreno::ProgramInfo &info);

/// A varying of the lane's primitive, at the barycentrics `i` and `j`.
uint32_t interpolate(const Wave &wave, const VaryingRoute &route, unsigned lane,
                     float i, float j);

FragmentInfo getFragmentInfo(const adreno::ProgramInfo &info);

llvm::Error runFragmentStage(Wave &wave, StageState &state,
                             const DrawInfo &draw,
                             llvm::MutableArrayRef<Quad> quads);

} // namespace ir3::exec::sim

#endif // IR3_LIB_EXECUTION_SIMULATOR_FRAGMENT_H
