//===- Includes.h - Clean copies of what GLSL includes --------------------===//
//
// glslang opens included files itself, and refuses a byte-order mark. So it is
// shown a temporary tree of normalized copies instead of the user's folders.
// Which file an `#include` means is still glslang's decision: each name that
// may be included is copied from each folder that may be searched. It
// knows no `#include <NAME>`, so the copies name such a file by its path.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_SUPPORT_INCLUDES_H
#define IR3_LIB_SUPPORT_INCLUDES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace ir3 {

class IncludeTree {
public:
  IncludeTree() = default;
  IncludeTree(const IncludeTree &) = delete;
  ~IncludeTree();

  /// Whether `text` may include a file.
  static bool isNeededFor(llvm::StringRef text);

  /// Copies `text` and what it may include. `folders` are searched in order,
  /// and the first is the one that holds `text`.
  llvm::Error build(llvm::StringRef text, llvm::ArrayRef<std::string> folders);

  /// glslang's arguments: the copy of the text, and the folders to search.
  llvm::ArrayRef<std::string> getArguments() const { return arguments; }

  /// `text` with the user's paths for those of the copies. The source itself
  /// becomes "stdin".
  std::string restoreNames(llvm::StringRef text) const;

  /// The user's text for the copy at `path`, if that is one.
  std::optional<std::string> read(llvm::StringRef path) const;

private:
  struct Folder {
    std::string original, copy;
  };

  llvm::Error copy(Folder folder, llvm::StringRef name);
  llvm::Error store(llvm::StringRef path, llvm::StringRef text);
  std::string findInSearchPath(llvm::StringRef name) const;

  std::string root;
  std::vector<std::string> arguments;
  /// The user's folders, and then those in which a file was found.
  std::vector<Folder> folders;
  size_t numGiven = 0;
  std::vector<std::string> names;
  /// Of folders and files in the tree, without dots.
  llvm::StringSet<> paths;
  /// The user's text for each of those files.
  llvm::StringMap<std::string> texts;
};

} // namespace ir3

#endif // IR3_LIB_SUPPORT_INCLUDES_H
