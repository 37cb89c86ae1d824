//===- Dependences.cpp - What orders the ops of a bifrost block -----------===//

#include "Dependences.h"

#include "Dialect/Bifrost/Analysis/Machine.h"

using namespace mlir;
using namespace ir3::codegen;

namespace ir3::bifrost {

/// The resources after the registers: each Memory, and the position at which
/// the last varying was interpolated.
static constexpr unsigned firstMemory = numRegisters,
                          samplePosition = firstMemory + numMemories;

static void addEffects(GraphBuilder &builder, Operation *op, bool retrieves) {
  MemoryAccess access = getMemoryAccess(op);
  for (unsigned bits = access.reads | access.writes; bits; bits &= bits - 1) {
    unsigned memory = llvm::countr_zero(bits);
    if (access.writes >> memory & 1)
      builder.write(firstMemory + memory);
    else
      builder.read(firstMemory + memory);
  }
  if (auto inst = dyn_cast<InstOp>(op);
      retrieves && inst &&
      llvm::is_contained({Message::Varying, Message::VarTex},
                         inst.getInfo().message))
    builder.write(samplePosition);
}

std::vector<DependenceGraph> buildDependenceGraphs(const FlatRegion &region,
                                                   bool countsPressure) {
  bool retrieves = llvm::any_of(region.ops, [](const FlatRegion::Op &op) {
    auto inst = dyn_cast<InstOp>(op.op);
    return inst && inst.modifiers().update() == Update::Retrieve;
  });
  GraphBuilder builder(region, samplePosition + 1, countsPressure);
  std::vector<DependenceGraph> graphs;
  graphs.reserve(region.blocks.size());
  for (const FlatRegion::Block &block : region.blocks) {
    uint32_t first = block.ops.first;
    while (isa<PreloadOp>(region.ops[first].op))
      ++first;
    builder.beginBlock(block, first - block.ops.first);
    for (uint32_t index : llvm::seq(first, block.ops.last)) {
      const FlatRegion::Op &op = region.ops[index];
      builder.beginNode(op).issueSlots = 1;
      for (FlatRegion::Use use : region.usesOf(op))
        if (uint32_t from = builder.addOperand(use.value);
            from != GraphBuilder::none)
          builder.dependOnResult(from);
      addEffects(builder, op.op, retrieves);
      builder.endNode(toStorage(getClobbers(op.op)));
    }
    graphs.push_back(builder.endBlock());
  }
  return graphs;
}

} // namespace ir3::bifrost
