//===- VkScript.cpp - The parser of VkScript ------------------------------===//
//
// A VkScript has one pipeline, whose state its commands change as they go, and
// buffers that grow to fit what is written to them. Here each change of state
// makes a new pipeline, and sizes and bindings are settled after the last line.
//
//===----------------------------------------------------------------------===//

#include "Parser.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

#include <map>

using namespace ir3::exec;
using namespace ir3::exec::amber;
using ir3::DescriptorKind;
using ir3::Stage;

namespace {

class VkScriptParser : Parser {
public:
  VkScriptParser(StringRef text, Script &script) : Parser(text, script) {
    current.name = "vk_pipeline";
  }

  llvm::Error parse();

private:
  using Action = decltype(Command::action);

  /// What is known of a buffer that is bound to a descriptor.
  struct Bound {
    Buffer *buffer = nullptr;
    /// From `ssbo BINDING SIZE`, in elements of the type that it gets later.
    uint64_t elements = 0;
    uint64_t bytesWritten = 0;
    bool hasType = false;
  };

  struct Section {
    StringRef name;
    StringRef text;
    unsigned line;
  };

  void parseSection(const Section &section);
  void parseShader(Stage stage, StringRef text);
  void parseRequirement();
  void parseIndices();
  void parseVertexData();
  Format lookUpAttributeFormat(StringRef name);

  void parseCommand();
  bool parseState();
  bool parseStencilState(StringRef prefix, StencilFace &face);
  uint8_t parseMask(StringRef prefix, llvm::ArrayRef<const char *> names,
                    llvm::ArrayRef<uint8_t> values);
  Action parseClear();
  Action parseDraw();
  Action parseProbe(bool relative);
  Action parseProbeBuffer();
  llvm::SmallVector<float, 4> parseTuple(unsigned count);
  DataType parseType(Layout layout = Layout::Std430);
  Bound &parseBinding(std::optional<DescriptorKind> typeIfNew);
  WriteCommand parseWrite(const Buffer *buffer, const DataType &type);
  Action parseBoundWrite(Bound &bound, Layout layout);
  Action parsePushConstants();

  /// The pipeline as it now stands.
  const Pipeline &snapshot(bool compute);
  void finish();

  Pipeline current;
  bool changed = true;
  Buffer *pushConstants = nullptr;
  std::map<std::pair<uint32_t, uint32_t>, Bound> boundBuffers;
  llvm::SmallVector<Tolerance, 4> tolerances;
};

} // namespace

static std::optional<Stage> acceptStage(Lexer &lex) {
  if (lex.accept("tessellation"))
    return lex.choose("a stage", {"control", "evaluation"})
               ? Stage::TessEval
               : Stage::TessControl;
  for (auto [name, stage] : {std::pair("vertex", Stage::Vertex),
                             std::pair("geometry", Stage::Geometry),
                             std::pair("fragment", Stage::Fragment),
                             std::pair("compute", Stage::Compute)})
    if (lex.accept(name))
      return stage;
  return std::nullopt;
}

/// Whether the line starts with `#` and is not for GLSL's preprocessor.
static bool isComment(StringRef line) {
  return line.consume_front("#") &&
         !llvm::is_contained<StringRef, StringRef>(
             {"version", "extension", "define", "undef", "if", "ifdef",
              "ifndef", "elif", "else", "endif", "pragma", "line", "error",
              "include"},
             line.ltrim().take_while(llvm::isAlpha));
}

llvm::Error VkScriptParser::parse() {
  std::vector<Section> sections;
  while (lex.skipBlankLines()) {
    if (!lex.peek().starts_with('[')) {
      lex.expected("a section such as [test], or #!amber on the first line");
      break;
    }
    unsigned line = lex.getLine();
    StringRef header = lex.peekLine().drop_front().split(']').first;
    StringRef text = lex.linesUntil(
        [](StringRef candidate) { return candidate.starts_with('['); });
    sections.push_back({header, text, line});
  }
  if (sections.empty())
    lex.failAt(1, "the script is empty");

  // Commands rely on all the other sections, wherever those stand.
  auto isTest = [](const Section &section) { return section.name == "test"; };
  for (const Section &section : sections)
    if (!isTest(section))
      parseSection(section);
  if (!lex.failed())
    completeAttachments(current);
  for (const Section &section : llvm::make_filter_range(sections, isTest))
    parseSection(section);
  finish();
  return lex.getError();
}

void VkScriptParser::parseSection(const Section &section) {
  if (lex.failed() || section.name == "comment")
    return;
  lex = Lexer(section.text, script.fileName, section.line + 1);
  if (section.name == "indices")
    return parseIndices();
  if (section.name == "vertex data")
    return parseVertexData();
  if (section.name == "test" || section.name == "require") {
    for (; lex.skipBlankLines(); lex.endLine())
      section.name == "test" ? parseCommand() : parseRequirement();
    return;
  }

  lex = Lexer(section.name, script.fileName, section.line);
  std::optional<Stage> stage = acceptStage(lex);
  if (!stage || !lex.accept("shader"))
    return lex.fail("unknown section [" + section.name + "]");
  parseShader(*stage, section.text);
}

void VkScriptParser::parseShader(Stage stage, StringRef text) {
  Shader &shader =
      addShader("vk_shader_" + llvm::utostr(script.shaders.size()), stage);
  // Even inside a shader, a line of the script may be a comment.
  std::string source;
  for (StringRef line : llvm::split(text, '\n'))
    source += (isComment(line) ? "" : line.str()) + "\n";

  if (lex.accept("passthrough")) {
    makePassthrough(shader);
  } else if (!lex.accept("spirv")) {
    shader.source.contents = source;
  } else if (lex.accept("hex")) {
    setHexSource(shader, source);
  } else {
    shader.source.language = ir3::SourceLanguage::SPIRVAssembly;
    shader.source.contents = source;
  }
  lex.endLine();
  attach(current, {&shader, stage});
}

void VkScriptParser::parseRequirement() {
  if (lex.accept("framebuffer")) {
    current.colors[0] = {
        &addBuffer("framebuffer", DataType::get(parseFormat()))};
  } else if (lex.accept("depthstencil")) {
    current.depthStencil = {
        &addBuffer("depth_buffer", DataType::get(parseFormat()))};
    if (!current.depthStencil.buffer->type.format->isDepthOrStencil())
      lex.fail("expected a depth or stencil format");
  } else if (lex.accept("fbsize")) {
    current.width = lex.integer("a width", 1, maxFramebufferSize);
    current.height = lex.integer("a height", 1, maxFramebufferSize);
  } else if (lex.accept("fence_timeout")) {
    lex.integer("a time");
  } else {
    script.requirements.push_back({lex.word("a name").str(), lex.getLine()});
  }
}

void VkScriptParser::parseIndices() {
  Buffer &buffer = addBuffer("indices", DataType::get(Scalar()));
  for (uint64_t index = 0; lex.skipBlankLines(); ++index)
    initialize(buffer, index, {0, lex.integer("an index"), true});
  current.indices = &buffer;
}

/// Takes a Vulkan format, or a pair such as "ubyte/vec3".
Format VkScriptParser::lookUpAttributeFormat(StringRef name) {
  auto [stored, glslType] = name.split('/');
  if (glslType.empty())
    return lookUpFormat(name);

  bool isUnsigned = stored.consume_front("u");
  StringRef bits = llvm::StringSwitch<StringRef>(stored)
                       .Case("byte", "8")
                       .Cases({"short", "half"}, "16")
                       .Cases({"int", "float"}, "32")
                       .Case("double", "64")
                       .Default("");
  bool isFloat = stored == "half" || stored == "float" || stored == "double";
  unsigned count = llvm::isDigit(glslType.back()) ? glslType.back() - '0' : 1;
  if (bits.empty() || count < 1 || count > 4)
    return lookUpFormat(name);
  std::string format;
  for (char channel : StringRef("RGBA").take_front(count))
    format += channel + bits.str();
  return lookUpFormat(format + (isFloat      ? "_SFLOAT"
                                : isUnsigned ? "_UINT"
                                             : "_SINT"));
}

void VkScriptParser::parseVertexData() {
  llvm::SmallVector<Buffer *> columns;
  for (lex.skipBlankLines(); !lex.atLineEnd();) {
    auto [locationText, formatName] = lex.word("a column").split('/');
    uint32_t location;
    if (locationText.getAsInteger(10, location) ||
        location >= maxVertexAttributes)
      return lex.fail("expected a location below " +
                      Twine(maxVertexAttributes) + " before the format");
    Format format = lookUpAttributeFormat(formatName);
    Buffer &buffer =
        addBuffer("Vertices" + Twine(columns.size()), DataType::get(format));
    columns.push_back(&buffer);
    current.vertexData.push_back(
        {&buffer, location, format, 0, buffer.type.getStride()});
  }
  for (uint64_t row = 0; lex.skipBlankLines(); ++row, lex.endLine()) {
    for (Buffer *buffer : columns) {
      const std::vector<Scalar> &scalars = buffer->type.scalars;
      for (auto [index, scalar] : llvm::enumerate(scalars))
        initialize(*buffer, row * scalars.size() + index, lex.value(scalar));
    }
  }
}

const Pipeline &VkScriptParser::snapshot(bool compute) {
  if (std::exchange(changed, false) ||
      script.pipelines.back().isCompute != compute) {
    Pipeline &pipeline = script.pipelines.emplace_back(current);
    pipeline.isCompute = compute;
    llvm::erase_if(pipeline.shaders, [&](const AttachedShader &attached) {
      return (attached.stage == Stage::Compute) != compute;
    });
  }
  return script.pipelines.back();
}

void VkScriptParser::finish() {
  for (auto &[number, bound] : boundBuffers) {
    uint64_t written =
        llvm::divideCeil(bound.bytesWritten, bound.buffer->type.getStride());
    resize(*bound.buffer, std::max(bound.elements, written));
  }
  for (Pipeline &pipeline : script.pipelines) {
    pipeline.bindings = current.bindings;
    pipeline.pushConstants = pushConstants;
  }
}

void VkScriptParser::parseCommand() {
  unsigned line = lex.getLine();
  auto add = [&](Action action) {
    script.commands.push_back({line, std::move(action)});
  };
  if (lex.accept("clear"))
    return add(parseClear());
  if (lex.accept("draw"))
    return add(parseDraw());
  if (lex.accept("probe"))
    return add(lex.accept("ssbo") ? parseProbeBuffer() : parseProbe(false));
  if (lex.accept("relative")) {
    lex.expect("probe");
    return add(parseProbe(true));
  }
  if (lex.accept("uniform"))
    return add(
        lex.accept("ubo")
            ? parseBoundWrite(parseBinding(DescriptorKind::UniformBuffer),
                              Layout::Std140)
            : parsePushConstants());
  if (lex.accept("ssbo")) {
    Bound &bound = parseBinding(DescriptorKind::StorageBuffer);
    if (lex.accept("subdata"))
      return add(parseBoundWrite(bound, Layout::Std430));
    bound.elements = lex.integer("a size");
    resize(*bound.buffer, bound.elements);
    return;
  }
  if (lex.accept("tolerance")) {
    tolerances = parseTolerances();
    return;
  }

  if (std::optional<Stage> stage = acceptStage(lex)) {
    auto attached = llvm::find_if(current.shaders, [&](const auto &candidate) {
      return candidate.stage == stage;
    });
    if (attached == current.shaders.end())
      return lex.fail("the script has no shader of this stage");
    if (stage == Stage::Compute && lex.peek() != "entrypoint")
      return add(parseDispatch(snapshot(/*compute=*/true)));
    lex.expect("entrypoint");
    attached->entry = lex.word("an entry point");
  } else if (!parseState()) {
    lex.expected("a command");
  }
  changed = true;
}

uint8_t VkScriptParser::parseMask(StringRef prefix,
                                  llvm::ArrayRef<const char *> names,
                                  llvm::ArrayRef<uint8_t> values) {
  uint8_t mask = 0;
  do
    mask |= values[lex.choose("a flag", names, prefix)];
  while (lex.accept("|"));
  return mask;
}

bool VkScriptParser::parseStencilState(StringRef prefix, StencilFace &face) {
  auto accept = [&](StringRef name) {
    return lex.accept((prefix + name).str());
  };
  if (accept("failOp"))
    face.failOp = parseStencilOp();
  else if (accept("passOp"))
    face.passOp = parseStencilOp();
  else if (accept("depthFailOp"))
    face.depthFailOp = parseStencilOp();
  else if (accept("compareOp"))
    face.compareOp = parseCompareOp();
  else if (accept("compareMask"))
    face.compareMask = lex.integer("a mask");
  else if (accept("writeMask"))
    face.writeMask = lex.integer("a mask");
  else if (accept("reference"))
    face.reference = lex.integer("a value");
  else
    return false;
  return true;
}

bool VkScriptParser::parseState() {
  GraphicsState &state = current.state;
  DepthState &depth = state.depth;
  if (bool *flag =
          llvm::StringSwitch<bool *>(lex.peek())
              .Case("primitiveRestartEnable", &state.primitiveRestart)
              .Case("rasterizerDiscardEnable", &state.rasterizerDiscard)
              .Case("depthClampEnable", &depth.clamp)
              .Case("depthBiasEnable", &depth.bias)
              .Case("depthTestEnable", &depth.test)
              .Case("depthWriteEnable", &depth.write)
              .Case("depthBoundsTestEnable", &depth.boundsTest)
              .Case("stencilTestEnable", &state.stencilTest)
              .Case("logicOpEnable", &state.logicOp)
              .Case("blendEnable", &state.blend)
              .Default(nullptr)) {
    lex.word("a setting");
    *flag = parseBoolean();
  } else if (float *number =
                 llvm::StringSwitch<float *>(lex.peek())
                     .Case("depthBiasConstantFactor", &depth.biasConstant)
                     .Case("depthBiasClamp", &depth.biasClamp)
                     .Case("depthBiasSlopeFactor", &depth.biasSlope)
                     .Case("minDepthBounds", &depth.minBound)
                     .Case("maxDepthBounds", &depth.maxBound)
                     .Case("lineWidth", &state.lineWidth)
                     .Default(nullptr)) {
    lex.word("a setting");
    *number = lex.real();
  } else if (BlendFactor *factor =
                 llvm::StringSwitch<BlendFactor *>(lex.peek())
                     .Case("srcColorBlendFactor", &state.color.source)
                     .Case("dstColorBlendFactor", &state.color.destination)
                     .Case("srcAlphaBlendFactor", &state.alpha.source)
                     .Case("dstAlphaBlendFactor", &state.alpha.destination)
                     .Default(nullptr)) {
    lex.word("a setting");
    *factor = parseBlendFactor();
  } else if (lex.accept("colorBlendOp")) {
    state.color.op = parseBlendOp();
  } else if (lex.accept("alphaBlendOp")) {
    state.alpha.op = parseBlendOp();
  } else if (lex.accept("depthCompareOp")) {
    depth.compareOp = parseCompareOp();
  } else if (lex.accept("polygonMode")) {
    state.polygonMode = parsePolygonMode();
  } else if (lex.accept("topology")) {
    parseTopology(); // Every draw brings its own.
  } else if (lex.accept("frontFace")) {
    state.frontIsClockwise = lex.choose(
        "a winding", {"COUNTER_CLOCKWISE", "CLOCKWISE"}, "VK_FRONT_FACE_");
  } else if (lex.accept("cullMode")) {
    uint8_t faces = parseMask(
        "VK_CULL_MODE_", {"NONE", "FRONT_BIT", "BACK_BIT", "FRONT_AND_BACK"},
        {0, 1, 2, 3});
    state.cullFront = faces & 1;
    state.cullBack = faces & 2;
  } else if (lex.accept("colorWriteMask")) {
    state.colorWriteMask =
        parseMask("VK_COLOR_COMPONENT_", {"R_BIT", "G_BIT", "B_BIT", "A_BIT"},
                  {1, 2, 4, 8});
  } else if (lex.accept("logicOp")) {
    state.logicTable = lex.choose(
        "a logic operation",
        {"CLEAR", "AND", "AND_REVERSE", "COPY", "AND_INVERTED", "NO_OP", "XOR",
         "OR", "NOR", "EQUIVALENT", "INVERT", "OR_REVERSE", "COPY_INVERTED",
         "OR_INVERTED", "NAND", "SET"},
        "VK_LOGIC_OP_");
  } else if (lex.accept("patch")) {
    lex.expect("parameter");
    lex.expect("vertices");
    state.patchControlPoints =
        lex.integer("a number of points", 1, maxPatchControlPoints);
  } else {
    return parseStencilState("front.", state.front) ||
           parseStencilState("back.", state.back);
  }
  return true;
}

VkScriptParser::Action VkScriptParser::parseClear() {
  SetClearCommand set{&snapshot(/*compute=*/false)};
  if (lex.accept("color"))
    set.color = {lex.real(), lex.real(), lex.real(), lex.real()};
  else if (lex.accept("depth"))
    set.depth = lex.real();
  else if (lex.accept("stencil"))
    set.stencil = lex.integer("a value", 0, UINT8_MAX);
  else
    return ClearCommand{set.pipeline};
  return set;
}

VkScriptParser::Action VkScriptParser::parseDraw() {
  const Pipeline &pipeline = snapshot(/*compute=*/false);
  DrawCommand draw{&pipeline};
  if (lex.choose("a kind of draw", {"arrays", "rect"})) {
    bool patch = lex.accept("patch");
    bool inPixels = lex.accept("ortho");
    patch = patch || lex.accept("patch");
    Rectangle area = parseRectangle();
    draw = drawRectangle(pipeline, inPixels ? area.fromPixels(pipeline) : area);
    if (patch)
      draw.range.topology = Topology::PatchList;
  } else {
    bool instanced = lex.accept("instanced");
    draw.indexed = lex.accept("indexed");
    instanced = instanced || lex.accept("instanced");
    draw.range = {parseTopology(), lex.integer("an index"),
                  lex.integer("a count")};
    if (instanced && !lex.atLineEnd())
      draw.range.instanceCount = lex.integer("a count");
  }
  checkDraw(draw);
  return draw;
}

/// The brackets and commas are optional.
llvm::SmallVector<float, 4> VkScriptParser::parseTuple(unsigned count) {
  llvm::SmallVector<float, 4> values;
  bool bracketed = lex.accept("(");
  while (values.size() < count) {
    values.push_back(lex.real());
    lex.accept(",");
  }
  if (bracketed)
    lex.expect(")");
  return values;
}

VkScriptParser::Action VkScriptParser::parseProbe(bool relative) {
  ExpectPixels expect{current.colors[0].buffer, 0, 0, current.width,
                      current.height};
  bool all = lex.accept("all");
  bool isRectangle = !all && lex.accept("rect");
  unsigned components = 3 + lex.choose("the components", {"rgb", "rgba"});
  if (!all) {
    llvm::SmallVector<float, 4> area = parseTuple(isRectangle ? 4 : 2);
    auto toPixels = [&](unsigned index) -> uint32_t {
      if (index >= area.size())
        return 1;
      float scale = !relative ? 1 : index % 2 ? current.height : current.width;
      return std::clamp<float>(area[index] * scale, 0, 2 * maxFramebufferSize);
    };
    expect.x = toPixels(0);
    expect.y = toPixels(1);
    expect.width = toPixels(2);
    expect.height = toPixels(3);
  }
  expect.color = parseTuple(components);
  expect.tolerances = tolerances;
  return expect;
}

DataType VkScriptParser::parseType(Layout layout) {
  StringRef spelling = lex.word("a data type");
  size_t shapeStart = std::min(spelling.find("vec"), spelling.find("mat"));
  StringRef shape = spelling.substr(shapeStart);
  auto scalar =
      llvm::StringSwitch<std::optional<Scalar>>(spelling.substr(0, shapeStart))
          .Cases({"float", ""}, Scalar{Scalar::Float, 4})
          .Cases({"double", "d"}, Scalar{Scalar::Float, 8})
          .Cases({"int8_t", "i8"}, Scalar{Scalar::Signed, 1})
          .Cases({"int16_t", "i16"}, Scalar{Scalar::Signed, 2})
          .Cases({"int", "i"}, Scalar{Scalar::Signed, 4})
          .Cases({"int64_t", "i64"}, Scalar{Scalar::Signed, 8})
          .Cases({"uint8_t", "u8"}, Scalar{Scalar::Unsigned, 1})
          .Cases({"uint16_t", "u16"}, Scalar{Scalar::Unsigned, 2})
          .Cases({"uint", "u"}, Scalar{Scalar::Unsigned, 4})
          .Cases({"uint64_t", "u64"}, Scalar{Scalar::Unsigned, 8})
          .Default(std::nullopt);

  unsigned rows = 1, columns = 1;
  bool valid = scalar.has_value();
  auto consumeExtent = [&](unsigned &extent) {
    valid &= !shape.consumeInteger(10, extent) && extent >= 2 && extent <= 4;
  };
  if (shape.consume_front("vec")) {
    consumeExtent(rows);
  } else if (shape.consume_front("mat")) {
    consumeExtent(columns);
    rows = columns;
    if (shape.consume_front("x"))
      consumeExtent(rows);
  }
  if (valid && shape.empty())
    return DataType::get(*scalar, rows, columns, layout);
  lex.fail("unknown data type '" + spelling + "'");
  return DataType::get(Scalar());
}

/// Without `typeIfNew`, the binding must exist already.
VkScriptParser::Bound &
VkScriptParser::parseBinding(std::optional<DescriptorKind> typeIfNew) {
  constexpr uint32_t highest = 65535;
  uint32_t set = 0, binding = lex.integer("a binding", 0, highest);
  if (lex.accept(":"))
    set = std::exchange(binding, lex.integer("a binding", 0, highest));

  Bound &bound = boundBuffers[{set, binding}];
  if (bound.buffer)
    return bound;
  bound.buffer = &addBuffer(Twine(set) + ":" + Twine(binding),
                            DataType::get({Scalar::Signed, 1}));
  if (typeIfNew)
    bind(current,
         {lex.getLine(), set, binding, *typeIfNew, 0, {{bound.buffer}}});
  else
    lex.fail("no buffer is bound at " + bound.buffer->name);
  return bound;
}

WriteCommand VkScriptParser::parseWrite(const Buffer *buffer,
                                        const DataType &type) {
  WriteCommand write{buffer, lex.integer("an offset")};
  std::vector<Number> values = parseValues(type);
  write.bytes.resize(type.getSizeOf(values.size()));
  for (auto [index, value] : llvm::enumerate(values))
    type.getScalar(index).store(&write.bytes[type.getElementOffset(index)],
                                value);
  return write;
}

VkScriptParser::Action VkScriptParser::parseBoundWrite(Bound &bound,
                                                       Layout layout) {
  DataType type = parseType(layout);
  WriteCommand write = parseWrite(bound.buffer, type);
  if (!std::exchange(bound.hasType, true))
    bound.buffer->type = type;
  bound.bytesWritten =
      std::max(bound.bytesWritten, write.offset + write.bytes.size());
  resize(*bound.buffer,
         llvm::divideCeil(bound.bytesWritten, bound.buffer->type.getStride()));
  return write;
}

VkScriptParser::Action VkScriptParser::parsePushConstants() {
  if (!pushConstants)
    pushConstants =
        &addBuffer("push_constants", DataType::get({Scalar::Unsigned, 1}));
  WriteCommand write = parseWrite(pushConstants, parseType());
  uint64_t end = write.offset + write.bytes.size();
  if (end > maxPushConstantBytes)
    lex.unsupported("more than " + Twine(maxPushConstantBytes) +
                    " bytes of push constants");
  else
    resize(*pushConstants, std::max(pushConstants->elements, end));
  return write;
}

VkScriptParser::Action VkScriptParser::parseProbeBuffer() {
  DataType type = parseType();
  Bound &bound = parseBinding(std::nullopt);
  if (!std::exchange(bound.hasType, true))
    bound.buffer->type = type;

  ExpectValues expect{bound.buffer, type, lex.integer("an offset")};
  if (!lex.accept("~="))
    expect.op = CompareOp(
        unsigned(CompareOp::Less) +
        lex.choose("a comparison", {"<", "==", "<=", ">", "!=", ">="}));
  else if (!tolerances.empty())
    expect.tolerance = tolerances.front();
  expect.values = parseValues(type);
  return expect;
}

llvm::Error amber::parseVkScript(StringRef text, Script &script) {
  return VkScriptParser(text, script).parse();
}
