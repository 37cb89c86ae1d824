//===- Rematerialize.h - Compute values again rather than keep them -*- C++
//-*-===//
//
// Merging and hoisting leave cheap values alive for long. Such a value can be
// computed again just before it is used, which saves a register if its operands
// are live anyway, or if several such values share them:
//
//   %a = byte 0 of %w
//   %b = byte 1 of %w
//   ... too much is live ...      ->      ... only %w is live ...
//   use %a                                use (byte 0 of %w)
//   use %b                                use (byte 1 of %w)
//
// Each round samples the points at which the pressure is too high, and takes
// the values that relieve most of them for the fewest added ops. The idea is
// Chaitin's rematerialization, here with operands in registers.
//
// Cost: linear in the ops, for each of a few rounds.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_CODEGEN_REMATERIALIZE_H
#define IR3_CODEGEN_REMATERIALIZE_H

#include "CodeGen/Constraints.h"

namespace ir3::codegen {

/// Brings the pressure of `file` down to `budget` units, or as near as it can.
/// Returns the pressure that is left.
unsigned rematerialize(mlir::Region &region, const AllocatedMachine &machine,
                       unsigned file, unsigned budget);

} // namespace ir3::codegen

#endif // IR3_CODEGEN_REMATERIALIZE_H
