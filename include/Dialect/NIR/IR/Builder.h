//===- Builder.h - Build nir expressions ----------------------------------===//
//
// `b.fmul(b.fadd(x, 1.0), y)` creates the ops and the constant. A literal takes
// the type of the values beside it, scalars are repeated to match vectors, and
// what is constant is folded instead of built.
//
// Other ops take a Builder in place of a builder and a location:
// `ElectOp::create(b)`.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_IR_BUILDER_H
#define IR3_DIALECT_NIR_IR_BUILDER_H

#include "Dialect/NIR/IR/Ops.h"

#include <concepts>

namespace nir {

/// A value, or a number that is yet to get a type.
class Operand {
public:
  template <std::convertible_to<mlir::Value> T>
  Operand(T value) : value(value) {}
  template <std::integral T>
  Operand(T number) : integer(number), real(number) {}
  Operand(double number) : real(number), isReal(true) {}

private:
  friend class Builder;
  mlir::Value value;
  uint64_t integer = 0;
  double real = 0;
  bool isReal = false;
};

class Builder : public mlir::ImplicitLocOpBuilder {
  using Type = mlir::Type;
  using Value = mlir::Value;

public:
  /// Starts at the insertion point of `builder`, and notifies its listener.
  Builder(const mlir::OpBuilder &builder, mlir::Location location);
  /// Inserts before `op`, with its location and its precision flags.
  explicit Builder(mlir::Operation *op, Listener *listener = nullptr);
  /// The same within a pattern: `Builder b(rewriter, op)`.
  Builder(const mlir::OpBuilder &builder, mlir::Operation *op)
      : Builder(op, builder.getListener()) {}

  /// Moves before `op`, and takes its location and its precision flags.
  void moveBefore(mlir::Operation *op);

  /// Given to each ALU op that is built.
  AluFlags flags = AluFlags::None;
  /// How floats are folded.
  FloatControls floatControls = FloatControls::None;
  /// Whether the ops that are built have all of `needed`.
  bool permits(Permission needed) const {
    return nir::permits(flags, floatControls, needed);
  }

  /// A scalar or vector whose every element has these bits, truncated.
  Value constant(Type type, uint64_t bits);
  /// A scalar or vector whose every element is the number given.
  Value number(Type type, Operand literal);
  Value boolean(bool value) { return constant(getI1Type(), value); }
  Value i32(uint32_t value) { return constant(getI32Type(), value); }
  Value i64(uint64_t value) { return constant(getI64Type(), value); }
  Value f32(float value) { return number(getF32Type(), value); }
  Value undef(Type type);

  /// A vector of scalars; a single one is returned as it is.
  Value vec(mlir::ValueRange elements);
  Value splat(Value scalar, unsigned count);
  /// One element; a scalar is its own element 0.
  Value extract(Value vector, unsigned index);
  llvm::SmallVector<Value, 4> elements(Value vector);
  Value insert(Value vector, Value element, unsigned index);
  Value extractDynamic(Value vector, Value index);
  Value insertDynamic(Value vector, Value element, Value index);

  /// Any ALU op but a conversion. Shift counts, bit field bounds and exponents
  /// are resized as the op needs.
  Value alu(Opcode opcode, llvm::ArrayRef<Operand> operands,
            AluFlags extraFlags = AluFlags::None);
  /// Any ALU op, from operands and a result type that are already right.
  Value alu(Opcode opcode, Type type, mlir::ValueRange operands,
            AluFlags extraFlags = AluFlags::None);

  Value ineg(Value a) { return alu(Opcode::INeg, {a}); }
  Value iabs(Value a) { return alu(Opcode::IAbs, {a}); }
  Value inot(Value a) { return alu(Opcode::INot, {a}); }
  Value bitCount(Value a) { return alu(Opcode::BitCount, {a}); }
  Value bitReverse(Value a) { return alu(Opcode::BitReverse, {a}); }
  Value findLsb(Value a) { return alu(Opcode::FindLsb, {a}); }
  Value ufindMsb(Value a) { return alu(Opcode::UFindMsb, {a}); }
  Value ifindMsb(Value a) { return alu(Opcode::IFindMsb, {a}); }
  Value fneg(Value a) { return alu(Opcode::FNeg, {a}); }
  Value fabs(Value a) { return alu(Opcode::FAbs, {a}); }
  Value fsat(Value a) { return alu(Opcode::FSat, {a}); }
  Value fsign(Value a) { return alu(Opcode::FSign, {a}); }
  Value ffloor(Value a) { return alu(Opcode::FFloor, {a}); }
  Value fceil(Value a) { return alu(Opcode::FCeil, {a}); }
  Value ftrunc(Value a) { return alu(Opcode::FTrunc, {a}); }
  Value froundEven(Value a) { return alu(Opcode::FRoundEven, {a}); }
  Value ffract(Value a) { return alu(Opcode::FFract, {a}); }
  Value frcp(Value a) { return alu(Opcode::FRcp, {a}); }
  Value frsq(Value a) { return alu(Opcode::FRsq, {a}); }
  Value fsqrt(Value a) { return alu(Opcode::FSqrt, {a}); }
  Value fexp2(Value a) { return alu(Opcode::FExp2, {a}); }
  Value flog2(Value a) { return alu(Opcode::FLog2, {a}); }
  Value fsin(Value a) { return alu(Opcode::FSin, {a}); }
  Value fcos(Value a) { return alu(Opcode::FCos, {a}); }
  Value frexpSig(Value a) { return alu(Opcode::FrexpSig, {a}); }
  Value frexpExp(Value a) { return alu(Opcode::FrexpExp, {a}); }

  Value iadd(Operand a, Operand b) { return alu(Opcode::IAdd, {a, b}); }
  Value isub(Operand a, Operand b) { return alu(Opcode::ISub, {a, b}); }
  Value imul(Operand a, Operand b) { return alu(Opcode::IMul, {a, b}); }
  Value imulHigh(Operand a, Operand b) { return alu(Opcode::IMulHigh, {a, b}); }
  Value umulHigh(Operand a, Operand b) { return alu(Opcode::UMulHigh, {a, b}); }
  Value imul24(Operand a, Operand b) { return alu(Opcode::IMul24, {a, b}); }
  Value umul24(Operand a, Operand b) { return alu(Opcode::UMul24, {a, b}); }
  Value idiv(Operand a, Operand b) { return alu(Opcode::IDiv, {a, b}); }
  Value udiv(Operand a, Operand b) { return alu(Opcode::UDiv, {a, b}); }
  Value irem(Operand a, Operand b) { return alu(Opcode::IRem, {a, b}); }
  Value imod(Operand a, Operand b) { return alu(Opcode::IMod, {a, b}); }
  Value umod(Operand a, Operand b) { return alu(Opcode::UMod, {a, b}); }
  Value imin(Operand a, Operand b) { return alu(Opcode::IMin, {a, b}); }
  Value imax(Operand a, Operand b) { return alu(Opcode::IMax, {a, b}); }
  Value umin(Operand a, Operand b) { return alu(Opcode::UMin, {a, b}); }
  Value umax(Operand a, Operand b) { return alu(Opcode::UMax, {a, b}); }
  Value iaddSat(Operand a, Operand b) { return alu(Opcode::IAddSat, {a, b}); }
  Value uaddSat(Operand a, Operand b) { return alu(Opcode::UAddSat, {a, b}); }
  Value isubSat(Operand a, Operand b) { return alu(Opcode::ISubSat, {a, b}); }
  Value usubSat(Operand a, Operand b) { return alu(Opcode::USubSat, {a, b}); }
  Value uaddCarry(Operand a, Operand b) {
    return alu(Opcode::UAddCarry, {a, b});
  }
  Value usubBorrow(Operand a, Operand b) {
    return alu(Opcode::USubBorrow, {a, b});
  }
  Value iand(Operand a, Operand b) { return alu(Opcode::IAnd, {a, b}); }
  Value ior(Operand a, Operand b) { return alu(Opcode::IOr, {a, b}); }
  Value ixor(Operand a, Operand b) { return alu(Opcode::IXor, {a, b}); }
  Value ishl(Operand a, Operand b) { return alu(Opcode::IShl, {a, b}); }
  Value ishr(Operand a, Operand b) { return alu(Opcode::IShr, {a, b}); }
  Value ushr(Operand a, Operand b) { return alu(Opcode::UShr, {a, b}); }
  Value fadd(Operand a, Operand b) { return alu(Opcode::FAdd, {a, b}); }
  Value fmul(Operand a, Operand b) { return alu(Opcode::FMul, {a, b}); }
  Value fdiv(Operand a, Operand b) { return alu(Opcode::FDiv, {a, b}); }
  Value fpow(Operand a, Operand b) { return alu(Opcode::FPow, {a, b}); }
  Value fmin(Operand a, Operand b) { return alu(Opcode::FMin, {a, b}); }
  Value fmax(Operand a, Operand b) { return alu(Opcode::FMax, {a, b}); }
  Value ldexp(Operand a, Operand b) { return alu(Opcode::Ldexp, {a, b}); }
  Value ieq(Operand a, Operand b) { return alu(Opcode::IEq, {a, b}); }
  Value ine(Operand a, Operand b) { return alu(Opcode::INe, {a, b}); }
  Value ilt(Operand a, Operand b) { return alu(Opcode::ILt, {a, b}); }
  Value ige(Operand a, Operand b) { return alu(Opcode::IGe, {a, b}); }
  Value ult(Operand a, Operand b) { return alu(Opcode::ULt, {a, b}); }
  Value uge(Operand a, Operand b) { return alu(Opcode::UGe, {a, b}); }
  Value feq(Operand a, Operand b) { return alu(Opcode::FEq, {a, b}); }
  Value fne(Operand a, Operand b) { return alu(Opcode::FNe, {a, b}); }
  Value flt(Operand a, Operand b) { return alu(Opcode::FLt, {a, b}); }
  Value fge(Operand a, Operand b) { return alu(Opcode::FGe, {a, b}); }
  Value pack(Operand a, Operand b) { return alu(Opcode::Pack, {a, b}); }

  Value fsub(Operand a, Operand b);
  Value ffma(Operand a, Operand b, Operand c) {
    return alu(Opcode::FFma, {a, b, c});
  }
  Value ffmaFused(Operand a, Operand b, Operand c) {
    return alu(Opcode::FFmaFused, {a, b, c});
  }
  /// `magnitude`, whose own sign must be clear, with that of `sign`.
  Value copySign(Value magnitude, Value sign);
  Value select(Value condition, Operand a, Operand b) {
    return alu(Opcode::Select, {condition, a, b});
  }
  Value ubfe(Value a, Operand offset, Operand count) {
    return alu(Opcode::UBfe, {a, offset, count});
  }
  Value ibfe(Value a, Operand offset, Operand count) {
    return alu(Opcode::IBfe, {a, offset, count});
  }
  Value bfi(Value a, Operand field, Operand offset, Operand count) {
    return alu(Opcode::Bfi, {a, field, offset, count});
  }
  Value unpackLow(Value a) { return zext(a, getBitWidth(a.getType()) / 2); }
  Value unpackHigh(Value a) { return alu(Opcode::UnpackHigh, {a}); }

  /// Conversions to elements of `width` bits. `sext` and `zext` truncate if
  /// that is narrower, and those within one kind do nothing if it is the same.
  Value sext(Value a, unsigned width);
  Value zext(Value a, unsigned width);
  Value i2f(Value a, unsigned width, AluFlags rounding = AluFlags::None);
  Value u2f(Value a, unsigned width, AluFlags rounding = AluFlags::None);
  Value f2f(Value a, unsigned width, AluFlags rounding = AluFlags::None);
  Value f2i(Value a, unsigned width);
  Value f2u(Value a, unsigned width);

  /// The same bits as any type of equal total size, low elements first.
  Value bitcast(Value a, Type type);
  /// The same bits as integers or floats of the same width.
  Value asInt(Value a);
  Value asFloat(Value a);

  Value systemValue(SystemValue kind, Type type);

  /// Builds a `nir.if` whose branches yield what the callbacks return.
  using Branch = llvm::function_ref<llvm::SmallVector<Value>()>;
  mlir::ValueRange ifElse(Value condition, Branch thenBranch,
                          Branch elseBranch);
  /// Builds a `nir.if` without results. `body` may end it with a jump.
  void ifThen(Value condition, llvm::function_ref<void()> body);

private:
  Value createOp(Opcode opcode, Type type, mlir::ValueRange operands);
  Value fold(Opcode opcode, Type type, mlir::ValueRange operands,
             AluFlags opFlags);

  NirDialect *dialect;
};

} // namespace nir

#endif // IR3_DIALECT_NIR_IR_BUILDER_H
