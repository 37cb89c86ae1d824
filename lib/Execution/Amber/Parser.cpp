//===- Parser.cpp - What the parsers of both dialects share ---------------===//

#include "Parser.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

#include <bit>

using namespace ir3::exec;
using namespace ir3::exec::amber;
using ir3::Stage;

CompareOp Parser::parseCompareOp() {
  return CompareOp(
      lex.choose("a comparison",
                 {"never", "less", "equal", "less_or_equal", "greater",
                  "not_equal", "greater_or_equal", "always"},
                 "VK_COMPARE_OP_"));
}

StencilOp Parser::parseStencilOp() {
  return StencilOp(lex.choose("a stencil operation",
                              {"keep", "zero", "replace", "increment_and_clamp",
                               "decrement_and_clamp", "invert",
                               "increment_and_wrap", "decrement_and_wrap"},
                              "VK_STENCIL_OP_"));
}

BlendFactor Parser::parseBlendFactor() {
  static constexpr const char *names[] = {"zero",
                                          "one",
                                          "src_color",
                                          "one_minus_src_color",
                                          "dst_color",
                                          "one_minus_dst_color",
                                          "src_alpha",
                                          "one_minus_src_alpha",
                                          "dst_alpha",
                                          "one_minus_dst_alpha",
                                          "constant_color",
                                          "one_minus_constant_color",
                                          "constant_alpha",
                                          "one_minus_constant_alpha",
                                          "src_alpha_saturate",
                                          "src1_color",
                                          "one_minus_src1_color",
                                          "src1_alpha",
                                          "one_minus_src1_alpha"};
  return BlendFactor(lex.choose("a blend factor", names, "VK_BLEND_FACTOR_"));
}

BlendOp Parser::parseBlendOp() {
  // Amber's manual spells these two with an extra letter.
  if (lex.accept("substract"))
    return BlendOp::Subtract;
  if (lex.accept("reverse_substract"))
    return BlendOp::ReverseSubtract;
  return BlendOp(lex.choose(
      "a blend operation",
      {"add", "subtract", "reverse_subtract", "min", "max"}, "VK_BLEND_OP_"));
}

PolygonMode Parser::parsePolygonMode() {
  return PolygonMode(lex.choose("a polygon mode", {"fill", "line", "point"},
                                "VK_POLYGON_MODE_"));
}

Topology Parser::parseTopology() {
  static constexpr const char *vulkanNames[] = {"POINT_LIST",
                                                "LINE_LIST",
                                                "LINE_STRIP",
                                                "TRIANGLE_LIST",
                                                "TRIANGLE_STRIP",
                                                "TRIANGLE_FAN",
                                                "LINE_LIST_WITH_ADJACENCY",
                                                "LINE_STRIP_WITH_ADJACENCY",
                                                "TRIANGLE_LIST_WITH_ADJACENCY",
                                                "TRIANGLE_STRIP_WITH_ADJACENCY",
                                                "PATCH_LIST"};
  static constexpr const char *glNames[] = {"POINTS",
                                            "LINES",
                                            "LINE_STRIP",
                                            "TRIANGLES",
                                            "TRIANGLE_STRIP",
                                            "TRIANGLE_FAN",
                                            "LINES_ADJACENCY",
                                            "LINE_STRIP_ADJACENCY",
                                            "TRIANGLES_ADJACENCY",
                                            "TRIANGLE_STRIP_ADJACENCY",
                                            "PATCHES"};
  if (lex.peek().starts_with("GL_"))
    return Topology(lex.choose("a topology", glNames, "GL_"));
  return Topology(
      lex.choose("a topology", vulkanNames, "VK_PRIMITIVE_TOPOLOGY_"));
}

bool Parser::parseBoolean() {
  return lex.choose("a switch", {"off", "on", "false", "true"}) % 2;
}

Format Parser::lookUpFormat(StringRef name) {
  if (std::optional<Format> format = Format::parse(name))
    return *format;
  lex.fail("unknown format '" + name + "'");
  return *Format::parse("R8_UINT");
}

Rectangle Rectangle::fromPixels(const Pipeline &pipeline) const {
  return {x / pipeline.width * 2 - 1, y / pipeline.height * 2 - 1,
          width / pipeline.width * 2, height / pipeline.height * 2};
}

Rectangle Parser::parseRectangle(StringRef sizeKeyword) {
  float x = lex.real(), y = lex.real();
  if (!sizeKeyword.empty())
    lex.expect(sizeKeyword);
  return {x, y, lex.real(), lex.real()};
}

llvm::SmallVector<Tolerance, 4> Parser::parseTolerances() {
  llvm::SmallVector<Tolerance, 4> tolerances;
  do {
    tolerances.push_back({lex.number().real, lex.accept("%")});
    if (!(tolerances.back().value >= 0))
      lex.fail("a tolerance cannot be negative");
    lex.accept(",");
  } while (tolerances.size() < 4 && lex.atNumber());
  return tolerances;
}

std::vector<Number> Parser::parseValues(const DataType &type) {
  std::vector<Number> values;
  do
    values.push_back(lex.value(type.getScalar(values.size())));
  while (!lex.atLineEnd());
  return values;
}

Shader &Parser::addShader(StringRef name, std::optional<Stage> stage) {
  static constexpr const char *extensions[] = {"vert", "tesc", "tese",
                                               "geom", "frag", "comp"};
  Shader &shader = script.shaders.emplace_back();
  shader.name = name;
  shader.stage = stage;
  if (stage)
    shader.source.stage = extensions[unsigned(*stage)];
  shader.source.fileName = script.fileName;
  shader.source.firstLine = lex.getLine() + 1;
  return shader;
}

void Parser::makePassthrough(Shader &shader) {
  if (shader.stage != Stage::Vertex)
    lex.fail("only a vertex shader can be a passthrough");
  shader.source.firstLine = lex.getLine();
  shader.source.contents = "#version 430\n"
                           "layout(location = 0) in vec4 position;\n"
                           "void main() { gl_Position = position; }\n";
}

void Parser::setHexSource(Shader &shader, StringRef text) {
  shader.source.language = SourceLanguage::SPIRVBinary;
  Lexer bytes(text, shader.source.fileName, shader.source.firstLine);
  while (bytes.skipBlankLines()) {
    StringRef digits = bytes.peek();
    digits.consume_front("0x");
    uint8_t byte = 0;
    if (digits.getAsInteger(16, byte))
      bytes.expected("a byte in hexadecimal");
    bytes.word("a byte");
    shader.source.contents += char(byte);
  }
  lex.adoptFailure(bytes);
}

void Parser::attach(Pipeline &pipeline, AttachedShader attached) {
  llvm::erase_if(pipeline.shaders, [&](const AttachedShader &other) {
    return other.stage == attached.stage;
  });
  auto place = llvm::find_if(pipeline.shaders, [&](const AttachedShader &next) {
    return next.stage > attached.stage;
  });
  pipeline.shaders.insert(place, std::move(attached));
}

Buffer &Parser::addBuffer(const Twine &name, DataType type) {
  Buffer &buffer = script.buffers.emplace_back();
  buffer.name = name.str();
  buffer.line = lex.getLine();
  buffer.index = counted.size();
  buffer.type = std::move(type);
  counted.push_back(0);
  return buffer;
}

bool Parser::resize(Buffer &buffer, uint64_t elements) {
  uint64_t others = totalBytes - counted[buffer.index];
  uint64_t bytes = llvm::SaturatingMultiply<uint64_t>(
      elements, uint64_t(buffer.samples) * buffer.type.getStride());
  if (bytes > maxBufferBytes - others) {
    lex.fail("buffer '" + buffer.name + "' takes the script's buffers past " +
             "the limit of " + Twine(maxBufferBytes >> 20) + " MiB");
    return false;
  }
  counted[buffer.index] = bytes;
  totalBytes = others + bytes;
  buffer.elements = elements;
  return true;
}

void Parser::initialize(Buffer &buffer, uint64_t index, const Number &value) {
  const DataType &type = buffer.type;
  uint64_t element = index / type.scalars.size();
  uint64_t texel = element / buffer.samples;
  if (texel >= buffer.elements && !resize(buffer, texel + 1))
    return;
  uint64_t stride = type.getStride();
  if (buffer.initializer.size() <= element * stride)
    buffer.initializer.resize((element + 1) * stride);
  type.getScalar(index).store(&buffer.initializer[element * stride], value);
}

void Parser::bind(Pipeline &pipeline, DescriptorBinding binding) {
  auto getNumber = [](const DescriptorBinding &other) {
    return std::pair(other.set, other.binding);
  };
  auto place = llvm::partition_point(pipeline.bindings, [&](const auto &other) {
    return getNumber(other) < getNumber(binding);
  });
  if (place != pipeline.bindings.end() &&
      getNumber(*place) == getNumber(binding))
    *place = std::move(binding);
  else
    pipeline.bindings.insert(place, std::move(binding));
}

void Parser::completeAttachments(Pipeline &pipeline) {
  bool stopsAtVertices =
      pipeline.vertices && pipeline.shaders.back().stage != Stage::Fragment;
  if (!stopsAtVertices &&
      llvm::none_of(pipeline.colors, [](Attachment a) { return a.buffer; })) {
    if (!defaultColor)
      defaultColor = &addBuffer("framebuffer",
                                DataType::get(lookUpFormat("B8G8R8A8_UNORM")));
    pipeline.colors[0] = {defaultColor};
  }

  llvm::SmallVector<Attachment> attachments(pipeline.resolveTargets.begin(),
                                            pipeline.resolveTargets.end());
  llvm::append_range(attachments, pipeline.colors);
  attachments.push_back(pipeline.depthStencil);
  for (auto [buffer, level] : attachments) {
    if (!buffer)
      continue;
    buffer->width = pipeline.width << level;
    buffer->height = pipeline.height << level;
    buffer->depth = 1;
    uint32_t views = std::bit_width(pipeline.state.viewMask);
    // Another pipeline may draw to a larger framebuffer in the same buffer.
    uint64_t layerSize = std::max(buffer->elements / buffer->getLayerCount(),
                                  uint64_t(buffer->width) * buffer->height);
    if (views > buffer->getLayerCount())
      buffer->layers =
          buffer->dim == ImageDim::Cube ? llvm::divideCeil(views, 6) : views;
    if (buffer->dim == ImageDim::Cube && pipeline.width != pipeline.height)
      lex.fail("cube '" + buffer->name + "' needs a square framebuffer");
    resize(*buffer, layerSize * buffer->getLayerCount());
  }
}

DrawCommand Parser::drawPositions(const Pipeline &pipeline, Topology topology,
                                  llvm::ArrayRef<float> coordinates) {
  Buffer &buffer = addBuffer("", DataType::get({Scalar::Float}, 2));
  for (auto [index, coordinate] : llvm::enumerate(coordinates))
    initialize(buffer, index, {coordinate});
  return {&pipeline,
          {topology, 0, uint32_t(buffer.elements)},
          false,
          VertexData{&buffer, 0, *buffer.type.format, 0, buffer.type.size}};
}

DrawCommand Parser::drawRectangle(const Pipeline &pipeline, Rectangle area) {
  float right = area.x + area.width, bottom = area.y + area.height;
  return drawPositions(
      pipeline, Topology::TriangleStrip,
      {area.x, bottom, area.x, area.y, right, bottom, right, area.y});
}

void Parser::checkDraw(const DrawCommand &draw) {
  const DrawRange &range = draw.range;
  const Pipeline &pipeline = *draw.pipeline;
  auto has = [&](Stage stage) {
    return llvm::any_of(pipeline.shaders, [&](const AttachedShader &attached) {
      return attached.stage == stage;
    });
  };
  if (!has(Stage::Vertex))
    lex.fail("a draw needs a vertex shader");
  if (has(Stage::TessControl) != has(Stage::TessEval))
    lex.fail("tessellation needs both a control and an evaluation shader");
  if (has(Stage::TessEval) != (range.topology == Topology::PatchList))
    lex.fail("patches need tessellation shaders, which draw nothing else");
  if (uint64_t(range.count) * range.instanceCount > maxDrawVertices)
    lex.fail("the draw has more vertices than the limit of " +
             Twine(maxDrawVertices));
  if (!draw.indexed)
    return;
  if (!pipeline.indices)
    lex.fail("an indexed draw needs index data");
  else if (range.count > pipeline.indices->elements)
    lex.fail("the draw reads past the last of " +
             Twine(pipeline.indices->elements) + " indices");
}

DispatchCommand Parser::parseDispatch(const Pipeline &pipeline) {
  DispatchCommand dispatch{&pipeline};
  for (uint32_t &count : dispatch.groups)
    count = lex.integer("a number of workgroups", 0, maxGroupCount);
  auto [x, y, z] = dispatch.groups;
  if (uint64_t(x) * y * z > maxDispatchGroups)
    lex.fail("the dispatch has more workgroups than the limit of " +
             Twine(maxDispatchGroups));
  if (!lex.accept("WORKGROUP_SIZE"))
    return dispatch;
  uint64_t invocations = 1;
  for (uint32_t &size : dispatch.workgroupSize) {
    size = lex.integer("a number of invocations", 1, maxWorkgroupInvocations);
    invocations *= size;
  }
  if (invocations > maxWorkgroupInvocations)
    lex.fail("the workgroup has more invocations than the limit of " +
             Twine(maxWorkgroupInvocations));
  return dispatch;
}
