//===- Timing.h - When an instruction's results arrive ----------*- C++ -*-===//
//
// The hardware has no interlocks. A vector ALU result is ready after a fixed
// number of issue slots; any other needs its reader to wait with (ss) or (sy).
// The scheduler and the legalizer both take these facts from here.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_IR3_ANALYSIS_TIMING_H
#define IR3_DIALECT_IR3_ANALYSIS_TIMING_H

#include "Dialect/IR3/IR/Ops.h"

namespace ir3 {

enum class Pipe : uint8_t {
  Flow,
  Vector,
  /// An ALU instruction that runs once for the wave.
  Scalar,
  /// The result needs (ss).
  Short,
  /// The result needs (sy).
  Long,
  /// Stores, barriers and whatever else has no result.
  Other,
};

Pipe getPipe(InstOp inst, const adreno::GPU &gpu);

/// The results of `inst`, or the cells that it writes in place.
mlir::ValueRange getWritten(InstOp inst);

/// How many delay slots of earlier instructions `inst` is sure to fill.
unsigned getFilledSlots(InstOp inst, Pipe pipe);

/// The most slots that the reader of a vector result ever has to wait.
inline unsigned getLongestDelay(const adreno::GPU &gpu) {
  return gpu.hasShortDelays ? 5 : 6;
}

/// The slots that must lie between a vector write of `written` and the read of
/// those bits by source `slot` of `reader`, as `read`.
unsigned getDelay(Register written, InstOp reader, unsigned slot, Register read,
                  const adreno::GPU &gpu);

/// Modelled cycles until a flag would no longer stall for `inst`.
unsigned getLatency(InstOp inst, Pipe pipe, adreno::Stage stage);

/// The machine's view of `inst`. A value without a register reads as the first
/// of its file, and a branch keeps the position of its edge for a target.
adreno::Instruction toInstruction(InstOp inst);

} // namespace ir3

#endif // IR3_DIALECT_IR3_ANALYSIS_TIMING_H
