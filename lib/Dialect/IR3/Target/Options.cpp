//===- Options.cpp - What an Adreno shader is compiled for ----------------===//

#include "Dialect/IR3/Target/Options.h"

using namespace llvm;
using namespace ir3;

AdrenoOptions::AdrenoOptions(TargetOptions options)
    : TargetOptions(std::move(options)) {
  for (const auto &[key, setting] : settings) {
#define IR3_FLAG(member, initial, name, summary)                               \
  if (key == name)                                                             \
    member = setting.value;
#define IR3_NUMBER(member, initial, lowest, highest, name, summary)            \
  IR3_FLAG(member, initial, name, summary)
#include "Dialect/IR3/Target/Options.def"
  }
  if (computerator)
    pushUboWithPreamble = sharedPushConsts = false;
}

ArrayRef<OptionInfo> ir3::getAdrenoOptions() {
  using Kind = OptionInfo::Kind;
  static constexpr OptionInfo options[] = {
#define IR3_FLAG(member, initial, name, summary)                               \
  {name, summary, Kind::Flag, initial},
#define IR3_NUMBER(member, initial, lowest, highest, name, summary)            \
  {name, summary, Kind::Number, initial, lowest, highest},
#define IR3_DEBUG(member, name, summary) {name, summary, Kind::Debug},
#define IR3_LOG(member, name, summary) {name, summary, Kind::Log},
#include "Dialect/IR3/Target/Options.def"
  };
  return options;
}

/// Turns off what the GPU has, but computerator does not set up.
static void limitToComputerator(adreno::GPU &gpu) {
  gpu.hasIsamSsbo = gpu.hasIsamV = gpu.hasDescriptorPrefetch = false;
  gpu.hasComputeQuads = false;
  gpu.storage16Bit = gpu.storage8Bit = gpu.has64BitSsboAtomics = false;
  gpu.loadShaderConstsViaPreamble = gpu.loadInlineUniformsViaPreamble = false;
}

Expected<adreno::GPU> ir3::lookupGPU(const TargetOptions &options) {
  Expected<adreno::GPU> gpu = adreno::lookupGPU(options.gpu, options.features);
  if (gpu && options.get("computerator"))
    limitToComputerator(*gpu);
  return gpu;
}
