//===- Integer.td - Bifrost's integer arithmetic and comparisons ----------===//

defvar replicatedBytes = "b0000, b1111, b2222, b3333";

// How a sum reads its sources. In the first group, the sign matters only to
// saturation; in the second, it also extends the narrow lanes of b.
defvar wholeWords = [Case<0x0600>];
defvar narrowInWords = [Case<0x2c00, [Lanes<1, 9, "h0, h1">]>,
                        Case<0x2000, [Lanes<1, 9, "b0, b1, b2, b3">]>];
defvar wholeHalves = [Case<0x0800, [SwapHalves<0, 10>, SwapHalves<1, 9>]>,
                      Case<0x2c40, [Lanes<1, 9, "h00, h11">]>];
defvar narrowInHalves = [Case<0x2800, [Lanes<1, 9, "b01, b23">]>];
defvar wholeBytes = [Case<0x0400, [Is<"swizzle0 swizzle1", "b0123* b0123*">]>,
                     Case<0x2040, [Lanes<1, 9, replicatedBytes>]>,
                     Case<0x2840, [Lanes<1, 9, "b0101, b2323">]>];

/// Bit 7 says unsigned, and is set only where that changes the result.
multiclass Sum<string prefix, int width, int bits_, list<Case> whole,
               list<Case> narrow> {
  def : Add<prefix # "s" # width, bits_, 2,
    [Bit<"saturate", 8>, OneOf<whole # narrow>]>;
  def : Add<prefix # "u" # width, bits_, 2, [OneOf<[
    Case<0x180, [Is<"saturate", "1">, OneOf<whole>]>,
    Alias<0x000, [OneOf<whole>]>,
    Case<0x080, [Bit<"saturate", 8>, OneOf<narrow>]>]>]>;
}

multiclass Sums<string name, int bits_> {
  let stageSwizzles = ["", "none"] in {
  defm : Sum<name # ".", 32, bits_, wholeWords, narrowInWords>;
  defm : Sum<name # ".v4", 8, bits_, wholeBytes, []>;
  }
  let stageSwizzles = ["", "none h00 h10"] in
  defm : Sum<name # ".v2", 16, bits_, wholeHalves, narrowInHalves>;
}
let summary = "a + b" in defm : Sums<"IADD", 0xbc000>;
let summary = "a - b" in defm : Sums<"ISUB", 0xbd000>;

let summary = "a + b + the carry c" in def : Fma<"IADDC.i32", 0x27fc00, 3>;
let summary = "a - b - the borrow c", evidence = "Unknown" in
def : Fma<"ISUBB.i32", 0x27fe00, 3>;

def halvingRound : Table<"round", 12, "rtn*, rtp">;
let summary = "(a + b) / 2, without overflow" in
foreach s = ["s", "u"] in {
  defvar bits_ = !if(!eq(s, "u"), 0xbc0c0, 0xbc040);
  def : Add<"HADD." # s # "32", !or(bits_, 0x600), 2, [halvingRound]>;
  def : Add<"HADD.v2" # s # "16", !or(bits_, 0x800), 2,
    [halvingRound, SwapHalves<0, 10>, SwapHalves<1, 9>]>;
  def : Add<"HADD.v4" # s # "8", !or(bits_, 0x400), 2, [halvingRound]>;
}

let evidence = "Inferred" in {
let summary = "The low word of a + (b << shift), in 64 bits" in {
defvar amount = Number<"shift", 6, 8>;
def : Fma<"SHADDXL.i64", 0x70e600, 2, [amount]>;
def : Fma<"SHADDXL.s32", 0x70e800, 2, [amount, Lanes<1, 9, "h0, h1, none">]>;
def : Fma<"SHADDXL.u32", 0x70e000, 2, [amount, Lanes<1, 9, "h0, h1, none">]>;
}
let summary = "The high word of its tuple's SHADDXL" in
def : Add<"SHADDXH.i32", 0x3f8c0, 2>;

let summary = "The sum of the products of the bytes of a and b" in
def : Fma<"IDP.v4i8", 0x73e8c0, 2,
  [Table<"sign0", 9, "zext, sext">, Table<"sign1", 10, "zext, sext">]>;
}

let summary = "The low bits of a * b" in {
def : Fma<"IMUL.i32", 0, 2, [OneOf<[
  Case<0x73c0c0>,
  Case<0x73c8c0, [Lanes<1, 9, "h0, h1">, Table<"extend", 10, "zext, sext">]>,
  Case<0x73b0c0, [Lanes<1, 9, "b0, b1, b2, b3">,
                  Table<"extend", 11, "zext, sext">]>]>]>;
def : Fma<"IMUL.v2i16", 0x7240c0, 2, [Halves<0, 9>, Halves<1, 11>]>;
def : Fma<"IMUL.v4i8", 0, 2, [OneOf<[
  Case<0x73e0c0, [Is<"swizzle0 swizzle1", "b0123* b0123*">]>,
  Case<0x7380c0, [Lanes<1, 9, replicatedBytes>]>]>]>;
}

let summary = "A step of a 64-bit product", evidence = "Unknown" in {
// Only ports 0 and 1 and the FAU.
let selectors = [0x33, 0x33] in
def : Fma<"IMULD", 0x70f100, 2, [Table<"threads", 6, "even, odd*">]>;
def : Add<"IMOV_FMA", 0xd7820, 0, [Table<"threads", 3, "even, odd*">]>;
}

let summary = "The absolute value of a" in {
def : Add<"IABS.s32", 0x3dea0, 1>;
def : Add<"IABS.v2s16", 0x3de88, 1, [Halves<0, 4>]>;
def : Add<"IABS.v4s8", 0x3deb0, 1>;
}

let summary = "The number of leading zeros" in {
def : Fma<"CLZ.u32", 0x701fd0, 1, [Bit<"countMask", 3>]>;
def : Fma<"CLZ.v2u16", 0x701ec0, 1, [Bit<"countMask", 3>, Halves<0, 4>]>;
def : Fma<"CLZ.v4u8", 0x701f90, 1, [Bit<"countMask", 3>]>;
}
let summary = "The number of bits set" in
def : Fma<"POPCOUNT.i32", 0x73c6d8, 1>;
let summary = "The bits in reverse order" in
def : Fma<"BITREV.i32", 0x701fc0, 1>;

def integerResult : Table<"resultType", 10, "i1*, m1">;
class Equality<int start> : Table<"condition", start, "eq, ne">;
class Greater<int start> : Table<"condition", start, "gt, ge">;

/// Equality, and signed and unsigned order.
multiclass Compares<string prefix, int width, int bits_, bit mirrors = 1> {
  def : Add<prefix # "i" # width, !or(bits_, 0x100), 2,
    [integerResult, Equality<6>]>;
  let commutes = mirrors in {
  def : Add<prefix # "s" # width, bits_, 2, [integerResult, Greater<6>]>;
  def : Add<prefix # "u" # width, !or(bits_, 0x80), 2,
    [integerResult, Greater<6>]>;
  }
}

let summary = "a compared with b" in {
defm : Compares<"ICMP.", 32, 0x7b200>;
defm : Compares<"ICMP.v4", 8, 0x7b000>;
defvar operands = [Halves<0, 6>, Halves<1, 8>, integerResult];
def : Add<"ICMP.v2i16", 0x7a000, 2, operands # [Equality<11>]>;
let commutes = 1 in {
def : Add<"ICMP.v2s16", 0x78000, 2, operands # [Greater<12>]>;
def : Add<"ICMP.v2u16", 0x78800, 2, operands # [Greater<12>]>;
}
}

let summary = "A step of a comparison of several words",
    evidence = "Unknown" in {
defm : Compares<"ICMPI.", 32, 0x7b800, mirrors = 0>;
def : Add<"ICMPM.i32", 0x7ba00, 3>;
def : Add<"ICMPF.i32", 0x7be00, 3>;
}
