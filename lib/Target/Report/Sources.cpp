//===- Sources.cpp - The source text inside a SPIR-V module ---------------===//
//
// A module may name any file. Reading those would copy whatever it names into
// a report, so only the text that it carries itself is shown.
//
//===----------------------------------------------------------------------===//

#include "Target/Report/Report.h"

#include "Support/Files.h"

#include "llvm/Support/Endian.h"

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
  for (const auto &[file, raw] : reader.texts) {
    std::string normalized = normalizeText(raw);
    StringRef text = normalized;
    // For SPIR-V 1.0, glslang puts its command line first.
    if (text.starts_with("// OpModuleProcessed"))
      text = text.split("#line 1\n").second;
    text.consume_back("\n");
    for (StringRef line : split(text, '\n'))
      sources[file].push_back(line.str());
  }
  return sources;
}

SourceLine Report::getOrigin(unsigned instruction) const {
  return instruction < origins.size() ? origins[instruction] : SourceLine();
}

StringRef Report::getText(const SourceLine &where) const {
  auto source = sources.find(where.file);
  if (source == sources.end() || where.line - 1 >= source->second.size())
    return "";
  return source->second[where.line - 1];
}
