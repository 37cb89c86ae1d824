//===- OverrideFolder.cpp - Where Turnip finds our files ------------------===//

#include "OverrideFolder.h"

#include "Settings.h"
#include "Support/Files.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"

#include <cstdlib>
#include <fcntl.h>
#include <unistd.h>

using namespace llvm;
using namespace ir3::layer;

OverrideFolder &OverrideFolder::get() {
  static OverrideFolder &folder = *new OverrideFolder;
  return folder;
}

Expected<std::string> OverrideFolder::renew() {
  struct stat now;
  if (descriptor >= 0 &&
      (fstat(descriptor, &now) || now.st_dev != identity.st_dev ||
       now.st_ino != identity.st_ino))
    return createStringError("the application has closed the layer's folder");

  SmallString<128> path;
  sys::path::system_temp_directory(/*erasedOnReboot=*/true, path);
  path += "/ir3-layer-XXXXXX";
  std::string name(path);
  if (!mkdtemp(name.data()))
    return createFileError(path, errnoAsErrorCode());
  int opened = open(name.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  bool works = opened >= 0 && !fstat(opened, &now) &&
               (descriptor < 0 || dup3(opened, descriptor, O_CLOEXEC) >= 0);
  std::error_code code = errnoAsErrorCode();
  if (works && descriptor < 0)
    descriptor = opened;
  else if (opened >= 0)
    close(opened);
  if (!works) {
    rmdir(name.c_str());
    return createFileError(name, code);
  }
  identity = now;
  return name;
}

Error OverrideFolder::announce(function_ref<void()> action) {
  constexpr char variable[] = "IR3_SHADER_OVERRIDE_PATH";
  std::lock_guard lock(mutex);
  if (getVariable(variable))
    return createStringError(Twine(variable) + " is already set");
  Expected<std::string> folder = renew();
  if (!folder)
    return folder.takeError();
  rmdir(folder->c_str());

  // Neither the application nor its children should see it afterwards.
  setenv(variable, ("/proc/self/fd/" + std::to_string(descriptor)).c_str(), 1);
  action();
  unsetenv(variable);
  return Error::success();
}

Error OverrideFolder::offer(StringRef hash, StringRef text,
                            function_ref<void()> action) {
  std::lock_guard lock(mutex);
  if (hash.empty()) {
    action();
    return Error::success();
  }
  Expected<std::string> folder = renew();
  if (!folder)
    return folder.takeError();
  std::string path = (*folder + "/" + hash + ".asm").str();
  scope_exit remove([&] {
    unlink(path.c_str());
    rmdir(folder->c_str());
  });
  // The file appears whole or not at all, even on a full disk.
  if (Error error = ir3::writeFile(path, text))
    return error;
  action();
  return Error::success();
}
