//===- Select.td - Bifrost's moves between registers, halves and lanes ----===//

let summary = "Nothing", hasResult = 0 in
defm : Both<"NOP", 0x701963, 0x3d964, 0>;

let summary = "a" in defm : Both<"MOV.i32", 0x701968, 0x3d968, 1>;

let summary = "a, with its swizzle" in {
def : Add<"SWZ.v2i16", 0x3d948, 1, [Lanes<0, 4, "h00, h10, -, h11">]>;
def : Add<"SWZ.v4i8", 0x3df40, 1,
  [Lanes<0, 3, replicatedBytes # ", b0011, b2233, b1032, b3210">]>;
}

let summary = "One lane from each source, a lowest" in {
let stageSwizzles = ["none", "none"] in
defm : Both<"MKVEC.v2i16", 0x70f000, 0x75300, 2, [Half<0, 6>, Half<1, 7>]>;
def : Fma<"MKVEC.v4i8", 0x710000, 4,
  [EvenByte<0, 12>, EvenByte<1, 13>, EvenByte<2, 14>, EvenByte<3, 15>]>;
}

multiclass Selects<string prefix, int width, int bits_> {
  let evidence = "Inferred" in
  def : Fma<prefix # "f" # width, bits_, 4,
    [Table<"condition", 12, "eq, gt, ge">]>;
  def : Fma<prefix # "i" # width, !or(bits_, 0x3000), 4,
    [Is<"condition", "eq">]>;
  def : Fma<prefix # "s" # width, !or(bits_, 0x4000), 4, [Greater<12>]>;
  def : Fma<prefix # "u" # width, !or(bits_, 0x6000), 4, [Greater<12>]>;
}

let summary = "c if a compares true with b, else d", commutes = 1,
    selects = 1 in {
defm : Selects<"CSEL.", 32, 0x2e0000>;
defm : Selects<"CSEL.v2", 16, 0x6e0000>;
}

def muxTest : Table<"mux", 9, "neg, int_zero*, fp_zero, bit">;
let summary = "a if c passes the test, else b" in {
def : Add<"MUX.i32", 0x74000, 3, [muxTest]>;
def : Add<"MUX.v2i16", 0x70000, 3,
  [muxTest, SwapHalves<0, 13>, SwapHalves<1, 12>, SwapHalves<2, 11>]>;
def : Add<"MUX.v4i8", 0x74800, 3, [Table<"mux", 9, "neg, int_zero*">]>;
}

let summary = "a in lane b of this lane's group",
    selectors = [OnlyPorts, AnySource] in {
def : Add<"CLPER.i32", 0x7c000, 2, [
  Table<"laneOp", 6, "none, xor, accumulate, shift">,
  Table<"subgroup", 8, !interleave(Subgroup.values, ", ")>,
  Table<"inactiveResult", 10, !interleave(InactiveResult.values, ", ")>]>;
def : Add<"CLPER_OLD.i32", 0x3f0c0, 2>;
}

let summary = "A bit for each active lane whose a is not zero" in
def : Add<"WMASK", 0x3d700, 1, [
  Number<"fill", 3, 2>,
  Table<"subgroup", 4, "subgroup2, subgroup4, subgroup8">]>;
