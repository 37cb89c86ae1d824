//===- Effects.h - What an op reads, writes and risks ---------------------===//
//
// The same facts as MLIR's effect interface, finer about memory, and answered
// from the opcode. Ops of other dialects are asked through the interface.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_ANALYSIS_EFFECTS_H
#define IR3_DIALECT_NIR_ANALYSIS_EFFECTS_H

#include "Dialect/NIR/IR/Ops.h"
#include "llvm/ADT/BitmaskEnum.h"

namespace nir {

/// Kinds of state, of which no two overlap.
enum class State : uint8_t {
  None = 0,
  Private = 1,
  Workgroup = 2,
  /// Buffers and images, which may be views of the same bytes.
  Device = 4,
  Output = 8,
  Memory = 15,
  /// Which invocations are executing.
  Lanes = 16,
  LLVM_MARK_AS_BITMASK_ENUM(Lanes)
};
LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

struct Effects {
  State reads = State::None;
  State writes = State::None;

  void operator|=(Effects other) {
    reads |= other.reads;
    writes |= other.writes;
  }

  /// The results depend on the operands alone.
  bool isPure() const { return (reads | writes) == State::None; }
};

/// The state that holds `space`; none if that is read-only.
State getState(Space space);

/// The effects of `op` itself, without those of the ops inside it. A barrier
/// writes all that other invocations may have written.
Effects getEffects(mlir::Operation *op);

/// Whether the descriptor is valid even where the shader does not use it. An
/// element of an array need not be, whatever the layout says.
bool isAlwaysWritten(mlir::Value handle);

/// Whether `op` is pure and harmless even where its guard does not hold.
bool isSpeculatable(mlir::Operation *op);

} // namespace nir

#endif // IR3_DIALECT_NIR_ANALYSIS_EFFECTS_H
