//===- FlatRegion.cpp - A region as dense arrays --------------------------===//

#include "CodeGen/FlatRegion.h"

#include "Support/ValueMap.h"

using namespace ir3::codegen;

FlatRegion::FlatRegion(mlir::Region &region, const Machine &machine) {
  number(region, machine);
  findLiveSets();
  findKills();
}

void FlatRegion::number(mlir::Region &region, const Machine &machine) {
  llvm::DenseMap<mlir::Block *, uint32_t> blockIds;
  size_t numOps = 0;
  for (mlir::Block &block : region) {
    blockIds[&block] = blocks.size();
    blocks.push_back({&block});
    numOps += block.getOperations().size();
  }
  ops.reserve(numOps);
  values.reserve(numOps);
  uses.reserve(3 * numOps);
  ValueMap<uint32_t> valueIds(numOps);

  for (uint32_t id = 0; id < blocks.size(); ++id) {
    Block &block = blocks[id];
    auto define = [&](auto defined, uint32_t op) {
      Range range{uint32_t(values.size())};
      for (mlir::Value value : defined) {
        valueIds[value] = values.size();
        values.push_back(
            {value, machine.getStorage(value), id, op, false, op == none});
      }
      range.last = values.size();
      return range;
    };

    block.arguments = define(block.block->getArguments(), none);
    block.ops.first = ops.size();
    for (mlir::Operation &op : *block.block) {
      if (machine.isFree(&op))
        continue;
      Range operands{uint32_t(uses.size())};
      for (mlir::Value operand : op.getOperands())
        uses.push_back({valueIds.lookup_or(operand, none)});
      operands.last = uses.size();
      ops.push_back({&op, operands, define(op.getResults(), ops.size())});
    }
    block.ops.last = ops.size();

    for (mlir::Block *successor : block.block->getSuccessors()) {
      uint32_t target = blockIds[successor];
      blocks[target].predecessors.push_back(id);
      for (uint32_t inside = target; inside <= id; ++inside)
        ++blocks[inside].loopDepth;
    }
  }
}

/// Walks up from each use to the definition, one value at a time, so that a set
/// holds the current value exactly if that is its last element.
void FlatRegion::findLiveSets() {
  std::vector<std::pair<uint32_t, uint32_t>> distantUses;
  for (auto [id, block] : llvm::enumerate(blocks))
    for (uint32_t op : block.ops)
      for (Use use : usesOf(ops[op])) {
        if (use.value == none)
          continue;
        values[use.value].isUsed = true;
        if (values[use.value].block != id)
          distantUses.emplace_back(use.value, id);
      }
  llvm::sort(distantUses);

  auto insert = [](llvm::SmallVectorImpl<uint32_t> &set, uint32_t value) {
    if (!set.empty() && set.back() == value)
      return false;
    set.push_back(value);
    return true;
  };
  llvm::SmallVector<uint32_t> worklist;
  for (auto [value, user] : distantUses) {
    values[value].isGlobal = true;
    worklist.push_back(user);
    while (!worklist.empty()) {
      uint32_t id = worklist.pop_back_val();
      if (id == values[value].block || !insert(blocks[id].liveIn, value))
        continue;
      for (uint32_t predecessor : blocks[id].predecessors)
        if (insert(blocks[predecessor].liveOut, value))
          worklist.push_back(predecessor);
    }
  }
}

void FlatRegion::findKills() {
  std::vector<uint32_t> liveInBlock(values.size(), none);
  for (auto [id, block] : llvm::enumerate(blocks)) {
    for (uint32_t value : block.liveOut)
      liveInBlock[value] = id;
    uint32_t first = ops[block.ops.first].uses.first;
    for (uint32_t at = ops[block.ops.last - 1].uses.last; at-- > first;)
      if (Use &use = uses[at]; use.value != none)
        use.kills = std::exchange(liveInBlock[use.value], id) != id;
  }
}

unsigned FlatRegion::peakPressure(const Block &block, unsigned file) const {
  unsigned peak = 0;
  for (uint32_t value : block.liveIn)
    peak += weight(value, file);
  for (uint32_t value : block.arguments)
    peak += weight(value, file);
  forEachPressure(block, file, [&](uint32_t, unsigned units) {
    peak = std::max(peak, units);
  });
  return peak;
}

unsigned FlatRegion::peakPressure(unsigned file) const {
  unsigned peak = 0;
  for (const Block &block : blocks)
    peak = std::max(peak, peakPressure(block, file));
  return peak;
}
