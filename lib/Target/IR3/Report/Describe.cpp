//===- Describe.cpp - Adreno's code, as a report sees it ------------------===//

#include "Figures.h"

#include "ISA/Assembly.h"

#include "llvm/Support/FormatVariadic.h"

#include <set>

using namespace llvm;
using namespace ir3::report;

static constexpr size_t mostStalls = 5;
static constexpr size_t mostLiveGroups = 8;

namespace {

class TextPrinter {
public:
  TextPrinter(const Report &report, const adreno::Program &program,
              const Analysis &analysis, raw_ostream &os)
      : report(report), program(program), analysis(analysis), os(os) {}

  void printTime();
  void printStalls();
  void printOccupancy(const adreno::GPU &gpu);
  void printPressure();
  void printPreamble();

private:
  std::string describe(unsigned index) const;
  /// The source lines of the instructions that `matches` accepts.
  std::string listLines(function_ref<bool(unsigned)> matches) const;

  const Report &report;
  const adreno::Program &program;
  const Analysis &analysis;
  raw_ostream &os;
};

} // namespace

std::string TextPrinter::describe(unsigned index) const {
  SourceLine where = report.getOrigin(index);
  return analysis.code[index].info().mnemonic.str() +
         (where.line ? " at " + where.str() : "");
}

std::string TextPrinter::listLines(function_ref<bool(unsigned)> matches) const {
  std::set<SourceLine> lines;
  for (auto [index, where] : enumerate(report.origins))
    if (where.line && matches(index))
      lines.insert(where);
  return lines.empty() ? "" : ", from " + listPlaces(to_vector(lines));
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
     << printBusiestInLoops(report)
     << formatv("  Shortest path {0} slots, longest {1}\n",
                analysis.shortestPath, analysis.longestPath);
  if (size_t samples = program.info.prefetches.size())
    os << formatv("  Samples prefetched, and not counted above: {0}\n",
                  samples);
  if (analysis.floatSlots)
    os << formatv("  {0} of {1} float slots are 16-bit\n",
                  analysis.halfFloatSlots, analysis.floatSlots);
}

void TextPrinter::printStalls() {
  if (!analysis.stalls.empty())
    os << "\nLongest waits\n";
  // Unrolled code repeats a wait, which is shown once with its total.
  struct Group {
    unsigned cycles = 0, times = 0, longest = 0;
  };
  std::map<std::string, Group> groups;
  for (const Stall &stall : analysis.stalls) {
    Group &group = groups[describe(stall.consumer) + " waits for " +
                          describe(stall.producer)];
    group.cycles += stall.cycles;
    // The longest comes first.
    if (!group.times++)
      group.longest = stall.consumer;
  }
  std::multimap<unsigned, std::string, std::greater<>> byCycles;
  for (const auto &[text, group] : groups)
    byCycles.emplace(group.cycles,
                     text + " (instruction " + utostr(group.longest) +
                         (group.times > 1
                              ? " and " + utostr(group.times - 1) + " more)"
                              : ")"));
  for (auto [rank, wait] : enumerate(byCycles))
    if (rank < mostStalls)
      os << formatv("  {0} cycles: {1}\n", wait.first, wait.second);
}

void TextPrinter::printOccupancy(const adreno::GPU &gpu) {
  const adreno::Stats &stats = program.stats;
  const Occupancy &occupancy = analysis.occupancy;
  os << formatv("\nOccupancy\n  {0} of {1} waves of {2} lanes, with {3} vec4 "
                "registers\n",
                stats.maxWaves, gpu.maxWaves, program.info.waveSize,
                stats.fullRegs);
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
                  program.info.privateBytes, stats.stp, stats.ldp)
       << listLines([&](unsigned index) {
            return analysis.code[index].opcode == adreno::Opcode::Stp;
          })
       << "\n";
}

void TextPrinter::printPressure() {
  size_t halves = count_if(analysis.liveAtPeak, [](const LiveRegister &each) {
    return each.reg.half;
  });
  os << formatv("\nPressure peaks at {0} full and {1} half registers, before "
                "instruction {2}, {3}\n",
                analysis.liveAtPeak.size() - halves, halves, analysis.peak,
                describe(analysis.peak));
  if (analysis.mostSeparateHalves)
    os << formatv(
        "  Half registers are a file of their own, which peaks at {0}\n",
        analysis.mostSeparateHalves);
  if (!report.hasOrigins())
    return;
  // In halves.
  std::map<std::string, unsigned> byPlace;
  for (const LiveRegister &live : analysis.liveAtPeak)
    byPlace[live.writer ? report.locate(*live.writer) : "the inputs"] +=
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
  const adreno::ProgramInfo &info = program.info;
  if (!analysis.preambleEnd)
    return;
  os << formatv("\nPreamble, run once for a draw or dispatch\n  {0} slots",
                program.stats.preambleInstrs)
     << listLines([&](unsigned index) { return analysis.isInPreamble(index); })
     << "\n";
  unsigned copied = 0;
  for (const adreno::UboRange &range : info.consts.uboRanges)
    copied += range.bytes;
  unsigned descriptors = count_if(
      ArrayRef(analysis.code)
          .take_front(analysis.preambleEnd)
          .drop_front(analysis.preambleBegin),
      [](const adreno::Instruction &each) { return each.dsts[0].isDiscard(); });
  for (auto [what, amount] :
       {std::pair("Vec4s of results", info.consts.preambleVec4),
        std::pair("Bytes of constants copied", copied),
        std::pair("Descriptors prefetched", descriptors)})
    if (amount)
      os << formatv("  {0}: {1}\n", what, amount);
}

static void describeCode(const adreno::Program &program, const adreno::GPU &gpu,
                         const Analysis &analysis, Description &machine) {
  for (unsigned unit : seq(numUnits))
    machine.units.push_back(
        {getName(Unit(unit)),
         Unit(unit) == Unit::Texture || Unit(unit) == Unit::Memory});
  machine.units[unsigned(Unit::Idle)].advice =
      "Each step waits for the one before it. Give the GPU independent work, "
      "such as several sums at once.";
  machine.units[unsigned(Unit::Special)].advice =
      "A root, a reciprocal or another special function is waited for. Compute "
      "it less often, or well before it is used.";
  machine.hasHalves = gpu.hasHalfFloats;
  if (program.info.halfFootprint)
    machine.registers = "full registers";
  for (auto [index, instruction] : enumerate(analysis.code)) {
    bool isSetup = analysis.isInPreamble(index);
    machine.code.push_back(
        {.text = adreno::disassemble(program.code[index], gpu.generation),
         .unit = unsigned(getUnit(instruction)),
         .cost = isSetup ? 0 : double(issueSlots(instruction)),
         .pressure = analysis.pressure[index] / 2.0,
         .issue = unsigned(index),
         .isSetup = isSetup,
         .usesPrivateMemory = is_contained(
             {adreno::Opcode::Stp, adreno::Opcode::Ldp}, instruction.opcode)});
  }
  for (const Stall &stall : analysis.stalls)
    machine.code[stall.producer].cost += stall.cycles;
  for (const adreno::CodeBlock &block : analysis.blocks)
    machine.blocks.push_back(
        {block.begin,
         block.end,
         {block.successors.begin(), block.successors.end()}});
  machine.peak = analysis.peak;
}

Error ir3::report::describe(const adreno::Program &program,
                            const adreno::GPU &gpu, Report &report) {
  Expected<Analysis> analysis = analyze(program, gpu);
  if (!analysis)
    return analysis.takeError();
  describeCode(program, gpu, *analysis, report.machine);
  report.machine.figures = getFigures(*analysis, report);

  raw_string_ostream os(report.machine.sections);
  TextPrinter printer(report, program, *analysis, os);
  printer.printTime();
  os << printLoops(report);
  printer.printStalls();
  printer.printOccupancy(gpu);
  printer.printPressure();
  printer.printPreamble();
  return Error::success();
}
