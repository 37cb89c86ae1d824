//===- TripBound.cpp - How often a loop repeats at most -------------------===//
//
// The loop is run on ranges, where Induction.cpp runs it on constants. That
// bounds `for (i = lane; i < 128; i += 64)` and `i < min(n, 4)`.
//
// Code for tiles of C has `if (x + C <= n) whole(); else if (x < n) part(n -
// x)`. There n - x is below C, since an x + C that wrapped could not exceed n.
//
// A store past the end of a private array is undefined, so a loop should leave
// before it makes one. Other compilers drop the store and go on, so such a
// bound names the stores. A load gives no bound: shaders do read past an array,
// and then ignore what they get.
//
//===----------------------------------------------------------------------===//

#include "TripBound.h"

#include "Dialect/NIR/Analysis/Effects.h"
#include "Dialect/NIR/Analysis/Ranges.h"
#include "Utils.h"

using namespace mlir;
using namespace nir;

std::optional<uint32_t> nir::getMaxRemainder(ISubOp op) {
  constexpr unsigned maxLevels = 8;
  constexpr uint64_t maxTile = 1 << 16;
  Value end = op.getLhs(), start = op.getRhs();
  if (!op.getType().isInteger(32))
    return std::nullopt;
  // By whether the comparisons are signed.
  bool hasStarted[2] = {false, false};
  uint64_t most[2] = {0, 0};
  Block *block = op->getBlock();
  for (unsigned level = 0; level < maxLevels; ++level) {
    while (isa<LoopOp>(block->getParentOp()))
      block = block->getParentOp()->getBlock();
    auto guard = dyn_cast<IfOp>(block->getParentOp());
    if (!guard)
      break;
    bool side = std::exchange(block, guard->getBlock()) == guard.getThenBlock();
    Operation *compare = guard.getCondition().getDefiningOp();
    if (!isa_and_present<ILtOp, IGeOp, ULtOp, UGeOp>(compare))
      continue;
    // Either low < high, or low <= high.
    bool isSigned = isa<ILtOp, IGeOp>(compare);
    bool isStrict = isa<ILtOp, ULtOp>(compare) == side;
    Value low = compare->getOperand(!isStrict);
    Value high = compare->getOperand(isStrict);
    hasStarted[isSigned] |= isStrict && low == start && high == end;
    auto sum = high.getDefiningOp<IAddOp>();
    if (low != end || !sum || sum.getLhs() != start)
      continue;
    if (uint64_t tile = getConstantBits(sum.getRhs()).value_or(0);
        tile && tile <= maxTile)
      most[isSigned] = tile - isStrict;
  }
  for (bool isSigned : {false, true})
    if (hasStarted[isSigned] && most[isSigned])
      return most[isSigned];
  return std::nullopt;
}

namespace {
/// The ranges of one loop's integers, iteration by iteration.
class RangeRun {
public:
  explicit RangeRun(LoopOp loop) : body(loop.getBody()), outside(loop) {
    advance(loop.getInits());
  }

  void advance(ValueRange inputs) {
    llvm::SmallDenseMap<Value, Range, 16> next;
    for (auto [argument, input] : llvm::zip(body->getArguments(), inputs))
      if (isa<IntegerType>(argument.getType()))
        next[argument] = get(input);
    known = std::move(next);
  }

  Range get(Value value, unsigned depth = 0) {
    if (auto found = known.find(value); found != known.end())
      return found->second;
    if (auto difference = value.getDefiningOp<ISubOp>())
      if (std::optional<uint32_t> most = getMaxRemainder(difference))
        return known[value] = Range::between(1, *most);
    if (value.getParentBlock() != body || getConstantBits(value))
      return outside.get(value);
    auto op = value.getDefiningOp<AluOp>();
    if (!op || depth > maxDepth ||
        !llvm::all_of(op->getOperandTypes(), llvm::IsaPred<IntegerType>))
      return Range::anything(getScalarType(value.getType()));
    SmallVector<Range, 4> operands;
    for (Value operand : op->getOperands())
      operands.push_back(get(operand, depth + 1));
    Range range = evaluate(getSignature(op), operands);
    return known[value] = range;
  }

private:
  static constexpr unsigned maxDepth = 6;
  Block *body;
  Ranges outside;
  llvm::SmallDenseMap<Value, Range, 16> known;
};
} // namespace

static bool isOverrun(PtrStoreOp store, RangeRun &run) {
  if (getState(getSpace(store.getPointer())) != State::Private)
    return false;
  for (auto deref = store.getPointer().getDefiningOp<DerefOp>(); deref;
       deref = deref.getBase().getDefiningOp<DerefOp>())
    if (deref.getIndex() && deref.getCount() && !deref.getIsSigned() &&
        run.get(deref.getIndex()).min >= deref.getCount())
      return true;
  return false;
}

std::optional<TripBound> nir::getTripBound(LoopOp loop, unsigned limit) {
  ContinueOp next = getOnlyContinue(loop);
  if (!next)
    return std::nullopt;
  // The first exit, and the stores that follow it before any other way out.
  Block *body = loop.getBody();
  auto found = llvm::find_if(
      *body, [](Operation &op) { return Exit::match(&op).has_value(); });
  if (found == body->end())
    return std::nullopt;
  Exit exit = *Exit::match(&*found);
  SmallVector<PtrStoreOp> stores;
  bool mayLeave = false;
  for (Operation &op : llvm::make_range(std::next(found), body->end())) {
    op.walk([&](Operation *inner) {
      mayLeave |= has(getEffects(inner).writes, State::Lanes);
    });
    if (mayLeave)
      break;
    if (auto store = dyn_cast<PtrStoreOp>(op))
      stores.push_back(store);
  }

  RangeRun run(loop);
  bool isExact = true;
  for (unsigned trips = 0; trips <= limit; ++trips) {
    Range condition = run.get(exit.op.getCondition());
    TripBound bound{{trips, exit}, isExact};
    if (!condition.contains(!exit.leavesOn))
      return bound;
    if (llvm::any_of(stores,
                     [&](PtrStoreOp op) { return isOverrun(op, run); })) {
      body->walk([&](PtrStoreOp store) {
        if (isOverrun(store, run))
          bound.overruns.push_back(store);
      });
      return bound;
    }
    isExact &= condition.isConstant();
    run.advance(next.getValues());
  }
  return std::nullopt;
}
