//===- Arguments.cpp - Registers and descriptors, and their record --------===//
//
// Only the patterns know which arguments a shader needs, so each is appended to
// the entry point when it is first asked for. At the end they are put in the
// order of the table, which is how LLVM assigns their registers.
//
//===----------------------------------------------------------------------===//

#include "Shader.h"

#include "Dialect/NIR/Analysis/Layout.h"
#include "Support/Diagnostics.h"

using namespace ir3::amd;
using ir3::DescriptorKind;
using nir::ResourceKind;

namespace {
enum class File : uint8_t { User, Scalar, Vector };
enum class Shape : uint8_t { Int, Pointer, Float, Pair, Triple };
enum class Presence : uint8_t {
  Always,
  IfUsed,
  /// Always an argument to LLVM, but in registers only if it is used.
  IfEnabled,
};

struct Row {
  llvm::StringLiteral name;
  File file;
  unsigned stages, generations;
  Shape shape;
  unsigned count;
  Presence presence;
};
} // namespace

static constexpr unsigned vertex = 1 << unsigned(nir::Stage::Vertex),
                          fragment = 1 << unsigned(nir::Stage::Fragment),
                          compute = 1 << unsigned(nir::Stage::Compute),
                          gfx9 = 1 << 9, gfx10 = 1 << 10, gfx11 = 1 << 11,
                          all = ~0u;

static constexpr Row rows[] = {
#define ARGUMENT(Name, name, file, stages, generations, shape, count,          \
                 presence)                                                     \
  {name,  File::file,        stages, generations, Shape::shape,                \
   count, Presence::presence},
#include "Arguments.def"
};

/// Pointers in arguments have 32 bits, and these above them.
static constexpr unsigned shortPointerSpace = 6;
static constexpr uint32_t addressHighBits = 0xffff8000;

static constexpr uint32_t imageBytes = 32, bufferBytes = 16;

static Type getType(mlir::MLIRContext *context, Shape shape) {
  if (shape == Shape::Int)
    return mlir::IntegerType::get(context, 32);
  if (shape == Shape::Pointer)
    return LLVM::LLVMPointerType::get(context, shortPointerSpace);
  return nir::getVectorOf(mlir::Float32Type::get(context),
                          unsigned(shape) - unsigned(Shape::Float) + 1);
}

/// For a kind of descriptor, or of use.
template <typename Kind>
static uint32_t getDescriptorSize(Kind kind) {
  switch (kind) {
  case Kind::CombinedImageSampler:
    return imageBytes + bufferBytes;
  case Kind::SampledImage:
  case Kind::StorageImage:
  case Kind::InputAttachment:
    return imageBytes;
  default:
    return bufferBytes;
  }
}

Shader::Shader(mlir::func::FuncOp entry, const Target &target)
    : entry(entry), info(nir::getShaderInfo(entry)), target(target),
      entryBlock(&entry.front()) {}

bool Shader::has(Argument argument, unsigned index) const {
  const Row &row = rows[unsigned(argument)];
  return (row.stages >> unsigned(info.stage) & 1) &&
         (row.generations >> target.generation & 1) && index < row.count;
}

Value Shader::get(Argument argument, unsigned index) {
  assert(has(argument, index) && "no such argument in this stage");
  Value &value = arguments[{argument, index}];
  mlir::Location location = entryBlock->getParentOp()->getLoc();
  if (!value)
    value = entryBlock->addArgument(
        getType(location.getContext(), rows[unsigned(argument)].shape),
        location);
  return value;
}

Value Shader::getInlinePushWord(uint32_t word) {
  unsigned index = llvm::find(pushWords, word) - pushWords.begin();
  if (!has(Argument::PushWord, index))
    return {};
  if (index == pushWords.size())
    pushWords.push_back(word);
  return get(Argument::PushWord, index);
}

unsigned Shader::getAttribute(Slot slot, bool isFlat) {
  std::pair key(slot, isFlat);
  if (!llvm::is_contained(attributes, key))
    attributes.push_back(key);
  return llvm::find(attributes, key) - attributes.begin();
}

static mlir::LogicalResult
checkPushConstants(mlir::func::FuncOp entry,
                   const ir3::PipelineLayout &layout) {
  mlir::WalkResult result = entry.walk([&](nir::LoadOp load) {
    if (llvm::Error error = nir::checkPushConstants(load, layout))
      return mlir::WalkResult(
          ir3::emitFailure(load.getLoc(), std::move(error)));
    return mlir::WalkResult::advance();
  });
  return mlir::failure(result.wasInterrupted());
}

mlir::LogicalResult Shader::layOutDescriptors() {
  std::vector<LayoutBinding> layout =
      sortBindings(target.options.layout
                       ? target.options.layout->bindings
                       : nir::reflectLayout(info, unsizedArrayLength).bindings);
  std::map<std::pair<uint32_t, uint32_t>, const LayoutBinding *> given;
  std::map<uint32_t, uint64_t> setSizes;
  json::Array described;
  for (const LayoutBinding &binding : layout) {
    auto refuse = [&](StringRef reason) -> mlir::LogicalResult {
      return emitRefusal(entry.getLoc())
             << "unsupported on " << target.options.gpu << ": set "
             << binding.set << ", binding " << binding.binding << " " << reason;
    };
    if (!given.try_emplace({binding.set, binding.binding}, &binding).second)
      return refuse("is in the pipeline layout twice");
    uint64_t &size = setSizes[binding.set];
    uint32_t stride = getDescriptorSize(binding.kind);
    bindings[{binding.set, binding.binding}] = {uint32_t(size), stride};
    std::string kind = getName(binding.kind).str();
    llvm::replace(kind, '-', '_');
    described.push_back(json::Object{{"set", binding.set},
                                     {"binding", binding.binding},
                                     {"kind", kind},
                                     {"offset", size},
                                     {"stride", stride}});
    bool isInline = binding.kind == DescriptorKind::InlineUniformBlock;
    size += uint64_t(stride) * (isInline        ? 1
                                : binding.count ? binding.count
                                                : unsizedArrayLength);
    if (size > UINT32_MAX)
      return refuse("makes its descriptor set larger than 4 GiB");
  }
  record["bindings"] = std::move(described);

  if (target.options.layout &&
      failed(checkPushConstants(entry, *target.options.layout)))
    return mlir::failure();
  mlir::WalkResult result = entry.walk([&](nir::ResourceOp use) {
    llvm::Error error =
        nir::checkBinding(use, info, given[{use.getSet(), use.getBinding()}]);
    if (error)
      return mlir::WalkResult(emitFailure(use.getLoc(), std::move(error)));
    return mlir::WalkResult::advance();
  });
  return mlir::failure(result.wasInterrupted());
}

Value ir3::amd::loadConstant(Builder &b, Type type, Value pointer,
                             Value bytes) {
  // LLVM takes a short pointer to be the same in all lanes, without checking.
  if (!nir::getConstantBits(bytes)) {
    pointer = LLVM::AddrSpaceCastOp::create(
        b, b.getType<LLVM::LLVMPointerType>(addressSpaces.constant), pointer);
    bytes = b.zext(bytes, 64);
  }
  // The hardware adds offsets in 64 bits, so LLVM must know of no wrapping.
  Value address =
      nir::addBytes(b, pointer, bytes,
                    LLVM::GEPNoWrapFlags::inbounds | LLVM::GEPNoWrapFlags::nuw);
  return LLVM::LoadOp::create(b, type, address, /*alignment=*/4,
                              /*isVolatile=*/false,
                              /*isNonTemporal=*/false, /*isInvariant=*/true);
}

/// LLVM itself loops over the descriptors where lanes may differ.
Value Shader::loadDescriptor(Builder &b, Value handle) {
  auto resource = handle.getDefiningOp<nir::ResourceOp>();
  uint32_t set = resource.getSet();
  Value start = has(Argument::Set, set)
                    ? get(Argument::Set, set)
                    : loadConstant(b, getType(b.getContext(), Shape::Pointer),
                                   get(Argument::SetTable), b.i32(4 * set));
  auto [offset, stride] = bindings[{set, resource.getBinding()}];
  uint32_t size = getDescriptorSize(resource.getKind());
  if (resource.getKind() == ResourceKind::Sampler)
    offset += stride - size;

  Value index = resource.getIndex();
  if (!nir::getConstantBits(index) && !resource.getNonUniform())
    index = nir::ReadFirstOp::create(b, index);
  return loadConstant(b, getWords(b, size / 4), start,
                      b.iadd(b.imul(index, stride), offset));
}

static mlir::DictionaryAttr getAttributes(mlir::Builder &b, const Row &row) {
  mlir::NamedAttrList list;
  if (!row.name.empty())
    list.set("amdgpu.name", b.getStringAttr(row.name));
  if (row.file != File::Vector)
    list.set(LLVM::LLVMDialect::getInRegAttrName(), b.getUnitAttr());
  if (row.shape == Shape::Pointer) {
    list.set(LLVM::LLVMDialect::getNoAliasAttrName(), b.getUnitAttr());
    list.set(LLVM::LLVMDialect::getAlignAttrName(), b.getI64IntegerAttr(4));
    list.set(LLVM::LLVMDialect::getDereferenceableAttrName(),
             b.getI64IntegerAttr(INT32_MAX));
  }
  return list.getDictionary(b.getContext());
}

void Shader::orderArguments(LLVM::LLVMFuncOp function) {
  mlir::Builder b(function.getContext());
  unsigned numUnordered = entryBlock->getNumArguments();
  unsigned numScalars = 0, numVectors = 0, numOptional = 0, enabled = 0;
  SmallVector<mlir::DictionaryAttr> attributesOfArguments;
  json::Array described;
  for (auto [number, row] : llvm::enumerate(rows)) {
    for (unsigned index = 0; has(Argument(number), index); ++index) {
      auto found = arguments.find({Argument(number), index});
      bool isUsed = found != arguments.end();
      if (!isUsed && row.presence == Presence::IfUsed)
        continue;
      Type type = getType(b.getContext(), row.shape);
      Value ordered = entryBlock->addArgument(type, function.getLoc());
      attributesOfArguments.push_back(getAttributes(b, row));
      if (isUsed)
        found->second.replaceAllUsesWith(ordered);
      if (row.presence == Presence::IfEnabled) {
        enabled |= unsigned(isUsed) << numOptional++;
        if (!isUsed)
          continue;
      }

      bool isVector = row.file == File::Vector;
      unsigned &next = isVector ? numVectors : numScalars;
      json::Object item{
          {"name", row.name},
          {"register", ((isVector ? "v" : "s") + Twine(next)).str()},
          {"user", row.file == File::User}};
      if (row.count > 1)
        item["index"] =
            Argument(number) == Argument::PushWord ? pushWords[index] : index;
      if (!row.name.empty())
        described.push_back(std::move(item));
      next += nir::getNumElements(type);
    }
  }

  entryBlock->eraseArguments(0, numUnordered);
  function.setFunctionType(LLVM::LLVMFunctionType::get(
      b.getType<LLVM::LLVMVoidType>(),
      llvm::to_vector(entryBlock->getArgumentTypes())));
  function.setAllArgAttrs(attributesOfArguments);
  record["arguments"] = std::move(described);
  if (numOptional) {
    nir::addFunctionAttribute(function, "InitialPSInputAddr", Twine(enabled));
    record["ps_input_addr"] = enabled;
  }
}

json::Object ir3::amd::describe(Slot slot) {
  json::Object object{{"location", slot.second}};
  if (!slot.first.empty())
    object["builtin"] = slot.first;
  return object;
}

void Shader::finish(LLVM::LLVMFuncOp function) {
  if (info.stage == nir::Stage::Fragment) {
    // The hardware hangs unless it computes some perspective barycentrics.
    if (!arguments.contains({Argument::PerspSample, 0}) &&
        !arguments.contains({Argument::PerspCentroid, 0}))
      get(Argument::PerspCenter);
    json::Array inputs;
    for (auto [slot, isFlat] : attributes) {
      json::Object input = describe(slot);
      input["flat"] = isFlat;
      inputs.push_back(std::move(input));
    }
    record["inputs"] = std::move(inputs);
    record["per_sample"] = info.sampleShading;
    record["early_fragment_tests"] = info.earlyFragmentTests;
    record["post_depth_coverage"] = info.postDepthCoverage;
  }
  if (info.stage == nir::Stage::Compute) {
    auto [x, y, z] = info.workgroupSize;
    unsigned size = x * y * z;
    nir::addFunctionAttribute(function, "amdgpu-flat-work-group-size",
                              Twine(size) + "," + Twine(size));
    record["workgroup_size"] = json::Array{x, y, z};
    record["workgroup_memory_bytes"] = info.workgroupMemorySize;
  }
  orderArguments(function);
  nir::addFunctionAttribute(function, "amdgpu-32bit-address-high-bits",
                            Twine(addressHighBits));
  record["address_high_bits"] = addressHighBits;
  record["stage"] = nir::stringifyStage(info.stage);
  record["gpu"] = target.options.gpu;
  record["wave_size"] = target.waveSize;
}
