//===- Advice.cpp - What an author could do about each line ---------------===//
//
// The machine code says which lines cost most, but no longer why: a division
// has become twenty plain instructions. Optimized nir still says so. Each op
// votes for its advice with a rough weight, which decides only between the ops
// of one line and is never shown as a cost.
//
//===----------------------------------------------------------------------===//

#include "Advice.h"

#include "Dialect/NIR/Analysis/Divergence.h"
#include "Dialect/NIR/Analysis/Induction.h"
#include "Support/Remarks.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace nir;
using ir3::report::SourceLine;

SourceLine ir3::getSourceLine(Location location) {
  auto place = location->findInstanceOf<FileLineColRange>();
  if (!place || !place.getStartLine())
    return {};
  return {place.getFilename().str(), place.getStartLine()};
}

namespace {
struct Vote {
  std::string advice;
  unsigned weight = 0;
};

struct Ballot {
  std::map<std::string, unsigned> weights;

  void add(const Vote &vote) {
    if (vote.weight)
      weights[vote.advice] += vote.weight;
  }
  std::string getWinner() const {
    return weights.empty()
               ? ""
               : llvm::max_element(weights, llvm::less_second())->first;
  }
};
} // namespace

static Vote voteOnComputing(Operation *op) {
  if (isa<IDivOp, UDivOp, IRemOp, IModOp, UModOp>(op)) {
    if (getConstantBits(op->getOperand(1)))
      return {"An integer division by a constant takes a wide multiplication. "
              "An unsigned one by a power of two is a shift.",
              8};
    return {"An integer division by a variable is a long sequence. Make the "
            "divisor a constant or a specialization constant, or keep counters "
            "in place of / and %.",
            40};
  }
  if (isa<ScanOp>(op))
    return {"A subgroup reduction or scan takes several steps between lanes. "
            "Combine values in each invocation first, and reduce once.",
            40};
  if (isa<ShuffleOp, ReadWhereOp, DerivativeOp>(op))
    return {"Values move between lanes. Exchange fewer, or pack them.", 10};
  if (isa<ExtractDynamicOp, InsertDynamicOp>(op))
    return {"A vector or an array is indexed by a computed value. Use constant "
            "indices, or unroll the loop that computes them.",
            10};
  if (isa<FFmaFusedOp>(op))
    return {"A multiply-add that must round once may be emulated. Let it round "
            "twice if you can.",
            10};
  if (isa<FRcpOp, FRsqOp, FSqrtOp, FExp2Op, FLog2Op, FSinOp, FCosOp, FDivOp,
          FPowOp>(op))
    return {"Roots, powers, sines and float divisions are slow special "
            "functions. Compute them once for a vertex or a draw, or use a "
            "short polynomial.",
            8};
  if (isa<BarrierOp>(op))
    return {"A barrier waits for the whole workgroup. Do more work between "
            "barriers.",
            4};
  if (isa<IfOp>(op) && op->getParentOfType<LoopOp>())
    return {"A test and a branch on every trip. Do more work in each trip, or "
            "choose with ?: between values that are already computed.",
            4};
  if (!isa<AluOp>(op))
    return {};
  if (getElementTypeOrSelf(op->getResult(0)).isInteger(64))
    return {"Arithmetic on 64-bit integers is emulated. Use 32 bits where the "
            "values fit.",
            6};
  if (isa<IMulOp, IMulHighOp, UMulHighOp>(op))
    return {"Integer multiplications may take several instructions each. Step "
            "an index by addition, or use factors that fit 16 bits.",
            3};
  return {"", 1};
}

static Value getPointer(Operation *op) {
  return llvm::TypeSwitch<Operation *, Value>(op)
      .Case<PtrLoadOp, PtrStoreOp, PtrAtomicOp>(
          [](auto access) { return access.getPointer(); })
      .Default(Value());
}

static bool accesses(Operation *op, std::initializer_list<Space> spaces) {
  Value pointer = getPointer(op);
  return pointer && llvm::is_contained(spaces, getSpace(pointer));
}

static bool isIndexed(Value pointer) {
  for (auto deref = pointer.getDefiningOp<DerefOp>(); deref;
       deref = deref->getOperand(0).getDefiningOp<DerefOp>())
    if (deref.getIndex())
      return true;
  return false;
}

static bool isFetch(Operation *op) {
  return isa<TexOp, ImageLoadOp>(op) ||
         (isa<PtrLoadOp>(op) && accesses(op, {Space::Storage, Space::Global}));
}

/// `earlier` is a fetch that an operand of `op` is computed from, or null.
static Vote voteOnFetching(Operation *op, Operation *earlier) {
  if (accesses(op, {Space::Function, Space::Private}))
    return {"An array is kept in private memory. Index it by constants, make "
            "it smaller, or move it to workgroup memory.",
            20};
  if (isa<PtrAtomicOp, ImageAtomicOp>(op))
    return {"An atomic goes to memory for each lane. Combine values in the "
            "subgroup first.",
            20};
  if (isFetch(op) && earlier)
    return {"A dependent fetch: its address needs the result of " +
                ir3::describeLine(earlier->getLoc(), op->getLoc()) +
                ", so the two cannot overlap. Fetch both by known addresses, "
                "or merge the data.",
            20};
  if (isa<TexOp, ImageLoadOp>(op))
    return {"Texture reads. Take fewer: pack channels into one image, or let "
            "filtering or textureGather combine neighbours.",
            8};
  if (accesses(op, {Space::Workgroup}))
    return {"Workgroup memory. Keep what one invocation reuses in variables, "
            "and move whole vectors.",
            2};
  if (accesses(op, {Space::Uniform, Space::PushConstant, Space::Constant}) &&
      isIndexed(getPointer(op)))
    return {
        "A uniform array is indexed by a computed value, which takes a load. "
        "Constant indices, as in an unrolled loop, may need none.",
        8};
  if (isa<PtrLoadOp>(op))
    return {"Loads from a buffer. Read neighbouring values as one vector, and "
            "well before they are used.",
            isFetch(op) ? 8U : 1U};
  if (isa<PtrStoreOp, ImageStoreOp>(op))
    return {"Stores. Write neighbouring values as one vector.", 2};
  if (isa<LoadInputOp, StoreOutputOp>(op))
    return {"Inputs and outputs. Pass fewer, or make them mediump.", 1};
  return {};
}

static std::string adviseOnDivergence(Operation *op,
                                      const Divergence &divergence) {
  for (auto loop = op->getParentOfType<LoopOp>(); loop;
       loop = loop->getParentOfType<LoopOp>())
    if (divergence.hasDivergentJump(loop) &&
        !Jumps(loop.getBody()).continues.empty())
      return "It is in the divergent loop at " +
             ir3::describeLine(loop.getLoc(), op->getLoc()) +
             ", which runs until its last lane is done. Give neighbouring "
             "invocations the same count.";
  return "";
}

void ir3::adviseOnOptimizedNIR(ModuleOp module, report::Report &report) {
  Divergence divergence(module);
  std::map<SourceLine, std::pair<Ballot, Ballot>> ballots;
  DenseMap<Value, Operation *> fetchOf;
  report.loopLines.emplace();
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    SourceLine where = getSourceLine(op->getLoc());
    if (isa<LoopOp, ContinueOp>(op))
      report.loopLines->insert(where);

    Operation *earlier = nullptr;
    for (Value operand : op->getOperands())
      earlier = earlier ? earlier : fetchOf.lookup(operand);
    if (isFetch(op) || earlier)
      for (Value result : op->getResults())
        fetchOf[result] = isFetch(op) ? op : earlier;

    auto &[computing, fetching] = ballots[where];
    computing.add(voteOnComputing(op));
    fetching.add(voteOnFetching(op, earlier));
    auto [entry, isNew] = report.advice.try_emplace(where);
    report::Advice &advice = entry->second;
    advice.hasPrivateVariable |=
        accesses(op, {Space::Function, Space::Private});
    if (advice.divergence.empty() &&
        isa<AluOp, TexOp, PtrLoadOp, PtrStoreOp>(op))
      advice.divergence = adviseOnDivergence(op, divergence);
  });
  for (const auto &[where, ballot] : ballots) {
    report.advice[where].computing = ballot.first.getWinner();
    report.advice[where].fetching = ballot.second.getWinner();
  }
}

void ir3::adviseOnLoweredNIR(ModuleOp module, report::Report &report) {
  auto isHalf = [](Value value) { return getElementTypeOrSelf(value).isF16(); };
  bool hasHalves = false;
  std::set<SourceLine> widening;
  module.walk([&](AluOp op) {
    if (isa<F2FOp>(op.getOperation()))
      return;
    hasHalves |= isHalf(op->getResult(0));
    for (Value operand : op->getOperands())
      if (auto cast = operand.getDefiningOp<F2FOp>();
          cast && !isHalf(operand) && isHalf(cast->getOperand(0)))
        widening.insert(getSourceLine(op->getLoc()));
  });
  if (hasHalves)
    for (const SourceLine &where : widening)
      report.advice[where].precision =
          "It computes at 32 bits among halves, which adds conversions and "
          "halves the rate. Make every operand mediump or float16_t.";
}
