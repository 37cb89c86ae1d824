//===- Scoreboard.cpp - Wait for messages ---------------------------------===//
//
// A message runs on after its clause, and holds a slot of the scoreboard until
// it is done. A forward analysis finds what each slot may still read and write
// when a clause starts. If the clause conflicts with that, all its predecessors
// wait for the slot.
//
// Mesa uses slot 0 alone, and waits for it before each access to memory or to a
// varying. That is the default here too. With the inferred forms, messages take
// the six general slots in turn, and only accesses that conflict wait.
//
// Cost: a sweep over the clauses for each level of loops, and one more.
//
//===----------------------------------------------------------------------===//

#include "Headers.h"

using namespace mlir;

namespace ir3::bifrost {

static constexpr unsigned numGeneralSlots = 6;

namespace {

/// What the messages in one slot may have yet to do.
struct Pending {
  uint64_t reads = 0, writes = 0;
  uint8_t memoryReads = 0, memoryWrites = 0;

  bool operator==(const Pending &) const = default;
  void join(const Pending &other) {
    reads |= other.reads;
    writes |= other.writes;
    memoryReads |= other.memoryReads;
    memoryWrites |= other.memoryWrites;
  }
};

using Slots = std::array<Pending, numGeneralSlots>;

struct Analysis {
  Slots before;
  /// What the clause's own message starts.
  Pending own;
  /// What must happen before the clause.
  uint8_t waits = 0;
  bool stagingBarrier = false;
};

} // namespace

static Message getType(InstOp message) {
  return infoOf(message.getShape().add).message;
}

/// The waits that do not depend on what is in flight. Lanes that have diverged
/// share the scoreboard, so the logical flow of one lane does not show all the
/// messages that these must not overlap.
static uint8_t getFixedWaits(InstOp message, const GPU &gpu) {
  switch (getType(message)) {
  case Message::Varying:
  case Message::VarTex:
    return 1;
  case Message::Load:
  case Message::Store:
  case Message::Atomic:
    return !gpu.inferredForms;
  case Message::Attribute:
    return !gpu.inferredForms && message.getOpcode() == Opcode::LD_ATTR_TEX;
  case Message::Barrier:
    return (1 << numGeneralSlots) - 1;
  case Message::AlphaTest:
    return 1 << depthSlot;
  case Message::Blend:
    return 1 << depthSlot | 1 << colorSlot;
  case Message::Tile:
    return 1 << colorSlot;
  default:
    return 0;
  }
}

static unsigned chooseSlot(InstOp message, const GPU &gpu, unsigned &turn) {
  Message type = getType(message);
  if (type == Message::Barrier)
    return barrierSlot;
  bool mayOverlap =
      llvm::is_contained({Message::Load, Message::Store, Message::Atomic,
                          Message::Attribute, Message::Texture},
                         type);
  return gpu.inferredForms && mayOverlap ? ++turn % numGeneralSlots : 0;
}

static Pending describe(InstOp message) {
  StagingRegisters staging = getStagingRegisters(message);
  MemoryAccess access = getMemoryAccess(message);
  constexpr uint8_t memory = GlobalMemory | WorkgroupMemory | PrivateMemory;
  return {staging.reads, staging.writes, uint8_t(access.reads & memory),
          uint8_t(access.writes & memory)};
}

/// After a fence, an access must wait for an earlier one of any kind.
static void applyFence(Slots &slots) {
  constexpr uint8_t fenced = GlobalMemory | WorkgroupMemory;
  for (Pending &slot : slots)
    if ((slot.memoryReads | slot.memoryWrites) & fenced)
      slot.memoryWrites |= fenced;
}

/// Adds the waits that `clause` needs, and returns what is in flight after it.
static Slots transfer(ClauseNode &clause, Analysis &analysis) {
  Slots slots = analysis.before;
  if (clause.fenceBefore)
    applyFence(slots);
  const Pending &own = analysis.own;
  for (auto [index, slot] : llvm::enumerate(slots)) {
    if ((slot.writes & (clause.reads | clause.writes)) ||
        (slot.memoryWrites & (own.memoryReads | own.memoryWrites)) ||
        (slot.memoryReads & own.memoryWrites))
      analysis.waits |= 1 << index;
    if (analysis.waits >> index & 1)
      slot = {};
    analysis.stagingBarrier |= (slot.reads & clause.writes) != 0;
  }
  if (analysis.stagingBarrier)
    for (Pending &slot : slots)
      slot.reads = 0;
  if (unsigned slot = clause.op.header().slot; slot < numGeneralSlots)
    slots[slot].join(own);
  if (clause.fenceAfter)
    applyFence(slots);
  return slots;
}

uint8_t assignScoreboard(MutableArrayRef<ClauseNode> clauses, const GPU &gpu) {
  std::vector<Analysis> analyses(clauses.size());
  unsigned turn = 0;
  for (auto [clause, analysis] : llvm::zip(clauses, analyses)) {
    if (!clause.message)
      continue;
    clause.op.header().slot = chooseSlot(clause.message, gpu, turn);
    analysis.own = describe(clause.message);
    analysis.waits = getFixedWaits(clause.message, gpu);
  }

  for (bool changed = true; std::exchange(changed, false);)
    for (auto [index, clause] : llvm::enumerate(clauses)) {
      Slots after = transfer(clause, analyses[index]);
      for (uint32_t successor : clause.successors)
        for (auto [slot, more] : llvm::zip(analyses[successor].before, after)) {
          Pending old = slot;
          slot.join(more);
          changed |= successor <= index && slot != old;
        }
    }

  for (ClauseNode &clause : clauses) {
    Header &header = clause.op.header();
    // A barrier holds the warp only once it waits for it.
    header.waits = header.slot == barrierSlot ? 1 << barrierSlot : 0;
    for (uint32_t successor : clause.successors) {
      header.waits |= analyses[successor].waits;
      header.stagingBarrier |= analyses[successor].stagingBarrier;
    }
  }
  return analyses.front().waits & (1 << depthSlot | 1 << colorSlot);
}

} // namespace ir3::bifrost
