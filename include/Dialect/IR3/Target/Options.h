//===- Options.h - What a shader is compiled for ----------------*- C++ -*-===//
//
// The GPU, the habits of its driver and the pipeline around the shader, as one
// plain value. Passes get it from the IR: see Attribute.h.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_IR3_TARGET_OPTIONS_H
#define IR3_DIALECT_IR3_TARGET_OPTIONS_H

#include "ISA/ProgramInfo.h"

#include <optional>
#include <string>
#include <vector>

namespace ir3 {

struct LayoutBinding {
  uint32_t set = 0;
  uint32_t binding = 0;
  adreno::DescriptorKind kind = adreno::DescriptorKind::UniformBuffer;
  /// Array elements, or the bytes of an inline uniform block. 0 is an array
  /// whose length is known only at run time.
  uint32_t count = 1;
  /// Its descriptors may be unwritten in a draw that does not reach them.
  bool partiallyBound = false;

  bool operator==(const LayoutBinding &) const = default;
};

struct PipelineLayout {
  std::vector<LayoutBinding> bindings;
  uint32_t pushConstantBytes = 0;

  bool operator==(const PipelineLayout &) const = default;
};

struct TargetOptions {
  std::string gpu = "a750";
  /// Changes to the GPU's row, such as "-shfl,-preamble".
  std::string features;
  /// Without one, the layout is reflected from the shader.
  std::optional<PipelineLayout> layout;
  /// For a tessellation stage that does not declare the domain itself.
  adreno::TessDomain tessDomain = adreno::TessDomain::None;

#define IR3_FLAG(member, initial, name, summary) bool member = initial;
#define IR3_NUMBER(member, initial, lowest, highest, name, summary)            \
  int32_t member = initial;
#include "Dialect/IR3/Target/Options.def"

  bool operator==(const TargetOptions &) const = default;
};

/// Turns off what the GPU has, but the program that drives it does not set up.
inline void applyDriverLimits(const TargetOptions &options, adreno::GPU &gpu) {
  if (!options.computerator)
    return;
  gpu.hasIsamSsbo = gpu.hasIsamV = gpu.hasDescriptorPrefetch = false;
  gpu.hasComputeQuads = false;
  gpu.storage16Bit = gpu.storage8Bit = gpu.has64BitSsboAtomics = false;
  gpu.loadShaderConstsViaPreamble = gpu.loadInlineUniformsViaPreamble = false;
}

} // namespace ir3

#endif // IR3_DIALECT_IR3_TARGET_OPTIONS_H
