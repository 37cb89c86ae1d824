//===- Word.h - One Bifrost instruction to and from its bits --------------===//

#ifndef IR3_LIB_ISA_BIFROST_WORD_H
#define IR3_LIB_ISA_BIFROST_WORD_H

#include "ISA/Bifrost/Opcode.h"

namespace ir3::bifrost {

/// An instruction whose sources have their ports and halves of the FAU value.
struct Word {
  Opcode opcode = Opcode::NOP;
  std::array<Route, maxSources> sources = {};
  Modifiers modifiers = {};

  bool operator==(const Word &) const = default;
};

std::optional<uint32_t> encodeWord(const Word &word, Unit unit);
std::optional<Word> decodeWord(uint32_t bits, Unit unit);

} // namespace ir3::bifrost

#endif // IR3_LIB_ISA_BIFROST_WORD_H
