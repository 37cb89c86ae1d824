//===- Code.h - Instructions for tests, from their text -------------------===//

#ifndef IR3_UNITTESTS_ISA_CODE_H
#define IR3_UNITTESTS_ISA_CODE_H

#include "ISA/Assembly.h"
#include "ISA/Encoding.h"

#include <gtest/gtest.h>

namespace adreno {

inline std::vector<uint64_t> wordsOf(llvm::StringRef text,
                                     unsigned generation = 7) {
  llvm::Expected<AssembledCode> code = assemble(text, generation);
  if (code)
    return code->words;
  ADD_FAILURE() << llvm::toString(code.takeError());
  return {0};
}

inline std::vector<Instruction> codeOf(llvm::StringRef text,
                                       unsigned generation = 7) {
  return llvm::cantFail(decodeAll(wordsOf(text, generation), generation));
}

} // namespace adreno

#endif // IR3_UNITTESTS_ISA_CODE_H
