//===- Code.h - Bifrost code for tests, from its text ---------------------===//

#ifndef IR3_UNITTESTS_BIFROSTISA_CODE_H
#define IR3_UNITTESTS_BIFROSTISA_CODE_H

#include "ISA/Bifrost/Assembly.h"

#include <gtest/gtest.h>

namespace ir3::bifrost {

/// A bar stands for a new line.
inline llvm::Expected<AssembledCode> assembleLines(std::string text) {
  llvm::replace(text, '|', '\n');
  return assemble(text);
}

inline AssembledCode codeOf(const std::string &text) {
  llvm::Expected<AssembledCode> code = assembleLines(text);
  if (code)
    return std::move(*code);
  ADD_FAILURE() << llvm::toString(code.takeError());
  return llvm::cantFail(assemble("a: eos +NOP"));
}

inline std::string textOf(llvm::ArrayRef<uint8_t> bytes) {
  std::string text;
  llvm::raw_string_ostream os(text);
  if (llvm::Error error = disassemble(os, bytes))
    return llvm::toString(std::move(error));
  return text;
}

inline testing::AssertionResult contains(llvm::StringRef text,
                                         llvm::StringRef part) {
  if (text.contains(part))
    return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << "'" << text.str() << "' lacks '" << part.str() << "'";
}

} // namespace ir3::bifrost

#endif // IR3_UNITTESTS_BIFROSTISA_CODE_H
