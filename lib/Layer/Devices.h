//===- Devices.h - The drivers and chips that the layer knows ---*- C++ -*-===//

#ifndef IR3_LIB_LAYER_DEVICES_H
#define IR3_LIB_LAYER_DEVICES_H

#include "llvm/Support/Error.h"
#include "llvm/Support/VersionTuple.h"

namespace ir3::layer {

constexpr llvm::VersionTuple firstMesa(24, 3, 0);

/// An error says why nothing can be replaced on this Mesa, or on this chip.
llvm::Error checkMesa(llvm::VersionTuple mesa);
llvm::Expected<std::string> findTurnipGPU(uint64_t chip);

/// Whether the layer has been run on that release, whatever its last number.
bool isTested(llvm::VersionTuple mesa);

} // namespace ir3::layer

#endif // IR3_LIB_LAYER_DEVICES_H
