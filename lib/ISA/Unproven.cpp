//===- Unproven.cpp - Find the forms that Mesa avoids ---------------------===//
//
// Each of these has an obvious meaning, which the simulator gives it. But Mesa,
// whose code does run on GPUs, takes care never to emit it, so nothing shows
// that the hardware agrees. docs/isa.md lists the rules with their sources.
//
//===----------------------------------------------------------------------===//

#include "ISA/Check.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace adreno;
using namespace llvm;

/// Why something is unproven, or nothing.
using Problem = std::optional<std::string>;

static Problem checkRecord(const GPU &gpu, const ProgramInfo &info,
                           HazardProfile profile) {
  if (info.privateBytes > gpu.maxPrivateBytes)
    return formatv("{0} bytes of private memory exceed the limit of {1}",
                   info.privateBytes, gpu.maxPrivateBytes);
  if (!gpu.mergedRegisters &&
      any_of(info.outputs,
             [](const RegisterOutput &output) { return output.reg.half; }))
    return formatv("an output cannot be in half registers on {0}", gpu.name);
  // Mesa learned of the rest after 24.3.
  if (profile == HazardProfile::Mesa243)
    return std::nullopt;
  unsigned constlen = info.consts.constlen;
  if (unsigned limit = constLimit(gpu, info); constlen > limit)
    return formatv("constlen {0} exceeds the {1} that fit beside {2} bytes of "
                   "workgroup memory",
                   constlen, limit, info.compute.sharedBytes);
  if (unsigned least = leastConstlen(gpu, info.stage); constlen < least)
    return formatv("constlen {0} is below the {1} that a {2} shader declares",
                   constlen, least, getName(info.stage));
  return std::nullopt;
}

static Problem checkSources(const Instruction &instruction) {
  const OpcodeInfo &info = instruction.info();
  // Nothing reads the coordinates of a descriptor prefetch.
  bool isPrefetch = info.category == 5 && instruction.dsts[0].isDiscard();
  for (auto [slot, source] : enumerate(instruction.sources())) {
    const SourceInfo &rules = info.srcs[slot];
    if (source.isImmediate() &&
        !fitsImmediate(instruction.opcode, slot, source.value, source.half))
      return formatv("source {0} cannot be {1} immediate", slot + 1,
                     rules.immediate ? "that" : "an");
    if (source.isShared() && info.category > 4 && !rules.shared &&
        !(isPrefetch && rules.role == Role::Address))
      return formatv("source {0} cannot be a shared register", slot + 1);
    if (source.isRelative() && instruction.dsts[0].isRelative())
      return "the destination and a source cannot both be relative";
  }
  if (isPrefetch && instruction.source(Role::Descriptor).isRegister())
    return "a descriptor prefetch cannot take its index from a register";
  return std::nullopt;
}

static Problem checkMove(const Instruction &move, const GPU &gpu) {
  Type from = move.fields.srcType, to = move.fields.type;
  if (!move.dsts[0].isShared() || from == to)
    return std::nullopt;
  if (move.srcs[0].isShared() && !gpu.hasScalarAlu)
    return "only the scalar ALU converts between shared registers";
  if (!isScalarAlu(move) && (isFloat(from) || isFloat(to) || from == Type::U8))
    return "this conversion cannot go from a general to a shared register";
  return std::nullopt;
}

/// What Mesa leaves to `mov` and `cov`, or to 32 bits, before a6xx.
static Problem checkArithmetic(const Instruction &instruction, const GPU &gpu) {
  const OpcodeInfo &info = instruction.info();
  ArrayRef<Operand> sources = instruction.sources();
  if (!gpu.hasRelativeAlu && any_of(sources, std::mem_fn(&Operand::isRelative)))
    return formatv("only mov takes a relative source on {0}", gpu.name);

  bool readsHalves =
      any_of(sources, [](Operand source) { return source.half; });
  if (!gpu.hasHalfFloats && readsHalves && info.sourceKind == SourceKind::Float)
    return formatv("{0} does not compute with 16-bit floats", gpu.name);
  Operand result = instruction.dsts[0];
  bool comparesHalves = readsHalves && info.has(Field::Condition);
  if (!gpu.hasConvertingAlu && result.isGeneral() &&
      result.half != readsHalves && !comparesHalves)
    return formatv("only cov changes the size of a value on {0}", gpu.name);
  return std::nullopt;
}

static bool takesDerivatives(const Instruction &instruction) {
  return !instruction.dsts[0].isDiscard() &&
         is_contained({Opcode::Dsx, Opcode::Dsy, Opcode::Dsxpp1, Opcode::Dsypp1,
                       Opcode::Sam, Opcode::Samb, Opcode::Getlod},
                      instruction.opcode);
}

static Problem checkInstruction(const Instruction &instruction, const GPU &gpu,
                                const ProgramInfo &info) {
  if (Problem problem = checkSources(instruction))
    return problem;
  if (instruction.opcode == Opcode::Mov)
    return checkMove(instruction, gpu);
  unsigned category = instruction.info().category;
  if (category >= 2 && category <= 4)
    return checkArithmetic(instruction, gpu);
  if (category == 5 && !gpu.hasHalfFloats &&
      (instruction.dsts[0].half || instruction.srcs[0].half))
    return formatv("{0} does not sample at 16 bits", gpu.name);
  if (gpu.localBarrierQuirk && instruction.info().has(Field::Local) &&
      !instruction.fields.local)
    return formatv("a barrier needs .l on {0}", gpu.name);
  if (instruction.opcode == Opcode::Stsc && instruction.fields.count % 4)
    return "the count of stsc must be a multiple of 4";
  if (info.stage == Stage::Compute && !gpu.hasComputeQuads &&
      takesDerivatives(instruction))
    return formatv("{0} takes no derivatives in a compute shader", gpu.name);
  return std::nullopt;
}

/// An early preamble runs outside any wave, and even for a draw in which the
/// shader has no invocation.
static Problem checkEarly(const Instruction &instruction,
                          const ProgramInfo &info, HazardProfile profile) {
  auto needsWave = [](Operand operand) {
    return operand.isGeneral() || operand.isPredicate() || operand.isRelative();
  };
  if (any_of(instruction.destinations(), needsWave) ||
      any_of(instruction.sources(), needsWave))
    return "an early preamble has no general registers, predicates or a0.x";
  Operand descriptor = instruction.source(Role::Descriptor);
  if (profile == HazardProfile::Strict && instruction.fields.bindless &&
      descriptor.isImmediate() &&
      !info.isAlwaysWritten(instruction.fields.base, descriptor.value))
    return "an early preamble cannot use a descriptor that may be unwritten";
  return std::nullopt;
}

std::optional<Violation> adreno::findUnprovenForm(ArrayRef<Instruction> code,
                                                  const GPU &gpu,
                                                  const ProgramInfo &info,
                                                  HazardProfile profile) {
  bool isEarly = info.earlyPreamble;
  for (auto [index, instruction] : enumerate(code)) {
    isEarly &= instruction.opcode != Opcode::Shpe;
    Problem problem = checkInstruction(instruction, gpu, info);
    if (!problem && isEarly)
      problem = checkEarly(instruction, info, profile);
    if (problem)
      return Violation{unsigned(index), *problem};
  }
  if (Problem problem = checkRecord(gpu, info, profile))
    return Violation{std::nullopt, *problem};
  return std::nullopt;
}
