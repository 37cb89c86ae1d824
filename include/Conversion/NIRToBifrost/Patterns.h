//===- Patterns.h - The patterns that select bifrost for nir ----*- C++ -*-===//
//
// Conversion/Selection/PatternSet.h says how a pattern is written and added.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_CONVERSION_NIRTOBIFROST_PATTERNS_H
#define IR3_CONVERSION_NIRTOBIFROST_PATTERNS_H

#include "Conversion/Selection/PatternSet.h"

namespace ir3::bifrost {

class Selector;
class SelectionPatterns : public PatternSet<Selector> {};

/// A plugin's patterns join those of `convert-nir-to-bifrost`, after the
/// defaults.
inline constexpr ExtensionPoint<SelectionPatterns &> selectionExtensions{
    "convert-nir-to-bifrost"};

/// Constants, vectors and arrays in registers.
void populateValuePatterns(SelectionPatterns &patterns);
/// Integer arithmetic, logic, comparisons and selects.
void populateIntegerPatterns(SelectionPatterns &patterns);
void populateFloatPatterns(SelectionPatterns &patterns);
/// Reciprocals, roots, exponentials, logarithms and sines.
void populateFunctionPatterns(SelectionPatterns &patterns);
void populateCastPatterns(SelectionPatterns &patterns);
/// Resources, and the sizes of buffers.
void populateDescriptorPatterns(SelectionPatterns &patterns);
/// Storage, global, workgroup and private memory, and barriers.
void populateMemoryPatterns(SelectionPatterns &patterns);
/// Push constants, uniform buffers and constant tables.
void populateUniformPatterns(SelectionPatterns &patterns);
/// The system values of compute shaders.
void populateComputePatterns(SelectionPatterns &patterns);
/// Votes, ballots, shuffles and scans.
void populateSubgroupPatterns(SelectionPatterns &patterns);
/// The inputs, ids and outputs of vertex shaders.
void populateVertexPatterns(SelectionPatterns &patterns);
/// The inputs of fragment shaders.
void populateVaryingPatterns(SelectionPatterns &patterns);
/// Their system values, derivatives and discards.
void populateFragmentPatterns(SelectionPatterns &patterns);
/// Their outputs.
void populateBlendPatterns(SelectionPatterns &patterns);
/// Samples, fetches and input attachments. Requires the varying patterns.
void populateTexturePatterns(SelectionPatterns &patterns);
/// The sizes of textures and images.
void populateQueryPatterns(SelectionPatterns &patterns);
/// Storage images.
void populateImagePatterns(SelectionPatterns &patterns);

/// All of the above, and control flow.
void populateNIRToBifrostPatterns(SelectionPatterns &patterns);

/// Replaces the functions of `module` by one `bifrost.shader`.
mlir::LogicalResult applySelectionPatterns(mlir::ModuleOp module,
                                           const SelectionPatterns &patterns);

} // namespace ir3::bifrost

#endif // IR3_CONVERSION_NIRTOBIFROST_PATTERNS_H
