//===- StageState.cpp - State that a stage keeps, as variables ------------===//
//
// Some ops read or change state that hardware may not keep: whether a fragment
// has been demoted, or how many vertices have been emitted. These lowerings
// keep it in function variables, and so run before variables become SSA values.
//
// Requires: inlined functions.
//
//===----------------------------------------------------------------------===//

#include "Common.h"
#include "Support/Diagnostics.h"
#include "Support/Walk.h"
#include "llvm/ADT/MapVector.h"

using namespace nir;

namespace {
/// A variable at the top of the entry point.
class Variable {
public:
  Variable(func::FuncOp entry, Type type) : type(type) {
    Builder b(&entry.front().front());
    pointer = VariableOp::create(b, b.getType<PointerType>(Space::Function),
                                 getByteSize(type),
                                 getByteSize(getElementType(type)));
  }

  Value load(Builder &b) const { return PtrLoadOp::create(b, type, pointer); }
  void store(Builder &b, Value value) const {
    PtrStoreOp::create(b, pointer, value);
  }

private:
  Type type;
  Value pointer;
};
} // namespace

/// The ops of the given kinds in the entry point, or failure if another
/// function has one.
template <typename... Ops>
static mlir::FailureOr<SmallVector<Operation *>> collect(ModuleOp module,
                                                         func::FuncOp entry) {
  SmallVector<Operation *> ops;
  ir3::forEachOp(module, [&](Operation *op) {
    if (isa<Ops...>(op))
      ops.push_back(op);
  });
  for (Operation *op : ops)
    if (!entry || !entry->isAncestor(op))
      return op->emitOpError("must be in the entry point to be lowered; run "
                             "nir-inline first");
  return ops;
}

LogicalResult nir::lowerIsHelper(ModuleOp module) {
  if (getShaderInfo(module).stage != Stage::Fragment)
    return success();
  func::FuncOp entry = getEntryPoint(module);
  auto ops = collect<IsHelperOp, DemoteOp>(module, entry);
  if (failed(ops) || llvm::none_of(*ops, llvm::IsaPred<IsHelperOp>))
    return success(succeeded(ops));

  Builder b(&entry.front().front());
  Variable isHelper(entry, b.getI1Type());
  isHelper.store(b,
                 b.systemValue(SystemValue::HelperInvocation, b.getI1Type()));
  for (Operation *op : *ops) {
    b.moveBefore(op);
    if (auto demote = dyn_cast<DemoteOp>(op)) {
      isHelper.store(b, b.ior(isHelper.load(b), demote.getCondition()));
    } else {
      op->getResult(0).replaceAllUsesWith(isHelper.load(b));
      op->erase();
    }
  }
  return success();
}

namespace {
class GeometryLowering {
public:
  explicit GeometryLowering(func::FuncOp entry)
      : entry(entry), b(&entry.front().front()), count(entry, b.getI32Type()),
        startsStrip(entry, b.getI32Type()), flags(entry, b.getI32Type()) {}

  void run(ArrayRef<Operation *> ops);

private:
  struct Output {
    StoreOutputOp example;
    /// What the shader last wrote, and what this invocation will hand over.
    Variable written, kept;
  };

  Output &getOutput(StoreOutputOp op);
  void emit(EmitVertexOp op);

  func::FuncOp entry;
  Builder b;
  Variable count, startsStrip, flags;
  Value ownVertex;
  llvm::MapVector<std::tuple<Builtin, uint32_t, uint32_t, Type>, Output>
      outputs;
};
} // namespace

static constexpr uint32_t startsStripFlag = 4;

GeometryLowering::Output &GeometryLowering::getOutput(StoreOutputOp op) {
  Type type = op.getValue().getType();
  std::tuple key(op.getBuiltin(), op.getLocation(), op.getComponent(), type);
  auto *found = outputs.find(key);
  if (found == outputs.end())
    found = outputs.insert({key, {op, {entry, type}, {entry, type}}}).first;
  return found->second;
}

/// Keeping every vertex up to its own, rather than its own alone, lets an
/// invocation take the first one without a test.
void GeometryLowering::emit(EmitVertexOp op) {
  Value number = count.load(b);
  Value isKept = b.uge(ownVertex, number);
  auto keep = [&](const Variable &kept, Value value) {
    kept.store(b, b.select(isKept, value, kept.load(b)));
  };
  for (auto &[key, output] : outputs)
    keep(output.kept, output.written.load(b));
  keep(flags, b.ior(startsStrip.load(b), op.getStream()));
  count.store(b, b.iadd(number, 1));
  startsStrip.store(b, b.i32(0));
}

void GeometryLowering::run(ArrayRef<Operation *> ops) {
  ownVertex = b.systemValue(SystemValue::OutputVertex, b.getI32Type());
  count.store(b, b.i32(0));
  // The flags are an output even of a shader that emits nothing.
  flags.store(b, b.i32(0));
  startsStrip.store(b, b.i32(startsStripFlag));
  for (Operation *op : ops)
    if (auto store = dyn_cast<StoreOutputOp>(op))
      getOutput(store);

  for (Operation *op : ops) {
    b.moveBefore(op);
    if (auto store = dyn_cast<StoreOutputOp>(op))
      getOutput(store).written.store(b, store.getValue());
    else if (auto vertex = dyn_cast<EmitVertexOp>(op))
      emit(vertex);
    else
      startsStrip.store(b, b.i32(startsStripFlag));
  }

  b.moveBefore(entry.front().getTerminator());
  DemoteOp::create(b, b.uge(ownVertex, count.load(b)));
  for (auto &[key, output] : outputs) {
    Value value = output.kept.load(b);
    cast<StoreOutputOp>(b.clone(*output.example)).getValueMutable().set(value);
  }
  StoreOutputOp::create(b, flags.load(b), /*vertex=*/Value(),
                        /*offset=*/Value(), Builtin::VertexFlags);
  for (Operation *op : ops)
    op->erase();
}

LogicalResult nir::lowerGeometry(ModuleOp module) {
  const ShaderInfo &info = getShaderInfo(module);
  func::FuncOp entry = getEntryPoint(module);
  if (info.stage != Stage::Geometry || !entry || entry.empty())
    return success();
  auto ops =
      collect<StoreOutputOp, EmitVertexOp, EndPrimitiveOp>(module, entry);
  if (failed(ops))
    return failure();

  std::optional<uint32_t> stream;
  for (Operation *op : *ops) {
    if (auto store = dyn_cast<StoreOutputOp>(op)) {
      if (store.getBuiltin() == Builtin::VertexFlags)
        return success();
      if (store.getOffset() || store.getVertex())
        return op->emitOpError("must have a constant place to be lowered");
      continue;
    }
    auto emit = dyn_cast<EmitVertexOp>(op);
    uint32_t used =
        emit ? emit.getStream() : cast<EndPrimitiveOp>(op).getStream();
    if (stream.value_or(used) != used &&
        info.outputPrimitive != Primitive::Points)
      return ir3::emitRefusal(op->getLoc())
             << "unsupported use of several geometry streams for lines or "
                "triangles";
    stream = used;
  }
  GeometryLowering(entry).run(*ops);
  return success();
}
