//===- Arithmetic.cpp - Elementwise instructions --------------------------===//

#include "Importer.h"

using namespace ir3::spirv;
using nir::AluFlags;
using nir::Opcode;

namespace {
/// Translates one instruction. Each method returns true, for the dispatcher.
struct Arithmetic {
  Importer &in;
  BodyBuilder &b;
  Instruction inst;

  using Combine = llvm::function_ref<Value(Value, Value)>;
  enum Order { InOrder, Swapped };

  bool dispatch();
  bool dispatchComparison();
  bool dispatchConversion();

  bool unary(ScalarClass kind, Opcode opcode);
  bool binary(ScalarClass kind, Combine compute);
  bool binary(ScalarClass kind, Opcode opcode) {
    return binary(kind, [&](Value x, Value y) {
      return b.alu(opcode, x.getType(), {x, y});
    });
  }
  /// For results and operands that agree only in their length.
  bool convert(ScalarClass to, ScalarClass from,
               llvm::function_ref<Value(Value, unsigned width)> compute);
  bool compare(ScalarClass kind, Combine compute);
  bool compare(ScalarClass kind, Opcode opcode, Order order = InOrder) {
    return compare(kind, [&](Value x, Value y) {
      return order == InOrder ? b.alu(opcode, in.i1, {x, y})
                              : b.alu(opcode, in.i1, {y, x});
    });
  }
  /// True where `opcode` is false, which includes NaN.
  bool compareUnordered(Opcode opcode, Order order);
  bool shift(Opcode opcode);
  bool bitField(Opcode opcode, unsigned numData);
  bool pair(Opcode low, Opcode high);
  bool reduce(Opcode opcode);
  bool fusedMultiplyAdd();
  bool bitcast();
  bool integerDot(Op opcode, bool accumulates);

  Value differsOrdered(Value x, Value y);
  Value quantizeToHalf(Value x);
  AluFlags getRounding();
};
} // namespace

bool Arithmetic::unary(ScalarClass kind, Opcode opcode) {
  const ValueType &type = in.getResultType(inst, kind);
  Scalars x = in.get(inst[3], type);
  in.defineEach(inst, type,
                [&](unsigned i) { return b.alu(opcode, type.scalar, x[i]); });
  return true;
}

bool Arithmetic::binary(ScalarClass kind, Combine compute) {
  const ValueType &type = in.getResultType(inst, kind);
  Scalars x = in.get(inst[3], type), y = in.get(inst[4], type);
  in.defineEach(inst, type, [&](unsigned i) { return compute(x[i], y[i]); });
  return true;
}

bool Arithmetic::convert(ScalarClass to, ScalarClass from,
                         llvm::function_ref<Value(Value, unsigned)> compute) {
  const ValueType &type = in.getResultType(inst, to);
  Scalars x = in.get(inst[3], from, type.numScalars);
  in.defineEach(inst, type,
                [&](unsigned i) { return compute(x[i], type.getBitWidth()); });
  return true;
}

bool Arithmetic::compare(ScalarClass kind, Combine compute) {
  const ValueType &type = in.getResultType(inst, Bools);
  Scalars x = in.get(inst[3], kind, type.numScalars);
  Scalars y = in.get(inst[4], x[0].getType(), type.numScalars);
  in.defineEach(inst, type, [&](unsigned i) { return compute(x[i], y[i]); });
  return true;
}

bool Arithmetic::compareUnordered(Opcode opcode, Order order) {
  return compare(Floats, [&](Value x, Value y) {
    if (order == Swapped)
      std::swap(x, y);
    return b.inot(b.alu(opcode, in.i1, {x, y}));
  });
}

Value Arithmetic::differsOrdered(Value x, Value y) {
  if (nir::getConstantBits(y) == 0)
    return b.flt(y, b.fabs(x));
  Value isLess = b.flt(x, y);
  return b.ior(isLess, b.flt(y, x));
}

bool Arithmetic::shift(Opcode opcode) {
  const ValueType &type = in.getResultType(inst, Ints);
  Scalars x = in.get(inst[3], type);
  Scalars count = in.get(inst[4], Ints, type.numScalars);
  in.defineEach(inst, type,
                [&](unsigned i) { return b.alu(opcode, {x[i], count[i]}); });
  return true;
}

bool Arithmetic::bitField(Opcode opcode, unsigned numData) {
  const ValueType &type = in.getResultType(inst, Ints);
  Scalars base = in.get(inst[3], type), field = in.get(inst[2 + numData], type);
  Value offset = in.getIndex(inst[3 + numData]);
  Value count = in.getIndex(inst[4 + numData]);
  in.defineEach(inst, type, [&](unsigned i) {
    return numData == 1 ? b.alu(opcode, {base[i], offset, count})
                        : b.bfi(base[i], field[i], offset, count);
  });
  return true;
}

bool Arithmetic::pair(Opcode low, Opcode high) {
  Scalars x = in.get(inst[3], Ints);
  Scalars y = in.get(inst[4], x[0].getType(), x.size());
  Scalars result;
  for (Opcode opcode : {low, high})
    for (auto [lhs, rhs] : llvm::zip_equal(x, y))
      result.push_back(b.alu(opcode, {lhs, rhs}));
  in.define(inst, result);
  return true;
}

bool Arithmetic::reduce(Opcode opcode) {
  Scalars x = in.get(inst[3], Bools);
  Value result = x[0];
  for (Value next : llvm::drop_begin(x))
    result = b.alu(opcode, {result, next});
  in.define(inst, result);
  return true;
}

bool Arithmetic::fusedMultiplyAdd() {
  const ValueType &type = in.getResultType(inst, Floats);
  Scalars x = in.get(inst[3], type), y = in.get(inst[4], type),
          z = in.get(inst[5], type);
  Opcode opcode = nir::has(b.flags, AluFlags::Relaxed) && type.scalar.isF32()
                      ? Opcode::FFma
                      : Opcode::FFmaFused;
  in.defineEach(inst, type,
                [&](unsigned i) { return b.alu(opcode, {x[i], y[i], z[i]}); });
  return true;
}

/// A physical pointer is already a number, so casting one costs nothing.
bool Arithmetic::bitcast() {
  const ValueType &to = in.getType(inst[1]), &from = in.getTypeOf(inst[3]);
  auto isNumber = [](const ValueType &type) {
    return type.is(Numbers) ||
           (type.kind == ValueType::Pointer && type.scalar.isInteger());
  };
  if (!in.check(isNumber(to) && isNumber(from) &&
                    to.naturalSize == from.naturalSize,
                "a bitcast must be between numbers of one size"))
    return true;
  Scalars x = in.get(inst[3], from);
  if (to.scalar == from.scalar)
    in.define(inst, x);
  else if (to.numScalars == from.numScalars)
    in.defineEach(inst, to,
                  [&](unsigned i) { return b.bitcast(x[i], to.scalar); });
  else
    in.define(inst, b.elements(b.bitcast(
                        b.vec(x), nir::getVectorOf(to.scalar, to.numScalars))));
  return true;
}

/// `opcode` is the form that does not accumulate.
bool Arithmetic::integerDot(Op opcode, bool accumulates) {
  const ValueType &type = in.getResultType(inst, Ints);
  unsigned width = type.getBitWidth();
  bool isLhsSigned = opcode != Op::OpUDot, isRhsSigned = opcode == Op::OpSDot;
  Scalars x = in.get(inst[3], Ints);
  Scalars y = in.get(inst[4], x[0].getType(), x.size());
  Value addend = accumulates ? in.getScalar(inst[5], type.scalar) : Value();
  bool isPacked = x.size() == 1;
  if (!in.check(!isPacked || x[0].getType() == in.i32,
                "a packed vector must be a 32-bit integer"))
    return true;

  auto extend = [&](Value value, bool isSigned) {
    return isSigned ? b.sext(value, width) : b.zext(value, width);
  };
  Value sum;
  if (isPacked || (x.size() == 4 && x[0].getType().isInteger(8))) {
    // Four products of bytes cannot overflow 32 bits.
    Value lhs = b.bitcast(b.vec(x), in.i32), rhs = b.bitcast(b.vec(y), in.i32);
    Opcode dot = isRhsSigned   ? Opcode::SDot4x8
                 : isLhsSigned ? Opcode::SUDot4x8
                               : Opcode::UDot4x8;
    if (addend && width == 32)
      sum = b.alu(dot, {lhs, rhs, std::exchange(addend, {})}, AluFlags::Sat);
    else
      sum = extend(b.alu(dot, {lhs, rhs, 0}), isLhsSigned);
  } else {
    for (auto [lhs, rhs] : llvm::zip_equal(x, y)) {
      Value product = b.alu(
          Opcode::IMul, {extend(lhs, isLhsSigned), extend(rhs, isRhsSigned)});
      sum = sum ? b.iadd(sum, product) : product;
    }
  }
  if (addend)
    sum = isLhsSigned ? b.iaddSat(sum, addend) : b.uaddSat(sum, addend);
  in.define(inst, sum);
  return true;
}

Value Arithmetic::quantizeToHalf(Value x) {
  b.flags = AluFlags::Exact;
  // Denormals go first, and by their bits, so that a constant always folds.
  constexpr uint32_t sign = 0x80000000;
  Value bits = b.asInt(b.f2f(x, 32));
  Value isTiny = b.ult(b.iand(bits, ~sign), std::bit_cast<uint32_t>(0x1p-14f));
  Value normal = b.asFloat(b.select(isTiny, b.iand(bits, sign), bits));
  return b.f2f(b.f2f(normal, 16, AluFlags::Rte), 32);
}

AluFlags Arithmetic::getRounding() {
  constexpr AluFlags modes[] = {AluFlags::Rte, AluFlags::Rtz, AluFlags::Rtp,
                                AluFlags::Rtn};
  std::optional<uint32_t> mode =
      in.binary.getDecorations(inst[2]).get(Decoration::FPRoundingMode);
  return mode && *mode < std::size(modes) ? modes[*mode] : AluFlags::None;
}

bool Arithmetic::dispatchConversion() {
  switch (inst.opcode()) {
  case Op::OpConvertFToU:
    return convert(Ints, Floats,
                   [&](Value x, unsigned n) { return b.f2u(x, n); });
  case Op::OpConvertFToS:
    return convert(Ints, Floats,
                   [&](Value x, unsigned n) { return b.f2i(x, n); });
  case Op::OpConvertSToF:
    return convert(Floats, Ints, [&](Value x, unsigned n) {
      return b.i2f(x, n, getRounding());
    });
  case Op::OpConvertUToF:
    return convert(Floats, Ints, [&](Value x, unsigned n) {
      return b.u2f(x, n, getRounding());
    });
  case Op::OpFConvert:
    return convert(Floats, Floats, [&](Value x, unsigned n) {
      return b.f2f(x, n, getRounding());
    });
  case Op::OpUConvert:
    return convert(Ints, Ints,
                   [&](Value x, unsigned n) { return b.zext(x, n); });
  case Op::OpSConvert:
    return convert(Ints, Ints,
                   [&](Value x, unsigned n) { return b.sext(x, n); });
  case Op::OpQuantizeToF16:
    return convert(Floats, Floats,
                   [&](Value x, unsigned) { return quantizeToHalf(x); });
  case Op::OpBitCount:
    return convert(Ints, Ints, [&](Value x, unsigned n) {
      return b.zext(b.bitCount(x), n);
    });
  case Op::OpIsNan:
    b.flags = AluFlags::Exact;
    return convert(Bools, Floats,
                   [&](Value x, unsigned) { return b.fne(x, x); });
  case Op::OpIsInf:
    b.flags = AluFlags::Exact;
    return convert(Bools, Floats, [&](Value x, unsigned) {
      return b.feq(b.fabs(x), std::numeric_limits<double>::infinity());
    });
  case Op::OpConvertUToPtr:
    in.define(inst, b.zext(in.get(inst[3], Ints, 1)[0], 64));
    return true;
  case Op::OpConvertPtrToU:
    in.define(inst, b.zext(in.getScalar(inst[3], b.getI64Type()),
                           in.getResultType(inst, Ints).getBitWidth()));
    return true;
  case Op::OpBitcast:
    return bitcast();
  default:
    return false;
  }
}

bool Arithmetic::dispatchComparison() {
  switch (inst.opcode()) {
  case Op::OpLogicalEqual:
    return compare(Bools, Opcode::IEq);
  case Op::OpLogicalNotEqual:
    return compare(Bools, Opcode::INe);
  case Op::OpIEqual:
    return compare(Ints, Opcode::IEq);
  case Op::OpINotEqual:
    return compare(Ints, Opcode::INe);
  case Op::OpULessThan:
    return compare(Ints, Opcode::ULt);
  case Op::OpUGreaterThan:
    return compare(Ints, Opcode::ULt, Swapped);
  case Op::OpUGreaterThanEqual:
    return compare(Ints, Opcode::UGe);
  case Op::OpULessThanEqual:
    return compare(Ints, Opcode::UGe, Swapped);
  case Op::OpSLessThan:
    return compare(Ints, Opcode::ILt);
  case Op::OpSGreaterThan:
    return compare(Ints, Opcode::ILt, Swapped);
  case Op::OpSGreaterThanEqual:
    return compare(Ints, Opcode::IGe);
  case Op::OpSLessThanEqual:
    return compare(Ints, Opcode::IGe, Swapped);
  case Op::OpFOrdEqual:
    return compare(Floats, Opcode::FEq);
  case Op::OpFUnordNotEqual:
    return compare(Floats, Opcode::FNe);
  case Op::OpFOrdLessThan:
    return compare(Floats, Opcode::FLt);
  case Op::OpFOrdGreaterThan:
    return compare(Floats, Opcode::FLt, Swapped);
  case Op::OpFOrdGreaterThanEqual:
    return compare(Floats, Opcode::FGe);
  case Op::OpFOrdLessThanEqual:
    return compare(Floats, Opcode::FGe, Swapped);
  case Op::OpFUnordLessThan:
    return compareUnordered(Opcode::FGe, InOrder);
  case Op::OpFUnordGreaterThan:
    return compareUnordered(Opcode::FGe, Swapped);
  case Op::OpFUnordGreaterThanEqual:
    return compareUnordered(Opcode::FLt, InOrder);
  case Op::OpFUnordLessThanEqual:
    return compareUnordered(Opcode::FLt, Swapped);
  case Op::OpFOrdNotEqual:
    return compare(Floats,
                   [&](Value x, Value y) { return differsOrdered(x, y); });
  case Op::OpFUnordEqual:
    return compare(
        Floats, [&](Value x, Value y) { return b.inot(differsOrdered(x, y)); });
  default:
    return false;
  }
}

bool Arithmetic::dispatch() {
  switch (inst.opcode()) {
  case Op::OpFNegate:
    return unary(Floats, Opcode::FNeg);
  case Op::OpFAdd:
    return binary(Floats, Opcode::FAdd);
  case Op::OpFSub:
    return binary(Floats, [&](Value x, Value y) { return b.fsub(x, y); });
  case Op::OpFMul:
    return binary(Floats, Opcode::FMul);
  case Op::OpFDiv:
    return binary(Floats, Opcode::FDiv);
  case Op::OpFRem:
    return binary(Floats, [&](Value x, Value y) {
      return b.fsub(x, b.fmul(y, b.ftrunc(b.fdiv(x, y))));
    });
  case Op::OpFMod:
    return binary(Floats, [&](Value x, Value y) {
      return b.fsub(x, b.fmul(y, b.ffloor(b.fdiv(x, y))));
    });

  case Op::OpSNegate:
    return unary(Ints, Opcode::INeg);
  case Op::OpIAdd:
    return binary(Ints, Opcode::IAdd);
  case Op::OpISub:
    return binary(Ints, Opcode::ISub);
  case Op::OpIMul:
    return binary(Ints, Opcode::IMul);
  case Op::OpUDiv:
    return binary(Ints, Opcode::UDiv);
  case Op::OpSDiv:
    return binary(Ints, Opcode::IDiv);
  case Op::OpUMod:
    return binary(Ints, Opcode::UMod);
  case Op::OpSRem:
    return binary(Ints, Opcode::IRem);
  case Op::OpSMod:
    return binary(Ints, Opcode::IMod);
  case Op::OpIAddCarry:
    return pair(Opcode::IAdd, Opcode::UAddCarry);
  case Op::OpISubBorrow:
    return pair(Opcode::ISub, Opcode::USubBorrow);
  case Op::OpUMulExtended:
    return pair(Opcode::IMul, Opcode::UMulHigh);
  case Op::OpSMulExtended:
    return pair(Opcode::IMul, Opcode::IMulHigh);
  case Op::OpSDot:
  case Op::OpUDot:
  case Op::OpSUDot:
    return integerDot(inst.opcode(), false);
  case Op::OpSDotAccSat:
    return integerDot(Op::OpSDot, true);
  case Op::OpUDotAccSat:
    return integerDot(Op::OpUDot, true);
  case Op::OpSUDotAccSat:
    return integerDot(Op::OpSUDot, true);

  case Op::OpNot:
    return unary(Ints, Opcode::INot);
  case Op::OpBitwiseAnd:
    return binary(Ints, Opcode::IAnd);
  case Op::OpBitwiseOr:
    return binary(Ints, Opcode::IOr);
  case Op::OpBitwiseXor:
    return binary(Ints, Opcode::IXor);
  case Op::OpShiftLeftLogical:
    return shift(Opcode::IShl);
  case Op::OpShiftRightLogical:
    return shift(Opcode::UShr);
  case Op::OpShiftRightArithmetic:
    return shift(Opcode::IShr);
  case Op::OpBitReverse:
    return unary(Ints, Opcode::BitReverse);
  case Op::OpBitFieldUExtract:
    return bitField(Opcode::UBfe, 1);
  case Op::OpBitFieldSExtract:
    return bitField(Opcode::IBfe, 1);
  case Op::OpBitFieldInsert:
    return bitField(Opcode::Bfi, 2);

  case Op::OpLogicalNot:
    return unary(Bools, Opcode::INot);
  case Op::OpLogicalAnd:
    return binary(Bools, Opcode::IAnd);
  case Op::OpLogicalOr:
    return binary(Bools, Opcode::IOr);
  case Op::OpAll:
    return reduce(Opcode::IAnd);
  case Op::OpAny:
    return reduce(Opcode::IOr);
  default:
    if (inst.opcode() == recent::opFma)
      return fusedMultiplyAdd();
    return dispatchComparison() || dispatchConversion();
  }
}

bool ir3::spirv::importArithmetic(Importer &in, Instruction inst) {
  return Arithmetic{in, in.b, inst}.dispatch();
}
