//===- Printf.cpp - Format what a kernel has printed ----------------------===//
//
// Each argument says its own size, so a format that does not match it gives
// wrong text at worst.
//
//===----------------------------------------------------------------------===//

#include "Execution/Kernel/Case.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Regex.h"

using namespace ir3::exec;
using namespace ir3::exec::kernel;
using namespace llvm;

namespace {

struct Printed {
  unsigned bytes;
  SmallVector<uint64_t, 4> elements;
};

} // namespace

/// Gives 0 at the end.
static uint32_t takeWord(ArrayRef<uint8_t> &bytes) {
  uint32_t word =
      bytes.size() < 4 ? 0 : support::endian::read32le(bytes.data());
  bytes = bytes.drop_front(std::min<size_t>(bytes.size(), 4));
  return word;
}

static Printed takeArgument(ArrayRef<uint8_t> &entry) {
  uint32_t header = takeWord(entry);
  Printed argument{std::clamp(header & 0xff, 1u, 8u)};
  for (uint32_t left = header >> 8; left && !entry.empty(); --left) {
    uint32_t low = takeWord(entry);
    argument.elements.push_back(
        Make_64(argument.bytes > 4 ? takeWord(entry) : 0, low));
  }
  return argument;
}

static Expected<std::string> readString(Memory &memory, uint64_t address) {
  std::string text;
  while (const uint8_t *next = memory.at(address + text.size(), 1)) {
    if (!*next)
      return text;
    text += char(*next);
  }
  return createStringError("printf is given a string that has no end");
}

/// `start` has the flags, the width and the precision.
static Error printElement(const std::string &start, char conversion,
                          unsigned bytes, uint64_t bits, Memory &memory,
                          raw_ostream &output) {
  std::string plain = start + conversion, wide = start + "ll" + conversion;
  bits &= maskTrailingOnes<uint64_t>(8 * bytes);
  if (conversion == 's') {
    Expected<std::string> text = readString(memory, bits);
    if (!text)
      return text.takeError();
    output << format(plain.c_str(), text->c_str());
  } else if (conversion == 'p') {
    output << format_hex(bits, 0);
  } else if (conversion == 'c') {
    output << format(plain.c_str(), int(uint8_t(bits)));
  } else if (conversion == 'd' || conversion == 'i') {
    output << format(wide.c_str(), (long long)SignExtend64(bits, 8 * bytes));
  } else if (StringRef("ouxX").contains(conversion)) {
    output << format(wide.c_str(), (unsigned long long)bits);
  } else if (bytes == 2 || bytes == 4) {
    output << format(plain.c_str(), ElementType{"", bytes}.toDouble(bits));
  } else {
    return createStringError("printf is given no float for '" + plain + "'");
  }
  return Error::success();
}

static Error printEntry(ArrayRef<uint8_t> entry, Memory &memory,
                        raw_ostream &output) {
  static const Regex specifier(
      "^(%[-+ #0]*[0-9]{0,4}(\\.[0-9]{0,4})?)(v[0-9]+)?(hh|hl|h|l)?"
      "([diouxXfFeEgGaAcsp])");
  Printed first = takeArgument(entry);
  Expected<std::string> text =
      readString(memory, first.elements.empty() ? 0 : first.elements[0]);
  if (!text)
    return text.takeError();

  for (StringRef rest = *text; !rest.empty();) {
    SmallVector<StringRef> parts;
    if (rest.front() != '%' || rest.starts_with("%%")) {
      output << rest.front();
      rest = rest.drop_front(rest.front() == '%' ? 2 : 1);
      continue;
    }
    if (!specifier.match(rest, &parts) || entry.empty())
      return createStringError("printf has a malformed conversion, or too few "
                               "arguments for its format");
    rest = rest.drop_front(parts[0].size());
    Printed argument = takeArgument(entry);
    // A char or a short has been promoted to an int.
    unsigned bytes = parts[4] == "hh"  ? 1
                     : parts[4] == "h" ? 2
                                       : argument.bytes;
    ListSeparator comma(",");
    for (uint64_t bits : argument.elements)
      if (Error error = printElement(parts[1].str(), parts[5].front(), bytes,
                                     bits, memory, output << comma))
        return error;
  }
  return Error::success();
}

Error kernel::printEntries(ArrayRef<uint8_t> buffer, Memory &memory,
                           raw_ostream &output) {
  uint32_t used = takeWord(buffer);
  takeWord(buffer);
  // An entry that did not fit has left a length of zero.
  for (buffer = buffer.take_front(used); !buffer.empty();) {
    ArrayRef<uint8_t> entry = buffer;
    uint32_t length = takeWord(entry);
    if (length < 4 || length > buffer.size())
      break;
    if (Error error = printEntry(entry.take_front(length - 4), memory, output))
      return error;
    buffer = buffer.drop_front(length);
  }
  return Error::success();
}
