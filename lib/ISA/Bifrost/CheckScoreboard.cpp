//===- CheckScoreboard.cpp - The waits between Bifrost clauses ------------===//
//
// A forward dataflow analysis over the clauses. For each slot of the
// scoreboard, the state is what its messages may still be doing on some path.
// A clause adds its own message and then clears the slots that it waits for,
// since a wait comes after the clause whose header has it.
//
// States only grow, so a clause can be judged each time that it is visited.
//
//===----------------------------------------------------------------------===//

#include "ISA/Bifrost/Accesses.h"
#include "llvm/ADT/BitVector.h"

namespace ir3::bifrost {
namespace {

/// What is in flight, besides accesses to registers.
enum Work : uint8_t {
  AnyMessage = 1,
  /// A message that Mesa never lets overlap with another such.
  Serial = 2,
  Interpolation = 4,
  /// The fragments in front have yet to finish with this pixel.
  EarlierFragments = 8,
};

struct Slot {
  uint64_t reads = 0, writes = 0;
  uint8_t work = 0;

  bool operator==(const Slot &) const = default;
};

using State = std::array<Slot, numSlots>;

} // namespace

static uint8_t workOf(const Instruction &message) {
  switch (message.info().message) {
  case Message::None:
    return 0;
  case Message::Varying:
    return AnyMessage | Serial | Interpolation;
  case Message::Load:
  case Message::Store:
  case Message::Atomic:
    return AnyMessage | Serial;
  default:
    return AnyMessage | (message.opcode == Opcode::LD_ATTR_TEX ? Serial : 0);
  }
}

/// Why `message` must wait for slot `number`; or null.
static const char *reasonToWait(const Instruction &message, unsigned number,
                                uint8_t inFlight, const GPU &gpu) {
  Message type = message.info().message;
  uint8_t shared = workOf(message) & inFlight;
  if (type == Message::Barrier && (shared & AnyMessage))
    return "an earlier message";
  if (shared & Interpolation)
    return "an earlier varying";
  if ((shared & Serial) && !gpu.inferredForms)
    return "an earlier access to memory or a varying";
  bool needsPixel =
      type == Message::Blend ||
      type == (number == depthSlot ? Message::AlphaTest : Message::Tile);
  return needsPixel && (inFlight & EarlierFragments) ? "earlier fragments"
                                                     : nullptr;
}

/// The complaint about an instruction that runs in `state`, or nothing.
static std::string findHazard(const State &state,
                              const Instruction &instruction,
                              const Accesses &accesses, const GPU &gpu) {
  for (auto [number, slot] : llvm::enumerate(state)) {
    if (!slot.work)
      continue;
    auto wait = [number] { return "dwb(" + std::to_string(number) + ")"; };
    if (uint64_t both = accesses.all() & slot.writes)
      return "uses " + firstRegister(both) +
             ", which a message may not have written yet; a clause before "
             "needs " +
             wait();
    if (uint64_t both = accesses.writes & slot.reads)
      return "writes " + firstRegister(both) +
             ", which a message may not have read yet; a clause before needs "
             "osrb or " +
             wait();
    if (const char *reason = reasonToWait(instruction, number, slot.work, gpu))
      return "must wait for " + std::string(reason) +
             "; a clause before needs " + wait();
  }
  return "";
}

static std::optional<Violation> findHazard(const State &state,
                                           const Clause &clause,
                                           const Accesses &staging,
                                           const GPU &gpu) {
  for (auto [number, tuple] : llvm::enumerate(clause.tuples))
    for (Unit unit : bothUnits) {
      const Instruction &instruction = tuple[unit];
      Accesses accesses = portAccesses(instruction);
      if (instruction.info().message != Message::None) {
        accesses.reads |= staging.reads;
        accesses.writes |= staging.writes;
      }
      std::string complaint = findHazard(state, instruction, accesses, gpu);
      if (!complaint.empty())
        return Violation{0, number, unit,
                         instruction.info().mnemonic.str() + " " + complaint};
    }
  return std::nullopt;
}

static void advance(State &state, const Clause &clause,
                    const Accesses &staging) {
  if (const Tuple *tuple = clause.messageTuple()) {
    Slot &slot = state[clause.header.slot];
    slot.reads |= staging.reads;
    slot.writes |= staging.writes;
    slot.work |= workOf(tuple->add);
  }
  for (auto [number, slot] : llvm::enumerate(state)) {
    if (clause.header.stagingBarrier)
      slot.reads = 0;
    if (clause.header.waits >> number & 1)
      slot = {};
  }
}

/// Returns whether `into` grew.
static bool merge(std::optional<State> &into, const State &from) {
  State merged = into.value_or(from);
  for (auto [slot, other] : llvm::zip(merged, from))
    slot = {slot.reads | other.reads, slot.writes | other.writes,
            uint8_t(slot.work | other.work)};
  return std::exchange(into, merged) != merged;
}

std::optional<Violation> checkScoreboard(llvm::ArrayRef<Clause> code,
                                         llvm::ArrayRef<Accesses> staging,
                                         const GPU &gpu,
                                         unsigned firstClauseWaits) {
  std::vector<std::optional<State>> states(code.size());
  State &launch = states[0].emplace();
  for (unsigned number : {depthSlot, colorSlot})
    if (!(firstClauseWaits >> number & 1))
      launch[number].work = EarlierFragments;

  llvm::BitVector pending(code.size());
  for (int index = 0; index >= 0; index = pending.find_first()) {
    pending.reset(index);
    State state = *states[index];
    if (std::optional<Violation> violation =
            findHazard(state, code[index], staging[index], gpu)) {
      violation->clause = index;
      return violation;
    }
    advance(state, code[index], staging[index]);
    for (unsigned next : successorsOf(code, index))
      if (merge(states[next], state))
        pending.set(next);
  }
  return std::nullopt;
}

} // namespace ir3::bifrost
