//===- GLSLText.cpp - The user's text, on its way through glslang ---------===//
//
// The text that glslang puts in a module is not the user's: it has our
// additions, and older releases damage whatever is not ASCII. So each file's
// text is written there again.
//
//===----------------------------------------------------------------------===//

#include "GLSLText.h"

#include "ModuleWords.h"

#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include <map>

using namespace llvm;
using namespace ir3;

static bool hasDirective(StringRef text, StringRef name) {
  return any_of(split(text, '\n'), [&](StringRef line) {
    line = line.ltrim();
    return line.consume_front("#") && line.ltrim().starts_with(name);
  });
}

namespace {
/// Parts of the text.
struct Version {
  StringRef line, number;
  bool isES = false;
};
} // namespace

/// Only comments may come before it.
static std::optional<Version> findVersion(StringRef text) {
  for (text = text.ltrim(); text.starts_with("//") || text.starts_with("/*");)
    text =
        text.drop_front(2).split(text[1] == '/' ? "\n" : "*/").second.ltrim();
  static const Regex directive("^#[ \t]*version[ \t]+([0-9]+)([ \t]+[a-z]+)?");
  SmallVector<StringRef> groups;
  if (!directive.match(text.split('\n').first, &groups))
    return std::nullopt;
  return Version{groups[0], groups[1], groups[2].trim() == "es"};
}

bool ir3::isES(StringRef text) {
  std::optional<Version> version = findVersion(text);
  return version && version->isES;
}

std::string ir3::adaptForGlslang(StringRef text) {
  std::string adapted = text.str();
  std::optional<Version> version = findVersion(text);
  if (!version)
    return adapted;
  if (version->isES && version->number == "300")
    adapted.replace(version->number.data() - text.data(), 3, "310");
  if (!hasDirective(text, "include"))
    return adapted;

  // The rest of the version's line follows. Before GLSL 3.30, `#line` gives the
  // number of its own line.
  size_t end = version->line.end() - text.data();
  size_t line = text.take_front(end).count('\n') +
                (version->isES || version->number >= "330");
  return adapted.insert(
      end, "\n#extension GL_GOOGLE_include_directive : enable\n#line " +
               utostr(line) + "\n");
}

std::string ir3::restoreSources(StringRef module, const ShaderSource &source,
                                StringRef text, const IncludeTree &includes) {
  std::vector<uint32_t> given = toWords(module);
  std::vector<uint32_t> words = ArrayRef(given).take_front(headerWords);

  // Lines count from the start of the file, unless the text numbers them.
  unsigned linesBefore = hasDirective(text, "line") ? 0 : source.firstLine - 1;
  // The first string names the input, and later ones the included files.
  uint32_t input = 0;
  std::map<uint32_t, std::string> texts;
  bool isReplaced = false;
  for (auto rest = ArrayRef(given).drop_front(headerWords); !rest.empty();) {
    auto opcode = spv::Op(rest[0] & spv::OpCodeMask);
    ArrayRef<uint32_t> all = rest.take_front(rest[0] >> spv::WordCountShift);
    rest = rest.drop_front(all.size());
    if (opcode == spv::Op::OpString && all.size() > 2) {
      StringRef name = readString(all.drop_front(2));
      input = input ? input : all[1];
      if (all[1] == input)
        texts[input] = std::string(linesBefore, '\n') + text.str();
      else if (std::optional<std::string> copy = includes.read(name))
        texts[all[1]] = std::move(*copy);
      addInstruction(words, opcode, all[1],
                     all[1] == input ? source.fileName
                                     : includes.restoreNames(name));
      continue;
    }
    if (opcode == spv::Op::OpSource)
      isReplaced = all.size() > 3 && texts.contains(all[3]);
    if (opcode == spv::Op::OpSource && isReplaced)
      addSource(words, all.slice(1, 3), texts[all[3]]);
    else if (opcode != spv::Op::OpSourceContinued || !isReplaced)
      append_range(words, all);
    if (opcode == spv::Op::OpLine && all.size() == 4 && all[1] == input)
      words.end()[-2] += linesBefore;
  }
  return toBytes(words);
}
