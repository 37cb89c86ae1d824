//===- ParallelCopy.cpp - Pass block arguments as moves -------------------===//

#include "ParallelCopy.h"

using namespace ir3;
using mlir::OpOperand;
using mlir::Value;

static bool overlap(Register a, Register b) {
  return a.firstUnit() < b.firstUnit() + b.width() &&
         b.firstUnit() < a.firstUnit() + a.width();
}

mlir::LogicalResult ir3::lowerParallelCopy(
    GotoOp edge, RegFile file, Builder &b,
    llvm::function_ref<std::optional<Register>(Register)> takeSpare) {
  auto to = [&](OpOperand *move) {
    return getRegister(edge.getTarget()->getArgument(move->getOperandNumber()));
  };
  auto from = [](OpOperand *move) { return getRegister(move->get()); };

  llvm::SmallVector<OpOperand *> pending;
  for (OpOperand &operand : edge->getOpOperands())
    if (to(&operand).file == file && !operand.get().getDefiningOp<UndefOp>())
      pending.push_back(&operand);
  auto redirect = [&](Value old, Value moved) {
    for (OpOperand *move : pending)
      if (move->get() == old)
        move->set(moved);
  };

  while (true) {
    llvm::erase_if(pending,
                   [&](OpOperand *move) { return from(move) == to(move); });
    if (pending.empty())
      return mlir::success();

    auto findReader = [&](OpOperand *move) {
      return llvm::find_if(pending, [&](OpOperand *other) {
        return from(other).isAllocated() && overlap(from(other), to(move));
      });
    };
    auto *free = llvm::find_if(pending, [&](OpOperand *move) {
      return findReader(move) == pending.end();
    });
    if (free != pending.end()) {
      (*free)->set(b.mov((*free)->get(), to(*free)));
      continue;
    }

    // Every destination is still to be read, so there is a cycle.
    OpOperand *move = pending.front();
    bool oneSize = llvm::all_of(pending, [&](OpOperand *other) {
      return to(other).half == to(move).half;
    });
    Value displaced = (*findReader(move))->get();
    if (!oneSize || file == RegFile::Shared) {
      std::optional<Register> spare = takeSpare(getRegister(displaced));
      if (!spare)
        return mlir::failure();
      redirect(displaced, b.mov(displaced, *spare));
      continue;
    }
    InstDesc desc;
    desc.fields.srcType = desc.fields.type =
        to(move).half ? adreno::Type::U16 : adreno::Type::U32;
    InstOp swap = b.create(adreno::Opcode::Swz, {to(move), from(move)},
                           {move->get(), displaced}, desc);
    move->set(swap->getResult(0));
    redirect(displaced, swap->getResult(1));
  }
}
