//===- Sources.h - What an op's sources ask of a tuple ----------*- C++ -*-===//
//
// The ISA's questions about one instruction, for an op that may be a pair.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_BIFROST_IR_SOURCES_H
#define IR3_DIALECT_BIFROST_IR_SOURCES_H

#include "Dialect/Bifrost/IR/Ops.h"
#include "ISA/Bifrost/Constants.h"

namespace ir3::bifrost {

/// What an op needs of its tuple's FAU value without an operand that says so: a
/// branch's target, and the datum of ATEST.
FAUUse getImpliedFAUUse(Opcode opcode);

/// Adds a free value as source `index` of an op on `unit`, which a pair
/// ignores. Returns false, and changes nothing, if it must come from a
/// register.
bool addFAUSource(FAUUse &use, Opcode opcode, Unit unit, unsigned index,
                  Source source);

/// Adds all that another instruction of the tuple needs. Returns false if that
/// does not fit.
bool addFAUUse(FAUUse &use, const FAUUse &other);

/// Whether `unit` can encode the instruction's opcode and modifiers with the
/// sources that it has, leaving the FAU aside.
bool canRunOn(InstOp inst, Unit unit);

/// The condition that holds just where this one does not, if `opcode` has one.
std::optional<Condition> getOpposite(Opcode opcode, Condition condition);

/// The next instruction, if it is the only reader of `inst` and the two make a
/// tuple of arithmetic in any clause, on any GPU. The result then needs no
/// register.
InstOp findStageReader(InstOp inst);

} // namespace ir3::bifrost

#endif // IR3_DIALECT_BIFROST_IR_SOURCES_H
