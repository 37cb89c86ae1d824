//===- Files.cpp - Read and write files as people keep them ---------------===//

#include "Support/Files.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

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

/// Writes to what cannot be replaced by renaming: a pipe, a device or a link.
static std::error_code writeInPlace(StringRef path, StringRef bytes) {
  std::error_code code;
  raw_fd_ostream os(path, code);
  return code ? code : flush(os, bytes);
}

/// llvm::writeToOutput would install signal handlers, which a library may not.
static std::error_code writeAndRename(StringRef path, StringRef bytes) {
  std::string temporary;
  int file;
  std::error_code code;
  do {
    temporary = (path + ".tmp" + Twine(sys::Process::GetRandomNumber())).str();
    code = sys::fs::openFileForWrite(temporary, file, sys::fs::CD_CreateNew);
  } while (code == std::errc::file_exists);
  if (code)
    return code;

  raw_fd_ostream os(file, /*shouldClose=*/true);
  code = flush(os, bytes);
  if (!code)
    code = sys::fs::rename(temporary, path);
  if (code)
    std::ignore = sys::fs::remove(temporary);
  return code;
}

Error ir3::writeFile(StringRef path, StringRef bytes) {
  sys::fs::file_status status;
  bool isSpecial = !sys::fs::status(path, status, /*follow=*/false) &&
                   !sys::fs::is_regular_file(status);
  if (std::error_code code = path == "-" || isSpecial
                                 ? writeInPlace(path, bytes)
                                 : writeAndRename(path, bytes))
    return createStringError("cannot write '" + path + "': " + code.message());
  return Error::success();
}
