//===- Stats.cpp - Static counts of a program -----------------------------===//

#include "ISA/Stats.h"

#include "ISA/FlowGraph.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/bit.h"

using namespace adreno;
using namespace llvm;

ArrayRef<StatsColumn> adreno::statsColumns() {
  static constexpr StatsColumn columns[] = {
      {"instrs", &Stats::instrs},
      {"nops", &Stats::nops},
      {"movs", &Stats::movs},
      {"covs", &Stats::covs},
      {"ss", &Stats::ss},
      {"sy", &Stats::sy},
      {"sstall", &Stats::sstall},
      {"systall", &Stats::systall},
      {"full_regs", &Stats::fullRegs},
      {"half_regs", &Stats::halfRegs},
      {"max_waves", &Stats::maxWaves},
      {"stp", &Stats::stp},
      {"ldp", &Stats::ldp},
      {"code_bytes", &Stats::codeBytes},
      {"code_words", &Stats::codeWords},
      {"preamble_instrs", &Stats::preambleInstrs},
      {"loops", &Stats::loops}};
  return columns;
}

unsigned adreno::ssLatency(const Instruction &instruction) {
  const OpcodeInfo &info = instruction.info();
  bool readsNearMemory =
      info.category == 6 && info.atomic == AtomicOp::None &&
      (info.reads & (WorkgroupMemory | StageMemory | VaryingMemory));
  if (info.category == 4 || readsNearMemory ||
      instruction.opcode == Opcode::Getfiberid)
    return 10;
  return instruction.dsts[0].isShared() || instruction.opcode == Opcode::Shfl
             ? 6
             : 0;
}

unsigned adreno::syLatency(const Instruction &instruction, Stage stage) {
  const OpcodeInfo &info = instruction.info();
  if (!info.numDsts ||
      (info.timing != Timing::SYProducer && info.atomic == AtomicOp::None))
    return 0;

  // A slot of a double-size wave takes twice as long, so fewer are needed.
  bool doubled = stage == Stage::Fragment || stage == Stage::Compute;
  unsigned components =
      info.dstTiedToData ? sourceLength(instruction, *info.slotOf(Role::Data))
                         : destinationLength(instruction);
  if (instruction.opcode == Opcode::Ldc)
    return doubled ? (21 + 8 * components) / 2 : 18 + 4 * components;
  if (info.category == 5) {
    static constexpr unsigned latencies[2][4] = {{51, 53, 62, 64},
                                                 {29, 30, 38, 39}};
    return latencies[doubled][std::clamp(components, 1U, 4U) - 1];
  }
  return doubled ? (172 + components) / 2 : 109 + components;
}

Footprint adreno::registerFootprint(ArrayRef<Instruction> code,
                                    const GPU &gpu) {
  Footprint footprint;
  auto isCounted = [](const Operand &operand) {
    return operand.isGeneral() ||
           (operand.kind == OperandKind::RelativeRegister &&
            operand.value >= 0);
  };
  auto cover = [&](const Operand &operand, uint32_t mask) {
    unsigned end = operand.value + bit_width(mask);
    if (operand.half && !gpu.mergedRegisters)
      footprint.half = std::max(footprint.half, divideCeil(end, 4));
    else
      footprint.full =
          std::max(footprint.full, divideCeil(end, operand.half ? 8 : 4));
  };
  for (const Instruction &instruction : code) {
    for (const Operand &destination : instruction.destinations())
      if (isCounted(destination))
        cover(destination, destinationMask(instruction));
    for (auto [slot, source] : enumerate(instruction.sources()))
      if (isCounted(source))
        cover(source, sourceMask(instruction, slot));
  }
  return footprint;
}

namespace {

/// The slots until the newest result of one class arrives.
struct Countdown {
  unsigned slots = 0;

  unsigned wait() { return std::exchange(slots, 0); }
  void issue(unsigned latency, unsigned elapsed) {
    slots = latency ? latency : slots - std::min(slots, elapsed);
  }
};

} // namespace

Stats adreno::computeStats(ArrayRef<Instruction> code, const GPU &gpu,
                           const ResourceUse &use, bool doubled) {
  Stats stats;
  BitVector blockStarts = findBlockStarts(code), loopHeaders(code.size());
  for (unsigned index = 0; index < code.size(); ++index)
    if (std::optional<unsigned> target = branchTarget(code, index);
        target && *target <= index)
      loopHeaders.set(*target);

  Countdown ss, sy;
  bool inPreamble = false;
  for (auto [index, instruction] : enumerate(code)) {
    const Fields &fields = instruction.fields;
    Opcode opcode = instruction.opcode;
    unsigned slots = issueSlots(instruction);
    stats.stp += opcode == Opcode::Stp ? fields.count : 0;
    stats.ldp += opcode == Opcode::Ldp ? fields.count : 0;

    if (inPreamble || opcode == Opcode::Shps) {
      stats.preambleInstrs += slots;
      inPreamble = opcode != Opcode::Shpe;
      continue;
    }

    stats.instrs += slots;
    stats.nops += opcode == Opcode::Nop ? slots : fields.nops;
    if (opcode == Opcode::Mov)
      (fields.srcType == fields.type ? stats.movs : stats.covs) += slots;

    // Mesa's epilogue is a block of its own, though nothing branches to it.
    if (blockStarts[index] ||
        is_contained({Opcode::End, Opcode::Chmask, Opcode::Lock}, opcode))
      ss = sy = {};
    stats.ss += fields.ss;
    stats.sy += fields.sy;
    stats.sstall += fields.ss ? ss.wait() : 0;
    stats.systall += fields.sy ? sy.wait() : 0;
    ss.issue(ssLatency(instruction), slots);
    sy.issue(syLatency(instruction, use.stage), slots);
  }

  ResourceUse total = use;
  Footprint named = registerFootprint(code, gpu);
  total.registers = std::max(use.registers, named.full);
  stats.halfRegs = std::max(use.halfRegisters, named.half);
  stats.fullRegs = total.registers;
  stats.maxWaves = occupancy(gpu, total, doubled);
  stats.codeWords = code.size();
  stats.codeBytes = paddedLength(gpu, code.size()) * sizeof(uint64_t);
  stats.loops = loopHeaders.count();
  return stats;
}
