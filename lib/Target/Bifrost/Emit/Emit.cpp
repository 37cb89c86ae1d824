//===- Emit.cpp - From legal bifrost to a program -------------------------===//

#include "Target/Bifrost/Emit.h"

#include "Dialect/Bifrost/Analysis/Machine.h"
#include "Dialect/Bifrost/IR/Code.h"
#include "Dialect/Bifrost/Target/Attribute.h"
#include "ISA/Bifrost/Stats.h"

using namespace mlir;

namespace ir3::bifrost {

/// Enters in the record and the statistics what a message or DISCARD shows.
static void recordMessage(InstOp inst, Program &program) {
  ProgramInfo &info = program.info;
  Opcode opcode = inst.getOpcode();
  info.hasBarrier |= opcode == Opcode::BARRIER;
  info.fragment.canDiscard |= opcode == Opcode::DISCARD_F32;
  if (inst.modifiers().segment() == Segment::Tl && inst->hasAttr(spillAttrName))
    ++program.stats[inst->getNumResults() ? "fills" : "spills"];
}

void addCode(Program &program, EntryPoint &entry, ArrayRef<Clause> clauses,
             const EncodedCode &encoded) {
  entry.offset = program.code.size();
  entry.size = encoded.bytes.size();
  llvm::append_range(program.code, encoded.bytes);
  for (auto [index, clause] : llvm::enumerate(clauses)) {
    const Instruction &last = clause.tuples.back().add;
    Source descriptor = last.sources[1];
    if (last.opcode == Opcode::BLEND && clause.header.flow != Flow::End &&
        descriptor.kind == Source::SpecialWord &&
        descriptor.getSpecial() >= Special::BlendDescriptor)
      program.info.fragment.blendReturns[unsigned(descriptor.getSpecial()) -
                                         unsigned(Special::BlendDescriptor)] =
          entry.offset + encoded.starts[index + 1] * quadwordBytes;
  }
}

/// Fills in the registers that the entry point uses, and counts its loops.
static void measure(Region &region, const GPU &gpu, EntryPoint &entry,
                    Program &program) {
  uint64_t used = 0;
  llvm::SmallPtrSet<Block *, 16> seen, loops;
  for (Block &block : region) {
    seen.insert(&block);
    for (Block *successor : block.getSuccessors())
      if (seen.contains(successor))
        loops.insert(successor);
    for (Value argument : block.getArguments())
      used |= getRegister(argument).mask();
    for (Operation &op : block) {
      if (auto preload = dyn_cast<PreloadOp>(op); preload && !op.use_empty())
        entry.preload |= Register(preload.getNumber()).mask();
      for (Value result : op.getResults())
        used |= getRegister(result).mask();
    }
  }
  bool keepsToHalf = gpu.hasHalfRegisterFile && !(used & ~halfRegisterFile);
  entry.registers = keepsToHalf ? numRegisters / 2 : numRegisters;
  program.stats["loops"] += loops.size();
}

namespace {
/// What the statistics need of an entry point.
struct Emitted {
  std::vector<Clause> clauses;
  std::vector<unsigned> starts;
};
} // namespace

static FailureOr<Emitted> emitEntryPoint(Region &region, const GPU &gpu,
                                         Program &program,
                                         std::vector<Operation *> *origins) {
  FailureOr<Code> code = getCode(region);
  if (failed(code))
    return failure();
  if (code->clauses.empty())
    return Emitted();
  FailureOr<EncodedCode> encoded = code->encode();
  if (failed(encoded))
    return failure();

  EntryPoint entry{EntryRole(region.getRegionNumber())};
  addCode(program, entry, code->clauses, *encoded);
  measure(region, gpu, entry, program);
  for (const auto &clause : code->ops) {
    for (auto [fma, add] : clause.tuples) {
      if (auto inst = dyn_cast_if_present<InstOp>(add);
          inst && takesMessageSlot(inst.getShape().add))
        recordMessage(inst, program);
      if (origins)
        origins->insert(origins->end(), {fma, add});
    }
  }
  program.info.entries.push_back(entry);
  return Emitted{std::move(code->clauses), std::move(encoded->starts)};
}

FailureOr<Program> emitProgram(ModuleOp module,
                               std::vector<Operation *> *origins) {
  if (!llvm::hasSingleElement(module.getOps<ShaderOp>()))
    return emitError(module.getLoc(), "encoding requires one 'bifrost.shader'");
  ShaderOp shader = *module.getOps<ShaderOp>().begin();
  if (shader.getPhase() != Phase::Legal)
    return emitError(shader.getLoc(),
                     "encoding requires a shader in phase 'legal', not '")
           << stringifyPhase(shader.getPhase()) << "'";
  FailureOr<Target> target = getTarget(module);
  if (failed(target))
    return failure();

  Program program{
      target->gpu.name.str(), target->options.features, {}, shader.getInfo()};
  program.info.entries.clear();
  program.stats = {{"spills", 0}, {"fills", 0}, {"loops", 0}};
  if (origins)
    origins->clear();
  SmallVector<Emitted, 2> emitted;
  for (Region *region : shader.getEntryPoints()) {
    FailureOr<Emitted> entry =
        emitEntryPoint(*region, target->gpu, program, origins);
    if (failed(entry))
      return failure();
    if (!entry->clauses.empty())
      emitted.push_back(std::move(*entry));
  }
  auto entries = llvm::map_to_vector<2>(emitted, [](const Emitted &entry) {
    return EntryCode{entry.clauses, entry.starts};
  });
  storeStats(computeStats(entries, program.info, target->gpu), program.info,
             program.stats);
  return program;
}

} // namespace ir3::bifrost
