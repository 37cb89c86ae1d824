//===- Pack.cpp - Form the final tuples and clauses -----------------------===//
//
// Runs the search for tuples once more, on registers, and writes what it finds
// into the IR. The search keeps close to the order that it is given, which
// after bifrost-schedule is that of good tuples already.
//
//===----------------------------------------------------------------------===//

#include "CodeGen/ListScheduler.h"
#include "Dependences.h"
#include "Dialect/Bifrost/Analysis/Machine.h"
#include "Dialect/Bifrost/IR/Builder.h"
#include "Dialect/Bifrost/Scheduling/Passes.h"
#include "Dialect/Bifrost/Utils/ShaderPass.h"
#include "Search.h"

using namespace mlir;
using namespace ir3::codegen;

namespace ir3::bifrost {

#define GEN_PASS_DEF_PACKPASS
#include "Dialect/Bifrost/Scheduling/Passes.h.inc"

namespace {
/// Adds the markers and the passthroughs, as the ops come into their order.
class ClauseWriter {
public:
  ClauseWriter(const Problem &problem, Block &block)
      : problem(problem), builder(&block.back()),
        tupleName(*RegisteredOperationName::lookup(TypeID::get<TupleOp>(),
                                                   builder.getContext())) {}

  void startTuple(const Step &step);
  void add(Operation *op, Unit unit);

private:
  void relay(InstOp reader);

  const Problem &problem;
  OpBuilder builder;
  OperationName tupleName;
  ClauseOp clause;
  /// The results of each unit, in this tuple and in the one before.
  std::array<Value, 2> current, previous;
};
} // namespace

void ClauseWriter::startTuple(const Step &step) {
  uint32_t rank = std::min(
      {step.ranks[0], step.ranks[1], step.relayed == none ? none : step.front});
  Location loc =
      rank == none ? clause.getLoc() : problem.items[rank].op->getLoc();
  previous = std::exchange(current, {});
  if (step.startsClause) {
    clause = ClauseOp::create(builder, loc, Header());
    previous = {};
  }
  for (uint32_t own : step.ranks)
    if (own != none && problem.items[own].flush)
      clause.header().flush = *problem.items[own].flush;
  builder.insert(Operation::create(loc, tupleName, {}, {}, NamedAttrList(),
                                   nullptr, {}, 0));
  if (step.relayed != none)
    relay(cast<InstOp>(problem.items[rank].op));
}

void ClauseWriter::relay(InstOp reader) {
  Value copy = Builder(builder, reader.getLoc())
                   .mov(reader.getSource(0), Register::passthrough());
  auto mov = copy.getDefiningOp<InstOp>();
  mov.desc().unit = Unit::FMA;
  add(mov, Unit::FMA);
  reader->setOperand(0, copy);
}

void ClauseWriter::add(Operation *op, Unit unit) {
  auto inst = dyn_cast<InstOp>(op);
  auto branch = dyn_cast<BranchOp>(op);
  if (!inst && !branch)
    return;
  InstDesc &desc = inst ? inst.desc() : branch.desc();
  for (auto [source, way] : llvm::zip(
           inst ? inst.getSources() : branch.getSources(), desc.passthroughs))
    way = source == current[0]    ? Passthrough::Stage
          : source == previous[0] ? Passthrough::PreviousFMA
          : source == previous[1] ? Passthrough::PreviousADD
                                  : Passthrough::None;
  if (!inst || inst.isMessage() || !op->getNumResults())
    return;
  if (inst.isPair())
    current = {op->getResult(0), op->getResult(1)};
  else
    current[unsigned(unit)] = op->getResult(0);
}

static bool readsPassthrough(OpOperand &use) {
  unsigned index = use.getOperandNumber();
  auto inst = dyn_cast<InstOp>(use.getOwner());
  auto branch = dyn_cast<BranchOp>(use.getOwner());
  return (inst || branch) && index < maxSources &&
         (inst ? inst.desc() : branch.desc()).passthroughs[index] !=
             Passthrough::None;
}

static void dropNeedlessWrites(const Problem &problem) {
  for (const Item &item : problem.items)
    if (item.results[0] != none)
      for (Value result : item.op->getResults())
        if (llvm::all_of(result.getUses(), readsPassthrough))
          setRegister(result, Register::passthrough());
}

/// The lanes that do not take a branch need a clause to end in.
static void addLastClause(Region &entryPoint) {
  for (Block &block : llvm::reverse(entryPoint)) {
    if (isa<BranchOp>(block.back())) {
      Operation *exit = &entryPoint.back().back();
      OpBuilder builder(exit);
      ClauseOp::create(builder, exit->getLoc(), Header());
      TupleOp::create(builder, exit->getLoc());
      return;
    }
    if (!block.getOps<ClauseOp>().empty())
      return;
  }
}

static LogicalResult pack(Region &entryPoint, const Target &target) {
  FlatRegion region(entryPoint, BifrostMachine(entryPoint.getContext()));
  std::vector<DependenceGraph> graphs =
      buildDependenceGraphs(region, /*countsPressure=*/false);
  // By the level of optimization.
  static constexpr Effort efforts[] = {
      {.width = 1, .window = 4, .candidates = 2},
      {.width = 1, .window = 16, .candidates = 4},
      {.width = 2, .window = 16, .candidates = 4},
      {.width = 12, .window = 32, .candidates = 8}};
  const Effort &effort = efforts[target.options.optLevel];
  Problem problem(region, target.gpu);
  for (auto [block, graph] : llvm::zip(region.blocks, graphs)) {
    if (failed(problem.load(block, graph, getPresentOrder(graph))))
      return failure();
    ClauseWriter writer(problem, *block.block);
    applySteps(
        problem, *block.block, findTuples(problem, effort),
        [&](const Step &step) { writer.startTuple(step); },
        [&](Operation *op, Unit unit) { writer.add(op, unit); });
    dropNeedlessWrites(problem);
  }
  addLastClause(entryPoint);
  return success();
}

namespace {
struct Pack : ShaderPass<impl::PackPassBase<Pack>, Phase::Linear> {
  LogicalResult runOnShader(ShaderOp shader, const Target &target) override {
    for (Region *region : shader.getEntryPoints())
      if (failed(pack(*region, target)))
        return failure();
    shader.getProperties().phase = Phase::Packed;
    return success();
  }
};
} // namespace

} // namespace ir3::bifrost
