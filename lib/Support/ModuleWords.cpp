//===- ModuleWords.cpp - Check and amend a tool's SPIR-V ------------------===//

#include "ModuleWords.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/Endian.h"

#include <cstring>

using namespace llvm;
using namespace ir3;

bool ir3::isWhole(StringRef module) {
  auto word = [&](size_t at) {
    return support::endian::read32(module.data() + 4 * at, endianness::native);
  };
  size_t end = module.size() / 4, at = headerWords;
  DenseSet<uint64_t> defined, needed;
  spv::Op opcode = spv::Op::OpNop;
  for (size_t size; at < end; at += size) {
    opcode = spv::Op(word(at) & spv::OpCodeMask);
    size = word(at) >> spv::WordCountShift;
    if (size == 0 || at + size > end)
      return false;
    if (opcode == spv::Op::OpFunction && size > 2)
      defined.insert(word(at + 2));
    else if (opcode == spv::Op::OpEntryPoint && size > 2)
      needed.insert(word(at + 2));
    else if (opcode == spv::Op::OpFunctionCall && size > 3)
      needed.insert(word(at + 3));
  }
  return module.size() % 4 == 0 && opcode == spv::Op::OpFunctionEnd &&
         set_is_subset(needed, defined);
}

std::vector<uint32_t> ir3::toWords(StringRef module) {
  std::vector<uint32_t> words(module.size() / 4);
  std::memcpy(words.data(), module.data(), words.size() * 4);
  return words;
}

std::string ir3::toBytes(ArrayRef<uint32_t> words) {
  return {reinterpret_cast<const char *>(words.data()), words.size() * 4};
}

StringRef ir3::readString(ArrayRef<uint32_t> words) {
  StringRef all(reinterpret_cast<const char *>(words.data()), words.size() * 4);
  return all.split('\0').first;
}

void ir3::addInstruction(std::vector<uint32_t> &words, spv::Op opcode,
                         ArrayRef<uint32_t> operands, StringRef text) {
  size_t size = 1 + operands.size() + text.size() / 4 + 1, at = words.size();
  words.push_back(size << spv::WordCountShift | uint32_t(opcode));
  append_range(words, operands);
  words.resize(at + size);
  copy(text, reinterpret_cast<char *>(&words[at + 1 + operands.size()]));
}

void ir3::addSource(std::vector<uint32_t> &words, ArrayRef<uint32_t> operands,
                    StringRef text) {
  // A NUL would end the string.
  std::string whole = text.str();
  std::ranges::replace(whole, '\0', ' ');
  text = whole;
  constexpr size_t longest = size_t(4) * 65000;
  addInstruction(words, spv::Op::OpSource, operands, text.take_front(longest));
  while (!(text = text.substr(longest)).empty())
    addInstruction(words, spv::Op::OpSourceContinued, {},
                   text.take_front(longest));
}
