//===- Script.h - A parsed Amber script -----------------------------------===//
//
// AmberScript and VkScript both parse to this: shaders, buffers, pipelines and
// a list of commands. Nothing here changes while a script runs.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_EXECUTION_AMBER_SCRIPT_H
#define IR3_EXECUTION_AMBER_SCRIPT_H

#include "Execution/Amber/DataType.h"
#include "Execution/Device/Draw.h"
#include "Shader/Features.h"
#include "Support/FrontEnd.h"

#include <deque>
#include <variant>

namespace ir3::exec::amber {

/// The most bytes in all the buffers of a script together.
constexpr uint64_t maxBufferBytes = uint64_t(256) << 20;
constexpr uint32_t maxPushConstantBytes = 256;
/// The most workgroups along each axis of a dispatch, and in all.
constexpr uint32_t maxGroupCount = 65535;
constexpr uint32_t maxDispatchGroups = 1 << 24;
/// The most in a workgroup whose size the dispatch gives.
constexpr uint32_t maxWorkgroupInvocations = 1024;
/// The most vertices in a draw, over all its instances.
constexpr uint32_t maxDrawVertices = 1 << 24;
constexpr uint32_t maxRepeatCount = 1 << 20;

struct Shader {
  std::string name;
  /// Absent for a module with entry points of several stages.
  std::optional<Stage> stage;
  ShaderSource source;
  /// Empty unless the script names one for this shader.
  std::string targetEnv;
};

struct Buffer {
  std::string name;
  unsigned line = 0;
  /// The buffer's place in `Script::buffers`.
  unsigned index = 0;
  DataType type;
  uint64_t elements = 0;
  /// The first bytes of the buffer; the rest start as zeros.
  std::vector<uint8_t> initializer;

  ImageDim dim = ImageDim::Dim2D;
  /// The width is 0 unless the buffer is an image or an attachment.
  uint32_t width = 0, height = 1, depth = 1;
  uint32_t mipLevels = 1, samples = 1;
  /// 0 unless it is an array image. For a cube, this counts cubes.
  uint32_t layers = 0;

  /// The 2D layers, of which a cube has six. A 3D image has one.
  uint32_t getLayerCount() const {
    return std::max(layers, 1u) * (dim == ImageDim::Cube ? 6 : 1);
  }
  uint64_t getSize() const { return elements * samples * type.getStride(); }
};

struct AttachedShader {
  struct Specialization {
    uint32_t id;
    uint32_t bits;
  };
  enum class SubgroupSize : uint8_t { Any, Smallest, Largest, Exact };

  const Shader *shader = nullptr;
  Stage stage = Stage::Compute;
  std::string entry = "main";
  std::vector<Specialization> specializations;
  std::vector<std::string> optimizerFlags;
  SubgroupSize subgroupSize = SubgroupSize::Any;
  uint32_t exactSubgroupSize = 0;
};

struct DescriptorBinding {
  struct Element {
    const Buffer *buffer = nullptr;
    std::optional<Sampler> sampler;
    /// The descriptor's offset plus the dynamic one.
    uint64_t offset = 0;
    /// To the end of the buffer, if absent.
    std::optional<uint64_t> range;

    uint64_t getSize() const {
      return range.value_or(buffer->getSize() - offset);
    }
  };

  unsigned line = 0;
  uint32_t set = 0, binding = 0;
  DescriptorKind type = DescriptorKind::StorageBuffer;
  uint32_t baseMipLevel = 0;
  std::vector<Element> elements;

  /// As a pipeline layout has it: the elements, or an inline block's bytes.
  uint32_t getCount() const;
};

struct VertexData {
  const Buffer *buffer = nullptr;
  uint32_t location = 0;
  Format format;
  uint32_t offset = 0, stride = 0;
  bool perInstance = false;
};

struct Attachment {
  Buffer *buffer = nullptr;
  uint32_t mipLevel = 0;
};

struct Pipeline {
  std::string name;
  bool isCompute = false;
  /// In the order of their stages.
  std::vector<AttachedShader> shaders;
  /// Sorted by set, then binding.
  std::vector<DescriptorBinding> bindings;
  const Buffer *pushConstants = nullptr;

  GraphicsState state;
  uint32_t width = 250, height = 250;
  std::array<Attachment, maxColorAttachments> colors;
  Attachment depthStencil;
  /// One for each multisampled colour attachment, in order.
  std::vector<Attachment> resolveTargets;
  std::vector<VertexData> vertexData;
  const Buffer *indices = nullptr;

  /// `AS vertices LOCATIONS n`. `DrawCall::vertices` gives the format.
  const Buffer *vertices = nullptr;
  uint32_t vertexLocations = 0;
  /// `AS transform_feedback BINDING n`
  std::array<const Buffer *, maxFeedbackBuffers> feedback = {};
};

struct Tolerance {
  double value = 0;
  bool isPercentage = false;
};

struct DispatchCommand {
  const Pipeline *pipeline;
  std::array<uint32_t, 3> groups;
  /// Zeros unless the command gives one.
  std::array<uint32_t, 3> workgroupSize = {};
};

struct DrawCommand {
  const Pipeline *pipeline;
  DrawRange range;
  bool indexed = false;
  /// If set, stands in for all the pipeline's vertex data.
  std::optional<VertexData> positions;
};

struct ClearCommand {
  const Pipeline *pipeline;
};

/// Changes what later clears of the pipelines of this name store.
struct SetClearCommand {
  const Pipeline *pipeline;
  std::optional<Vec4> color;
  std::optional<float> depth;
  std::optional<uint8_t> stencil;
};

struct WriteCommand {
  const Buffer *buffer;
  uint64_t offset;
  std::vector<uint8_t> bytes;
};

struct CopyCommand {
  const Buffer *from, *to;
};

struct ExpectValues {
  const Buffer *buffer;
  DataType type;
  uint64_t offset = 0;
  CompareOp op = CompareOp::Equal;
  std::optional<Tolerance> tolerance;
  std::vector<Number> values;
};

struct ExpectPixels {
  const Buffer *buffer;
  uint32_t x = 0, y = 0, width = 1, height = 1;
  /// Three or four components.
  llvm::SmallVector<float, 4> color;
  /// None, one for all the components, or one for each.
  llvm::SmallVector<Tolerance, 4> tolerances;
  /// Or the slice of a 3D image.
  uint32_t layer = 0;
};

struct ExpectBuffers {
  enum class Metric : uint8_t { Identical, RootMeanSquare, HistogramDistance };

  const Buffer *actual, *expected;
  Metric metric = Metric::Identical;
  double tolerance = 0;
};

struct Command;

struct RepeatCommand {
  uint32_t count;
  std::vector<Command> body;
};

struct Command {
  unsigned line;
  std::variant<DispatchCommand, DrawCommand, ClearCommand, SetClearCommand,
               WriteCommand, CopyCommand, ExpectValues, ExpectPixels,
               ExpectBuffers, RepeatCommand>
      action;
};

/// A feature or an extension that the script declares.
struct Requirement {
  std::string name;
  unsigned line;
};

/// `# DEVICE_ADDRESS buffer INTO target OFFSET n`
struct AddressStore {
  const Buffer *buffer, *target;
  uint64_t offset;
};

struct Script {
  Script() = default;
  Script(const Script &) = delete;

  const Buffer *findBuffer(llvm::StringRef name) const;

  /// The target environment of shaders that name none: the lowest that has
  /// what the script declares.
  llvm::StringRef getDefaultTargetEnv() const;

  /// Starts the message of `error` with this file and `line`. An
  /// `UnsupportedError` stays one.
  llvm::Error locate(llvm::Error error, unsigned line) const;

  std::string fileName;
  std::vector<Requirement> requirements;
  std::deque<Shader> shaders;
  std::deque<Buffer> buffers;
  std::deque<Pipeline> pipelines;
  std::vector<AddressStore> addressStores;
  std::vector<Command> commands;
};

/// Parses AmberScript if `text` starts with `#!amber`, and else VkScript.
/// `text` is as `normalizeText` leaves it. Files that the script names are
/// looked for beside `fileName`.
llvm::Expected<std::unique_ptr<Script>> parseScript(llvm::StringRef text,
                                                    llvm::StringRef fileName);

/// An `UnsupportedError` for the first requirement that `gpu` does not meet.
llvm::Error checkRequirements(const Script &script, const TargetFeatures &gpu);

/// Runs the front end. `options.targetEnv` yields to the shader's own, and the
/// script's optimizer flags come before those of `options`.
llvm::Expected<std::string> compileToSPIRV(const AttachedShader &attached,
                                           FrontEndOptions options);

} // namespace ir3::exec::amber

#endif // IR3_EXECUTION_AMBER_SCRIPT_H
