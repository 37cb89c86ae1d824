//===- Warp.cpp - Launch a warp and run its clauses -----------------------===//
//
// Each lane has a clause that it is at. After a branch, or a clause that asks
// for it, the warp goes on with the lanes at the lowest one.
//
//===----------------------------------------------------------------------===//

#include "Warp.h"

#include "llvm/Support/Format.h"

using namespace ir3;
using namespace ir3::exec;
using namespace ir3::exec::mali;
using namespace llvm;

void Warp::launch(StageState &newState, unsigned index, LaneMask lanes,
                  uint64_t firstInvocation, LaneMask newHelpers) {
  state = &newState;
  entry = &getInfo().entries[index];
  status = Status::Running;
  current = state->shader.firstBlocks[index];
  pc = theReader;
  active = lanes;
  helpers = newHelpers;
  pastHelpers = 0;
  parked.clear();
  scoreboard.reset();
  footprint = {};
  for (uint16_t reg = 0; reg < numWarpValues; ++reg)
    values[reg] = makeUndefined({theReader, nullptr, reg});
  privateMemory.reset(size_t(getInfo().privateBytes) * (lastLane(lanes) + 1));
  if (BifrostCounts *counts = getCounts())
    ++counts->warps;

  tracedLane.reset();
  if (options.trace.stream)
    forEachLane(lanes & ~helpers, [&](unsigned lane) {
      if (firstInvocation++ == options.trace.lane)
        tracedLane = lane;
    });
  if (tracedLane)
    *options.trace.stream << getName(getInfo().stage) << " invocation "
                          << options.trace.lane << ", in lane " << *tracedLane
                          << '\n';
}

void Warp::preload(unsigned reg, function_ref<uint32_t(unsigned)> fn) {
  if (!(entry->preload >> reg & 1))
    return;
  Value value = splat(0);
  forEachLane(active, [&](unsigned lane) { value[lane] = fn(lane); });
  setRegisters(reg, value);
}

void Warp::setRegisters(unsigned first, ArrayRef<Value> run) {
  copy(run, &values[first]);
}

Error Warp::run(uint64_t &steps, uint64_t timeSlice) {
  for (uint64_t stop = steps + timeSlice;
       status == Status::Running && steps < stop;) {
    const Block &block = state->shader.blocks[current];
    pc = block.firstStep;
    if (steps >= options.stepLimit)
      failAtStepLimit();
    else
      runClause(block);
    steps += block.endStep - block.firstStep;
  }
  return takeError();
}

Error Warp::takeError() {
  if (!hasFailed())
    return Error::success();
  return state->shader.makeError(
      failurePC == theReader ? std::nullopt : std::optional(failurePC),
      failure);
}

void Warp::runClause(const Block &block) {
  // Whether `td` acts before or after its clause is unknown. Before is the
  // stricter reading.
  if (block.header.endHelpers) {
    pastHelpers |= active;
    active &= ~helpers;
    if (!active)
      return resumeParked();
  }
  if (BifrostCounts *counts = getCounts())
    *counts += block.counts;
  if (options.onInstruction)
    options.onInstruction(state->shader.info.stage,
                          state->shader.firstBlocks[block.entry] +
                              block.clause);
  if (!scoreboard.isClear(block.reads, block.writes))
    checkRegisters(block);

  taken = 0;
  tracedWrites = 0;
  const Step *steps = state->shader.steps.data();
  for (unsigned index = block.firstStep; index != block.endStep; ++index) {
    if (hasFailed())
      return;
    const Step &step = steps[pc = index];
    step.semantics(*this, step);
    if (step.dest)
      commit(step);
    if (tracedLane)
      trace(step);
  }
  scoreboard.finishClause(block.header, active);
  if (!hasFailed())
    leaveClause(block);
}

void Warp::checkRegisters(const Block &block) {
  for (pc = block.firstStep; pc != block.endStep; ++pc) {
    const Step &step = state->shader.steps[pc];
    if (auto conflict = scoreboard.findConflict(
            step.reads, step.dest ? registerRun(*step.dest, 1) : 0, active))
      return report(*conflict);
  }
}

void Warp::report(const Scoreboard::Conflict &conflict) {
  fail(conflict.deed + ": it needs " + conflict.remedy + " after " +
       describe(conflict.step));
}

void Warp::leaveClause(const Block &block) {
  Flow flow = block.header.flow;
  if (flow == Flow::End)
    return resumeParked();
  if (flow == Flow::Plain && taken && taken != active)
    return fail("lanes branch apart in a clause without r_uncond");
  if (flow == Flow::Plain && !block.target && block.next) {
    if (!parked.empty() && parked.back().block == *block.next)
      return fail("lanes wait at the next clause, but this one lacks r_uncond");
    current = *block.next;
    return;
  }
  park(block.target, taken);
  park(block.next, active & ~taken);
  resumeParked();
}

void Warp::park(std::optional<uint32_t> block, LaneMask lanes) {
  if (!lanes || block == Block::end)
    return;
  if (!block)
    return fail("runs off the end of the program");
  auto *place = find_if(
      parked, [&](const Parked &other) { return other.block <= *block; });
  if (place != parked.end() && place->block == *block)
    place->lanes |= lanes;
  else
    parked.insert(place, {*block, lanes});
}

void Warp::resumeParked() {
  if (!parked.empty()) {
    current = parked.back().block;
    active = parked.pop_back_val().lanes;
  } else if (!hasFailed()) {
    status = Status::Finished;
  }
}

void Warp::discard(LaneMask lanes) {
  helpers |= lanes;
  fragment.discarded |= lanes;
}

/// Lanes that are on their way out need not come along.
void Warp::arriveAtBarrier() {
  for (const Parked &other : parked)
    if (state->shader.blocks[other.block].reachesBarrier)
      return fail(formatv("lane {0} has not reconverged at this barrier",
                          firstLane(other.lanes)));
  if (!hasFailed())
    waitAtBarrier();
}

void Warp::send(const Step &step) {
  auto name = [](uint64_t registers) { return std::countr_zero(registers); };
  if (uint64_t both = step.laterReads & footprint.writes)
    fail(formatv("its own clause reads its staging register r{0}", name(both)));
  if (uint64_t both = step.laterWrites & (footprint.reads | footprint.writes))
    fail(formatv("its own clause overwrites its staging register r{0}",
                 name(both)));
  if (auto conflict = scoreboard.issue(state->shader, pc, active, footprint))
    report(*conflict);
  footprint = {};
}

void Warp::noteAccess(unsigned lane, const uint8_t *data, unsigned bytes,
                      bool writes) {
  footprint.memory[lane] = {data, data + bytes};
  footprint.writesMemory |= writes;
}

void Warp::requireWait(unsigned slot) {
  if (!scoreboard.hasWaitedFor(slot, active))
    fail(formatv("it needs a wait for slot {0}, the work of earlier fragments",
                 slot));
}

bool Warp::requireDefined(const Value &value, ByteMask where,
                          const char *purpose) {
  LaneMask tainted = lanesOf(value.undefined & where);
  return !tainted || actOnUndefined(value.origin, firstLane(tainted), purpose);
}

void Warp::failUnlessExpected(const Twine &message) {
  if (!isCompared() || !options.isUndefinedExpected())
    fail(message);
}

void Warp::requireHelpers() {
  if (getInfo().stage == Stage::Fragment && active & pastHelpers)
    fail("needs helper lanes, but an earlier td has ended them");
}

bool Warp::requireStage(Stage stage) {
  if (getInfo().stage != stage)
    fail("only a " + getName(stage) + " shader may do this");
  return !hasFailed();
}

void Warp::trace(const Step &step) {
  uint64_t writes = std::exchange(tracedWrites, 0);
  if (!hasLane(active, *tracedLane) || step.instruction->isNop())
    return;
  const Block &block = state->shader.blocks[step.block];
  raw_ostream &os = *options.trace.stream;
  constexpr unsigned textWidth = 56;
  bool hasResult = step.instruction->info().hasResult;
  os << format_decimal(state->shader.code[block.entry].starts[block.clause], 5)
     << '.' << unsigned(step.tuple) << "  "
     << left_justify(state->shader.disassemble(pc),
                     writes || hasResult ? textWidth : 0);
  const char *separator = " ; ";
  auto print = [&](const Twine &name, const Value &value) {
    os << std::exchange(separator, ", ") << name << " = ";
    uint32_t bits = value[*tracedLane];
    if (bitsOf(value.undefined, *tracedLane) == ~0u)
      os << "undefined";
    else
      os << format_hex(bits, 10) << format(" (%g)", asFloat(bits));
  };
  forEachLane(writes,
              [&](unsigned reg) { print("r" + Twine(reg), values[reg]); });
  if (!writes && hasResult)
    print(step.unit == Unit::FMA ? "t0" : "t1", values[step.result]);
  os << '\n';
}
