//===- GroupIO.cpp - One op for each location -----------------------------===//
//
// nir reads inputs a component at a time, so that dead ones vanish. A Mali
// moves a whole location with one message, which cannot skip the first
// components or mask any.
//
// Ensures: each location is stored once, from component 0, unless a store is
//          indexed, under a branch or wider than 32 bits.
// Cost:    one walk.
//
//===----------------------------------------------------------------------===//

#include "Common.h"
#include "llvm/ADT/MapVector.h"

namespace ir3::bifrost {
#define GEN_PASS_DEF_GROUPIOPASS
#include "Conversion/NIRToBifrost/Stages/Passes.h.inc"

static mlir::Type getDataType(LoadInputOp load) { return load.getType(); }
static mlir::Type getDataType(StoreOutputOp store) {
  return store.getValue().getType();
}

static unsigned getEnd(auto op) {
  return op.getComponent() + nir::getNumElements(getDataType(op));
}

static bool isDirect(auto op) {
  return !op.getVertex() && !op.getOffset() && getEnd(op) <= 4 &&
         nir::getBitWidth(getDataType(op)) <= 32;
}

/// The vector that reaches all the components of `ops`, and can hold each.
template <typename OpT>
static mlir::Type getCommonType(ArrayRef<OpT> ops) {
  mlir::Builder builder(ops.front()->getContext());
  mlir::Type common = nir::getElementType(getDataType(ops.front()));
  unsigned count = 0;
  for (OpT op : ops) {
    count = std::max(count, getEnd(op));
    mlir::Type own = nir::getElementType(getDataType(op));
    if (own == common)
      continue;
    if (nir::isFloatLike(own) && nir::isFloatLike(common))
      common = builder.getF32Type();
    else
      common = builder.getI32Type();
  }
  return nir::getVectorOf(common, count);
}

/// Between stages a component has 32 bits, whose meaning the reader chooses.
static Value convert(nir::Builder &b, Value value, mlir::Type type,
                     bool isSigned) {
  if (value.getType() == type)
    return value;
  if (nir::isFloatLike(value.getType()))
    value = b.f2f(value, 32);
  else
    value = isSigned ? b.sext(value, 32) : b.zext(value, 32);
  unsigned width = nir::getBitWidth(type);
  return nir::isFloatLike(type) ? b.f2f(b.asFloat(value), width)
                                : b.zext(b.asInt(value), width);
}

/// `loads` are in program order.
static void groupLoads(ArrayRef<LoadInputOp> loads) {
  if (loads.size() == 1)
    return;
  Operation *place = loads.front();
  bool isRelaxed = true;
  for (LoadInputOp load : loads) {
    while (!place->getBlock()->findAncestorOpInBlock(*load))
      place = place->getParentOp();
    isRelaxed &= nir::has(load.getFlags(), nir::IOFlags::Relaxed);
  }
  nir::Builder b(place);
  auto whole = cast<LoadInputOp>(b.clone(*loads.front()));
  whole.getResult().setType(getCommonType(loads));
  whole.setComponent(0);
  if (!isRelaxed)
    whole.setFlags(whole.getFlags() & ~nir::IOFlags::Relaxed);

  for (LoadInputOp load : loads) {
    b.moveBefore(load);
    SmallVector<Value, 4> elements;
    for (unsigned i = load.getComponent(); i != getEnd(load); ++i)
      elements.push_back(convert(b, b.extract(whole, i),
                                 nir::getElementType(load.getType()), false));
    load.replaceAllUsesWith(b.vec(elements));
    load.erase();
  }
}

static StoreOutputOp groupStores(ArrayRef<StoreOutputOp> stores) {
  StoreOutputOp last = stores.back();
  if (stores.size() == 1 && last.getComponent() == 0)
    return last;
  nir::Builder b(last);
  mlir::Type type = getCommonType(stores), scalar = nir::getElementType(type);
  SmallVector<Value, 4> elements(nir::getNumElements(type));
  for (StoreOutputOp store : stores)
    for (auto [i, element] : llvm::enumerate(b.elements(store.getValue())))
      elements[store.getComponent() + i] = convert(
          b, element, scalar, nir::has(store.getFlags(), nir::IOFlags::Signed));
  for (Value &element : elements)
    if (!element)
      element = b.undef(scalar);
  last.getValueMutable().set(b.vec(elements));
  last.setComponent(0);
  for (StoreOutputOp store : stores.drop_back())
    store.erase();
  return last;
}

/// Moves `op` to just after the last op that it takes a value from.
static void hoist(Operation *op) {
  Operation *last = nullptr;
  for (Value operand : op->getOperands())
    if (Operation *source = operand.getDefiningOp())
      if (!last || last->isBeforeInBlock(source))
        last = source;
  if (last)
    op->moveAfter(last);
}

static void groupIO(FuncOp function, bool storesEarly) {
  using Key = std::tuple<Builtin, uint32_t, unsigned, unsigned, Value>;
  llvm::SmallMapVector<Key, SmallVector<LoadInputOp, 4>, 8> loads;
  llvm::SmallMapVector<Key, SmallVector<StoreOutputOp, 1>, 8> stores;
  bool areStoresPlain = true;
  function.walk([&](Operation *op) {
    if (auto load = dyn_cast<LoadInputOp>(op)) {
      if (isDirect(load))
        loads[{load.getBuiltin(), load.getLocation(),
               unsigned(load.getInterpolation()), unsigned(load.getSampling()),
               load.getAt()}]
            .push_back(load);
    } else if (auto store = dyn_cast<StoreOutputOp>(op)) {
      areStoresPlain &= isDirect(store) && store->getParentOp() == function;
      stores[{store.getBuiltin(), store.getLocation(),
              nir::has(store.getFlags(), nir::IOFlags::DualSource), 0, Value()}]
          .push_back(store);
    }
  });
  for (auto &[key, group] : loads)
    groupLoads(group);
  if (!areStoresPlain)
    return;
  for (auto &[key, group] : stores) {
    StoreOutputOp store = groupStores(group);
    if (!storesEarly)
      continue;
    if (auto vector = store.getValue().getDefiningOp<nir::VecOp>())
      hoist(vector);
    hoist(store);
  }
}

namespace {
struct GroupIO : impl::GroupIOPassBase<GroupIO> {
  void runOnOperation() override {
    Stage stage = nir::getShaderInfo(getOperation()).stage;
    if (stage != Stage::Vertex && stage != Stage::Fragment)
      return;
    for (FuncOp function : getOperation().getOps<FuncOp>())
      if (function.getBody().hasOneBlock())
        groupIO(function, /*storesEarly=*/stage == Stage::Vertex);
  }
};
} // namespace
} // namespace ir3::bifrost
