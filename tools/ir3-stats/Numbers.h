//===- Numbers.h - Numbers as spreadsheets spell them ---------------------===//
//
// Either '.' or ',' may be the decimal mark, and the other one, a space or an
// apostrophe may group thousands. Most spellings can be read in only one way.
// "1,234" cannot, so the rest of its table has to decide.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_TOOLS_IR3_STATS_NUMBERS_H
#define IR3_TOOLS_IR3_STATS_NUMBERS_H

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace ir3::stats {

/// What a cell means under each decimal mark, if it is a number that is not
/// negative.
struct Readings {
  explicit Readings(llvm::StringRef cell);

  bool isNumber() const { return withPoint || withComma; }
  bool isAmbiguous() const {
    return withPoint && withComma && withPoint != withComma;
  }

  std::optional<double> withPoint, withComma;
};

/// Whether two cells may hold the same hash. A spreadsheet takes one such as
/// 0123456789012345 for a number, and keeps only some of its digits.
bool maySpellSameHash(llvm::StringRef lhs, llvm::StringRef rhs);

} // namespace ir3::stats

#endif // IR3_TOOLS_IR3_STATS_NUMBERS_H
