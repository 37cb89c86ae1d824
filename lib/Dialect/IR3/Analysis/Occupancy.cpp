//===- Occupancy.cpp - What registers cost a shader -----------------------===//

#include "Dialect/IR3/Analysis/Occupancy.h"

#include "Dialect/IR3/IR/Ops.h"
#include "ISA/Program.h"

using namespace ir3;

static constexpr unsigned maxFootprint = adreno::reg::numGeneral / 4;

Occupancy::Occupancy(const Target &target, const adreno::ProgramInfo &info)
    : gpu(target.gpu), use(adreno::getResourceUse(info)),
      requiredWaveSize(target.options.subgroupSize) {}

bool Occupancy::isDoubled(unsigned footprint) const {
  adreno::ResourceUse sized = use;
  sized.registers = 0;
  if (requiredWaveSize)
    return requiredWaveSize > gpu.threadSizeBase &&
           canDoubleWaveSize(gpu, sized);
  sized.registers = footprint;
  return shouldDoubleWaveSize(gpu, sized) && isResident(gpu, sized, true);
}

unsigned Occupancy::getLanes(unsigned footprint) const {
  adreno::ResourceUse sized = use;
  sized.registers = footprint;
  bool doubled = isDoubled(footprint);
  if (!isResident(gpu, sized, doubled))
    return 0;
  return occupancy(gpu, sized, doubled) * waveSize(gpu, doubled);
}

uint64_t Occupancy::getCoreTime(uint64_t slots, uint64_t stalls,
                                unsigned footprint) const {
  // Waves also hide waits that no model sees, such as those for instructions.
  constexpr unsigned slotsPerUnseenWait = 4;
  return slots + (stalls + slots / slotsPerUnseenWait) * getLanes(1) /
                     std::max(getLanes(footprint), 1U);
}

unsigned Occupancy::getLimit() const {
  unsigned footprint = maxFootprint;
  while (footprint > 1 && !getLanes(footprint))
    --footprint;
  return footprint * vec4Units;
}

unsigned Occupancy::getBudget(unsigned units) const {
  unsigned limit = getLimit() / vec4Units;
  unsigned footprint =
      std::clamp<unsigned>(llvm::divideCeil(units, vec4Units), 1, limit);
  unsigned lanes = getLanes(footprint);
  while (footprint < limit && getLanes(footprint + 1) >= lanes)
    ++footprint;
  return footprint * vec4Units;
}

void Footprints::add(mlir::Operation *op, const adreno::GPU &gpu) {
  for (mlir::Value result : op->getResults()) {
    Register reg = getRegister(result);
    if (!reg.isGeneral() || !reg.isAllocated())
      continue;
    if (reg.half && !gpu.mergedRegisters)
      half = std::max(half, reg.id / 4U + 1);
    else
      full = std::max(full, reg.firstUnit() / Occupancy::vec4Units + 1);
  }
}
