//===- AllocatePredicates.cpp - Assign p0, a0.x and a1.x ------------------===//
//
// No instruction copies these registers, but each of their values comes from
// one ALU instruction. So the registers are treated as a cache: a forward walk
// tracks what each holds, and a use that misses gets a clone of the definition.
//
// A loop may displace anything before its header is reached again. Up to two
// predicates that are still wanted are therefore held for the whole loop, and
// the others are forgotten.
//
// Requires: phase `materialized`.
// Ensures:  the condition of a predicated branch is in p0.x.
// Cost:     two walks.
//
//===----------------------------------------------------------------------===//

#include "Dialect/IR3/RegAlloc/Passes.h"
#include "Dialect/IR3/Utils/ShaderPass.h"

namespace ir3 {
#define GEN_PASS_DEF_ALLOCATEPREDICATESPASS
#include "Dialect/IR3/RegAlloc/Passes.h.inc"
} // namespace ir3

using namespace mlir;
using namespace ir3;

namespace {

constexpr unsigned numPredicates = adreno::reg::numPredicates;

struct Entry {
  /// The value that users name, and the one, perhaps a clone, that stands for
  /// it.
  Value original, current;
  unsigned lastTouched = 0;
  /// The entry may not be displaced up to this time.
  unsigned heldUntil = 0;
};

/// The predicates, then a0.x and a1.x.
using Cache = std::array<Entry, numPredicates + 2>;

class PredicateAllocator {
public:
  PredicateAllocator(Region &region, const adreno::GPU &gpu)
      : region(region), gpu(gpu) {}

  void run() {
    survey();
    if (definitions.empty())
      return;
    time = 0;
    for (Block &block : region) {
      enter(block);
      for (Operation &op : block)
        visit(op);
      exits[&block] = cache;
    }
    for (Operation *definition : llvm::reverse(definitions))
      if (definition->use_empty())
        definition->erase();
  }

private:
  static bool isCached(Value value) {
    return getRegister(value).file >= RegFile::Predicate;
  }
  static bool needsFirst(Operation *user) {
    auto branch = dyn_cast<BranchOp>(user);
    return branch && branch.getPredicated();
  }

  void survey() {
    for (Block &block : region) {
      for (Operation &op : block) {
        ++time;
        for (Value operand : op.getOperands())
          if (isCached(operand))
            lastUses[operand] = time;
        if (op.getNumResults() == 1 && isCached(op.getResult(0)))
          definitions.push_back(&op);
      }
      ends[&block] = time;
    }
  }

  bool isWanted(const Entry &entry) const {
    return entry.original && lastUses.lookup(entry.original) > time;
  }

  void enter(Block &block) {
    cache = {};
    unsigned loopEnd = 0;
    bool first = true;
    for (Block *predecessor : block.getPredecessors()) {
      auto exit = exits.find(predecessor);
      if (exit == exits.end()) {
        loopEnd = std::max(loopEnd, ends[predecessor]);
        continue;
      }
      for (unsigned i = 0; i < numPredicates; ++i)
        if (first)
          cache[i] = exit->second[i];
        else if (cache[i].current != exit->second[i].current)
          cache[i] = {};
      first = false;
    }
    if (loopEnd)
      holdThroughLoop(loopEnd);
  }

  /// Leaves p0.x and one more for the loop's own use.
  void holdThroughLoop(unsigned loopEnd) {
    auto isHeld = [&](const Entry &entry) { return entry.heldUntil > time; };
    unsigned numHeld = llvm::count_if(cache, isHeld);
    for (auto [index, entry] : llvm::enumerate(cache)) {
      if (isHeld(entry) || (index && isWanted(entry) && numHeld++ < 2))
        entry.heldUntil = std::max(entry.heldUntil, loopEnd);
      else
        entry = {};
    }
  }

  /// A dead predicate before a wanted one, and then the one unused for longest,
  /// which leaves the scheduler most room.
  unsigned choose(Register reg, bool first) const {
    if (reg.isAddress())
      return numPredicates + (reg == Register::a1());
    auto cost = [&](unsigned index) {
      const Entry &entry = cache[index];
      return std::tuple(entry.heldUntil >= time, isWanted(entry),
                        entry.lastTouched);
    };
    unsigned best = 0;
    for (unsigned index = 1; index < gpu.numPredicates && !first; ++index)
      if (cost(index) < cost(best))
        best = index;
    return best;
  }

  Entry &define(Value original, Value current, bool first) {
    Register reg = getRegister(original);
    unsigned index = choose(reg, first);
    if (reg.isPredicate())
      setRegister(current, reg.withId(adreno::reg::p0 + index));
    return cache[index] = {original, current, time};
  }

  /// The value that stands for `original` at `user`.
  Value fetch(Value original, Operation *user) {
    bool first = needsFirst(user);
    Entry *entry = llvm::find_if(
        cache, [&](const Entry &each) { return each.original == original; });
    if (entry == cache.end() || (first && entry != cache.begin())) {
      Operation *clone = original.getDefiningOp()->clone();
      user->getBlock()->getOperations().insert(user->getIterator(), clone);
      renameOperands(*clone);
      entry = &define(original, clone->getResult(0), first);
    }
    entry->lastTouched = time;
    entry->heldUntil = std::max(entry->heldUntil, time);
    return entry->current;
  }

  void renameOperands(Operation &op) {
    for (OpOperand &operand : op.getOpOperands())
      if (isCached(operand.get()))
        operand.set(fetch(operand.get(), &op));
  }

  void visit(Operation &op) {
    ++time;
    // An address waits for its use, so that it displaces none still wanted.
    bool defines = op.getNumResults() == 1 && isCached(op.getResult(0));
    if (defines && getRegister(op.getResult(0)).isAddress())
      return;
    renameOperands(op);
    if (defines)
      define(op.getResult(0), op.getResult(0),
             llvm::any_of(op.getUsers(), needsFirst));
  }

  Region &region;
  const adreno::GPU &gpu;
  SmallVector<Operation *> definitions;
  DenseMap<Value, unsigned> lastUses;
  DenseMap<Block *, unsigned> ends;
  DenseMap<Block *, Cache> exits;
  Cache cache;
  unsigned time = 0;
};

struct AllocatePredicates
    : ShaderPass<ir3::impl::AllocatePredicatesPassBase<AllocatePredicates>,
                 Phase::Materialized> {
  LogicalResult runOnShader(ShaderOp shader, const Target &target) override {
    for (Region *region : getCodeRegions(shader))
      PredicateAllocator(*region, target.gpu).run();
    shader.setPhase(Phase::Pinned);
    return success();
  }
};

} // namespace
