//===- Structure.cpp - A function's control flow as a tree ----------------===//
//
// A block with one way in is placed where the branch to it is. A join is placed
// after a scope that starts at its dominator, and branches to it become jumps
// to the end of that scope. Breaks, continues and returns are all such jumps.
//
// A scope will cost a one-trip loop, so most are dissolved as they are closed:
//
//   scope { if c { A; jump } else { jump } }    =>  if c { A }
//   scope { if c { A; jump }; B; jump }         =>  if c { A } else { B }
//
// Cost: linear, times the depth of nesting at worst.
//
//===----------------------------------------------------------------------===//

#include "Structure.h"
#include "Limits.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace ir3::spirv;
using Vertex = FlowGraph::Vertex;

/// Past this depth a run of early exits keeps its scope, and nests no further.
constexpr unsigned maxSinkingDepth = 16;
/// A switch with more targets is not made a chain of else-ifs.
constexpr unsigned maxChainedCases = 16;

namespace {
/// The `plan` functions that return a block leave it to the caller to place
/// next, so that straight-line code needs no recursion.
class Planner {
public:
  Planner(Binary &binary, const Function &function, const FlowGraph &graph)
      : binary(binary), function(function), vertices(graph.vertices),
        destinations(vertices.size()) {}

  Sequence planFunction();

private:
  /// How to get to a block from the code being planned.
  struct Destination {
    /// 0 while no jump can get there.
    Label label = 0;
    bool setsFallthrough = false;
  };

  void planFrom(unsigned block, Sequence &sequence);
  unsigned planLoop(unsigned header, Sequence &sequence);
  unsigned planBlock(unsigned block, Sequence &sequence);
  unsigned planBranch(unsigned from, unsigned to, Sequence &sequence);
  unsigned planConditional(unsigned block, Sequence &sequence);
  unsigned planChainedSwitch(unsigned block, Sequence &sequence);
  unsigned planFlatSwitch(unsigned block, Sequence &sequence);
  void planArm(unsigned from, unsigned to, Sequence &arm);

  bool isJump(unsigned from, unsigned to) const {
    const Vertex &target = vertices[to];
    return target.isJoin || target.dominator != from;
  }
  bool isFallenInto(unsigned block, unsigned target) const {
    return vertices[target].isJoin && vertices[target].dominator == block &&
           target != vertices[block].merge;
  }
  bool isFlatSwitch(unsigned block) const;

  Label createLabel() {
    numJumps.push_back(0);
    return numJumps.size() - 1;
  }
  void addJump(Label label, Sequence &sequence) {
    ++numJumps[label];
    sequence.push_back({.kind = Node::Jump, .label = label});
  }
  void closeScope(Label label, Sequence &sequence, size_t start);
  void dropFinalJumps(Label label, Sequence &sequence, size_t start,
                      unsigned sinkingDepth);

  Binary &binary;
  const Function &function;
  llvm::ArrayRef<Vertex> vertices;
  std::vector<Destination> destinations;
  /// By label. Labels are made from the outside in.
  llvm::SmallVector<unsigned, 32> numJumps = {0};
  Label returnLabel = 0;
  unsigned depth = 0;
};
} // namespace

Sequence Planner::planFunction() {
  Sequence sequence;
  returnLabel = createLabel();
  planFrom(0, sequence);
  closeScope(returnLabel, sequence, 0);
  return sequence;
}

void Planner::planFrom(unsigned block, Sequence &sequence) {
  while (block != noBlock && !binary.failed())
    block = vertices[block].isLoop ? planLoop(block, sequence)
                                   : planBlock(block, sequence);
}

unsigned Planner::planLoop(unsigned header, Sequence &sequence) {
  unsigned merge = vertices[header].merge;
  bool ownsMerge = vertices[merge].dominator == header;
  Node loop{.kind = Node::Loop,
            .block = header,
            .label = createLabel(),
            .repeat = createLabel()};
  llvm::SaveAndRestore nested(depth, depth + 1);
  destinations[header] = {loop.repeat};
  if (ownsMerge)
    destinations[merge] = {loop.label};

  planFrom(planBlock(header, loop.body), loop.body);
  sequence.push_back(std::move(loop));

  destinations[header] = {};
  if (!ownsMerge)
    return noBlock;
  destinations[merge] = {};
  return merge;
}

unsigned Planner::planBlock(unsigned block, Sequence &sequence) {
  const Vertex &vertex = vertices[block];
  Instruction terminator = binary.current = function.blocks[block].terminator;
  sequence.push_back({.kind = Node::Code, .block = block});
  size_t start = sequence.size();

  // A loop has placed its merge block, and a flat switch will place its cases.
  llvm::SmallVector<unsigned, 2> joins = vertex.joins;
  if (vertex.isLoop)
    llvm::erase(joins, vertex.merge);
  bool isFlat = isFlatSwitch(block);
  if (isFlat) {
    llvm::SmallDenseSet<unsigned, 8> targets;
    for (const FlowGraph::Edge &edge : vertex.edges)
      targets.insert(edge.target);
    llvm::erase_if(joins, [&](unsigned join) {
      return join != vertex.merge && targets.contains(join);
    });
  }
  for (unsigned join : llvm::reverse(joins))
    destinations[join] = {createLabel()};

  llvm::SaveAndRestore nested(depth,
                              depth + std::max<unsigned>(joins.size(), 1));
  if (vertex.edges.size() > 1 || !joins.empty())
    if (!binary.checkLimit(depth, limits::controlFlowNesting,
                           "the nesting of control flow"))
      return noBlock;

  // After a kill or OpUnreachable it does not matter where control goes.
  unsigned next = noBlock;
  if (terminator.opcode() == Op::OpReturn ||
      terminator.opcode() == Op::OpReturnValue)
    addJump(returnLabel, sequence);
  else if (isFlat)
    next = planFlatSwitch(block, sequence);
  else if (vertex.isSwitch)
    next = planChainedSwitch(block, sequence);
  else if (vertex.edges.size() == 2)
    next = planConditional(block, sequence);
  else if (vertex.edges.size() == 1)
    next = planBranch(block, vertex.edges[0].target, sequence);

  for (unsigned join : joins) {
    planFrom(next, sequence);
    closeScope(std::exchange(destinations[join], {}).label, sequence, start);
    next = join;
  }
  return next;
}

unsigned Planner::planBranch(unsigned from, unsigned to, Sequence &sequence) {
  if (!isJump(from, to))
    return to;
  Destination destination = destinations[to];
  binary.current = function.blocks[from].terminator;
  binary.check(destination.label,
               "control flow is not structured: the branch "
               "to %" +
                   llvm::Twine(function.blocks[to].label[1]) +
                   " neither ends nor repeats a construct");
  if (destination.setsFallthrough)
    sequence.push_back({.kind = Node::SetFallthrough, .target = to});
  addJump(destination.label, sequence);
  return noBlock;
}

void Planner::planArm(unsigned from, unsigned to, Sequence &arm) {
  planFrom(planBranch(from, to, arm), arm);
}

unsigned Planner::planConditional(unsigned block, Sequence &sequence) {
  const Vertex &vertex = vertices[block];
  unsigned ifTrue = vertex.edges[0].target, ifFalse = vertex.edges[1].target;
  Node node{.kind = Node::If, .block = block};

  // Without a selection construct, the side that leaves furthest is the only
  // one nested: `if c { jump }; rest`.
  auto getExit = [&](unsigned to) {
    return isJump(block, to) ? destinations[to].label : ~Label(0);
  };
  bool isSelection = vertex.merge != noBlock && !vertex.isLoop;
  unsigned rest = noBlock;
  if (!isSelection && getExit(ifTrue) != getExit(ifFalse))
    rest = getExit(ifTrue) < getExit(ifFalse) ? ifFalse : ifTrue;

  if (ifTrue != rest)
    planArm(block, ifTrue, node.body);
  if (ifFalse != rest)
    planArm(block, ifFalse, node.otherwise);
  sequence.push_back(std::move(node));
  return rest == noBlock ? noBlock : planBranch(block, rest, sequence);
}

bool Planner::isFlatSwitch(unsigned block) const {
  const Vertex &vertex = vertices[block];
  if (!vertex.isSwitch || vertex.isLoop || vertex.merge == noBlock)
    return false;
  return vertex.edges.size() > maxChainedCases ||
         llvm::any_of(vertex.edges, [&](const FlowGraph::Edge &edge) {
           return isFallenInto(block, edge.target);
         });
}

/// if case 1 { ... } else { if case 2 { ... } else { default } }
unsigned Planner::planChainedSwitch(unsigned block, Sequence &sequence) {
  llvm::ArrayRef<FlowGraph::Edge> edges = vertices[block].edges;
  llvm::SaveAndRestore nested(depth);
  Sequence *arm = &sequence;
  for (unsigned edge = 1; edge < edges.size(); ++edge) {
    if (edge > 1 && !binary.checkLimit(++depth, limits::controlFlowNesting,
                                       "the nesting of control flow"))
      return noBlock;
    Node &node = arm->emplace_back(
        Node{.kind = Node::Case, .block = block, .edge = edge});
    planArm(block, edges[edge].target, node.body);
    arm = &node.otherwise;
  }
  planArm(block, edges[0].target, *arm);
  return noBlock;
}

/// if case 1 { ...; fell = true }; if case 2 or fell { ... }
///
/// No later test passes once a case has run, so leaving the switch is the same
/// as leaving the case.
unsigned Planner::planFlatSwitch(unsigned block, Sequence &sequence) {
  const Vertex &vertex = vertices[block];
  llvm::SmallVector<Node, 8> cases;
  for (auto [index, edge] : llvm::enumerate(vertex.edges))
    if (edge.target != vertex.merge)
      cases.push_back({.kind = Node::Case,
                       .block = block,
                       .target = edge.target,
                       .edge = unsigned(index),
                       .hasFallthrough = isFallenInto(block, edge.target)});
  llvm::sort(cases, [&](const Node &a, const Node &b) {
    return vertices[a.target].order < vertices[b.target].order;
  });

  // The scopes of the cases do not overlap, so one label serves them all.
  Label caseEnd = createLabel();
  Destination merge = std::exchange(destinations[vertex.merge], {caseEnd});
  for (const Node &node : cases) {
    if (!node.hasFallthrough)
      continue;
    sequence.push_back({.kind = Node::ClearFallthrough, .target = node.target});
    destinations[node.target] = {caseEnd, /*setsFallthrough=*/true};
  }

  for (Node &node : cases) {
    if (node.hasFallthrough) {
      destinations[node.target] = {};
      planFrom(node.target, node.body);
    } else {
      planArm(block, node.target, node.body);
    }
    closeScope(caseEnd, node.body, 0);
    numJumps[caseEnd] = 0;
    sequence.push_back(std::move(node));
  }

  destinations[vertex.merge] = merge;
  if (vertices[vertex.merge].order == noBlock)
    return noBlock;
  return planBranch(block, vertex.merge, sequence);
}

static bool isTest(const Node &node) {
  return node.kind == Node::If || node.kind == Node::Case;
}

static bool alwaysEndsInJump(const Sequence &sequence, Label label) {
  if (sequence.empty())
    return false;
  const Node &last = sequence.back();
  if (isTest(last))
    return alwaysEndsInJump(last.body, label) &&
           alwaysEndsInJump(last.otherwise, label);
  return last.kind == Node::Jump && last.label == label;
}

static void moveTail(Sequence &from, size_t start, Sequence &to) {
  to.insert(to.end(), std::make_move_iterator(from.begin() + start),
            std::make_move_iterator(from.end()));
  from.erase(from.begin() + start, from.end());
}

/// Removes the jumps to `label` that running off the end would make anyway.
void Planner::dropFinalJumps(Label label, Sequence &sequence, size_t start,
                             unsigned sinkingDepth) {
  if (!numJumps[label] || start == sequence.size())
    return;

  // What follows an early exit can be the exit's other arm.
  for (size_t index = start;
       index + 1 < sequence.size() && sinkingDepth < maxSinkingDepth; ++index) {
    Node &node = sequence[index];
    if (alwaysEndsInJump(node.otherwise, label))
      moveTail(sequence, index + 1, node.body);
    else if (isTest(node) && alwaysEndsInJump(node.body, label))
      moveTail(sequence, index + 1, node.otherwise);
  }

  Node &last = sequence.back();
  if (last.kind == Node::Jump && last.label == label) {
    --numJumps[label];
    sequence.pop_back();
    dropFinalJumps(label, sequence, start, sinkingDepth);
  } else if (isTest(last)) {
    dropFinalJumps(label, last.body, 0, sinkingDepth + 1);
    dropFinalJumps(label, last.otherwise, 0, sinkingDepth + 1);
  }
}

/// Ends the scope that holds `sequence` from `start` on.
void Planner::closeScope(Label label, Sequence &sequence, size_t start) {
  dropFinalJumps(label, sequence, start, depth);
  if (!numJumps[label])
    return;
  Node scope{.kind = Node::Scope, .label = label};
  moveTail(sequence, start, scope.body);
  sequence.push_back(std::move(scope));
}

Sequence ir3::spirv::buildStructure(Binary &binary, const Function &function,
                                    const FlowGraph &graph) {
  if (binary.failed())
    return {};
  return Planner(binary, function, graph).planFunction();
}
