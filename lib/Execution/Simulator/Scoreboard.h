//===- Scoreboard.h - Which registers are safe to touch ---------*- C++ -*-===//
//
// The simulator applies each result at once, where the hardware takes its time
// and has no interlocks. The scoreboard remembers what would still be under way
// and objects to any access whose outcome would depend on it.
//
// Registers are tracked in 16-bit units, since halves may overlay full
// registers, and by lane, since the two sides of a branch may use a register
// differently.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_EXECUTION_SIMULATOR_SCOREBOARD_H
#define IR3_LIB_EXECUTION_SIMULATOR_SCOREBOARD_H

#include "Lanes.h"
#include "Shader.h"

namespace ir3::exec::sim {

/// One register of any file.
struct Register {
  static constexpr unsigned numIds = 256;
  /// A separate file of halves lies after the words that the ids name.
  static constexpr unsigned numWords = numIds + adreno::reg::numGeneral / 2;
  static constexpr unsigned numUnits = 2 * numWords;

  Register(unsigned id, bool half, const adreno::GPU &gpu)
      : id(id), half(half && id < adreno::reg::a0),
        isMerged(gpu.mergedRegisters) {}

  bool isShared() const { return adreno::reg::isShared(id); }
  /// Units 2n and 2n + 1 are the halves of full register n.
  unsigned firstUnit() const {
    if (!half)
      return 2 * id;
    if (isShared())
      return id + adreno::reg::firstShared;
    return isMerged ? id : 2 * numIds + id;
  }
  unsigned endUnit() const { return firstUnit() + (half ? 1 : 2); }

  unsigned id;
  bool half;
  bool isMerged;
};

/// An access that comes too soon after instruction `earlier`.
struct Conflict {
  enum Kind : uint8_t {
    DelaySlots,
    ResultNeedsSS,
    ResultNeedsSY,
    SourceNeedsSS,
    SourceNeedsEitherSync,
  };

  Kind kind;
  /// `atLaunch` for a texture prefetch.
  unsigned earlier;
  unsigned missingSlots = 0;

  static constexpr unsigned atLaunch = ~0u;
};

class Scoreboard {
public:
  /// Forgets everything that is under way.
  void reset(const adreno::GPU &gpu);
  void expectPrefetch(Register reg);
  /// Takes the latest vector ALU write to `reg` to have finished.
  void cancelDelay(Register reg);

  /// Accesses between these two calls are those of `step`.
  void issue(const Step &step, unsigned index);
  void retire();

  /// `slot` is how many slots after issue the access takes place.
  std::optional<Conflict> read(Register reg, LaneMask lanes, unsigned slot);
  std::optional<Conflict> write(Register reg, LaneMask lanes, unsigned slot);

private:
  struct Unit {
    /// The latest vector ALU write. It outlasts another unit's write to other
    /// lanes.
    LaneMask aluLanes = 0;
    uint64_t aluSlot = 0;
    unsigned aluWriter = 0;
    bool aluWroteHalf = false;
    /// Lanes with a result on its way.
    LaneMask resultSS = 0, resultSY = 0;
    /// Lanes that an earlier instruction may not have read yet.
    LaneMask sourceSS = 0, sourceEither = 0;
    unsigned writer = 0, reader = 0;
    bool writtenAsHalf = false;
    bool writtenByScalarAlu = false;
    bool readByScalarAlu = false;
    bool isOutstanding = false;
  };

  Unit &markOutstanding(unsigned unit);
  void synchronize(bool ss, bool sy);
  std::optional<Conflict> checkResult(const Unit &unit, Register reg,
                                      LaneMask lanes) const;
  std::optional<Conflict> checkSources(const Unit &unit, LaneMask lanes) const;

  std::array<Unit, Register::numUnits> units;
  /// The units that a sync flag may have to clear.
  llvm::SmallVector<uint16_t, 64> outstanding;
  /// The current instruction's sources. It may itself overwrite them.
  llvm::SmallVector<std::pair<unsigned, LaneMask>, 16> held;
  const Step *current = nullptr;
  unsigned currentIndex = 0;
  /// Delay slots filled so far.
  uint64_t clock = 0;
  bool hasShortDelays = false;
};

} // namespace ir3::exec::sim

#endif // IR3_LIB_EXECUTION_SIMULATOR_SCOREBOARD_H
