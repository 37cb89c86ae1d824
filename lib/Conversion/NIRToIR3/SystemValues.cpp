//===- SystemValues.cpp - What compute and vertex shaders are told --------===//
//
// A value that differs between lanes or waves arrives in a register, and one
// that holds for the whole draw or dispatch is a driver parameter.
//
//===----------------------------------------------------------------------===//

#include "Common.h"

using namespace ir3;
namespace param = adreno::driver_param;
using Kind = nir::SystemValue;

static Values getThreeParams(Selector &s, unsigned first) {
  return {s.driverParam(first), s.driverParam(first + 1),
          s.driverParam(first + 2)};
}

static LogicalResult selectComputeValue(nir::SystemValueOp op, Selector &s) {
  if (s.info.stage != Stage::Compute)
    return failure();
  switch (op.getKind()) {
  case Kind::LocalInvocationId:
    return s.define(op, s.systemValue(SystemValue::LocalInvocationId));
  case Kind::WorkgroupId: {
    Values id = getThreeParams(s, param::baseWorkgroup);
    for (auto [sum, counted] :
         llvm::zip_equal(id, s.systemValue(SystemValue::WorkgroupId)))
      sum = s.add(counted, sum);
    return s.define(op, id);
  }
  case Kind::BaseWorkgroupId:
    return s.define(op, getThreeParams(s, param::baseWorkgroup));
  case Kind::NumWorkgroups:
    return s.define(op, getThreeParams(s, param::numWorkgroups));
  case Kind::WorkgroupSize:
    if (!s.info.compute.variableWorkgroupSize)
      return failure();
    return s.define(op, getThreeParams(s, param::workgroupSize));
  default:
    return failure();
  }
}

static LogicalResult selectVertexValue(nir::SystemValueOp op, Selector &s) {
  if (s.info.stage != Stage::Vertex)
    return failure();
  switch (op.getKind()) {
  case Kind::VertexIndex:
    return s.define(op, s.systemValue(SystemValue::VertexIndex));
  case Kind::VertexId:
    return s.define(
        op, s.alu(Opcode::SubU, {s.systemValue(SystemValue::VertexIndex)[0],
                                 s.driverParam(param::baseVertex)}));
  case Kind::InstanceId:
    return s.define(op, s.systemValue(SystemValue::InstanceId));
  case Kind::BaseVertex: {
    Value base = s.driverParam(param::baseVertex);
    if (s.target.options.lowerBaseVertex)
      base = s.select(s.driverParam(param::isIndexedDraw), base, s.imm(0));
    return s.define(op, base);
  }
  case Kind::BaseInstance:
    return s.define(op, s.driverParam(param::baseInstance));
  case Kind::DrawIndex:
    return s.define(op, s.driverParam(param::drawIndex));
  default:
    return failure();
  }
}

static LogicalResult selectViewIndex(nir::SystemValueOp op, Selector &s) {
  if (op.getKind() != Kind::ViewIndex)
    return failure();
  if (s.info.stage == Stage::Compute)
    return s.define(op, s.imm(0));
  return s.define(op, s.systemValue(SystemValue::ViewIndex));
}

/// Unless a size is required, it depends on the registers that the shader will
/// turn out to need, and so only the driver can tell.
static LogicalResult selectSubgroupSize(nir::SystemValueOp op, Selector &s) {
  if (op.getKind() != Kind::SubgroupSize)
    return failure();
  if (s.info.stage < Stage::Fragment || !s.gpu.supportsDoubleThreadSize)
    return s.define(op, s.imm(s.gpu.threadSizeBase));
  if (unsigned required = s.target.options.subgroupSize)
    return s.define(op, s.imm(required));
  return s.define(op, s.driverParam(s.info.stage == Stage::Compute
                                        ? param::computeSubgroupSize
                                        : param::fragmentSubgroupSize));
}

void ir3::populateSystemValuePatterns(SelectionPatterns &patterns) {
  patterns.add(selectComputeValue);
  patterns.add(selectVertexValue);
  patterns.add(selectViewIndex);
  patterns.add(selectSubgroupSize);
}
