//===- Summary.cpp - What a module says before its types ------------------===//

#include "Target/SPIRV/Summary.h"

#include "Grammar.h"

#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace ir3::spirv;

Summary ir3::spirv::summarize(StringRef bytes) {
  constexpr size_t headerWords = 5;
  size_t words = bytes.size() / 4;
  auto getWord = [&](size_t index) {
    uint32_t word = support::endian::read32le(bytes.data() + 4 * index);
    bool swapped = support::endian::read32le(bytes.data()) != spv::MagicNumber;
    return swapped ? byteswap(word) : word;
  };

  Summary summary;
  std::map<uint32_t, Summary::Constant> types;
  std::map<uint32_t, uint32_t> idOfResult;
  for (size_t at = headerWords, size; at < words; at += size) {
    size = getWord(at) >> spv::WordCountShift;
    auto opcode = Op(getWord(at) & spv::OpCodeMask);
    if (size == 0 || at + size > words || opcode == Op::OpFunction)
      break;
    if (opcode == Op::OpEntryPoint && size > 1) {
      summary.executionModels.push_back(getWord(at + 1));
      std::string name;
      for (size_t byte = 12; byte < 4 * size; ++byte)
        name += char(getWord(at + byte / 4) >> 8 * (byte % 4));
      summary.entryNames.emplace_back(name.c_str());
    }
    if (opcode == Op::OpExecutionMode && size > 2)
      summary.executionModes.push_back(getWord(at + 2));
    if (opcode == Op::OpDecorate && size > 3 &&
        Decoration(getWord(at + 2)) == Decoration::SpecId)
      summary.specIds.push_back(idOfResult[getWord(at + 1)] = getWord(at + 3));
    if (idOfResult.empty() || size < 3)
      continue;
    if (opcode == Op::OpTypeInt || opcode == Op::OpTypeFloat)
      types[getWord(at + 1)] = {opcode == Op::OpTypeFloat, getWord(at + 2)};
    if (is_contained({Op::OpSpecConstant, Op::OpSpecConstantTrue,
                      Op::OpSpecConstantFalse},
                     opcode) &&
        idOfResult.contains(getWord(at + 2)))
      summary.specTypes[idOfResult[getWord(at + 2)]] = types[getWord(at + 1)];
  }
  using Mode = spv::ExecutionMode;
  for (auto [mode, domain] : {std::pair{Mode::Triangles, TessDomain::Triangles},
                              {Mode::Quads, TessDomain::Quads},
                              {Mode::Isolines, TessDomain::Isolines}})
    if (is_contained(summary.executionModes, uint32_t(mode)))
      summary.domain = domain;
  return summary;
}
