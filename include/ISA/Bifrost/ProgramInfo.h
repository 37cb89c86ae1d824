//===- ProgramInfo.h - What a driver must know of a Mali shader -*- C++ -*-===//
//
// The conventions are those of PanVK, Mesa's Vulkan driver for Mali, with
// uniforms pushed as Mesa's OpenGL driver pushes them. The compiler chooses
// what each uniform word, table index and varying index stands for, and reports
// it in this record. docs/bifrost-abi.md describes the rest.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_ISA_BIFROST_PROGRAMINFO_H
#define IR3_ISA_BIFROST_PROGRAMINFO_H

#include "Shader/Layout.h"
#include "Shader/Stage.h"

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace llvm::json {
class Path;
class Value;
} // namespace llvm::json

namespace ir3::bifrost {

//===----------------------------------------------------------------------===//
// Entry points

/// The registers that the hardware fills, if `EntryPoint::preload` asks.
namespace launch_register {
// Compute. The ids lack the base workgroup.
/// x in the low half, and y in the high.
constexpr unsigned localIdXY = 55;
/// In the low half.
constexpr unsigned localIdZ = 56;
/// Three registers each.
constexpr unsigned workgroupId = 57;
constexpr unsigned globalId = 60;
// Vertex.
/// Two registers, in a `Position` entry point.
constexpr unsigned positionAddress = 58;
/// Less `driver_block::firstVertex`, and less `driver_block::baseInstance`.
constexpr unsigned vertexId = 61;
constexpr unsigned instanceId = 62;
// Fragment.
constexpr unsigned primitiveId = 57;
/// Zero for a front face.
constexpr unsigned backFacing = 58;
/// x in the low half, and y in the high.
constexpr unsigned pixel = 59;
/// Filled even if it is not asked for.
constexpr unsigned coverage = 60;
/// SampleMaskIn in bits 0-15 and the sample in bits 16-20, under garbage.
constexpr unsigned sample = 61;
} // namespace launch_register

enum class EntryRole : uint8_t {
  Main,
  /// The two halves of a vertex shader under index-driven vertex shading.
  Position,
  Varying,
};

struct EntryPoint {
  EntryRole role = EntryRole::Main;
  /// Its bytes in the code, with padding.
  uint32_t offset = 0;
  uint32_t size = 0;
  /// 64, or 32 if it keeps to r0-r15 and r48-r63.
  uint32_t registers = 64;
  /// Bit n is set if the code reads what rn holds at launch.
  uint64_t preload = 0;

  bool operator==(const EntryPoint &) const = default;
};

//===----------------------------------------------------------------------===//
// Memory that the driver fills

/// Byte offsets into the block of push constants and system values.
namespace driver_block {
constexpr unsigned size = 512;
constexpr unsigned pushConstants = 0;
constexpr unsigned maxPushConstantBytes = 256;
// Compute. The first three are x, y and z.
constexpr unsigned baseWorkgroup = 256;
constexpr unsigned numWorkgroups = 268;
constexpr unsigned workgroupSize = 280;
/// The 64-bit addresses of sets 0 to 3, and that of the dynamic buffers.
constexpr unsigned computeSets = 296;
constexpr unsigned computeDynamicBuffers = 328;
// Graphics. The first two are x, y and z, as floats.
constexpr unsigned viewportScale = 256;
constexpr unsigned viewportOffset = 268;
constexpr unsigned blendConstant = 280;
/// What to add to `launch_register::vertexId` to get VertexIndex.
constexpr unsigned firstVertex = 296;
/// The vertex offset of an indexed draw, and otherwise zero.
constexpr unsigned baseVertex = 300;
constexpr unsigned baseInstance = 304;
constexpr unsigned multisampled = 308;
/// Each layer is a draw of its own.
constexpr unsigned layer = 312;
constexpr unsigned graphicsSets = 320;
constexpr unsigned vertexDynamicBuffers = 352;
constexpr unsigned fragmentDynamicBuffers = 360;
// These are not PanVK's.
/// Each view is a draw of its own.
constexpr unsigned viewIndex = 316;
constexpr unsigned drawIndex = 368;
/// Vulkan's BaseVertex: the vertex offset, or else the first vertex.
constexpr unsigned apiBaseVertex = 372;
} // namespace driver_block

/// Byte offsets into a descriptor, in a set or among the dynamic buffers.
namespace descriptor_field {
constexpr unsigned size = 32;
/// 64 bits, of a storage buffer.
constexpr unsigned bufferAddress = 0;
/// 32 bits, of any buffer. PanVK has it only for storage buffers.
constexpr unsigned bufferBytes = 8;
/// 32 bits, of a sampler. Bit 31 is set if it blends between levels.
constexpr unsigned samplerMode = 0;
// A sampled image or a uniform texel buffer. Each has 16 bits, less one.
constexpr unsigned textureWidth = 4;
constexpr unsigned textureHeight = 6;
/// In bits 0-4.
constexpr unsigned textureLevels = 10;
/// Their logarithm, in bits 13-15.
constexpr unsigned textureSamples = 12;
/// A cube counts as one.
constexpr unsigned textureLayers = 24;
constexpr unsigned textureDepth = 28;
// A storage image or a storage texel buffer. Each has 16 bits, less one.
constexpr unsigned imageWidth = 18;
constexpr unsigned imageHeight = 20;
/// Slices, or layers with six for a cube, times the samples.
constexpr unsigned imageDepth = 22;
/// The samples alone. This is not PanVK's.
constexpr unsigned imageSamples = 24;
} // namespace descriptor_field

/// Where a binding of the pipeline layout lies in its set. Dynamic buffers are
/// in no set, and an inline uniform block is one element.
struct DescriptorBinding {
  uint32_t set = 0;
  uint32_t binding = 0;
  DescriptorKind kind = DescriptorKind::UniformBuffer;
  /// Array elements, or 0 if their number is only known at run time.
  uint32_t count = 1;
  /// Its first descriptor.
  uint32_t index = 0;

  /// A combined descriptor is an image and then a sampler.
  uint32_t getStride() const {
    return kind == DescriptorKind::CombinedImageSampler ? 2 : 1;
  }
  bool isDynamic() const {
    return kind == DescriptorKind::DynamicUniformBuffer ||
           kind == DescriptorKind::DynamicStorageBuffer;
  }

  bool operator==(const DescriptorBinding &) const = default;
};

enum class ResourceSpace : uint8_t {
  /// What the application bound at `set`, `binding` and `element`.
  Bound,
  /// The others are the driver's own memory, read as a uniform buffer.
  DriverBlock,
  /// The descriptors of `set`.
  Set,
  /// The descriptors that `ProgramInfo::dynamicBuffers` lists.
  DynamicBuffers,
  /// `ProgramInfo::constantData`.
  ConstantData,
};

struct ResourceRef {
  ResourceSpace space = ResourceSpace::Bound;
  uint32_t set = 0;
  uint32_t binding = 0;
  uint32_t element = 0;

  bool operator==(const ResourceRef &) const = default;
};

/// Entry `index + i` of a table is element `resource.element + i`.
struct TableRange {
  uint32_t index = 0;
  uint32_t count = 1;
  ResourceRef resource;

  bool operator==(const TableRange &) const = default;
};

/// What an index that instructions name stands for.
using ResourceTable = std::vector<TableRange>;

/// The index of `first`, with `count` elements in a row. They are added at the
/// end unless the table has them so already.
uint32_t addToTable(ResourceTable &table, const ResourceRef &first,
                    uint32_t count = 1);
std::optional<ResourceRef> findInTable(const ResourceTable &table,
                                       uint32_t index);

constexpr unsigned maxPushedWords = 128;

/// Uniform word `word + i`, where word w is `u(w/2).w(w%2)`, is the four bytes
/// at `offset + 4 * i` of `buffer`.
struct PushedRange {
  uint32_t word = 0;
  uint32_t count = 1;
  ResourceRef buffer;
  uint32_t offset = 0;

  bool operator==(const PushedRange &) const = default;
};

//===----------------------------------------------------------------------===//
// Varyings

enum class VaryingSemantic : uint8_t {
  Unused,
  Generic,
  Position,
  PointSize,
  /// Locations 0 and 1 hold the clip distances and then the cull distances.
  ClipCullDistance,
  Layer,
  ViewportIndex,
  PrimitiveId,
  PointCoord,
};

/// How a varying lies in memory, which the fragment shader decides.
enum class VaryingFormat : uint8_t {
  /// 32 bits as they are: a flat input, or any output of a vertex shader.
  Raw,
  Float32,
  Float16,
};

/// The driver matches the slots of two stages by semantic and location.
struct VaryingSlot {
  VaryingSemantic semantic = VaryingSemantic::Generic;
  uint32_t location = 0;
  VaryingFormat format = VaryingFormat::Raw;
  /// From component 0 to the last that is used.
  uint32_t components = 4;
  /// A fragment shader expects the vertex shader to have multiplied it by the
  /// position's w. A vertex shader does so. The two must agree.
  bool noPerspective = false;

  bool operator==(const VaryingSlot &) const = default;
};

//===----------------------------------------------------------------------===//
// State of one stage

struct ComputeState {
  std::array<uint32_t, 3> workgroupSize = {1, 1, 1};
  /// The size is given at dispatch, and read from the driver block.
  bool variableWorkgroupSize = false;
  uint32_t sharedBytes = 0;

  bool operator==(const ComputeState &) const = default;
};

struct VertexState {
  /// Bit n is set if the attribute at location n is read.
  uint32_t attributes = 0;
  /// Which of the eight `ClipCullDistance` components clip. The hardware
  /// ignores them, so the fragment shader must have the same mask.
  uint8_t clipMask = 0;

  bool operator==(const VertexState &) const = default;
};

/// What the staging registers of a `BLEND` hold.
enum class ColorType : uint8_t {
  None,
  Float32,
  Float16,
  Int32,
  Int16,
  Uint32,
  Uint16,
};

constexpr unsigned maxColorTargets = 8;

/// A message that the hardware sends before launch: the first into r0 on, and
/// the second into r4 on. It is `LD_VAR_IMM` at the shading position, or with a
/// texture `VAR_TEX`.
struct MessagePreload {
  uint32_t varying = 0;
  /// A sample has four.
  uint32_t components = 4;
  bool fp16 = false;
  /// The index of both the texture and the sampler.
  std::optional<uint32_t> texture;
  bool skip = false;
  bool zeroLod = false;

  bool operator==(const MessagePreload &) const = default;
};

struct FragmentState {
  std::array<ColorType, maxColorTargets> colorTypes = {};
  /// The second source of target 0, in r4 on.
  ColorType dualSourceType = ColorType::None;
  /// The byte offset that a blend shader returns to; 0 ends the shader.
  std::array<uint32_t, maxColorTargets> blendReturns = {};
  std::vector<MessagePreload> messagePreloads;
  /// Bit n is set if the driver makes the first clause wait for slot n: 6 or 7.
  uint8_t firstClauseWaits = 0;
  /// The clip distances by which the code discards.
  uint8_t clipMask = 0;
  /// Without it, helper lanes are not launched.
  bool needsHelpers = false;
  bool canDiscard = false;
  bool writesDepth = false;
  bool writesStencil = false;
  bool writesCoverage = false;
  bool perSample = false;
  bool earlyFragmentTests = false;

  bool operator==(const FragmentState &) const = default;
};

//===----------------------------------------------------------------------===//
// The record

struct ProgramInfo {
  Stage stage = Stage::Compute;
  /// In the order in which they run. Empty if the shader does nothing.
  std::vector<EntryPoint> entries;

  /// For each lane.
  uint32_t privateBytes = 0;
  bool hasBarrier = false;
  bool writesMemory = false;
  /// The driver pushes zeros for words past the end of a buffer. The code
  /// checks every other access itself.
  bool robustBufferAccess = false;

  std::vector<DescriptorBinding> descriptors;
  std::vector<PushedRange> pushed;
  ResourceTable uniformBuffers;
  ResourceTable textures;
  ResourceTable samplers;
  /// Instructions add `getFirstImageIndex` to these indices.
  ResourceTable images;
  /// Dynamic buffers of either kind whose descriptors the shader reads.
  ResourceTable dynamicBuffers;
  std::vector<uint8_t> constantData;

  /// By the index that instructions name.
  std::vector<VaryingSlot> varyings;

  ComputeState compute;
  VertexState vertex;
  FragmentState fragment;

  /// Images share a table with a vertex shader's 16 attributes.
  uint32_t getFirstImageIndex() const {
    return stage == Stage::Vertex ? 16 : 0;
  }

  bool operator==(const ProgramInfo &) const = default;
};

/// An object that leaves out the fields that have their default value.
llvm::json::Value toJSON(const ProgramInfo &info);

/// Refuses unknown keys and values outside the hardware's limits.
bool fromJSON(const llvm::json::Value &json, ProgramInfo &info,
              llvm::json::Path path);

} // namespace ir3::bifrost

#endif // IR3_ISA_BIFROST_PROGRAMINFO_H
