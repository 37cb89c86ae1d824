//===- MergeBranches.cpp - Do once what several branches do ---------------===//
//
// Value numbering finds an equal op only where that dominates. Inlining and
// unrolling also leave equal ops in branches that lie side by side:
//
//   r = if c { a = f(x); g(a) }        r, a = if c { a = f(x); g(a), a }
//   s = if c { b = f(x); h(b) }   ->   s = if c { h(a) }
//
// Under the same condition the first branch hands its value on, as here, so
// nothing runs that did not before. Under another the op moves out of the first
// branch, if it is harmless and lanes may well take both. A value that is
// shared holds a register meanwhile, so each straight run of ops is priced as a
// whole, and merged either whole or not at all.
//
// An if whose two branches differ only in some operands becomes one branch,
// with selects of those.
//
// Requires: nir-optimize, so that equal constants are one value.
// Cost:     one walk, if the function has control flow.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Analysis/Effects.h"
#include "Dialect/NIR/Analysis/Induction.h"
#include "Dialect/NIR/IR/Builder.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "Support/ValueMap.h"
#include "Utils.h"

namespace nir {
#define GEN_PASS_DEF_MERGEBRANCHESPASS
#include "Dialect/NIR/Transforms/Passes.h.inc"
} // namespace nir

using namespace mlir;
using namespace nir;

/// An op leaves at most this many ifs, and is sought for as many around it.
constexpr unsigned maxLevels = 3, maxLevelsAround = 16;
/// All that a branch on a uniform condition costs, counted in selects.
constexpr unsigned maxSelectsIfUniform = 4;

/// The work that must be saved for each value that is shared, and the same if
/// it is computed on the chance that it is needed.
constexpr unsigned valuePrice = 2, gamblePrice = 5;

/// Whether two ops would be equal if their operands and regions were.
static bool isSameKind(Operation *x, Operation *y) {
  return x->getName() == y->getName() &&
         x->getNumOperands() == y->getNumOperands() &&
         llvm::equal(x->getResultTypes(), y->getResultTypes()) &&
         x->getRawDictionaryAttrs() == y->getRawDictionaryAttrs() &&
         x->getName().compareOpProperties(x->getPropertiesStorage(),
                                          y->getPropertiesStorage());
}

//===----------------------------------------------------------------------===//
// The two branches of one if
//===----------------------------------------------------------------------===//

namespace {
/// Compares the branches of an if, op by op.
struct Comparison {
  IfOp op;
  bool isUniform;
  const Costs &costs;
  /// For each value of the `then` branch, its twin.
  llvm::SmallDenseMap<Value, Value, 16> twins{};
  /// Uses in the `then` branch, with what the other has in their place.
  SmallVector<std::pair<OpOperand *, Value>> differences;
  unsigned cost = 0;

  bool compare(Block &first, Block &second);
  bool compare(OpOperand &use, Value other);
};
} // namespace

/// Whether `op` does the same for each lane when it has more lanes beside it.
static bool ignoresOtherLanes(Operation *op) {
  if (isa<ResourceOp>(op))
    return nir::isSpeculatable(op);
  Effects effects = getEffects(op);
  return isa<TexOp, StoreOp, ImageStoreOp>(op) ||
         (effects.writes == State::None && !has(effects.reads, State::Lanes));
}

bool Comparison::compare(OpOperand &use, Value other) {
  Value own = use.get();
  if (auto twin = twins.find(own); twin != twins.end())
    return twin->second == other;
  if (own == other)
    return true;
  // An integer constant may have to stay one, as the offset of a texel must.
  Operation *user = use.getOwner();
  bool needsConstant = !isFloatLike(own.getType()) && !isa<YieldOp>(user) &&
                       (getConstantBits(own) || getConstantBits(other));
  differences.emplace_back(&use, other);
  return isa<AluOp, VecOp, YieldOp>(user) && isScalar(own.getType()) &&
         own.getType() == other.getType() && !needsConstant &&
         !isDefinedInside(other, op);
}

bool Comparison::compare(Block &first, Block &second) {
  for (auto [x, y] : llvm::zip(first.getArguments(), second.getArguments()))
    twins[x] = y;
  // A terminator is like no other op, so the blocks are equally long.
  for (auto [x, y] : llvm::zip(first, second)) {
    if (!isSameKind(&x, &y) || getOpcode(&x) == Opcode::Foreign ||
        !(isUniform || ignoresOtherLanes(&x)))
      return false;
    for (auto [use, other] : llvm::zip(x.getOpOperands(), y.getOperands()))
      if (!compare(use, other))
        return false;
    for (auto [inX, inY] : llvm::zip(x.getRegions(), y.getRegions()))
      if (!compare(inX.front(), inY.front()))
        return false;
    for (auto [own, other] : llvm::zip(x.getResults(), y.getResults()))
      twins[own] = other;
    cost += costs.of(&x);
  }
  return true;
}

//===----------------------------------------------------------------------===//
// Equal ops in several branches
//===----------------------------------------------------------------------===//

namespace {

/// An op that a later one may equal.
struct Offer {
  Operation *op;
  /// The work before its last use, and the body of the loop around it.
  unsigned position;
  Block *loop;
  /// Whatever enters its block reaches it, and writes nothing on the way.
  bool isCertain;
};

/// How a block that has been visited lies to the current one.
struct Relation {
  /// The if that holds it in a block around the current one; null if it is such
  /// a block itself.
  IfOp outermost;
  bool isReachable = false;
  /// It is a branch of `outermost` that has run if the current block does.
  bool hasRun = false;
  /// The current block is in the other branch of `outermost`, or is just that.
  bool isExclusive = false, isOpposite = false;
  /// Its work is not wasted before `outermost`, or hardly.
  bool mayLeave = false;
  /// Lanes that run neither it nor the current block would do that work too.
  bool isGamble = false;
};

struct Match {
  Operation *op, *earlier;
  uint64_t hash;
  Relation relation;
  bool canMove;
  bool isMoved = false;
};

class Merger {
public:
  Merger(Block &body, const MergeBranchesPassOptions &options,
         const Costs &costs)
      : options(options), costs(costs), uniform(body) {}
  /// `isFollowed` is whether an op that comes after the block may want its own.
  void visit(Block &block, Block *loop, bool isFollowed);

private:
  bool mergeArms(IfOp op);
  Relation relate(Block *block);
  void consider(Operation *op, const Offer &here, bool isFollowed);
  bool isWorthwhile();
  void merge();
  void endRun();

  const MergeBranchesPassOptions &options;
  const Costs &costs;
  DrawUniformity uniform;
  DenseMap<uint64_t, Offer> offers;
  unsigned position = 0;
  /// The blocks that are being visited, from the function's inward.
  SmallVector<Block *> open;

  /// Those of them whose current op is an if that is certain, as an offer is.
  SmallPtrSet<Block *, 8> certainIfs;

  // The current run of ops without regions.
  SmallVector<Match> matches;
  ir3::ValueMap<unsigned> matchOf;
  /// Each with its hash as it stands, and as it will if the run is merged.
  SmallVector<std::tuple<Offer, uint64_t, std::optional<uint64_t>>> newOffers;
};

} // namespace

bool Merger::mergeArms(IfOp op) {
  Block *kept = op.getThenBlock();
  if (op.getHint() == Hint::Keep || isBare(kept) || isJump(&kept->back()) ||
      kept->front().getName() != op.getElseBlock()->front().getName())
    return false;
  Value condition = op.getCondition();
  Comparison both{op, uniform.contains(condition), costs};
  if (!both.compare(*kept, *op.getElseBlock()))
    return false;

  llvm::SmallDenseMap<std::pair<Value, Value>, Value> selects;
  unsigned numVarying = 0;
  for (auto [use, other] : both.differences)
    numVarying += selects.try_emplace({use->get(), other}).second &&
                  !(uniform.contains(use->get()) && uniform.contains(other));
  if (2 * selects.size() > both.cost ||
      (both.isUniform && numVarying > maxSelectsIfUniform))
    return false;

  nir::Builder b(op);
  for (auto [use, other] : both.differences) {
    Value &select = selects[{use->get(), other}];
    if (!select)
      select = b.select(condition, use->get(), other);
    use->set(select);
  }
  op.replaceAllUsesWith(kept->back().getOperands());
  moveOps(&kept->front(), kept->back().getIterator(), op);
  uniform.forget(op);
  op.erase();
  return true;
}

Relation Merger::relate(Block *block) {
  ArrayRef<Block *> around = ArrayRef(open).take_back(maxLevelsAround);
  Relation relation;
  bool isUniform = false;
  unsigned levels = 0;
  Block *common = block;
  for (; !llvm::is_contained(around, common); ++levels) {
    relation.outermost = dyn_cast<IfOp>(common->getParentOp());
    if (!relation.outermost || levels == maxLevels)
      return {};
    isUniform |= uniform.contains(relation.outermost.getCondition());
    common = relation.outermost->getBlock();
  }
  relation.isReachable = true;
  if (!levels)
    return relation;

  IfOp first = relation.outermost;
  bool side = block == first.getThenBlock();
  for (Block *inner : llvm::reverse(around)) {
    auto guard = dyn_cast<IfOp>(inner->getParentOp());
    relation.isExclusive |= guard == first;
    relation.hasRun |= guard && guard.getCondition() == first.getCondition() &&
                       inner == getBranch(guard, side);
  }
  relation.hasRun &=
      levels == 1 && !relation.isExclusive && !isJump(&block->back());
  relation.isOpposite = levels == 1 && open.back()->getParentOp() == first;
  relation.mayLeave = !(isUniform || relation.isExclusive) ||
                      relation.isOpposite || common == open.back();
  relation.isGamble =
      !relation.hasRun && !relation.isOpposite && common != open.back();
  return relation;
}

static bool isPlainLoad(Operation *op) {
  auto load = dyn_cast<LoadOp>(op);
  return load && !has(load.getAccess(), Access::Volatile | Access::Coherent);
}

void Merger::consider(Operation *op, const Offer &here, bool isFollowed) {
  if ((!isFollowed && offers.empty()) || op->getNumResults() != 1 ||
      isa<ConstantOp, UndefOp, VariableOp>(op) ||
      !(isa<AluOp, TexOp>(op) || getEffects(op).isPure() || isPlainLoad(op)))
    return;

  SmallVector<Value, 4> operands;
  bool canMove = true;
  constexpr uint64_t scatter = 0x9e3779b97f4a7c15;
  uint64_t hash = uintptr_t(op->getName().getAsOpaquePointer());
  if (auto extract = dyn_cast<ExtractOp>(op))
    hash += extract.getIndex();
  else if (!isa<AluOp>(op))
    hash += op->hashProperties();
  uint64_t ownHash = hash;
  auto add = [&](uint64_t &sum, Value value) {
    sum =
        (llvm::rotr(sum * scatter, 29) ^ uintptr_t(value.getAsOpaquePointer()));
  };
  for (Value operand : op->getOperands()) {
    add(ownHash, operand);
    if (auto found = matchOf.find(operand); found != matchOf.end()) {
      operand = matches[found->second].earlier->getResult(0);
      canMove &= matches[found->second].canMove;
    }
    add(hash, operand);
    operands.push_back(operand);
  }
  // The highest keys are reserved.
  hash = hash * scatter >> 2;
  ownHash = ownHash * scatter >> 2;

  auto findMatch = [&]() -> std::optional<Match> {
    auto found = offers.find(hash);
    if (found == offers.end())
      return std::nullopt;
    const Offer &offer = found->second;
    if (offer.loop != here.loop || !isSameKind(offer.op, op) ||
        !llvm::equal(offer.op->getOperands(), operands))
      return std::nullopt;
    Relation relation = relate(offer.op->getBlock());
    bool isFree = uniform.contains(op) || !costs.of(op);
    bool isSure = relation.isOpposite && offer.isCertain && here.isCertain &&
                  isa<LoadOp, TexOp>(op);
    // What may be written is the same only at the very start of two branches.
    if (isa<LoadOp>(op) && !isSure && !getEffects(op).isPure())
      return std::nullopt;
    canMove &= !relation.outermost || isSure ||
               (nir::isSpeculatable(op) && (relation.mayLeave || isFree));
    if (!relation.isReachable || !(canMove || relation.hasRun) ||
        (position - offer.position > options.maxDistance &&
         !relation.isExclusive && !uniform.contains(op)))
      return std::nullopt;
    return Match{op, offer.op, hash, relation, canMove};
  };
  std::optional<Match> match = findMatch();
  if (match) {
    matchOf[op->getResult(0)] = matches.size();
    matches.push_back(*match);
  }
  if (isFollowed)
    newOffers.emplace_back(here, ownHash,
                           match ? std::nullopt : std::optional(hash));
}

bool Merger::isWorthwhile() {
  unsigned saved = 0, numValues = 0, price = options.minSaved;
  auto isMatched = [&](Value value) { return matchOf.contains(value); };
  for (const Match &match : matches) {
    Operation *op = match.op;
    unsigned cost = costs.of(op);
    if (uniform.contains(op) ||
        (!cost && llvm::none_of(op->getOperands(), isMatched)))
      continue;
    saved += cost;
    if (match.relation.outermost &&
        llvm::any_of(op->getUsers(), [&](Operation *user) {
          return user->getNumResults() != 1 || !isMatched(user->getResult(0));
        })) {
      unsigned count = getNumElements(op->getResult(0).getType());
      numValues += count;
      price += count * (match.relation.isGamble ? gamblePrice : valuePrice);
    }
  }
  return !numValues || (numValues <= options.maxValues && saved >= price);
}

/// Replaces the first value of each pair by a result of the if around `branch`,
/// for which that yields the second.
static void handOn(Block *branch, ArrayRef<std::pair<Value, Value>> values) {
  Operation *op = branch->getParentOp(), *own = &branch->back();
  nir::Builder b(op);
  SmallVector<Type> types;
  SmallVector<unsigned> indices;
  for (Value value : llvm::make_second_range(values)) {
    indices.push_back(llvm::find(own->getOperands(), value) -
                      own->operand_begin());
    if (indices.back() < own->getNumOperands())
      continue;
    types.push_back(value.getType());
    for (Operation *yield : getExits(op))
      yield->insertOperands(yield->getNumOperands(),
                            yield == own ? value : b.undef(value.getType()));
  }
  if (!types.empty())
    op = addResults(op, types);
  for (auto [pair, index] : llvm::zip(values, indices))
    Value(pair.first).replaceAllUsesWith(op->getResult(index));
}

void Merger::merge() {
  // From the last, so that what only other matches use is simply dropped.
  llvm::SmallMapVector<Block *, SmallVector<std::pair<Value, Value>>, 2> handed;
  SmallVector<Operation *> replaced;
  auto isMatched = [&](Value value) { return matchOf.contains(value); };
  for (Match &match : llvm::reverse(matches)) {
    Operation *op = match.op;
    Value own = op->getResult(0), earlier = match.earlier->getResult(0);
    // Moving an op moves all that it needs, which its guard may have skipped.
    bool mayHand = match.relation.hasRun && isScalar(own.getType());
    bool isFree =
        uniform.contains(op) ||
        (!costs.of(op) && llvm::none_of(op->getOperands(), isMatched));
    match.isMoved |=
        !own.use_empty() && match.canMove && (isFree || !match.relation.hasRun);
    if (match.isMoved)
      own.replaceAllUsesWith(earlier);
    else if (!own.use_empty() && mayHand)
      handed[match.earlier->getBlock()].emplace_back(own, earlier);
    else if (!own.use_empty())
      continue;
    for (Value operand : op->getOperands())
      if (auto found = matchOf.find(operand);
          match.isMoved && found != matchOf.end())
        matches[found->second].isMoved = true;
    op->dropAllReferences();
    replaced.push_back(op);
  }

  for (const Match &match : matches) {
    offers[match.hash].position = position;
    if (match.isMoved && match.relation.outermost) {
      match.earlier->moveBefore(match.relation.outermost);
      offers[match.hash].isCertain =
          certainIfs.contains(match.relation.outermost->getBlock()) &&
          match.relation.isOpposite;
    }
  }
  for (auto &[block, values] : handed)
    handOn(block, values);
  for (Operation *op : replaced) {
    uniform.forget(op);
    op->erase();
  }
}

void Merger::endRun() {
  bool merges = !matches.empty() && isWorthwhile();
  if (merges)
    merge();
  for (auto [offer, ownHash, mergedHash] : newOffers)
    if (!merges || mergedHash)
      offers[merges ? *mergedHash : ownHash] = offer;
  matches.clear();
  matchOf.clear();
  newOffers.clear();
}

void Merger::visit(Block &block, Block *loop, bool isFollowed) {
  open.push_back(&block);
  bool isCertain = true;
  for (Operation *op = &block.front(); op; op = op->getNextNode()) {
    if (isa<IfOp, LoopOp>(op))
      endRun();
    while (isa<IfOp>(op)) {
      Operation *previous = op->getPrevNode();
      if (!mergeArms(cast<IfOp>(op)))
        break;
      op = previous ? previous->getNextNode() : &block.front();
    }
    position += costs.of(op);
    if (!isa<IfOp, LoopOp>(op)) {
      consider(op, {op, position, loop, isCertain}, isFollowed);
      isCertain =
          isCertain && (isa<AluOp>(op) || getEffects(op).writes == State::None);
      continue;
    }
    if (isCertain)
      certainIfs.insert(&block);
    if (auto branch = dyn_cast<IfOp>(op)) {
      bool goesOn = isFollowed || op->getNextNode() != &block.back();
      visit(*branch.getThenBlock(), loop,
            goesOn || !isBare(branch.getElseBlock()));
      visit(*branch.getElseBlock(), loop, goesOn);
    } else {
      Block *body = cast<LoopOp>(op).getBody();
      visit(*body, body, /*isFollowed=*/false);
    }
    certainIfs.erase(&block);
    isCertain = false;
  }
  endRun();
  open.pop_back();
}

namespace {
struct MergeBranchesPass
    : WithCosts<nir::impl::MergeBranchesPassBase<MergeBranchesPass>> {
  using WithCosts::WithCosts;
  void runOnOperation() override {
    MergeBranchesPassOptions options{.minSaved = minSaved,
                                     .maxValues = maxValues,
                                     .maxDistance = maxDistance};
    if (failed(forEachBody(getOperation(), [&](Block &body) {
          if (hasControlFlow(body))
            Merger(body, options, costs)
                .visit(body, &body, /*isFollowed=*/false);
        })))
      signalPassFailure();
  }
};
} // namespace
