//===- Features.cpp - The table of capabilities ---------------------------===//
//
// A capability that is not in the table is refused too. Those marked `never`
// are listed so that the refusal and the manual can name them, whatever the age
// of the headers; for the same reason the table holds numbers.
//
//===----------------------------------------------------------------------===//

#include "Target/SPIRV/Features.h"
#include "Grammar.h"

#include "llvm/ADT/STLExtras.h"

#include <variant>

using namespace ir3::spirv;

namespace {
struct Row {
  unsigned capability;
  llvm::StringLiteral name;
  llvm::StringLiteral extension;
  std::variant<bool, bool TargetFeatures::*> support;

  bool isSupported(const TargetFeatures &target) const {
    if (const bool *fixed = std::get_if<bool>(&support))
      return *fixed;
    return target.*std::get<bool TargetFeatures::*>(support);
  }
};
} // namespace

constexpr bool always = true;
constexpr bool never = false;

constexpr Row capabilities[] = {
    {0, "Matrix", "", always},
    {1, "Shader", "", always},
    {2, "Geometry", "", always},
    {3, "Tessellation", "", always},
    {9, "Float16", "", &TargetFeatures::narrowNumbers},
    {10, "Float64", "", &TargetFeatures::float64},
    {11, "Int64", "", always},
    {12, "Int64Atomics", "", &TargetFeatures::int64Atomics},
    {22, "Int16", "", &TargetFeatures::narrowNumbers},
    {23, "TessellationPointSize", "", &TargetFeatures::geometryStages},
    {24, "GeometryPointSize", "", &TargetFeatures::geometryStages},
    {25, "ImageGatherExtended", "", always},
    {27, "StorageImageMultisample", "", &TargetFeatures::multisampledStorage},
    {28, "UniformBufferArrayDynamicIndexing", "", always},
    {29, "SampledImageArrayDynamicIndexing", "", always},
    {30, "StorageBufferArrayDynamicIndexing", "", always},
    {31, "StorageImageArrayDynamicIndexing", "", always},
    {32, "ClipDistance", "", &TargetFeatures::clipDistances},
    {33, "CullDistance", "", &TargetFeatures::cullDistances},
    {34, "ImageCubeArray", "", &TargetFeatures::cubeArrays},
    {35, "SampleRateShading", "", &TargetFeatures::sampleShading},
    {39, "Int8", "", &TargetFeatures::narrowNumbers},
    {40, "InputAttachment", "", &TargetFeatures::inputAttachments},
    {41, "SparseResidency", "", &TargetFeatures::sparseResidency},
    {42, "MinLod", "", never},
    {43, "Sampled1D", "", always},
    {44, "Image1D", "", always},
    {45, "SampledCubeArray", "", &TargetFeatures::cubeArrays},
    {46, "SampledBuffer", "", always},
    {47, "ImageBuffer", "", always},
    {48, "ImageMSArray", "", &TargetFeatures::multisampledStorage},
    {49, "StorageImageExtendedFormats", "", always},
    {50, "ImageQuery", "", always},
    {51, "DerivativeControl", "", always},
    {52, "InterpolationFunction", "", &TargetFeatures::sampleShading},
    {53, "TransformFeedback", "", &TargetFeatures::transformFeedback},
    {54, "GeometryStreams", "", &TargetFeatures::geometryStages},
    {55, "StorageImageReadWithoutFormat", "", always},
    {56, "StorageImageWriteWithoutFormat", "", always},
    {57, "MultiViewport", "", always},
    {61, "GroupNonUniform", "", &TargetFeatures::subgroups},
    {62, "GroupNonUniformVote", "", &TargetFeatures::subgroups},
    {63, "GroupNonUniformArithmetic", "", &TargetFeatures::subgroups},
    {64, "GroupNonUniformBallot", "", &TargetFeatures::subgroups},
    {65, "GroupNonUniformShuffle", "", &TargetFeatures::subgroups},
    {66, "GroupNonUniformShuffleRelative", "", &TargetFeatures::subgroups},
    {67, "GroupNonUniformClustered", "", &TargetFeatures::subgroups},
    {68, "GroupNonUniformQuad", "", &TargetFeatures::subgroupQuad},
    {69, "ShaderLayer", "", &TargetFeatures::multiview},
    {70, "ShaderViewportIndex", "", &TargetFeatures::multiview},
    {71, "UniformDecoration", "", always},
    {4166, "TileImageColorReadAccessEXT", "SPV_EXT_shader_tile_image", never},
    {4212, "Float8EXT", "SPV_EXT_float8", never},
    {4422, "FragmentShadingRateKHR", "SPV_KHR_fragment_shading_rate", never},
    {4423, "SubgroupBallotKHR", "SPV_KHR_shader_ballot",
     &TargetFeatures::subgroups},
    {4427, "DrawParameters", "SPV_KHR_shader_draw_parameters", always},
    {4428, "WorkgroupMemoryExplicitLayoutKHR",
     "SPV_KHR_workgroup_memory_explicit_layout", always},
    {4429, "WorkgroupMemoryExplicitLayout8BitAccessKHR",
     "SPV_KHR_workgroup_memory_explicit_layout",
     &TargetFeatures::narrowNumbers},
    {4430, "WorkgroupMemoryExplicitLayout16BitAccessKHR",
     "SPV_KHR_workgroup_memory_explicit_layout",
     &TargetFeatures::narrowNumbers},
    {4431, "SubgroupVoteKHR", "SPV_KHR_subgroup_vote",
     &TargetFeatures::subgroups},
    {4433, "StorageBuffer16BitAccess", "SPV_KHR_16bit_storage",
     &TargetFeatures::storage16Bit},
    {4434, "UniformAndStorageBuffer16BitAccess", "SPV_KHR_16bit_storage",
     &TargetFeatures::storage16Bit},
    {4435, "StoragePushConstant16", "SPV_KHR_16bit_storage",
     &TargetFeatures::storage16Bit},
    {4436, "StorageInputOutput16", "SPV_KHR_16bit_storage",
     &TargetFeatures::narrowNumbers},
    {4437, "DeviceGroup", "SPV_KHR_device_group", always},
    {4439, "MultiView", "SPV_KHR_multiview", &TargetFeatures::multiview},
    {4441, "VariablePointersStorageBuffer", "SPV_KHR_variable_pointers",
     always},
    {4442, "VariablePointers", "SPV_KHR_variable_pointers", always},
    {4447, "SampleMaskPostDepthCoverage", "SPV_KHR_post_depth_coverage",
     always},
    {4448, "StorageBuffer8BitAccess", "SPV_KHR_8bit_storage",
     &TargetFeatures::storage8Bit},
    {4449, "UniformAndStorageBuffer8BitAccess", "SPV_KHR_8bit_storage",
     &TargetFeatures::storage8Bit},
    {4450, "StoragePushConstant8", "SPV_KHR_8bit_storage",
     &TargetFeatures::storage8Bit},
    {4464, "DenormPreserve", "SPV_KHR_float_controls",
     &TargetFeatures::preserveDenormals},
    {4465, "DenormFlushToZero", "SPV_KHR_float_controls", always},
    {4466, "SignedZeroInfNanPreserve", "SPV_KHR_float_controls", always},
    {4467, "RoundingModeRTE", "SPV_KHR_float_controls", always},
    {4468, "RoundingModeRTZ", "SPV_KHR_float_controls",
     &TargetFeatures::roundTowardZero},
    {4472, "RayQueryKHR", "SPV_KHR_ray_query", never},
    {4473, "UntypedPointersKHR", "SPV_KHR_untyped_pointers", never},
    {4479, "RayTracingKHR", "SPV_KHR_ray_tracing", never},
    {4484, "TextureSampleWeightedQCOM", "SPV_QCOM_image_processing", never},
    {4485, "TextureBoxFilterQCOM", "SPV_QCOM_image_processing", never},
    {4486, "TextureBlockMatchQCOM", "SPV_QCOM_image_processing", never},
    {4495, "TileShadingQCOM", "SPV_QCOM_tile_shading", never},
    {5013, "StencilExportEXT", "SPV_EXT_shader_stencil_export", always},
    {5016, "Int64ImageEXT", "SPV_EXT_shader_image_int64", never},
    {5055, "ShaderClockKHR", "SPV_KHR_shader_clock", never},
    {5087, "QuadControlKHR", "SPV_KHR_quad_control", never},
    {5116, "BFloat16TypeKHR", "SPV_KHR_bfloat16", never},
    {5128, "DescriptorHeapEXT", "SPV_EXT_descriptor_heap", never},
    {5254, "ShaderViewportIndexLayerEXT", "SPV_EXT_shader_viewport_index_layer",
     &TargetFeatures::multiview},
    {5265, "FragmentFullyCoveredEXT", "SPV_EXT_fragment_fully_covered", never},
    {5283, "MeshShadingEXT", "SPV_EXT_mesh_shader", never},
    {5284, "FragmentBarycentricKHR", "SPV_KHR_fragment_shader_barycentric",
     never},
    {5288, "ComputeDerivativeGroupQuadsKHR",
     "SPV_KHR_compute_shader_derivatives", &TargetFeatures::computeDerivatives},
    {5291, "FragmentDensityEXT", "SPV_EXT_fragment_invocation_density", always},
    {5301, "ShaderNonUniform", "", &TargetFeatures::descriptorIndexing},
    {5302, "RuntimeDescriptorArray", "", &TargetFeatures::descriptorIndexing},
    {5303, "InputAttachmentArrayDynamicIndexing", "",
     &TargetFeatures::inputAttachments},
    {5304, "UniformTexelBufferArrayDynamicIndexing", "", always},
    {5305, "StorageTexelBufferArrayDynamicIndexing", "", always},
    {5306, "UniformBufferArrayNonUniformIndexing", "",
     &TargetFeatures::descriptorIndexing},
    {5307, "SampledImageArrayNonUniformIndexing", "",
     &TargetFeatures::descriptorIndexing},
    {5308, "StorageBufferArrayNonUniformIndexing", "",
     &TargetFeatures::descriptorIndexing},
    {5309, "StorageImageArrayNonUniformIndexing", "",
     &TargetFeatures::descriptorIndexing},
    {5310, "InputAttachmentArrayNonUniformIndexing", "",
     &TargetFeatures::descriptorIndexing},
    {5311, "UniformTexelBufferArrayNonUniformIndexing", "",
     &TargetFeatures::descriptorIndexing},
    {5312, "StorageTexelBufferArrayNonUniformIndexing", "",
     &TargetFeatures::descriptorIndexing},
    {5336, "RayTracingPositionFetchKHR", "SPV_KHR_ray_tracing_position_fetch",
     never},
    {5345, "VulkanMemoryModel", "", always},
    {5346, "VulkanMemoryModelDeviceScope", "", always},
    {5347, "PhysicalStorageBufferAddresses", "SPV_KHR_physical_storage_buffer",
     &TargetFeatures::deviceAddresses},
    {5350, "ComputeDerivativeGroupLinearKHR",
     "SPV_KHR_compute_shader_derivatives", &TargetFeatures::computeDerivatives},
    {5363, "FragmentShaderSampleInterlockEXT",
     "SPV_EXT_fragment_shader_interlock", never},
    {5378, "FragmentShaderPixelInterlockEXT",
     "SPV_EXT_fragment_shader_interlock", never},
    {5379, "DemoteToHelperInvocation", "", &TargetFeatures::demote},
    {5391, "RayQueryPositionFetchKHR", "SPV_KHR_ray_tracing_position_fetch",
     never},
    {5394, "CooperativeVectorNV", "SPV_NV_cooperative_vector", never},
    {5612, "AtomicFloat32MinMaxEXT", "SPV_EXT_shader_atomic_float_min_max",
     never},
    {5629, "ExpectAssumeKHR", "SPV_KHR_expect_assume", always},
    {6016, "DotProductInputAll", "", always},
    {6017, "DotProductInput4x8Bit", "", always},
    {6018, "DotProductInput4x8BitPacked", "", always},
    {6019, "DotProduct", "", always},
    {6022, "CooperativeMatrixKHR", "SPV_KHR_cooperative_matrix", never},
    {6024, "ReplicatedCompositesEXT", "SPV_EXT_replicated_composites", always},
    {6026, "GroupNonUniformRotateKHR", "SPV_KHR_subgroup_rotate",
     &TargetFeatures::subgroups},
    {6029, "FloatControls2", "SPV_KHR_float_controls2", always},
    {6030, "FMAKHR", "SPV_KHR_fma", always},
    {6033, "AtomicFloat32AddEXT", "SPV_EXT_shader_atomic_float_add", never},
};

/// Extensions that add no capability, and that every target accepts.
constexpr llvm::StringLiteral plainExtensions[] = {
    "SPV_GOOGLE_decorate_string",
    "SPV_GOOGLE_hlsl_functionality1",
    "SPV_GOOGLE_user_type",
    "SPV_KHR_maximal_reconvergence",
    "SPV_KHR_no_integer_wrap_decoration",
    "SPV_KHR_non_semantic_info",
    "SPV_KHR_relaxed_extended_instruction",
    "SPV_KHR_storage_buffer_storage_class",
    "SPV_KHR_subgroup_uniform_control_flow",
    "SPV_KHR_terminate_invocation",
};

static const Row *findRow(Capability capability) {
  const Row *row = llvm::find_if(capabilities, [&](const Row &row) {
    return row.capability == unsigned(capability);
  });
  return row == std::end(capabilities) ? nullptr : row;
}

bool ir3::spirv::isSupported(Capability capability,
                             const TargetFeatures &target) {
  const Row *row = findRow(capability);
  return row && row->isSupported(target);
}

std::string ir3::spirv::describeRefusal(llvm::ArrayRef<Capability> missing,
                                        const TargetFeatures &target) {
  std::string names;
  for (Capability capability : missing) {
    const Row *row = findRow(capability);
    names += names.empty() ? "" : ", ";
    names += row ? row->name.str() : getName(capability);
    if (row && !row->extension.empty())
      names += (" (" + row->extension + ")").str();
  }
  return (missing.size() == 1 ? "unsupported capability "
                              : "unsupported capabilities ") +
         names + " on " + target.name;
}

void ir3::spirv::printFeatureTable(llvm::ArrayRef<TargetFeatures> targets,
                                   llvm::raw_ostream &os) {
  // GPUs that accept the same capabilities share a column.
  std::vector<TargetFeatures> columns;
  for (const TargetFeatures &target : targets) {
    auto alike = llvm::find_if(columns, [&](const TargetFeatures &column) {
      return llvm::all_of(capabilities, [&](const Row &row) {
        return row.isSupported(column) == row.isSupported(target);
      });
    });
    if (alike == columns.end())
      columns.push_back(target);
    else
      alike->name += ", " + target.name;
  }

  os << "| Capability | Extension |";
  for (const TargetFeatures &target : columns)
    os << ' ' << target.name << " |";
  os << "\n|";
  for (size_t column = 0; column < columns.size() + 2; ++column)
    os << "---|";
  os << '\n';

  auto printRow = [&](const Row &row) {
    os << "| " << row.name << " | " << row.extension << " |";
    for (const TargetFeatures &target : columns)
      os << (row.isSupported(target) ? " yes |" : " no |");
    os << '\n';
  };
  llvm::for_each(capabilities, printRow);
  for (llvm::StringLiteral extension : plainExtensions)
    printRow({0, "", extension, always});
}
