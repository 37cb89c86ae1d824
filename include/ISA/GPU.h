//===- GPU.h - What differs between Adreno GPUs ---------------------------===//
//
// One row for each GPU. Code tests a field of the row and never its name, so a
// copy with a feature turned off is as good a GPU as any other.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_ISA_GPU_H
#define IR3_ISA_GPU_H

#include "Shader/Stage.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <cstdint>

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace adreno {

using ir3::Stage;

/// The defaults are those of a618 and a630.
struct GPU {
  llvm::StringRef name;
  unsigned generation = 6;
  /// As the kernel reports it. A last byte of 0xff stands for any patch level.
  uint32_t chipId = 0;

  /// Lanes in a single-size wave.
  unsigned threadSizeBase = 64;
  /// The register file, in vec4s for each lane of a single-size wave.
  unsigned regSizeVec4 = 96;
  unsigned waveGranularity = 2;
  unsigned maxWaves = 16;
  /// The most reconvergence points that a wave may have outstanding.
  unsigned branchStackSize = 64;
  /// Bytes of workgroup memory.
  unsigned localMemSize = 32 * 1024;
  /// Bytes that workgroup memory shares with a compute shader's consts.
  unsigned localBufferSize = 40 * 1024;
  unsigned maxVariableWorkgroupSize = 1024;
  /// Code is padded to a multiple of this many words.
  unsigned instrAlign = 16;
  /// The width of a branch's signed distance.
  unsigned branchOffsetBits = 32;
  /// Bytes to which a lane's private memory is rounded.
  unsigned pvtMemPerFiberAlign = 512;
  /// The most private memory for a lane: 255 of those units.
  unsigned maxPrivateBytes = 255 * 512;
  /// The size of the register that holds a boolean.
  unsigned boolBits = 16;
  unsigned numPredicates = 4;
  /// From r48.x on. Without them, the workgroup id is a driver parameter.
  unsigned numSharedRegisters = 32;

  // Inputs and outputs, in vec4s.
  unsigned maxAttributes = 32;
  unsigned maxVaryings = 32;
  unsigned maxColorTargets = 8;

  /// Bindless descriptor sets.
  unsigned maxSets = 5;
  // The sizes of a stage's tables, on a GPU that has no such sets.
  unsigned maxUniformSlots = 0;
  /// Of textures, and again of samplers.
  unsigned maxTextureSlots = 0;
  /// Of storage buffers and images together.
  unsigned maxStorageSlots = 0;
  /// The bytes in which `resinfo` counts the size of such a buffer.
  unsigned storageSizeUnit = 0;
  /// The vec4 of the const file from which the state of the storage slots lies
  /// there, or 0. A shader may read it if `storageHasAddresses`.
  unsigned storageTableBase = 0;

  // The const file, in vec4s. See constLimit.
  unsigned constUploadUnit = 4;
  /// `constlen` is a multiple of this.
  unsigned constlenUnit = 4;
  unsigned maxConstPipeline = 512;
  unsigned maxConstGeom = 512;
  unsigned maxConstFrag = 512;
  unsigned maxConstSafe = 100;
  unsigned maxConstCompute = 256;
  /// A vertex shader declares this many, however few it uses.
  unsigned minConstVertex = 8;
  /// Where shared push constants live. The size is 0 if they take no room.
  unsigned sharedConstsBase = 504;
  unsigned sharedConstsSize = 8;
  /// What the geometry stages lose to shared push constants.
  unsigned geomSharedConstsSize = 16;

  /// Nops that must follow prede, and the second predt or predf of a region.
  unsigned nopsAfterPrede = 0;
  unsigned nopsAfterSecondPred = 0;

#define ADRENO_FEATURE(member, initial, optional, text, summary)               \
  bool member = initial;
#include "ISA/Features.def"

  bool operator==(const GPU &) const = default;
};

/// A yes-or-no column of the table.
struct Feature {
  llvm::StringLiteral name;
  llvm::StringLiteral summary;
  bool GPU::*member;
  /// Code compiled without it still runs on a GPU that has it.
  bool optional;
};

llvm::ArrayRef<GPU> allGPUs();
llvm::ArrayRef<Feature> allFeatures();
const GPU &defaultGPU();
/// The row for the kernel's chip id, whose upper half is ignored; or null.
const GPU *findChip(uint64_t chipId);

/// The row named `name`, such as "a750", changed by each of `features`.
llvm::Expected<GPU> lookupGPU(llvm::StringRef name,
                              llvm::ArrayRef<std::string> features = {});

/// Applies "-NAME" or "+NAME", or several with commas between. Turning off an
/// optional feature also turns off those that need it.
llvm::Error applyFeatures(GPU &gpu, llvm::StringRef changes);

/// Prints tables with a column for each GPU and a row for each field.
void printGPUTable(llvm::raw_ostream &os);

/// The most vec4s of consts that one shader may declare. With `safe`, the size
/// at which any set of graphics stages fits together. Workgroup memory takes
/// room from a compute shader.
unsigned constLimit(const GPU &gpu, Stage stage, bool sharedPushConsts,
                    bool safe = false, unsigned workgroupBytes = 0);
/// The fewest vec4s of consts that a shader must declare.
unsigned leastConstlen(const GPU &gpu, Stage stage);

/// What a shader takes from the core, as far as it limits occupancy.
struct ResourceUse {
  Stage stage = Stage::Compute;
  /// The register footprint in vec4s.
  unsigned registers = 0;
  unsigned branchStack = 0;
  /// Invocations in a workgroup, or 0 if that is given only at dispatch.
  unsigned workgroupSize = 0;
  unsigned workgroupBytes = 0;
  bool hasBarrier = false;
  /// The footprint in a separate file of halves. Its cost in waves is unknown,
  /// and taken to be none.
  unsigned halfRegisters = 0;
};

constexpr unsigned waveSize(const GPU &gpu, bool doubled) {
  return gpu.threadSizeBase * (doubled ? 2 : 1);
}

/// The `subgroupSize` that Vulkan reports, which is also the largest.
constexpr unsigned deviceSubgroupSize(const GPU &gpu) {
  return waveSize(gpu, gpu.supportsDoubleThreadSize);
}

/// Whether the shader can run in waves of twice the base size.
bool canDoubleWaveSize(const GPU &gpu, const ResourceUse &use);
/// Whether it should, when the API leaves the choice open.
bool shouldDoubleWaveSize(const GPU &gpu, const ResourceUse &use);

/// How many waves a core holds at once.
unsigned occupancy(const GPU &gpu, const ResourceUse &use, bool doubled);
/// The largest footprint, in vec4s, at which a core still holds `waves` waves.
unsigned registersForWaves(const GPU &gpu, unsigned waves, bool doubled);
/// The largest footprint at which the shader runs at all, which is smaller if
/// a barrier needs the whole workgroup at once. Ignores `use.registers`.
unsigned registerLimit(const GPU &gpu, const ResourceUse &use, bool doubled);
/// False if the GPU would hang, for want of room for the waves of a barrier.
bool isResident(const GPU &gpu, const ResourceUse &use, bool doubled);

/// The number of words that `words` instructions take once padded with nops.
unsigned paddedLength(const GPU &gpu, unsigned words);

} // namespace adreno

#endif // IR3_ISA_GPU_H
