//===- Assembly.h - Bifrost clauses to and from text ----------------------===//
//
// The syntax is that of Mesa's disassembler: a line for each header and two for
// each tuple. docs/bifrost-isa.md describes it.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_ISA_BIFROST_ASSEMBLY_H
#define IR3_ISA_BIFROST_ASSEMBLY_H

#include "ISA/Bifrost/Encoding.h"

namespace ir3::bifrost {

/// "r3", "t0", "u4.w1", "lane_id.x", "0x3f800000". A target is "clause_INDEX".
std::string toString(Source source);
/// The header's word for a type of message, such as "load".
llvm::StringRef toString(Message message);

/// One instruction of `code.clauses[clause]`, without a newline.
std::string disassemble(const DecodedCode &code, unsigned clause,
                        unsigned tuple, Unit unit);
/// The line that starts a clause, without a newline.
std::string disassembleHeader(const DecodedCode &code, unsigned clause);
/// A whole entry point.
void disassemble(llvm::raw_ostream &os, const DecodedCode &code);
llvm::Error disassemble(llvm::raw_ostream &os, llvm::ArrayRef<uint8_t> bytes);

struct AssembledCode {
  std::vector<Clause> clauses;
  EncodedCode encoded;
  /// For each clause, the lines of its header and then of its instructions,
  /// counted from 1.
  std::vector<llvm::SmallVector<unsigned>> lines;

  /// The line that a complaint is about.
  unsigned lineOf(const Violation &violation) const;
};

/// Assembles one entry point. An error reads "NAME:LINE:COLUMN: error: CAUSE",
/// followed by the line and a caret.
llvm::Expected<AssembledCode> assemble(llvm::StringRef text,
                                       llvm::StringRef name = "<input>");

} // namespace ir3::bifrost

#endif // IR3_ISA_BIFROST_ASSEMBLY_H
