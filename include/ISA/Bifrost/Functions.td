//===- Functions.td - The parts of Bifrost's special functions ------------===//

/// An instruction of the lookup unit, which cannot read `t`.
class Lookup<string mnemonic, int bits_, int numSources, list<Item> layout = []>
    : Add<mnemonic, bits_, numSources, layout> {
  let selectors = [NotStage, NotStage];
}

defvar signedArgument = [Neg<0, 3>, Abs<0, 4>];
defvar argument = signedArgument # [Bit<"divideByZero", 5>];
/// The argument has 32 bits, or is either half.
def anyWidth : OneOf<[Case<0x00>, Case<0x40, [Lanes<0, 7, "h0, h1">]>]>;

let summary = "1 / a" in {
def : Lookup<"FRCP.f32", 0x66000, 1, signedArgument>;
def : Lookup<"FRCP.f16", 0x67080, 1, argument # [Half<0, 8>]>;
}
let summary = "1 / sqrt(a)" in {
def : Lookup<"FRSQ.f32", 0x66100, 1, signedArgument>;
def : Lookup<"FRSQ.f16", 0x67280, 1, argument # [Half<0, 8>]>;
}

let summary = "2^(a / 2^24) for an integer a, or NaN if b is" in
def : Lookup<"FEXP.f32", 0x66ac0, 2>;
let summary = "log2(m) / (m - 1), where m is FREXPM.log of a" in
def : Lookup<"FLOGD.f32", 0x66340, 1>;
let summary = "a + FREXPM.log of b" in
def : Fma<"FADD_LSCALE.f32", 0x70f400, 2,
  [Abs<0, 6>, Neg<0, 7>, Abs<1, 8>, Neg<1, 9>]>;

let summary = "The sine of (a & 63) * pi / 32" in
def : Lookup<"FSIN_TABLE.u6", 0x67a80, 1, [Bit<"tableOffset", 4>]>;
let summary = "The cosine of (a & 63) * pi / 32" in
def : Lookup<"FCOS_TABLE.u6", 0x67a88, 1, [Bit<"tableOffset", 4>]>;

// The G71 starts from these estimates.
let summary = "An estimate of 1 / FREXPM of a" in
def : Lookup<"FRCP_APPROX.f32", 0x67000, 1, [anyWidth] # argument>;
let summary = "An estimate of 1 / sqrt(FREXPM.sqrt of a)" in
def : Lookup<"FRSQ_APPROX.f32", 0x67100, 1, [anyWidth] # argument>;
let summary = "2^((a & 15) / 16)" in
def : Lookup<"FEXP_TABLE.u4", 0x67ac0, 1,
  [Table<"adjust", 3, "none, small, low">]>;
let summary = "A factor that brings a's mantissa near 1, or minus its log" in
def : Lookup<"FLOG_TABLE.f32", 0, 1, [Order<"logMode precision">, OneOf<[
  Case<0x67300, [anyWidth, Is<"logMode", "red">] # argument>,
  Case<0x67b00, [anyWidth, Table<"logMode", 5, "base2, natural">] #
                signedArgument>,
  Case<0x67ae0, [Table<"logMode", 3, "natural, base2">,
                 Table<"precision", 4, "high, low">]>]>]>;

let evidence = "Unknown" in {
let summary = "A step of a sine or cosine" in
def : Lookup<"FSINCOS_OFFSET.u6", 0x67aa0, 1, [Bit<"scale", 3>]>;

let summary = "A step of a cube root" in {
def : Lookup<"FRCBRT_APPROX_A.f32", 0x67200, 1, [anyWidth] # argument>;
def : Lookup<"FRCBRT_APPROX_B.f32", 0x67ab0, 1>;
def : Lookup<"FRCBRT_APPROX_C.f32", 0x67ab8, 1>;
}

let summary = "A step of an arctangent" in {
def : Lookup<"FATAN_ASSIST.f32", 0x67a00, 2>;
def : Lookup<"FATAN_ASSIST.f16", 0x67800, 2, [Half<0, 7>, Half<1, 6>]>;
def : Lookup<"FATAN_TABLE.f32", 0x67a40, 2>;
def : Lookup<"FATAN_TABLE.f16", 0x67900, 2, [Half<0, 7>, Half<1, 6>]>;
}

let summary = "The special cases of a power" in {
def : Lookup<"FPOW_SC_DET.f32", 0x67640, 2,
  [Table<"powerFunction", 7, "pow, powr, pown, rootn">]>;
def : Lookup<"FPOW_SC_DET.f16", 0, 2, [Half<0, 7>, OneOf<[
  Case<0x67400, [Table<"powerFunction", 8, "pow, powr">,
                 Lanes<1, 6, "h0 | none, h1">]>,
  Case<0x67600, [Table<"powerFunction", 8, "pown, rootn">]>]>]>;
def : Add<"FPOW_SC_APPLY", 0x75080, 2>;
}

let summary = "The class of a float" in {
def : Lookup<"FPCLASS.f32", 0x67c50, 1>;
def : Lookup<"FPCLASS.f16", 0x67c40, 1, [Half<0, 3>]>;
}

let summary = "A step of normalizing a vector" in {
def : Fma<"VN_ASST1.f32", 0x27c000, 4, [Neg<2, 12>]>;
def : Fma<"VN_ASST1.f16", 0x6eb000, 3,
  [Bit<"highHalf", 9>, Bit<"lowHalf", 10>, Neg<2, 11>]>;
def : Add<"VN_ASST2.f32", 0, 1, [OneOf<[
  Case<0x3df80, [Neg<0, 3>]>, Case<0x3de80, [Is<"scale", "1">, Neg<0, 4>]>]>]>;
def : Add<"VN_ASST2.v2f16", 0x3dfa0, 1, [Neg<0, 3>]>;
}

let summary = "A product for a texture's slice" in {
def : Fma<"FMUL_SLICE.f32", 0x70cb40, 2>;
def : Fma<"FMUL_CSLICE", 0x70d000, 2, [Half<0, 6>, Abs<0, 7>, Neg<0, 8>]>;
}
}
