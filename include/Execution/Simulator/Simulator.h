//===- Simulator.h - Runs Adreno machine code -------------------*- C++ -*-===//
//
// Stands in for a shader core and for the driver that sets it up. It sees only
// instruction words and the ABI record, so it treats every compiler's code
// alike. Whatever would silently go wrong on the hardware is an error that
// names the instruction. docs/simulator.md describes the model.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_EXECUTION_SIMULATOR_SIMULATOR_H
#define IR3_EXECUTION_SIMULATOR_SIMULATOR_H

#include "Execution/Device/Executor.h"
#include "Execution/Simulator/Options.h"
#include "ISA/Program.h"

#include <memory>

namespace ir3::exec {

/// Totals over every wave that ran. A preamble counts once for each draw.
struct Counts {
  uint64_t waves = 0;
  uint64_t instructions = 0;
  /// Issue slots, with repeats and nops.
  uint64_t slots = 0;
  uint64_t nops = 0;
  /// The part of `slots` spent in preambles.
  uint64_t preambleSlots = 0;
  /// Modelled cycles spent waiting at (ss) and at (sy).
  uint64_t ssStalls = 0;
  uint64_t syStalls = 0;
  /// Modelled cycles of a core full of such waves, without preambles.
  uint64_t coreCycles = 0;

  uint64_t getCycles() const { return slots + ssStalls + syStalls; }
};

llvm::json::Value toJSON(const Counts &counts);

/// `stages` is a compute shader or the shaders of a graphics pipeline, in any
/// order. Fails if their code does not fit what their ABI records declare.
llvm::Expected<std::unique_ptr<Executor>>
createSimulator(llvm::ArrayRef<adreno::Program> stages,
                const SimulatorOptions &options = {});

} // namespace ir3::exec

#endif // IR3_EXECUTION_SIMULATOR_SIMULATOR_H
