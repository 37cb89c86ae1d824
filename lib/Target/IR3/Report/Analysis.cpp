//===- Analysis.cpp - Where a program's time and registers go -------------===//

#include "Target/IR3/Analysis.h"

#include "Pressure.h"

#include "ISA/Encoding.h"

#include <map>

using namespace llvm;
using namespace adreno;
using namespace ir3::report;

StringRef ir3::report::getName(Unit unit) {
  static constexpr StringLiteral names[] = {
      "alu", "special", "texture", "memory", "control", "idle", "subgroup"};
  return names[unsigned(unit)];
}

unsigned Cost::getSlots() const { return sum_of(slots); }
unsigned Cost::getCycles() const { return getSlots() + sum_of(waits); }

Unit Cost::getLimitingUnit() const {
  unsigned most = 0;
  for (unsigned unit : seq(numUnits))
    if (slots[unit] + waits[unit] > slots[most] + waits[most])
      most = unit;
  return Unit(most);
}

Unit ir3::report::getUnit(const adreno::Instruction &instruction) {
  // These are encoded as samples or loads, but only move values between lanes.
  using enum Opcode;
  if (is_contained({BrcstActive, QuadShuffleBrcst, QuadShuffleHoriz,
                    QuadShuffleVert, QuadShuffleDiag, Dsx, Dsy, Dsxpp1, Dsypp1,
                    Shfl, Getfiberid},
                   instruction.opcode))
    return Unit::Subgroup;
  static constexpr Unit byCategory[] = {
      Unit::Control, Unit::Alu,     Unit::Alu,    Unit::Alu,
      Unit::Special, Unit::Texture, Unit::Memory, Unit::Control};
  return instruction.opcode == Opcode::Nop
             ? Unit::Idle
             : byCategory[instruction.info().category];
}

static bool startsPredication(const adreno::Instruction &instruction) {
  return is_contained({Opcode::Predt, Opcode::Predf}, instruction.opcode);
}

/// The wave goes through both sides of predication, but a lane skips the side
/// that is not its own.
static void addPredicationEdges(Analysis &analysis) {
  CodeBlock *open = nullptr;
  for (auto [index, block] : enumerate(drop_end(analysis.blocks))) {
    const adreno::Instruction &last = analysis.code[block.end - 1];
    if (!startsPredication(last) && last.opcode != Opcode::Prede)
      continue;
    if (open)
      open->successors.push_back(index + 1);
    if (open && startsPredication(last))
      block.successors.clear();
    open = startsPredication(last) ? &block : nullptr;
  }
}

namespace {
/// The last result that (ss) or (sy) would wait for, and the cycles until then.
struct Pending {
  unsigned producer = 0, left = 0;

  void add(Pending other) { *this = other.left > left ? other : *this; }
};

struct Outstanding {
  Pending ss, sy;

  void advance(unsigned cycles) {
    ss.left -= std::min(ss.left, cycles);
    sy.left -= std::min(sy.left, cycles);
  }
};
} // namespace

/// A block starts with the most that any block before it leaves outstanding.
/// The second sweep sees what comes around a loop.
static std::vector<Stall> findStalls(const Analysis &analysis, Stage stage) {
  std::vector<Outstanding> atStart(analysis.blocks.size());
  std::vector<Stall> stalls;
  for (unsigned sweep = 0; sweep < 2; ++sweep) {
    stalls.clear();
    for (auto [block, start] : zip_equal(analysis.blocks, atStart)) {
      Outstanding state = start;
      for (unsigned index : seq(block.begin, block.end)) {
        const adreno::Instruction &instruction = analysis.code[index];
        if (analysis.isInPreamble(index))
          continue;
        auto wait = [&](Pending pending) {
          if (pending.left)
            stalls.push_back({pending.producer, index, pending.left});
          state.advance(pending.left);
        };
        if (instruction.fields.sy)
          wait(state.sy);
        if (instruction.fields.ss)
          wait(state.ss);
        state.advance(issueSlots(instruction));
        state.ss.add({index, ssLatency(instruction)});
        state.sy.add({index, syLatency(instruction, stage)});
      }
      for (unsigned successor : block.successors) {
        atStart[successor].ss.add(state.ss);
        atStart[successor].sy.add(state.sy);
      }
    }
  }
  return stalls;
}

/// `analysis.stalls` must still be in the order of their consumers.
static Cost getCost(const Analysis &analysis, unsigned begin, unsigned end) {
  Cost cost;
  for (unsigned index : seq(begin, end)) {
    const adreno::Instruction &instruction = analysis.code[index];
    if (analysis.isInPreamble(index))
      continue;
    unsigned nops = instruction.fields.nops;
    cost.slots[unsigned(getUnit(instruction))] +=
        issueSlots(instruction) - nops;
    cost.slots[unsigned(Unit::Idle)] += nops;
  }
  auto stall = partition_point(analysis.stalls, [&](const Stall &each) {
    return each.consumer < begin;
  });
  for (; stall != analysis.stalls.end() && stall->consumer < end; ++stall)
    cost.waits[unsigned(getUnit(analysis.code[stall->producer]))] +=
        stall->cycles;
  return cost;
}

static void findLoops(Analysis &analysis) {
  std::map<unsigned, unsigned> endOfLoopAt;
  for (const CodeBlock &block : analysis.blocks)
    for (unsigned successor : block.successors)
      if (unsigned begin = analysis.blocks[successor].begin;
          begin < block.end && !analysis.isInPreamble(begin))
        endOfLoopAt[begin] = block.end;
  for (auto [begin, end] : endOfLoopAt)
    analysis.loops.push_back({begin, end, getCost(analysis, begin, end)});
}

/// A back edge is taken to lead out of its loop, so that each body counts once.
/// Both sides of predication are issued.
static void findPaths(Analysis &analysis) {
  ArrayRef<CodeBlock> blocks = analysis.blocks;
  std::vector<unsigned> least(blocks.size() + 1), most(blocks.size() + 1);
  for (unsigned index : reverse(seq<unsigned>(blocks.size()))) {
    const CodeBlock &block = blocks[index];
    SmallVector<unsigned, 2> next;
    for (unsigned successor : block.successors)
      next.push_back(std::max(successor, index + 1));
    if (startsPredication(analysis.code[block.end - 1]))
      next = {index + 1};
    if (next.empty())
      next.push_back(blocks.size());
    unsigned slots = getCost(analysis, block.begin, block.end).getSlots();
    least[index] = slots + std::min(least[next.front()], least[next.back()]);
    most[index] = slots + std::max(most[next.front()], most[next.back()]);
  }
  analysis.shortestPath = least[0];
  analysis.longestPath = most[0];
}

static Occupancy explainOccupancy(const Program &program, const GPU &gpu) {
  const ResourceUse use = getResourceUse(program.info);
  bool doubled = program.info.waveSize > gpu.threadSizeBase;
  unsigned waves = occupancy(gpu, use, doubled);
  if (waves >= gpu.maxWaves)
    return {};
  ResourceUse smaller = use;
  while (smaller.registers > 1) {
    --smaller.registers;
    if (unsigned better = occupancy(gpu, smaller, doubled); better > waves)
      return {"registers", use.registers - smaller.registers, better};
  }
  smaller.workgroupBytes = 0;
  return {occupancy(gpu, smaller, doubled) > waves ? "workgroup memory"
                                                   : "branch depth"};
}

Expected<Analysis> ir3::report::analyze(const Program &program,
                                        const GPU &gpu) {
  Analysis analysis;
  if (Error error =
          decodeAll(program.code, gpu.generation).moveInto(analysis.code))
    return error;
  if (analysis.code.empty())
    return createStringError("the program has no code");

  for (auto [index, instruction] : enumerate(analysis.code)) {
    if (instruction.opcode == Opcode::Shps)
      analysis.preambleBegin = index;
    if (instruction.opcode == Opcode::Shpe)
      analysis.preambleEnd = index + 1;
  }
  for (auto [index, instruction] : enumerate(analysis.code))
    if (instruction.info().sourceKind == SourceKind::Float &&
        !analysis.isInPreamble(index)) {
      unsigned slots = 1 + instruction.fields.repeat;
      analysis.floatSlots += slots;
      analysis.halfFloatSlots += instruction.srcs[0].half ? slots : 0;
    }

  analysis.blocks = findBlocks(analysis.code);
  analysis.stalls = findStalls(analysis, program.info.stage);
  addPredicationEdges(analysis);
  analysis.cost = getCost(analysis, 0, analysis.code.size());
  findLoops(analysis);
  findPaths(analysis);
  sort(analysis.stalls, [](const Stall &a, const Stall &b) {
    return std::tie(b.cycles, a.consumer, a.producer) <
           std::tie(a.cycles, b.consumer, b.producer);
  });
  analysis.occupancy = explainOccupancy(program, gpu);
  findPressure(program, analysis);
  return analysis;
}
