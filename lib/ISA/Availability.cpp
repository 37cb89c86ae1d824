//===- Availability.cpp - What a GPU lacks --------------------------------===//

#include "ISA/Availability.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/FormatVariadic.h"

using namespace adreno;
using namespace llvm;

/// The object of "does not have", or nothing.
using Lack = std::optional<std::string>;

static Lack describe(const GPU &gpu, const Lack &lack) {
  if (!lack)
    return std::nullopt;
  return (gpu.name + " does not have " + *lack).str();
}

//===----------------------------------------------------------------------===//
// Instructions

static bool hasOpcode(const GPU &gpu, const Instruction &instruction) {
  const OpcodeInfo &info = instruction.info();
  switch (instruction.opcode) {
  case Opcode::Getfiberid:
  case Opcode::Getlast:
  case Opcode::BrcstActive:
  case Opcode::QuadShuffleBrcst:
  case Opcode::QuadShuffleHoriz:
  case Opcode::QuadShuffleVert:
  case Opcode::QuadShuffleDiag:
    return gpu.hasGetFiberId;
  case Opcode::Getone:
  case Opcode::Bany:
  case Opcode::Ball:
  case Opcode::Movmsk:
    return gpu.hasSubgroups;
  case Opcode::Chmask:
  case Opcode::Chsh:
  case Opcode::Ldlw:
  case Opcode::Stlw:
    return gpu.hasGeometryStages;
  case Opcode::Bar:
  case Opcode::Fence:
    return gpu.hasCompute;
  case Opcode::Dp2acc:
    return gpu.hasDp2Acc;
  case Opcode::Dp4acc:
    return gpu.hasDp4Acc;
  case Opcode::Isam:
    return gpu.hasIsamV || !instruction.fields.vector;
  case Opcode::Isamm:
  case Opcode::Rgetpos:
    return gpu.hasMultisampling;
  case Opcode::Gather4r:
  case Opcode::Gather4g:
  case Opcode::Gather4b:
  case Opcode::Gather4a:
  case Opcode::Getlod:
    return gpu.hasGather;
  case Opcode::Ldp:
  case Opcode::Stp:
    return gpu.hasPvtMem;
  case Opcode::Ldlv:
    return gpu.flatBypass;
  case Opcode::Ldib:
    return gpu.hasLdib;
  case Opcode::LdibB:
  case Opcode::StibB:
    return gpu.hasSsboImmOffsets || !instruction.source(Role::Offset).value;
  default:
    if (usesStorageSlot(instruction))
      return gpu.maxStorageSlots;
    if ((info.reads | info.writes) == WorkgroupMemory)
      return gpu.hasCompute;
    return instruction.fields.type != Type::U64 || gpu.has64BitSsboAtomics;
  }
}

static Lack checkRegister(const GPU &gpu, Operand operand, uint32_t mask) {
  unsigned last = operand.value + std::max(bit_width(mask), 1) - 1;
  if (operand.isShared() && !gpu.numSharedRegisters)
    return "shared registers";
  if (operand.isPredicate() && reg::isPredicate(last) &&
      last - reg::p0 >= gpu.numPredicates)
    return "a predicate other than p0.x";
  if (operand.isAddress() && operand.value == reg::a1 && !gpu.hasBindless)
    return "a1.x";
  return std::nullopt;
}

static Lack checkRegisters(const GPU &gpu, const Instruction &instruction) {
  for (Operand destination : instruction.destinations())
    if (Lack lack =
            checkRegister(gpu, destination, destinationMask(instruction)))
      return lack;
  for (Operand source : instruction.sources())
    if (Lack lack = checkRegister(gpu, source, 1))
      return lack;
  if (instruction.dsts[0].isPredicate() && !gpu.bitopsCanWritePredicates &&
      instruction.info().sourceKind == SourceKind::Bitwise)
    return "bit operations that write a predicate";
  return std::nullopt;
}

static Lack checkDescriptor(const GPU &gpu, const Instruction &instruction) {
  const Fields &fields = instruction.fields;
  bool isIndexed = instruction.source(Role::Descriptor).isRegister();
  if (!gpu.hasBindless && fields.bindless)
    return "descriptor sets";
  if (!gpu.hasBindless && fields.nonUniform)
    return "indices that differ between lanes";
  if (usesStorageSlot(instruction)) {
    // In an atomic, a register in this place is an address.
    bool mayIndex =
        gpu.hasIndexedStorage &&
        is_contained({Opcode::Ldgb, Opcode::Stgb}, instruction.opcode);
    if (isIndexed && !mayIndex)
      return "this access with its slot in a register";
    if (sizeInBytes(fields.type) != 4)
      return "storage accesses of other sizes than 32 bits";
    return std::nullopt;
  }
  if (instruction.info().category != 5)
    return std::nullopt;
  if (isIndexed && !gpu.hasIndexedTextures)
    return "textures that are named by registers";
  if (fields.projected && (!gpu.hasProjection || fields.is3D))
    return gpu.hasProjection ? "projected sampling in 3D"
                             : "projected sampling";
  if (fields.is3D && fields.array && !gpu.hasGather)
    return "arrays of cubes";
  if (instruction.source(Role::Offset).value && !gpu.hasBindless)
    return "an immediate offset on isam";
  return std::nullopt;
}

static Lack checkInstruction(const GPU &gpu, const Instruction &instruction) {
  const Fields &fields = instruction.fields;
  if (!hasOpcode(gpu, instruction))
    return "this instruction";
  if (fields.nops && !gpu.hasNopField)
    return "(nopN)";
  if (fields.eq && !gpu.hasHelperEnd)
    return "(eq)";
  if (fields.repeat && instruction.opcode == Opcode::BaryF && !gpu.hasRptBaryF)
    return "(rptN) on bary.f";
  if (!isIntN(gpu.branchOffsetBits, fields.target))
    return formatv("branches of more than {0} bits", gpu.branchOffsetBits);
  if (Lack lack = checkRegisters(gpu, instruction))
    return lack;
  if (instruction.info().slotOf(Role::Descriptor))
    return checkDescriptor(gpu, instruction);
  return std::nullopt;
}

std::optional<std::string>
adreno::findMissingFeature(const GPU &gpu, const Instruction &instruction) {
  return describe(gpu, checkInstruction(gpu, instruction));
}

//===----------------------------------------------------------------------===//
// Records

static bool hasStage(const GPU &gpu, Stage stage) {
  if (stage == Stage::Compute)
    return gpu.hasCompute;
  return stage == Stage::Vertex || stage == Stage::Fragment ||
         gpu.hasGeometryStages;
}

static Lack checkState(const GPU &gpu, const ProgramInfo &info) {
  for (Stage stage : {info.stage, info.chainsTo.value_or(info.stage)})
    if (!hasStage(gpu, stage))
      return (getName(stage) + " shaders").str();
  if (info.halfFootprint && gpu.mergedRegisters)
    return "a separate file of half registers";
  if (info.privateBytes && !gpu.hasPvtMem)
    return "private memory";
  if (info.viewMask && !gpu.hasMultiview)
    return "multiview";
  if (info.clipMask && !gpu.hasClipDistances)
    return "clip distances";
  if (info.cullMask && !gpu.hasClipCull)
    return "cull distances";
  if (!info.captures.empty() && !gpu.hasStreamOutput)
    return "transform feedback in hardware";
  if (!info.prefetches.empty() && !gpu.hasFsTexPrefetch)
    return "texture prefetches";
  if (info.fragment.perSample && !gpu.hasSampleShading)
    return "shading for each sample";
  if (info.fragment.dualSourceBlend && !gpu.hasDualSourceBlend)
    return "dual-source blending";
  return std::nullopt;
}

static bool hasSystemValue(const GPU &gpu, SystemValue value) {
  switch (value) {
  case SystemValue::WorkgroupId:
    return gpu.numSharedRegisters;
  case SystemValue::VertexIndex:
    return gpu.vertexIdHasBase;
  case SystemValue::VertexId:
    return !gpu.vertexIdHasBase;
  case SystemValue::ViewIndex:
    return gpu.hasMultiview;
  case SystemValue::PrimitiveId:
    return gpu.hasGeometryStages;
  case SystemValue::SampleId:
  case SystemValue::SampleMaskIn:
  case SystemValue::PerspectiveSample:
  case SystemValue::LinearSample:
    return gpu.hasMultisampling;
  default:
    return true;
  }
}

static Lack checkInterface(const GPU &gpu, const ProgramInfo &info) {
  for (const SystemValueInput &input : info.systemValues) {
    if (!hasSystemValue(gpu, input.value))
      return ("the input " + getName(input.value)).str();
    if (Lack lack = checkRegister(gpu, Operand::reg(input.reg.id), 1))
      return lack;
  }
  for (const AttributeInput &input : info.attributes)
    if (input.location >= gpu.maxAttributes)
      return formatv("more than {0} attributes", gpu.maxAttributes);
  for (const VaryingInput &input : info.varyings)
    if (input.offset + bit_width(input.mask) > 4 * gpu.maxVaryings)
      return formatv("more than {0} vec4s of varyings", gpu.maxVaryings);
  for (const RegisterOutput &output : info.outputs) {
    if (output.semantic == Semantic::Color &&
        output.location >= gpu.maxColorTargets)
      return formatv("more than {0} colour targets", gpu.maxColorTargets);
    if (is_contained({Semantic::Layer, Semantic::ViewportIndex},
                     output.semantic) &&
        info.stage != Stage::Geometry && !gpu.hasMultiview)
      return ("the output " + getName(output.semantic) + " in this stage")
          .str();
  }
  return std::nullopt;
}

static Lack checkTables(const GPU &gpu, const ProgramInfo &info) {
  const SlotTables &slots = info.slots;
  for (auto [table, size, kind] :
       {std::tuple(&slots.uniformBuffers, gpu.maxUniformSlots, "uniform"),
        std::tuple(&slots.textures, gpu.maxTextureSlots, "texture"),
        std::tuple(&slots.samplers, gpu.maxTextureSlots, "sampler"),
        std::tuple(&slots.storage, gpu.maxStorageSlots, "storage")})
    for (const BoundSlot &entry : *table)
      if (entry.slot >= size)
        return formatv("a {0} slot {1}", kind, entry.slot);
  if (!slots.storage.empty() && info.stage == Stage::Vertex)
    return "storage slots in a vertex shader";
  return std::nullopt;
}

static Lack checkConsts(const GPU &gpu, const ProgramInfo &info) {
  const ConstLayout &consts = info.consts;
  if (gpu.hasBindless) {
    if (consts.pushConstantsUbo || consts.uboAddresses != DriverBlock())
      return "uniform slots";
    return std::nullopt;
  }
  if (!info.descriptors.empty() || !consts.inlineUniforms.empty() ||
      any_of(consts.uboRanges, std::mem_fn(&UboRange::bindless)))
    return "descriptor sets";
  if (consts.pushConstants.mode != PushConstantMode::PerStage)
    return "consts that the stages share";
  if (consts.driverParams.ubo ||
      !all_of(consts.uboRanges, std::mem_fn(&UboRange::loadedByDriver)))
    return "a preamble to load consts";
  for (std::optional<uint32_t> slot :
       {consts.pushConstantsUbo, consts.constantDataUbo})
    if (slot >= gpu.maxUniformSlots)
      return formatv("a uniform slot {0}", *slot);
  return std::nullopt;
}

std::optional<std::string> adreno::findMissingFeature(const GPU &gpu,
                                                      const ProgramInfo &info) {
  for (auto check : {checkState, checkInterface, checkTables, checkConsts})
    if (Lack lack = check(gpu, info))
      return describe(gpu, lack);
  return std::nullopt;
}
