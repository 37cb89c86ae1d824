//===- Clock.h - The time that passes as a block is issued ------*- C++ -*-===//
//
// Two things are counted. Slots are what a result of fixed delay needs, and an
// op that comes too soon is preceded by nops. Cycles are what a result in a
// queue needs, and an op that comes too soon stalls.
//
// A wait is for all that is in its queue, so a new load would hold up the users
// of older ones. The machine is taken to empty the queue before that load, if
// by then this is free.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_CODEGEN_CLOCK_H
#define IR3_CODEGEN_CLOCK_H

#include "CodeGen/Frontier.h"

namespace ir3::codegen {

class Clock {
public:
  using Graph = DependenceGraph;

  /// Requires the heights of Handover.h.
  explicit Clock(const Graph &graph) : graph(graph) {
    states.reserve(graph.nodes.size());
    for (const Graph::Node &node : graph.nodes)
      states.push_back({node.firstSlot,
                        {node.inherited & 1U, node.inherited >> 1 & 1U},
                        node.predecessors.size()});
    for (auto [queue, arrival] : llvm::zip(queues, graph.arrivals))
      queue.arrival = arrival;
  }

  /// What would come before `node` if it went now. The two overlap.
  unsigned getNops(uint32_t node) const {
    return until(states[node].readySlot, slots);
  }
  unsigned getStall(uint32_t node) const {
    unsigned arrival = 0;
    for (unsigned queue = 0; queue < Graph::numQueues; ++queue)
      if (states[node].batches[queue] >= queues[queue].batch)
        arrival = std::max(arrival, queues[queue].arrival);
    return until(arrival, cycles);
  }

  /// Calls `onReady` with each node that has no other predecessor left.
  template <typename OnReady>
  void issue(uint32_t id, OnReady onReady) {
    const Graph::Node &node = graph.nodes[id];
    unsigned nops = getNops(id), wait = std::max(nops, getStall(id));
    cost.nops += nops;
    cost.stalls += wait - nops;
    slots += nops + node.filledSlots;
    cycles += wait;
    for (unsigned index = 0; index < Graph::numQueues; ++index)
      if (Queue &queue = queues[index];
          states[id].batches[index] >= queue.batch ||
          (node.queue == index && queue.arrival <= cycles))
        queue = {queue.batch + 1};
    cycles += node.issueSlots;

    if (node.queue == Graph::noQueue) {
      wantedSlots = std::max(wantedSlots, slots + node.lead);
    } else {
      Queue &queue = queues[node.queue];
      // Each batch is waited for once.
      if (!queue.height && node.latency > fixedLatency)
        cost.risk += node.latency / 2;
      queue.arrival = std::max(queue.arrival, cycles + node.latency);
      queue.height = std::max(queue.height, node.height);
      wantedCycles = std::max(wantedCycles, cycles + node.lead);
    }
    for (Graph::Edge edge : graph.successorsOf(node)) {
      State &next = states[edge.from];
      if (edge.waits)
        next.batches[node.queue] = queues[node.queue].batch;
      else if (edge.delay)
        next.readySlot = std::max(next.readySlot, slots + edge.delay);
      if (!--next.waiting)
        onReady(edge.from);
    }
  }
  void issue(uint32_t node) {
    issue(node, [](uint32_t) {});
  }

  /// With what later blocks are likely to wait, if the block ends here.
  Estimate getCost() const {
    return {cost.nops + until(wantedSlots, slots),
            cost.stalls + until(wantedCycles, cycles), cost.risk};
  }

  static unsigned until(unsigned then, unsigned now) {
    return then - std::min(then, now);
  }

  struct Queue {
    /// What is in it has this number, and what earlier blocks left there has 1.
    uint32_t batch = 1;
    unsigned arrival = 0;
    /// That of the highest node in it.
    uint32_t height = 0;
  };
  std::array<Queue, Graph::numQueues> queues;
  unsigned slots = 0, cycles = 0;

private:
  /// What takes longer than this comes from memory, and may take far longer.
  static constexpr unsigned fixedLatency = 10;

  struct State {
    unsigned readySlot;
    /// The latest that it needs of each queue.
    std::array<uint32_t, Graph::numQueues> batches;
    uint32_t waiting;
  };

  const Graph &graph;
  Scratch<State> states;
  Estimate cost;
  unsigned wantedSlots = 0, wantedCycles = 0;
};

} // namespace ir3::codegen

#endif // IR3_CODEGEN_CLOCK_H
