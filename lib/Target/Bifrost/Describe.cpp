//===- Describe.cpp - Bifrost's code, as a report sees it -----------------===//
//
// Costs are the throughput of Mesa's model, as in ISA/Bifrost/Stats.h. Other
// threads are taken to hide every wait. Each tuple is two instructions, NOPs
// included, and they share its time in the arithmetic unit.
//
//===----------------------------------------------------------------------===//

#include "Mali.h"

#include "ISA/Bifrost/Accesses.h"
#include "ISA/Bifrost/Assembly.h"
#include "ISA/Bifrost/Stats.h"
#include "Target/Report/Report.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace ir3;
using namespace ir3::bifrost;

namespace {
enum Pipe : uint8_t { Arithmetic, LoadStore, Varying, Texture };
} // namespace

static double getCycles(const Stats &stats) {
  return double(cyclesOf(stats)) / partsOfCycle;
}

static void price(const Tuple &tuple, report::Instruction &fma,
                  report::Instruction &add) {
  Stats stats;
  stats.addClause({.tuples = {tuple}}, 0);
  double arithmetic = getCycles({.arith = std::exchange(stats.arith, 0)});
  if (takesMessageSlot(tuple.add.opcode) || tuple.add.isNop())
    fma.cost = arithmetic;
  else if (tuple.fma.isNop())
    add.cost = arithmetic;
  else
    fma.cost = add.cost = arithmetic / 2;
  add.cost += getCycles(stats);
  add.unit = stats.ldst      ? LoadStore
             : stats.texture ? Texture
             : stats.varying ? Varying
                             : Arithmetic;
  add.usesPrivateMemory =
      stats.ldst && tuple.add.modifiers.segment() == Segment::Tl;
}

/// The registers that are live before each tuple of an entry point.
static std::vector<std::vector<uint64_t>> findLive(ArrayRef<Clause> code,
                                                   const ProgramInfo &info) {
  std::vector<Accesses> staging = stagingAccesses(code, &info);
  std::vector<std::vector<uint64_t>> liveIn;
  for (const Clause &clause : code)
    liveIn.emplace_back(clause.tuples.size());
  for (bool changed = true; std::exchange(changed, false);)
    for (size_t index = code.size(); index-- > 0;) {
      uint64_t live = 0;
      for (unsigned successor : successorsOf(code, index))
        live |= successor < code.size() ? liveIn[successor].front() : 0;
      for (size_t at = code[index].tuples.size(); at-- > 0;) {
        const Tuple &tuple = code[index].tuples[at];
        Accesses fma = portAccesses(tuple.fma), add = portAccesses(tuple.add);
        Accesses message =
            &tuple == code[index].messageTuple() ? staging[index] : Accesses();
        live &= ~(fma.writes | add.writes | message.writes);
        live |= fma.reads | add.reads | message.reads;
        changed |= std::exchange(liveIn[index][at], live) != live;
      }
    }
  return liveIn;
}

/// Joins the clauses that follow each other without a branch.
static void addBlocks(ArrayRef<Clause> code, unsigned firstInstruction,
                      std::vector<report::Block> &blocks) {
  std::set<unsigned> starts = {0};
  for (unsigned index = 0; index < code.size(); ++index)
    if (auto next = successorsOf(code, index);
        next.size() != 1 || next[0] != index + 1) {
      starts.insert(next.begin(), next.end());
      starts.insert(index + 1);
    }
  std::vector<unsigned> blockOf;
  unsigned end = firstInstruction;
  for (auto [index, clause] : enumerate(code)) {
    if (starts.contains(index))
      blocks.push_back({end});
    blocks.back().end = end += 2 * clause.tuples.size();
    blockOf.push_back(blocks.size() - 1);
  }
  for (unsigned index = 0; index < code.size(); ++index)
    for (unsigned next : successorsOf(code, index))
      if (starts.contains(index + 1) && next < code.size())
        blocks[blockOf[index]].successors.push_back(blockOf[next]);
}

static void addEntry(const DecodedCode &code, const ProgramInfo &info,
                     std::string heading, report::Description &machine) {
  addBlocks(code.clauses, machine.code.size(), machine.blocks);
  auto live = findLive(code.clauses, info);
  unsigned first = machine.code.empty() ? 0 : machine.code.back().issue + 1;
  for (auto [index, clause] : enumerate(code.clauses)) {
    heading += disassembleHeader(code, index) + "\n";
    for (auto [at, tuple] : enumerate(clause.tuples)) {
      for (Unit unit : bothUnits)
        machine.code.push_back(
            {.text = "    " + disassemble(code, index, at, unit),
             .heading = std::exchange(heading, ""),
             .pressure = double(popcount(live[index][at])),
             .issue = unsigned(first + index)});
      price(tuple, machine.code.end()[-2], machine.code.back());
    }
  }
}

static std::string printRegisters(const report::Report &report,
                                  const Stats &stats, const GPU &gpu) {
  unsigned peak = *report.machine.peak;
  std::string text =
      formatv("\nOccupancy\n  {0} of {1} threads, with {2} registers\n",
              threadsPerCore(gpu, stats.registers),
              threadsPerCore(gpu, numRegisters / 2), stats.registers);
  if (gpu.hasHalfRegisterFile && stats.registers == numRegisters)
    text += "  Limited by: registers\n"
            "  No more than 32 live at once would double the threads\n";
  if (stats.tlsBytes)
    text += formatv("  Private memory: {0} bytes a lane\n", stats.tlsBytes);
  text +=
      formatv("\nPressure peaks at {0} registers, before instruction {1}{2}"
              "\n  Each holds 32 bits, or two values of 16\n",
              unsigned(report.machine.code[peak].pressure), peak,
              report.getOrigin(peak).line ? ", at " + report.locate(peak) : "");
  return text;
}

Error MaliBackend::describe(const CompiledShader &shader, const TargetOptions &,
                            report::Report &report) const {
  const Program &program = static_cast<const CompiledProgram &>(shader).program;
  report::Description &machine = report.machine;
  machine.units = {
      {"arith"}, {"ldst", true}, {"varying", true}, {"texture", true}};
  for (const EntryPoint &entry : program.info.entries) {
    Expected<DecodedCode> code = decode(program.getCode(entry));
    if (!code)
      return code.takeError();
    std::string heading;
    if (entry.role != EntryRole::Main)
      heading += getHeading(entry.role).str() + "\n";
    addEntry(*code, program.info, heading, machine);
  }
  if (machine.code.empty())
    return Error::success();
  machine.findPeak();

  Expected<GPU> gpu = bifrost::lookupGPU(program.gpu, program.features);
  if (!gpu)
    return gpu.takeError();
  Expected<Stats> stats = computeStats(program, *gpu);
  if (!stats)
    return stats.takeError();
  std::string note =
      "  The units work at the same time, so the busiest decides\n";
  if (size_t preloads = program.info.fragment.messagePreloads.size())
    note +=
        formatv("  Inputs and samples preloaded, and not counted above: {0}\n",
                preloads);
  machine.sections = printUnits(report, note) + printLoops(report) +
                     printRegisters(report, *stats, *gpu);
  machine.footer = getSummary(program, report.name);
  machine.figures = getUnitFigures(report);
  return Error::success();
}
