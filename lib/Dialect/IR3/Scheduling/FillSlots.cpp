//===- FillSlots.cpp - Move later work into idle slots --------------------===//
//
// The scheduler sees one block, from the bottom up. This pass goes from the top
// down and counts slots as the hardware would. Wherever an instruction would be
// preceded by nops, it pulls up the nearest arithmetic that is ready: from the
// same block, or from one that this block dominates. Work that turns out not to
// be wanted has cost nothing, since the slot was idle.
//
// A stall is not idle, since other waves can issue. It is filled only from a
// later block that is sure to run, and not with what fills a slot there.
//
// Requires: phase `pinned`.
// Ensures:  occupancy is kept, and nothing enters or leaves a loop.
// Cost:     a window of instructions for each gap.
//
//===----------------------------------------------------------------------===//

#include "Dialect/IR3/Analysis/Machine.h"
#include "Dialect/IR3/Analysis/Occupancy.h"
#include "Dialect/IR3/Analysis/Timing.h"
#include "Dialect/IR3/Scheduling/Passes.h"
#include "Dialect/IR3/Utils/ShaderPass.h"
#include "Strategy.h"

namespace ir3 {
#define GEN_PASS_DEF_FILLSLOTSPASS
#include "Dialect/IR3/Scheduling/Passes.h.inc"
} // namespace ir3

using namespace mlir;
using namespace ir3;
using codegen::FlatRegion;

namespace {

constexpr uint32_t none = FlatRegion::none;
/// The most slots that the reader of an ALU result has to wait on any GPU.
constexpr int longestDelay = 6;
/// How many instructions ahead work is sought.
constexpr unsigned window = 96;
/// Cycles by which a filler may come before the result that it waits for.
constexpr int toleratedStall = 2;

class SlotFiller {
public:
  SlotFiller(ShaderOp shader, const Target &target)
      : flat(shader.getBody(), AdrenoMachine(shader.getContext(), target.gpu)),
        gpu(target.gpu), stage(shader.getInfo().stage),
        fillsStalls(Strategy(shader).fillsStalls), ops(flat.ops.size()),
        values(flat.values.size()), blocks(flat.blocks.size()),
        delays(flat.uses.size()) {
    surveyBlocks();
    surveyOps();
    unsigned peak = 0;
    for (const OpState &op : ops)
      peak = std::max<unsigned>(peak, op.pressure);
    budget =
        Occupancy(target, shader.getInfo()).getBudget(peak) - allocationSlack;
    // Only the lower half of the file has half names.
    if (gpu.mergedRegisters &&
        llvm::count_if(flat.values, [](const FlatRegion::Value &value) {
          return getRegister(value.value).half;
        }) > adreno::reg::numGeneral)
      budget = std::min<int>(budget, std::max(peak, adreno::reg::numGeneral));
  }

  void run() {
    for (uint32_t block = 0; block < blocks.size(); ++block) {
      enter(block);
      for (uint32_t op : flat.blocks[block].ops) {
        if (ops[op].isIssued)
          continue;
        while ((getNops(op) || (block + 1 < blocks.size() && getStall(op))) &&
               fill(block, op))
          ;
        issue(op);
      }
      leave(block);
    }
  }

private:
  struct OpState {
    /// The units of general registers that are live after it.
    int pressure = 0;
    uint32_t block = 0;
    /// The last op whose result it reads, if there is one.
    uint32_t lastSource = none;
    Pipe pipe = Pipe::Other;
    bool isMovable = false, isIssued = false;
    /// The predicate that it writes, or -1.
    int8_t predicate = -1;
  };
  struct ValueState {
    /// The slot after its write, if that was the vector ALU's.
    int written = -longestDelay;
    /// The flag that its reader needs, until that flag has been seen more
    /// often.
    Pipe pipe = Pipe::Vector;
    uint32_t waits = 0;
    /// The last op at which it is live, in layout order.
    uint32_t end = 0;
    uint32_t usesLeft = 0;
    bool isDefined = false;
    /// The block arguments that it is passed to.
    SmallVector<uint32_t, 2> arguments;
    /// Of an argument: what is passed to it, from its definition to its end.
    SmallVector<uint32_t, 2> sources;
  };
  struct BlockState {
    uint32_t dominator = 0;
    /// The header of the innermost loop.
    uint32_t loop = none;
    /// The last of its successors in the layout.
    uint32_t furthest = 0;
    /// The values written in its last slots, with their ages.
    SmallVector<std::pair<uint32_t, int>, 4> recent;
  };
  /// What (ss) or (sy) would wait for.
  struct Queue {
    uint32_t waits = 0;
    int arrival = 0;
  };

  Queue &getQueue(Pipe pipe) { return queues[pipe == Pipe::Long]; }

  void surveyBlocks() {
    for (auto [id, block] : llvm::enumerate(flat.blocks)) {
      uint32_t dominator = none;
      // From the last, so that the dominator only climbs.
      for (uint32_t from : llvm::reverse(block.predecessors)) {
        for (uint32_t inside = id; inside <= from; ++inside)
          blocks[inside].loop = id;
        blocks[from].furthest = id;
        if (from >= id)
          continue;
        dominator = dominator == none ? from : dominator;
        while (from != dominator) {
          uint32_t &later = from > dominator ? from : dominator;
          later = blocks[later].dominator;
        }
      }
      blocks[id].dominator = id ? dominator : 0;
    }
  }

  void surveyOps() {
    auto weigh = [&](auto range) {
      int units = 0;
      for (uint32_t value : range)
        units += flat.values[value].isUsed * flat.weight(value, generalFile.id);
      return units;
    };
    for (auto [id, block] : llvm::enumerate(flat.blocks)) {
      int pressure =
          flat.unitsIn(block, generalFile.id) + weigh(block.arguments);
      for (uint32_t index : block.ops) {
        const FlatRegion::Op &op = flat.ops[index];
        uint32_t latest = 0;
        for (FlatRegion::Use use : flat.usesOf(op)) {
          if (use.value != none) {
            latest = std::max(latest, flat.values[use.value].op + 1);
            values[use.value].end = index;
            ++values[use.value].usesLeft;
          }
          pressure -= use.kills * flat.weight(use.value, generalFile.id);
        }
        pressure += weigh(op.results);
        ops[index] = {pressure, uint32_t(id), latest - 1};
        describe(index);
      }
      for (uint32_t from : block.predecessors)
        for (auto [argument, use] :
             llvm::zip(block.arguments,
                       flat.usesOf(flat.ops[flat.blocks[from].ops.last - 1])))
          if (use.value != none &&
              !llvm::is_contained(values[use.value].arguments, argument))
            values[use.value].arguments.push_back(argument);
    }
    for (auto [value, borders] : flat.spans)
      if (borders.last % 2 == 0)
        values[value].end = std::max(
            values[value].end, flat.blocks[borders.last / 2 - 1].ops.last);
  }

  void describe(uint32_t index) {
    const FlatRegion::Op &op = flat.ops[index];
    MutableArrayRef<uint8_t> delay =
        MutableArrayRef(delays).slice(op.uses.first, op.uses.size());
    auto inst = dyn_cast<InstOp>(op.op);
    if (!isa<GotoOp, ExitOp>(op.op))
      llvm::fill(delay, getLongestDelay(gpu));
    if (!inst)
      return;
    for (auto [slot, source] : llvm::enumerate(inst.desc().sources))
      for (unsigned i = 0; i < source.size; ++i)
        delay.consume_front() = getDelay({}, inst, slot, {}, gpu);
    ops[index].pipe = getPipe(inst, gpu);
    Register reg =
        op.results.size() ? getRegister(op.op->getResult(0)) : Register();
    if (reg.isPredicate())
      ops[index].predicate = int8_t(reg.id - adreno::reg::p0);
    ops[index].isMovable = op.results.size() == 1 &&
                           inst.getInfo().category <= 4 && !reg.isShared() &&
                           !reg.isAddress() && !inst.getIndex() &&
                           !inst.desc().numTied && ir3::isMovable(inst);
  }

  void define(uint32_t id) {
    values[id].isDefined = true;
    for (uint32_t argument : values[id].arguments)
      values[argument].sources.push_back(id);
  }

  void enter(uint32_t id) {
    const FlatRegion::Block &block = flat.blocks[id];
    slots += longestDelay;
    recent.clear();
    for (uint32_t argument : block.arguments)
      define(argument);
    auto inherit = [&](uint32_t value, int age) {
      values[value].written = std::max(values[value].written, slots - age);
      recent.push_back(value);
    };
    for (uint32_t from : block.predecessors) {
      const FlatRegion::Op &edge = flat.ops[flat.blocks[from].ops.last - 1];
      for (auto [value, age] : blocks[from].recent) {
        inherit(value, age);
        for (auto [argument, use] :
             llvm::zip(block.arguments, flat.usesOf(edge)))
          if (use.value == value)
            inherit(argument, age);
      }
    }
  }

  void leave(uint32_t id) {
    llvm::sort(recent);
    recent.erase(llvm::unique(recent), recent.end());
    for (uint32_t value : recent)
      if (int age = slots - values[value].written; age < longestDelay)
        blocks[id].recent.emplace_back(value, age);
  }

  int getNops(uint32_t op) const {
    int ready = slots;
    for (uint32_t use : flat.ops[op].uses)
      if (uint32_t value = flat.uses[use].value; value != none)
        ready = std::max(ready, values[value].written + delays[use]);
    return ready - slots;
  }

  bool needsWait(const ValueState &value) {
    return value.pipe != Pipe::Vector &&
           value.waits == getQueue(value.pipe).waits;
  }

  void issue(uint32_t index) {
    const FlatRegion::Op &op = flat.ops[index];
    Pipe pipe = ops[index].pipe;
    int nops = getNops(index);
    slots += nops;
    cycles += nops;
    auto inst = dyn_cast<InstOp>(op.op);
    for (FlatRegion::Use use : flat.usesOf(op)) {
      if (use.value == none)
        continue;
      --values[use.value].usesLeft;
      if (inst && needsWait(values[use.value])) {
        Queue &queue = getQueue(values[use.value].pipe);
        ++queue.waits;
        cycles = std::max(cycles, queue.arrival);
      }
    }
    ops[index].isIssued = true;
    slots += inst ? getFilledSlots(inst, pipe) : 0;
    cycles += bool(inst);

    int latency = 0;
    if (auto input = dyn_cast<InputOp>(op.op))
      pipe = input.getKind() == InputKind::Prefetch ? Pipe::Long : Pipe::Other;
    else if (inst)
      latency = getLatency(inst, pipe, stage);
    Queue &queue = getQueue(pipe);
    if (latency)
      queue.arrival = std::max(queue.arrival, cycles + latency);

    for (uint32_t id : op.results) {
      ValueState &value = values[id];
      define(id);
      if (pipe == Pipe::Vector) {
        value.written = slots;
        recent.push_back(id);
      } else if (pipe != Pipe::Other) {
        value.pipe = pipe;
        value.waits = queue.waits;
      }
      // The value that it displaces may live on in a branch that comes later.
      if (ops[index].predicate >= 0) {
        uint32_t &end = predicateEnds[ops[index].predicate];
        end = std::max(end, value.end);
      }
    }
  }

  int getStall(uint32_t op) {
    int arrival = cycles;
    for (FlatRegion::Use use : flat.usesOf(flat.ops[op]))
      if (use.value != none && needsWait(values[use.value]) &&
          isa<InstOp>(flat.ops[op].op))
        arrival = std::max(arrival, getQueue(values[use.value].pipe).arrival);
    return arrival - cycles;
  }

  bool isReady(uint32_t op) {
    if (uint32_t source = ops[op].lastSource;
        source != none && !ops[source].isIssued)
      return false;
    for (FlatRegion::Use use : flat.usesOf(flat.ops[op])) {
      if (use.value == none)
        continue;
      const ValueState &value = values[use.value];
      if (!value.isDefined ||
          (needsWait(value) &&
           getQueue(value.pipe).arrival > cycles + toleratedStall))
        return false;
    }
    return !getNops(op);
  }

  /// Whether `value` would still be live if op `index` went before `gap`.
  bool wouldOverlap(uint32_t value, uint32_t index, uint32_t gap) const {
    if (value == none || !values[value].isDefined || values[value].end < gap)
      return false;
    auto own = llvm::count_if(flat.usesOf(flat.ops[index]),
                              [&](auto use) { return use.value == value; });
    return values[value].end > index || values[value].usesLeft > own;
  }

  /// A block argument shares its register with all that is passed to it, unless
  /// two of them are live at once.
  bool needsCopy(uint32_t index, uint32_t gap) {
    auto overlaps = [&](uint32_t id) { return wouldOverlap(id, index, gap); };
    for (uint32_t id : values[flat.ops[index].results.first].arguments) {
      llvm::erase_if(values[id].sources,
                     [&](uint32_t source) { return values[source].end < gap; });
      if (overlaps(id) || llvm::any_of(values[id].sources, overlaps))
        return true;
    }
    return false;
  }

  int getGrowth(uint32_t index) const {
    const FlatRegion::Op &op = flat.ops[index];
    int growth = flat.weight(op.results.first, generalFile.id);
    for (FlatRegion::Use use : flat.usesOf(op))
      if (use.kills && flat.values[use.value].value.hasOneUse())
        growth -= flat.weight(use.value, generalFile.id);
    return growth;
  }

  /// Whether some op would lack a delay slot if op `index` were taken away.
  bool fillsDelay(uint32_t index) const {
    if (ops[index].pipe != Pipe::Vector)
      return false;
    auto count = [&](uint32_t first, uint32_t last) {
      int filled = 0;
      for (uint32_t op = first; op < last; ++op)
        filled += !ops[op].isIssued && ops[op].pipe == Pipe::Vector;
      return filled;
    };
    uint32_t end = std::min<uint32_t>(flat.blocks[ops[index].block].ops.last,
                                      index + 1 + longestDelay);
    for (uint32_t reader = index + 1; reader < end; ++reader)
      for (uint32_t use : flat.ops[reader].uses) {
        uint32_t value = flat.uses[use].value;
        uint32_t writer = value == none ? none : flat.values[value].op;
        if (!ops[reader].isIssued && writer < index &&
            index - writer <= 2 * longestDelay && !ops[writer].isIssued &&
            ops[writer].pipe == Pipe::Vector &&
            count(writer + 1, reader) <= delays[use])
          return true;
      }
    return false;
  }

  bool dominates(uint32_t above, uint32_t below) const {
    while (below > above)
      below = blocks[below].dominator;
    return below == above;
  }

  /// Issues some later op before `gap`, if one is ready.
  bool fill(uint32_t block, uint32_t gap) {
    // What the op at the gap frees is still live before it.
    int highest = ops[gap].pressure, freed = 0;
    for (FlatRegion::Use use : flat.usesOf(flat.ops[gap]))
      freed += use.kills * flat.weight(use.value, generalFile.id);
    for (uint32_t result : flat.ops[gap].results)
      freed -= flat.weight(result, generalFile.id);
    highest += std::max(freed, 0);
    unsigned takenPredicates = 0;
    uint32_t current = block;
    bool isOpen = true, isSure = true;
    bool isStall = !getNops(gap);
    // The furthest block that lanes may have jumped to.
    uint32_t furthest = block;
    uint32_t end = std::min<size_t>(ops.size(), gap + window);
    for (uint32_t index = gap; index < end; ++index) {
      const OpState &op = ops[index];
      if (op.isIssued)
        continue;
      if (current != op.block) {
        while (current < op.block)
          furthest = std::max(furthest, blocks[current++].furthest);
        isOpen = blocks[current].loop == blocks[block].loop &&
                 dominates(block, current);
        isSure = furthest <= current;
      }

      // Only the vector ALU's work is free, and so may be done on speculation.
      bool mayGo = !isStall || (current != block && (isSure || fillsStalls));
      if (isOpen && op.isMovable && mayGo &&
          (op.pipe == Pipe::Vector || isSure) && index != gap &&
          isReady(index) && !(isStall && fillsDelay(index)) &&
          (op.predicate < 0 || (predicateEnds[op.predicate] < gap &&
                                !(takenPredicates >> op.predicate & 1)))) {
        int growth = getGrowth(index);
        if ((growth <= 0 || highest + growth <= budget) &&
            !needsCopy(index, gap)) {
          hoist(index, gap, growth);
          return true;
        }
      }
      highest = std::max(highest, op.pressure);
      takenPredicates |= op.predicate < 0 ? 0 : 1 << op.predicate;
    }
    return false;
  }

  void hoist(uint32_t index, uint32_t gap, int growth) {
    Operation *op = flat.ops[index].op;
    op->moveBefore(flat.ops[gap].op);
    Block &entry = *flat.blocks.front().block;
    for (Value operand : op->getOperands())
      if (isFree(operand))
        operand.getDefiningOp()->moveBefore(&entry, entry.begin());
    for (uint32_t passed = gap; passed < index; ++passed)
      ops[passed].pressure += growth;
    issue(index);
  }

  FlatRegion flat;
  const adreno::GPU &gpu;
  adreno::Stage stage;
  bool fillsStalls;
  int budget = 0;
  std::vector<OpState> ops;
  std::vector<ValueState> values;
  std::vector<BlockState> blocks;
  /// For each use, the slots that it needs after a vector write.
  std::vector<uint8_t> delays;

  int slots = 0, cycles = 0;
  SmallVector<uint32_t> recent;
  std::array<Queue, 2> queues;
  std::array<uint32_t, adreno::reg::numPredicates> predicateEnds = {};
};

struct FillSlots
    : ShaderPass<ir3::impl::FillSlotsPassBase<FillSlots>, Phase::Pinned> {
  LogicalResult runOnShader(ShaderOp shader, const Target &target) override {
    SlotFiller(shader, target).run();
    return success();
  }
};

} // namespace
