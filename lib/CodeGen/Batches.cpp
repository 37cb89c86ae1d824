//===- Batches.cpp - Gather loads so that one wait serves many ------------===//
//
// An order that needs few registers has each load just before its user. A list
// scheduler would move the loads up one op at a time, and could spend all the
// registers on addresses before it got to the first. So a load moves here
// together with its cone, the ops that it still needs, or not at all:
//
//   %p = add %i, 1              %p = add %i, 1
//   %a = load %p                %a = load %p
//   %s = add %s0, %a      ->    %q = add %i, 2
//   %q = add %i, 2              %b = load %q
//   %b = load %q                %s = add %s0, %a
//   %t = add %s, %b             %t = add %s, %b
//
// A batch takes the loads that do not depend on one of its own, until the
// registers run out. Then the base order goes on up to its next load.
//
// Cost: a window of loads for each batch, and each cone once or twice.
//
//===----------------------------------------------------------------------===//

#include "CodeGen/Descent.h"
#include "CodeGen/Latency.h"

using namespace ir3;
using namespace ir3::codegen;
using Graph = DependenceGraph;

namespace {

class Batcher {
public:
  Batcher(const Graph &graph, const Order &base, unsigned queue, int budget)
      : graph(graph), base(base), queue(queue), budget(budget),
        descent(graph, base), states(graph.nodes.size()) {
    for (uint32_t node : base.nodes) {
      uint32_t &awaited = states[node].awaited;
      for (Graph::Edge edge : graph.predecessorsOf(graph.nodes[node]))
        awaited = std::max(awaited, edge.waits && isLoad(edge.from)
                                        ? descent.getRank(edge.from) + 1
                                        : states[edge.from].awaited);
      if (isLoad(node))
        loads.push_back(node);
    }
    std::reverse(loads.begin(), loads.end());
  }

  Order run() {
    while (!loads.empty())
      if (!gather()) {
        while (!loads.empty() && !isLoad(getNext()))
          descent.pick(getNext());
      }
    while (descent.remaining())
      descent.pick(getNext());
    return descent.finish();
  }

private:
  /// A batch passes over at most this many loads, and a load over this many
  /// ops.
  static constexpr unsigned window = 32, reach = 2048;

  bool isLoad(uint32_t node) const {
    return graph.nodes[node].queue == queue && graph.nodes[node].results.size();
  }
  uint32_t getNext() const { return base.nodes[descent.getNext()]; }

  bool awaitsThisBatch(uint32_t load) const {
    uint32_t awaited = states[load].awaited;
    if (!awaited--)
      return false;
    uint32_t own = states[base.nodes[awaited]].batch;
    return !own || own == batch;
  }

  void findCone(uint32_t load) {
    cone.assign(1, load);
    ++visit;
    // The cone grows as it is read.
    for (size_t at = 0; at < cone.size();)
      for (Graph::Edge edge : graph.predecessorsOf(graph.nodes[cone[at++]]))
        if (!descent.isPicked(edge.from) &&
            std::exchange(states[edge.from].visit, visit) != visit)
          cone.push_back(edge.from);
    llvm::sort(cone, [&](uint32_t a, uint32_t b) {
      return descent.getRank(a) < descent.getRank(b);
    });
  }

  /// Picks `load` and its cone, if they fit.
  bool pull(uint32_t load) {
    uint32_t rank = descent.getRank(load);
    if (rank - descent.getNext() > reach)
      return false;
    findCone(load);
    if (rank != descent.getNext()) {
      auto [most, growth] = descent.getJointGrowth(cone);
      if (descent.getPressure() + most > budget ||
          !descent.fits(growth, rank, budget))
        return false;
    }
    for (uint32_t node : cone) {
      descent.pick(node);
      states[node].batch = batch;
    }
    return true;
  }

  /// Forms a batch. Returns whether registers are left for the next.
  bool gather() {
    ++batch;
    bool hasRoom = true;
    llvm::SmallVector<uint32_t, window> passed;
    for (; !loads.empty() && hasRoom && passed.size() < window;
         loads.pop_back())
      if (uint32_t load = loads.back(); !descent.isPicked(load))
        if (awaitsThisBatch(load) || !(hasRoom = pull(load)))
          passed.push_back(load);
    llvm::append_range(loads, llvm::reverse(passed));
    while (!loads.empty() && descent.isPicked(loads.back()))
      loads.pop_back();
    return hasRoom;
  }

  struct State {
    /// One more than the rank of the last load whose result it depends on.
    uint32_t awaited = 0;
    uint32_t batch = 0, visit = 0;
  };

  const Graph &graph;
  const Order &base;
  unsigned queue;
  int budget;
  Descent descent;
  Scratch<State> states;
  /// Those that are left, the first at the back.
  llvm::SmallVector<uint32_t> loads;
  llvm::SmallVector<uint32_t, 32> cone;
  uint32_t batch = 0, visit = 0;
};

} // namespace

std::optional<Order> codegen::batchLoads(const Graph &graph, const Order &base,
                                         unsigned queue, unsigned budget) {
  if (llvm::none_of(graph.nodes, [&](const Graph::Node &node) {
        return node.queue == queue;
      }))
    return std::nullopt;
  Order order = Batcher(graph, base, queue, budget).run();
  if (order.nodes == base.nodes)
    return std::nullopt;
  return order;
}
