//===- Wave.h - Lanes that run together, and their workgroup ----*- C++ -*-===//
//
// A fault does not unwind. `fail` records the first one, the instruction goes
// on harmlessly, and `run` then returns it.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_EXECUTION_SIMULATOR_CORE_WAVE_H
#define IR3_LIB_EXECUTION_SIMULATOR_CORE_WAVE_H

#include "Execution/Device/Resources.h"
#include "Execution/Simulator/Options.h"
#include "Lanes.h"

namespace ir3::exec::core {

class WaveBase {
public:
  enum class Status : uint8_t { Running, AtBarrier, Finished, Failed };

  explicit WaveBase(const SimulatorOptions &options) : options(options) {}
  virtual ~WaveBase() = default;

  /// Runs until the wave ends, reaches a barrier or has had about `timeSlice`
  /// instructions. `steps` counts up to the step limit.
  virtual llvm::Error run(uint64_t &steps, uint64_t timeSlice) = 0;
  /// Runs a wave that has no others to wait for.
  llvm::Error runAlone();

  Status getStatus() const { return status; }
  void waitAtBarrier() { status = Status::AtBarrier; }
  void leaveBarrier();

  void fail(const llvm::Twine &message);
  bool hasFailed() const { return status == Status::Failed; }

protected:
  /// Such as "instruction 12 `nop`".
  virtual std::string describe(unsigned instruction) const = 0;
  virtual std::string getRegisterName(const Origin &origin) const = 0;

  void failAtStepLimit();
  /// An undefined value has an effect in `lane`. Fails, unless that is
  /// expected, and returns whether it is. `purpose` is a noun.
  bool actOnUndefined(const Origin &origin, unsigned lane, const char *purpose);

  const SimulatorOptions &options;
  Status status = Status::Finished;
  /// The instruction that is executing.
  unsigned pc = 0;
  std::string failure;
  unsigned failurePC = 0;
};

using Extent = std::array<uint32_t, 3>;

/// A coordinate of element `index`, where x varies fastest.
uint32_t getCoordinate(uint64_t index, Extent extent, unsigned axis);
/// Saturates.
uint64_t getVolume(Extent extent);

/// The shader's own size, or that of the dispatch if it `isVariable`.
llvm::Expected<Extent> getWorkgroupSize(Extent declared, bool isVariable,
                                        const Resources &resources);

/// The waves take turns, in slices long enough that code which lacks a barrier
/// goes wrong, yet finite so that a wave may spin on a flag that another will
/// set.
llvm::Error runWorkgroup(llvm::ArrayRef<WaveBase *> waves);

} // namespace ir3::exec::core

#endif // IR3_LIB_EXECUTION_SIMULATOR_CORE_WAVE_H
