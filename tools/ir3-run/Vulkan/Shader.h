//===- Shader.h - One stage, checked against the driver -------------------===//

#ifndef IR3_TOOLS_IR3_RUN_VULKAN_SHADER_H
#define IR3_TOOLS_IR3_RUN_VULKAN_SHADER_H

#include "Module.h"
#include "Scope.h"

#include "Execution/Amber/Script.h"
#include "Shader/Specialization.h"

namespace ir3::run::vulkan {

class Shader {
public:
  /// Fails `scope` unless the driver can take the module. The script's own
  /// constants come after `constants`.
  Shader(Scope &scope, const exec::amber::AttachedShader &attached,
         Module module, llvm::ArrayRef<Specialization> constants);
  Shader(const Shader &) = delete;

  Stage getStage() const { return attached.stage; }
  VkShaderStageFlagBits getBit() const {
    return VkShaderStageFlagBits(1 << unsigned(attached.stage));
  }
  /// `code` is `module`, or a changed copy. The result points into this object.
  VkPipelineShaderStageCreateInfo makeStage(Scope &scope,
                                            const Module &code) const;

  const exec::amber::AttachedShader &attached;
  Module module;

private:
  void checkCapabilities(Scope &scope) const;
  void validate(Scope &scope) const;
  void specialize(Scope &scope, llvm::ArrayRef<Specialization> constants);
  void chooseSubgroupSize(Scope &scope);
  void checkWorkgroup(Scope &scope) const;
  void checkInterface(Scope &scope) const;

  std::vector<VkSpecializationMapEntry> entries;
  std::vector<uint64_t> values;
  VkSpecializationInfo specialization = {};
  VkPipelineShaderStageRequiredSubgroupSizeCreateInfo subgroup = {
      VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO};
};

/// In the order of their stages.
using Shaders = std::deque<Shader>;

} // namespace ir3::run::vulkan

#endif // IR3_TOOLS_IR3_RUN_VULKAN_SHADER_H
