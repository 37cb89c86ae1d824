//===- Requirements.cpp - The features and extensions a script may need ---===//
//
// Only what a script declares is checked here. What its shaders use is for the
// compiler to accept or refuse.
//
//===----------------------------------------------------------------------===//

#include "Execution/Amber/Script.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace ir3::exec;
using namespace ir3::exec::amber;
using llvm::StringRef;

static constexpr llvm::StringLiteral alwaysPresent =
    // Core features.
    "robustBufferAccess fullDrawIndexUint32 imageCubeArray independentBlend "
    "sampleRateShading dualSrcBlend logicOp "
    "multiDrawIndirect drawIndirectFirstInstance depthClamp depthBiasClamp "
    "fillModeNonSolid depthBounds wideLines largePoints alphaToOne "
    "multiViewport samplerAnisotropy vertexPipelineStoresAndAtomics "
    "fragmentStoresAndAtomics shaderTessellationAndGeometryPointSize "
    "shaderImageGatherExtended shaderStorageImageExtendedFormats "
    "shaderStorageImageReadWithoutFormat shaderStorageImageWriteWithoutFormat "
    "shaderUniformBufferArrayDynamicIndexing "
    "shaderSampledImageArrayDynamicIndexing "
    "shaderStorageBufferArrayDynamicIndexing "
    "shaderStorageImageArrayDynamicIndexing shaderClipDistance "
    "shaderCullDistance shaderInt64 shaderInt16 variableMultisampleRate "
    // Whole structures of features.
    "VariablePointerFeatures Float16Int8Features VulkanMemoryModelFeatures "
    "ZeroInitializeWorkgroupMemoryFeatures SubgroupSizeControl "
    "BufferDeviceAddressFeatures IndexTypeUint8Features "
    "ShaderSubgroupExtendedTypesFeatures SubgroupSupportedOperations "
    "SubgroupSupportedStages FloatControlsProperties "
    // Extensions.
    "VK_KHR_buffer_device_address VK_KHR_create_renderpass2 "
    "VK_KHR_depth_stencil_resolve VK_KHR_device_group VK_KHR_driver_properties "
    "VK_KHR_format_feature_flags2 VK_KHR_get_physical_device_properties2 "
    "VK_KHR_index_type_uint8 VK_KHR_maintenance1 VK_KHR_maintenance2 "
    "VK_KHR_maintenance3 VK_KHR_maintenance4 VK_KHR_maintenance5 "
    "VK_KHR_maintenance6 VK_KHR_relaxed_block_layout "
    "VK_KHR_sampler_mirror_clamp_to_edge VK_KHR_separate_depth_stencil_layouts "
    "VK_KHR_shader_draw_parameters VK_KHR_shader_expect_assume "
    "VK_KHR_shader_float16_int8 VK_KHR_shader_float_controls "
    "VK_KHR_shader_float_controls2 VK_KHR_shader_integer_dot_product "
    "VK_KHR_shader_non_semantic_info "
    "VK_KHR_shader_relaxed_extended_instruction "
    "VK_KHR_shader_subgroup_extended_types VK_KHR_shader_subgroup_rotate "
    "VK_KHR_shader_subgroup_uniform_control_flow "
    "VK_KHR_shader_maximal_reconvergence VK_KHR_shader_terminate_invocation "
    "VK_KHR_spirv_1_4 VK_KHR_storage_buffer_storage_class "
    "VK_KHR_uniform_buffer_standard_layout VK_KHR_variable_pointers "
    "VK_KHR_vulkan_memory_model VK_KHR_workgroup_memory_explicit_layout "
    "VK_KHR_zero_initialize_workgroup_memory VK_EXT_descriptor_indexing "
    "VK_EXT_image_robustness VK_EXT_index_type_uint8 "
    "VK_EXT_inline_uniform_block VK_EXT_primitive_topology_list_restart "
    "VK_EXT_robustness2 VK_EXT_scalar_block_layout "
    "VK_EXT_shader_demote_to_helper_invocation "
    "VK_EXT_shader_replicated_composites VK_EXT_shader_stencil_export "
    "VK_EXT_subgroup_size_control VK_EXT_transform_feedback "
    "VK_GOOGLE_decorate_string VK_GOOGLE_hlsl_functionality1 "
    "VK_GOOGLE_user_type";

static bool isPresent(StringRef name, const ir3::TargetFeatures &gpu) {
  StringRef group = name.split('.').first;
  // The extension also covers inputs and outputs.
  if (name == "VK_KHR_16bit_storage")
    return gpu.storage16Bit || gpu.narrowNumbers;
  if (group == "Storage16BitFeatures")
    return gpu.storage16Bit;
  if (group == "Storage8BitFeatures" || name == "VK_KHR_8bit_storage")
    return gpu.storage8Bit;
  if (name == "SubgroupSupportedOperations.quad")
    return gpu.subgroupQuad;
  if (name == "geometryShader" || name == "tessellationShader")
    return gpu.geometryStages;
  if (name == "shaderStorageImageMultisample")
    return gpu.multisampledStorage;
  if (name == "VK_KHR_multiview" ||
      name == "VK_EXT_shader_viewport_index_layer")
    return gpu.multiview;
  if (name == "VK_KHR_compute_shader_derivatives")
    return gpu.computeDerivatives;
  if (name == "VK_KHR_shader_atomic_int64")
    return gpu.int64Atomics;
  return llvm::is_contained(llvm::split(alwaysPresent, ' '), group);
}

llvm::Error amber::checkRequirements(const Script &script,
                                     const ir3::TargetFeatures &gpu) {
  for (const auto &[name, line] : script.requirements)
    if (!isPresent(name, gpu))
      return script.locate(unsupported(gpu.name + " lacks " + name), line);
  return llvm::Error::success();
}
