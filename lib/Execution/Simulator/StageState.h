//===- StageState.h - What the waves of one stage share ---------*- C++ -*-===//
//
// The driver's part in a draw or dispatch: it fills the const file and the
// descriptor sets where the ABI record says that the shader looks for them.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_EXECUTION_SIMULATOR_STAGESTATE_H
#define IR3_LIB_EXECUTION_SIMULATOR_STAGESTATE_H

#include "Core/Memory.h"
#include "Execution/Device/Resources.h"
#include "Shader.h"
#include "llvm/ADT/DenseMap.h"

#include <map>

namespace ir3::exec::sim {

using core::TrackedMemory;

/// What one 64-byte slot of a descriptor set holds.
struct Slot {
  enum Kind : uint8_t { Empty, UniformBuffer, StorageBuffer, Image, Sampler };

  Kind kind = Empty;
  /// The size of a storage buffer's elements in this view of it.
  uint8_t elementBytes = 0;
  BufferRange buffer;
  const ImageView *image = nullptr;
  const exec::Sampler *sampler = nullptr;
};

struct Const {
  /// The flag that must come between a write to the const file and a read.
  enum Wait : uint8_t { Ready, NeedsSS, NeedsSY };

  uint32_t bits = 0;
  bool isDefined = false;
  Wait wait = Ready;
  unsigned writer = 0;
};

/// The texture cache does not see stores, so it may hold any older value of the
/// bytes that a shader has stored since it was last invalidated.
class StaleBytes {
public:
  void add(const uint8_t *data, unsigned size);
  bool overlap(const uint8_t *data, unsigned size) const;
  void clear() { blocks.clear(); }

private:
  /// A bit for each byte of an aligned block.
  llvm::DenseMap<uintptr_t, uint64_t> blocks;
};

/// The blocks of values that the driver computes for a stage.
struct DriverValues {
  std::vector<uint32_t> driverParams;
  std::vector<uint32_t> primitiveParams;
  std::vector<uint32_t> primitiveMap;
};

class StageState {
public:
  StageState(const Shader &shader, const Resources &resources,
             const DriverValues &values);

  /// An empty slot if there is none. `set` is absent for a bindful index, and
  /// `kind` then chooses the table: that of `g[N]` for a storage buffer.
  const Slot &findSlot(std::optional<unsigned> set, uint32_t index,
                       Slot::Kind kind) const;
  uint32_t getPushConstant(uint32_t dword) const;
  /// The bytes at an address that `ConstLayout::uboAddresses` leads to, or
  /// null.
  uint8_t *findUniformBytes(uint64_t address, unsigned size) const;
  /// Shows the id in the driver parameters, if the GPU has it there.
  void startWorkgroup(std::array<uint32_t, 3> id);

  const Shader &shader;
  const Resources &resources;
  std::array<Const, adreno::reg::numConsts> consts;
  StaleBytes staleInTextureCache;
  bool preambleHasRun = false;
  /// Invocations launched so far, not counting helpers.
  uint64_t invocations = 0;

  /// That of the workgroup, or of the group of primitives, that is running.
  TrackedMemory *localMemory = nullptr;
  /// The tessellation buffers, which lie outside the device's allocations.
  llvm::ArrayRef<BufferRange> driverBuffers;

private:
  void bindDescriptors();
  void bindDriverBuffer(uint32_t index, llvm::ArrayRef<uint8_t> bytes);
  void upload(uint64_t dword, uint32_t bits);
  void uploadBlock(const adreno::DriverBlock &block,
                   std::vector<uint32_t> values);
  void uploadPushConstants();
  void uploadInlineUniforms();
  void uploadUboRanges();
  void bindSlots();
  void uploadUboAddresses();
  void uploadStorageState();

  /// By set, then slot.
  std::map<std::pair<uint32_t, uint32_t>, Slot> bindless;
  std::map<uint32_t, Slot> bindfulBuffers, bindfulTextures, bindfulSamplers,
      storageSlots;
  std::vector<std::vector<uint8_t>> driverBytes;
};

/// In bytes, as the driver tells the shader.
struct Pitches {
  uint32_t texel, row, slice;
};
Pitches getPitches(const ImageView &image);

/// A uniform buffer's dword, or zero past its end.
uint32_t loadUniform(const BufferRange &buffer, uint64_t dword);

} // namespace ir3::exec::sim

#endif // IR3_LIB_EXECUTION_SIMULATOR_STAGESTATE_H
