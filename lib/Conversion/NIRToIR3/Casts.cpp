//===- Casts.cpp - Conversions between types ------------------------------===//
//
// `cov` does most of these. An i8 lives in a half register, so making one is
// free and the work is in widening it.
//
//===----------------------------------------------------------------------===//

#include "Common.h"

using namespace ir3;
using adreno::Rounding;

namespace {
/// A cast between scalars.
struct Cast {
  static std::optional<Cast> match(Operation *op, Selector &s) {
    Value input = op->getOperand(0);
    if (!nir::isScalar(input.getType()))
      return std::nullopt;
    return Cast{s.get(input), nir::getBitWidth(input.getType()),
                nir::getBitWidth(op->getResult(0).getType())};
  }

  Value input;
  unsigned from, to;
};
} // namespace

static Type floatType(unsigned width) {
  return width == 32 ? Type::F32 : Type::F16;
}

static Type integerType(unsigned width, bool isSigned) {
  if (isSigned)
    return width == 32 ? Type::S32 : Type::S16;
  return width == 32 ? Type::U32 : Type::U16;
}

/// The rounding that `op` or the shader asks for, or else `usual`.
static Rounding getRounding(Operation *op, Selector &s, unsigned width,
                            Rounding usual) {
  switch (getRequiredRounding(nir::AluOp(op), s.shader, width)) {
  case nir::AluFlags::Rte:
    return Rounding::Even;
  case nir::AluFlags::Rtz:
    return Rounding::Zero;
  case nir::AluFlags::Rtp:
    return Rounding::Up;
  case nir::AluFlags::Rtn:
    return Rounding::Down;
  default:
    return usual;
  }
}

static LogicalResult selectZExt(nir::ZExtOp op, Selector &s) {
  std::optional<Cast> cast = Cast::match(op, s);
  if (!cast || cast->to > 32)
    return s.refuse("the widths are not native");
  // A cov from u8 extends the sign.
  if (cast->from == 8)
    return s.define(op, s.aluResized(Opcode::AndB,
                                     s.getElementRegister(op.getType()),
                                     {cast->input, s.imm(0xff, true)}));
  return s.define(op, s.resize(cast->input, cast->to <= 16));
}

static LogicalResult selectSExt(nir::SExtOp op, Selector &s) {
  std::optional<Cast> cast = Cast::match(op, s);
  if (!cast || cast->to > 32)
    return s.refuse("the widths are not native");
  if (cast->from == 1)
    return s.define(op, s.aluResized(Opcode::AbsnegS,
                                     s.getElementRegister(op.getType()),
                                     {neg(cast->input)}));
  return s.define(op, s.cov(cast->input, cast->from == 8 ? Type::U8 : Type::S16,
                            integerType(cast->to, true)));
}

static LogicalResult selectTrunc(nir::TruncOp op, Selector &s) {
  std::optional<Cast> cast = Cast::match(op, s);
  if (!cast)
    return s.refuse("the widths are not native");
  return s.define(
      op, s.resize(cast->input, s.getElementRegister(op.getType()).half));
}

static LogicalResult selectIntToFloat(Operation *op, Selector &s) {
  std::optional<Cast> cast = Cast::match(op, s);
  if (!cast || cast->from == 8 || cast->from > 32 || cast->to > 32)
    return s.refuse("the widths are not native");
  bool isExact = cast->from < cast->to;
  Type from =
      integerType(isHalf(cast->input) ? 16 : 32, llvm::isa<nir::I2FOp>(op));
  return s.define(
      op, s.cov(cast->input, from, floatType(cast->to),
                isExact ? Rounding::Zero
                        : getRounding(op, s, cast->to, Rounding::Even)));
}

static LogicalResult selectFloatToInt(Operation *op, Selector &s) {
  std::optional<Cast> cast = Cast::match(op, s);
  if (!cast || cast->from > 32 || cast->to > 32)
    return s.refuse("the widths are not native");
  return s.define(op, s.cov(cast->input, floatType(cast->from),
                            integerType(cast->to, llvm::isa<nir::F2IOp>(op))));
}

/// Vulkan leaves the rounding open, and only a conversion toward zero can be
/// folded into the instruction before it.
static LogicalResult selectF2F(nir::F2FOp op, Selector &s) {
  std::optional<Cast> cast = Cast::match(op, s);
  if (!cast || cast->from > 32 || cast->to > 32)
    return s.refuse("the widths are not native");
  return s.define(
      op, s.cov(cast->input, floatType(cast->from), floatType(cast->to),
                cast->to == 32 ? Rounding::Zero
                               : getRounding(op, s, 16, Rounding::Zero)));
}

static LogicalResult selectBitcast(nir::BitcastOp op, Selector &s) {
  return s.define(op, s.getAll(op.getInput()));
}

static LogicalResult selectPack(nir::PackOp op, Selector &s) {
  if (!op.getType().isInteger(64))
    return s.refuse("the widths are not native");
  return s.define(op, {s.get(op.getLow()), s.get(op.getHigh())});
}

static LogicalResult selectUnpackHigh(nir::UnpackHighOp op, Selector &s) {
  if (!op.getType().isInteger(32))
    return s.refuse("the widths are not native");
  return s.define(op, s.getAll(op.getInput())[1]);
}

void ir3::populateCastPatterns(SelectionPatterns &patterns) {
  patterns.add("select-zext", selectZExt);
  patterns.add("select-sext", selectSExt);
  patterns.add("select-trunc", selectTrunc);
  patterns.addFor<nir::I2FOp, nir::U2FOp>("select-int-to-float",
                                          selectIntToFloat);
  patterns.addFor<nir::F2IOp, nir::F2UOp>("select-float-to-int",
                                          selectFloatToInt);
  patterns.add("select-f2-f", selectF2F);
  patterns.add("select-bitcast", selectBitcast);
  patterns.add("select-pack", selectPack);
  patterns.add("select-unpack-high", selectUnpackHigh);
}
