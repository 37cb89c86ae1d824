//===- Stats.cpp - Static counts of Bifrost code --------------------------===//

#include "ISA/Bifrost/Stats.h"
#include "ISA/Bifrost/Encoding.h"

#include <bitset>

using llvm::ArrayRef;

namespace ir3::bifrost {

ArrayRef<StatsColumn> statsColumns() {
  static constexpr StatsColumn columns[] = {
      {"instrs", &Stats::instrs},
      {"tuples", &Stats::tuples},
      {"clauses", &Stats::clauses},
      {"quadwords", &Stats::quadwords},
      {"arith", &Stats::arith},
      {"ldst", &Stats::ldst},
      {"varying", &Stats::varying},
      {"texture", &Stats::texture},
      {"cycles", &Stats::cycles},
      {"registers", &Stats::registers},
      {"threads", &Stats::threads},
      {"tls_bytes", &Stats::tlsBytes},
      {"wls_bytes", &Stats::wlsBytes},
      {"fau_words", &Stats::fauWords},
      {"code_bytes", &Stats::codeBytes},
      {"position_arith", &Stats::positionArith},
      {"position_ldst", &Stats::positionLdst}};
  return columns;
}

/// A sample at a varying interpolates two coordinates of 32 bits.
static constexpr unsigned coordinateHalves = 4;

void Stats::addClause(const Clause &clause, unsigned size) {
  ++clauses;
  quadwords += size;
  for (const Tuple &tuple : clause.tuples) {
    const Instruction &add = tuple.add;
    ++tuples;
    instrs += !tuple.fma.isNop() + !add.isNop();
    if (!takesMessageSlot(add.opcode)) {
      ++arith;
      continue;
    }
    arith += !tuple.fma.isNop();
    switch (messageOf(add.opcode, add.modifiers)) {
    case Message::Load:
    case Message::Store:
    case Message::Atomic:
    case Message::Attribute:
      ++ldst;
      break;
    case Message::Varying:
      varying +=
          add.modifiers.components() *
          (add.modifiers.registerFormat() == RegisterFormat::F16 ? 1 : 2);
      break;
    case Message::VarTex:
      varying += coordinateHalves;
      [[fallthrough]];
    case Message::Texture:
      ++texture;
      break;
    default:
      break;
    }
  }
}

/// Mesa's model of a G52 core does, in one cycle, 24 tuples, one access to
/// memory, 16 halves of varyings and two samples.
unsigned cyclesOf(const Stats &stats) {
  return std::max({stats.arith * (partsOfCycle / 24), stats.ldst * partsOfCycle,
                   stats.varying * (partsOfCycle / 16),
                   stats.texture * (partsOfCycle / 2)});
}

static Stats countEntry(const EntryCode &code, const ProgramInfo &info) {
  Stats stats;
  for (auto [index, clause] : llvm::enumerate(code.clauses))
    stats.addClause(clause, code.starts[index + 1] - code.starts[index]);
  for (const MessagePreload &message : info.fragment.messagePreloads) {
    stats.texture += message.texture.has_value();
    stats.varying += message.texture
                         ? coordinateHalves
                         : message.components * (message.fp16 ? 1 : 2);
  }
  stats.cycles = cyclesOf(stats);
  return stats;
}

static unsigned countUniforms(ArrayRef<EntryCode> entries) {
  std::bitset<256> read;
  for (const EntryCode &code : entries)
    for (const Clause &clause : code.clauses)
      for (const Tuple &tuple : clause.tuples)
        for (Unit unit : bothUnits)
          for (Source source : tuple[unit].usedSources())
            if (source.kind == Source::Uniform)
              read.set(source.value);
  return read.count();
}

Stats computeStats(ArrayRef<EntryCode> entries, const ProgramInfo &info,
                   const GPU &gpu) {
  Stats total;
  bool halfFile = gpu.hasHalfRegisterFile;
  for (auto [code, entry] : llvm::zip_equal(entries, info.entries)) {
    Stats own = countEntry(code, info);
    own.codeBytes = entry.size;
    if (entry.role == EntryRole::Position) {
      own.positionArith = own.arith;
      own.positionLdst = own.ldst;
    }
    for (const StatsColumn &column : statsColumns())
      total.*column.member += own.*column.member;
    halfFile &= entry.registers <= 32;
  }
  total.registers = halfFile ? 32 : 64;
  total.threads = threadsPerCore(gpu, total.registers) / gpu.threads;
  total.tlsBytes = info.privateBytes;
  total.wlsBytes = info.compute.sharedBytes;
  total.fauWords = countUniforms(entries);
  return total;
}

llvm::Expected<Stats> computeStats(const Program &program, const GPU &gpu) {
  std::vector<DecodedCode> decoded;
  for (const EntryPoint &entry : program.info.entries)
    if (llvm::Error error =
            decode(program.getCode(entry)).moveInto(decoded.emplace_back()))
      return error;
  std::vector<EntryCode> entries;
  for (const DecodedCode &code : decoded)
    entries.push_back({code.clauses, code.starts});
  return computeStats(entries, program.info, gpu);
}

void storeStats(const Stats &stats, const ProgramInfo &info,
                std::map<std::string, uint64_t> &counts) {
  bool hasPosition =
      !info.entries.empty() && info.entries[0].role == EntryRole::Position;
  for (const StatsColumn &column : statsColumns())
    if (hasPosition || !column.name.starts_with("position_"))
      counts[column.name.str()] = stats.*column.member;
}

} // namespace ir3::bifrost
