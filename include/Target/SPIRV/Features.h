//===- Features.h - What a target accepts of SPIR-V -----------------------===//
//
// Most capabilities are accepted on every GPU or on none. The rest hang on one
// of the few facts in TargetFeatures, which the importer's caller supplies.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_TARGET_SPIRV_FEATURES_H
#define IR3_TARGET_SPIRV_FEATURES_H

#include "Shader/Features.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace ir3::spirv {

using ir3::TargetFeatures;

/// Prints a Markdown table of capabilities and their extensions, with a column
/// for each of `targets`.
void printFeatureTable(llvm::ArrayRef<TargetFeatures> targets,
                       llvm::raw_ostream &os);

} // namespace ir3::spirv

#endif // IR3_TARGET_SPIRV_FEATURES_H
