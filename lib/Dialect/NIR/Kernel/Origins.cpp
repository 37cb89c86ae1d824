//===- Origins.cpp - Where a pointer may come from ------------------------===//
//
// An origin goes from none to one to mixed, so each pointer is visited twice at
// most.
//
//===----------------------------------------------------------------------===//

#include "Origins.h"

#include "Dialect/NIR/IR/RequireFunctions.h"

using namespace mlir;
using namespace nir;

Value nir::getReceiver(OpOperand &use) {
  Operation *op = use.getOwner();
  unsigned index = use.getOperandNumber();
  switch (getOpcode(op)) {
  case Opcode::Deref:
  case Opcode::Select:
    return op->getResult(0);
  case Opcode::Yield:
    return op->getParentOp()->getResult(index);
  case Opcode::Break:
    return cast<BreakOp>(op).getLoop().getResult(index);
  case Opcode::Continue:
    return cast<ContinueOp>(op).getLoop().getBody()->getArgument(index);
  case Opcode::Loop:
    return cast<LoopOp>(op).getBody()->getArgument(index);
  default:
    return {};
  }
}

bool nir::isAccessed(OpOperand &use) {
  return isa<PtrLoadOp, PtrStoreOp, PtrAtomicOp>(use.getOwner()) &&
         use.getOperandNumber() == 0;
}

Origins nir::findOrigins(Block &body, Space space,
                         function_ref<unsigned(Value)> classify) {
  Type type = PointerType::get(body.getParentOp()->getContext(), space);
  Origins origins;
  SmallVector<Value> changed;
  auto add = [&](ValueRange values, bool areSources) {
    for (Value value : values) {
      if (value.getType() != type)
        continue;
      unsigned origin = origins[value] =
          areSources ? classify(value) : noOrigin;
      if (origin != noOrigin)
        changed.push_back(value);
    }
  };
  add(body.getArguments(), /*areSources=*/true);
  body.walk<WalkOrder::PreOrder>([&](Operation *op) {
    add(op->getResults(), !isa<DerefOp, SelectOp, IfOp, LoopOp, UndefOp>(op));
    for (Region &region : op->getRegions())
      for (Block &block : region)
        add(block.getArguments(), !isa<LoopOp>(op));
  });

  while (!changed.empty()) {
    Value value = changed.pop_back_val();
    unsigned origin = origins[value];
    for (OpOperand &use : value.getUses()) {
      Value receiver = getReceiver(use);
      if (!receiver)
        continue;
      unsigned &known = origins[receiver];
      if (known == origin || known == mixedOrigin)
        continue;
      known = known == noOrigin ? origin : mixedOrigin;
      changed.push_back(receiver);
    }
  }
  return origins;
}

LogicalResult nir::forEachFunction(ModuleOp module,
                                   function_ref<LogicalResult(Block &)> work) {
  if (failed(requireFunctions(module)))
    return failure();
  for (auto function : module.getOps<func::FuncOp>()) {
    if (function.isExternal())
      continue;
    if (!function.getBody().hasOneBlock())
      return function.emitOpError("must have one block; run nir-structurize");
    if (failed(work(function.front())))
      return failure();
  }
  return success();
}
