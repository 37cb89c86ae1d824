//===- Uniforms.h - What takes room in the const file first -----*- C++ -*-===//
//
// What ir3-promote-uniforms and the patterns for uniforms must agree on.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_CONVERSION_NIRTOIR3_UNIFORMS_H
#define IR3_LIB_CONVERSION_NIRTOIR3_UNIFORMS_H

#include "Access.h"
#include "Dialect/IR3/IR/NirLevelOps.h"

namespace ir3 {

/// Gives the push constants and the inline uniform blocks their places in
/// `info`. `readsPushConstants` is called only if its answer matters.
llvm::Error placeDriverUniforms(adreno::ProgramInfo &info,
                                const nir::ShaderInfo &shader,
                                const Target &target,
                                llvm::function_ref<bool()> readsPushConstants);

/// The bytes that a load of a uniform buffer or constant table may read.
struct UniformRead {
  /// Null for a table.
  const adreno::DescriptorBinding *binding = nullptr;
  uint32_t element = 0, firstByte = 0, bytes = 0;

  uint32_t getSlot() const {
    return binding->slot + element * binding->slotsPerElement;
  }
};

/// What `load` reads, if a copy in the const file would serve it as well.
std::optional<UniformRead> getUniformRead(nir::LoadOp load,
                                          const adreno::ProgramInfo &info,
                                          const TargetOptions &options);

} // namespace ir3

#endif // IR3_LIB_CONVERSION_NIRTOIR3_UNIFORMS_H
