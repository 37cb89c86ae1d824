//===- Shader.cpp - Turn clauses into steps -------------------------------===//

#include "Shader.h"

#include "ISA/Bifrost/Assembly.h"
#include "ISA/Bifrost/Stats.h"
#include "Semantics.h"
#include "Warp.h"

using namespace ir3;
using namespace ir3::exec;
using namespace ir3::exec::mali;
using namespace llvm;

namespace {

class Loader {
public:
  explicit Loader(Shader &shader);
  Error addEntry(unsigned entry);

private:
  void addClause(unsigned entry, unsigned clause, uint32_t firstBlock);
  Step makeStep(const Clause &clause, unsigned tuple, Unit unit);
  Operand locate(const Clause &clause, unsigned tuple, Source source);
  uint32_t addConstant(const Value &value);

  Shader &shader;
  /// The indices of literals, and of two undefined values, in the constants.
  std::map<uint32_t, uint32_t> literals;
  uint32_t noResult, address;
};

} // namespace

Loader::Loader(Shader &shader) : shader(shader) {
  shader.constants.resize(
      Shader::firstSpecial,
      makeUndefined({theReader, "reads a uniform that the record lacks"}));
  shader.constants.resize(
      Shader::firstSpecial + Shader::numSpecialWords,
      makeUndefined({theReader, "reads a special value that is not known"}));
  noResult = addConstant(
      makeUndefined({theReader, "reads a passthrough that holds no result"}));
  address =
      addConstant(makeUndefined({theReader, "reads the address of a clause"}));
}

uint32_t Loader::addConstant(const Value &value) {
  shader.constants.push_back(value);
  return shader.constants.size() - 1;
}

static uint8_t getResultIndex(unsigned tuple, Unit unit) {
  return numRegisters + 2 * (tuple % 2) + unsigned(unit);
}

Operand Loader::locate(const Clause &clause, unsigned tuple, Source source) {
  auto passthrough = [&](unsigned from, Unit unit) -> Operand {
    if (from > tuple || !clause.tuples[from][unit].info().hasResult ||
        clause.tuples[from][unit].isNop())
      return {.index = noResult};
    return {.isConstant = false, .index = getResultIndex(from, unit)};
  };
  if (std::optional<uint32_t> bits = source.constant()) {
    auto [found, isNew] = literals.try_emplace(*bits);
    if (isNew)
      found->second = addConstant(splat(*bits));
    return {.index = found->second};
  }
  switch (source.kind) {
  case Source::Register:
    return {.isConstant = false, .index = source.value};
  case Source::Stage:
    return passthrough(tuple, Unit::FMA);
  case Source::PreviousFMA:
    return passthrough(tuple - 1, Unit::FMA);
  case Source::PreviousADD:
    return passthrough(tuple - 1, Unit::ADD);
  case Source::Uniform:
    return {.index = source.value < maxPushedWords ? source.value : noResult};
  case Source::SpecialWord:
    return {.index = source.value < Shader::numSpecialWords
                         ? Shader::firstSpecial + source.value
                         : noResult};
  default:
    return {.index = address};
  }
}

static void addModifiers(Operand &operand, const Step &step, unsigned source) {
  const Modifiers &modifiers = step.modifiers();
  Swizzle swizzle = swizzleOf(step.instruction->opcode, modifiers, source);
  if (!is_contained({Swizzle::None, Swizzle::H01, Swizzle::B0123}, swizzle))
    operand.swizzle = infoOf(swizzle);
  operand.widening = step.kind == OpcodeType::Float    ? Operand::Float
                     : step.kind == OpcodeType::Signed ? Operand::Sign
                                                       : Operand::Zeros;
  uint32_t signs = step.bits == 16 ? 0x80008000 : 0x80000000;
  if (modifiers.abs(source))
    operand.andMask = ~signs;
  if (modifiers.neg(source))
    operand.xorMask = signs;
  if (modifiers.invert(source))
    operand.xorMask = ~0u;
  operand.hasModifiers =
      operand.swizzle.bits != 32 || ~operand.andMask || operand.xorMask;
}

static void doNothing(Warp &, const Step &) {}

/// A step without semantics is one whose meaning is unknown.
Step Loader::makeStep(const Clause &clause, unsigned tuple, Unit unit) {
  const Instruction &instruction = clause.tuples[tuple][unit];
  OpcodeType type = instruction.info().type;
  Step step;
  step.bits = type.lanes > 1 ? type.bits : 32;
  step.kind = type.kind;
  step.result = getResultIndex(tuple, unit);
  if (instruction.dest)
    step.dest = instruction.dest.number;
  step.block = shader.blocks.size();
  step.tuple = tuple;
  step.unit = unit;
  step.header = &clause.header;
  step.instruction = &instruction;
  step.partner = &clause.tuples[tuple].fma;
  for (auto [index, source] : enumerate(instruction.usedSources())) {
    addModifiers(step.operands[step.numOperands++] =
                     locate(clause, tuple, source),
                 step, index);
    if (source.kind == Source::Register)
      step.reads |= registerRun(source.value, 1);
  }

  if (instruction.isNop()) {
    step.semantics = doNothing;
    return step;
  }
  for (auto prepare : {prepareInteger, prepareFloat, prepareSpecialFunction,
                       prepareCrossLane, prepareMemory, prepareAttribute,
                       prepareVarying, prepareTexture, prepareOutput})
    if (prepare(step))
      break;
  for (Operand &operand : step.operands)
    if (operand.widening == Operand::Float &&
        clause.header.flush == Flush::Always)
      operand.widening = Operand::FlushedFloat;
  return step;
}

static BifrostCounts countClause(const Clause &clause) {
  Stats stats;
  stats.addClause(clause, 0);
  return {0,           stats.instrs, stats.tuples,  stats.clauses,
          stats.arith, stats.ldst,   stats.varying, stats.texture};
}

void Loader::addClause(unsigned entry, unsigned index, uint32_t firstBlock) {
  const Clause &clause = shader.code[entry].clauses[index];
  std::vector<Step> &steps = shader.steps;
  Block block{clause.header, entry, index, uint32_t(steps.size())};
  for (auto [tuple, instructions] : enumerate(clause.tuples)) {
    Step fma = makeStep(clause, tuple, Unit::FMA);
    Step add = makeStep(clause, tuple, Unit::ADD);
    // A tuple reads its registers before it writes any.
    std::optional<Step> lateWrite;
    if (fma.dest && add.reads & registerRun(*fma.dest, 1)) {
      static const Instruction nop;
      lateWrite = fma;
      lateWrite->semantics = doNothing;
      lateWrite->instruction = &nop;
      lateWrite->reads = 0;
      fma.dest.reset();
    }
    if (!instructions.fma.isNop())
      steps.push_back(fma);
    // Every clause has a step, which errors name.
    if (!instructions.add.isNop() ||
        (steps.size() == block.firstStep && tuple + 1 == clause.tuples.size()))
      steps.push_back(add);
    if (lateWrite)
      steps.push_back(*lateWrite);
  }
  block.endStep = steps.size();

  for (Step &step : reverse(MutableArrayRef(steps).slice(block.firstStep))) {
    step.laterReads = block.reads;
    step.laterWrites = block.writes;
    if (Destination own = step.partner->dest)
      step.laterWrites |= registerRun(own.number, 1);
    block.reads |= step.reads;
    if (step.dest)
      block.writes |= registerRun(*step.dest, 1);
  }

  if (index + 1 < shader.code[entry].clauses.size())
    block.next = firstBlock + index + 1;
  if (const Instruction *branch = clause.branch()) {
    Source target = branch->usedSources().back();
    if (target.kind == Source::Target)
      block.target = firstBlock + target.value;
    else if (target.constant() == 0u)
      block.target = Block::end;
  }
  block.counts = countClause(clause);
  shader.blocks.push_back(block);
}

Error Loader::addEntry(unsigned entry) {
  if (shader.code[entry].clauses.empty())
    return shader.makeError(std::nullopt, "an entry point has no clause");
  uint32_t firstBlock = shader.blocks.size();
  shader.firstBlocks.push_back(firstBlock);
  for (unsigned index = 0; index < shader.code[entry].clauses.size(); ++index)
    addClause(entry, index, firstBlock);
  return Error::success();
}

static void findBarriers(Shader &shader) {
  for (const Step &step : shader.steps)
    if (step.instruction->opcode == Opcode::BARRIER)
      shader.blocks[step.block].reachesBarrier = true;
  auto reaches = [&](std::optional<uint32_t> index) {
    return index && *index != Block::end &&
           shader.blocks[*index].reachesBarrier;
  };
  for (bool changed = true; std::exchange(changed, false);)
    for (Block &block : reverse(shader.blocks)) {
      bool goesOn =
          shader.steps[block.endStep - 1].instruction->opcode != Opcode::JUMP;
      if (!block.reachesBarrier && block.header.flow != Flow::End &&
          (reaches(block.target) || (goesOn && reaches(block.next))))
        changed = block.reachesBarrier = true;
    }
}

Expected<std::unique_ptr<Shader>> Shader::load(const Program &program) {
  auto shader = std::make_unique<Shader>();
  shader->info = program.info;
  if (Error error = lookupGPU(program.gpu).moveInto(shader->gpu))
    return error;
  if (!program.features.empty())
    if (Error error = applyFeatures(shader->gpu, program.features))
      return error;

  for (const EntryPoint &entry : program.info.entries) {
    if (uint64_t(entry.offset) + entry.size > program.code.size())
      return shader->makeError(std::nullopt,
                               "an entry point lies beyond the code");
    if (Error error = decode(program.getCode(entry))
                          .moveInto(shader->code.emplace_back()))
      return shader->makeError(std::nullopt, llvm::toString(std::move(error)));
  }
  Loader loader(*shader);
  for (unsigned entry = 0; entry < shader->code.size(); ++entry)
    if (Error error = loader.addEntry(entry))
      return error;
  if (Error error = validate(*shader))
    return error;
  findBarriers(*shader);
  return shader;
}

std::string Shader::disassemble(unsigned index) const {
  const Step &step = steps[index];
  const Block &block = blocks[step.block];
  return bifrost::disassemble(code[block.entry], block.clause, step.tuple,
                              step.unit);
}

std::string Shader::describe(unsigned index) const {
  const Block &block = blocks[steps[index].block];
  return formatv("clause_{0}, tuple {1} `{2}`",
                 code[block.entry].starts[block.clause],
                 unsigned(steps[index].tuple), disassemble(index));
}

Error Shader::makeError(std::optional<unsigned> step,
                        const Twine &message) const {
  std::string place;
  if (step) {
    EntryRole role = info.entries[blocks[steps[*step].block].entry].role;
    if (role != EntryRole::Main)
      place =
          role == EntryRole::Position ? "'s position half" : "'s varying half";
    place += ", " + describe(*step);
  }
  return createStringError(getName(info.stage) + " shader" + place + ": " +
                           message);
}
