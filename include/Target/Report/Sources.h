//===- Sources.h - The text that a shader was compiled from -----*- C++ -*-===//

#ifndef IR3_TARGET_REPORT_SOURCES_H
#define IR3_TARGET_REPORT_SOURCES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <map>
#include <string>
#include <vector>

namespace ir3::report {

/// As debug information names it, so after any `#line`.
struct SourceLine {
  std::string file;
  /// Counted from 1; 0 if unknown.
  unsigned line = 0;

  auto operator<=>(const SourceLine &) const = default;
  /// "blur.frag:12", without the folder.
  std::string str() const;
};

class Sources {
public:
  struct Row {
    std::string text;
    /// Without a line, the row is a file's name or a note.
    SourceLine where;
  };

  /// Numbers the lines of `text` as GLSL's preprocessor does.
  void add(llvm::StringRef file, llvm::StringRef text);

  llvm::ArrayRef<Row> getRows() const { return rows; }
  /// Empty if it is not known.
  llvm::StringRef getText(const SourceLine &where) const;

private:
  std::vector<Row> rows;
  std::map<SourceLine, size_t> rowOfLine;
};

/// The source text that a SPIR-V module carries. No file is opened.
Sources getEmbeddedSources(llvm::StringRef spirv);

} // namespace ir3::report

#endif // IR3_TARGET_REPORT_SOURCES_H
