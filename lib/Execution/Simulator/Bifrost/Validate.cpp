//===- Validate.cpp - What is wrong with code even if it never runs -------===//
//
// The rules that decide what a clause computes, stated apart from the static
// checker's. That a clause has the ports and the one FAU value that it needs is
// certain, since it came from bytes.
//
//===----------------------------------------------------------------------===//

#include "Shader.h"

using namespace ir3;
using namespace ir3::exec;
using namespace ir3::exec::mali;
using namespace llvm;

/// Null if there is nothing to say.
using Complaint = const char *;

static Complaint checkEvidence(Evidence evidence, const GPU &gpu) {
  if (isAllowed(evidence, gpu))
    return nullptr;
  return evidence == Evidence::Unknown
             ? "what this form does is not known"
             : "this form is only inferred, and needs the feature "
               "inferred_forms";
}

static bool isAtomicFront(Family family) {
  using enum Family;
  return is_contained({ATOM_C, ATOM_C1, ATOM_C_RETURN, ATOM_C1_RETURN}, family);
}

static Complaint checkPair(const Tuple &tuple) {
  using enum Family;
  Family fma = tuple.fma.info().family, add = tuple.add.info().family;
  if (isAtomicFront(fma) != (add == ATOM_CX) ||
      (fma == SEG_ADD) != (add == SEG_ADD) ||
      (fma == CUBEFACE1) != (add == CUBEFACE2) ||
      (fma == SHADDXL) != (add == SHADDXH))
    return "half of a pair is without its other half";
  if (add == LEA_ATTR_TEX && fma != DTSEL_IMM)
    return "it needs DTSEL_IMM in its tuple";
  return nullptr;
}

static Complaint checkMessage(const Shader &shader, const Step &step,
                              const Clause &clause) {
  const Instruction &instruction = *step.instruction;
  const Header &header = clause.header;
  if (clause.messageTuple() != &clause.tuples[step.tuple] ||
      count_if(clause.tuples, [](const Tuple &tuple) {
        return takesMessageSlot(tuple.add.opcode);
      }) > 1)
    return "a clause has room for one message";
  switch (step.family()) {
  case Family::BARRIER:
    if (!shader.info.hasBarrier)
      return "the record declares no barrier";
    return header.slot == barrierSlot && header.waits >> barrierSlot & 1
               ? nullptr
               : "a barrier must have slot 7, and its clause must wait for it";
  case Family::DISCARD:
    return shader.info.fragment.canDiscard
               ? nullptr
               : "the record says that the shader cannot discard";
  case Family::ATEST:
    if (clause.tuples[step.tuple].lacksAtestDatum)
      return "its tuple must have atest_datum as its FAU value";
    if (instruction.sources[0] != Source::reg(coverageRegister) ||
        instruction.dest != Destination::reg(coverageRegister) ||
        header.staging != coverageRegister)
      return "the coverage must come from r60 and go to r60";
    [[fallthrough]];
  case Family::ZS_EMIT:
    return header.slot ? "it must have slot 0" : nullptr;
  case Family::BLEND:
    if (header.staging || instruction.dest != Destination::reg(returnRegister))
      return "a blend shader needs the colour in r0 and its return in r48";
    [[fallthrough]];
  default:
    return header.slot < depthSlot ? nullptr : "slots 6 and 7 are not for this";
  }
}

static Complaint checkInstruction(const Shader &shader, const Step &step,
                                  const Clause &clause) {
  const Instruction &instruction = *step.instruction;
  const OpcodeInfo &info = instruction.info();
  if (!isAvailable(instruction.opcode, shader.gpu))
    return "this GPU lacks the instruction";
  if (Complaint complaint = checkEvidence(
          evidenceOf(instruction.opcode, instruction.modifiers), shader.gpu))
    return complaint;
  bool needsZero = (info.family == Family::IADDC &&
                    instruction.sources[2].constant() != 0u) ||
                   (info.family == Family::ARSHIFT &&
                    instruction.sources[1].constant() != 0u);
  if (!step.semantics || needsZero ||
      instruction.dest.part > Destination::Whole)
    return checkEvidence(Evidence::Unknown, shader.gpu);
  if (Complaint complaint = checkPair(clause.tuples[step.tuple]))
    return complaint;

  bool isLast = step.tuple + 1u == clause.tuples.size();
  if (!isLast && (info.isBranch || info.family == Family::BARRIER ||
                  info.family == Family::BLEND))
    return "it must be in the last tuple of its clause";
  if (info.isBranch && !shader.blocks[step.block].target)
    return "its target is not a clause of this entry point";
  for (auto [index, source] : enumerate(instruction.usedSources()))
    if (source.kind == Source::Stage &&
        !canReadStage(instruction.opcode, instruction.modifiers, index,
                      shader.gpu))
      return "this source cannot be t";
  return takesMessageSlot(instruction.opcode)
             ? checkMessage(shader, step, clause)
             : nullptr;
}

static Complaint checkHeader(const Clause &clause, const GPU &gpu) {
  const Header &header = clause.header;
  if (Complaint complaint = checkEvidence(evidenceOf(clause), gpu))
    return complaint;
  if (!is_contained({Flow::End, Flow::Reconverge, Flow::Plain}, header.flow) ||
      !is_contained({Flush::Never, Flush::Always}, header.flush) ||
      header.exceptions)
    return "what the header of its clause does is not known";
  const Tuple *tuple = clause.messageTuple();
  if (header.message !=
      (tuple ? messageOf(tuple->add.opcode, tuple->add.modifiers)
             : Message::None))
    return "the header of its clause gives another type of message";
  return nullptr;
}

static Error checkRegisters(const Shader &shader, unsigned index,
                            const Clause &clause) {
  const Step &step = shader.steps[index];
  for (Unit unit : bothUnits)
    if (Destination dest = step.tuple ? clause.tuples[step.tuple - 1][unit].dest
                                      : Destination();
        dest && step.reads >> dest.number & 1)
      return shader.makeError(
          index, formatv("stale read of r{0}: the tuple before writes it, so "
                         "its value is only in t{1}",
                         dest.number, unsigned(unit)));
  uint64_t used = step.reads | (step.dest ? registerRun(*step.dest, 1) : 0);
  if (shader.info.entries[shader.blocks[step.block].entry].registers == 32 &&
      used & ~halfRegisterFile)
    return shader.makeError(
        index, formatv("r{0} is not among the 32 that the record declares",
                       std::countr_zero(used & ~halfRegisterFile)));
  return Error::success();
}

static Complaint checkRecord(const ProgramInfo &info, const GPU &gpu) {
  using enum EntryRole;
  SmallVector<EntryRole> roles(
      map_range(info.entries, std::mem_fn(&EntryPoint::role)));
  if (!roles.empty() && roles != ArrayRef{Main} &&
      (info.stage != Stage::Vertex ||
       (roles != ArrayRef{Position} && roles != ArrayRef({Position, Varying}))))
    return "the hardware has no such entry points";
  if (any_of(info.pushed, [](const PushedRange &range) {
        return uint64_t(range.word) + range.count > maxPushedWords;
      }))
    return "it has more than 128 uniform words";
  if (info.compute.sharedBytes > maxWorkgroupBytes)
    return "it has more workgroup memory than a core";
  if (info.fragment.messagePreloads.size() > (gpu.hasMessagePreload ? 2 : 0))
    return "this GPU cannot preload these messages";
  if (info.fragment.firstClauseWaits & ~(gpu.hasFirstClauseWaits ? 0xc0 : 0))
    return "this GPU cannot make the first clause wait for these slots";
  return nullptr;
}

Error mali::validate(const Shader &shader) {
  if (Complaint complaint = checkRecord(shader.info, shader.gpu))
    return shader.makeError(std::nullopt, complaint);
  for (const Block &block : shader.blocks) {
    const Clause &clause = shader.code[block.entry].clauses[block.clause];
    for (unsigned index = block.firstStep; index != block.endStep; ++index) {
      const Step &step = shader.steps[index];
      if (!step.instruction->isNop())
        if (Complaint complaint = checkInstruction(shader, step, clause))
          return shader.makeError(index, complaint);
      if (Error error = checkRegisters(shader, index, clause))
        return error;
    }
    if (Complaint complaint = checkHeader(clause, shader.gpu))
      return shader.makeError(block.firstStep, complaint);
  }
  return Error::success();
}
