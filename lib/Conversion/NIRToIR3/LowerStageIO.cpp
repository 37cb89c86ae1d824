//===- LowerStageIO.cpp - Pass vertices between stages in memory ----------===//
//
// Around tessellation and geometry shaders, inputs and outputs are loads and
// stores. This pass gives each its address:
//
//   from      to        memory      where a component is
//   VS, TES   TCS, GS   vertices    primitive * stride + vertex * stride +
//                                   slot + 4 * component, in bytes
//   TCS       TES       patches     patch * stride + slot + 4 * vertex +
//                                   component, in dwords
//                       levels      patch * stride + 1 + level, in dwords
//
// A slot is the four components of one location. The producer places the slots
// that it writes, and the driver tells the consumer where they are in a table,
// the primitive map. So the two stages can be compiled apart. The protocol is
// that of Mesa's ir3_nir_lower_tess.c.
//
// Requires: nir-lower-geometry, so that a GS has ordinary register outputs.
// Ensures:  the function of such a stage starts with `ir3.io_begin`.
// Cost:     one walk, and only in those stages.
//
//===----------------------------------------------------------------------===//

#include "Conversion/NIRToIR3/Passes.h"
#include "Dialect/NIR/IR/Builder.h"
#include "StageIO.h"

#include <map>

namespace ir3 {
#define GEN_PASS_DEF_LOWERSTAGEIOPASS
#include "Conversion/NIRToIR3/Passes.h.inc"
} // namespace ir3

using namespace ir3;
using adreno::TessDomain;
using nir::Builtin;

std::optional<Stage> ir3::getChainedStage(Stage stage,
                                          const AdrenoOptions &options) {
  if (stage == Stage::Vertex && options.feedsTessellation)
    return Stage::TessControl;
  if ((stage == Stage::Vertex || stage == Stage::TessEval) &&
      options.feedsGeometry)
    return Stage::Geometry;
  return std::nullopt;
}

TessDomain ir3::getTessDomain(const nir::ShaderInfo &shader,
                              const AdrenoOptions &options) {
  TessDomain declared = shader.getTessDomain();
  return declared == TessDomain::None ? options.tessDomain : declared;
}

template <typename Op>
static bool isTessLevel(Op op) {
  return op.getBuiltin() == Builtin::TessLevelOuter ||
         op.getBuiltin() == Builtin::TessLevelInner;
}

template <typename Op>
static bool isPerVertex(Op op) {
  return !isTessLevel(op) && !nir::has(op.getFlags(), nir::IOFlags::Patch);
}

/// Whether the components of `op` are neighbours in one slot.
template <typename Op>
static bool isContiguous(Op op) {
  return op.getBuiltin() == Builtin::None ||
         op.getBuiltin() == Builtin::Position;
}

static bool fitsWords(Value value) {
  return nir::getBitWidth(value.getType()) <= 32;
}

namespace {
struct Place {
  IOMemory memory;
  Value address;
  uint32_t offset = 0;
};

/// A component, and the index of its slot in the primitive map.
struct MappedComponent {
  unsigned slot, component;
};

/// The loads of one slot of one vertex in a block, which become one.
struct LoadGroup {
  unsigned first = 3, last = 0;
  Values words;
};

/// The parts of addresses that a block has computed so far. Later passes would
/// merge repeats, but building them costs more than the rest of this pass.
struct Starts {
  Value primitive, patch, levels, vertexStride;
};

class StageIOLowering {
public:
  StageIOLowering(mlir::func::FuncOp function, bool chains, TessDomain domain)
      : function(function), shader(nir::getShaderInfo(function)),
        stage(Stage(shader.stage)), chains(chains),
        b(&function.front().front()) {
    if (domain == TessDomain::Triangles)
      outerLevels = 3, innerLevels = 1;
    else if (domain == TessDomain::Isolines)
      outerLevels = 2, innerLevels = 0;
  }

  void run(bool storesPrimitiveId);

private:
  template <typename Op>
  std::optional<MappedComponent> getMapped(Op op, unsigned element,
                                           unsigned location = 0) const;
  template <typename Op>
  SmallVector<unsigned> getSlots(Op op, mlir::Type type) const;
  template <typename Op>
  void noteOutput(Op op, mlir::Type type);
  void noteInput(nir::LoadInputOp op);
  IOBeginOp layOutSlots();

  Value get(IOValue kind) { return IOValueOp::create(b, b.getI32Type(), kind); }
  Value step(Value start, Value index, Value stride) {
    return index ? IOIndexOp::create(b, b.getI32Type(), start, index, stride)
                 : start;
  }
  Starts &getStarts() { return starts[b.getInsertionBlock()]; }
  Value getPrimitiveStart();
  Value getPatchStart();
  Place locateLevels();
  template <typename Op>
  std::optional<Place> locateControlOutput(Op op, unsigned element);
  std::optional<Place> locateInput(nir::LoadInputOp op, unsigned element);

  Values load(const std::optional<Place> &at, unsigned count, mlir::Type type);
  void store(const Place &at, ArrayRef<Value> words) {
    IOStoreOp::create(b, words, at.memory, at.address, at.offset);
  }
  void replaceLoad(Operation *op, llvm::function_ref<Value(unsigned)> getWord);
  Values getWords(nir::StoreOutputOp op);

  void lower(nir::LoadInputOp op);
  void lower(nir::LoadOutputOp op);
  void lower(nir::StoreOutputOp op);
  void storeChainedOutputs();
  void skipSurplusLanes(IOBeginOp begin);

  mlir::func::FuncOp function;
  const nir::ShaderInfo &shader;
  Stage stage;
  bool chains;
  nir::Builder b;
  unsigned outerLevels = 4, innerLevels = 2;

  SmallVector<Operation *, 32> accesses;
  /// The offset of each slot that is written, by its index in the map.
  std::map<unsigned, uint32_t> slots;
  unsigned patchLocations = 0, outputDwords = 0, mapSize = 0;

  /// By block, vertex, offset and slot.
  llvm::DenseMap<std::tuple<Block *, Value, Value, unsigned>, unsigned>
      groupNumbers;
  llvm::DenseMap<Operation *, unsigned> groupOfLoad;
  SmallVector<LoadGroup> groups;
  llvm::SmallDenseMap<Block *, Starts> starts;
  /// What a chaining stage stores at its end, by slot and component.
  std::map<unsigned, std::array<Value, 4>> chainedOutputs;
};
} // namespace

//===----------------------------------------------------------------------===//
// Slots
//===----------------------------------------------------------------------===//

/// An element of a per-vertex access, `location` locations after its first.
template <typename Op>
std::optional<MappedComponent>
StageIOLowering::getMapped(Op op, unsigned element, unsigned location) const {
  std::optional<IOSlot> slot =
      getIOSlot(shader, op.getBuiltin(), op.getLocation() + location,
                op.getComponent() + element);
  if (!slot)
    return std::nullopt;
  if (auto index = adreno::getPrimitiveMapIndex(slot->semantic, slot->location))
    return MappedComponent{*index, slot->component};
  return std::nullopt;
}

/// The slots that a per-vertex access may reach.
template <typename Op>
SmallVector<unsigned> StageIOLowering::getSlots(Op op, mlir::Type type) const {
  constexpr unsigned mostLocations = 32;
  SmallVector<unsigned> reached;
  unsigned locations = op.getOffset() ? op.getNumLocations() : 1;
  for (unsigned location : llvm::seq(std::min(locations, mostLocations)))
    for (unsigned element : llvm::seq(nir::getNumElements(type)))
      if (auto mapped = getMapped(op, element, location))
        reached.push_back(mapped->slot);
  return reached;
}

template <typename Op>
void StageIOLowering::noteOutput(Op op, mlir::Type type) {
  bool isControl = stage == Stage::TessControl;
  if (!isControl && !chains)
    return;
  accesses.push_back(op);
  if (isPerVertex(op))
    for (unsigned slot : getSlots(op, type))
      slots.try_emplace(slot);
  else if (isControl && !isTessLevel(op))
    patchLocations =
        std::max(patchLocations, op.getLocation() + op.getNumLocations());
}

void StageIOLowering::noteInput(nir::LoadInputOp op) {
  if (!readsVertices(stage))
    return;
  accesses.push_back(op);
  if (isPerVertex(op))
    for (unsigned slot : getSlots(op, op.getType()))
      mapSize = std::max(mapSize, slot + 1);
  if (!nir::isScalar(op.getType()) || !isContiguous(op))
    return;

  unsigned slot = op.getLocation() << 2 | isPerVertex(op) << 1 |
                  (op.getBuiltin() == Builtin::Position);
  auto [entry, isNew] = groupNumbers.try_emplace(
      {op->getBlock(), op.getVertex(), op.getOffset(), slot}, groups.size());
  LoadGroup &group = isNew ? groups.emplace_back() : groups[entry->second];
  groupOfLoad[op] = entry->second;
  group.first = std::min(group.first, op.getComponent());
  group.last = std::max(group.last, op.getComponent());
}

/// Finds the slots that the shader reads, and places those that it writes. In a
/// patch, they follow the outputs that belong to no vertex.
IOBeginOp StageIOLowering::layOutSlots() {
  function.walk([&](Operation *op) {
    if (auto store = llvm::dyn_cast<nir::StoreOutputOp>(op))
      noteOutput(store, store.getValue().getType());
    else if (auto output = llvm::dyn_cast<nir::LoadOutputOp>(op))
      noteOutput(output, output.getType());
    else if (auto input = llvm::dyn_cast<nir::LoadInputOp>(op))
      noteInput(input);
  });

  bool isControl = stage == Stage::TessControl;
  SmallVector<int32_t> outputs, offsets;
  outputDwords = 4 * patchLocations;
  for (auto &[slot, offset] : slots) {
    offset = isControl ? outputDwords : 4 * outputDwords;
    outputDwords += isControl ? 4 * shader.outputVertices : 4;
    outputs.push_back(slot);
    offsets.push_back(offset);
  }
  b.setLoc(function.getLoc());
  return IOBeginOp::create(b, outputs, offsets, outputDwords, mapSize);
}

//===----------------------------------------------------------------------===//
// Addresses
//===----------------------------------------------------------------------===//

Value StageIOLowering::getPrimitiveStart() {
  Value &start = getStarts().primitive;
  if (!start) {
    Value primitive = get(IOValue::Primitive);
    start = b.umul24(primitive, get(IOValue::PrimitiveStride));
  }
  return start;
}

Value StageIOLowering::getPatchStart() {
  Value &start = getStarts().patch;
  if (!start) {
    Value stride = stage == Stage::TessControl ? b.i32(outputDwords)
                                               : get(IOValue::PatchStride);
    start = b.umul24(get(IOValue::Patch), stride);
  }
  return start;
}

/// A patch has its primitive id first, then the outer and the inner levels.
Place StageIOLowering::locateLevels() {
  Value &start = getStarts().levels;
  if (!start)
    start = b.umul24(get(IOValue::Patch), 1 + outerLevels + innerLevels);
  return {IOMemory::Levels, start};
}

/// Where an element of a control shader's output is, for that shader or the
/// next. There is no place for a level that the domain lacks.
template <typename Op>
std::optional<Place> StageIOLowering::locateControlOutput(Op op,
                                                          unsigned element) {
  unsigned component = op.getComponent() + element;
  if (isTessLevel(op)) {
    bool isOuter = op.getBuiltin() == Builtin::TessLevelOuter;
    if (component >= (isOuter ? outerLevels : innerLevels))
      return std::nullopt;
    Place at = locateLevels();
    at.offset = 1 + (isOuter ? 0 : outerLevels) + component;
    return at;
  }

  Place at = {IOMemory::Patches, getPatchStart()};
  if (!isPerVertex(op)) {
    if (op.getOffset())
      at.address = step(at.address, op.getOffset(), b.i32(4));
    at.offset = 4 * op.getLocation() + component;
    return at;
  }

  std::optional<MappedComponent> mapped = getMapped(op, element);
  if (!mapped)
    return std::nullopt;
  at.offset = mapped->component;
  if (stage == Stage::TessControl) {
    if (op.getOffset())
      at.address =
          step(at.address, op.getOffset(), b.i32(4 * shader.outputVertices));
    at.offset += slots.at(mapped->slot);
  } else {
    at.address =
        b.iadd(at.address, IOSlotOp::create(b, b.getI32Type(), mapped->slot,
                                            op.getOffset()));
  }
  if (!op.getVertex())
    return at;
  if (std::optional<uint64_t> known = nir::getConstantBits(op.getVertex()))
    at.offset += 4 * *known;
  else
    at.address = step(at.address, op.getVertex(), b.i32(4));
  return at;
}

/// Slots that a shader indexes need not be adjacent, if their producer leaves
/// some out, so it is the map that gets indexed.
std::optional<Place> StageIOLowering::locateInput(nir::LoadInputOp op,
                                                  unsigned element) {
  if (stage == Stage::TessEval)
    return locateControlOutput(op, element);
  std::optional<MappedComponent> mapped = getMapped(op, element);
  if (!mapped)
    return std::nullopt;
  Value &stride = getStarts().vertexStride;
  if (!stride)
    stride = get(IOValue::VertexStride);
  Value vertex = step(getPrimitiveStart(), op.getVertex(), stride);
  Value start =
      IOSlotOp::create(b, b.getI32Type(), mapped->slot, op.getOffset());
  return Place{IOMemory::Vertices, b.iadd(vertex, start),
               4 * mapped->component};
}

//===----------------------------------------------------------------------===//
// Loads and stores
//===----------------------------------------------------------------------===//

/// `count` words for the elements of `type`; undefined if they have no place.
Values StageIOLowering::load(const std::optional<Place> &at, unsigned count,
                             mlir::Type type) {
  mlir::Type word = b.getI32Type();
  if (nir::isFloatLike(type))
    word = b.getF32Type();
  if (!at)
    return Values(count, b.undef(word));
  return IOLoadOp::create(b, SmallVector<mlir::Type, 4>(count, word),
                          at->memory, at->address, at->offset)
      .getWords();
}

/// Every component has 32 bits in memory, whatever its type in the shader.
void StageIOLowering::replaceLoad(Operation *op,
                                  llvm::function_ref<Value(unsigned)> getWord) {
  Value result = op->getResult(0);
  if (!fitsWords(result))
    return;
  unsigned width = nir::getBitWidth(result.getType());
  Values elements;
  for (unsigned i : llvm::seq(nir::getNumElements(result.getType())))
    elements.push_back(nir::isFloatLike(result.getType())
                           ? b.f2f(b.asFloat(getWord(i)), width)
                           : b.zext(b.asInt(getWord(i)), width));
  result.replaceAllUsesWith(b.vec(elements));
  op->erase();
}

Values StageIOLowering::getWords(nir::StoreOutputOp op) {
  Values words = b.elements(op.getValue());
  for (Value &word : words)
    word = nir::isFloatLike(word.getType())                ? b.f2f(word, 32)
           : nir::has(op.getFlags(), nir::IOFlags::Signed) ? b.sext(word, 32)
                                                           : b.zext(word, 32);
  return words;
}

void StageIOLowering::lower(nir::LoadInputOp op) {
  replaceLoad(op, [&](unsigned element) {
    auto number = groupOfLoad.find(op);
    if (number == groupOfLoad.end())
      return load(locateInput(op, element), 1, op.getType()).front();
    LoadGroup &group = groups[number->second];
    if (group.words.empty())
      group.words = load(locateInput(op, group.first - op.getComponent()),
                         group.last - group.first + 1, op.getType());
    return group.words[op.getComponent() - group.first];
  });
}

void StageIOLowering::lower(nir::LoadOutputOp op) {
  if (stage == Stage::TessControl)
    replaceLoad(op, [&](unsigned element) {
      return load(locateControlOutput(op, element), 1, op.getType()).front();
    });
}

void StageIOLowering::lower(nir::StoreOutputOp op) {
  if (!fitsWords(op.getValue()) ||
      (chains && (op.getOffset() || op->getParentOp() != function)))
    return;
  Values words = getWords(op);
  if (chains) {
    for (auto [element, word] : llvm::enumerate(words))
      if (std::optional<MappedComponent> mapped = getMapped(op, element);
          mapped && !word.getDefiningOp<nir::UndefOp>())
        chainedOutputs[mapped->slot][mapped->component] = word;
  } else {
    unsigned count = isContiguous(op) ? words.size() : 1;
    for (unsigned i = 0; i != words.size(); i += count)
      if (std::optional<Place> at = locateControlOutput(op, i))
        store(*at, ArrayRef(words).slice(i, count));
  }
  op.erase();
}

/// Stores each run of neighbouring components at once.
void StageIOLowering::storeChainedOutputs() {
  Value index = get(IOValue::Vertex), stride = b.i32(4 * outputDwords);
  Value vertex = step(getPrimitiveStart(), index, stride);
  for (auto &[slot, components] : chainedOutputs) {
    for (unsigned first = 0; first < 4; ++first) {
      ArrayRef<Value> run =
          ArrayRef(components).drop_front(first).take_while([](Value value) {
            return bool(value);
          });
      if (!run.empty())
        store({IOMemory::Vertices, vertex, slots.at(slot) + 4 * first}, run);
      first += run.size();
    }
  }
}

/// A control shader is launched with more lanes than its patch has vertices.
void StageIOLowering::skipSurplusLanes(IOBeginOp begin) {
  Block &body = function.front();
  Operation *first = begin->getNextNode(), *end = body.getTerminator();
  b.setInsertionPoint(first);
  Value lane = b.systemValue(nir::SystemValue::InvocationId, b.getI32Type());
  b.ifThen(b.ult(lane, shader.outputVertices), [&] {
    Block *guarded = b.getInsertionBlock();
    guarded->getOperations().splice(guarded->end(), body.getOperations(),
                                    first->getIterator(), end->getIterator());
    b.setInsertionPointToEnd(guarded);
    nir::YieldOp::create(b);
  });
}

void StageIOLowering::run(bool storesPrimitiveId) {
  IOBeginOp begin = layOutSlots();
  for (Operation *op : accesses) {
    b.moveBefore(op);
    if (auto store = llvm::dyn_cast<nir::StoreOutputOp>(op))
      lower(store);
    else if (auto output = llvm::dyn_cast<nir::LoadOutputOp>(op))
      lower(output);
    else
      lower(llvm::cast<nir::LoadInputOp>(op));
  }

  b.moveBefore(function.front().getTerminator());
  b.setLoc(function.getLoc());
  if (chains)
    storeChainedOutputs();
  if (stage != Stage::TessControl)
    return;
  if (storesPrimitiveId)
    store(locateLevels(),
          b.systemValue(nir::SystemValue::PrimitiveId, b.getI32Type()));
  skipSurplusLanes(begin);
}

LogicalResult ir3::lowerStageIO(mlir::func::FuncOp function,
                                const AdrenoOptions &options) {
  const nir::ShaderInfo &shader = nir::getShaderInfo(function);
  auto stage = Stage(shader.stage);
  bool chains = getChainedStage(stage, options).has_value();
  if (!chains && !readsVertices(stage))
    return success();

  TessDomain domain = getTessDomain(shader, options);
  if (domain == TessDomain::None &&
      (stage == Stage::TessControl || stage == Stage::TessEval))
    return emitError(function.getLoc())
           << "the domain of tessellation is unknown; link with the stage that "
              "declares it (--link=FILE, or compileLinked), or give "
              "--target-option=tess_domain=triangles, quads or isolines";
  if (function.front().getOps<IOBeginOp>().empty())
    StageIOLowering(function, chains, domain).run(options.storePrimitiveId);
  return success();
}

namespace {
struct LowerStageIO : impl::LowerStageIOPassBase<LowerStageIO> {
  void runOnOperation() override {
    // Most shaders are of these stages, and need not have their target read.
    if (Stage(nir::getShaderInfo(getOperation()).stage) >= Stage::Fragment)
      return;
    mlir::func::FuncOp function = getSelectableEntry(getOperation());
    mlir::FailureOr<Target> target = getTarget(getOperation());
    // Selection refuses a stage that the GPU lacks.
    if (!function || failed(target) ||
        (target->gpu.hasGeometryStages &&
         failed(lowerStageIO(function, target->options))))
      signalPassFailure();
  }
};
} // namespace
