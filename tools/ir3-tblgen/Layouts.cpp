//===- Layouts.cpp - The bits of each opcode, as tables -------------------===//
//
// Nested All records are flattened, their Fix and Skip items are folded into
// masks, and equal lists are emitted once. lib/ISA/Tables.h has the types.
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

struct Range {
  unsigned first = 0, width = 0;
};

/// A tables::Layout under construction.
struct Flattened {
  uint64_t fixed = 0, skipped = 0, value = 0;
  int64_t minGeneration = 0, maxGeneration = 255;
  /// The Is items, which choose among cases, and then the others.
  std::vector<std::string> tests, items;
};

/// An array whose runs of rows are shared.
struct Pool {
  std::vector<std::string> rows;

  size_t add(ArrayRef<std::string> run) {
    size_t first =
        std::search(rows.begin(), rows.end(), run.begin(), run.end()) -
        rows.begin();
    if (first == rows.size())
      append_range(rows, run);
    return first;
  }

  void emit(raw_ostream &os, StringRef declaration) const {
    os << "constexpr " << declaration << "[] = {\n"
       << join(rows, ",\n") << "};\n\n";
  }
};

class LayoutEmitter {
public:
  void add(const Record &record) {
    instruction = &record;
    Flattened layout;
    for (StringRef list : {"common", "layout"})
      for (const Record *item : record.getValueAsListOfDefs(list))
        flatten(*item, layout);
    narrowGenerations(record, layout);
    opcodes.rows.push_back(finish(layout));
  }

  void emit(raw_ostream &os) const {
    values.emit(os, "int32_t layoutValues");
    items.emit(os, "LayoutItem layoutItems");
    cases.emit(os, "Layout layoutCases");
    opcodes.emit(os, "Layout opcodeLayouts");
  }

private:
  std::array<Range, 2> position(const Record &item) const {
    StringRef text = item.getValueAsString("position");
    std::array<Range, 2> ranges;
    auto [low, high] = text.split(',');
    for (auto [range, piece] : zip(ranges, std::array{low, high})) {
      if (piece.empty())
        continue;
      auto [from, to] = piece.split('-');
      unsigned last = 0;
      if (!to_integer(from, range.first) ||
          !to_integer(to.empty() ? from : to, last) || last < range.first ||
          last > 63)
        PrintFatalError(instruction, "bad position '" + text + "'");
      range.width = last - range.first + 1;
    }
    return ranges;
  }

  void addConstant(const Record &item, uint64_t &mask, uint64_t &bits) const {
    uint64_t value = item.getValueAsInt("value");
    for (Range range : position(item)) {
      uint64_t ones = maskTrailingOnes<uint64_t>(range.width);
      mask |= ones << range.first;
      bits |= (value & ones) << range.first;
      value >>= range.width;
    }
    if (value)
      PrintFatalError(instruction, "a value does not fit in bits " +
                                       item.getValueAsString("position"));
  }

  std::string part(const Record &item) const {
    return resolvePart(*instruction, item.getValueAsString("part")).code;
  }

  std::string put(const Record &item) {
    std::vector<std::string> table;
    for (int64_t value : item.getValueAsListOfInts("values"))
      table.push_back(itostr(value));
    auto [low, high] = position(item);
    StringRef action = !table.empty()                 ? "Index"
                       : item.getValueAsBit("signed") ? "Signed"
                                                      : "Unsigned";
    return formatv(
        "{{Action::{0}, {1}, {{{2}, {3}, {4}, {5}}, {6}, {7}}", action,
        part(item), low.first, low.width, high.first, high.width, table.size(),
        table.empty() ? item.getValueAsInt("bias") : values.add(table));
  }

  std::string oneOf(const Record &item) {
    std::vector<std::string> rows;
    for (const Record *record : item.getValueAsListOfDefs("cases")) {
      Flattened layout;
      flatten(*record, layout);
      rows.push_back(finish(layout));
    }
    return formatv("{{Action::OneOf, {{}, {{}, {0}, {1}}", rows.size(),
                   cases.add(rows));
  }

  static void narrowGenerations(const Record &record, Flattened &layout) {
    layout.minGeneration =
        std::max(layout.minGeneration, record.getValueAsInt("minGeneration"));
    layout.maxGeneration =
        std::min(layout.maxGeneration, record.getValueAsInt("maxGeneration"));
  }

  void flatten(const Record &item, Flattened &layout) {
    if (item.isSubClassOf("Fix")) {
      addConstant(item, layout.fixed, layout.value);
    } else if (item.isSubClassOf("Skip")) {
      addConstant(item, layout.skipped, layout.value);
    } else if (item.isSubClassOf("Put")) {
      layout.items.push_back(put(item));
    } else if (item.isSubClassOf("OneOf")) {
      layout.items.push_back(oneOf(item));
    } else if (item.isSubClassOf("Is")) {
      layout.tests.push_back(formatv("{{Action::Is, {0}, {{}, 0, int32_t({1})}",
                                     part(item),
                                     item.getValueAsString("value")));
    } else if (item.isSubClassOf("Size")) {
      layout.items.push_back(
          formatv("{{Action::Size, {0}, {{}, 0, int32_t(SizeRule::{1})}",
                  part(item), item.getValueAsString("rule")));
    } else {
      narrowGenerations(item, layout);
      for (const Record *inner : item.getValueAsListOfDefs("items"))
        flatten(*inner, layout);
    }
  }

  std::string finish(const Flattened &layout) {
    std::vector<std::string> rows = layout.tests;
    append_range(rows, layout.items);
    return formatv("{{{0:x}, {1:x}, {2:x}, {3}, {4}, {5}, {6}, {7}}",
                   layout.fixed, layout.skipped, layout.value, items.add(rows),
                   layout.tests.size(), rows.size(), layout.minGeneration,
                   layout.maxGeneration);
  }

  const Record *instruction = nullptr;
  Pool values, items, cases, opcodes;
};

} // namespace

void adreno::tblgen::emitLayouts(const RecordKeeper &all, raw_ostream &os) {
  emitSourceFileHeader("The bits of each Adreno opcode", os);
  LayoutEmitter emitter;
  for (const Record *instruction : instructions(all))
    emitter.add(*instruction);
  emitter.emit(os);
}
