//===- TopDown.cpp - Order a block as it will be issued -------------------===//
//
// Going down, the scheduler knows what is in flight, so it can put off each
// wait for as long as there is other work. An op's height is the longest path,
// in cycles, from it to the end of the block.
//
// Cost: a window of ready ops for each op.
//
//===----------------------------------------------------------------------===//

#include "CodeGen/Clock.h"
#include "CodeGen/Descent.h"
#include "CodeGen/Latency.h"

using namespace ir3;
using namespace ir3::codegen;
using Graph = DependenceGraph;

namespace {

class TopDownScheduler {
public:
  TopDownScheduler(const Graph &graph, const Order &base,
                   const LatencyPolicy &policy)
      : graph(graph), base(base), policy(policy),
        budget(std::min<unsigned>(policy.budget, INT_MAX)), clock(graph),
        descent(graph, base), last(graph.nodes.size() - 1) {
    for (uint32_t rank = last; rank--;)
      if (!graph.nodes[base.nodes[rank]].predecessors.size())
        ready.push_back(rank);
  }

  Order run() {
    while (!ready.empty()) {
      uint32_t *chosen = ready.size() == 1 ? ready.begin() : choose();
      uint32_t node = base.nodes[*chosen];
      ready.erase(chosen);
      pick(node);
    }
    pick(last);
    Order order = descent.finish();
    order.cost = clock.getCost();
    return order;
  }

private:
  /// Only this many ready ops are compared, and none that is further ahead in
  /// the base order, so that the time is linear.
  static constexpr unsigned window = 32, reach = 512;

  /// Whether the ops that remain barely fill the path from an op of this
  /// height, so that putting it off would lengthen the block. The margin is a
  /// quarter, since not all of them will fit into its slots, and one delay.
  bool isCritical(uint32_t height) const {
    return height + height / 4 + policy.longestDelay >= descent.remaining();
  }

  /// A new result in a queue holds up the users of the older ones. Returns the
  /// cycles until those arrive, if waiting for them would be the shorter way by
  /// a quarter of its latency.
  unsigned getPoliteWait(const Graph::Node &node) const {
    const Clock::Queue &queue = clock.queues[node.queue];
    unsigned left = Clock::until(queue.arrival, clock.cycles);
    unsigned older = Clock::until(queue.height, node.latency);
    return std::max(queue.height, node.height) >
                   left + std::max(older, node.height) + node.latency / 4
               ? left
               : 0;
  }

  uint32_t *choose() {
    bool roomy = descent.getPressure() + int(policy.reserve) <= budget;
    uint32_t *best = nullptr;
    uint64_t bestCost = ~0ULL;
    for (uint32_t &rank :
         llvm::reverse(llvm::MutableArrayRef(ready).take_back(window))) {
      if (rank - descent.getNext() > reach)
        break;
      uint32_t id = base.nodes[rank];
      const Graph::Node &node = graph.nodes[id];
      // The least wait wins. Next, an op that fills no slot goes as high as it
      // can. Then the highest urgent op goes.
      uint64_t cost = uint64_t(node.filledSlots != 0) << 32 |
                      ~(roomy || isCritical(node.height) ? node.height : 0);
      if (cost >= bestCost)
        continue;
      unsigned wait = std::max(clock.getNops(id), clock.getStall(id));
      if (node.queue != Graph::noQueue)
        wait = std::max(wait, getPoliteWait(node));
      cost |= uint64_t(wait) << 33;
      if (cost < bestCost &&
          (!best || descent.fits(descent.getGrowth(id), rank, budget))) {
        best = &rank;
        bestCost = cost;
      }
    }
    return best;
  }

  void pick(uint32_t node) {
    descent.pick(node);
    clock.issue(node, [&](uint32_t freed) {
      if (freed == last)
        return;
      uint32_t rank = descent.getRank(freed);
      ready.insert(llvm::lower_bound(ready, rank, std::greater()), rank);
    });
  }

  const Graph &graph;
  const Order &base;
  const LatencyPolicy &policy;
  int budget;
  Clock clock;
  Descent descent;
  /// The terminator.
  uint32_t last;
  /// Ranks, the next of the base order at the back.
  llvm::SmallVector<uint32_t, 2 * window> ready;
};

} // namespace

Order codegen::orderTopDown(const Graph &graph, const Order &base,
                            const LatencyPolicy &policy) {
  return TopDownScheduler(graph, base, policy).run();
}
