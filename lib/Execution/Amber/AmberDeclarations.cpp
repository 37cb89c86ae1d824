//===- AmberDeclarations.cpp - Shaders, types, buffers and samplers -------===//

#include "AmberScript.h"

#include "Support/Files.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

#include <bit>

using namespace ir3::exec;
using namespace ir3::exec::amber;
using ir3::Stage;

/// The most bytes in a structure or a sized array.
constexpr uint32_t maxTypeSize = 1 << 16;
constexpr uint32_t maxMipLevels = std::bit_width(maxFramebufferSize);
constexpr uint32_t maxLayers = 2048;

llvm::Error amber::parseAmberScript(StringRef text, Script &script) {
  return AmberScriptParser(text, script).parse();
}

llvm::Error AmberScriptParser::parse() {
  while (lex.skipBlankLines()) {
    parseStatement();
    lex.endLine();
  }
  parseAddressComments();
  return lex.getError();
}

void AmberScriptParser::parseStatement() {
  if (parseCommand(script.commands))
    return;
  if (lex.accept("SHADER"))
    return parseShader();
  if (lex.accept("BUFFER") || lex.accept("IMAGE"))
    return parseBuffer();
  if (lex.accept("SAMPLER"))
    return parseSampler();
  if (lex.accept("STRUCT"))
    return parseStruct();
  if (lex.accept("PIPELINE"))
    return parsePipeline(/*derived=*/false);
  if (lex.accept("DERIVE_PIPELINE"))
    return parsePipeline(/*derived=*/true);

  if (lex.accept("DEVICE_FEATURE") || lex.accept("DEVICE_EXTENSION") ||
      lex.accept("INSTANCE_EXTENSION") || lex.accept("DEVICE_PROPERTY")) {
    script.requirements.push_back({lex.word("a name").str(), lex.getLine()});
  } else if (lex.accept("VIRTUAL_FILE")) {
    StringRef name = parseNewName(virtualFiles, "virtual file");
    unsigned firstLine = lex.getLine() + 1;
    virtualFiles[name] = {parseTextBlock("VIRTUAL_FILE"), firstLine};
  } else if (lex.accept("SET")) {
    lex.expect("ENGINE_DATA");
    lex.expect("fence_timeout_ms");
    lex.integer("a time");
  } else if (lex.accept("ACCELERATION_STRUCTURE")) {
    lex.unsupported("ray tracing");
  } else {
    lex.expected("a command");
  }
}

/// The comment may come before the buffers that it names.
void AmberScriptParser::parseAddressComments() {
  unsigned lineNumber = 0;
  for (StringRef line : llvm::split(text, '\n')) {
    ++lineNumber;
    line = line.ltrim();
    if (lex.failed() || !line.consume_front("#"))
      continue;
    Lexer comment(line, script.fileName, lineNumber);
    if (!comment.accept("DEVICE_ADDRESS"))
      continue;
    Lexer lookAhead = comment;
    lookAhead.word("a buffer");
    if (!lookAhead.accept("INTO"))
      continue;

    lex = comment;
    const Buffer *buffer = lookUp(buffers, "buffer");
    lex.expect("INTO");
    const Buffer *target = lookUp(buffers, "buffer");
    uint64_t offset = lex.accept("OFFSET") ? lex.integer("an offset") : 0;
    lex.endLine();
    if (!lex.failed() && offset + sizeof(uint64_t) > target->getSize())
      lex.fail("buffer '" + target->name + "' has no room for an address at " +
               "byte " + Twine(offset));
    script.addressStores.push_back({buffer, target, offset});
  }
}

StringRef AmberScriptParser::parseTextBlock(StringRef block) {
  lex.endLine();
  unsigned firstLine = lex.getLine();
  StringRef contents = lex.linesUntil(
      [](StringRef line) { return Lexer(line, "").peek() == "END"; });
  if (!lex.accept("END"))
    lex.failAt(firstLine, "the file ends before the END of " + block);
  return contents;
}

std::string AmberScriptParser::parseFileName() {
  StringRef name = lex.word("a file name");
  if (llvm::sys::path::is_absolute(name))
    return name.str();
  llvm::SmallString<128> path = llvm::sys::path::parent_path(script.fileName);
  llvm::sys::path::append(path, name);
  return std::string(path);
}

std::string AmberScriptParser::load(llvm::Expected<std::string> contents) {
  if (contents)
    return std::move(*contents);
  lex.fail(llvm::toString(contents.takeError()));
  return "";
}

std::optional<Stage> AmberScriptParser::parseStage() {
  for (StringRef stage : {"ray_generation", "any_hit", "closest_hit", "miss",
                          "intersection", "callable"})
    if (lex.accept(stage))
      lex.unsupported("ray tracing");
  if (lex.accept("multi"))
    return std::nullopt;
  return Stage(
      lex.choose("a shader stage",
                 {"vertex", "tessellation_control", "tessellation_evaluation",
                  "geometry", "fragment", "compute"}));
}

void AmberScriptParser::parseShader() {
  std::optional<Stage> stage = parseStage();
  Shader &shader = addShader(parseNewName(shaders, "shader"), stage);
  shaders[shader.name] = &shader;
  if (lex.accept("PASSTHROUGH"))
    return makePassthrough(shader);

  if (lex.peek() == "HLSL" || lex.peek() == "OPENCL-C")
    return lex.unsupported("shaders in " + lex.peek());
  enum { GLSL, Assembly, Binary, Hex, MLIR };
  unsigned language =
      lex.choose("a shader language",
                 {"GLSL", "SPIRV-ASM", "SPIRV-BIN", "SPIRV-HEX", "MLIR"});
  if (language == GLSL && !stage)
    lex.fail("a multi shader must be SPIR-V");
  if (lex.accept("TARGET_ENV"))
    shader.targetEnv = lex.word("a target environment");

  ShaderSource &source = shader.source;
  if (lex.accept("FILE")) {
    source.fileName = parseFileName();
    source.firstLine = 1;
    source.contents = load(language == Binary || language == MLIR
                               ? readFile(source.fileName)
                               : readText(source.fileName));
  } else if (language == Binary) {
    lex.expect("FILE");
  } else if (lex.accept("VIRTUAL_FILE")) {
    if (auto file = lookUp(virtualFiles, "virtual file"))
      std::tie(source.contents, source.firstLine) = *file;
  } else {
    source.firstLine = lex.getLine() + 1;
    source.contents = parseTextBlock("SHADER");
  }

  if (language == Hex)
    setHexSource(shader, std::exchange(source.contents, ""));
  else if (language == MLIR)
    source.language = SourceLanguage::MLIR;
  else if (language != GLSL)
    source.language = language == Assembly ? SourceLanguage::SPIRVAssembly
                                           : SourceLanguage::SPIRVBinary;
}

std::optional<Scalar> AmberScriptParser::lookUpScalar(StringRef name) {
  if (name == "float" || name == "double" || name == "float16")
    return Scalar{Scalar::Float, uint8_t(name == "float"    ? 4
                                         : name == "double" ? 8
                                                            : 2)};
  Scalar::Kind kind = name.consume_front("u") ? Scalar::Unsigned //
                                              : Scalar::Signed;
  unsigned bits;
  if (!name.consume_front("int") || name.getAsInteger(10, bits) ||
      !llvm::is_contained({8u, 16u, 32u, 64u}, bits))
    return std::nullopt;
  return Scalar{kind, uint8_t(bits / 8)};
}

/// Consumes the "vec3" or "mat2x4" and the brackets around a scalar's name.
static bool consumeShape(StringRef &name, unsigned &rows, unsigned &columns) {
  auto consumeExtent = [&](unsigned &extent) {
    return !name.consumeInteger(10, extent) && extent >= 2 && extent <= 4;
  };
  if (name.consume_front("mat")) {
    if (!consumeExtent(columns) || !name.consume_front("x"))
      return false;
  } else if (!name.consume_front("vec")) {
    return true;
  }
  return consumeExtent(rows) && name.consume_front("<") &&
         name.consume_back(">");
}

AmberScriptParser::LaidOut AmberScriptParser::parseType() {
  StringRef spelling = lex.word("a data type");
  auto [name, brackets] = spelling.split('[');
  bool isArray = name.size() != spelling.size();
  uint32_t length = 1;
  bool valid = !isArray || brackets == "]" ||
               (brackets.consume_back("]") &&
                !brackets.getAsInteger(10, length) && length != 0);

  LaidOut types;
  unsigned rows = 1, columns = 1;
  if (auto found = structs.find(name); found != structs.end()) {
    types = found->second;
  } else if (std::optional<Format> format = Format::parse(name)) {
    types.fill(DataType::get(*format));
  } else if (consumeShape(name, rows, columns) && lookUpScalar(name)) {
    for (Layout layout : {Layout::Std430, Layout::Std140})
      types[unsigned(layout)] =
          DataType::get(*lookUpScalar(name), rows, columns, layout);
  } else {
    valid = false;
  }
  if (!valid)
    lex.fail("unknown data type '" + spelling + "'");
  else if (uint64_t(length) * types[0].getStride() > maxTypeSize)
    lex.fail("a type may have at most " + Twine(maxTypeSize) + " bytes");
  if (lex.failed())
    return {DataType::get(Scalar()), DataType::get(Scalar())};

  for (Layout layout : {Layout::Std430, Layout::Std140}) {
    DataType &type = types[unsigned(layout)];
    if (isArray)
      type.makeArrayElement(layout);
    const DataType element = type;
    for (uint32_t index = 1; index < length; ++index)
      type.append(element, type.size);
  }
  return types;
}

void AmberScriptParser::parseStruct() {
  StringRef name = parseNewName(structs, "structure");
  uint32_t stride =
      lex.accept("STRIDE") ? lex.integer("a stride", 1, maxTypeSize) : 0;
  LaidOut types;
  for (lex.endLine(); lex.inBlock("STRUCT"); lex.endLine()) {
    LaidOut member = parseType();
    lex.word("a name for the member");
    std::optional<uint32_t> offset;
    if (lex.accept("OFFSET"))
      offset = lex.integer("an offset", types[0].size, maxTypeSize);
    if (lex.peek() == "ARRAY_STRIDE" || lex.peek() == "MATRIX_STRIDE")
      lex.unsupported(lex.peek());
    for (auto [type, part] : llvm::zip_equal(types, member))
      type.append(part,
                  offset.value_or(llvm::alignTo(type.size, part.alignment)));
    if (types[0].size > maxTypeSize)
      lex.fail("a type may have at most " + Twine(maxTypeSize) + " bytes");
  }
  if (types[0].scalars.empty())
    return lex.fail("structure '" + name + "' has no members");
  if (stride != 0 && stride < types[0].size)
    return lex.fail("the members of '" + name + "' do not fit its stride");

  for (Layout layout : {Layout::Std430, Layout::Std140}) {
    DataType &type = types[unsigned(layout)];
    if (stride < type.size) {
      type.makeArrayElement(layout);
    } else {
      type.size = stride;
      type.alignment = llvm::MinAlign(type.alignment, stride);
    }
  }
  structs[name] = std::move(types);
}

/// Why Vulkan has no such image, or null.
static const char *findShapeProblem(const Buffer &image) {
  if (image.dim == ImageDim::Cube && image.width != image.height)
    return "the faces of a cube must be square";
  if (image.dim == ImageDim::Dim3D && image.layers != 0)
    return "a 3D image cannot have LAYERS";
  if (image.depth != 1 && (image.dim == ImageDim::Cube || image.layers != 0))
    return "a cube or an array image cannot have a DEPTH";
  if (image.dim == ImageDim::Dim1D && image.layers != 0 && image.height != 1)
    return "a 1D array image cannot have a HEIGHT";
  if (image.dim != ImageDim::Dim2D && image.samples != 1)
    return "only a 2D image can have SAMPLES";
  return nullptr;
}

/// BUFFER and IMAGE differ only in which of the options make sense.
void AmberScriptParser::parseBuffer() {
  StringRef name = parseNewName(buffers, "buffer");
  Buffer &buffer = addBuffer(name, {});
  buffers[name] = &buffer;
  LaidOut types;
  Layout layout = Layout::Std430;
  uint64_t elements = 0;
  std::optional<uint32_t> height;
  constexpr uint32_t maxExtent = 1 << 24;
  while (true) {
    if (lex.accept("DATA_TYPE"))
      types = parseType();
    else if (lex.accept("FORMAT"))
      types.fill(DataType::get(parseFormat()));
    else if (lex.accept("STD140"))
      layout = Layout::Std140;
    else if (lex.accept("STD430"))
      layout = Layout::Std430;
    else if (lex.accept("SIZE"))
      elements = lex.integer("a number of elements");
    else if (lex.accept("WIDTH"))
      buffer.width = lex.integer("a width", 1, maxExtent);
    else if (lex.accept("HEIGHT"))
      height = lex.integer("a height", 1, maxFramebufferSize);
    else if (lex.accept("DEPTH"))
      buffer.depth = lex.integer("a depth", 1, maxFramebufferSize);
    else if (lex.accept("LAYERS"))
      buffer.layers = lex.integer("a number of layers", 1, maxLayers);
    else if (lex.accept("MIP_LEVELS"))
      buffer.mipLevels = lex.integer("a number of levels", 1, maxMipLevels);
    else if (lex.accept("SAMPLES"))
      buffer.samples = 1 << lex.choose("a number of samples",
                                       {"1", "2", "4", "8", "16", "32", "64"});
    else if (lex.peek().starts_with("DIM_"))
      buffer.dim =
          ImageDim(unsigned(ImageDim::Dim1D) +
                   lex.choose("a dimensionality",
                              {"DIM_1D", "DIM_2D", "DIM_3D", "DIM_CUBE"}));
    else
      break;
  }
  buffer.type = types[unsigned(layout)];
  if (buffer.type.scalars.empty())
    return lex.expected("'DATA_TYPE' or 'FORMAT'");
  bool isCube = buffer.dim == ImageDim::Cube;
  buffer.height = height.value_or(isCube ? buffer.width : 1);
  if (buffer.width == 0 &&
      (buffer.height * buffer.depth != 1 || buffer.layers != 0 || isCube))
    return lex.expected("'WIDTH'");
  if (const char *problem = findShapeProblem(buffer))
    return lex.fail(problem);
  if (buffer.samples > 8)
    return lex.unsupported("more than 8 samples in a pixel");

  if (buffer.width != 0)
    elements = uint64_t(buffer.width) * buffer.height * buffer.depth *
               buffer.getLayerCount();
  if (resize(buffer, elements) && !lex.atLineEnd())
    parseInitializer(buffer);
  if (buffer.width != 0 && buffer.elements != elements)
    lex.fail("image '" + name + "' has " + Twine(elements) +
             " texels, but data for " + Twine(buffer.elements));
}

void AmberScriptParser::parseInitializer(Buffer &buffer) {
  if (lex.accept("DATA"))
    return parseData(lex, buffer, /*untilEnd=*/true);
  if (lex.accept("FILE"))
    return parseDataFile(buffer);

  Number value, step;
  if (lex.accept("FILL")) {
    value = lex.number();
  } else if (lex.accept("SERIES_FROM")) {
    value = lex.number();
    lex.expect("INC_BY");
    step = lex.number();
  } else {
    return lex.expected("'DATA', 'FILL', 'SERIES_FROM' or 'FILE'");
  }

  const DataType &type = buffer.type;
  uint64_t stride = type.getStride();
  buffer.initializer.resize(buffer.getSize());
  for (uint64_t start = 0; start < buffer.initializer.size(); start += stride) {
    for (const Scalar &scalar : type.scalars) {
      scalar.store(&buffer.initializer[start], value);
      value.integer += step.integer;
      // Adding zero would lose the sign of -0.0.
      if (step.real != 0)
        value.real += step.real;
    }
  }
}

void AmberScriptParser::parseData(Lexer &source, Buffer &buffer,
                                  bool untilEnd) {
  resize(buffer, 0);
  for (uint64_t index = 0;
       untilEnd ? source.inBlock("DATA") : source.skipBlankLines(); ++index)
    initialize(buffer, index, source.value(buffer.type.getScalar(index)));
}

void AmberScriptParser::parseDataFile(Buffer &buffer) {
  if (lex.accept("TEXT")) {
    std::string path = parseFileName();
    std::string contents = load(readText(path));
    Lexer source(contents, path);
    parseData(source, buffer, /*untilEnd=*/false);
    lex.adoptFailure(source);
  } else if (lex.accept("BINARY")) {
    std::string contents = load(readFile(parseFileName()));
    if (resize(buffer,
               llvm::divideCeil(contents.size(), uint64_t(buffer.samples) *
                                                     buffer.type.getStride())))
      buffer.initializer.assign(contents.begin(), contents.end());
  } else {
    lex.unsupported("buffers read from PNG files");
  }
}

void AmberScriptParser::parseSampler() {
  StringRef name = parseNewName(samplers, "sampler");
  auto parseFilter = [&] {
    return Filter(lex.choose("a filter", {"nearest", "linear"}));
  };
  auto parseAddressMode = [&] {
    return AddressMode(lex.choose(
        "an address mode", {"repeat", "mirrored_repeat", "clamp_to_edge",
                            "clamp_to_border", "mirrored_clamp_to_edge"}));
  };
  auto parseBorderColor = [&] {
    // The image's format decides between integers and floats.
    return BorderColor(
        lex.choose("a border colour",
                   {"float_transparent_black", "int_transparent_black",
                    "float_opaque_black", "int_opaque_black",
                    "float_opaque_white", "int_opaque_white"}) /
        2);
  };

  Sampler sampler;
  sampler.maxLod = 1;
  while (!lex.atLineEnd()) {
    if (lex.accept("MAG_FILTER"))
      sampler.magFilter = parseFilter();
    else if (lex.accept("MIN_FILTER"))
      sampler.minFilter = parseFilter();
    else if (lex.accept("ADDRESS_MODE_U"))
      sampler.addressModes[0] = parseAddressMode();
    else if (lex.accept("ADDRESS_MODE_V"))
      sampler.addressModes[1] = parseAddressMode();
    else if (lex.accept("ADDRESS_MODE_W"))
      sampler.addressModes[2] = parseAddressMode();
    else if (lex.accept("BORDER_COLOR"))
      sampler.borderColor = parseBorderColor();
    else if (lex.accept("MIN_LOD"))
      sampler.minLod = lex.real();
    else if (lex.accept("MAX_LOD"))
      sampler.maxLod = lex.real();
    else if (lex.accept("NORMALIZED_COORDS"))
      sampler.normalizedCoords = true;
    else if (lex.accept("UNNORMALIZED_COORDS"))
      sampler.normalizedCoords = false;
    else if (lex.accept("COMPARE"))
      parseBoolean(); // The shader's instruction decides.
    else if (lex.accept("COMPARE_OP"))
      sampler.compareOp = parseCompareOp();
    else
      lex.expected("an option of SAMPLER");
  }
  if (!sampler.normalizedCoords)
    sampler.minLod = sampler.maxLod = 0;
  if (sampler.minLod > sampler.maxLod)
    lex.fail("MIN_LOD is above MAX_LOD");
  samplers[name] = sampler;
}
