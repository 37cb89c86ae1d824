//===- Lexer.h - The words and numbers of a script ------------------------===//
//
// Both dialects are lines of words, with `#` comments and `\` continuations.
// The first error is kept and the lexer skips to the end of the text, where
// every loop stops and every read gives a harmless value. So a parser states
// the grammar and checks for failure only before it follows a pointer.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_EXECUTION_AMBER_LEXER_H
#define IR3_LIB_EXECUTION_AMBER_LEXER_H

#include "Execution/Amber/DataType.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace ir3::exec::amber {

using llvm::StringRef;
using llvm::Twine;

class Lexer {
public:
  Lexer(StringRef text, StringRef fileName, unsigned firstLine = 1)
      : rest(text), fileName(fileName), line(firstLine) {}

  unsigned getLine() const { return line; }

  /// The next word of this line, or "".
  StringRef peek();
  /// What is left of this line.
  StringRef peekLine() const { return rest.substr(0, rest.find('\n')); }
  bool atLineEnd() { return peek().empty(); }
  bool atNumber();
  /// Moves to the next word on any line. False if there is none.
  bool skipBlankLines();
  /// Fails if words are left on this line.
  void endLine();
  /// Moves to the next word, and is false if that is END, which it consumes.
  bool inBlock(StringRef block);

  /// `what` says in an error what was expected.
  StringRef word(const Twine &what);
  bool accept(StringRef keyword);
  void expect(StringRef keyword);
  /// Fails, naming the next word.
  void expected(const Twine &what);
  /// The index in `names` of the next word without `prefix`, in either case.
  unsigned choose(StringRef what, llvm::ArrayRef<const char *> names,
                  StringRef prefix = "");

  Number number();
  /// Any number for a float, and an integer otherwise.
  Number value(const Scalar &scalar);
  /// A finite number.
  float real();
  uint32_t integer(StringRef what, uint32_t lowest = 0,
                   uint32_t highest = UINT32_MAX);

  /// The lines after this one, up to but without the first for which `isEnd`
  /// holds. The lexer is left at the start of that line.
  StringRef linesUntil(llvm::function_ref<bool(StringRef)> isEnd);

  void fail(const Twine &message) { failAt(line, message); }
  void failAt(unsigned atLine, const Twine &message);
  void unsupported(const Twine &message);
  /// Takes over the failure, if any, of a lexer for a part of the text.
  void adoptFailure(const Lexer &other);
  bool failed() const { return !failure.empty(); }
  llvm::Error getError() const;

private:
  void skipSpace();

  StringRef rest;
  StringRef fileName;
  unsigned line;
  std::string failure;
  bool isUnsupported = false;
};

} // namespace ir3::exec::amber

#endif // IR3_LIB_EXECUTION_AMBER_LEXER_H
