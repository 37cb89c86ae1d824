//===- ShareTerms.cpp - Compute once what several chains have in common ---===//
//
// (x * a) * b, (y * a) * b and (z * a) * b are six products, but four once
// a * b is taken first. Value numbering cannot see that, nor that a - b is the
// negation of b - a.
//
// A *chain* is a tree of one associative op whose inner results have no other
// use. The pairs of leaves in the chains of a block are counted, and from the
// commonest down, each pair that two chains still hold becomes one leaf. A
// chain of n leaves takes n - 1 ops however it is grouped, so none grows.
// LLVM's Reassociate counts pairs too.
//
// A difference of floats is not taken apart, since it may be there to cancel.
//
// Requires: scalar ops, with nothing dead. After nir-hoist, since it does not
//           keep together what a loop leaves unchanged. Leaves dead ops.
// Cost:     two walks, and a hash for each pair of leaves that have other uses.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/IR/Builder.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "Support/Rewrites.h"
#include "Utils.h"

#include "llvm/ADT/MapVector.h"

namespace nir {
#define GEN_PASS_DEF_SHARETERMSPASS
#include "Dialect/NIR/Transforms/Passes.h.inc"
} // namespace nir

using namespace mlir;
using namespace nir;

/// Longer chains are taken in pieces.
constexpr unsigned maxLeaves = 10;
/// A round can make pairs of the last round's pairs.
constexpr unsigned maxRounds = 4;
/// One op saved is not worth a register for more ops than this.
constexpr unsigned maxGap = 48;

namespace {

struct Leaf {
  /// A position in `Sharer::parts`.
  unsigned part;
  bool isNegated;
  /// The op that takes it in. The new chain does so at the same place, so that
  /// no leaf lives longer than it did.
  Operation *place;
};

/// A value, or a pair of parts that is yet to be built.
struct Part {
  Value value;
  /// Whether another chain can have it.
  bool isShared = true;
  Leaf first = {}, second = {};
  AluFlags flags = AluFlags::Relaxed;
  /// Where the first chain needs the pair.
  Operation *place = nullptr;
};

struct Chain {
  AluOp root;
  AluFlags flags;
  /// How many ops follow the root in its block.
  unsigned position;
  SmallVector<Leaf, 4> leaves = {};
  bool isChanged = false;
};

/// The op, whether the signs differ, and two parts in rising order.
using Pair = std::tuple<unsigned, unsigned, unsigned>;

class Sharer {
public:
  explicit Sharer(Block &body)
      : b(&body.front()), uniform(findDrawUniformOps(body)) {}
  void visit(Block &block);

private:
  bool isAssociative(Operation *op) const;
  bool isScaledFactor(Operation *op) const;
  void addChain(AluOp root, unsigned position);
  bool sharePairs();
  bool share(Pair pair, ArrayRef<unsigned> holders);
  Value build(Opcode opcode, Leaf leaf);

  nir::Builder b;
  DenseSet<Operation *> uniform;
  /// The ops that are inside a chain.
  DenseSet<Operation *> absorbed;
  // Of one block. The chains are last first.
  std::vector<Chain> chains;
  std::vector<Part> parts;
  DenseMap<Value, unsigned> partOf;
};

struct ShareTermsPass : nir::impl::ShareTermsPassBase<ShareTermsPass> {
  void runOnOperation() override;
};

} // namespace

static bool mayAssociate(Operation *op) {
  return isa<FAddOp, FMulOp, FMinOp, FMaxOp, IAddOp, IMulOp, IAndOp, IOrOp,
             IXorOp>(op);
}

bool Sharer::isAssociative(Operation *op) const {
  if (isa<FAddOp, FMulOp, FMinOp, FMaxOp>(op)) {
    // Halves overflow too soon for their sums and products to be regrouped.
    if (!(op->getResult(0).getType().isF32() || isa<FMinOp, FMaxOp>(op)) ||
        !permits(AluOp(op).getFlags(), b.floatControls,
                 Permission::Reassoc | Permission::NoSignedZero))
      return false;
  } else if (!mayAssociate(op)) {
    return false;
  }
  return isScalar(op->getResult(0).getType()) && !uniform.contains(op);
}

/// Whether `op` is x * k and is only ever multiplied further, so that it dies
/// if x finds other partners.
bool Sharer::isScaledFactor(Operation *op) const {
  constexpr unsigned maxUses = 4;
  return isa<FMulOp>(op) && getConstantBits(op->getOperand(1)) &&
         !op->getResult(0).hasNUsesOrMore(maxUses + 1) &&
         llvm::all_of(op->getUsers(), [&](Operation *user) {
           return isa<FMulOp>(user) && user->getBlock() == op->getBlock() &&
                  user->getOperand(0) != user->getOperand(1);
         });
}

void Sharer::addChain(AluOp root, unsigned position) {
  struct Operand {
    Value value;
    Operation *place;
    bool isShared = false, isNegated = false;
  };
  SmallVector<Operand, maxLeaves> leaves,
      pending = {{root.getOperand(1), root}, {root.getOperand(0), root}};
  AluFlags flags = root.getFlags();
  unsigned numShared = 0;
  while (!pending.empty()) {
    Operand next = pending.pop_back_val();
    Operation *op = next.value.getDefiningOp();
    next.isShared |= !next.value.hasOneUse();
    if (getOpcode(next.value) == root.getOpcode() &&
        leaves.size() + pending.size() + 2 <= maxLeaves &&
        op->getBlock() == root->getBlock() &&
        (!next.isShared || isScaledFactor(op)) && !isDifference(op) &&
        isAssociative(op)) {
      absorbed.insert(op);
      flags = mergePrecision(flags, AluOp(op).getFlags());
      for (Value operand : llvm::reverse(op->getOperands()))
        pending.push_back(
            {operand, next.isShared ? next.place : op, next.isShared});
      continue;
    }
    if (root.getOpcode() == Opcode::FAdd && isa_and_present<FNegOp>(op)) {
      next.value = op->getOperand(0);
      next.isShared |= !next.value.hasOneUse();
      next.isNegated = true;
    }
    leaves.insert(llvm::find_if(leaves,
                                [&](const Operand &leaf) {
                                  return next.place->isBeforeInBlock(
                                      leaf.place);
                                }),
                  next);
    numShared += next.isShared;
  }
  if (numShared < 2)
    return;

  Chain &chain = chains.emplace_back(Chain{root, flags, position});
  for (const Operand &leaf : leaves) {
    auto [entry, isNew] = partOf.try_emplace(leaf.value, parts.size());
    if (isNew)
      parts.push_back({leaf.value, leaf.isShared});
    chain.leaves.push_back({entry->second, leaf.isNegated, leaf.place});
  }
}

static Pair getPair(const Chain &chain, Leaf x, Leaf y) {
  return {2 * unsigned(AluOp(chain.root).getOpcode()) +
              (x.isNegated != y.isNegated),
          std::min(x.part, y.part), std::max(x.part, y.part)};
}

/// The positions of the two leaves that make `pair`.
static std::optional<std::pair<unsigned, unsigned>> find(const Chain &chain,
                                                         Pair pair) {
  for (unsigned j : llvm::seq<unsigned>(chain.leaves.size()))
    for (unsigned i : llvm::seq(j))
      if (getPair(chain, chain.leaves[i], chain.leaves[j]) == pair)
        return std::pair(i, j);
  return std::nullopt;
}

/// Makes one leaf of `pair`, if two of the chains still have it.
bool Sharer::share(Pair pair, ArrayRef<unsigned> holders) {
  SmallVector<std::pair<Chain *, std::pair<unsigned, unsigned>>> found;
  for (unsigned index : holders)
    if (auto positions = find(chains[index], pair))
      found.push_back({&chains[index], *positions});
  if (found.size() < 2)
    return false;

  // The earliest chain keeps its order and its signs.
  auto [earliest, own] = found.back();
  Part both = {Value(), true, earliest->leaves[own.first],
               earliest->leaves[own.second]};
  for (auto [chain, positions] : found) {
    Leaf *x = &chain->leaves[positions.first];
    Leaf &y = chain->leaves[positions.second];
    if (!both.place || y.place->isBeforeInBlock(both.place))
      both.place = y.place;
    Leaf first = x->part == both.first.part ? *x : y;
    y.part = parts.size();
    y.isNegated = first.isNegated != both.first.isNegated;
    chain->leaves.erase(x);
    chain->isChanged = true;
    both.flags = mergePrecision(both.flags, chain->flags);
  }
  parts.push_back(both);
  return true;
}

bool Sharer::sharePairs() {
  llvm::MapVector<Pair, SmallVector<unsigned, 2>> holders;
  for (auto [index, chain] : llvm::enumerate(chains))
    for (auto [j, y] : llvm::enumerate(chain.leaves))
      for (Leaf x : ArrayRef(chain.leaves).take_front(j))
        if (parts[x.part].isShared && parts[y.part].isShared)
          if (auto &list = holders[getPair(chain, x, y)];
              list.empty() || list.back() != index)
            list.push_back(index);

  auto common = holders.takeVector();
  llvm::erase_if(common, [](auto &entry) { return entry.second.size() < 2; });
  llvm::sort(common, [](const auto &x, const auto &y) {
    return std::pair(y.second.size(), x.first) <
           std::pair(x.second.size(), y.first);
  });
  bool changed = false;
  for (const auto &[pair, list] : common) {
    for (ArrayRef<unsigned> rest = list; !rest.empty();) {
      size_t near = 1;
      while (near < rest.size() && chains[rest[near]].position <=
                                       chains[rest[near - 1]].position + maxGap)
        ++near;
      changed |= share(pair, rest.take_front(near));
      rest = rest.drop_front(near);
    }
  }
  return changed;
}

Value Sharer::build(Opcode opcode, Leaf leaf) {
  Part &part = parts[leaf.part];
  if (!part.value) {
    OpBuilder::InsertionGuard guard(b);
    b.setInsertionPoint(part.place);
    Value first = build(opcode, part.first);
    Value second = build(opcode, part.second);
    AluFlags outer = std::exchange(b.flags, part.flags);
    part.value = b.alu(opcode, {first, second});
    b.flags = outer;
  }
  return leaf.isNegated ? b.fneg(part.value) : part.value;
}

void Sharer::visit(Block &block) {
  chains.clear();
  parts.clear();
  partOf.clear();
  SmallVector<Operation *> nests;
  for (auto [position, op] : llvm::enumerate(llvm::reverse(block))) {
    if (op.getNumRegions())
      nests.push_back(&op);
    else if (isAssociative(&op) && !absorbed.contains(&op))
      addChain(AluOp(&op), position);
  }
  for (unsigned round = 0; round < maxRounds && chains.size() > 1; ++round)
    if (!sharePairs())
      break;

  ir3::RewriteReporter reporter(b.getContext());
  for (Chain &chain : llvm::reverse(chains)) {
    if (!chain.isChanged)
      continue;
    auto rebuild = [&] {
      Opcode opcode = chain.root.getOpcode();
      b.moveBefore(chain.root);
      b.flags = chain.flags;
      b.setInsertionPoint(chain.leaves.front().place);
      Value result = build(opcode, chain.leaves.front());
      for (Leaf leaf : llvm::drop_begin(chain.leaves)) {
        b.setInsertionPoint(leaf.place);
        result = b.alu(opcode, {result, build(opcode, leaf)});
      }
      chain.root.getResult().replaceAllUsesWith(result);
      if (auto part = partOf.find(chain.root.getResult()); part != partOf.end())
        parts[part->second].value = result;
      return true;
    };
    reporter.attempt(
        chain.root,
        [] {
          return ir3::RewriteInfo::here("share-terms", /*isOptional=*/true);
        },
        rebuild);
  }

  for (Operation *nest : nests)
    for (Region &region : nest->getRegions())
      visit(region.front());
}

/// A quick test that rules out most small shaders. Value numbering has merged
/// the equal ops, so a pair is found only in a chain of three leaves or more,
/// or in two differences.
static bool mayHavePairs(Block &body) {
  bool hasChain = false;
  unsigned differences = 0;
  forEachOp(body, [&](Operation *op) {
    if (hasChain || !mayAssociate(op))
      return;
    differences += isDifference(op) && !(op->getOperand(0).hasOneUse() &&
                                         op->getOperand(1).hasOneUse());
    for (unsigned side : {0, 1}) {
      Value inner = op->getOperand(side), leaf = op->getOperand(1 - side);
      hasChain |= getOpcode(inner) == getOpcode(op) && !leaf.hasOneUse();
    }
  });
  return hasChain || differences > 1;
}

void ShareTermsPass::runOnOperation() {
  if (failed(forEachBody(getOperation(), [](Block &body) {
        if (mayHavePairs(body))
          Sharer(body).visit(body);
      })))
    signalPassFailure();
}
