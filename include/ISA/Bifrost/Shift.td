//===- Shift.td - Bifrost's shifts, which are also its bitwise operations -===//

/// c holds a count for each lane, one to a byte.
multiclass Shifts<string name, int bits_, list<Item> inversions = []> {
  def : Fma<name # ".i32", !or(bits_, 0x1000), 3, [Byte<2, 9>] # inversions>;
  def : Fma<name # ".v2i16", bits_, 3, [OneOf<[
    Case<0x1800, [Lanes<2, 9, "-, b01, b23, b02*">]>,
    Case<0x0800, [Lanes<2, 9, "b00, b11, b22, b33">]>]>] # inversions>;
  def : Fma<name # ".v4i8", bits_, 3, [OneOf<[
    Case<0x1800, [Is<"swizzle2", "b0123*">]>,
    Case<0x0000, [Lanes<2, 9, replicatedBytes>]>]>] # inversions>;
}

multiclass Bitwise<string name, string shifted, int left> {
  let summary = shifted # " & b" in
  defm : Shifts<name # "_AND", !or(0x300000, !shl(left, 16)),
                [Bit<"invert1", 14>, ClearBit<"invertResult", 15>]>;
  let summary = shifted # " | b" in
  defm : Shifts<name # "_OR", !or(0x302000, !shl(left, 16)),
                [ClearBit<"invert1", 14>, Bit<"invertResult", 15>]>;
  let summary = shifted # " ^ b" in
  defm : Shifts<name # "_XOR", !or(0x320000, !shl(left, 14)),
                [Bit<"invertResult", 13>]>;
}

defm : Bitwise<"LSHIFT", "(a << c)", left = 1>;
defm : Bitwise<"RSHIFT", "(a >> c)", left = 0>;

let summary = "a >> c with copies of the sign; b is zero",
    selectors = [NotPort2, OnlyStage, AnySource] in
defm : Shifts<"ARSHIFT", 0x334000>;

class DoubleShift<string name, int bits_, list<Item> word = []>
    : Fma<name # "_DOUBLE.i32", bits_, 3,
          [Bit<"twoBytes2", 9>, EvenByte<2, 10>] # word>;

let summary = "A step of a shift or rotation of two words",
    evidence = "Unknown" in {
defvar eitherWord = [Bit<"highWord", 11>];
def : DoubleShift<"RROT", 0x33a000, eitherWord>;
def : DoubleShift<"LROT", 0x33b000, eitherWord>;
def : DoubleShift<"LSHIFT", 0x33c000, eitherWord>;
def : DoubleShift<"RSHIFT", 0x33d000, eitherWord>;
def : DoubleShift<"ARSHIFT", 0x33e000, eitherWord>;
def : DoubleShift<"FRSHIFT", 0x33f000>;
def : DoubleShift<"FLSHIFT", 0x33f800>;
def : Add<"SHIFT_DOUBLE.i32", 0xefe00, 3>;
}
