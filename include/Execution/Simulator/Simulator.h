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

  uint64_t getCycles() const { return slots + ssStalls + syStalls; }
};

llvm::json::Value toJSON(const Counts &counts);

struct TraceOptions {
  /// Null for no trace.
  llvm::raw_ostream *stream = nullptr;
  /// Which invocation of each stage to follow in each draw or dispatch. They
  /// are numbered in order of launch, leaving out helper lanes.
  uint64_t lane = 0;
};

struct SimulatorOptions {
  /// The most instructions that one workgroup, or one wave of a draw, may run.
  uint64_t stepLimit = 10'000'000;
  /// Whether the driver has storage descriptors count 16-bit elements, on a GPU
  /// that can.
  bool storage16Bit = true;
  TraceOptions trace;
  /// Added to, if not null.
  Counts *counts = nullptr;
  /// If set, is told the index of each instruction that a wave issues.
  std::function<void(adreno::Stage, unsigned)> onInstruction;
  /// If set, is asked when an undefined value has an effect. That is no fault
  /// if the shader's source does the same on these inputs.
  std::function<bool()> isUndefinedExpected;
};

/// `stages` is a compute shader or the shaders of a graphics pipeline, in any
/// order. Fails if their code does not fit what their ABI records declare.
llvm::Expected<std::unique_ptr<Executor>>
createSimulator(llvm::ArrayRef<adreno::Program> stages,
                const SimulatorOptions &options = {});

} // namespace ir3::exec

#endif // IR3_EXECUTION_SIMULATOR_SIMULATOR_H
