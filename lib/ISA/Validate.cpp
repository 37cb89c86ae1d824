//===- Validate.cpp - Refuse programs that the GPU cannot run -------------===//
//
// Many words that decode are not instructions that work: the operand rules are
// tighter than the encoding, and a GPU lacks some of its generation's opcodes.
// These checks do not depend on data, so they cover code that never executes.
//
//===----------------------------------------------------------------------===//

#include "ISA/Availability.h"
#include "ISA/Check.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <bit>

using namespace adreno;
using namespace llvm;

/// Why something is invalid, or nothing if it is valid.
using Problem = std::optional<std::string>;

/// Whether it has a shared destination, and so runs once for the wave.
static bool runsOnce(const Instruction &instruction) {
  return instruction.dsts[0].isShared() && instruction.opcode != Opcode::Movmsk;
}

static bool usesSharedPushConstants(const ProgramInfo &info) {
  return info.consts.pushConstants.mode == PushConstantMode::Shared;
}

static unsigned getConstLimit(const GPU &gpu, const ProgramInfo &info,
                              HazardProfile profile) {
  // Mesa 24.3 counts the table of storage slots in constlen if it reads it, and
  // otherwise does not know that it is there.
  if (profile == HazardProfile::Mesa243 && gpu.storageTableBase &&
      (!gpu.storageHasAddresses || !info.slots.storage.empty()))
    return gpu.maxConstPipeline;
  return constLimit(gpu, info.stage, usesSharedPushConstants(info));
}

static Problem checkLimits(const GPU &gpu, const ProgramInfo &info,
                           HazardProfile profile) {
  ResourceUse use = getResourceUse(info);
  bool doubled = info.waveSize == waveSize(gpu, true);
  if (!doubled && info.waveSize != waveSize(gpu, false))
    return formatv("{0} has no waves of {1} lanes", gpu.name, info.waveSize);
  if (info.footprint > registersForWaves(gpu, 1, false))
    return formatv("a footprint of {0} exceeds the register file",
                   info.footprint);
  if (4 * info.halfFootprint > reg::numGeneral)
    return formatv("a half footprint of {0} exceeds the register file",
                   info.halfFootprint);
  if (doubled && !canDoubleWaveSize(gpu, use))
    return formatv("its stage, footprint or branch stack rules out waves of "
                   "{0} lanes",
                   info.waveSize);
  unsigned limit = getConstLimit(gpu, info, profile);
  if (info.consts.constlen > limit)
    return formatv("constlen {0} exceeds the limit of {1}",
                   info.consts.constlen, limit);
  if (use.workgroupBytes > gpu.localMemSize)
    return formatv("{0} bytes of workgroup memory exceed the limit of {1}",
                   use.workgroupBytes, gpu.localMemSize);
  if (use.branchStack > gpu.branchStackSize)
    return formatv("a branch stack of {0} exceeds the limit of {1}",
                   use.branchStack, gpu.branchStackSize);
  // Mesa 24.3 does not spill to keep a workgroup resident on a5xx.
  if (profile == HazardProfile::Mesa243 && gpu.generation == 5)
    use.registers = 0;
  if (!isResident(gpu, use, doubled))
    return "it has a barrier, but its waves do not all fit on a core at once";
  if (info.earlyPreamble && !gpu.hasEarlyPreamble)
    return formatv("{0} has no early preamble", gpu.name);
  return std::nullopt;
}

/// The driver's uploads are coarse where it fills the whole const file.
static Problem checkUploads(const GPU &gpu, const ConstLayout &consts) {
  if (gpu.hasBindless)
    return std::nullopt;
  if (consts.constlen % gpu.constlenUnit)
    return formatv("constlen must be a multiple of {0}", gpu.constlenUnit);
  unsigned dwords = 4 * gpu.constUploadUnit;
  auto isAligned = [&](const UboRange &range) {
    return range.constOffset % dwords == 0 &&
           (range.firstByte | range.bytes) % (4 * dwords) == 0;
  };
  if (!all_of(consts.uboRanges, isAligned))
    return formatv("a range of a uniform buffer must start and end on a "
                   "multiple of {0} vec4s",
                   gpu.constUploadUnit);
  if (consts.driverParams.constOffset.value_or(0) % dwords)
    return formatv(
        "the driver parameters must start on a multiple of {0} vec4s",
        gpu.constUploadUnit);
  return std::nullopt;
}

static Problem checkRecordRegisters(const GPU &gpu, const ProgramInfo &info) {
  auto fits = [&](AbiRegister first, unsigned count) {
    if (reg::isShared(first.id))
      return reg::isShared(first.id + count - 1);
    return first.id + count <=
           std::min(info.countRegisters(gpu, first.half), reg::numGeneral);
  };
  auto fitsMask = [&](const auto &item) {
    return item.mask < 16 && fits(item.reg, std::bit_width(item.mask));
  };
  auto fitsValue = [&](const SystemValueInput &input) {
    return fits(input.reg, getNumComponents(input.value));
  };
  if (!all_of(info.systemValues, fitsValue) ||
      !all_of(info.attributes, fitsMask) || !all_of(info.prefetches, fitsMask))
    return formatv("an input lies outside the footprint of {0}",
                   info.footprint);
  if (!all_of(info.outputs, fitsMask))
    return formatv("an output lies outside the footprint of {0}",
                   info.footprint);
  return std::nullopt;
}

/// Whether registers `first` to `first + length - 1` exist, in one file.
static bool isInOneFile(Operand operand, unsigned length) {
  unsigned last = operand.value + std::max(length, 1u) - 1;
  if (operand.isGeneral())
    return reg::isGeneral(last);
  if (operand.isShared())
    return reg::isShared(last);
  if (operand.isPredicate())
    return reg::isPredicate(last);
  return operand.isDiscard() || (operand.isAddress() && length <= 1);
}

/// Whether a const is part of the state of a storage slot.
static bool isStorageState(unsigned dword, const GPU &gpu,
                           const ProgramInfo &info) {
  return gpu.storageHasAddresses &&
         any_of(info.slots.storage, [&](const BoundSlot &entry) {
           return dword / 4 == gpu.storageTableBase + entry.slot;
         });
}

static Problem checkSource(const Instruction &instruction, unsigned slot,
                           const GPU &gpu, const ProgramInfo &info) {
  const SourceInfo &rules = instruction.info().srcs[slot];
  Operand source = instruction.srcs[slot];
  unsigned length = std::bit_width(sourceMask(instruction, slot));
  auto refuse = [&](StringRef what) {
    return formatv("source {0} cannot {1}", slot + 1, what).str();
  };

  if (source.isRegister() && !isInOneFile(source, length))
    return refuse("name a register that does not exist");
  if (source.isShared() && !rules.shared && !runsOnce(instruction) &&
      !instruction.dsts[0].isDiscard())
    return refuse("be a shared register");
  if (source.isGeneral() && runsOnce(instruction) &&
      instruction.opcode != Opcode::Mov && instruction.opcode != Opcode::Ldc)
    return refuse("be a general register, since the destination is shared");
  if (source.isPredicate() && rules.role != Role::Condition)
    return refuse("be a predicate");
  if (source.kind == OperandKind::Const && !rules.constant)
    return refuse("be a const");
  if ((source.kind == OperandKind::RelativeConst && !rules.relativeConst) ||
      (source.kind == OperandKind::RelativeRegister && !rules.relativeRegister))
    return refuse("be relative");
  if ((source.neg && !rules.neg) || (source.abs && !rules.abs))
    return refuse("have that modifier");

  const ConstLayout &consts = info.consts;
  bool isSharedConst = usesSharedPushConstants(info) &&
                       unsigned(source.value) / 4 >= gpu.sharedConstsBase;
  if (source.kind == OperandKind::Const && !isSharedConst &&
      source.value + length > 4 * consts.constlen &&
      !isStorageState(source.value, gpu, info))
    return formatv("reads a const beyond constlen {0}", consts.constlen);
  return std::nullopt;
}

static Problem checkAluSources(const Instruction &instruction, const GPU &gpu) {
  const OpcodeInfo &info = instruction.info();
  if ((info.category != 2 && info.category != 3) || info.reads)
    return std::nullopt;
  ArrayRef<Operand> sources = instruction.sources();
  auto isUniform = [](Operand source) {
    return source.isConst() || source.isShared();
  };
  if (info.category == 2 && !runsOnce(instruction) &&
      count_if(sources, isUniform) > 1)
    return "only one source may be a const or a shared register";
  if (info.category == 2 && sources.size() == 2 &&
      all_of(sources, std::mem_fn(&Operand::isImmediate)))
    return "only one source may be an immediate";
  if (instruction.opcode == Opcode::CbitsB && !sources[0].half &&
      !gpu.hasFullCbits)
    return "cbits.b counts 16-bit sources only";
  return std::nullopt;
}

static Problem checkDestination(const Instruction &instruction,
                                const GPU &gpu) {
  const OpcodeInfo &info = instruction.info();
  for (Operand destination : instruction.destinations())
    if (destination.isRegister() &&
        !isInOneFile(destination, std::bit_width(destinationMask(instruction))))
      return "the destination names a register that does not exist";

  Operand destination = instruction.dsts[0];
  bool isMove = instruction.opcode == Opcode::Mov;
  if (runsOnce(instruction) && !isMove && instruction.opcode != Opcode::Ldc &&
      !info.allowsScalar)
    return "this opcode cannot write a shared register";
  if (runsOnce(instruction) && !isMove && !gpu.hasScalarAlu)
    return formatv("{0} has no scalar ALU", gpu.name);
  if (destination.isPredicate() && !info.allowsPredicateDst)
    return "this opcode cannot write a predicate";
  if (instruction.fields.sat && !info.allowsSat)
    return "this opcode cannot saturate";
  if (instruction.fields.repeat && !info.allowsRepeat &&
      instruction.opcode != Opcode::Movmsk && info.category != 0)
    return "this opcode cannot repeat";
  return std::nullopt;
}

static Problem checkInstruction(ArrayRef<Instruction> code, unsigned index,
                                const GPU &gpu, const ProgramInfo &info) {
  const Instruction &instruction = code[index];
  if (Problem problem = findMissingFeature(gpu, instruction))
    return problem;
  if (instruction.info().isBranch &&
      uint64_t(int64_t(index) + instruction.fields.target) >= code.size())
    return "branches out of the program";
  if (Problem problem = checkDestination(instruction, gpu))
    return problem;
  for (unsigned slot = 0; slot < instruction.info().numSrcs; ++slot)
    if (Problem problem = checkSource(instruction, slot, gpu, info))
      return problem;
  // How much of its data a typed store reads depends on the descriptor.
  bool isTypedStore =
      instruction.opcode == Opcode::StibB && instruction.fields.typed;
  Footprint named = registerFootprint(instruction, gpu);
  if (!isTypedStore && named.full > info.footprint)
    return formatv("uses a register outside the footprint of {0}",
                   info.footprint);
  if (named.half > info.halfFootprint)
    return formatv("uses a register outside the half footprint of {0}",
                   info.halfFootprint);
  return checkAluSources(instruction, gpu);
}

/// Where only (ei) frees the varyings, every lane must come to it.
static std::optional<Violation> checkEndOfInput(ArrayRef<Instruction> code) {
  auto isFetch = [](const Instruction &instruction) {
    return instruction.info().reads & VaryingMemory;
  };
  auto last = find_if(reverse(code), isFetch);
  if (last == code.rend())
    return std::nullopt;
  unsigned index = code.rend() - last - 1;
  if (!last->fields.ei)
    return Violation{index,
                     "the last varying fetch must be a bary.f with (ei)"};
  if (any_of(code.take_front(index), [](const Instruction &instruction) {
        return instruction.info().isBranch ||
               instruction.opcode == Opcode::Kill;
      }))
    return Violation{index, "(ei) must come before every branch and kill"};
  return std::nullopt;
}

std::optional<Violation> adreno::findInvalidCode(ArrayRef<Instruction> code,
                                                 const GPU &gpu,
                                                 const ProgramInfo &info,
                                                 HazardProfile profile) {
  if (code.empty())
    return Violation{std::nullopt, "it has no code"};
  if (Problem problem = findMissingFeature(gpu, info))
    return Violation{std::nullopt, *problem};
  if (Problem problem = checkUploads(gpu, info.consts))
    return Violation{std::nullopt, *problem};
  if (Problem problem = checkLimits(gpu, info, profile))
    return Violation{std::nullopt, *problem};
  for (unsigned index = 0; index < code.size(); ++index)
    if (Problem problem = checkInstruction(code, index, gpu, info))
      return Violation{index, *problem};
  if (Problem problem = checkRecordRegisters(gpu, info))
    return Violation{std::nullopt, *problem};
  return gpu.endInputQuirk ? checkEndOfInput(code) : std::nullopt;
}
