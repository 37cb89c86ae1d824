//===- Table.cpp - A table of shader statistics, read back ----------------===//

#include "Table.h"

#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <cmath>

using namespace llvm;
using namespace ir3::stats;

static bool isMetric(StringRef column) {
  return !is_contained<StringRef>({"path", "sha256", "stage", "with"}, column);
}

Expected<Table> Table::read(StringRef path) {
  Expected<std::string> text = readText(path);
  if (!text)
    return text.takeError();
  line_iterator line(MemoryBufferRef(*text, path));
  auto fail = [&](const Twine &message) {
    return createStringError(getDisplayName(path) + ":" +
                             Twine(line.line_number()) + ": " + message);
  };

  SmallVector<StringRef> columns;
  if (!line.is_at_eof())
    line->split(columns, '\t');
  if (!is_contained(columns, "path"))
    return fail("expected tab-separated column names, one of them 'path'");

  Table table;
  for (StringRef column : make_filter_range(columns, isMetric))
    table.metrics.push_back(column.str());

  for (++line; !line.is_at_eof(); ++line) {
    SmallVector<StringRef, 32> cells;
    line->split(cells, '\t');
    if (cells.size() != columns.size())
      return fail("expected " + Twine(columns.size()) + " columns, found " +
                  Twine(cells.size()));
    Row row;
    StringRef shader;
    for (auto [column, cell] : zip_equal(columns, cells)) {
      double value;
      if (column == "path")
        shader = cell;
      else if (column == "sha256")
        row.hash = cell;
      else if (column == "stage")
        row.stage = cell;
      else if (!isMetric(column) || cell == "-")
        continue;
      else if (cell.getAsDouble(value) || !std::isfinite(value) || value < 0)
        return fail("'" + cell + "' in column " + column + " is not a count");
      else
        row.values[column] = value;
    }
    if (!table.rows.emplace(shader, std::move(row)).second)
      return fail("'" + shader + "' appears twice");
  }
  return table;
}
