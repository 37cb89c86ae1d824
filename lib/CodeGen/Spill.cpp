//===- Spill.cpp - Keep values in memory until the rest fit ---------------===//
//
// Within a block, the value whose next use is furthest gives up its register.
// It is stored once, where it is defined, and loaded before a use that misses.
// With room for three values:
//
//   %a = ...                 a
//   store %a                 a        added, since %a is evicted below
//   %b = ...                 a b
//   %c = ...                 a b c
//   %d = add %b, %c          b c d    %a is wanted last, so it gives way
//   %e = mad %b, %c, %d      e
//   %a2 = load               e a2     added
//   ... = add %e, %a2
//
// That is Belady's rule for caches. Braun and Hack, "Register Spilling and
// Live-Range Splitting for SSA-Form Programs", apply it to whole functions.
// They add loads and stores on edges, so that each block may start with other
// values in registers.
//
// This spiller is simpler. A value that gives up its register and is wanted in
// another block is demoted: it enters every block in memory. So no edge needs
// mending, and no reload needs a block argument. A demoted argument is stored
// by each predecessor, and shares its slot with its web: the values that
// Coalescing would have put in its register. Demotion changes blocks that were
// already planned, so planning repeats until it settles.
//
// Cost: blocks times registers, for each of a few rounds.
//
//===----------------------------------------------------------------------===//

#include "CodeGen/Spill.h"

#include "CodeGen/Coalescing.h"
#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace ir3::codegen;

namespace {

constexpr uint32_t none = FlatRegion::none;

class Spiller {
public:
  Spiller(Region &region, const AllocatedMachine &machine,
          const RegisterFile &file, SpillArea *area, unsigned budget)
      : region(region), machine(machine), file(file), area(area),
        base(area ? area->getBase() : Value()), budget(budget),
        narrowBudget(file.numRegisters - file.numRegisters / narrowMargin) {}

  void run() {
    while (true) {
      FlatRegion flat(region, machine);
      plan(flat);
      if (evicted.empty())
        return apply(flat);
      // Arguments go first, since they take along what is passed to them.
      if (llvm::any_of(evicted, llvm::IsaPred<BlockArgument>))
        llvm::erase_if(evicted, llvm::IsaPred<OpResult>);
      demoted.insert_range(evicted);
      if (!area)
        continue;
      if (webs.empty())
        findWebs();
      demoteArguments();
    }
  }

private:
  /// Narrow values may not fill the part of the file that has names for them,
  /// since runs leave gaps there too. One register in this many is left.
  static constexpr unsigned narrowMargin = 12;
  /// Beyond every op. A use in a later block counts as this far and more: the
  /// further, the less the value is used.
  static constexpr uint32_t far = 1U << 31;

  /// A group of Coalescing, and an offset in it.
  using Web = std::pair<uint32_t, int>;

  struct State {
    /// The op that next reads it in this block, or `far` and more.
    uint32_t nextUse = none;
    /// Uses, weighted by the depth of their loops.
    uint32_t weightedUses = 0;
    bool isResident = false, isDemoted = false, isReloaded = false;
  };

  bool counts(const FlatRegion &flat, uint32_t value) const {
    return flat.weight(value, file.id) && flat.values[value].value != base;
  }

  bool isNarrow(const FlatRegion &flat, uint32_t value) const {
    return flat.values[value].storage.width < file.fullWidth;
  }

  void admit(const FlatRegion &flat, uint32_t value) {
    states[value].isResident = true;
    resident.push_back(value);
    used[isNarrow(flat, value)] += flat.values[value].storage.width;
  }
  void release(const FlatRegion &flat, uint32_t value) {
    states[value].isResident = false;
    resident.erase(llvm::find(resident, value));
    used[isNarrow(flat, value)] -= flat.values[value].storage.width;
  }

  /// Evicts until all fits, sparing values that are next used by `op`.
  void shrink(const FlatRegion &flat, uint32_t op) {
    while (used[0] + used[1] > budget || used[1] > narrowBudget) {
      bool narrowOnly = used[1] > narrowBudget;
      uint32_t victim = none;
      for (uint32_t value : resident)
        if (states[value].nextUse > op &&
            (!narrowOnly || isNarrow(flat, value)) &&
            (area || isRematerializable(flat.values[value].value)) &&
            (victim == none || states[value].nextUse > states[victim].nextUse))
          victim = value;
      if (victim == none)
        return;
      release(flat, victim);
      if (flat.values[victim].isGlobal &&
          !std::exchange(states[victim].isDemoted, true))
        evicted.push_back(flat.values[victim].value);
    }
  }

  void planBlock(const FlatRegion &flat, const FlatRegion::Block &block,
                 LiveValues &live, std::vector<uint32_t> &nextUses) {
    auto isKept = [&](uint32_t value) {
      return counts(flat, value) && !states[value].isDemoted;
    };
    uint32_t id = flat.indexOf(block);
    SmallVector<uint32_t> liveIn = live.at(FlatRegion::entryOf(id), isKept),
                          liveOut = live.at(FlatRegion::exitOf(id), isKept);
    for (uint32_t value : liveOut)
      states[value].nextUse = far + (far - 2 - states[value].weightedUses);
    for (uint32_t op :
         llvm::reverse(llvm::seq(block.ops.first, block.ops.last))) {
      for (uint32_t use : flat.ops[op].uses)
        if (uint32_t value = flat.uses[use].value; value != none)
          nextUses[use] = states[value].nextUse;
      for (FlatRegion::Use use : flat.usesOf(flat.ops[op]))
        if (use.value != none)
          states[use.value].nextUse = op;
    }

    auto enter = [&](uint32_t value) {
      if (counts(flat, value) && states[value].nextUse != none)
        admit(flat, value);
    };
    for (uint32_t value : liveIn)
      enter(value);
    for (uint32_t value : block.arguments)
      enter(value);

    for (uint32_t index : block.ops) {
      const FlatRegion::Op &op = flat.ops[index];
      for (FlatRegion::Use use : flat.usesOf(op))
        if (counts(flat, use.value) && !states[use.value].isResident) {
          admit(flat, use.value);
          states[use.value].isReloaded = true;
          reloads.emplace_back(index, use.value);
        }
      shrink(flat, index);
      for (uint32_t use : op.uses)
        if (uint32_t value = flat.uses[use].value; value != none) {
          states[value].nextUse = nextUses[use];
          if (nextUses[use] == none && states[value].isResident)
            release(flat, value);
        }
      // The results need room at once, though they may then be evicted too.
      for (uint32_t value : op.results)
        used[0] += flat.weight(value, file.id);
      shrink(flat, index);
      for (uint32_t value : op.results) {
        used[0] -= flat.weight(value, file.id);
        enter(value);
      }
    }
    for (uint32_t value : liveOut)
      states[value].nextUse = none;
    while (!resident.empty())
      release(flat, resident.back());
  }

  void plan(const FlatRegion &flat) {
    states.assign(flat.values.size(), {});
    reloads.clear();
    evicted.clear();
    for (auto [state, value] : llvm::zip(states, flat.values))
      state.isDemoted = value.isGlobal && demoted.contains(value.value);
    for (const FlatRegion::Block &block : flat.blocks)
      for (uint32_t op : block.ops)
        for (FlatRegion::Use use : flat.usesOf(flat.ops[op]))
          if (use.value != none)
            states[use.value].weightedUses = std::min<uint64_t>(
                far / 2, states[use.value].weightedUses + block.getFrequency());
    std::vector<uint32_t> nextUses(flat.uses.size());
    LiveValues live(flat);
    for (const FlatRegion::Block &block : flat.blocks)
      planBlock(flat, block, live, nextUses);
  }

  /// Values that could share a register can share a slot.
  void findWebs() {
    ConstrainedRegion flat(region, machine);
    Coalescing coalescing(flat, file, file.getNumUnits());
    for (auto [piece, value] : llvm::zip(coalescing.pieces, flat.values))
      if (piece.width)
        webs[value.value] = {piece.group, piece.offset};
  }

  /// Has the value that `edge` passes as operand `index` put in `web`'s slot.
  void storePassed(Operation *edge, unsigned index, Web web, uint32_t slot) {
    Value passed = edge->getOperand(index);
    auto own = webs.find(passed);
    bool isMember = own != webs.end() && own->second == web;
    if (machine.isUndefined(passed) || (isMember && isa<BlockArgument>(passed)))
      return;
    // The slot is free from a member's definition on.
    Operation *inst = passed.getDefiningOp();
    Block *block = edge->getBlock();
    if (!isMember || !inst || isInput(inst) || inst->getNumResults() > 1 ||
        (inst->getBlock() != block &&
         inst->getBlock() != block->getSinglePredecessor()))
      edgeStores.insert(area->store(passed, slot, edge));
    else if (stored.insert({passed, slot}).second)
      area->store(passed, slot, inst->getNextNode());
  }

  /// Moves to memory each web that has a demoted argument.
  void demoteArguments() {
    DenseMap<Web, uint32_t> slots;
    for (Block &block : region)
      for (Value argument : block.getArguments())
        if (demoted.erase(argument) && !slots.contains(webs.at(argument)))
          slots[webs.at(argument)] = area->addSlot();

    SmallVector<BlockArgument> arguments;
    for (Block &block : region)
      for (BlockArgument argument : llvm::reverse(block.getArguments())) {
        auto web = webs.find(argument);
        if (web == webs.end() || !slots.contains(web->second))
          continue;
        arguments.push_back(argument);
        for (Block *predecessor : block.getPredecessors()) {
          Operation *edge = predecessor->getTerminator();
          storePassed(edge, argument.getArgNumber(), web->second,
                      slots[web->second]);
          edge->eraseOperand(argument.getArgNumber());
        }
      }

    for (BlockArgument argument : arguments) {
      uint32_t slot = slots[webs.at(argument)];
      Block *block = argument.getOwner();
      if (!argument.use_empty()) {
        Value loaded =
            area->load(machine.getStorage(argument), slot, &block->front());
        argument.replaceAllUsesWith(loaded);
        stored.insert({loaded, slot});
      }
      webs.erase(argument);
      block->eraseArgument(argument.getArgNumber());
    }

    // The slot is as good as a spill, unless the value is read on an edge that
    // may overwrite it.
    for (auto [value, slot] : stored)
      if (llvm::none_of(value.getUsers(), [&](Operation *user) {
            return user->getNumSuccessors() == 1 || edgeStores.contains(user);
          }))
        spillSlots[value] = slot;
    demoted.insert_range(llvm::make_first_range(stored));
  }

  bool isRematerializable(Value value) const {
    Operation *op = value.getDefiningOp();
    return op && machine.isRematerializable(op) &&
           llvm::all_of(op->getOperands(), [&](Value operand) {
             return machine.isFreeValue(operand);
           });
  }

  bool isInput(Operation *op) const {
    Constraints constraints;
    std::vector<Run> runs;
    machine.constrain(op, constraints, runs);
    return constraints.isInput;
  }

  /// The op before which the results of `op` can first be stored.
  Operation *getStorePoint(Operation *op) const {
    if (!isInput(op))
      return op->getNextNode();
    if (base)
      return base.getDefiningOp()->getNextNode();
    while (isInput(op) || machine.isFree(op))
      op = op->getNextNode();
    return op;
  }

  void apply(const FlatRegion &flat) {
    SmallVector<uint32_t> freeSlots;
    SmallVector<Operation *> originals;
    DenseMap<uint32_t, Value> reloaded;
    ArrayRef<std::pair<uint32_t, uint32_t>> next = reloads;
    for (auto [index, op] : llvm::enumerate(flat.ops)) {
      while (!next.empty() && next.front().first == index) {
        uint32_t id = next.consume_front().second;
        Value value = flat.values[id].value;
        Storage reg{file.id, flat.values[id].storage.width};
        reloaded[id] =
            isRematerializable(value)
                ? OpBuilder(op.op).clone(*value.getDefiningOp())->getResult(0)
                : area->load(reg, spillSlots.at(value), op.op);
      }
      for (auto [operand, use] :
           llvm::zip(op.op->getOpOperands(), flat.usesOf(op))) {
        if (use.value == none || !states[use.value].isReloaded)
          continue;
        const FlatRegion::Value &value = flat.values[use.value];
        operand.set(reloaded.lookup_or(use.value, value.value));
        if (use.kills && !value.isGlobal && ownsSlot.contains(use.value))
          freeSlots.push_back(spillSlots.at(value.value));
      }

      for (uint32_t id : op.results) {
        const FlatRegion::Value &value = flat.values[id];
        if (!states[id].isReloaded)
          continue;
        if (isRematerializable(value.value) ||
            spillSlots.contains(value.value)) {
          originals.push_back(op.op);
          continue;
        }
        uint32_t slot = value.isGlobal || freeSlots.empty()
                            ? area->addSlot()
                            : freeSlots.pop_back_val();
        spillSlots[value.value] = slot;
        if (area->reusesSlots())
          ownsSlot.insert(id);
        area->store(value.value, slot, getStorePoint(op.op));
      }
      if (!op.op->getNextNode())
        reloaded.clear();
    }
    for (Operation *original : originals)
      if (original->use_empty())
        original->erase();
  }

  Region &region;
  const AllocatedMachine &machine;
  const RegisterFile &file;
  SpillArea *area;
  Value base;
  unsigned budget, narrowBudget;

  DenseMap<Value, Web> webs;
  /// The values that are in their web's slot for all their lives.
  DenseMap<Value, uint32_t> stored;
  DenseSet<Value> demoted;
  DenseSet<Operation *> edgeStores;
  /// The slot from which each spilled value is loaded.
  DenseMap<Value, uint32_t> spillSlots;
  DenseSet<uint32_t> ownsSlot;

  std::vector<State> states;
  /// The values of other blocks that this round would demote.
  SmallVector<Value> evicted;
  SmallVector<uint32_t> resident;
  /// The units that full and narrow values take.
  std::array<unsigned, 2> used = {};
  /// Before which op each value is loaded, in order.
  std::vector<std::pair<uint32_t, uint32_t>> reloads;
};

} // namespace

void ir3::codegen::spill(Region &region, const AllocatedMachine &machine,
                         const RegisterFile &file, SpillArea *area,
                         unsigned budget) {
  Spiller(region, machine, file, area, budget).run();
}
