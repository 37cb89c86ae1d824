//===- Dependences.cpp - What orders the instructions of a block ----------===//

#include "Dialect/IR3/Analysis/Dependences.h"

#include "CodeGen/ListScheduler.h"
#include "Dialect/IR3/Analysis/Machine.h"
#include "Dialect/IR3/Analysis/Timing.h"

using namespace ir3;
using adreno::Opcode;
using codegen::FlatRegion;
using Graph = codegen::DependenceGraph;

namespace {

/// Things that are read and written: the units of the registers, the spaces of
/// memory, the cells, the consts that `stc` writes, and which lanes are alive.
constexpr unsigned firstSpace = numStorageUnits, numSpaces = 8;

constexpr unsigned cells = firstSpace + numSpaces, storedConsts = cells + 1;
constexpr unsigned lanes = storedConsts + 1;
/// Words of private memory, which share a resource if they are this far apart.
constexpr unsigned firstWord = lanes + 1, numWords = 256;

class Dependences : codegen::GraphBuilder {
public:
  Dependences(const FlatRegion &region, const adreno::GPU &gpu,
              adreno::Stage stage, codegen::FileSet counted)
      : GraphBuilder(region, firstWord + numWords, counted), region(region),
        gpu(gpu), stage(stage) {}

  Graph build(const FlatRegion::Block &block);

private:
  void addNode(const FlatRegion::Op &op);
  void addUse(const FlatRegion::Op &op, unsigned operand, unsigned slot);
  void orderEffects(InstOp inst);
  void noteStoredConsts(InstOp stc);

  const FlatRegion &region;
  const adreno::GPU &gpu;
  adreno::Stage stage;

  /// The consts that the block's `stc`s may write.
  FlatRegion::Range stored;
  /// Whether the block stores to private memory at a known address.
  bool storesWords = false;
  std::vector<Pipe> pipes;
};

} // namespace

/// The words of private memory that `inst` reaches, if those are known.
static FlatRegion::Range findWords(InstOp inst) {
  if (inst.getOpcode() != Opcode::Ldp && inst.getOpcode() != Opcode::Stp)
    return {};
  InstOp move = getDefiningInst(inst.getSource(0U), Opcode::Mov);
  std::optional<uint32_t> base =
      move && move.isCopy() ? getImmediate(move.getSource(0U)) : std::nullopt;
  mlir::Value offset = inst.getSource(1);
  std::optional<uint32_t> distance = offset ? getImmediate(offset) : 0;
  if (!base || !distance)
    return {};
  uint32_t first = *base + *distance;
  uint32_t bytes = inst.fields().count * sizeInBytes(inst.fields().type);
  return {first / 4, first / 4 + (first % 4 + bytes + 3) / 4};
}

void Dependences::addUse(const FlatRegion::Op &op, unsigned operand,
                         unsigned slot) {
  uint32_t id = region.uses[op.uses.first + operand].value;
  if (id == none) {
    if (auto constant = op.op->getOperand(operand).getDefiningOp<ConstOp>()) {
      read(firstSpace + llvm::countr_zero(unsigned(adreno::ConstMemory)));
      if (auto inst = dyn_cast<InstOp>(op.op);
          (constant.getIndex() >= stored.first &&
           constant.getIndex() < stored.last) ||
          (inst && inst.getIndex()))
        read(storedConsts);
    }
    return;
  }
  const FlatRegion::Value &value = region.values[id];
  uint32_t from = addOperand(id);
  auto inst = dyn_cast<InstOp>(op.op);
  // An edge only names its values.
  bool isRead = inst || !isa<GotoOp>(op.op);
  auto getSlots = [&]() -> unsigned {
    if (!inst)
      return isa<BranchOp>(op.op) ? getLongestDelay(gpu) : 0;
    Register reg = getRegister(value.value);
    // Each part of a repeated instruction reads a slot after the one before.
    unsigned part = inst.modifiers(slot).advance
                        ? operand - inst.desc().firstOperand(slot)
                        : 0;
    unsigned slots = getDelay(reg, inst, slot, reg, gpu);
    return slots - std::min(slots, part);
  };
  if (from == none) {
    if (isRead)
      dependOnImport(id, getSlots(), pipes.back() != Pipe::Scalar);
  } else if (pipes[from] == Pipe::Vector) {
    dependOnResult(from, getSlots());
  } else {
    dependOnResult(
        from, 0,
        isRead && graph.nodes[from].queue != Graph::noQueue &&
            (pipes[from] != Pipe::Scalar || pipes.back() != Pipe::Scalar));
  }
}

void Dependences::orderEffects(InstOp inst) {
  const adreno::OpcodeInfo &info = inst.getInfo();
  bool kills = inst.getOpcode() == Opcode::Kill;
  unsigned reads = inst.desc().reorderable ? 0 : info.reads;
  unsigned writes = info.writes;
  // `stc` need not wait for the reads of consts that it does not write.
  if (inst.getOpcode() == Opcode::Stc) {
    write(storedConsts);
    reads = std::exchange(writes, 0);
  }
  // Spills to different words pass each other, but no other access.
  if (storesWords && (reads | writes) & adreno::PrivateMemory) {
    FlatRegion::Range words = findWords(inst);
    for (uint32_t word : words)
      if (writes)
        write(firstWord + word % numWords);
      else
        read(firstWord + word % numWords);
    reads |= adreno::PrivateMemory;
    writes = words.size() ? 0 : writes | adreno::PrivateMemory;
  }
  // A texel may be stored one way and loaded the other.
  if (reads & adreno::TextureMemory)
    reads |= adreno::GlobalMemory;
  // The last varying fetch must come before any kill.
  reads |= info.reads & adreno::VaryingMemory;
  writes |= kills ? adreno::VaryingMemory : 0;
  for (unsigned space = 0; (reads | writes) >> space; ++space)
    if (writes >> space & 1)
      write(firstSpace + space);
    else if (reads >> space & 1)
      read(firstSpace + space);

  if (info.hasSideEffects && !info.writes)
    write(lanes);
  else if (info.hasSideEffects || info.convergent)
    read(lanes);
  if (usesCell(inst))
    write(cells);
}

void Dependences::addNode(const FlatRegion::Op &op) {
  Graph::Node &node = beginNode(op);
  auto inst = dyn_cast<InstOp>(op.op);
  Pipe pipe = pipes.emplace_back(inst ? getPipe(inst, gpu) : Pipe::Other);

  unsigned operand = 0;
  if (inst) {
    node.filledSlots = getFilledSlots(inst, pipe);
    node.issueSlots =
        std::max<uint8_t>(node.filledSlots, 1 + inst.fields().repeat);
    if (pipe == Pipe::Long) {
      node.queue = syQueue;
      node.latency = getLatency(inst, pipe, stage);
    } else if (pipe == Pipe::Short || pipe == Pipe::Scalar) {
      node.queue = ssQueue;
      node.holdsRegisters = pipe == Pipe::Short;
      node.latency = std::max(getLatency(inst, pipe, stage), 6U);
    }
    for (auto [slot, source] : llvm::enumerate(inst.desc().sources))
      for (unsigned i = 0; i < source.size; ++i)
        addUse(op, operand++, slot);
    orderEffects(inst);
  }
  while (operand < op.uses.size())
    addUse(op, operand++, 0);

  llvm::SmallVector<codegen::Storage, 4> inPlace;
  if (inst && !op.results.size())
    for (mlir::Value cell : getWritten(inst))
      inPlace.push_back(toStorage(getRegister(cell), gpu.mergedRegisters));
  endNode(inPlace);
}

void Dependences::noteStoredConsts(InstOp stc) {
  std::optional<uint32_t> origin = 0;
  if (mlir::Value a1 = stc.getSource(adreno::Role::A1)) {
    InstOp mov = getDefiningInst(a1, Opcode::Mov);
    origin = mov ? getImmediate(mov.getSource(0U)) : std::nullopt;
  }
  uint32_t first =
      origin.value_or(0) +
      getImmediate(stc.getSource(adreno::Role::ConstOffset)).value_or(0);
  stored = {std::min(stored.first, first),
            origin ? std::max(stored.last, first + stc.fields().count) : none};
}

Graph Dependences::build(const FlatRegion::Block &source) {
  stored = {none, 0};
  storesWords = false;
  for (uint32_t index : source.ops)
    if (auto inst = dyn_cast<InstOp>(region.ops[index].op)) {
      if (inst.getOpcode() == Opcode::Stc)
        noteStoredConsts(inst);
      else if (inst.getOpcode() == Opcode::Stp)
        storesWords |= findWords(inst).size();
    }
  pipes.clear();

  uint32_t firstOp = source.ops.first;
  while (isa<InputOp>(region.ops[firstOp].op))
    ++firstOp;
  beginBlock(source, firstOp - source.ops.first);
  for (uint32_t op = firstOp; op < source.ops.last; ++op)
    addNode(region.ops[op]);
  return endBlock();
}

std::vector<Graph> ir3::buildDependenceGraphs(const FlatRegion &region,
                                              const adreno::GPU &gpu,
                                              adreno::Stage stage,
                                              codegen::FileSet counted) {
  Dependences builder(region, gpu, stage, counted);
  std::vector<Graph> graphs;
  graphs.reserve(region.blocks.size());
  for (const FlatRegion::Block &block : region.blocks)
    graphs.push_back(builder.build(block));
  return graphs;
}

/// A guess at the cycle in which a texture prefetch arrives. It has had a start
/// on a sample of the shader's own, which takes 29 or more.
static constexpr uint8_t prefetchArrival = 8;

void ir3::expectPrefetches(const FlatRegion &flat,
                           codegen::Handover &handover) {
  for (const FlatRegion::Op &op : flat.ops) {
    auto input = dyn_cast<InputOp>(op.op);
    if (!input)
      return;
    if (input.getKind() == InputKind::Prefetch)
      for (uint32_t value : op.results)
        handover.expect(value, syQueue, prefetchArrival);
  }
}

unsigned ir3::spareHalves(const Graph &graph, const codegen::Order &base,
                          unsigned budget) {
  // Runs leave gaps, and no next step of occupancy takes up an overflow.
  constexpr unsigned slack = 16, mostHalves = adreno::reg::numGeneral - slack;
  if (budget == codegen::ListScheduler::unlimited || budget <= mostHalves)
    return budget;
  unsigned halves = getNarrowPeak(graph, base);
  return halves <= mostHalves / 2
             ? budget
             : std::min(budget,
                        base.peak + mostHalves - std::min(mostHalves, halves));
}
