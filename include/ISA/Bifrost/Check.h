//===- Check.h - What can be said of Bifrost code without running it ------===//
//
// The hardware has no interlocks: code that breaks a rule reads a stale value
// and goes on. These checks read only the code and its record.
// docs/bifrost-isa.md lists the rules.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_ISA_BIFROST_CHECK_H
#define IR3_ISA_BIFROST_CHECK_H

#include "ISA/Bifrost/Encoding.h"
#include "ISA/Bifrost/Program.h"

namespace ir3::bifrost {

/// The rules among the instructions of one clause, and that `gpu` may use each.
/// It reads only `staging` of the header. It leaves to `encode` what the bits
/// cannot hold, such as too many ports or constants.
std::optional<Violation> checkClause(const Clause &clause, const GPU &gpu);

/// All the rules for an entry point: those of each clause, of the headers, and
/// of the scoreboard along every path. Without a record it assumes the most
/// lenient one.
std::optional<Violation> checkCode(llvm::ArrayRef<Clause> code, const GPU &gpu,
                                   const ProgramInfo *info = nullptr,
                                   const EntryPoint *entry = nullptr);

/// Decodes and checks each entry point, and holds the record against the GPU.
llvm::Error checkProgram(const Program &program, const GPU &gpu);

} // namespace ir3::bifrost

#endif // IR3_ISA_BIFROST_CHECK_H
