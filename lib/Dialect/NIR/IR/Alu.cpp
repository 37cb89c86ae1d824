//===- Alu.cpp - Verifying and folding ALU ops and constants --------------===//
//
// What TableGen's constraints cannot say: widths, shapes and which flags fit.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/IR/Evaluate.h"
#include "Dialect/NIR/IR/ShaderInfo.h"
#include "Syntax.h"

using namespace mlir;
using namespace nir;

std::optional<uint64_t> nir::getConstantBits(Value value) {
  if (auto constant = value.getDefiningOp<ConstantOp>())
    return constant.getBits();
  return std::nullopt;
}

OpFoldResult ConstantOp::fold(FoldAdaptor) {
  return getLiteralAttr(getBits(), getType());
}

LogicalResult ConstantOp::verify() {
  if (!llvm::isUIntN(getBitWidth(getType()), getBits()))
    return emitOpError("has bits that do not fit in ") << getType();
  return success();
}

AluSignature nir::getSignature(Operation *op, FloatControls controls) {
  AluOp alu(op);
  return {alu.getOpcode(), getScalarType(alu.getType()),
          getScalarType(alu.getOperand(0).getType()), alu.getFlags(), controls};
}

OpFoldResult nir::detail::foldAluOp(Operation *op,
                                    ArrayRef<Attribute> operands) {
  SmallVector<uint64_t, 4> bits;
  for (Attribute operand : operands) {
    std::optional<uint64_t> literal = getLiteralBits(operand);
    if (!literal)
      return {};
    bits.push_back(*literal);
  }
  AluSignature signature = getSignature(op, getShaderInfo(op).floatControls);
  if (std::optional<uint64_t> result = fold(signature, bits))
    return getLiteralAttr(*result, op->getResult(0).getType());
  return {};
}

bool AluOp::permits(Permission needed) {
  return nir::permits(flags(), getShaderInfo(*this).floatControls, needed);
}

static bool isDot(Opcode opcode) {
  return llvm::is_contained({Opcode::SDot4x8, Opcode::UDot4x8, Opcode::SUDot4x8,
                             Opcode::SDot2x16, Opcode::UDot2x16},
                            opcode);
}

/// What is wrong with the widths of an op, if anything.
static const char *checkWidths(Opcode opcode, unsigned from, unsigned to) {
  switch (opcode) {
  case Opcode::SExt:
  case Opcode::ZExt:
    return to > from ? nullptr : "must widen its operand";
  case Opcode::Trunc:
    return to < from ? nullptr : "must narrow its operand";
  case Opcode::F2F:
    return to != from ? nullptr : "must change the width";
  case Opcode::Bitcast:
    return to == from ? nullptr : "must keep the width";
  case Opcode::Pack:
    return to == 2 * from ? nullptr : "must double the width";
  case Opcode::UnpackHigh:
    return 2 * to == from ? nullptr : "must halve the width";
  default:
    bool needs32 =
        isDot(opcode) || opcode == Opcode::IMul24 || opcode == Opcode::UMul24;
    return !needs32 || to == 32 ? nullptr : "works on i32 only";
  }
}

static LogicalResult verifyFlags(AluOp op) {
  constexpr AluFlags anyRounding =
      AluFlags::Rte | AluFlags::Rtz | AluFlags::Rtp | AluFlags::Rtn;
  Opcode opcode = op.getOpcode();
  AluFlags allowed = restrictions | AluFlags::Relaxed | AluFlags::Nuw;
  if (isDot(opcode))
    allowed |= AluFlags::Sat;
  if (opcode == Opcode::F2F || opcode == Opcode::I2F || opcode == Opcode::U2F)
    allowed |= anyRounding;
  if (opcode == Opcode::FSin || opcode == Opcode::FCos)
    allowed |= AluFlags::Reduced;

  if (AluFlags stray = op.getFlags() & ~allowed; stray != AluFlags::None)
    return op.emitOpError("cannot be '") << stringifyAluFlags(stray) << "'";
  if (llvm::popcount(static_cast<unsigned>(op.getFlags() & anyRounding)) > 1)
    return op.emitOpError("has more than one rounding mode");
  return success();
}

LogicalResult nir::detail::verifyAluOp(Operation *op) {
  AluOp alu(op);
  Type from = alu.getOperand(0).getType(), to = alu.getType();
  if (getNumElements(from) != getNumElements(to))
    return op->emitOpError("must keep the number of elements");
  if (isData(from) && isData(to))
    if (const char *problem =
            checkWidths(alu.getOpcode(), getBitWidth(from), getBitWidth(to)))
      return op->emitOpError(problem);
  return verifyFlags(alu);
}
