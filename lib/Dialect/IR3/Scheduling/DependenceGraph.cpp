//===- DependenceGraph.cpp - What orders the ops of a block ---------------===//

#include "DependenceGraph.h"

#include "Dialect/IR3/Analysis/Timing.h"
#include "ISA/Stats.h"

using namespace ir3;
using adreno::Opcode;
using Graph = DependenceGraph;

namespace {

constexpr uint32_t none = FlatRegion::none;

/// Things that are read and written: the units of the registers, the spaces of
/// memory, the cells, the consts that `stc` writes, and which lanes are alive.
constexpr unsigned firstSpace = Register::numUnits, numSpaces = 8;

/// A guess at the cycle in which a texture prefetch arrives. It has had a start
/// on a sample of the shader's own, which takes 29 or more.
constexpr unsigned prefetchArrival = 20;
/// The next block is likely to read an argument soon, so most of the 3 slots
/// that an ALU reader needs are sought before the edge.
constexpr unsigned edgeDelay = 2;
/// The slots that the hardware needs between a compare and a branch on it.
constexpr unsigned branchDelay = 6;
constexpr unsigned cells = firstSpace + numSpaces, storedConsts = cells + 1;
constexpr unsigned lanes = storedConsts + 1;

class GraphBuilder {
public:
  GraphBuilder(const FlatRegion &region, const adreno::GPU &gpu,
               adreno::Stage stage, std::optional<RegFile> file)
      : region(region), gpu(gpu), stage(stage), file(file),
        locals(region.values.size()) {}

  Graph build(const FlatRegion::Block &block);

private:
  void addNode(const FlatRegion::Op &op);
  void addOperand(const FlatRegion::Op &op, unsigned operand, unsigned slot);
  void orderEffects(InstOp inst);
  void noteStoredConsts(InstOp stc);
  void keepArgumentsApart(const FlatRegion::Op &op);
  uint32_t getLocal(uint32_t value);

  void depend(uint32_t from, unsigned delay = 0, bool waits = false) {
    if (from == current)
      return;
    graph.edges.push_back({from, uint8_t(delay), waits});
    Graph::Node &before = graph.nodes[from], &node = graph.nodes[current];
    ++before.numSuccessors;
    node.depth = std::max(node.depth, before.depth + before.issueSlots +
                                          (waits ? before.latency : delay));
  }

  /// Readers form a list through `readers`, newest first.
  struct Resource {
    uint32_t writer = none, lastReader = none;
  };
  Resource &touch(unsigned index) {
    if (resources[index].writer == none && resources[index].lastReader == none)
      touched.push_back(index);
    return resources[index];
  }
  void read(unsigned index, bool followsWriter = true) {
    Resource &resource = touch(index);
    if (followsWriter && resource.writer != none)
      depend(resource.writer);
    readers.emplace_back(current, resource.lastReader);
    resource.lastReader = readers.size() - 1;
  }
  void write(unsigned index) {
    Resource &resource = touch(index);
    if (resource.writer != none && resource.lastReader == none)
      depend(resource.writer);
    for (uint32_t at = resource.lastReader; at != none; at = readers[at].second)
      depend(readers[at].first);
    resource = {current, none};
  }

  const FlatRegion &region;
  const adreno::GPU &gpu;
  adreno::Stage stage;
  std::optional<RegFile> file;

  Graph graph;
  const FlatRegion::Block *block = nullptr;
  uint32_t firstOp = 0, current = 0;
  /// The consts that the block's `stc`s may write.
  FlatRegion::Range stored;
  std::vector<Pipe> pipes;
  std::array<Resource, lanes + 1> resources;
  llvm::SmallVector<uint16_t, 64> touched;
  std::vector<std::pair<uint32_t, uint32_t>> readers;

  /// A value's number in the graph of `block`.
  struct Local {
    const FlatRegion::Block *block = nullptr;
    uint32_t id = 0;
  };
  std::vector<Local> locals;
  llvm::SmallDenseMap<mlir::Value, llvm::SmallVector<uint32_t, 2>>
      argumentUsers;
};

} // namespace

uint32_t GraphBuilder::getLocal(uint32_t value) {
  Local &local = locals[value];
  if (local.block != block) {
    local = {block, uint32_t(graph.values.size())};
    graph.values.push_back({uint8_t(file ? region.weight(value, *file) : 0)});
  }
  return local.id;
}

void GraphBuilder::addOperand(const FlatRegion::Op &op, unsigned operand,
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
  Graph::Node &node = graph.nodes[current];
  if (file && value.reg.file == *file) {
    uint32_t local = getLocal(id);
    if (!llvm::is_contained(
            llvm::ArrayRef(graph.reads).drop_front(node.reads.first), local))
      graph.reads.push_back(local);
    if (value.op == none)
      argumentUsers[value.value].push_back(current);
  }
  if (value.reg.isAllocated())
    for (unsigned unit = 0; unit < value.reg.width(); ++unit)
      read(value.reg.firstUnit() + unit, false);
  if (value.op == none)
    return;

  if (value.op < firstOp) {
    auto input = dyn_cast<InputOp>(region.ops[value.op].op);
    if (input && input.getKind() == InputKind::Prefetch && !isa<ExitOp>(op.op))
      node.earliest = prefetchArrival;
    return;
  }
  uint32_t from = value.op - firstOp;
  auto inst = dyn_cast<InstOp>(op.op);
  if (isa<GotoOp>(op.op) && pipes[from] == Pipe::Vector)
    depend(from, edgeDelay);
  else if (pipes[from] != Pipe::Vector)
    depend(from, 0,
           graph.nodes[from].sync != Graph::NoSync &&
               (pipes[from] != Pipe::Scalar || pipes[current] != Pipe::Scalar));
  else if (inst)
    depend(from, getDelay(value.reg, inst, slot, value.reg));
  else
    depend(from, isa<BranchOp>(op.op) ? branchDelay : 0);
}

void GraphBuilder::orderEffects(InstOp inst) {
  const adreno::OpcodeInfo &info = inst.getInfo();
  bool kills = inst.getOpcode() == Opcode::Kill;
  unsigned reads = inst.desc().reorderable ? 0 : info.reads;
  unsigned writes = info.writes;
  // `stc` need not wait for the reads of consts that it does not write.
  if (inst.getOpcode() == Opcode::Stc) {
    write(storedConsts);
    reads = std::exchange(writes, 0);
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

/// A value that is passed round a loop can share its argument's register only
/// if the old value is dead by then. This keeps that so where it is so now.
void GraphBuilder::keepArgumentsApart(const FlatRegion::Op &op) {
  for (mlir::OpOperand &use : op.op->getUses())
    if (auto edge = dyn_cast<GotoOp>(use.getOwner())) {
      auto users = argumentUsers.find(
          edge.getTarget()->getArgument(use.getOperandNumber()));
      if (users != argumentUsers.end())
        for (uint32_t user : users->second)
          depend(user);
    }
}

void GraphBuilder::addNode(const FlatRegion::Op &op) {
  current = graph.nodes.size();
  Graph::Node &node = graph.nodes.emplace_back(Graph::Node{op.op});
  node.predecessors.first = graph.edges.size();
  node.reads.first = graph.reads.size();
  auto inst = dyn_cast<InstOp>(op.op);
  Pipe pipe = pipes.emplace_back(inst ? getPipe(inst, gpu) : Pipe::Other);

  unsigned operand = 0;
  if (inst) {
    node.filledSlots = getFilledSlots(inst, pipe);
    node.issueSlots = std::max<uint8_t>(node.filledSlots, 1);
    if (pipe == Pipe::Long) {
      node.sync = Graph::SY;
      node.latency = syLatency(toInstruction(inst), stage);
    } else if (pipe == Pipe::Short || pipe == Pipe::Scalar) {
      node.sync = Graph::SS;
      node.latency = std::max(ssLatency(toInstruction(inst)), 6U);
    }
    for (auto [slot, source] : llvm::enumerate(inst.desc().sources))
      for (unsigned i = 0; i < source.size; ++i)
        addOperand(op, operand++, slot);
    orderEffects(inst);
  }
  while (operand < op.uses.size())
    addOperand(op, operand++, 0);
  if (!argumentUsers.empty())
    keepArgumentsApart(op);

  node.results.first = graph.values.size();
  for (uint32_t result : op.results)
    getLocal(result);
  node.results.last = graph.values.size();
  for (mlir::Value written : inst ? getWritten(inst) : op.op->getResults())
    if (Register reg = getRegister(written); reg.isAllocated())
      for (unsigned unit = 0; unit < reg.width(); ++unit)
        write(reg.firstUnit() + unit);

  node.depth = std::max<uint32_t>(node.depth, node.earliest);
  node.predecessors.last = graph.edges.size();
  node.reads.last = graph.reads.size();
}

void GraphBuilder::noteStoredConsts(InstOp stc) {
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

Graph GraphBuilder::build(const FlatRegion::Block &source) {
  block = &source;
  stored = {none, 0};
  for (uint32_t index : source.ops)
    if (auto inst = dyn_cast<InstOp>(region.ops[index].op);
        inst && inst.getOpcode() == Opcode::Stc)
      noteStoredConsts(inst);
  graph = {};
  graph.nodes.reserve(source.ops.size());
  graph.edges.reserve(3 * source.ops.size());
  pipes.clear();
  readers.clear();
  argumentUsers.clear();
  for (unsigned index : std::exchange(touched, {}))
    resources[index] = {};

  firstOp = source.ops.first;
  while (isa<InputOp>(region.ops[firstOp].op))
    ++firstOp;
  for (uint32_t op = firstOp; op < source.ops.last; ++op)
    addNode(region.ops[op]);
  for (uint32_t value : source.liveOut) {
    if (locals[value].block == block)
      graph.values[locals[value].id].liveOut = true;
    unsigned weight = file ? region.weight(value, *file) : 0;
    graph.liveOutPressure += weight;
    graph.liveOutHalves += weight == 1;
  }
  return std::move(graph);
}

std::vector<Graph> ir3::buildDependenceGraphs(const FlatRegion &region,
                                              const adreno::GPU &gpu,
                                              adreno::Stage stage,
                                              std::optional<RegFile> file) {
  GraphBuilder builder(region, gpu, stage, file);
  std::vector<Graph> graphs;
  graphs.reserve(region.blocks.size());
  for (const FlatRegion::Block &block : region.blocks)
    graphs.push_back(builder.build(block));
  return graphs;
}
