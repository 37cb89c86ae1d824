//===- Arithmetic.cpp - ALU ops and values as LLVM instructions -----------===//
//
// Most ops are one instruction or intrinsic. The rest are guarded, because
// LLVM gives poison or traps where nir gives some number.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/IR/Evaluate.h"
#include "Parts.h"

using namespace nir;
using LLVM::FastmathFlags;

void nir::expandWhatLLVMLacks(LoweringOptions &options) {
  using enum Opcode;
  for (Opcode opcode : {IMul24, UMul24, UAddCarry, USubBorrow, UBfe, IBfe, Bfi,
                        SDot4x8, UDot4x8, SUDot4x8, SDot2x16, UDot2x16, FDiv,
                        FPow, FFract, FSat, FrexpSig, FrexpExp})
    options.expand(opcode);
}

/// Adds `convert` for each of `opcodes`.
template <typename Function>
static void add(RewritePatternSet &patterns,
                std::initializer_list<Opcode> opcodes, Function convert) {
  for (Opcode opcode : opcodes)
    addExpansion(patterns, "llvm-alu", opcode, always,
                 [=](Builder &b, Operation *op) -> Value {
                   return convert(b, AluOp(op));
                 });
}

static unsigned getWidth(Value value) { return getBitWidth(value.getType()); }

static Value buildInstruction(Builder &b, StringRef name, Type type,
                              mlir::ValueRange operands) {
  return b.create(b.getLoc(), b.getStringAttr("llvm." + name), operands, type)
      ->getResult(0);
}

static Value freeze(Builder &b, Value value) {
  return buildInstruction(b, "freeze", value.getType(), value);
}

//===----------------------------------------------------------------------===//
// Integers
//===----------------------------------------------------------------------===//

static Value convertShift(Builder &b, AluOp op) {
  StringRef name = op.getOpcode() == Opcode::IShl   ? "shl"
                   : op.getOpcode() == Opcode::IShr ? "ashr"
                                                    : "lshr";
  Value x = op.getOperand(0);
  return buildInstruction(b, name, x.getType(),
                          {x, b.iand(op.getOperand(1), getWidth(x) - 1)});
}

static Value convertMulHigh(Builder &b, AluOp op) {
  unsigned width = getWidth(op.getResult());
  Type wide = b.getIntegerType(2 * width);
  StringRef extend = op.getOpcode() == Opcode::IMulHigh ? "sext" : "zext";
  Value product =
      buildInstruction(b, "mul", wide,
                       {buildInstruction(b, extend, wide, op.getOperand(0)),
                        buildInstruction(b, extend, wide, op.getOperand(1))});
  Value count = LLVM::ConstantOp::create(b, wide, int64_t(width));
  return buildInstruction(b, "trunc", op.getType(),
                          buildInstruction(b, "lshr", wide, {product, count}));
}

/// Dividing magnitudes avoids the trap of the most negative number over -1.
static Value convertDivision(Builder &b, AluOp op) {
  Opcode opcode = op.getOpcode();
  Value n = op.getOperand(0), d = op.getOperand(1);
  if (opcode == Opcode::UDiv || opcode == Opcode::UMod)
    return buildInstruction(b, opcode == Opcode::UDiv ? "udiv" : "urem",
                            n.getType(), {n, b.umax(d, 1)});
  return buildSignedDivision(b, op, [&](Value x, Value y, bool isRemainder) {
    return isRemainder ? b.umod(x, y) : b.udiv(x, y);
  });
}

static Value convertFind(Builder &b, AluOp op) {
  Value x = op.getOperand(0);
  unsigned top = getWidth(x) - 1;
  if (op.getOpcode() == Opcode::IFindMsb)
    x = b.ixor(x, b.ishr(x, top));
  bool isLowest = op.getOpcode() == Opcode::FindLsb;
  Value count = callIntrinsic(b, isLowest ? "cttz" : "ctlz", x.getType(),
                              {x, /*zeroIsPoison=*/b.boolean(false)});
  return isLowest ? b.select(b.ieq(x, 0), -1, count) : b.isub(top, count);
}

static void populateIntegerPatterns(RewritePatternSet &patterns) {
  using enum Opcode;
  static constexpr std::pair<Opcode, llvm::StringLiteral> instructions[] = {
      {IAdd, "add"},  {ISub, "sub"},    {IMul, "mul"},       {IAnd, "and"},
      {IOr, "or"},    {IXor, "xor"},    {Select, "select"},  {SExt, "sext"},
      {ZExt, "zext"}, {Trunc, "trunc"}, {Bitcast, "bitcast"}};
  for (auto [opcode, name] : instructions)
    add(patterns, {opcode}, [name = name](Builder &b, AluOp op) {
      return buildInstruction(b, name, op.getType(), op->getOperands());
    });

  static constexpr std::pair<Opcode, llvm::StringLiteral> intrinsics[] = {
      {IMin, "smin"},        {IMax, "smax"},
      {UMin, "umin"},        {UMax, "umax"},
      {IAddSat, "sadd.sat"}, {UAddSat, "uadd.sat"},
      {ISubSat, "ssub.sat"}, {USubSat, "usub.sat"},
      {BitCount, "ctpop"},   {BitReverse, "bitreverse"}};
  for (auto [opcode, name] : intrinsics)
    add(patterns, {opcode}, [name = name](Builder &b, AluOp op) {
      return callIntrinsic(b, name, op.getType(), op->getOperands());
    });

  using Predicate = LLVM::ICmpPredicate;
  static constexpr std::pair<Opcode, Predicate> comparisons[] = {
      {IEq, Predicate::eq},  {INe, Predicate::ne},  {ILt, Predicate::slt},
      {IGe, Predicate::sge}, {ULt, Predicate::ult}, {UGe, Predicate::uge}};
  for (auto [opcode, predicate] : comparisons)
    add(patterns, {opcode}, [predicate = predicate](Builder &b, AluOp op) {
      return LLVM::ICmpOp::create(b, predicate, op.getOperand(0),
                                  op.getOperand(1));
    });

  add(patterns, {INeg},
      [](Builder &b, AluOp op) { return b.isub(0, op.getOperand(0)); });
  add(patterns, {INot},
      [](Builder &b, AluOp op) { return b.ixor(op.getOperand(0), -1); });
  add(patterns, {IAbs}, [](Builder &b, AluOp op) {
    return callIntrinsic(b, "abs", op.getType(),
                         {op.getOperand(0), /*minIsPoison=*/b.boolean(false)});
  });
  add(patterns, {Pack}, [](Builder &b, AluOp op) {
    return buildInstruction(b, "bitcast", op.getType(),
                            b.vec(op->getOperands()));
  });
  add(patterns, {UnpackHigh}, [](Builder &b, AluOp op) {
    Type pair = getVectorOf(op.getType(), 2);
    return b.extract(buildInstruction(b, "bitcast", pair, op.getOperand(0)), 1);
  });
  add(patterns, {IShl, IShr, UShr}, convertShift);
  add(patterns, {IMulHigh, UMulHigh}, convertMulHigh);
  add(patterns, {UDiv, UMod, IDiv, IRem, IMod}, convertDivision);
  add(patterns, {FindLsb, UFindMsb, IFindMsb}, convertFind);
}

//===----------------------------------------------------------------------===//
// Floats
//===----------------------------------------------------------------------===//

/// Picks the control for the width of `value`.
static bool hasControl(FloatControls controls, FloatControls for16,
                       Value value) {
  unsigned place = llvm::Log2_32(getWidth(value) / 16);
  return has(controls, FloatControls(unsigned(for16) << place));
}

/// Lets LLVM take the liberties with `value` that nir allows for `op`. `nnan`
/// and `ninf` are never among them, since they give poison.
static Value relax(Value value, AluOp op, FloatControls controls) {
  // Vulkan's bounds on error hold for exact ops too, and are looser than
  // IEEE's.
  FastmathFlags flags =
      getWidth(value) < 64 ? FastmathFlags::afn : FastmathFlags::none;
  if (permits(op.getFlags(), controls, Permission::Contract))
    flags = flags | FastmathFlags::contract;
  if (permits(op.getFlags(), controls, Permission::NoSignedZero))
    flags = flags | FastmathFlags::nsz;
  value.getDefiningOp()->setAttr(
      "fastmathFlags", LLVM::FastmathFlagsAttr::get(value.getContext(), flags));
  return value;
}

/// An op on constants is here because the target must compute it.
static void keepUnfolded(Builder &b, AluOp op) {
  if (llvm::all_of(op->getOperands(), [](Value operand) {
        return operand.getDefiningOp<LLVM::ConstantOp>();
      }))
    op->setOperand(0, callIntrinsic(b, "arithmetic.fence", op.getType(),
                                    op.getOperand(0)));
}

static AluFlags getDirectedRounding(AluOp op, FloatControls controls) {
  if (has(op.getFlags(), AluFlags::Rte))
    return AluFlags::None;
  AluFlags given =
      op.getFlags() & (AluFlags::Rtz | AluFlags::Rtp | AluFlags::Rtn);
  if (given == AluFlags::None &&
      hasControl(controls, FloatControls::Rtz16, op.getResult()))
    return AluFlags::Rtz;
  return given;
}

/// Rounds to nearest, and takes one step back if that went the wrong way.
static Value narrow(Builder &b, Value x, Type type, AluFlags rounding) {
  Value nearest = buildInstruction(b, "fptrunc", type, x);
  if (rounding == AluFlags::None)
    return nearest;
  b.flags = AluFlags::Exact;
  Value rounded = b.f2f(nearest, getWidth(x)), bits = b.asInt(nearest);
  if (rounding == AluFlags::Rtz)
    return b.asFloat(
        b.select(b.flt(b.fabs(x), b.fabs(rounded)), b.isub(bits, 1), bits));
  Value upward = b.ior(b.ishr(bits, getBitWidth(type) - 1), 1);
  return b.asFloat(
      rounding == AluFlags::Rtp
          ? b.select(b.flt(rounded, x), b.iadd(bits, upward), bits)
          : b.select(b.flt(x, rounded), b.isub(bits, upward), bits));
}

static Value convertToFloat(Builder &b, AluOp op, FloatControls controls) {
  Value x = op.getOperand(0);
  AluFlags rounding = getDirectedRounding(op, controls);
  if (op.getOpcode() == Opcode::F2F)
    return getWidth(x) < getWidth(op.getResult())
               ? buildInstruction(b, "fpext", op.getType(), x)
               : narrow(b, x, op.getType(), rounding);
  StringRef name = op.getOpcode() == Opcode::I2F ? "sitofp" : "uitofp";
  if (rounding == AluFlags::None || op.getType().isF64())
    return buildInstruction(b, name, op.getType(), x);
  return narrow(b, buildInstruction(b, name, b.getF64Type(), x), op.getType(),
                rounding);
}

static void populateFloatPatterns(RewritePatternSet &patterns,
                                  FloatControls controls) {
  using enum Opcode;
  auto addRelaxed = [&](Opcode opcode, auto convert) {
    add(patterns, {opcode}, [=](Builder &b, AluOp op) {
      keepUnfolded(b, op);
      Value result = relax(convert(b, op), op, controls);
      // LLVM changes a sign without looking at the rest.
      if ((opcode == FNeg || opcode == FAbs) &&
          hasControl(controls, FloatControls::Flush16, result))
        return callIntrinsic(b, "canonicalize", op.getType(), result);
      return result;
    });
  };
  static constexpr std::pair<Opcode, llvm::StringLiteral> instructions[] = {
      {FNeg, "fneg"}, {FAdd, "fadd"}, {FMul, "fmul"}};
  for (auto [opcode, name] : instructions)
    addRelaxed(opcode, [name = name](Builder &b, AluOp op) {
      return buildInstruction(b, name, op.getType(), op->getOperands());
    });

  static constexpr std::pair<Opcode, llvm::StringLiteral> intrinsics[] = {
      {FAbs, "fabs"},    {FFloor, "floor"},         {FCeil, "ceil"},
      {FTrunc, "trunc"}, {FRoundEven, "roundeven"}, {FSqrt, "sqrt"},
      {FExp2, "exp2"},   {FLog2, "log2"},           {FSin, "sin"},
      {FCos, "cos"},     {FMin, "minimumnum"},      {FMax, "maximumnum"},
      {FFma, "fmuladd"}, {FFmaFused, "fma"},        {Ldexp, "ldexp"}};
  for (auto [opcode, name] : intrinsics)
    addRelaxed(opcode, [name = name](Builder &b, AluOp op) {
      return callIntrinsic(b, name, op.getType(), op->getOperands());
    });
  addRelaxed(FRcp, [](Builder &b, AluOp op) {
    return buildInstruction(b, "fdiv", op.getType(),
                            {b.number(op.getType(), 1), op.getOperand(0)});
  });

  using Predicate = LLVM::FCmpPredicate;
  static constexpr std::pair<Opcode, Predicate> comparisons[] = {
      {FEq, Predicate::oeq},
      {FNe, Predicate::une},
      {FLt, Predicate::olt},
      {FGe, Predicate::oge}};
  for (auto [opcode, predicate] : comparisons)
    add(patterns, {opcode}, [predicate = predicate](Builder &b, AluOp op) {
      return LLVM::FCmpOp::create(b, predicate, op.getOperand(0),
                                  op.getOperand(1));
    });

  add(patterns, {FRsq},
      [](Builder &b, AluOp op) { return b.frcp(b.fsqrt(op.getOperand(0))); });
  add(patterns, {FSign}, [](Builder &b, AluOp op) {
    Value x = op.getOperand(0);
    Value rest = b.select(b.flt(x, 0), -1, b.number(x.getType(), 0));
    return b.select(b.flt(0, x), 1, rest);
  });
  add(patterns, {F2I, F2U}, [](Builder &b, AluOp op) {
    StringRef name = op.getOpcode() == F2I ? "fptosi" : "fptoui";
    return freeze(b, buildInstruction(b, name, op.getType(), op.getOperand(0)));
  });
  // An f64 cannot show which way an i64 was rounded, so that is left over.
  for (Opcode opcode : {F2F, I2F, U2F})
    addExpansion(
        patterns, "llvm-to-float", opcode,
        [=](Operation *op) {
          return !op->getOperand(0).getType().isInteger(64) ||
                 getDirectedRounding(AluOp(op), controls) == AluFlags::None;
        },
        [=](Builder &b, Operation *op) {
          return convertToFloat(b, AluOp(op), controls);
        });
}

//===----------------------------------------------------------------------===//
// Constants and vectors
//===----------------------------------------------------------------------===//

static Value convertConstant(Builder &b, ConstantOp op) {
  llvm::APInt bits(getBitWidth(op.getType()), op.getBits());
  if (auto type = llvm::dyn_cast<mlir::FloatType>(op.getType()))
    return LLVM::ConstantOp::create(
        b, type, llvm::APFloat(type.getFloatSemantics(), bits));
  return LLVM::ConstantOp::create(b, op.getType(), bits);
}

static Value insert(Builder &b, Value vector, Value element, Value index) {
  return buildInstruction(b, "insertelement", vector.getType(),
                          {vector, element, index});
}

static Value extract(Builder &b, Value vector, Value index) {
  return buildInstruction(b, "extractelement", getElementType(vector.getType()),
                          {vector, index});
}

template <typename OpT>
static Value getIndexInRange(Builder &b, OpT op) {
  return b.umin(op.getIndex(), getNumElements(op.getVector().getType()) - 1);
}

void nir::populateArithmeticToLLVMPatterns(RewritePatternSet &patterns,
                                           FloatControls controls) {
  populateIntegerPatterns(patterns);
  populateFloatPatterns(patterns, controls);

  addExpansion<ConstantOp>(patterns, "llvm-constant", always, convertConstant);
  addExpansion<UndefOp>(
      patterns, "llvm-undef", [](UndefOp op) { return isData(op.getType()); },
      [](Builder &b, UndefOp op) {
        return freeze(b, LLVM::PoisonOp::create(b, op.getType()));
      });
  addExpansion<VecOp>(patterns, "llvm-vec", always, [](Builder &b, VecOp op) {
    Value vector = LLVM::PoisonOp::create(b, op.getType());
    for (auto [index, element] : llvm::enumerate(op.getElements()))
      vector = insert(b, vector, element, b.i32(index));
    return vector;
  });
  addExpansion<ExtractOp>(
      patterns, "llvm-extract", always, [](Builder &b, ExtractOp op) {
        return extract(b, op.getVector(), b.i32(op.getIndex()));
      });
  addExpansion<ExtractDynamicOp>(patterns, "llvm-extract-dynamic", always,
                                 [](Builder &b, ExtractDynamicOp op) {
                                   return extract(b, op.getVector(),
                                                  getIndexInRange(b, op));
                                 });
  addExpansion<InsertDynamicOp>(patterns, "llvm-insert-dynamic", always,
                                [](Builder &b, InsertDynamicOp op) {
                                  return insert(b, op.getVector(),
                                                op.getElement(),
                                                getIndexInRange(b, op));
                                });
}
