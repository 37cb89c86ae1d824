//===- Cat2.td - Arithmetic on one or two sources -------------------------===//

// The only immediates of a float opcode: 0, 0.5, 1, 2, e, pi, 1/pi, ln 2,
// log2 e, log10 2, log2 10 and 4.
def FloatTable {
  list<int> full = [0x00000000, 0x3f000000, 0x3f800000, 0x40000000, 0x402df854,
                    0x40490fdb, 0x3ea2f983, 0x3f317218, 0x3fb8aa3b, 0x3e9a209b,
                    0x40549a78, 0x40800000];
  list<int> half = [0x0000, 0x3800, 0x3c00, 0x4000, 0x4170, 0x4248, 0x3518,
                    0x398c, 0x3dc5, 0x34d1, 0x42a5, 0x4400];
  list<string> names = ["0.0", "0.5", "1.0", "2.0", "e", "pi", "1/pi",
                        "1/log2(e)", "log2(e)", "1/log2(10)", "log2(10)",
                        "4.0"];
}

class FloatImmediate<int base, string o, bit half> : All<[
  Kind<o, "Immediate">, Is<"halfSources", !cast<string>(!add(half, 0))>,
  Fix<"52", !not(half)>, Fix<Within<base, 10, 13>.at, !add(0b1010, half)>,
  PutIndex<Within<base, 0, 9>.at, o,
           !if(half, FloatTable.half, FloatTable.full)>,
  Size<o, "Sources">]>;

// The 16 bits of a cat2 or cat4 source.
class WideSource<int base, string o, bit float> : All<[
  OneOf<[All<[Fix<Within<base, 11, 13>.at, 0>, AluReg<base, o, "Sources">]>,
         All<[Fix<Within<base, 11, 12>.at, 2>, Skip<Within<base, 13>.at>,
              AluConst<base, o, "Sources">]>] #
        !if(float,
            [All<[FloatImmediate<base, o, false>]>,
             All<[FloatImmediate<base, o, true>]>],
            [All<[Fix<Within<base, 11, 13>.at, 4>,
                  SignedImm<Within<base, 0, 10>.at, o>, Size<o, "Sources">]>]) #
        [All<[Fix<Within<base, 12, 13>.at, 0>,
              AluRelative<base, o, "Sources", false>]>,
         All<[Fix<Within<base, 12, 13>.at, 0>,
              AluRelative<base, o, "Sources", true>]>]>,
  Put<Within<base, 14>.at, o # ".neg">, Put<Within<base, 15>.at, o # ".abs">]>;

// Without a repeat, the (r) bits of the first two sources count nops.
class RepeatOrNops<string secondAt, Layout second> : OneOf<[
  All<[Is<"rpt", "0">, Fix<"40-41", 0>, Put<"43," # secondAt, "nop">]>,
  All<[Put<"40-41", "rpt">, Put<"43", "src0.advance">, second]>]>;

def AluDestination : All<[Kind<"dst", "Register">, Put<"32-39", "dst">,
                          Put<"44", "ss">, Put<"45", "ul">]>;

// What cat2 and cat4 have in common.
def WideAlu : All<[AluDestination, PutInverted<"52", "halfSources">,
                   Put<"46", "converts">, Put<"42", "sat">]>;

class Cat2Source<list<Limit> modifiers>
    : Source<"Value", [General, Shared, Constant, Immediate, RelativeRegister,
                       RelativeConst] # modifiers, -511, 511>;

class Cat2<string m, int number, string kind, int arity, string s,
           list<Property> p, Layout mode = Skip<"48-50">>
    : Instruction<2, m, s> {
  defvar float = !eq(kind, "Float");
  let timing = "Alu";
  let sourceKind = kind;
  let numDsts = 1;
  let properties = [Repeats, Scalar] # p;
  let sources = !listsplat(Cat2Source<!if(float, [Neg, Abs], [])>, arity);
  let layout = [Fix<"53-58", number>, WideAlu, Put<"47", "ei">, mode,
                WideSource<0, "src0", float>] #
               !if(!eq(arity, 1),
                   [All<[Skip<"16-31">, RepeatOrNops<"51", Skip<"51">>]>],
                   [All<[WideSource<16, "src1", float>,
                         RepeatOrNops<"51", Put<"51", "src1.advance">>]>]);
  let syntax = "$name {ei?(ei)}$dst, $src0" # !if(!eq(arity, 1), "", ", $src1");
}

class Unary<string m, int number, string kind, string s, list<Property> p = []>
    : Cat2<m, number, kind, 1, s, p>;
class Binary<string m, int number, string kind, string s, list<Property> p = []>
    : Cat2<m, number, kind, 2, s, p>;

class Compare<string m, int number, string kind, string s,
              list<Property> p = [WritesPredicate, Converts]>
    : Cat2<m, number, kind, 2, s, p, PutIndex<"48-50", "cond", !range(6)>> {
  let syntax = "$name.$cond {ei?(ei)}$dst, $src0, $src1";
}

class Fetch<string m, bit flat, string s, Source second, list<Property> p>
    : Cat2<m, 57, "Untyped", 2, s, [], All<[Skip<"48-49">, Fix<"50", flat>]>> {
  let properties = [Repeats] # p;
  let reads = ["VaryingMemory"];
  let sources = [Source<"Value", [General, Immediate], 0, 511>, second];
}

def AddF : Binary<"add.f", 0, "Float", "a + b",
                  [Commutes, Saturates, Converts]>;
def MinF : Binary<"min.f", 1, "Float", "The lesser of two floats",
                  [Commutes, Saturates]>;
def MaxF : Binary<"max.f", 2, "Float", "The greater of two floats",
                  [Commutes, Saturates]>;
def MulF : Binary<"mul.f", 3, "Float", "a * b",
                  [Commutes, Saturates, Converts]>;
def SignF : Unary<"sign.f", 4, "Float", "-1, 0 or 1, by the sign", [Saturates]>;
def CmpsF : Compare<"cmps.f", 5, "Float", "1 if floats compare so, else 0">;
def AbsnegF : Unary<"absneg.f", 6, "Float", "A float after its modifiers",
                    [Saturates]>;
def CmpvF : Compare<"cmpv.f", 7, "Float", "Unknown float comparison", []>;
def FloorF : Unary<"floor.f", 9, "Float", "Round down", [Saturates]>;
def CeilF : Unary<"ceil.f", 10, "Float", "Round up", [Saturates]>;
def RndneF : Unary<"rndne.f", 11, "Float", "Round to nearest, ties to even",
                   [Saturates]>;
def RndazF : Unary<"rndaz.f", 12, "Float", "Round away from zero", [Saturates]>;
def TruncF : Unary<"trunc.f", 13, "Float", "Round toward zero", [Saturates]>;

def AddU : Binary<"add.u", 16, "Unsigned", "a + b, unsigned",
                  [Commutes, Saturates, Converts]>;
def AddS : Binary<"add.s", 17, "Signed", "a + b, signed",
                  [Commutes, Saturates, Converts]>;
def SubU : Binary<"sub.u", 18, "Unsigned", "a - b, unsigned",
                  [Saturates, Converts]>;
def SubS : Binary<"sub.s", 19, "Signed", "a - b, signed",
                  [Saturates, Converts]>;
def CmpsU : Compare<"cmps.u", 20, "Unsigned",
                    "1 if unsigned integers compare so, else 0">;
def CmpsS : Compare<"cmps.s", 21, "Signed",
                    "1 if signed integers compare so, else 0">;
def MinU : Binary<"min.u", 22, "Unsigned", "The lesser, unsigned",
                  [Commutes, Converts]>;
def MinS : Binary<"min.s", 23, "Signed", "The lesser, signed",
                  [Commutes, Converts]>;
def MaxU : Binary<"max.u", 24, "Unsigned", "The greater, unsigned",
                  [Commutes, Converts]>;
def MaxS : Binary<"max.s", 25, "Signed", "The greater, signed",
                  [Commutes, Converts]>;
let sources = [Cat2Source<[Neg, Abs]>] in
def AbsnegS : Unary<"absneg.s", 26, "Signed", "An integer after its modifiers",
                    [Converts]>;

defvar logic = [Converts, WritesPredicate];
def AndB : Binary<"and.b", 28, "Bitwise", "a & b", logic # [Commutes]>;
def OrB : Binary<"or.b", 29, "Bitwise", "a | b", logic # [Commutes]>;
def NotB : Unary<"not.b", 30, "Bitwise", "~a", logic>;
def XorB : Binary<"xor.b", 31, "Bitwise", "a ^ b", logic # [Commutes]>;
def CmpvU : Compare<"cmpv.u", 33, "Unsigned", "Unknown unsigned comparison",
                    []>;
def CmpvS : Compare<"cmpv.s", 34, "Signed", "Unknown signed comparison", []>;

def MulU24 : Binary<"mul.u24", 48, "Unsigned",
                    "The product of the low 24 bits, zero-extended",
                    [Commutes, Converts]>;
def MulS24 : Binary<"mul.s24", 49, "Signed",
                    "The product of the low 24 bits, sign-extended",
                    [Commutes, Converts]>;
def MullU : Binary<"mull.u", 50, "Unsigned", "The product of the low 16 bits",
                   [Commutes, Converts]>;
def BfrevB : Unary<"bfrev.b", 51, "Bitwise", "Reverse the bits">;
def ClzS : Unary<"clz.s", 52, "Signed",
                 "Count leading sign bits; -1 for 0 and -1">;
def ClzB : Unary<"clz.b", 53, "Bitwise", "Count leading zeros; -1 for 0">;
def ShlB : Binary<"shl.b", 54, "Bitwise", "a << b", [Converts]>;
def ShrB : Binary<"shr.b", 55, "Bitwise", "a >> b, filling with zeros",
                  [Converts]>;
def AshrB : Binary<"ashr.b", 56, "Bitwise", "a >> b, filling with the sign",
                   [Converts]>;

def BaryF : Fetch<"bary.f", false, "Interpolate one component of a varying",
                  Source<"Value", [General, Run]>, [Converts]>;
let minGeneration = 6 in
def FlatB : Fetch<"flat.b", true, "Read one component of a flat varying",
                  Source<"Value", [General, Immediate], 0, 511>, []>;

def MgenB : Binary<"mgen.b", 58, "Bitwise", "Unknown mask generation">;
def GetbitB : Binary<"getbit.b", 59, "Bitwise", "Unknown bit test",
                     [WritesPredicate]>;
def Setrm : Unary<"setrm", 60, "Untyped", "Unknown change of rounding mode">;
def CbitsB : Unary<"cbits.b", 61, "Bitwise", "Count the set bits of a half">;
def Shb : Binary<"shb", 62, "Untyped", "Unknown shift">;
def Msad : Binary<"msad", 63, "Untyped", "Unknown sum of differences">;
