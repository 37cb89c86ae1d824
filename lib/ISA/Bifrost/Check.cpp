//===- Check.cpp - Bifrost's headers, branches and record -----------------===//

#include "ISA/Bifrost/Check.h"
#include "ISA/Bifrost/Accesses.h"
#include "ISA/Bifrost/Assembly.h"

#include <bitset>

using llvm::ArrayRef;
using llvm::createStringError;
using llvm::Error;
using llvm::Twine;

namespace ir3::bifrost {

std::optional<Violation> checkClause(const Clause &clause, const GPU &gpu) {
  return checkTuples(clause, stagingAccesses(clause, nullptr)[0], gpu);
}

static std::string checkMessageFields(const Clause &clause, const GPU &gpu) {
  const Header &header = clause.header;
  const Tuple *tuple = clause.messageTuple();
  Opcode opcode = tuple ? tuple->add.opcode : Opcode::NOP;
  Message type =
      tuple ? messageOf(opcode, tuple->add.modifiers) : Message::None;
  if (header.message != type)
    return type == Message::None
               ? "the header names a message, but the clause has none"
               : "the header needs the type '" + toString(type).str() + "'";

  if (type == Message::Barrier) {
    if (header.slot != barrierSlot || !(header.waits >> barrierSlot & 1))
      return "a clause with BARRIER needs ds(7) and dwb(7)";
  } else if (type == Message::None || opcode == Opcode::ATEST ||
             opcode == Opcode::ZS_EMIT) {
    if (header.slot != 0)
      return "a clause with ATEST, ZS_EMIT or no message needs ds(0)";
  } else if (header.slot >= depthSlot) {
    return "slots 6 and 7 are not for ordinary messages";
  }

  Evidence evidence = evidenceOf(header);
  if (isAllowed(evidence, gpu))
    return "";
  return evidence == Evidence::Unknown
             ? "the header has a word with no known meaning"
             : "the header needs the feature inferred_forms";
}

static std::string checkFlow(ArrayRef<Clause> code, unsigned index) {
  const Header &header = code[index].header;
  const Instruction *branch = code[index].branch();
  bool jumps = branch && branch->opcode == Opcode::JUMP;
  if (branch) {
    Source target = branch->usedSources().back();
    if (target.kind != Source::Target && target.constant() != 0u)
      return "the branch goes neither to a clause nor to address 0";
    if (header.flow == Flow::End && target.kind == Source::Target)
      return "the clause both ends the shader and branches";
    if (!jumps && header.flow != Flow::Reconverge)
      return "a clause with a conditional branch needs r_uncond";
  }
  if (!jumps && header.flow != Flow::End && index + 1 == code.size())
    return "the last clause needs eos";

  llvm::SmallVector<unsigned, 2> successors = successorsOf(code, index);
  bool mayEnd = successors.size() < (branch && !jumps ? 2u : 1u);
  if (!(mayEnd && header.nextMessage == Message::None) &&
      llvm::none_of(successors, [&](unsigned next) {
        return code[next].header.message == header.nextMessage;
      }))
    return "the header has the wrong type for the next clause's message";
  return "";
}

/// Lanes that arrive at a join must wait there for the others.
static std::optional<Violation> checkJoins(ArrayRef<Clause> code) {
  for (unsigned index = 0; index < code.size(); ++index)
    for (unsigned next : successorsOf(code, index)) {
      if (next <= index + 1)
        continue;
      const Clause &before = code[next - 1];
      if (before.header.flow == Flow::Plain && !before.branch())
        return Violation{next - 1,
                         {},
                         {},
                         "the clause needs r_uncond, since a branch goes to "
                         "the next"};
    }
  return std::nullopt;
}

/// What the record must provide for the code.
static std::optional<Violation> checkResources(ArrayRef<Clause> code,
                                               ArrayRef<Accesses> staging,
                                               const ProgramInfo &info,
                                               const EntryPoint *entry) {
  // A source whose value does not matter reads the high word of a pair.
  std::bitset<maxUniformWords / 2> pushed;
  for (const PushedRange &range : info.pushed)
    for (uint64_t word = range.word;
         word < std::min<uint64_t>(range.word + range.count, maxUniformWords);
         ++word)
      pushed.set(word / 2);
  uint64_t absent = entry && entry->registers <= 32 ? ~halfRegisterFile : 0;

  for (auto [index, clause] : llvm::enumerate(code))
    for (auto [number, tuple] : llvm::enumerate(clause.tuples))
      for (Unit unit : bothUnits) {
        const Instruction &instruction = tuple[unit];
        Violation violation{index, number, unit, ""};
        uint64_t used = portAccesses(instruction).all();
        if (instruction.info().message != Message::None)
          used |= staging[index].all();
        if (used & absent)
          violation.message = "an entry point with 32 registers has no " +
                              firstRegister(used & absent);
        for (Source source : instruction.usedSources())
          if (source.kind == Source::Uniform && !pushed[source.value / 2])
            violation.message = "the record does not push " + toString(source);
        if (!violation.message.empty())
          return violation;
      }
  return std::nullopt;
}

std::optional<Violation> checkCode(ArrayRef<Clause> code, const GPU &gpu,
                                   const ProgramInfo *info,
                                   const EntryPoint *entry) {
  if (code.empty())
    return Violation{{}, {}, {}, "the entry point has no clause"};
  std::vector<Accesses> staging = stagingAccesses(code, info);
  for (auto [index, clause] : llvm::enumerate(code)) {
    if (std::optional<Violation> violation =
            checkTuples(clause, staging[index], gpu)) {
      violation->clause = index;
      return violation;
    }
    if (std::string complaint = checkMessageFields(clause, gpu);
        !complaint.empty())
      return Violation{index, {}, {}, complaint};
  }
  for (unsigned index = 0; index < code.size(); ++index)
    if (std::string complaint = checkFlow(code, index); !complaint.empty())
      return Violation{index, {}, {}, complaint};
  if (std::optional<Violation> violation = checkJoins(code))
    return violation;
  if (info)
    if (std::optional<Violation> violation =
            checkResources(code, staging, *info, entry))
      return violation;

  unsigned mostWaits = gpu.hasFirstClauseWaits ? ~0u : 0;
  return checkScoreboard(code, staging, gpu,
                         info ? info->fragment.firstClauseWaits : mostWaits);
}

static Error checkRecord(const Program &program, const GPU &gpu) {
  const ProgramInfo &info = program.info;
  auto lacks = [&](const char *feature) {
    return createStringError("the record needs the feature " + Twine(feature) +
                             ", which " + gpu.name + " lacks");
  };
  if (!info.fragment.messagePreloads.empty() && !gpu.hasMessagePreload)
    return lacks("message_preload");
  if (info.fragment.firstClauseWaits && !gpu.hasFirstClauseWaits)
    return lacks("first_clause_waits");
  for (const EntryPoint &entry : info.entries) {
    if (entry.registers <= 32 && !gpu.hasHalfRegisterFile)
      return lacks("half_register_file");
    if (uint64_t(entry.offset) + entry.size > program.code.size() ||
        entry.offset % quadwordBytes)
      return createStringError("an entry point is not within the code, or not "
                               "at a multiple of 16 bytes");
  }
  return Error::success();
}

Error checkProgram(const Program &program, const GPU &gpu) {
  if (Error error = checkRecord(program, gpu))
    return error;
  for (auto [index, entry] : llvm::enumerate(program.info.entries)) {
    std::string place = program.info.entries.size() > 1
                            ? "entry point " + std::to_string(index) + ", "
                            : "";
    llvm::Expected<DecodedCode> code = decode(program.getCode(entry));
    if (!code)
      return createStringError(place + llvm::toString(code.takeError()));

    std::optional<Violation> violation =
        checkCode(code->clauses, gpu, &program.info, &entry);
    if (!violation &&
        entry.size < code->starts.end()[-2] * quadwordBytes + prefetchBytes)
      violation = {code->clauses.size() - 1,
                   {},
                   {},
                   "the code must go on for 128 bytes from its last clause"};
    if (!violation)
      continue;
    if (violation->clause)
      place += "clause_" + std::to_string(code->starts[*violation->clause]) +
               (violation->tuple ? ", " : ": ");
    if (violation->tuple)
      place += "tuple " + std::to_string(*violation->tuple) + ": ";
    return createStringError(place + violation->message);
  }
  return Error::success();
}

} // namespace ir3::bifrost
