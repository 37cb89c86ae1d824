//===- SymbolicRun.h - Follow values through storage ------------*- C++ -*-===//
//
// Proves that each read finds the value that it expects, on every path. The
// method is that of regalloc2's checker (Chris Fallin, "Cranelift, Part 3:
// Correctness in Register Allocation"). Nothing here knows a machine: storage
// is a row of units, which may be registers or spill slots.
//
// Each unit holds a set of symbols, all names for the bits that are in it.
//
//   write       the units hold one symbol, or none
//   copy        they hold what the source did
//   edge        what held a passed symbol holds its parameter too, and what
//               held the parameter's old value no longer does
//   paths meet  a unit keeps the symbols that it has on all of them
//
// So a loop that keeps its counter in slot 0, and forgets to store it, has
//
//   on entry        slot 0 = {zero, i}
//   on the way back slot 0 = {zero}      r0 = {next, i}
//   at the header   slot 0 = {zero}      and a reload does not give i.
//
// Requires: symbols are in SSA form, so a write need not chase stale copies:
//           they do not survive the meet at the loop's header. Each block but
//           the first is the target of a complete edge from an earlier one.
// Cost:     blocks times units, for each round of a loop's fixed point.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_CODEGEN_SYMBOLICRUN_H
#define IR3_CODEGEN_SYMBOLICRUN_H

#include "llvm/ADT/SmallVector.h"

#include <optional>
#include <vector>

namespace ir3::codegen::symbolic {

using Symbol = uint32_t;
/// Written, it is no known value. Passed, it makes the parameter one that may
/// be read from anywhere.
inline constexpr Symbol unknown = 0;

/// Consecutive units.
struct Place {
  uint32_t first = 0, size = 0;
};

struct Step {
  enum Kind : uint8_t { Read, Write, Copy } kind;
  Place place;
  /// What is expected, or written.
  Symbol symbol = unknown;
  /// Where a copy comes from.
  Place source = {};
  /// The caller's, to tell which read failed.
  void *origin = nullptr;
};

struct Edge {
  struct Argument {
    Symbol parameter, passed;
  };

  unsigned target;
  /// They change all at once.
  llvm::SmallVector<Argument, 0> arguments = {};
  /// What happens on this edge alone.
  llvm::SmallVector<Step, 0> steps = {};
  /// If given, the edge says nothing of other units.
  std::optional<Place> only = {};
};

struct Block {
  std::vector<Step> steps;
  llvm::SmallVector<Edge, 2> edges;
};

struct Program {
  unsigned numUnits = 0;
  std::vector<Block> blocks;
};

struct Miss {
  Step read;
  /// What its place holds instead, on every path.
  llvm::SmallVector<Symbol> held;
};

/// A read that may not find its symbol, if there is one.
std::optional<Miss> findMiss(const Program &program);

} // namespace ir3::codegen::symbolic

#endif // IR3_CODEGEN_SYMBOLICRUN_H
