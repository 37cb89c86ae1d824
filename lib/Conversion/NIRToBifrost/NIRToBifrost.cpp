//===- NIRToBifrost.cpp - Select Mali instructions ------------------------===//
//
// One walk for each entry point builds a `bifrost.shader` beside the nir, which
// is then erased whole.
//
// Requires: explicit memory accesses, and ALU ops that fit a register.
// Ensures:  a `bifrost.shader` in the phase `selected`, with its ABI record.
// Cost:     a table look-up and a call for each op.
//
//===----------------------------------------------------------------------===//

#include "Common.h"
#include "Conversion/NIRToBifrost/Passes.h"
#include "Conversion/NIRToBifrost/Stages/Passes.h"
#include "Dialect/NIR/Analysis/Layout.h"
#include "Support/Diagnostics.h"

namespace ir3::bifrost {
#define GEN_PASS_DEF_CONVERTNIRTOBIFROSTPASS
#include "Conversion/NIRToBifrost/Passes.h.inc"

using mlir::func::FuncOp;

void populateNIRToBifrostPatterns(SelectionPatterns &patterns) {
  patterns.addControlFlow();
  populateValuePatterns(patterns);
  populateIntegerPatterns(patterns);
  populateFloatPatterns(patterns);
  populateFunctionPatterns(patterns);
  populateCastPatterns(patterns);
  populateDescriptorPatterns(patterns);
  populateMemoryPatterns(patterns);
  populateUniformPatterns(patterns);
  populateComputePatterns(patterns);
  populateSubgroupPatterns(patterns);
  populateVertexPatterns(patterns);
  populateVaryingPatterns(patterns);
  populateFragmentPatterns(patterns);
  populateBlendPatterns(patterns);
  populateTexturePatterns(patterns);
  populateQueryPatterns(patterns);
  populateImagePatterns(patterns);
  patterns.requireAllBut({"select-dual-sample", "select-pixel",
                          "select-planned-sample", "select-short-sample",
                          "select-clamp", "select-half-function",
                          "select-power"});
}

static LogicalResult checkLimits(mlir::Location loc,
                                 const nir::ShaderInfo &shader,
                                 const Target &target) {
  constexpr unsigned maxInvocations = 1024, maxPrivateBytes = 1 << 16;
  llvm::StringRef gpu = target.gpu.name;
  if (shader.stage != Stage::Compute && shader.stage != Stage::Vertex &&
      shader.stage != Stage::Fragment)
    return emitRefusal(loc)
           << "unsupported on " << gpu << ": tessellation and geometry shaders";
  auto [x, y, z] = shader.workgroupSize;
  const std::optional<PipelineLayout> &layout = target.options.layout;
  return success(
      succeeded(checkLaunchTile(loc, shader)) &&
      checkLimit(loc, gpu,
                 llvm::SaturatingMultiply<uint64_t>(uint64_t(x) * y, z),
                 maxInvocations, "invocations in a workgroup") &&
      checkLimit(loc, gpu, shader.workgroupMemorySize, maxWorkgroupBytes,
                 "bytes of workgroup memory") &&
      checkLimit(loc, gpu, shader.privateSize, maxPrivateBytes,
                 "bytes of private memory for each invocation") &&
      checkLimit(loc, gpu,
                 layout ? layout->pushConstantBytes : shader.pushConstantSize,
                 driver_block::maxPushConstantBytes,
                 "bytes of push constants"));
}

/// What the record takes over from the shader's modes and the layout.
static mlir::FailureOr<ProgramInfo>
describeShader(mlir::Location loc, const nir::ShaderInfo &shader,
               const Target &target) {
  ProgramInfo info;
  info.stage = shader.stage;
  info.privateBytes = shader.privateSize;
  info.robustBufferAccess = target.options.robustBufferAccess2;
  if (info.stage == Stage::Compute) {
    info.compute.variableWorkgroupSize = !shader.workgroupSize[0];
    if (shader.workgroupSize[0])
      info.compute.workgroupSize = shader.workgroupSize;
    info.compute.sharedBytes = shader.workgroupMemorySize;
  }
  const std::optional<PipelineLayout> &layout = target.options.layout;
  if (llvm::Error error =
          placeDescriptors(
              layout ? *layout : nir::reflectLayout(shader, unsizedArrayLength))
              .moveInto(info.descriptors))
    return emitRefusal(loc) << "unsupported on " << target.gpu.name << ": "
                            << llvm::toString(std::move(error));
  return info;
}

/// The function for each EntryRole, or null.
using EntryFunctions = std::array<FuncOp, 3>;

static mlir::FailureOr<EntryFunctions> findEntryFunctions(mlir::ModuleOp module,
                                                          FuncOp entry) {
  if (!entry->getDiscardableAttr(roleAttrName))
    return EntryFunctions{entry};
  EntryFunctions functions;
  for (FuncOp function : module.getOps<FuncOp>()) {
    mlir::Attribute attribute = function->getDiscardableAttr(roleAttrName);
    if (!attribute)
      continue;
    auto name = llvm::dyn_cast<mlir::StringAttr>(attribute);
    bool isEntry = function == entry;
    FuncOp &place =
        functions[unsigned(isEntry ? EntryRole::Position : EntryRole::Varying)];
    if (!name || name != (isEntry ? "position" : "varying") || place ||
        !isSelectable(function) ||
        nir::getShaderInfo(module).stage != Stage::Vertex)
      return mlir::emitError(function.getLoc())
             << "only a vertex shader has roles: 'position' for its entry "
                "point, and 'varying' for one more function like it";
    place = function;
  }
  return functions;
}

LogicalResult applySelectionPatterns(mlir::ModuleOp module,
                                     const SelectionPatterns &patterns) {
  FuncOp entry = getSelectableEntry(module);
  if (!entry)
    return failure();
  const nir::ShaderInfo &shader = nir::getShaderInfo(module);
  mlir::FailureOr<Target> target = getTarget(module);
  if (failed(target) || failed(checkLimits(entry.getLoc(), shader, *target)))
    return failure();
  mlir::FailureOr<EntryFunctions> functions = findEntryFunctions(module, entry);
  mlir::FailureOr<ProgramInfo> info =
      describeShader(entry.getLoc(), shader, *target);
  if (failed(functions) || failed(info))
    return failure();
  arrangeInTiles(entry);

  mlir::OpBuilder builder(entry);
  auto result =
      ShaderOp::create(builder, entry.getLoc(), Phase::Selected, *info);
  for (auto [role, function] : llvm::enumerate(*functions)) {
    if (function && failed(Selector(builder, *target, function, result,
                                    EntryRole(role), patterns)
                               .run())) {
      result.erase();
      return failure();
    }
  }
  // The shader's descriptor counts them in eight bits.
  const ResourceTable &buffers = result.getInfo().uniformBuffers;
  if (!buffers.empty() &&
      !checkLimit(entry.getLoc(), target->gpu.name,
                  uint64_t(buffers.back().index) + buffers.back().count, 255,
                  "uniform buffers")) {
    result.erase();
    return failure();
  }
  eraseSelectedFunctions(module);
  return success();
}

namespace {
struct ConvertNIRToBifrost
    : impl::ConvertNIRToBifrostPassBase<ConvertNIRToBifrost> {
  LogicalResult initialize(mlir::MLIRContext *context) override {
    patterns = std::make_shared<SelectionPatterns>();
    populateNIRToBifrostPatterns(*patterns);
    selectionExtensions.populate(context, *patterns);
    return success();
  }

  void runOnOperation() override {
    if (failed(applySelectionPatterns(getOperation(), *patterns)))
      signalPassFailure();
  }

  std::shared_ptr<SelectionPatterns> patterns;
};
} // namespace

} // namespace ir3::bifrost
