//===- SubgroupSize.h - The subgroup size that a shader sees ----*- C++ -*-===//
//
// A shader may be told a size that is twice its wave's. Its subgroups are then
// never more than half full, which Vulkan allows.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_CONVERSION_NIRTOIR3_SUBGROUPSIZE_H
#define IR3_CONVERSION_NIRTOIR3_SUBGROUPSIZE_H

#include "Dialect/IR3/Target/Attribute.h"
#include "Dialect/NIR/IR/ShaderInfo.h"

namespace ir3 {

/// The value of `SubgroupSize`, or 0 if it is the size of the wave and that
/// depends on the registers that the shader will turn out to need.
inline unsigned getSubgroupSize(const nir::ShaderInfo &shader,
                                const Target &target) {
  if (shader.subgroupSize)
    return shader.subgroupSize;
  if (target.options.subgroupSize)
    return target.options.subgroupSize;
  if (shader.fixedSubgroupSize)
    return deviceSubgroupSize(target.gpu);
  bool mayDouble = target.gpu.supportsDoubleThreadSize &&
                   (shader.stage == nir::Stage::Compute ||
                    shader.stage == nir::Stage::Fragment);
  return mayDouble ? 0 : target.gpu.threadSizeBase;
}

/// The size that the shader's waves must have, or 0 for any. A workgroup that
/// needs several waves counts on their being as large as it is told.
inline unsigned getRequiredWaveSize(const nir::ShaderInfo &shader,
                                    const Target &target) {
  if (target.options.subgroupSize)
    return target.options.subgroupSize;
  auto [x, y, z] = shader.workgroupSize;
  bool spansWaves = shader.stage == nir::Stage::Compute &&
                    (!x || uint64_t(x) * y * z > target.gpu.threadSizeBase);
  return shader.subgroupSize || (shader.fixedSubgroupSize && spansWaves)
             ? getSubgroupSize(shader, target)
             : 0;
}

} // namespace ir3

#endif // IR3_CONVERSION_NIRTOIR3_SUBGROUPSIZE_H
