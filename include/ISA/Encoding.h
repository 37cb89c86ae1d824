//===- Encoding.h - Instructions to and from 64-bit words -----------------===//
//
// Only the generation of a GPU affects the bits. Whether it has an instruction
// that its generation can encode is a question for its row in the GPU table.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_ISA_ENCODING_H
#define IR3_ISA_ENCODING_H

#include "ISA/Instruction.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <optional>
#include <vector>

namespace adreno {

/// The word for `instruction`, or an error that names the operand or field
/// that has no encoding. Nothing is ever dropped or truncated.
llvm::Expected<uint64_t> encode(const Instruction &instruction,
                                unsigned generation);

/// The instruction in `word`, if it is one. Encoding the result gives `word`
/// again, apart from bits that the hardware ignores. An Offset source is always
/// an immediate, and a negative float immediate is a positive one with `neg`.
std::optional<Instruction> decode(uint64_t word, unsigned generation);

/// Decodes every word, or names the first that is no instruction.
llvm::Expected<std::vector<Instruction>>
decodeAll(llvm::ArrayRef<uint64_t> words, unsigned generation);

/// Reads little-endian words. Fails if there are bytes left over.
llvm::Expected<std::vector<uint64_t>> readWords(llvm::StringRef bytes);
void writeWords(llvm::raw_ostream &os, llvm::ArrayRef<uint64_t> words);

} // namespace adreno

#endif // IR3_ISA_ENCODING_H
