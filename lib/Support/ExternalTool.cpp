//===- ExternalTool.cpp - Run a program that translates a source ----------===//

#include "ExternalTool.h"

#include "ModuleWords.h"

#include "Support/Files.h"
#include "Support/Hash.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace ir3;

static constexpr unsigned toolTimeLimitSeconds = 120;

/// "FILE:LINE: text" if `message` is about a line, with the user's file.
static std::optional<std::string> locate(const ExternalTool &tool,
                                         StringRef message,
                                         const ShaderSource &source) {
  SmallVector<StringRef> groups;
  unsigned number;
  if (tool.locatedError.empty() ||
      !Regex(tool.locatedError).match(message, &groups) ||
      !to_integer(groups[2], number))
    return std::nullopt;
  StringRef file = groups[1];
  if (all_of(file, isDigit) ||
      is_contained({"stdin", "<stdin>", "/dev/stdin"}, file)) {
    file = source.fileName;
    number += source.firstLine - 1;
  }
  return (file + ":" + Twine(number) + ": " + groups[3].trim()).str();
}

/// Turns what a failed tool printed into one message, with a line for each of
/// its errors.
static Error explainFailure(const ExternalTool &tool, StringRef log,
                            const ShaderSource &source) {
  auto isError = [](StringRef line) {
    return line.contains_insensitive("error: ");
  };
  SmallVector<StringRef> all = to_vector(split(log, '\n'));
  SmallVector<std::string> errors;
  for (auto [index, line] : enumerate(all)) {
    // These only count the errors before them.
    if (!isError(line) ||
        (!errors.empty() && (line.contains("compilation terminated") ||
                             line.contains("No code generated") ||
                             line.contains("Missing entry point"))))
      continue;
    std::string &error = errors.emplace_back(line.trim());
    // A colon announces a list, with an item to a line.
    if (error.ends_with(':'))
      error += " " + join(ArrayRef(all).drop_front(index + 1).take_until(
                              [&](StringRef item) {
                                return isError(item) || item.trim().empty();
                              }),
                          ", ");
  }
  if (errors.empty())
    errors.emplace_back(log.trim());

  for (std::string &error : errors) {
    StringRef reason = error;
    if (std::optional<std::string> located = locate(tool, error, source)) {
      error = *located;
    } else if (reason.consume_front((tool.name + ": error: ").str())) {
      error = reason.str();
    } else {
      reason.consume_front_insensitive("error: ");
      error = (source.fileName + ": " + tool.name + " failed: " + reason).str();
    }
  }
  return createStringError(join(errors, "\n"));
}

/// The tools do not notice when a write fails, so ask whether one more would.
static std::error_code checkRoomAfter(StringRef path) {
  std::error_code code;
  raw_fd_ostream os(path, code, sys::fs::OF_Append);
  if (code)
    return code;
  os << '\n';
  os.close();
  code = os.error();
  os.clear_error();
  return code;
}

/// Runs `program`, and returns the file that it writes.
static Expected<std::string> execute(const ToolCommand &command,
                                     StringRef program) {
  const auto &[tool, flags, input, source, includes] = command;
  enum { In, Out, Log, NumFiles };
  SmallString<64> paths[NumFiles];
  FileRemover removers[NumFiles];
  for (auto [path, remover] : zip_equal(paths, removers)) {
    if (std::error_code code = sys::fs::createTemporaryFile("ir3", "", path))
      return createStringError("cannot create a temporary file: " +
                               code.message());
    remover.setFile(path);
  }
  if (Error error = writeFile(paths[In], input))
    return error;

  SmallVector<StringRef> arguments = {tool.name, tool.outputFlag, paths[Out]};
  append_range(arguments, flags);
  std::string failure;
  int status =
      sys::ExecuteAndWait(program, arguments, std::nullopt,
                          {paths[In].str(), paths[Log].str(), paths[Log].str()},
                          toolTimeLimitSeconds, /*MemoryLimit=*/0, &failure);
  StringRef resultPath = paths[status == 0 ? Out : Log];
  Expected<std::string> result = readScratchFile(resultPath);
  if (!result)
    return result;
  if (std::error_code code = checkRoomAfter(resultPath))
    return createStringError(
        source.fileName + ": " + tool.name + " cannot write its output in '" +
        sys::path::parent_path(resultPath) + "': " + code.message());
  if (status == 0)
    return result;
  std::string log = normalizeText(*result) + failure;
  return explainFailure(tool, includes ? includes->restoreNames(log) : log,
                        source);
}

Expected<std::string> ir3::runTool(const ToolCommand &command,
                                   const FrontEndOptions &options) {
  const ExternalTool &tool = command.tool;
  StringRef folder = tool.folder;
  ErrorOr<std::string> program = sys::findProgramByName(
      tool.name, ArrayRef(&folder, folder.empty() ? 0 : 1));
  sys::fs::file_status status;
  if (!program || sys::fs::status(*program, status))
    return createStringError(command.source.fileName + ": " + tool.name +
                             " was not found; install " + tool.package);
  // The key would not cover an included file.
  if (options.cacheDirectory.empty() || command.includes)
    return execute(command, *program);

  std::string version = itostr(sys::toTimeT(status.getLastModificationTime()));
  SmallVector<StringRef> parts = {*program, version, command.input};
  append_range(parts, command.flags);
  std::string key = getCacheKey(parts);
  DiskCache cache(options.cacheDirectory, options.cacheMaxBytes);
  if (std::optional<std::string> cached = cache.lookup(key);
      cached && isWhole(*cached))
    return std::move(*cached);

  Expected<std::string> module = execute(command, *program);
  if (module && isWhole(*module))
    cache.store(key, *module);
  return module;
}

std::string ir3::getFolder(const ShaderSource &source) {
  StringRef folder = sys::path::parent_path(source.fileName);
  return folder.empty() ? "." : folder.str();
}
