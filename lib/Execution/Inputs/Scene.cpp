//===- Scene.cpp - A script that exercises one shader ---------------------===//
//
// The text is parsed once, with empty buffers. A trial then fills those in
// place.
//
//===----------------------------------------------------------------------===//

#include "Execution/Inputs/Scene.h"

#include "Neighbours.h"

#include "Support/Unsupported.h"

#include "llvm/Support/FormatVariadic.h"

using namespace ir3;
using namespace ir3::exec;
using namespace ir3::exec::inputs;
using llvm::Error;
using llvm::formatv;
using llvm::StringRef;
using nir::Builtin;
using nir::Dim;
using std::string;

/// Pixels along each side of the framebuffer: a wave's worth in all.
static constexpr unsigned frameSize = 8;
static constexpr unsigned numSamples = 4;
/// An array of descriptors that is sized at run time gets this many, and any
/// array repeats its buffers after a few.
static constexpr unsigned openArrayLength = 16, mostDistinct = 5;
static constexpr uint64_t mostBufferBytes = 16 << 20;

static constexpr StringRef stageNames[] = {"vertex",
                                           "tessellation_control",
                                           "tessellation_evaluation",
                                           "geometry",
                                           "fragment",
                                           "compute"};

static string getFormat(Slot::Kind kind) {
  return string("R32G32B32A32_") + (kind == Slot::Float    ? "SFLOAT"
                                    : kind == Slot::Signed ? "SINT"
                                                           : "UINT");
}

/// From a name such as "rgba16f" to Vulkan's.
static string getFormat(const ImageUse &use) {
  Slot::Kind kind = !use.isInteger ? Slot::Float
                    : use.isSigned ? Slot::Signed
                                   : Slot::Unsigned;
  if (use.isCompared)
    return "D32_SFLOAT";
  StringRef name = nir::stringifyImageFormat(use.format);
  if (name == "unknown")
    return use.isAtomic ? "R32" + getFormat(kind).substr(12) : getFormat(kind);
  if (name == "r11f_g11f_b10f")
    return "B10G11R11_UFLOAT_PACK32";
  if (name.consume_front("rgb10_a2"))
    return name.empty() ? "A2B10G10R10_UNORM_PACK32"
                        : "A2B10G10R10_UINT_PACK32";
  StringRef channels = name.take_while(llvm::isAlpha);
  StringRef bits = name.drop_front(channels.size()).take_while(llvm::isDigit);
  StringRef suffix = name.drop_front(channels.size() + bits.size());
  string format;
  for (char channel : channels)
    format += llvm::toUpper(channel) + bits.str();
  return format + llvm::StringSwitch<const char *>(suffix)
                      .Case("f", "_SFLOAT")
                      .Case("i", "_SINT")
                      .Case("ui", "_UINT")
                      .Case("_snorm", "_SNORM")
                      .Default("_UNORM");
}

/// A filtered image is small, so that an uncertain coordinate matters little.
/// Its sides differ, so that they cannot be confused.
static string getShape(const ImageUse &use, DescriptorKind kind) {
  if (isTexelBuffer(kind))
    return formatv("BUFFER {{} FORMAT {0} SIZE 1024", getFormat(use));
  bool isStorage = kind == DescriptorKind::StorageImage;
  unsigned width = use.isSampled ? 8 : use.dim == Dim::Dim3d ? 16 : 32;
  unsigned height = use.dim == Dim::Cube ? width : width + 4;
  if (use.dim == Dim::Subpass)
    width = height = frameSize;
  string shape = formatv("IMAGE {{} FORMAT {0} {1} WIDTH {2}", getFormat(use),
                         use.dim == Dim::Dim1d   ? "DIM_1D"
                         : use.dim == Dim::Dim3d ? "DIM_3D"
                         : use.dim == Dim::Cube  ? "DIM_CUBE"
                                                 : "DIM_2D",
                         width);
  if (use.dim != Dim::Dim1d)
    shape += formatv(" HEIGHT {0}", height);
  if (use.dim == Dim::Dim3d)
    shape += " DEPTH 6";
  if (use.isArray)
    shape += " LAYERS 4";
  if (use.isMultisampled)
    shape += formatv(" SAMPLES {0}", numSamples);
  else if (!isStorage && use.dim != Dim::Subpass)
    shape += " MIP_LEVELS 3";
  return shape;
}

static StringRef getUse(DescriptorKind kind) {
  switch (kind) {
  case DescriptorKind::UniformBuffer:
    return "uniform";
  case DescriptorKind::StorageBuffer:
    return "storage";
  case DescriptorKind::SampledImage:
    return "sampled_image";
  case DescriptorKind::CombinedImageSampler:
    return "combined_image_sampler";
  case DescriptorKind::StorageImage:
    return "storage_image";
  case DescriptorKind::UniformTexelBuffer:
    return "uniform_texel_buffer";
  case DescriptorKind::StorageTexelBuffer:
    return "storage_texel_buffer";
  default:
    return "input_attachment";
  }
}

Error Scene::addMemory(const string &name, unsigned index, unsigned element,
                       const std::vector<uint8_t> *bytes) {
  const Block &block = subject.reflection.blocks[index];
  uint64_t size =
      index ? chooseSize(block) : subject.reflection.info.pushConstantSize;
  size = llvm::alignTo(std::max<uint64_t>(size, bytes ? bytes->size() : 0), 4);
  if (size > mostBufferBytes && !bytes)
    return unsupported("a buffer of " + llvm::Twine(size) + " bytes");
  inputs.push_back(
      {Input::Memory, name, "", size / 4, index, element, false, bytes});

  constexpr unsigned mostAddresses = 64;
  for (const auto &[field, pointee] : block.addresses) {
    string target = formatv("pointee_{0}", pointee);
    if (llvm::none_of(inputs,
                      [&](const Input &input) { return input.name == target; }))
      if (Error error = addMemory(target, pointee, 0, nullptr))
        return error;
    unsigned count = 0;
    forEachInstance(field, size, [&](uint64_t offset) {
      if (++count <= mostAddresses)
        declarations += formatv("# DEVICE_ADDRESS {0} INTO {1} OFFSET {2}\n",
                                target, name, offset);
    });
  }
  return Error::success();
}

Error Scene::addResource(const Resource &resource) {
  const auto &[set, binding, kind, declared, partiallyBound] = resource.binding;
  const ImageUse &use = resource.image;
  string name = formatv("set{0}_binding{1}", set, binding),
         sampler = name + "_sampler";
  if (kind == DescriptorKind::Sampler ||
      kind == DescriptorKind::CombinedImageSampler)
    // Mirroring has no seam at which a rounded coordinate would jump.
    declarations += formatv(
        "SAMPLER {0} MAG_FILTER {1} MIN_FILTER {1} ADDRESS_MODE_U {2} "
        "ADDRESS_MODE_V {2} ADDRESS_MODE_W {2} MAX_LOD 2.0{3}\n",
        sampler, use.isInteger ? "nearest" : "linear", "mirrored_repeat",
        use.isCompared ? " COMPARE on COMPARE_OP less_or_equal" : "");

  auto found = given.buffers.find({set, binding});
  const std::vector<uint8_t> *bytes =
      found == given.buffers.end() ? nullptr : &found->second;
  unsigned count = declared ? declared : openArrayLength;
  string names;
  for (unsigned i = 0; i != count; ++i) {
    string element =
        count == 1 ? name : formatv("{0}_{1}", name, i % mostDistinct).str();
    names += " " + (kind == DescriptorKind::Sampler ? sampler : element);
    if (i >= mostDistinct || kind == DescriptorKind::Sampler)
      continue;
    if (!isBuffer(kind))
      inputs.push_back({.kind = Input::Texels,
                        .name = element,
                        .shape = getShape(use, kind),
                        .given = bytes});
    else if (Error error = addMemory(element, resource.block, i, bytes))
      return error;
  }
  pipeline += formatv("  BIND {0}{1}{2}",
                      kind == DescriptorKind::Sampler ? "SAMPLER" : "BUFFER",
                      count == 1 ? "" : "_ARRAY", names);
  if (kind != DescriptorKind::Sampler)
    pipeline += formatv(" AS {0}", getUse(kind));
  if (kind == DescriptorKind::CombinedImageSampler)
    pipeline += " SAMPLER " + sampler;
  pipeline += formatv(" DESCRIPTOR_SET {0} BINDING {1}\n", set, binding);
  return Error::success();
}

void Scene::addShader(Stage stage, const string &assembly) {
  shaders +=
      formatv("SHADER {0} {1}_stage SPIRV-ASM TARGET_ENV spv1.0\n{2}END\n\n",
              stageNames[unsigned(stage)], getExtension(stage), assembly);
  pipeline += formatv("  ATTACH {0}_stage\n", getExtension(stage));
}

void Scene::addAttribute(Input::Kind kind, unsigned location, Slot::Kind type) {
  string name = formatv("attribute{0}", location);
  inputs.push_back({.kind = kind,
                    .name = name,
                    .words = 4 * uint64_t(numVertices),
                    .isInteger = type != Slot::Float});
  pipeline += formatv("  VERTEX_DATA {0} LOCATION {1} FORMAT {2} STRIDE 16\n",
                      name, location, getFormat(type));
}

void Scene::addAttachments() {
  const Reflection &shader = subject.reflection;
  bool wantsSamples =
      shader.info.sampleShading ||
      shader.outputs.builtins.contains(Builtin::SampleMask) ||
      shader.systemValues.contains(nir::SystemValue::SampleMaskIn) ||
      llvm::any_of(shader.resources, [](const Resource &resource) {
        return resource.image.dim == Dim::Subpass &&
               resource.image.isMultisampled;
      });
  auto add = [&](const string &name, const string &format, const string &use) {
    inputs.push_back(
        {Input::Result, name,
         formatv("IMAGE {{} FORMAT {0} DIM_2D WIDTH {1} HEIGHT {1} SAMPLES {2}",
                 format, frameSize, wantsSamples ? numSamples : 1)});
    pipeline += formatv("  BIND BUFFER {0} AS {1}\n", name, use);
  };
  for (const auto &[location, slot] : shader.outputs.slots)
    add(formatv("colour{0}", location), getFormat(slot.getKind()),
        formatv("color LOCATION {0}", location));
  if (shader.outputs.slots.empty())
    add("colour0", getFormat(Slot::Float), "color LOCATION 0");
  // Without a colour, the depth shows which fragments survive.
  if (shader.outputs.builtins.contains(Builtin::FragDepth) ||
      shader.outputs.slots.empty()) {
    add("depth", "D32_SFLOAT", "depth_stencil");
    pipeline +=
        "  DEPTH\n    TEST on\n    WRITE on\n    COMPARE_OP always\n  END\n";
  }
}

Error Scene::addDraw() {
  const Reflection &shader = subject.reflection;
  const nir::ShaderInfo &info = shader.info;
  StringRef topology = "TRIANGLE_LIST";
  unsigned perPrimitive = 3, primitives = 4, pointSize = 0;
  pipeline += formatv("  FRAMEBUFFER_SIZE {0} {0}\n", frameSize);
  if (info.stage == Stage::Fragment) {
    primitives = 2;
    if (shader.systemValues.contains(nir::SystemValue::PointCoord))
      std::tie(topology, perPrimitive, primitives, pointSize) =
          std::tuple("POINT_LIST", 1, 1, frameSize);
    addAttachments();
  } else if (info.stage == Stage::Geometry) {
    using enum nir::Primitive;
    std::tie(topology, perPrimitive) =
        info.inputPrimitive == Points  ? std::pair("POINT_LIST", 1)
        : info.inputPrimitive == Lines ? std::pair("LINE_LIST", 2)
        : info.inputPrimitive == LinesAdjacency
            ? std::pair("LINE_LIST_WITH_ADJACENCY", 4)
        : info.inputPrimitive == TrianglesAdjacency
            ? std::pair("TRIANGLE_LIST_WITH_ADJACENCY", 6)
            : std::pair("TRIANGLE_LIST", 3);
  } else if (info.stage != Stage::Vertex) {
    topology = "PATCH_LIST";
    primitives = info.stage == Stage::TessEval ? 2 : 4;
    perPrimitive =
        info.stage == Stage::TessEval && info.outputVertices
            ? info.outputVertices
            : std::max({4U, shader.inputVertices, info.outputVertices});
    pipeline += formatv("  PATCH_CONTROL_POINTS {0}\n", perPrimitive);
  }
  numVertices = perPrimitive * primitives;
  draw =
      formatv("DRAW_ARRAY AS {0} START_IDX 0 COUNT {1}", topology, numVertices);

  if (info.stage == Stage::Vertex) {
    if (shader.systemValues.contains(nir::SystemValue::InstanceIndex) ||
        shader.systemValues.contains(nir::SystemValue::BaseInstance))
      draw += " START_INSTANCE 1 INSTANCE_COUNT 2";
    for (const auto &[location, slot] : shader.inputs.slots)
      addAttribute(Input::Attribute, location, slot.getKind());
  } else {
    std::optional<Attributes> attributes = chooseAttributes(shader);
    if (!attributes)
      return unsupported("a shader that reads all 32 locations");
    addShader(Stage::Vertex, makeVertexShader(shader, *attributes, pointSize));
    for (auto [location, kind] : attributes->passed)
      addAttribute(Input::Attribute, location, kind);
    addAttribute(info.stage == Stage::Fragment ? Input::Corners
                                               : Input::Attribute,
                 attributes->position, Slot::Float);
  }

  if (info.stage == Stage::TessEval)
    addShader(Stage::TessControl, makeControlShader(shader, perPrimitive));
  if (info.stage == Stage::TessControl) {
    unsigned binding = 0, words = 0;
    for (const nir::Binding &declared : info.bindings)
      binding = std::max(binding, declared.set ? 0 : declared.binding + 1);
    addShader(Stage::TessEval, makeEvaluationShader(shader, binding, words));
    inputs.push_back(
        {Input::Result, "patches", "", uint64_t(words) * primitives});
    pipeline += formatv(
        "  BIND BUFFER patches AS storage DESCRIPTOR_SET 0 BINDING {0}\n",
        binding);
  } else if (info.stage != Stage::Fragment) {
    constexpr unsigned mostVertices = 256;
    unsigned locations = shader.outputs.slots.empty()
                             ? 0
                             : shader.outputs.slots.rbegin()->first + 1;
    unsigned room =
        info.stage == Stage::Vertex ? 2 * numVertices : mostVertices;
    inputs.push_back(
        {Input::Result, "vertices", "",
         4 * (1 + uint64_t(room) * (Vertex::Location0 + locations))});
    pipeline += formatv("  BIND BUFFER vertices AS vertices LOCATIONS {0}\n",
                        locations);
  }
  return Error::success();
}

Error Scene::build(StringRef name) {
  const Reflection &shader = subject.reflection;
  if (llvm::any_of(shader.info.entry, llvm::isSpace) ||
      StringRef(shader.info.entry).contains('#'))
    return unsupported("an entry point whose name a script cannot spell");
  pipeline = "  ATTACH subject ENTRY_POINT " + shader.info.entry;
  for (auto [id, bits] : subject.specializations)
    pipeline += formatv(" SPECIALIZE {0} AS uint32 {1}", id, bits);
  pipeline += "\n";
  if (subject.subgroupSize)
    pipeline += formatv("  SUBGROUP subject\n    REQUIRED_SIZE {0}\n  END\n",
                        subject.subgroupSize);

  if (shader.info.pushConstantSize) {
    if (given.pushConstants.size() >
        llvm::alignTo(shader.info.pushConstantSize, 4))
      return llvm::createStringError("the shader has only " +
                                     llvm::Twine(shader.info.pushConstantSize) +
                                     " bytes of push constants");
    if (Error error = addMemory("push_constants", 0, 0, &given.pushConstants))
      return error;
    pipeline += "  BIND BUFFER push_constants AS push_constant\n";
  } else if (!given.pushConstants.empty()) {
    return llvm::createStringError("the shader has no push constants");
  }
  for (auto [set, binding] : llvm::make_first_range(given.buffers))
    if (llvm::none_of(shader.resources, [key = std::pair(set, binding)](
                                            const Resource &resource) {
          return std::pair(resource.binding.set, resource.binding.binding) ==
                     key &&
                 resource.binding.kind != DescriptorKind::Sampler;
        }))
      return llvm::createStringError(
          formatv("the shader uses no buffer or image at set {0}, binding {1}",
                  set, binding));
  for (const Resource &resource : shader.resources)
    if (Error error = addResource(resource))
      return error;
  if (shader.info.stage != Stage::Compute) {
    if (given.groups)
      return llvm::createStringError("only a compute shader has workgroups");
    if (Error error = addDraw())
      return error;
  }

  string buffers;
  for (const Input &input : inputs)
    buffers +=
        input.shape.empty()
            ? formatv("BUFFER {0} DATA_TYPE uint32 SIZE {1} FILL 0\n",
                      input.name, input.words)
                  .str()
            : formatv((input.shape + " FILL 0\n").c_str(), input.name).str();
  if (Error error =
          amber::parseScript(printAround("SPIRV-HEX\n", buffers), name)
              .moveInto(script))
    return error;
  // Each stage is assembled once, however many engines run it.
  for (amber::Shader &stage : script->shaders) {
    if (stage.name == "subject")
      stage.source.contents = subject.module;
    else if (Error error =
                 compileToSPIRV(stage.source, {.targetEnv = stage.targetEnv})
                     .moveInto(stage.source.contents))
      return error;
    stage.source.language = SourceLanguage::SPIRVBinary;
  }
  return Error::success();
}

llvm::Expected<std::unique_ptr<Scene>>
Scene::create(Subject subject, GivenInputs given, StringRef name) {
  std::unique_ptr<Scene> scene(new Scene(std::move(subject), std::move(given)));
  if (Error error = scene->build(name))
    return error;
  return scene;
}

string Scene::printAround(StringRef subjectText, StringRef buffers) const {
  const nir::ShaderInfo &info = subject.reflection.info;
  bool isCompute = info.stage == Stage::Compute;
  string run =
      isCompute ? formatv("{0} {1} {2}", groups[0], groups[1], groups[2]).str()
                : draw;
  // Most kernels look only at x, and would race along the other axes.
  if (isCompute && !info.workgroupSize[0])
    run += subject.reflection.isKernel ? " WORKGROUP_SIZE 64 1 1"
                                       : " WORKGROUP_SIZE 8 4 2";
  return formatv("#!amber\n\nSHADER {0} subject {1}END\n\n{2}{3}{4}\nPIPELINE "
                 "{5} pipeline\n{6}END\n\nRUN pipeline {7}\n",
                 stageNames[unsigned(info.stage)], subjectText, shaders,
                 buffers, declarations, isCompute ? "compute" : "graphics",
                 pipeline, run);
}
