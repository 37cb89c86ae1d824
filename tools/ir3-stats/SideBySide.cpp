//===- SideBySide.cpp - Two compiles of single shaders --------------------===//

#include "SideBySide.h"

#include "Table.h"

#include "Support/Files.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace ir3;

/// The old and the new cell of each column.
using Cells = MapVector<StringRef, std::array<StringRef, 2>>;

static std::string describeChange(StringRef column, StringRef oldText,
                                  StringRef newText) {
  double before = 0, after = 0;
  if (!to_float(oldText, before) || !to_float(newText, after) ||
      before == after)
    return "";
  bool isBetter =
      (after > before) == stats::describeColumn(column).moreIsBetter;
  std::string percent;
  if (before != 0)
    percent = formatv("{0}{1:F1}%", after > before ? "+" : "",
                      100 * (after - before) / before);
  return formatv("{0,10}  {1}", percent, isBetter ? "better" : "worse");
}

Expected<std::string> stats::printSideBySide(StringRef before, StringRef after,
                                             StringRef flags) {
  SmallVector<StringRef> tables[] = {to_vector(split(before.rtrim(), '\n')),
                                     to_vector(split(after.rtrim(), '\n'))};
  if (tables[0].size() != tables[1].size())
    return createStringError("the shaders have different numbers of entry "
                             "points; choose one with --entry");
  constexpr char row[] = "{0,-16} {1,10} {2,10}{3}\n";
  // A column of two kinds of GPU may have one name, but not one meaning.
  bool isOneKind = tables[0][0] == tables[1][0];
  std::string text;
  for (size_t index = 1; index < tables[0].size(); ++index) {
    Cells cells;
    for (auto [side, table] : enumerate(tables))
      for (auto [column, cell] : zip(to_vector(split(table[0], '\t')),
                                     to_vector(split(table[index], '\t'))))
        cells.try_emplace(column, std::array<StringRef, 2>{"-", "-"})
            .first->second[side] = cell;
    text += formatv("{0}old: {1}\nnew: {2}{3}\n\n", index > 1 ? "\n" : "",
                    cells["path"][0], cells["path"][1],
                    flags.empty() ? "" : " " + toOneLine(flags));
    text += formatv(row, "column", "old", "new", isOneKind ? "    change" : "");
    for (const auto &[column, pair] : cells)
      if (!is_contained({"path", "sha256", "stage"}, column) &&
          (pair[0] != "-" || pair[1] != "-"))
        text +=
            formatv(row, column, pair[0], pair[1],
                    isOneKind ? describeChange(column, pair[0], pair[1]) : "");
  }
  return text;
}
