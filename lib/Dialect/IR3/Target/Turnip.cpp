//===- Turnip.cpp - The interface that Turnip chose, as options -----------===//

#include "Dialect/IR3/Target/Turnip.h"

#include "ISA/GPU.h"

using namespace llvm;
using namespace ir3;

ArrayRef<OptionInfo> ir3::getTurnipOptions() {
  using Kind = OptionInfo::Kind;
  static constexpr OptionInfo options[] = {
      {"turnip", "The code overrides a shader that Turnip has compiled"},
#define IR3_FLAG(member, initial, name, summary)                               \
  {name, summary, Kind::Flag, initial},
#define IR3_NUMBER(member, initial, lowest, highest, name, summary)            \
  {name, summary, Kind::Number, initial, lowest, highest},
#include "Dialect/IR3/Target/Turnip.def"
  };
  return options;
}

std::optional<TurnipInterface>
ir3::getTurnipInterface(const TargetOptions &options) {
  if (options.settings.empty() || !options.get("turnip"))
    return std::nullopt;
  TurnipInterface interface;
#define IR3_FLAG(member, initial, name, summary)                               \
  interface.member = options.get(name, initial);
#define IR3_NUMBER(member, initial, lowest, highest, name, summary)            \
  IR3_FLAG(member, initial, name, summary)
#include "Dialect/IR3/Target/Turnip.def"
  // Later versions also list the immediates that their preamble stores.
  if (interface.isLater)
    if (auto gpu = expectedToOptional(adreno::lookupGPU(options.gpu));
        gpu && gpu->loadShaderConstsViaPreamble)
      interface.immediates = -1;
  return interface;
}

void ir3::setTurnipInterface(TargetOptions &options,
                             const TurnipInterface &interface) {
  const OptionInfo *option = getTurnipOptions().begin();
  options.set(*option++, true);
#define IR3_FLAG(member, initial, name, summary)                               \
  options.set(*option++, interface.member);
#define IR3_NUMBER(member, initial, lowest, highest, name, summary)            \
  IR3_FLAG(member, initial, name, summary)
#include "Dialect/IR3/Target/Turnip.def"
}
