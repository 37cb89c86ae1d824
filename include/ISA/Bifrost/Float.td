//===- Float.td - Bifrost's floating-point arithmetic ---------------------===//

/// Either source of a 32-bit instruction may be a half. The ADD unit has only
/// the first four pairs.
defvar firstWidenings = "none none, none h0, none h1, h0 h0";
def fmaWidenings : Table<"swizzle0 swizzle1", 9,
  firstWidenings # ", h0 h1, h1 h1, h0 none, h1 none">;
def addWidenings : Table<"swizzle0 swizzle1", 9, firstWidenings>;

/// One bit negates a product.
class NegProduct<int start> : Table<"neg0 neg1", start, "0 0 | 1 1, 0 1 | 1 0">;

/// One bit and the order of the sources give both absolute values.
def orderedAbs : Table<"abs0 abs1", 6, "0 0 <= | 1 0 >, 1 0 <= | 1 1 >">;

defvar scalarPair = [Abs<1, 6>, Neg<0, 7>, Neg<1, 8>];
defvar vectorPair = [Neg<0, 7>, Neg<1, 8>, Halves<0, 9>, Halves<1, 11>];

let summary = "a * b + c, rounded once" in {
let commutes = 1 in
def : Fma<"FMA.f32", 0x000000, 3, [
  fmaWidenings, NegProduct<17>, Abs<0, 12>, Rounding<13>, Clamping<15>,
  Abs<1, 19>, Neg<2, 18>, Abs<2, 20>]>;
def : Fma<"FMA.v2f16", 0x400000, 3, [
  NegProduct<17>, Halves<0, 9>, Halves<1, 11>, Rounding<13>, Clamping<15>,
  Neg<2, 18>, Halves<2, 19>]>;
}

let summary = "a + b", commutes = 1 in {
def : Fma<"FADD.f32", 0x2c0000, 2,
  scalarPair # [Abs<0, 12>, Rounding<13>, Clamping<15>, fmaWidenings]>;
let stageSwizzles = ["none", "none"] in
def : Add<"FADD.f32", 0, 2, [OneOf<[
  Case<0x20000,
       scalarPair # [Rounding<13>, Clamping<11>, Abs<0, 15>, addWidenings]>,
  Case<0x75200, [Is<"round", "rto">]>]>]>;
def : Fma<"FADD.v2f16", 0x6c0000, 2,
  [orderedAbs] # vectorPair # [Rounding<13>, Clamping<15>]>;
def : Add<"FADD.v2f16", 0xa0000, 2,
  [Abs<1, 6>] # vectorPair # [Rounding<13>, Abs<0, 15>]>;
}

def minMaxRule
    : Table<"nanRule", 13, "nan_suppress*, nan_propagate, c, inverse_c">;

multiclass MinMax<string name, int bits_> {
  def : Add<name # ".f32", bits_, 2,
    scalarPair # [Clamping<11>, minMaxRule, Abs<0, 15>]>;
  let commutes = 1 in
  def : Add<name # ".v2f16", !or(bits_, 0x80000), 2,
    [orderedAbs] # vectorPair # [minMaxRule]>;
}
let summary = "The greater of a and b" in defm : MinMax<"FMAX", 0x00000>;
let summary = "The lesser of a and b" in defm : MinMax<"FMIN", 0x10000>;

class FloatCondition<int start>
    : Table<"condition", start, "eq, gt, ge, ne, lt, le, gtlt, total">;
class FloatResult<int start> : Table<"resultType", start, "i1*, f1, m1">;
def negFirst : Table<"neg0 neg1", 13, "0 0, 1 0">;

let summary = "a compared with b", commutes = 1 in {
def : Fma<"FCMP.f32", 0x240000, 2, [fmaWidenings] # scalarPair # [
  Abs<0, 12>, FloatCondition<13>, FloatResult<16>]>;
let stageSwizzles = ["none", "none"] in
def : Add<"FCMP.f32", 0x30000, 2, [
  addWidenings, negFirst, FloatCondition<6>, Abs<0, 11>, Abs<1, 12>,
  FloatResult<14>]>;
def : Fma<"FCMP.v2f16", 0x640000, 2, [OneOf<[
  Case<0x0000, [orderedAbs,
                Table<"condition", 13, "eq, gt, ge, ne, lt, le, gtlt">]>,
  Case<0xe000, [Is<"condition", "total <=">]>]>] # vectorPair #
  [FloatResult<16>]>;
def : Add<"FCMP.v2f16", 0xb0000, 2, [
  negFirst, FloatCondition<6>, Halves<0, 9>, Halves<1, 11>, FloatResult<14>]>;
}

// The instructions with one source come in pairs, which bit 5 tells apart.
class Shape<string type_, int bits_, Item lanes_, string stage_> {
  string type = type_;
  int fixed = bits_;
  Item lanes = lanes_;
  list<string> stage = [stage_];
}

foreach shape = [Shape<".f32", 0x20, Widen<0, 3>, "none">,
                 Shape<".v2f16", 0x00, Halves<0, 3>, "">] in
let stageSwizzles = shape.stage in {
  defvar operand = [Abs<0, 7>, Neg<0, 8>, shape.lanes];
  let summary = "a rounded to an integer" in {
  def : Fma<"FROUND" # shape.type, shape.fixed, 1, operand # [OneOf<[
    Case<0x70c000, [Rounding<9>]>, Case<0x707600, [Is<"round", "rtna">]>]>]>;
  def : Add<"FROUND" # shape.type, !or(0x3e800, shape.fixed), 1,
    operand # [Rounding<9>]>;
  }

  let summary = "The m of a = m * 2^e" in
  defm : Both<"FREXPM" # shape.type, !or(0x701a00, shape.fixed),
              !or(0x3da00, shape.fixed), 1, [Abs<0, 6>, shape.lanes, OneOf<[
    Case<0x100, [Bit<"forSqrt", 7>]>,
    Case<0x000, [Is<"forLog", "1">, Neg<0, 7>]>]>]>;

  let summary = "The e of a = m * 2^e; neg negates the result" in
  defm : Both<"FREXPE" # shape.type, !or(0x701c00, shape.fixed),
              !or(0x3dc00, shape.fixed), 1, [OneOf<[
    Case<0x000, [Neg<0, 6>, Bit<"forSqrt", 8>]>,
    Case<0x200, [Is<"forLog", "1">]>]>, shape.lanes]>;

  let summary = "The exponent of a", evidence = "Unknown" in {
  def : Add<"LOGB" # shape.type, !or(0x3d980, shape.fixed), 1, [shape.lanes]>;
  def : Add<"ILOGB" # shape.type, !or(0x3d9c0, shape.fixed), 1, [shape.lanes]>;
  }
}

defvar scaledProducts = "none none none, none clamp_0_inf none, "
  "none clamp_m1_1 none, none clamp_0_1 none, none none n, rtz none n, ";

class ScaledFma<string type, int bits_, string modes>
    : Fma<"FMA_RSCALE" # type, bits_, 4, [
  Table<"round clamp scaleRule", 12, scaledProducts # modes>, NegProduct<16>,
  Abs<0, 15>, Neg<2, 17>]>;

let summary = "(a * b + c) * 2^d" in {
def : ScaledFma<".f32", 0x280000, "none none scale16, none none left">;
let evidence = "Inferred" in
def : ScaledFma<".v2f16", 0x680000, "-, none none left">;
}

let summary = "(a + b) * 2^c" in
def : Add<"FADD_RSCALE.f32", 0x88000, 3, [
  Table<"clamp scaleRule round", 9, "none none none, -, clamp_0_1 none none, "
        "none n rtna, none n none, none n rtp, none n rtn, none n rtz">,
  Abs<1, 12>, Neg<0, 13>, Neg<1, 14>, Abs<0, 16>]>;

def scaleRounding
    : Table<"round", 6, "none, rtp, rtn, rtz, rtna, -, inf, inf0">;
let summary = "a * 2^b" in {
def : Add<"LDEXP.f32", 0x74c00, 2, [scaleRounding]>;
def : Add<"LDEXP.v2f16", 0x74e00, 2, [scaleRounding]>;
}

let summary = "a with any NaN made quiet", evidence = "Unknown" in {
defm : Both<"QUIET.f32", 0x701970, 0x3d970, 1>;
defm : Both<"QUIET.v2f16", 0x701900, 0x3d900, 1, [Halves<0, 4>]>;
}
