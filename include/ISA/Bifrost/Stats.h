//===- Stats.h - Static counts of Bifrost code ----------------------------===//
//
// The figures that Mesa reports for a shader, computed from the code and its
// record alone, so that any compiler's code is measured in the same way. A loop
// body counts once, both sides of a branch count, and entry points add up.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_ISA_BIFROST_STATS_H
#define IR3_ISA_BIFROST_STATS_H

#include "ISA/Bifrost/Instruction.h"
#include "ISA/Bifrost/Program.h"

namespace ir3::bifrost {

/// Stats::cycles counts in these parts of a cycle.
inline constexpr unsigned partsOfCycle = 48;

struct Stats {
  /// Slots that are not NOP.
  unsigned instrs = 0;
  unsigned tuples = 0;
  unsigned clauses = 0;
  /// Without padding.
  unsigned quadwords = 0;
  /// Tuples, less those that hold only a message or only DISCARD.
  unsigned arith = 0;
  /// Loads, stores, atomics and attribute messages.
  unsigned ldst = 0;
  /// Interpolated values, in units of 16 bits.
  unsigned varying = 0;
  unsigned texture = 0;
  /// The time of the busiest unit, summed over the entry points.
  unsigned cycles = 0;
  /// 32 or 64, and 2 or 1.
  unsigned registers = 0;
  unsigned threads = 0;
  unsigned tlsBytes = 0;
  unsigned wlsBytes = 0;
  /// Distinct uniform words read.
  unsigned fauWords = 0;
  unsigned codeBytes = 0;
  /// Those of the position entry point, if there is one.
  unsigned positionArith = 0;
  unsigned positionLdst = 0;

  /// Adds a clause to the first eight counts.
  void addClause(const Clause &clause, unsigned size);
  bool operator==(const Stats &) const = default;
};

/// The time of the busiest unit, in parts of a cycle.
unsigned cyclesOf(const Stats &stats);

/// A member of Stats, under its name in tables and JSON.
struct StatsColumn {
  llvm::StringLiteral name;
  unsigned Stats::*member;
};
llvm::ArrayRef<StatsColumn> statsColumns();

/// One entry point, with the `starts` that encoding or decoding it gave.
struct EntryCode {
  llvm::ArrayRef<Clause> clauses;
  llvm::ArrayRef<unsigned> starts;
};

/// `entries` is the code of each of `info.entries`.
Stats computeStats(llvm::ArrayRef<EntryCode> entries, const ProgramInfo &info,
                   const GPU &gpu);
/// Decodes the program first.
llvm::Expected<Stats> computeStats(const Program &program, const GPU &gpu);

/// Sets each column in `counts`, which is a Program's `stats`. Those of the
/// position entry point are left out if `info` has none.
void storeStats(const Stats &stats, const ProgramInfo &info,
                std::map<std::string, uint64_t> &counts);

} // namespace ir3::bifrost

#endif // IR3_ISA_BIFROST_STATS_H
