//===- LineMarkers.cpp - Carry lines from LLVM's IR to SPIR-V -------------===//

#include "LineMarkers.h"

#include "ModuleWords.h"

#include "Support/Files.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace ir3;

/// No function of OpenCL C can have this name.
static constexpr StringLiteral markerName = "opencl.line";

/// The number that follows `key` in `text`, or 0.
static uint32_t getNumberAfter(StringRef text, StringRef key) {
  uint32_t number;
  return text.split(key).second.consumeInteger(10, number) ? 0 : number;
}

/// In a string, the IR has `\\` for a backslash and `\22` for a quote.
static std::string getFileName(StringRef node) {
  StringRef rest = node.split("filename: \"").second.split('"').first;
  std::string name;
  while (!rest.empty()) {
    bool isCoded = rest.consume_front("\\") && !rest.starts_with("\\");
    name += isCoded ? fromHex(rest.take_front(2)) : rest.take_front().str();
    rest = rest.substr(isCoded ? 2 : 1);
  }
  return name;
}

std::string LineMarkers::addTo(StringRef ir) {
  DenseMap<uint32_t, StringRef> nodes;
  for (StringRef text : split(ir, '\n'))
    if (text.starts_with("!"))
      nodes[getNumberAfter(text.split(' ').first, "!")] = text;

  auto locate = [&](StringRef instruction) {
    StringRef location = nodes.lookup(getNumberAfter(instruction, "!dbg !"));
    StringRef scope = nodes.lookup(getNumberAfter(location, "scope: !"));
    std::string file =
        getFileName(nodes.lookup(getNumberAfter(scope, "file: !")));
    if (!is_contained(files, file))
      files.push_back(file);
    return Line{uint32_t(find(files, file) - files.begin()),
                getNumberAfter(location, "line: ")};
  };

  std::string result;
  raw_string_ostream os(result);
  Line last = {};
  for (StringRef text : split(ir, '\n')) {
    // A line lasts to the end of its block. Phis must come first there, and "]"
    // only closes a switch.
    if (!text.starts_with("  ")) {
      last = {};
    } else if (text.contains("!dbg !") && !text.contains(" = phi ") &&
               !text.starts_with("  ]")) {
      if (Line line = locate(text); line.number && line != last) {
        lines.push_back(last = line);
        os << "  call spir_func void @" << markerName << "(i32 " << lines.size()
           << ")\n";
      }
    }
    os << text << "\n";
  }
  os << "declare spir_func void @" << markerName << "(i32)\n";
  return result;
}

std::string LineMarkers::replaceIn(StringRef module,
                                   const ShaderSource &source) const {
  constexpr size_t boundWord = 3;
  std::vector<uint32_t> given = toWords(module);
  std::vector<uint32_t> words = ArrayRef(given).take_front(headerWords);
  uint32_t firstFile = words[boundWord];
  words[boundWord] += files.size();

  auto embedFiles = [&](uint32_t language, uint32_t version) {
    for (auto [index, file] : enumerate(files)) {
      uint32_t id = firstFile + index;
      bool isSource = file == "/dev/stdin";
      addInstruction(words, spv::Op::OpString, id,
                     isSource ? source.fileName : file);
      // `#line` may name a file that is not there.
      if (std::optional<std::string> text =
              isSource ? normalizeText(source.contents)
                       : expectedToOptional(readText(file)))
        addSource(words, {language, version, id}, *text);
    }
  };

  uint32_t marker = 0;
  DenseMap<uint32_t, uint32_t> constants;
  for (auto rest = ArrayRef(given).drop_front(headerWords); !rest.empty();) {
    auto opcode = spv::Op(rest[0] & spv::OpCodeMask);
    ArrayRef<uint32_t> all = rest.take_front(rest[0] >> spv::WordCountShift);
    rest = rest.drop_front(all.size());
    if (opcode == spv::Op::OpFunctionCall && all[3] == marker) {
      Line line = lines[constants.lookup(all[4]) - 1];
      append_values(words, 4 << spv::WordCountShift | uint32_t(spv::Op::OpLine),
                    firstFile + line.file, line.number, /*column=*/0);
      continue;
    }
    append_range(words, all);
    if (opcode == spv::Op::OpSource)
      embedFiles(all[1], all[2]);
    else if (opcode == spv::Op::OpConstant)
      constants[all[2]] = all[3];
    else if (opcode == spv::Op::OpName &&
             readString(all.drop_front(2)) == markerName)
      marker = all[1];
  }
  return toBytes(words);
}
