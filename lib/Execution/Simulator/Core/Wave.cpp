//===- Wave.cpp - Lanes that run together, and their workgroup ------------===//

#include "Wave.h"

#include "llvm/Support/FormatVariadic.h"

using namespace ir3::exec;
using namespace ir3::exec::core;
using namespace llvm;

Error WaveBase::runAlone() {
  constexpr uint64_t timeSlice = 1 << 20;
  for (uint64_t steps = 0; status != Status::Finished; leaveBarrier())
    if (Error error = run(steps, timeSlice))
      return error;
  return Error::success();
}

void WaveBase::leaveBarrier() {
  if (status == Status::AtBarrier)
    status = Status::Running;
}

void WaveBase::fail(const Twine &message) {
  if (std::exchange(status, Status::Failed) == Status::Failed)
    return;
  failure = message.str();
  failurePC = pc;
}

void WaveBase::failAtStepLimit() {
  fail("still running at the step limit of " + Twine(options.stepLimit) +
       " instructions");
}

bool WaveBase::actOnUndefined(const Origin &origin, unsigned lane,
                              const char *purpose) {
  if (options.isUndefinedExpected && options.isUndefinedExpected())
    return true;
  std::string culprit =
      origin.instruction == pc ? "it" : describe(origin.instruction);
  std::string deed = origin.reason ? origin.reason
                                   : "reads " + getRegisterName(origin) +
                                         ", which is unwritten";
  fail(formatv("the {0} is undefined in lane {1}, because {2} {3}", purpose,
               lane, culprit, deed));
  return false;
}

uint32_t core::getCoordinate(uint64_t index, Extent extent, unsigned axis) {
  for (unsigned lower = 0; lower < axis; ++lower)
    index /= extent[lower];
  return index % extent[axis];
}

uint64_t core::getVolume(Extent extent) {
  return SaturatingMultiply<uint64_t>(uint64_t(extent[0]) * extent[1],
                                      uint64_t(extent[2]));
}

Expected<Extent> core::getWorkgroupSize(Extent declared, bool isVariable,
                                        const Resources &resources) {
  if (!isVariable && !resources.workgroupSize[0])
    return declared;
  return resources.getWorkgroupSize(isVariable ? Extent() : declared);
}

Error core::runWorkgroup(ArrayRef<WaveBase *> waves) {
  constexpr uint64_t timeSlice = 4096;
  using Status = WaveBase::Status;
  auto anyWave = [&](Status status) {
    return any_of(waves,
                  [&](WaveBase *wave) { return wave->getStatus() == status; });
  };
  uint64_t steps = 0;
  do {
    for (WaveBase *wave : waves)
      wave->leaveBarrier();
    while (anyWave(Status::Running))
      for (WaveBase *wave : waves)
        if (Error error = wave->run(steps, timeSlice))
          return error;
  } while (anyWave(Status::AtBarrier));
  return Error::success();
}
