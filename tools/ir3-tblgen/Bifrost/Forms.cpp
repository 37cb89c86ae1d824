//===- Forms.cpp - Bifrost's instructions as tables -----------------------===//
//
// Each OneOf in a layout is multiplied out, so that a form becomes a flat list
// of encodings. An encoding is fixed bits and groups of rows. lib/ISA/Bifrost/
// Tables.h declares what is printed here.
//
//===----------------------------------------------------------------------===//

#include "Fields.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/TableGenBackend.h"

#include <map>

using namespace llvm;
namespace ir3::bifrost::tblgen {
namespace {

struct Encoding {
  uint32_t fixed = 0;
  bool alias = false;
  std::vector<const Record *> tables = {};
};

/// The records of one mnemonic, and what their layouts have in common.
struct Opcode {
  std::array<const Record *, 2> forms = {};
  SetVector<const Field *> fields;
  SetVector<const Field *> notes;
  MapVector<const Field *, unsigned> defaults;

  const Record &any() const { return *(forms[0] ? forms[0] : forms[1]); }
};

/// A C++ array whose elements refer to runs of another's by a Span.
struct Array {
  /// Returns the text of the Span. Equal runs are stored once.
  std::string add(const std::vector<std::string> &run) {
    auto [known, isNew] = starts.try_emplace(run, elements.size());
    if (isNew)
      append_range(elements, run);
    return formatv("{{{0}, {1}}", known->second, run.size());
  }
  void print(raw_ostream &os, StringRef type, StringRef name) const {
    os << formatv("constinit const {0} {1}[] = {{\n  {2}};\n", type, name,
                  join(elements, ",\n  "));
  }

  std::vector<std::string> elements;
  std::map<std::vector<std::string>, unsigned> starts;
};

class TableEmitter {
public:
  explicit TableEmitter(const RecordKeeper &all);
  void emit(raw_ostream &os);
  void emitReference(raw_ostream &os);

private:
  const Field *findField(StringRef name) const;
  unsigned findValue(const Field &field, StringRef text) const;
  void scan(const Record &item, Opcode &opcode,
            SetVector<const Field *> &printed);
  std::string addGroup(const Record &table, const Opcode &opcode,
                       uint32_t &mask, bool &ordered);
  std::string addForm(StringRef name, Opcode &opcode, unsigned unit);
  std::string stageSwizzles(const Opcode &opcode);

  const RecordKeeper &all;
  std::vector<Field> fields;
  /// The form that errors are about.
  const Record *current = nullptr;
  Array rows, groups, encodings, fieldLists, defaults;
  /// The free bits and the index of each encoding that decodes, for each unit.
  std::array<std::vector<std::pair<uint32_t, unsigned>>, 2> decodable;
};

} // namespace

static SmallVector<StringRef> words(StringRef text) {
  SmallVector<StringRef> result;
  SplitString(text, result);
  return result;
}

static MapVector<StringRef, Opcode> getOpcodes(const RecordKeeper &all) {
  MapVector<StringRef, Opcode> opcodes;
  for (const Record *form : inOrder(all, "Form")) {
    Opcode &opcode = opcodes[form->getValueAsString("mnemonic")];
    const Record *&slot = opcode.forms[form->getValueAsString("unit") == "ADD"];
    if (slot)
      PrintFatalError(form, "the unit has this mnemonic already");
    slot = form;
    for (StringRef shared : {"numSources", "summary", "evidence", "hasResult"})
      if (form->getValueInit(shared) != opcode.any().getValueInit(shared))
        PrintFatalError(form, "the two forms differ in '" + shared + "'");
  }
  return opcodes;
}

static std::string enumerator(StringRef mnemonic) {
  std::string name = mnemonic.upper();
  replace(name, '.', '_');
  return name;
}

void emitOpcodes(const RecordKeeper &all, raw_ostream &os) {
  emitSourceFileHeader("Bifrost opcodes", os);
  SetVector<StringRef> families;
  os << "#ifdef BIFROST_OPCODE\n";
  for (const auto &[mnemonic, opcode] : getOpcodes(all)) {
    os << formatv("BIFROST_OPCODE({0}, \"{1}\")\n", enumerator(mnemonic),
                  mnemonic);
    families.insert(mnemonic.split('.').first);
  }
  os << "#undef BIFROST_OPCODE\n#endif\n\n#ifdef BIFROST_FAMILY\n";
  for (StringRef family : families)
    os << "BIFROST_FAMILY(" << family << ")\n";
  os << "#undef BIFROST_FAMILY\n#endif\n";
}

/// Lays out `items` in each of `encodings`.
static void expand(const std::vector<const Record *> &items,
                   std::vector<Encoding> &encodings) {
  for (const Record *item : items) {
    if (item->isSubClassOf("Table"))
      for (Encoding &encoding : encodings)
        encoding.tables.push_back(item);
    if (!item->isSubClassOf("OneOf"))
      continue;
    std::vector<Encoding> all;
    for (const Record *option : item->getValueAsListOfDefs("cases")) {
      std::vector<Encoding> some = encodings;
      for (Encoding &encoding : some) {
        encoding.fixed |= option->getValueAsInt("fixed");
        encoding.alias |= option->getValueAsBit("alias");
      }
      expand(option->getValueAsListOfDefs("items"), some);
      append_range(all, some);
    }
    encodings = std::move(all);
  }
}

TableEmitter::TableEmitter(const RecordKeeper &all)
    : all(all), fields(getFields(all)) {}

const Field *TableEmitter::findField(StringRef name) const {
  for (const Field &field : fields)
    if (field.name == name)
      return &field;
  PrintFatalError(current, "no modifier is called '" + name + "'");
}

unsigned TableEmitter::findValue(const Field &field, StringRef text) const {
  auto value = find(field.values, text.rtrim('*'));
  if (value == field.values.end())
    PrintFatalError(current, "'" + text + "' is no value of " + field.name);
  return value - field.values.begin();
}

/// Collects the fields that `item` names, and their defaults.
void TableEmitter::scan(const Record &item, Opcode &opcode,
                        SetVector<const Field *> &printed) {
  if (item.isSubClassOf("Note"))
    opcode.notes.insert(findField(item.getValueAsString("name")));
  for (StringRef list : {"layout", "items", "cases"})
    if (item.getValue(list))
      for (const Record *inner : item.getValueAsListOfDefs(list))
        scan(*inner, opcode, printed);
  if (!item.getValue("fields"))
    return;

  SmallVector<StringRef> names = words(item.getValueAsString("fields"));
  for (StringRef name : names)
    printed.insert(findField(name));
  if (!item.isSubClassOf("Table"))
    return;
  for (StringRef row : split(item.getValueAsString("rows"), ','))
    for (auto [name, value] : zip(names, words(row)))
      if (value.ends_with("*"))
        opcode.defaults[findField(name)] = findValue(*findField(name), value);
}

std::string TableEmitter::addGroup(const Record &table, const Opcode &opcode,
                                   uint32_t &mask, bool &ordered) {
  static const StringMap<StringRef> orders = {{"<", "Less"},
                                              {"<=", "Less | Same"},
                                              {"=", "Same"},
                                              {">=", "Same | Greater"},
                                              {">", "Greater"}};
  SmallVector<const Field *> keys;
  for (StringRef name : words(table.getValueAsString("fields")))
    keys.push_back(findField(name));
  unsigned start = table.getValueAsInt("start"), number = 0;

  std::vector<std::string> run;
  for (StringRef row : split(table.getValueAsString("rows"), ',')) {
    for (StringRef meaning : split(row, '|')) {
      SmallVector<StringRef> values = words(meaning);
      if (values.back() == "-")
        continue;
      StringRef order = orders.lookup(values.back());
      ordered |= !order.empty();
      if (values.size() != keys.size() + !order.empty() || keys.size() > 3)
        PrintFatalError(current, "the row '" + row + "' has the wrong length");
      uint32_t key = 0;
      for (auto [field, text] : zip(keys, values)) {
        unsigned value = findValue(*field, text);
        key = key << 8 | (value == opcode.defaults.lookup(field) ? 0 : value);
      }
      run.push_back(formatv("{{{0:x}, {1}, {2}}", key, number,
                            order.empty() ? "AnyOrder" : order));
    }
    ++number;
  }

  unsigned width = Log2_32_Ceil(number);
  uint32_t bits = maskTrailingOnes<uint32_t>(width) << start;
  if ((mask & bits) != bits)
    PrintFatalError(current, "two fields share bit " + Twine(start));
  mask &= ~bits;
  return formatv("{{{0}, {1}, {2}, {{{3}}, {4}}", start, width, keys.size(),
                 join(map_range(keys, std::mem_fn(&Field::enumerator)), ", "),
                 rows.add(run));
}

static std::vector<std::string> enumerators(ArrayRef<const Field *> fields) {
  std::vector<std::string> result;
  for (const Field *field : fields)
    result.push_back(field->enumerator());
  return result;
}

/// The first `numSources` numbers of a list, with commas between.
static std::string perSource(const Record *form, StringRef list) {
  if (!form)
    return "";
  std::vector<int64_t> values = form->getValueAsListOfInts(list);
  values.resize(form->getValueAsInt("numSources"));
  return join(map_range(values, itostr), ", ");
}

std::string TableEmitter::addForm(StringRef name, Opcode &opcode,
                                  unsigned unit) {
  if (!(current = opcode.forms[unit]))
    return "{}";
  SetVector<const Field *> printed;
  scan(*current, opcode, printed);
  opcode.fields.insert_range(printed);

  uint32_t outsideSources = maskTrailingOnes<uint32_t>(unit ? 20 : 23);
  std::vector<int64_t> sourceBits = current->getValueAsListOfInts("sourceBits");
  for (int64_t source : seq(current->getValueAsInt("numSources")))
    outsideSources &= ~(7 << sourceBits[source]);

  std::vector<Encoding> flat = {{uint32_t(current->getValueAsInt("fixed"))}};
  expand(current->getValueAsListOfDefs("layout"), flat);
  std::vector<std::string> run;
  bool ordered = false;
  for (const Encoding &encoding : flat) {
    uint32_t mask = outsideSources;
    std::vector<std::string> ownGroups;
    SetVector<const Field *> named = opcode.notes;
    for (const Record *table : encoding.tables) {
      ownGroups.push_back(addGroup(*table, opcode, mask, ordered));
      for (StringRef field : words(table->getValueAsString("fields")))
        named.insert(findField(field));
    }
    if (encoding.fixed & ~mask)
      PrintFatalError(current, "a fixed bit lies in a field");
    std::array<uint64_t, 3> accepted = {};
    for (const Field *field : named)
      accepted[field->offset / 64] |= maskTrailingOnes<uint64_t>(field->width)
                                      << field->offset % 64;
    if (!encoding.alias)
      decodable[unit].push_back(
          {~mask, encodings.elements.size() + run.size()});
    run.push_back(formatv("{{Opcode::{0}, {1}, {2:x}, {3:x}, {{{4:x}, {5:x}, "
                          "{6:x}}}",
                          name, groups.add(ownGroups), mask, encoding.fixed,
                          accepted[0], accepted[1], accepted[2]));
  }
  // The same run of encodings must not be shared between the units.
  encodings.starts.clear();
  return formatv("{{{0}, {1}, {{{2}}, {3}, {4}, {5}}", encodings.add(run),
                 fieldLists.add(enumerators(printed.getArrayRef())),
                 perSource(current, "sourceBits"),
                 current->getValueAsBit("commutes"),
                 current->getValueAsBit("selects"), ordered);
}

std::string TableEmitter::stageSwizzles(const Opcode &opcode) {
  std::vector<std::string> masks(3, "~0ull");
  if (!opcode.forms[1])
    return join(masks, ", ");
  for (auto [mask, allowed] :
       zip(masks, opcode.forms[1]->getValueAsListOfStrings("stageSwizzles"))) {
    uint64_t bits = 0;
    for (StringRef swizzle : words(allowed))
      bits |= 1ull << findValue(*findField("swizzle0"), swizzle);
    if (bits)
      mask = "0x" + utohexstr(bits);
  }
  return join(masks, ", ");
}

/// The OpcodeType of a mnemonic such as "FADD.v2f16".
static std::string typeOf(StringRef mnemonic) {
  StringRef type = mnemonic.split('.').second;
  if (type.empty())
    return "{}";
  unsigned lanes = 1;
  if (type.consume_front("v"))
    type.consumeInteger(10, lanes);
  static const StringMap<StringRef> kinds = {
      {"f", "Float"}, {"i", "Integer"}, {"s", "Signed"}, {"u", "Unsigned"}};
  return formatv("{{OpcodeType::{0}, {1}, {2}}",
                 kinds.lookup(type.take_front()), type.drop_front(), lanes);
}

void TableEmitter::emit(raw_ostream &os) {
  Array infos, details;
  for (auto &[mnemonic, opcode] : getOpcodes(all)) {
    std::string name = enumerator(mnemonic);
    std::string fma = addForm(name, opcode, 0), add = addForm(name, opcode, 1);
    const Record &any = *(current = &opcode.any());
    int64_t reads = any.getValueAsInt("stagingReads");
    int64_t writes = any.getValueAsInt("stagingWrites");

    std::vector<std::string> ownDefaults;
    for (auto [field, value] : opcode.defaults)
      ownDefaults.push_back(formatv("{{{0}, {1}}", field->enumerator(), value));
    details.elements.push_back(formatv(
        "{{{{{0}, {1}}, {2}, Evidence::{3}, {4}, {5}, {{{6}}}", fma, add,
        defaults.add(ownDefaults), any.getValueAsString("evidence"), reads,
        writes, stageSwizzles(opcode)));

    opcode.fields.insert_range(opcode.notes);
    infos.elements.push_back(formatv(
        "{{\"{0}\", \"{1}\", Family::{2}, {3}, {4}, {5}, Message::{6}, {7}, "
        "{8}, {9}, {10}, {{{11}, {12}}, {{{{{{{13}}, {{{14}}}}, "
        "at(fieldLists, {15})}",
        mnemonic, any.getValueAsString("summary"), mnemonic.split('.').first,
        typeOf(mnemonic), any.getValueAsInt("numSources"),
        any.getValueAsBit("hasResult"), any.getValueAsString("message"),
        reads != 0, writes != 0, any.getValueAsBit("last"),
        any.getValueAsBit("isBranch"), bool(opcode.forms[0]),
        bool(opcode.forms[1]), perSource(opcode.forms[0], "selectors"),
        perSource(opcode.forms[1], "selectors"),
        fieldLists.add(enumerators(opcode.fields.getArrayRef()))));
  }

  emitSourceFileHeader("What is known of each Bifrost instruction", os);
  emitFieldInfos(all, os);
  rows.print(os, "Row", "tables::rows");
  groups.print(os, "Group", "tables::groups");
  encodings.print(os, "Encoding", "tables::encodings");
  fieldLists.print(os, "Field", "tables::fieldLists");
  defaults.print(os, "Default", "tables::defaults");
  details.print(os, "OpcodeDetail", "tables::opcodeDetails");
  infos.print(os, "OpcodeInfo", "detail::opcodeInfos");

  Array order;
  std::vector<std::string> spans;
  for (auto &list : decodable) {
    sort(list);
    std::vector<std::string> run;
    for (unsigned index : make_second_range(list))
      run.push_back(utostr(index));
    spans.push_back(order.add(run));
  }
  order.print(os, "uint16_t", "tables::decodingOrder");
  os << "constinit const Span tables::decodable[] = {" << join(spans, ", ")
     << "};\n";
}

void emitTables(const RecordKeeper &all, raw_ostream &os) {
  TableEmitter(all).emit(os);
}

void TableEmitter::emitReference(raw_ostream &os) {
  os << "# Bifrost instructions\n\n"
        "`*` is the FMA unit and `+` the ADD unit. The sources are a, b, c and "
        "d. A modifier\nthat ends in a digit belongs to that source.\n\n"
        "| Instruction | Units | Sources | Result | Modifiers | Evidence |\n"
        "|---|---|---|---|---|---|\n";
  for (auto &[mnemonic, opcode] : getOpcodes(all)) {
    for (const Record *form : opcode.forms)
      if ((current = form))
        scan(*form, opcode, opcode.fields);
    const Record &any = opcode.any();
    os << formatv(
        "| `{0}` | `{1}{2}` | {3} | {4} | {5} | {6} |\n", mnemonic,
        opcode.forms[0] ? "*" : "", opcode.forms[1] ? "+" : "",
        any.getValueAsInt("numSources"),
        join(split(any.getValueAsString("summary"), '|'), "\\|"),
        join(map_range(opcode.fields, std::mem_fn(&Field::name)), ", "),
        any.getValueAsString("evidence").lower());
  }

  os << "\n| Modifier | Meaning | Spellings |\n|---|---|---|\n";
  for (const Field &field : fields) {
    const Record &record = *field.record;
    if (field.source <= 0)
      os << formatv("| {0} | {1} | `{2}` |\n", record.getName(),
                    record.getValueAsString("summary"),
                    record.isSubClassOf("Choice")
                        ? join(field.values, "` `")
                        : record.getValueAsString("spelling").str());
  }
}

void emitReference(const RecordKeeper &all, raw_ostream &os) {
  TableEmitter(all).emitReference(os);
}

} // namespace ir3::bifrost::tblgen
