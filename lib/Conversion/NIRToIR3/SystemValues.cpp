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

/// Where quads must be launched in rows, each lane takes the id that it would
/// have had in tiles. The lanes of a band of rows, one tile high, stay in it.
static Values getLocalId(Selector &s) {
  Values id(s.systemValue(SystemValue::LocalInvocationId));
  std::optional<std::array<uint32_t, 2>> tile = s.shader.getLaunchTile();
  if (!tile || !s.info.compute.linearDispatch)
    return id;
  auto [width, height] = *tile;
  auto bits = [&](Value value, int shift, uint32_t mask) {
    return s.alu(Opcode::AndB, {s.shift(value, -shift), s.imm(mask)});
  };
  Value inBand =
      s.add(s.alu(Opcode::MulU24, {bits(id[1], 0, height - 1),
                                   s.imm(s.shader.workgroupSize[0])}),
            id[0]);
  // From its low end, that number holds the lane in the quad, the quad in the
  // tile, and the tile.
  Value x =
      s.add(bits(inBand, llvm::Log2_32(height), -width), bits(inBand, 0, 1));
  Value y = s.add(bits(id[1], 0, -height), bits(inBand, 1, 1));
  id[0] = width == 4 ? s.add(x, bits(inBand, 1, 2)) : x;
  id[1] = height == 4 ? s.add(y, bits(inBand, llvm::Log2_32(width), 2)) : y;
  return id;
}

static LogicalResult selectComputeValue(nir::SystemValueOp op, Selector &s) {
  if (s.info.stage != Stage::Compute)
    return s.refuse("this is no compute shader");
  switch (op.getKind()) {
  case Kind::LocalInvocationId:
    return s.define(op, getLocalId(s));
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
    return s.refuse("it is another system value");
  }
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
  patterns.add("select-view-index", selectViewIndex);
  patterns.add("select-subgroup-size", selectSubgroupSize);
}
