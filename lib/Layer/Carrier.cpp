//===- Carrier.cpp - The shader that Turnip is given to compile -----------===//
//
// Everything that it reads is mixed into one value, which differs between lanes
// and ends in an atomic on workgroup memory. So nothing is optimized away, and
// the layout need not have anything to write to.
//
//===----------------------------------------------------------------------===//

#include "Carrier.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <map>
#include <set>
#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.hpp11>

using namespace ir3;
using namespace ir3::layer;
using enum spv::Op;
using spv::Decoration;
using spv::StorageClass;

namespace {
/// An operand: an id, a number, or a member of one of SPIR-V's enumerations.
struct Word {
  template <typename T>
  Word(T value) : bits(uint32_t(value)) {}
  uint32_t bits;
};
using Id = uint32_t;
using Words = llvm::SmallVector<Word, 8>;
using Section = std::vector<uint32_t>;

class CarrierBuilder {
public:
  void readIds(bool isLinear);
  void readPushConstants(uint32_t dwords);
  void readDescriptors(llvm::ArrayRef<LayoutBinding> bindings);
  Section finish(unsigned lanes);

private:
  static void add(Section &section, spv::Op op, const Words &operands);
  /// Equal declarations give one id. `type` is 0 for a type.
  Id declare(spv::Op op, Id type, const Words &operands);
  Id type(spv::Op op, const Words &operands) {
    return declare(op, 0, operands);
  }
  Id constant(uint32_t bits) { return declare(OpConstant, u32, {bits}); }
  Id pointer(StorageClass space, Id to) {
    return type(OpTypePointer, {space, to});
  }
  Id variable(StorageClass space, Id type);
  Id bind(const LayoutBinding &binding, StorageClass space, Id type);
  /// A struct around an array of `length` elements, or of any number for 0.
  Id block(Id element, uint32_t stride, uint32_t length);
  Id emit(spv::Op op, Id type, Words operands);
  Id loadBuiltIn(spv::BuiltIn builtIn, Id type);
  Id loadWord(StorageClass space, Words path);

  void mix(Id word) {
    sum = emit(OpIAdd, u32, {emit(OpBitwiseXor, u32, {sum, word}), sum});
  }
  void mixTexel(Id texel) {
    mix(emit(OpBitcast, u32, {emit(OpCompositeExtract, f32, {texel, 0})}));
  }
  Id imageType(bool isBuffer, bool isStorage);
  void sample(Id combined);
  void readImage(const LayoutBinding &binding, bool isBuffer, bool isStorage);
  void readDescriptor(const LayoutBinding &binding);

  static constexpr Id entry = 1, glsl = 2;
  Id next = glsl + 1;
  Section decorations, globals, body;
  std::map<Section, Id> declared;
  std::set<spv::Capability> capabilities = {
      spv::Capability::Shader, spv::Capability::DotProductKHR,
      spv::Capability::DotProductInput4x8BitPackedKHR};
  Words inputs;
  Id u32 = type(OpTypeInt, {32, 0}), f32 = type(OpTypeFloat, {32});
  Id texel = type(OpTypeVector, {f32, 4});
  Id sum = 0;
  /// The last of each that was loaded on its own, or 0.
  Id sampler = 0, sampledImage = 0;
};
} // namespace

void CarrierBuilder::add(Section &section, spv::Op op, const Words &operands) {
  section.push_back((operands.size() + 1) << spv::WordCountShift |
                    uint32_t(op));
  for (Word operand : operands)
    section.push_back(operand.bits);
}

Id CarrierBuilder::declare(spv::Op op, Id type, const Words &operands) {
  Section key = {type};
  add(key, op, operands);
  auto [found, isNew] = declared.try_emplace(key, next);
  if (isNew) {
    Words all = type ? Words{type, next++} : Words{next++};
    all.append(operands);
    add(globals, op, all);
  }
  return found->second;
}

Id CarrierBuilder::variable(StorageClass space, Id type) {
  Id pointerType = pointer(space, type);
  add(globals, OpVariable, {pointerType, next, space});
  return next++;
}

Id CarrierBuilder::bind(const LayoutBinding &binding, StorageClass space,
                        Id type) {
  Id id = variable(space, type);
  add(decorations, OpDecorate, {id, Decoration::DescriptorSet, binding.set});
  add(decorations, OpDecorate, {id, Decoration::Binding, binding.binding});
  return id;
}

Id CarrierBuilder::block(Id element, uint32_t stride, uint32_t length) {
  Id count = constant(length), array = next++, id = next++;
  if (length)
    add(globals, OpTypeArray, {array, element, count});
  else
    add(globals, OpTypeRuntimeArray, {array, element});
  add(globals, OpTypeStruct, {id, array});
  add(decorations, OpDecorate, {array, Decoration::ArrayStride, stride});
  add(decorations, OpDecorate, {id, Decoration::Block});
  add(decorations, OpMemberDecorate, {id, 0, Decoration::Offset, 0});
  return id;
}

Id CarrierBuilder::emit(spv::Op op, Id type, Words operands) {
  operands.insert(operands.begin(), {type, next});
  add(body, op, operands);
  return next++;
}

Id CarrierBuilder::loadBuiltIn(spv::BuiltIn builtIn, Id type) {
  Id id = variable(StorageClass::Input, type);
  add(decorations, OpDecorate, {id, Decoration::BuiltIn, builtIn});
  inputs.push_back(id);
  return emit(OpLoad, type, {id});
}

Id CarrierBuilder::loadWord(StorageClass space, Words path) {
  return emit(OpLoad, u32,
              {emit(OpAccessChain, pointer(space, u32), std::move(path))});
}

void CarrierBuilder::readIds(bool isLinear) {
  using enum spv::BuiltIn;
  Id triple = type(OpTypeVector, {u32, 3});
  sum = emit(OpCompositeExtract, u32,
             {loadBuiltIn(LocalInvocationId, triple), 0});
  Id group = loadBuiltIn(WorkgroupId, triple);
  Id count = loadBuiltIn(NumWorkgroups, triple);
  Words product = {glsl, GLSLstd450Fma};
  for (unsigned axis = 0; axis < 3; ++axis) {
    mix(emit(OpCompositeExtract, u32, {group, axis}));
    product.push_back(emit(OpConvertUToF, f32,
                           {emit(OpCompositeExtract, u32, {count, axis})}));
  }
  // These go to the preamble, where Turnip does one or both on the vector ALU.
  // So that preamble is not early, and the override file has the choice.
  Id fused = emit(OpBitcast, u32, {emit(OpExtInst, f32, product)});
  mix(emit(
      OpUDotKHR, u32,
      {fused, fused, spv::PackedVectorFormat::PackedVectorFormat4x8BitKHR}));
  // Only a shader with an immediate shows where they start.
  mix(constant(0x12345678));
  // Turnip then supplies all driver parameters too.
  if (isLinear) {
    capabilities.insert(spv::Capability::GroupNonUniform);
    mix(loadBuiltIn(SubgroupId, u32));
  }
}

void CarrierBuilder::readPushConstants(uint32_t dwords) {
  constexpr StorageClass space = StorageClass::PushConstant;
  if (!dwords)
    return;
  Id all = variable(space, block(u32, 4, dwords)), zero = constant(0);
  mix(loadWord(space, {all, zero, zero}));
  mix(loadWord(space, {all, zero, emit(OpUMod, u32, {sum, constant(dwords)})}));
}

Id CarrierBuilder::imageType(bool isBuffer, bool isStorage) {
  using enum spv::ImageFormat;
  if (isBuffer)
    capabilities.insert(isStorage ? spv::Capability::ImageBuffer
                                  : spv::Capability::SampledBuffer);
  return type(OpTypeImage,
              {f32, isBuffer ? spv::Dim::Buffer : spv::Dim::Dim2D, 0, 0, 0,
               isStorage ? 2 : 1, isStorage ? Rgba32f : Unknown});
}

void CarrierBuilder::sample(Id combined) {
  Id x = emit(OpConvertUToF, f32, {sum});
  Id place = emit(OpCompositeConstruct, type(OpTypeVector, {f32, 2}), {x, x});
  mixTexel(emit(OpImageSampleExplicitLod, texel,
                {combined, place, spv::ImageOperandsMask::Lod, x}));
}

void CarrierBuilder::readImage(const LayoutBinding &binding, bool isBuffer,
                               bool isStorage) {
  Id kind = imageType(isBuffer, isStorage);
  Id id = bind(binding, StorageClass::UniformConstant, kind);
  Id image = emit(OpLoad, kind, {id});
  Id pair = type(OpTypeVector, {u32, 2});
  Id place = isBuffer ? sum : emit(OpCompositeConstruct, pair, {sum, sum});
  mixTexel(emit(isStorage ? OpImageRead : OpImageFetch, texel, {image, place}));
  if (!isStorage) {
    sampledImage = isBuffer ? sampledImage : image;
    return;
  }
  add(decorations, OpDecorate, {id, Decoration::NonWritable});
  capabilities.insert(spv::Capability::ImageQuery);
  Id size = emit(OpImageQuerySize, isBuffer ? u32 : pair, {image});
  mix(isBuffer ? size : emit(OpCompositeExtract, u32, {size, 0}));
}

/// Turnip reads read-only storage as a texture, and asks for its size as
/// storage. Doing both sets both bindless flags.
void CarrierBuilder::readDescriptor(const LayoutBinding &binding) {
  using enum DescriptorKind;
  Id zero = constant(0);
  switch (binding.kind) {
  case UniformBuffer:
  case DynamicUniformBuffer: {
    Id id = bind(binding, StorageClass::Uniform,
                 block(type(OpTypeVector, {u32, 4}), 16, 1));
    return mix(loadWord(StorageClass::Uniform, {id, zero, zero, zero}));
  }
  case StorageBuffer:
  case DynamicStorageBuffer: {
    Id buffer = block(u32, 4, 0);
    add(decorations, OpMemberDecorate, {buffer, 0, Decoration::NonWritable});
    Id id = bind(binding, StorageClass::StorageBuffer, buffer);
    mix(loadWord(StorageClass::StorageBuffer, {id, zero, sum}));
    return mix(emit(OpArrayLength, u32, {id, 0}));
  }
  case Sampler:
  case CombinedImageSampler: {
    Id kind = binding.kind == Sampler
                  ? type(OpTypeSampler, {})
                  : type(OpTypeSampledImage, {imageType(false, false)});
    Id loaded = emit(OpLoad, kind,
                     {bind(binding, StorageClass::UniformConstant, kind)});
    return binding.kind == Sampler ? void(sampler = loaded) : sample(loaded);
  }
  case SampledImage:
  case StorageImage:
    return readImage(binding, false, binding.kind == StorageImage);
  case UniformTexelBuffer:
  case StorageTexelBuffer:
    return readImage(binding, true, binding.kind == StorageTexelBuffer);
  case InlineUniformBlock:
  case InputAttachment:
    return;
  }
}

/// Turnip prefetches descriptors only from the sets that a shader uses.
void CarrierBuilder::readDescriptors(llvm::ArrayRef<LayoutBinding> bindings) {
  std::set<std::pair<uint32_t, DescriptorKind>> seen;
  for (const LayoutBinding &binding : bindings)
    if (seen.emplace(binding.set, binding.kind).second)
      readDescriptor(binding);
  if (sampler && sampledImage)
    sample(emit(OpSampledImage,
                type(OpTypeSampledImage, {imageType(false, false)}),
                {sampledImage, sampler}));
}

static Words spell(llvm::StringRef text) {
  Words words(text.size() / 4 + 1, 0);
  for (auto [index, c] : llvm::enumerate(text))
    words[index / 4].bits |= uint32_t(c) << 8 * (index % 4);
  return words;
}

Section CarrierBuilder::finish(unsigned lanes) {
  // The two literals end up in the code, whose hash no other shader then has.
  Id cell = variable(StorageClass::Workgroup, u32);
  for (Id value : {sum, constant(0x6972332d), constant(0x4c617972)})
    emit(OpAtomicXor, u32,
         {cell, constant(uint32_t(spv::Scope::Workgroup)), constant(0), value});
  Id none = type(OpTypeVoid, {}), signature = type(OpTypeFunction, {none});

  constexpr uint32_t version13 = 0x00010300;
  Id label = next++;
  Section all = {spv::MagicNumber, version13, 0, next, 0};
  for (spv::Capability capability : capabilities)
    add(all, OpCapability, {capability});
  add(all, OpExtension, spell("SPV_KHR_integer_dot_product"));
  Words import = {glsl}, point = {spv::ExecutionModel::GLCompute, entry};
  import.append(spell("GLSL.std.450"));
  point.append(spell("main"));
  point.append(inputs);
  add(all, OpExtInstImport, import);
  add(all, OpMemoryModel,
      {spv::AddressingModel::Logical, spv::MemoryModel::GLSL450});
  add(all, OpEntryPoint, point);
  add(all, OpExecutionMode,
      {entry, spv::ExecutionMode::LocalSize, lanes, 1, 1});
  llvm::append_range(all, decorations);
  llvm::append_range(all, globals);
  add(all, OpFunction, {none, entry, 0, signature});
  add(all, OpLabel, {label});
  llvm::append_range(all, body);
  add(all, OpReturn, {});
  add(all, OpFunctionEnd, {});
  return all;
}

std::vector<uint32_t> layer::makeCarrier(const PipelineLayout &used,
                                         unsigned waveSize, bool isLinear) {
  CarrierBuilder builder;
  builder.readIds(isLinear);
  builder.readPushConstants(used.pushConstantBytes / 4);
  builder.readDescriptors(used.bindings);
  return builder.finish(waveSize);
}
