//===- Availability.h - Which instructions a GPU has ------------*- C++ -*-===//

#ifndef IR3_ISA_AVAILABILITY_H
#define IR3_ISA_AVAILABILITY_H

#include "ISA/GPU.h"
#include "ISA/Instruction.h"

namespace adreno {

/// A generation shares one encoding, but its earlier GPUs lack some opcodes and
/// some forms of others.
bool isAvailable(const GPU &gpu, const Instruction &instruction);

} // namespace adreno

#endif // IR3_ISA_AVAILABILITY_H
