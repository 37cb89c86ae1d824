//===- ControlFlow.cpp - Branches, predication, preambles, barriers -------===//
//
// Lanes that part ways are parked at the address where they will go on, and the
// wave always runs those at the lowest address. The hardware looks for parked
// lanes only at an instruction with (jp), so it is an error if they should
// resume anywhere else. Each address with parked lanes takes an entry of the
// branch stack.
//
//===----------------------------------------------------------------------===//

#include "Semantics.h"
#include "Wave.h"

using namespace adreno;
using namespace ir3::exec;
using namespace ir3::exec::sim;
using namespace llvm;

//===----------------------------------------------------------------------===//
// Parking

void Wave::park(unsigned address, LaneMask waiting) {
  auto *place = partition_point(
      parked, [&](const Parked &entry) { return entry.pc > address; });
  if (place != parked.end() && place->pc == address) {
    place->lanes |= waiting;
    return;
  }
  parked.insert(place, {address, waiting});
  unsigned depth = getInfo().branchStack;
  if (parked.size() > depth && depth < getGPU().branchStackSize)
    fail("overflows the branch stack, whose declared depth is " + Twine(depth));
}

void Wave::resumeParked() {
  if (parked.empty()) {
    status = Status::Finished;
    return;
  }
  if (active && parked.back().pc < nextPC)
    park(nextPC, std::exchange(active, 0));
  Parked resumed = parked.pop_back_val();
  enabled = active |= resumed.lanes;
  nextPC = resumed.pc;
  const Shader &shader = state->shader;
  if (nextPC < shader.steps.size() &&
      !shader.steps[nextPC].instruction.fields.jp)
    fail("lanes are parked at " + shader.describe(nextPC) +
         ", which has no (jp)");
  else if (nextPC < shader.steps.size() && shader.gpu.jumpToEndQuirk &&
           shader.steps[nextPC].instruction.opcode == Opcode::End &&
           !followsMesaRules())
    fail("lanes are parked at end, where (jp) has no effect");
}

void Wave::branch(LaneMask taken, int32_t offset) {
  if (predicateCondition)
    return fail("branches inside a predicated region");
  unsigned target = pc + offset;
  if (!taken || target == nextPC)
    return;
  if (taken == active) {
    nextPC = target;
  } else if (target > nextPC) {
    park(target, taken);
    enabled = active &= ~taken;
  } else {
    park(std::exchange(nextPC, target), active & ~taken);
    enabled = active = taken;
  }
}

void Wave::finish() {
  if (predicateCondition)
    return fail("ends inside a predicated region");
  if (!parked.empty())
    return fail("ends while lanes are parked at " +
                state->shader.describe(parked.back().pc));
  if (inPreamble)
    return fail("ends inside the preamble");
  if (!hasFailed())
    status = Status::Finished;
}

//===----------------------------------------------------------------------===//
// Predication and helper lanes

void Wave::evaluatePredicate() {
  lanes = active;
  Value condition = read(Operand::reg(reg::p0));
  requireDefined(condition, active, "condition");
  enabled = filterLanes(active, [&](unsigned lane) {
    return bool(condition[lane]) == predicateCondition;
  });
}

void Wave::predicate(bool condition) {
  if (std::exchange(predicateCondition, condition) == condition)
    fail("predicated regions do not nest");
  evaluatePredicate();
}

void Wave::endPredication() {
  predicateCondition.reset();
  enabled = active;
}

void Wave::kill(LaneMask victims) {
  if (getInfo().stage == Stage::Fragment && !getInfo().fragment.hasKill)
    fail("the shader has not declared that it kills");
  killed |= victims;
  helpers |= victims;
}

void Wave::endHelpers() {
  if (inPreamble)
    fail("(eq) is not allowed in a preamble");
  absent |= enabled & helpers;
  active &= ~absent;
  enabled &= ~absent;
}

//===----------------------------------------------------------------------===//
// Preambles

void Wave::enterPreamble(int32_t offsetIfDone) {
  if (state->preambleHasRun)
    return branch(active, offsetIfDone);
  inPreamble = true;
  unsigned lane = firstLane(active);
  beforePreamble.assign(Register::numUnits, std::nullopt);
  for (unsigned unit = 0; unit < Register::numUnits; ++unit) {
    bool isShared = reg::isShared(unit / 2);
    bool exists = unit / 2 >= reg::firstShared || isAllocated(unit / 2, false);
    if (exists && hasLane(defined[unit], lane))
      beforePreamble[unit] =
          words[unit / 2][isShared ? 0 : lane] >> unit % 2 * 16;
  }
}

void Wave::leavePreamble() {
  if (!std::exchange(inPreamble, false))
    return fail("there is no preamble to end");
  const Fields &fields = state->shader.steps[pc].instruction.fields;
  if (!fields.ss || !fields.sy)
    return fail("needs (ss) and (sy), or consts would be stale");
  state->preambleHasRun = true;
  if (inEarlyPreamble)
    return finish();

  // Other waves skip the preamble, so this one may not profit from it either.
  unsigned lane = firstLane(active);
  for (unsigned unit = 0; unit < Register::numUnits; ++unit) {
    bool isShared = reg::isShared(unit / 2);
    if (unit / 2 < reg::firstShared && !isAllocated(unit / 2, false))
      continue;
    if (!hasLane(defined[unit], lane) ||
        beforePreamble[unit] ==
            uint16_t(words[unit / 2][isShared ? 0 : lane] >> unit % 2 * 16))
      continue;
    defined[unit] &= isShared ? 0 : ~active;
    if (beforePreamble[unit])
      origins[unit] = Origin{pc, "ends a preamble that overwrote that input"};
  }
}

//===----------------------------------------------------------------------===//
// The instructions

namespace {
/// A condition in each lane. Lanes in neither mask have an undefined one.
struct Truth {
  LaneMask holds, fails;
  Value value;
};
} // namespace

static Truth readCondition(Wave &wave, Operand condition) {
  Truth truth{0, 0, wave.read(condition)};
  LaneMask known = wave.getLanes() & ~truth.value.undefined;
  truth.holds = filterLanes(known, [&](unsigned lane) {
    return bool(truth.value[lane]) != condition.invert;
  });
  truth.fails = known & ~truth.holds;
  return truth;
}

/// The lanes in which the instruction's one condition holds.
static LaneMask test(Wave &wave, const Instruction &instruction) {
  Truth truth = readCondition(wave, instruction.srcs[0]);
  wave.requireDefined(truth.value, wave.getLanes(), "condition");
  return truth.holds;
}

static LaneMask testPair(Wave &wave, const Instruction &instruction) {
  Truth a = readCondition(wave, instruction.srcs[0]);
  Truth b = readCondition(wave, instruction.srcs[1]);
  bool needsBoth = instruction.opcode == Opcode::Braa;
  LaneMask decided = needsBoth ? a.fails | b.fails : a.holds | b.holds;
  wave.requireDefined(a.value, wave.getLanes() & ~decided, "condition");
  wave.requireDefined(b.value, wave.getLanes() & ~decided, "condition");
  return needsBoth ? a.holds & b.holds : decided;
}

static LaneMask getJumpingLanes(Wave &wave, const Instruction &instruction) {
  LaneMask lanes = wave.getLanes();
  switch (instruction.opcode) {
  case Opcode::Br:
    return test(wave, instruction);
  case Opcode::Braa:
  case Opcode::Brao:
    return testPair(wave, instruction);
  case Opcode::Bany:
    return test(wave, instruction) ? lanes : 0;
  case Opcode::Ball:
    return test(wave, instruction) == lanes ? lanes : 0;
  case Opcode::Getone:
    return lanes & (lanes - 1);
  case Opcode::Getlast: {
    if (!lanes)
      return 0;
    LaneMask cluster = lanes & firstLanes(8) << (firstLane(lanes) & ~7u);
    return cluster & ~laneBit(lastLane(cluster));
  }
  default:
    return lanes;
  }
}

static void executeBarrier(Wave &wave, const Instruction &) {
  const ProgramInfo &info = wave.getInfo();
  if (info.stage == Stage::TessControl && wave.getGPU().tessUseShared)
    return;
  if (info.stage != Stage::Compute)
    return wave.fail("a barrier would deadlock in this stage");
  if (!info.hasBarrier)
    return wave.fail("the shader has not declared that it has a barrier");
  wave.waitAtBarrier();
}

static void executeEnd(Wave &wave, const Instruction &instruction) {
  bool chains = instruction.opcode == Opcode::Chsh;
  if (chains != wave.getInfo().chainsTo.has_value())
    wave.fail(chains ? "there is no shader to chain to"
                     : "must end with chmask and chsh to reach the next stage");
  wave.finish();
}

Semantics sim::findFlowSemantics(Opcode opcode) {
  switch (opcode) {
  case Opcode::Nop:
    return [](Wave &wave, const Instruction &instruction) {
      if (instruction.fields.eq)
        wave.endHelpers();
    };
  case Opcode::Jump:
  case Opcode::Br:
  case Opcode::Braa:
  case Opcode::Brao:
  case Opcode::Bany:
  case Opcode::Ball:
  case Opcode::Getone:
  case Opcode::Getlast:
    return [](Wave &wave, const Instruction &instruction) {
      wave.branch(getJumpingLanes(wave, instruction),
                  instruction.fields.target);
    };
  case Opcode::Predt:
    return [](Wave &wave, const Instruction &) { wave.predicate(true); };
  case Opcode::Predf:
    return [](Wave &wave, const Instruction &) { wave.predicate(false); };
  case Opcode::Prede:
    return [](Wave &wave, const Instruction &) { wave.endPredication(); };
  case Opcode::Kill:
    return [](Wave &wave, const Instruction &instruction) {
      wave.kill(test(wave, instruction));
    };
  case Opcode::Shps:
    return [](Wave &wave, const Instruction &instruction) {
      wave.enterPreamble(instruction.fields.target);
    };
  case Opcode::Shpe:
    return [](Wave &wave, const Instruction &) { wave.leavePreamble(); };
  case Opcode::End:
  case Opcode::Chsh:
    return executeEnd;
  case Opcode::Bar:
    return executeBarrier;
  case Opcode::Ccinv:
    return [](Wave &wave, const Instruction &) {
      wave.getState().staleInTextureCache.clear();
    };
  // Memory accesses take effect in program order, which satisfies any fence.
  case Opcode::Fence:
  case Opcode::Chmask:
  case Opcode::Lock:
  case Opcode::Unlock:
    return [](Wave &, const Instruction &) {};
  default:
    return nullptr;
  }
}
