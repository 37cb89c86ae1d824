//===- Target.cpp - The AMD GPUs that we compile for ----------------------===//

#include "Conversion/NIRToAMDGPU/Passes.h"

#include "Support/Unsupported.h"

#include "llvm/TargetParser/TargetParser.h"

using namespace llvm;
using namespace ir3;

ArrayRef<StringRef> amd::getGPUs() {
  static const SmallVector<StringRef, 0> names = [] {
    SmallVector<StringRef, 0> all;
    AMDGPU::fillValidArchListAMDGCN(all);
    erase_if(all, [](StringRef name) {
      auto [major, minor, stepping] = AMDGPU::getIsaVersion(name);
      // gfx908, gfx90a and gfx94x only compute, and have other arguments.
      bool onlyComputes =
          major == 9 && (minor || stepping == 8 || stepping == 10);
      return major < 9 || major > 11 || onlyComputes ||
             name.contains("generic");
    });
    return all;
  }();
  return names;
}

Expected<amd::Target> amd::lookupTarget(const TargetOptions &options) {
  StringRef gpu = options.gpu;
  if (!is_contained(getGPUs(), gpu))
    return createStringError(
        "unknown AMD GPU '" + gpu +
        "': expected one with graphics from gfx900 to gfx1153");
  auto [major, minor, stepping] = AMDGPU::getIsaVersion(gpu);
  unsigned waveSize = options.subgroupSize ? options.subgroupSize : 64;
  if (waveSize != 64 && (waveSize != 32 || major == 9))
    return createStringError(gpu + " has no waves of " + Twine(waveSize) +
                             " lanes");
  if (options.feedsTessellation || options.feedsGeometry)
    return unsupported("unsupported on " + gpu +
                       ": tessellation and geometry shaders");
  bool hasDots = major == 11 || (major == 10 && minor == 3) ||
                 is_contained<StringRef>({"gfx906", "gfx1011", "gfx1012"}, gpu);
  return Target{options, major, hasDots, waveSize};
}
