//===- NirLevelOps.h - Adreno's ops that stand among nir --------*- C++ -*-===//
//
// NirLevelOps.td describes them.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_IR3_IR_NIRLEVELOPS_H
#define IR3_DIALECT_IR3_IR_NIRLEVELOPS_H

#include "Dialect/IR3/IR/Ops.h"

#include "Dialect/IR3/IR/NirLevelEnums.h.inc"

#define GET_OP_CLASSES
#include "Dialect/IR3/IR/NirLevelOps.h.inc"

namespace ir3 {

/// Copies to the const file consist of blocks of this size.
inline constexpr uint32_t uniformBlockBytes = 64;
/// The largest uniform buffer: Turnip's maxUniformBufferRange.
inline constexpr uint32_t maxUniformBytes = 65536;

/// The slot that has `index` in the primitive map, if any has.
std::optional<adreno::MemoryOutput> getMappedOutput(uint32_t index);

} // namespace ir3

#endif // IR3_DIALECT_IR3_IR_NIRLEVELOPS_H
