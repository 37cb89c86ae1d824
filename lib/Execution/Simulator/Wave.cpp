//===- Wave.cpp - Launch a wave and step through its program --------------===//

#include "Wave.h"

#include "Float.h"
#include "ISA/Assembly.h"
#include "llvm/Support/Format.h"

using namespace adreno;
using namespace ir3::exec;
using namespace ir3::exec::sim;
using namespace llvm;

void Wave::reset(StageState &newState, LaneMask newLanes) {
  state = &newState;
  status = Status::Running;
  pc = 0;
  launched = active = enabled = lanes = newLanes;
  helpers = killed = absent = addressReleased = 0;
  parked.clear();
  predicateCondition.reset();
  inPreamble = inEarlyPreamble = false;
  fragment = {};
  counts = options.isCounted(getInfo().stage) ? options.counts : nullptr;
  clock = {};
  tracedLane.reset();

  auto clearUnits = [&](unsigned first, unsigned end) {
    std::fill(defined.begin() + first, defined.begin() + end, 0);
    std::fill(origins.begin() + first, origins.begin() + end, std::nullopt);
  };
  clearUnits(0, 8 * getInfo().footprint);
  clearUnits(2 * reg::firstShared, Register::numUnits);
  scoreboard.reset(getGPU());
  privateMemory.reset(size_t(getInfo().privateBytes) * (lastLane(lanes) + 1));
}

void Wave::launch(StageState &newState, LaneMask newLanes,
                  LaneMask newHelpers) {
  reset(newState, newLanes);
  helpers = newHelpers;
  pc = state->shader.earlyPreambleEntry.value_or(0);
  if (counts)
    ++counts->waves;
  if (options.trace.stream)
    forEachLane(launched & ~helpers, [&](unsigned lane) {
      if (state->invocations++ == options.trace.lane)
        tracedLane = lane;
    });
  if (tracedLane)
    *options.trace.stream << getName(getInfo().stage) << " invocation "
                          << options.trace.lane << ", in lane " << *tracedLane
                          << '\n';
}

Error Wave::runEarlyPreamble(StageState &newState) {
  if (!newState.shader.earlyPreambleEntry)
    return Error::success();
  reset(newState, laneBit(0));
  inEarlyPreamble = true;
  if (options.trace.stream) {
    tracedLane = 0;
    *options.trace.stream << getName(getInfo().stage) << " early preamble\n";
  }
  return runAlone();
}

void Wave::deliverPrefetch(Register reg, const Value &value, unsigned latency) {
  store(reg, value, launched);
  scoreboard.expectPrefetch(reg);
  clock.expectPrefetch(latency);
}

Error Wave::run(uint64_t &steps, uint64_t timeSlice) {
  // Other waves wait for the preamble, so it is never interrupted.
  for (uint64_t stop = steps + timeSlice;
       status == Status::Running && (steps < stop || inPreamble); ++steps) {
    if (steps < options.stepLimit)
      step();
    else
      failAtStepLimit();
    if (counts && status == Status::Finished)
      clock.finish(state->shader, *counts);
  }
  return takeError();
}

void Wave::step() {
  const Step &step = state->shader.steps[pc];
  const Instruction &instruction = step.instruction;
  if (!pendingConsts.empty())
    synchronizeConsts(instruction.fields);
  scoreboard.issue(step, pc);
  if (counts)
    clock.issue(step, state->shader, inPreamble || inEarlyPreamble, *counts);
  if (options.onInstruction)
    options.onInstruction(state->shader.info.stage, pc);
  if (instruction.fields.jp && predicateCondition)
    evaluatePredicate();

  nextPC = pc + 1;
  LaneMask executed = enabled;
  lanes = step.runsOnce && enabled ? laneBit(firstLane(enabled)) : enabled;
  if (lanes || step.isFlow) {
    step.semantics(*this, instruction);
  } else if (Operand result = instruction.dsts[0]; result.isShared()) {
    for (unsigned index = 0; index < 32; ++index)
      if (destinationMask(instruction) >> index & 1)
        forget(getRegister(result.value + index, result.half), allLanes,
               "may or may not run, since no lane is active");
  }
  if (instruction.fields.ul)
    addressReleased |= executed;
  scoreboard.retire();
  if (tracedLane)
    trace(executed);

  if (status == Status::Finished || status == Status::Failed)
    return;
  if (!active || (!parked.empty() && parked.back().pc <= nextPC))
    resumeParked();
  if (nextPC < state->shader.steps.size())
    pc = nextPC;
  else if (status != Status::Finished)
    fail("runs off the end of the program");
}

void Wave::synchronizeConsts(const Fields &fields) {
  if (!fields.ss && !fields.sy)
    return;
  llvm::erase_if(pendingConsts, [&](unsigned dword) {
    Const::Wait &wait = state->consts[dword].wait;
    if (wait == Const::NeedsSS ? fields.ss : fields.sy)
      wait = Const::Ready;
    return wait == Const::Ready;
  });
}

void Wave::trace(LaneMask executed) {
  SmallVector<Register, 4> writes = std::exchange(tracedWrites, {});
  if (!hasLane(executed, *tracedLane))
    return;
  constexpr unsigned textWidth = 48;
  raw_ostream &os = *options.trace.stream;
  std::string text = disassemble(state->shader.words[pc], getGPU().generation);
  os << format_decimal(pc, 5) << "  "
     << left_justify(text, writes.empty() ? 0 : textWidth);
  for (auto [index, reg] : enumerate(writes)) {
    Value value;
    load(reg, value, laneBit(*tracedLane));
    uint32_t bits = value[*tracedLane];
    os << (index ? ", " : " ; ") << registerName(reg.id, reg.half) << " = ";
    if (hasLane(value.undefined, *tracedLane))
      os << "undefined";
    else if (reg.id >= reg::a0)
      os << int16_t(bits);
    else
      os << format_hex(bits, reg.half ? 6 : 10)
         << format(" (%g)", decodeFloat(bits, reg.half));
  }
  os << '\n';
}

Error Wave::takeError() {
  if (!hasFailed())
    return Error::success();
  return state->shader.makeError(failurePC, failure);
}

bool Wave::requireDefined(const Value &value, LaneMask where,
                          const char *purpose) {
  LaneMask tainted = value.undefined & where;
  return !tainted || actOnUndefined(value.origin, firstLane(tainted), purpose);
}

std::string Wave::getRegisterName(const Origin &origin) const {
  return registerName(origin.reg, origin.half);
}

void Wave::requireHelpers(HelperLanes needed) {
  if (getInfo().stage != Stage::Fragment)
    return;
  if (getInfo().fragment.helpers < needed)
    return fail("needs helper lanes that the shader has not asked for");
  if (filterLanes(absent | ~launched,
                  [&](unsigned lane) { return lanes >> (lane & ~3u) & 0xf; }))
    fail("needs helper lanes that have already ended");
}
