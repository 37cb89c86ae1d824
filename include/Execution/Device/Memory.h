//===- Memory.h - The device's address space ------------------------------===//
//
// Allocations lie far apart, so a stray pointer faults instead of reaching a
// neighbour. Each also starts just below a multiple of 2^32, so code that
// drops the carry out of an address's low word faults too.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_EXECUTION_DEVICE_MEMORY_H
#define IR3_EXECUTION_DEVICE_MEMORY_H

#include "llvm/ADT/ArrayRef.h"

#include <cstdint>
#include <vector>

namespace ir3::exec {

/// Bytes of device memory, and the address of the first.
struct BufferRange {
  uint64_t address = 0;
  llvm::MutableArrayRef<uint8_t> bytes;

  /// The `size` bytes at `offset`, or null unless all of them are in range.
  uint8_t *at(uint64_t offset, uint64_t size) const {
    if (offset > bytes.size() || size > bytes.size() - offset)
      return nullptr;
    return bytes.data() + offset;
  }

  BufferRange slice(uint64_t offset, uint64_t size) const {
    return {address + offset, bytes.slice(offset, size)};
  }
};

class Memory {
public:
  /// Zeroed bytes, aligned to 256, that last as long as this object.
  BufferRange allocate(uint64_t size);

  /// The `size` bytes at `address`, or null unless one allocation holds all.
  uint8_t *at(uint64_t address, uint64_t size);

  /// Takes back the contents that `copy` has, which was made of this object.
  void restore(const Memory &copy);

private:
  std::vector<std::vector<uint8_t>> allocations;
};

} // namespace ir3::exec

#endif // IR3_EXECUTION_DEVICE_MEMORY_H
