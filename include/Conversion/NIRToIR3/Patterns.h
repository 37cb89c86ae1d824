//===- Patterns.h - The patterns that select ir3 for nir --------*- C++ -*-===//
//
// Conversion/Selection/PatternSet.h says how a pattern is written and added.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_CONVERSION_NIRTOIR3_PATTERNS_H
#define IR3_CONVERSION_NIRTOIR3_PATTERNS_H

#include "Conversion/Selection/PatternSet.h"

namespace ir3 {

class Selector;
class SelectionPatterns : public PatternSet<Selector> {};

/// A plugin's patterns join those of `convert-nir-to-ir3`, after the defaults.
inline constexpr ExtensionPoint<SelectionPatterns &> selectionExtensions{
    "convert-nir-to-ir3"};

/// Constants, vectors and arrays in registers.
void populateValuePatterns(SelectionPatterns &patterns);
/// Arithmetic, logic, comparisons and selects.
void populateAluPatterns(SelectionPatterns &patterns);
void populateCastPatterns(SelectionPatterns &patterns);
/// Resources, and the pipeline layout that places them.
void populateDescriptorPatterns(SelectionPatterns &patterns);
/// Buffers and storage images before a6xx, which lie in tables of slots.
void populateSlotAccessPatterns(SelectionPatterns &patterns);
/// Storage, global, workgroup and private memory, and barriers.
void populateMemoryPatterns(SelectionPatterns &patterns);
/// Push constants, uniform buffers and constant tables.
void populateUniformPatterns(SelectionPatterns &patterns);
/// The copies that ir3-promote-uniforms asks for, and the loads within them.
void populateUniformPromotionPatterns(SelectionPatterns &patterns);
/// Textures, storage images and input attachments.
void populateImagePatterns(SelectionPatterns &patterns);
/// The system values of compute and vertex shaders.
void populateSystemValuePatterns(SelectionPatterns &patterns);
/// Vertex attributes, and the outputs that stay in registers.
void populateRegisterIOPatterns(SelectionPatterns &patterns);
/// Varyings, derivatives, discards and the fragment's system values.
void populateFragmentPatterns(SelectionPatterns &patterns);
/// Votes, ballots, shuffles and scans.
void populateSubgroupPatterns(SelectionPatterns &patterns);
/// Tessellation and geometry shaders, and the stages that feed them.
void populatePrimitivePatterns(SelectionPatterns &patterns);

/// All of the above.
void populateNIRToIR3Patterns(SelectionPatterns &patterns);

/// Replaces the functions of `module` by one `ir3.shader`.
mlir::LogicalResult applySelectionPatterns(mlir::ModuleOp module,
                                           const SelectionPatterns &patterns);

} // namespace ir3

#endif // IR3_CONVERSION_NIRTOIR3_PATTERNS_H
