//===- Cells.h - The cells of a table in a text file ----------------------===//

#ifndef IR3_TOOLS_IR3_STATS_CELLS_H
#define IR3_TOOLS_IR3_STATS_CELLS_H

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace ir3::stats {

/// Takes one row from `text`, and gives its cells without the blanks around
/// them. They may be quoted as in RFC 4180. A quote that does not enclose a
/// whole cell is an ordinary character.
std::vector<std::string> takeRow(llvm::StringRef &text, char separator);

/// `path` as a cell that a spreadsheet keeps as text. One that would be taken
/// for a formula or a quotation gets "./" before it, and so is still a path.
std::string toPathCell(llvm::StringRef path);

/// What a cell's path is known by: the same with or without that "./", or the
/// apostrophe with which a spreadsheet marks text.
std::string fromPathCell(llvm::StringRef cell);

} // namespace ir3::stats

#endif // IR3_TOOLS_IR3_STATS_CELLS_H
