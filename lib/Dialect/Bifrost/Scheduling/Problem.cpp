//===- Problem.cpp - A block, as the search for tuples sees it ------------===//

#include "Problem.h"

#include "Alternatives.h"
#include "Dialect/Bifrost/IR/Code.h"

using namespace mlir;
using namespace ir3::codegen;

namespace ir3::bifrost {

namespace {
/// One source of an op: a bit of Item::reads, or else a free value.
struct Input {
  uint8_t read = 0;
  Source free;
};
} // namespace

static bool usesFAU(const FAUUse &use) {
  return use.zero || use.needsConstant() || use.pair.kind != Source::Ignored;
}

/// Leaves `form` absent if the free sources do not fit.
static void fillForm(Item::Form &form, Opcode opcode,
                     const Modifiers &modifiers, Unit unit,
                     ArrayRef<Input> inputs, const GPU &gpu) {
  form.fau = getImpliedFAUUse(opcode);
  for (auto [index, input] : llvm::enumerate(inputs)) {
    if (!input.read) {
      if (input.free.kind != Source::Ignored &&
          !addFAUSource(form.fau, opcode, unit, index, input.free))
        return;
    } else if (unit == Unit::ADD && !shapeOf(opcode).isPair &&
               !canReadStage(opcode, modifiers, index, gpu)) {
      form.noStage |= input.read;
    }
  }
  form.usesFAU = usesFAU(form.fau);
  form.exists = true;
}

static void fillAlternative(Item::Form &form, InstOp inst, Unit unit,
                            ArrayRef<Input> inputs, const GPU &gpu) {
  std::optional<Alternative> alternative = findAlternative(inst, unit, gpu);
  if (!alternative)
    return;
  SmallVector<Input, maxSources> own;
  for (Alternative::Input input :
       ArrayRef(alternative->inputs)
           .take_front(infoOf(alternative->opcode).numSources))
    own.push_back(input.source ? inputs[*input.source]
                               : Input{0, Source::literal(input.literal)});
  form = {.isAlternative = true};
  fillForm(form, alternative->opcode, alternative->modifiers, unit, own, gpu);
}

static void fillForms(Item &item, InstOp inst, ArrayRef<Input> inputs,
                      const GPU &gpu) {
  const OpcodeInfo &info = inst.getInfo();
  bool hasBoth = info.runsOn(Unit::FMA) && info.runsOn(Unit::ADD);
  for (Unit unit : bothUnits) {
    Item::Form &form = item.forms[unsigned(unit)];
    // The verifier has seen that some unit can encode it.
    if (item.isPair ? unit == Unit::ADD
        : hasBoth   ? canRunOn(inst, unit)
                    : info.runsOn(unit))
      fillForm(form, inst.getOpcode(), inst.modifiers(), unit, inputs, gpu);
    else
      fillAlternative(form, inst, unit, inputs, gpu);
  }
}

static std::optional<Flush> getFlush(Opcode opcode,
                                     const Modifiers &modifiers) {
  if (modifiers.flushToZero())
    return Flush::Always;
  // Conversions have no type of their own.
  const OpcodeInfo &info = infoOf(opcode);
  bool mayBeFloat = info.type.kind == OpcodeType::Float ||
                    (info.type.kind == OpcodeType::None && !info.isBranch) ||
                    modifiers.mux() == Mux::FpZero;
  if (!mayBeFloat || shapeOf(opcode).isMessage)
    return std::nullopt;
  return Flush::Never;
}

static void fillTerminator(Item &item, ArrayRef<Input> inputs, const GPU &gpu) {
  Item::Form &form = item.forms[unsigned(Unit::ADD)];
  item.isLast = true;
  auto branch = dyn_cast<BranchOp>(item.op);
  Opcode opcode = branch ? branch.getOpcode() : Opcode::JUMP;
  Modifiers modifiers = branch ? branch.modifiers() : Modifiers();
  fillForm(form, opcode, modifiers, Unit::ADD, inputs, gpu);
  item.flush = getFlush(opcode, modifiers);
  if (!item.op->getNumSuccessors() || endsAtOnce(item.op->getSuccessor(0))) {
    form.fau.target = {};
    form.fau.add(Source::zero(), Opcode::JUMP, Unit::ADD, 0);
  }
}

static Work getWork(const Item &item) {
  if (!item.isArithmetic())
    return {};
  if (item.isPair)
    return item.isMessage ? Work{2, 0, 1, 0} : Work{2, 2, 2, 0};
  Work work{2 * !item.on(Unit::ADD).exists, 2 * !item.on(Unit::FMA).exists, 1,
            2};
  for (const Item::Form &form : item.forms)
    if (form.exists)
      work.fau = std::min(work.fau, form.fau.pair.kind != Source::Ignored
                                        ? 2
                                        : int(form.fau.numLiterals));
  return work;
}

Readers &Problem::touch(uint32_t value) {
  Readers &readers = values[value];
  if (readers.block != block) {
    readers = {block};
    readers.isLiveOut = region.isLiveOut(value, region.indexOf(*block));
  }
  return readers;
}

void Problem::describeResults(Item &item, const FlatRegion::Op &op) {
  auto inst = cast<InstOp>(op.op);
  const Shape &shape = inst.getShape();
  item.isPair = shape.isPair;
  item.isMessage = takesMessageSlot(shape.add);
  item.isLast = infoOf(shape.add).last;
  item.alwaysWrites = shape.isMessage && infoOf(shape.add).hasResult;
  item.flush = getFlush(inst.getOpcode(), inst.modifiers());
  item.wish = inst.desc().unit;
  item.numResults = op.results.size();
  item.clobbers = llvm::popcount(getClobbers(inst));
  for (uint32_t value : op.results) {
    touch(value).producer = items.size() - 1;
    item.registers |= getRegisterOf(value);
  }
  if (shape.isMessage) {
    StagingRegisters staging = getStagingRegisters(inst);
    item.stagingRegisters = staging.reads | staging.writes;
  } else if (item.numResults) {
    item.results = {op.results.first, op.results.last - 1};
    item.isJoined = !region.values[op.results.first].storage.width;
  }
}

LogicalResult Problem::describe(Item &item, const FlatRegion::Op &op) {
  auto inst = dyn_cast<InstOp>(op.op);
  auto branch = dyn_cast<BranchOp>(op.op);
  item.isFence = isa<FenceOp>(op.op);
  if (item.isFence)
    return success();
  unsigned numSources = inst     ? inst.getNumSources()
                        : branch ? branch.getSources().size()
                                 : 0;
  ArrayRef<FlatRegion::Use> uses = region.usesOf(op);
  SmallVector<Input, maxSources> inputs(numSources);
  for (auto [index, input] : llvm::enumerate(inputs)) {
    uint32_t value = uses[index].value;
    if (value == none) {
      input.free = getSource(op.op->getOperand(index));
      continue;
    }
    unsigned slot = llvm::find(item.getReads(), value) - item.reads.begin();
    item.reads[slot] = value;
    item.numReads += slot == item.numReads;
    input.read = 1 << slot;
    item.registers |= getRegisterOf(value);
    if (inst && !inst.isPair() && !inst.getInfo().runsOn(Unit::FMA) &&
        !canReadPrevious(inst.getOpcode(), Unit::ADD, index))
      item.noPrevious |= input.read;
  }

  if (inst) {
    item.staged.first = staged.size();
    for (FlatRegion::Use use : uses.drop_front(numSources))
      if (use.value != none) {
        staged.push_back(use.value);
        touch(use.value).isStaged = true;
      }
    item.staged.last = staged.size();
    describeResults(item, op);
    fillForms(item, inst, inputs, gpu);
  } else {
    fillTerminator(item, inputs, gpu);
  }
  item.forms[unsigned(Unit::ADD)].noStage |= item.noPrevious;
  item.work = getWork(item);
  work = work + item.work;
  if (!item.on(Unit::FMA).exists && !item.on(Unit::ADD).exists)
    return op.op->emitOpError("has sources that fit no tuple; "
                              "bifrost-materialize moves them to registers");
  return success();
}

/// `live` registers are in use after the last item.
void Problem::findReaders(ArrayRef<const FlatRegion::Op *> ops, int32_t live) {
  peak = live;
  for (uint32_t rank = items.size(); rank--;) {
    Item &item = items[rank];
    item.pressure = live + item.clobbers;
    for (uint32_t value : ops[rank]->results) {
      Readers &readers = values[value];
      if (readers.mask || readers.isLiveOut)
        --live;
      else
        ++item.pressure;
    }
    for (uint32_t value :
         llvm::concat<const uint32_t>(item.getReads(), getStaged(item))) {
      Readers &readers = touch(value);
      if (!readers.mask) {
        readers.last = rank;
        live += !readers.isLiveOut;
      }
      if (unsigned distance = readers.last - rank; distance < 64)
        readers.mask |= uint64_t(1) << (63 - distance);
    }
    item.pressure = std::max(item.pressure, live);
    peak = std::max(peak, item.pressure);
  }
}

void Problem::findHeights(const DependenceGraph &graph, const Order &base) {
  constexpr uint32_t never = ~0U / 2;
  constexpr unsigned fma = unsigned(Unit::FMA), add = unsigned(Unit::ADD);
  // Until an item's turn, its heights are those of what must follow it.
  for (uint32_t rank = items.size(); rank--;) {
    Item &item = items[rank];
    for (unsigned unit : {fma, add})
      item.heights[unit] = item.forms[unit].exists || item.isFence
                               ? item.heights[unit] + item.isArithmetic()
                               : never;
    for (DependenceGraph::Edge edge :
         graph.predecessorsOf(graph.nodes[base.nodes[rank]])) {
      uint32_t distance = rank - ranks[edge.from];
      Item &before = items[rank - distance];
      if (distance < 64) {
        item.predecessors |= uint64_t(1) << (64 - distance);
        before.successors |= uint64_t(1) << distance;
      }
      uint32_t after = item.getHeight(), afterFMA = after;
      if (!item.isPair && !item.on(Unit::ADD).noStage && item.isArithmetic())
        afterFMA = std::min(after, item.heights[add] - 1);
      before.heights[fma] = std::max(before.heights[fma], afterFMA);
      before.heights[add] = std::max(before.heights[add], after);
    }
  }
}

LogicalResult Problem::load(const FlatRegion::Block &source,
                            const DependenceGraph &graph, const Order &base) {
  block = &source;
  items.clear();
  staged.clear();
  work = {};
  items.reserve(base.nodes.size());
  ranks.resize(base.nodes.size());
  const FlatRegion::Op &terminator = region.ops[source.ops.last - 1];
  bool branches = isBranchInstruction(terminator.op);
  uint32_t firstOp = source.ops.last - graph.nodes.size();

  int32_t live = numLive[FlatRegion::exitOf(region.indexOf(source))];
  auto branch = dyn_cast<BranchOp>(terminator.op);
  for (FlatRegion::Use use :
       region.usesOf(terminator)
           .drop_front(branch ? branch.getSources().size() : 0))
    if (use.value != none)
      live += !std::exchange(touch(use.value).isLiveOut, true);

  SmallVector<const FlatRegion::Op *, 64> ops;
  for (uint32_t node : ArrayRef(base.nodes).drop_back(!branches)) {
    ranks[node] = items.size();
    ops.push_back(&region.ops[firstOp + node]);
    if (failed(describe(items.emplace_back(Item{ops.back()->op}), *ops.back())))
      return failure();
  }
  findReaders(ops, live);
  findHeights(graph, base);
  if (branches) {
    // It follows everything.
    items.back().predecessors = ~uint64_t(0);
    for (size_t distance = 1; distance < std::min<size_t>(items.size(), 64);
         ++distance)
      items[items.size() - 1 - distance].successors |= uint64_t(1) << distance;
  }
  return success();
}

Operation *Problem::commit(uint32_t rank, Unit unit) {
  Item &item = items[rank];
  auto inst = dyn_cast<InstOp>(item.op);
  if (!inst || item.isPair)
    return item.op;
  if (item.on(unit).isAlternative)
    inst = replaceByAlternative(inst, unit);
  inst.desc().unit = unit;
  return item.op = inst;
}

} // namespace ir3::bifrost
