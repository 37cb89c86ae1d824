//===- InFlight.h - What a wave has started and not yet finished ----------===//
//
// The state of the hazard checker's dataflow. It is a set of facts, each of
// which forbids something until it ends, so a join is a union.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_ISA_INFLIGHT_H
#define IR3_LIB_ISA_INFLIGHT_H

#include "ISA/Instruction.h"
#include "llvm/ADT/STLExtras.h"

#include <tuple>
#include <vector>

namespace adreno {

/// Sixteen bits of a register file, so that halves overlap fulls; an address or
/// predicate register; or a piece of other state.
namespace cell {
inline constexpr unsigned firstShared = 2 * reg::numGeneral;
inline constexpr unsigned consts = firstShared + 2 * reg::numShared;
inline constexpr unsigned wave = consts + 1;
inline constexpr unsigned lane = wave + 1;
/// Plus a register's id.
inline constexpr unsigned special = lane + 1;
/// The half registers, where they have a file of their own.
inline constexpr unsigned firstHalf = special + 256;

/// Whether all lanes see one copy.
constexpr bool isWaveWide(unsigned cell) {
  return cell >= firstShared && cell <= wave;
}
} // namespace cell

enum class Pending : uint8_t {
  AluWrite,    ///< Ends after enough slots.
  ScalarWrite, ///< Ends at (ss). The scalar ALU itself need not wait.
  ScalarRead,  ///< Likewise.
  SSWrite,
  SYWrite,
  SSRead,
  LateRead, ///< Ends at (ss) or at (sy).
  // These never end by waiting.
  VaryingsFreed,
  HelpersEnded,
  AddressReleased,
};

/// The lanes that a predicated region has switched on.
enum class Lanes : uint8_t { All, FirstHalf, SecondHalf };

struct Fact {
  uint16_t cell;
  Pending pending;
  Lanes lanes;
  /// The size of the access.
  bool half;
  /// For an AluWrite, the slots since.
  uint8_t age;
  /// The instruction that started it.
  unsigned origin;

  auto key() const { return std::tuple(cell, pending, lanes, half); }
};

class InFlight {
public:
  /// No reader waits longer than this for an ALU result.
  static constexpr unsigned longestDelay = 6;

  Lanes getLanes() const { return lanes; }
  void setLanes(Lanes next);

  /// Returns whether the fact is news.
  bool add(const Fact &fact);
  /// Adds the facts of `other`, or only its wave-wide ones. Returns whether
  /// any of them is news.
  bool join(const InFlight &other, bool onlyWaveWide);

  void wait(bool ss, bool sy);
  void elapse(unsigned slots);
  /// Ends a fact in the lanes that are switched on.
  void end(unsigned cell, Pending pending);

  /// The facts about `cell` that concern the lanes that are switched on.
  auto about(unsigned cell) const {
    auto range = std::ranges::equal_range(facts, cell, {}, &Fact::cell);
    return llvm::make_filter_range(
        llvm::make_range(range.begin(), range.end()), [this](const Fact &fact) {
          return fact.lanes == Lanes::All || fact.lanes == lanes ||
                 cell::isWaveWide(fact.cell);
        });
  }

  llvm::ArrayRef<Fact> all() const { return facts; }

private:
  /// Sorted by key.
  std::vector<Fact> facts;
  Lanes lanes = Lanes::All;
};

} // namespace adreno

#endif // IR3_LIB_ISA_INFLIGHT_H
