//===- StageState.h - What the warps of one stage share ---------*- C++ -*-===//
//
// The driver's part in a draw or dispatch: it fills its block of values, the
// descriptor sets and the uniform words, as the ABI record says.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_EXECUTION_SIMULATOR_BIFROST_STAGESTATE_H
#define IR3_LIB_EXECUTION_SIMULATOR_BIFROST_STAGESTATE_H

#include "../Core/Memory.h"
#include "../Core/Wave.h"
#include "Shader.h"

#include <map>

namespace ir3::exec::mali {

/// An address that is not in the device's buffers. Its top byte is its region.
struct Address {
  enum Region : uint8_t {
    /// `index` is one of the `StageState::DriverMemory`.
    Driver = 0x71,
    Workgroup,
    Private,
    /// `index` is into the table of images.
    Image,
    /// What a texel out of range has for an address.
    Nowhere,
    /// `index` is into the varyings, and `offset` is the lane.
    Varying,
    Position,
  };

  Region region;
  uint32_t index = 0;
  uint64_t offset = 0;

  static Address decode(uint64_t bits) {
    return {Region(bits >> 56), uint32_t(bits >> 34) & 0x3fffff,
            (bits & 0x3ffffffff) - bias};
  }
  uint64_t encode() const {
    return uint64_t(region) << 56 | uint64_t(index) << 34 | (offset + bias);
  }

private:
  /// As in the device's buffers, a lost carry out of the low word faults.
  static constexpr uint64_t bias = 0x100000000 - 64;
};

/// The device's slot for a varying; nothing if it has none.
std::optional<unsigned> getVertexSlot(const VaryingSlot &slot);

class StageState {
public:
  enum DriverMemory : uint8_t { SamplePositions, DynamicBuffers, FirstSet };

  StageState(const Shader &shader, const Resources &resources);

  /// Writes to the driver block. `pushUniforms` must follow.
  void setWords(unsigned offset, llvm::ArrayRef<uint32_t> words);
  void setSamples(unsigned samples);
  void pushUniforms();
  /// Whether the shader can see the word at `offset` of the driver block.
  bool readsDriverWord(unsigned offset) const;

  /// Empty if nothing is bound.
  Place findBuffer(const ResourceRef &resource);
  Place findDriverMemory(unsigned index);
  /// Null if the table or the application has nothing there.
  const Descriptor *findDescriptor(const ResourceTable &table,
                                   uint32_t index) const;

  const Shader &shader;
  const Resources &resources;
  /// As `Shader::constants`, but filled in.
  std::vector<Value> constants;
  TrackedMemory workgroupMemory;
  /// Invocations launched so far, not counting helpers.
  uint64_t invocations = 0;

private:
  TrackedMemory &getSet(uint32_t set);
  void setAddress(unsigned offset, unsigned memory);

  TrackedMemory block, samplePositions, dynamicBuffers;
  std::vector<uint8_t> constantData;
  std::map<uint32_t, TrackedMemory> sets;
};

/// What a tuple reads for half of a blend descriptor.
constexpr uint32_t getBlendWord(unsigned target, bool high) {
  return 0xb1e4d000 + 2 * target + high;
}

} // namespace ir3::exec::mali

#endif // IR3_LIB_EXECUTION_SIMULATOR_BIFROST_STAGESTATE_H
