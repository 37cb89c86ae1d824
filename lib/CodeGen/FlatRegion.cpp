//===- FlatRegion.cpp - A region as dense arrays --------------------------===//

#include "CodeGen/FlatRegion.h"

#include "Support/ValueMap.h"

using namespace ir3::codegen;

FlatRegion::FlatRegion(mlir::Region &region, const Machine &machine) {
  number(region, machine);
  connect();
  findLives();
  findKills();
}

namespace {
/// Finds the number of a value. It holds only numbers, in a quarter of the room
/// that a map would take.
class ValueIndex {
public:
  ValueIndex(const std::vector<FlatRegion::Value> &values, size_t count)
      : values(values), slots(llvm::NextPowerOf2(3 * count), FlatRegion::none) {
  }

  /// A value that has not been given a number has `none`.
  uint32_t &operator[](mlir::Value value) {
    for (size_t at = ir3::ValueByAddress::getHashValue(value), step = 0;;
         at += ++step)
      if (uint32_t &id = slots[at & (slots.size() - 1)];
          id == FlatRegion::none || values[id].value == value)
        return id;
  }

private:
  const std::vector<FlatRegion::Value> &values;
  std::vector<uint32_t> slots;
};
} // namespace

void FlatRegion::number(mlir::Region &region, const Machine &machine) {
  size_t numUses = 0, numValues = 0;
  blocks.reserve(region.getBlocks().size());
  ops.reserve(std::max<size_t>(128, 16 * blocks.capacity()));
  for (mlir::Block &block : region) {
    uint32_t first = ops.size();
    numValues += block.getNumArguments();
    for (mlir::Operation &op : block) {
      if (machine.isFree(&op))
        continue;
      ops.push_back({&op});
      numUses += op.getNumOperands();
      numValues += op.getNumResults();
    }
    blocks.push_back({&block, {first, uint32_t(ops.size())}});
  }

  uses.reserve(numUses);
  values.reserve(numValues);
  ValueIndex valueIds(values, numValues);
  for (auto [id, block] : llvm::enumerate(blocks)) {
    auto define = [&, id = uint32_t(id)](mlir::Value value, uint32_t op) {
      valueIds[value] = values.size();
      values.push_back(
          {value, machine.getStorage(value), id, op, false, op == none});
    };
    block.arguments.first = values.size();
    for (mlir::Value argument : block.block->getArguments())
      define(argument, none);
    block.arguments.last = values.size();

    for (uint32_t index : block.ops) {
      Op &op = ops[index];
      op.uses.first = uses.size();
      for (mlir::OpOperand &operand : op.op->getOpOperands())
        uses.push_back({valueIds[operand.get()]});
      op.uses.last = uses.size();
      op.results.first = values.size();
      for (unsigned result : llvm::seq(op.op->getNumResults()))
        define(op.op->getResult(result), index);
      op.results.last = values.size();
    }
  }
}

void FlatRegion::connect() {
  llvm::SmallDenseMap<mlir::Block *, uint32_t> ids(blocks.size());
  for (auto [id, block] : llvm::enumerate(blocks))
    ids[block.block] = id;
  // First the change of depth from each block to the next.
  for (auto [id, block] : llvm::enumerate(blocks))
    for (mlir::Block *successor : ops[block.ops.last - 1].op->getSuccessors()) {
      uint32_t target = block.successors.emplace_back(ids[successor]);
      blocks[target].predecessors.push_back(id);
      if (target > id)
        continue;
      ++blocks[target].loopDepth;
      if (id + 1 < blocks.size())
        --blocks[id + 1].loopDepth;
    }
  uint32_t depth = 0;
  for (Block &block : blocks)
    block.loopDepth = depth += block.loopDepth;
}

unsigned FlatRegion::peakPressure(const Block &block, unsigned file) const {
  unsigned peak = unitsIn(block, file);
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
