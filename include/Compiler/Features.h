//===- Features.h - What each GPU accepts of SPIR-V -------------*- C++ -*-===//

#ifndef IR3_COMPILER_FEATURES_H
#define IR3_COMPILER_FEATURES_H

#include "ISA/GPU.h"
#include "Target/SPIRV/Features.h"

namespace ir3 {

inline spirv::TargetFeatures getSPIRVFeatures(const adreno::GPU &gpu) {
  return {.name = gpu.name.str(),
          .storage8Bit = gpu.storage8Bit,
          .storage16Bit = gpu.storage16Bit,
          .subgroupQuad = gpu.hasGetFiberId,
          .float64 = false,
          .int64Atomics = gpu.has64BitSsboAtomics,
          .preserveDenormals = false,
          .roundTowardZero = false};
}

} // namespace ir3

#endif // IR3_COMPILER_FEATURES_H
