//===- Compute.cpp - Run the workgroups of a dispatch ---------------------===//

#include "Compute.h"

#include "Wave.h"

using namespace adreno;
using namespace ir3::exec;
using namespace ir3::exec::sim;
using namespace llvm;

/// Mesa 24.3 relies on workgroup memory being given out in units of this size.
static constexpr uint64_t workgroupMemoryUnit = 1024;

static DriverValues getDriverValues(const ProgramInfo &info, Extent groupCount,
                                    Extent size) {
  std::vector<uint32_t> params(driver_param::subgroupSizeLog2 + 1);
  copy(groupCount, &params[driver_param::numWorkgroups]);
  if (info.compute.variableWorkgroupSize)
    copy(size, &params[driver_param::workgroupSize]);
  params[driver_param::computeSubgroupSize] = info.waveSize;
  params[driver_param::subgroupSizeLog2] = Log2_32(info.waveSize);
  return {params};
}

/// The local id of each lane of a workgroup, in the order of their launch.
///
/// Tiled dispatch goes by tiles of 4x4, or of 2 along a side that 4 does not
/// divide, and within a tile by quads. How it treats an odd side is unknown.
static std::vector<Extent> getLocalIds(const Shader &shader, Extent size,
                                       unsigned count) {
  std::vector<Extent> ids;
  for (unsigned index = 0; index < count; ++index)
    ids.push_back({getCoordinate(index, size, 0), getCoordinate(index, size, 1),
                   getCoordinate(index, size, 2)});
  if (!shader.gpu.hasComputeQuads || shader.info.compute.linearDispatch ||
      size[0] % 2 || size[1] % 2)
    return ids;
  uint32_t width = size[0] % 4 ? 2 : 4, height = size[1] % 4 ? 2 : 4;
  auto getRank = [&](Extent id) {
    auto [x, y, z] = id;
    return std::array{z, y / height, x / width, y / 2, x / 2, y, x};
  };
  llvm::sort(ids, [&](Extent a, Extent b) { return getRank(a) < getRank(b); });
  return ids;
}

Error sim::runDispatch(const Shader &shader, const Resources &resources,
                       Extent groupCount, const SimulatorOptions &options) {
  const ProgramInfo &info = shader.info;
  Extent size;
  if (Error error =
          getWorkgroupSize(info.compute.workgroupSize,
                           info.compute.variableWorkgroupSize, resources)
              .moveInto(size))
    return error;
  uint64_t invocations = getVolume(size);
  if (!invocations ||
      invocations > uint64_t(shader.gpu.maxWaves) * info.waveSize)
    return shader.makeError(std::nullopt, "a core cannot hold a workgroup of " +
                                              Twine(invocations) +
                                              " invocations");

  TrackedMemory workgroupMemory;
  StageState state(shader, resources, getDriverValues(info, groupCount, size));
  state.localMemory = &workgroupMemory;
  std::vector<std::unique_ptr<Wave>> waves(
      divideCeil(invocations, info.waveSize));
  std::vector<WaveBase *> workgroup;
  for (std::unique_ptr<Wave> &wave : waves) {
    wave = std::make_unique<Wave>(options);
    workgroup.push_back(wave.get());
  }
  if (Error error = waves.front()->runEarlyPreamble(state))
    return error;

  std::vector<Extent> localIds = getLocalIds(shader, size, invocations);
  uint64_t numGroups = uint64_t(groupCount[0]) * groupCount[1] * groupCount[2];
  uint32_t sharedBytes =
      std::max(info.compute.sharedBytes, resources.workgroupBytes);
  for (uint64_t group = 0; group < numGroups; ++group) {
    workgroupMemory.reset(state.shader.hazardProfile == HazardProfile::Mesa243
                              ? alignTo(sharedBytes, workgroupMemoryUnit)
                              : sharedBytes);
    Extent id;
    for (unsigned axis = 0; axis < id.size(); ++axis)
      id[axis] = getCoordinate(group, groupCount, axis);
    state.startWorkgroup(id);
    for (auto [number, wave] : enumerate(waves)) {
      unsigned first = number * info.waveSize;
      wave->launch(state, firstLanes(std::min<uint64_t>(invocations - first,
                                                        info.waveSize)));
      wave->preload(SystemValue::LocalInvocationId,
                    [&](unsigned lane, unsigned axis) {
                      return localIds[first + lane][axis];
                    });
      wave->preload(SystemValue::WorkgroupId,
                    [&](unsigned, unsigned axis) { return id[axis]; });
    }
    if (Error error = runWorkgroup(workgroup))
      return error;
  }
  return Error::success();
}
