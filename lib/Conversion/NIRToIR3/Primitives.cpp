//===- Primitives.cpp - Tessellation and geometry stages ------------------===//
//
// Vertices pass between these stages through memory:
//
//   from      to        memory          where a component is
//   VS, TES   TCS, GS   stlw, ldlw      primitive * stride + vertex * stride +
//                       (or stl, ldl)   slot + 4 * component, in bytes
//   TCS       TES       stg, ldg        patch * stride + slot + 4 * vertex +
//                                       component, in dwords
//
// The producer places the slots, and the driver tells the consumer in the
// primitive map. A stage that feeds a TCS or GS then chains to it, handing on a
// header that says which primitive, vertex and invocation each lane is.
//
// Requires: nir-lower-geometry, so that a GS has ordinary register outputs.
//
//===----------------------------------------------------------------------===//

#include "Common.h"

#include <map>

using namespace ir3;
namespace param = adreno::primitive_param;
using adreno::TessDomain;
using nir::Builtin;

namespace {
/// Bits of the header.
struct HeaderField {
  unsigned first, width;
};
constexpr HeaderField primitiveField = {0, 6}, vertexField = {6, 5},
                      invocationField = {11, 5}, outputVertexField = {16, 10},
                      sharedMemoryPrimitiveField = {16, 6};

/// A place in memory: bytes of inter-stage memory, or dwords from `base`.
struct Location {
  Value index;
  unsigned immediate = 0;
  Values base = {};
};

/// The loads of one slot of one vertex in a block, which share an instruction.
struct LoadGroup {
  unsigned first = 3, last = 0;
  Values components;
};
using LoadKey = std::tuple<Block *, Value, Value, unsigned>;

struct PrimitiveState {
  Value header, patchId, primitiveId;
  unsigned mapSize = 0;
  /// By primitive map index.
  std::map<unsigned, adreno::MemoryOutput> slots;
  std::map<unsigned, std::array<Value, 4>> pendingOutputs;
  llvm::DenseMap<LoadKey, LoadGroup> loads;
  /// Where the surplus lanes of a control shader wait.
  Block *afterBody = nullptr;
};
} // namespace

static PrimitiveState &getState(Selector &s) {
  return s.getState<PrimitiveState>();
}

static bool readsVertices(const Selector &s) {
  return s.info.stage > Stage::Vertex && s.info.stage < Stage::Fragment;
}

static Value readParam(Selector &s, unsigned dword) {
  return s.readDriverBlock(s.info.consts.primitiveParams, 8, dword);
}

static Value readHeader(Selector &s, HeaderField field) {
  Value bits = getState(s).header;
  if (field.first)
    bits = s.alu(Opcode::ShrB, {bits, s.imm(field.first)});
  return s.alu(Opcode::AndB, {bits, s.imm((1 << field.width) - 1)});
}

static Value multiplyAdd(Selector &s, Value index, Value stride, Value sum) {
  if (getImmediate(index) == 0)
    return sum;
  if (getImmediate(index) && getImmediate(stride))
    return s.add(sum, *getImmediate(index) * *getImmediate(stride));
  return s.alu(Opcode::MadU24, {stride, index, sum});
}

//===----------------------------------------------------------------------===//
// Where a component is
//===----------------------------------------------------------------------===//

template <typename Op>
static bool isTessLevel(Op op) {
  return op.getBuiltin() == Builtin::TessLevelOuter ||
         op.getBuiltin() == Builtin::TessLevelInner;
}

template <typename Op>
static bool isPerVertex(Op op) {
  return !isTessLevel(op) && !nir::has(op.getFlags(), nir::IOFlags::Patch);
}

namespace {
struct MappedSlot : IOSlot {
  unsigned index;
};
} // namespace

/// The slot of a per-vertex component, some locations after the op's first.
template <typename Op>
static std::optional<MappedSlot>
getMappedSlot(const Selector &s, Op op, unsigned element, unsigned offset = 0) {
  std::optional<IOSlot> slot =
      getIOSlot(s.shader, op.getBuiltin(), op.getLocation() + offset,
                op.getComponent() + element);
  if (!slot)
    return std::nullopt;
  if (auto index = adreno::getPrimitiveMapIndex(slot->semantic, slot->location))
    return MappedSlot{*slot, *index};
  return std::nullopt;
}

static Value getOptional(Selector &s, Value index) {
  return index ? s.get(index) : s.imm(0);
}

/// Slots that a shader indexes need not be adjacent, if their producer leaves
/// some out, so it is the map that gets indexed.
static Value readMap(Selector &s, unsigned index, Value offset) {
  auto entry = [&](unsigned i) {
    unsigned size = getState(s).mapSize;
    return s.readDriverBlock(s.info.consts.primitiveMap, size,
                             std::min(i, size - 1));
  };
  if (std::optional<uint32_t> known = getImmediate(offset))
    return entry(index + *known);
  return s
      .create(Opcode::Mov, fullReg, Source(entry(index), {.relative = true}),
              {}, {}, s.toA0(s.resize(offset, true)))
      ->getResult(0);
}

static bool linksThroughWorkgroupMemory(const Selector &s) {
  return s.gpu.tessUseShared && (s.info.stage == Stage::TessControl ||
                                 s.info.chainsTo == Stage::TessControl);
}

static Value getPrimitiveStart(Selector &s) {
  bool isMoved =
      s.info.stage == Stage::TessControl && linksThroughWorkgroupMemory(s);
  Value primitive =
      readHeader(s, isMoved ? sharedMemoryPrimitiveField : primitiveField);
  return s.alu(Opcode::MulU24,
               {primitive, readParam(s, param::primitiveStride)});
}

static Location locateInPatch(Selector &s, unsigned address, Value stride) {
  return {s.alu(Opcode::MulU24, {getState(s).patchId, stride}),
          0,
          {readParam(s, address), readParam(s, address + 1)}};
}

/// How many outer and inner levels the domain has.
static std::pair<unsigned, unsigned> countLevels(const Selector &s) {
  switch (s.info.tessellation.domain) {
  case TessDomain::Triangles:
    return {3, 1};
  case TessDomain::Isolines:
    return {2, 0};
  default:
    return {4, 2};
  }
}

/// A patch's factors are its primitive id, then the levels.
static Location locateFactors(Selector &s) {
  auto [outer, inner] = countLevels(s);
  return locateInPatch(s, param::tessFactorAddress, s.imm(1 + outer + inner));
}

/// Where an element of a control shader's output is, for that shader or the
/// next. There is no place for a level that the domain lacks.
template <typename Op>
static std::optional<Location> locateControlOutput(Selector &s, Op op,
                                                   unsigned element) {
  unsigned component = op.getComponent() + element;
  if (isTessLevel(op)) {
    auto [outer, inner] = countLevels(s);
    bool isOuter = op.getBuiltin() == Builtin::TessLevelOuter;
    if (component >= (isOuter ? outer : inner))
      return std::nullopt;
    Location at = locateFactors(s);
    at.immediate = 1 + (isOuter ? 0 : outer) + component;
    return at;
  }

  bool isOwn = s.info.stage == Stage::TessControl;
  Location at = locateInPatch(s, param::tessParamAddress,
                              isOwn ? s.imm(s.info.memoryOutputDwords)
                                    : readParam(s, param::patchStride));
  Value offset = getOptional(s, op.getOffset());
  if (!isPerVertex(op)) {
    at.index = multiplyAdd(s, offset, s.imm(4), at.index);
    at.immediate = 4 * op.getLocation() + component;
    return at;
  }

  std::optional<MappedSlot> slot = getMappedSlot(s, op, element);
  if (!slot)
    return std::nullopt;
  at.immediate = slot->component;
  if (isOwn) {
    at.index =
        multiplyAdd(s, offset, s.imm(4 * s.shader.outputVertices), at.index);
    at.immediate += getState(s).slots[slot->index].offset;
  } else {
    at.index = s.add(at.index, readMap(s, slot->index, offset));
  }
  Value vertex = getOptional(s, op.getVertex());
  if (std::optional<uint32_t> known = getImmediate(vertex))
    at.immediate += 4 * *known;
  else
    at.index = multiplyAdd(s, vertex, s.imm(4), at.index);
  return at;
}

static std::optional<Location> locateInput(Selector &s, nir::LoadInputOp op,
                                           unsigned element) {
  if (s.info.stage == Stage::TessEval)
    return locateControlOutput(s, op, element);
  std::optional<MappedSlot> slot = getMappedSlot(s, op, element);
  if (!slot)
    return std::nullopt;
  Value vertex =
      multiplyAdd(s, getOptional(s, op.getVertex()),
                  readParam(s, param::vertexStride), getPrimitiveStart(s));
  Value start = readMap(s, slot->index, getOptional(s, op.getOffset()));
  return Location{s.add(vertex, start), 4 * slot->component};
}

//===----------------------------------------------------------------------===//
// Loads and stores
//===----------------------------------------------------------------------===//

/// Stores `data`, or loads `count` dwords if there is none.
static Values transfer(Selector &s, Location at, unsigned count,
                       ArrayRef<Value> data = {}) {
  bool isLoad = data.empty();
  unsigned numResults = isLoad ? count : 0;
  // Only a control shader reads memory that its own stage writes.
  InstDesc desc = {.fields = {.count = uint16_t(count)},
                   .reorderable = isLoad && s.info.stage == Stage::TessEval};
  auto getOffset = [&] { return at.immediate ? s.imm(at.immediate) : Value(); };
  if (at.base.empty()) {
    Opcode opcode = linksThroughWorkgroupMemory(s)
                        ? (isLoad ? Opcode::Ldl : Opcode::Stl)
                        : (isLoad ? Opcode::Ldlw : Opcode::Stlw);
    return s
        .emit(opcode, fullReg, numResults,
              {{Role::Address, at.index},
               {Role::Offset, getOffset()},
               {Role::Data, data}},
              desc)
        .getDsts();
  }

  // The index and the immediate count bytes from a7xx on, and dwords before.
  bool countsBytes = s.gpu.generation >= 7;
  unsigned limit = countsBytes ? 64 : 4;
  at.index = s.add(at.index, llvm::alignDown(at.immediate, limit));
  at.immediate %= limit;
  if (countsBytes) {
    at.index = s.shift(at.index, 2);
    at.immediate *= 4;
  }
  return s
      .emit(isLoad ? Opcode::LdgA : Opcode::StgA, fullReg, numResults,
            {{Role::Address, loadAddress(s, at.base)},
             {Role::Offset, getOffset()},
             {Role::Index, at.index},
             {Role::Data, data}},
            desc)
      .getDsts();
}

static Value loadWord(Selector &s, const std::optional<Location> &at) {
  return at ? transfer(s, *at, 1)[0] : s.undef();
}

static std::optional<LoadKey> getLoadKey(nir::LoadInputOp op) {
  if (!nir::isScalar(op.getType()) || (op.getBuiltin() != Builtin::None &&
                                       op.getBuiltin() != Builtin::Position))
    return std::nullopt;
  unsigned slot = op.getLocation() << 2 | isPerVertex(op) << 1 |
                  (op.getBuiltin() == Builtin::Position);
  return LoadKey(op->getBlock(), op.getVertex(), op.getOffset(), slot);
}

static Value loadInput(Selector &s, nir::LoadInputOp op, unsigned element) {
  std::optional<LoadKey> key = getLoadKey(op);
  if (!key)
    return loadWord(s, locateInput(s, op, element));
  LoadGroup &group = getState(s).loads[*key];
  if (group.components.empty()) {
    std::optional<Location> at =
        locateInput(s, op, group.first - op.getComponent());
    if (!at)
      return s.undef();
    group.components = transfer(s, *at, group.last - group.first + 1);
  }
  return group.components[op.getComponent() - group.first];
}

template <typename Op>
static LogicalResult defineElements(Op op, Selector &s,
                                    llvm::function_ref<Value(unsigned)> load) {
  if (nir::getBitWidth(op.getType()) > 32)
    return failure();
  Values values;
  for (unsigned i : llvm::seq(nir::getNumElements(op.getType())))
    values.push_back(narrowIO(s, load(i), op.getType()));
  return s.define(op, values);
}

static LogicalResult selectInput(nir::LoadInputOp op, Selector &s) {
  if (!readsVertices(s))
    return failure();
  return defineElements(op, s, [&](unsigned i) { return loadInput(s, op, i); });
}

static LogicalResult selectOutputRead(nir::LoadOutputOp op, Selector &s) {
  if (s.info.stage != Stage::TessControl)
    return failure();
  return defineElements(op, s, [&](unsigned i) {
    return loadWord(s, locateControlOutput(s, op, i));
  });
}

static Values getWideValues(Selector &s, nir::StoreOutputOp op) {
  return llvm::map_to_vector<4>(s.getAll(op.getValue()), [&](Value value) {
    return widenIO(s, value, op.getValue().getType(),
                   nir::has(op.getFlags(), nir::IOFlags::Signed));
  });
}

static LogicalResult selectControlOutput(nir::StoreOutputOp op, Selector &s) {
  if (s.info.stage != Stage::TessControl ||
      nir::getBitWidth(op.getValue().getType()) > 32)
    return failure();
  Values values = getWideValues(s, op);
  bool isContiguous =
      op.getBuiltin() == Builtin::None || op.getBuiltin() == Builtin::Position;
  unsigned count = isContiguous ? values.size() : 1;
  for (unsigned i = 0; i != values.size(); i += count)
    if (std::optional<Location> at = locateControlOutput(s, op, i))
      transfer(s, *at, count, ArrayRef(values).slice(i, count));
  return success();
}

/// Outputs are stored at the end, a slot at a time.
static LogicalResult selectChainedOutput(nir::StoreOutputOp op, Selector &s) {
  if (!s.info.chainsTo || op.getOffset() || op->getParentOp() != s.function ||
      nir::getBitWidth(op.getValue().getType()) > 32)
    return failure();
  for (auto [i, value] : llvm::enumerate(getWideValues(s, op)))
    if (std::optional<MappedSlot> slot = getMappedSlot(s, op, i))
      if (!value.getDefiningOp<UndefOp>())
        getState(s).pendingOutputs[slot->index][slot->component] = value;
  return success();
}

static void storeChainedOutputs(Selector &s) {
  PrimitiveState &state = getState(s);
  Value vertex =
      multiplyAdd(s, readHeader(s, vertexField),
                  s.imm(4 * s.info.memoryOutputDwords), getPrimitiveStart(s));
  for (auto &[index, components] : state.pendingOutputs) {
    for (unsigned first = 0; first < 4; ++first) {
      ArrayRef<Value> run =
          ArrayRef(components).drop_front(first).take_while([](Value value) {
            return bool(value);
          });
      if (!run.empty())
        transfer(s, {vertex, state.slots[index].offset + 4 * first}, run.size(),
                 run);
      first += run.size();
    }
  }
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
  if (!readsVertices(s))
    return failure();
  bool hasHeader = s.info.stage != Stage::TessEval;
  switch (op.getKind()) {
  case nir::SystemValue::InvocationId:
    return hasHeader ? s.define(op, readHeader(s, invocationField)) : failure();
  case nir::SystemValue::OutputVertex:
    return hasHeader ? s.define(op, readHeader(s, outputVertexField))
                     : failure();
  case nir::SystemValue::PatchVertices:
    return s.define(op, readParam(s, param::patchVertices));
  case nir::SystemValue::PrimitiveId:
    return s.define(op, getState(s).primitiveId);
  case nir::SystemValue::TessCoord:
    return hasHeader ? failure() : s.define(op, getTessCoord(s));
  default:
    return failure();
  }
}

/// A geometry shader's lane that has no vertex to hand over kills itself.
static LogicalResult selectDiscardedVertex(nir::DemoteOp op, Selector &s) {
  if (s.info.stage != Stage::Geometry)
    return failure();
  s.inst(Opcode::Kill, {}, 0, s.getPredicate(op.getCondition()));
  return success();
}

//===----------------------------------------------------------------------===//
// The start and the end of the shader
//===----------------------------------------------------------------------===//

static void describeTessellation(Selector &s) {
  using adreno::TessSpacing;
  using nir::Primitive;
  const nir::ShaderInfo &shader = s.shader;
  adreno::TessellationState &state = s.info.tessellation;
  state.domain = shader.inputPrimitive == Primitive::Triangles
                     ? TessDomain::Triangles
                 : shader.inputPrimitive == Primitive::Quads ? TessDomain::Quads
                 : shader.inputPrimitive == Primitive::Isolines
                     ? TessDomain::Isolines
                     : s.target.options.tessDomain;
  if (state.domain == TessDomain::None) {
    (void)s.error(
        "the domain of tessellation is unknown; link with the stage that "
        "declares it (--link=FILE, or compileLinked), or give "
        "--target-option=tess_domain=triangles, quads or isolines");
    return;
  }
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
    (void)s.unsupported("a control shader that does not declare from 1 to 32 "
                        "output vertices");
}

static void describeGeometry(Selector &s) {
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
    (void)s.unsupported("a geometry shader with over 256 vertices or 32 "
                        "invocations");
}

/// Finds the slots that the shader reads, and places those that it writes.
static void layOutSlots(Selector &s) {
  PrimitiveState &state = getState(s);
  bool isControl = s.info.stage == Stage::TessControl;
  unsigned patchLocations = 0;
  auto forEachSlot = [&](auto op, mlir::Type type, auto visit) {
    unsigned locations = op.getOffset() ? op.getNumLocations() : 1;
    for (unsigned offset : llvm::seq(std::min(locations, 32u)))
      for (unsigned i : llvm::seq(nir::getNumElements(type)))
        if (std::optional<MappedSlot> slot = getMappedSlot(s, op, i, offset))
          visit(*slot);
  };
  auto addOutput = [&](auto op, mlir::Type type) {
    if (isPerVertex(op) && (isControl || s.info.chainsTo))
      forEachSlot(op, type, [&](const MappedSlot &slot) {
        state.slots[slot.index] = {slot.semantic, slot.location};
      });
    else if (isControl && !isTessLevel(op))
      patchLocations =
          std::max(patchLocations, op.getLocation() + op.getNumLocations());
  };
  s.function.walk([&](Operation *op) {
    if (auto store = llvm::dyn_cast<nir::StoreOutputOp>(op))
      return addOutput(store, store.getValue().getType());
    if (auto load = llvm::dyn_cast<nir::LoadOutputOp>(op))
      return addOutput(load, load.getType());
    auto load = llvm::dyn_cast<nir::LoadInputOp>(op);
    if (!load || !readsVertices(s))
      return;
    if (isPerVertex(load))
      forEachSlot(load, load.getType(), [&](const MappedSlot &slot) {
        state.mapSize = std::max(state.mapSize, slot.index + 1);
      });
    if (std::optional<LoadKey> key = getLoadKey(load)) {
      LoadGroup &group = state.loads[*key];
      group.first = std::min(group.first, load.getComponent());
      group.last = std::max(group.last, load.getComponent());
    }
  });

  unsigned dwords = 4 * patchLocations;
  for (auto &[index, slot] : state.slots) {
    slot.offset = isControl ? dwords : 4 * dwords;
    dwords += isControl ? 4 * s.shader.outputVertices : 4;
    s.info.memoryOutputs.push_back(slot);
  }
  s.info.memoryOutputDwords = dwords;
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

/// More lanes are launched than the patch has vertices.
static void enterControlShader(Selector &s) {
  if (s.gpu.tessUseShared) {
    s.inst(Opcode::Bar, {}, 0, {});
    s.info.hasBarrier = true;
  }
  Value hasVertex =
      s.compare(Opcode::CmpsU, Condition::LT, readHeader(s, invocationField),
                s.imm(s.shader.outputVertices), Register::predicate());
  Block *body = s.createBlock();
  getState(s).afterBody = s.createBlock();
  s.branch({.predicates = {hasVertex}}, {body}, {getState(s).afterBody});
  s.startBlock(body);
}

static void enter(Selector &s) {
  const TargetOptions &options = s.target.options;
  Stage stage = s.info.stage;
  if (stage == Stage::Vertex && options.feedsTessellation)
    s.info.chainsTo = Stage::TessControl;
  else if ((stage == Stage::Vertex || stage == Stage::TessEval) &&
           options.feedsGeometry)
    s.info.chainsTo = Stage::Geometry;
  if (!readsVertices(s) && !s.info.chainsTo)
    return;

  if (stage == Stage::Geometry)
    describeGeometry(s);
  else if (stage != Stage::Vertex)
    describeTessellation(s);
  layOutSlots(s);
  takeHeader(s);
  if (stage == Stage::TessControl)
    enterControlShader(s);
}

static void leave(Selector &s) {
  if (s.info.chainsTo)
    storeChainedOutputs(s);
  if (s.info.stage != Stage::TessControl)
    return;
  if (s.target.options.storePrimitiveId)
    transfer(s, locateFactors(s), 1, getState(s).primitiveId);
  s.jump({getState(s).afterBody});
  s.startBlock(getState(s).afterBody);
}

void ir3::populatePrimitivePatterns(SelectionPatterns &patterns) {
  patterns.addPrologue(enter);
  patterns.addEpilogue(leave);
  patterns.add(selectInput);
  patterns.add(selectOutputRead);
  patterns.add(selectControlOutput);
  patterns.add(selectChainedOutput);
  patterns.add(selectSystemValue);
  patterns.add(selectDiscardedVertex);
}
