//===- Print.cpp - computerator's input file ------------------------------===//

#include "Target/Computerator/Computerator.h"

#include "ISA/Assembly.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

using namespace adreno;
using namespace llvm;

/// A shader does not say how long its buffers are, so users edit this.
static constexpr unsigned bufferDwords = 1024;

namespace {
struct ConstVec4 {
  std::array<uint32_t, 4> values = {};
  std::string meaning;
};
} // namespace

static std::map<unsigned, ConstVec4> gatherConsts(const ProgramInfo &info) {
  const ConstLayout &layout = info.consts;
  std::map<unsigned, ConstVec4> consts;
  auto set = [&](unsigned dword, uint32_t value) {
    consts[dword / 4].values[dword % 4] = value;
  };
  auto leaveToUser = [&](unsigned first, unsigned dwords, unsigned firstByte,
                         const Twine &what) {
    for (unsigned dword = 0; dword < dwords; dword += 4)
      consts[(first + dword) / 4].meaning =
          formatv("{0}, from byte {1}", what, firstByte + 4 * dword);
  };

  const PushConstantRange &push = layout.pushConstants;
  leaveToUser(push.constOffset, push.dwords, 4 * push.firstDword,
              "push constants");
  for (const UboRange &range : layout.uboRanges) {
    if (!range.bindless) {
      std::vector<uint8_t> data = layout.constantData;
      data.resize(range.firstByte + range.bytes);
      for (unsigned dword = 0; dword < range.bytes / 4; ++dword)
        set(range.constOffset + dword,
            support::endian::read32le(&data[range.firstByte + 4 * dword]));
      continue;
    }
    for (const DescriptorBinding &binding : info.descriptors)
      if (binding.bindless && binding.base == range.base &&
          range.slot - binding.slot < binding.count)
        leaveToUser(range.constOffset, range.bytes / 4, range.firstByte,
                    formatv("set {0}, binding {1}[{2}]", binding.set,
                            binding.binding, range.slot - binding.slot));
  }

  if (std::optional<uint32_t> params = layout.driverParams.constOffset) {
    set(*params + driver_param::computeSubgroupSize, info.waveSize);
    set(*params + driver_param::subgroupSizeLog2, Log2_32(info.waveSize));
    for (auto [axis, size] : enumerate(info.compute.workgroupSize))
      set(*params + driver_param::workgroupSize + axis, size);
  }
  for (auto [index, bits] : enumerate(layout.immediates))
    set(layout.immediatesOffset + index, bits);
  return consts;
}

static void printHeaders(raw_ostream &os, const ProgramInfo &info,
                         const GPU &gpu) {
  auto [x, y, z] = info.compute.workgroupSize;
  os << formatv("@localsize {0}, {1}, {2}\n", x, y, z);
  for (const DescriptorBinding &binding : info.descriptors)
    for (unsigned element = 0; !binding.bindless && element < binding.count;
         ++element)
      os << formatv("@buf {0} ; set {1}, binding {2}[{3}]\n", bufferDwords,
                    binding.set, binding.binding, element);

  if (auto id = info.find(SystemValue::LocalInvocationId))
    os << "@invocationid(" << registerName(id->id) << ")\n";
  if (auto id = info.find(SystemValue::WorkgroupId))
    os << "@wgid(" << registerName(id->id) << ")\n";
  if (std::optional<uint32_t> params = info.consts.driverParams.constOffset)
    os << formatv("@numwg(c{0}.x)\n", *params / 4);
  for (const auto &[index, vec4] : gatherConsts(info)) {
    if (index >= info.consts.constlen)
      break;
    auto [a, b, c, d] = vec4.values;
    os << formatv("@const(c{0}.x) {1:x}, {2:x}, {3:x}, {4:x}", index, a, b, c,
                  d)
       << (vec4.meaning.empty() ? "" : " ; ") << vec4.meaning << '\n';
  }

  // computerator programs the size as it is, into a field that counts units.
  uint32_t privateBytes = alignTo(info.privateBytes, gpu.pvtMemPerFiberAlign);
  for (auto [name, amount] :
       {std::pair("@branchstack ", info.branchStack),
        std::pair("@pvtmem ", privateBytes),
        std::pair("@localmem ", info.compute.sharedBytes)})
    if (amount)
      os << name << amount << '\n';
  if (info.earlyPreamble)
    os << "@earlypreamble\n";
}

std::string ir3::printComputerator(const Program &program, const GPU &gpu) {
  std::string text;
  raw_string_ostream os(text);
  printHeaders(os, program.info, gpu);
  disassembleAll(os, program.code, gpu.generation);
  return text;
}
