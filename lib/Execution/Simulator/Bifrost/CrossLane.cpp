//===- CrossLane.cpp - Branches, barriers and other lanes' values ---------===//

#include "Semantics.h"
#include "Warp.h"

using namespace ir3;
using namespace ir3::exec;
using namespace ir3::exec::mali;
using namespace llvm;

/// The active lanes in which the instruction's comparison holds.
static LaneMask evaluateCondition(Warp &warp, const Step &step) {
  executeKernel(warp, step);
  const Value &result = warp.getResult(step);
  LaneMask lanes = step.family() == Family::DISCARD ? warp.getStoringLanes()
                                                    : warp.getLanes();
  warp.requireDefined(result, bytesOf(lanes), "condition");
  return filterLanes(lanes, [&](unsigned lane) { return result[lane]; });
}

static void executeJump(Warp &warp, const Step &) {
  warp.branch(warp.getLanes());
}

static void executeBranch(Warp &warp, const Step &step) {
  warp.branch(evaluateCondition(warp, step));
}

static void executeDiscard(Warp &warp, const Step &step) {
  if (warp.requireStage(Stage::Fragment))
    warp.discard(evaluateCondition(warp, step));
}

static void executeBarrier(Warp &warp, const Step &step) {
  warp.send(step);
  if (warp.requireStage(Stage::Compute))
    warp.arriveAtBarrier();
}

/// The size of the groups of lanes. Fails if it is more than a warp.
static unsigned getGroupSize(Warp &warp, const Step &step) {
  unsigned size = step.family() == Family::CLPER_OLD
                      ? 4
                      : 2 << unsigned(step.modifiers().subgroup());
  if (size <= warp.getState().shader.gpu.warpSize)
    return size;
  warp.fail(formatv("a warp does not have {0} lanes", size));
  return 1;
}

/// In the order of `InactiveResult`.
static constexpr uint32_t inactiveResults[] = {
    0,          0xffffffff, 1,          0x00010001, 0x80000000, 0x7fffffff,
    0x80008000, 0x7fff7fff, 0x80808080, 0x7f7f7f7f, 0x3f800000, 0x3c003c00,
    0xff800000, 0x7f800000, 0xfc00fc00, 0x7c007c00};

static void executePermute(Warp &warp, const Step &step) {
  warp.requireHelpers();
  unsigned within = getGroupSize(warp, step) - 1;
  Value source = warp.read(step, 0), index = warp.read(step, 1);
  Value result =
      splat(inactiveResults[unsigned(step.modifiers().inactiveResult())]);
  bool isXor = step.modifiers().laneOp() == LaneOp::Xor;
  forEachLane(warp.getLanes(), [&](unsigned lane) {
    unsigned from = (lane & ~within) |
                    ((isXor ? lane ^ index[lane] : index[lane]) & within);
    if (hasLane(warp.getLanes(), from))
      result.copyLane(lane, source, from);
  });
  index.undefined &= bytesOf(allLanes, 0, 1);
  spoil(result, index);
  warp.setResult(step, result);
}

static void executeBallot(Warp &warp, const Step &step) {
  unsigned size = getGroupSize(warp, step);
  Value source = warp.read(step, 0), result;
  LaneMask votes =
      filterLanes(warp.getLanes(), [&](unsigned lane) { return source[lane]; });
  for (unsigned lane = 0; lane < maxLanes; ++lane) {
    auto inGroup = [&](LaneMask lanes) {
      return lanes >> (lane & -size) & firstLanes(size);
    };
    result[lane] = inGroup(votes);
    if (inGroup(lanesOf(source.undefined)))
      result.undefine(bytesOf(laneBit(lane), 0, 1), source.origin);
  }
  warp.setResult(step, result);
}

bool mali::prepareCrossLane(Step &step) {
  using enum Family;
  switch (step.family()) {
  case JUMP:
    return use(step, executeJump);
  case BRANCH:
  case BRANCHZ:
    // Without its target, BRANCHZ compares with the zero of a missing source.
    --step.numOperands;
    step.kernel = compareKernel;
    return use(step, executeBranch);
  case DISCARD:
    step.kernel = compareKernel;
    return use(step, executeDiscard);
  case BARRIER:
    return use(step, executeBarrier);
  case CLPER:
  case CLPER_OLD:
    return use(step, executePermute);
  case WMASK:
    return use(step, executeBallot);
  default:
    return false;
  }
}
