//===- Check.h - What can be said of a program without running it -*- C++
//-*-===//
//
// Three checkers read only instruction words and the ABI record:
//
//   findInvalidCode    what the GPU cannot run. The simulator refuses it.
//   findUnprovenForm   what has a plain meaning, but Mesa avoids on real GPUs.
//                      The simulator runs it, and a compiler must not emit it.
//   findHazards        missing waits (Hazards.h).
//
//===----------------------------------------------------------------------===//

#ifndef IR3_ISA_CHECK_H
#define IR3_ISA_CHECK_H

#include "ISA/Program.h"

namespace adreno {

struct Violation {
  /// The index of the instruction at fault; nothing if the record is.
  std::optional<unsigned> instruction;
  std::string message;
};

/// Checks the record against the GPU's limits, and each instruction against
/// the operand rules, the GPU's features and the record. `Mesa243` excuses the
/// limits of a4xx and a5xx that Mesa 24.3 exceeds.
std::optional<Violation>
findInvalidCode(llvm::ArrayRef<Instruction> code, const GPU &gpu,
                const ProgramInfo &info,
                HazardProfile profile = HazardProfile::Strict);

std::optional<Violation> findUnprovenForm(llvm::ArrayRef<Instruction> code,
                                          const GPU &gpu,
                                          const ProgramInfo &info,
                                          HazardProfile profile);

/// The first complaint of any checker about `program` or its binning variant.
llvm::Error checkProgram(const Program &program, const GPU &gpu);

} // namespace adreno

#endif // IR3_ISA_CHECK_H
