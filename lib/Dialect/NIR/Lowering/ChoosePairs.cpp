//===- ChoosePairs.cpp - Find 16-bit ops that can be done together --------===//
//
// Two like ops on halves take one instruction if each of their operands is in
// one register. An operand is so for free if it is one value twice, two
// constants, or both halves of a register; otherwise it takes an instruction to
// pack, which other pairs may share. Using a lane alone is mostly free.
//
// In program order, each op takes the cheapest partner among the next few. Its
// users then find their operands paired, so pairs grow along chains of uses, as
// in Larsen and Amarasinghe's "Exploiting Superword Level Parallelism with
// Multimedia Instruction Sets". Conversions to 16 bits and carried values could
// go with any other, so they are paired when a user asks for it.
//
// Pairs that feed each other form a group. A group that packs more than it
// saves is dropped.
//
//===----------------------------------------------------------------------===//

#include "Pairs.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/SetVector.h"

using namespace nir;

/// How many later ops are tried as a partner.
static constexpr unsigned window = 32;
/// How many ops are searched before one is assumed to depend on another.
static constexpr unsigned searchLimit = 64;

// Costs and gains, in which an instruction is 4.
static constexpr int instruction = 4;
/// A pack that is needed anyway, or a pair that is yet to be formed.
static constexpr int nearlyFree = 1;
/// Two carried values take one register, and a chain of pairs goes on.
static constexpr int sharedRegister = 2;

/// A score that ends the search: a chain goes on, with nothing new to pack.
static constexpr int goodEnough = -instruction;

static bool isNarrowing(Operation *op) {
  return llvm::isa_and_present<F2FOp>(op) &&
         op->getResult(0).getType().isF16() &&
         op->getOperand(0).getType().isF32();
}

bool nir::isPairable(Operation *op) {
  if (op->getNumResults() != 1)
    return false;
  Type type = op->getResult(0).getType();
  if (type.isF16())
    return isNarrowing(op) ||
           isa<FAddOp, FMulOp, FFmaOp, FFmaFusedOp, FMinOp, FMaxOp, FSatOp,
               FSignOp, FFloorOp, FCeilOp, FTruncOp, FRoundEvenOp, SelectOp,
               ShuffleOp>(op);
  return type.isInteger(16) && isa<IAddOp, ISubOp, IMulOp, IAndOp, IOrOp,
                                   IXorOp, SelectOp, ShuffleOp>(op);
}

static bool isHalf(Value value) {
  return value.getType().isF16() || value.getType().isInteger(16);
}

/// Whether `a` and `b` differ only in their 16-bit operands.
static bool areAlike(Operation *a, Operation *b) {
  if (a->getName() != b->getName() ||
      a->getResult(0).getType() != b->getResult(0).getType())
    return false;
  if (auto shuffle = dyn_cast<ShuffleOp>(a))
    return shuffle.getProperties() == cast<ShuffleOp>(b).getProperties() &&
           shuffle.getLane() == cast<ShuffleOp>(b).getLane();
  if (isa<SelectOp>(a) && a->getOperand(0) != b->getOperand(0))
    return false;
  return (AluOp(a).getFlags() | AluFlags::Relaxed) ==
         (AluOp(b).getFlags() | AluFlags::Relaxed);
}

/// Only float arithmetic is counted on to take its lanes in any order.
static bool swizzles(Operation *op) {
  return op->getResult(0).getType().isF16() && !isa<SelectOp, ShuffleOp>(op);
}

namespace {
/// Where an op is in its block, and how far it could move.
struct Place {
  int position = 0;
  /// The longest chain of ops that leads to it.
  unsigned depth = 0;
  /// The positions of the nearest unmovable ops that it needs, and that need
  /// it.
  int earliest = -1, latest = INT_MAX;
  /// The number of unmovable ops before it.
  unsigned stretch = 0;
};

/// What it takes to have two values in one register.
struct Packing {
  int cost = 0;
  /// They are in one already, other than by being the same value.
  bool isNatural = false;
  /// The values, without the signs that a source applies for free.
  Pair values = {};
};

class Chooser {
public:
  explicit Chooser(const Senders &senders) : senders(senders) {}
  void survey(Block &block);
  void choose(Block &block);
  void dropLosses();
  void pairConversions(Block &block);

  Pairs pairs;

private:
  bool dependsOn(Operation *later, Operation *earlier) const;
  bool canMeet(Operation *a, Operation *b) const;
  bool canPairOnDemand(Pair values) const;
  std::pair<Value, unsigned> findRegister(Value value) const;
  Packing getPacking(Pair values, bool anyOrder, bool isFinal = false) const;
  std::optional<int> getScore(Operation *a, Operation *b, bool crossed) const;
  struct Choice {
    int score = INT_MAX;
    unsigned index = 0;
    bool crossed = false;
  };
  Choice findPartner(ArrayRef<Operation *> ops) const;
  void pairOp(ArrayRef<Operation *> ops);
  void forEachInput(Pair pair, function_ref<void(Pair, bool)> visit) const;
  void add(Pair pair);
  void passOn(Operation *sender);
  int getGainOfUses(Pair pair) const;

  const Senders &senders;
  DenseMap<Operation *, Place> places;
  /// The values that an instruction packs.
  llvm::DenseSet<Pair> packed;
};
} // namespace

void Chooser::survey(Block &block) {
  int position = 0;
  unsigned stretch = 0;
  for (Operation &op : block) {
    Place place{.position = position++, .stretch = stretch};
    stretch += !isMovable(&op);
    for (Value operand : op.getOperands()) {
      Operation *source = operand.getDefiningOp();
      if (!source || source->getBlock() != &block)
        continue;
      const Place &from = places[source];
      place.depth = std::max(place.depth, from.depth + 1);
      place.earliest = std::max(
          place.earliest, isMovable(source) ? from.earliest : from.position);
    }
    places[&op] = place;
  }
  for (Operation &op : llvm::reverse(block)) {
    Place &place = places[&op];
    for (Operation *user : op.getUsers()) {
      user = block.findAncestorOpInBlock(*user);
      const Place &to = places.at(user);
      place.latest =
          std::min(place.latest, isMovable(user) ? to.latest : to.position);
    }
  }
}

bool Chooser::dependsOn(Operation *later, Operation *earlier) const {
  const Place &goal = places.at(earlier);
  llvm::SmallSetVector<Operation *, 16> found;
  found.insert(later);
  for (unsigned i = 0; i < found.size(); ++i) {
    if (found[i] == earlier || i == searchLimit)
      return true;
    const Place &place = places.at(found[i]);
    if (place.position < goal.position || place.depth <= goal.depth)
      continue;
    for (Value operand : found[i]->getOperands())
      if (Operation *source = operand.getDefiningOp();
          source && source->getBlock() == later->getBlock())
        found.insert(source);
  }
  return false;
}

/// Whether there is a place in their block for both ops.
bool Chooser::canMeet(Operation *a, Operation *b) const {
  if (places.at(b).position < places.at(a).position)
    std::swap(a, b);
  const Place &first = places.at(a), &second = places.at(b);
  return (isMovable(a) ? second.earliest < first.latest
                       : second.stretch == first.stretch + 1) &&
         !dependsOn(b, a);
}

bool Chooser::canPairOnDemand(Pair values) const {
  auto [x, y] = values;
  if (pairs.findNumber(x) || pairs.findNumber(y))
    return false;
  if (isCarried(x) && isCarried(y))
    return getFirstCarried(x) == getFirstCarried(y);
  Operation *a = x.getDefiningOp(), *b = y.getDefiningOp();
  return isNarrowing(a) && isNarrowing(b) && a->getBlock() == b->getBlock() &&
         areAlike(a, b) && canMeet(a, b);
}

/// A value that stands for the registers that hold `value`, and its half there.
std::pair<Value, unsigned> Chooser::findRegister(Value value) const {
  if (auto [low, high] = pairs.find(value); low)
    return {low, value == high};
  if (auto cast = value.getDefiningOp<BitcastOp>())
    return findRegister(cast.getInput());
  if (auto extract = value.getDefiningOp<ExtractOp>())
    return {extract.getVector(), extract.getIndex()};
  Operation *op = value.getDefiningOp();
  if (llvm::isa_and_present<TruncOp, UnpackHighOp>(op))
    return {op->getOperand(0), isa<UnpackHighOp>(op)};
  return {value, 0};
}

Packing Chooser::getPacking(Pair values, bool anyOrder, bool isFinal) const {
  while (anyOrder && stripSign(values).first)
    values = stripSign(values);
  auto [x, y] = values;
  Opcode first = getOpcode(x), second = getOpcode(y);
  if ((first == Opcode::Constant && second == Opcode::Constant) ||
      second == Opcode::Undef || (x == y && anyOrder))
    return {0, false, values};
  auto [xBase, xHalf] = findRegister(x);
  auto [yBase, yHalf] = findRegister(y);
  if (xBase == yBase && xHalf / 2 == yHalf / 2)
    return {anyOrder || xHalf < yHalf ? 0 : instruction, x != y, values};
  if (!isFinal && (packed.contains(values) || canPairOnDemand(values)))
    return {nearlyFree, false, values};
  // A sign on one lane alone takes an instruction of its own.
  return {instruction * (1 + isSign(x) + isSign(y)), false, values};
}

/// Lower is better; nothing if the pair would pack more than it saves. With
/// `crossed`, the first two operands of `b` change places.
std::optional<int> Chooser::getScore(Operation *a, Operation *b,
                                     bool crossed) const {
  int cost = 0, natural = 0;
  for (auto [index, x] : llvm::enumerate(a->getOperands())) {
    if (!isHalf(x))
      continue;
    Value y = b->getOperand(crossed && index < 2 ? 1 - index : index);
    Packing packing = getPacking({x, y}, swizzles(a));
    cost += packing.cost;
    natural += packing.isNatural;
    if (cost >= 2 * instruction)
      return std::nullopt;
  }
  // It is worth a pack to keep a chain of pairs going.
  return cost - natural * (instruction + 1);
}

static bool mayCross(Operation *op) {
  // A constant stays on the right, where patterns look for it.
  return isa<FAddOp, FMulOp, FFmaOp, FFmaFusedOp, IAddOp, IMulOp>(op) &&
         !getConstantBits(op->getOperand(1));
}

/// The best partner for the first of `ops` among the others.
Chooser::Choice Chooser::findPartner(ArrayRef<Operation *> ops) const {
  Choice best;
  Operation *a = ops.front();
  ops = ops.take_front(window + 1);
  for (unsigned index = 1; index < ops.size() && best.score > goodEnough;
       ++index) {
    Operation *b = ops[index];
    if (!areAlike(a, b) || pairs.findNumber(b->getResult(0)))
      continue;
    for (bool crossed : {false, true})
      if (!crossed || mayCross(b))
        if (std::optional<int> score = getScore(a, b, crossed);
            score && *score < best.score && canMeet(a, b))
          best = {*score, index, crossed};
  }
  return best;
}

void Chooser::pairOp(ArrayRef<Operation *> ops) {
  Operation *a = ops.front();
  if (pairs.findNumber(a->getResult(0)))
    return;
  Choice choice = findPartner(ops);
  // The third component of one vector must not take the first of the next.
  if (!choice.index ||
      (choice.score > goodEnough &&
       findPartner(ops.drop_front(choice.index)).score < choice.score))
    return;
  Operation *b = ops[choice.index];
  if (choice.crossed) {
    Value first = b->getOperand(0);
    b->setOperand(0, b->getOperand(1));
    b->setOperand(1, first);
  }
  add({a->getResult(0), b->getResult(0)});
}

/// Calls `visit` with each two values that `pair` needs in one register, and
/// whether their order there is free.
void Chooser::forEachInput(Pair pair,
                           function_ref<void(Pair, bool)> visit) const {
  auto [low, high] = pair;
  if (isCarried(low)) {
    for (Operation *sender : senders.lookup(getFirstCarried(low)))
      visit({sender->getOperand(getCarriedIndex(low)),
             sender->getOperand(getCarriedIndex(high))},
            false);
    return;
  }
  Operation *a = low.getDefiningOp(), *b = high.getDefiningOp();
  for (auto [x, y] : llvm::zip(a->getOperands(), b->getOperands()))
    if (isHalf(x))
      visit({x, y}, swizzles(a));
}

/// Adds `pair`, and those that it asks for in turn.
void Chooser::add(Pair pair) {
  unsigned next = pairs.all().size();
  for (pairs.add(pair); next < pairs.all().size(); ++next)
    forEachInput(pairs.all()[next], [&](Pair values, bool anyOrder) {
      Packing packing = getPacking(values, anyOrder);
      if (!packing.cost || packing.values.first == packing.values.second)
        return;
      if (canPairOnDemand(packing.values))
        pairs.add(packing.values);
      else
        packed.insert(packing.values);
    });
}

/// Keeps a pair together where control flow carries both of its values.
void Chooser::passOn(Operation *sender) {
  ValueRange receivers = getReceivers(sender);
  DenseMap<std::pair<Value, unsigned>, Value> byHalf;
  for (auto [value, receiver] : llvm::zip(sender->getOperands(), receivers))
    if (isHalf(value))
      byHalf.try_emplace(findRegister(value), receiver);
  for (auto [value, low] : llvm::zip(sender->getOperands(), receivers)) {
    auto [base, half] = findRegister(value);
    Value high = byHalf.lookup({base, half + 1});
    if (isHalf(value) && half % 2 == 0 && high &&
        high.getType() == low.getType() && canPairOnDemand({low, high}))
      add({low, high});
  }
}

void Chooser::choose(Block &block) {
  SmallVector<Operation *> candidates;
  for (Operation &op : block)
    if (isPairable(&op) && !isNarrowing(&op))
      candidates.push_back(&op);
  ArrayRef<Operation *> rest = candidates;
  for (Operation &op : block) {
    if (!rest.empty() && rest.front() == &op) {
      pairOp(rest);
      rest = rest.drop_front();
    } else if (isa<VecOp>(op) && isHalf(op.getOperand(0))) {
      for (unsigned i = 1; i < op.getNumOperands(); i += 2)
        if (Pair values = {op.getOperand(i - 1), op.getOperand(i)};
            values.first != values.second && canPairOnDemand(values))
          add(values);
    } else if (isa<LoopOp, ContinueOp>(op)) {
      passOn(&op);
    }
    for (mlir::Region &region : op.getRegions())
      for (Block &inner : region)
        choose(inner);
    // A loop's exit may come before the ops that pair its values.
    if (isa<IfOp, LoopOp>(op) && op.getNumResults())
      for (Operation *sender : senders.lookup(op.getResult(0)))
        passOn(sender);
  }
}

/// A vector that holds the pair needs no packing. An op that cannot swizzle
/// needs an instruction to get the high half alone.
int Chooser::getGainOfUses(Pair pair) const {
  bool inVector = false, alone = false;
  for (OpOperand &use : pair.second.getUses()) {
    Operation *user = use.getOwner();
    unsigned index = use.getOperandNumber();
    if (isa<VecOp>(user)) {
      inVector |= index % 2 && user->getOperand(index - 1) == pair.first;
      continue;
    }
    ValueRange receivers = getReceivers(user);
    Value result = !receivers.empty()      ? receivers[index]
                   : user->getNumResults() ? user->getResult(0)
                                           : Value();
    bool isFloatOp = isa<AluOp>(user) && !isa<SelectOp, BitcastOp>(user) &&
                     pair.second.getType().isF16();
    alone |= !isFloatOp && !(result && pairs.findNumber(result));
  }
  return instruction * (inVector - alone);
}

void Chooser::dropLosses() {
  unsigned count = pairs.all().size();
  llvm::IntEqClasses groups(count);
  SmallVector<int> gains(count);
  DenseMap<Pair, SmallVector<unsigned, 2>> sharers;
  for (auto [number, pair] : llvm::enumerate(pairs.all())) {
    gains[number] = getGainOfUses(pair) +
                    (isCarried(pair.first) ? sharedRegister : instruction);
    forEachInput(pair, [&, number = number](Pair values, bool anyOrder) {
      Packing packing = getPacking(values, anyOrder, /*isFinal=*/true);
      if (std::optional<unsigned> input =
              pairs.findNumber(packing.values.first);
          input && packing.isNatural)
        groups.join(number, *input);
      if (packing.cost) {
        gains[number] -= packing.cost - instruction;
        sharers[packing.values].push_back(number);
      }
    });
  }

  groups.compress();
  // In hundredths, as the pairs that share a pack share its cost.
  SmallVector<int> total(groups.getNumClasses());
  for (unsigned number : llvm::seq(count))
    total[groups[number]] += 100 * gains[number];
  for (ArrayRef<unsigned> numbers : llvm::make_second_range(sharers))
    for (unsigned number : numbers)
      total[groups[number]] -=
          llvm::divideCeil(100 * instruction, numbers.size());
  for (unsigned number : llvm::seq(count))
    if (total[groups[number]] <= 0)
      pairs.remove(pairs.all()[number]);
}

/// One instruction converts two floats, whatever becomes of them.
void Chooser::pairConversions(Block &block) {
  Value waiting;
  for (Operation &op : block) {
    if (!isNarrowing(&op) || pairs.findNumber(op.getResult(0)) ||
        isSign(op.getOperand(0)))
      continue;
    Pair values = {waiting, op.getResult(0)};
    if (waiting &&
        places.at(&op).position - places.at(waiting.getDefiningOp()).position <=
            int(window) &&
        canPairOnDemand(values) && getGainOfUses(values) >= 0) {
      pairs.add(values);
      waiting = {};
    } else {
      waiting = values.second;
    }
  }
}

Pairs nir::choosePairs(ModuleOp module, ArrayRef<Block *> blocks,
                       const Senders &senders) {
  Chooser chooser(senders);
  for (Block *block : blocks)
    chooser.survey(*block);
  chooser.choose(*module.getBody());
  chooser.dropLosses();
  for (Block *block : blocks)
    chooser.pairConversions(*block);
  return std::move(chooser.pairs);
}
