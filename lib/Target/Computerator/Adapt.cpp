//===- Adapt.cpp - Fit a program to computerator's interface --------------===//

#include "Target/Computerator/Computerator.h"

#include "ISA/Encoding.h"
#include "Support/Unsupported.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace adreno;
using namespace llvm;

static constexpr unsigned maxBuffers = 4;

static Error refuse(const Twine &what) {
  return ir3::unsupported("unsupported in computerator: " + what);
}

static bool isStorage(const DescriptorBinding &binding) {
  return binding.kind == DescriptorKind::StorageBuffer ||
         binding.kind == DescriptorKind::DynamicStorageBuffer;
}

/// What `instruction` needs and computerator does not have, if anything.
static StringRef findLack(const Instruction &instruction) {
  const OpcodeInfo &info = instruction.info();
  if ((info.reads & TextureMemory && info.category == 5) ||
      instruction.fields.typed)
    return "textures and images";
  if (info.reads & UniformMemory)
    return "a uniform buffer or constant table that does not fit in the const "
           "file";
  if (info.category == 6 && (info.reads | info.writes) & GlobalMemory &&
      !info.slotOf(Role::Descriptor))
    return "buffer device addresses";
  return "";
}

namespace {
/// A run of bindless slots, and the bindful slot that it starts at instead.
struct Rebinding {
  uint32_t base, first, count, target;
};
} // namespace

static Expected<SmallVector<Rebinding>> numberBuffers(ProgramInfo &info) {
  SmallVector<Rebinding> rebindings;
  uint64_t next = 0;
  for (DescriptorBinding &binding :
       make_filter_range(info.descriptors, isStorage)) {
    if (!binding.count || next + binding.count > maxBuffers)
      return refuse("more than " + Twine(maxBuffers) + " storage buffers");
    rebindings.push_back(
        {binding.base, binding.slot, binding.count, uint32_t(next)});
    binding.bindless = false;
    binding.base = 0;
    binding.slot = next;
    next += binding.count;
  }
  return rebindings;
}

static Error rebind(Instruction &instruction, ArrayRef<Rebinding> rebindings) {
  Operand descriptor = instruction.source(Role::Descriptor);
  for (const Rebinding &run : rebindings) {
    if (run.base != instruction.fields.base)
      continue;
    if (!descriptor.isImmediate() && run.first != run.target)
      return refuse("a computed index into buffers that are not the first "
                    "bindings of set 0");
    if (descriptor.isImmediate() && descriptor.value - run.first < run.count) {
      descriptor.value += int32_t(run.target - run.first);
      break;
    }
  }
  instruction.setSource(Role::Descriptor, descriptor);
  instruction.fields.bindless = false;
  instruction.fields.base = 0;
  return Error::success();
}

static Error chooseWaveSize(ProgramInfo &info, const GPU &gpu,
                            unsigned required) {
  ResourceUse use = getResourceUse(info);
  bool doubled = shouldDoubleWaveSize(gpu, use);
  info.waveSize = waveSize(gpu, doubled);
  if ((required && required != info.waveSize) || !isResident(gpu, use, doubled))
    return refuse(formatv("a shader that cannot run in the {0}-lane waves that "
                          "computerator would choose",
                          info.waveSize));
  return Error::success();
}

/// computerator counts only the registers and consts that the text names. This
/// names the last of each, and stands after `end`, where it never runs.
static Instruction nameLimits(const ProgramInfo &info) {
  Instruction move{Opcode::Mov};
  move.dsts[0] = Operand::reg(4 * info.footprint - 1);
  move.srcs[0] = info.consts.constlen
                     ? Operand::constant(4 * info.consts.constlen - 1)
                     : Operand::imm(0);
  return move;
}

Error ir3::adaptToComputerator(Program &program, const GPU &gpu,
                               unsigned requiredWaveSize) {
  ProgramInfo &info = program.info;
  if (info.stage != Stage::Compute)
    return refuse("a " + getName(info.stage) + " shader");
  if (info.compute.variableWorkgroupSize)
    return refuse("a workgroup size that is given at dispatch");
  if (!info.compute.linearDispatch)
    return refuse("a shader that needs its lanes launched in 2x2 tiles");
  if (!info.consts.inlineUniforms.empty())
    return refuse("inline uniform blocks");

  Expected<SmallVector<Rebinding>> rebindings = numberBuffers(info);
  if (!rebindings)
    return rebindings.takeError();
  std::vector<Instruction> code =
      cantFail(decodeAll(program.code, gpu.generation));
  for (Instruction &instruction : code) {
    if (StringRef lack = findLack(instruction); !lack.empty())
      return refuse(lack);
    if (instruction.fields.bindless)
      if (Error error = rebind(instruction, *rebindings))
        return error;
  }

  info.footprint = std::max(info.footprint, 1U);
  if (Error error = chooseWaveSize(info, gpu, requiredWaveSize))
    return error;
  program.stats = computeStats(code, gpu, getResourceUse(info),
                               info.waveSize > gpu.threadSizeBase);
  code.push_back(nameLimits(info));
  program.code.clear();
  for (const Instruction &instruction : code)
    program.code.push_back(cantFail(encode(instruction, gpu.generation)));
  return Error::success();
}
