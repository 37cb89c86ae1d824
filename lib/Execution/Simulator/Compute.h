//===- Compute.h - The compute stage ----------------------------*- C++ -*-===//

#ifndef IR3_LIB_EXECUTION_SIMULATOR_COMPUTE_H
#define IR3_LIB_EXECUTION_SIMULATOR_COMPUTE_H

#include "Execution/Simulator/Simulator.h"
#include "Shader.h"

namespace ir3::exec::sim {

llvm::Error runDispatch(const Shader &shader, const Resources &resources,
                        std::array<uint32_t, 3> groupCount,
                        const SimulatorOptions &options);

} // namespace ir3::exec::sim

#endif // IR3_LIB_EXECUTION_SIMULATOR_COMPUTE_H
