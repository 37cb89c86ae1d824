//===- Devices.cpp - The drivers and chips that the layer knows -----------===//

#include "Devices.h"

#include "Compiler/Backend.h"
#include "ISA/GPU.h"

using namespace llvm;
using namespace ir3;

Error layer::checkMesa(VersionTuple mesa) {
  // The last year of releases whose source was read.
  constexpr unsigned lastYear = 26;
  if (mesa < firstMesa || mesa.getMajor() > lastYear)
    return createStringError("the layer does not know Mesa " +
                             mesa.getAsString());
  return Error::success();
}

bool layer::isTested(VersionTuple mesa) {
  return is_contained(
      {VersionTuple(24, 3), VersionTuple(25, 0), VersionTuple(26, 1)},
      VersionTuple(mesa.getMajor(), mesa.getMinor().value_or(0)));
}

Expected<std::string> layer::findTurnipGPU(uint64_t chip) {
  std::string name;
  if (Error error = findChip(chip).moveInto(name))
    return error;
  const adreno::GPU *gpu = adreno::findChip(chip);
  if (!gpu || !gpu->hasBindless)
    return createStringError(name + " is no Adreno 6xx or 7xx");
  return name;
}
