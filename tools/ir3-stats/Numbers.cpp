//===- Numbers.cpp - Numbers as spreadsheets spell them -------------------===//

#include "Numbers.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

using namespace llvm;
using namespace ir3::stats;

/// Apart from '.' and ',': spaces, with the no-break and thin ones, and
/// apostrophes.
static constexpr StringLiteral groupMarks[] = {" ",      "\u00A0", "\u202F",
                                               "\u2009", "'",      "\u2019"};

static StringRef takeDigits(StringRef &text) {
  StringRef digits = text.take_while(isDigit);
  text = text.drop_front(digits.size());
  return digits;
}

static std::optional<double> readNumber(StringRef text, StringRef decimalMark) {
  text.consume_front("+");
  std::string plain = takeDigits(text).str();
  bool mayGroup = !plain.empty() && plain.size() <= 3 && plain[0] != '0';
  auto takeMark = [&](StringRef mark) { return text.consume_front(mark); };
  // Groups have three digits. In India, all but the last have two.
  size_t groupSize = 3;
  while (mayGroup && (takeMark(decimalMark == "." ? "," : ".") ||
                      any_of(groupMarks, takeMark))) {
    StringRef group = takeDigits(text);
    groupSize = group.size();
    if (groupSize != 2 && groupSize != 3)
      return std::nullopt;
    plain += group;
  }
  if (takeMark(decimalMark))
    plain += "." + takeDigits(text).str();
  if (groupSize != 3 || none_of(plain, isDigit) ||
      !(text.empty() || text.starts_with_insensitive("e")))
    return std::nullopt;

  double value;
  if (!to_float(plain + text, value) || !std::isfinite(value))
    return std::nullopt;
  return value;
}

Readings::Readings(StringRef cell)
    : withPoint(readNumber(cell, ".")), withComma(readNumber(cell, ",")) {}

bool ir3::stats::maySpellSameHash(StringRef lhs, StringRef rhs) {
  if (lhs.empty() || rhs.empty() || lhs.equals_insensitive(rhs))
    return true;
  double values[2];
  // A spreadsheet holds 15 digits, and may show fewer before an exponent.
  size_t digits = 15;
  for (auto [cell, value] : zip_equal(std::array{lhs, rhs}, values)) {
    Readings readings(cell);
    if (!readings.isNumber())
      return false;
    value = readings.withPoint ? *readings.withPoint : *readings.withComma;
    if (size_t end = cell.find_first_of("+-"); end != StringRef::npos)
      digits =
          std::min<size_t>(digits, count_if(cell.take_front(end), isDigit));
  }
  return std::abs(values[0] - values[1]) <=
         std::max(values[0], values[1]) * std::pow(10.0, 1.0 - digits);
}
