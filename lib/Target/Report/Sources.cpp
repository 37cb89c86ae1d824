//===- Sources.cpp - The source text inside a SPIR-V module ---------------===//
//
// A module may name any file. Reading those would copy whatever it names into
// a report, so only the text that it carries itself is shown.
//
//===----------------------------------------------------------------------===//

#include "Target/Report/Sources.h"

#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Path.h"

#include "spirv/unified1/NonSemanticShaderDebugInfo100.h"
#include "spirv/unified1/spirv.hpp11"

using namespace llvm;
using namespace ir3::report;

static constexpr size_t headerWords = 5;

static std::string readString(ArrayRef<uint32_t> words) {
  std::string text;
  for (uint32_t word : words)
    for (unsigned shift = 0; shift < 32; shift += 8)
      text += char(word >> shift);
  return text.c_str();
}

namespace {

class SourceReader {
public:
  void read(spv::Op opcode, ArrayRef<uint32_t> operands);

  std::map<std::string, std::string> texts;

private:
  void readDebugInfo(uint32_t instruction, ArrayRef<uint32_t> operands);

  std::map<uint32_t, std::string> strings;
  std::optional<uint32_t> debugInfoSet;
  /// The file that a continuation adds to.
  std::string file;
};

} // namespace

void SourceReader::read(spv::Op opcode, ArrayRef<uint32_t> operands) {
  if (opcode == spv::Op::OpString)
    strings[operands[0]] = readString(operands.drop_front());
  else if (opcode == spv::Op::OpSource && operands.size() > 3)
    texts[file = strings[operands[2]]] = readString(operands.drop_front(3));
  else if (opcode == spv::Op::OpSourceContinued)
    texts[file] += readString(operands);
  else if (opcode == spv::Op::OpExtInstImport &&
           readString(operands.drop_front()) ==
               "NonSemantic.Shader.DebugInfo.100")
    debugInfoSet = operands[0];
  else if (opcode == spv::Op::OpExtInst && operands.size() > 4 &&
           operands[2] == debugInfoSet)
    readDebugInfo(operands[3], operands.drop_front(4));
}

void SourceReader::readDebugInfo(uint32_t instruction,
                                 ArrayRef<uint32_t> operands) {
  if (instruction == NonSemanticShaderDebugInfo100DebugSource &&
      operands.size() > 1)
    texts[file = strings[operands[0]]] = strings[operands[1]];
  else if (instruction == NonSemanticShaderDebugInfo100DebugSourceContinued)
    texts[file] += strings[operands[0]];
}

Sources ir3::report::getEmbeddedSources(StringRef spirv) {
  endianness order =
      spirv.starts_with("\x07") ? endianness::big : endianness::little;
  std::vector<uint32_t> words;
  for (size_t at = 4 * headerWords; at + 4 <= spirv.size(); at += 4)
    words.push_back(support::endian::read32(spirv.data() + at, order));

  SourceReader reader;
  for (ArrayRef<uint32_t> rest = words; !rest.empty();) {
    size_t size =
        std::clamp<size_t>(rest[0] >> spv::WordCountShift, 1, rest.size());
    if (size > 1)
      reader.read(spv::Op(rest[0] & spv::OpCodeMask), rest.slice(1, size - 1));
    rest = rest.drop_front(size);
  }

  Sources sources;
  for (const auto &[file, raw] : reader.texts)
    sources.add(file, normalizeText(raw));
  return sources;
}

std::string SourceLine::str() const {
  return ir3::toOneLine(sys::path::filename(file)) + ":" + utostr(line);
}

/// Whether `line` is the directive `name`. If so, it is left with the rest.
static bool consumeDirective(StringRef &line, StringRef name) {
  StringRef rest = line.ltrim();
  if (!rest.consume_front("#") || !rest.ltrim().starts_with(name))
    return false;
  line = rest.ltrim().drop_front(name.size()).ltrim();
  return true;
}

/// An older glslang fills a word with 0xff after a byte that is not
/// ASCII. If that covers more than the one character, it may hide a newline.
static bool mayHideNewline(StringRef line) {
  for (size_t at = line.find('\xff'); at != StringRef::npos && at > 0;
       at = line.find('\xff', at)) {
    size_t lead = at - 1;
    while (lead > 0 && (uint8_t(line[lead]) & 0xc0) == 0x80)
      --lead;
    at = std::min(line.find_first_not_of('\xff', at), line.size());
    if (size_t length = countl_one(uint8_t(line[lead]));
        length > 0 && at - lead > length)
      return true;
  }
  return false;
}

static bool mayHoldCode(StringRef line) {
  line = line.ltrim();
  return !line.empty() && !line.starts_with("#") && !line.starts_with("//");
}

void Sources::add(StringRef file, StringRef text) {
  // For SPIR-V 1.0, glslang puts its command line first.
  if (text.starts_with("// OpModuleProcessed"))
    text = text.split("#line 1\n").second;
  // A shader in a script has a blank line for each line before it.
  StringRef body = text.ltrim('\n');
  SourceLine next{file.str(), unsigned(1 + text.size() - body.size())};
  body.consume_back("\n");
  rows.push_back({file.str()});

  // Before GLSL 3.30, `#line` gives the number of its own line.
  unsigned version = 330;
  for (StringRef line : split(body, '\n')) {
    if (auto [row, isNew] = rowOfLine.try_emplace(next, rows.size());
        !isNew && mayHoldCode(line))
      row->second = rows.size();
    if (mayHideNewline(line)) {
      rows.push_back({line.take_front(line.find('\xff') - 1).str(), next});
      rows.push_back({"An old glslang damaged the module's text from here on. "
                      "Give the source file itself."});
      return;
    }
    rows.push_back({line.str(), next});
    ++next.line;
    unsigned number = 0;
    if (consumeDirective(line, "version") && !line.contains("es"))
      line.consumeInteger(10, version);
    else if (consumeDirective(line, "line") &&
             !line.consumeInteger(10, number)) {
      next.line = number + (version < 330);
      if (line = line.ltrim(); line.consume_front("\""))
        next.file = line.split('"').first;
    }
  }
}

StringRef Sources::getText(const SourceLine &where) const {
  auto found = rowOfLine.find(where);
  return found == rowOfLine.end() ? StringRef() : rows[found->second].text;
}
