//===- Files.h - Read and write files as people keep them -------*- C++ -*-===//
//
// Editors add byte-order marks and carriage returns. They are removed here, so
// that no parser has to know of them. The path "-" is standard input or output.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_SUPPORT_FILES_H
#define IR3_SUPPORT_FILES_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace ir3 {

/// The most bytes that `readFile` returns.
inline constexpr size_t maxFileSize = size_t(256) << 20;

/// Returns the bytes of a file. The error names the path.
llvm::Expected<std::string> readFile(llvm::StringRef path);

/// Returns `bytes` as UTF-8 without a byte-order mark, each line ending in one
/// line feed. UTF-16 is recognized by its mark.
std::string normalizeText(llvm::StringRef bytes);

/// `readFile`, then `normalizeText`.
llvm::Expected<std::string> readText(llvm::StringRef path);

/// Replaces a file with `bytes`, wholly or not at all. The file keeps its mode,
/// and a symbolic link still leads to it.
llvm::Error writeFile(llvm::StringRef path, llvm::StringRef bytes);

/// From now on, `writeFile` refuses to replace an input of this process, under
/// any name. This is for programs: a library's caller may well rewrite a file.
void protectInputs();

/// Counts `path` as an input. `readFile` does so by itself.
void noteInput(llvm::StringRef path);

/// `readFile` for a temporary file or a cache entry, which is not an input.
llvm::Expected<std::string> readScratchFile(llvm::StringRef path);

/// `text` with a space for each control character, so that it can neither end
/// a comment or a cell nor command a terminal.
std::string toOneLine(llvm::StringRef text);

/// What messages call `path`.
inline llvm::StringRef getDisplayName(llvm::StringRef path) {
  return path == "-" ? "<stdin>" : path;
}

} // namespace ir3

#endif // IR3_SUPPORT_FILES_H
