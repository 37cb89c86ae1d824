//===- OverlapIterations.cpp - Read for later iterations early ------------===//
//
// A loop that reads, waits and computes spends most of its time waiting. Where
// the places that it reads do not depend on what it has read, the reads of
// later iterations can start early, with the ops that find their places.
//
// A short body is unrolled in part, with all its reads at the top. Each copy
// keeps its exits, so no second loop is needed for the iterations left over:
//
//   loop (i) {                loop (i) {
//     x = load [i]              x = load [i]; y = load [i + 1]
//     use x              ->     use x; if i + 1 >= n { break }
//     if i + 1 >= n { break }   use y; if i + 2 >= n { break }
//     continue i + 1            continue i + 2
//   }                         }
//
// A longer one is pipelined: each iteration reads for the next, and passes the
// values on as arguments.
//
// Either way a read may be for an iteration that never comes. That is harmless
// if a descriptor bounds it. Any other then reads again what the current
// iteration does, by a select of its offset.
//
// Requires: nir-rotate-loops and nir-hoist. nir-optimize tidies up.
// Cost:     a few walks of each innermost loop that is small enough.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Analysis/Effects.h"
#include "Dialect/NIR/Analysis/Induction.h"
#include "Dialect/NIR/IR/Builder.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "Reads.h"
#include "Support/Remarks.h"
#include "Utils.h"
#include "mlir/IR/IRMapping.h"

namespace nir {
#define GEN_PASS_DEF_OVERLAPITERATIONSPASS
#include "Dialect/NIR/Transforms/Passes.h.inc"
} // namespace nir

using namespace mlir;
using namespace nir;

constexpr unsigned maxCopies = 4;
/// A body over `max-pipelined` is short of registers, and gets a quarter of the
/// values. One over this is not looked at.
constexpr unsigned maxSizeEver = 2048;
/// The most work for iterations that may never come: about one wait.
constexpr unsigned maxWasted = 32;

namespace {

/// The part of a loop's body that can run ahead of the rest.
class Lead {
public:
  /// With `isShallow`, it has no read that needs the result of another, or
  /// that comes after a branch.
  Lead(LoopOp loop, ContinueOp next, State written, Bounded bounded,
       bool isShallow);

  void unroll(unsigned copies);
  void pipeline();
  /// Whether so many iterations may overlap.
  bool fits(unsigned iterations, unsigned maxValues, const Costs &costs) const;

  /// In program order, with the reads among them.
  SmallVector<Operation *> ops, reads;
  /// The values that one iteration reads.
  unsigned numValues = 0;
  /// What is read decides when the loop ends, which is then often soon.
  bool isSearch = false;

private:
  enum class Kind : uint8_t { Late, Counted, Read };
  Kind getKind(Value value) const;
  Kind classify(Operation *op, bool isGuarded);
  void classifyAll();
  void gather();
  void cloneInto(nir::Builder &b, IRMapping &mapping, Value isWanted);
  Value getStays(nir::Builder &b, const IRMapping &mapping, Value isWanted);
  IRMapping advance(const IRMapping &mapping);

  LoopOp loop;
  Block *body;
  ContinueOp next;
  State written;
  Bounded bounded;
  bool isShallow;
  /// What is not `Late`: `Read` if it depends on a read, and else `Counted`.
  llvm::SmallDenseMap<Value, Kind, 32> kinds;
  SmallVector<Exit, 2> exits;
  /// Whether counted values alone decide if the next iteration comes.
  bool knowsExits = true;
  /// Some read may fault.
  bool needsExits = false;
  SmallPtrSet<Operation *, 32> members;
};

} // namespace

Lead::Kind Lead::getKind(Value value) const {
  return value.getParentBlock() == body ? kinds.lookup(value) : Kind::Counted;
}

Lead::Kind Lead::classify(Operation *op, bool isGuarded) {
  Kind kind = Kind::Counted;
  for (Value operand : op->getOperands()) {
    if (getKind(operand) == Kind::Late)
      return Kind::Late;
    kind = std::max(kind, getKind(operand));
  }
  if (!isSlowRead(op))
    return nir::isSpeculatable(op) ? kind : Kind::Late;

  if (isShallow && (kind == Kind::Read || isGuarded))
    return Kind::Late;
  // A sample loses nothing by running early, with more lanes beside it.
  if (has(getEffects(op).reads, written & State::Memory))
    return Kind::Late;
  if (isHarmlessRead(op, bounded))
    return Kind::Read;
  auto load = dyn_cast<LoadOp>(op);
  auto isFixed = [&](Value value) {
    if (auto resource = value.getDefiningOp<ResourceOp>())
      value = resource.getIndex();
    return value.getParentBlock() != body;
  };
  return load && knowsExits && !isGuarded &&
                 !has(load.getAccess(), Access::Volatile | Access::Coherent) &&
                 (!load.getHandle() || isFixed(load.getHandle())) &&
                 (!load.getAddress() || isFixed(load.getAddress())) &&
                 (!load.getBound() || isFixed(load.getBound()))
             ? Kind::Read
             : Kind::Late;
}

/// Starts by hoping that every argument is a counter, and gives up on those
/// that turn out not to be.
void Lead::classifyAll() {
  for (Value argument : body->getArguments())
    kinds[argument] = Kind::Counted;
  for (bool changed = true; std::exchange(changed, false);) {
    bool isGuarded = false;
    for (Operation &op : body->without_terminator()) {
      isGuarded |= op.getNumRegions() != 0;
      if (op.getNumResults() == 1)
        kinds[op.getResult(0)] = classify(&op, isGuarded);
    }
    for (auto [argument, value] :
         llvm::zip(body->getArguments(), next.getValues()))
      if (getKind(value) != Kind::Counted)
        changed |= std::exchange(kinds[argument], Kind::Late) != Kind::Late;
    for (Exit exit : exits)
      if (getKind(exit.op.getCondition()) != Kind::Counted)
        changed |= std::exchange(knowsExits, false);
  }
}

/// Finds the reads and all that they need. The tests of the exits come along,
/// so that no branch waits for its condition.
void Lead::gather() {
  SmallVector<Value> pending;
  for (Operation &op : *body) {
    if (!isSlowRead(&op) || op.use_empty() ||
        getKind(op.getResult(0)) == Kind::Late)
      continue;
    reads.push_back(&op);
    pending.push_back(op.getResult(0));
    numValues += countUsedElements(&op);
    needsExits |= !isHarmlessRead(&op, bounded);
  }
  for (Exit exit : exits)
    if (getKind(exit.op.getCondition()) == Kind::Counted)
      pending.push_back(exit.op.getCondition());
    else
      isSearch = true;

  llvm::SmallDenseSet<Value, 32> seen;
  while (!pending.empty()) {
    Value value = pending.pop_back_val();
    if (value.getParentBlock() != body || !seen.insert(value).second)
      continue;
    if (auto argument = dyn_cast<BlockArgument>(value)) {
      pending.push_back(next->getOperand(argument.getArgNumber()));
      continue;
    }
    members.insert(value.getDefiningOp());
    llvm::append_range(pending, value.getDefiningOp()->getOperands());
  }
  for (Operation &op : *body)
    if (members.contains(&op))
      ops.push_back(&op);
}

Lead::Lead(LoopOp loop, ContinueOp next, State written, Bounded bounded,
           bool isShallow)
    : loop(loop), body(loop.getBody()), next(next), written(written),
      bounded(bounded), isShallow(isShallow) {
  for (Operation &op : *body)
    if (std::optional<Exit> exit = Exit::match(&op))
      exits.push_back(*exit);
  knowsExits = exits.size() == Jumps(body).breaks.size() &&
               !has(written, State::Lanes) &&
               llvm::all_of(exits, [](Exit exit) {
                 return isBare(getBranch(exit.op, !exit.leavesOn));
               });
  classifyAll();
  gather();
}

bool Lead::fits(unsigned iterations, unsigned maxValues,
                const Costs &costs) const {
  unsigned cost = 0;
  for (Operation *op : ops)
    cost += isSlowRead(op) ? 1 : costs.of(op);
  return !reads.empty() && (iterations - 1) * cost <= maxWasted &&
         iterations * numValues <= maxValues / (isSearch ? 2 : 1);
}

/// Copies the lead. Unless `isWanted` is null, a read that may fault goes where
/// its original does if that is false.
void Lead::cloneInto(nir::Builder &b, IRMapping &mapping, Value isWanted) {
  for (Operation *op : ops) {
    bool isRead = isSlowRead(op),
         isHarmless = isRead && isHarmlessRead(op, bounded);
    Value offset;
    if (isRead && !isHarmless && isWanted) {
      Value own = cast<LoadOp>(op).getOffset();
      offset = b.select(isWanted, mapping.lookupOrDefault(own), own);
    }
    Operation *copy = b.clone(*op, mapping);
    if (offset)
      cast<LoadOp>(copy).getOffsetMutable().set(offset);
    if (isHarmless)
      markSpeculated(copy);
  }
}

/// Whether the iteration after that of `mapping` comes, given the same of that
/// one. Null if it surely does, or if no read needs to know.
Value Lead::getStays(nir::Builder &b, const IRMapping &mapping,
                     Value isWanted) {
  if (!needsExits)
    return {};
  for (Exit exit : exits) {
    Value condition = mapping.lookupOrDefault(exit.op.getCondition());
    Value stays = exit.leavesOn ? b.inot(condition) : condition;
    isWanted = isWanted ? b.iand(isWanted, stays) : stays;
  }
  return isWanted;
}

/// The arguments of the iteration after that of `mapping`. Only the counters
/// are right until the rest of that iteration has been copied.
IRMapping Lead::advance(const IRMapping &mapping) {
  IRMapping following;
  for (auto [argument, value] :
       llvm::zip(body->getArguments(), next.getValues()))
    following.map(argument, mapping.lookupOrDefault(value));
  return following;
}

void Lead::unroll(unsigned copies) {
  SmallVector<Operation *> rest;
  for (Operation &op : body->without_terminator())
    if (!members.contains(&op))
      rest.push_back(&op);
  Operation *top = rest.empty() ? next : rest.front();
  for (Operation *op : ops)
    op->moveBefore(top);
  for (Operation *read : reads)
    if (isHarmlessRead(read, bounded))
      markSpeculated(read);

  // The first iteration is the body itself.
  nir::Builder b(top);
  SmallVector<IRMapping, maxCopies> mappings(1);
  Value isWanted = getStays(b, mappings[0], Value());
  while (mappings.size() < copies) {
    mappings.push_back(advance(mappings.back()));
    cloneInto(b, mappings.back(), isWanted);
    isWanted = getStays(b, mappings.back(), isWanted);
  }

  b.setInsertionPoint(next);
  for (unsigned copy = 1; copy < copies; ++copy) {
    for (auto [argument, value] :
         llvm::zip(body->getArguments(), next.getValues()))
      mappings[copy].map(argument, mappings[copy - 1].lookupOrDefault(value));
    for (Operation *op : rest)
      b.clone(*op, mappings[copy]);
  }
  for (OpOperand &use : next->getOpOperands())
    use.set(mappings.back().lookupOrDefault(use.get()));
}

void Lead::pipeline() {
  nir::Builder b(loop);
  IRMapping first;
  first.map(body->getArguments(), loop.getInits());
  cloneInto(b, first, Value());

  Operation *top = &*llvm::find_if(
      *body, [&](Operation &op) { return !members.contains(&op); });
  for (Operation *op : ops)
    op->moveBefore(top);
  b.moveBefore(top);
  IRMapping following = advance({});
  cloneInto(b, following, getStays(b, {}, Value()));

  for (Operation *read : reads) {
    Value value = read->getResult(0);
    b.setInsertionPoint(loop);
    SmallVector<Value, 4> inits = b.elements(first.lookup(value)), arguments;
    loop.getInitsMutable().append(inits);
    b.setInsertionPoint(top);
    next.getValuesMutable().append(b.elements(following.lookup(value)));
    for (Value init : inits)
      arguments.push_back(body->addArgument(init.getType(), read->getLoc()));
    b.setInsertionPoint(read);
    value.replaceAllUsesWith(b.vec(arguments));
    read->erase();
  }
}

namespace {
struct OverlapIterationsPass
    : WithCosts<nir::impl::OverlapIterationsPassBase<OverlapIterationsPass>> {
  using WithCosts::WithCosts;
  void overlap(LoopOp loop);
  void runOnOperation() override {
    if (failed(forEachBody(getOperation(), [&](Block &body) {
          for (LoopOp loop : findInnermostLoops(body))
            overlap(loop);
        })))
      signalPassFailure();
  }
};
} // namespace

void OverlapIterationsPass::overlap(LoopOp loop) {
  ContinueOp next = getOnlyContinue(loop);
  if (!next || loop.getHint() == Hint::Keep)
    return;
  unsigned size = 0;
  State written = State::None;
  bool hasRead = false, hasBarrier = false;
  forEachOp(*loop.getBody(), [&](Operation *op) {
    size += op->getNumResults() && op->use_empty() ? 0 : costs.of(op);
    hasRead |= isSlowRead(op);
    hasBarrier |= isa<BarrierOp>(op);
    if (!isa<AluOp>(op) && !isJump(op))
      written |= getEffects(op).writes;
  });
  // A barrier waits for every read that is under way.
  if (!hasRead || hasBarrier || size > maxSizeEver)
    return;

  Bounded bounded{boundedBuffers, boundedImages};
  if (2 * size <= maxSize) {
    Lead lead(loop, next, written, bounded, /*isShallow=*/false);
    for (unsigned copies = lead.isSearch ? 2 : maxCopies; copies > 1;
         copies /= 2) {
      if (copies * size > maxSize || !lead.fits(copies, maxValues, costs))
        continue;
      lead.unroll(copies);
      ir3::noteDecision(loop, "");
      return ir3::noteCopies(loop, copies);
    }
  }
  Lead lead(loop, next, written, bounded, /*isShallow=*/true);
  if (lead.fits(2, maxValues / (size > maxPipelined ? 4 : 1), costs))
    lead.pipeline();
}
