//===- Word.cpp - One Bifrost instruction to and from its bits ------------===//

#include "Word.h"
#include "Tables.h"

using namespace ir3::bifrost::tables;

namespace ir3::bifrost {

static Order orderOf(const Word &word) {
  auto [first, second, third, fourth] = word.sources;
  return first < second ? Less : first == second ? Same : Greater;
}

/// The bits other than the sources. The modifiers are canonical.
static std::optional<uint32_t>
encodeAs(const Encoding &encoding, const Modifiers &modifiers, Order order) {
  for (auto [present, accepted] :
       llvm::zip(modifiers.words(), encoding.accepted))
    if (present & ~accepted)
      return std::nullopt;

  uint32_t bits = encoding.fixed;
  for (const Group &group : at(groups, encoding.groups)) {
    uint32_t key = 0;
    for (unsigned i = 0; i < group.numFields; ++i)
      key = key << 8 | modifiers.get(group.fields[i]);
    llvm::ArrayRef<Row> options = at(rows, group.rows);
    const Row *row = llvm::find_if(options, [&](const Row &row) {
      return row.key == key && (row.orders & order);
    });
    if (row == options.end())
      return std::nullopt;
    bits |= row->number << group.start;
  }
  return bits;
}

/// Encodes the sources in the order that they have.
static std::optional<uint32_t> encodeInOrder(const Word &word,
                                             const Form &form) {
  Order order = orderOf(word);
  for (const Encoding &encoding : at(encodings, form.encodings)) {
    std::optional<uint32_t> bits = encodeAs(encoding, word.modifiers, order);
    if (!bits)
      continue;
    for (unsigned i = 0; i < infoOf(word.opcode).numSources; ++i)
      *bits |= unsigned(word.sources[i]) << form.sourceBits[i];
    return bits;
  }
  return std::nullopt;
}

/// Exchanges sources 0 and 1 and keeps the meaning, unless there is no way to.
static bool commute(Word &word) {
  Modifiers &modifiers = word.modifiers;
  if (modifiers.condition() == Condition::Total)
    return false;
  std::swap(word.sources[0], word.sources[1]);
  modifiers.swapSources(0, 1).setCondition(mirror(modifiers.condition()));
  if (modifiers.nanRule() == NaNRule::C)
    modifiers.setNanRule(NaNRule::InverseC);
  else if (modifiers.nanRule() == NaNRule::InverseC)
    modifiers.setNanRule(NaNRule::C);
  return true;
}

/// Takes any selector in any source.
static std::optional<uint32_t> encodeUnchecked(Word word, Unit unit) {
  const Form &form = formOf(word.opcode, unit);
  word.modifiers = canonicalize(word.opcode, word.modifiers);
  if (form.selects && word.modifiers.condition() == Condition::Ne) {
    std::swap(word.sources[2], word.sources[3]);
    word.modifiers.setCondition(Condition::Eq);
  }
  if (std::optional<uint32_t> bits = encodeInOrder(word, form))
    return bits;
  if (form.commutes && commute(word))
    return encodeInOrder(word, form);
  return std::nullopt;
}

static bool allowsSources(const Word &word, Unit unit) {
  const OpcodeInfo &info = infoOf(word.opcode);
  for (unsigned i = 0; i < info.numSources; ++i)
    if (!info.allows(unit, i, word.sources[i]))
      return false;
  return true;
}

std::optional<uint32_t> encodeWord(const Word &word, Unit unit) {
  return allowsSources(word, unit) ? encodeUnchecked(word, unit) : std::nullopt;
}

bool canEncode(Opcode opcode, Unit unit, const Modifiers &modifiers) {
  using enum Route;
  return encodeUnchecked({opcode, {Port0, Port1}, modifiers}, unit) &&
         (!formOf(opcode, unit).ordered ||
          encodeUnchecked({opcode, {Port1, Port0}, modifiers}, unit));
}

bool canEncode(Opcode opcode, const Modifiers &modifiers) {
  const OpcodeInfo &info = infoOf(opcode);
  return (info.runsOn(Unit::FMA) && canEncode(opcode, Unit::FMA, modifiers)) ||
         (info.runsOn(Unit::ADD) && canEncode(opcode, Unit::ADD, modifiers));
}

bool needsDistinctSources(Opcode opcode, Unit unit,
                          const Modifiers &modifiers) {
  return formOf(opcode, unit).ordered &&
         !encodeUnchecked({opcode, {}, modifiers}, unit);
}

static std::optional<Word> decodeAs(const Encoding &encoding, uint32_t bits,
                                    Unit unit) {
  Word word{encoding.opcode};
  const Form &form = formOf(word.opcode, unit);
  for (unsigned i = 0; i < infoOf(word.opcode).numSources; ++i)
    word.sources[i] = Route(bits >> form.sourceBits[i] & 7);
  if (!allowsSources(word, unit))
    return std::nullopt;

  Order order = orderOf(word);
  for (const Group &group : at(groups, encoding.groups)) {
    unsigned number = bits >> group.start & ((1u << group.width) - 1);
    llvm::ArrayRef<Row> options = at(rows, group.rows);
    const Row *row = llvm::find_if(options, [&](const Row &row) {
      return row.number == number && (row.orders & order);
    });
    if (row == options.end())
      return std::nullopt;
    uint32_t key = row->key;
    for (unsigned i = group.numFields; i--; key >>= 8)
      word.modifiers.set(group.fields[i], key & 0xff);
  }
  return word;
}

std::optional<Word> decodeWord(uint32_t bits, Unit unit) {
  for (unsigned index : at(decodingOrder, decodable[unsigned(unit)])) {
    const Encoding &encoding = encodings[index];
    if ((bits & encoding.mask) == encoding.fixed)
      if (std::optional<Word> word = decodeAs(encoding, bits, unit))
        return word;
  }
  return std::nullopt;
}

} // namespace ir3::bifrost
