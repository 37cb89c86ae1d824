//===- Features.h - What a target accepts of SPIR-V -----------------------===//
//
// Most capabilities are accepted on every GPU or on none. The rest hang on one
// of the few facts below, which the importer's caller supplies.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_TARGET_SPIRV_FEATURES_H
#define IR3_TARGET_SPIRV_FEATURES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

#include <string>

namespace ir3::spirv {

/// The GPU that a module is imported for. The defaults accept all that the
/// importer can express.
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
};

/// Prints a Markdown table of capabilities and their extensions, with a column
/// for each of `targets`.
void printFeatureTable(llvm::ArrayRef<TargetFeatures> targets,
                       llvm::raw_ostream &os);

} // namespace ir3::spirv

#endif // IR3_TARGET_SPIRV_FEATURES_H
