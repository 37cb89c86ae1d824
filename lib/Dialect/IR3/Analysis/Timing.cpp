//===- Timing.cpp - When an instruction's results arrive ------------------===//

#include "Dialect/IR3/Analysis/Timing.h"

#include "ISA/Stats.h"

using namespace mlir;
using namespace ir3;
using adreno::Opcode;
using adreno::Operand;
using adreno::Timing;

ValueRange ir3::getWritten(InstOp inst) {
  if (inst->getNumResults() || !inst.desc().numTied)
    return inst->getResults();
  return inst->getOperands().slice(inst.desc().firstOperand(adreno::maxSrcs),
                                   inst.desc().numTied);
}

Pipe ir3::getPipe(InstOp inst, const adreno::GPU &gpu) {
  switch (inst.getInfo().timing) {
  case Timing::Flow:
    return Pipe::Flow;
  case Timing::SSProducer:
    return Pipe::Short;
  case Timing::SYProducer:
    return Pipe::Long;
  case Timing::Alu:
    break;
  default:
    return Pipe::Other;
  }

  ValueRange written = getWritten(inst);
  if (written.empty() || !getRegister(written.front()).isShared())
    return Pipe::Vector;
  bool readsLanes =
      inst.getOpcode() == Opcode::Movmsk ||
      llvm::any_of(inst->getOperands(), [](Value operand) {
        Register reg = getRegister(operand);
        return reg.isGeneral() && (reg.isAllocated() || !isFree(operand));
      });
  return gpu.hasScalarAlu && !readsLanes ? Pipe::Scalar : Pipe::Short;
}

unsigned ir3::getFilledSlots(InstOp inst, Pipe pipe) {
  const adreno::Fields &fields = inst.fields();
  switch (inst.getOpcode()) {
  case Opcode::Jump:
  case Opcode::Br:
  case Opcode::Braa:
  case Opcode::Brao:
    return 0;
  case Opcode::Swz:
    return 2;
  default:
    return fields.nops +
           (pipe == Pipe::Flow || pipe == Pipe::Vector ? 1 + fields.repeat : 0);
  }
}

unsigned ir3::getDelay(Register written, InstOp reader, unsigned slot,
                       Register read, const adreno::GPU &gpu) {
  unsigned longest = getLongestDelay(gpu);
  if (reader.getInfo().timing != Timing::Alu || !written.isGeneral())
    return longest;
  // A multiply-add needs its addend only once it has the product.
  bool late = slot == 2 && reader.getOpcode() >= Opcode::MadU16 &&
              reader.getOpcode() <= Opcode::MadF32;
  unsigned forwarded = gpu.hasShortDelays ? 2 : 3;
  return (written.half == read.half ? forwarded : longest) -
         (late ? forwarded - 1 : 0);
}

static Operand toOperand(Value value) {
  Register reg = getRegister(value);
  Operation *op = value.getDefiningOp();
  if (auto imm = dyn_cast_if_present<ImmOp>(op))
    return Operand::imm(imm.getBits(), reg.half);
  if (auto constant = dyn_cast_if_present<ConstOp>(op))
    return Operand::constant(constant.getIndex(), reg.half);
  if (reg.isAllocated())
    return Operand::reg(reg.id, reg.half);
  return Operand::reg(reg.isShared()      ? adreno::reg::firstShared
                      : reg.isPredicate() ? adreno::reg::p0
                                          : 0,
                      reg.half);
}

static void makeRelative(Operand &operand, int offset) {
  bool isConst = operand.isConst();
  operand.kind = isConst ? adreno::OperandKind::RelativeConst
                         : adreno::OperandKind::RelativeRegister;
  operand.value += isConst ? 0 : offset;
}

static Operand getSourceOperand(InstOp inst, unsigned slot) {
  Value value = inst.getSource(slot);
  if (!value)
    return inst.getInfo().srcs[slot].role == adreno::Role::Offset &&
                   inst.getInfo().category == 6
               ? Operand::imm(0)
               : Operand();
  Operand operand = toOperand(value);
  Modifiers modifiers = inst.modifiers(slot);
  operand.neg = modifiers.neg;
  operand.abs = modifiers.abs;
  operand.invert = modifiers.invert;
  operand.advance = modifiers.advance;
  if (modifiers.relative)
    makeRelative(operand, inst.desc().offset);
  return operand;
}

adreno::Instruction ir3::toInstruction(InstOp inst) {
  const adreno::OpcodeInfo &info = inst.getInfo();
  adreno::Instruction instruction{inst.getOpcode(), inst.fields()};
  for (unsigned slot = 0; slot < info.numSrcs; ++slot)
    instruction.srcs[slot] = getSourceOperand(inst, slot);

  ValueRange written = getWritten(inst);
  bool halfType = info.category >= 5 && adreno::isHalf(inst.fields().type);
  for (unsigned index = 0; index < info.numDsts; ++index)
    instruction.dsts[index] = written.empty()
                                  ? Operand::reg(adreno::reg::discard, halfType)
                                  : toOperand(written[index]);
  if (inst.desc().relativeDst)
    makeRelative(instruction.dsts[0], inst.desc().offset);
  return instruction;
}

unsigned ir3::getLatency(InstOp inst, Pipe pipe, adreno::Stage stage) {
  if (pipe == Pipe::Long)
    return syLatency(toInstruction(inst), stage);
  if (pipe != Pipe::Short && pipe != Pipe::Scalar)
    return 0;
  // Only the opcode and the destination count.
  adreno::Instruction outline{inst.getOpcode()};
  if (ValueRange written = getWritten(inst); !written.empty())
    outline.dsts[0] = toOperand(written.front());
  return ssLatency(outline);
}
