//===- Computerator.h - Programs for Mesa's computerator --------*- C++ -*-===//
//
// computerator assembles one compute shader and runs it on a real Adreno. It
// offers up to four bindful storage buffers and constants written in the file,
// and works out the register and const counts from the code.
//
// The `computerator` target option keeps the compiler from using what it lacks.
// These functions then turn the finished program into its dialect.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_TARGET_COMPUTERATOR_COMPUTERATOR_H
#define IR3_TARGET_COMPUTERATOR_COMPUTERATOR_H

#include "ISA/Program.h"

namespace ir3 {

/// Rebinds the storage buffers and takes the wave size that computerator will.
/// An UnsupportedError says what computerator lacks.
/// `requiredWaveSize` is 0 if any will do.
llvm::Error adaptToComputerator(adreno::Program &program,
                                const adreno::GPU &gpu,
                                unsigned requiredWaveSize);

/// The input file of computerator for an adapted program.
std::string printComputerator(const adreno::Program &program,
                              const adreno::GPU &gpu);

} // namespace ir3

#endif // IR3_TARGET_COMPUTERATOR_COMPUTERATOR_H
