//===- Link.cpp - What the stages of a pipeline share ---------------------===//

#include "Link.h"

#include "Compiler/ModuleTarget.h"
#include "Dialect/NIR/Analysis/Layout.h"

#include <map>

using namespace mlir;
using namespace ir3;

/// Records in `target` that its pipeline has the stage `neighbour`.
static void addNeighbour(TargetOptions &target,
                         const nir::ShaderInfo &neighbour) {
  target.feedsGeometry |= neighbour.stage == Stage::Geometry;
  target.feedsTessellation |= neighbour.stage == Stage::TessControl ||
                              neighbour.stage == Stage::TessEval;
  if (neighbour.getTessDomain() != TessDomain::None)
    target.tessDomain = neighbour.getTessDomain();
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
  std::vector<ModuleTarget> targets;
  std::optional<PipelineLayout> layout;
  TessDomain domain = TessDomain::None;
  for (ModuleOp module : stages) {
    auto disagree = [&](StringRef what) {
      return emitError(module.getLoc())
             << "the stages of a pipeline must have the same " << what;
    };
    FailureOr<ModuleTarget> target = getModuleTarget(module);
    if (failed(target))
      return failure();
    targets.push_back(*target);
    if (target->features != targets.front().features)
      return disagree("GPU and features");
    if (const std::optional<PipelineLayout> &own = target->options.layout) {
      if (layout && layout != own)
        return disagree("layout");
      layout = own;
    }
    TessDomain declared = nir::getShaderInfo(module).getTessDomain();
    if (declared == TessDomain::None)
      continue;
    if (domain != TessDomain::None && domain != declared)
      return disagree("domain of tessellation");
    domain = declared;
  }
  if (!layout && !stages.empty())
    layout = nir::reflectLayout(mergeResources(stages),
                                targets.front().features.unsizedArrayLength);

  for (auto [module, target] : llvm::zip_equal(stages, targets)) {
    target.options.layout = layout;
    for (ModuleOp other : stages)
      addNeighbour(target.options, nir::getShaderInfo(other));
    setTarget(module, target.options);
  }
  return success();
}
