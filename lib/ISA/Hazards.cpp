//===- Hazards.cpp - Find stale reads in machine code ---------------------===//
//
// A forward dataflow over the blocks of the code carries what is in flight
// (InFlight.h) to a fixed point. Each instruction first waits as its flags say,
// then has its accesses checked against what remains, and then adds its own.
// docs/isa.md lists the rules.
//
// Facts about one lane's registers follow the edges that a lane takes. Those
// about shared registers and consts follow the wave's edges as well.
//
//===----------------------------------------------------------------------===//

#include "ISA/Hazards.h"

#include "ISA/Assembly.h"
#include "ISA/FlowGraph.h"
#include "InFlight.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

using namespace adreno;
using namespace llvm;

namespace {

/// One register that an instruction reads or writes.
struct Access {
  unsigned id;
  bool half;
  /// The slot of the instruction in which it happens.
  unsigned time = 0;

  iota_range<unsigned> cells(const GPU &gpu) const {
    unsigned first = 0, count = half ? 1 : 2;
    if (reg::isGeneral(id))
      first = half && !gpu.mergedRegisters ? cell::firstHalf + id : id * count;
    else if (reg::isShared(id))
      first = cell::firstShared + (id - reg::firstShared) * count;
    else
      return seq(cell::special + id, cell::special + id + 1);
    return seq(first, first + count);
  }

  std::string name() const { return registerName(id, half); }
};

using Accesses = SmallVector<Access, 16>;

class Checker {
public:
  Checker(ArrayRef<Instruction> code, const GPU &gpu,
          const HazardContext &context);

  std::vector<Hazard> run();

private:
  InFlight initialState() const;
  void step();

  void addAccesses(Accesses &accesses, const Operand &operand, uint32_t mask,
                   unsigned firstTime, unsigned lastTime) const;
  bool isByteStore(unsigned slot) const;
  Accesses reads() const;
  Accesses writes() const;
  unsigned slotsFilled() const;

  void checkRead(const Access &read);
  void checkDelay(const Access &read, const Fact &fact);
  void checkWrite(const Access &write);
  void checkRepeats(const Accesses &written);
  void checkWaveState();
  void checkLaneState();
  void checkSequences();
  void checkNopsFollow(unsigned needed);

  void recordReads(const Accesses &accesses);
  void recordWrites(const Accesses &accesses);
  void recordOtherState();
  void record(unsigned cell, Pending pending, bool half = false,
              unsigned age = 0) {
    state.add(
        {uint16_t(cell), pending, state.getLanes(), half, uint8_t(age), index});
  }

  const Instruction &current() const { return code[index]; }
  bool isStrict() const { return context.profile == HazardProfile::Strict; }
  bool isScalar() const { return gpu.hasScalarAlu && isScalarAlu(current()); }
  bool inEarlyPreamble() const { return index < earlyPreambleEnd; }
  bool isAt(unsigned at, Opcode opcode) const {
    return at < code.size() && code[at].opcode == opcode;
  }

  std::string describeOrigin(const Fact &fact) const;
  void report(const Twine &message) {
    hazards.try_emplace(index, message.str());
  }
  void needsFlag(const Fact &fact, const Twine &what, StringRef verb);

  ArrayRef<Instruction> code;
  const GPU &gpu;
  const HazardContext &context;
  DenseMap<unsigned, SmallVector<RegisterRange, 1>> extents;
  unsigned earlyPreambleEnd = 0;

  unsigned index = 0;
  InFlight state;
  /// Facts only grow, so what is found before the fixed point stays true.
  std::map<unsigned, std::string> hazards;
};

} // namespace

/// The origin of what is in flight before the first instruction.
static constexpr unsigned beforeEntry = ~0U;

static bool isMultiplyAdd(Opcode opcode) {
  return opcode >= Opcode::MadU16 && opcode <= Opcode::MadF32;
}

static bool readsOutputs(const Instruction &instruction) {
  return is_contained({Opcode::End, Opcode::Chmask}, instruction.opcode);
}

static bool isVaryingFetch(const Instruction &instruction) {
  return instruction.info().reads & VaryingMemory;
}

/// Several instructions that each fill some lanes of one result.
static bool sharesResult(const Instruction &first, const Instruction &second) {
  auto isQuarter = [](Opcode opcode) {
    return opcode >= Opcode::Samgp0 && opcode <= Opcode::Samgp3;
  };
  if (isQuarter(first.opcode))
    return isQuarter(second.opcode);
  return is_contained({Opcode::Dsxpp1, Opcode::Dsypp1}, first.opcode) &&
         first.opcode == second.opcode && second.fields.projected;
}

Checker::Checker(ArrayRef<Instruction> code, const GPU &gpu,
                 const HazardContext &context)
    : code(code), gpu(gpu), context(context) {
  for (const RelativeExtent &extent : context.extents)
    extents[extent.instruction].push_back(extent.array);
  for (unsigned at = 0; context.earlyPreamble && at < code.size(); ++at)
    if (isAt(at, Opcode::Shpe))
      earlyPreambleEnd = at;
}

//===----------------------------------------------------------------------===//
// What an instruction touches

static void addRange(Accesses &accesses, const RegisterRange &range,
                     unsigned time = 0) {
  for (unsigned id = range.first;
       id < range.first + range.count && id < reg::discard; ++id)
    accesses.push_back({id, range.half, time});
}

/// Element k of `operand` is accessed in slot `firstTime + k`, up to
/// `lastTime`.
void Checker::addAccesses(Accesses &accesses, const Operand &operand,
                          uint32_t mask, unsigned firstTime,
                          unsigned lastTime) const {
  bool isRelative = operand.kind == OperandKind::RelativeRegister;
  if (auto arrays = extents.find(index);
      isRelative && arrays != extents.end()) {
    for (const RegisterRange &array : arrays->second)
      addRange(accesses, array, firstTime);
  } else if (operand.isRegister() || (isRelative && operand.value >= 0)) {
    for (unsigned k = 0; k < unsigned(bit_width(mask)); ++k)
      if (mask >> k & 1)
        addRange(accesses, {operand.value + k, 1, operand.half},
                 std::min(firstTime + k, lastTime));
  }
}

/// A store of one byte declares four halves, but its descriptor takes one.
bool Checker::isByteStore(unsigned slot) const {
  const Fields &fields = current().fields;
  return gpu.storage8Bit && current().opcode == Opcode::StibB && fields.typed &&
         fields.type == Type::U16 && fields.dimensions == 1 &&
         current().info().srcs[slot].role == Role::Data;
}

Accesses Checker::reads() const {
  const Instruction &instruction = current();
  Opcode opcode = instruction.opcode;
  Accesses accesses;
  if (readsOutputs(instruction))
    for (const RegisterRange &output : context.outputs)
      addRange(accesses, output);

  for (auto [slot, source] : enumerate(instruction.sources())) {
    // A fetch whose result is dropped does not care what it interpolates at.
    if (slot == 1 &&
        (opcode == Opcode::FlatB ||
         (opcode == Opcode::BaryF && instruction.dsts[0].isDiscard())))
      continue;
    unsigned addendTime = gpu.hasShortDelays ? 1 : 2;
    unsigned first = opcode == Opcode::Swz || opcode == Opcode::Gat ? slot
                     : slot == 2 && isMultiplyAdd(opcode)           ? addendTime
                                                                    : 0;
    // Mesa 24.3 also takes a repeated bary.f to read j a slot after i.
    bool advances = (source.advance && !source.isRelative()) ||
                    (opcode == Opcode::BaryF && !isStrict());
    uint32_t mask = isByteStore(slot) ? 1 : sourceMask(instruction, slot);
    addAccesses(accesses, source, mask, first,
                first + (advances ? instruction.fields.repeat : 0));
  }
  // The lanes that receive nothing pass on the destination's old value.
  if (opcode == Opcode::BrcstActive)
    addAccesses(accesses, instruction.dsts[0], destinationMask(instruction), 0,
                0);
  if (instruction.dsts[0].isRelative() ||
      any_of(instruction.sources(), std::mem_fn(&Operand::isRelative)))
    accesses.push_back({reg::a0, true});
  return accesses;
}

Accesses Checker::writes() const {
  const Instruction &instruction = current();
  const OpcodeInfo &info = instruction.info();
  unsigned lastTime = issueSlots(instruction) - instruction.fields.nops - 1;
  uint32_t mask = info.dstTiedToData
                      ? sourceMask(instruction, *info.slotOf(Role::Data))
                      : destinationMask(instruction);
  Accesses accesses;
  for (auto [slot, result] : enumerate(instruction.destinations()))
    addAccesses(accesses, result, mask, result.isRelative() ? lastTime : slot,
                lastTime);
  return accesses;
}

/// The slots that the instruction is sure to take.
unsigned Checker::slotsFilled() const {
  const Instruction &instruction = current();
  if (isScalar())
    return instruction.fields.nops;
  if (instruction.info().timing == Timing::Alu ||
      instruction.opcode == Opcode::Nop)
    return issueSlots(instruction);
  return instruction.info().timing == Timing::Flow &&
         !is_contained({Opcode::Jump, Opcode::Br, Opcode::Braa, Opcode::Brao},
                       instruction.opcode);
}

//===----------------------------------------------------------------------===//
// The rules

std::string Checker::describeOrigin(const Fact &fact) const {
  if (fact.origin == beforeEntry)
    return fact.cell == cell::wave ? "the previous stage"
                                   : "a texture prefetch";
  return formatv("{0} (instruction {1})", code[fact.origin].info().mnemonic,
                 fact.origin);
}

void Checker::needsFlag(const Fact &fact, const Twine &what, StringRef verb) {
  StringRef flag = fact.pending == Pending::SYWrite    ? "(sy)"
                   : fact.pending == Pending::LateRead ? "(ss) or (sy)"
                                                       : "(ss)";
  report(what + " needs " + flag + ": " + describeOrigin(fact) +
         " may still be " + verb);
}

void Checker::checkDelay(const Access &read, const Fact &fact) {
  constexpr unsigned forwardedDelay = 3;
  if (readsOutputs(current()))
    return;
  bool isForwarded = current().info().timing == Timing::Alu &&
                     reg::isGeneral(read.id) && read.half == fact.half;
  unsigned delay = isForwarded ? forwardedDelay : InFlight::longestDelay;
  if (gpu.hasShortDelays)
    --delay;
  if (unsigned elapsed = fact.age + read.time; elapsed < delay)
    report(formatv("reading {0} needs {1} more delay slot{2} after {3}",
                   read.name(), delay - elapsed, delay - elapsed > 1 ? "s" : "",
                   describeOrigin(fact)));
}

void Checker::checkRead(const Access &read) {
  for (unsigned cell : read.cells(gpu)) {
    for (const Fact &fact : state.about(cell)) {
      // Mesa 24.3 may put an output that is never written on an atomic's data.
      if (!isStrict() && readsOutputs(current()) &&
          fact.origin != beforeEntry && code[fact.origin].info().dstTiedToData)
        continue;
      if (fact.pending == Pending::AluWrite)
        checkDelay(read, fact);
      else if (fact.pending == Pending::AddressReleased)
        report("a0.x is used after the (ul) on " + describeOrigin(fact));
      else if (fact.pending == Pending::SSWrite ||
               fact.pending == Pending::SYWrite ||
               (fact.pending == Pending::ScalarWrite &&
                (!isScalar() || fact.half != read.half)))
        needsFlag(fact, "reading " + read.name(), "writing it");
    }
  }
}

void Checker::checkWrite(const Access &write) {
  auto mustWaitFor = [&](const Fact &fact) {
    switch (fact.pending) {
    case Pending::ScalarWrite:
      return !isScalar() || fact.half != write.half;
    case Pending::ScalarRead:
      return !isScalar();
    case Pending::SYWrite:
    case Pending::LateRead:
      return fact.origin == beforeEntry ||
             !sharesResult(code[fact.origin], current());
    case Pending::SSWrite:
    case Pending::SSRead:
      return true;
    default:
      return false;
    }
  };
  for (unsigned cell : write.cells(gpu)) {
    for (const Fact &fact : make_filter_range(state.about(cell), mustWaitFor)) {
      bool isRead = is_contained(
          {Pending::ScalarRead, Pending::SSRead, Pending::LateRead},
          fact.pending);
      needsFlag(fact, "writing " + write.name(),
                isRead ? "reading it" : "writing it");
    }
  }
}

/// A repeat is too short for one of its rounds to see the result of another.
void Checker::checkRepeats(const Accesses &written) {
  const Instruction &instruction = current();
  if (!instruction.fields.repeat || instruction.info().timing != Timing::Alu ||
      isScalar() || instruction.dsts[0].isRelative())
    return;
  for (const Operand &source : instruction.sources())
    for (const Access &write : written)
      for (unsigned round = write.time + 1; round <= instruction.fields.repeat;
           ++round)
        if (source.isGeneral() && source.half == write.half &&
            unsigned(source.value) + source.advance * round == write.id)
          report("a later repeat reads " + write.name() +
                 " too soon after an earlier one writes it");
}

void Checker::checkWaveState() {
  const Instruction &instruction = current();
  // Some instructions have no (ss) bit, so a nop before them may carry it.
  if (instruction.opcode != Opcode::Nop)
    for (const Fact &fact : state.about(cell::wave))
      needsFlag(fact, "the instruction", "running");
  if (any_of(instruction.sources(), std::mem_fn(&Operand::isConst)))
    for (const Fact &fact : state.about(cell::consts))
      needsFlag(fact, "reading a const", "writing the const file");
}

void Checker::checkLaneState() {
  const Instruction &instruction = current();
  for (const Fact &fact : state.about(cell::lane)) {
    if (fact.pending == Pending::VaryingsFreed && isVaryingFetch(instruction))
      report("a varying is fetched after the (ei) on " + describeOrigin(fact));
    if (fact.pending == Pending::HelpersEnded &&
        instruction.info().needsHelpers)
      report("helper invocations are needed after the (eq) on " +
             describeOrigin(fact));
  }
  if (!instruction.fields.ei || !isVaryingFetch(instruction))
    return;
  if (isStrict() && gpu.flatEndInputQuirk &&
      instruction.opcode == Opcode::FlatB)
    report("(ei) may not be on flat.b; put it on a bary.f into r63.x");
  for (const Fact &fact : state.all())
    if (fact.pending == Pending::SSWrite && isAt(fact.origin, Opcode::Ldlv))
      needsFlag(fact, "(ei)", "fetching");
}

void Checker::checkNopsFollow(unsigned needed) {
  unsigned found = 0;
  for (unsigned at = index + 1; found < needed && isAt(at, Opcode::Nop); ++at)
    found += issueSlots(code[at]);
  if (isStrict() && found < needed)
    report(formatv("{0} nops must follow this {1} on {2}, not {3}", needed,
                   current().info().mnemonic, gpu.name, found));
}

/// Rules about what must stand next to an instruction, or be on it.
void Checker::checkSequences() {
  const Instruction &instruction = current();
  const Fields &fields = instruction.fields;
  if (instruction.info().isBranch && !branchTarget(code, index))
    report("the branch leaves the code");
  if (gpu.earlyA1Quirk && inEarlyPreamble() &&
      instruction.dsts[0].isAddress() && !instruction.srcs[0].advance)
    report("mova1 needs (r) on its source in an early preamble");

  switch (instruction.opcode) {
  case Opcode::Prede:
    return checkNopsFollow(gpu.nopsAfterPrede);
  case Opcode::Predt:
  case Opcode::Predf:
    if (state.getLanes() != Lanes::All)
      checkNopsFollow(gpu.nopsAfterSecondPred);
    return;
  case Opcode::Shpe:
    if (!fields.ss || !fields.sy)
      report("shpe needs (ss) and (sy), so that the consts have been written");
    return;
  case Opcode::Stsc:
    if (gpu.stscDuplicationQuirk && none_of(std::array{-1, 1}, [&](int side) {
          unsigned nop = index + side, twin = index + 2 * side;
          return isAt(nop, Opcode::Nop) && code[nop].fields.ss &&
                 isAt(twin, Opcode::Stsc) &&
                 code[twin].srcs == instruction.srcs;
        }))
      report("stsc must be issued twice on " + gpu.name +
             ", with (ss)nop between");
    return;
  case Opcode::Samgq:
    if (gpu.samgqQuirk && context.stage && context.stage != Stage::Fragment &&
        context.stage != Stage::Compute)
      report("this stage needs samgp0 to samgp3 in place of samgq");
    return;
  case Opcode::End:
    if (isStrict() && gpu.jumpToEndQuirk && fields.jp)
      report("(jp) has no effect on end on " + gpu.name +
             "; put it on a nop before");
    if (gpu.computeLockQuirk && context.stage == Stage::Compute &&
        !(isAt(index - 2, Opcode::Lock) && isAt(index - 1, Opcode::Unlock)))
      report("a compute shader must end with lock, unlock and end on " +
             gpu.name);
    return;
  default:
    return;
  }
}

//===----------------------------------------------------------------------===//
// What an instruction leaves in flight

void Checker::recordReads(const Accesses &accesses) {
  const OpcodeInfo &info = current().info();
  Pending pending = Pending::LateRead;
  if (isScalar())
    pending = Pending::ScalarRead;
  else if (isSSProducer(current()) || info.timing == Timing::Store)
    pending = Pending::SSRead;
  else if (info.timing != Timing::SYProducer)
    return;
  for (const Access &read : accesses)
    for (unsigned cell : read.cells(gpu))
      record(cell, pending);
}

void Checker::recordWrites(const Accesses &accesses) {
  const Instruction &instruction = current();
  Timing timing = instruction.info().timing;
  // Where (r) has a meaning on a move to an address register, that runs apart
  // from the vector ALU.
  bool isSlow = isSSProducer(instruction) ||
                (gpu.earlyA1Quirk && instruction.dsts[0].isAddress() &&
                 instruction.srcs[0].advance);

  // Mesa 24.3 forgets the delays of the channels that a write mask skips too.
  if (!isStrict() && instruction.info().category == 5) {
    Accesses run;
    addRange(run, {unsigned(instruction.dsts[0].value),
                   destinationLength(instruction), instruction.dsts[0].half});
    for (const Access &channel : run)
      for (unsigned cell : channel.cells(gpu))
        state.end(cell, Pending::AluWrite);
  }

  // It also forgets those of the halves that would overlay a slow result if the
  // files were merged.
  if (!isStrict() && !gpu.mergedRegisters && timing != Timing::Alu)
    for (const Access &write : accesses)
      if (!write.half && reg::isGeneral(2 * write.id))
        for (unsigned id : {2 * write.id, 2 * write.id + 1})
          state.end(cell::firstHalf + id, Pending::AluWrite);

  for (const Access &write : accesses) {
    for (unsigned cell : write.cells(gpu)) {
      // Only one element of an array is really overwritten.
      if (!instruction.dsts[0].isRelative())
        state.end(cell, Pending::AluWrite);
      state.end(cell, Pending::AddressReleased);

      if (isScalar())
        record(cell, Pending::ScalarWrite, write.half);
      else if (isSlow)
        record(cell, Pending::SSWrite);
      else if (timing == Timing::Alu)
        record(cell, Pending::AluWrite, write.half,
               slotsFilled() - 1 - write.time);
      if (timing == Timing::SYProducer)
        record(cell, Pending::SYWrite);
    }
  }
}

void Checker::recordOtherState() {
  const Instruction &instruction = current();
  const OpcodeInfo &info = instruction.info();
  if (info.timing == Timing::Barrier) {
    record(cell::wave, Pending::SSWrite);
    record(cell::wave, Pending::SYWrite);
  } else if ((info.writes & ConstMemory) &&
             (isStrict() || instruction.opcode == Opcode::Stsc)) {
    record(cell::consts, info.timing == Timing::SYProducer ? Pending::SYWrite
                                                           : Pending::SSWrite);
  }

  if (instruction.fields.ei && isVaryingFetch(instruction))
    record(cell::lane, Pending::VaryingsFreed);
  if (instruction.fields.eq)
    record(cell::lane, Pending::HelpersEnded);
  if (instruction.fields.ul && !instruction.dsts[0].isAddress())
    record(cell::special + reg::a0, Pending::AddressReleased);

  if (instruction.opcode == Opcode::Prede)
    state.setLanes(Lanes::All);
  else if (is_contained({Opcode::Predt, Opcode::Predf}, instruction.opcode))
    state.setLanes(state.getLanes() == Lanes::All ? Lanes::FirstHalf
                                                  : Lanes::SecondHalf);
}

//===----------------------------------------------------------------------===//
// The dataflow

void Checker::step() {
  state.wait(current().fields.ss, current().fields.sy);

  Accesses read = reads(), written = writes();
  for (const Access &access : read)
    checkRead(access);
  for (const Access &access : written)
    checkWrite(access);
  checkRepeats(written);
  checkWaveState();
  checkLaneState();
  checkSequences();

  state.elapse(slotsFilled());
  recordReads(read);
  recordWrites(written);
  recordOtherState();
}

InFlight Checker::initialState() const {
  InFlight initial;
  auto add = [&](unsigned cell, Pending pending) {
    initial.add({uint16_t(cell), pending, Lanes::All, false, 0, beforeEntry});
  };
  Accesses texels;
  for (const RegisterRange &prefetch : context.prefetches)
    addRange(texels, prefetch);
  for (const Access &texel : texels)
    for (unsigned cell : texel.cells(gpu))
      add(cell, Pending::SYWrite);

  if (context.stage == Stage::TessControl || context.stage == Stage::Geometry) {
    add(cell::wave, Pending::SSWrite);
    add(cell::wave, Pending::SYWrite);
  }
  return initial;
}

std::vector<Hazard> Checker::run() {
  std::vector<CodeBlock> blocks = findBlocks(code);
  if (blocks.empty())
    return {};
  std::vector<InFlight> entries(blocks.size());
  BitVector reached(blocks.size()), dirty(blocks.size());
  auto flow = [&](unsigned next, bool onlyWaveWide) {
    if (entries[next].join(state, onlyWaveWide) || !reached[next])
      dirty.set(next);
    reached.set(next);
  };

  state = initialState();
  flow(0, false);
  for (int number = 0; number >= 0; number = dirty.find_first()) {
    dirty.reset(number);
    const CodeBlock &block = blocks[number];
    state = entries[number];
    for (index = block.begin; index < block.end; ++index)
      step();

    if (!isStrict()) {
      state.end(cell::wave, Pending::SSWrite);
      state.end(cell::wave, Pending::SYWrite);
    }
    for (unsigned next : block.successors)
      flow(next, false);
    for (unsigned next : block.waveSuccessors)
      flow(next, true);
  }

  std::vector<Hazard> result;
  for (auto &[instruction, message] : hazards)
    result.push_back({instruction, std::move(message)});
  return result;
}

std::vector<Hazard> adreno::findHazards(ArrayRef<Instruction> code,
                                        const GPU &gpu,
                                        const HazardContext &context) {
  return Checker(code, gpu, context).run();
}
