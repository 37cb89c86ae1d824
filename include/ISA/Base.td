//===- Base.td - The vocabulary of the instruction table ------------------===//
//
// One Instruction record says all that is known of an opcode: what a compiler
// may do with it, its bits and its text. The bits and the text are each
// described once and read in both directions, so the encoder cannot disagree
// with the decoder, nor the assembler with the disassembler.
//
// Both descriptions name the *parts* of an adreno::Instruction:
//
//   sy, type, count...    a field, by its printed name in Fields.def
//   dst, dst1, src0...    the value of an operand
//   address, data...      the value of the source with that role
//   src0.kind, src0.neg   the rest of an operand
//   halfSources           whether an ALU instruction reads 16-bit values
//   converts              whether its destination has the other size
//   sameTypes             whether `from` equals `type`
//   generation            that of the GPU
//
//===----------------------------------------------------------------------===//

#ifndef IR3_ISA_BASE_TD
#define IR3_ISA_BASE_TD

//===----------------------------------------------------------------------===//
// Bits
//
// A position is written "7", "32-39", or "32-39,9-13" for a value that is split
// in two, low part first. Bits that a layout does not mention are zero.

class Layout;

// The bits have this value.
class Fix<string at, int v> : Layout { string position = at; int value = v; }

// The hardware ignores the bits. We write this value.
class Skip<string at, int v = 0> : Layout {
  string position = at;
  int value = v;
}

// The bits hold a part, less `b`.
class Put<string at, string p, int b = 0> : Layout {
  string position = at;
  string part = p;
  int bias = b;
  bit signed = false;
  // If not empty, the bits are an index into this list. -1 is a gap.
  list<int> values = [];
}
class PutSigned<string at, string p> : Put<at, p> { let signed = true; }
class PutIndex<string at, string p, list<int> v> : Put<at, p> {
  let values = v;
}
class PutInverted<string at, string p> : PutIndex<at, p, [1, 0]>;

// A part has this value, given in C++, and takes no bits.
class Is<string p, string v> : Layout { string part = p; string value = v; }

// An operand's size follows from a rule of SizeRule in lib/ISA/Tables.h.
class Size<string o, string r> : Layout { string part = o; string rule = r; }

class All<list<Layout> l, int min = 0, int max = 255> : Layout {
  list<Layout> items = l;
  int minGeneration = min;
  int maxGeneration = max;
}

// The decoder takes the first case whose Fix items hold, and the encoder the
// first whose Is items do.
class OneOf<list<All> c> : Layout { list<All> cases = c; }

class Kind<string o, string kind> : Is<o # ".kind", "OperandKind::" # kind>;

class Reg<string at, string o, string size = "Full">
    : All<[Kind<o, "Register">, Put<at, o>, Size<o, size>]>;
class Imm<string at, string o> : All<[Kind<o, "Immediate">, Put<at, o>]>;
class SignedImm<string at, string o>
    : All<[Kind<o, "Immediate">, PutSigned<at, o>]>;
class RegOrImm<string at, string o, string immediateBit, string size = "Full">
    : OneOf<[All<[Fix<immediateBit, 0>, Reg<at, o, size>]>,
             All<[Fix<immediateBit, 1>, Imm<at, o>]>]>;

// The position of bits `lo` to `hi` of a source that starts at bit `base`.
class Within<int base, int lo, int hi = lo> {
  string at = !interleave([!add(base, lo), !add(base, hi)], "-");
}

// Registers and relative operands look the same in every ALU category.
class AluReg<int base, string o, string size> : All<[
  Reg<Within<base, 0, 7>.at, o, size>, Put<Within<base, 10>.at, o # ".last">]>;
class AluConst<int base, string o, string size> : All<[
  Kind<o, "Const">, Put<Within<base, 0, 10>.at, o>, Size<o, size>]>;
class AluRelative<int base, string o, string size, bit constant> : All<[
  Kind<o, !if(constant, "RelativeConst", "RelativeRegister")>,
  Fix<Within<base, 10, 11>.at, !add(2, constant)>,
  PutSigned<Within<base, 0, 9>.at, o>, Size<o, size>]>;

def ReadsA1 : All<[Kind<"a1", "Register">, Is<"a1", "reg::a1">,
                   Size<"a1", "Half">]>;

//===----------------------------------------------------------------------===//
// What a compiler may do

// A flag of SourceInfo.
class Limit<string m> { string member = m; }
def Optional : Limit<"optional">;
def Run : Limit<"run">;
def General : Limit<"general">;
def Shared : Limit<"shared">;
def Constant : Limit<"constant">;
def Immediate : Limit<"immediate">;
def RelativeRegister : Limit<"relativeRegister">;
def RelativeConst : Limit<"relativeConst">;
def Neg : Limit<"neg">;
def Abs : Limit<"abs">;

class Source<string r, list<Limit> l, int min = 0, int max = 0> {
  string role = r;
  list<Limit> limits = l;
  int minImmediate = min;
  int maxImmediate = max;
}
class Offset<int min, int max>
    : Source<"Offset", [Optional, Immediate], min, max>;
def MaybeA1 : Source<"A1", [Optional]>;

// A flag of OpcodeInfo.
class Property<string m> { string member = m; }
def SideEffects : Property<"hasSideEffects">;
def Convergent : Property<"convergent">;
def NeedsHelpers : Property<"needsHelpers">;
def IsBranch : Property<"isBranch">;
def Commutes : Property<"commutative">;
def Saturates : Property<"allowsSat">;
def Repeats : Property<"allowsRepeat">;
def Scalar : Property<"allowsScalar">;
def WritesPredicate : Property<"allowsPredicateDst">;
def Converts : Property<"allowsConvertingDst">;
def DstIsRun : Property<"dstIsRun">;
def MergesIntoDst : Property<"mergesIntoDst">;
def DstTiedToData : Property<"dstTiedToData">;

//===----------------------------------------------------------------------===//
// The record

// The syntax follows the flags, such as (sy) and (rpt2), that any instruction
// may start with. In it:
//
//   $name              is the mnemonic
//   $part, $(part)     is a field or a whole operand
//   $part:style        is the same in a Style of lib/ISA/Tables.h
//   {test?text}        is there if the test holds
//   {test?text|text}   is the first case whose test holds, or that has none
//
// A test is `part=value`, a flag, or an operand that must be present. Several
// are joined with `&`.
class Instruction<int c, string m, string s> {
  int category = c;
  string mnemonic = m;
  string summary = s;

  // These name C++ enumerators.
  string timing = "Other";
  string sourceKind = "Untyped";
  string atomic = "None";
  list<string> reads = [];
  list<string> writes = [];

  int sourceBits = 0;
  int minGeneration = 3;
  int maxGeneration = 255;
  list<Property> properties = [];
  int numDsts = 0;
  list<Source> sources = [];

  list<Layout> common = [Fix<"61-63", c>, Put<"59", "jp">, Put<"60", "sy">];
  list<Layout> layout = [];
  string syntax = "$name";
  // What the text may start with, besides the mnemonic up to its first dot.
  list<string> otherStems = [];
}

#endif // IR3_ISA_BASE_TD
