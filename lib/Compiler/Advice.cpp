//===- Advice.cpp - What an author could do about each line ---------------===//
//
// The machine code says which lines cost most, but no longer why: a division
// has become twenty plain instructions. Optimized nir still says so. Each op
// votes for its advice with a rough weight, which decides only between the ops
// of one line and is never shown as a cost.
//
//===----------------------------------------------------------------------===//

#include "Advice.h"
#include "Lanes.h"

#include "Dialect/NIR/Analysis/Induction.h"
#include "Dialect/NIR/IR/Kernel.h"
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
} // namespace

static constexpr StringLiteral
    fusedAdvice = "A multiply-add that must round once is emulated. Let it "
                  "round twice if you can.",
    libraryAdvice = "A function such as sin, exp or pow is a long routine at "
                    "full precision. Use its native_ form, or "
                    "-cl-fast-relaxed-math.",
    uniformAdvice = "This is the same for every invocation. Compute it on the "
                    "host, and pass the result.";

static Vote voteOnComputing(Operation *op, const Costs &costs) {
  if (isa<IDivOp, UDivOp, IRemOp, IModOp, UModOp>(op)) {
    if (getConstantBits(op->getOperand(1)))
      return {"An integer division by a constant takes a wide multiplication. "
              "An unsigned one by a power of two is a shift.",
              8};
    return {"An integer division by a variable is a long sequence. Make the "
            "divisor known when compiling, or keep counters in place of / and "
            "%.",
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
    return {fusedAdvice.str(), 40};
  if (isa<FRcpOp, FRsqOp, FSqrtOp, FExp2Op, FLog2Op, FSinOp, FCosOp, FDivOp,
          FPowOp>(op))
    return {"Roots, powers, sines and float divisions are slow special "
            "functions. Compute them less often, or use a short polynomial.",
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
  if (isa<IMulOp, IMulHighOp, UMulHighOp>(op) && costs.of(op) > 1)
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
                (ir3::getSourceLine(earlier->getLoc()) ==
                         ir3::getSourceLine(op->getLoc())
                     ? "another on this line"
                     : ir3::describeLine(earlier->getLoc(), op->getLoc())) +
                ", so the two cannot overlap. Fetch both by known addresses, "
                "or merge the data.",
            20};
  if (isa<TexOp, ImageLoadOp>(op))
    return {"Texture reads. Take fewer: pack channels into one image, or let "
            "filtering combine neighbours.",
            8};
  if (accesses(op, {Space::Workgroup}))
    return {"Workgroup memory. Keep what one invocation reuses in variables, "
            "and move whole vectors.",
            2};
  if (accesses(op, {Space::Uniform, Space::PushConstant, Space::Constant}) &&
      isIndexed(getPointer(op)))
    return {"A uniform or constant array is indexed by a computed value, which "
            "takes "
            "a load. Constant indices, as in an unrolled loop, may need none.",
            8};
  if (isa<PtrLoadOp>(op))
    return {"Loads from a buffer. Read neighbouring values as one vector, and "
            "well before they are used.",
            isFetch(op) ? 8U : 1U};
  if (isa<PtrStoreOp, ImageStoreOp>(op))
    return {"Stores. Write neighbouring values as one vector.", 2};
  if (isa<LoadInputOp, StoreOutputOp>(op))
    return {"Inputs and outputs. Pass fewer, or pack them.", 1};
  return {};
}

/// Whether the results of `op` are the same for a whole draw or dispatch.
static bool isDrawUniform(Operation *op, const DenseSet<Value> &uniform) {
  return (isa<AluOp, ExtractOp, VecOp, DerefOp, ResourceOp, BufferPtrOp,
              GlobalOp>(op) ||
          op->hasTrait<OpTrait::ConstantLike>() ||
          accesses(op, {Space::Uniform, Space::PushConstant})) &&
         llvm::all_of(op->getOperands(),
                      [&](Value value) { return uniform.contains(value); });
}

static std::string adviseOnDivergence(Operation *op,
                                      const DenseSet<Operation *> &uneven) {
  for (Operation *loop = op; loop; loop = loop->getParentOp())
    if (uneven.contains(loop))
      return "It is in the divergent loop at " +
             ir3::describeLine(loop->getLoc(), op->getLoc()) +
             ", which runs until its last lane is done. Give neighbouring "
             "invocations the same count.";
  return "";
}

void ir3::Advisor::readOptimized(ModuleOp module, const Costs &costs) {
  Lanes lanes(module);
  DenseSet<Operation *> unevenLoops;
  DenseSet<Value> uniform;
  // For each value, the last of `fetches` that it is computed from.
  SmallVector<Operation *> fetches = {nullptr};
  DenseMap<Value, size_t> latestFetch;
  bool hasLibrary = isKernel(module);
  report.loopLines.emplace();
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    SourceLine where = getSourceLine(op->getLoc());
    if (auto loop = dyn_cast<LoopOp>(op)) {
      for (Operation *next : Jumps(loop.getBody()).continues)
        report.loopLines->insert({where, getSourceLine(next->getLoc())});
      if (lanes.findUnevenExit(loop))
        unevenLoops.insert(loop);
    }

    // A fetch that all lanes share is seldom waited for: it is made early.
    size_t latest = 0;
    for (Value operand : op->getOperands())
      latest = std::max(latest, latestFetch.lookup(operand));
    Operation *earlier = fetches[latest];
    if (isFetch(op) && lanes.differ(op->getResult(0))) {
      latest = fetches.size();
      fetches.push_back(op);
    }
    for (Value result : op->getResults())
      latestFetch[result] = latest;

    Line &line = lines[where];
    // What has a call site for its place was inlined from a library.
    Vote computing = hasLibrary && op->getLoc()->findInstanceOf<CallSiteLoc>()
                         ? Vote{libraryAdvice.str(), 2}
                         : voteOnComputing(op, costs);
    if (isDrawUniform(op, uniform)) {
      uniform.insert_range(op->getResults());
      line.uniformWork += computing.weight;
    } else {
      line.computing[computing.advice] += computing.weight;
    }
    Vote fetching = voteOnFetching(op, earlier);
    line.fetching[fetching.advice] += fetching.weight;

    report::Advice &advice = report.advice[where];
    advice.hasPrivateVariable |=
        accesses(op, {Space::Function, Space::Private});
    if (advice.divergence.empty() &&
        isa<AluOp, TexOp, PtrLoadOp, PtrStoreOp>(op))
      advice.divergence = adviseOnDivergence(op, unevenLoops);
  });
}

/// The lines that compute at 32 bits on halves, if others compute at 16.
static std::set<SourceLine> findWidening(ModuleOp module) {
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
        widening.insert(ir3::getSourceLine(op->getLoc()));
  });
  return hasHalves ? widening : std::set<SourceLine>();
}

/// How often the body of `loop` runs, or 0 if constants alone do not decide it.
static unsigned countTrips(LoopOp loop) {
  constexpr unsigned mostTrips = 1 << 16;
  std::optional<TripCount> count = getTripCount(loop, mostTrips);
  // Each copy of the body may keep its exit. Any other may be taken early.
  if (!count || Jumps(loop.getBody()).breaks.size() > ir3::getCopies(loop))
    return 0;
  // What comes before the test runs once more than what follows it.
  Block *body = loop.getBody();
  auto before = std::distance(body->begin(), count->exit.op->getIterator());
  return count->trips +
         (2 * size_t(before) + 2 >= body->getOperations().size());
}

void ir3::Advisor::readLowered(ModuleOp module) {
  for (const SourceLine &where : findWidening(module))
    report.advice[where].precision =
        "It computes at 32 bits among halves, which takes conversions and "
        "twice the registers. Give every operand 16 bits.";

  module.walk<WalkOrder::PreOrder>([&](LoopOp loop) {
    std::set<SourceLine> places;
    for (Operation *next : Jumps(loop.getBody()).continues)
      places.insert(
          {getSourceLine(loop.getLoc()), getSourceLine(next->getLoc())});
    for (const SourceLine &where : places)
      if (where.line)
        report.repeats[where].push_back({countTrips(loop), getCopies(loop)});
  });
  module.walk([&](AluOp op) {
    report::Advice &advice = report.advice[getSourceLine(op->getLoc())];
    advice.hasArithmetic = true;
    advice.hasWideFloats |= !isa<F2FOp>(op.getOperation()) &&
                            getElementTypeOrSelf(op->getResult(0)).isF32();
  });
  // What is still there, the GPU has an instruction for.
  module.walk([&](FFmaFusedOp op) {
    lines[getSourceLine(op.getLoc())].computing.erase(fusedAdvice.str());
  });

  auto getWinner = [](const Ballot &ballot) {
    return ballot.empty() ? Ballot::value_type()
                          : *llvm::max_element(ballot, llvm::less_second());
  };
  for (const auto &[where, line] : lines) {
    report::Advice &advice = report.advice[where];
    auto [computing, weight] = getWinner(line.computing);
    advice.computing = computing;
    advice.fetching = getWinner(line.fetching).first;
    if (line.uniformWork > weight)
      advice.uniform = uniformAdvice;
  }
}
