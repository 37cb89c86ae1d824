//===- Instructions.cpp - Instructions on uniform values ------------------===//

#include "Instructions.h"

using namespace ir3;
using adreno::Opcode;
using adreno::Role;
using mlir::Operation;
using mlir::Value;

bool ir3::followsOperands(InstOp inst) {
  constexpr unsigned common =
      adreno::GlobalMemory | adreno::TextureMemory | adreno::UniformMemory;
  unsigned reads = inst.getInfo().reads;
  bool isSameInAllLanes =
      reads ? !(reads & ~common)
            : isAlu(inst) || inst.getOpcode() == Opcode::ResinfoB;
  return isSameInAllLanes && !inst.desc().numTied && isMovable(inst);
}

//===----------------------------------------------------------------------===//
// Ports
//===----------------------------------------------------------------------===//

Port ir3::getPort(Value value) {
  if (value.getDefiningOp<ConstOp>())
    return Port::Const;
  if (isFree(value))
    return Port::Immediate;
  return getRegister(value).isShared() ? Port::Shared : Port::Lanes;
}

/// The source of which `use` is the only operand.
static std::optional<unsigned> getSlot(InstOp inst, mlir::OpOperand &use) {
  unsigned first = 0;
  for (auto [slot, shape] : llvm::enumerate(inst.desc().sources)) {
    if (first == use.getOperandNumber() && shape.size == 1)
      return slot;
    first += shape.size;
  }
  return std::nullopt;
}

static bool commutesFactors(InstOp inst) {
  return inst.getInfo().category == 3 && inst.getInfo().commutative &&
         !inst.desc().isRelative();
}

bool ir3::needsMove(mlir::OpOperand &use, const adreno::GPU &gpu,
                    llvm::function_ref<Port(Value)> portOf) {
  Port port = portOf(use.get());
  if (port == Port::Lanes || getRegister(use.get()).isAddress())
    return false;
  auto inst = llvm::dyn_cast<InstOp>(use.getOwner());
  if (!inst)
    return true;
  if (inst.getOpcode() == Opcode::Stc)
    return port != Port::Shared;
  std::optional<unsigned> slot = getSlot(inst, use);
  if (!slot)
    return true;

  const adreno::OpcodeInfo &info = inst.getInfo();
  if (port == Port::Immediate)
    return !adreno::fitsImmediate(inst.getOpcode(), *slot,
                                  getImmediate(use.get()).value_or(0),
                                  getRegister(use.get()).half);
  if (slot == 1u && commutesFactors(inst) &&
      portOf(inst.getSource(0U)) == Port::Lanes)
    slot = 0;
  if (!(port == Port::Const ? info.srcs[*slot].constant
                            : info.srcs[*slot].shared))
    return true;
  if (info.category != 2)
    return false;

  Value other = inst.getSource(1 - *slot);
  Port otherPort = other ? portOf(other) : Port::Immediate;
  // With no other source it would go to the scalar ALU, which has no p0.
  if (!other && gpu.hasScalarAlu && inst->getNumResults() &&
      getRegister(inst->getResult(0)).isPredicate())
    return true;
  return otherPort >= Port::Const;
}

void ir3::swapFirstSources(InstOp inst) {
  Value first = inst->getOperand(0);
  inst->setOperand(0, inst->getOperand(1));
  inst->setOperand(1, first);
  std::swap(inst.desc().sources[0], inst.desc().sources[1]);
}

void ir3::commuteUniformFactor(Operation *op) {
  auto inst = llvm::dyn_cast<InstOp>(op);
  if (inst && commutesFactors(inst) &&
      getPort(inst.getSource(0U)) == Port::Lanes &&
      getPort(inst.getSource(1)) != Port::Lanes)
    swapFirstSources(inst);
}

//===----------------------------------------------------------------------===//
// Fused instructions
//===----------------------------------------------------------------------===//

namespace {
/// fused(a, b, c) = outer(inner(b, a), c)
struct Fusion {
  Opcode fused, inner, outer;
};
} // namespace

static constexpr Fusion fusions[] = {
    {Opcode::MadF32, Opcode::MulF, Opcode::AddF},
    {Opcode::MadF16, Opcode::MulF, Opcode::AddF},
    {Opcode::MadU24, Opcode::MulU24, Opcode::AddU},
    {Opcode::MadS24, Opcode::MulS24, Opcode::AddS},
    {Opcode::MadshM16, Opcode::MullU, Opcode::AddU},
    {Opcode::Shrm, Opcode::ShrB, Opcode::AndB},
    {Opcode::Shlm, Opcode::ShlB, Opcode::AndB},
    {Opcode::Shrg, Opcode::ShrB, Opcode::OrB},
    {Opcode::Shlg, Opcode::ShlB, Opcode::OrB},
    {Opcode::Andg, Opcode::AndB, Opcode::OrB}};

static const Fusion *findFusion(Opcode opcode) {
  const Fusion *found = llvm::find_if(
      fusions, [&](const Fusion &fusion) { return fusion.fused == opcode; });
  return found == std::end(fusions) ? nullptr : found;
}

bool ir3::isFused(InstOp inst) {
  return inst.getInfo().category == 3 && inst->getNumResults() == 1 &&
         inst->getNumOperands() == 3 && findFusion(inst.getOpcode());
}

void ir3::unfuse(InstOp inst) {
  const Fusion &fusion = *findFusion(inst.getOpcode());
  mlir::OpBuilder builder(inst);
  Builder b(builder, inst.getLoc());
  auto source = [&](unsigned slot) {
    return Source(inst.getSource(slot), inst.modifiers(slot));
  };

  Value inner;
  if (fusion.fused == Opcode::MadshM16) {
    std::optional<uint32_t> known = getImmediate(inst.getSource(1));
    Value high = known ? b.imm(*known >> 16)
                       : b.alu(Opcode::ShrB, {source(1), b.imm(16)});
    Value product = b.alu(fusion.inner, {high, source(0)});
    inner = b.alu(Opcode::ShlB, {product, b.imm(16)});
  } else {
    inner = b.alu(fusion.inner, {source(1), source(0)});
  }
  Value result = inst->getResult(0);
  result.replaceAllUsesWith(b.alu(fusion.outer, getRegister(result),
                                  {inner, source(2)}, inst.fields()));
  inst->erase();
}

//===----------------------------------------------------------------------===//
// Copying and erasing
//===----------------------------------------------------------------------===//

Operation *ir3::cloneWith(mlir::OpBuilder &builder, Operation *op,
                          mlir::ValueRange operands) {
  return builder.insert(Operation::create(
      op->getLoc(), op->getName(), op->getResultTypes(), operands,
      op->getRawDictionaryAttrs(), op->getPropertiesStorage(), {}, 0));
}

void ir3::eraseWithSources(Operation *op) {
  for (mlir::OpOperand &operand : op->getOpOperands()) {
    Operation *source = operand.get().getDefiningOp();
    operand.drop();
    if (source && isFree(source) && source->use_empty())
      source->erase();
  }
  op->erase();
}
