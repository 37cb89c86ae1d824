//===- Syntaxes.cpp - The text of each opcode, as tables ------------------===//
//
// A syntax string becomes a list of steps with forward jumps, which the
// disassembler follows and the assembler searches. `{a?x|y}` becomes
//
//   Case (else +4), Test a, Text x, Jump +2, Text y
//
// lib/ISA/Tables.h has the types.
//
//===----------------------------------------------------------------------===//

#include "Table.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/TableGenBackend.h"

using namespace llvm;
using namespace adreno::tblgen;

namespace {

class SyntaxCompiler {
public:
  explicit SyntaxCompiler(const Record &instruction)
      : instruction(instruction), rest(instruction.getValueAsString("syntax")) {
    sequence();
    if (!rest.empty())
      PrintFatalError(&instruction, "unbalanced syntax at '" + rest + "'");
    add("End");
  }

  std::string code() const { return join(steps, ""); }
  size_t size() const { return steps.size(); }

private:
  static std::string step(StringRef kind, StringRef part, const Twine &value,
                          StringRef text = "") {
    return formatv("{{StepKind::{0}, {1}, int32_t({2}), \"{3}\"},\n", kind,
                   part, value.str(), text);
  }

  size_t add(StringRef kind, StringRef part = "{}", const Twine &value = "0",
             StringRef text = "") {
    steps.push_back(step(kind, part, value, text));
    return steps.size() - 1;
  }

  /// Makes step `index` lead to the next one that is added.
  void patch(size_t index, StringRef kind) {
    steps[index] = step(kind, "{}", Twine(steps.size() - index));
  }

  StringRef word() {
    StringRef name =
        rest.take_while([](char c) { return isAlnum(c) || c == '_'; });
    rest = rest.drop_front(name.size());
    return name;
  }

  void variable() {
    bool bracketed = rest.consume_front("(");
    StringRef name = word();
    StringRef style = rest.consume_front(":") ? word() : "plain";
    if (bracketed)
      rest.consume_front(")");
    if (name == "name")
      add("Mnemonic");
    else
      add("Part", resolvePart(instruction, name).code,
          "Style::" + convertToCamelFromSnakeCase(style, true));
  }

  /// Compiles the tests at the start of a case, if it has any.
  void tests() {
    size_t end = rest.find_first_of("?{|}$ ");
    if (end == StringRef::npos || rest[end] != '?')
      return;
    for (StringRef test : split(rest.take_front(end), '&')) {
      auto [name, value] = test.split('=');
      Part part = resolvePart(instruction, name);
      if (part.operand && value.empty())
        add("Present", part.code);
      else
        add("Test", part.code, value.empty() ? "1" : value);
    }
    rest = rest.drop_front(end + 1);
  }

  void choice() {
    SmallVector<size_t> jumps;
    while (true) {
      size_t start = add("Case");
      tests();
      sequence();
      bool last = rest.consume_front("}");
      if (!last && !rest.consume_front("|"))
        PrintFatalError(&instruction, "the syntax lacks a '}'");
      if (last && jumps.empty())
        return patch(start, "Optional");
      if (last) {
        steps[start] = step("LastCase", "{}", "0");
        break;
      }
      jumps.push_back(add("Jump"));
      patch(start, "Case");
    }
    for (size_t jump : jumps)
      patch(jump, "Jump");
  }

  void sequence() {
    while (!rest.empty() && rest[0] != '|' && rest[0] != '}') {
      if (rest.consume_front("$")) {
        variable();
      } else if (rest.consume_front("{")) {
        choice();
      } else {
        StringRef text = rest.take_front(rest.find_first_of("${|}"));
        add("Text", "{}", "0", text);
        rest = rest.drop_front(text.size());
      }
    }
  }

  const Record &instruction;
  StringRef rest;
  std::vector<std::string> steps;
};

} // namespace

void adreno::tblgen::emitSyntaxes(const RecordKeeper &all, raw_ostream &os) {
  emitSourceFileHeader("The text of each Adreno opcode", os);
  StringMap<size_t> starts;
  std::string firstSteps, stems;
  size_t size = 0;
  os << "constexpr Step syntaxSteps[] = {\n";
  for (const Record *record : instructions(all)) {
    SyntaxCompiler compiler(*record);
    auto [entry, isNew] = starts.try_emplace(compiler.code(), size);
    if (isNew) {
      os << entry->first();
      size += compiler.size();
    }
    firstSteps += utostr(entry->second) + ",\n";

    std::vector<StringRef> names =
        record->getValueAsListOfStrings("otherStems");
    names.push_back(record->getValueAsString("mnemonic").split('.').first);
    for (StringRef name : names)
      stems += formatv("{{\"{0}\", Opcode::{1}},\n", name, record->getName());
  }
  os << "};\n\nconstexpr uint16_t firstSteps[] = {\n"
     << firstSteps << "};\n\nconstexpr Stem opcodeStems[] = {\n"
     << stems << "};\n";
}
