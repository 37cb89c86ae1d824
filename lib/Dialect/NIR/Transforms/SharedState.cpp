//===- SharedState.cpp - What one stage declares for another --------------===//

#include "Dialect/NIR/Transforms/SharedState.h"

#include "Dialect/NIR/IR/Ops.h"
#include "Dialect/NIR/IR/ShaderInfo.h"

using namespace mlir;
using namespace nir;

static bool readsCullDistances(ModuleOp module) {
  return module
      .walk([](LoadInputOp load) {
        return load.getBuiltin() == Builtin::CullDistance
                   ? WalkResult::interrupt()
                   : WalkResult::advance();
      })
      .wasInterrupted();
}

void nir::shareDeclaredState(ArrayRef<ModuleOp> stages) {
  uint32_t clipDistances = 0, patchVertices = 0;
  for (ModuleOp module : stages) {
    const ShaderInfo &info = getShaderInfo(module);
    clipDistances = std::max(clipDistances, info.clipDistances);
    if (info.stage == Stage::TessEval)
      patchVertices = info.outputVertices;
  }
  // Cull distances lie after the clip distances, so whoever passes them on
  // must agree on how many those are. One that is not written does not clip.
  bool sharesDistances =
      clipDistances && llvm::any_of(stages, readsCullDistances);

  for (ModuleOp module : stages) {
    ShaderInfo info = getShaderInfo(module);
    if (sharesDistances)
      info.clipDistances = clipDistances;
    if (info.stage == Stage::TessControl && !info.outputVertices)
      info.outputVertices = patchVertices;
    if (info != getShaderInfo(module))
      setShaderInfo(module, info);
  }
}
