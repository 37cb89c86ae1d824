//===- Code.h - Packed IR as the ISA's clauses ------------------*- C++ -*-===//
//
// The verifier, the scoreboard and emission all see an entry point this way.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_BIFROST_IR_CODE_H
#define IR3_DIALECT_BIFROST_IR_CODE_H

#include "Dialect/Bifrost/IR/Ops.h"
#include "ISA/Bifrost/Encoding.h"

namespace ir3::bifrost {

/// The ops behind a clause.
struct ClauseOps {
  ClauseOp header;
  /// For each tuple and Unit; null for a NOP. A pair is in both units.
  llvm::SmallVector<std::array<mlir::Operation *, 2>, maxTuples> tuples;
};

struct Code {
  std::vector<Clause> clauses;
  std::vector<ClauseOps> ops;

  /// Emits an error at the op that the ISA's checker or encoder complains of.
  mlir::LogicalResult report(const Violation &violation) const;
  /// Reports what the bits cannot hold.
  mlir::FailureOr<EncodedCode> encode() const;
};

/// Reads an entry point in the phase `packed` or later. Reports an instruction
/// that has no place in a tuple.
mlir::FailureOr<Code> getCode(mlir::Region &entryPoint);

/// Whether a lane that comes to `block` ends without running an instruction, so
/// that a branch to it can go to address 0 instead.
bool endsAtOnce(mlir::Block *block);

} // namespace ir3::bifrost

#endif // IR3_DIALECT_BIFROST_IR_CODE_H
