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
  for (OpOperand &use : op->getOpOperands())
    if (getRegister(use.get()).isShared() && use.get().getDefiningOp<CellOp>())
      return true;
  return false;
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

Phase ir3::getPhaseAround(Operation *op) {
  auto shader = dyn_cast_if_present<ShaderOp>(op->getParentOp());
  return shader ? shader.getPhase() : Phase::Selected;
}

void InstOp::getEffects(
    SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  Register result = getNumResults() ? getRegister(getResult(0)) : Register();
  // Once a result has its register, moving or merging it could overwrite
  // another. An address has its name from the start, but not yet its place.
  bool isPlaced = result.isAddress() ? getPhaseAround(*this) >= Phase::Pinned
                                     : result.isAllocated();
  bool movable = isMovable(*this);
  // A read keeps the others in their block: their files are small, and a shared
  // register changes under the lanes that have left a loop.
  if (movable && !isPlaced && result.isGeneral())
    return;
  effects.emplace_back(MemoryEffects::Read::get());
  if (isPlaced || !isRemovable(*this) || getInfo().convergent)
    effects.emplace_back(MemoryEffects::Write::get());
  else if (!movable && getInfo().reads)
    // A load may be volatile: each gives a new value, but an unused one can go.
    effects.emplace_back(MemoryEffects::Allocate::get(),
                         getOperation()->getResult(0));
}

void ExitOp::build(OpBuilder &, OperationState &state) {
  state.getOrAddProperties<Properties>();
}
