//===- Table.cpp - A table of shader statistics, read back ----------------===//

#include "Table.h"
#include "Cells.h"
#include "Numbers.h"

#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace llvm;
using namespace ir3::stats;

namespace {
class TableReader {
public:
  TableReader(StringRef text, StringRef name) : rest(text), name(name) {}
  Expected<Table> read();

private:
  /// A cell that waits for the rest of the table.
  struct Doubt {
    Table::Row *row;
    StringRef column;
    std::string cell;
    unsigned line;
  };

  std::vector<std::string> nextRow();
  Error readHeading();
  Error readRow();
  void readValue(Table::Row &row, StringRef column, StringRef cell);
  Error resolve(const Doubt &doubt);
  Error fail(const Twine &message) const {
    return createStringError(name + ":" + Twine(line) + ": " + message);
  }

  StringRef rest, name;
  unsigned line = 1, nextLine = 1;
  char separator = '\t';
  /// A column without a name must be empty.
  std::vector<std::string> columns;
  Table table;

  /// Cells such as "1,234", and those that are no number. The latter are notes,
  /// unless their column has numbers too.
  std::vector<Doubt> doubts, words;
  StringSet<> withNumbers;
  /// Whether some cell makes sense only with that decimal mark.
  bool needsPoint = false, needsComma = false;
  /// The columns in which some cell has only digits, and so no decimals.
  StringSet<> withoutDecimals;
};
} // namespace

static bool isMetric(StringRef column) {
  return !is_contained<StringRef>({"", "path", "sha256", "stage", "with"},
                                  column);
}

ir3::Column ir3::stats::describeColumn(StringRef name) {
  for (const Backend *backend : getBackends())
    for (const Column &column : backend->getColumns())
      if (column.name == name)
        return column;
  return {name};
}

static bool isEmpty(StringRef cell) { return cell.empty(); }

std::vector<std::string> TableReader::nextRow() {
  StringRef start = rest;
  std::vector<std::string> cells = takeRow(rest, separator);
  line = nextLine;
  nextLine += start.drop_back(rest.size()).count('\n');
  return cells;
}

/// The heading also shows the separator. Titles may stand above it.
Error TableReader::readHeading() {
  auto isHeading = [&](char candidate) {
    StringRef text = rest.split('\n').first;
    separator = candidate;
    return any_of(takeRow(text, separator), [](StringRef cell) {
      return cell.equals_insensitive("path");
    });
  };
  for (; none_of(StringRef("\t;,"), isHeading); ++nextLine) {
    rest = rest.split('\n').second;
    if (rest.empty())
      return fail("expected column names, one of them 'path', with tabs, "
                  "commas or semicolons between them");
  }

  StringSet<> seen;
  for (StringRef cell : nextRow()) {
    std::string &column = columns.emplace_back(cell.lower());
    std::ranges::replace(column, ' ', '_');
    if (!column.empty() && !seen.insert(column).second)
      return fail("column '" + column + "' appears twice");
    if (isMetric(column))
      table.metrics.push_back(column);
  }
  while (columns.back().empty())
    columns.pop_back();
  return Error::success();
}

void TableReader::readValue(Table::Row &row, StringRef column, StringRef cell) {
  if (cell.empty() || cell == "-")
    return;
  Readings readings(cell);
  if (!readings.isNumber())
    return words.push_back({&row, column, cell.str(), line});
  withNumbers.insert(column);
  if (readings.isAmbiguous())
    return doubts.push_back({&row, column, cell.str(), line});
  needsPoint |= !readings.withComma;
  needsComma |= !readings.withPoint;
  if (all_of(cell, isDigit))
    withoutDecimals.insert(column);
  row.values[column] =
      readings.withPoint ? *readings.withPoint : *readings.withComma;
}

Error TableReader::readRow() {
  std::vector<std::string> cells = nextRow();
  if (all_of(cells, isEmpty))
    return Error::success();
  while (cells.size() > columns.size() && cells.back().empty())
    cells.pop_back();
  if (cells.size() != columns.size())
    return fail("expected " + Twine(columns.size()) + " columns, found " +
                Twine(cells.size()));

  std::string shader =
      fromPathCell(cells[find(columns, "path") - columns.begin()]);
  if (shader.empty())
    return fail("the row has no path");
  auto [entry, isNew] = table.rows.try_emplace(shader);
  if (!isNew)
    return fail("'" + shader + "' appears twice");
  Table::Row &row = entry->second;
  for (auto [column, cell] : zip_equal(columns, cells)) {
    if (column == "sha256")
      row.hash = StringRef(cell).ltrim('\'');
    else if (column == "stage")
      row.stage = StringRef(cell).lower();
    else if (column.empty() && !cell.empty())
      return fail("'" + cell + "' is in a column without a name");
    else if (isMetric(column))
      readValue(row, column, cell);
  }
  return Error::success();
}

Error TableReader::resolve(const Doubt &doubt) {
  Readings readings(doubt.cell);
  double point = *readings.withPoint, comma = *readings.withComma;
  auto [small, large] = std::minmax(point, comma);
  double &value = doubt.row->values[doubt.column];
  line = doubt.line;
  bool isWhole =
      doubt.column != "compile_us" && describeColumn(doubt.column).divisor == 1;
  if (isWhole && small != std::floor(small))
    value = large;
  else if (needsPoint != needsComma)
    value = needsPoint ? point : comma;
  else if (isWhole && withoutDecimals.contains(doubt.column))
    value = large;
  else
    return fail(formatv("'{0}' in column {1} is ambiguous: it may be {2:F0} or "
                        "{3:F3}; save the table without thousands separators "
                        "or fixed decimals",
                        doubt.cell, doubt.column, large, small));
  return Error::success();
}

Expected<Table> TableReader::read() {
  if (Error error = readHeading())
    return error;
  while (!rest.empty())
    if (Error error = readRow())
      return error;
  for (const Doubt &word : words) {
    line = word.line;
    if (withNumbers.contains(word.column))
      return fail("'" + word.cell + "' in column " + word.column +
                  " is not a count");
  }
  for (const Doubt &doubt : doubts)
    if (Error error = resolve(doubt))
      return error;
  return std::move(table);
}

Expected<Table> Table::read(StringRef path) {
  Expected<std::string> text = readText(path);
  if (!text)
    return text.takeError();
  return TableReader(*text, getDisplayName(path)).read();
}

bool Table::hasShader(StringRef path) const {
  return rows.contains(fromPathCell(toPathCell(path)));
}

bool Table::hasFile(StringRef path) const {
  std::string prefix = fromPathCell(toPathCell(path)) + ":";
  auto next = rows.lower_bound(prefix);
  return hasShader(path) ||
         (next != rows.end() && next->first.starts_with(prefix));
}
