//===- Reference.cpp - The instructions as a page of documentation --------===//

#include "Table.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TableGen/Error.h"

using namespace llvm;
using namespace adreno::tblgen;

namespace {
struct FieldRow {
  StringRef enumerator, name, type, initial;
};
} // namespace

static constexpr FieldRow fieldRows[] = {
#define ADRENO_FIELD(Name, member, CppType, initial, text)                     \
  {#Name, text, #CppType, #initial},
#include "ISA/Fields.def"
};

/// The entry of `words` for `key`, so that a new record cannot go undescribed.
static StringRef describe(const Record &user, StringRef key,
                          const StringMap<StringRef> &words) {
  auto found = words.find(key);
  if (found == words.end())
    PrintFatalError(&user, "the reference has no words for '" + key + "'");
  return found->second;
}

static void emitFields(raw_ostream &os) {
  static const StringMap<StringRef> values = {
      {"bool", "A flag, written without a value"},
      {"Type", "`f16` `f32` `u16` `u32` `s16` `s32` `u8` `u8_32` `u64`"},
      {"Rounding", "`zero` `even` `up` `down`"},
      {"Condition", "`lt` `le` `gt` `ge` `eq` `ne`"},
      {"Shuffle", "`xor` `up` `down` `rup` `rdown`"},
      {"AliasScope", "`tex` `rt` `mem`"}};
  os << "## Fields\n\n`ISA/Fields.def` says what each means. Any instruction "
        "may also have `reorderable`, `speculatable`, `terminates`, "
        "`indexed_dst` and `offset`, which `Dialect/IR3/IR/Properties.h` "
        "describes.\n\n| Field | In C++ | Values | Default |\n"
        "|---|---|---|---|\n";
  for (const FieldRow &row : fieldRows) {
    if (!row.type.ends_with("_t") && !values.contains(row.type))
      PrintFatalError("the reference lacks the values of " + row.type);
    std::string initial =
        row.initial.substr(row.initial.rfind(':') + 1).lower();
    os << formatv(
        "| `{0}` | `Field::{1}` | {2} | {3} |\n", row.name, row.enumerator,
        row.type.ends_with("_t") ? "An integer" : values.lookup(row.type),
        row.type == "bool" ? "Off" : "`" + initial + "`");
  }
}

static void emitSource(const Record &instruction, const Record &source,
                       raw_ostream &os) {
  static const StringMap<StringRef> words = {
      {"Optional", "`_`"},
      {"Run", "a run"},
      {"General", "general register"},
      {"Shared", "shared register"},
      {"Constant", "const"},
      {"Immediate", "immediate"},
      {"RelativeRegister", "`indexed` register"},
      {"RelativeConst", "`indexed` const"},
      {"Neg", "`neg`"},
      {"Abs", "`abs`"}};
  StringRef role = source.getValueAsString("role");
  std::vector<std::string> takes;
  if (role == "Condition")
    takes = {"predicate", "`not`"};
  if (role == "A1")
    takes = {"`a1.x`"};
  for (const Record *limit : source.getValueAsListOfDefs("limits")) {
    takes.push_back(describe(instruction, limit->getName(), words).str());
    if (limit->getName() != "Immediate")
      continue;
    int64_t min = source.getValueAsInt("minImmediate");
    int64_t max = source.getValueAsInt("maxImmediate");
    if (instruction.getValueAsString("sourceKind") == "Float")
      takes.back() += " of the float table";
    else if (min != max)
      takes.back() += formatv(" from {0} to {1}", min, max);
  }
  os << role << " | " << join(takes, ", ");
}

static void emitFacts(const Record &instruction, raw_ostream &os) {
  static const StringMap<StringRef> words = {
      {"SideEffects", "has side effects"},
      {"Convergent", "depends on which lanes are active"},
      {"NeedsHelpers", "needs helper lanes"},
      {"IsBranch", "is a branch"},
      {"Commutes", "may have its first two sources swapped"},
      {"Saturates", "can saturate"},
      {"Repeats", "can repeat"},
      {"Scalar", "can run on the scalar ALU"},
      {"WritesPredicate", "can write a predicate"},
      {"Converts", "can give a result of the other size"},
      {"DstIsRun", "gives a run"},
      {"MergesIntoDst", "leaves its tied value in some lanes"},
      {"DstTiedToData", "puts its results in the registers of its data"}};
  std::vector<std::string> facts;
  for (const Record *property : instruction.getValueAsListOfDefs("properties"))
    facts.push_back(describe(instruction, property->getName(), words).str());
  for (StringRef list : {"reads", "writes"})
    for (StringRef space : instruction.getValueAsListOfStrings(list))
      facts.push_back(list.str() + " " + space.drop_back(6).lower() +
                      " memory");
  if (int64_t bits = instruction.getValueAsInt("sourceBits"))
    facts.push_back(formatv("takes sources of {0} bits", bits));
  if (!facts.empty())
    os << "- It " << join(facts, "; ") << ".\n";
}

static void emitInstruction(const Record &instruction, raw_ostream &os) {
  os << formatv("\n### `ir3.{0}`\n\n{1}.\n\n- `Opcode::{2}`, from a{3}xx",
                instruction.getValueAsString("mnemonic"),
                instruction.getValueAsString("summary"), instruction.getName(),
                instruction.getValueAsInt("minGeneration"));
  if (int64_t last = instruction.getValueAsInt("maxGeneration"); last < 255)
    os << " to a" << last << "xx";
  os << ".\n- Destinations: " << instruction.getValueAsInt("numDsts") << ".\n";
  emitFacts(instruction, os);

  os << "- Fields:";
  std::vector<StringRef> fields = getFields(instruction);
  for (const FieldRow &row : fieldRows)
    if (is_contained(fields, row.enumerator))
      os << " `" << row.name << "`";
  os << ".\n";

  std::vector<const Record *> sources =
      instruction.getValueAsListOfDefs("sources");
  if (!sources.empty())
    os << "\n| Source | Role | Takes |\n|---|---|---|\n";
  for (auto [slot, source] : enumerate(sources)) {
    os << "| " << slot << " | ";
    emitSource(instruction, *source, os);
    os << " |\n";
  }
}

void adreno::tblgen::emitReference(const RecordKeeper &all, raw_ostream &os) {
  os << "<!-- Generated by ir3-tblgen from ISA/Instructions.td. -->\n\n"
        "# ir3 instructions\n\n"
        "Each is an op of the form `%r = ir3.NAME(SOURCES) <FIELDS> -> TYPES`, "
        "which ir3-ops.md describes as `ir3.inst`. The tables say what the "
        "hardware takes in each source. Until `ir3-materialize`, any value may "
        "stand where a register does.\n\nThe float table holds these and their "
        "negations: `"
     << join(all.getDef("FloatTable")->getValueAsListOfStrings("names"), "` `")
     << "`.\n\n";
  emitFields(os);
  std::vector<const Record *> records = instructions(all);
  for (int64_t category = 0; category < 8; ++category) {
    os << "\n## Category " << category << "\n";
    for (const Record *instruction : records)
      if (instruction->getValueAsInt("category") == category)
        emitInstruction(*instruction, os);
  }
}
