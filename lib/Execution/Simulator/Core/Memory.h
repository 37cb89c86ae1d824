//===- Memory.h - Bytes that may be undefined -------------------*- C++ -*-===//

#ifndef IR3_LIB_EXECUTION_SIMULATOR_CORE_MEMORY_H
#define IR3_LIB_EXECUTION_SIMULATOR_CORE_MEMORY_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

#include <cstring>
#include <vector>

namespace ir3::exec::core {

/// Memory that knows which of its bytes hold defined values.
struct TrackedMemory {
  void reset(size_t size) {
    bytes.resize(size);
    isDefined.assign(size, false);
  }

  std::vector<uint8_t> bytes;
  std::vector<uint8_t> isDefined;
};

/// The bytes that one lane addresses.
struct Place {
  uint8_t *data = nullptr;
  /// Fewer than the access needs if it runs past the end of a descriptor.
  uint64_t size = 0;
  /// A flag for each byte, in memory that may hold undefined values.
  uint8_t *isDefined = nullptr;
  /// The script may see what is stored here.
  bool isVisible = true;

  bool holds(unsigned index, unsigned bytes) const {
    return (index + 1) * bytes <= size;
  }
  bool hasValue(unsigned index, unsigned bytes) const {
    return !isDefined ||
           !llvm::is_contained(llvm::ArrayRef(isDefined + index * bytes, bytes),
                               0);
  }
  uint64_t load(unsigned index, unsigned bytes) const {
    uint64_t bits = 0;
    if (holds(index, bytes))
      std::memcpy(&bits, data + index * bytes, bytes);
    return bits;
  }
  void store(unsigned index, unsigned bytes, uint64_t bits,
             bool defined) const {
    if (!holds(index, bytes))
      return;
    std::memcpy(data + index * bytes, &bits, bytes);
    if (isDefined)
      std::fill_n(isDefined + index * bytes, bytes, defined);
  }
};

inline constexpr char unwrittenMemory[] =
    "loads memory that holds no defined value";

} // namespace ir3::exec::core

#endif // IR3_LIB_EXECUTION_SIMULATOR_CORE_MEMORY_H
