//===- Includes.cpp - Clean copies of what GLSL includes ------------------===//

#include "Includes.h"

#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace ir3;

/// Of files and folders. Links that lead back to a folder make it endless.
static constexpr size_t maxPaths = 4096;

static std::string replaceAll(StringRef text, StringRef from, StringRef to) {
  return join(split(text, from), to);
}

static std::string withoutDots(StringRef path) {
  SmallString<128> plain(path);
  sys::path::remove_dots(plain, /*remove_dot_dot=*/true);
  return plain.str().str();
}

/// `text` with each `#include <NAME>` as `#include "PATH"`.
static std::string quoteNames(StringRef text,
                              function_ref<std::string(StringRef)> getPath) {
  SmallVector<std::string> lines;
  for (StringRef line : split(text, '\n')) {
    StringRef rest = line.ltrim();
    auto consume = [&](StringRef token) {
      rest = rest.ltrim();
      return rest.consume_front(token);
    };
    if (!consume("#") || !consume("include") || !consume("<") ||
        !rest.contains('>')) {
      lines.emplace_back(line);
      continue;
    }
    auto [name, after] = rest.split('>');
    lines.push_back(("#include \"" + getPath(name) + "\"" + after).str());
  }
  return join(lines, "\n");
}

/// Adds each quoted name that follows the word `include`. One in a comment or
/// in a skipped branch costs only a needless copy.
static void findNames(StringRef text, std::vector<std::string> &names) {
  std::string joined =
      quoteNames(replaceAll(text, "\\\n", ""), std::mem_fn(&StringRef::str));
  for (StringRef line : split(joined, '\n')) {
    StringRef quoted = line.split("include").second.split('"').second;
    std::string name = replaceAll(quoted.split('"').first, "\\", "/");
    if (!name.empty() && names.size() < maxPaths && !is_contained(names, name))
      names.push_back(std::move(name));
  }
}

bool IncludeTree::isNeededFor(StringRef text) {
  std::vector<std::string> names;
  findNames(text, names);
  return !names.empty();
}

IncludeTree::~IncludeTree() {
  if (!root.empty())
    std::ignore = sys::fs::remove_directories(root);
}

Error IncludeTree::store(StringRef path, StringRef text) {
  if (std::error_code code =
          sys::fs::create_directories(sys::path::parent_path(path)))
    return createFileError(root, code);
  findNames(text, names);
  texts[withoutDots(path)] = text;
  return writeFile(path, quoteNames(text, [&](StringRef name) {
                     return findInSearchPath(name);
                   }));
}

/// The path from the root to the copy of what `<name>` means: it is not looked
/// for beside the file that includes it, unless it is nowhere else.
std::string IncludeTree::findInSearchPath(StringRef name) const {
  std::string tail = "/" + replaceAll(name, "\\", "/");
  for (const Folder &folder : ArrayRef(folders).slice(1, numGiven - 1))
    if (sys::fs::is_regular_file(folder.original + tail))
      return folder.copy.substr(root.size() + 1) + tail;
  return name.str();
}

Error IncludeTree::copy(Folder folder, StringRef name) {
  std::string original = folder.original + "/" + name.str();
  std::string copy = folder.copy + "/" + name.str();
  if (!sys::fs::is_regular_file(original))
    return Error::success();
  // A name that climbs past the top of the file system would leave the tree.
  SmallString<128> way(folder.copy);
  for (StringRef part : split(name, '/')) {
    sys::path::append(way, part);
    if (!withoutDots(way).starts_with(root + "/"))
      return Error::success();
  }

  Expected<std::string> text = readText(original);
  if (!text)
    return text.takeError();
  if (!paths.insert(withoutDots(copy)).second && read(copy) != *text)
    return createStringError("cannot tell '" + original +
                             "' from another included file, since '..' "
                             "follows a symbolic link");
  if (paths.size() > maxPaths)
    return createStringError("more than the limit of " + Twine(maxPaths) +
                             " included files and folders");
  if (StringRef parent = sys::path::parent_path(copy);
      paths.insert(withoutDots(parent)).second)
    folders.push_back({sys::path::parent_path(original).str(), parent.str()});
  return store(copy, *text);
}

Error IncludeTree::build(StringRef text, ArrayRef<std::string> given) {
  SmallString<128> path;
  if (std::error_code code = sys::fs::createUniqueDirectory("ir3", path))
    return createStringError("cannot create a temporary folder: " +
                             code.message());
  if (std::error_code code = sys::fs::make_absolute(path))
    return createFileError(path, code);
  root = withoutDots(path);

  // Each copy is as deep as its folder, so that ".." means the same.
  arguments.emplace_back();
  for (auto [index, folder] : enumerate(given)) {
    if (sys::fs::real_path(folder, path))
      path.clear();
    // An older glslang damages a name that is not ASCII.
    std::ranges::replace_if(path, [](char c) { return !isASCII(c); }, '_');
    folders.push_back(
        {folder, withoutDots((root + "/" + Twine(index) + path).str())});
    if (std::error_code code = sys::fs::create_directories(folders.back().copy))
      return createFileError(root, code);
    paths.insert(folders.back().copy);
    arguments.push_back("-I" + folders.back().copy);
  }
  numGiven = folders.size();
  arguments.push_back("-I" + root);
  arguments[0] = folders[0].copy + "/.ir3-source";
  if (Error error = store(arguments[0], text))
    return error;

  // A copy may add to both lists.
  std::vector<size_t> namesTried;
  for (bool isDone = false; !std::exchange(isDone, true);) {
    for (size_t index = 0; index < folders.size(); ++index) {
      namesTried.resize(folders.size());
      for (; namesTried[index] < names.size(); isDone = false)
        if (Error error =
                copy(folders[index], std::string(names[namesTried[index]++])))
          return error;
    }
  }
  return Error::success();
}

std::string IncludeTree::restoreNames(StringRef text) const {
  if (arguments.empty())
    return text.str();
  std::string restored = replaceAll(text, arguments[0], "stdin");
  for (const Folder &folder : ArrayRef(folders).take_front(numGiven))
    restored = replaceAll(restored, folder.copy + "/", folder.original + "/");
  return restored;
}

std::optional<std::string> IncludeTree::read(StringRef path) const {
  auto found = texts.find(withoutDots(path));
  if (found == texts.end())
    return std::nullopt;
  return found->second;
}
