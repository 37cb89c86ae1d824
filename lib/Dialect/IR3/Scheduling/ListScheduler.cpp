//===- ListScheduler.cpp - Orders for a dependence graph ------------------===//
//
// A greedy scheduler that only watches the current pressure overshoots, since
// each expression that it opens has yet to reach its widest. This one starts
// from an order whose pressure is known at every point, and takes an op out of
// turn only if all the rest of that order still fits. So one pass never needs
// more registers than the budget or the base order.
//
// (ss) and (sy) wait for all that is outstanding. A load is therefore not ready
// a latency above its own user, but a latency above the nearest user of any
// load. That one rule gathers loads into batches.
//
//===----------------------------------------------------------------------===//

#include "ListScheduler.h"

using namespace ir3;
using Graph = DependenceGraph;

namespace {

/// What is live, and which nodes are free to go, above those picked so far.
class Frontier {
public:
  explicit Frontier(const Graph &graph)
      : graph(graph), pressure(graph.liveOutPressure), peak(pressure) {
    waiting.reserve(graph.nodes.size());
    for (const Graph::Node &node : graph.nodes)
      waiting.push_back(node.numSuccessors);
    live.reserve(graph.values.size());
    for (Graph::Value value : graph.values)
      live.push_back(value.liveOut ? 0 : value.weight);
    picked.reserve(graph.nodes.size());
  }

  static constexpr uint32_t done = ~0U;
  bool isReady(uint32_t node) const { return waiting[node] == 0; }
  bool isPicked(uint32_t node) const { return waiting[node] == done; }
  size_t remaining() const { return graph.nodes.size() - picked.size(); }

  /// The units that a value would add by becoming live.
  unsigned missing(uint32_t value) const { return live[value]; }
  unsigned freedBy(uint32_t node) const {
    unsigned freed = 0;
    for (uint32_t value : graph.nodes[node].results)
      freed += graph.values[value].weight - missing(value);
    return freed;
  }
  int growth(uint32_t node) const {
    int added = 0;
    for (uint32_t value : graph.readsOf(graph.nodes[node]))
      added += missing(value);
    return added - freedBy(node);
  }

  template <typename OnReady>
  void pick(uint32_t id, OnReady onReady) {
    const Graph::Node &node = graph.nodes[id];
    unsigned unused = 0;
    for (uint32_t value : node.results)
      unused += missing(value);
    peak = std::max(peak, pressure + unused);
    pressure += growth(id);
    peak = std::max(peak, pressure);
    for (uint32_t value : graph.readsOf(node))
      live[value] = 0;
    waiting[id] = done;
    picked.push_back(id);
    for (Graph::Edge edge : graph.predecessorsOf(node))
      if (--waiting[edge.from] == 0)
        onReady(edge.from);
  }

  Order finish() {
    std::reverse(picked.begin(), picked.end());
    return {std::move(picked), peak};
  }

  const Graph &graph;
  unsigned pressure, peak;

private:
  std::vector<uint32_t> waiting, picked;
  std::vector<uint8_t> live;
};

/// For each op of an order, how far pressure above it exceeds that below it.
/// Answers, in logarithmic time, how high it gets between a point and the end.
class PressureProfile {
public:
  explicit PressureProfile(llvm::ArrayRef<int> growths)
      : leaves(llvm::bit_ceil(growths.size())), spans(2 * leaves) {
    for (auto [rank, growth] : llvm::enumerate(growths))
      spans[leaves + rank] = {growth, std::max(growth, 0)};
    for (size_t at = leaves; --at;)
      spans[at] = join(spans[2 * at], spans[2 * at + 1]);
  }

  int get(uint32_t rank) const { return spans[leaves + rank].total; }
  void set(uint32_t rank, int growth) {
    size_t at = leaves + rank;
    if (spans[at].total == growth)
      return;
    spans[at] = {growth, std::max(growth, 0)};
    while (at /= 2)
      spans[at] = join(spans[2 * at], spans[2 * at + 1]);
  }

  int highest() const { return spans[1].highest; }
  int highestBelow(uint32_t rank) const {
    Span below;
    for (size_t at = leaves + rank; at > 1; at /= 2)
      if (at % 2 == 0)
        below = join(below, spans[at + 1]);
    return below.highest;
  }

private:
  struct Span {
    int total = 0, highest = 0;
  };
  static Span join(Span upper, Span lower) {
    return {upper.total + lower.total,
            std::max(lower.highest, lower.total + upper.highest)};
  }

  size_t leaves;
  std::vector<Span> spans;
};

/// From 0 to 7 cycles, which reorders ops of about the same depth. It is the
/// top of a multiplicative hash, and so the same on every machine.
uint32_t getNoise(uint32_t node, uint32_t seed) {
  return (node * 0x9E3779B1 ^ seed) * 0x85EBCA6B >> 29;
}

class LatencyScheduler {
public:
  LatencyScheduler(const Graph &graph, const Order &base,
                   const LatencyPolicy &policy)
      : graph(graph), base(base), policy(policy), frontier(graph),
        states(graph.nodes.size()), lastReader(graph.values.size(), ~0U) {
    for (auto [rank, node] : llvm::enumerate(base.nodes)) {
      states[node].rank = rank;
      states[node].depth = graph.nodes[node].depth;
      if (policy.seed)
        states[node].depth += getNoise(node, policy.seed);
      if (frontier.isReady(node))
        ready.push_back(rank);
      // A result for a later block is best started early too.
      for (uint32_t value : graph.nodes[node].results)
        states[node].isAwaited |= graph.values[value].liveOut &&
                                  graph.nodes[node].sync != Graph::NoSync;
    }
    if (policy.budget != LatencyPolicy::unlimited)
      measureBase();
  }

  Order run() {
    pick(base.nodes.back());
    while (!ready.empty())
      pick(choose());
    return frontier.finish();
  }

private:
  /// Only this many ready ops are compared, those lowest in the base order, so
  /// that the time does not grow with the square of a block's length.
  static constexpr size_t window = 32;

  /// Whether the ops that remain barely fill the path that leads to an op of
  /// this depth, so that putting it off would lengthen the block. The margin is
  /// a quarter, since not all of them will fit into its slots, and one delay.
  bool isCritical(uint32_t depth) const {
    constexpr uint32_t longestDelay = 6;
    return depth + depth / 4 + longestDelay >= frontier.remaining();
  }

  void measureBase() {
    std::vector<int> growths(base.nodes.size());
    for (uint32_t rank = base.nodes.size(); rank--;) {
      const Graph::Node &node = graph.nodes[base.nodes[rank]];
      for (uint32_t value : node.results)
        if (graph.values[value].liveOut || lastReader[value] != ~0U)
          growths[rank] -= graph.values[value].weight;
      for (uint32_t value : graph.readsOf(node))
        if (frontier.missing(value) && lastReader[value] == ~0U) {
          growths[rank] += graph.values[value].weight;
          lastReader[value] = rank;
        }
    }
    profile.emplace(growths);
  }

  unsigned nopsFor(uint32_t node) const {
    return states[node].readySlot - std::min(states[node].readySlot, slots);
  }
  unsigned stallFor(uint32_t id) const {
    if (!states[id].isAwaited)
      return 0;
    const Graph::Node &node = graph.nodes[id];
    unsigned arrival = lastWait[node.sync] + node.latency;
    return arrival - std::min(arrival, cycles);
  }

  bool fits(uint32_t node, int growth) const {
    int room = int(policy.budget) - int(frontier.pressure) - growth;
    return growth <= 0 || profile->highest() <= room ||
           profile->highestBelow(states[node].rank) <= room;
  }

  uint32_t choose() const {
    bool roomy =
        !profile || frontier.pressure + policy.reserve <= policy.budget;
    uint32_t best = 0;
    uint64_t bestCost = ~0ULL;
    for (uint32_t rank :
         llvm::reverse(llvm::ArrayRef(ready).take_back(window))) {
      uint32_t node = base.nodes[rank], depth = states[node].depth;
      bool urgent = roomy || isCritical(depth);
      // The least wait wins. Next, an op that fills no slot goes as low as it
      // can, where others fill its own. Then the deepest urgent op goes.
      uint64_t cost = uint64_t(std::max(nopsFor(node), stallFor(node))) << 33 |
                      uint64_t(graph.nodes[node].filledSlots != 0) << 32 |
                      ~(urgent ? depth : 0);
      if (cost < bestCost && (rank == ready.back() || !profile ||
                              fits(node, frontier.growth(node)))) {
        best = node;
        bestCost = cost;
      }
    }
    return best;
  }

  void pick(uint32_t id) {
    const Graph::Node &node = graph.nodes[id];
    unsigned nops = nopsFor(id);
    cycles += std::max(nops, stallFor(id)) + node.issueSlots;
    slots += nops + node.filledSlots;
    for (Graph::Edge edge : graph.predecessorsOf(node)) {
      State &before = states[edge.from];
      if (edge.delay)
        before.readySlot = std::max(before.readySlot, slots + edge.delay);
      if (edge.waits) {
        before.isAwaited = true;
        lastWait[graph.nodes[edge.from].sync] = cycles;
      }
    }

    if (profile) {
      for (uint32_t value : graph.readsOf(node))
        if (unsigned weight = frontier.missing(value);
            weight && lastReader[value] != states[id].rank)
          profile->set(lastReader[value],
                       profile->get(lastReader[value]) - weight);
      profile->set(states[id].rank, 0);
    }
    ready.erase(llvm::lower_bound(ready, states[id].rank));
    frontier.pick(id, [&](uint32_t freed) {
      uint32_t rank = states[freed].rank;
      ready.insert(llvm::lower_bound(ready, rank), rank);
    });
  }

  struct State {
    uint32_t rank = 0, depth = 0;
    /// The count of slots below it at which it needs no nop.
    unsigned readySlot = 0;
    bool isAwaited = false;
  };

  const Graph &graph;
  const Order &base;
  const LatencyPolicy &policy;
  Frontier frontier;
  std::vector<State> states;
  /// Ranks, in order.
  std::vector<uint32_t> ready;
  /// The rank at which each value dies in the base order.
  std::vector<uint32_t> lastReader;
  std::optional<PressureProfile> profile;
  /// Counted from the bottom.
  unsigned slots = 0, cycles = 0;
  std::array<unsigned, 2> lastWait = {};
};

} // namespace

Order ir3::orderForPressure(const Graph &graph, bool depthFirst) {
  // Bounds the time for each pick, as in LatencyScheduler.
  constexpr size_t window = 48;
  Frontier frontier(graph);
  // The ready nodes that would free a register, oldest first.
  llvm::SmallVector<uint32_t, 32> open;
  auto consider = [&](uint32_t node) {
    if (frontier.freedBy(node))
      open.push_back(node);
  };
  uint32_t latest = graph.nodes.size() - 1;
  for (uint32_t node = 0; node < latest; ++node)
    if (frontier.isReady(node))
      consider(node);

  frontier.pick(latest, consider);
  while (frontier.remaining()) {
    while (frontier.isPicked(latest))
      --latest;
    uint32_t best = latest;
    int bestGrowth = depthFirst ? INT_MAX : 1;
    for (uint32_t node :
         llvm::reverse(llvm::ArrayRef(open).take_back(window))) {
      int growth = frontier.growth(node);
      if (growth < bestGrowth && !frontier.isPicked(node)) {
        best = node;
        bestGrowth = growth;
        if (growth < 0)
          break;
      }
    }
    auto recent = llvm::MutableArrayRef(open).take_back(window);
    open.erase(std::remove_if(recent.begin(), recent.end(),
                              [&](uint32_t node) {
                                return node == best || frontier.isPicked(node);
                              }),
               open.end());
    frontier.pick(best, consider);
  }
  return frontier.finish();
}

Order ir3::orderForLatency(const Graph &graph, const Order &base,
                           const LatencyPolicy &policy) {
  return LatencyScheduler(graph, base, policy).run();
}

unsigned ir3::getHalfPeak(const Graph &graph, const Order &order) {
  std::vector<bool> live;
  for (Graph::Value value : graph.values)
    live.push_back(value.liveOut);
  unsigned halves = graph.liveOutHalves, peak = halves;
  for (uint32_t id : llvm::reverse(order.nodes)) {
    for (uint32_t value : graph.nodes[id].results)
      halves -= live[value] && graph.values[value].weight == 1;
    for (uint32_t value : graph.readsOf(graph.nodes[id])) {
      halves += !live[value] && graph.values[value].weight == 1;
      live[value] = true;
    }
    peak = std::max(peak, halves);
  }
  return peak;
}

Estimate ir3::estimate(const Graph &graph, const Order &order) {
  struct Issue {
    unsigned slot, cycle;
  };
  std::vector<Issue> issued(graph.nodes.size());
  std::array<unsigned, 2> arrival = {}, lastWait = {};
  Estimate total;
  unsigned slots = 0, cycles = 0;
  for (uint32_t id : order.nodes) {
    const Graph::Node &node = graph.nodes[id];
    unsigned slot = slots, cycle = node.earliest;
    for (Graph::Edge edge : graph.predecessorsOf(node)) {
      if (edge.delay)
        slot = std::max(slot, issued[edge.from].slot + edge.delay);
      Graph::Sync sync = graph.nodes[edge.from].sync;
      if (edge.waits && issued[edge.from].cycle > lastWait[sync]) {
        cycle = std::max(cycle, arrival[sync]);
        lastWait[sync] = cycles;
      }
    }
    total.nops += slot - slots;
    cycles += slot - slots;
    total.stalls += cycle - std::min(cycle, cycles);
    cycles = std::max(cycle, cycles) + node.issueSlots;
    slots = slot + node.filledSlots;
    issued[id] = {slots, cycles};
    if (node.sync != Graph::NoSync)
      arrival[node.sync] = std::max(arrival[node.sync], cycles + node.latency);
  }
  return total;
}

unsigned ir3::getFewestNops(const Graph &graph) {
  std::vector<unsigned> ends;
  unsigned longest = 0, filled = 0;
  for (const Graph::Node &node : graph.nodes) {
    unsigned start = 0;
    for (Graph::Edge edge : graph.predecessorsOf(node))
      start = std::max(start, ends[edge.from] + edge.delay);
    longest = std::max(longest, ends.emplace_back(start + node.filledSlots));
    filled += node.filledSlots;
  }
  return longest - std::min(longest, filled);
}
