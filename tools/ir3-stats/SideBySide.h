//===- SideBySide.h - Two compiles of single shaders ------------*- C++ -*-===//

#ifndef IR3_TOOLS_IR3_STATS_SIDEBYSIDE_H
#define IR3_TOOLS_IR3_STATS_SIDEBYSIDE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace ir3::stats {

/// Pairs the rows of two tables from `measure` in order. The tables may be for
/// GPUs with different columns. `flags` are those that only the second had.
llvm::Expected<std::string> printSideBySide(llvm::StringRef before,
                                            llvm::StringRef after,
                                            llvm::StringRef flags);

} // namespace ir3::stats

#endif // IR3_TOOLS_IR3_STATS_SIDEBYSIDE_H
