//===- Compute.cpp - What compute shaders are told ------------------------===//
//
// An invocation's ids arrive in registers, counted from the dispatch's first
// workgroup. What holds for the whole dispatch is in the driver's block.
//
//===----------------------------------------------------------------------===//

#include "Common.h"

namespace ir3::bifrost {

using Kind = nir::SystemValue;

static Value getSize(Selector &s, unsigned axis) {
  if (s.info.compute.variableWorkgroupSize)
    return s.driverWord(driver_block::workgroupSize + 4 * axis);
  return s.imm(s.shader.workgroupSize[axis]);
}

static Value getLocalId(Selector &s, unsigned axis) {
  if (s.shader.workgroupSize[axis] == 1)
    return s.imm(0);
  Value packed = s.preload(axis == 2 ? launch_register::localIdZ
                                     : launch_register::localIdXY);
  if (axis == 0 && s.shader.workgroupSize[1] == 1)
    return packed;
  return s.extend(packed, 16, /*isSigned=*/false, axis % 2);
}

static Value getComponent(Selector &s, Kind kind, unsigned axis) {
  auto getBase = [&] {
    return s.driverWord(driver_block::baseWorkgroup + 4 * axis);
  };
  switch (kind) {
  case Kind::LocalInvocationId:
    return getLocalId(s, axis);
  case Kind::WorkgroupId: {
    Value counted = s.preload(launch_register::workgroupId + axis);
    return s.add(counted, getBase());
  }
  case Kind::GlobalInvocationId: {
    Value counted = s.preload(launch_register::globalId + axis);
    Value base = getBase();
    return s.add(counted, s.multiply(base, getSize(s, axis)));
  }
  case Kind::BaseWorkgroupId:
    return getBase();
  case Kind::NumWorkgroups:
    return s.driverWord(driver_block::numWorkgroups + 4 * axis);
  default:
    return getSize(s, axis);
  }
}

static LogicalResult selectComputeValue(nir::SystemValueOp op, Selector &s) {
  if (s.info.stage != Stage::Compute ||
      !llvm::is_contained({Kind::LocalInvocationId, Kind::WorkgroupId,
                           Kind::GlobalInvocationId, Kind::BaseWorkgroupId,
                           Kind::NumWorkgroups, Kind::WorkgroupSize},
                          op.getKind()))
    return s.refuse("it is another system value");
  uint64_t used = getUsedElements(op);
  Values components;
  for (unsigned axis : llvm::seq(nir::getNumElements(op.getType())))
    components.push_back(used >> axis & 1 ? getComponent(s, op.getKind(), axis)
                                          : s.undef());
  return s.define(op, components);
}

void populateComputePatterns(SelectionPatterns &patterns) {
  patterns.add("select-compute-value", selectComputeValue);
}

} // namespace ir3::bifrost
