//===- Cat3.td - Arithmetic on three sources ------------------------------===//

// The 13 bits of the first or the third source. What is a const to most opcodes
// is an immediate to the others.
class OuterSource<int base, string o, bit immediate> : OneOf<[
  All<[Fix<Within<base, 11, 12>.at, 0>, AluReg<base, o, "Sources">]>,
  All<[Fix<Within<base, 12>.at, 1>,
       !if(immediate,
           All<[Imm<Within<base, 0, 11>.at, o>, Size<o, "Sources">]>,
           All<[AluConst<base, o, "Sources">]>)]>,
  AluRelative<base, o, "Sources", false>,
  AluRelative<base, o, "Sources", true>]>;

def ThreeNegations : All<[Put<"14", "src0.neg">, Put<"30", "src1.neg">,
                          Put<"31", "src2.neg">]>;

// `head` must settle halfSources.
class Cat3<string m, int number, string kind, string s, list<Layout> head,
           bit firstImmediate = false, bit thirdImmediate = false>
    : Instruction<3, m, s> {
  let timing = "Alu";
  let sourceKind = kind;
  let numDsts = 1;
  let layout = [All<[Fix<"55-58", number>, AluDestination] # head>,
                OuterSource<0, "src0", firstImmediate>,
                Reg<"47-54", "src1", "Sources">,
                OuterSource<16, "src2", thirdImmediate>,
                RepeatOrNops<"15", Put<"15", "src1.advance">>,
                Put<"29", "src2.advance">];
  let syntax = "$name $dst, $src0, $src1, $src2";
}

class Ternary<string m, int number, string kind, int size, string s,
              list<Property> p>
    : Cat3<m, number, kind, s,
           [Fix<"13", 0>, Is<"halfSources", !if(!eq(size, 16), "1", "0")>,
            Put<"46", "converts">, Put<"42", "sat">, ThreeNegations]> {
  defvar modifiers = !if(!eq(kind, "Float"), [Neg], []<Limit>);
  defvar outer = Source<"Value", [General, Shared, Constant, RelativeRegister,
                                  RelativeConst] # modifiers>;
  let sourceBits = size;
  let properties = [Repeats] # p;
  let sources = [outer, Source<"Value", [General] # modifiers>, outer];
}

class Select<string m, int number, string kind, int size, string s>
    : Ternary<m, number, kind, size, s, [Scalar]>;

def MadU16 : Ternary<"mad.u16", 0, "Unsigned", 16, "a * b + c, unsigned",
                     [Commutes]>;
def MadshU16 : Ternary<"madsh.u16", 1, "Unsigned", 32,
                       "Unknown shifted multiply-add", []>;
def MadS16 : Ternary<"mad.s16", 2, "Signed", 16, "a * b + c, signed",
                     [Commutes]>;
def MadshM16 : Ternary<"madsh.m16", 3, "Unsigned", 32,
                       "(low half of a * high half of b << 16) + c", []>;
def MadU24 : Ternary<"mad.u24", 4, "Unsigned", 32, "mul.u24(a, b) + c",
                     [Commutes]>;
def MadS24 : Ternary<"mad.s24", 5, "Signed", 32, "mul.s24(a, b) + c",
                     [Commutes]>;
def MadF16 : Ternary<"mad.f16", 6, "Float", 16,
                     "a * b + c on halves, rounded twice",
                     [Commutes, Saturates, Converts]>;
def MadF32 : Ternary<"mad.f32", 7, "Float", 32, "a * b + c, rounded twice",
                     [Commutes, Saturates, Converts]>;
def SelB16 : Select<"sel.b16", 8, "Bitwise", 16, "b != 0 ? a : c, on halves">;
def SelB32 : Select<"sel.b32", 9, "Bitwise", 32, "b != 0 ? a : c">;
def SelS16 : Select<"sel.s16", 10, "Signed", 16, "Select by a signed half">;
def SelS32 : Select<"sel.s32", 11, "Signed", 32, "Select by a signed integer">;
def SelF16 : Select<"sel.f16", 12, "Float", 16, "Select by a half float">;
def SelF32 : Select<"sel.f32", 13, "Float", 32, "Select by a float">;
def SadS16 : Ternary<"sad.s16", 14, "Signed", 16, "a + b + c, on halves",
                     [Commutes]>;
def SadS32 : Ternary<"sad.s32", 15, "Signed", 32, "a + b + c", [Commutes]>;

class ShiftAndMask<string m, int number, string s>
    : Cat3<m, number, "Bitwise", s,
           [Fix<"13", 1>, PutInverted<"42", "halfSources">,
            Put<"46", "converts">, ThreeNegations], true, true> {
  // The field has 12 bits, but Mesa decodes no word with the top one set.
  defvar outer = Source<"Value", [General, Shared, Immediate, RelativeRegister,
                                  RelativeConst], 0, 2047>;
  let minGeneration = 6;
  let properties = [Repeats];
  let sources = [outer, GeneralValue, outer];
}

def Shrm : ShiftAndMask<"shrm", 8, "(b >> a) & c">;
def Shlm : ShiftAndMask<"shlm", 9, "(b << a) & c">;
def Shrg : ShiftAndMask<"shrg", 10, "(b >> a) | c">;
def Shlg : ShiftAndMask<"shlg", 11, "(b << a) | c">;
def Andg : ShiftAndMask<"andg", 12, "(b & a) | c">;

class DotProduct<string m, bit four, string s>
    : Cat3<m, 13, "Untyped", s,
           [Fix<"13", 1>, Fix<"46", four>, Is<"halfSources", "0">,
            Size<"dst", "Full">, Put<"42", "sat">, Put<"14", "mixed">,
            Put<"30", "high">, Put<"31", "src2.neg">]> {
  defvar outer = Source<"Value", [General, Shared, RelativeRegister]>;
  let minGeneration = 6;
  let sourceBits = 32;
  let properties = [Saturates];
  let sources = [outer, GeneralValue, outer];
  let syntax = "$name{mixed?.mixed|.unsigned}{high?.high|.low} "
               "$dst, $src0, $src1, $src2";
}

def Dp2acc : DotProduct<"dp2acc", false, "c + the dot product of two bytes">;
def Dp4acc : DotProduct<"dp4acc", true, "c + the dot product of four bytes">;

class MatrixMultiply<string m, bit accumulate, string s>
    : Cat3<m, 14, "Float", s,
           [Fix<"13", 1>, Fix<"42", accumulate>,
            PutInverted<"31", "halfSources">, PutInverted<"46", "dst.half">,
            Put<"14", "src0.neg">, Put<"30", "src1.neg">], false, true> {
  let minGeneration = 6;
  let properties = [Convergent];
  let sources = [GeneralValue, GeneralValue, GeneralValue];
}

def Wmm : MatrixMultiply<"wmm", false, "Multiply across lanes">;
def WmmAccu : MatrixMultiply<"wmm.accu", true,
                             "Multiply across lanes and accumulate">;
