//===- Passes.h - From nir to Mali instructions -----------------*- C++ -*-===//

#ifndef IR3_CONVERSION_NIRTOBIFROST_PASSES_H
#define IR3_CONVERSION_NIRTOBIFROST_PASSES_H

#include "Dialect/Bifrost/IR/Dialect.h"
#include "Dialect/NIR/IR/Dialect.h"
#include "ISA/Bifrost/GPU.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace ir3::bifrost {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Conversion/NIRToBifrost/Passes.h.inc"

/// The lanes that can read each other, which without the full CLPER are four
/// even in a larger warp.
constexpr unsigned getSubgroupSize(const GPU &gpu) {
  return gpu.hasFullClper ? gpu.warpSize : 4;
}

/// Along one axis: PanVK's maxComputeWorkGroupCount.
inline constexpr uint32_t maxWorkgroupCount = 65535;

} // namespace ir3::bifrost

#endif // IR3_CONVERSION_NIRTOBIFROST_PASSES_H
