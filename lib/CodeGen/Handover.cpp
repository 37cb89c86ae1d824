//===- Handover.cpp - What one block's schedule means to the next ---------===//

#include "CodeGen/Handover.h"

#include "CodeGen/Clock.h"

using namespace ir3::codegen;
using Graph = DependenceGraph;

static constexpr uint32_t none = FlatRegion::none;
/// No delay is longer.
static constexpr unsigned oldest = 6;
/// The results that are followed across a border, which bounds the time.
static constexpr unsigned mostFlights = 64;
/// So many blocks on, a reader may still be the next op: an `if` has four.
static constexpr unsigned nearBlocks = 4;
/// A loop's header is thought to read its arguments at once, with this delay.
static constexpr int16_t loopDelay = 2;

static void reverseEdges(Graph &graph) {
  uint32_t end = 0;
  for (Graph::Node &node : graph.nodes)
    node.firstSuccessor = end += node.numSuccessors;
  graph.reversedEdges.resize(end);
  for (uint32_t id = graph.nodes.size(); id--;)
    for (Graph::Edge edge : graph.predecessorsOf(graph.nodes[id])) {
      uint32_t from = std::exchange(edge.from, id);
      graph.reversedEdges[--graph.nodes[from].firstSuccessor] = edge;
    }
}

Handover::Handover(const FlatRegion &region,
                   llvm::MutableArrayRef<Graph> graphs)
    : region(region), graphs(graphs), values(region.values.size()),
      exits(graphs.size()) {
  for (auto [id, block] : llvm::enumerate(region.blocks))
    for (uint32_t from : block.predecessors)
      if (from >= id && block.arguments.size())
        for (FlatRegion::Use use : getPassed(from))
          if (use.value != none)
            values[use.value] = {-loopDelay, 0};
  for (uint32_t block = graphs.size(); block--;) {
    reverseEdges(graphs[block]);
    findHeights(block);
    if (block)
      noteWants(block);
  }
}

void Handover::findHeights(uint32_t block) {
  Graph &graph = graphs[block];
  for (uint32_t id = graph.nodes.size(); id--;) {
    Graph::Node &node = graph.nodes[id];
    int lead = 0;
    if (graph.nodes.back().op->getNumSuccessors())
      for (uint32_t result : region.ops[graph.firstOp + id].results)
        lead = std::max(lead, node.queue == Graph::noQueue
                                  ? -values[result].spareSlots
                                  : node.latency - values[result].spareCycles);
    node.lead = lead;
    uint32_t height = lead;
    for (Graph::Edge edge : graph.successorsOf(node))
      height = std::max(height, graph.nodes[edge.from].height +
                                    (edge.waits ? node.latency : edge.delay));
    node.height = height + node.issueSlots;
  }
}

/// A reader can be put off by as much as the block is longer than its height.
void Handover::noteWants(uint32_t id) {
  const Graph &graph = graphs[id];
  uint32_t length = graph.nodes.size() - 1;
  for (const Graph::Node &node : graph.nodes)
    length = std::max(length, node.height);
  for (Graph::Import import : graph.imports) {
    int spare =
        std::min<uint32_t>(length - graph.nodes[import.node].height, UINT8_MAX);
    spare += std::min<uint32_t>(
        Clock::until(id, region.values[import.value].block + nearBlocks),
        oldest);
    Value &value = values[import.value];
    value.spareSlots = std::min<int>(value.spareSlots, spare - import.delay);
    if (import.waits)
      value.spareCycles = std::min<int>(value.spareCycles, spare);
  }

  const FlatRegion::Block &block = region.blocks[id];
  if (block.arguments.size())
    for (uint32_t from : block.predecessors)
      for (auto [argument, use] : llvm::zip(block.arguments, getPassed(from)))
        if (use.value != none) {
          Value &value = values[use.value], &wanted = values[argument];
          value.spareSlots = std::min(value.spareSlots, wanted.spareSlots);
          value.spareCycles = std::min(value.spareCycles, wanted.spareCycles);
        }
}

void Handover::expect(uint32_t value, uint8_t queue, uint8_t arrival) {
  entry.flights.push_back({value, queue, 0});
  entry.arrivals[queue] = arrival;
}

void Handover::enter(uint32_t id) {
  const FlatRegion::Block &block = region.blocks[id];
  auto add = [&](Flight flight) {
    Value &value = values[flight.value];
    if (flight.queue == Graph::noQueue) {
      if (flight.age >= value.age)
        return;
      value.age = flight.age;
    } else {
      if (value.queues >> flight.queue & 1)
        return;
      value.queues |= 1 << flight.queue;
    }
    entry.flights.push_back(flight);
  };
  for (Flight flight : std::exchange(entry.flights, {}))
    add(flight);
  for (uint32_t from : block.predecessors) {
    for (auto [ours, theirs] : llvm::zip(entry.arrivals, exits[from].arrivals))
      ours = std::max(ours, theirs);
    for (Flight flight : exits[from].flights)
      add(flight);
  }
  for (uint32_t from : block.predecessors)
    for (auto [argument, use] : llvm::zip(block.arguments, getPassed(from))) {
      if (use.value == none)
        continue;
      Value passed = values[use.value];
      if (const FlatRegion::Value &value = region.values[use.value];
          from >= id && value.op != none && value.block >= id) {
        const Graph &source = graphs[value.block];
        passed.queues = 1 << source.nodes[value.op - source.firstOp].queue;
      }
      add({argument, Graph::noQueue, passed.age});
      for (uint8_t queue = 0; queue < Graph::numQueues; ++queue)
        if (passed.queues >> queue & 1)
          add({argument, queue, 0});
    }

  // A loop is ordered for its later trips.
  if (!block.predecessors.empty() && block.predecessors.back() >= id)
    entry.arrivals = {};
  Graph &graph = graphs[id];
  graph.arrivals = entry.arrivals;
  if (!entry.flights.empty())
    for (Graph::Import import : graph.imports) {
      Graph::Node &node = graph.nodes[import.node];
      const Value &value = values[import.value];
      node.inherited |= import.waits ? value.queues : 0;
      node.firstSlot =
          std::max<int>(node.firstSlot, int(import.delay) - value.age);
    }
  for (Flight flight : entry.flights) {
    values[flight.value].queues = 0;
    values[flight.value].age = UINT8_MAX;
  }
}

void Handover::leave(uint32_t id, const Order &order) {
  State inherited = std::exchange(entry, {}), &exit = exits[id];
  const Graph &graph = graphs[id];
  if (!graph.nodes.back().op->getNumSuccessors())
    return;

  // Each result that a later block may read, with its slot or its batch.
  llvm::SmallVector<std::pair<Flight, unsigned>, 32> issued;
  Clock clock(graph);
  for (uint32_t index : order.nodes) {
    clock.issue(index);
    const Graph::Node &node = graph.nodes[index];
    for (uint32_t result : region.ops[graph.firstOp + index].results)
      if (values[result].spareSlots != INT16_MAX)
        issued.push_back({{result, node.queue, 0},
                          node.queue == Graph::noQueue
                              ? clock.slots
                              : clock.queues[node.queue].batch});
  }

  auto keep = [&](Flight flight, unsigned time) {
    unsigned age = flight.age + clock.slots - time;
    if (exit.flights.size() == mostFlights)
      return;
    if (flight.queue != Graph::noQueue) {
      if (time == clock.queues[flight.queue].batch)
        exit.flights.push_back(flight);
    } else if (age < oldest) {
      exit.flights.push_back({flight.value, flight.queue, uint8_t(age)});
    }
  };
  for (auto [flight, time] : llvm::reverse(issued))
    keep(flight, time);
  for (Flight flight : inherited.flights)
    keep(flight, flight.queue != Graph::noQueue);
  for (auto [arrival, queue] : llvm::zip(exit.arrivals, clock.queues))
    arrival = Clock::until(queue.arrival, clock.cycles);
}
