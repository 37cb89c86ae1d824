//===- Utils.cpp - What the optimizations share ---------------------------===//
//
// An op's results are fixed when it is made, so changing them makes a new op
// and moves the regions over.
//
//===----------------------------------------------------------------------===//

#include "Utils.h"
#include "Dialect/NIR/IR/RequireFunctions.h"

#include "Dialect/NIR/Analysis/Induction.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace nir;

LogicalResult nir::forEachBody(ModuleOp module,
                               function_ref<void(Block &)> work) {
  if (failed(requireFunctions(module)))
    return failure();
  for (auto function : module.getOps<func::FuncOp>()) {
    if (function.isExternal())
      continue;
    if (!function.getBody().hasOneBlock())
      return function.emitOpError(
          "must have one block, with 'nir.if' and 'nir.loop' for control flow");
    work(function.getBody().front());
  }
  return success();
}

Operation *nir::changeResults(Operation *op, const llvm::BitVector &dropped,
                              TypeRange added) {
  SmallVector<Type> types;
  for (OpResult result : op->getResults())
    if (!dropped[result.getResultNumber()])
      types.push_back(result.getType());
  llvm::append_range(types, added);

  Operation *twin =
      Operation::create(op->getLoc(), op->getName(), types, op->getOperands(),
                        op->getRawDictionaryAttrs(), op->getPropertiesStorage(),
                        /*successors=*/{}, op->getNumRegions());
  op->getBlock()->getOperations().insert(op->getIterator(), twin);
  for (auto [from, to] : llvm::zip(op->getRegions(), twin->getRegions()))
    to.takeBody(from);
  unsigned index = 0;
  for (OpResult result : op->getResults())
    if (!dropped[result.getResultNumber()])
      result.replaceAllUsesWith(twin->getResult(index++));
  op->erase();
  return twin;
}

Operation *nir::dropUnusedResults(Operation *op) {
  if (!op->getNumResults())
    return op;
  llvm::BitVector dropped(op->getNumResults());
  for (OpResult result : op->getResults())
    dropped[result.getResultNumber()] = result.use_empty();
  if (dropped.none())
    return op;
  for (Operation *exit : getExits(op))
    exit->eraseOperands(dropped);
  return changeResults(op, dropped);
}

SmallVector<Operation *, 4> nir::getExits(Operation *op) {
  if (auto loop = dyn_cast<LoopOp>(op))
    return Jumps(loop.getBody()).breaks;
  SmallVector<Operation *, 4> yields;
  for (Region &region : op->getRegions())
    if (isa<YieldOp>(region.front().back()))
      yields.push_back(&region.front().back());
  return yields;
}

void nir::eraseArguments(LoopOp loop, const llvm::BitVector &dropped) {
  for (Operation *next : Jumps(loop.getBody()).continues)
    next->eraseOperands(dropped);
  loop->eraseOperands(dropped);
  loop.getBody()->eraseArguments(dropped);
}

void nir::moveOps(Operation *first, Block::iterator end, Operation *place) {
  place->getBlock()->getOperations().splice(place->getIterator(),
                                            first->getBlock()->getOperations(),
                                            first->getIterator(), end);
}

static bool isDrawParameter(Operation *op) {
  using enum SystemValue;
  auto value = dyn_cast<SystemValueOp>(op);
  return value && llvm::is_contained(
                      {BaseVertex, BaseInstance, DrawIndex, NumWorkgroups},
                      value.getKind());
}

bool nir::keepsDrawUniform(Operation *op) {
  switch (Opcode opcode = getOpcode(op)) {
  case Opcode::BufferPtr:
  case Opcode::Constant:
  case Opcode::Deref:
  case Opcode::Extract:
  case Opcode::Global:
  case Opcode::Resource:
  case Opcode::Vec:
    return true;
  case Opcode::Load:
    return isReadOnly(cast<LoadOp>(op).getSpace());
  case Opcode::PtrLoad:
    return isReadOnly(getSpace(cast<PtrLoadOp>(op).getPointer()));
  case Opcode::SystemValue:
    return isDrawParameter(op);
  case Opcode::Tex:
    return cast<TexOp>(op).getKind() == TexKind::QuerySize;
  default:
    return isAlu(opcode);
  }
}

DenseSet<Operation *> nir::findDrawUniformOps(Block &body) {
  // Room for a product of two matrices, since growing costs more than filling.
  DenseSet<Operation *> uniform(256);
  forEachOp(body, [&](Operation *op) {
    if (keepsDrawUniform(op) &&
        llvm::all_of(op->getOperands(), [&](Value operand) {
          return uniform.contains(operand.getDefiningOp());
        }))
      uniform.insert(op);
  });
  return uniform;
}

void DrawUniformity::forget(Operation *op) {
  if (ops)
    op->walk([&](Operation *inner) { ops->erase(inner); });
}

static void addInnermostLoops(Block &block, SmallVectorImpl<LoopOp> &loops) {
  for (Operation &op : block) {
    if (!op.getNumRegions() || !isa<IfOp, LoopOp>(op))
      continue;
    size_t before = loops.size();
    for (Region &region : op.getRegions())
      addInnermostLoops(region.front(), loops);
    if (auto loop = dyn_cast<LoopOp>(op);
        loop && loops.size() == before &&
        isa<ContinueOp>(loop.getBody()->back()))
      loops.push_back(loop);
  }
}

SmallVector<LoopOp> nir::findInnermostLoops(Block &body) {
  SmallVector<LoopOp> loops;
  addInnermostLoops(body, loops);
  return loops;
}
