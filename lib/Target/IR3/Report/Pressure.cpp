//===- Pressure.cpp - Which registers are live in machine code ------------===//
//
// Backward dataflow over the halves of the general registers. Blocks are laid
// out in structured order, so it settles in a sweep for each level of loops.
// A separate file of half registers is listed at the peak, but adds nothing to
// the pressure, as it does not limit the waves.
//
//===----------------------------------------------------------------------===//

#include "Pressure.h"

#include <bitset>

using namespace llvm;
using namespace adreno;
using ir3::report::Analysis;
using ir3::report::LiveRegister;

/// The halves of the full registers, and then any separate file.
static constexpr unsigned numShared = 2 * reg::numGeneral;
using Halves = std::bitset<numShared + reg::numGeneral>;

namespace {
struct Access {
  Halves reads, writes;
};
} // namespace

static void add(Halves &halves, RegisterRange range, bool merged) {
  unsigned size = range.half ? 1 : 2;
  size_t base = range.half && !merged ? numShared : 0;
  size_t end = std::min<size_t>(base + (range.first + range.count) * size,
                                base ? halves.size() : numShared);
  for (size_t half = base + range.first * size; half < end; ++half)
    halves.set(half);
}

static void add(Halves &halves, const Operand &operand, uint32_t mask,
                bool merged) {
  for (; mask && operand.isGeneral(); mask &= mask - 1)
    add(halves, {unsigned(operand.value + countr_zero(mask)), 1, operand.half},
        merged);
}

static std::vector<Access> findAccesses(const Program &program,
                                        ArrayRef<Instruction> code) {
  HazardContext context = getHazardContext(program);
  bool merged = !program.info.halfFootprint;
  std::vector<Access> accesses(code.size());
  for (auto [instruction, access] : zip_equal(code, accesses)) {
    for (const Operand &destination : instruction.destinations())
      add(access.writes, destination, destinationMask(instruction), merged);
    for (auto [slot, source] : enumerate(instruction.sources()))
      add(access.reads, source, sourceMask(instruction, slot), merged);
    if (is_contained({Opcode::End, Opcode::Chmask}, instruction.opcode))
      for (RegisterRange output : context.outputs)
        add(access.reads, output, merged);
  }
  // An indexed write keeps the rest of its array, so it counts as a read too.
  for (const RelativeExtent &extent : context.extents)
    if (extent.instruction < code.size())
      add(accesses[extent.instruction].reads, extent.array, merged);
  return accesses;
}

static std::vector<LiveRegister> listLive(Halves live, unsigned at,
                                          const Analysis &analysis,
                                          ArrayRef<Access> accesses) {
  std::vector<LiveRegister> registers;
  for (unsigned half = 0; half < live.size(); ++half) {
    if (!live[half])
      continue;
    LiveRegister &entry = registers.emplace_back();
    entry.reg.half = half >= numShared || half % 2 || !live[half + 1];
    for (unsigned index = at; index-- > 0 && !entry.writer;)
      if (accesses[index].writes[half] && !analysis.isInPreamble(index)) {
        entry.writer = index;
        entry.reg.half |= analysis.code[index].dsts[0].half;
      }
    entry.reg.id = entry.reg.half ? half % numShared : half++ / 2;
  }
  return registers;
}

void ir3::report::findPressure(const Program &program, Analysis &analysis) {
  std::vector<Access> accesses = findAccesses(program, analysis.code);
  std::vector<Halves> liveIn(analysis.code.size());
  for (bool changed = true; std::exchange(changed, false);)
    for (const CodeBlock &block : reverse(analysis.blocks)) {
      Halves live;
      for (unsigned successor : block.successors)
        live |= liveIn[analysis.blocks[successor].begin];
      for (unsigned index : reverse(seq(block.begin, block.end))) {
        live = (live & ~accesses[index].writes) | accesses[index].reads;
        changed |= std::exchange(liveIn[index], live) != live;
      }
    }

  analysis.peak = std::min<size_t>(analysis.preambleEnd, liveIn.size() - 1);
  for (const Halves &live : liveIn) {
    size_t separate = (live >> numShared).count();
    analysis.pressure.push_back(live.count() - separate);
    analysis.mostSeparateHalves =
        std::max(analysis.mostSeparateHalves, separate);
  }
  for (auto [index, pressure] : enumerate(analysis.pressure))
    if (!analysis.isInPreamble(index) &&
        pressure > analysis.pressure[analysis.peak])
      analysis.peak = index;
  analysis.liveAtPeak =
      listLive(liveIn[analysis.peak], analysis.peak, analysis, accesses);
}
