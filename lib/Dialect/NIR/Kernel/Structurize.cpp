//===- Structurize.cpp - From a graph of blocks to ifs and loops ----------===//
//
// Each block gets its place from the tree of dominators, as in Ramsey, "Beyond
// Relooper" (2022):
//
//  - An *exit*, which lies outside a loop that its dominator is in, follows
//    that loop.
//  - A *join*, which has several ways in, follows its dominator's branch.
//  - Any other block goes where the jump to it was.
//
// So lanes meet again at the first block that they have in common.
//
// nir cannot jump forward to a label. A jump sets its target's flag instead,
// and its lanes fall out of the regions around them. We know which targets are
// pending at each point, so a block tests its flag only if lanes that are bound
// elsewhere come by too. Here `a && b` guards X, and Y is the `else`:
//
//   if a { if b { X } else { toY = true } } else { toY = true }
//   if toY { Y }
//
// Flags, arguments of blocks and values that outlive their region are
// variables at first. Each is declared as far in as it can be, so that no loop
// carries it for nothing.
//
// Ensures: each function has one block, and each loop one `nir.continue`.
// Cost:    linear, times the depth of nesting.
//
//===----------------------------------------------------------------------===//

#include "BlockGraph.h"

#include "Dialect/NIR/IR/Builder.h"
#include "Dialect/NIR/IR/RequireFunctions.h"
#include "Dialect/NIR/Kernel/Passes.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace nir {
#define GEN_PASS_DEF_STRUCTURIZEPASS
#include "Dialect/NIR/Kernel/Passes.h.inc"
} // namespace nir

using namespace mlir;
using namespace nir;

static Value createVariable(nir::Builder &b, Type type) {
  return VariableOp::create(b, b.getType<PointerType>(Space::Function),
                            getByteSize(type),
                            getByteSize(getElementType(type)));
}

namespace {

/// Where lanes are bound. Null is the end of the function.
using Targets = llvm::SmallSetVector<Block *, 4>;
/// Blocks that are yet to be emitted at one level. The last comes first.
using Agenda = SmallVector<Block *>;

class Structurizer {
public:
  Structurizer(func::FuncOp function, const BlockGraph &graph);

  /// Fails if regions would be nested too deeply.
  LogicalResult run();

private:
  struct Place {
    /// The blocks that follow this one's branch, and those that follow its
    /// loop, in order.
    SmallVector<Block *, 2> joins, exits;
    /// Only a join, an exit or a header has one.
    Value flag;
    SmallVector<Value, 2> arguments;
  };

  void declareArguments(Block *block, TypeRange types);
  void declareFlag(Block *block);
  void putOnAgenda(ArrayRef<Block *> blocks, Agenda &agenda);
  void passValues(Block *target, ValueRange values);
  Value test(Block *target) {
    return PtrLoadOp::create(b, b.getI1Type(), places[target].flag);
  }

  // These return the targets of the lanes that come out of what they emit.
  Targets emitSequence(Block *first);
  Targets emitLoop(Block *header);
  Targets emitBlock(Block *block, Agenda &agenda);
  Targets emitBranch(GotoIfOp branch, Agenda &agenda);
  /// Leaves the target to `agenda` if it belongs here.
  Targets emitJump(Operation *jump, unsigned successor, Agenda &agenda);
  void emitBreak(Block *target);

  func::FuncOp function;
  const BlockGraph &graph;
  nir::Builder b;
  DenseMap<Block *, Place> places;

  /// The loop that is being emitted, and the targets of its breaks.
  Block *loop = nullptr;
  Targets breaks;
  unsigned depth = 0;
  bool isTooDeep = false;
};

} // namespace

Structurizer::Structurizer(func::FuncOp function, const BlockGraph &graph)
    : function(function), graph(graph), b(function) {
  // No entry is added later, so references into the map stay good.
  places.try_emplace(nullptr);
  for (Block *block : graph.blocks)
    places.try_emplace(block);

  for (Block *block : llvm::drop_begin(graph.blocks)) {
    Block *dominator = graph[block].dominator, *left = nullptr;
    for (Block *around = graph[dominator].loop; !graph.contains(around, block);
         around = graph[around].outer)
      left = around;
    if (left)
      places[left].exits.push_back(block);
    else if (graph[block].waysIn > 1)
      places[dominator].joins.push_back(block);
  }
}

void Structurizer::declareArguments(Block *block, TypeRange types) {
  for (Type type : types)
    places[block].arguments.push_back(createVariable(b, type));
}

void Structurizer::declareFlag(Block *block) {
  places[block].flag = createVariable(b, b.getI1Type());
  PtrStoreOp::create(b, places[block].flag, b.boolean(false));
}

void Structurizer::putOnAgenda(ArrayRef<Block *> blocks, Agenda &agenda) {
  for (Block *block : llvm::reverse(blocks)) {
    declareArguments(block, block->getArgumentTypes());
    declareFlag(block);
    agenda.push_back(block);
  }
}

void Structurizer::passValues(Block *target, ValueRange values) {
  for (auto [variable, value] :
       llvm::zip_equal(places[target].arguments, values))
    PtrStoreOp::create(b, variable, value);
}

void Structurizer::emitBreak(Block *target) {
  breaks.insert(target);
  BreakOp::create(b);
}

Targets Structurizer::emitJump(Operation *jump, unsigned successor,
                               Agenda &agenda) {
  Block *target = jump->getSuccessor(successor);
  OperandRange values = getEdgeValues(jump, successor);
  Targets pending;
  if (target == loop) {
    passValues(target, values);
  } else if (Value flag = places[target].flag) {
    passValues(target, values);
    PtrStoreOp::create(b, flag, b.boolean(true));
    if (!graph.contains(loop, target)) {
      emitBreak(target);
      return pending;
    }
  } else if (graph.isHeader(target)) {
    declareArguments(target, target->getArgumentTypes());
    passValues(target, values);
    agenda.push_back(target);
  } else {
    for (auto [argument, value] : llvm::zip(target->getArguments(), values))
      argument.replaceAllUsesWith(value);
    agenda.push_back(target);
  }
  pending.insert(target);
  return pending;
}

Targets Structurizer::emitBranch(GotoIfOp branch, Agenda &agenda) {
  auto leaves = [&](unsigned side) {
    return !graph.contains(loop, branch->getSuccessor(side));
  };
  auto op = IfOp::create(b, TypeRange(), branch.getCondition());
  Targets pending;
  for (unsigned side : {0, 1}) {
    b.setInsertionPointToEnd(&op->getRegion(side).front());
    // Beside a break, the other side goes after the `if`.
    if (!leaves(1 - side)) {
      Agenda next;
      Targets targets = emitJump(branch, side, next);
      pending.set_union(next.empty() ? targets : emitSequence(next.front()));
    }
    if (!leaves(side))
      YieldOp::create(b, branch.getLoc());
  }
  b.setInsertionPointAfter(op);
  if (leaves(0) || leaves(1))
    return emitJump(branch, /*successor=*/leaves(0), agenda);
  return pending;
}

Targets Structurizer::emitBlock(Block *block, Agenda &agenda) {
  Operation *last = block->getTerminator();
  b.setLoc(last->getLoc());
  for (auto [variable, argument] :
       llvm::zip(places[block].arguments, block->getArguments()))
    argument.replaceAllUsesWith(
        PtrLoadOp::create(b, argument.getLoc(), argument.getType(), variable));
  b.getInsertionBlock()->getOperations().splice(
      b.getInsertionPoint(), block->getOperations(), block->begin(),
      last->getIterator());

  putOnAgenda(places[block].joins, agenda);
  if (auto branch = dyn_cast<GotoIfOp>(last))
    return emitBranch(branch, agenda);
  if (isa<GotoOp>(last))
    return emitJump(last, 0, agenda);
  passValues(nullptr, last->getOperands());
  Targets pending;
  pending.insert(nullptr);
  return pending;
}

Targets Structurizer::emitLoop(Block *header) {
  Operation *last = header->getTerminator();
  auto branch = dyn_cast<GotoIfOp>(last);
  auto op =
      LoopOp::create(b, last->getLoc(), TypeRange(), ValueRange(),
                     branch ? branch.getHint() : cast<GotoOp>(last).getHint());
  Block *outer = std::exchange(loop, header);
  Targets outerBreaks = std::exchange(breaks, {});
  b.setInsertionPointToEnd(op.getBody());
  // From here on, the flag is for lanes that repeat this loop from an inner
  // one.
  declareFlag(header);
  emitSequence(header);
  ContinueOp::create(b);
  b.setInsertionPointAfter(op);
  loop = outer;

  // Some lanes may have to leave the outer loop as well.
  Targets pending;
  for (Block *target : std::exchange(breaks, std::move(outerBreaks))) {
    if (graph.contains(loop, target))
      pending.insert(target);
    else
      b.ifThen(test(target), [&] { emitBreak(target); });
  }
  return pending;
}

Targets Structurizer::emitSequence(Block *first) {
  Targets pending;
  isTooDeep |= depth > maxNesting;
  ++depth;
  for (Agenda agenda = {first}; !agenda.empty() && !isTooDeep;) {
    Block *block = agenda.pop_back_val();
    pending.remove(block);
    if (!pending.empty()) {
      b.ifThen(test(block), [&] { pending.set_union(emitSequence(block)); });
    } else if (graph.isHeader(block) && block != loop) {
      putOnAgenda(places[block].exits, agenda);
      pending = emitLoop(block);
    } else {
      pending = emitBlock(block, agenda);
    }
  }
  --depth;
  return pending;
}

/// Passes each value through a variable to the uses outside its region.
static void repairScopes(Block &body) {
  auto sees = [](OpOperand *use, Block *block) {
    return block->getParent()->isAncestor(use->getOwner()->getParentRegion());
  };
  llvm::MapVector<Value, SmallVector<OpOperand *, 2>> strays;
  body.walk([&](Operation *op) {
    for (OpOperand &use : op->getOpOperands())
      if (!sees(&use, use.get().getParentBlock()))
        strays[use.get()].push_back(&use);
  });

  nir::Builder b(&body.front());
  for (auto &[value, uses] : strays) {
    Operation *definition = value.getDefiningOp();
    b.setLoc(value.getLoc());
    Value variable;
    if (!isa<ConstantOp, UndefOp>(definition)) {
      Block *common = value.getParentBlock();
      for (OpOperand *use : uses)
        while (!sees(use, common))
          common = common->getParentOp()->getBlock();
      b.setInsertionPointToStart(common);
      variable = createVariable(b, value.getType());
      b.setInsertionPointAfter(definition);
      PtrStoreOp::create(b, variable, value);
    }
    for (OpOperand *use : uses) {
      b.setInsertionPoint(use->getOwner());
      Operation *copy = variable
                            ? PtrLoadOp::create(b, value.getType(), variable)
                            : b.clone(*definition);
      use->set(copy->getResult(0));
    }
  }
}

LogicalResult Structurizer::run() {
  Block *entry = graph.blocks.front();
  Block *body = b.createBlock(entry);
  for (BlockArgument argument : entry->getArguments())
    argument.replaceAllUsesWith(
        body->addArgument(argument.getType(), argument.getLoc()));
  declareArguments(nullptr, function.getResultTypes());
  emitSequence(entry);
  if (isTooDeep)
    return failure();

  SmallVector<Value> results;
  for (auto [type, variable] :
       llvm::zip(function.getResultTypes(), places[nullptr].arguments))
    results.push_back(PtrLoadOp::create(b, type, variable));
  func::ReturnOp::create(b, results);
  for (Block *block : graph.blocks)
    block->dropAllReferences();
  for (Block *block : graph.blocks)
    block->erase();

  repairScopes(*body);
  promoteVariables(*body);
  return success();
}

/// Whatever crosses blocks may have to pass through a variable.
static LogicalResult checkGraph(func::FuncOp function) {
  auto isStorable = [](Type type) {
    return isData(type) || isa<PointerType, HandleType>(type);
  };
  for (Block &block : function) {
    if (!isa<GotoOp, GotoIfOp, func::ReturnOp>(block.back()))
      return block.back().emitOpError("ends a block, which only 'nir.goto', "
                                      "'nir.goto_if' and 'return' may");
    for (Operation &op : block)
      if (!llvm::all_of(op.getResultTypes(), isStorable) ||
          !llvm::all_of(op.getOperandTypes(), isStorable))
        return op.emitOpError("has a type that is not nir's");
  }
  return success(llvm::all_of(function.getResultTypes(), isStorable) ||
                 succeeded(function.emitOpError("must give types of nir")));
}

static LogicalResult structurize(func::FuncOp function) {
  if (function.isExternal())
    return success();
  if (function.getBody().hasOneBlock()) {
    promoteVariables(function.front());
    return success();
  }
  if (failed(checkGraph(function)))
    return failure();
  std::optional<BlockGraph> graph = BlockGraph::build(function.getBody());
  if (graph && succeeded(Structurizer(function, *graph).run()))
    return success();
  return ir3::emitRefusal(function.getLoc())
         << "unsupported nesting of control flow: over " << maxNesting
         << " levels";
}

namespace {

struct StructurizePass : nir::impl::StructurizePassBase<StructurizePass> {
  void runOnOperation() override {
    if (failed(requireFunctions(getOperation())))
      return signalPassFailure();
    for (auto function : getOperation().getOps<func::FuncOp>())
      if (failed(structurize(function)))
        return signalPassFailure();
  }
};

} // namespace
