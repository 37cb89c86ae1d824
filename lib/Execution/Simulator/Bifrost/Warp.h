//===- Warp.h - The state of one warp ---------------------------*- C++ -*-===//
//
// A warp runs one clause at a time, in the lanes that are at that clause. The
// others are parked at theirs. Instructions (Semantics.h) reach registers only
// through this class, which is where stale and undefined values are caught.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_EXECUTION_SIMULATOR_BIFROST_WARP_H
#define IR3_LIB_EXECUTION_SIMULATOR_BIFROST_WARP_H

#include "Scoreboard.h"
#include "StageState.h"

namespace ir3::exec::mali {

/// The values of consecutive registers.
using Run = llvm::SmallVector<Value, 4>;

/// The lanes' side of the vertex stage.
struct VertexLanes {
  /// One for each lane.
  llvm::ArrayRef<VertexInput> inputs;
  llvm::MutableArrayRef<Vertex> outputs;
  const DrawInfo *draw = nullptr;
  /// The fragment shader's varyings, whose formats are those in memory.
  llvm::ArrayRef<VaryingSlot> consumer;
};

/// The lanes' side of the fragment stage.
struct FragmentLanes {
  /// Four lanes each.
  llvm::MutableArrayRef<Quad> quads;
  /// The lanes that have run ATEST, and those that have discarded.
  LaneMask tested = 0, discarded = 0;
  /// Where the last varying with `store` was interpolated.
  std::array<Barycentrics, maxLanes> stored;
  LaneMask hasStored = 0;

  const Quad &getQuad(unsigned lane) const { return quads[lane / 4]; }
  Fragment &operator[](unsigned lane) const {
    return quads[lane / 4].lanes[lane % 4];
  }
};

/// Makes whole lanes of `result` undefined where any byte of a source is.
template <typename... Values>
void spoil(Value &result, const Values &...sources) {
  auto take = [&](const Value &source) {
    if (source.undefined)
      result.undefine(bytesOf(lanesOf(source.undefined)), source.origin);
  };
  (take(sources), ...);
}

class Warp final : public WaveBase {
public:
  using WaveBase::WaveBase;

  //===--------------------------------------------------------------------===//
  // For the stages.

  /// Starts an entry point with nothing in any register. `helpers` is part of
  /// `lanes`, and `firstInvocation` numbers the first of the others for a
  /// trace.
  void launch(StageState &state, unsigned entry, LaneMask lanes,
              uint64_t firstInvocation, LaneMask helpers = 0);
  /// Sets a register to `fn(lane)`, if the entry point asks for it.
  void preload(unsigned reg, llvm::function_ref<uint32_t(unsigned)> fn);
  void setRegisters(unsigned first, llvm::ArrayRef<Value> values);
  /// Does the waits that the driver adds before the first clause.
  void waitAtLaunch(unsigned slots) { scoreboard.wait(slots, active); }

  llvm::Error run(uint64_t &steps, uint64_t timeSlice) override;
  /// The fault, if there has been one.
  llvm::Error takeError();
  /// Null unless they are wanted.
  BifrostCounts *getCounts() const {
    return options.isCounted(getInfo().stage) ? options.bifrostCounts : nullptr;
  }

  //===--------------------------------------------------------------------===//
  // For the instructions.

  StageState &getState() const { return *state; }
  const ProgramInfo &getInfo() const { return state->shader.info; }
  LaneMask getLanes() const { return active; }
  /// Those of them whose stores and atomics take effect.
  LaneMask getStoringLanes() const { return active & ~helpers; }

  /// A source after its modifiers. It is undefined only in active lanes. The
  /// first form may return `scratch`, and spares a copy where it can.
  const Value &read(const Operand &operand, Value &scratch) const {
    const Value &value = (operand.isConstant ? state->constants.data()
                                             : values.data())[operand.index];
    if (!operand.hasModifiers && !value.undefined)
      return value;
    readSlowly(operand, value, scratch);
    return scratch;
  }
  Value read(const Step &step, unsigned source) const {
    Value scratch;
    return read(step.operands[source], scratch);
  }
  Value &getResult(const Step &step) { return values[step.result]; }
  void setResult(const Step &step, const Value &value) {
    getResult(step) = value;
  }
  /// Writes the result to the step's register, in the active lanes.
  void commit(const Step &step) { store(*step.dest, getResult(step)); }

  /// A message's staging registers, from the header's on. Each message ends
  /// with `send`, which puts what it has touched on the scoreboard.
  Run readStaging(const Step &step, unsigned count, unsigned skip = 0);
  void writeStaging(const Step &step, llvm::ArrayRef<Value> run);
  void writeStagingAt(unsigned first, llvm::ArrayRef<Value> run);
  void noteAccess(unsigned lane, const uint8_t *data, unsigned bytes,
                  bool writes);
  void send(const Step &step);
  void requireWait(unsigned slot);

  /// Makes bytes of a result undefined, because this instruction does `reason`.
  void undefine(Value &value, ByteMask where, const char *reason) const {
    if (where)
      value.undefine(where, {pc, reason});
  }
  /// Makes registers undefined in the active lanes.
  void forget(uint64_t registers, const char *reason);
  /// Fails unless `value` is defined in `where`. `purpose` is a noun.
  bool requireDefined(const Value &value, ByteMask where, const char *purpose);
  /// Whether the results will be compared with those of the shader's source.
  bool isCompared() const { return bool(options.isUndefinedExpected); }
  /// Fails, unless the shader's source misbehaves on these inputs too.
  void failUnlessExpected(const llvm::Twine &message);
  /// Fails if the active lanes have let their helpers end.
  void requireHelpers();
  /// Fails in any other stage.
  bool requireStage(Stage stage);

  void branch(LaneMask lanes) { taken = lanes; }
  void discard(LaneMask lanes);
  void arriveAtBarrier();

  VertexLanes vertex;
  FragmentLanes fragment;
  /// Each lane's bytes, one lane after another.
  TrackedMemory privateMemory;
  /// What the FMA instruction of a pair passes to its ADD instruction.
  std::array<Value, 3> paired;

private:
  struct Parked {
    uint32_t block;
    LaneMask lanes;
  };

  std::string describe(unsigned step) const override {
    return state->shader.describe(step);
  }
  std::string getRegisterName(const Origin &origin) const override {
    return "r" + std::to_string(origin.reg);
  }

  void readSlowly(const Operand &operand, const Value &value,
                  Value &result) const;
  void store(unsigned reg, const Value &value);
  bool claimRegisters(unsigned first, unsigned count);

  void runClause(const Block &block);
  void checkRegisters(const Block &block);
  void report(const Scoreboard::Conflict &conflict);
  void leaveClause(const Block &block);
  void park(std::optional<uint32_t> block, LaneMask lanes);
  void resumeParked();
  void trace(const Step &step);

  StageState *state = nullptr;
  const EntryPoint *entry = nullptr;
  uint32_t current = 0;
  LaneMask active = 0, helpers = 0, taken = 0;
  /// The lanes that have passed a clause with `td`.
  LaneMask pastHelpers = 0;
  /// Highest clause first.
  llvm::SmallVector<Parked, maxLanes> parked;

  std::array<Value, numWarpValues> values;
  Scoreboard scoreboard;
  /// That of the message that is executing.
  Footprint footprint;

  std::optional<unsigned> tracedLane;
  uint64_t tracedWrites = 0;
};

} // namespace ir3::exec::mali

#endif // IR3_LIB_EXECUTION_SIMULATOR_BIFROST_WARP_H
