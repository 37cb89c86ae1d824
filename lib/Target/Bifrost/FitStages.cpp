//===- FitStages.cpp - What each stage does for the other -----------------===//
//
// The hardware has neither linear interpolation nor clip distances, and each is
// emulated with the help of the stage that does not ask for it. That stage is
// compiled again with an option, which the first one's record gives.
//
//===----------------------------------------------------------------------===//

#include "Mali.h"

using namespace llvm;
using namespace ir3;
using namespace ir3::bifrost;

static uint32_t getLinearLocations(const ProgramInfo &info) {
  uint32_t mask = 0;
  for (const VaryingSlot &slot : info.varyings)
    if (slot.semantic == VaryingSemantic::Generic && slot.noPerspective)
      mask |= 1u << slot.location % 32;
  return mask;
}

Expected<bool>
MaliBackend::fitPipeline(ArrayRef<CompiledPtr> stages,
                         MutableArrayRef<TargetOptions> targets) const {
  bool changes = false;
  auto require = [&](TargetOptions &target, StringRef name, int64_t value) {
    changes |= target.get(name) != value;
    target.set(*findOption(getOptions(), name), value);
  };
  for (auto [stage, target] : zip_equal(stages, targets)) {
    for (const CompiledPtr &other : stages) {
      const ProgramInfo &info =
          static_cast<const CompiledProgram &>(*other).program.info;
      if (stage->getStage() == Stage::Vertex && info.stage == Stage::Fragment)
        require(target, "no_perspective", getLinearLocations(info));
      if (stage->getStage() == Stage::Fragment && info.stage == Stage::Vertex)
        require(target, "clip_mask", info.vertex.clipMask);
    }
  }
  return changes;
}
