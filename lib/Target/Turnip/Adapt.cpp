//===- Adapt.cpp - Fit a program to the state that Turnip keeps -----------===//

#include "Target/Turnip/Turnip.h"

#include "ISA/Assembly.h"
#include "ISA/Encoding.h"
#include "Support/Unsupported.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

using namespace adreno;
using namespace llvm;
using ir3::TurnipInterface;

static Error refuse(const Twine &what) {
  return ir3::unsupported("unsupported in an override of Turnip: " + what);
}

static constexpr StringLiteral misplacedPush =
    "push constants that Turnip's code does not read from the same place";

static Error checkShader(const ProgramInfo &info,
                         const TurnipInterface &turnip) {
  if (info.stage != Stage::Compute)
    return refuse("a " + getName(info.stage) + " shader");
  if (turnip.hasTables && !turnip.isLater)
    return refuse("a shader for which Turnip made constant data, since Mesa "
                  "24.3 crashes on its override");
  if (info.compute.variableWorkgroupSize)
    return refuse("a workgroup size that is given at dispatch");
  if (!info.consts.inlineUniforms.empty())
    return refuse("inline uniform blocks");
  const PushConstantRange &push = info.consts.pushConstants;
  if (push.dwords && push.mode == PushConstantMode::PerStage &&
      (turnip.sharesPush || turnip.copiesPush))
    return refuse(misplacedPush);
  return Error::success();
}

static Error checkCode(const Program &program, const GPU &gpu,
                       const TurnipInterface &turnip) {
  const ConstLayout &consts = program.info.consts;
  int32_t bindless = 0;
  for (uint64_t word : program.code) {
    Instruction instruction = *decode(word, gpu.generation);
    if (instruction.fields.bindless)
      bindless |= ir3::getBindlessFlags(disassemble(word, gpu.generation));
    else if (is_contained({Opcode::Ldc, Opcode::LdcK}, instruction.opcode) &&
             instruction.source(Role::Descriptor).value != turnip.paramsUbo)
      return refuse("a constant table that does not fit in the const file");

    bool readsShared = any_of(instruction.sources(), [&](Operand source) {
      return consts.pushConstants.mode == PushConstantMode::Shared &&
             source.kind == OperandKind::Const &&
             uint32_t(source.value) >= consts.pushConstants.constOffset;
    });
    if ((readsShared && !turnip.sharesPush) ||
        (instruction.opcode == Opcode::Stsc && !turnip.copiesPush))
      return refuse(misplacedPush);
  }
  constexpr StringLiteral kinds[] = {"textures", "samplers", "storage",
                                     "uniform buffers"};
  if (uint32_t missing = bindless & ~turnip.bindless)
    return refuse("bindless " + kinds[countr_zero(missing)] +
                  ", which Turnip's code does not use");
  if (turnip.isEarly && !program.info.earlyPreamble &&
      cantFail(lookupGPU(gpu.name)).hasEarlyPreamble)
    return refuse("a preamble that needs a wave, since Turnip's runs early; "
                  "run Turnip with IR3_SHADER_DEBUG=noearlypreamble");
  return Error::success();
}

/// Turnip uploads one run of immediates, so the tables join the pool there.
static Error gatherImmediates(ConstLayout &consts,
                              const TurnipInterface &turnip) {
  std::vector<uint32_t> pool = std::exchange(consts.immediates, {});
  uint32_t base = 4 * std::max(turnip.immediates, 0);
  auto set = [&](uint32_t dword, uint32_t bits) {
    if (dword - base >= consts.immediates.size())
      consts.immediates.resize(alignTo(dword - base + 1, 4));
    consts.immediates[dword - base] = bits;
  };
  for (auto [index, bits] : enumerate(pool))
    set(consts.immediatesOffset + index, bits);

  auto isTable = [&](const UboRange &range) {
    return !range.bindless && range.slot == consts.constantDataUbo;
  };
  for (const UboRange &range : consts.uboRanges) {
    if (range.loadedByDriver && !isTable(range))
      return refuse("uniform buffers that the driver copies");
    // Without a base, the preamble has stored them.
    if (!isTable(range) || turnip.immediates < 0)
      continue;
    std::vector<uint8_t> data = consts.constantData;
    data.resize(range.firstByte + range.bytes);
    for (uint32_t dword = 0; dword < range.bytes / 4; ++dword)
      set(range.constOffset + dword,
          support::endian::read32le(&data[range.firstByte + 4 * dword]));
  }
  erase_if(consts.uboRanges, isTable);
  consts.immediatesOffset = consts.immediates.empty() ? 0 : base;
  consts.constantData.clear();
  consts.constantDataUbo.reset();
  return Error::success();
}

/// The hardware writes Turnip's ids, whether or not our code reads them.
static Error takeIds(ProgramInfo &info, const TurnipInterface &turnip) {
  for (auto [value, id] :
       {std::pair(SystemValue::LocalInvocationId, turnip.localId),
        std::pair(SystemValue::WorkgroupId, turnip.groupId)}) {
    if (id < 0)
      continue;
    AbiRegister reg{uint16_t(id)};
    if (!info.find(value))
      info.systemValues.push_back({value, reg});
    if (info.find(value) != reg)
      return refuse("ids in other registers than Turnip's");
    if (reg::isGeneral(id))
      info.footprint = std::max<uint32_t>(info.footprint, (id + 2) / 4 + 1);
  }
  info.footprint = std::max(info.footprint, 1U);
  return Error::success();
}

/// Turnip chooses again, from the footprint and the size of the workgroup.
static Error takeWaveSize(ProgramInfo &info, const GPU &gpu,
                          const TurnipInterface &turnip, unsigned required) {
  ResourceUse use = getResourceUse(info);
  if (turnip.isDoubled && required == gpu.threadSizeBase)
    return refuse("a wave size that the pipeline does not require");
  if (!turnip.isCarrier && required != gpu.threadSizeBase) {
    // Later versions have other rules, so both sizes have to work.
    bool takesBoth =
        !required && isResident(gpu, use, false) &&
        (!canDoubleWaveSize(gpu, use) || isResident(gpu, use, true));
    if (turnip.isLater && !takesBoth)
      return refuse("a wave size that a Turnip after 24.3 is free to choose");
    info.waveSize = waveSize(gpu, shouldDoubleWaveSize(gpu, use));
  }
  if ((required && required != info.waveSize) ||
      !isResident(gpu, use, info.waveSize > gpu.threadSizeBase))
    return refuse("a shader that cannot run in the " + Twine(info.waveSize) +
                  "-lane waves that Turnip would choose");
  return Error::success();
}

static Error takeConstlen(ProgramInfo &info, const GPU &gpu,
                          const TurnipInterface &turnip) {
  uint32_t &constlen = info.consts.constlen, theirs = turnip.constlen;
  // The layer sees afterwards whether it grew.
  if (constlen > theirs && turnip.isLater && !turnip.takesConstlen &&
      !turnip.isCarrier)
    return refuse("more consts than Turnip's code has, which a Turnip after "
                  "24.3 may not count; from Mesa 26.1, give the target option "
                  "turnip_takes_constlen");
  constlen = std::max(constlen, theirs);
  if (constlen > constLimit(gpu, info))
    return refuse("a constlen of " + Twine(constlen) + ", which cannot shrink");
  return Error::success();
}

Error ir3::adaptToTurnip(Program &program, const GPU &gpu,
                         const TurnipInterface &interface,
                         unsigned requiredWaveSize) {
  ProgramInfo &info = program.info;
  if (Error error = checkShader(info, interface))
    return error;
  if (Error error = checkCode(program, gpu, interface))
    return error;
  if (Error error = gatherImmediates(info.consts, interface))
    return error;
  if (Error error = takeIds(info, interface))
    return error;
  if (Error error = takeWaveSize(info, gpu, interface, requiredWaveSize))
    return error;
  if (Error error = takeConstlen(info, gpu, interface))
    return error;
  program.stats =
      computeStats(cantFail(decodeAll(program.code, gpu.generation)), gpu,
                   getResourceUse(info), info.waveSize > gpu.threadSizeBase);
  return Error::success();
}
