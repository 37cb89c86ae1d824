//===- Text.cpp - The report for a terminal -------------------------------===//

#include "Target/Report/Report.h"

#include "ISA/Assembly.h"
#include "Support/Files.h"

#include "llvm/Support/Path.h"

#include <set>

using namespace llvm;
using namespace adreno;
using namespace ir3::report;

static constexpr size_t mostStalls = 5;
static constexpr size_t mostLiveGroups = 8;

namespace {

class TextPrinter {
public:
  TextPrinter(const Report &report, raw_ostream &os)
      : report(report), analysis(report.analysis), os(os) {}

  void printTime();
  void printLoops();
  void printStalls();
  void printOccupancy();
  void printPressure();
  void printPreamble();
  void printRemarks();

private:
  /// The source line of an instruction, or else its number.
  std::string locate(unsigned index) const;
  std::string describe(unsigned index) const;
  /// The source lines of the instructions that `matches` accepts.
  std::string listLines(function_ref<bool(unsigned)> matches) const;

  const Report &report;
  const Analysis &analysis;
  raw_ostream &os;
};

} // namespace

static std::string getPlace(const SourceLine &where) {
  return ir3::toOneLine(sys::path::filename(where.file)) + ":" +
         utostr(where.line);
}

std::string TextPrinter::locate(unsigned index) const {
  SourceLine where = report.getOrigin(index);
  return where.line ? getPlace(where) : "instruction " + utostr(index);
}

std::string TextPrinter::describe(unsigned index) const {
  return analysis.code[index].info().mnemonic.str() + " at " + locate(index);
}

std::string TextPrinter::listLines(function_ref<bool(unsigned)> matches) const {
  std::set<SourceLine> lines;
  for (auto [index, where] : enumerate(report.origins))
    if (where.line && matches(index))
      lines.insert(where);
  std::string text;
  StringRef file;
  for (const SourceLine &where : lines) {
    text += text.empty() ? ", from " : ", ";
    text += std::exchange(file, where.file) == where.file ? utostr(where.line)
                                                          : getPlace(where);
  }
  return text;
}

void TextPrinter::printTime() {
  constexpr char row[] = "  {0,-8} {1,7} {2,7} {3,6}\n";
  const Cost &cost = analysis.cost;
  os << "\nModelled cycles, counting each instruction once\n"
     << formatv(row, "unit", "slots", "waits", "share");
  for (auto [unit, slots, waits] : enumerate(cost.slots, cost.waits))
    os << formatv(row, getName(Unit(unit)), slots, waits,
                  formatv("{0:P0}", double(slots + waits) / cost.getCycles()));
  os << "  Limited by: " << getName(cost.getLimitingUnit()) << "\n"
     << formatv("  Shortest path {0} slots, longest {1}\n",
                analysis.shortestPath, analysis.longestPath);
  if (size_t samples = report.program.info.prefetches.size())
    os << formatv("  Samples prefetched, and not counted above: {0}\n",
                  samples);
  if (analysis.floatSlots)
    os << formatv("  {0} of {1} float slots are 16-bit\n",
                  analysis.halfFloatSlots, analysis.floatSlots);
}

void TextPrinter::printLoops() {
  if (!analysis.loops.empty())
    os << "\nLoops, for one trip\n";
  for (const Loop &loop : analysis.loops)
    os << formatv("  {0}: {1} slots, {2} cycles, limited by {3}\n",
                  locate(loop.end - 1), loop.cost.getSlots(),
                  loop.cost.getCycles(), getName(loop.cost.getLimitingUnit()));
}

void TextPrinter::printStalls() {
  if (!analysis.stalls.empty())
    os << "\nLongest waits\n";
  // Unrolled code repeats a wait, which is shown once with its total.
  struct Group {
    unsigned cycles = 0, times = 0;
  };
  std::map<std::string, Group> groups;
  for (const Stall &stall : analysis.stalls) {
    Group &group = groups[describe(stall.consumer) + " waits for " +
                          describe(stall.producer)];
    group.cycles += stall.cycles;
    ++group.times;
  }
  std::multimap<unsigned, std::string, std::greater<>> byCycles;
  for (const auto &[text, group] : groups)
    byCycles.emplace(group.cycles,
                     group.times > 1
                         ? text + ", in " + utostr(group.times) + " places"
                         : text);
  for (auto [rank, wait] : enumerate(byCycles))
    if (rank < mostStalls)
      os << formatv("  {0} cycles: {1}\n", wait.first, wait.second);
}

void TextPrinter::printOccupancy() {
  const Stats &stats = report.program.stats;
  const Occupancy &occupancy = analysis.occupancy;
  os << formatv("\nOccupancy\n  {0} of {1} waves of {2} lanes, with {3} vec4 "
                "registers\n",
                stats.maxWaves, report.gpu.maxWaves,
                report.program.info.waveSize, stats.fullRegs);
  if (!occupancy.limit.empty())
    os << "  Limited by: " << occupancy.limit << "\n";
  if (occupancy.fewerRegisters)
    os << formatv("  {0} register{1} fewer would give {2} waves\n",
                  occupancy.fewerRegisters,
                  occupancy.fewerRegisters == 1 ? "" : "s",
                  occupancy.betterWaves);
  if (stats.stp || stats.ldp)
    os << formatv("  Private memory: {0} bytes a lane, {1} components stored "
                  "and {2} loaded",
                  report.program.info.privateBytes, stats.stp, stats.ldp)
       << listLines([&](unsigned index) {
            return analysis.code[index].opcode == Opcode::Stp;
          })
       << "\n";
}

void TextPrinter::printPressure() {
  os << formatv("\nPressure peaks at {0} scalar registers, before {1}\n",
                divideCeil(analysis.pressure[analysis.peak], 2),
                describe(analysis.peak));
  // In halves.
  std::map<std::string, unsigned> byPlace;
  for (const LiveRegister &live : analysis.liveAtPeak)
    byPlace[live.writer ? locate(*live.writer) : "the inputs"] +=
        live.reg.half ? 1 : 2;
  std::multimap<unsigned, StringRef, std::greater<>> byCount;
  for (const auto &[place, count] : byPlace)
    byCount.emplace(count, place);
  for (auto [rank, group] : enumerate(byCount))
    if (rank < mostLiveGroups)
      os << formatv("  {0,4} from {1}\n", divideCeil(group.first, 2),
                    group.second);
  if (byCount.size() > mostLiveGroups)
    os << formatv("  and others from {0} places\n",
                  byCount.size() - mostLiveGroups);
}

void TextPrinter::printPreamble() {
  const ProgramInfo &info = report.program.info;
  if (!analysis.preambleEnd)
    return;
  os << formatv("\nPreamble, run once for a draw or dispatch\n  {0} slots",
                report.program.stats.preambleInstrs)
     << listLines([&](unsigned index) { return analysis.isInPreamble(index); })
     << "\n";
  unsigned copied = 0;
  for (const UboRange &range : info.consts.uboRanges)
    copied += range.bytes;
  unsigned descriptors = count_if(
      ArrayRef(analysis.code)
          .take_front(analysis.preambleEnd)
          .drop_front(analysis.preambleBegin),
      [](const Instruction &each) { return each.dsts[0].isDiscard(); });
  for (auto [what, amount] :
       {std::pair("Vec4s of results", info.consts.preambleVec4),
        std::pair("Bytes of constants copied", copied),
        std::pair("Descriptors prefetched", descriptors)})
    if (amount)
      os << formatv("  {0}: {1}\n", what, amount);
}

void TextPrinter::printRemarks() {
  if (!report.remarks.empty())
    os << "\nRemarks\n";
  for (const Remark &remark : report.remarks)
    os << "  " << (remark.where.line ? getPlace(remark.where) + ": " : "")
       << ir3::toOneLine(remark.message) << "\n";
}

std::string ir3::report::printText(const Report &report) {
  std::string text;
  raw_string_ostream os(text);
  os << toOneLine(report.name) << ": "
     << adreno::getName(report.program.info.stage) << " shader for "
     << report.gpu.name << "\n";
  TextPrinter printer(report, os);
  printer.printTime();
  printer.printLoops();
  printer.printStalls();
  printer.printOccupancy();
  printer.printPressure();
  printer.printPreamble();
  printer.printRemarks();
  return text;
}

std::string ir3::report::printWithSource(const Report &report) {
  std::string text;
  raw_string_ostream os(text);
  SourceLine last;
  for (auto [index, word] : enumerate(report.program.code)) {
    SourceLine where = report.getOrigin(index);
    if (where.line && std::exchange(last, where) != where)
      os << StringRef("; " + getPlace(where) + ": " +
                      toOneLine(report.getText(where).trim()))
                .rtrim(": ")
         << "\n";
    os << disassemble(word, report.gpu.generation) << "\n";
  }
  return text;
}
