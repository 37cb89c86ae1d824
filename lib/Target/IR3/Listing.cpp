//===- Listing.cpp - A program as text ------------------------------------===//

#include "Compiler/Listing.h"

#include "ISA/Assembly.h"
#include "ISA/Encoding.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace adreno;

static constexpr char statsFormat[] =
    "; {0} instrs, {1} nops, {2} movs, {3} covs, {4} in the preamble\n"
    "; {5} (ss), {6} (sy), stalls {7} and {8}, {9} stp, {10} ldp, {11} loops\n"
    "; {12} registers, {13} consts, {14} waves of {15} lanes, {16} bytes\n";

std::string ir3::getSummary(const Program &program, StringRef title) {
  std::string text;
  raw_string_ostream os(text);
  const Stats &stats = program.stats;
  os << "; " << toOneLine(title) << ": " << getName(program.info.stage)
     << " shader for " << program.gpu << "\n"
     << formatv(statsFormat, stats.instrs, stats.nops, stats.movs, stats.covs,
                stats.preambleInstrs, stats.ss, stats.sy, stats.sstall,
                stats.systall, stats.stp, stats.ldp, stats.loops,
                stats.fullRegs, program.info.consts.constlen, stats.maxWaves,
                program.info.waveSize, stats.codeBytes);
  if (stats.halfRegs)
    os << "; " << stats.halfRegs << " half registers\n";
  if (program.binning)
    os << "; " << program.binning->stats.instrs
       << " instrs in the binning variant\n";
  return text;
}

std::string ir3::getListing(const Program &program, StringRef title) {
  std::string text;
  raw_string_ostream os(text);
  disassembleAll(os, program.code, cantFail(lookupGPU(program.gpu)).generation);
  return text + getSummary(program, title);
}

std::vector<Hazard> ir3::findHazards(const Program &program, const GPU &gpu) {
  std::vector<Instruction> code;
  code.reserve(program.code.size());
  for (uint64_t word : program.code) {
    std::optional<Instruction> instruction = decode(word, gpu.generation);
    if (!instruction)
      return {{unsigned(code.size()),
               "not an instruction, so no hazards were looked for"}};
    code.push_back(*instruction);
  }
  return adreno::findHazards(code, gpu, getHazardContext(program));
}
