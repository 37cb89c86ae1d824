//===- Layout.h - The descriptors of a pipeline -----------------*- C++ -*-===//

#ifndef IR3_SHADER_LAYOUT_H
#define IR3_SHADER_LAYOUT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <vector>

namespace ir3 {

enum class DescriptorKind : uint8_t {
  UniformBuffer,
  StorageBuffer,
  DynamicUniformBuffer,
  DynamicStorageBuffer,
  InlineUniformBlock,
  Sampler,
  SampledImage,
  CombinedImageSampler,
  StorageImage,
  UniformTexelBuffer,
  StorageTexelBuffer,
  InputAttachment,
};

/// What JSON calls each kind, in order.
llvm::ArrayRef<llvm::StringLiteral> getNames(DescriptorKind);
/// Such as "uniform-buffer".
llvm::StringRef getName(DescriptorKind kind);
llvm::Expected<DescriptorKind> parseDescriptorKind(llvm::StringRef name);

struct LayoutBinding {
  uint32_t set = 0;
  uint32_t binding = 0;
  DescriptorKind kind = DescriptorKind::UniformBuffer;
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

/// Reads the JSON form that docs/tools.md describes. `name` starts each error.
llvm::Expected<PipelineLayout> parsePipelineLayout(llvm::StringRef json,
                                                   llvm::StringRef name);

/// In order of set and binding.
std::vector<LayoutBinding> sortBindings(std::vector<LayoutBinding> bindings);

} // namespace ir3

#endif // IR3_SHADER_LAYOUT_H
