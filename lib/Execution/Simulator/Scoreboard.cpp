//===- Scoreboard.cpp - Which registers are safe to touch -----------------===//

#include "Scoreboard.h"

using namespace adreno;
using namespace ir3::exec::sim;

/// Slots between a vector ALU write and a read that the ALU's own forwarding
/// serves, and between it and any other read. Each is one less on a GPU with
/// short delays.
static constexpr unsigned forwardedDelay = 3;
static constexpr unsigned fullDelay = 6;

void Scoreboard::reset(const GPU &gpu) {
  hasShortDelays = gpu.hasShortDelays;
  synchronize(true, true);
  held.clear();
  clock += 2 * fullDelay;
}

Scoreboard::Unit &Scoreboard::markOutstanding(unsigned unit) {
  if (!std::exchange(units[unit].isOutstanding, true))
    outstanding.push_back(unit);
  return units[unit];
}

void Scoreboard::expectPrefetch(Register reg) {
  for (unsigned index = reg.firstUnit(); index < reg.endUnit(); ++index) {
    Unit &unit = markOutstanding(index);
    unit.resultSY = allLanes;
    unit.writer = Conflict::atLaunch;
  }
}

void Scoreboard::cancelDelay(Register reg) {
  for (unsigned index = reg.firstUnit(); index < reg.endUnit(); ++index)
    units[index].aluLanes = 0;
}

void Scoreboard::synchronize(bool ss, bool sy) {
  llvm::erase_if(outstanding, [&](unsigned index) {
    Unit &unit = units[index];
    unit.sourceEither = 0;
    if (ss) {
      unit.resultSS = unit.sourceSS = 0;
      unit.readByScalarAlu = false;
    }
    if (sy)
      unit.resultSY = 0;
    unit.isOutstanding =
        unit.resultSS || unit.resultSY || unit.sourceSS || unit.readByScalarAlu;
    return !unit.isOutstanding;
  });
}

void Scoreboard::issue(const Step &step, unsigned index) {
  current = &step;
  currentIndex = index;
  const Fields &fields = step.instruction.fields;
  if (fields.ss || fields.sy)
    synchronize(fields.ss, fields.sy);
}

void Scoreboard::retire() {
  for (auto [index, lanes] : held) {
    Unit &unit = markOutstanding(index);
    unit.reader = currentIndex;
    if (current->hold == SourceHold::Scalar)
      unit.readByScalarAlu = true;
    else if (current->hold == SourceHold::UntilSS)
      unit.sourceSS |= lanes;
    else
      unit.sourceEither |= lanes;
  }
  held.clear();
  clock += current->delaySlots;
}

std::optional<Conflict> Scoreboard::checkResult(const Unit &unit, Register reg,
                                                LaneMask lanes) const {
  if (unit.resultSY & lanes)
    return Conflict{Conflict::ResultNeedsSY, unit.writer};
  bool staysInScalarAlu = current->isScalarAlu && unit.writtenByScalarAlu &&
                          unit.writtenAsHalf == reg.half;
  if ((unit.resultSS & lanes) && !staysInScalarAlu)
    return Conflict{Conflict::ResultNeedsSS, unit.writer};
  return std::nullopt;
}

std::optional<Conflict> Scoreboard::checkSources(const Unit &unit,
                                                 LaneMask lanes) const {
  if ((unit.sourceSS & lanes) ||
      (unit.readByScalarAlu && !current->isScalarAlu))
    return Conflict{Conflict::SourceNeedsSS, unit.reader};
  if (unit.sourceEither & lanes)
    return Conflict{Conflict::SourceNeedsEitherSync, unit.reader};
  return std::nullopt;
}

std::optional<Conflict> Scoreboard::read(Register reg, LaneMask lanes,
                                         unsigned slot) {
  bool isAlu = current->isVectorAlu || current->isScalarAlu;
  for (unsigned index = reg.firstUnit(); index < reg.endUnit(); ++index) {
    const Unit &unit = units[index];
    if (unit.isOutstanding)
      if (std::optional<Conflict> conflict = checkResult(unit, reg, lanes))
        return conflict;
    if (unit.aluLanes & lanes) {
      bool forwarded =
          isAlu && reg::isGeneral(reg.id) && unit.aluWroteHalf == reg.half;
      uint64_t ready = unit.aluSlot + 1 +
                       (forwarded ? forwardedDelay : fullDelay) -
                       hasShortDelays;
      if (clock + slot < ready)
        return Conflict{Conflict::DelaySlots, unit.aluWriter,
                        unsigned(ready - clock - slot)};
    }
    if (current->hold != SourceHold::None)
      held.emplace_back(index, lanes);
  }
  return std::nullopt;
}

std::optional<Conflict> Scoreboard::write(Register reg, LaneMask lanes,
                                          unsigned slot) {
  for (unsigned index = reg.firstUnit(); index < reg.endUnit(); ++index) {
    Unit &unit = units[index];
    if (unit.isOutstanding) {
      if (std::optional<Conflict> conflict = checkResult(unit, reg, lanes))
        return conflict;
      if (std::optional<Conflict> conflict = checkSources(unit, lanes))
        return conflict;
    }
    unit.writer = currentIndex;
    unit.writtenAsHalf = reg.half;
    unit.writtenByScalarAlu = current->isScalarAlu;
    if (!current->resultNeedsSS && !current->resultNeedsSY) {
      unit.aluLanes = lanes;
      unit.aluSlot = clock + slot;
      unit.aluWriter = currentIndex;
      unit.aluWroteHalf = reg.half;
      continue;
    }
    markOutstanding(index);
    unit.aluLanes &= ~lanes;
    if (current->resultNeedsSS)
      unit.resultSS |= lanes;
    if (current->resultNeedsSY)
      unit.resultSY |= lanes;
  }
  return std::nullopt;
}
