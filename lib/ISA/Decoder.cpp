//===- Decoder.cpp - Words to instructions --------------------------------===//
//
// The decoder takes the first opcode whose layout accounts for every set bit.
//
//===----------------------------------------------------------------------===//

#include "ISA/Encoding.h"

#include "Tables.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

using namespace adreno;
using namespace adreno::tables;
using namespace llvm;

static bool matches(const Layout &layout, uint64_t word, unsigned generation) {
  return !((word ^ layout.value) & layout.fixed) && layout.existsIn(generation);
}

namespace {

struct Decoder {
  bool read(const Layout &layout) {
    explained |= layout.fixed | layout.skipped;
    return all_of(itemsOf(layout),
                  [&](const LayoutItem &item) { return read(item); });
  }

  bool read(const LayoutItem &item) {
    uint32_t code = item.position.gather(word);
    explained |= item.position.mask();
    switch (item.action) {
    case Action::Is:
      parts.set(item.part, item.argument);
      return true;
    case Action::Unsigned:
      parts.set(item.part, int32_t(code + item.argument));
      return true;
    case Action::Signed:
      parts.set(item.part, SignExtend32(code, item.position.width()));
      return true;
    case Action::Index:
      if (code >= item.count || valuesOf(item)[code] == -1)
        return false;
      parts.set(item.part, valuesOf(item)[code]);
      return true;
    case Action::Size:
      parts.operand(item.part.index).half =
          parts.isHalfBy(SizeRule(item.argument));
      return true;
    case Action::OneOf:
      for (const Layout &layout : casesOf(item))
        if (matches(layout, word, parts.generation))
          return read(layout);
      return false;
    }
    llvm_unreachable("not an action");
  }

  uint64_t word;
  Parts parts;
  uint64_t explained = 0;
};

} // namespace

std::optional<Instruction> adreno::decode(uint64_t word, unsigned generation) {
  ArrayRef<Layout> layouts(&layoutOf(Opcode(0)), numOpcodes);
  for (auto [opcode, layout] : enumerate(layouts)) {
    if (!matches(layout, word, generation))
      continue;
    Decoder decoder{word, {{Opcode(opcode)}, generation}};
    if (decoder.read(layout) && !(word & ~decoder.explained))
      return decoder.parts.instruction;
  }
  return std::nullopt;
}

Expected<std::vector<Instruction>> adreno::decodeAll(ArrayRef<uint64_t> words,
                                                     unsigned generation) {
  std::vector<Instruction> code;
  code.reserve(words.size());
  for (uint64_t word : words) {
    std::optional<Instruction> instruction = decode(word, generation);
    if (!instruction)
      return createStringError(
          formatv("word {0} ({1:x16}) is not an a{2}xx instruction",
                  code.size(), word, generation));
    code.push_back(*instruction);
  }
  return code;
}

Expected<std::vector<uint64_t>> adreno::readWords(StringRef bytes) {
  if (bytes.size() % sizeof(uint64_t))
    return createStringError(formatv(
        "the code has {0} bytes, but each instruction takes 8", bytes.size()));
  std::vector<uint64_t> words;
  for (; !bytes.empty(); bytes = bytes.drop_front(sizeof(uint64_t)))
    words.push_back(support::endian::read64le(bytes.data()));
  return words;
}
