//===- Files.cpp - Read and write files as people keep them ---------------===//

#include "Support/Files.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"

#include <filesystem>
#include <mutex>
#include <set>

using namespace llvm;

namespace {
/// The regular files that this process has read, if it protects them.
class Inputs {
public:
  static Inputs &get() {
    static Inputs inputs;
    return inputs;
  }

  void protect() { isProtecting = true; }
  void add(StringRef path) {
    sys::fs::file_status status;
    if (!isProtecting ||
        sys::fs::status(path == "-" ? "/dev/stdin" : path, status) ||
        !sys::fs::is_regular_file(status))
      return;
    std::lock_guard lock(mutex);
    files.insert(status.getUniqueID());
  }
  bool contains(StringRef path) {
    sys::fs::UniqueID file;
    std::lock_guard lock(mutex);
    return isProtecting && !sys::fs::getUniqueID(path, file) &&
           files.contains(file);
  }

private:
  bool isProtecting = false;
  std::mutex mutex;
  std::set<sys::fs::UniqueID> files;
};
} // namespace

void ir3::protectInputs() { Inputs::get().protect(); }
void ir3::noteInput(StringRef path) { Inputs::get().add(path); }

/// Reads in pieces, since a pipe or a device has no size to check beforehand.
static Expected<std::string> readToEnd(sys::fs::file_t file) {
  std::string bytes;
  char piece[sys::fs::DefaultReadChunkSize];
  while (bytes.size() <= ir3::maxFileSize) {
    Expected<size_t> size = sys::fs::readNativeFile(file, piece);
    if (!size)
      return size.takeError();
    if (*size == 0)
      return bytes;
    bytes.append(piece, *size);
  }
  return createStringError("larger than the limit of %zu MiB",
                           ir3::maxFileSize >> 20);
}

static Expected<std::string> openAndRead(StringRef path) {
  if (path == "-")
    return readToEnd(sys::fs::getStdinHandle());
  Expected<sys::fs::file_t> file = sys::fs::openNativeFileForRead(path);
  if (!file)
    return file.takeError();
  scope_exit close([&] { sys::fs::closeFile(*file); });
  return readToEnd(*file);
}

Expected<std::string> ir3::readFile(StringRef path) {
  noteInput(path);
  return readScratchFile(path);
}

Expected<std::string> ir3::readScratchFile(StringRef path) {
  Expected<std::string> bytes = openAndRead(path);
  if (!bytes)
    return createStringError("cannot read '" + getDisplayName(path) +
                             "': " + toString(bytes.takeError()));
  return bytes;
}

std::string ir3::normalizeText(StringRef bytes) {
  std::string converted;
  ArrayRef<char> units(bytes.data(), bytes.size());
  if (hasUTF16ByteOrderMark(units) &&
      convertUTF16ToUTF8String(units, converted))
    bytes = converted;
  bytes.consume_front("\xEF\xBB\xBF");

  std::string text;
  text.reserve(bytes.size() + 1);
  while (!bytes.empty()) {
    auto [line, rest] = bytes.split('\r');
    text += line;
    if (line.size() < bytes.size() && !rest.starts_with("\n"))
      text += '\n';
    bytes = rest;
  }
  if (!text.empty() && text.back() != '\n')
    text += '\n';
  return text;
}

std::string ir3::toOneLine(StringRef text) {
  std::string line = text.str();
  for (char &c : line)
    c = isASCII(c) && !isPrint(c) ? ' ' : c;
  return line;
}

Expected<std::string> ir3::readText(StringRef path) {
  Expected<std::string> bytes = readFile(path);
  if (!bytes)
    return bytes.takeError();
  return normalizeText(*bytes);
}

static std::error_code flush(raw_fd_ostream &os, StringRef bytes) {
  os << bytes;
  os.flush();
  std::error_code code = os.error();
  os.clear_error();
  return code;
}

/// Writes to what cannot be replaced by renaming: a pipe or a device.
static std::error_code writeInPlace(StringRef path, StringRef bytes) {
  std::error_code code;
  raw_fd_ostream os(path, code);
  return code ? code : flush(os, bytes);
}

/// Gives the open `file` the owner and the mode of the one that it replaces.
static std::error_code inheritAccess(int file,
                                     const sys::fs::file_status &old) {
  // Only some users may give a file away, and the others may still replace it.
  std::ignore =
      sys::fs::changeFileOwnership(file, old.getUser(), old.getGroup());
  return sys::fs::setPermissions(file, old.permissions());
}

/// llvm::writeToOutput would install signal handlers, which a library may not.
static std::error_code writeAndRename(StringRef path, StringRef bytes,
                                      const sys::fs::file_status &old) {
  bool replaces = sys::fs::exists(old);
  std::string temporary;
  int file;
  std::error_code code;
  do {
    temporary = (path + ".tmp" + Twine(sys::Process::GetRandomNumber())).str();
    code = sys::fs::openFileForWrite(temporary, file, sys::fs::CD_CreateNew,
                                     sys::fs::OF_None, replaces ? 0600 : 0666);
  } while (code == std::errc::file_exists);
  if (code)
    return code;

  raw_fd_ostream os(file, /*shouldClose=*/true);
  code = flush(os, bytes);
  if (!code && replaces)
    code = inheritAccess(file, old);
  if (!code)
    code = sys::fs::rename(temporary, path);
  if (code)
    std::ignore = sys::fs::remove(temporary);
  return code;
}

/// Follows the links at the end of `path`, to a file that need not exist yet.
/// Gives nothing for one such as /dev/stdout, which stands for an open file
/// rather than for a name.
static std::optional<std::string> findNameToReplace(StringRef path) {
  namespace fs = std::filesystem;
  fs::path name = path.str();
  std::error_code code;
  while (fs::is_symlink(name, code)) {
    fs::path folder = fs::canonical(name.parent_path() / ".", code);
    if (folder.native().starts_with("/proc/"))
      return std::nullopt;
    name = folder / fs::read_symlink(name, code);
  }
  return name.native();
}

static std::error_code write(StringRef path, StringRef bytes) {
  if (path == "-")
    return writeInPlace(path, bytes);
  sys::fs::file_status old;
  std::error_code code = sys::fs::status(path, old);
  // This covers a loop of links.
  if (code && code != std::errc::no_such_file_or_directory)
    return code;
  if (code || sys::fs::is_regular_file(old))
    if (std::optional<std::string> name = findNameToReplace(path))
      return writeAndRename(*name, bytes, old);
  return writeInPlace(path, bytes);
}

Error ir3::writeFile(StringRef path, StringRef bytes) {
  if (path != "-" && Inputs::get().contains(path))
    return createStringError("cannot write '" + path +
                             "': it is an input; choose another name");
  if (std::error_code code = write(path, bytes))
    return createStringError("cannot write '" + path + "': " + code.message());
  return Error::success();
}
