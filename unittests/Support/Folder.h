//===- Folder.h - A temporary folder for a test -----------------*- C++ -*-===//

#ifndef IR3_UNITTESTS_SUPPORT_FOLDER_H
#define IR3_UNITTESTS_SUPPORT_FOLDER_H

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"

#include <vector>

namespace ir3::testing {

class Folder {
public:
  Folder() {
    llvm::cantFail(llvm::errorCodeToError(
        llvm::sys::fs::createUniqueDirectory("ir3-test", path)));
  }
  Folder(const Folder &) = delete;
  ~Folder() { std::ignore = llvm::sys::fs::remove_directories(path); }

  std::string getPath() const { return path.str().str(); }

  std::vector<std::string> getFiles() const {
    std::vector<std::string> files;
    std::error_code code;
    for (llvm::sys::fs::directory_iterator entry(path, code), end; entry != end;
         entry.increment(code))
      files.push_back(entry->path());
    return files;
  }

private:
  llvm::SmallString<64> path;
};

} // namespace ir3::testing

#endif // IR3_UNITTESTS_SUPPORT_FOLDER_H
