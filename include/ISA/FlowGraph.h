//===- FlowGraph.h - The basic blocks of machine code ---------------------===//

#ifndef IR3_ISA_FLOWGRAPH_H
#define IR3_ISA_FLOWGRAPH_H

#include "ISA/Instruction.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/SmallVector.h"

#include <vector>

namespace adreno {

struct CodeBlock {
  /// Indices of instructions.
  unsigned begin = 0, end = 0;
  /// The blocks in which one lane may go on.
  llvm::SmallVector<unsigned, 2> successors;
  /// Where else the wave may go on: a forward branch that would pass parked
  /// lanes gives way to them.
  llvm::SmallVector<unsigned, 2> waveSuccessors;
};

/// A bit for each instruction, and one for the end: whether a block starts
/// there.
llvm::BitVector findBlockStarts(llvm::ArrayRef<Instruction> code);

/// Blocks in program order. A branch out of the code has no edge.
std::vector<CodeBlock> findBlocks(llvm::ArrayRef<Instruction> code);

/// The index that the branch at `index` goes to, if that is within the code.
std::optional<unsigned> branchTarget(llvm::ArrayRef<Instruction> code,
                                     unsigned index);

} // namespace adreno

#endif // IR3_ISA_FLOWGRAPH_H
