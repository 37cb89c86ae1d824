//===- Availability.h - What a GPU lacks ------------------------*- C++ -*-===//
//
// A generation shares one encoding, and all share one record, but a GPU has
// only a part of what those can say.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_ISA_AVAILABILITY_H
#define IR3_ISA_AVAILABILITY_H

#include "ISA/Instruction.h"
#include "ISA/ProgramInfo.h"

#include <string>

namespace adreno {

/// A sentence that names the opcode, flag or operand that the GPU lacks, such
/// as "a530 does not have (nopN)".
std::optional<std::string> findMissingFeature(const GPU &gpu,
                                              const Instruction &instruction);

/// The same for the stage, inputs, outputs and resources of a record.
std::optional<std::string> findMissingFeature(const GPU &gpu,
                                              const ProgramInfo &info);

} // namespace adreno

#endif // IR3_ISA_AVAILABILITY_H
