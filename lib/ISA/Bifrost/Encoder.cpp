//===- Encoder.cpp - Bifrost clauses to bytes -----------------------------===//
//
// The size of a clause depends on its constants but not on where it branches
// to. So a first pass shares out the constants and finds where each clause
// starts, and a second gives each source its selector and packs the bits.
//
//===----------------------------------------------------------------------===//

#include "ConstantPool.h"
#include "ISA/Bifrost/Encoding.h"
#include "Ports.h"
#include "Word.h"

using llvm::ArrayRef;
using llvm::createStringError;
using llvm::Error;
using llvm::Expected;

namespace ir3::bifrost {

char CodeError::ID;

void CodeError::log(llvm::raw_ostream &os) const {
  if (violation.clause)
    os << "clause " << *violation.clause << (violation.tuple ? ", " : ": ");
  if (violation.tuple)
    os << "tuple " << *violation.tuple << ": ";
  os << violation.message;
}

std::error_code CodeError::convertToErrorCode() const {
  return llvm::inconvertibleErrorCode();
}

static Error fail(const llvm::Twine &message, std::optional<unsigned> clause,
                  std::optional<unsigned> tuple = {},
                  std::optional<Unit> unit = {}) {
  return llvm::make_error<CodeError>(
      Violation{clause, tuple, unit, message.str()});
}

/// A target has 28 bits for a signed number of bytes.
static constexpr unsigned offsetBits = 24;

static bool isInRange(Source source, size_t numClauses) {
  switch (source.kind) {
  case Source::Register:
    return source.value < numRegisters;
  case Source::Uniform:
    return source.value < 256;
  case Source::SpecialWord:
    return source.value < 32 && source.value / 2 != 7;
  case Source::Target:
    return source.value < numClauses;
  case Source::Offset:
    return llvm::isInt<offsetBits>(int32_t(source.value));
  default:
    return true;
  }
}

namespace {

class ClauseEncoder {
public:
  ClauseEncoder(const Clause &clause, unsigned index)
      : clause(clause), index(index) {}

  /// Returns the number of quadwords.
  Expected<unsigned> plan(size_t numClauses);
  Error emit(ArrayRef<unsigned> starts, std::vector<uint8_t> &bytes);

private:
  Expected<ClauseBits::TupleBits> encodeTuple(unsigned number) const;

  const Clause &clause;
  unsigned index;
  llvm::SmallVector<FAUUse, maxTuples> uses;
  std::optional<ConstantPool> pool;
};

} // namespace

Expected<unsigned> ClauseEncoder::plan(size_t numClauses) {
  if (clause.tuples.empty() || clause.tuples.size() > maxTuples)
    return fail("a clause has one to eight tuples", index);
  if (clause.header.staging >= numRegisters || clause.header.slot >= numSlots)
    return fail("the header's register or slot does not exist", index);
  for (auto [number, tuple] : llvm::enumerate(clause.tuples)) {
    FAUUse &use = uses.emplace_back();
    for (Unit unit : bothUnits) {
      const Instruction &instruction = tuple[unit];
      if (instruction.dest.number >= numRegisters)
        return fail("the destination does not exist", index, number, unit);
      for (auto [i, source] : llvm::enumerate(instruction.usedSources())) {
        if (!isInRange(source, numClauses))
          return fail("a source does not exist", index, number, unit);
        if (!use.add(source, instruction.opcode, unit, i))
          return fail("the tuple needs more than one FAU value: a pair of "
                      "uniforms, a special value or two literals",
                      index, number, unit);
      }
    }
    // If the sources leave no room for it, the checker objects.
    if (tuple.add.opcode == Opcode::ATEST)
      use.add(tuple.add, Unit::ADD);
  }
  if (std::optional<unsigned> size = pool.emplace(uses).quadwords())
    return *size;
  return fail("the clause has no room for its constants and targets", index);
}

/// `low` is the low word of the tuple's constant, if it has one.
static std::optional<Route> selectorOf(Source source, Unit unit,
                                       bool allowsStage, const Ports &ports,
                                       std::optional<uint32_t> low) {
  switch (source.kind) {
  case Source::Ignored:
  case Source::Target:
  case Source::Offset:
    return Route::FAUHigh;
  case Source::Register:
    return Route(llvm::find(ports.reads, source.value) - ports.reads.begin());
  case Source::Stage:
    return unit == Unit::ADD ? std::optional(Route::Stage) : std::nullopt;
  case Source::PreviousFMA:
    return Route::PreviousFMA;
  case Source::PreviousADD:
    return Route::PreviousADD;
  case Source::Zero:
    if (unit == Unit::FMA && allowsStage)
      return Route::Stage;
    return low.value_or(0) == 0 ? Route::FAULow : Route::FAUHigh;
  case Source::Literal:
    return low == source.value ? Route::FAULow : Route::FAUHigh;
  case Source::Uniform:
  case Source::SpecialWord:
    return source.value % 2 ? Route::FAUHigh : Route::FAULow;
  }
  llvm_unreachable("unknown kind of source");
}

static Expected<uint32_t> encodeInstruction(const Instruction &instruction,
                                            Unit unit, const Ports &ports,
                                            std::optional<uint32_t> low) {
  const OpcodeInfo &info = instruction.info();
  const char *unitName = unit == Unit::FMA ? "the FMA unit" : "the ADD unit";
  if (!info.runsOn(unit))
    return createStringError(unitName + (" has no " + info.mnemonic));

  Word word{instruction.opcode, {}, instruction.modifiers};
  for (auto [i, source] : llvm::enumerate(instruction.usedSources())) {
    bool allowsStage = info.allows(unit, i, Route::Stage);
    // ARSHIFT's second source can only be the unit's own zero.
    if (source.kind == Source::Ignored &&
        !info.allows(unit, i, Route::FAUHigh) && allowsStage) {
      word.sources[i] = Route::Stage;
      continue;
    }
    std::optional<Route> selector =
        selectorOf(source, unit, allowsStage, ports, low);
    if (!selector || !info.allows(unit, i, *selector))
      return createStringError("source " + llvm::Twine(i) + " of " +
                               info.mnemonic + " cannot come from there");
    word.sources[i] = *selector;
  }
  if (std::optional<uint32_t> bits = encodeWord(word, unit))
    return *bits;
  return createStringError(
      unitName + (" has no " + info.mnemonic) + " with these modifiers" +
      (canEncode(word.opcode, unit, word.modifiers) ? " on one source twice"
                                                    : ""));
}

Expected<ClauseBits::TupleBits>
ClauseEncoder::encodeTuple(unsigned number) const {
  const Tuple &tuple = clause.tuples[number];
  bool first = number == 0;
  Expected<Ports> ports = assignPorts(
      tuple, first ? clause.tuples.back() : clause.tuples[number - 1], first);
  if (!ports)
    return fail(llvm::toString(ports.takeError()), index, number);

  const FAUUse &use = uses[number];
  std::optional<uint32_t> low;
  if (use.needsConstant()) {
    ConstantUse constant = pool->find(use);
    low = constant.low;
    ports->fau = constantCodes[constant.index] << 4 | (constant.low & 15);
  } else {
    ports->fau = use.pair.value / 2 +
                 (use.pair.kind == Source::Uniform ? firstUniformCode : 0);
  }

  Expected<uint64_t> block = packPorts(*ports, first);
  if (!block)
    return fail(llvm::toString(block.takeError()), index, number);
  uint32_t words[2];
  for (Unit unit : bothUnits)
    if (Error error = encodeInstruction(tuple[unit], unit, *ports, low)
                          .moveInto(words[unsigned(unit)]))
      return fail(llvm::toString(std::move(error)), index, number, unit);
  return ClauseBits::TupleBits{*block, words[0], words[1]};
}

Error ClauseEncoder::emit(ArrayRef<unsigned> starts,
                          std::vector<uint8_t> &bytes) {
  int offset = 0;
  for (const FAUUse &use : uses) {
    if (use.target.kind == Source::Target)
      offset = starts[use.target.value] - starts[index];
    if (use.target.kind == Source::Offset)
      offset = use.target.value;
  }
  if (!llvm::isInt<offsetBits>(offset))
    return fail("the target is too far away", index);

  ClauseBits bits;
  bits.header = packHeader(clause.header);
  pool->place(bits, offset);
  for (unsigned number = 0; number < clause.tuples.size(); ++number)
    if (Error error = encodeTuple(number).moveInto(bits.tuples.emplace_back()))
      return error;
  packClause(bits, bytes);
  return Error::success();
}

Expected<EncodedCode> encode(ArrayRef<Clause> code) {
  EncodedCode result;
  result.starts.reserve(code.size() + 1);
  result.starts.push_back(0);
  if (code.empty())
    return result;

  std::vector<ClauseEncoder> encoders;
  encoders.reserve(code.size());
  for (auto [index, clause] : llvm::enumerate(code)) {
    Expected<unsigned> size =
        encoders.emplace_back(clause, index).plan(code.size());
    if (!size)
      return size.takeError();
    result.starts.push_back(result.starts.back() + *size);
  }

  size_t padded =
      result.starts[code.size() - 1] * quadwordBytes + prefetchBytes;
  result.bytes.reserve(padded);
  for (ClauseEncoder &encoder : encoders)
    if (Error error = encoder.emit(result.starts, result.bytes))
      return error;
  result.bytes.resize(padded);
  return result;
}

} // namespace ir3::bifrost
