//===- NIRToAMDGPU.cpp - Buffers, barriers, and the conversion as a whole -===//
//
// Storage buffers are reached through LLVM's fat pointers, which hold a
// descriptor and an offset, so their loads, stores and atomics need no patterns
// here.
//
// Requires: inlined functions and lowered memory.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/IR/Kernel.h"
#include "Dialect/NIR/IR/Target.h"
#include "Shader.h"
#include "Support/Diagnostics.h"

namespace ir3::amd {
#define GEN_PASS_DEF_CONVERTNIRTOAMDGPU
#include "Conversion/NIRToAMDGPU/Passes.h.inc"
} // namespace ir3::amd

using namespace ir3::amd;
using llvm::LogicalResult;
using nir::Scope;
using nir::Space;

static constexpr unsigned fatPointerSpace = 7, resourceSpace = 8;
static constexpr uint32_t maxWorkgroupMemory = 64 << 10,
                          maxWorkgroupSize = 1024;

Value ir3::amd::widen(Builder &b, Value value, bool isSigned) {
  if (nir::isFloatLike(value.getType()))
    return b.f2f(value, 32);
  return b.asFloat(isSigned ? b.sext(value, 32) : b.zext(value, 32));
}

Value ir3::amd::narrow(Builder &b, Value word, Type type) {
  unsigned width = nir::getBitWidth(type);
  return nir::isFloatLike(type) ? b.f2f(b.asFloat(word), width)
                                : b.zext(b.asInt(word), width);
}

static Value getBufferPointer(Builder &b, Shader &shader,
                              nir::AccessOpInterface access) {
  Value bits = LLVM::BitcastOp::create(
      b, b.getIntegerType(128), shader.loadDescriptor(b, access.getHandle()));
  Value resource = LLVM::IntToPtrOp::create(
      b, b.getType<LLVM::LLVMPointerType>(resourceSpace), bits, nullptr);
  Value start = LLVM::AddrSpaceCastOp::create(
      b, b.getType<LLVM::LLVMPointerType>(fatPointerSpace), resource);
  return nir::addBytes(b, start, nir::buildByteOffset(b, access));
}

static Value loadPushConstants(Builder &b, Shader &shader, nir::LoadOp op) {
  Value offset = nir::buildByteOffset(b, op);
  std::optional<uint64_t> known = nir::getConstantBits(offset);
  SmallVector<Value, 4> words;
  for (unsigned i = 0; i != nir::getNumElements(op.getType()); ++i) {
    Value word = known ? shader.getInlinePushWord(*known / 4 + i) : Value();
    words.push_back(word ? word
                         : loadConstant(b, b.getI32Type(),
                                        shader.get(Argument::PushPointer),
                                        b.iadd(offset, 4 * i)));
  }
  return b.bitcast(b.vec(words), op.getType());
}

static Value convertBarrier(Builder &b, nir::BarrierOp op) {
  StringRef scope = op.getMemoryScope() == Scope::Subgroup    ? "wavefront"
                    : op.getMemoryScope() == Scope::Workgroup ? "workgroup"
                                                              : "agent";
  auto fence = [&](nir::Semantics half, LLVM::AtomicOrdering ordering) {
    if (op.getMemoryScope() == Scope::None ||
        !nir::has(op.getSemantics(), half))
      return;
    Operation *built = LLVM::FenceOp::create(b, ordering, scope);
    if (!nir::has(op.getSemantics(),
                  nir::Semantics::Buffer | nir::Semantics::Image))
      built->setAttr(
          LLVM::LLVMDialect::getMmraAttrName(),
          b.getAttr<LLVM::MMRATagAttr>("amdgpu-synchronize-as", "local"));
  };
  fence(nir::Semantics::Release, LLVM::AtomicOrdering::release);
  if (op.getExecutionScope() != Scope::None)
    amdgcn(b,
           op.getExecutionScope() == Scope::Subgroup ? "wave.barrier"
                                                     : "s.barrier",
           {});
  fence(nir::Semantics::Acquire, LLVM::AtomicOrdering::acquire);
  return {};
}

static void populateMemoryPatterns(RewritePatternSet &patterns,
                                   Shader &shader) {
  auto reads = [](Space space) {
    return [=](nir::LoadOp op) { return op.getSpace() == space; };
  };
  nir::addExpansion<nir::LoadOp>(patterns, "amdgpu-push-constants",
                                 reads(Space::PushConstant),
                                 [&](Builder &b, nir::LoadOp op) {
                                   return loadPushConstants(b, shader, op);
                                 });
  // LLVM makes a vector load of this if the offset differs between lanes.
  nir::addExpansion<nir::LoadOp>(
      patterns, "amdgpu-uniform-load",
      [](nir::LoadOp op) {
        return op.getSpace() == Space::Uniform &&
               !op.getHandle().getDefiningOp<nir::ResourceOp>().getNonUniform();
      },
      [&](Builder &b, nir::LoadOp op) {
        return amdgcn(b, "s.buffer.load", op.getType(),
                      {shader.loadDescriptor(b, op.getHandle()),
                       nir::buildByteOffset(b, op),
                       /*cachePolicy=*/b.i32(0)});
      });
  nir::addExpansion<nir::BufferSizeOp>(
      patterns, "amdgpu-buffer-size", nir::always,
      [&](Builder &b, nir::BufferSizeOp op) {
        return b.extract(shader.loadDescriptor(b, op.getBuffer()), 2);
      });
  nir::addExpansion<nir::BarrierOp>(patterns, "amdgpu-barrier", nir::always,
                                    convertBarrier);
}

/// LLVM indexes up to 32 registers, and would put a longer vector in scratch.
static void populateLongVectorPatterns(RewritePatternSet &patterns) {
  auto isLong = [](auto op) {
    return nir::getNumElements(op.getVector().getType()) > 32;
  };
  auto split = [](Builder &b, auto op) {
    SmallVector<Value, 4> elements = b.elements(op.getVector());
    size_t half = elements.size() / 2;
    return std::tuple(b.vec(ArrayRef(elements).take_front(half)),
                      b.vec(ArrayRef(elements).drop_front(half)),
                      b.ult(op.getIndex(), half), b.isub(op.getIndex(), half));
  };
  nir::addExpansion<nir::ExtractDynamicOp>(
      patterns, "amdgpu-extract-dynamic", isLong,
      [=](Builder &b, nir::ExtractDynamicOp op) {
        auto [low, high, isLow, highIndex] = split(b, op);
        Value fromLow = b.extractDynamic(low, op.getIndex());
        return b.select(isLow, fromLow, b.extractDynamic(high, highIndex));
      });
  nir::addExpansion<nir::InsertDynamicOp>(
      patterns, "amdgpu-insert-dynamic", isLong,
      [=](Builder &b, nir::InsertDynamicOp op) {
        auto [low, high, isLow, highIndex] = split(b, op);
        auto update = [&](Value half, Value index, Value isHit) {
          Value element =
              b.select(isHit, op.getElement(), b.extractDynamic(half, index));
          return b.elements(b.insertDynamic(half, element, index));
        };
        SmallVector<Value, 4> elements = update(low, op.getIndex(), isLow);
        elements.append(update(high, highIndex, b.inot(isLow)));
        return b.vec(elements);
      });
}

static void populateDotPatterns(RewritePatternSet &patterns) {
  using enum nir::Opcode;
  static constexpr std::pair<nir::Opcode, llvm::StringLiteral> products[] = {
      {SDot4x8, "sdot4"}, {UDot4x8, "udot4"}};
  for (auto [opcode, name] : products)
    nir::addExpansion(patterns, "amdgpu-dot-product", opcode, nir::always,
                      [name = name](Builder &b, Operation *op) {
                        SmallVector<Value, 4> operands = op->getOperands();
                        operands.push_back(b.boolean(nir::has(
                            nir::AluOp(op).getFlags(), nir::AluFlags::Sat)));
                        return amdgcn(b, name, b.getI32Type(), operands);
                      });
}

static nir::LoweringOptions chooseLowerings(const Target &target) {
  nir::LoweringOptions options{.ballotSize = target.waveSize,
                               .subgroupSize = target.waveSize};
  using enum nir::SystemValue;
  for (nir::SystemValue kind :
       {WorkgroupSize, LocalInvocationIndex, GlobalInvocationId, SubgroupId,
        NumSubgroups, VertexIndex, InstanceIndex, DeviceIndex, SubgroupEqMask,
        SubgroupGeMask, SubgroupGtMask, SubgroupLeMask, SubgroupLtMask})
    options.derive(kind);
  return options;
}

static LogicalResult checkSupport(mlir::ModuleOp module, const Target &target) {
  using nir::Stage;
  const nir::ShaderInfo &info = nir::getShaderInfo(module);
  auto refuse = [&](const Twine &what) -> LogicalResult {
    return ir3::emitRefusal(module.getLoc())
           << "unsupported " << what << " on " << target.options.gpu;
  };
  if (!llvm::is_contained({Stage::Vertex, Stage::Fragment, Stage::Compute},
                          info.stage))
    return refuse("stage '" + nir::stringifyStage(info.stage) + "'");
  auto [x, y, z] = info.workgroupSize;
  if (!x)
    return refuse("workgroup size that is left to the dispatch");
  if (nir::isKernel(module)) {
    std::optional<ir3::KernelInfo> kernel = nir::readKernelInfo(module);
    if (!kernel)
      return llvm::failure();
    // LLVM assumes that no access passes the declared end of the memory.
    for (const ir3::KernelArgument &argument : kernel->arguments)
      if (argument.kind == ir3::KernelArgument::Kind::Local &&
          !argument.capacity)
        return refuse("local argument without the option local_argument_bytes");
  }
  if (std::max({x, y, z}) > maxWorkgroupSize || x * y * z > maxWorkgroupSize)
    return refuse("workgroup size " + Twine(x) + "x" + Twine(y) + "x" +
                  Twine(z));
  if (info.workgroupMemorySize > maxWorkgroupMemory)
    return refuse(Twine(info.workgroupMemorySize) +
                  " bytes of workgroup memory");
  if (info.subgroupSize && info.subgroupSize != target.waveSize)
    return refuse("subgroup size " + Twine(info.subgroupSize) +
                  " with waves of " + Twine(target.waveSize));
  if (!info.capturedOutputs.empty())
    return refuse("transform feedback");

  mlir::func::FuncOp entry = nir::getEntryPoint(module);
  if (!entry || !entry.getBody().hasOneBlock() || entry.getNumArguments() ||
      entry.getNumResults() || !llvm::hasSingleElement(module.getOps()))
    return emitError(module.getLoc(),
                     "converting for AMD GPUs requires one function, without "
                     "arguments or results; run nir-inline first");
  return llvm::failure(
      entry
          .walk([&](Operation *op) -> mlir::WalkResult {
            auto resource = llvm::dyn_cast<nir::ResourceOp>(op);
            if (resource &&
                !info.findBinding(resource.getSet(), resource.getBinding()))
              return op->emitOpError(
                  "names a binding that the shader does not declare");
            if (!resource && llvm::any_of(op->getResultTypes(),
                                          llvm::IsaPred<nir::HandleType>))
              return op->emitError(
                  "converting for AMD GPUs requires nir-lower-memory");
            return mlir::WalkResult::advance();
          })
          .wasInterrupted());
}

static LogicalResult convert(mlir::ModuleOp module, const Target &target) {
  if (failed(checkSupport(module, target)))
    return llvm::failure();
  if (nir::ShaderInfo info = nir::getShaderInfo(module);
      target.options.sampleShading && info.stage == nir::Stage::Fragment) {
    info.sampleShading = true;
    nir::setShaderInfo(module, info);
  }
  Shader shader(nir::getEntryPoint(module), target);
  if (failed(shader.layOutDescriptors()) || failed(exportOutputs(shader)))
    return llvm::failure();

  nir::PointerBuilder buildPlainPointer = nir::getPlainMemory(addressSpaces);
  nir::LLVMTarget description{
      .populatePatterns =
          [&](RewritePatternSet &patterns) {
            populateMemoryPatterns(patterns, shader);
            populateLongVectorPatterns(patterns);
            populateImagePatterns(patterns, shader);
            populateStagePatterns(patterns, shader);
            populateSubgroupPatterns(patterns, target);
            if (target.hasDotProducts)
              populateDotPatterns(patterns);
          },
      .buildPointer =
          [&](Builder &b, nir::AccessOpInterface access) {
            return access.getHandle() ? getBufferPointer(b, shader, access)
                                      : buildPlainPointer(b, access);
          },
      .lowering = chooseLowerings(target),
      .deviceScope = "agent",
      .joinIntrinsic = "amdgcn.wave.barrier"};
  if (failed(nir::convertToLLVM(module, description)))
    return llvm::failure();
  shader.finish(module.lookupSymbol<LLVM::LLVMFuncOp>(shader.info.entry));
  std::string record =
      llvm::formatv("{0}", json::Value(std::move(shader.record)));
  module->setAttr(recordAttrName,
                  mlir::StringAttr::get(module.getContext(), record));
  return llvm::success();
}

namespace {
struct ConvertNIRToAMDGPUPass
    : ir3::amd::impl::ConvertNIRToAMDGPUBase<ConvertNIRToAMDGPUPass> {
  using ConvertNIRToAMDGPUBase::ConvertNIRToAMDGPUBase;

  void runOnOperation() override {
    mlir::ModuleOp module = getOperation();
    ir3::TargetOptions options;
    if (failed(ir3::readTarget(module, options)))
      return signalPassFailure();
    // A module that was imported for another family keeps only the API's part.
    if (!llvm::is_contained(getGPUs(), options.gpu)) {
      options.gpu = gpu;
      options.features.clear();
      options.settings.clear();
    }
    if (gpu.hasValue())
      options.gpu = gpu;
    if (waveSize.hasValue())
      options.subgroupSize = waveSize;
    llvm::Expected<Target> target = lookupTarget(options);
    if (!target) {
      ir3::emitFailure(module.getLoc(), target.takeError());
      return signalPassFailure();
    }
    ir3::setTarget(module, options);
    if (failed(convert(module, *target)))
      signalPassFailure();
  }
};
} // namespace
