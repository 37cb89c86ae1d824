//===- Primitives.cpp - Tessellation and geometry stages ------------------===//
//
// The instructions for the ops that ir3-lower-stage-io leaves, and for the
// system values of these stages.
//
// A stage that feeds a control or geometry shader chains to it: the same wave
// goes on there. Both find a header in r0.x that says which primitive, vertex
// and invocation each lane is.
//
//===----------------------------------------------------------------------===//

#include "StageIO.h"

using namespace ir3;
namespace param = adreno::primitive_param;
using adreno::TessDomain;

namespace {
/// Bits of the header.
struct HeaderField {
  unsigned first, width;
};
constexpr HeaderField primitiveField = {0, 6}, vertexField = {6, 5},
                      invocationField = {11, 5}, outputVertexField = {16, 10},
                      sharedMemoryPrimitiveField = {16, 6};

struct PrimitiveState {
  IOBeginOp begin;
  /// Each is null in a stage that lacks it.
  Value header, patchId, primitiveId;
};
} // namespace

static PrimitiveState &getState(Selector &s) {
  return s.getState<PrimitiveState>();
}

/// Gives `op` a value that `ir3.io_begin` has taken.
static LogicalResult defineIfPresent(Operation *op, Selector &s, Value value) {
  if (!value)
    return s.error("this stage has no such value, or 'ir3.io_begin' comes "
                   "too late");
  return s.define(op, value);
}

static Value readParam(Selector &s, unsigned dword) {
  return s.readDriverBlock(s.info.consts.primitiveParams, 8, dword);
}

static Value readHeader(Selector &s, HeaderField field) {
  Value bits = getState(s).header;
  if (!bits)
    return {};
  if (field.first)
    bits = s.alu(Opcode::ShrB, {bits, s.imm(field.first)});
  return s.alu(Opcode::AndB, {bits, s.imm((1 << field.width) - 1)});
}

//===----------------------------------------------------------------------===//
// Addresses, loads and stores
//===----------------------------------------------------------------------===//

static bool linksThroughWorkgroupMemory(const Selector &s) {
  return s.gpu.tessUseShared && (s.info.stage == Stage::TessControl ||
                                 s.info.chainsTo == Stage::TessControl);
}

static Value getValue(Selector &s, IOValue kind) {
  switch (kind) {
  case IOValue::Primitive:
    return readHeader(s, s.info.stage == Stage::TessControl &&
                                 linksThroughWorkgroupMemory(s)
                             ? sharedMemoryPrimitiveField
                             : primitiveField);
  case IOValue::Vertex:
    return readHeader(s, vertexField);
  case IOValue::Patch:
    return getState(s).patchId;
  case IOValue::PrimitiveStride:
    return readParam(s, param::primitiveStride);
  case IOValue::VertexStride:
    return readParam(s, param::vertexStride);
  case IOValue::PatchStride:
    return readParam(s, param::patchStride);
  }
  llvm_unreachable("unknown value");
}

static LogicalResult selectValue(IOValueOp op, Selector &s) {
  return defineIfPresent(op, s, getValue(s, op.getKind()));
}

static LogicalResult selectSlot(IOSlotOp op, Selector &s) {
  IOBeginOp begin = getState(s).begin;
  unsigned size = begin ? begin.getMapSize() : 0;
  if (op.getIndex() >= size)
    return s.error("no 'ir3.io_begin' has asked for this much of the map");
  auto entry = [&](unsigned index) {
    return s.readDriverBlock(s.info.consts.primitiveMap, size,
                             std::min(index, size - 1));
  };
  Value offset = op.getOffset() ? s.get(op.getOffset()) : s.imm(0);
  if (std::optional<uint32_t> known = getImmediate(offset))
    return s.define(op, entry(op.getIndex() + *known));
  return s.define(op, s.create(Opcode::Mov, fullReg,
                               Source(entry(op.getIndex()), {.relative = true}),
                               {}, {}, s.toA0(s.resize(offset, true)))
                          ->getResult(0));
}

static LogicalResult selectIndex(IOIndexOp op, Selector &s) {
  Value start = s.get(op.getStart()), index = s.get(op.getIndex()),
        stride = s.get(op.getStride());
  std::optional<uint32_t> steps = getImmediate(index);
  std::optional<uint32_t> size = getImmediate(stride);
  if (steps == 0)
    return s.define(op, start);
  if (steps && size)
    return s.define(op, s.add(start, *steps * *size));
  return s.define(op, s.alu(Opcode::MadU24, {stride, index, start}));
}

/// Stores `data` at the place that `op` names, or loads if there is none.
template <typename Op>
static LogicalResult transfer(Op op, Selector &s, ArrayRef<Value> data) {
  if (!getState(s).begin)
    return s.error("memory between stages is reached before 'ir3.io_begin'");
  bool isLoad = data.empty();
  // Only a control shader reads memory that its own stage writes.
  InstDesc desc = {.fields = {.count = uint16_t(op.getWords().size())},
                   .reorderable = isLoad && s.info.stage == Stage::TessEval};
  Value index = s.get(op.getAddress());
  uint32_t immediate = op.getOffset();
  auto getOffset = [&] { return immediate ? s.imm(immediate) : Value(); };
  if (op.getMemory() == IOMemory::Vertices) {
    Opcode opcode = linksThroughWorkgroupMemory(s)
                        ? (isLoad ? Opcode::Ldl : Opcode::Stl)
                        : (isLoad ? Opcode::Ldlw : Opcode::Stlw);
    return s.define(op, s.emit(opcode, fullReg, op->getNumResults(),
                               {{Role::Address, index},
                                {Role::Offset, getOffset()},
                                {Role::Data, data}},
                               desc)
                            .getDsts());
  }

  unsigned buffer = op.getMemory() == IOMemory::Levels
                        ? param::tessFactorAddress
                        : param::tessParamAddress;
  Values base = {readParam(s, buffer), readParam(s, buffer + 1)};
  // The index and the immediate count bytes from a7xx on, and dwords before.
  bool countsBytes = s.gpu.generation >= 7;
  unsigned limit = countsBytes ? 64 : 4;
  index = s.add(index, llvm::alignDown(immediate, limit));
  immediate %= limit;
  if (countsBytes) {
    index = s.shift(index, 2);
    immediate *= 4;
  }
  return s.define(op, s.emit(isLoad ? Opcode::LdgA : Opcode::StgA, fullReg,
                             op->getNumResults(),
                             {{Role::Address, loadAddress(s, base)},
                              {Role::Offset, getOffset()},
                              {Role::Index, index},
                              {Role::Data, data}},
                             desc)
                          .getDsts());
}

static LogicalResult selectLoad(IOLoadOp op, Selector &s) {
  return transfer(op, s, {});
}

static LogicalResult selectStore(IOStoreOp op, Selector &s) {
  return transfer(op, s, llvm::map_to_vector<4>(op.getWords(), [&](Value word) {
                    return s.get(word);
                  }));
}

//===----------------------------------------------------------------------===//
// System values
//===----------------------------------------------------------------------===//

static Values getTessCoord(Selector &s) {
  Values coord = s.systemValue(SystemValue::TessCoord);
  Value third = s.imm(0);
  if (s.info.tessellation.domain == TessDomain::Triangles)
    third = s.alu(
        Opcode::AddF,
        {s.alu(Opcode::AddF, {neg(coord[0]), s.floatImm(1)}), neg(coord[1])});
  coord.push_back(third);
  return coord;
}

static LogicalResult selectSystemValue(nir::SystemValueOp op, Selector &s) {
  if (!readsVertices(s.info.stage))
    return s.refuse("this stage reads no vertices");
  bool hasHeader = s.info.stage != Stage::TessEval;
  switch (op.getKind()) {
  case nir::SystemValue::InvocationId:
    return hasHeader ? defineIfPresent(op, s, readHeader(s, invocationField))
                     : failure();
  case nir::SystemValue::OutputVertex:
    return hasHeader ? defineIfPresent(op, s, readHeader(s, outputVertexField))
                     : failure();
  case nir::SystemValue::PatchVertices:
    return s.define(op, readParam(s, param::patchVertices));
  case nir::SystemValue::PrimitiveId:
    return defineIfPresent(op, s, getState(s).primitiveId);
  case nir::SystemValue::TessCoord:
    return hasHeader ? failure() : s.define(op, getTessCoord(s));
  default:
    return s.refuse("it is another system value");
  }
}

/// A geometry shader's lane that has no vertex to hand over kills itself.
static LogicalResult selectDiscardedVertex(nir::DemoteOp op, Selector &s) {
  if (s.info.stage != Stage::Geometry)
    return s.refuse("this is no geometry shader");
  s.inst(Opcode::Kill, {}, 0, s.getPredicate(op.getCondition()));
  return success();
}

//===----------------------------------------------------------------------===//
// The start of the shader
//===----------------------------------------------------------------------===//

static LogicalResult describeTessellation(Selector &s) {
  using adreno::TessSpacing;
  const nir::ShaderInfo &shader = s.shader;
  adreno::TessellationState &state = s.info.tessellation;
  state.domain = getTessDomain(shader, s.target.options);
  constexpr TessSpacing spacings[] = {
      TessSpacing::Unspecified, TessSpacing::Equal, TessSpacing::FractionalEven,
      TessSpacing::FractionalOdd};
  state.spacing = spacings[unsigned(shader.spacing)];
  static_assert(unsigned(nir::Winding::Ccw) ==
                unsigned(adreno::TessWinding::CounterClockwise));
  state.winding = adreno::TessWinding(shader.winding);
  state.pointMode = shader.pointMode;
  state.outputVertices = shader.outputVertices;
  if (s.info.stage == Stage::TessControl &&
      (shader.outputVertices < 1 || shader.outputVertices > 32))
    return s.unsupported("a control shader that does not declare from 1 to 32 "
                         "output vertices");
  return success();
}

static LogicalResult describeGeometry(Selector &s) {
  using adreno::GeometryOutput;
  using enum nir::Primitive;
  nir::Primitive input = s.shader.inputPrimitive;
  nir::Primitive output = s.shader.outputPrimitive;
  s.info.geometry = {input == Points               ? 1u
                     : input == Lines              ? 2u
                     : input == LinesAdjacency     ? 4u
                     : input == TrianglesAdjacency ? 6u
                                                   : 3u,
                     s.shader.outputVertices, s.shader.invocations,
                     output == Points      ? GeometryOutput::Points
                     : output == LineStrip ? GeometryOutput::LineStrip
                                           : GeometryOutput::TriangleStrip};
  if (s.shader.outputVertices > 256 || s.shader.invocations > 32)
    return s.unsupported("a geometry shader with over 256 vertices or 32 "
                         "invocations");
  return success();
}

/// Both stages of a chain find these values from r0.x on.
static Value takeChainedValue(Selector &s, SystemValue value) {
  Value input = s.systemValue(value)[0];
  setRegister(input, fullReg.withId(s.chainedValues.size()));
  return s.chainedValues.emplace_back(s.mov(input));
}

static void takeHeader(Selector &s) {
  PrimitiveState &state = getState(s);
  Stage consumer = s.info.chainsTo.value_or(s.info.stage);
  if (consumer == Stage::TessControl) {
    state.header = takeChainedValue(s, SystemValue::TessControlHeader);
    state.patchId = takeChainedValue(s, SystemValue::RelativePatchId);
  } else if (consumer == Stage::Geometry) {
    state.header = takeChainedValue(s, SystemValue::GeometryHeader);
  }
  state.primitiveId = state.header
                          ? takeChainedValue(s, SystemValue::PrimitiveId)
                          : s.systemValue(SystemValue::PrimitiveId)[0];
  if (s.info.stage == Stage::TessEval)
    state.patchId = s.systemValue(SystemValue::RelativePatchId)[0];
  if (!s.info.chainsTo)
    s.chainedValues.clear();
}

static LogicalResult selectBegin(IOBeginOp op, Selector &s) {
  Stage stage = s.info.stage;
  s.info.chainsTo = getChainedStage(stage, s.target.options);
  if (!readsVertices(stage) && !s.info.chainsTo)
    return s.error("this stage passes no vertices through memory");
  if (std::exchange(getState(s).begin, op) || op->getParentOp() != s.function)
    return s.error("'ir3.io_begin' must stand once, outside all control flow");
  if (stage != Stage::Vertex &&
      failed(stage == Stage::Geometry ? describeGeometry(s)
                                      : describeTessellation(s)))
    return failure();

  for (auto [index, offset] : llvm::zip(op.getOutputs(), op.getOffsets())) {
    if (std::optional<adreno::MemoryOutput> output = getMappedOutput(index)) {
      output->offset = offset;
      s.info.memoryOutputs.push_back(*output);
    }
  }
  s.info.memoryOutputDwords = op.getStride();
  takeHeader(s);
  // Other waves may have written this patch's vertices.
  if (stage == Stage::TessControl && s.gpu.tessUseShared) {
    s.inst(Opcode::Bar, {}, 0, {});
    s.info.hasBarrier = true;
  }
  return success();
}

void ir3::populatePrimitivePatterns(SelectionPatterns &patterns) {
  patterns.add("select-begin", selectBegin);
  patterns.add("select-value", selectValue);
  patterns.add("select-slot", selectSlot);
  patterns.add("select-index", selectIndex);
  patterns.add("select-load", selectLoad);
  patterns.add("select-store", selectStore);
  patterns.add("select-system-value", selectSystemValue);
  patterns.add("select-discarded-vertex", selectDiscardedVertex);
}
