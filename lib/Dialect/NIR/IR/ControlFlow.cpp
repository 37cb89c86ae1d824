//===- ControlFlow.cpp - Building and verifying ifs and loops -------------===//
//
// Each terminator checks its operands against the op that receives them.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/IR/Ops.h"

using namespace mlir;
using namespace nir;

void IfOp::build(OpBuilder &, OperationState &state, TypeRange types,
                 Value condition, Hint hint) {
  state.addOperands(condition);
  state.addTypes(types);
  state.getOrAddProperties<Properties>().hint = hint;
  state.addRegion()->emplaceBlock();
  state.addRegion()->emplaceBlock();
}

void LoopOp::build(OpBuilder &, OperationState &state, TypeRange types,
                   ValueRange inits, Hint hint) {
  state.addOperands(inits);
  state.addTypes(types);
  state.getOrAddProperties<Properties>().hint = hint;
  Block &body = state.addRegion()->emplaceBlock();
  for (Value init : inits)
    body.addArgument(init.getType(), state.location);
}

LogicalResult IfOp::verifyRegions() {
  for (Block *block : {getThenBlock(), getElseBlock()})
    if (!isa<YieldOp, BreakOp, ContinueOp>(block->back()))
      return emitOpError("branches must end in 'nir.yield', 'nir.break' or "
                         "'nir.continue'");
  return success();
}

LogicalResult LoopOp::verifyRegions() {
  if (!llvm::equal(getBody()->getArgumentTypes(), getInits().getTypes()))
    return emitOpError("body must have one argument for each operand");
  if (!isa<BreakOp, ContinueOp>(getBody()->back()))
    return emitOpError("body must end in 'nir.break' or 'nir.continue'");
  return success();
}

static LogicalResult verifyPasses(Operation *terminator, TypeRange expected,
                                  StringRef receiver) {
  if (llvm::equal(terminator->getOperandTypes(), expected))
    return success();
  return terminator->emitOpError("passes (")
         << terminator->getOperandTypes() << ") but " << receiver << " ("
         << expected << ")";
}

LogicalResult YieldOp::verify() {
  return verifyPasses(*this, (*this)->getParentOp()->getResultTypes(),
                      "the 'nir.if' gives");
}

LogicalResult BreakOp::verify() {
  LoopOp loop = getLoop();
  if (!loop)
    return emitOpError("must be inside a 'nir.loop'");
  return verifyPasses(*this, loop.getResultTypes(), "the loop gives");
}

LogicalResult ContinueOp::verify() {
  LoopOp loop = getLoop();
  if (!loop)
    return emitOpError("must be inside a 'nir.loop'");
  return verifyPasses(*this, loop.getInits().getTypes(), "the loop carries");
}

static LogicalResult verifyEdge(Operation *op, ValueRange values,
                                Block *target) {
  if (llvm::equal(values.getTypes(), target->getArgumentTypes()))
    return success();
  return op->emitOpError("passes (")
         << values.getTypes() << ") but the block takes ("
         << target->getArgumentTypes() << ")";
}

LogicalResult GotoOp::verify() {
  return verifyEdge(*this, getValues(), getTarget());
}

LogicalResult GotoIfOp::verify() {
  return success(
      succeeded(verifyEdge(*this, getTrueValues(), getTrueTarget())) &&
      succeeded(verifyEdge(*this, getFalseValues(), getFalseTarget())));
}

void YieldOp::build(OpBuilder &, OperationState &) {}
void BreakOp::build(OpBuilder &, OperationState &) {}
void ContinueOp::build(OpBuilder &, OperationState &) {}
