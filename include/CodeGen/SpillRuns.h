//===- SpillRuns.h - Spill several registers with each access ---*- C++ -*-===//
//
// For a machine on which an access costs the same whatever its width. Spill.h
// first chooses the values, and gives each a slot of its own. Slots that are
// accessed close together then share a cell of memory. Last, while registers
// are to spare, a load moves up to join the one before it from that cell, and a
// store moves down to join the next:
//
//   %a = load slot 5              %a, %b = load words 0, 1
//   %c = add %a, %x               %c = add %a, %x
//   store %c, slot 5       ->     %d = add %b, %y
//   %b = load slot 2              store [%c, %d], words 0, 1
//   %d = add %b, %y
//   store %d, slot 2
//
// Choosing the cells is the greedy merging of Pettis and Hansen's "Profile
// Guided Code Positioning" (1990), applied to data.
//
// Requires: a file whose values all take one unit.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_CODEGEN_SPILLRUNS_H
#define IR3_CODEGEN_SPILLRUNS_H

#include "CodeGen/Constraints.h"

namespace ir3::codegen {

/// Memory in words as large as a register. No access crosses from one aligned
/// cell of `cellWords` words to the next.
class RunArea {
public:
  explicit RunArea(unsigned cellWords) : cellWords(cellWords) {}
  virtual ~RunArea() = default;

  /// The values, which may be free, become its last operands.
  virtual mlir::Operation *store(mlir::ValueRange values, uint32_t word,
                                 mlir::Operation *before) = 0;
  virtual mlir::Operation *load(unsigned count, uint32_t word,
                                mlir::Operation *before) = 0;
  /// The first word that `op` reaches, if it is one of those two.
  virtual std::optional<uint32_t> findWord(mlir::Operation *op) const = 0;

  const unsigned cellWords;
};

struct SpillCost {
  /// Weighted by the depth of their loops.
  uint64_t accesses = 0;
  uint32_t words = 0;
};

/// Spills down to `budget` registers, and merges accesses as long as no more
/// than `limit` are live. The region must not have been spilled before.
SpillCost spillInRuns(mlir::Region &region, const AllocatedMachine &machine,
                      const RegisterFile &file, RunArea &area, unsigned budget,
                      unsigned limit);

} // namespace ir3::codegen

#endif // IR3_CODEGEN_SPILLRUNS_H
