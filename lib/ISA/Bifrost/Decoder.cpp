//===- Decoder.cpp - Bytes to Bifrost clauses -----------------------------===//

#include "ISA/Bifrost/Encoding.h"
#include "Ports.h"
#include "Quadwords.h"
#include "Word.h"
#include "llvm/ADT/StringExtras.h"

using llvm::ArrayRef;
using llvm::createStringError;
using llvm::Error;
using llvm::Expected;

namespace ir3::bifrost {
namespace {

struct TupleFields {
  Ports ports;
  /// By Unit.
  std::array<Word, 2> words;
};

/// A clause with its fields decoded, but not yet related to one another.
struct ClauseFields {
  ClauseBits bits;
  Header header;
  llvm::SmallVector<TupleFields, maxTuples> tuples;
};

} // namespace

static Expected<ClauseFields> decodeFields(ArrayRef<uint8_t> bytes) {
  ClauseFields clause;
  if (Error error = unpackClause(bytes).moveInto(clause.bits))
    return error;
  if (Error error = unpackHeader(clause.bits.header).moveInto(clause.header))
    return error;
  for (const ClauseBits::TupleBits &bits : clause.bits.tuples) {
    bool first = clause.tuples.empty();
    TupleFields &tuple = clause.tuples.emplace_back();
    if (Error error = unpackPorts(bits.ports, first).moveInto(tuple.ports))
      return error;
    for (Unit unit : bothUnits) {
      uint32_t raw = unit == Unit::FMA ? bits.fma : bits.add;
      std::optional<Word> word = decodeWord(raw, unit);
      if (!word)
        return createStringError("0x" + llvm::utohexstr(raw, true) +
                                 " is no instruction of the " +
                                 (unit == Unit::FMA ? "FMA" : "ADD") + " unit");
      tuple.words[unsigned(unit)] = *word;
    }
  }
  return clause;
}

/// Calls `visit` for each clause of an entry point, with its first quadword.
static Error
forEachClause(ArrayRef<uint8_t> bytes,
              llvm::function_ref<Error(ClauseFields &, unsigned)> visit) {
  auto isZero = [](ArrayRef<uint8_t> some) {
    return llvm::all_of(some, [](uint8_t byte) { return byte == 0; });
  };
  unsigned start = 0;
  auto locate = [&](const llvm::Twine &message) {
    return createStringError("clause_" + llvm::Twine(start) + ", at byte " +
                             llvm::Twine(start * quadwordBytes) + ": " +
                             message);
  };
  while (!isZero(bytes.take_front(4))) {
    Expected<ClauseFields> clause = decodeFields(bytes);
    if (Error error = clause ? visit(*clause, start) : clause.takeError())
      return locate(llvm::toString(std::move(error)));
    start += clause->bits.quadwords();
    bytes = bytes.drop_front(clause->bits.quadwords() * quadwordBytes);
  }
  return isZero(bytes) ? Error::success()
                       : locate("the padding is not all zeros");
}

static Expected<Source> decodeConstant(const ClauseBits &clause, unsigned fau,
                                       bool high) {
  unsigned index = llvm::find(constantCodes, fau >> 4) - constantCodes;
  if (index >= clause.constants.size())
    return createStringError("a source reads a constant that the clause lacks");

  unsigned first = clauseShape(clause.tuples.size()).holdsConstant;
  unsigned leader = index < first ? 0 : index - (index - first) % 2;
  unsigned modifier = index < first
                          ? clause.firstModifier
                          : pairModifier(clause.constants[leader],
                                         clause.constants[leader + 1]);
  if (isRelative(modifier) && modifier != targetModifier)
    return createStringError("a constant is relative in an unknown way");

  uint32_t word = (clause.constants[index] | (fau & 15)) >> (high ? 32 : 0);
  if (modifier != targetModifier || index != leader || !high)
    return Source{Source::Literal, word};
  if (word % quadwordBytes)
    return createStringError("a branch target lies within a quadword");
  return Source{Source::Offset, uint32_t(llvm::SignExtend32<28>(word) >> 4)};
}

static Expected<Source> decodeSource(Route selector, Unit unit,
                                     const Ports &ports,
                                     const ClauseBits &clause) {
  switch (selector) {
  case Route::Port0:
  case Route::Port1:
  case Route::Port2:
    if (std::optional<uint8_t> number = ports.reads[unsigned(selector)])
      return Source::reg(*number);
    return createStringError("a source names a port that does not read");
  case Route::Stage:
    return unit == Unit::FMA ? Source::zero() : Source::stage();
  case Route::PreviousFMA:
    return Source::previous(Unit::FMA);
  case Route::PreviousADD:
    return Source::previous(Unit::ADD);
  case Route::FAULow:
  case Route::FAUHigh:
    break;
  }

  bool high = selector == Route::FAUHigh;
  if (ports.fau >= firstUniformCode)
    return Source::uniform(2 * (ports.fau - firstUniformCode) + high);
  if (ports.fau >= 0x20)
    return decodeConstant(clause, ports.fau, high);
  if (ports.fau >= 0x10 || ports.fau == 7)
    return createStringError("a source reads a reserved special value");
  return Source::special(Special(ports.fau), high);
}

static Error decodeClause(const ClauseFields &fields, Clause &clause) {
  clause.header = fields.header;
  for (auto [number, tuple] : llvm::enumerate(fields.tuples)) {
    const Ports &next =
        fields.tuples[(number + 1) % fields.tuples.size()].ports;
    Tuple &result = clause.tuples.emplace_back();
    result.lacksAtestDatum = tuple.words[1].opcode == Opcode::ATEST &&
                             Special(tuple.ports.fau) != Special::AtestDatum;
    for (Unit unit : bothUnits) {
      const Word &word = tuple.words[unsigned(unit)];
      Instruction &instruction = result[unit];
      instruction = {
          word.opcode, next.writes[unsigned(unit)], {}, word.modifiers};
      for (unsigned i = 0; i < instruction.info().numSources; ++i)
        if (Error error =
                decodeSource(word.sources[i], unit, tuple.ports, fields.bits)
                    .moveInto(instruction.sources[i]))
          return error;
    }
  }
  return Error::success();
}

static void resolveTarget(Source &source, unsigned from,
                          ArrayRef<unsigned> starts) {
  if (source.kind != Source::Offset)
    return;
  unsigned quadword = from + source.value;
  const unsigned *found = llvm::lower_bound(starts, quadword);
  if (found != starts.end() && *found == quadword)
    source = Source::target(found - starts.begin());
}

Expected<DecodedCode> decode(ArrayRef<uint8_t> bytes) {
  DecodedCode code;
  code.starts.push_back(0);
  if (Error error =
          forEachClause(bytes, [&](ClauseFields &fields, unsigned start) {
            code.starts.push_back(start + fields.bits.quadwords());
            return decodeClause(fields, code.clauses.emplace_back());
          }))
    return error;

  for (auto [clause, start] : llvm::zip(code.clauses, code.starts))
    for (Tuple &tuple : clause.tuples)
      for (Unit unit : bothUnits)
        for (Source &source : tuple[unit].sources)
          resolveTarget(source, start, ArrayRef(code.starts).drop_back());
  return code;
}

Expected<std::vector<uint8_t>> reencode(ArrayRef<uint8_t> bytes) {
  std::vector<uint8_t> result;
  auto encodeFields = [&](ClauseFields &clause, unsigned) -> Error {
    clause.bits.header = packHeader(clause.header);
    for (auto [number, tuple, bits] :
         llvm::enumerate(clause.tuples, clause.bits.tuples)) {
      std::optional<uint32_t> fma = encodeWord(tuple.words[0], Unit::FMA);
      std::optional<uint32_t> add = encodeWord(tuple.words[1], Unit::ADD);
      if (!fma || !add)
        return createStringError("an instruction decodes but does not encode");
      bits = {0, *fma, *add};
      if (Error error =
              packPorts(tuple.ports, number == 0).moveInto(bits.ports))
        return error;
    }
    packClause(clause.bits, result);
    return Error::success();
  };
  if (Error error = forEachClause(bytes, encodeFields))
    return error;
  result.resize(bytes.size());
  return result;
}

} // namespace ir3::bifrost
