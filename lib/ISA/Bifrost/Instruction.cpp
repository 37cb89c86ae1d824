//===- Instruction.cpp - What follows from a Bifrost clause ---------------===//

#include "ISA/Bifrost/Instruction.h"

namespace ir3::bifrost {

const Tuple *Clause::messageTuple() const {
  for (const Tuple &tuple : tuples)
    if (takesMessageSlot(tuple.add.opcode))
      return &tuple;
  return nullptr;
}

const Instruction *Clause::branch() const {
  return !tuples.empty() && tuples.back().add.info().isBranch
             ? &tuples.back().add
             : nullptr;
}

llvm::SmallVector<unsigned, 2> successorsOf(llvm::ArrayRef<Clause> code,
                                            unsigned index) {
  llvm::SmallVector<unsigned, 2> successors;
  const Clause &clause = code[index];
  if (clause.header.flow == Flow::End)
    return successors;
  if (const Instruction *branch = clause.branch()) {
    Source target = branch->usedSources().back();
    if (target.kind == Source::Target && target.value < code.size())
      successors.push_back(target.value);
    if (branch->opcode == Opcode::JUMP)
      return successors;
  }
  if (index + 1 < code.size())
    successors.push_back(index + 1);
  return successors;
}

void completeHeaders(llvm::MutableArrayRef<Clause> code) {
  for (Clause &clause : code) {
    const Tuple *tuple = clause.messageTuple();
    clause.header.message =
        tuple ? messageOf(tuple->add.opcode, tuple->add.modifiers)
              : Message::None;
  }
  for (auto [index, clause] : llvm::enumerate(code)) {
    llvm::SmallVector<unsigned, 2> next = successorsOf(code, index);
    const Instruction *branch = clause.branch();
    // The header describes a branch's target, also if that is the end.
    if (branch && branch->usedSources().back().kind != Source::Target)
      next.clear();
    clause.header.nextMessage =
        next.empty() ? Message::None : code[next.front()].header.message;
    clause.header.prefetchNext =
        !next.empty() && !(branch && branch->opcode == Opcode::JUMP);
  }
}

Evidence evidenceOf(const Header &header) {
  if ((header.flow != Flow::End && header.flow != Flow::Reconverge &&
       header.flow != Flow::Plain) ||
      header.exceptions || header.message == Message::Wide ||
      header.flush == Flush::Direct3D || header.flush == Flush::Abrupt)
    return Evidence::Unknown;
  // Mesa 24.3 puts each message but a barrier in slot 0.
  if (header.suppressInfinity || header.suppressNaN ||
      (header.slot && header.slot < depthSlot))
    return Evidence::Inferred;
  return Evidence::Proven;
}

/// Mesa both shifts and combines only with LSHIFT_OR.i32 and RSHIFT_AND.i32.
static bool isUnusedFusion(const Instruction &instruction) {
  auto [a, b, count, d] = instruction.sources;
  switch (instruction.info().family) {
  case Family::LSHIFT_AND:
  case Family::LSHIFT_XOR:
    return count.constant() != 0u;
  case Family::LSHIFT_OR:
  case Family::RSHIFT_OR:
    return instruction.opcode != Opcode::LSHIFT_OR_I32 &&
           count.constant() != 0u && b.constant() != 0u;
  default:
    return false;
  }
}

Evidence evidenceOf(const Instruction &instruction) {
  if (instruction.dest && instruction.dest.part != Destination::Whole)
    return Evidence::Unknown;
  // Which bits of the carry count is not known.
  if (instruction.opcode == Opcode::IADDC_I32 &&
      instruction.sources[2].constant() != 0u)
    return Evidence::Unknown;
  for (Source source : instruction.usedSources())
    if (source.kind == Source::SpecialWord &&
        llvm::is_contained(
            {Special::WarpId, Special::CoreId, Special::FramebufferSize},
            source.getSpecial()))
      return Evidence::Unknown;
  return std::max(evidenceOf(instruction.opcode, instruction.modifiers),
                  isUnusedFusion(instruction) ? Evidence::Inferred
                                              : Evidence::Proven);
}

Evidence evidenceOf(const Clause &clause) {
  Evidence worst = evidenceOf(clause.header);
  for (const Tuple &tuple : clause.tuples)
    worst = std::max({worst, evidenceOf(tuple.fma), evidenceOf(tuple.add)});
  return worst;
}

} // namespace ir3::bifrost
