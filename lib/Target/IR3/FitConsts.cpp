//===- FitConsts.cpp - The stages of a pipeline share one const file ------===//

#include "Adreno.h"

#include "Dialect/IR3/Target/Options.h"
#include "Support/Unsupported.h"

#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;
using namespace ir3;

static unsigned getConstlen(const adreno::Program &program) {
  return std::max(program.info.consts.constlen,
                  program.binning ? getConstlen(*program.binning) : 0);
}

/// The two limits, and the choice of the greediest stage, follow Mesa's
/// ir3_trim_constlen.
Expected<bool>
AdrenoBackend::fitPipeline(ArrayRef<CompiledPtr> stages,
                           MutableArrayRef<TargetOptions> targets) const {
  const OptionInfo &safe = *findOption(getOptions(), "safe_constlen");
  auto programs =
      map_to_vector(stages, std::mem_fn(&CompiledShader::getProgram));
  adreno::GPU gpu = cantFail(lookupGPU(targets.front()));
  bool hasShared = any_of(programs, [](const adreno::Program *program) {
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
    for (auto [program, target] : zip_equal(programs, targets)) {
      std::pair use(getConstlen(*program), program->info.stage);
      if (use.second > lastStage)
        continue;
      total += use.first;
      if (!target.get(safe.name) && use > most) {
        most = use;
        greediest = &target;
      }
    }
    if (total <= limit)
      continue;
    if (!greediest)
      return unsupported(
          "unsupported on " + gpu.name + ": stages that need " + Twine(total) +
          " vec4s of consts together; the limit is " + Twine(limit));
    greediest->set(safe, true);
    return true;
  }
  return false;
}
