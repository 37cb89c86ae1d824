//===- ProgramInfo.h - What a driver must know to run a shader --*- C++ -*-===//
//
// The hardware fixes little of a shader's interface. The compiler chooses
// registers, const offsets and varying locations and reports them in this
// record, and the driver programs the GPU to match.
//
// Everything here is a plain value. Positions in the const file count dwords,
// so that `c3.y` is 13; sizes carry their unit in their name.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_ISA_PROGRAMINFO_H
#define IR3_ISA_PROGRAMINFO_H

#include "ISA/GPU.h"
#include "Shader/Layout.h"
#include "llvm/ADT/StringRef.h"

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace llvm::json {
class Path;
class Value;
} // namespace llvm::json

namespace adreno {

using ShaderStage = Stage;

/// The first register of a run that the driver fills or reads.
struct AbiRegister {
  /// `4 * N + component` for `rN`. Shared registers start at 192.
  uint16_t id = 0;
  bool half = false;

  bool operator==(const AbiRegister &) const = default;
};

//===----------------------------------------------------------------------===//
// Inputs and outputs

/// A value that the hardware leaves in registers before the shader starts. It
/// is one full register unless noted.
enum class SystemValue : uint8_t {
  /// Three registers.
  LocalInvocationId,
  /// Three shared registers, not counting the base group.
  WorkgroupId,
  /// Includes the base vertex.
  VertexIndex,
  /// Excludes the base instance.
  InstanceId,
  ViewIndex,
  PrimitiveId,
  /// Locates a vertex or a control invocation in inter-stage memory.
  TessControlHeader,
  GeometryHeader,
  /// Which patch of the tessellation buffers this is.
  RelativePatchId,
  /// Two floats.
  TessCoord,
  /// Two unsigned integers, in sixteenths of a pixel.
  FragCoordXY,
  /// Two floats.
  FragCoordZW,
  /// A half register: 0 for a front face and -1 for a back face.
  Facing,
  /// A half register.
  SampleId,
  SampleMaskIn,
  /// The float 1/w at the pixel's centre.
  CenterRhw,
  /// Barycentric coordinates, two floats each.
  PerspectivePixel,
  PerspectiveCentroid,
  PerspectiveSample,
  LinearPixel,
  LinearCentroid,
  LinearSample,
  /// Excludes the base vertex. It replaces `VertexIndex` before a6xx.
  VertexId,
};

inline constexpr SystemValue lastSystemValue = SystemValue::VertexId;

/// How many consecutive registers the hardware writes for `value`.
unsigned getNumComponents(SystemValue value);

struct SystemValueInput {
  SystemValue value = SystemValue::LocalInvocationId;
  AbiRegister reg;

  bool operator==(const SystemValueInput &) const = default;
};

/// A vertex attribute. Component `c` is in `reg + c` if `mask` has bit `c`.
struct AttributeInput {
  uint32_t location = 0;
  AbiRegister reg;
  uint8_t mask = 0xf;

  bool operator==(const AttributeInput &) const = default;
};

/// What a slot of up to four components means between two stages. A location
/// tells apart the slots of `Generic`, `ClipCullDistance` and `Color`.
enum class Semantic : uint8_t {
  Generic,
  Position,
  PointSize,
  /// Locations 0 and 1 hold the clip distances and then the cull distances.
  ClipCullDistance,
  Layer,
  ViewportIndex,
  ViewIndex,
  PrimitiveId,
  PointCoord,
  /// A geometry shader's stream number, plus 4 if a primitive starts here.
  VertexFlags,
  Color,
  Depth,
  SampleMask,
  StencilRef,
};

/// A fragment input. Component `c` is fetched from `offset + c`.
struct VaryingInput {
  Semantic semantic = Semantic::Generic;
  uint32_t location = 0;
  uint32_t offset = 0;
  uint8_t mask = 0xf;
  bool flat = false;

  bool operator==(const VaryingInput &) const = default;
};

/// An output read at `end`. Component `c` is in `reg + c` if `mask` has bit
/// `c`.
struct RegisterOutput {
  Semantic semantic = Semantic::Generic;
  uint32_t location = 0;
  /// The view that a position is for, or a colour's dual-source index.
  uint32_t index = 0;
  AbiRegister reg;
  uint8_t mask = 0xf;

  bool operator==(const RegisterOutput &) const = default;
};

/// A per-vertex output stored to memory for a tessellation or geometry stage.
struct MemoryOutput {
  Semantic semantic = Semantic::Generic;
  uint32_t location = 0;
  /// What the driver puts in the consumer's primitive map: dwords into the
  /// patch from a control shader, and otherwise bytes into the vertex.
  uint32_t offset = 0;

  bool operator==(const MemoryOutput &) const = default;
};

/// A component of an output that transform feedback writes to a buffer.
struct CapturedComponent {
  Semantic semantic = Semantic::Generic;
  uint32_t location = 0;
  uint32_t component = 0;
  uint32_t stream = 0;
  uint32_t buffer = 0;
  /// In bytes: its place in a vertex, and the distance between vertices.
  uint32_t offset = 0;
  uint32_t stride = 0;

  bool operator==(const CapturedComponent &) const = default;
};

/// The dword of the primitive map that locates a slot, if it can have one.
std::optional<unsigned> getPrimitiveMapIndex(Semantic semantic,
                                             unsigned location);

/// A 2D sample that starts before the fragment shader does.
struct TexturePrefetch {
  /// The coordinates are the varyings at this offset and the next.
  uint32_t varyingOffset = 0;
  bool bindless = true;
  uint32_t textureSet = 0;
  uint32_t textureSlot = 0;
  uint32_t samplerSet = 0;
  uint32_t samplerSlot = 0;
  /// Channel `c` goes to `reg + c` if `mask` has bit `c`.
  AbiRegister reg;
  uint8_t mask = 0xf;

  bool operator==(const TexturePrefetch &) const = default;
};

//===----------------------------------------------------------------------===//
// Descriptors

using ir3::DescriptorKind;

/// Where a binding of the pipeline layout lies among the 64-byte slots that
/// instructions name. Element `i` starts at `slot + i * slotsPerElement`. A
/// combined descriptor has its image first, and then its sampler.
struct DescriptorBinding {
  uint32_t set = 0;
  uint32_t binding = 0;
  DescriptorKind kind = DescriptorKind::UniformBuffer;
  /// Array elements, or 0 if their number is only known at run time. An inline
  /// uniform block is one element.
  uint32_t count = 1;
  /// The `N` of `.baseN`. It is `set`, except for dynamic buffers.
  uint32_t base = 0;
  uint32_t slot = 0;
  uint32_t slotsPerElement = 1;
  /// The bindful texture through which an input attachment is read.
  std::optional<uint32_t> bindfulTexture;
  /// If false, `slot` is the bindful index of a storage buffer, whose one
  /// descriptor counts 32-bit elements.
  bool bindless = true;
  /// The application writes its descriptors only for draws that reach them.
  bool partiallyBound = false;

  /// Whether its descriptor is valid even where the shader does not use it. An
  /// array may be partially bound without the compiler being told.
  bool isAlwaysWritten() const { return count == 1 && !partiallyBound; }

  bool operator==(const DescriptorBinding &) const = default;
};

/// One element of a binding, which the driver puts in a slot of a table.
struct BoundSlot {
  uint32_t slot = 0;
  uint32_t set = 0;
  uint32_t binding = 0;
  uint32_t element = 0;
  /// For a storage image: where the driver writes three consts, the bytes in a
  /// texel, a row and a slice.
  std::optional<uint32_t> pitchesOffset;

  bool operator==(const BoundSlot &) const = default;
};

/// What takes the place of descriptor sets before a6xx. Each stage has its own.
/// A dynamic buffer is bound with its offset applied.
struct SlotTables {
  /// Read through `ConstLayout::uboRanges` and `ConstLayout::uboAddresses`.
  std::vector<BoundSlot> uniformBuffers;
  /// `t#N`: sampled images, and storage images that are fetched or measured.
  std::vector<BoundSlot> textures;
  /// `s#N`.
  std::vector<BoundSlot> samplers;
  /// `g[N]`: storage buffers and images.
  std::vector<BoundSlot> storage;

  bool operator==(const SlotTables &) const = default;
};

//===----------------------------------------------------------------------===//
// The const file

/// Dword offsets into the driver parameters of each stage.
namespace driver_param {
// Compute.
constexpr unsigned numWorkgroups = 0;
constexpr unsigned workDimensions = 3;
constexpr unsigned baseWorkgroup = 4;
constexpr unsigned computeSubgroupSize = 7;
constexpr unsigned workgroupSize = 8;
constexpr unsigned subgroupSizeLog2 = 11;
/// Written by the hardware, on a GPU without shared registers.
constexpr unsigned workgroupId = 12;
// Vertex.
constexpr unsigned drawIndex = 0;
constexpr unsigned baseVertex = 1;
constexpr unsigned baseInstance = 2;
constexpr unsigned isIndexedDraw = 4;
// Fragment.
constexpr unsigned fragmentSubgroupSize = 0;
constexpr unsigned fragmentInvocationCount = 4;
constexpr unsigned fragmentSize = 8;
constexpr unsigned fragmentOffset = 10;
} // namespace driver_param

/// The components of `c[GPU::storageTableBase + N]`, which describes `g[N]`.
/// A buffer has only an address, and the rest count bytes.
namespace storage_state {
constexpr unsigned address = 0;
constexpr unsigned rowPitch = 1;
constexpr unsigned slicePitch = 2;
constexpr unsigned texelSize = 3;
} // namespace storage_state

/// Dword offsets into the primitive parameters.
namespace primitive_param {
/// In bytes, of the inter-stage memory that the shader reads or writes.
constexpr unsigned primitiveStride = 0;
constexpr unsigned vertexStride = 1;
/// In dwords, of the tessellation parameter buffer.
constexpr unsigned patchStride = 2;
constexpr unsigned patchVertices = 3;
/// 64-bit addresses.
constexpr unsigned tessParamAddress = 4;
constexpr unsigned tessFactorAddress = 6;
} // namespace primitive_param

/// Values that the driver supplies, in the const file or in a uniform buffer.
struct DriverBlock {
  uint32_t dwords = 0;
  /// Where the driver writes them, if it does so itself.
  std::optional<uint32_t> constOffset;
  /// The bindful uniform buffer that holds them, if the shader loads them.
  std::optional<uint32_t> ubo;

  bool operator==(const DriverBlock &) const = default;
};

enum class PushConstantMode : uint8_t {
  /// The driver writes them to this stage's const file.
  PerStage,
  /// The driver writes them once for all stages, above every `constlen`.
  Shared,
  /// The preamble copies them with `stsc`.
  Preamble,
};

struct PushConstantRange {
  PushConstantMode mode = PushConstantMode::PerStage;
  uint32_t firstDword = 0;
  uint32_t dwords = 0;
  uint32_t constOffset = 0;

  bool operator==(const PushConstantRange &) const = default;
};

/// A part of a uniform buffer that is mirrored in the const file.
struct UboRange {
  /// If false, `slot` is a bindful index and `base` is unused.
  bool bindless = true;
  uint32_t base = 0;
  uint32_t slot = 0;
  uint32_t firstByte = 0;
  uint32_t bytes = 0;
  uint32_t constOffset = 0;
  /// If false, the preamble copies it.
  bool loadedByDriver = false;

  bool operator==(const UboRange &) const = default;
};

struct InlineUniform {
  uint32_t set = 0;
  uint32_t binding = 0;
  uint32_t dwords = 0;
  /// Where the driver writes the data. Without it, the shader loads the data
  /// through `ConstLayout::inlineUniformAddresses`.
  std::optional<uint32_t> constOffset;

  bool operator==(const InlineUniform &) const = default;
};

struct ConstLayout {
  /// What is declared to the hardware. The driver uploads nothing above it.
  uint32_t constlen = 0;
  /// How much `allocate` has handed out.
  uint32_t allocatedVec4 = 0;

  PushConstantRange pushConstants;
  DriverBlock driverParams;
  DriverBlock primitiveParams;
  DriverBlock primitiveMap;
  std::vector<InlineUniform> inlineUniforms;
  /// The 64-bit address of each of `inlineUniforms`, in order.
  DriverBlock inlineUniformAddresses;
  std::vector<UboRange> uboRanges;
  /// Before a6xx: the address of each uniform slot from 0 on, for `ldg`. It has
  /// one dword, or two if `GPU::is64Bit`.
  DriverBlock uboAddresses;
  /// Before a6xx: the uniform slot that holds the push constants.
  std::optional<uint32_t> pushConstantsUbo;
  /// The size of what the preamble computes and stores.
  uint32_t preambleVec4 = 0;
  /// The driver writes these from `immediatesOffset` on.
  std::vector<uint32_t> immediates;
  uint32_t immediatesOffset = 0;
  /// Constant tables, read through the bindful buffer `constantDataUbo`.
  std::vector<uint8_t> constantData;
  std::optional<uint32_t> constantDataUbo;
  /// How many bindful uniform buffers `allocateUbo` has handed out.
  uint32_t numDriverUbos = 0;

  /// Reserves const space and returns the dword at which it starts.
  uint32_t allocate(uint32_t sizeVec4, uint32_t alignVec4 = 1) {
    uint32_t start = (allocatedVec4 + alignVec4 - 1) / alignVec4 * alignVec4;
    allocatedVec4 = start + sizeVec4;
    return 4 * start;
  }

  /// Returns an unused bindful index. Index 0 is the application's.
  uint32_t allocateUbo() { return ++numDriverUbos; }

  bool operator==(const ConstLayout &) const = default;
};

//===----------------------------------------------------------------------===//
// State of one stage

struct ComputeState {
  std::array<uint32_t, 3> workgroupSize = {1, 1, 1};
  /// The size is given at dispatch, and read from the driver parameters.
  bool variableWorkgroupSize = false;
  /// Lanes must be launched in the order of their local invocation index, and
  /// not in tiles. Only a GPU with `compute_quads` has the choice.
  bool linearDispatch = false;
  uint32_t sharedBytes = 0;

  bool operator==(const ComputeState &) const = default;
};

enum class HelperLanes : uint8_t {
  None,
  /// Enough of each quad for level of detail and coarse derivatives.
  Coarse,
  FullQuad,
};

struct FragmentState {
  HelperLanes helpers = HelperLanes::None;
  bool helpersEndAfterPrefetch = false;
  bool hasKill = false;
  bool perSample = false;
  bool earlyFragmentTests = false;
  bool dualSourceBlend = false;
  /// The sample mask that comes in lacks the samples that fail the early tests.
  bool postDepthCoverage = false;

  bool operator==(const FragmentState &) const = default;
};

using ir3::TessDomain;
using ir3::TessSpacing;
using ir3::TessWinding;

struct TessellationState {
  /// Decides the layout of the factor buffer that a control shader writes.
  TessDomain domain = TessDomain::None;
  TessSpacing spacing = TessSpacing::Unspecified;
  TessWinding winding = TessWinding::Unspecified;
  bool pointMode = false;
  uint32_t outputVertices = 0;

  bool operator==(const TessellationState &) const = default;
};

enum class GeometryOutput : uint8_t {
  Unspecified,
  Points,
  LineStrip,
  TriangleStrip,
};

struct GeometryState {
  uint32_t inputVertices = 0;
  uint32_t maxVertices = 0;
  uint32_t invocations = 1;
  GeometryOutput output = GeometryOutput::Unspecified;

  bool operator==(const GeometryState &) const = default;
};

/// The registers that one instruction's `r<a0.x + k>` operands may reach. The
/// encoding does not record this.
struct RelativeAccess {
  uint32_t instruction = 0;
  AbiRegister first;
  uint32_t length = 0;

  bool operator==(const RelativeAccess &) const = default;
};

//===----------------------------------------------------------------------===//
// The record

struct ProgramInfo {
  Stage stage = ShaderStage::Compute;
  /// The tessellation control or geometry stage that `chsh` continues with.
  std::optional<Stage> chainsTo;

  /// General registers, in vec4s. Where half registers overlay full ones, they
  /// count here and not in `halfFootprint`.
  uint32_t footprint = 0;
  uint32_t halfFootprint = 0;
  uint32_t waveSize = 64;
  /// The most reconvergence points that are outstanding at once.
  uint32_t branchStack = 0;
  /// For each lane. The driver rounds it up to `GPU::pvtMemPerFiberAlign`.
  uint32_t privateBytes = 0;
  bool earlyPreamble = false;
  bool hasBarrier = false;
  bool writesMemory = false;
  /// The position-only form of a vertex shader.
  bool binning = false;

  std::vector<SystemValueInput> systemValues;
  std::vector<AttributeInput> attributes;
  std::vector<VaryingInput> varyings;
  std::vector<TexturePrefetch> prefetches;

  std::vector<RegisterOutput> outputs;
  std::vector<CapturedComponent> captures;
  std::vector<MemoryOutput> memoryOutputs;
  /// The stride of `memoryOutputs`: of a patch in a control shader, and
  /// otherwise of a vertex.
  uint32_t memoryOutputDwords = 0;
  /// Which of the eight `ClipCullDistance` components are of each kind.
  uint8_t clipMask = 0;
  uint8_t cullMask = 0;
  uint32_t viewMask = 0;

  ConstLayout consts;
  std::vector<DescriptorBinding> descriptors;
  SlotTables slots;
  std::vector<RelativeAccess> relativeAccesses;

  ComputeState compute;
  FragmentState fragment;
  TessellationState tessellation;
  GeometryState geometry;

  /// The register that holds `value` on entry, if the shader asked for it.
  std::optional<AbiRegister> find(SystemValue value) const;

  /// How many general registers of that size the footprints hold.
  unsigned countRegisters(const GPU &gpu, bool half) const {
    if (!half)
      return 4 * footprint;
    return gpu.mergedRegisters ? 8 * footprint : 4 * halfFootprint;
  }

  /// Whether `slot` of the set `.baseN` belongs to a binding that
  /// `isAlwaysWritten`.
  bool isAlwaysWritten(uint32_t base, uint32_t slot) const;

  bool operator==(const ProgramInfo &) const = default;
};

/// The names that the JSON form uses, such as "tess-control".
using ir3::getName;
llvm::StringRef getName(SystemValue value);
llvm::StringRef getName(Semantic semantic);

/// An object that leaves out the fields that have their default value.
llvm::json::Value toJSON(const ProgramInfo &info);

/// Refuses unknown keys and values outside the hardware's limits.
bool fromJSON(const llvm::json::Value &json, ProgramInfo &info,
              llvm::json::Path path);

} // namespace adreno

#endif // IR3_ISA_PROGRAMINFO_H
