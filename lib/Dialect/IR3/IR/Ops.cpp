//===- Ops.cpp - What passes ask of ir3 ops -------------------------------===//

#include "Dialect/IR3/IR/Ops.h"

using namespace mlir;
using namespace ir3;
using adreno::Opcode;

void ir3::setRegister(Value value, Register reg) {
  value.setType(
      static_cast<IR3Dialect &>(value.getType().getDialect()).getType(reg));
}

void InstOp::setSource(unsigned slot, const Source &source) {
  SourceShape &shape = desc().sources[slot];
  getOperation()->setOperands(desc().firstOperand(slot), shape.size,
                              source.values());
  shape = {uint8_t(source.values().size()), source.modifiers};
}

MutableArrayRef<OpOperand> InstOp::getTiedOperands() {
  if (getInfo().dstTiedToData)
    return getSourceOperands(*getInfo().slotOf(adreno::Role::Data));
  if (!desc().numTied)
    return {};
  return getOperation()->getOpOperands().slice(
      desc().firstOperand(adreno::maxSrcs), desc().numTied);
}

bool InstOp::isCopy() {
  return getOpcode() == Opcode::Mov && fields().type == fields().srcType &&
         !fields().sat && !fields().repeat && !desc().numTied &&
         getNumResults() == 1 && !desc().isRelative();
}

bool ir3::usesCell(Operation *op) {
  return llvm::any_of(op->getOperands(), [](Value operand) {
    return operand.getDefiningOp<CellOp>();
  });
}

bool ir3::isRemovable(Operation *op) {
  auto inst = dyn_cast<InstOp>(op);
  if (!inst)
    return isFree(op) || isa<InputOp, CellOp>(op);
  const adreno::OpcodeInfo &info = inst.getInfo();
  return op->getNumResults() && !info.hasSideEffects && !info.writes;
}

/// A move from a general register to a shared one takes the first active lane.
static bool readsFirstLane(InstOp inst) {
  return getRegister(inst->getResult(0)).isShared() &&
         llvm::any_of(inst->getOperands(), [](Value operand) {
           return getRegister(operand).isGeneral() && !isFree(operand);
         });
}

bool ir3::isMovable(Operation *op) {
  auto inst = dyn_cast<InstOp>(op);
  if (!inst)
    return isFree(op);
  const adreno::OpcodeInfo &info = inst.getInfo();
  unsigned constant = adreno::UniformMemory | adreno::VaryingMemory;
  return isRemovable(op) && !info.convergent && !info.needsHelpers &&
         (!(info.reads & ~constant) || inst.desc().reorderable) &&
         !readsFirstLane(inst) && !usesCell(op);
}

void InstOp::getEffects(
    SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  // Once a result has its register, moving or merging it could overwrite
  // another.
  bool allocated = getNumResults() && getRegister(getResult(0)).isAllocated() &&
                   !getRegister(getResult(0)).isAddress();
  if (!allocated && isMovable(*this))
    return;
  effects.emplace_back(MemoryEffects::Read::get());
  if (allocated || !isRemovable(*this) || getInfo().convergent)
    effects.emplace_back(MemoryEffects::Write::get());
}

MutableOperandRange ir3::getSuccessorArguments(Operation *terminator,
                                               unsigned index) {
  if (auto branch = dyn_cast<BranchOp>(terminator))
    return index ? branch.getElseArgumentsMutable()
                 : branch.getThenArgumentsMutable();
  return MutableOperandRange(terminator);
}

void ExitOp::build(OpBuilder &, OperationState &state) {
  state.getOrAddProperties<Properties>();
}
