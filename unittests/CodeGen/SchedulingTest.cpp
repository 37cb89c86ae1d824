//===- SchedulingTest.cpp - Dependence graphs and their orders ------------===//

#include "CodeGen/Handover.h"
#include "CodeGen/Latency.h"
#include "Toy.h"

#include "gtest/gtest.h"

#include <random>

using namespace toy;

/// A result is ready two slots later, but that of a `pure` is in a queue for 20
/// cycles. Each `call` follows the one before.
static std::vector<DependenceGraph> buildGraphs(Program &program) {
  constexpr unsigned calls = numUnits;
  FlatRegion flat(program.getRegion(), program.machine);
  GraphBuilder builder(flat, calls + 1, 1U << mainFile.id);
  std::vector<DependenceGraph> graphs;
  for (const FlatRegion::Block &block : flat.blocks) {
    builder.beginBlock(block);
    for (uint32_t index : block.ops) {
      DependenceGraph::Node &node = builder.beginNode(flat.ops[index]);
      node.issueSlots = node.filledSlots = 1;
      if (is(node.op, "pure")) {
        node.queue = 0;
        node.latency = 20;
      }
      for (FlatRegion::Use use : flat.usesOf(flat.ops[index]))
        if (uint32_t from = builder.addOperand(use.value);
            from != FlatRegion::none)
          builder.dependOnResult(from, 2, builder.graph.nodes[from].latency);
      if (is(node.op, "call"))
        builder.write(calls);
      builder.endNode();
    }
    graphs.push_back(builder.endBlock());
  }
  Handover handover(flat, graphs);
  return graphs;
}

static std::vector<uint32_t> getPredecessors(const DependenceGraph &graph,
                                             uint32_t node) {
  std::vector<uint32_t> found;
  for (DependenceGraph::Edge edge : graph.predecessorsOf(graph.nodes[node]))
    found.push_back(edge.from);
  return found;
}

TEST(DependenceGraph, OnlyAPlacedRegisterAddsFalseDependences) {
  Program before("%a = op \n op %a \n %b = op \n exit");
  EXPECT_TRUE(getPredecessors(buildGraphs(before).front(), 2).empty());
  Program after("%a_3 = op \n op %a_3 \n %b_3 = op \n exit");
  EXPECT_EQ(getPredecessors(buildGraphs(after).front(), 2),
            std::vector<uint32_t>{1});
}

static constexpr const char *threeChains = R"(
  %a = op
  %b = op
  %c = op
  call %a
  call %b
  call %c
  exit)";

TEST(ListScheduler, TheLeanOrderSinksEachOpToItsUser) {
  Program program(threeChains);
  DependenceGraph graph = buildGraphs(program).front();
  Order order = orderForPressure(graph, false);
  EXPECT_EQ(order.nodes, (std::vector<uint32_t>{0, 3, 1, 4, 2, 5, 6}));
  EXPECT_EQ(order.peak, 1U);
  applyOrder(graph, order);
  EXPECT_EQ(FlatRegion(program.getRegion(), program.machine)
                .peakPressure(mainFile.id),
            1U);
}

TEST(ListScheduler, RegistersBuyFewerNops) {
  Program program(threeChains);
  DependenceGraph graph = buildGraphs(program).front();
  Order base = orderForPressure(graph, false);
  EXPECT_EQ(estimate(graph, orderForLatency(graph, base, {1})).nops, 6U);
  EXPECT_EQ(estimate(graph, orderForLatency(graph, base, {3})).nops, 0U);
  EXPECT_EQ(getFewestNops(graph), 0U);
}

TEST(TopDown, RegistersBuyFewerNops) {
  Program program(threeChains);
  DependenceGraph graph = buildGraphs(program).front();
  Order base = orderForPressure(graph, false);
  EXPECT_EQ(orderTopDown(graph, base, {1}).cost.nops, 6U);
  EXPECT_EQ(orderTopDown(graph, base, {3}).cost.nops, 0U);
}

TEST(Batches, TakeAsManyLoadsAsFit) {
  Program program(R"(
    %p = op
    %a = pure %p
    call %a
    %q = op
    %b = pure %q
    call %b
    %r = op
    %c = pure %r
    call %c
    exit)");
  DependenceGraph graph = buildGraphs(program).front();
  Order base = orderForPressure(graph, false);
  EXPECT_FALSE(batchLoads(graph, base, 0, 1));
  EXPECT_EQ(batchLoads(graph, base, 0, 3).value_or(base).nodes,
            (std::vector<uint32_t>{0, 1, 3, 4, 6, 7, 2, 5, 8, 9}));
  EXPECT_EQ(batchLoads(graph, base, 0, 2).value_or(base).peak, 2U);
}

TEST(TopDown, KeepsTheBudgetAndEveryEdge) {
  for (unsigned seed = 0; seed < 50; ++seed) {
    Program program(makeRandomProgram(seed, 10));
    for (const DependenceGraph &graph : buildGraphs(program)) {
      Order base = orderForPressure(graph, seed & 1);
      unsigned budget = base.peak + seed % 3;
      Order order = orderTopDown(
          graph, batchLoads(graph, base, 0, budget).value_or(base), {budget});
      EXPECT_LE(order.peak, budget) << seed;
      ASSERT_EQ(order.nodes.size(), graph.nodes.size());
      std::vector<bool> isDone(graph.nodes.size());
      for (uint32_t node : order.nodes) {
        for (uint32_t from : getPredecessors(graph, node))
          EXPECT_TRUE(isDone[from]) << seed;
        isDone[node] = true;
      }
    }
  }
}

TEST(ListScheduler, NoChoiceThatFitsBreaksTheBudgetOrAnEdge) {
  std::mt19937 random;
  for (unsigned seed = 0; seed < 50; ++seed) {
    Program program(makeRandomProgram(seed, 10));
    for (const DependenceGraph &graph : buildGraphs(program)) {
      Order base = orderForPressure(graph, seed & 1);
      ListScheduler list(graph, base, base.peak + seed % 3);
      list.pick(base.nodes.back());
      while (!list.getReady().empty())
        if (uint32_t node = list.getNode(
                list.getReady()[random() % list.getReady().size()]);
            list.fits(node))
          list.pick(node);
      Order order = list.finish();

      // A result that nothing reads takes its register only for a moment, and
      // the budget leaves those out. An op here has at most two.
      EXPECT_LE(order.peak, base.peak + seed % 3 + 2) << seed;
      ASSERT_EQ(order.nodes.size(), graph.nodes.size());
      std::vector<bool> isDone(graph.nodes.size());
      for (uint32_t node : order.nodes) {
        for (uint32_t from : getPredecessors(graph, node))
          ASSERT_TRUE(isDone[from]) << seed;
        isDone[node] = true;
      }
    }
  }
}
