//===- ValueMap.h - A map for the values of a whole shader ------*- C++ -*-===//
//
// MLIR's hash scatters values, so in a large shader each lookup misses the
// cache. Ops that are made together lie together and are mostly looked up
// together, and this hash keeps them together in the table.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_SUPPORT_VALUEMAP_H
#define IR3_SUPPORT_VALUEMAP_H

#include "mlir/IR/Value.h"
#include "llvm/ADT/DenseMap.h"

namespace ir3 {

struct ValueByAddress : llvm::DenseMapInfo<mlir::Value> {
  static unsigned getHashValue(mlir::Value value) {
    auto address = reinterpret_cast<uintptr_t>(value.getAsOpaquePointer());
    // Each page goes somewhere of its own, so that no two regions pile up.
    return (address >> 12) * 0x9E3779B1 + (address >> 5);
  }
};

template <typename T>
using ValueMap = llvm::DenseMap<mlir::Value, T, ValueByAddress>;

} // namespace ir3

#endif // IR3_SUPPORT_VALUEMAP_H
