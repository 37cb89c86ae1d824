//===- Accesses.h - The registers that a Bifrost clause touches -----------===//

#ifndef IR3_ISA_BIFROST_ACCESSES_H
#define IR3_ISA_BIFROST_ACCESSES_H

#include "ISA/Bifrost/Encoding.h"
#include "ISA/Bifrost/ProgramInfo.h"

namespace ir3::bifrost {

/// Sets of registers, one to a bit.
struct Accesses {
  uint64_t reads = 0, writes = 0;
  /// A run goes past the last register.
  bool overflows = false;

  uint64_t all() const { return reads | writes; }
};

/// What an instruction reads and writes through the ports.
Accesses portAccesses(const Instruction &instruction);

/// The staging registers of each clause's message. Some counts are in a
/// descriptor or in the record. Where that cannot be found, they are the least
/// that it could give.
std::vector<Accesses> stagingAccesses(llvm::ArrayRef<Clause> code,
                                      const ProgramInfo *info);

/// "r5", for the lowest of a set.
std::string firstRegister(uint64_t registers);

// The parts of the checker, which take what stagingAccesses gives.
std::optional<Violation> checkTuples(const Clause &clause,
                                     const Accesses &staging, const GPU &gpu);
std::optional<Violation> checkScoreboard(llvm::ArrayRef<Clause> code,
                                         llvm::ArrayRef<Accesses> staging,
                                         const GPU &gpu,
                                         unsigned firstClauseWaits);

} // namespace ir3::bifrost

#endif // IR3_ISA_BIFROST_ACCESSES_H
