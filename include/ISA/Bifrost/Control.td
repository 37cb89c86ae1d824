//===- Control.td - Bifrost's branches, barrier and discard ---------------===//

/// The last source is the target, which cannot be `t`.
class Branch<string mnemonic, int bits_, int numSources, list<Item> layout = []>
    : Add<mnemonic, bits_, numSources, layout> {
  let sourceBits = !range(0, !mul(3, !sub(numSources, 1)), 3) # [6];
  let selectors = !listsplat(AnySource, !sub(numSources, 1)) # [NotStage];
  let hasResult = 0;
  let last = 1;
  let isBranch = 1;
}

let summary = "Branches to a" in def : Branch<"JUMP", 0x6fe34, 1>;

// Bits 9-11 of a conditional branch name two tests each, and one more bit
// chooses between them:
//
//          0    1    2    3    4    5    6    7
//   first  s.lt s.le s.ge s.gt i.eq f.eq f.gt f.lt
//   second u.lt u.le u.ge u.gt i.ne f.ne f.ge f.le
def integerOrder : Table<"condition", 9, "lt, le, ge, gt">;
def integerEq : Table<"condition", 9, "-, -, -, -, eq">;
def integerNe : Table<"condition", 9, "-, -, -, -, ne">;
def floatFirst : Table<"condition", 9, "-, -, -, -, -, eq, gt, lt">;
def floatSecond : Table<"condition", 9, "-, -, -, -, -, ne, ge, le">;

// In a comparison with zero, that is bit 3.
multiclass ZeroBranches<int width, list<Item> lanes> {
  defvar bits_ = 0x6f000;
  let evidence = !if(!eq(width, 16), "Proven", "Inferred") in
  def : Branch<"BRANCHZ.i" # width, bits_, 2, lanes # [
    OneOf<[Case<8, [integerEq]>, Case<0, [integerNe]>]>]>;
  let evidence = "Inferred" in {
  def : Branch<"BRANCHZ.s" # width, !or(bits_, 8), 2, lanes # [integerOrder]>;
  def : Branch<"BRANCHZ.u" # width, bits_, 2, lanes # [integerOrder]>;
  def : Branch<"BRANCHZ.f" # width, bits_, 2, lanes # [
    OneOf<[Case<8, [floatFirst]>, Case<0, [floatSecond]>]>]>;
  }
}

let summary = "Branches to b if a compares true with zero" in {
defm : ZeroBranches<32, []>;
defm : ZeroBranches<16, [Lanes<0, 4, "-, h1, h0">]>;
}

// With two sources it is their order, as far as they read the same lanes. A
// source compared with itself takes the second test, which for the order of
// integers gives the same answer as the first.
class SameLanes<int width, string order> : OneOf<!if(!eq(width, 32),
  [Case<0x0000, [Is<"", order>]>],
  [Case<0x1000, [Is<"swizzle0 swizzle1", "h0 h0 " # order>]>,
   Case<0x2000, [Is<"swizzle0 swizzle1", "h1 h1 " # order>]>])>;

/// The cases in which `test` is the first of its two, or else the second.
class Tested<int width, Item test, bit first, string order> {
  defvar mixed = [Is<"swizzle0 swizzle1", "h1 h0">, test];
  list<Case> cases = [Case<0, [SameLanes<width, order>, test]>] #
    !if(!eq(width, 16), [Case<!if(first, 0x4000, 0x3000), mixed>], []<Case>);
}
/// Another test that has the same answer for a source and itself.
class OnItself<int width, int test, string conditions>
    : Alias<!shl(test, 9),
            [SameLanes<width, "=">, Is<"condition", conditions>]>;

/// A float of 32 bits compared with one of 16 has both tests in bits 9-11.
def withHalf : Case<0x4000, [
  Lanes<1, 12, "-, h0, h1">,
  Table<"condition", 9, "-, ne, ge, le, -, eq, gt, lt">]>;

class Compare<string type, int width, list<Case> cases>
    : Branch<"BRANCH." # type # width, 0x68000, 3, [OneOf<cases>]>;

let summary = "Branches to c if a compares true with b", evidence = "Inferred",
    commutes = 1 in
foreach w = [32, 16] in {
  def : Compare<"s", w, Tested<w, integerOrder, 1, "<=">.cases>;
  def : Compare<"u", w, Tested<w, integerOrder, 0, ">=">.cases>;
  def : Compare<"i", w, Tested<w, integerEq, 1, "<">.cases #
                        Tested<w, integerNe, 0, ">=">.cases #
                        [OnItself<w, 1, "eq">]>;
  let stageSwizzles = !if(!eq(w, 32), ["none", "none"], []<string>) in
  def : Compare<"f", w, Tested<w, floatFirst, 1, "<">.cases #
                        Tested<w, floatSecond, 0, ">=">.cases #
                        [OnItself<w, 7, "eq">, OnItself<w, 4, "gt | lt">] #
                        !if(!eq(w, 32), [withHalf], []<Case>)>;
}

let evidence = "Unknown" in {
let summary = "A branch on a condition in any or all lanes" in {
defvar anyOrAll = Table<"combine", 10, "any, all">;
def : Branch<"BRANCHC.i32", 0x6f238, 2, [anyOrAll]>;
def : Branch<"BRANCHC.i16", 0x6f030, 2, [anyOrAll, OneOf<[
  Case<0x008, [Is<"swizzle0", "h0*">]>, Case<0x200, [Is<"swizzle0", "h1">]>]>]>;
}
let summary = "A branch on whether the warp has diverged" in {
def : Branch<"BRANCH_DIVERG", 0x6f83c, 1>;
def : Branch<"BRANCH_NO_DIVERG", 0x6fa34, 1>;
}
let summary = "A branch on the low bits of a float" in
def : Branch<"BRANCH_LOWBITS.f32", 0x6fa38, 2>;
let summary = "A call or return", last = 1 in
def : Fma<"JUMP_EX", 0x2eb000, 3, [
  Table<"testMode", 9, "z*, nz">,
  Table<"stackMode", 10, "return, call, none, replace">]>;

let summary = "A signal to the job manager" in {
def : Send<"Job", "EUREKA", 0xd7850, 1>;
def : Send<"Job", "KABOOM", 0xd7858, 1>;
def : Send<"Job", "DOORBELL", 0xd7860, 1>;
}
}

let summary = "Waits for the workgroup's other warps", last = 1 in
def : Send<"Barrier", "BARRIER", 0xd7874, 0>;

let summary = "Makes the lane a helper if a compares true with b",
    hasResult = 0, commutes = 1 in
def : Add<"DISCARD.f32", 0xc8800, 2, [
  Table<"condition", 6, "eq, ne, lt, le">,
  Table<"swizzle0 swizzle1", 8, "h0 h0, h1 h0, h0 h1, h1 h1, none none">]>;
