//===- DependenceGraph.cpp - What orders the ops of a block ---------------===//

#include "CodeGen/DependenceGraph.h"

using namespace ir3::codegen;
using Graph = DependenceGraph;

GraphBuilder::GraphBuilder(const FlatRegion &region, unsigned numResources,
                           FileSet counted)
    : region(region), counted(counted), resources(numResources),
      locals(region.values.size()),
      liveUnits(region.sumOverLive([&](uint32_t id) { return getWeight(id); })),
      liveNarrow(
          region.sumOverLive([&](uint32_t id) { return getWeight(id) == 1; })) {
}

GraphBuilder::Resource &GraphBuilder::touch(unsigned index) {
  if (resources[index].writer == none && resources[index].lastReader == none)
    touched.push_back(index);
  return resources[index];
}

void GraphBuilder::addReader(unsigned index) {
  Resource &resource = touch(index);
  readers.emplace_back(current, resource.lastReader);
  resource.lastReader = readers.size() - 1;
}

void GraphBuilder::write(unsigned index, bool isRegister) {
  auto follow = [&](uint32_t from) {
    addEdge({from, 0, isRegister && graph.nodes[from].holdsRegisters});
  };
  Resource &resource = touch(index);
  if (resource.writer != none && resource.lastReader == none)
    follow(resource.writer);
  for (uint32_t at = resource.lastReader; at != none; at = readers[at].second)
    follow(readers[at].first);
  resource = {current, none};
}

void GraphBuilder::writeUnits(Storage storage) {
  if (storage.isPlaced())
    for (unsigned unit = 0; unit < storage.width; ++unit)
      write(storage.unit + unit, /*isRegister=*/true);
}

unsigned GraphBuilder::getWeight(uint32_t value) const {
  Storage storage = region.values[value].storage;
  return counted >> storage.file & 1 ? storage.width : 0;
}

uint32_t GraphBuilder::getLocal(uint32_t value) {
  Local &local = locals[value];
  if (local.block != block) {
    local = {block, uint32_t(graph.values.size())};
    graph.values.push_back({uint8_t(getWeight(value)),
                            region.isLiveOut(value, region.indexOf(*block))});
  }
  return local.id;
}

uint32_t GraphBuilder::addOperand(uint32_t id) {
  if (id == none)
    return none;
  const FlatRegion::Value &value = region.values[id];
  if (getWeight(id)) {
    uint32_t local = getLocal(id);
    if (!llvm::is_contained(llvm::ArrayRef(graph.reads)
                                .drop_front(graph.nodes[current].reads.first),
                            local))
      graph.reads.push_back(local);
    if (value.op == none)
      argumentUsers[value.value].push_back(current);
  }
  // The edge from the definition is the caller's to add.
  if (value.storage.isPlaced())
    for (unsigned unit = 0; unit < value.storage.width; ++unit)
      addReader(value.storage.unit + unit);
  return value.op == none || value.op < firstOp ? none : value.op - firstOp;
}

/// A value that is passed round a loop can share its argument's register only
/// if the old value is dead by then. This keeps that so where it is so now.
void GraphBuilder::keepArgumentsApart(mlir::Operation *op) {
  for (mlir::OpOperand &use : op->getUses())
    if (mlir::Operation *edge = use.getOwner(); edge->getNumSuccessors() == 1) {
      auto users = argumentUsers.find(
          edge->getSuccessor(0)->getArgument(use.getOperandNumber()));
      if (users != argumentUsers.end())
        for (uint32_t user : users->second)
          depend(user);
    }
}

Graph::Node &GraphBuilder::beginNode(const FlatRegion::Op &op) {
  current = graph.nodes.size();
  Graph::Node &node = graph.nodes.emplace_back(Graph::Node{op.op});
  node.predecessors.first = graph.edges.size();
  node.reads.first = graph.reads.size();
  return node;
}

void GraphBuilder::endNode(llvm::ArrayRef<Storage> inPlace) {
  Graph::Node &node = graph.nodes[current];
  if (!argumentUsers.empty())
    keepArgumentsApart(node.op);

  node.results.first = graph.values.size();
  for (uint32_t result : region.ops[firstOp + current].results) {
    getLocal(result);
    writeUnits(region.values[result].storage);
  }
  node.results.last = graph.values.size();
  for (Storage storage : inPlace)
    writeUnits(storage);

  node.predecessors.last = graph.edges.size();
  node.reads.last = graph.reads.size();
}

void GraphBuilder::beginBlock(const FlatRegion::Block &source,
                              uint32_t skipped) {
  block = &source;
  firstOp = source.ops.first + skipped;
  graph = {};
  graph.firstOp = firstOp;
  graph.nodes.reserve(source.ops.size());
  graph.values.reserve(source.ops.size() + 8);
  if (counted)
    graph.reads.reserve(region.usesOf(source).size());
  graph.edges.reserve(3 * source.ops.size());
  readers.clear();
  argumentUsers.clear();
  for (unsigned index : touched)
    resources[index] = {};
  touched.clear();
}

Graph GraphBuilder::endBlock() {
  uint32_t exit = FlatRegion::exitOf(region.indexOf(*block));
  graph.liveOutPressure = liveUnits[exit];
  graph.liveOutNarrow = liveNarrow[exit];
  return std::move(graph);
}
