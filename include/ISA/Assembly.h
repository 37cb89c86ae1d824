//===- Assembly.h - Instructions to and from text -------------------------===//
//
// The syntax is that of Mesa's disassembler, one line for each word, with
// labels and comments added. docs/isa.md describes it.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_ISA_ASSEMBLY_H
#define IR3_ISA_ASSEMBLY_H

#include "ISA/Instruction.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <string>
#include <vector>

namespace adreno {

/// The text of one word, without a newline. A word that is no instruction
/// prints as `raw 0x...`.
void disassemble(llvm::raw_ostream &os, uint64_t word, unsigned generation);
std::string disassemble(uint64_t word, unsigned generation);

/// One line for each word. Assembling the text gives the same words.
void disassembleAll(llvm::raw_ostream &os, llvm::ArrayRef<uint64_t> words,
                    unsigned generation);

/// "r3.y", "hr0.x", "a0.x", "p0.z".
std::string registerName(unsigned id, bool half = false);

struct AssembledCode {
  std::vector<uint64_t> words;
  /// The line of each word in the text, counted from 1.
  std::vector<unsigned> lines;
};

/// Assembles a whole file. An error reads "NAME:LINE:COLUMN: error: CAUSE",
/// followed by the line and a caret.
llvm::Expected<AssembledCode> assemble(llvm::StringRef text,
                                       unsigned generation,
                                       llvm::StringRef name = "<input>");

} // namespace adreno

#endif // IR3_ISA_ASSEMBLY_H
