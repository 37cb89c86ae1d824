//===- Assembler.cpp - Text to words --------------------------------------===//
//
// A first pass finds the labels. The second matches each line against the
// syntax of every opcode that starts with the same word, backtracking at each
// choice. If none matches, the attempt that got furthest gives the error.
//
//===----------------------------------------------------------------------===//

#include "ISA/Assembly.h"

#include "AssemblyText.h"
#include "ISA/Encoding.h"
#include "Scanner.h"
#include "Tables.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace adreno;
using namespace adreno::tables;
using namespace llvm;

namespace {

/// The text of one word, without labels or comment.
struct Statement {
  StringRef text;
  unsigned line;
};

struct Problem {
  const char *position = nullptr;
  std::string message;
};

/// One way of reading the line so far.
struct Attempt {
  Scanner scanner;
  Parts parts;
  /// The cases taken and the optional ones left out, whose tests must still
  /// hold, or not, once the operands are known.
  SmallVector<std::pair<const Step *, bool>, 16> choices;
};

class StatementParser {
public:
  StatementParser(const StringMap<int32_t> &labels, int32_t index,
                  unsigned generation)
      : labels(labels), index(index), generation(generation) {}

  std::optional<uint64_t> parse(StringRef text);

  Problem problem;

private:
  std::optional<uint64_t> parseRaw(Scanner scanner);
  bool parseFlags(Attempt &attempt);
  bool match(const Step *step, Attempt attempt);
  bool matchStep(const Step &step, Attempt &attempt);
  bool matchField(Field field, Style style, Attempt &attempt);
  bool matchTarget(Attempt &attempt);
  bool matchOperand(const Step &step, Attempt &attempt);
  bool finish(Attempt &attempt);

  /// Both record a problem, unless another lies further on, and return false.
  bool fail(StringRef at, const Twine &message);
  bool expect(StringRef at, const Twine &what);

  const StringMap<int32_t> &labels;
  int32_t index;
  unsigned generation;
  /// Everything that could have stood at the problem's position.
  SmallVector<std::string> expected;
  Instruction result;
};

} // namespace

bool StatementParser::fail(StringRef at, const Twine &message) {
  const char *position = at.ltrim().data();
  if (!problem.position || position >= problem.position) {
    problem = {position, message.str()};
    expected.clear();
  }
  return false;
}

bool StatementParser::expect(StringRef at, const Twine &what) {
  const char *position = at.ltrim().data();
  if (!problem.position || position > problem.position)
    expected.clear();
  else if (position < problem.position || expected.empty())
    return false;
  if (!is_contained(expected, what.str()))
    expected.push_back(what.str());
  problem = {position, "expected " + join(expected, " or ")};
  return false;
}

/// Converts what the text spells in its own way.
static void adjustToEncoding(Parts &parts) {
  Instruction &instruction = parts.instruction;
  const OpcodeInfo &info = instruction.info();
  parts.deriveHalfSources();

  if (hasTableImmediate(info) && parts.halfSources) {
    for (Operand &source : instruction.srcs) {
      if (!source.isImmediate())
        continue;
      uint32_t magnitude = source.value & 0x7fffffff;
      const FloatImmediate *entry =
          find_if(floatImmediates(), [&](const FloatImmediate &each) {
            return each.full == magnitude;
          });
      constexpr uint32_t halfNaN = 0x7e00; // Which the encoder refuses.
      source.value =
          int32_t((entry == floatImmediates().end() ? halfNaN : entry->half) |
                  (source.value < 0 ? 0x8000 : 0));
    }
  }

  if (showsNopsAsAdvance(info) && !instruction.fields.repeat) {
    for (unsigned slot : {0, 1}) {
      instruction.fields.nops |= instruction.srcs[slot].advance << slot;
      instruction.srcs[slot].advance = false;
    }
  }

  instruction.fields.address32 =
      info.has(Field::Address32) && parts.generation < 5;
  if (info.dstTiedToData)
    instruction.setSource(Role::Data, instruction.dsts[0]);
}

bool StatementParser::finish(Attempt &attempt) {
  StringRef rest = attempt.scanner.rest;
  if (!rest.trim().empty())
    return expect(rest, "the end of the line");
  for (auto [start, taken] : attempt.choices)
    if (caseHolds(start, attempt.parts) != taken)
      return expect(rest, "operands that agree with the mnemonic's suffixes");
  adjustToEncoding(attempt.parts);
  result = attempt.parts.instruction;
  return true;
}

/// Gives the parts the values that the tests of a case imply.
static bool enterCase(const Step *start, Attempt &attempt) {
  const Step &first = start[1];
  // mov and cov are interchangeable, so `sameTypes` is not checked.
  if (!first.isTest() || first.part.member == Member::SameTypes)
    return true;
  if (first.part.member == Member::Generation)
    return caseHolds(start, attempt.parts);
  for (const Step *test = &first; test->isTest(); ++test)
    if (is_contained({Member::Field, Member::Advance}, test->part.member))
      attempt.parts.set(test->part, test->value);
  attempt.choices.emplace_back(start, true);
  return true;
}

// Recurses once for each choice in the syntax, whatever the input.
bool StatementParser::match(const Step *step, Attempt attempt) {
  while (true) {
    switch (step->kind) {
    case StepKind::End:
      return finish(attempt);
    case StepKind::Jump:
      step += step->value;
      break;
    case StepKind::Case:
    case StepKind::Optional:
    case StepKind::LastCase:
      if (Attempt taken = attempt;
          enterCase(step, taken) && match(step + 1, std::move(taken)))
        return true;
      if (step->kind == StepKind::LastCase)
        return false;
      if (step->kind == StepKind::Optional)
        attempt.choices.emplace_back(step, false);
      step += step->value;
      break;
    default:
      if (!matchStep(*step++, attempt))
        return false;
    }
  }
}

bool StatementParser::matchStep(const Step &step, Attempt &attempt) {
  StringRef at = attempt.scanner.rest;
  switch (step.kind) {
  case StepKind::Mnemonic:
    return attempt.scanner.rest.consume_front(
        attempt.parts.instruction.info().mnemonic);
  case StepKind::Text:
    return attempt.scanner.literal(step.text) ||
           expect(at, step.text == " " ? "a space"
                                       : ("'" + step.text.trim() + "'").str());
  case StepKind::Part:
    if (step.part.member == Member::Field)
      return matchField(Field(step.part.index), Style(step.value), attempt);
    return matchOperand(step, attempt);
  default:
    return true;
  }
}

bool StatementParser::matchField(Field field, Style style, Attempt &attempt) {
  StringRef &rest = attempt.scanner.rest;
  StringRef at = rest;
  Fields &fields = attempt.parts.instruction.fields;
  const FieldInfo &fieldInfo = info(field);

  if (field == Field::Target)
    return matchTarget(attempt);
  if (field == Field::WriteMask) {
    fields.writeMask = 0;
    for (auto [channel, letter] : enumerate(std::array{"x", "y", "z", "w"}))
      fields.writeMask |= rest.consume_front(letter) << channel;
    return true;
  }
  // Backwards, so that u8_32 is tried before u8.
  for (int32_t value = int32_t(fieldInfo.valueNames.size()); value--;) {
    if (rest.consume_front(fieldInfo.valueNames[value])) {
      fields.set(field, value);
      return true;
    }
  }
  if (!fieldInfo.valueNames.empty())
    return expect(at, "one of " + join(fieldInfo.valueNames, ", "));

  std::optional<int64_t> value = attempt.scanner.integer();
  if (!value)
    return expect(at, "a number");
  if (style == Style::Lanes)
    value = *value % 32 ? -1 : *value / 32 - 1;
  else if (style == Style::PlusTwo)
    *value -= 2;
  if (*value < fieldInfo.min || *value > fieldInfo.max)
    return fail(at, "the number is out of range");
  fields.set(field, int32_t(*value));
  return true;
}

bool StatementParser::matchTarget(Attempt &attempt) {
  StringRef at = attempt.scanner.rest;
  int32_t &target = attempt.parts.instruction.fields.target;
  Scanner afterName = attempt.scanner;
  StringRef name = afterName.word();
  if (name.empty() || isDigit(name[0])) {
    std::optional<int32_t> distance = attempt.scanner.integer();
    target = distance.value_or(0);
    return distance || expect(at, "a label or a distance");
  }
  auto label = labels.find(name);
  if (label == labels.end())
    return fail(at, "undefined label '" + name + "'");
  target = label->second - index;
  attempt.scanner = afterName;
  return true;
}

bool StatementParser::matchOperand(const Step &step, Attempt &attempt) {
  StringRef at = attempt.scanner.rest;
  Instruction &instruction = attempt.parts.instruction;
  Operand &operand = attempt.parts.operand(step.part.index);
  auto style = Style(step.value);

  if (style == Style::Addend) {
    std::optional<int32_t> addend = attempt.scanner.addend();
    operand = Operand::imm(addend.value_or(0));
    return addend || expect(at, "an offset");
  }

  std::optional<Operand> parsed = attempt.scanner.operand(instruction);
  if (!parsed)
    return expect(at, "a register (r0.x to r63.w), a const (c0.x to c511.w) "
                      "or an immediate");
  if (step.part.index >= maxDsts &&
      instruction.info().srcs[step.part.index - maxDsts].role == Role::A1 &&
      !parsed->isAddress())
    return expect(at, "'a1.x'");
  parsed->advance |= operand.advance;
  operand = *parsed;
  if (style == Style::Bare)
    operand.half |= isHalf(instruction.fields.type);
  else if (style == Style::FloatSized)
    instruction.fields.type = operand.half ? Type::F16 : Type::F32;
  return true;
}

bool StatementParser::parseFlags(Attempt &attempt) {
  Scanner &scanner = attempt.scanner;
  while (scanner.rest.starts_with("(")) {
    StringRef at = scanner.rest;
    scanner.literal("(");
    StringRef word = scanner.word();
    StringRef name = word.take_while(isAlpha);
    StringRef digits = word.drop_front(name.size());
    bool isFlag =
        is_contained({"sy", "ss", "eq", "jp", "sat", "ul", "ei"}, word);
    uint8_t value = 1;
    if (!isFlag &&
        (!is_contained({"rpt", "nop"}, name) || !to_integer(digits, value, 10)))
      return fail(at, "unknown flag '(" + word + ")'");
    if (!scanner.literal(")"))
      return expect(scanner.rest, "')'");
    attempt.parts.instruction.fields.set(lookupField(name)->field, value);
    scanner.skipSpace();
  }
  return true;
}

std::optional<uint64_t> StatementParser::parseRaw(Scanner scanner) {
  StringRef digits = scanner.rest.trim();
  uint64_t word = 0;
  if (digits.consume_front_insensitive("0x") && to_integer(digits, word, 16))
    return word;
  expect(scanner.rest, "a 64-bit word in hexadecimal, such as 0x0");
  return std::nullopt;
}

std::optional<uint64_t> StatementParser::parse(StringRef text) {
  if (Scanner scanner{text}; scanner.word() == "raw")
    return parseRaw(scanner);

  Attempt attempt{{text}, {{}, generation}};
  if (!parseFlags(attempt))
    return std::nullopt;

  StringRef start = attempt.scanner.rest;
  StringRef stem = Scanner(attempt.scanner).word();
  for (const Stem &candidate : stems()) {
    attempt.parts.instruction.opcode = candidate.opcode;
    if (candidate.text != stem || !match(syntaxOf(candidate.opcode), attempt))
      continue;
    Expected<uint64_t> word = encode(result, generation);
    if (word)
      return *word;
    problem = {start.data(), toString(word.takeError())};
    return std::nullopt;
  }

  if (stem.empty())
    problem = {start.data(), "expected an instruction"};
  else if (!problem.position || problem.position == start.data())
    problem = {
        start.data(),
        ("unknown instruction '" + start.take_until(isSpace) + "'").str()};
  return std::nullopt;
}

static Error locate(const Problem &problem, StringRef text, StringRef name) {
  return ir3::errorAt(problem.position, problem.message, text, name);
}

Expected<AssembledCode> adreno::assemble(StringRef text, unsigned generation,
                                         StringRef name) {
  if (Error error = ir3::cleanAssembly(text, name))
    return error;

  std::vector<Statement> statements;
  StringMap<int32_t> labels;
  unsigned lineNumber = 0;
  for (StringRef line : split(text, '\n')) {
    ++lineNumber;
    Scanner scanner{line.split(';').first.split("//").first.trim()};
    // The header of a computerator file says nothing of the code.
    if (scanner.rest.starts_with("@"))
      continue;
    while (true) {
      Scanner next = scanner;
      StringRef label = next.word();
      if (label.empty() || isDigit(label[0]) || !next.literal(": "))
        break;
      if (!labels.try_emplace(label, statements.size()).second)
        return locate({label.data(),
                       ("the label '" + label + "' is defined twice").str()},
                      text, name);
      scanner = next;
    }
    if (!scanner.rest.empty())
      statements.push_back({scanner.rest, lineNumber});
  }

  AssembledCode code;
  for (const Statement &statement : statements) {
    StatementParser parser(labels, int32_t(code.words.size()), generation);
    std::optional<uint64_t> word = parser.parse(statement.text);
    if (!word)
      return locate(parser.problem, text, name);
    code.words.push_back(*word);
    code.lines.push_back(statement.line);
  }
  return code;
}
