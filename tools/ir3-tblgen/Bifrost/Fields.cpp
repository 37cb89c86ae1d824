//===- Fields.cpp - Bifrost's modifiers as C++ ----------------------------===//

#include "Fields.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/TableGenBackend.h"

using namespace llvm;
namespace ir3::bifrost::tblgen {

/// "clamp_0_inf" gives "Clamp0Inf".
static std::string capitalize(StringRef text) {
  std::string result;
  for (StringRef part : split(text, '_'))
    result += toUpper(part.front()) + part.drop_front().str();
  return result;
}

std::string Field::enumerator() const { return "Field::" + capitalize(name); }

std::vector<const Record *> inOrder(const RecordKeeper &all, StringRef base) {
  std::vector<const Record *> records = all.getAllDerivedDefinitions(base);
  sort(records, LessRecordByID());
  return records;
}

static std::vector<std::string> valuesOf(const Record &modifier) {
  std::vector<std::string> values;
  if (modifier.isSubClassOf("Choice")) {
    for (StringRef value :
         modifier.getValueAsDef("type")->getValueAsListOfStrings("values"))
      values.push_back(value.str());
    if (is_contained(drop_begin(values), "none"))
      PrintFatalError(&modifier, "'none' does not print, so it must be zero");
    return values;
  }
  unsigned width =
      modifier.isSubClassOf("Flag") ? 1 : modifier.getValueAsInt("width");
  for (unsigned value : seq(1u << width))
    values.push_back(utostr(value));
  return values;
}

std::vector<Field> getFields(const RecordKeeper &all) {
  // The first word has 16 bits for each source; the other two have the rest.
  unsigned inSource = 0, next = 64;
  std::vector<Field> fields;
  for (const Record *record : inOrder(all, "Modifier")) {
    std::vector<std::string> values = valuesOf(*record);
    unsigned width = Log2_32_Ceil(values.size());
    std::string name = record->getName().str();
    if (record->getValueAsBit("perSource")) {
      for (int source : seq(4))
        fields.push_back({record, name + itostr(source), source,
                          16 * source + inSource, width, values});
      inSource += width;
    } else {
      if (next % 64 + width > 64)
        next = alignTo(next, 64);
      fields.push_back({record, name, -1, next, width, values});
      next += width;
    }
    if (inSource > 16 || next > 192)
      PrintFatalError(record, "the class Modifiers is full");
  }
  return fields;
}

static void emitAccessors(const Field &field, raw_ostream &os) {
  const Record &record = *field.record;
  StringRef type = record.isSubClassOf("Choice")
                       ? record.getValueAsDef("type")->getName()
                   : record.isSubClassOf("Flag") ? "bool"
                                                 : "unsigned";
  bool perSource = field.source >= 0;
  std::string which = field.enumerator();
  if (perSource)
    which = "Field(unsigned(" + which + ") + source)";
  os << formatv("/// {0}.\n", record.getValueAsString("summary"))
     << formatv("constexpr {0} {1}({2}) const {{ return {0}(get({3})); }\n",
                type, record.getName(), perSource ? "unsigned source" : "",
                which)
     << formatv("constexpr Modifiers &set{0}({1}{2} value{3}) {{\n"
                "  return set({4}, unsigned(value));\n}\n",
                capitalize(record.getName()),
                perSource ? "unsigned source, " : "", type,
                type == "bool" ? " = true" : "", which);
}

void emitModifiers(const RecordKeeper &all, raw_ostream &os) {
  emitSourceFileHeader("The modifiers of Bifrost instructions", os);
  std::vector<Field> fields = getFields(all);

  os << "#ifdef GET_ENUMS\n#undef GET_ENUMS\n";
  for (const Record *type : inOrder(all, "Enum")) {
    os << "enum class " << type->getName() << " : uint8_t { ";
    for (StringRef value : type->getValueAsListOfStrings("values"))
      os << capitalize(value) << ", ";
    os << "};\n";
  }
  os << "enum class Field : uint8_t {\n";
  for (const Field &field : fields)
    os << "  " << capitalize(field.name) << ",\n";
  os << "};\ninline constexpr unsigned numFields = " << fields.size() << ";\n"
     << "struct FieldPlace { uint8_t offset, width; };\n"
     << "inline constexpr FieldPlace fieldPlaces[] = {\n";
  for (const Field &field : fields)
    os << formatv("  {{{0}, {1}},\n", field.offset, field.width);

  os << "};\n#endif\n\n#ifdef GET_ACCESSORS\n#undef GET_ACCESSORS\n";
  for (const Field &field : fields)
    if (field.source <= 0)
      emitAccessors(field, os);
  os << "#endif\n";
}

/// A bit for each value of `field` whose evidence is "Inferred" or "Unknown".
static uint64_t valuesWith(const Field &field, StringRef evidence) {
  if (!field.record->isSubClassOf("Choice"))
    return field.record->getValueAsString("evidence") == evidence ? ~1ull : 0;
  uint64_t mask = 0;
  for (StringRef value :
       field.record->getValueAsDef("type")->getValueAsListOfStrings(
           evidence.lower()))
    mask |= 1ull << (find(field.values, value) - field.values.begin());
  return mask;
}

void emitFieldInfos(const RecordKeeper &all, raw_ostream &os) {
  std::vector<Field> fields = getFields(all);
  for (const Field &field : fields) {
    if (field.source > 0)
      continue;
    const Record &record = *field.record;
    os << "static constexpr llvm::StringLiteral " << record.getName()
       << "Spellings[] = {\"";
    if (record.isSubClassOf("Choice"))
      os << join(field.values, "\", \"");
    else
      os << (record.isSubClassOf("Flag") ? "none\", \"" : "")
         << record.getValueAsString("spelling");
    os << "\"};\n";
  }

  os << "constinit const FieldDetail tables::fieldDetails[] = {\n";
  for (const Field &field : fields)
    os << formatv("  {{{{\"{0}\", \"{1}\", FieldInfo::{2}, {3}, {4}Spellings}, "
                  "{5:x}, {6:x}},\n",
                  field.name, field.record->getValueAsString("summary"),
                  field.record->getDirectSuperClasses()[0].first->getName(),
                  field.source, field.record->getName(),
                  valuesWith(field, "Inferred"), valuesWith(field, "Unknown"));
  os << "};\n";
}

} // namespace ir3::bifrost::tblgen
