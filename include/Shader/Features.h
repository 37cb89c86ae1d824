//===- Features.h - What a GPU offers to shaders ----------------*- C++ -*-===//

#ifndef IR3_SHADER_FEATURES_H
#define IR3_SHADER_FEATURES_H

#include <string>

namespace ir3 {

/// The defaults accept almost all that the importer can express.
struct TargetFeatures {
  /// Names the GPU in messages.
  std::string name = "this target";
  /// 8-bit and 16-bit values in buffers and push constants.
  bool storage8Bit = true;
  bool storage16Bit = true;
  bool subgroupQuad = true;
  bool computeDerivatives = true;
  bool float64 = true;
  bool int64Atomics = true;
  /// The DenormPreserve and RoundingModeRTZ execution modes.
  bool preserveDenormals = true;
  bool roundTowardZero = true;
  /// Tessellation and geometry shaders.
  bool geometryStages = true;
  /// Views, and layer and viewport outputs outside a geometry shader.
  bool multiview = true;
  /// Arithmetic, inputs and outputs of 8 and 16 bits.
  bool narrowNumbers = true;
  bool subgroups = true;
  bool demote = true;
  bool deviceAddresses = true;
  /// Arrays of descriptors that have no size, or an index for each lane.
  bool descriptorIndexing = true;
  bool inputAttachments = true;
  /// Shading for each sample, and interpolation at a chosen place.
  bool sampleShading = true;
  bool clipDistances = true;
  bool cullDistances = true;
  bool transformFeedback = true;
  bool cubeArrays = true;
  /// These two must be asked for. Sparse residency is offered only in that no
  /// image is sparse, so that every texel is resident.
  bool multisampledStorage = false;
  bool sparseResidency = false;
  /// The sizes that a stage may require are the powers of two between these.
  unsigned minSubgroupSize = 64;
  unsigned maxSubgroupSize = 64;
  /// What a reflected layout gives to an array of descriptors that is sized at
  /// run time, when another binding follows it.
  unsigned unsizedArrayLength = 256;
  /// How this differs from the GPU as it is sold, in any fixed spelling.
  std::string changes;

  bool operator==(const TargetFeatures &) const = default;
};

} // namespace ir3

#endif // IR3_SHADER_FEATURES_H
