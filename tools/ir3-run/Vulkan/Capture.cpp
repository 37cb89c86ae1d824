//===- Capture.cpp - `AS vertices`, by transform feedback -----------------===//

#include "Capture.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace llvm::support::endian;
using namespace ir3;
using namespace ir3::run;
using namespace ir3::run::vulkan;
using exec::Vertex;
using spv::BuiltIn;
using spv::Decoration;
using spv::ExecutionMode;
using enum spv::Op;

constexpr size_t headerBytes = sizeof(exec::Texel);
constexpr uint32_t nowhere = UINT32_MAX;

static Id makeId(Module &module) { return module.header[3]++; }

template <typename Predicate>
static void insertBefore(Module &module, Predicate isPlace,
                         ArrayRef<Instruction> added) {
  module.instructions.insert(find_if(module.instructions, isPlace),
                             added.begin(), added.end());
}

/// The word of a vertex where `output` starts.
static uint32_t getPlace(const Varying &output, uint32_t clipDistances) {
  if (!output.builtIn)
    return 4 * (Vertex::Location0 + output.location) + output.component;
  switch (*output.builtIn) {
  case BuiltIn::Position:
    return 4 * Vertex::Position;
  case BuiltIn::PointSize:
    return 4 * Vertex::PointSize;
  case BuiltIn::ClipDistance:
    return 4 * Vertex::Distances0 + output.component;
  case BuiltIn::CullDistance:
    return 4 * Vertex::Distances0 + clipDistances + output.component;
  case BuiltIn::Layer:
    return 4 * Vertex::Layer;
  case BuiltIn::ViewportIndex:
    return 4 * Vertex::ViewportIndex;
  case BuiltIn::PrimitiveId:
    return 4 * Vertex::PrimitiveId;
  default:
    return nowhere;
  }
}

/// Drops what the shader itself says of transform feedback.
static void removeFeedback(Module &module) {
  std::set<Id> outputs;
  for (const Instruction &in : module.instructions)
    if (in.op == OpVariable &&
        spv::StorageClass(in[2]) == spv::StorageClass::Output)
      outputs.insert({in[1], module.getPointee(in[1])});
  erase_if(module.instructions, [&](const Instruction &in) {
    if (in.op == OpExecutionMode)
      return ExecutionMode(in[1]) == ExecutionMode::Xfb;
    return (in.op == OpDecorate || in.op == OpMemberDecorate) &&
           outputs.contains(in[0]) &&
           is_contained({Decoration::XfbBuffer, Decoration::XfbStride,
                         Decoration::Offset},
                        Decoration(in[in.op == OpDecorate ? 1 : 2]));
  });
}

static void initializeToZero(Module &module, Id variable) {
  auto place = find_if(module.instructions, [&](const Instruction &in) {
    return in.op == OpVariable && in[1] == variable;
  });
  if (place->operands.size() > 3)
    return;
  Id zero = makeId(module);
  place->operands.push_back(zero);
  module.instructions.insert(
      place, {OpConstantNull, {module.getPointee(variable), zero}});
}

Capture::Capture(Scope &scope, Module &module, uint32_t locations)
    : locations(locations) {
  std::vector<Varying> outputs = module.getVaryings(spv::StorageClass::Output);
  uint32_t clipDistances = count_if(outputs, [](const Varying &output) {
    return output.builtIn == BuiltIn::ClipDistance;
  });
  removeFeedback(module);

  std::vector<Instruction> decorations;
  std::set<std::pair<Id, std::optional<uint32_t>>> placed;
  std::set<Id> variables, builtIns;
  for (const Varying &output : outputs) {
    Id type = module.getPointee(output.variable);
    if (module.getDecoration(output.variable, Decoration::Stream).value_or(0) ||
        module.getDecoration(type, Decoration::Stream, output.member)
            .value_or(0))
      continue;
    scope.need(module.getPackedSize(output.scalar) == sizeof(uint32_t),
               "transform feedback of outputs that are not 32 bits wide");
    scope.need(!module.getDecoration(module[type][1], Decoration::Block) ||
                   module[type].op != OpTypeArray,
               "transform feedback of an array of blocks into one buffer");
    auto offset = uint32_t(places.size() * sizeof(uint32_t));
    if (placed.emplace(output.variable, output.member).second)
      decorations.push_back(
          output.member ? Instruction{OpMemberDecorate,
                                      {type, *output.member,
                                       uint32_t(Decoration::Offset), offset}}
                        : Instruction{OpDecorate,
                                      {output.variable,
                                       uint32_t(Decoration::Offset), offset}});
    variables.insert(output.variable);
    if (output.builtIn)
      builtIns.insert(output.variable);
    uint32_t place = getPlace(output, clipDistances);
    for (uint32_t component = 0; component < output.count; ++component)
      places.push_back(place == nowhere ? nowhere : place + component);
  }

  auto stride = uint32_t(places.size() * sizeof(uint32_t));
  const auto &limits = scope.device.feedback;
  scope.need(stride != 0, "transform feedback of a shader without outputs");
  scope.needAtMost(stride, limits.maxTransformFeedbackBufferDataSize,
                   "maxTransformFeedbackBufferDataSize");
  for (Id variable : variables) {
    decorations.push_back(
        {OpDecorate, {variable, uint32_t(Decoration::XfbBuffer), 0}});
    decorations.push_back(
        {OpDecorate, {variable, uint32_t(Decoration::XfbStride), stride}});
    // Built-ins are left alone, since to write one changes what is drawn.
    if (!builtIns.contains(variable))
      initializeToZero(module, variable);
  }

  insertBefore(
      module,
      [](const Instruction &in) {
        return in.op >= OpTypeVoid && in.op <= OpTypeForwardPointer;
      },
      decorations);
  auto lastEntry = find_if(reverse(module.instructions), [](const auto &in) {
    return in.op == OpEntryPoint;
  });
  module.instructions.insert(
      lastEntry.base(),
      {OpExecutionMode, {module.entry, uint32_t(ExecutionMode::Xfb)}});
  module.instructions.insert(
      module.instructions.begin(),
      {OpCapability, {uint32_t(spv::Capability::TransformFeedback)}});
}

uint64_t Capture::getVertexSize() const {
  return sizeof(exec::Texel) * (Vertex::Location0 + locations);
}

uint64_t Capture::getRoom(ArrayRef<uint8_t> vertices) const {
  // The driver writes only whole primitives.
  return (vertices.size() / getVertexSize() + 3) * places.size() *
         sizeof(uint32_t);
}

void Capture::append(MutableArrayRef<uint8_t> vertices,
                     ArrayRef<uint8_t> captured, uint32_t count) const {
  uint64_t size = getVertexSize(), first = read32le(vertices.data());
  write32le(vertices.data(), first + count);
  uint64_t end =
      std::min(first + count, (vertices.size() - headerBytes) / size);
  for (uint64_t index = first; index < end; ++index) {
    MutableArrayRef vertex = vertices.slice(headerBytes + index * size, size);
    fill(vertex, 0);
    for (uint64_t place : places) {
      if (place < size / sizeof(uint32_t))
        write32le(&vertex[place * sizeof(uint32_t)], read32le(captured.data()));
      captured = captured.drop_front(sizeof(uint32_t));
    }
  }
}

void vulkan::fixViewIndex(Module &module, uint32_t view) {
  std::vector<Instruction> constants;
  for (Instruction &in : module.instructions) {
    if (in.op != OpLoad || module.getDecoration(in[2], Decoration::BuiltIn) !=
                               uint32_t(BuiltIn::ViewIndex))
      continue;
    constants.push_back({OpConstant, {in[0], makeId(module), view}});
    in = {OpCopyObject, {in[0], in[1], constants.back()[1]}};
  }
  insertBefore(
      module, [](const Instruction &in) { return in.op == OpFunction; },
      constants);
}

unsigned vulkan::countCorners(const Shaders &shaders, exec::Topology topology) {
  auto says = [&](ExecutionMode mode) {
    return any_of(shaders, [&](const Shader &shader) {
      return shader.module.findMode(mode);
    });
  };
  using enum ExecutionMode;
  if (says(OutputPoints) || says(OutputLineStrip) || says(OutputTriangleStrip))
    return says(OutputPoints) ? 1 : says(OutputLineStrip) ? 2 : 3;
  using enum exec::Topology;
  if (topology == PatchList)
    return says(PointMode) ? 1 : says(Isolines) ? 2 : 3;
  if (is_contained(
          {LineList, LineStrip, LineListWithAdjacency, LineStripWithAdjacency},
          topology))
    return 2;
  return topology == PointList ? 1 : 3;
}
