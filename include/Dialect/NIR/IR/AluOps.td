//===- AluOps.td - Arithmetic, logic and conversions ----------------------===//
//
// ALU ops are pure, elementwise and total. They share one property, so that
// `nir::AluOp` can view, build and evaluate any of them by its opcode.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_IR_ALUOPS_TD
#define IR3_DIALECT_NIR_IR_ALUOPS_TD

include "Dialect/NIR/IR/Base.td"

def Nir_AluFlags : Nir_Flags<"AluFlags", "ALU flags", [
  // Only rewrites that keep every bit of the result may touch the op. This
  // withholds each of the permissions below.
  "exact",
  // The op may be computed at 16 bits.
  "relaxed",
  // The result is known not to wrap as an unsigned number.
  "nuw",
  // A dot product's accumulation saturates.
  "sat",
  // A conversion to float must round to even, zero, +inf or -inf.
  "rte", "rtz", "rtp", "rtn",
  // The angle of a sine or cosine is already within [-pi, pi].
  "reduced",
  // Each withholds one permission, in the order of Permissions.h.
  "no_contract", "no_reassoc", "no_recip", "no_transform",
  "keep_nan", "keep_inf", "keep_signed_zero"]>;

def Nir_AluTrait : NativeOpTrait<"Alu"> { let cppNamespace = "::nir::trait"; }

class Nir_AluOp<string mnemonic, string brief, string details, string example,
                dag inputs, Type output, list<Trait> traits>
    : Nir_Op<mnemonic, traits # [Pure, Nir_AluTrait]> {
  let summary = brief;
  let description = !if(!empty(details), brief # ".", details) #
      "\n\n```mlir\n%r = nir." # mnemonic # " " # example # "\n```\n";
  let arguments = !con(inputs, (ins Nir_FlagsProp<Nir_AluFlags>:$flags));
  let results = (outs output:$result);

  defvar names = !foreach(i, !range(!size(inputs)), !getdagname(inputs, i));
  string operandFormat =
      "($flags^)? $" # !interleave(names, " `,` $") # " attr-dict `:` ";
  dag operandParameters =
      !con(!dag(ins, !listsplat("::mlir::Value", !size(inputs)), names),
           (ins CArg<"AluFlags", "AluFlags::None">:$flags));
  string buildOperands = "$_state.addOperands({" # !interleave(names, ", ") #
      "});\n$_state.getOrAddProperties<Properties>().flags = flags;\n";
  let skipDefaultBuilders = 1;
}

// An op whose result type follows from its operands.
class Nir_InferredAluOp<string mnemonic, string brief, string details,
                        string example, dag inputs, Type output,
                        string resultType, list<Trait> traits>
    : Nir_AluOp<mnemonic, brief, details, example, inputs, output, traits> {
  let builders = [OpBuilder<operandParameters,
      buildOperands # "$_state.addTypes(" # resultType # ");">];
}

class Nir_UniformAluOp<string mnemonic, string brief, string details,
                       string example, dag inputs, Type type,
                       list<Trait> traits = []>
    : Nir_InferredAluOp<mnemonic, brief, details, example, inputs, type,
                        !getdagname(inputs, 0) # ".getType()",
                        traits # [SameOperandsAndResultType]> {
  let assemblyFormat = operandFormat # "type($result)";
}

class Nir_IntUnaryOp<string mnemonic, string brief, string details = "",
                     Type type = Nir_Ints>
    : Nir_UniformAluOp<mnemonic, brief, details, "%a : i32", (ins type:$input),
                       type>;

class Nir_IntBinaryOp<string mnemonic, string brief, string details = "",
                      list<Trait> traits = [], Type type = Nir_Ints>
    : Nir_UniformAluOp<mnemonic, brief, details, "%a, %b : i32",
                       (ins type:$lhs, type:$rhs), type, traits>;

class Nir_IntCommutativeOp<string mnemonic, string brief, string details = "",
                           Type type = Nir_Ints>
    : Nir_IntBinaryOp<mnemonic, brief, details, [Commutative], type>;

class Nir_ShiftOp<string mnemonic, string brief>
    : Nir_IntBinaryOp<mnemonic, brief,
                      "The count is taken modulo the width of the type.">;

class Nir_DivisionOp<string mnemonic, string brief>
    : Nir_IntBinaryOp<mnemonic, brief,
        "Never traps. Division by zero gives an unspecified number.">;

class Nir_BitFieldExtractOp<string mnemonic, string brief>
    : Nir_UniformAluOp<mnemonic, brief,
        "An empty field gives 0, and one that leaves the type an unspecified "
        "number.", "%a, %offset, %count : i32",
        (ins Nir_Ints:$input, Nir_Ints:$offset, Nir_Ints:$count), Nir_Ints>;

class Nir_DotOp<string mnemonic, string brief>
    : Nir_UniformAluOp<mnemonic, brief,
        "Adds the dot product of the packed elements to the accumulator, "
        "wrapping unless `sat` is given.", "sat %a, %b, %sum : i32",
        (ins Nir_Ints:$lhs, Nir_Ints:$rhs, Nir_Ints:$addend), Nir_Ints>;

class Nir_FloatUnaryOp<string mnemonic, string brief, string details = "">
    : Nir_UniformAluOp<mnemonic, brief, details, "%a : f32",
                       (ins Nir_Floats:$input), Nir_Floats>;

class Nir_FloatBinaryOp<string mnemonic, string brief, string details = "",
                        list<Trait> traits = [Commutative]>
    : Nir_UniformAluOp<mnemonic, brief, details, "%a, %b : f32",
                       (ins Nir_Floats:$lhs, Nir_Floats:$rhs), Nir_Floats,
                       traits>;

class Nir_HasElementWidth<string from, string to, int width>
    : TypesMatchWith<to # " is i" # width # " in the shape of " # from, from, to,
                     "::nir::getIntLike($_self, " # width # ")">;

class Nir_CompareOp<string mnemonic, string brief, string details,
                    string example, Type type, list<Trait> traits>
    : Nir_InferredAluOp<mnemonic, brief, details, example,
        (ins type:$lhs, type:$rhs), Nir_Bools, "getIntLike(lhs.getType(), 1)",
        traits # [SameTypeOperands, Nir_HasElementWidth<"lhs", "result", 1>]> {
  let assemblyFormat = operandFormat # "type($lhs)";
}

class Nir_IntCompareOp<string mnemonic, string brief, Type type = Nir_Ints,
                       list<Trait> traits = []>
    : Nir_CompareOp<mnemonic, brief, "", "%a, %b : i32", type, traits>;

class Nir_FloatCompareOp<string mnemonic, string brief, string ifNaN,
                         list<Trait> traits = []>
    : Nir_CompareOp<mnemonic, brief, ifNaN # " if either operand is NaN.",
                    "%a, %b : f32", Nir_Floats, traits>;

class Nir_ConvertOp<string mnemonic, string brief, string details,
                    string example, Type from, Type to,
                    dag inputs = (ins from:$input), list<Trait> traits = []>
    : Nir_AluOp<mnemonic, brief, details, example, inputs, to, traits> {
  let builders = [OpBuilder<!con((ins "::mlir::Type":$type), operandParameters),
                            buildOperands # "$_state.addTypes(type);">];
  let assemblyFormat = operandFormat # "type($" # !getdagname(inputs, 0) #
                       ") `to` type($result)";
}

//===----------------------------------------------------------------------===//
// Integers
//===----------------------------------------------------------------------===//

def Nir_INegOp : Nir_IntUnaryOp<"ineg", "Two's complement negation">;
def Nir_IAbsOp : Nir_IntUnaryOp<"iabs", "Signed magnitude",
  "The most negative number gives itself.">;
def Nir_IAddOp : Nir_IntCommutativeOp<"iadd", "Wrapping sum">;
def Nir_ISubOp : Nir_IntBinaryOp<"isub", "Wrapping difference">;
def Nir_IMulOp : Nir_IntCommutativeOp<"imul", "Low half of the product">;
def Nir_IMulHighOp : Nir_IntCommutativeOp<"imul_high",
  "High half of the signed product">;
def Nir_UMulHighOp : Nir_IntCommutativeOp<"umul_high",
  "High half of the unsigned product">;
def Nir_IMul24Op : Nir_IntCommutativeOp<"imul24",
  "32-bit product of the sign-extended low 24 bits">;
def Nir_UMul24Op : Nir_IntCommutativeOp<"umul24",
  "32-bit product of the low 24 bits">;
def Nir_IDivOp : Nir_DivisionOp<"idiv", "Signed quotient, toward zero">;
def Nir_UDivOp : Nir_DivisionOp<"udiv", "Unsigned quotient">;
def Nir_IRemOp : Nir_DivisionOp<"irem", "Remainder with the dividend's sign">;
def Nir_IModOp : Nir_DivisionOp<"imod", "Remainder with the divisor's sign">;
def Nir_UModOp : Nir_DivisionOp<"umod", "Unsigned remainder">;
def Nir_IMinOp : Nir_IntCommutativeOp<"imin", "Signed minimum">;
def Nir_IMaxOp : Nir_IntCommutativeOp<"imax", "Signed maximum">;
def Nir_UMinOp : Nir_IntCommutativeOp<"umin", "Unsigned minimum">;
def Nir_UMaxOp : Nir_IntCommutativeOp<"umax", "Unsigned maximum">;
def Nir_IAddSatOp : Nir_IntCommutativeOp<"iadd_sat", "Signed saturating sum">;
def Nir_UAddSatOp : Nir_IntCommutativeOp<"uadd_sat", "Unsigned saturating sum">;
def Nir_ISubSatOp : Nir_IntBinaryOp<"isub_sat", "Signed saturating difference">;
def Nir_USubSatOp : Nir_IntBinaryOp<"usub_sat",
  "Unsigned saturating difference">;
def Nir_UAddCarryOp : Nir_IntCommutativeOp<"uadd_carry",
  "1 if the unsigned sum wraps, else 0">;
def Nir_USubBorrowOp : Nir_IntBinaryOp<"usub_borrow",
  "1 if the unsigned difference wraps, else 0">;

def Nir_SDot4x8Op : Nir_DotOp<"sdot_4x8", "Dot product of signed bytes">;
def Nir_UDot4x8Op : Nir_DotOp<"udot_4x8", "Dot product of unsigned bytes">;
def Nir_SUDot4x8Op : Nir_DotOp<"sudot_4x8",
  "Dot product of signed bytes with unsigned bytes">;
def Nir_SDot2x16Op : Nir_DotOp<"sdot_2x16", "Dot product of signed halves">;
def Nir_UDot2x16Op : Nir_DotOp<"udot_2x16", "Dot product of unsigned halves">;

//===----------------------------------------------------------------------===//
// Bits. The first four are also the logic of i1.
//===----------------------------------------------------------------------===//

def Nir_INotOp : Nir_IntUnaryOp<"inot", "Complement of each bit", "", Nir_Bits>;
def Nir_IAndOp : Nir_IntCommutativeOp<"iand", "Bitwise and", "", Nir_Bits>;
def Nir_IOrOp : Nir_IntCommutativeOp<"ior", "Bitwise or", "", Nir_Bits>;
def Nir_IXorOp : Nir_IntCommutativeOp<"ixor", "Bitwise exclusive or", "",
                                      Nir_Bits>;
def Nir_IShlOp : Nir_ShiftOp<"ishl", "Shift left">;
def Nir_IShrOp : Nir_ShiftOp<"ishr", "Shift right, copying the sign">;
def Nir_UShrOp : Nir_ShiftOp<"ushr", "Shift right, filling with zeros">;
def Nir_BitCountOp : Nir_IntUnaryOp<"bit_count", "Number of set bits">;
def Nir_BitReverseOp : Nir_IntUnaryOp<"bit_reverse", "Bits in reverse order">;
def Nir_FindLsbOp : Nir_IntUnaryOp<"find_lsb", "Index of the lowest set bit",
  "Zero gives -1.">;
def Nir_UFindMsbOp : Nir_IntUnaryOp<"ufind_msb", "Index of the highest set bit",
  "Zero gives -1.">;
def Nir_IFindMsbOp : Nir_IntUnaryOp<"ifind_msb",
  "Index of the highest bit that differs from the sign", "0 and -1 give -1.">;
def Nir_UBfeOp : Nir_BitFieldExtractOp<"ubfe", "Zero-extended bit field">;
def Nir_IBfeOp : Nir_BitFieldExtractOp<"ibfe", "Sign-extended bit field">;
def Nir_BfiOp : Nir_UniformAluOp<"bfi", "Replace a bit field",
  "The low `count` bits of `field` replace those of `input` at `offset`. A "
  "field that leaves the type gives an unspecified number.",
  "%a, %field, %offset, %count : i32",
  (ins Nir_Ints:$input, Nir_Ints:$field, Nir_Ints:$offset, Nir_Ints:$count),
  Nir_Ints>;

//===----------------------------------------------------------------------===//
// Floats. Subtraction is `fadd` of `fneg`.
//===----------------------------------------------------------------------===//

def Nir_FNegOp : Nir_FloatUnaryOp<"fneg", "Flip the sign">;
def Nir_FAbsOp : Nir_FloatUnaryOp<"fabs", "Clear the sign">;
def Nir_FSatOp : Nir_FloatUnaryOp<"fsat", "Clamp to [0, 1]",
  "NaN and -0.0 both give +0.0, which a min/max pair does not promise.">;
def Nir_FSignOp : Nir_FloatUnaryOp<"fsign", "-1, 0 or 1, by the sign",
  "Both zeros and NaN give +0.0.">;
def Nir_FFloorOp : Nir_FloatUnaryOp<"ffloor", "Round down to a whole number">;
def Nir_FCeilOp : Nir_FloatUnaryOp<"fceil", "Round up to a whole number">;
def Nir_FTruncOp : Nir_FloatUnaryOp<"ftrunc", "Drop the fraction">;
def Nir_FRoundEvenOp : Nir_FloatUnaryOp<"fround_even",
  "Nearest whole number, ties to even">;
def Nir_FFractOp : Nir_FloatUnaryOp<"ffract", "x - floor(x)">;
def Nir_FRcpOp : Nir_FloatUnaryOp<"frcp", "1 / x">;
def Nir_FRsqOp : Nir_FloatUnaryOp<"frsq", "1 / sqrt(x)">;
def Nir_FSqrtOp : Nir_FloatUnaryOp<"fsqrt", "Square root">;
def Nir_FExp2Op : Nir_FloatUnaryOp<"fexp2", "2 to the power x">;
def Nir_FLog2Op : Nir_FloatUnaryOp<"flog2", "Logarithm to base 2">;
def Nir_FSinOp : Nir_FloatUnaryOp<"fsin", "Sine of any angle in radians">;
def Nir_FCosOp : Nir_FloatUnaryOp<"fcos", "Cosine of any angle in radians">;
def Nir_FAddOp : Nir_FloatBinaryOp<"fadd", "Rounded sum">;
def Nir_FMulOp : Nir_FloatBinaryOp<"fmul", "Rounded product">;
def Nir_FDivOp : Nir_FloatBinaryOp<"fdiv", "Quotient",
  "May be computed as a product with the reciprocal.", []>;
def Nir_FPowOp : Nir_FloatBinaryOp<"fpow", "x to the power y",
  "May be computed as exp2(y * log2(x)).", []>;
def Nir_FMinOp : Nir_FloatBinaryOp<"fmin", "Lesser operand",
  "A NaN operand is ignored, and -0.0 is less than +0.0.">;
def Nir_FMaxOp : Nir_FloatBinaryOp<"fmax", "Greater operand",
  "A NaN operand is ignored, and -0.0 is less than +0.0.">;
def Nir_FFmaOp : Nir_UniformAluOp<"ffma",
  "a * b + c, rounded once or twice",
  "Each target does what is cheaper there, and always the same. The "
  "interpreter rounds once.", "%a, %b, %c : f32",
  (ins Nir_Floats:$lhs, Nir_Floats:$rhs, Nir_Floats:$addend), Nir_Floats>;
def Nir_FFmaFusedOp : Nir_UniformAluOp<"ffma_fused", "a * b + c, rounded once",
  "A target without such an instruction runs a routine of some sixty.",
  "%a, %b, %c : f32",
  (ins Nir_Floats:$lhs, Nir_Floats:$rhs, Nir_Floats:$addend), Nir_Floats>;
def Nir_FrexpSigOp : Nir_FloatUnaryOp<"frexp_sig",
  "Significand, with a magnitude in [0.5, 1)",
  "Zeros, infinities and NaN give themselves.">;

def Nir_FrexpExpOp : Nir_InferredAluOp<"frexp_exp",
    "Exponent that goes with `frexp_sig`",
    "The result is an i32. Zeros, infinities and NaN give 0.", "%a : f32",
    (ins Nir_Floats:$input), Nir_Ints, "getIntLike(input.getType(), 32)",
    [Nir_HasElementWidth<"input", "result", 32>]> {
  let assemblyFormat = operandFormat # "type($input)";
}

def Nir_LdexpOp : Nir_InferredAluOp<"ldexp", "Scale by a power of two",
    "The exponent is a signed i32.", "%a, %exponent : f32",
    (ins Nir_Floats:$input, Nir_Ints:$exponent), Nir_Floats, "input.getType()",
    [AllTypesMatch<["input", "result"]>,
     Nir_HasElementWidth<"result", "exponent", 32>]> {
  let assemblyFormat = operandFormat # "type($result)";
}

//===----------------------------------------------------------------------===//
// Comparisons. Swapped operands and `inot` give the other predicates.
//===----------------------------------------------------------------------===//

def Nir_IEqOp : Nir_IntCompareOp<"ieq", "a == b", Nir_Bits, [Commutative]>;
def Nir_INeOp : Nir_IntCompareOp<"ine", "a != b", Nir_Bits, [Commutative]>;
def Nir_ILtOp : Nir_IntCompareOp<"ilt", "Signed a < b">;
def Nir_IGeOp : Nir_IntCompareOp<"ige", "Signed a >= b">;
def Nir_ULtOp : Nir_IntCompareOp<"ult", "Unsigned a < b">;
def Nir_UGeOp : Nir_IntCompareOp<"uge", "Unsigned a >= b">;
def Nir_FEqOp : Nir_FloatCompareOp<"feq", "a == b", "False", [Commutative]>;
def Nir_FNeOp : Nir_FloatCompareOp<"fne", "a != b", "True", [Commutative]>;
def Nir_FLtOp : Nir_FloatCompareOp<"flt", "a < b", "False">;
def Nir_FGeOp : Nir_FloatCompareOp<"fge", "a >= b", "False">;

def Nir_SelectOp : Nir_InferredAluOp<"select", "One of two values",
    "Vectors take a vector of conditions.", "%condition, %a, %b : f32",
    (ins Nir_Bools:$condition, Nir_Any:$trueValue, Nir_Any:$falseValue),
    Nir_Any, "trueValue.getType()",
    [AllTypesMatch<["trueValue", "falseValue", "result"]>,
     Nir_HasElementWidth<"result", "condition", 1>]> {
  let assemblyFormat = operandFormat # "type($result)";
}

//===----------------------------------------------------------------------===//
// Conversions
//===----------------------------------------------------------------------===//

def Nir_SExtOp : Nir_ConvertOp<"sext", "Widen, copying the sign",
  "True gives -1.", "%a : i16 to i32", Nir_Bits, Nir_Ints>;
def Nir_ZExtOp : Nir_ConvertOp<"zext", "Widen with zeros", "True gives 1.",
  "%a : i1 to i32", Nir_Bits, Nir_Ints>;
def Nir_TruncOp : Nir_ConvertOp<"trunc", "Keep the low bits", "",
  "%a : i32 to i8", Nir_Ints, Nir_Ints>;
def Nir_I2FOp : Nir_ConvertOp<"i2f", "Signed integer to float", "",
  "%a : i32 to f32", Nir_Ints, Nir_Floats>;
def Nir_U2FOp : Nir_ConvertOp<"u2f", "Unsigned integer to float",
  "True gives 1.0.", "%a : i32 to f32", Nir_Bits, Nir_Floats>;
def Nir_F2IOp : Nir_ConvertOp<"f2i", "Float to signed integer, toward zero",
  "A value out of range gives an unspecified number.", "%a : f32 to i32",
  Nir_Floats, Nir_Ints>;
def Nir_F2UOp : Nir_ConvertOp<"f2u", "Float to unsigned integer, toward zero",
  "A value out of range gives an unspecified number.", "%a : f32 to i32",
  Nir_Floats, Nir_Ints>;
def Nir_F2FOp : Nir_ConvertOp<"f2f", "Float to a float of another width",
  "Without a rounding flag, the shader's float controls decide.",
  "rtz %a : f32 to f16", Nir_Floats, Nir_Floats>;
def Nir_BitcastOp : Nir_ConvertOp<"bitcast",
  "The same bits as another type of equal width", "", "%a : f32 to i32",
  Nir_Numbers, Nir_Numbers>;
def Nir_PackOp : Nir_ConvertOp<"pack", "Join a low and a high half", "",
  "%low, %high : i32 to i64", Nir_Ints, Nir_Ints,
  (ins Nir_Ints:$low, Nir_Ints:$high), [SameTypeOperands]>;
def Nir_UnpackHighOp : Nir_ConvertOp<"unpack_high", "The high half",
  "`nir.trunc` gives the low half.", "%a : i64 to i32", Nir_Ints, Nir_Ints>;

#endif // IR3_DIALECT_NIR_IR_ALUOPS_TD
