//===- Memory.cpp - The device's address space ----------------------------===//

#include "Execution/Device/Memory.h"

#include "llvm/ADT/STLExtras.h"

using namespace ir3::exec;

/// An address's bits from this one up number its allocation.
constexpr unsigned regionShift = 34;
constexpr uint64_t offsetInRegion = (uint64_t(1) << 32) - 256;

static uint64_t getBaseAddress(uint64_t index) {
  return ((index + 1) << regionShift) + offsetInRegion;
}

BufferRange Memory::allocate(uint64_t size) {
  assert(size <= uint64_t(1) << 32 && "the allocation overflows its region");
  allocations.emplace_back(size);
  return {getBaseAddress(allocations.size() - 1), allocations.back()};
}

uint8_t *Memory::at(uint64_t address, uint64_t size) {
  uint64_t index = (address >> regionShift) - 1;
  if (index >= allocations.size())
    return nullptr;
  BufferRange range{getBaseAddress(index), allocations[index]};
  return range.at(address - range.address, size);
}

void Memory::restore(const Memory &copy) {
  // In place, since ranges point into the allocations.
  for (auto [bytes, old] : llvm::zip(allocations, copy.allocations))
    llvm::copy(old, bytes.begin());
}
