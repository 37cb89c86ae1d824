//===- Wave.h - The state of one wave ---------------------------*- C++ -*-===//
//
// A wave has one program counter, registers for each lane, and a mask of the
// lanes that are executing. Instructions (Semantics.h) reach registers only
// through `read` and `write`, which is where stale and undefined values are
// caught.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_EXECUTION_SIMULATOR_WAVE_H
#define IR3_LIB_EXECUTION_SIMULATOR_WAVE_H

#include "Core/Wave.h"
#include "Cycles.h"
#include "Scoreboard.h"
#include "StageState.h"

namespace ir3::exec::sim {

/// The values of consecutive registers.
using Run = llvm::SmallVector<Value, 4>;

/// Which component of which slot of a vertex a varying location is.
struct VaryingRoute {
  bool isDeclared = false;
  bool flat = false;
  /// Absent for the view index, which no vertex holds.
  std::optional<unsigned> slot;
  uint8_t component = 0;
  bool isViewIndex = false;
};
using VaryingRoutes = std::array<VaryingRoute, 128>;

/// The lanes' side of the fragment stage.
struct FragmentLanes {
  /// Four lanes each.
  llvm::ArrayRef<Quad> quads;
  const VaryingRoutes *routes = nullptr;
  /// The wave has passed (ei).
  bool inputEnded = false;
};

class Wave final : public WaveBase {
public:
  using WaveBase::WaveBase;

  //===--------------------------------------------------------------------===//
  // For the stages.

  /// Starts afresh with nothing in any register. `helpers` is part of `lanes`.
  void launch(StageState &state, LaneMask lanes, LaneMask helpers = 0);
  /// Runs an early preamble, if the shader has one.
  llvm::Error runEarlyPreamble(StageState &state);

  /// Sets an input register to `fn(lane)`.
  template <typename Fn>
  void preload(adreno::AbiRegister first, unsigned index, Fn &&fn) {
    Value value;
    forEachLane(launched, [&](unsigned lane) { value[lane] = fn(lane); });
    store(getRegister(first.id + index, first.half), value, launched);
  }
  /// Sets the registers of a system value, if it is wanted, to
  /// `fn(lane, component)`.
  template <typename Fn>
  void preload(adreno::SystemValue value, Fn &&fn) {
    if (std::optional<adreno::AbiRegister> first = getInfo().find(value))
      for (unsigned index = 0; index < getNumComponents(value); ++index)
        preload(*first, index, [&](unsigned lane) { return fn(lane, index); });
  }
  /// Sets a register that the shader must wait for with (sy).
  void deliverPrefetch(Register reg, const Value &value, unsigned latency);

  llvm::Error run(uint64_t &steps, uint64_t timeSlice) override;

  /// A register as the wave left it, with `undefinedBits` where it holds none.
  Value readOutput(adreno::AbiRegister first, unsigned index);
  /// The fault, if there has been one.
  llvm::Error takeError();

  //===--------------------------------------------------------------------===//
  // For the instructions.

  StageState &getState() const { return *state; }
  const adreno::ProgramInfo &getInfo() const { return state->shader.info; }
  const adreno::GPU &getGPU() const { return state->shader.gpu; }
  Register getRegister(unsigned id, bool half) const {
    return {id, half, getGPU()};
  }
  /// Whether the code is held only to the timing rules that Mesa 24.3 obeys.
  bool followsMesaRules() const {
    return state->shader.hazardProfile == adreno::HazardProfile::Mesa243;
  }

  /// The lanes that execute the current instruction.
  LaneMask getLanes() const { return lanes; }
  /// Those of them whose stores and atomics take effect.
  LaneMask getStoringLanes() const { return lanes & ~helpers; }
  /// Has the rest of the current instruction act on fewer lanes.
  void restrictLanes(LaneMask subset) { lanes &= subset; }

  /// Register or const `index` of the run that `source` starts, without its
  /// modifiers, read `slot` slots after issue. A half const is converted if
  /// `isFloat`, and otherwise truncated.
  Value read(adreno::Operand source, unsigned index = 0, unsigned slot = 0,
             bool isFloat = false);
  Run readRun(adreno::Operand source, unsigned length, unsigned skip = 0);
  /// The source of one repeat of an ALU instruction.
  Value readRepeat(adreno::Operand source, unsigned repeat, bool isFloat,
                   unsigned lateness = 0) {
    return read(source, source.advance ? repeat : 0, repeat + lateness,
                isFloat);
  }
  /// Like `read`, but also in the other lanes of the executing lanes' quads.
  Value readQuads(adreno::Operand source, unsigned index = 0);
  /// A source that must be defined, and the same in every lane.
  uint32_t readUniform(adreno::Operand source, const char *purpose,
                       unsigned index = 0);

  /// Writes `value` to register `index` of the run that `destination` starts.
  void write(adreno::Operand destination, unsigned index, const Value &value,
             unsigned slot = 0);
  void cancelDelay(Register reg) { scoreboard.cancelDelay(reg); }
  void writeConst(uint64_t dword, uint32_t bits, bool isDefined,
                  Const::Wait wait);

  /// Makes lanes of a result undefined, because this instruction does `reason`.
  void undefine(Value &value, LaneMask where, const char *reason) const {
    if (where)
      value.undefine(where, {pc, reason});
  }
  /// Fails unless `value` is defined in `where`. `purpose` is a noun.
  bool requireDefined(const Value &value, LaneMask where, const char *purpose);
  /// Fails if a quad that is executing has lost its helper lanes.
  void requireHelpers(adreno::HelperLanes needed);

  //===--------------------------------------------------------------------===//
  // Control flow.

  void branch(LaneMask taken, int32_t offset);
  /// Starts a predicated region or its second half.
  void predicate(bool condition);
  void endPredication();
  void kill(LaneMask victims);
  void endHelpers();
  void enterPreamble(int32_t offsetIfDone);
  void leavePreamble();
  void finish();
  LaneMask getKilledLanes() const { return killed; }

  FragmentLanes fragment;
  /// Each lane's bytes, one lane after another.
  TrackedMemory privateMemory;

private:
  struct Parked {
    unsigned pc;
    LaneMask lanes;
  };

  std::string describe(unsigned instruction) const override {
    return state->shader.describe(instruction);
  }
  std::string getRegisterName(const Origin &origin) const override;

  void reset(StageState &state, LaneMask lanes);
  void step();
  void synchronizeConsts(const adreno::Fields &fields);
  void trace(LaneMask executed);

  void park(unsigned address, LaneMask waiting);
  void resumeParked();
  void evaluatePredicate();

  /// Move bits and definedness, without any check.
  void load(Register reg, Value &value, LaneMask where) const;
  void store(Register reg, const Value &value, LaneMask where);
  void forget(Register reg, LaneMask where, const char *reason);

  void readRegister(Register reg, Value &value, LaneMask where, unsigned slot);
  void readConst(uint32_t dword, bool half, bool isFloat, Value &value,
                 LaneMask where);
  void writeRegister(Register reg, const Value &value, LaneMask where,
                     unsigned slot);
  bool isAllocated(int64_t id, bool half) const;
  /// Calls `fn` with each value of a0.x and its lanes, and returns a0.x.
  Value forEachAddress(llvm::function_ref<void(int32_t, LaneMask)> fn);
  void report(const Conflict &conflict, const llvm::Twine &access);
  void checkEarlyPreambleAccess(Register reg);

  StageState *state = nullptr;

  unsigned nextPC = 0;
  LaneMask launched = 0;
  /// The lanes at `pc`, and those of them that predication lets execute.
  LaneMask active = 0, enabled = 0;
  LaneMask lanes = 0;
  LaneMask helpers = 0, killed = 0;
  /// Helper lanes that have passed (eq).
  LaneMask absent = 0;
  /// Lanes that have passed (ul) since they last wrote a0.x.
  LaneMask addressReleased = 0;
  /// Highest address first.
  llvm::SmallVector<Parked, 8> parked;
  /// The value of p0.x that enables a lane, inside a predicated region.
  std::optional<bool> predicateCondition;

  bool inPreamble = false, inEarlyPreamble = false;
  /// Each unit in the preamble's lane, on entry to the preamble.
  std::vector<std::optional<uint16_t>> beforePreamble;
  llvm::SmallVector<uint16_t, 0> pendingConsts;

  /// A shared register keeps its value in lane 0.
  std::array<std::array<uint32_t, maxLanes>, Register::numWords> words;
  std::array<LaneMask, Register::numUnits> defined;
  /// Why a unit is undefined, if it has been written.
  std::array<std::optional<Origin>, Register::numUnits> origins;
  Scoreboard scoreboard;

  /// Null unless this wave is counted.
  Counts *counts = nullptr;
  WaveClock clock;

  std::optional<unsigned> tracedLane;
  llvm::SmallVector<Register, 4> tracedWrites;
};

} // namespace ir3::exec::sim

#endif // IR3_LIB_EXECUTION_SIMULATOR_WAVE_H
