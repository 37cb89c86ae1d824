//===- Scoreboard.cpp - The messages that a warp has in flight ------------===//

#include "Scoreboard.h"

using namespace ir3;
using namespace ir3::exec;
using namespace ir3::exec::mali;
using namespace llvm;

void Scoreboard::reset() {
  messages.clear();
  allReads = allWrites = 0;
  waited = {};
}

static std::string waitFor(unsigned slot) {
  return "a wait for slot " + std::to_string(slot);
}

static std::string nameFirst(uint64_t registers) {
  return "r" + std::to_string(std::countr_zero(registers));
}

std::optional<Scoreboard::Conflict>
Scoreboard::findConflict(uint64_t reads, uint64_t writes,
                         LaneMask lanes) const {
  for (const auto &[step, slot, pending, reading, footprint] : messages) {
    if (uint64_t early = reads & footprint.writes; early && pending & lanes)
      return Conflict{step, "stale read of " + nameFirst(early), waitFor(slot)};
    if (uint64_t early = writes & footprint.writes; early && pending & lanes)
      return Conflict{step, "early write of " + nameFirst(early),
                      waitFor(slot)};
    if (uint64_t early = writes & footprint.reads; early && reading & lanes)
      return Conflict{step, "early write of " + nameFirst(early),
                      "a staging barrier or " + waitFor(slot)};
  }
  return std::nullopt;
}

static bool overlap(const Footprint &a, const Footprint &b, LaneMask lanes) {
  return filterLanes(lanes, [&](unsigned lane) {
    return any_of(b.memory, [&](Span span) {
      return a.memory[lane].begin < span.end && span.begin < a.memory[lane].end;
    });
  });
}

/// Mesa never has two of these in flight.
static bool isSerial(const Instruction &instruction) {
  return instruction.opcode == Opcode::LD_ATTR_TEX ||
         is_contained(
             {Message::Varying, Message::Load, Message::Store, Message::Atomic},
             instruction.info().message);
}

/// Why `later` may not issue while `earlier` is in flight; or null.
static const char *findOrdering(const Instruction &earlier,
                                const Instruction &later, const GPU &gpu) {
  if (later.opcode == Opcode::BARRIER)
    return "early barrier";
  if (earlier.info().message == Message::Varying &&
      later.info().message == Message::Varying)
    return "second varying load in flight";
  if (!gpu.inferredForms && isSerial(earlier) && isSerial(later))
    return "overlapping messages, without the feature inferred_forms";
  return nullptr;
}

std::optional<Scoreboard::Conflict>
Scoreboard::issue(const Shader &shader, unsigned step, LaneMask lanes,
                  const Footprint &footprint) {
  if (!isClear(footprint.reads, footprint.writes))
    if (auto conflict = findConflict(footprint.reads, footprint.writes, lanes))
      return conflict;
  for (const InFlight &message : messages) {
    if (!(message.lanes & lanes))
      continue;
    const char *deed =
        (footprint.writesMemory || message.footprint.writesMemory) &&
                overlap(message.footprint, footprint, message.lanes & lanes)
            ? "early access to the same memory"
            : findOrdering(*shader.steps[message.step].instruction,
                           *shader.steps[step].instruction, shader.gpu);
    if (deed)
      return Conflict{message.step, deed, waitFor(message.slot)};
  }

  // A loop that never waits would make the list grow without end. Past this
  // length an instruction's oldest addresses are forgotten.
  constexpr size_t maxRemembered = 32;
  InFlight added{step, shader.steps[step].header->slot, lanes, lanes,
                 footprint};
  if (messages.size() >= maxRemembered) {
    auto *oldest = find_if(MutableArrayRef(messages), [&](const InFlight &old) {
      return old.step == step;
    });
    if (size_t index = oldest - messages.data(); index < messages.size()) {
      added.lanes |= oldest->lanes;
      added.readingLanes |= oldest->readingLanes;
      messages.erase(messages.begin() + index);
    }
  }
  messages.push_back(added);
  allReads |= footprint.reads;
  allWrites |= footprint.writes;
  return std::nullopt;
}

void Scoreboard::finishClause(const Header &header, LaneMask lanes) {
  if (header.stagingBarrier)
    for (InFlight &message : messages)
      message.readingLanes &= ~lanes;
  if (header.stagingBarrier || header.waits)
    wait(header.waits, lanes);
}

void Scoreboard::wait(unsigned slots, LaneMask lanes) {
  for (unsigned slot : {depthSlot, colorSlot})
    if (slots >> slot & 1)
      waited[slot - depthSlot] |= lanes;
  for (InFlight &message : messages)
    if (slots >> message.slot & 1) {
      message.lanes &= ~lanes;
      message.readingLanes &= ~lanes;
    }
  std::erase_if(messages,
                [](const InFlight &message) { return !message.lanes; });
  summarize();
}

void Scoreboard::summarize() {
  allReads = allWrites = 0;
  for (const InFlight &message : messages) {
    allWrites |= message.footprint.writes;
    if (message.readingLanes)
      allReads |= message.footprint.reads;
  }
}
