//===- Scoreboard.h - The messages that a warp has in flight ----*- C++ -*-===//
//
// The simulator carries out a message at once, and then remembers that on a GPU
// it would still be running, until a clause waits for its slot. A wait counts
// only for the lanes that pass it, so code must be right on every path.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_EXECUTION_SIMULATOR_BIFROST_SCOREBOARD_H
#define IR3_LIB_EXECUTION_SIMULATOR_BIFROST_SCOREBOARD_H

#include "Shader.h"

namespace ir3::exec::mali {

/// The bytes of the simulator's own memory that a lane accesses.
struct Span {
  const uint8_t *begin = nullptr, *end = nullptr;
};

/// What a message touches.
struct Footprint {
  uint64_t reads = 0, writes = 0;
  bool writesMemory = false;
  std::array<Span, maxLanes> memory = {};
};

class Scoreboard {
public:
  struct Conflict {
    /// The message that is in flight.
    unsigned step;
    /// What the later instruction does, and what it lacks.
    std::string deed, remedy;
  };

  /// Earlier fragments have work in the slots of depth and colour.
  void reset();

  /// A quick test that `findConflict` can find nothing.
  bool isClear(uint64_t reads, uint64_t writes) const {
    return !((reads | writes) & allWrites) && !(writes & allReads);
  }
  std::optional<Conflict> findConflict(uint64_t reads, uint64_t writes,
                                       LaneMask lanes) const;

  /// Adds a message, unless it had to wait for one that is in flight.
  std::optional<Conflict> issue(const Shader &shader, unsigned step,
                                LaneMask lanes, const Footprint &footprint);
  /// Does the waits at the end of a clause.
  void finishClause(const Header &header, LaneMask lanes);
  void wait(unsigned slots, LaneMask lanes);

  bool hasWaitedFor(unsigned slot, LaneMask lanes) const {
    return !(lanes & ~waited[slot - depthSlot]);
  }

private:
  struct InFlight {
    unsigned step;
    uint8_t slot;
    /// The lanes that have not waited, and those without a staging barrier.
    LaneMask lanes, readingLanes;
    Footprint footprint;
  };

  void summarize();

  std::vector<InFlight> messages;
  uint64_t allReads = 0, allWrites = 0;
  std::array<LaneMask, 2> waited = {};
};

} // namespace ir3::exec::mali

#endif // IR3_LIB_EXECUTION_SIMULATOR_BIFROST_SCOREBOARD_H
