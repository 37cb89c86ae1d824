//===- BlockGraph.cpp - The loops and dominators of a function ------------===//
//
// A loop is a strongly connected component, and its inner loops are those that
// remain once its header is taken out (Steensgaard, "Sequentializing program
// dependence graphs for irreducible programs", 1993).
//
// If a component has several entries, every edge into one of them is led to a
// new header instead, with the number of the entry that it meant:
//
//   A: goto B            A: goto H(0)      H(n): goto_if n == 0, B, C
//   C: goto B    =>      C: goto H(0)
//   D: goto C            D: goto H(1)
//
// Values keep dominating their uses. One that is live at an entry is live all
// round the cycle, so it dominates the other entries too.
//
// Cost: linear, times the depth of loops.
//
//===----------------------------------------------------------------------===//

#include "BlockGraph.h"

#include "Dialect/NIR/IR/Builder.h"

using namespace nir;
using llvm::ArrayRef;
using llvm::SmallVector;
using mlir::Block;
using mlir::Value;

using BlockSet = llvm::SmallPtrSet<Block *, 16>;

mlir::MutableOperandRange nir::getEdgeValues(mlir::Operation *jump,
                                             unsigned successor) {
  if (auto branch = llvm::dyn_cast<GotoIfOp>(jump))
    return successor ? branch.getFalseValuesMutable()
                     : branch.getTrueValuesMutable();
  return llvm::cast<GotoOp>(jump).getValuesMutable();
}

/// The blocks that `roots` reach without leaving those that are `allowed`, in
/// reverse post-order.
static SmallVector<Block *>
sortBlocks(ArrayRef<Block *> roots, llvm::function_ref<bool(Block *)> allowed) {
  SmallVector<Block *> sorted;
  BlockSet seen;
  SmallVector<std::pair<Block *, unsigned>> path;
  auto enter = [&](Block *block) {
    if (allowed(block) && seen.insert(block).second)
      path.emplace_back(block, block->getNumSuccessors());
  };
  for (Block *root : roots) {
    for (enter(root); !path.empty();) {
      if (auto &[block, left] = path.back(); left)
        enter(block->getSuccessor(--left));
      else
        sorted.push_back(path.pop_back_val().first);
    }
  }
  std::reverse(sorted.begin(), sorted.end());
  return sorted;
}

/// Returns the new header, and then the blocks that go on choosing.
static SmallVector<Block *> mergeEntries(ArrayRef<Block *> entries) {
  mlir::Region &region = *entries.front()->getParent();
  Builder b(entries.front()->getTerminator());
  SmallVector<Block *> choosers = {&region.emplaceBlock()};
  Block *header = choosers.front();
  Value number = header->addArgument(b.getI32Type(), b.getLoc());
  SmallVector<SmallVector<Value>> forwarded;
  for (Block *entry : entries) {
    SmallVector<Value> &values = forwarded.emplace_back();
    for (Value argument : entry->getArguments())
      values.push_back(
          header->addArgument(argument.getType(), argument.getLoc()));
  }

  for (auto [index, entry] : llvm::enumerate(entries)) {
    for (mlir::BlockOperand &edge :
         llvm::make_early_inc_range(entry->getUses())) {
      b.setInsertionPoint(edge.getOwner());
      mlir::MutableOperandRange passed =
          getEdgeValues(edge.getOwner(), edge.getOperandNumber());
      SmallVector<Value> values = {b.i32(index)};
      for (Block *other : entries) {
        if (other == entry)
          llvm::append_range(values, passed.getAsOperandRange());
        else
          for (mlir::Type type : other->getArgumentTypes())
            values.push_back(b.undef(type));
      }
      passed.assign(values);
      edge.set(header);
    }
  }

  for (size_t index = 0; index + 1 < entries.size(); ++index) {
    b.setInsertionPointToEnd(choosers.back());
    bool isLast = index + 2 == entries.size();
    GotoIfOp::create(b, b.ieq(number, index), forwarded[index],
                     isLast ? forwarded.back() : SmallVector<Value>(),
                     Hint::None, entries[index],
                     isLast ? entries.back()
                            : choosers.emplace_back(&region.emplaceBlock()));
  }
  return choosers;
}

/// Any block that this makes is added to `cycle`.
Block *BlockGraph::chooseHeader(Blocks &cycle) {
  BlockSet inside(cycle.begin(), cycle.end());
  Blocks entries;
  for (Block *block : cycle)
    if (!llvm::all_of(block->getPredecessors(),
                      [&](Block *from) { return inside.contains(from); }))
      entries.push_back(block);
  if (entries.size() == 1)
    return entries.front();
  Blocks choosers = mergeEntries(entries);
  cycle.append(choosers);
  return choosers.front();
}

/// This is Kosaraju's algorithm: in reverse post-order, each block takes all
/// that lead to it and are not yet taken.
bool BlockGraph::findLoops(Block *loop, ArrayRef<Block *> members,
                           unsigned depth) {
  if (depth > maxNesting)
    return false;
  BlockSet left(members.begin(), members.end());
  left.erase(loop);
  SmallVector<Blocks> cycles;
  for (Block *first : sortBlocks(
           members, [&](Block *block) { return left.contains(block); })) {
    if (!left.erase(first))
      continue;
    Blocks component = {first};
    for (size_t next = 0; next < component.size(); ++next)
      for (Block *from : component[next]->getPredecessors())
        if (left.erase(from))
          component.push_back(from);
    if (component.size() > 1 ||
        llvm::is_contained(first->getSuccessors(), first))
      cycles.push_back(std::move(component));
  }

  return llvm::all_of(cycles, [&](Blocks &cycle) {
    Block *header = chooseHeader(cycle);
    for (Block *block : cycle)
      vertices[block].loop = header;
    vertices[header].outer = loop;
    return findLoops(header, cycle, depth + 1);
  });
}

/// Once every loop has one entry, the edges that repeat one do not matter.
void BlockGraph::findDominators() {
  for (auto [order, block] : llvm::enumerate(blocks))
    vertices[block].order = order;
  for (Block *block : blocks) {
    Vertex &vertex = vertices[block];
    for (Block *from : block->getPredecessors()) {
      if (vertices[from].order >= vertex.order)
        continue;
      Block *other = vertex.waysIn++ ? vertex.dominator : from;
      while (from != other) {
        Block *&later =
            vertices[from].order > vertices[other].order ? from : other;
        later = vertices[later].dominator;
      }
      vertex.dominator = from;
    }
  }
}

std::optional<BlockGraph> BlockGraph::build(mlir::Region &region) {
  auto sortAll = [&] {
    return sortBlocks(&region.front(), [](Block *) { return true; });
  };
  Blocks reached = sortAll();
  BlockSet isReached(reached.begin(), reached.end());
  for (Block &block : llvm::make_early_inc_range(region)) {
    if (isReached.contains(&block))
      continue;
    block.dropAllDefinedValueUses();
    block.dropAllReferences();
    block.erase();
  }

  BlockGraph graph;
  if (!graph.findLoops(nullptr, reached, 0))
    return std::nullopt;
  graph.blocks = sortAll();
  graph.findDominators();
  return graph;
}

bool BlockGraph::contains(Block *loop, Block *block) const {
  Block *around = (*this)[block].loop;
  while (around && around != loop)
    around = (*this)[around].outer;
  return around == loop;
}
