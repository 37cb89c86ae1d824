//===- Options.cpp - What an Adreno shader is compiled for ----------------===//

#include "Dialect/IR3/Target/Options.h"

#include "Dialect/IR3/Target/Turnip.h"
#include "Support/Unsupported.h"

#include "llvm/ADT/STLExtras.h"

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
  static const auto all = to_vector_of<OptionInfo>(
      concat<const OptionInfo>(ArrayRef(options), getTurnipOptions()));
  return all;
}

/// Turns off what the GPU has, but computerator does not set up.
static void limitToComputerator(adreno::GPU &gpu) {
  gpu.hasIsamSsbo = gpu.hasIsamV = gpu.hasDescriptorPrefetch = false;
  gpu.hasComputeQuads = false;
  gpu.storage16Bit = gpu.storage8Bit = gpu.has64BitSsboAtomics = false;
  gpu.loadShaderConstsViaPreamble = gpu.loadInlineUniformsViaPreamble = false;
}

/// Makes `gpu` what it is under a Turnip that has chosen this interface.
static Error limitToTurnip(adreno::GPU &gpu, const TurnipInterface &turnip) {
  if (gpu.loadShaderConstsViaPreamble
          ? turnip.params >= 0 || turnip.immediates >= 0
          : turnip.paramsUbo >= 0)
    return createStringError("Turnip's listing is not for " + gpu.name);
  // Both would use storage buffers as textures.
  if (!(turnip.bindless & TurnipInterface::textures))
    gpu.hasIsamSsbo = gpu.hasDescriptorPrefetch = false;
  gpu.storage8Bit |= turnip.hasByteViews && gpu.generation >= 7;
  // Consts share a memory with the workgroup's variables. Turnip once gave them
  // this many vec4s of it whatever the shader needed; see CONSTANTRAMMODE in
  // Mesa's a6xx.xml. Its own constlen cannot be lowered.
  constexpr int32_t fixedShare = 256;
  if (!turnip.hasLargeConsts)
    gpu.maxConstCompute = std::min<unsigned>(
        gpu.maxConstCompute, std::max(fixedShare, turnip.constlen));
  return Error::success();
}

Expected<adreno::GPU> ir3::lookupGPU(const TargetOptions &options) {
  Expected<adreno::GPU> gpu = adreno::lookupGPU(options.gpu, options.features);
  // Every pass asks, and few targets have any setting.
  if (options.settings.empty())
    return gpu;
  if (gpu && options.get("computerator"))
    limitToComputerator(*gpu);
  std::optional<TurnipInterface> turnip = getTurnipInterface(options);
  if (!gpu || !turnip)
    return gpu;
  if (!gpu->hasBindless)
    return unsupported("unsupported on " + gpu->name +
                       ": --abi=turnip, since Turnip starts at a6xx");
  if (turnip->constlen < 0 || options.get("computerator"))
    return createStringError("--abi=turnip needs Turnip's listing: give "
                             "ir3-translate --like=FILE");
  if (Error error = limitToTurnip(*gpu, *turnip))
    return error;
  return gpu;
}
