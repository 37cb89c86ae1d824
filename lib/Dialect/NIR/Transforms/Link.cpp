//===- Link.cpp - Optimize the varyings between stages --------------------===//
//
// Constants and duplicates travel forward through the pipeline, then deadness
// travels back, and what is left is packed. Each step reads the interface anew,
// one component at a time.
//
// A location is pinned, and left as it is, if anything but a plain load or
// store knows it: a computed offset, a 64-bit type, two types at one component,
// transform feedback, or its own stage reading it back.
//
// Requires: inlined functions, and nir-optimize for constants to show.
// Cost:     a few walks of each stage, and nir-optimize on those that change.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/IR/Builder.h"
#include "Dialect/NIR/IR/ShaderInfo.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "Dialect/NIR/Transforms/SharedState.h"
#include "Utils.h"

#include <map>
#include <set>

namespace nir {
#define GEN_PASS_DEF_LINKPASS
#include "Dialect/NIR/Transforms/Passes.h.inc"
} // namespace nir

using namespace mlir;
using namespace nir;

/// No stage has this many, so it bounds what a computed offset pins.
constexpr unsigned maxLocations = 64;

namespace {

struct Slot {
  uint32_t location = 0, component = 0;
  auto operator<=>(const Slot &) const = default;
};

struct Component {
  /// Each with the element of its value that goes here.
  SmallVector<std::pair<StoreOutputOp, unsigned>, 1> stores;
  SmallVector<LoadInputOp, 1> loads;
  Type type;
};

/// What an evaluation shader computes from an input, in the order of packing.
enum class Purpose : uint8_t { Position, Both, Other };

/// Components that stay together, and what must agree to share a location.
struct Bundle {
  std::tuple<Purpose, bool, Interpolation> kind;
  SmallVector<Slot, 4> slots;
};

/// The outputs of one stage and the inputs of the next.
class Interface {
public:
  Interface(Block &producer, Block &consumer);

  /// Returns whether the consumer changed.
  bool forwardValues();
  /// These return whether an output was dropped.
  bool removeUnreadBuiltins();
  bool pack();

private:
  void add(auto op, Type type, auto record);
  std::vector<Bundle> findBundles() const;
  bool moveStore(StoreOutputOp store, const std::map<Slot, Slot> &places);

  Block &consumer;
  std::map<Slot, Component> components;
  std::set<uint32_t> pinned;
  SmallVector<StoreOutputOp> stores, builtinStores;
  std::set<Builtin> readBuiltins;
};

struct LinkPass : nir::impl::LinkPassBase<LinkPass> {
  void runOnOperation() override {
    auto stages = llvm::to_vector(getOperation().getOps<ModuleOp>());
    shareDeclaredState(stages);
    if (failed(linkStages(stages)))
      signalPassFailure();
  }
};

} // namespace

static const ShaderInfo &getInfo(Block &body) {
  return getShaderInfo(body.getParentOp());
}

void Interface::add(auto op, Type type, auto record) {
  uint32_t location = op.getLocation(), count = getNumElements(type);
  bool isWide = getBitWidth(type) > 32;
  if (op.getOffset() || isWide || op.getComponent() + count > 4) {
    unsigned locations = op.getOffset() ? op.getNumLocations() : 1;
    for (unsigned i :
         llvm::seq(std::min(locations, maxLocations) + (isWide && count > 2)))
      pinned.insert(location + i);
    return;
  }
  for (unsigned i : llvm::seq(count)) {
    Component &component = components[{location, op.getComponent() + i}];
    if (component.type && component.type != getElementType(type))
      pinned.insert(location);
    component.type = getElementType(type);
    record(component, i);
  }
}

Interface::Interface(Block &producer, Block &consumer) : consumer(consumer) {
  auto pin = [&](auto op) {
    add(op, op.getType(),
        [&](Component &, unsigned) { pinned.insert(op.getLocation()); });
  };
  forEachOp(producer, [&](Operation *op) {
    if (auto load = dyn_cast<LoadOutputOp>(op)) {
      readBuiltins.insert(load.getBuiltin());
      if (load.getBuiltin() == Builtin::None)
        pin(load);
    } else if (auto store = dyn_cast<StoreOutputOp>(op)) {
      if (store.getBuiltin() != Builtin::None)
        return builtinStores.push_back(store);
      stores.push_back(store);
      add(store, store.getValue().getType(),
          [&](Component &to, unsigned i) { to.stores.emplace_back(store, i); });
    }
  });
  forEachOp(consumer, [&](Operation *op) {
    auto load = dyn_cast<LoadInputOp>(op);
    if (!load)
      return;
    readBuiltins.insert(load.getBuiltin());
    if (load.getBuiltin() != Builtin::None)
      return;
    if (!isScalar(load.getType()))
      return pin(load);
    add(load, load.getType(),
        [&](Component &from, unsigned) { from.loads.push_back(load); });
  });
  for (const CapturedOutput &output : getInfo(producer).capturedOutputs) {
    readBuiltins.insert(output.builtin);
    if (output.builtin == Builtin::None)
      pinned.insert(output.location);
  }
  std::erase_if(components, [&](const auto &entry) {
    return pinned.contains(entry.first.location);
  });
}

/// The scalar that a store writes to a component; null if it has no name.
static Value getStored(std::pair<StoreOutputOp, unsigned> store) {
  Value value = store.first.getValue();
  if (auto joined = value.getDefiningOp<VecOp>())
    return joined->getOperand(store.second);
  return isScalar(value.getType()) ? value : Value();
}

static std::optional<uint64_t> getConstant(const Component &component) {
  // What is never written may as well be zero.
  std::optional<uint64_t> common = 0;
  for (auto [index, store] : llvm::enumerate(component.stores)) {
    Value value = getStored(store);
    if (!value || (index && getConstantBits(value) != common))
      return std::nullopt;
    common = getConstantBits(value);
  }
  return common;
}

static void move(auto op, Slot slot) {
  op.setLocation(slot.location);
  op.setComponent(slot.component);
  op.setNumLocations(1);
}

bool Interface::forwardValues() {
  bool changed = false;
  DenseMap<std::tuple<Value, Value, unsigned>, Slot> originals;
  for (auto &[slot, component] : components) {
    if (component.loads.empty())
      continue;
    if (std::optional<uint64_t> bits = getConstant(component)) {
      for (LoadInputOp load : component.loads)
        load.replaceAllUsesWith(
            nir::Builder(load).constant(load.getType(), *bits));
      changed = true;
      continue;
    }

    StoreOutputOp store = component.stores[0].first;
    Value value = getStored(component.stores[0]);
    // A geometry shader may emit a vertex between the two stores.
    if (component.stores.size() > 1 || !value ||
        !isa<func::FuncOp>(store->getParentOp()) ||
        getShaderInfo(store).stage == Stage::Geometry)
      continue;
    auto [original, isNew] =
        originals.try_emplace({value, store.getVertex(),
                               unsigned(component.loads[0].getInterpolation())},
                              slot);
    if (isNew)
      continue;
    for (LoadInputOp load : component.loads)
      move(load, original->second);
    changed = true;
  }
  return changed;
}

bool Interface::removeUnreadBuiltins() {
  // The rasterizer reads them too.
  if (getInfo(consumer).stage == Stage::Fragment)
    return false;
  bool changed = false;
  for (StoreOutputOp store : builtinStores) {
    Builtin builtin = store.getBuiltin();
    if (readBuiltins.contains(builtin) ||
        !llvm::is_contained({Builtin::Position, Builtin::PointSize,
                             Builtin::ClipDistance, Builtin::CullDistance},
                            builtin))
      continue;
    store.erase();
    changed = true;
  }
  return changed;
}

/// Sets bit 0 for the ops that the position depends on, and bit 1 for those
/// behind other outputs. A construct counts as one op. Returns all the bits.
static unsigned findPurposes(Block &block, unsigned ofConstruct,
                             DenseMap<Operation *, unsigned> &purposes) {
  unsigned all = 0;
  for (Operation &op : llvm::reverse(block)) {
    unsigned bits = &op == &block.back() ? ofConstruct : 0;
    if (auto store = dyn_cast<StoreOutputOp>(op))
      bits = store.getBuiltin() == Builtin::Position ? 1 : 2;
    for (Operation *user : op.getUsers())
      bits |= purposes.lookup(user);
    for (unsigned own = bits; Region &region : op.getRegions())
      for (Block &inner : region)
        bits |= findPurposes(inner, own, purposes);
    all |= purposes[&op] = bits;
  }
  return all;
}

/// The components that are read, by kind and then largest first.
std::vector<Bundle> Interface::findBundles() const {
  DenseMap<Operation *, unsigned> purposes;
  if (getInfo(consumer).stage == Stage::TessEval)
    findPurposes(consumer, 0, purposes);

  std::map<std::pair<uint32_t, decltype(Bundle::kind)>, Bundle> byLocation;
  for (const auto &[slot, component] : components) {
    if (component.loads.empty())
      continue;
    unsigned bits = 0;
    for (LoadInputOp load : component.loads)
      bits |= purposes.lookup(load);
    LoadInputOp load = component.loads[0];
    std::tuple kind(bits == 1   ? Purpose::Position
                    : bits == 3 ? Purpose::Both
                                : Purpose::Other,
                    has(load.getFlags(), IOFlags::Patch),
                    load.getInterpolation());
    Bundle &bundle = byLocation[{slot.location, kind}];
    bundle.kind = kind;
    bundle.slots.push_back(slot);
  }
  std::vector<Bundle> bundles;
  llvm::append_range(bundles, llvm::make_second_range(byLocation));
  llvm::sort(bundles, [](const Bundle &x, const Bundle &y) {
    return std::tuple(x.kind, y.slots.size(), x.slots[0]) <
           std::tuple(y.kind, x.slots.size(), y.slots[0]);
  });
  return bundles;
}

/// Replaces `store` by one for each run of elements that stay adjacent. Returns
/// whether any element has no place, and so is dropped.
bool Interface::moveStore(StoreOutputOp store,
                          const std::map<Slot, Slot> &places) {
  nir::Builder b(store);
  SmallVector<Value, 4> run;
  Slot start;
  auto endRun = [&] {
    if (run.empty())
      return;
    Value value = b.vec(std::exchange(run, {}));
    auto copy = cast<StoreOutputOp>(b.clone(*store));
    copy.getValueMutable().set(value);
    move(copy, start);
  };
  bool drops = false;
  for (uint32_t i : llvm::seq(getNumElements(store.getValue().getType()))) {
    auto place = places.find({store.getLocation(), store.getComponent() + i});
    if (place == places.end()) {
      drops = true;
      continue;
    }
    if (place->second !=
        Slot{start.location, start.component + uint32_t(run.size())})
      endRun();
    if (run.empty())
      start = place->second;
    run.push_back(b.extract(store.getValue(), i));
  }
  endRun();
  store.erase();
  return drops;
}

/// Gives each bundle the first location of its kind that has room.
bool Interface::pack() {
  std::map<Slot, Slot> places;
  SmallVector<std::pair<decltype(Bundle::kind), Slot>> ends;
  uint32_t nextLocation = 0;
  for (const Bundle &bundle : findBundles()) {
    auto *end = llvm::find_if(ends, [&](const auto &entry) {
      return entry.first == bundle.kind &&
             entry.second.component + bundle.slots.size() <= 4;
    });
    if (end == ends.end()) {
      while (pinned.contains(nextLocation))
        ++nextLocation;
      end = &ends.emplace_back(bundle.kind, Slot{nextLocation++});
    }
    for (Slot slot : bundle.slots) {
      places[slot] = end->second;
      for (LoadInputOp load : components[slot].loads)
        move(load, end->second);
      ++end->second.component;
    }
  }
  bool drops = false;
  for (StoreOutputOp store : stores)
    if (!pinned.contains(store.getLocation()))
      drops |= moveStore(store, places);
  return drops;
}

/// Whether `next` can be the stage straight after `stage`.
static bool feeds(Stage stage, Stage next) {
  if (stage == Stage::TessControl || next == Stage::TessEval)
    return stage == Stage::TessControl && next == Stage::TessEval;
  return stage < next && next != Stage::Compute;
}

LogicalResult nir::linkStages(ArrayRef<ModuleOp> stages) {
  SmallVector<Block *> bodies;
  for (ModuleOp module : stages) {
    func::FuncOp entry = getEntryPoint(module);
    if (!entry || !entry.getBody().hasOneBlock() ||
        !llvm::hasSingleElement(module.getOps<func::FuncOp>()))
      return module.emitError("linking requires the entry point to be the only "
                              "function; run nir-inline first");
    Stage stage = getShaderInfo(module).stage;
    if (!bodies.empty() && !feeds(getInfo(*bodies.back()).stage, stage))
      return module.emitError("a ")
             << stringifyStage(stage) << " shader cannot follow a "
             << stringifyStage(getInfo(*bodies.back()).stage) << " shader";
    bodies.push_back(&entry.front());
  }

  for (size_t i = 1; i < bodies.size(); ++i)
    if (Interface(*bodies[i - 1], *bodies[i]).forwardValues() &&
        failed(optimize(*bodies[i])))
      return failure();
  for (size_t i = bodies.size(); i-- > 1;) {
    Interface interface(*bodies[i - 1], *bodies[i]);
    bool dropsBuiltins = interface.removeUnreadBuiltins();
    if (interface.pack() || dropsBuiltins)
      removeDeadCode(*bodies[i - 1]);
  }
  return success();
}
