//===- CheckAllocation.cpp - Prove that registers hold their values -------===//
//
// Runs the shader on symbols. The state says which SSA value each 16-bit unit
// holds: a result overwrites its units, and where paths meet a unit keeps only
// a value that all of them agree on. Each operand must then find itself in its
// own register. Nothing here comes from the allocator's idea of liveness.
//
// Requires: phase `allocated`.
// Cost:     blocks times units, for each round of a loop's fixed point.
//
//===----------------------------------------------------------------------===//

#include "Dialect/IR3/Analysis/Reconvergence.h"
#include "Dialect/IR3/RegAlloc/Passes.h"
#include "Dialect/IR3/Utils/ShaderPass.h"

namespace ir3 {
#define GEN_PASS_DEF_CHECKALLOCATIONPASS
#include "Dialect/IR3/RegAlloc/Passes.h.inc"
} // namespace ir3

using namespace mlir;
using namespace ir3;

using State = std::array<Value, Register::numUnits>;

static MutableArrayRef<Value> getUnits(State &state, Value value) {
  Register reg = getRegister(value);
  return MutableArrayRef(state).slice(reg.firstUnit(), reg.width());
}

static void define(State &state, ValueRange values) {
  for (Value value : values)
    llvm::fill(getUnits(state, value), value);
}

static LogicalResult checkRun(Operation *op, ValueRange run) {
  for (auto [index, value] : llvm::enumerate(run)) {
    Register first = getRegister(run.front());
    if (first.isAllocated() &&
        getRegister(value) != first.withId(first.id + index))
      return op->emitOpError("has a run that is not in consecutive registers");
  }
  return success();
}

/// The rules that need no state: runs, ties and edges.
static LogicalResult checkPlacement(Operation *op) {
  if (auto inst = dyn_cast<InstOp>(op)) {
    for (unsigned slot = 0; slot < adreno::maxSrcs; ++slot)
      if (failed(checkRun(op, inst.getRun(slot))))
        return failure();
    for (auto [tied, result] :
         llvm::zip(inst.getTiedOperands(), op->getResults()))
      if (tied.get().getType() != result.getType())
        return op->emitOpError("has a result apart from its tied value");
  }
  if (auto exit = dyn_cast<ExitOp>(op)) {
    OperandRange rest = exit.getValues();
    if (cast<ShaderOp>(op->getParentOp()).getInfo().chainsTo && !rest.empty() &&
        getRegister(rest.front()).id != 0)
      return op->emitOpError("must hand over from r0.x");
    for (int32_t size : exit.getRunSizes()) {
      if (failed(checkRun(op, rest.take_front(size))))
        return failure();
      rest = rest.drop_front(size);
    }
  }
  for (auto [index, target] : llvm::enumerate(op->getSuccessors()))
    for (auto [operand, argument] :
         llvm::zip(getSuccessorArguments(op, index), target->getArguments()))
      if (!operand.get().getDefiningOp<UndefOp>() &&
          operand.get().getType() != argument.getType())
        return op->emitOpError("passes a value that is not in ")
               << getRegister(argument).getName();
  return success();
}

static LogicalResult checkOperands(State &state, Operation &op) {
  for (OpOperand &operand : op.getOpOperands()) {
    Value value = operand.get();
    if (!isFree(value) &&
        !llvm::all_of(getUnits(state, value),
                      [&](Value held) { return held == value; }))
      return op.emitOpError("operand ")
             << operand.getOperandNumber() << " is no longer in "
             << getRegister(value).getName();
  }
  return success();
}

namespace {
class Checker {
public:
  explicit Checker(Region &region)
      : flow(region), entries(flow.blocks.size()) {}

  /// Returns the state at the exit.
  FailureOr<State> run(const State &initial) {
    entries.front() = initial;
    State state;
    // States only lose values, so a failure in any round is a real one.
    while (std::exchange(changed, false))
      for (auto [position, info] : llvm::enumerate(flow.blocks)) {
        state = *entries[position];
        if (failed(runBlock(*info.block, state)))
          return failure();
        leave(position, state);
      }
    return state;
  }

private:
  static LogicalResult runBlock(Block &block, State &state) {
    for (Operation &op : block) {
      if (isFree(&op) || isa<InputOp>(op))
        continue;
      if (failed(checkOperands(state, op)) || failed(checkPlacement(&op)))
        return failure();
      define(state, op.getResults());
    }
    return success();
  }

  void meet(unsigned from, unsigned to, const State &state, bool sharedOnly) {
    if (!entries[to]) {
      entries[to] = state;
      return;
    }
    unsigned first = sharedOnly ? 2 * adreno::reg::firstShared : 0;
    unsigned end =
        sharedOnly ? first + 2 * adreno::reg::numShared : state.size();
    for (unsigned unit = first; unit < end; ++unit)
      if (Value &held = (*entries[to])[unit]; held && held != state[unit]) {
        held = nullptr;
        changed |= to <= from;
      }
  }

  void leave(unsigned position, const State &state) {
    const Reconvergence::BlockInfo &info = flow.blocks[position];
    for (unsigned target : info.successors) {
      State passed = state;
      define(passed, flow.blocks[target].block->getArguments());
      meet(position, target, passed, false);
    }
    // The lanes that resume there came by an edge of their own, which is
    // earlier unless both are in a loop.
    for (unsigned target : info.physicalSuccessors) {
      if (entries[target])
        meet(position, target, state, true);
      else
        changed = true;
    }
  }

  Reconvergence flow;
  std::vector<std::optional<State>> entries;
  bool changed = true;
};

struct CheckAllocation
    : ShaderPass<ir3::impl::CheckAllocationPassBase<CheckAllocation>,
                 Phase::Allocated> {
  LogicalResult runOnShader(ShaderOp shader, const Target &) override {
    markAllAnalysesPreserved();
    for (Region *region : getCodeRegions(shader))
      for (Block &block : *region)
        for (Value argument : block.getArguments())
          if (!getRegister(argument).isAllocated())
            return emitError(argument.getLoc(), "an argument has no register");

    State state = {};
    for (InputOp input : shader.getBody().front().getOps<InputOp>())
      define(state, input.getValues());
    if (!shader.getPreamble().empty()) {
      FailureOr<State> after = Checker(shader.getPreamble()).run(state);
      if (failed(after))
        return failure();
      state = *after;
    }
    return Checker(shader.getBody()).run(state);
  }
};
} // namespace
