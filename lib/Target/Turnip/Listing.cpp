//===- Listing.cpp - Read Turnip's state from what it prints --------------===//
//
// The format is that of ir3_shader_disasm in Mesa's ir3_shader.c. Some state is
// not printed, and is worked out from the code as Turnip itself does.
//
//===----------------------------------------------------------------------===//

#include "Target/Turnip/Turnip.h"

#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace ir3;

/// Drops what stands in parentheses before a mnemonic or an operand.
static StringRef dropFlags(StringRef text) {
  while ((text = text.ltrim()).starts_with("("))
    text = text.split(')').second;
  return text;
}

/// Reads such as "r3.y" from the front, and gives its component.
static std::optional<int32_t> readRegister(StringRef text, StringRef file) {
  uint16_t number = 0;
  if (!text.consume_front(file) || text.consumeInteger(10, number) ||
      !text.consume_front("."))
    return std::nullopt;
  size_t component = text.empty() ? 4 : StringRef("xyzw").find(text.front());
  return component < 4 ? std::optional<int32_t>(4 * number + component)
                       : std::nullopt;
}

/// The last word before `what`, or nothing if `line` lacks that.
static StringRef getWordBefore(StringRef line, StringRef what) {
  size_t at = line.find(what);
  return at == StringRef::npos ? "" : line.take_front(at).rsplit(' ').second;
}

int32_t ir3::getBindlessFlags(StringRef line) {
  auto [opcode, operands] = dropFlags(line).split(' ');
  if (!opcode.contains(".base"))
    return 0;
  StringRef name = opcode.split('.').first;
  if (name == "ldc")
    return TurnipInterface::uniforms;
  bool isPrefetch = operands.starts_with("r63.x");
  if (is_contained({"ldib", "stib", "atomic"}, name) ||
      (name == "resinfo" && !isPrefetch))
    return TurnipInterface::storage;
  if (name.starts_with("isam") ||
      is_contained({"resinfo", "getsize", "getbuf", "getinfo"}, name))
    return TurnipInterface::textures;
  return TurnipInterface::textures | TurnipInterface::samplers;
}

/// Whether this instruction keeps a preamble from running early.
static bool needsWave(StringRef line) {
  auto [opcode, operands] = dropFlags(line).split(' ');
  StringRef result = opcode.starts_with("st") ? "" : dropFlags(operands);
  result.consume_front("h");
  return operands.contains("<a0.x") || result.starts_with("p0.") ||
         readRegister(result, "r").value_or(INT32_MAX) <
             int32_t(adreno::reg::numGeneral);
}

namespace {
class ListingReader {
public:
  /// False if the line is one that matters, and makes no sense.
  bool read(StringRef line);
  /// False if the listing was cut short.
  bool finish();

  TurnipListing listing;
  unsigned numShaders = 0;

private:
  bool readNIR(StringRef line);
  bool readHeading(StringRef line);
  bool readComment(StringRef line);
  bool readImmediates(StringRef line);
  void readInstruction(StringRef line);

  TurnipInterface &interface = listing.interface;
  bool isInside = false, isInPreamble = false, hasInputs = false;
  /// A copy in the const file of one of the driver's own uniform buffers.
  struct Range {
    int32_t buffer = 0, firstVec4 = 0, firstByte = 0, endByte = 0;
  };
  SmallVector<Range> ranges;
  std::vector<int32_t> constsRead;
};
} // namespace

bool ListingReader::readNIR(StringRef line) {
  // Each shader's NIR starts with its workgroup size or with its stage.
  if (line.starts_with("shader: ") || line.starts_with("workgroup_size:")) {
    listing.hasNIR = true;
    interface = {};
  }
  if (!line.starts_with("decl_var ubo"))
    return true;
  interface.hasTables |= line.contains(" $consts ");
  if (!line.contains(" $driver_params "))
    return true;
  // decl_var ubo INTERP_MODE_NONE none uint[7] $driver_params (0, 1, 0)
  StringRef length = line.split('[').second.split(']').first;
  StringRef index = line.rsplit('(').second.split(", ").second.split(',').first;
  return to_integer(length, interface.paramDwords, 10) &&
         to_integer(index, interface.paramsUbo, 10);
}

/// Native code for unnamed CL shader NAME with sha1 HASH:
bool ListingReader::readHeading(StringRef line) {
  isInside = line.contains(" for unnamed CL shader ");
  if (!isInside) {
    if (!numShaders)
      listing = {};
    return true;
  }
  ++numShaders;
  listing.isOverridden = line.starts_with("Native code (overridden)");
  auto [rest, hash] = line.rsplit(' ');
  listing.hash = hash.drop_back(hash.ends_with(":"));
  // The longer hash came with Mesa 26.0, and its new name with 26.1.
  constexpr size_t sha1Digits = 40;
  bool isLong = listing.hash.size() > sha1Digits;
  interface.hasLargeConsts = interface.hasByteViews = isLong;
  interface.isLater = isLong || rest.ends_with(" blake3");
  return (rest.ends_with(" blake3") || rest.ends_with(" sha1")) &&
         listing.hash.size() >= sha1Digits && all_of(listing.hash, isHexDigit);
}

bool ListingReader::readComment(StringRef line) {
  auto [key, value] = line.split(' ');
  value = value.ltrim();
  auto readVec4 = [&](int32_t &vec4) {
    std::optional<int32_t> dword = readRegister(value, "c");
    vec4 = dword.value_or(0) / 4;
    return dword.has_value();
  };
  // Later versions give each region of the const file, and say more of waves.
  interface.isLater |=
      line.ends_with(" vec4)") || line.ends_with(" double_threadsize");
  interface.isDoubled |= line.ends_with(" 1 double_threadsize");
  if (key == "driver_param:" || key == "driver_params")
    return readVec4(interface.params);
  if (key == "push_consts")
    return value.starts_with("c0.x");
  if (key == "num_driver_params:")
    return interface.paramsUbo >= 0 ||
           to_integer(value, interface.paramDwords, 10);
  if (key == "block:")
    return to_integer(value, ranges.emplace_back().buffer, 10);
  if (key == "bindless_base:" && !ranges.empty())
    ranges.back().buffer = -1;
  if (key == "offset:" && !ranges.empty())
    return readVec4(ranges.back().firstVec4);
  // 2 vec4 (16b -> 48b)
  if (key == "size:" && !ranges.empty()) {
    auto [first, end] = value.split('(').second.split("b -> ");
    return to_integer(first, ranges.back().firstByte, 10) &&
           to_integer(end.rtrim("b)"), ranges.back().endByte, 10);
  }

  if (line.starts_with("CL: inputs:")) {
    hasInputs = true;
    for (auto [name, id] :
         {std::pair(" (SYSTEM_VALUE_LOCAL_INVOCATION_ID ", &interface.localId),
          std::pair(" (SYSTEM_VALUE_WORKGROUP_ID ", &interface.groupId)})
      if (StringRef word = getWordBefore(line, name); !word.empty()) {
        std::optional<int32_t> reg = readRegister(word, "r");
        if (!reg)
          return false;
        *id = *reg == adreno::reg::discard ? -1 : *reg;
      }
  }
  if (line.ends_with(" early-preamble"))
    interface.isEarly = getWordBefore(line, " early-preamble") != "0";
  if (line.ends_with(" constlen"))
    return to_integer(getWordBefore(line, " full,"), listing.footprint, 10) &&
           to_integer(getWordBefore(line, " constlen"), interface.constlen, 10);
  return true;
}

/// c4.x) 0x00000001, 0x00000002, 0x00000003, 0x00000004
bool ListingReader::readImmediates(StringRef line) {
  std::optional<int32_t> dword = readRegister(line, "c");
  if (!dword)
    return false;
  if (listing.immediates.empty())
    interface.immediates = *dword / 4;
  return all_of(split(line.split(')').second, ','), [&](StringRef number) {
    return to_integer(number.trim(), listing.immediates.emplace_back(), 0);
  });
}

void ListingReader::readInstruction(StringRef line) {
  listing.code.push_back(line.str());
  interface.bindless |= getBindlessFlags(line);
  StringRef text = dropFlags(line);
  if (text.starts_with("shps"))
    isInPreamble = interface.isEarly = true;
  isInPreamble &= !text.starts_with("shpe");
  interface.isEarly &= !isInPreamble || !needsWave(line);
  listing.readsDescriptors |= text.starts_with("resbase");
  interface.copiesPush |= text.starts_with("stsc");
  interface.sharesPush |= text.contains("c<a0.x + 4");
  for (StringRef operand : split(text.split(' ').second, ',')) {
    operand = dropFlags(operand);
    operand.consume_front("h");
    if (std::optional<int32_t> dword = readRegister(operand, "c"))
      constsRead.push_back(*dword);
  }
}

bool ListingReader::read(StringRef line) {
  if (line.starts_with("Native code"))
    return readHeading(line);
  if (!isInside)
    return numShaders || readNIR(line);
  if (line.consume_front(";"))
    return readComment(line.ltrim());
  if (line.consume_front("@const("))
    return readImmediates(line);
  if (hasInputs)
    isInside = false;
  else if (!line.starts_with("@") && !line.ends_with(":"))
    readInstruction(line);
  return true;
}

bool ListingReader::finish() {
  constexpr int32_t firstSharedPush = 4 * 504;
  interface.sharesPush |= any_of(
      constsRead, [](int32_t dword) { return dword >= firstSharedPush; });
  erase_if(ranges, [](Range range) { return range.buffer < 0; });
  if (!listing.hasNIR && interface.params < 0 && ranges.size() == 1) {
    const Range &range = ranges.front();
    interface.paramsUbo = range.buffer;
    interface.paramDwords = 0;
    for (int32_t dword : constsRead) {
      int32_t index = dword - 4 * range.firstVec4 + range.firstByte / 4;
      if (dword >= 4 * range.firstVec4 && index < range.endByte / 4)
        interface.paramDwords = std::max(interface.paramDwords, index + 1);
    }
  }
  return hasInputs && interface.constlen >= 0;
}

Expected<TurnipListing> ir3::parseTurnipListing(StringRef text,
                                                StringRef name) {
  ListingReader reader;
  std::string normal = normalizeText(text);
  unsigned number = 0;
  for (StringRef line : split(normal, '\n')) {
    ++number;
    line = line.trim();
    line.consume_front("MESA: info:");
    if (line = line.ltrim(); !line.empty() && !reader.read(line))
      return createStringError(name + ":" + Twine(number) +
                               ": this line is in no known form of listing");
  }
  if (reader.numShaders != 1)
    return createStringError(name + ": expected Turnip's listing of one " +
                             "compute shader, but found " +
                             Twine(reader.numShaders));
  if (!reader.finish())
    return createStringError(name + ": the listing is cut short");
  TargetOptions options;
  setTurnipInterface(options, reader.listing.interface);
  if (auto key = findInvalidSetting(options, getTurnipOptions()))
    return createStringError(name + ": the listing gives " + *key +
                             " a value that no GPU has");
  return std::move(reader.listing);
}
