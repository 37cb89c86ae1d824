//===- Cells.cpp - The cells of a table in a text file --------------------===//

#include "Cells.h"

#include "Support/Files.h"

#include <optional>

using namespace llvm;
using namespace ir3;

/// Takes a quoted cell, if `text` starts with one that ends before a `stop`.
static std::optional<std::string> takeQuoted(StringRef &text, StringRef stops) {
  StringRef rest = text.ltrim(' ');
  if (!rest.consume_front("\""))
    return std::nullopt;
  std::string cell;
  while (true) {
    size_t quote = rest.find('"');
    if (quote == StringRef::npos)
      return std::nullopt;
    cell += rest.take_front(quote);
    rest = rest.drop_front(quote + 1);
    if (!rest.consume_front("\""))
      break;
    cell += '"';
  }
  rest = rest.ltrim(' ');
  if (!rest.empty() && !stops.contains(rest[0]))
    return std::nullopt;
  text = rest;
  return cell;
}

std::vector<std::string> stats::takeRow(StringRef &text, char separator) {
  const std::string stops = {separator, '\n'};
  std::vector<std::string> cells;
  do {
    std::optional<std::string> cell = takeQuoted(text, stops);
    if (!cell) {
      cell = text.take_front(text.find_first_of(stops)).str();
      text = text.drop_front(cell->size());
    }
    cells.push_back(StringRef(toOneLine(*cell)).trim().str());
  } while (text.consume_front(StringRef(&separator, 1)));
  text.consume_front("\n");
  return cells;
}

static bool needsGuard(StringRef path) {
  return !path.empty() && StringRef("=+-@\"' ").contains(path[0]);
}

std::string stats::toPathCell(StringRef path) {
  std::string line = toOneLine(path);
  return needsGuard(line) ? "./" + line : line;
}

std::string stats::fromPathCell(StringRef cell) {
  StringRef path = cell;
  bool isGuarded =
      (path.consume_front("./") || path.consume_front("'")) && needsGuard(path);
  return (isGuarded ? path : cell).trim().str();
}
