//===- SystemValues.cpp - What compute and vertex shaders are told --------===//
//
// A value that differs between lanes or waves arrives in a register, and one
// that holds for the whole draw or dispatch is a driver parameter.
//
//===----------------------------------------------------------------------===//

#include "Common.h"
#include "Conversion/NIRToIR3/SubgroupSize.h"

using namespace ir3;
namespace param = adreno::driver_param;
using Kind = nir::SystemValue;

static Values getThreeParams(Selector &s, unsigned first) {
  return {s.driverParam(first), s.driverParam(first + 1),
          s.driverParam(first + 2)};
}

static LogicalResult selectComputeValue(nir::SystemValueOp op, Selector &s) {
  if (s.info.stage != Stage::Compute)
    return s.refuse("this is no compute shader");
  switch (op.getKind()) {
  case Kind::LocalInvocationId:
    return s.define(op, s.systemValue(SystemValue::LocalInvocationId));
  case Kind::WorkgroupId: {
    Values id = getThreeParams(s, param::baseWorkgroup);
    Values counts = s.gpu.numSharedRegisters
                        ? Values(s.systemValue(SystemValue::WorkgroupId))
                        : getThreeParams(s, param::workgroupId);
    for (auto [sum, counted] : llvm::zip_equal(id, counts))
      sum = s.add(counted, sum);
    return s.define(op, id);
  }
  case Kind::BaseWorkgroupId:
    return s.define(op, getThreeParams(s, param::baseWorkgroup));
  case Kind::NumWorkgroups:
    return s.define(op, getThreeParams(s, param::numWorkgroups));
  case Kind::WorkgroupSize:
    if (!s.info.compute.variableWorkgroupSize)
      return s.refuse("the size is known, and has yet to be lowered");
    return s.define(op, getThreeParams(s, param::workgroupSize));
  default:
    return s.refuse("it is another system value");
  }
}

static LogicalResult selectVertexValue(nir::SystemValueOp op, Selector &s) {
  if (s.info.stage != Stage::Vertex)
    return s.refuse("this is no vertex shader");
  switch (op.getKind()) {
  case Kind::VertexIndex:
    if (!s.gpu.vertexIdHasBase)
      return s.define(op, s.add(s.systemValue(SystemValue::VertexId)[0],
                                s.driverParam(param::baseVertex)));
    return s.define(op, s.systemValue(SystemValue::VertexIndex));
  case Kind::VertexId:
    if (!s.gpu.vertexIdHasBase)
      return s.define(op, s.systemValue(SystemValue::VertexId));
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
    return s.refuse("it is another system value");
  }
}

/// VertexIndex - BaseVertex, which is how HLSL's vertex id comes, is just what
/// the hardware gives before a6xx.
static LogicalResult selectVertexId(nir::ISubOp op, Selector &s) {
  auto is = [](Value value, Kind kind) {
    auto given = value.getDefiningOp<nir::SystemValueOp>();
    return given && given.getKind() == kind;
  };
  if (s.gpu.vertexIdHasBase || s.target.options.lowerBaseVertex ||
      !is(op.getLhs(), Kind::VertexIndex) || !is(op.getRhs(), Kind::BaseVertex))
    return s.refuse("it takes no base from a vertex id that had it added");
  return s.define(op, s.systemValue(SystemValue::VertexId));
}

static LogicalResult selectViewIndex(nir::SystemValueOp op, Selector &s) {
  if (op.getKind() != Kind::ViewIndex)
    return s.refuse("it is another system value");
  if (s.info.stage == Stage::Vertex)
    return s.define(op, s.systemValue(SystemValue::ViewIndex));
  // The hardware tells no later stage before the rasterizer its view.
  if (s.info.stage != Stage::Compute && s.target.options.viewMask)
    return s.unsupported("multiview with tessellation or geometry shaders");
  return s.define(op, s.imm(0));
}

/// A size that follows the wave's is one that only the driver can tell.
static LogicalResult selectSubgroupSize(nir::SystemValueOp op, Selector &s) {
  if (op.getKind() != Kind::SubgroupSize)
    return s.refuse("it is another system value");
  if (unsigned size = getSubgroupSize(s.shader, s.target))
    return s.define(op, s.imm(size));
  return s.define(op, s.driverParam(s.info.stage == Stage::Compute
                                        ? param::computeSubgroupSize
                                        : param::fragmentSubgroupSize));
}

void ir3::populateSystemValuePatterns(SelectionPatterns &patterns) {
  patterns.add("select-compute-value", selectComputeValue);
  patterns.add("select-vertex-value", selectVertexValue);
  patterns.add("select-vertex-id", selectVertexId);
  patterns.add("select-view-index", selectViewIndex);
  patterns.add("select-subgroup-size", selectSubgroupSize);
}
