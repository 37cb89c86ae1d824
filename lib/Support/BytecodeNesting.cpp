//===- BytecodeNesting.cpp - How deeply MLIR's bytecode nests -------------===//
//
// MLIR's reader recurses before its caller can look at what it has read, so
// this skims the file first. It follows MLIR's "Bytecode Format" and
// BuiltinDialectBytecode.td. Damage ends the skim, since the reader will stop
// at the same place and say why.
//
//===----------------------------------------------------------------------===//

#include "BytecodeNesting.h"

#include "Support/Nesting.h"

#include "mlir/Bytecode/Encoding.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace mlir::bytecode;
using ir3::maxMLIRNesting;

namespace {

/// Reads zeros once it has run out.
struct Reader {
  StringRef take(uint64_t size) {
    StringRef taken = rest.take_front(size);
    rest = rest.substr(size);
    return taken;
  }
  uint8_t byte() { return rest.empty() ? 0 : take(1)[0]; }
  uint64_t number();
  /// A number of items, each of which takes at least a byte.
  uint64_t count() { return limit(number()); }
  uint64_t limit(uint64_t count) const {
    return std::min<uint64_t>(count, rest.size());
  }
  void skipNumbers(uint64_t count) {
    for (count = limit(count); count; --count)
      number();
  }
  /// Takes a section's header, and gives its id and size.
  std::pair<unsigned, uint64_t> enterSection();

  StringRef rest;
  /// What sections are aligned to.
  const char *file = nullptr;
};

class Skimmer {
public:
  explicit Skimmer(StringRef bytes);
  bool areRegionsTooDeep() const;
  bool areEntriesTooDeep(unsigned (*measureText)(StringRef));

private:
  /// An attribute or a type.
  struct Entry {
    /// The indices of the entries that it holds.
    SmallVector<uint64_t, 2> parts;
    /// 0 until it is known.
    unsigned depth = 0;
  };

  uint64_t skipBlockHeader(Reader &in) const;
  uint64_t skipOp(Reader &in) const;
  std::vector<bool> findBuiltinDialect() const;
  void readParts(Reader in, bool isType, Entry &entry) const;
  bool isTooDeep(uint64_t root);

  const char *file;
  uint64_t version;
  StringRef sections[Section::kNumSections];
  uint64_t numAttributes = 0;
  /// The attributes, then the types.
  std::vector<Entry> entries;
};

} // namespace

/// The trailing zeros of the first byte count the bytes that follow.
uint64_t Reader::number() {
  uint8_t first = byte();
  unsigned more = countr_zero(first);
  uint64_t value = 0;
  for (unsigned index = 0; index < more; ++index)
    value |= uint64_t(byte()) << 8 * index;
  return more >= 7 ? value : value << (7 - more) | first >> (more + 1);
}

std::pair<unsigned, uint64_t> Reader::enterSection() {
  uint8_t id = byte();
  uint64_t size = number();
  if (id & 0x80) {
    uint64_t alignment = number();
    while ((rest.data() - file) & (alignment - 1) &&
           rest.starts_with(char(kAlignmentByte)))
      byte();
  }
  return {id & 0x7f, size};
}

Skimmer::Skimmer(StringRef bytes) : file(bytes.data()) {
  Reader in{bytes.substr(4), file};
  version = in.number();
  in.rest = in.rest.split('\0').second;
  while (!in.rest.empty()) {
    auto [id, size] = in.enterSection();
    StringRef contents = in.take(size);
    if (id < Section::kNumSections)
      sections[id] = contents;
  }
}

static void skipUseListOrders(Reader &in, uint64_t numValues) {
  for (uint64_t left = numValues > 1 ? in.count() : 1; left; --left) {
    in.skipNumbers(numValues > 1);
    in.skipNumbers(in.number() >> 1);
  }
}

/// Gives the number of ops.
uint64_t Skimmer::skipBlockHeader(Reader &in) const {
  uint64_t header = in.number();
  if (header & 1) {
    uint64_t numArguments = in.count();
    for (uint64_t left = numArguments; left; --left)
      in.skipNumbers(in.number() & 1 ||
                     version < kElideUnknownBlockArgLocation);
    if (version >= kUseListOrdering && in.byte())
      skipUseListOrders(in, numArguments);
  }
  return header >> 1;
}

/// Gives the number of regions.
uint64_t Skimmer::skipOp(Reader &in) const {
  using namespace OpEncodingMask;
  in.number();
  uint8_t mask = in.byte();
  in.skipNumbers(1 + bool(mask & kHasAttrs) + bool(mask & kHasProperties));
  uint64_t numResults = mask & kHasResults ? in.number() : 0;
  in.skipNumbers(numResults);
  for (uint8_t list : {kHasOperands, kHasSuccessors})
    if (mask & list)
      in.skipNumbers(in.number());
  if (version >= kUseListOrdering && mask & kHasUseListOrders)
    skipUseListOrders(in, numResults);
  uint64_t regions = mask & kHasInlineRegions ? in.number() : 0;
  // The regions of an isolated op have a section to themselves.
  if (regions > 1 && regions & 1 && version >= kLazyLoading)
    in.enterSection();
  return regions >> 1;
}

bool Skimmer::areRegionsTooDeep() const {
  /// What is yet to be read of an op.
  struct Left {
    uint64_t regions = 0, blocks = 0, ops = 0;
  };
  Reader in{sections[Section::kIR], file};
  std::vector<Left> stack = {{.blocks = 1}};
  while (!stack.empty() && !in.rest.empty()) {
    Left &left = stack.back();
    if (left.ops) {
      --left.ops;
      if (uint64_t regions = skipOp(in))
        stack.push_back({regions});
      if (stack.size() - 1 > maxMLIRNesting)
        return true;
    } else if (left.blocks) {
      --left.blocks;
      left.ops = skipBlockHeader(in);
    } else if (left.regions) {
      --left.regions;
      left.blocks = in.number();
      in.skipNumbers(left.blocks != 0);
    } else {
      stack.pop_back();
    }
  }
  return false;
}

/// For each dialect, whether it is `builtin`.
std::vector<bool> Skimmer::findBuiltinDialect() const {
  // The sizes come last string first, and count a terminator.
  Reader in{sections[Section::kString]};
  StringRef text = in.rest;
  std::vector<bool> isBuiltinName(in.count());
  for (size_t index = isBuiltinName.size(); index--;) {
    uint64_t size = std::min<uint64_t>(in.number(), text.size());
    isBuiltinName[index] =
        text.take_back(size).substr(0, size - 1) == "builtin";
    text = text.drop_back(size);
  }

  in = {sections[Section::kDialect], file};
  std::vector<bool> isBuiltin;
  for (uint64_t left = in.count(); left; --left) {
    uint64_t name = in.number();
    if (version >= kDialectVersioning) {
      if (name & 1)
        in.take(in.enterSection().second);
      name >>= 1;
    }
    isBuiltin.push_back(name < isBuiltinName.size() && isBuiltinName[name]);
  }
  return isBuiltin;
}

/// The leading fields of the builtin attributes and types, by their codes: `a`
/// is an attribute, `t` a type and `n` a number. A capital is a list of those,
/// and `P` a list of pairs of attributes.
static constexpr StringLiteral attributeFields[] = {
    "A", "P",  "",   "nt", "a", "aA", "t", "",  "t",   "t", "aa", "a",
    "A", "Aa", "aa", "",   "t", "t",  "t", "t", "taa", "a", "a"};
static constexpr StringLiteral typeFields[] = {
    "",    "",     "TT", "",   "",    "",  "",  "",   "",  "t",
    "Nta", "aNta", "",   "Nt", "aNt", "T", "t", "at", "t", "Nt"};

void Skimmer::readParts(Reader in, bool isType, Entry &entry) const {
  ArrayRef<StringLiteral> table =
      isType ? ArrayRef(typeFields) : ArrayRef(attributeFields);
  uint64_t code = in.number();
  for (char field : code < table.size() ? StringRef(table[code]) : "") {
    uint64_t count = isUpper(field) ? in.count() << (field == 'P') : 1;
    for (; count; --count) {
      uint64_t index = in.number() + (toLower(field) == 't') * numAttributes;
      if (toLower(field) != 'n' && index < entries.size())
        entry.parts.push_back(index);
    }
  }
}

/// An entry that holds itself is deeper than any limit.
bool Skimmer::isTooDeep(uint64_t root) {
  std::vector<std::pair<Entry *, unsigned>> stack = {{&entries[root], 0}};
  while (!stack.empty()) {
    auto &[entry, deepestPart] = stack.back();
    if (entry->parts.empty()) {
      entry->depth = std::max(entry->depth, deepestPart + 1);
      if (entry->depth > maxMLIRNesting)
        return true;
      stack.pop_back();
    } else if (Entry &part = entries[entry->parts.back()]; part.depth) {
      deepestPart = std::max(deepestPart, part.depth);
      entry->parts.pop_back();
    } else if (stack.size() < maxMLIRNesting) {
      stack.emplace_back(&part, 0);
    } else {
      return true;
    }
  }
  return false;
}

bool Skimmer::areEntriesTooDeep(unsigned (*measureText)(StringRef)) {
  std::vector<bool> isBuiltin = findBuiltinDialect();
  Reader sizes{sections[Section::kAttrTypeOffset]};
  Reader contents{sections[Section::kAttrType]};
  numAttributes = sizes.count();
  uint64_t numTypes = sizes.count();
  entries.resize(sizes.limit(numAttributes + numTypes));

  for (uint64_t index = 0; !sizes.rest.empty();) {
    uint64_t dialect = sizes.number();
    for (uint64_t left = sizes.count(); left && index < entries.size();
         --left, ++index) {
      uint64_t size = sizes.number();
      StringRef bytes = contents.take(size >> 1);
      if (!(size & 1))
        entries[index].depth = measureText(bytes);
      else if (dialect < isBuiltin.size() && isBuiltin[dialect])
        readParts({bytes}, index >= numAttributes, entries[index]);
    }
  }
  return any_of(seq(entries.size()),
                [&](size_t index) { return isTooDeep(index); });
}

bool ir3::isBytecodeTooDeep(StringRef bytes,
                            unsigned (*measureText)(StringRef)) {
  Skimmer skimmer(bytes);
  return skimmer.areRegionsTooDeep() || skimmer.areEntriesTooDeep(measureText);
}
