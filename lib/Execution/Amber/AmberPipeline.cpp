//===- AmberPipeline.cpp - The PIPELINE block of AmberScript --------------===//

#include "AmberScript.h"

#include "llvm/ADT/STLExtras.h"

#include <bit>

using namespace ir3::exec;
using namespace ir3::exec::amber;
using ir3::Stage;

constexpr uint32_t maxDescriptorSet = 31;
constexpr uint32_t maxBinding = 65535;

void AmberScriptParser::parsePipeline(bool derived) {
  Pipeline &pipeline = script.pipelines.emplace_back();
  unsigned firstLine = lex.getLine();
  if (lex.accept("ray_tracing"))
    return lex.unsupported("ray tracing");
  if (!derived)
    pipeline.isCompute =
        lex.choose("a kind of pipeline", {"graphics", "compute"});
  StringRef name = parseNewName(pipelines, "pipeline");
  if (derived) {
    lex.expect("FROM");
    if (const Pipeline *parent = lookUp(pipelines, "pipeline"))
      pipeline = *parent;
  }
  pipeline.name = name;
  pipelines[name] = &pipeline;

  for (lex.endLine(); lex.inBlock("PIPELINE"); lex.endLine())
    parsePipelineItem(pipeline);
  if (pipeline.shaders.empty())
    lex.failAt(firstLine, "pipeline '" + name + "' has no shader");
  if (pipeline.state.viewMask &&
      llvm::any_of(pipeline.feedback, llvm::identity()))
    lex.failAt(firstLine, "transform feedback does not work with a VIEW_MASK");
  if (!pipeline.isCompute && !lex.failed())
    completeAttachments(pipeline);
}

void AmberScriptParser::parsePipelineItem(Pipeline &pipeline) {
  GraphicsState &state = pipeline.state;
  if (lex.accept("ATTACH"))
    return parseAttach(pipeline);
  if (lex.accept("BIND"))
    return parseBind(pipeline);
  if (lex.accept("SUBGROUP"))
    return parseSubgroup(pipeline);
  if (lex.accept("VERTEX_DATA"))
    return parseVertexData(pipeline);
  if (lex.accept("INDEX_DATA"))
    return parseIndexData(pipeline);
  if (lex.accept("VIEWPORT"))
    return parseViewport(state);
  if (lex.accept("DEPTH"))
    return parseDepth(state.depth);
  if (lex.accept("STENCIL"))
    return parseStencil(state);
  if (lex.accept("BLEND"))
    return parseBlend(state);

  if (lex.accept("FRAMEBUFFER_SIZE")) {
    pipeline.width = lex.integer("a width", 1, maxFramebufferSize);
    pipeline.height = lex.integer("a height", 1, maxFramebufferSize);
  } else if (lex.accept("VIEW_MASK")) {
    state.viewMask = lex.integer("a mask", 0, llvm::maxUIntN(maxViews));
    if (pipeline.isCompute)
      lex.fail("only a graphics pipeline has views");
  } else if (lex.accept("POLYGON_MODE")) {
    state.polygonMode = parsePolygonMode();
  } else if (lex.accept("PATCH_CONTROL_POINTS")) {
    state.patchControlPoints =
        lex.integer("a number of points", 1, maxPatchControlPoints);
  } else if (lex.accept("SHADER_OPTIMIZATION")) {
    AttachedShader *attached = parseAttachedShader(pipeline);
    while (lex.inBlock("SHADER_OPTIMIZATION")) {
      // spirv-opt's other arguments name files, which a script must not write.
      StringRef flag = lex.peek();
      if (!flag.starts_with("--") && flag != "-O" && flag != "-Os")
        lex.expected("a pass of spirv-opt");
      attached->optimizerFlags.emplace_back(lex.word("a pass"));
    }
  } else {
    lex.expected("a part of a pipeline");
  }
}

void AmberScriptParser::parseAttach(Pipeline &pipeline) {
  AttachedShader attached;
  attached.shader = lookUp(shaders, "shader");
  if (!attached.shader)
    return;
  std::optional<Stage> stage =
      lex.accept("TYPE") ? parseStage() : attached.shader->stage;
  if (!stage)
    return lex.fail("a multi shader is attached with a TYPE");
  if ((stage == Stage::Compute) != pipeline.isCompute)
    return lex.fail("a compute pipeline takes a compute shader and no other");
  attached.stage = *stage;

  if (lex.accept("ENTRY_POINT"))
    attached.entry = lex.word("an entry point");
  while (lex.accept("SPECIALIZE")) {
    uint32_t id = lex.integer("a constant's id");
    lex.expect("AS");
    Scalar scalar{Scalar::Kind(
        lex.choose("a 32-bit type", {"uint32", "int32", "float"}))};
    uint32_t bits;
    scalar.store(reinterpret_cast<uint8_t *>(&bits), lex.value(scalar));
    attached.specializations.push_back({id, bits});
  }
  attach(pipeline, std::move(attached));
}

AttachedShader *AmberScriptParser::parseAttachedShader(Pipeline &pipeline) {
  const Shader *shader = lookUp(shaders, "shader");
  for (AttachedShader &attached : pipeline.shaders)
    if (attached.shader == shader)
      return &attached;
  if (shader)
    lex.fail("shader '" + shader->name + "' is not attached to the pipeline");
  return nullptr;
}

void AmberScriptParser::parseSubgroup(Pipeline &pipeline) {
  using Size = AttachedShader::SubgroupSize;
  AttachedShader *attached = parseAttachedShader(pipeline);
  while (lex.inBlock("SUBGROUP")) {
    // Waves are always filled in order, and a fixed size is one way to vary.
    if (lex.accept("FULLY_POPULATED") || lex.accept("VARYING_SIZE")) {
      parseBoolean();
    } else if (!lex.accept("REQUIRED_SIZE")) {
      lex.expected("an option of SUBGROUP");
    } else if (lex.accept("MIN")) {
      attached->subgroupSize = Size::Smallest;
    } else if (lex.accept("MAX")) {
      attached->subgroupSize = Size::Largest;
    } else {
      attached->subgroupSize = Size::Exact;
      attached->exactSubgroupSize = lex.integer("a subgroup size", 1, 128);
    }
  }
}

void AmberScriptParser::parseBind(Pipeline &pipeline) {
  enum { OneBuffer, BufferArray, OneSampler, SamplerArray };
  unsigned kind = lex.choose(
      "what to bind", {"BUFFER", "BUFFER_ARRAY", "SAMPLER", "SAMPLER_ARRAY"});
  DescriptorBinding binding;
  binding.line = lex.getLine();
  if (kind >= OneSampler) {
    binding.type = DescriptorKind::Sampler;
    do
      binding.elements.push_back({nullptr, lookUp(samplers, "sampler")});
    while (kind == SamplerArray && !lex.failed() &&
           lex.peek() != "DESCRIPTOR_SET");
    return parseDescriptorOptions(pipeline, std::move(binding));
  }

  Buffer *buffer;
  do {
    buffer = lookUp(buffers, "buffer");
    binding.elements.push_back({buffer});
  } while (kind == BufferArray && buffer && lex.peek() != "AS");
  lex.expect("AS");
  if (lex.failed() ||
      (kind == OneBuffer && (parseAttachment(pipeline, *buffer) ||
                             parseRecording(pipeline, *buffer))))
    return;

  constexpr DescriptorKind kinds[] = {DescriptorKind::CombinedImageSampler,
                                      DescriptorKind::SampledImage,
                                      DescriptorKind::StorageImage,
                                      DescriptorKind::UniformTexelBuffer,
                                      DescriptorKind::StorageTexelBuffer,
                                      DescriptorKind::UniformBuffer,
                                      DescriptorKind::StorageBuffer,
                                      DescriptorKind::DynamicUniformBuffer,
                                      DescriptorKind::DynamicStorageBuffer,
                                      DescriptorKind::InputAttachment,
                                      DescriptorKind::InlineUniformBlock};
  binding.type = kinds[lex.choose("a use for the buffer",
                                  {"combined_image_sampler", "sampled_image",
                                   "storage_image", "uniform_texel_buffer",
                                   "storage_texel_buffer", "uniform", "storage",
                                   "uniform_dynamic", "storage_dynamic",
                                   "input_attachment", "inline_uniform"})];
  if (binding.type == DescriptorKind::InlineUniformBlock && kind != OneBuffer)
    lex.fail("inline uniform blocks cannot form an array");
  if (binding.type == DescriptorKind::InputAttachment && pipeline.isCompute)
    lex.fail("only a graphics pipeline has input attachments");
  if (binding.type == DescriptorKind::CombinedImageSampler) {
    lex.expect("SAMPLER");
    std::optional<Sampler> sampler = lookUp(samplers, "sampler");
    for (DescriptorBinding::Element &element : binding.elements)
      element.sampler = sampler;
  }
  parseDescriptorOptions(pipeline, std::move(binding));
}

/// False if the buffer is bound through a descriptor instead.
bool AmberScriptParser::parseAttachment(Pipeline &pipeline, Buffer &buffer) {
  if (lex.accept("push_constant")) {
    if (buffer.getSize() > maxPushConstantBytes)
      lex.unsupported("more than " + Twine(maxPushConstantBytes) +
                      " bytes of push constants");
    pipeline.pushConstants = &buffer;
    return true;
  }

  bool isDepth = lex.accept("depth_stencil");
  if (isDepth) {
    pipeline.depthStencil = {&buffer};
  } else if (lex.accept("resolve")) {
    pipeline.resolveTargets.push_back({&buffer});
  } else if (lex.accept("color")) {
    lex.expect("LOCATION");
    Attachment &color =
        pipeline.colors[lex.integer("a location", 0, maxColorAttachments - 1)];
    color = {&buffer};
    if (lex.accept("BASE_MIP_LEVEL"))
      color.mipLevel = lex.integer("a level", 0, buffer.mipLevels - 1);
  } else {
    return false;
  }
  if (!buffer.type.format || buffer.type.format->isDepthOrStencil() != isDepth)
    lex.fail("buffer '" + buffer.name + "' needs a " +
             (isDepth ? "depth or stencil" : "colour") + " format");
  return true;
}

/// False unless the buffer is to receive vertices.
bool AmberScriptParser::parseRecording(Pipeline &pipeline,
                                       const Buffer &buffer) {
  if (lex.accept("vertices")) {
    lex.expect("LOCATIONS");
    pipeline.vertices = &buffer;
    pipeline.vertexLocations =
        lex.integer("a number of locations", 0, maxVaryingLocations);
    if (buffer.getSize() < sizeof(Texel))
      lex.fail("buffer '" + buffer.name + "' has no room for the header of " +
               Twine(sizeof(Texel)) + " bytes");
  } else if (lex.accept("transform_feedback")) {
    lex.expect("BINDING");
    pipeline.feedback[lex.integer("a binding", 0, maxFeedbackBuffers - 1)] =
        &buffer;
  } else {
    return false;
  }
  if (pipeline.isCompute)
    lex.fail("only a graphics pipeline has vertices");
  return true;
}

void AmberScriptParser::parseDescriptorOptions(Pipeline &pipeline,
                                               DescriptorBinding binding) {
  lex.expect("DESCRIPTOR_SET");
  binding.set = lex.integer("a set", 0, maxDescriptorSet);
  lex.expect("BINDING");
  binding.binding = lex.integer("a binding", 0, maxBinding);
  while (!lex.atLineEnd()) {
    if (lex.accept("BASE_MIP_LEVEL")) {
      binding.baseMipLevel = lex.integer("a level");
    } else if (lex.accept("OFFSET") || lex.accept("DESCRIPTOR_OFFSET")) {
      for (DescriptorBinding::Element &element : binding.elements)
        element.offset += lex.integer("an offset");
    } else if (lex.accept("DESCRIPTOR_RANGE")) {
      for (DescriptorBinding::Element &element : binding.elements)
        if (!lex.accept("-1"))
          element.range = lex.integer("a range", 1);
    } else {
      lex.expected("an option of BIND");
    }
  }
  bind(pipeline, std::move(binding));
}

void AmberScriptParser::parseVertexData(Pipeline &pipeline) {
  VertexData data;
  data.buffer = lookUp(buffers, "buffer");
  if (!data.buffer)
    return;
  lex.expect("LOCATION");
  data.location = lex.integer("a location", 0, maxVertexAttributes - 1);

  DataType type = data.buffer->type;
  std::optional<uint32_t> stride;
  while (!lex.atLineEnd()) {
    if (lex.accept("RATE"))
      data.perInstance = lex.choose("a rate", {"vertex", "instance"});
    else if (lex.accept("FORMAT"))
      type = DataType::get(parseFormat());
    else if (lex.accept("OFFSET"))
      data.offset = lex.integer("an offset");
    else if (lex.accept("STRIDE"))
      stride = lex.integer("a stride");
    else
      lex.expected("an option of VERTEX_DATA");
  }
  if (!type.format)
    return lex.fail("the type of '" + data.buffer->name +
                    "' is not a vertex format");
  data.format = *type.format;
  data.stride = stride.value_or(type.getStride());
  llvm::erase_if(pipeline.vertexData, [&](const VertexData &other) {
    return other.location == data.location;
  });
  pipeline.vertexData.push_back(std::move(data));
}

void AmberScriptParser::parseIndexData(Pipeline &pipeline) {
  pipeline.indices = lookUp(buffers, "buffer");
  if (!pipeline.indices)
    return;
  const DataType &type = pipeline.indices->type;
  if (type.scalars.size() != 1 || type.scalars[0].kind == Scalar::Float ||
      type.getStride() > sizeof(uint32_t))
    lex.fail("indices are integers of 8, 16 or 32 bits");
}

void AmberScriptParser::parseViewport(GraphicsState &state) {
  Rectangle area = parseRectangle("SIZE");
  for (float value : {area.x, area.y, area.width, area.height})
    if (std::abs(value) > maxFramebufferSize)
      lex.fail("the viewport is past the limit of " +
               Twine(maxFramebufferSize) + " pixels");
  Viewport viewport{area.x, area.y, area.width, area.height};
  uint32_t index = 0;
  while (!lex.atLineEnd()) {
    if (lex.accept("MIN_DEPTH"))
      viewport.minDepth = lex.real();
    else if (lex.accept("MAX_DEPTH"))
      viewport.maxDepth = lex.real();
    else if (lex.accept("INDEX"))
      index = lex.integer("an index", 0, maxViewports - 1);
    else
      lex.expected("'MIN_DEPTH', 'MAX_DEPTH' or 'INDEX'");
  }
  if (index < state.viewports.size())
    state.viewports[index] = viewport;
  else if (index == state.viewports.size())
    state.viewports.push_back(viewport);
  else
    lex.fail("viewport " + Twine(state.viewports.size()) + " must come first");
}

void AmberScriptParser::parseDepth(DepthState &depth) {
  auto parseNamed = [&](StringRef name) {
    lex.expect(name);
    return lex.real();
  };
  while (lex.inBlock("DEPTH")) {
    if (lex.accept("TEST")) {
      depth.test = parseBoolean();
    } else if (lex.accept("WRITE")) {
      depth.write = parseBoolean();
    } else if (lex.accept("CLAMP")) {
      depth.clamp = parseBoolean();
    } else if (lex.accept("COMPARE_OP")) {
      depth.compareOp = parseCompareOp();
    } else if (lex.accept("BOUNDS")) {
      // As in Amber, giving the bounds does not enable their test.
      depth.minBound = parseNamed("min");
      depth.maxBound = parseNamed("max");
    } else if (lex.accept("BIAS")) {
      depth.bias = true;
      depth.biasConstant = parseNamed("constant");
      depth.biasClamp = parseNamed("clamp");
      depth.biasSlope = parseNamed("slope");
    } else {
      lex.expected("an option of DEPTH");
    }
  }
}

void AmberScriptParser::parseStencil(GraphicsState &state) {
  enum { Front, Back, Both };
  unsigned faces = lex.choose("a face", {"front", "back", "front_and_back"});
  auto set = [&](auto member, auto value) {
    if (faces != Back)
      state.front.*member = value;
    if (faces != Front)
      state.back.*member = value;
  };
  auto parseByte = [&] { return lex.integer("a value", 0, UINT8_MAX); };
  while (lex.inBlock("STENCIL")) {
    if (lex.accept("TEST"))
      state.stencilTest = parseBoolean();
    else if (lex.accept("FAIL_OP"))
      set(&StencilFace::failOp, parseStencilOp());
    else if (lex.accept("PASS_OP"))
      set(&StencilFace::passOp, parseStencilOp());
    else if (lex.accept("DEPTH_FAIL_OP"))
      set(&StencilFace::depthFailOp, parseStencilOp());
    else if (lex.accept("COMPARE_OP"))
      set(&StencilFace::compareOp, parseCompareOp());
    else if (lex.accept("COMPARE_MASK"))
      set(&StencilFace::compareMask, parseByte());
    else if (lex.accept("WRITE_MASK"))
      set(&StencilFace::writeMask, parseByte());
    else if (lex.accept("REFERENCE"))
      set(&StencilFace::reference, parseByte());
    else
      lex.expected("an option of STENCIL");
  }
}

void AmberScriptParser::parseBlend(GraphicsState &state) {
  state.blend = true;
  while (lex.inBlock("BLEND")) {
    if (lex.accept("SRC_COLOR_FACTOR"))
      state.color.source = parseBlendFactor();
    else if (lex.accept("DST_COLOR_FACTOR"))
      state.color.destination = parseBlendFactor();
    else if (lex.accept("COLOR_OP"))
      state.color.op = parseBlendOp();
    else if (lex.accept("SRC_ALPHA_FACTOR"))
      state.alpha.source = parseBlendFactor();
    else if (lex.accept("DST_ALPHA_FACTOR"))
      state.alpha.destination = parseBlendFactor();
    else if (lex.accept("ALPHA_OP"))
      state.alpha.op = parseBlendOp();
    else
      lex.expected("an option of BLEND");
  }
}
