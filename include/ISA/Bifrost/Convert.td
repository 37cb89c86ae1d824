//===- Convert.td - Bifrost's conversions ---------------------------------===//

let summary = "Half of a as a float of 32 bits", stageSwizzles = ["none"] in
defm : Both<"F16_TO_F32", 0x700d10, 0x3cd10, 1, [Half<0, 3>]>;

let summary = "a in the low half and b in the high, as floats of 16 bits" in
defm : Both<"V2F32_TO_V2F16", 0x6e8000, 0x76000, 2, [
  Table<"abs0 abs1", 6, "0 0, 1 1">, Table<"neg0 neg1", 7, "0 0, 1 1">,
  Clamping<8>, Table<"round", 10, "none, rtp, rtn, rtz, rtna">]>;

/// A conversion that rounds. Rounding ties away has an encoding of its own.
class Rounded<string mnemonic, int sign, int usual, int away,
              list<Item> usualLanes = [], list<Item> awayLanes = []>
    : Add<mnemonic, sign, 1, [OneOf<[
  Case<usual, [Rounding<4>] # usualLanes>,
  Case<away, [Is<"round", "rtna">] # awayLanes>]>]>;

/// Any two bytes.
def twoOfFour : Lanes<0, 4, "b00, b10, b20, b30, b01*, b11, b21, b31, "
                            "b02, b12, b22, b32, b03, b13, b23, b33">;

// Bit 3 makes the integer unsigned.
foreach s = ["S", "U"] in {
  defvar sign = !if(!eq(s, "U"), 8, 0);

  let summary = "A float rounded to an integer, with saturation" in {
  def : Rounded<"F32_TO_" # s # "32", sign, 0x3c980, 0x3cca0>;
  let stageSwizzles = ["none"] in
  def : Rounded<"F16_TO_" # s # "32", sign, 0x3c500, 0x3cc40, [Half<0, 7>],
                [Half<0, 5>]>;
  def : Rounded<"V2F16_TO_V2" # s # "16", sign, 0x3c200, 0x3ca80,
                [Halves<0, 6>], [Halves<0, 4>]>;
  }

  let summary = "An integer as a float" in {
  def : Rounded<s # "32_TO_F32", sign, 0x3cbc0, 0x3cd00>;
  def : Rounded<"V2" # s # "16_TO_V2F16", sign, 0x3c600, 0x3cb00,
                [Halves<0, 6>], [Halves<0, 4>]>;
  let stageSwizzles = ["none"] in {
  def : Add<s # "16_TO_F32", !or(0x3cce0, sign), 1, [Half<0, 4>]>;
  def : Add<s # "8_TO_F32", !or(0x3cb80, sign), 1, [Byte<0, 4>]>;
  }
  let stageSwizzles = ["b02"] in
  def : Add<"V2" # s # "8_TO_V2F16", !or(0x3c800, sign), 1, [twoOfFour]>;
  }

  let summary = "An integer, extended" in {
  let stageSwizzles = ["none"] in {
  defm : Both<s # "16_TO_" # s # "32", !or(0x700cc0, sign), !or(0x3ccc0, sign),
              1, [Half<0, 4>]>;
  defm : Both<s # "8_TO_" # s # "32", !or(0x700b40, sign), !or(0x3cb40, sign),
              1, [Byte<0, 4>]>;
  }
  let stageSwizzles = ["b02"] in
  def : Add<"V2" # s # "8_TO_V2" # s # "16", !or(0x3c700, sign), 1,
            [twoOfFour]>;
  }
}
