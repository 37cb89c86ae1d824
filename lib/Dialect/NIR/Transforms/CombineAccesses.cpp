//===- CombineAccesses.cpp - Merge loads and stores -----------------------===//
//
// Accesses in one block that differ only in their base form a group, in which
// it is plain what overlaps. A load of what the group stored is forwarded, a
// store that is overwritten is dropped, and neighbours are merged: loads at the
// first of them, stores at the last. Anything else that may touch the same
// memory closes the group. Loads also lose the elements that nothing uses, and
// barriers with no access between them become one.
//
// Requires: nir-fold-offsets, then nir-optimize.
// Cost:     one walk, and a sort of each group.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Analysis/Effects.h"
#include "Dialect/NIR/Analysis/Ranges.h"
#include "Dialect/NIR/IR/Builder.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "Utils.h"

#include <deque>
#include <map>

namespace nir {
#define GEN_PASS_DEF_COMBINEACCESSESPASS
#include "Dialect/NIR/Transforms/Passes.h.inc"
} // namespace nir

using namespace mlir;
using namespace nir;

constexpr unsigned maxElements = 4;
/// Each op with an effect is compared with this many groups at most.
constexpr unsigned maxOpenGroups = 32;

namespace {

/// Handle, address, offset, and the space, shift and element size.
using Key = std::tuple<Value, Value, Value, unsigned>;

/// A load or store of the bytes from `begin` to `end`.
struct Member {
  Operation *op;
  int64_t begin, end;
  /// The cost of the block's ops before it.
  unsigned position;
};

struct Group {
  Key key;
  State state;
  Access access;
  unsigned elementSize;
  SmallVector<Member> loads, stores;
  /// By byte offset, the value that was stored there and which element of it.
  std::map<int64_t, std::pair<Value, unsigned>> contents;
};

class Combiner {
public:
  Combiner(nir::Builder &b, unsigned maxDistance, const Costs &costs,
           Ranges *packed)
      : b(b), maxDistance(maxDistance), costs(costs), packed(packed) {}

  /// Returns the effects of all that is in the block.
  Effects run(Block &block);

private:
  Group *findGroup(AccessOpInterface access);
  void interrupt(Effects effects, const Group *source);
  void addLoad(Group &group, const Member &load);
  void addStore(Group &group, const Member &store);
  void forEachRun(SmallVectorImpl<Member> &members, const Group &group,
                  function_ref<void(ArrayRef<Member>, Member)> merge) const;
  unsigned getAlign(AccessOpInterface access) const;
  void mergeLoads(Group &group);
  void mergeStores(Group &group);

  nir::Builder &b;
  unsigned maxDistance;
  const Costs &costs;
  /// Given if accesses are limited by their bytes, and so by their alignment.
  Ranges *packed;
  std::deque<Group> groups;
  DenseMap<Key, Group *> byKey;
  /// The groups in writable memory that hold anything, and those that store.
  llvm::SmallSetVector<Group *, 8> open, storing;
};

struct CombineAccessesPass
    : WithCosts<nir::impl::CombineAccessesPassBase<CombineAccessesPass>> {
  using WithCosts::WithCosts;
  void runOnOperation() override {
    if (failed(forEachBody(getOperation(), [&](Block &body) {
          nir::Builder b(&body.front());
          Ranges ranges(body.getParentOp());
          Combiner(b, maxDistance, costs, packed ? &ranges : nullptr).run(body);
        })))
      signalPassFailure();
  }
};

} // namespace

static Value convert(nir::Builder &b, Value scalar, Type like) {
  return b.bitcast(scalar, getElementType(like));
}

/// A copy of `load` for `count` elements, starting `skipped` bytes later.
static LoadOp resize(nir::Builder &b, LoadOp load, unsigned count,
                     unsigned skipped = 0) {
  auto copy = cast<LoadOp>(b.clone(*load));
  copy.getResult().setType(getVectorOf(getElementType(load.getType()), count));
  copy.setBase(load.getBase() + skipped);
  copy.setAlign(llvm::MinAlign(load.getAlign(), skipped));
  return copy;
}

/// The load itself is left for nir-dce, as groups may still name its result.
static void replace(nir::Builder &b, Operation *load,
                    ArrayRef<Value> elements) {
  load->getResult(0).replaceAllUsesWith(b.vec(elements));
}

/// Drops the unused elements at either end.
static LoadOp trim(nir::Builder &b, LoadOp load) {
  unsigned count = getNumElements(load.getType()), first = count, end = 0;
  if (count == 1 || has(load.getAccess(), Access::Volatile))
    return load;
  for (Operation *user : load->getUsers()) {
    auto extract = dyn_cast<ExtractOp>(user);
    first = std::min(first, extract ? extract.getIndex() : 0);
    end = std::max(end, extract ? extract.getIndex() + 1 : count);
  }
  // Only the alignment may tell where in its vec4 a uniform lies.
  if (isReadOnly(load.getSpace()) && load.getShift() < 4 &&
      !getConstantBits(load.getOffset()))
    first = 0;
  if (first >= end || end - first == count)
    return load;

  b.moveBefore(load);
  Type element = getElementType(load.getType());
  LoadOp kept = resize(b, load, end - first, first * getByteSize(element));
  SmallVector<Value, 4> elements(count, b.undef(element));
  llvm::copy(b.elements(kept), elements.begin() + first);
  replace(b, load, elements);
  return kept;
}

Group *Combiner::findGroup(AccessOpInterface access) {
  Space space = access.getSpace();
  unsigned size = getByteSize(getElementType(access.getDataType()));
  bool isFixed = getConstantBits(access.getOffset()) == 0;
  if (has(access.getAccess(), Access::Volatile | Access::Coherent) ||
      access.getBound() || access.getAlign() < size ||
      (isReadOnly(space) && (isFixed || (!packed && access.getShift() < 4))))
    return nullptr;

  unsigned shape = unsigned(space) | (isFixed ? 0 : access.getShift()) << 4 |
                   size << 10 | unsigned(access.getAccess()) << 16;
  Key key{access.getHandle(), access.getAddress(), access.getOffset(), shape};
  Group *&group = byKey[key];
  if (!group)
    group = &groups.emplace_back(Group{key,
                                       has(access.getAccess(), Access::Readonly)
                                           ? State::None
                                           : getState(space),
                                       access.getAccess(), size});
  return group;
}

static bool mayAlias(const Group &a, const Group &b) {
  auto getBinding = [](const Group &group) -> std::optional<uint64_t> {
    Value handle = std::get<0>(group.key);
    auto resource = handle ? handle.getDefiningOp<ResourceOp>() : ResourceOp();
    if (!resource)
      return std::nullopt;
    return uint64_t(resource.getSet()) << 32 | resource.getBinding();
  };
  return !has(a.access | b.access, Access::Restrict) || !getBinding(a) ||
         !getBinding(b) || getBinding(a) == getBinding(b);
}

/// Ends what may not move across an op with `effects`, which belongs to
/// `source` if that is given.
void Combiner::interrupt(Effects effects, const Group *source) {
  auto meets = [&](Group *group, State state) {
    return group != source && has(group->state, state) &&
           (!source || mayAlias(*group, *source));
  };
  storing.remove_if([&](Group *group) {
    if (!meets(group, effects.reads | effects.writes) &&
        !has(effects.writes, State::Lanes))
      return false;
    mergeStores(*group);
    return true;
  });
  if (effects.writes == State::None)
    return;
  open.remove_if([&](Group *group) {
    if (!meets(group, effects.writes))
      return false;
    mergeLoads(*group);
    return true;
  });
}

void Combiner::addLoad(Group &group, const Member &load) {
  auto first = group.contents.lower_bound(load.begin);
  auto end = group.contents.lower_bound(load.end);
  Type type = load.op->getResult(0).getType();
  if (std::distance(first, end) == getNumElements(type)) {
    b.moveBefore(load.op);
    SmallVector<Value, 4> elements;
    for (auto [value, index] :
         llvm::make_second_range(llvm::make_range(first, end)))
      elements.push_back(convert(b, b.extract(value, index), type));
    return replace(b, load.op, elements);
  }
  if (first != end) {
    mergeStores(group);
    mergeLoads(group);
  }
  group.loads.push_back(load);
}

void Combiner::addStore(Group &group, const Member &store) {
  // A store that is partly overwritten must stay before this one.
  auto isCovered = [&](const Member &old) {
    return old.begin >= store.begin && old.end <= store.end;
  };
  if (group.contents.lower_bound(store.begin) !=
      group.contents.lower_bound(store.end)) {
    llvm::erase_if(group.stores, [&](const Member &old) {
      if (isCovered(old))
        old.op->erase();
      return isCovered(old);
    });
    if (llvm::any_of(group.stores, [&](const Member &old) {
          return old.begin < store.end && store.begin < old.end;
        }))
      mergeStores(group);
  }
  group.stores.push_back(store);
  Value value = store.op->getOperand(0);
  for (unsigned index : llvm::seq(getNumElements(value.getType())))
    group.contents[store.begin + index * group.elementSize] = {value, index};
}

/// What the access says, or what the bits of its offset show. A buffer starts
/// at a multiple of four, but a device address need not be one.
unsigned Combiner::getAlign(AccessOpInterface access) const {
  if (!packed || access.getAlign() >= 4 || access.getSpace() == Space::Global)
    return access.getAlign();
  uint64_t bits = packed->get(access.getOffset()).maybeOnes
                  << access.getShift();
  return std::max<unsigned>(access.getAlign(),
                            llvm::MinAlign(bits | access.getBase(), 4));
}

/// Calls `merge` on each run of members that one access can replace, with what
/// they span, and then forgets them all.
void Combiner::forEachRun(
    SmallVectorImpl<Member> &members, const Group &group,
    function_ref<void(ArrayRef<Member>, Member)> merge) const {
  llvm::sort(members, [](const Member &x, const Member &y) {
    return std::pair(x.begin, x.position) < std::pair(y.begin, y.position);
  });
  for (ArrayRef<Member> rest = members; !rest.empty();) {
    Member span = rest[0];
    auto access = cast<AccessOpInterface>(span.op);
    unsigned unit = group.elementSize;
    if (packed && rest.size() > 1)
      unit = std::min(getAlign(access), 4u);
    int64_t limit = span.begin + maxElements * unit;
    bool maySkip = packed && group.state == State::None;
    if (isReadOnly(access.getSpace()) && !packed)
      limit = std::min(limit, (span.begin | 15) + 1);

    unsigned first = span.position, last = first;
    size_t count = 1;
    for (; count < rest.size() && (packed || group.elementSize > 1); ++count) {
      const Member &next = rest[count];
      first = std::min(first, next.position);
      last = std::max(last, next.position);
      if ((next.begin > span.end && !maySkip) || next.end > limit ||
          last - first > maxDistance)
        break;
      span.end = std::max(span.end, next.end);
      // Loads meet at the first of them, and stores at the last.
      if (isa<LoadOp>(span.op) == (next.position < span.position))
        span = {next.op, span.begin, span.end, next.position};
    }
    if (count > 1)
      merge(rest.take_front(count), span);
    rest = rest.drop_front(count);
  }
  members.clear();
}

static void widenRange(LoadOp load, LoadOp part) {
  uint32_t start = std::min(load.getRangeStart(), part.getRangeStart());
  uint32_t end = std::max(load.getRangeStart() + load.getRangeSize(),
                          part.getRangeStart() + part.getRangeSize());
  load.setRangeSize(load.getRangeSize() && part.getRangeSize() ? end - start
                                                               : 0);
  load.setRangeStart(start);
}

void Combiner::mergeLoads(Group &group) {
  forEachRun(group.loads, group, [&](ArrayRef<Member> run, Member span) {
    b.moveBefore(span.op);
    LoadOp whole = resize(b, cast<LoadOp>(run[0].op),
                          (span.end - span.begin) / group.elementSize);
    whole.setAlign(getAlign(whole));
    SmallVector<Value, 4> all = b.elements(whole);
    for (const Member &member : run) {
      auto load = cast<LoadOp>(member.op);
      widenRange(whole, load);
      b.moveBefore(load);
      SmallVector<Value, 4> elements;
      for (int64_t at = member.begin; at < member.end; at += group.elementSize)
        elements.push_back(convert(
            b, all[(at - span.begin) / group.elementSize], load.getType()));
      replace(b, load, elements);
    }
  });
  group.contents.clear();
}

void Combiner::mergeStores(Group &group) {
  forEachRun(group.stores, group, [&](ArrayRef<Member> run, Member span) {
    b.moveBefore(span.op);
    SmallVector<Value, 4> elements;
    Type type = run[0].op->getOperand(0).getType();
    for (const Member &member : run)
      for (Value element : b.elements(member.op->getOperand(0)))
        elements.push_back(convert(b, element, type));
    Value whole = b.vec(elements);
    auto merged = cast<StoreOp>(b.clone(*run[0].op));
    merged.getValueMutable().set(whole);
    merged.setAlign(getAlign(merged));
    for (const Member &member : run)
      member.op->erase();
  });
}

/// Makes `barrier` do the work of `earlier` too, and erases that.
static void absorb(BarrierOp barrier, BarrierOp earlier) {
  barrier.setExecutionScope(
      std::max(barrier.getExecutionScope(), earlier.getExecutionScope()));
  barrier.setMemoryScope(
      std::max(barrier.getMemoryScope(), earlier.getMemoryScope()));
  barrier.setSemantics(barrier.getSemantics() | earlier.getSemantics());
  earlier.erase();
}

Effects Combiner::run(Block &block) {
  Effects all;
  unsigned position = 0;
  BarrierOp lastBarrier;
  for (Operation &next : llvm::make_early_inc_range(block)) {
    Operation *op = &next;
    position += costs.of(op);
    if (isa<AluOp>(op))
      continue;
    if (auto load = dyn_cast<LoadOp>(op))
      op = trim(b, load);

    Effects effects = getEffects(op);
    if (isa<IfOp, LoopOp>(op)) {
      for (Region &region : op->getRegions())
        effects |= Combiner(b, maxDistance, costs, packed).run(region.front());
      // Merging across a branch would keep values waiting all through it.
      position += maxDistance;
    }
    all |= effects;
    if (auto barrier = dyn_cast<BarrierOp>(op); barrier && lastBarrier)
      absorb(barrier, lastBarrier);
    if (!effects.isPure())
      lastBarrier = dyn_cast<BarrierOp>(op);

    auto access =
        isa<LoadOp, StoreOp>(op) ? cast<AccessOpInterface>(op) : nullptr;
    Group *group = access ? findGroup(access) : nullptr;
    if (!effects.isPure())
      interrupt(effects, group);
    if (!group)
      continue;
    int64_t begin = access.getBase();
    Member member{op, begin, begin + getByteSize(access.getDataType()),
                  ++position};
    if (group->state != State::None && open.insert(group) &&
        open.size() > maxOpenGroups) {
      Group *oldest = open.front();
      mergeStores(*oldest);
      mergeLoads(*oldest);
      open.remove(oldest);
      storing.remove(oldest);
    }
    if (isa<LoadOp>(op)) {
      addLoad(*group, member);
    } else {
      storing.insert(group);
      addStore(*group, member);
    }
  }
  for (Group &group : groups) {
    mergeStores(group);
    mergeLoads(group);
  }
  return all;
}
