//===- Disassembler.cpp - Bifrost clauses to text -------------------------===//

#include "ISA/Bifrost/Assembly.h"
#include "Quadwords.h"
#include "Syntax.h"
#include "Tables.h"
#include "llvm/ADT/StringExtras.h"

using llvm::raw_ostream;
using llvm::StringRef;
using llvm::utostr;

namespace ir3::bifrost {

std::string toString(Source source) {
  switch (source.kind) {
  case Source::Ignored:
    return "_";
  case Source::Register:
    return "r" + utostr(source.value);
  case Source::Stage:
    return "t";
  case Source::PreviousFMA:
    return "t0";
  case Source::PreviousADD:
    return "t1";
  case Source::Zero:
    return "#0";
  case Source::Literal:
    return "0x" + llvm::utohexstr(source.value, /*LowerCase=*/true, 8);
  case Source::Uniform:
    return "u" + utostr(source.value / 2) + ".w" + utostr(source.value % 2);
  case Source::SpecialWord:
    return syntax::specials[source.value / 2].str() +
           (source.value % 2 ? ".y" : ".x");
  case Source::Target:
  case Source::Offset:
    return "clause_" + llvm::itostr(int32_t(source.value));
  }
  llvm_unreachable("unknown kind of source");
}

StringRef toString(Message message) {
  return syntax::messages[unsigned(message)];
}

static void printHeader(raw_ostream &os, const Header &header) {
  auto word = [&](StringRef text, bool present = true, StringRef prefix = "") {
    if (present && !text.empty())
      os << ' ' << prefix << text;
  };
  os << " ds(" << unsigned(header.slot) << ')';
  word("osrb", header.stagingBarrier);
  word(syntax::flows[unsigned(header.flow)]);
  word("inf_suppress", header.suppressInfinity);
  word("nan_suppress", header.suppressNaN);
  word(syntax::flushes[unsigned(header.flush)]);
  word(syntax::exceptions[header.exceptions]);
  word(toString(header.message));
  word("td", header.endHelpers);
  word("ncph", header.prefetchNext);
  word(toString(header.nextMessage), true, "next_");
  if (!header.waits)
    return;
  llvm::ListSeparator comma;
  os << " dwb(";
  for (unsigned slot = 0; slot < numSlots; ++slot)
    if (header.waits >> slot & 1)
      os << comma << slot;
  os << ')';
}

static void printInstruction(raw_ostream &os, const DecodedCode &code,
                             unsigned clause, unsigned tuple, Unit unit) {
  const Instruction &instruction = code.clauses[clause].tuples[tuple][unit];
  const OpcodeInfo &info = instruction.info();
  llvm::ArrayRef<Field> fields = tables::at(
      tables::fieldLists, tables::formOf(instruction.opcode, unit).fields);
  auto printModifiers = [&](int source) {
    for (Field field : fields) {
      if (infoOf(field).source != source)
        continue;
      StringRef word =
          tables::spell(instruction.opcode, instruction.modifiers, field);
      if (!word.empty())
        os << '.' << word;
    }
  };

  os << (unit == Unit::FMA ? '*' : '+') << info.mnemonic;
  printModifiers(-1);
  os << ' ';
  if (instruction.dest)
    os << 'r' << unsigned(instruction.dest.number) << ':';
  os << toString(Source::previous(unit));
  if (instruction.dest.part > Destination::Whole)
    os << (instruction.dest.part == Destination::LowHalf ? ".h0" : ".h1");

  for (unsigned i = 0; i < info.numSources; ++i) {
    // A clause is named after the quadword at which it starts.
    Source source = instruction.sources[i];
    if (source.kind == Source::Target)
      source.value = code.starts[source.value];
    else if (source.kind == Source::Offset)
      source.value += code.starts[clause];
    os << ", " << toString(source);
    printModifiers(i);
  }
  for (Field field : fields)
    if (infoOf(field).kind == FieldInfo::Immediate)
      os << ", " << infoOf(field).spellings[0] << ':'
         << instruction.modifiers.get(field);
  if (info.readsStaging || info.writesStaging)
    os << ", @r" << unsigned(code.clauses[clause].header.staging);
}

std::string disassemble(const DecodedCode &code, unsigned clause,
                        unsigned tuple, Unit unit) {
  std::string text;
  llvm::raw_string_ostream os(text);
  printInstruction(os, code, clause, tuple, unit);
  return text;
}

std::string disassembleHeader(const DecodedCode &code, unsigned clause) {
  std::string text = "clause_" + utostr(code.starts[clause]) + ":";
  llvm::raw_string_ostream os(text);
  printHeader(os, code.clauses[clause].header);
  return text;
}

void disassemble(raw_ostream &os, const DecodedCode &code) {
  for (auto [index, clause] : llvm::enumerate(code.clauses)) {
    os << disassembleHeader(code, index) << '\n';
    for (unsigned tuple = 0; tuple < clause.tuples.size(); ++tuple)
      for (Unit unit : bothUnits) {
        printInstruction(os.indent(4), code, index, tuple, unit);
        os << '\n';
      }
  }
}

/// The bytes of the first entry point, with its padding. They go to the end if
/// a clause is damaged, which is for the decoder to report.
static size_t sizeOfEntryPoint(llvm::ArrayRef<uint8_t> bytes) {
  size_t size = 0;
  while (std::optional<ClauseBits> clause =
             llvm::expectedToOptional(unpackClause(bytes.drop_front(size))))
    size += clause->quadwords() * quadwordBytes;
  size_t zeros = bytes.drop_front(size).take_while(std::logical_not()).size();
  return zeros < quadwordBytes || size + zeros == bytes.size()
             ? bytes.size()
             : size + llvm::alignDown(zeros, quadwordBytes);
}

llvm::Error disassemble(raw_ostream &os, llvm::ArrayRef<uint8_t> bytes) {
  for (size_t start = 0, size = 0; start < bytes.size(); start += size) {
    size = sizeOfEntryPoint(bytes.drop_front(start));
    std::string entry = "the entry point at byte " + utostr(start);
    llvm::Expected<DecodedCode> code = decode(bytes.slice(start, size));
    if (!code)
      return llvm::createStringError((start ? "in " + entry + ", " : "") +
                                     llvm::toString(code.takeError()));
    if (start)
      os << "\n; " << entry << '\n';
    disassemble(os, *code);
  }
  return llvm::Error::success();
}

} // namespace ir3::bifrost
