//===- Resources.h - What a dispatch or a draw has bound ------------------===//
//
// Descriptors by set, binding and array element. Mapping hardware descriptor
// slots onto these is the simulator's business.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_EXECUTION_DEVICE_RESOURCES_H
#define IR3_EXECUTION_DEVICE_RESOURCES_H

#include "Execution/Device/Memory.h"
#include "Execution/Device/Sampler.h"
#include "Shader/Layout.h"

namespace ir3::exec {

inline bool isBuffer(DescriptorKind kind) {
  return kind <= DescriptorKind::InlineUniformBlock;
}

inline bool isTexelBuffer(DescriptorKind kind) {
  return kind == DescriptorKind::UniformTexelBuffer ||
         kind == DescriptorKind::StorageTexelBuffer;
}

/// Only the members that the binding's type calls for are set.
struct Descriptor {
  /// With the descriptor's offset and any dynamic offset already applied.
  BufferRange buffer;
  /// Also for texel buffers.
  std::optional<ImageView> image;
  std::optional<Sampler> sampler;
};

struct Binding {
  uint32_t set = 0;
  uint32_t binding = 0;
  DescriptorKind type = DescriptorKind::StorageBuffer;
  std::vector<Descriptor> elements;
};

struct Resources {
  /// Holds every buffer; shaders reach it through buffer device addresses.
  Memory *memory = nullptr;
  /// Sorted by set, then binding.
  std::vector<Binding> bindings;
  /// May be shorter than the block that a shader declares.
  std::vector<uint8_t> pushConstants;
  /// For a shader that leaves its workgroup size to the dispatch; else zeros.
  std::array<uint32_t, 3> workgroupSize = {};
  /// For a kernel with local arguments, where the last one ends. A workgroup
  /// gets this much memory if the shader itself declares less.
  uint32_t workgroupBytes = 0;

  /// Null when nothing is bound there.
  const Binding *find(uint32_t set, uint32_t binding) const;
  const Descriptor *find(uint32_t set, uint32_t binding,
                         uint32_t element) const;

  /// The size to run a shader with that has `declared`, zeros for none. Fails
  /// unless exactly one of the shader and the dispatch gives a size.
  llvm::Expected<std::array<uint32_t, 3>>
  getWorkgroupSize(std::array<uint32_t, 3> declared) const;
};

} // namespace ir3::exec

#endif // IR3_EXECUTION_DEVICE_RESOURCES_H
