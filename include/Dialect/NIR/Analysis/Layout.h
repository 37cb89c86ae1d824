//===- Layout.h - A shader's bindings and its pipeline's --------*- C++ -*-===//
//
// A shader knows only how it uses a binding, which is its ResourceKind. Whether
// a buffer is dynamic or inline shows in the layout's DescriptorKind alone.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_ANALYSIS_LAYOUT_H
#define IR3_DIALECT_NIR_ANALYSIS_LAYOUT_H

#include "Dialect/NIR/IR/Ops.h"
#include "Dialect/NIR/IR/ShaderInfo.h"
#include "Shader/Layout.h"

namespace nir {

/// The layout that has exactly what the shader declares. An array of unknown
/// length gets `unsizedArrayLength` elements if another binding follows it.
ir3::PipelineLayout reflectLayout(const ShaderInfo &shader,
                                  uint32_t unsizedArrayLength);

/// Whether a binding of this kind holds a descriptor that serves as `use`.
bool provides(ir3::DescriptorKind kind, ResourceKind use);

/// Fails unless `binding`, the layout's entry for `use` or null, can serve it.
llvm::Error checkBinding(ResourceOp use, const ShaderInfo &shader,
                         const ir3::LayoutBinding *binding);

/// Fails if `load` reads push constants at a fixed place past those of
/// `layout`.
llvm::Error checkPushConstants(LoadOp load, const ir3::PipelineLayout &layout);

/// The channels that a store to an image of this format must supply.
unsigned getNumChannels(ImageFormat format);

} // namespace nir

#endif // IR3_DIALECT_NIR_ANALYSIS_LAYOUT_H
