//===- Shader.cpp - One stage, checked against the driver -----------------===//

#include "Shader.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace ir3;
using namespace ir3::run::vulkan;
using spv::Decoration;
using spv::StorageClass;
using enum spv::Op;

Shader::Shader(Scope &scope, const exec::amber::AttachedShader &attached,
               Module code, ArrayRef<Specialization> constants)
    : attached(attached), module(std::move(code)) {
  // The validator may be older than a capability, so it comes second.
  checkCapabilities(scope);
  validate(scope);
  if (scope.failed() ||
      !scope.expect(module.select(attached.entry, attached.stage),
                    "shader '" + attached.shader->name + "' has no " +
                        getName(attached.stage) + " entry point '" +
                        attached.entry + "'"))
    return;
  specialize(scope, constants);
  chooseSubgroupSize(scope);
  checkWorkgroup(scope);
  checkInterface(scope);
}

void Shader::checkCapabilities(Scope &scope) const {
  const Device &device = scope.device;
  for (const Instruction &in : module.instructions) {
    if (in.op == OpCapability)
      scope.need(device.allowsCapability(in[0]),
                 "the capability " + getCapabilityName(in[0]));
    if (in.op == OpExtension)
      scope.need(device.allowsSPIRVExtension(in.getString(0)), in.getString(0));
    if (in.op >= OpGroupNonUniformElect && in.op <= OpGroupNonUniformQuadSwap)
      scope.need(device.properties11.subgroupSupportedStages & getBit(),
                 "subgroup operations in " + getName(getStage()) + " shaders");
  }
}

/// A driver may crash on an invalid module. spirv-opt validates what it reads.
void Shader::validate(Scope &scope) const {
  ShaderSource source = attached.shader->source;
  if (scope.failed() || source.language == SourceLanguage::GLSL)
    return;
  std::vector<uint32_t> words = module.serialize();
  source.language = SourceLanguage::SPIRVBinary;
  source.contents.assign(reinterpret_cast<const char *>(words.data()),
                         words.size() * sizeof(uint32_t));
  FrontEndOptions options;
  options.validates = true;
  options.optimizerFlags = {"--skip-block-layout",
                            "--before-hlsl-legalization"};
  scope.check(compileToSPIRV(source, options).takeError());
}

static std::optional<uint64_t> parseConstant(StringRef text,
                                             const Instruction &type) {
  uint64_t bits = 0;
  if (text == "true" || text == "false")
    return type.op == OpTypeBool ? std::optional(text == "true") : std::nullopt;
  if (text.consume_front_insensitive("0x"))
    return to_integer(text, bits, 16) ? std::optional(bits) : std::nullopt;
  if (type.op != OpTypeFloat) {
    if (int64_t negative = 0; to_integer(text, negative, 10))
      return negative;
    return to_integer(text, bits, 10) ? std::optional(bits) : std::nullopt;
  }
  APFloat real(type[1] == 16   ? APFloat::IEEEhalf()
               : type[1] == 32 ? APFloat::IEEEsingle()
                               : APFloat::IEEEdouble());
  if (errorToBool(real.convertFromString(text, RoundingMode::NearestTiesToEven)
                      .takeError()))
    return std::nullopt;
  return real.bitcastToAPInt().getZExtValue();
}

void Shader::specialize(Scope &scope, ArrayRef<Specialization> constants) {
  std::map<uint32_t, std::string> texts;
  for (const Specialization &constant : constants)
    texts[constant.id] = StringRef(constant.value).trim();
  for (auto [id, bits] : attached.specializations)
    texts[id] = "0x" + utohexstr(bits);

  for (const Instruction &in : module.instructions) {
    if (in.op < OpSpecConstantTrue || in.op > OpSpecConstant)
      continue;
    std::optional<uint32_t> id =
        module.getDecoration(in[1], Decoration::SpecId);
    if (!id || !texts.contains(*id) || module.specialized.contains(*id))
      continue;
    std::optional<uint64_t> bits = parseConstant(texts[*id], module[in[0]]);
    if (!scope.expect(bits.has_value(),
                      "'" + texts[*id] +
                          "' is no value for specialization constant " +
                          Twine(*id)))
      return;
    if (module[in[0]].op == OpTypeBool)
      bits = *bits != 0;
    entries.push_back({*id, uint32_t(values.size() * sizeof(uint64_t)),
                       module.getPackedSize(in[0])});
    values.push_back(module.specialized[*id] = *bits);
  }
  specialization = {uint32_t(entries.size()), entries.data(),
                    values.size() * sizeof(uint64_t), values.data()};
}

void Shader::chooseSubgroupSize(Scope &scope) {
  using Size = exec::amber::AttachedShader::SubgroupSize;
  const auto &properties = scope.device.properties13;
  uint32_t least = properties.minSubgroupSize,
           most = properties.maxSubgroupSize;
  uint32_t size = attached.subgroupSize == Size::Smallest ? least
                  : attached.subgroupSize == Size::Largest
                      ? most
                      : attached.exactSubgroupSize;
  bool canRequire = properties.requiredSubgroupSizeStages & getBit();
  if (attached.subgroupSize == Size::Any)
    return;
  scope.need(isPowerOf2_32(size) && size >= least && size <= most &&
                 (canRequire || least == most),
             "subgroups of " + Twine(size) + " in " + getName(getStage()) +
                 " shaders");
  if (canRequire && least != most)
    subgroup.requiredSubgroupSize = size;
}

static std::array<uint32_t, 3> getWorkgroupSize(const Module &module) {
  auto evaluate = [&](const Instruction &in) {
    return std::array{module.evaluate(in[2]).value_or(1),
                      module.evaluate(in[3]).value_or(1),
                      module.evaluate(in[4]).value_or(1)};
  };
  for (const Instruction &in : module.instructions)
    if (in.op == OpDecorate && Decoration(in[1]) == Decoration::BuiltIn &&
        spv::BuiltIn(in[2]) == spv::BuiltIn::WorkgroupSize)
      return evaluate(module[in[0]]);
  if (const Instruction *mode = module.findMode(spv::ExecutionMode::LocalSize))
    return {(*mode)[2], (*mode)[3], (*mode)[4]};
  const Instruction *mode = module.findMode(spv::ExecutionMode::LocalSizeId);
  return mode ? evaluate(*mode) : std::array<uint32_t, 3>{1, 1, 1};
}

void Shader::checkWorkgroup(Scope &scope) const {
  const Device &device = scope.device;
  if (getStage() != Stage::Compute)
    return;
  uint64_t invocations = 1;
  for (auto [size, limit] :
       zip(getWorkgroupSize(module), device.limits.maxComputeWorkGroupSize)) {
    scope.expect(size != 0, "the workgroup is empty");
    scope.needAtMost(size, limit, "maxComputeWorkGroupSize");
    invocations *= size;
  }
  scope.needAtMost(invocations, device.limits.maxComputeWorkGroupInvocations,
                   "maxComputeWorkGroupInvocations");
  if (subgroup.requiredSubgroupSize != 0)
    scope.needAtMost(divideCeil(invocations, subgroup.requiredSubgroupSize),
                     device.properties13.maxComputeWorkgroupSubgroups,
                     "maxComputeWorkgroupSubgroups");

  uint64_t bytes = 0;
  for (Id variable : module.getVariables(StorageClass::Workgroup)) {
    Id type = module.getPointee(variable);
    uint64_t size = module.getPackedSize(type);
    // Blocks alias one another.
    bytes = module.getDecoration(type, Decoration::Block)
                ? std::max(bytes, size)
                : bytes + size;
  }
  scope.needAtMost(bytes, device.limits.maxComputeSharedMemorySize,
                   "maxComputeSharedMemorySize");
}

void Shader::checkInterface(Scope &scope) const {
  const VkPhysicalDeviceLimits &limits = scope.device.limits;
  for (Id variable : module.getVariables(StorageClass::PushConstant)) {
    Id block = module.getPointee(variable);
    for (auto [index, member] : enumerate(drop_begin(module[block].operands)))
      scope.needAtMost(
          module.getDecoration(block, Decoration::Offset, index).value_or(0) +
              module.getPackedSize(member),
          limits.maxPushConstantsSize, "maxPushConstantsSize");
  }

  auto checkMode = [&](spv::ExecutionMode mode, uint32_t limit,
                       StringRef name) {
    if (const Instruction *in = module.findMode(mode))
      scope.needAtMost((*in)[2], limit, name);
  };
  if (getStage() == Stage::Geometry) {
    checkMode(spv::ExecutionMode::OutputVertices,
              limits.maxGeometryOutputVertices, "maxGeometryOutputVertices");
    checkMode(spv::ExecutionMode::Invocations,
              limits.maxGeometryShaderInvocations,
              "maxGeometryShaderInvocations");
  } else {
    checkMode(spv::ExecutionMode::OutputVertices,
              limits.maxTessellationPatchSize, "maxTessellationPatchSize");
  }
}

VkPipelineShaderStageCreateInfo Shader::makeStage(Scope &scope,
                                                  const Module &code) const {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .pNext = subgroup.requiredSubgroupSize != 0 ? &subgroup : nullptr,
          .stage = getBit(),
          .module = scope.makeModule(code.serialize()),
          .pName = attached.entry.c_str(),
          .pSpecializationInfo = &specialization};
}
