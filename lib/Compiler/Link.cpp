//===- Link.cpp - What the stages of a pipeline share ---------------------===//

#include "Link.h"

#include "Conversion/NIRToIR3/DescriptorLayout.h"
#include "Dialect/NIR/IR/Ops.h"

#include <map>

using namespace mlir;
using namespace ir3;

/// Records in `target` that its pipeline has the stage `neighbour`.
static void addNeighbour(TargetOptions &target,
                         const nir::ShaderInfo &neighbour) {
  using adreno::TessDomain;
  using nir::Primitive;
  target.feedsGeometry |= neighbour.stage == nir::Stage::Geometry;
  if (neighbour.stage != nir::Stage::TessControl &&
      neighbour.stage != nir::Stage::TessEval)
    return;
  target.feedsTessellation = true;
  if (Primitive domain = neighbour.inputPrimitive; domain != Primitive::None)
    target.tessDomain = domain == Primitive::Quads      ? TessDomain::Quads
                        : domain == Primitive::Isolines ? TessDomain::Isolines
                                                        : TessDomain::Triangles;
}

/// What one shader would declare if it were all the stages together.
static nir::ShaderInfo mergeResources(ArrayRef<ModuleOp> stages) {
  std::map<std::pair<uint32_t, uint32_t>, SmallVector<nir::ResourceKind, 2>>
      uses;
  for (ModuleOp module : stages)
    module.walk([&](nir::ResourceOp op) {
      if (const nir::Binding *binding = nir::getShaderInfo(module).findBinding(
              op.getSet(), op.getBinding()))
        uses[{op.getSet(), op.getBinding()}].push_back(binding->kind);
    });

  nir::ShaderInfo merged;
  for (ModuleOp module : stages) {
    const nir::ShaderInfo &info = nir::getShaderInfo(module);
    merged.pushConstantSize =
        std::max(merged.pushConstantSize, info.pushConstantSize);
    // An unused declaration gives way to a use as something else.
    for (const nir::Binding &binding : info.bindings)
      if (auto found = uses.find({binding.set, binding.binding});
          found == uses.end() ||
          llvm::is_contained(found->second, binding.kind))
        merged.bindings.push_back(binding);
  }
  return merged;
}

LogicalResult ir3::connectStages(ArrayRef<ModuleOp> stages) {
  SmallVector<Target, 2> targets;
  std::optional<PipelineLayout> layout;
  nir::Primitive domain = nir::Primitive::None;
  for (ModuleOp module : stages) {
    auto disagree = [&](StringRef what) {
      return emitError(module.getLoc())
             << "the stages of a pipeline must have the same " << what;
    };
    FailureOr<Target> target = getTarget(module);
    if (failed(target))
      return failure();
    if (targets.emplace_back(*target).gpu != targets.front().gpu)
      return disagree("GPU and features");
    if (const std::optional<PipelineLayout> &own = target->options.layout) {
      if (layout && layout != own)
        return disagree("layout");
      layout = own;
    }
    const nir::ShaderInfo &info = nir::getShaderInfo(module);
    if (info.stage == nir::Stage::Geometry ||
        info.inputPrimitive == nir::Primitive::None)
      continue;
    if (domain != nir::Primitive::None && domain != info.inputPrimitive)
      return disagree("domain of tessellation");
    domain = info.inputPrimitive;
  }
  if (!layout)
    layout = reflectLayout(mergeResources(stages));

  for (auto [module, target] : llvm::zip_equal(stages, targets)) {
    target.options.layout = layout;
    for (ModuleOp other : stages)
      addNeighbour(target.options, nir::getShaderInfo(other));
    setTarget(module, target.options);
  }
  return success();
}

static unsigned getConstlen(const adreno::Program &program) {
  return std::max(program.info.consts.constlen,
                  program.binning ? getConstlen(*program.binning) : 0);
}

/// The two limits, and the choice of the greediest stage, follow Mesa's
/// ir3_trim_constlen.
llvm::Expected<bool>
ir3::shrinkConsts(ArrayRef<const adreno::Program *> programs,
                  ArrayRef<TargetOptions *> targets) {
  using adreno::Stage;
  adreno::GPU gpu = cantFail(lookupGPU(*targets.front()));
  bool hasShared = llvm::any_of(programs, [](const adreno::Program *program) {
    return program->info.consts.pushConstants.mode ==
           adreno::PushConstantMode::Shared;
  });
  const std::pair<Stage, unsigned> limits[] = {
      {Stage::Geometry,
       gpu.maxConstGeom - hasShared * gpu.geomSharedConstsSize},
      {Stage::Fragment,
       gpu.maxConstPipeline - hasShared * gpu.sharedConstsSize}};

  for (auto [lastStage, limit] : limits) {
    unsigned total = 0;
    // Ties go by stage, so that the order of the list does not matter.
    std::pair<unsigned, Stage> most = {};
    TargetOptions *greediest = nullptr;
    for (auto [program, target] : llvm::zip_equal(programs, targets)) {
      std::pair use(getConstlen(*program), program->info.stage);
      if (use.second > lastStage)
        continue;
      total += use.first;
      if (!target->safeConstlen && use > most) {
        most = use;
        greediest = target;
      }
    }
    if (total <= limit)
      continue;
    if (!greediest)
      return llvm::createStringError(
          "unsupported on " + gpu.name + ": stages that need " + Twine(total) +
          " vec4s of consts together; the limit is " + Twine(limit));
    greediest->safeConstlen = true;
    return true;
  }
  return false;
}
