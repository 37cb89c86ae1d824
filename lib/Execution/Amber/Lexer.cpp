//===- Lexer.cpp - The words and numbers of a script ----------------------===//

#include "Lexer.h"

#include "Support/Unsupported.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

using namespace ir3::exec::amber;

constexpr llvm::StringLiteral blanks = " \t\r\v\f";
/// Each of these is a word by itself.
constexpr llvm::StringLiteral punctuation = "(),%:|";

void Lexer::skipSpace() {
  while (true) {
    rest = rest.ltrim(blanks);
    if (rest.starts_with('#'))
      rest = rest.substr(rest.find('\n'));
    if (!rest.starts_with('\\'))
      return;
    StringRef after = rest.drop_front().ltrim(blanks);
    if (!after.consume_front("\n"))
      return;
    rest = after;
    ++line;
  }
}

StringRef Lexer::peek() {
  skipSpace();
  if (!rest.empty() && punctuation.contains(rest.front()))
    return rest.take_front();
  if (rest.starts_with('"'))
    if (size_t close = peekLine().find('"', 1); close != StringRef::npos)
      return rest.take_front(close + 1);
  // Names may hold what would end a number.
  bool isNumber = !rest.empty() && !llvm::isAlpha(rest.front());
  return rest.take_until([&](char c) {
    return llvm::isSpace(c) || c == '(' || c == ')' || c == ',' || c == '|' ||
           (isNumber && (c == '#' || punctuation.contains(c)));
  });
}

bool Lexer::skipBlankLines() {
  for (skipSpace(); rest.consume_front("\n"); skipSpace())
    ++line;
  return !rest.empty();
}

void Lexer::endLine() {
  if (!atLineEnd())
    expected("the end of the line");
}

bool Lexer::inBlock(StringRef block) {
  unsigned lastLine = line;
  if (skipBlankLines())
    return !accept("END");
  failAt(lastLine, "the file ends before the END of " + block);
  return false;
}

StringRef Lexer::word(const Twine &what) {
  StringRef next = peek();
  if (next.empty())
    expected(what);
  else
    rest = rest.drop_front(next.size());
  return next.trim('"');
}

bool Lexer::accept(StringRef keyword) {
  return peek() == keyword && rest.consume_front(keyword);
}

void Lexer::expect(StringRef keyword) {
  if (!accept(keyword))
    expected("'" + keyword + "'");
}

void Lexer::expected(const Twine &what) {
  constexpr size_t longestQuote = 40;
  StringRef found = peek();
  if (found.empty())
    return fail("expected " + what + " before the end of the line");
  std::string quote;
  llvm::raw_string_ostream os(quote);
  llvm::printEscapedString(found.take_front(longestQuote), os);
  fail("expected " + what + ", found '" + quote + "'");
}

unsigned Lexer::choose(StringRef what, llvm::ArrayRef<const char *> names,
                       StringRef prefix) {
  StringRef next = peek();
  next.consume_front(prefix);
  for (auto [index, name] : llvm::enumerate(names)) {
    if (next.equals_insensitive(name)) {
      word(what);
      return index;
    }
  }
  expected(what + " (" + llvm::join(names, ", ") + ")");
  return 0;
}

static std::optional<Number> parseNumber(StringRef text) {
  StringRef digits = text;
  bool negative = digits.consume_front("-");
  if (!negative)
    digits.consume_front("+");
  unsigned radix = digits.consume_front_insensitive("0x") ? 16 : 10;
  if (uint64_t magnitude; !digits.getAsInteger(radix, magnitude)) {
    // As an integer, "-0" has no sign to give to a float.
    bool negate = negative && magnitude != 0;
    return Number{negate ? -double(magnitude) : double(magnitude),
                  negate ? -magnitude : magnitude, true};
  }
  if (double real; !text.empty() && llvm::to_float(text, real))
    return Number{real};
  return std::nullopt;
}

bool Lexer::atNumber() { return parseNumber(peek()).has_value(); }

Number Lexer::number() {
  std::optional<Number> parsed = parseNumber(peek());
  if (!parsed) {
    expected("a number");
    return {};
  }
  word("a number");
  return *parsed;
}

Number Lexer::value(const Scalar &scalar) {
  if (scalar.kind != Scalar::Float &&
      !parseNumber(peek()).value_or(Number()).isInteger)
    expected("an integer");
  return number();
}

float Lexer::real() {
  if (!std::isfinite(float(parseNumber(peek()).value_or(Number()).real)))
    expected("a finite number");
  return number().real;
}

uint32_t Lexer::integer(StringRef what, uint32_t lowest, uint32_t highest) {
  Number parsed = parseNumber(peek()).value_or(Number());
  if (!parsed.isInteger || parsed.real < lowest || parsed.real > highest) {
    expected(what + " from " + Twine(lowest) + " to " + Twine(highest));
    return lowest;
  }
  return number().integer;
}

StringRef Lexer::linesUntil(llvm::function_ref<bool(StringRef)> isEnd) {
  auto dropLine = [&] {
    rest = rest.substr(rest.find('\n')).substr(1);
    ++line;
  };
  dropLine();
  StringRef start = rest;
  while (!rest.empty() && !isEnd(peekLine()))
    dropLine();
  return start.drop_back(rest.size());
}

void Lexer::failAt(unsigned atLine, const Twine &message) {
  if (!failed())
    failure = (fileName + ":" + Twine(atLine) + ": " + message).str();
  rest = "";
}

void Lexer::unsupported(const Twine &message) {
  isUnsupported |= !failed();
  fail(message);
}

void Lexer::adoptFailure(const Lexer &other) {
  if (failed() || !other.failed())
    return;
  failure = other.failure;
  isUnsupported = other.isUnsupported;
  rest = "";
}

llvm::Error Lexer::getError() const {
  if (!failed())
    return llvm::Error::success();
  return isUnsupported ? ir3::unsupported(failure)
                       : llvm::createStringError(failure);
}
