//===- Casts.cpp - Conversions between types ------------------------------===//
//
// Conversions between integers and floats go through 32 bits of each. That
// rounds only once, since an integer that an f32 cannot hold is far beyond the
// range of an f16.
//
//===----------------------------------------------------------------------===//

#include "Common.h"

namespace ir3::bifrost {

Round getRounding(const Selector &s, nir::AluOp op, unsigned width) {
  nir::AluFlags flag = getRequiredRounding(op, s.shader, width);
  return flag == nir::AluFlags::Rtz   ? Round::Rtz
         : flag == nir::AluFlags::Rtp ? Round::Rtp
         : flag == nir::AluFlags::Rtn ? Round::Rtn
                                      : Round::None;
}

Value getAsFloat32(Selector &s, Value value) {
  return getWidth(value) == 32
             ? s.get(value)
             : s.alu(Opcode::F16_TO_F32, {s.get(value)}, getFloatMode(s, 16));
}

/// An f32 denormal is zero at 16 bits, so only the narrow mode matters.
static Value narrow(Selector &s, nir::AluOp op, Value low, Value high) {
  return s.alu(Opcode::V2F32_TO_V2F16, {low, high},
               getFloatMode(s, 16).setRound(getRounding(s, op, 16)));
}

LogicalResult defineFromFloat32(Selector &s, nir::AluOp op, Value value) {
  return s.define(op,
                  op.getType().isF32() ? value : narrow(s, op, value, value));
}

static bool isPlainCast(Operation *op) {
  return nir::isScalar(op->getResult(0).getType()) &&
         getWidth(op->getOperand(0)) <= 32 && getWidth(op->getResult(0)) <= 32;
}

static constexpr const char *notPlain =
    "it is not between scalars of up to 32 bits";

static LogicalResult selectExtension(Operation *op, Selector &s) {
  if (!isPlainCast(op))
    return s.refuse(notPlain);
  bool isSigned = llvm::isa<nir::SExtOp>(op);
  unsigned from = getWidth(op->getOperand(0));
  Value x = s.get(op->getOperand(0));
  if (from == 1)
    return s.define(op, isSigned ? x : s.bitAnd(x, s.imm(1)));
  return s.define(op, s.extend(x, from, isSigned));
}

static LogicalResult selectTruncation(nir::TruncOp op, Selector &s) {
  if (!nir::isScalar(op.getType()))
    return s.refuse("it is a vector");
  return s.define(op, s.get(op.getInput()));
}

static LogicalResult selectBitcast(nir::BitcastOp op, Selector &s) {
  return s.define(op, s.getAll(op.getInput()));
}

static LogicalResult selectPack(nir::PackOp op, Selector &s) {
  if (!nir::isScalar(op.getType()))
    return s.refuse("it is a vector");
  return s.define(op, s.pack({s.get(op.getLow()), s.get(op.getHigh())},
                             getWidth(op.getLow())));
}

static LogicalResult selectUnpack(nir::UnpackHighOp op, Selector &s) {
  if (!nir::isScalar(op.getType()))
    return s.refuse("it is a vector");
  return s.define(op, s.unpack(s.getAll(op.getInput()), getWidth(op), 1));
}

static LogicalResult selectToFloat(Operation *operation, Selector &s) {
  if (!isPlainCast(operation))
    return s.refuse(notPlain);
  nir::AluOp op(operation);
  bool isSigned = op.getOpcode() == nir::Opcode::I2F;
  unsigned from = getWidth(op.getOperand(0)), to = getWidth(op.getResult());
  Value x = s.get(op.getOperand(0));
  if (from == 1)
    return s.define(op, s.bitAnd(x, to == 32 ? s.floatImm(1) : s.imm(0x3c00)));
  return defineFromFloat32(
      s, op,
      s.alu(isSigned ? Opcode::S32_TO_F32 : Opcode::U32_TO_F32,
            {s.extend(x, from, isSigned)},
            Modifiers().setRound(getRounding(s, op, to))));
}

static LogicalResult selectToInteger(Operation *op, Selector &s) {
  if (!isPlainCast(op))
    return s.refuse(notPlain);
  return s.define(op, s.alu(llvm::isa<nir::F2IOp>(op) ? Opcode::F32_TO_S32
                                                      : Opcode::F32_TO_U32,
                            {getAsFloat32(s, op->getOperand(0))},
                            Modifiers().setRound(Round::Rtz)));
}

static LogicalResult selectFloatCast(nir::F2FOp op, Selector &s) {
  if (isPlainCast(op))
    return defineFromFloat32(s, nir::AluOp(op), getAsFloat32(s, op.getInput()));
  if (!fitsInRegister(op.getType()) || getWidth(op.getInput()) != 32)
    return s.refuse(notPlain);
  ArrayRef<Value> both = s.getAll(op.getInput());
  return s.define(op, narrow(s, nir::AluOp(op), both[0], both[1]));
}

void populateCastPatterns(SelectionPatterns &patterns) {
  patterns.addFor<nir::SExtOp, nir::ZExtOp>("select-extension",
                                            selectExtension);
  patterns.add("select-truncation", selectTruncation);
  patterns.add("select-bitcast", selectBitcast);
  patterns.add("select-pack", selectPack);
  patterns.add("select-unpack", selectUnpack);
  patterns.addFor<nir::I2FOp, nir::U2FOp>("select-to-float", selectToFloat);
  patterns.addFor<nir::F2IOp, nir::F2UOp>("select-to-integer", selectToInteger);
  patterns.add("select-float-cast", selectFloatCast);
}

} // namespace ir3::bifrost
