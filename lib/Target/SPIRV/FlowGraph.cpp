//===- FlowGraph.cpp - The blocks of a function, with their dominators ----===//
//
// Back edges do not affect dominance in a reducible graph, so one pass in
// reverse post-order is enough. Structure.cpp finds out if the graph is not.
//
//===----------------------------------------------------------------------===//

#include "FlowGraph.h"
#include "Limits.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

using namespace ir3::spirv;
using llvm::SmallVector;
using Vertex = FlowGraph::Vertex;

namespace {
struct EdgeReader {
  Binary &binary;
  const Function &function;
  SelectorLookup lookUp;

  unsigned getBlock(Id label) {
    return binary.getBlockIndex(function, label).value_or(0);
  }
  void read(const BasicBlock &block, Vertex &vertex);
  void readSwitch(Instruction branch, Vertex &vertex);
};
} // namespace

void EdgeReader::read(const BasicBlock &block, Vertex &vertex) {
  binary.current = block.label;
  if (!binary.check(bool(block.terminator),
                    "the block does not end in a supported terminator"))
    return;
  if (block.merge) {
    binary.current = block.merge;
    vertex.merge = getBlock(block.merge[1]);
    vertex.isLoop = block.merge.opcode() == Op::OpLoopMerge;
    if (vertex.isLoop)
      vertex.continueTarget = getBlock(block.merge[2]);
  }

  Instruction branch = binary.current = block.terminator;
  if (branch.opcode() == Op::OpBranch) {
    vertex.edges.push_back({getBlock(branch[1])});
  } else if (branch.opcode() == Op::OpBranchConditional) {
    unsigned ifTrue = getBlock(branch[2]), ifFalse = getBlock(branch[3]);
    std::optional<uint64_t> known = lookUp(branch[1]).value;
    vertex.edges.push_back({known == 0 ? ifFalse : ifTrue});
    if (!known && ifTrue != ifFalse)
      vertex.edges.push_back({ifFalse});
  } else if (branch.opcode() == Op::OpSwitch) {
    readSwitch(branch, vertex);
  }
}

void EdgeReader::readSwitch(Instruction branch, Vertex &vertex) {
  Selector selector = lookUp(branch[1]);
  unsigned literalWords = selector.bitWidth > 32 ? 2 : 1;
  unsigned taken = getBlock(branch[2]);
  llvm::SmallMapVector<unsigned, SmallVector<uint64_t, 1>, 8> targets;
  targets[taken];
  for (unsigned word = 3; word < branch.size(); word += literalWords + 1) {
    uint64_t value = branch[word];
    if (literalWords == 2)
      value |= uint64_t(branch[word + 1]) << 32;
    value &= llvm::maskTrailingOnes<uint64_t>(selector.bitWidth);
    unsigned target = getBlock(branch[word + literalWords]);
    targets[target].push_back(value);
    if (selector.value == value)
      taken = target;
  }

  if (selector.value)
    return vertex.edges.push_back({taken});
  for (auto &[target, cases] : targets)
    vertex.edges.push_back({target, std::move(cases)});
  vertex.isSwitch = true;
}

/// The blocks that structural edges reach, in reverse post-order. Visiting a
/// merge block first puts it after everything in its construct.
static SmallVector<unsigned, 32> sortBlocks(llvm::ArrayRef<Vertex> vertices) {
  SmallVector<unsigned, 32> sorted;
  SmallVector<bool, 64> seen(vertices.size());
  SmallVector<std::pair<unsigned, unsigned>, 32> stack = {{0, 0}};
  seen[0] = true;
  while (!stack.empty()) {
    auto [block, step] = stack.back();
    const Vertex &vertex = vertices[block];
    if (step == vertex.edges.size() + 2) {
      sorted.push_back(stack.pop_back_val().first);
      continue;
    }
    ++stack.back().second;
    unsigned next = step == 0   ? vertex.merge
                    : step == 1 ? vertex.continueTarget
                                : vertex.edges.rbegin()[step - 2].target;
    if (next != noBlock && !std::exchange(seen[next], true))
      stack.push_back({next, 0});
  }
  std::reverse(sorted.begin(), sorted.end());
  return sorted;
}

static unsigned findCommonDominator(llvm::ArrayRef<Vertex> vertices, unsigned a,
                                    unsigned b, uint64_t &numClimbs) {
  for (; a != b; ++numClimbs) {
    unsigned &later = vertices[a].order > vertices[b].order ? a : b;
    later = vertices[later].dominator;
  }
  return a;
}

FlowGraph::FlowGraph(Binary &binary, const Function &function,
                     SelectorLookup lookUp)
    : vertices(function.blocks.size()) {
  EdgeReader reader{binary, function, lookUp};
  for (auto [block, vertex] : llvm::zip_equal(function.blocks, vertices))
    reader.read(block, vertex);
  if (binary.failed())
    return;

  struct WaysIn {
    SmallVector<unsigned, 2> blocks;
    bool hasBranch = false;
  };
  std::vector<WaysIn> waysIn(vertices.size());
  unsigned order = 0;
  uint64_t numClimbs = 0;
  uint64_t maxClimbs = 32 * vertices.size() + limits::steps;
  for (unsigned block : sortBlocks(vertices)) {
    if (block != 0 && !waysIn[block].hasBranch)
      continue;
    Vertex &vertex = vertices[block];
    vertex.order = order++;
    // Latest first, so that a long chain of exits is climbed only once.
    for (unsigned from : llvm::reverse(waysIn[block].blocks))
      vertex.dominator = vertex.dominator == noBlock
                             ? from
                             : findCommonDominator(vertices, vertex.dominator,
                                                   from, numClimbs);
    // Only a web of branches that skip each other makes this quadratic.
    if (!binary.check(numClimbs <= maxClimbs,
                      "control flow is not structured, or is too tangled"))
      return;
    vertex.isJoin = waysIn[block].blocks.size() > 1;
    if (vertex.isJoin)
      vertices[vertex.dominator].joins.push_back(block);

    for (unsigned end : {vertex.merge, vertex.continueTarget})
      if (end != noBlock)
        waysIn[end].blocks.push_back(block);
    for (const Edge &edge : vertex.edges) {
      waysIn[edge.target].blocks.push_back(block);
      waysIn[edge.target].hasBranch = true;
    }
  }
}
