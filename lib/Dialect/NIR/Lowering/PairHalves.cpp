//===- PairHalves.cpp - Two 16-bit ops as one on a vector -----------------===//
//
// For GPUs whose 16-bit instructions have two lanes in one register.
// ChoosePairs.cpp decides what goes together. Here each block is sorted so that
// the two ops of a pair are adjacent, and they are replaced by a vector op with
// `nir.vec` before it and `nir.extract` after it. Between two pairs those
// cancel.
//
// Requires: scalar ALU ops. Other passes would take the vectors apart again.
// Ensures:  only pure ops move, and each lane computes what its op did.
// Cost:     one walk; then, for each 16-bit op, a look at the next 32.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/IR/RequireFunctions.h"
#include "Dialect/NIR/Lowering/Passes.h"
#include "Pairs.h"

#include <set>

namespace nir {
#define GEN_PASS_DEF_PAIRHALVESPASS
#include "Dialect/NIR/Lowering/Passes.h.inc"
} // namespace nir

using namespace nir;

namespace {
/// Sorts a block topologically, as near to its old order as can be. Pairs that
/// are each possible may need one another both ways round. The sort then runs
/// out of ops, and gives up the first of them.
class Sorter {
public:
  Sorter(Block &block, Pairs &pairs);
  void run();

private:
  struct Node {
    Operation *op;
    unsigned numNeeded = 0;
    SmallVector<unsigned, 2> users = {};
    std::optional<unsigned> partner = {};
  };

  void addEdge(unsigned from, unsigned to) {
    nodes[from].users.push_back(to);
    ++nodes[to].numNeeded;
  }
  void release(unsigned index);
  void place(unsigned index);

  Operation *terminator;
  Pairs &pairs;
  std::vector<Node> nodes;
  /// An op of a pair waits until its partner is ready too.
  std::set<unsigned> ready, waiting;
};

class Rewriter {
public:
  void joinOps(Pair pair);
  void joinArguments(LoopOp loop, const Pairs &pairs, const Senders &senders);
  void joinResults(Operation *op, const Pairs &pairs, const Senders &senders);
  void cancel();

private:
  Value pack(Builder &b, Value low, Value high);
  void unpack(Builder &b, Value vector, Pair pair);
  void joinOperands(ArrayRef<Operation *> senders, ValueRange receivers,
                    const Pairs &pairs);
  void replace(Builder &b, ValueRange before, ValueRange after,
               const Pairs &pairs);

  SmallVector<VecOp> packs;
  /// Scalars that may have lost their last use.
  llvm::SetVector<Operation *> leftovers;
};
} // namespace

Sorter::Sorter(Block &block, Pairs &pairs)
    : terminator(block.getTerminator()), pairs(pairs) {
  DenseMap<Operation *, unsigned> indices;
  for (Operation &op : block.without_terminator()) {
    indices[&op] = nodes.size();
    nodes.push_back({&op});
  }

  // The ops that cannot move keep their order, two at a time if paired.
  SmallVector<unsigned, 2> before, last;
  for (auto [index, node] : llvm::enumerate(nodes)) {
    if (isPairable(node.op))
      if (Value partner = pairs.getPartner(node.op->getResult(0)))
        node.partner = indices.at(partner.getDefiningOp());
    for (Operation *user : node.op->getUsers())
      if ((user = block.findAncestorOpInBlock(*user)) != terminator)
        addEdge(index, indices.at(user));
    if (isMovable(node.op))
      continue;
    if (last.empty() || node.partner != last.back())
      before = std::exchange(last, {});
    for (unsigned earlier : before)
      addEdge(earlier, index);
    last.push_back(index);
  }
}

void Sorter::release(unsigned index) {
  std::optional<unsigned> partner = nodes[index].partner;
  if (!partner)
    ready.insert(index);
  else if (waiting.erase(*partner))
    ready.insert(std::min(index, *partner));
  else
    waiting.insert(index);
}

void Sorter::place(unsigned index) {
  nodes[index].op->moveBefore(terminator);
  for (unsigned user : nodes[index].users)
    if (!--nodes[user].numNeeded)
      release(user);
}

void Sorter::run() {
  for (auto [index, node] : llvm::enumerate(nodes))
    if (!node.numNeeded)
      release(index);
  while (!ready.empty() || !waiting.empty()) {
    bool isStuck = ready.empty();
    std::set<unsigned> &from = isStuck ? waiting : ready;
    unsigned index = from.extract(from.begin()).value();
    std::optional<unsigned> &partner = nodes[index].partner;
    if (isStuck) {
      pairs.remove(pairs.find(nodes[index].op->getResult(0)));
      nodes[*std::exchange(partner, {})].partner.reset();
    }
    place(index);
    if (partner)
      place(*partner);
  }
}

Value Rewriter::pack(Builder &b, Value low, Value high) {
  return packs.emplace_back(
      VecOp::create(b, getVectorOf(low.getType(), 2), ValueRange{low, high}));
}

void Rewriter::unpack(Builder &b, Value vector, Pair pair) {
  for (auto [lane, scalar] : {std::pair{0, pair.first}, {1, pair.second}}) {
    Value element = b.extract(vector, lane);
    scalar.replaceAllUsesWith(element);
    leftovers.insert(element.getDefiningOp());
  }
}

void Rewriter::joinOps(Pair pair) {
  Operation *low = pair.first.getDefiningOp();
  Operation *high = pair.second.getDefiningOp();
  Builder b(low);
  SmallVector<Value, 3> operands(low->getOperands());
  // Both lanes of a shuffle come from one invocation.
  for (unsigned i :
       llvm::seq<unsigned>(isa<ShuffleOp>(low) ? 1 : operands.size()))
    operands[i] = pack(b, operands[i], high->getOperand(i));
  Operation *joined = b.clone(*low);
  joined->setOperands(operands);
  joined->getResult(0).setType(getVectorOf(pair.first.getType(), 2));
  unpack(b, joined->getResult(0), pair);
  low->erase();
  high->erase();
}

/// The vector takes the place of lane 0.
static SmallVector<Type> joinTypes(ValueRange values, const Pairs &pairs) {
  SmallVector<Type> types;
  for (Value value : values)
    if (auto [low, high] = pairs.find(value); value != high)
      types.push_back(low ? getVectorOf(low.getType(), 2) : value.getType());
  return types;
}

void Rewriter::joinOperands(ArrayRef<Operation *> senders, ValueRange receivers,
                            const Pairs &pairs) {
  for (Operation *sender : senders) {
    Builder b(sender);
    SmallVector<Value> operands;
    for (auto [receiver, operand] : llvm::zip(receivers, sender->getOperands()))
      if (auto [low, high] = pairs.find(receiver); !low)
        operands.push_back(operand);
      else if (receiver == low)
        operands.push_back(
            pack(b, operand, sender->getOperand(getCarriedIndex(high))));
    sender->setOperands(operands);
  }
}

void Rewriter::replace(Builder &b, ValueRange before, ValueRange after,
                       const Pairs &pairs) {
  unsigned next = 0;
  for (Value value : before)
    if (Pair pair = pairs.find(value); !pair.first)
      value.replaceAllUsesWith(after[next++]);
    else if (value == pair.first)
      unpack(b, after[next++], pair);
}

void Rewriter::joinArguments(LoopOp loop, const Pairs &pairs,
                             const Senders &senders) {
  Block *body = loop.getBody();
  SmallVector<Value> before(body->getArguments());
  joinOperands(senders.at(before[0]), before, pairs);
  for (Type type : joinTypes(before, pairs))
    body->addArgument(type, loop.getLoc());
  Builder b(&body->front());
  replace(b, before, body->getArguments().drop_front(before.size()), pairs);
  body->eraseArguments(0, before.size());
}

void Rewriter::joinResults(Operation *op, const Pairs &pairs,
                           const Senders &senders) {
  joinOperands(senders.lookup(op->getResult(0)), op->getResults(), pairs);
  Builder b(op);
  Operation *joined = b.OpBuilder::insert(Operation::create(
      op->getLoc(), op->getName(), joinTypes(op->getResults(), pairs),
      op->getOperands(), op->getRawDictionaryAttrs(),
      op->getPropertiesStorage(), {}, op->getNumRegions()));
  for (auto [to, from] : llvm::zip(joined->getRegions(), op->getRegions()))
    to.takeBody(from);
  replace(b, op->getResults(), joined->getResults(), pairs);
  op->erase();
}

/// vec(v[0], v[1]) -> v, and vec(fneg(x), fneg(y)) -> fneg(vec(x, y))
void Rewriter::cancel() {
  // Taking out a sign adds a pack.
  while (!packs.empty()) {
    VecOp vec = packs.pop_back_val();
    Pair values = {vec.getOperand(0), vec.getOperand(1)};
    auto low = values.first.getDefiningOp<ExtractOp>();
    auto high = values.second.getDefiningOp<ExtractOp>();
    Value result;
    if (low && high && low.getVector() == high.getVector() &&
        low.getVector().getType() == vec.getType() &&
        low.getIndex() < high.getIndex()) {
      result = low.getVector();
    } else if (auto [x, y] = stripSign(values); x && x.getType().isF16()) {
      Builder b(vec);
      result = b.alu(getOpcode(values.first), {pack(b, x, y)});
      leftovers.insert(values.first.getDefiningOp());
      leftovers.insert(values.second.getDefiningOp());
    } else {
      continue;
    }
    vec.replaceAllUsesWith(result);
    vec.erase();
  }

  while (!leftovers.empty()) {
    Operation *op = leftovers.pop_back_val();
    if (!op->use_empty())
      continue;
    if (Operation *source = op->getOperand(0).getDefiningOp();
        llvm::isa_and_present<ExtractOp, FNegOp, FAbsOp>(source))
      leftovers.insert(source);
    op->erase();
  }
}

static void pairHalves(ModuleOp module) {
  llvm::SetVector<Block *> blocks;
  SmallVector<Operation *> allSenders;
  module.walk([&](Operation *op) {
    if (isPairable(op))
      blocks.insert(op->getBlock());
    else if (isa<LoopOp, ContinueOp, BreakOp, YieldOp>(op) &&
             op->getNumOperands())
      allSenders.push_back(op);
  });
  if (blocks.empty())
    return;
  Senders senders;
  for (Operation *sender : allSenders)
    senders[getReceivers(sender).front()].push_back(sender);

  Pairs pairs = choosePairs(module, blocks.getArrayRef(), senders);
  llvm::SmallPtrSet<Block *, 8> unsorted;
  for (auto [low, high] : pairs.all())
    if (low && !isCarried(low))
      unsorted.insert(low.getParentBlock());
  for (Block *block : blocks)
    if (unsorted.contains(block))
      Sorter(*block, pairs).run();

  SmallVector<Pair> ofOps;
  llvm::SetVector<Operation *> loops, withResults;
  for (Pair pair : pairs.all()) {
    if (!pair.first)
      continue;
    if (!isCarried(pair.first))
      ofOps.push_back(pair);
    else if (Operation *op = pair.first.getDefiningOp())
      withResults.insert(op);
    else
      loops.insert(pair.first.getParentBlock()->getParentOp());
  }

  Rewriter rewriter;
  for (Pair pair : ofOps)
    rewriter.joinOps(pair);
  for (Operation *loop : loops)
    rewriter.joinArguments(cast<LoopOp>(loop), pairs, senders);
  for (Operation *op : withResults)
    rewriter.joinResults(op, pairs, senders);
  rewriter.cancel();
}

namespace {
struct PairHalvesPass : nir::impl::PairHalvesPassBase<PairHalvesPass> {
  void runOnOperation() override {
    if (failed(requireFunctions(getOperation())))
      return signalPassFailure();
    pairHalves(getOperation());
  }
};
} // namespace
