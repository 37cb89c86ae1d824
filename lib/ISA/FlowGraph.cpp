//===- FlowGraph.cpp - The basic blocks of machine code -------------------===//
//
// The words do not say which branches diverge, but lanes can be parked only at
// an instruction with (jp). So a forward branch gives way at each (jp) that it
// passes and that an earlier branch leads to.
//
//===----------------------------------------------------------------------===//

#include "ISA/FlowGraph.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

using namespace adreno;
using namespace llvm;

std::optional<unsigned> adreno::branchTarget(ArrayRef<Instruction> code,
                                             unsigned index) {
  size_t target = size_t(index) + code[index].fields.target;
  if (!code[index].info().isBranch || target >= code.size())
    return std::nullopt;
  return target;
}

static bool fallsThrough(const Instruction &instruction) {
  return !is_contained({Opcode::Jump, Opcode::End, Opcode::Chsh, Opcode::Ret},
                       instruction.opcode);
}

/// Within a loop, "earlier" includes the previous iteration.
static void addWaveEdges(ArrayRef<Instruction> code,
                         MutableArrayRef<CodeBlock> blocks) {
  // For each block, the first one whose branch may find lanes parked there.
  std::vector<unsigned> parkedFrom(blocks.size(), blocks.size());
  for (auto [index, block] : enumerate(blocks))
    for (unsigned next : block.successors)
      if (next > index + 1 && code[blocks[next].begin].fields.jp)
        parkedFrom[next] = std::min<unsigned>(parkedFrom[next], index + 1);

  std::vector<std::pair<unsigned, unsigned>> loops;
  for (auto [latch, block] : enumerate(blocks))
    for (unsigned header : block.successors)
      if (header <= latch)
        loops.emplace_back(header, latch);

  std::vector<SmallVector<unsigned, 1>> opening(blocks.size() + 1);
  for (auto [point, from] : enumerate(parkedFrom)) {
    if (from == blocks.size())
      continue;
    for (auto [header, latch] : loops)
      if (header < from && from <= latch + 1 && latch < point)
        from = header;
    opening[from].push_back(point);
  }

  std::set<unsigned> outstanding;
  for (auto [index, block] : enumerate(blocks)) {
    outstanding.insert(opening[index].begin(), opening[index].end());
    outstanding.erase(index);
    for (unsigned next : block.successors)
      block.waveSuccessors.append(outstanding.begin(),
                                  outstanding.lower_bound(next));
  }
}

BitVector adreno::findBlockStarts(ArrayRef<Instruction> code) {
  BitVector starts(code.size() + 1);
  starts.set(0);
  for (auto [index, instruction] : enumerate(code)) {
    if (instruction.fields.jp)
      starts.set(index);
    if (instruction.info().isBranch || !fallsThrough(instruction) ||
        is_contained({Opcode::Predt, Opcode::Predf, Opcode::Prede},
                     instruction.opcode))
      starts.set(index + 1);
    if (std::optional<unsigned> target = branchTarget(code, index))
      starts.set(*target);
  }
  return starts;
}

std::vector<CodeBlock> adreno::findBlocks(ArrayRef<Instruction> code) {
  BitVector starts = findBlockStarts(code);
  std::vector<CodeBlock> blocks;
  std::vector<unsigned> blockOf(code.size());
  for (unsigned index = 0; index < code.size(); ++index) {
    if (starts[index])
      blocks.push_back({index});
    blocks.back().end = index + 1;
    blockOf[index] = blocks.size() - 1;
  }

  for (CodeBlock &block : blocks) {
    if (block.end < code.size() && fallsThrough(code[block.end - 1]))
      block.successors.push_back(blockOf[block.end]);
    if (std::optional<unsigned> target = branchTarget(code, block.end - 1))
      block.successors.push_back(blockOf[*target]);
  }
  addWaveEdges(code, blocks);
  return blocks;
}
