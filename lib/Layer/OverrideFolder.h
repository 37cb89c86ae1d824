//===- OverrideFolder.h - Where Turnip finds our files ----------*- C++ -*-===//
//
// Turnip reads the folder's path once, and then looks there at every compile.
// The path is therefore that of a file descriptor, under /proc/self/fd. It
// leads to a new private folder while a file is offered, and otherwise to one
// that has been removed, in which nobody can create anything.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_LAYER_OVERRIDEFOLDER_H
#define IR3_LIB_LAYER_OVERRIDEFOLDER_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <mutex>
#include <sys/stat.h>

namespace ir3::layer {

class OverrideFolder {
public:
  /// The one folder of the process.
  static OverrideFolder &get();

  /// Runs `action`, which creates a device, with Turnip's variable set. After
  /// an error it has not run.
  llvm::Error announce(llvm::function_ref<void()> action);

  /// Runs `action` while `text` is the file for the code of `hash`, or while
  /// there is no file if `hash` is empty. Only one action runs at a time, since
  /// carriers share hashes and Turnip's parser is not safe under threads.
  llvm::Error offer(llvm::StringRef hash, llvm::StringRef text,
                    llvm::function_ref<void()> action);

private:
  /// Makes `descriptor` lead to a new folder, and gives its path.
  llvm::Expected<std::string> renew();

  std::mutex mutex;
  int descriptor = -1;
  struct stat identity = {};
};

} // namespace ir3::layer

#endif // IR3_LIB_LAYER_OVERRIDEFOLDER_H
