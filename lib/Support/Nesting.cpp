//===- Nesting.cpp - Refuse input that is nested too deeply ---------------===//

#include "Support/Nesting.h"

#include "BytecodeNesting.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;
using namespace ir3;

/// Moves past the rest of a string whose opening quote has been taken. No
/// string spans lines.
static void skipString(StringRef &rest) {
  while (!rest.empty() && rest[0] != '\n' && !rest.consume_front("\""))
    rest = rest.substr(rest[0] == '\\' ? 2 : 1);
}

/// The place of the character before `rest`.
static ExcessNesting locate(StringRef text, StringRef rest) {
  StringRef before = text.drop_back(rest.size());
  return {unsigned(before.count('\n') + 1),
          unsigned(before.size() - (before.rfind('\n') + 1))};
}

static std::string describeLimit(unsigned limit) {
  return "nesting is deeper than the limit of " + utostr(limit) + " levels";
}

Expected<json::Value> ir3::parseJSON(StringRef text) {
  text.consume_front("\xEF\xBB\xBF");
  unsigned depth = 0;
  for (StringRef rest = text; !rest.empty();) {
    char c = rest[0];
    rest = rest.drop_front();
    if (c == '"')
      skipString(rest);
    else if ((c == ']' || c == '}') && depth)
      --depth;
    else if ((c == '[' || c == '{') && ++depth > maxJSONNesting)
      return createStringError("line " + Twine(locate(text, rest).line) + ": " +
                               describeLimit(maxJSONNesting));
  }
  return json::parse(text);
}

namespace {
/// Counts open brackets, and the two kinds of nesting that need none: an alias
/// is as deep as its definition, and an affine expression as its operators.
class TextScanner {
public:
  explicit TextScanner(StringRef text) : rest(text) {}

  /// The greatest depth. Stops at the first that is past the limit.
  unsigned measure();
  StringRef getRest() const { return rest; }

private:
  void step();
  void readAlias(const char *start);
  void readWord(StringRef word);
  void close(char opener);
  void reach(unsigned extra);
  void skipBlanks();

  StringRef rest;
  SmallString<64> open;
  unsigned deepest = 0;
  StringMap<unsigned> aliases;
  /// The depth of the alias that is being defined.
  unsigned *definition = nullptr;
  /// The depth at which an affine map or set began, and its operators so far.
  std::optional<size_t> affineStart;
  unsigned operators = 0;
};
} // namespace

void TextScanner::reach(unsigned extra) {
  unsigned depth = open.size() + operators + extra;
  deepest = std::max(deepest, depth);
  if (definition)
    *definition = std::max(*definition, depth);
}

void TextScanner::close(char opener) {
  // '<' and '>' are also comparisons, which pair with nothing.
  while (opener != '<' && open.ends_with("<"))
    open.pop_back();
  if (!open.empty() && open.back() == opener)
    open.pop_back();
  if (affineStart && open.size() <= *affineStart) {
    affineStart.reset();
    operators = 0;
  }
}

void TextScanner::skipBlanks() {
  while ((rest = rest.ltrim()).starts_with("//"))
    rest = rest.substr(rest.find_first_of("\n\r"));
}

void TextScanner::readAlias(const char *start) {
  rest = rest.drop_while(
      [](char c) { return isAlnum(c) || StringRef("_$.-").contains(c); });
  StringRef name(start, rest.data() - start);
  StringRef after = rest;
  skipBlanks();
  if (open.empty() && rest.starts_with("="))
    definition = &(aliases[name] = 0);
  else if (auto found = aliases.find(name); found != aliases.end())
    reach(found->second);
  rest = after;
}

void TextScanner::readWord(StringRef word) {
  if (affineStart)
    operators += word == "mod" || word == "floordiv" || word == "ceildiv";
  else if (word == "affine_map" || word == "affine_set")
    affineStart = open.size();
  else if (open.empty() && (word == "module" || word.contains('.')))
    definition = nullptr;
}

void TextScanner::step() {
  const char *start = rest.data();
  char c = rest[0];
  if (rest.consume_front("->"))
    return;
  rest = rest.drop_front();
  if (c == '"') {
    skipString(rest);
  } else if (c == '#' || c == '!') {
    readAlias(start);
  } else if (isAlpha(c) || c == '_') {
    rest = rest.drop_while(
        [](char c) { return isAlnum(c) || c == '_' || c == '.' || c == '$'; });
    readWord(StringRef(start, rest.data() - start));
  } else if (StringRef("([{<").contains(c)) {
    open.push_back(c);
  } else if (size_t kind = StringRef(")]}>").find(c); kind != StringRef::npos) {
    close("([{<"[kind]);
  } else if (affineStart) {
    operators = c == ',' ? 0 : operators + StringRef("+-*").contains(c);
  }
  reach(0);
}

unsigned TextScanner::measure() {
  while (deepest <= maxMLIRNesting && (skipBlanks(), !rest.empty()))
    step();
  return deepest;
}

std::string ExcessNesting::getMessage() {
  return describeLimit(maxMLIRNesting);
}

std::optional<ExcessNesting> ir3::findExcessNesting(StringRef mlir) {
  if (mlir.starts_with("ML\xEFR")) {
    if (isBytecodeTooDeep(
            mlir, [](StringRef text) { return TextScanner(text).measure(); }))
      return ExcessNesting();
  } else if (TextScanner scanner(mlir); scanner.measure() > maxMLIRNesting) {
    return locate(mlir, scanner.getRest());
  }
  return std::nullopt;
}

Error ir3::checkNesting(StringRef mlir, StringRef name) {
  std::optional<ExcessNesting> excess = findExcessNesting(mlir);
  if (!excess)
    return Error::success();
  std::string place = name.str();
  if (excess->line)
    place += ":" + utostr(excess->line) + ":" + utostr(excess->column);
  return createStringError(place + ": " + excess->getMessage());
}
