//===- Bifrost.h - Runs Mali machine code -----------------------*- C++ -*-===//
//
// Stands in for a Bifrost shader core and for the driver that sets it up. It
// sees only bytes and the ABI record, so it treats every compiler's code alike.
// docs/simulator.md describes the model.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_EXECUTION_SIMULATOR_BIFROST_H
#define IR3_EXECUTION_SIMULATOR_BIFROST_H

#include "Execution/Device/Executor.h"
#include "Execution/Simulator/Options.h"
#include "ISA/Bifrost/Program.h"

#include <memory>

namespace ir3::exec {

/// The static statistics of the same names, counted each time that a warp runs
/// a clause.
struct BifrostCounts {
  uint64_t warps = 0;
  uint64_t instrs = 0;
  uint64_t tuples = 0;
  uint64_t clauses = 0;
  uint64_t arith = 0;
  uint64_t ldst = 0;
  uint64_t varying = 0;
  uint64_t texture = 0;

  BifrostCounts &operator+=(const BifrostCounts &other);
};

llvm::json::Value toJSON(const BifrostCounts &counts);

/// `stages` is a compute shader or the shaders of a graphics pipeline, in any
/// order. Fails if their code does not fit what their ABI records declare.
llvm::Expected<std::unique_ptr<Executor>>
createSimulator(llvm::ArrayRef<bifrost::Program> stages,
                const SimulatorOptions &options = {});

} // namespace ir3::exec

#endif // IR3_EXECUTION_SIMULATOR_BIFROST_H
