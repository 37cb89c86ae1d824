//===- ModuleWords.h - Check and amend a tool's SPIR-V --------------------===//

#ifndef IR3_LIB_SUPPORT_MODULEWORDS_H
#define IR3_LIB_SUPPORT_MODULEWORDS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include "spirv/unified1/spirv.hpp11"

#include <string>
#include <vector>

namespace ir3 {

inline constexpr size_t headerWords = 5;

/// Whether `module` reaches its end: its last function is closed, and every
/// function that it refers to is there. A cut anywhere else leaves no entry
/// point, or takes only functions that nothing calls.
bool isWhole(llvm::StringRef module);

std::vector<uint32_t> toWords(llvm::StringRef module);
std::string toBytes(llvm::ArrayRef<uint32_t> words);

/// The text of a string operand, which starts `words`.
llvm::StringRef readString(llvm::ArrayRef<uint32_t> words);

/// Appends an instruction whose last operand is `text`.
void addInstruction(std::vector<uint32_t> &words, spv::Op opcode,
                    llvm::ArrayRef<uint32_t> operands, llvm::StringRef text);

/// Appends an OpSource, and as many OpSourceContinued as `text` needs.
void addSource(std::vector<uint32_t> &words, llvm::ArrayRef<uint32_t> operands,
               llvm::StringRef text);

} // namespace ir3

#endif // IR3_LIB_SUPPORT_MODULEWORDS_H
