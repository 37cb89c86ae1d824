//===- Stats.h - Static counts of a program -------------------------------===//
//
// The figures that Mesa reports for a shader, computed from instructions alone,
// so that any compiler's code is measured in the same way. A loop body counts
// once, and both sides of a branch count.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_ISA_STATS_H
#define IR3_ISA_STATS_H

#include "ISA/GPU.h"
#include "ISA/Instruction.h"
#include "llvm/ADT/ArrayRef.h"

namespace adreno {

struct Stats {
  // These leave out the preamble.
  unsigned instrs = 0; ///< Issue slots, nops included.
  unsigned nops = 0;
  unsigned movs = 0;
  unsigned covs = 0;
  unsigned ss = 0;
  unsigned sy = 0;
  unsigned sstall = 0; ///< Modelled slots spent waiting at (ss).
  unsigned systall = 0;

  /// The register footprint in vec4s.
  unsigned fullRegs = 0;
  /// Always 0 where half registers overlay full ones.
  unsigned halfRegs = 0;
  unsigned maxWaves = 0;
  unsigned stp = 0; ///< Components stored to private memory.
  unsigned ldp = 0;
  unsigned codeBytes = 0; ///< With padding.
  unsigned codeWords = 0; ///< Without.
  unsigned preambleInstrs = 0;
  unsigned loops = 0;

  bool operator==(const Stats &) const = default;
};

/// A member of Stats, under its name in tables and JSON.
struct StatsColumn {
  llvm::StringLiteral name;
  unsigned Stats::*member;
};
llvm::ArrayRef<StatsColumn> statsColumns();

/// `use.registers` is the least footprint. It accounts for what the code does
/// not name: preloaded inputs, prefetched texels and the extent of arrays.
Stats computeStats(llvm::ArrayRef<Instruction> code, const GPU &gpu,
                   const ResourceUse &use, bool doubled);

/// In vec4s of each file. Halves that overlay full registers count as those.
struct Footprint {
  unsigned full = 0, half = 0;
};

/// The general registers that `code` names.
Footprint registerFootprint(llvm::ArrayRef<Instruction> code, const GPU &gpu);

/// Modelled slots until a producer's result arrives, or 0 if the instruction
/// is no producer of that kind. These are estimates, and never hazard rules.
unsigned ssLatency(const Instruction &instruction);
unsigned syLatency(const Instruction &instruction, Stage stage);

} // namespace adreno

#endif // IR3_ISA_STATS_H
