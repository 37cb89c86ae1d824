//===- CheckTuples.cpp - The rules within a Bifrost clause ----------------===//
//
// Each rule returns its complaint about one instruction, or nothing.
//
//===----------------------------------------------------------------------===//

#include "ISA/Bifrost/Accesses.h"
#include "ISA/Bifrost/Assembly.h"
#include "ISA/Bifrost/Constants.h"

namespace ir3::bifrost {
namespace {

/// An instruction and what surrounds it.
struct Place {
  const GPU &gpu;
  const Clause &clause;
  const Accesses &staging;
  const Tuple &tuple;
  Unit unit;
  const Instruction &instruction;

  const Tuple *before() const {
    return &tuple == clause.tuples.begin() ? nullptr : &tuple - 1;
  }
};

} // namespace

static std::string checkForm(const Place &at) {
  const Instruction &instruction = at.instruction;
  if (!isAvailable(instruction.opcode, at.gpu))
    return "is not an instruction of " + at.gpu.name.str();
  if (instruction.dest && !instruction.info().hasResult)
    return "has no result for a port to write";
  for (Source source : instruction.usedSources())
    if (source.kind == Source::Uniform && source.value >= maxUniformWords)
      return "reads " + toString(source) + ", which is past the last uniform";
  Evidence evidence = evidenceOf(instruction);
  if (isAllowed(evidence, at.gpu))
    return "";
  return evidence == Evidence::Unknown
             ? "has no known meaning in this form"
             : "needs the feature inferred_forms in this form";
}

static std::string checkPosition(const Place &at) {
  if (at.instruction.info().last && &at.tuple != &at.clause.tuples.back())
    return "must be in the last tuple of its clause";
  if (takesMessageSlot(at.instruction.opcode) &&
      &at.tuple != at.clause.messageTuple())
    return "is the second message or DISCARD of its clause";
  return "";
}

/// A result reaches its register two tuples later, and a passthrough holds it
/// until then.
static std::string checkPassthroughs(const Place &at) {
  const Instruction &instruction = at.instruction;
  const Tuple *before = at.before();
  uint64_t late = at.unit == Unit::ADD ? portAccesses(at.tuple.fma).writes : 0;
  if (before)
    late |= portAccesses(before->fma).writes | portAccesses(before->add).writes;
  if (uint64_t stale = late & portAccesses(instruction).reads)
    return "reads " + firstRegister(stale) +
           " before its new value is there; that is in a passthrough";

  for (auto [index, source] : llvm::enumerate(instruction.usedSources())) {
    const Instruction *producer = nullptr;
    bool allowed = canReadPrevious(instruction.opcode, at.unit, index);
    if (source.kind == Source::Stage) {
      producer = &at.tuple.fma;
      allowed = at.unit == Unit::ADD &&
                canReadStage(instruction.opcode, instruction.modifiers, index,
                             at.gpu);
    } else if (source.kind != Source::PreviousFMA &&
               source.kind != Source::PreviousADD) {
      continue;
    } else if (before) {
      producer =
          source.kind == Source::PreviousFMA ? &before->fma : &before->add;
    }
    if (!producer || !producer->info().hasResult ||
        producer->info().message != Message::None)
      return "reads " + toString(source) + ", which holds no result";
    if (!allowed)
      return "cannot read " + toString(source) + " in source " +
             std::to_string(index) + " in this form";
  }
  return "";
}

static std::string checkStaging(const Place &at) {
  const Tuple *message = at.clause.messageTuple();
  if (!message || &at.tuple < message)
    return "";
  Accesses own = portAccesses(at.instruction);
  if (&at.tuple > message) {
    if (uint64_t both = own.all() & at.staging.all())
      return "uses " + firstRegister(both) +
             ", a staging register of an earlier tuple";
  } else if (at.unit == Unit::FMA) {
    if (uint64_t both = own.writes & at.staging.reads)
      return "writes " + firstRegister(both) +
             " too late for the message of its tuple";
  } else if (at.staging.overflows) {
    return "has staging registers past r63";
  }
  return "";
}

/// The ADD instruction that an FMA instruction is the first half of.
static std::optional<Opcode> secondHalf(const Instruction &fma) {
  switch (fma.info().family) {
  case Family::ATOM_C:
  case Family::ATOM_C1:
  case Family::ATOM_C_RETURN:
  case Family::ATOM_C1_RETURN:
    return Opcode::ATOM_CX;
  case Family::SEG_ADD:
    return Opcode::SEG_ADD;
  case Family::CUBEFACE1:
    return Opcode::CUBEFACE2;
  case Family::SHADDXL:
    return Opcode::SHADDXH_I32;
  case Family::DTSEL_IMM:
    return Opcode::LEA_ATTR_TEX;
  default:
    return std::nullopt;
  }
}

static std::string checkPair(const Place &at) {
  std::optional<Opcode> wanted = secondHalf(at.tuple.fma);
  Opcode add = at.tuple.add.opcode;
  if (wanted == add)
    return "";
  if (at.unit == Unit::FMA && wanted)
    return "must share its tuple with " + infoOf(*wanted).mnemonic.str();
  using enum Opcode;
  if (at.unit == Unit::ADD &&
      llvm::is_contained(
          {ATOM_CX, SEG_ADD, CUBEFACE2, SHADDXH_I32, LEA_ATTR_TEX}, add))
    return "lacks its first half in the FMA unit";
  return "";
}

static std::string checkFixedOperands(const Place &at) {
  const Instruction &instruction = at.instruction;
  unsigned staging = at.clause.header.staging;
  if (instruction.opcode == Opcode::ATEST) {
    FAUUse use;
    if (at.tuple.lacksAtestDatum || !use.add(at.tuple.fma, Unit::FMA) ||
        !use.add(instruction, Unit::ADD))
      return "needs atest_datum as the FAU value of its tuple";
    if (instruction.sources[0] != Source::reg(coverageRegister) ||
        instruction.dest != Destination::reg(coverageRegister) ||
        staging != coverageRegister)
      return "must have r60 as its first source, destination and staging";
  }
  if (instruction.opcode == Opcode::BLEND &&
      (instruction.dest != Destination::reg(returnRegister) || staging != 0))
    return "must have its colour in r0 and its result in r48";
  return "";
}

std::optional<Violation> checkTuples(const Clause &clause,
                                     const Accesses &staging, const GPU &gpu) {
  for (auto [number, tuple] : llvm::enumerate(clause.tuples))
    for (Unit unit : bothUnits)
      for (auto rule : {checkForm, checkPosition, checkFixedOperands, checkPair,
                        checkPassthroughs, checkStaging})
        if (std::string complaint =
                rule({gpu, clause, staging, tuple, unit, tuple[unit]});
            !complaint.empty())
          return Violation{0, number, unit,
                           tuple[unit].info().mnemonic.str() + " " + complaint};
  return std::nullopt;
}

} // namespace ir3::bifrost
