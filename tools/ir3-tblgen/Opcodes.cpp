//===- Opcodes.cpp - The list of opcodes and their OpcodeInfo -------------===//

#include "Table.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/TableGenBackend.h"

using namespace llvm;
using namespace adreno::tblgen;

std::vector<const Record *>
adreno::tblgen::instructions(const RecordKeeper &all) {
  std::vector<const Record *> records =
      all.getAllDerivedDefinitions("Instruction");
  sort(records, LessRecordByID());
  return records;
}

/// The index of the operand called `name`, counting destinations first.
static std::optional<unsigned> findOperand(const Record &instruction,
                                           StringRef name) {
  constexpr unsigned firstSource = 4;
  std::vector<const Record *> sources =
      instruction.getValueAsListOfDefs("sources");
  for (auto [slot, source] : enumerate(sources))
    if (name == ("src" + Twine(slot)).str() ||
        name.equals_insensitive(source->getValueAsString("role")))
      return firstSource + slot;
  for (unsigned slot = 0; slot < instruction.getValueAsInt("numDsts"); ++slot)
    if (name == (slot ? "dst" + utostr(slot) : "dst"))
      return slot;
  return std::nullopt;
}

Part adreno::tblgen::resolvePart(const Record &instruction, StringRef name) {
#define ADRENO_FIELD(Name, member, CppType, initial, text) {text, #Name},
  static const StringMap<StringRef> fields = {
#include "ISA/Fields.def"
  };
  if (StringRef field = fields.lookup(name); !field.empty())
    return {formatv("{{Member::Field, uint8_t(Field::{0})}", field), field};

  auto member = [](StringRef text, unsigned index) -> std::string {
    return formatv("{{Member::{0}, {1}}",
                   convertToCamelFromSnakeCase(text, true), index);
  };
  if (is_contained({"halfSources", "converts", "sameTypes", "generation"},
                   name))
    return {member(name, 0)};

  auto [operandName, memberName] = name.split('.');
  std::optional<unsigned> operand = findOperand(instruction, operandName);
  if (!operand)
    PrintFatalError(&instruction, "no part is called '" + name + "'");
  if (memberName.empty())
    return {member("value", *operand), "", operand};
  return {member(memberName, *operand)};
}

void adreno::tblgen::emitOpcodes(const RecordKeeper &all, raw_ostream &os) {
  emitSourceFileHeader("Adreno opcodes", os);
  for (const Record *instruction : instructions(all))
    os << formatv("ADRENO_OPCODE({0}, \"{1}\")\n", instruction->getName(),
                  instruction->getValueAsString("mnemonic"));
  os << "#undef ADRENO_OPCODE\n";
}

/// Adds the fields that `layout` names.
static void collectFields(const Record &instruction, const Record &layout,
                          SetVector<StringRef> &fields) {
  if (layout.isSubClassOf("Put") || layout.isSubClassOf("Is")) {
    Part part = resolvePart(instruction, layout.getValueAsString("part"));
    if (!part.field.empty())
      fields.insert(part.field);
  }
  for (StringRef list : {"common", "layout", "items", "cases"})
    if (layout.getValue(list))
      for (const Record *item : layout.getValueAsListOfDefs(list))
        collectFields(instruction, *item, fields);
}

std::vector<StringRef> adreno::tblgen::getFields(const Record &instruction) {
  SetVector<StringRef> fields;
  collectFields(instruction, instruction, fields);
  return {fields.begin(), fields.end()};
}

/// Designated initializers for `flags`. Their records are defined in the order
/// of the members, which is the order that C++ requires.
static void emitFlags(std::vector<const Record *> flags, raw_ostream &os) {
  sort(flags, LessRecordByID());
  for (const Record *flag : flags)
    os << " ." << flag->getValueAsString("member") << " = true,";
}

static void emitOpcodeInfo(const Record &record, raw_ostream &os) {
  auto spaces = [&](StringRef list) {
    std::vector<StringRef> names = record.getValueAsListOfStrings(list);
    return names.empty() ? "0" : join(names, " | ");
  };
  os << formatv(
      "{{.mnemonic = \"{0}\", .summary = \"{1}\",\n .category = {2}, "
      ".timing = Timing::{3}, .sourceKind = SourceKind::{4}, "
      ".atomic = AtomicOp::{5}, .sourceBits = {6},\n .minGeneration = {7}, "
      ".maxGeneration = {8}, .reads = {9}, .writes = {10},\n",
      record.getValueAsString("mnemonic"), record.getValueAsString("summary"),
      record.getValueAsInt("category"), record.getValueAsString("timing"),
      record.getValueAsString("sourceKind"), record.getValueAsString("atomic"),
      record.getValueAsInt("sourceBits"), record.getValueAsInt("minGeneration"),
      record.getValueAsInt("maxGeneration"), spaces("reads"), spaces("writes"));
  emitFlags(record.getValueAsListOfDefs("properties"), os);

  os << "\n .fields = 0";
  for (StringRef field : getFields(record))
    os << " | maskOf(Field::" << field << ")";

  std::vector<const Record *> sources = record.getValueAsListOfDefs("sources");
  os << formatv(",\n .numDsts = {0}, .numSrcs = {1}, .srcs = {{",
                record.getValueAsInt("numDsts"), sources.size());
  for (const Record *source : sources) {
    os << "\n  {.role = Role::" << source->getValueAsString("role") << ",";
    emitFlags(source->getValueAsListOfDefs("limits"), os);
    os << formatv(" .minImmediate = {0}, .maxImmediate = {1}},",
                  source->getValueAsInt("minImmediate"),
                  source->getValueAsInt("maxImmediate"));
  }
  os << "}},\n";
}

void adreno::tblgen::emitOpcodeInfos(const RecordKeeper &all, raw_ostream &os) {
  emitSourceFileHeader("What is known of each Adreno opcode", os);
  os << "constinit const OpcodeInfo detail::opcodeInfos[] = {\n";
  for (const Record *instruction : instructions(all))
    emitOpcodeInfo(*instruction, os);
  os << "};\n\nstatic constexpr tables::FloatImmediate floatTable[] = {\n";
  const Record *table = all.getDef("FloatTable");
  for (auto [name, full, half] :
       zip_equal(table->getValueAsListOfStrings("names"),
                 table->getValueAsListOfInts("full"),
                 table->getValueAsListOfInts("half")))
    os << formatv("{{\"{0}\", {1:x}, {2:x}},\n", name, full, half);
  os << "};\n";
}
