//===- InFlight.cpp - What a wave has started and not yet finished --------===//

#include "InFlight.h"

#include "llvm/ADT/SmallVector.h"

using namespace adreno;

void InFlight::setLanes(Lanes next) {
  lanes = next;
  if (next != Lanes::All)
    return;
  for (Fact fact : std::exchange(facts, {})) {
    fact.lanes = Lanes::All;
    add(fact);
  }
}

bool InFlight::add(const Fact &fact) {
  auto place = std::ranges::lower_bound(facts, fact.key(), {}, &Fact::key);
  if (place == facts.end() || place->key() != fact.key()) {
    facts.insert(place, fact);
    return true;
  }
  if (place->age <= fact.age)
    return false;
  *place = fact;
  return true;
}

bool InFlight::join(const InFlight &other, bool onlyWaveWide) {
  bool changed = !onlyWaveWide && other.lanes > lanes;
  if (changed)
    lanes = other.lanes;
  for (const Fact &fact : other.facts)
    if (!onlyWaveWide || cell::isWaveWide(fact.cell))
      changed |= add(fact);
  return changed;
}

void InFlight::wait(bool ss, bool sy) {
  if (!ss && !sy)
    return;
  std::erase_if(facts, [&](const Fact &fact) {
    switch (fact.pending) {
    case Pending::ScalarWrite:
    case Pending::ScalarRead:
    case Pending::SSWrite:
    case Pending::SSRead:
      return ss;
    case Pending::SYWrite:
      return sy;
    case Pending::LateRead:
      return true;
    default:
      return false;
    }
  });
}

void InFlight::elapse(unsigned slots) {
  for (Fact &fact : facts)
    if (fact.pending == Pending::AluWrite)
      fact.age += slots;
  std::erase_if(facts,
                [](const Fact &fact) { return fact.age >= longestDelay; });
}

void InFlight::end(unsigned cell, Pending pending) {
  llvm::SmallVector<Fact, 2> ended(llvm::make_filter_range(
      about(cell), [&](const Fact &fact) { return fact.pending == pending; }));
  for (Fact fact : ended) {
    facts.erase(std::ranges::lower_bound(facts, fact.key(), {}, &Fact::key));
    // It lives on in the lanes that are switched off.
    if (lanes != Lanes::All && fact.lanes == Lanes::All &&
        !cell::isWaveWide(cell)) {
      fact.lanes =
          lanes == Lanes::FirstHalf ? Lanes::SecondHalf : Lanes::FirstHalf;
      add(fact);
    }
  }
}
