//===- Table.h - A table of shader statistics, read back --------*- C++ -*-===//

#ifndef IR3_TOOLS_IR3_STATS_TABLE_H
#define IR3_TOOLS_IR3_STATS_TABLE_H

#include "Compiler/Backend.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

#include <map>
#include <string>
#include <vector>

namespace ir3::stats {

/// Text with a line of column names, one of which is `path`. Columns may come
/// in any order, and `-` stands for no value. It is written with tabs, and read
/// as a spreadsheet may have saved it.
struct Table {
  struct Row {
    std::string hash;
    std::string stage;
    llvm::StringMap<double> values;
  };

  /// The columns that hold numbers, in the file's order.
  std::vector<std::string> metrics;
  /// By path.
  std::map<std::string, Row> rows;

  static llvm::Expected<Table> read(llvm::StringRef path);
  bool hasShader(llvm::StringRef path) const;
  /// Whether it has `path` itself, or a row FILE:ENTRY of it.
  bool hasFile(llvm::StringRef path) const;
};

/// As the first back end that has this column describes it.
Column describeColumn(llvm::StringRef name);

} // namespace ir3::stats

#endif // IR3_TOOLS_IR3_STATS_TABLE_H
