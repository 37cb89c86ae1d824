//===- Assembler.cpp - Text to Bifrost clauses ----------------------------===//
//
// A label starts a clause. The words of its header follow, on that line or the
// next, and then a line for each instruction. The parser builds clauses, and
// leaves it to the encoder to say whether the bits can hold them.
//
//===----------------------------------------------------------------------===//

#include "../AssemblyText.h"
#include "ISA/Bifrost/Assembly.h"
#include "Syntax.h"
#include "Tables.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

#include <bitset>

using llvm::ArrayRef;
using llvm::StringRef;
using llvm::Twine;

namespace ir3::bifrost {
namespace {

/// A use of a label.
struct Reference {
  StringRef label;
  unsigned clause, tuple;
  Unit unit;
  unsigned source;
};

/// Each method that returns a bool has set `problem` if that is false.
class Parser {
public:
  Parser(StringRef text, StringRef name) : text(text), name(name) {}
  llvm::Expected<AssembledCode> run();

private:
  void skipSpace();
  bool accept(StringRef punctuation);
  bool expect(StringRef punctuation);
  StringRef word();
  bool fail(StringRef where, const Twine &message);
  bool number(StringRef prefix, unsigned limit, StringRef what,
              unsigned &value);

  bool parseLine();
  bool endClause();
  bool startClause(StringRef label);
  bool parseHeaderWord(Header &header);
  bool parseInstruction(Unit unit);
  bool parseModifiers(Instruction &instruction, Unit unit, int source);
  bool parseDestination(Destination &dest, Unit unit);
  bool parseSource(Instruction &instruction, Unit unit, unsigned index);
  bool parseTrailer(Instruction &instruction, Unit unit);
  bool resolveLabels();

  StringRef text, name;
  /// What is left of the line.
  StringRef rest;
  unsigned line = 0;
  std::pair<const char *, std::string> problem;

  AssembledCode code;
  /// Where each line of the text starts, past its indentation.
  std::vector<const char *> lineStarts;
  llvm::StringMap<unsigned> labels;
  std::vector<Reference> references;
  /// The last tuple has no ADD instruction yet.
  bool tupleIsOpen = false;
  /// The modifiers that the current instruction has had.
  std::bitset<numFields> seen;
};

} // namespace

static std::optional<unsigned> indexOf(ArrayRef<llvm::StringLiteral> words,
                                       StringRef word) {
  const llvm::StringLiteral *found = llvm::find(words, word);
  if (word.empty() || found == words.end())
    return std::nullopt;
  return found - words.begin();
}

/// The N of a word such as "r12".
static std::optional<unsigned> numbered(StringRef word, StringRef prefix) {
  unsigned value = 0;
  if (!word.consume_front(prefix) || word.getAsInteger(10, value))
    return std::nullopt;
  return value;
}

/// The sources that are one word without a number.
static std::optional<Source> findPlainSource(StringRef word) {
  for (Source source :
       {Source::ignored(), Source::stage(), Source::zero(),
        Source::previous(Unit::FMA), Source::previous(Unit::ADD)})
    if (word == toString(source))
      return source;
  return std::nullopt;
}

static bool isLabel(StringRef word) {
  return !word.empty() && (llvm::isAlpha(word[0]) || word[0] == '_') &&
         !findPlainSource(word) && !numbered(word, "r") &&
         !numbered(word, "u") && !indexOf(syntax::specials, word);
}

void Parser::skipSpace() {
  rest = rest.ltrim();
  while (rest.starts_with("/*") && rest.drop_front(2).contains("*/"))
    rest = rest.drop_front(rest.find("*/", 2) + 2).ltrim();
  if (rest.starts_with("//") || rest.starts_with(";"))
    rest = rest.take_front(0);
}

bool Parser::accept(StringRef punctuation) {
  skipSpace();
  return rest.consume_front(punctuation);
}

bool Parser::expect(StringRef punctuation) {
  return accept(punctuation) || fail(rest, "expected '" + punctuation + "'");
}

/// May be empty.
StringRef Parser::word() {
  skipSpace();
  StringRef result = rest.take_while(
      [](char c) { return llvm::isAlnum(c) || StringRef("_#-").contains(c); });
  rest = rest.drop_front(result.size());
  return result;
}

bool Parser::fail(StringRef where, const Twine &message) {
  problem = {where.data(), message.str()};
  return false;
}

bool Parser::number(StringRef prefix, unsigned limit, StringRef what,
                    unsigned &value) {
  StringRef found = word();
  value = numbered(found, prefix).value_or(limit);
  return value < limit || fail(found, "expected " + what + " from " + prefix +
                                          "0 to " + prefix + Twine(limit - 1));
}

bool Parser::endClause() {
  tupleIsOpen = false;
  return code.clauses.empty() || !code.clauses.back().tuples.empty() ||
         fail({lineStarts[code.lines.back()[0] - 1], 0},
              "the clause has no instruction");
}

bool Parser::startClause(StringRef label) {
  if (!endClause())
    return false;
  if (!isLabel(label))
    return fail(label, "'" + label + "' cannot be a label");
  if (!labels.try_emplace(label, code.clauses.size()).second)
    return fail(label, "the label '" + label + "' is defined twice");
  code.clauses.emplace_back();
  code.lines.push_back({line});
  return true;
}

bool Parser::parseHeaderWord(Header &header) {
  StringRef found = word();
  unsigned slot = 0;
  if (found == "ds") {
    bool parsed = expect("(") && number("", numSlots, "a slot", slot);
    header.slot = slot;
    return parsed && expect(")");
  }
  if (found == "dwb") {
    if (!expect("("))
      return false;
    do {
      if (!number("", numSlots, "a slot", slot))
        return false;
      header.waits |= 1 << slot;
    } while (accept(","));
    return expect(")");
  }

  static constexpr std::pair<llvm::StringLiteral, bool Header::*> flags[] = {
      {"osrb", &Header::stagingBarrier},
      {"inf_suppress", &Header::suppressInfinity},
      {"nan_suppress", &Header::suppressNaN},
      {"td", &Header::endHelpers},
      {"ncph", &Header::prefetchNext}};
  for (auto [spelling, member] : flags)
    if (found == spelling)
      return header.*member = true;

  // The second word of a flow changes the first.
  std::string twoWords =
      (syntax::flows[unsigned(header.flow)] + " " + found).str();
  std::optional<unsigned> value;
  if ((value = indexOf(syntax::flows, found)) ||
      (value = indexOf(syntax::flows, twoWords)))
    header.flow = Flow(*value);
  else if ((value = indexOf(syntax::flushes, found)))
    header.flush = Flush(*value);
  else if ((value = indexOf(syntax::exceptions, found)))
    header.exceptions = *value;
  else if ((value = indexOf(syntax::messages, found)))
    header.message = Message(*value);
  else if (found.starts_with("next_") &&
           (value = indexOf(syntax::messages, found.drop_front(5))))
    header.nextMessage = Message(*value);
  return value || fail(found, "expected a word of a header, or '*' or '+' and "
                              "an instruction");
}

static ArrayRef<Field> fieldsOf(const Instruction &instruction, Unit unit) {
  return tables::at(tables::fieldLists,
                    tables::formOf(instruction.opcode, unit).fields);
}

bool Parser::parseModifiers(Instruction &instruction, Unit unit, int source) {
  while (accept(".")) {
    StringRef found = word();
    std::optional<Field> field = tables::parse(
        fieldsOf(instruction, unit), instruction.modifiers, found, source);
    if (!field)
      return fail(found, (source < 0 ? "" : "this source of ") +
                             instruction.info().mnemonic +
                             " has no modifier '" + found + "'");
    if (seen[unsigned(*field)])
      return fail(found, "'" + found + "' repeats or contradicts a modifier");
    seen.set(unsigned(*field));
  }
  return true;
}

bool Parser::parseDestination(Destination &dest, Unit unit) {
  std::string passthrough = toString(Source::previous(unit));
  if (rest.starts_with("r")) {
    unsigned reg = 0;
    if (!number("r", numRegisters, "a register", reg) || !expect(":"))
      return false;
    dest = Destination::reg(reg);
  }
  if (StringRef found = word(); found != passthrough)
    return fail(found, "expected the destination '" + passthrough +
                           "' or 'rN:" + passthrough + "'");
  if (dest && accept(".")) {
    unsigned half = 0;
    if (!number("h", 2, "a half", half))
      return false;
    dest.part = half ? Destination::HighHalf : Destination::LowHalf;
  }
  return true;
}

/// Decimal or hexadecimal, within 32 bits signed or unsigned.
static std::optional<uint32_t> parseLiteral(StringRef word) {
  bool negative = word.consume_front("-");
  unsigned radix = word.consume_front_insensitive("0x") ? 16 : 10;
  uint32_t value = 0;
  if (word.getAsInteger(radix, value) || (negative && value > 0x80000000))
    return std::nullopt;
  return negative ? -value : value;
}

bool Parser::parseSource(Instruction &instruction, Unit unit, unsigned index) {
  Source &source = instruction.sources[index];
  skipSpace();
  StringRef start = rest, found = word();
  unsigned value = 0, high = 0;
  std::optional<unsigned> special = indexOf(syntax::specials, found);
  if (special && (accept(".x") || (high = accept(".y")))) {
    source = Source::special(Special(*special), high);
  } else if (std::optional<Source> plain = findPlainSource(found)) {
    source = *plain;
  } else if (special) {
    return fail(rest, "expected '.x' or '.y'");
  } else if (numbered(found, "r")) {
    rest = start;
    if (!number("r", numRegisters, "a register", value))
      return false;
    source = Source::reg(value);
  } else if (numbered(found, "u")) {
    rest = start;
    if (!number("u", 128, "a pair of uniforms", value) || !expect(".") ||
        !number("w", 2, "a word", high))
      return false;
    source = Source::uniform(2 * value + high);
  } else if (std::optional<uint32_t> bits = parseLiteral(found)) {
    source = {Source::Literal, *bits};
  } else if (isLabel(found)) {
    references.push_back({found, unsigned(code.clauses.size() - 1),
                          unsigned(code.clauses.back().tuples.size() - 1), unit,
                          index});
  } else {
    return fail(found, "expected a source");
  }
  return parseModifiers(instruction, unit, index);
}

/// The immediates and the staging register.
bool Parser::parseTrailer(Instruction &instruction, Unit unit) {
  unsigned value = 0;
  for (Field field : fieldsOf(instruction, unit)) {
    if (infoOf(field).kind != FieldInfo::Immediate)
      continue;
    StringRef label = infoOf(field).spellings[0];
    if (!accept(",") || !accept(label) || !accept(":"))
      return fail(rest, "expected ', " + label + ":N'");
    if (!number("", Modifiers::maxValue(field) + 1, "a number", value))
      return false;
    instruction.modifiers.set(field, value);
  }

  const OpcodeInfo &info = instruction.info();
  if (info.readsStaging || info.writesStaging) {
    if (!accept(",") || !accept("@"))
      return fail(rest, "expected ', @rN', the first staging register");
    if (!number("r", numRegisters, "a register", value))
      return false;
    code.clauses.back().header.staging = value;
  }
  skipSpace();
  return rest.empty() || fail(rest, "expected the end of the line");
}

bool Parser::parseInstruction(Unit unit) {
  // A slot that the text leaves out holds NOP.
  Clause &clause = code.clauses.back();
  llvm::SmallVector<unsigned> &lines = code.lines.back();
  if (unit == Unit::FMA || !tupleIsOpen) {
    clause.tuples.emplace_back();
    lines.append(2, line);
  }
  lines.back() = line;
  tupleIsOpen = unit == Unit::FMA;
  Instruction &instruction = clause.tuples.back()[unit];

  // The type after the first dot is a part of some mnemonics.
  StringRef family = word(), afterFamily = rest;
  StringRef whole = family;
  if (rest.consume_front("."))
    whole = StringRef(family.data(), word().end() - family.data());
  std::optional<Opcode> opcode = findOpcode(whole);
  if (!opcode && (opcode = findOpcode(family)))
    rest = afterFamily;
  if (!opcode)
    return fail(family, "unknown instruction '" + whole + "'");
  instruction.opcode = *opcode;
  const OpcodeInfo &info = instruction.info();
  if (!info.runsOn(unit))
    return fail(family, "only the " + Twine(unit == Unit::FMA ? "ADD" : "FMA") +
                            " unit has " + info.mnemonic);

  seen.reset();
  if (!parseModifiers(instruction, unit, -1) ||
      (!(instruction.isNop() && rest.empty()) &&
       !parseDestination(instruction.dest, unit)))
    return false;
  for (unsigned i = 0; i < info.numSources; ++i) {
    if (!accept(","))
      return fail(rest, "expected ',' and source " + Twine(i) + " of " +
                            info.mnemonic);
    if (!parseSource(instruction, unit, i))
      return false;
  }
  if (!parseTrailer(instruction, unit))
    return false;

  // A choice that always prints has no default to fall back on.
  for (Field field : fieldsOf(instruction, unit))
    if (StringRef example = tables::spell(*opcode, {}, field);
        !example.empty() && !seen[unsigned(field)])
      return fail(family, info.mnemonic + " needs a modifier such as '." +
                              example + "'");
  instruction.modifiers = canonicalize(*opcode, instruction.modifiers);
  return true;
}

bool Parser::parseLine() {
  skipSpace();
  lineStarts.push_back(rest.data());
  // Mesa puts braces around a clause, and starts its verbose lines with '#'.
  if (accept("{") || accept("}"))
    skipSpace();
  if (rest.empty() || rest.starts_with("#"))
    return true;

  StringRef start = rest, label = word();
  if (!accept(":"))
    rest = start;
  else if (!startClause(label))
    return false;
  if (code.clauses.empty())
    return fail(start,
                "expected a label such as 'clause_0:' to start a clause");

  for (skipSpace(); !rest.empty(); skipSpace()) {
    if (accept("*"))
      return parseInstruction(Unit::FMA);
    if (accept("+"))
      return parseInstruction(Unit::ADD);
    if (!code.clauses.back().tuples.empty())
      return fail(rest, "expected a label, or '*' or '+' and an instruction");
    if (!accept("{") && !parseHeaderWord(code.clauses.back().header))
      return false;
  }
  return true;
}

bool Parser::resolveLabels() {
  for (auto [label, clause, tuple, unit, source] : references) {
    auto found = labels.find(label);
    if (found == labels.end())
      return fail(label, "no clause has the label '" + label + "'");
    code.clauses[clause].tuples[tuple][unit].sources[source] =
        Source::target(found->second);
  }
  return true;
}

llvm::Expected<AssembledCode> Parser::run() {
  if (llvm::Error error = cleanAssembly(text, name))
    return error;
  bool parsed = llvm::all_of(llvm::split(text, '\n'), [&](StringRef each) {
    ++line;
    // An empty last line has no address, which a message would need.
    rest = each.empty() ? text.take_front(0) : each;
    return parseLine();
  });
  if (!parsed || !endClause() || !resolveLabels())
    return errorAt(problem.first, problem.second, text, name);

  if (llvm::Error error = encode(code.clauses).moveInto(code.encoded))
    return llvm::handleErrors(std::move(error), [&](const CodeError &cause) {
      return errorAt(lineStarts[code.lineOf(cause.violation) - 1],
                     cause.violation.message, text, name);
    });
  return std::move(code);
}

unsigned AssembledCode::lineOf(const Violation &violation) const {
  if (!violation.clause)
    return 1;
  ArrayRef<unsigned> own = lines[*violation.clause];
  if (!violation.tuple)
    return own[0];
  return own[1 + 2 * *violation.tuple + (violation.unit == Unit::ADD)];
}

llvm::Expected<AssembledCode> assemble(StringRef text, StringRef name) {
  return Parser(text, name).run();
}

} // namespace ir3::bifrost
