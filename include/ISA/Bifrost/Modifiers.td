//===- Modifiers.td - The modifiers of Bifrost instructions ---------------===//
//
// Each record becomes a pair of accessors of the class Modifiers: `clamp` gives
// `Clamp clamp()` and `setClamp(Clamp)`, and the value "clamp_0_1" the
// enumerator Clamp::Clamp01. The first value of each is zero, which is what a
// modifier holds until it is set.
//
//===----------------------------------------------------------------------===//

/// A C++ enumeration, with the spelling of each value in assembly.
class Enum<list<string> values_> {
  list<string> values = values_;
  /// The values that Mesa never uses, by how well their meaning is known.
  list<string> inferred = [];
  list<string> unknown = [];
}

class Modifier<string summary_> {
  string summary = summary_;
  /// Each source has its own, which the layouts call NAME0 to NAME3.
  bit perSource = 0;
  /// For a flag or an immediate, the evidence for values other than zero.
  string evidence = "Proven";
}

/// One of several words.
class Choice<Enum type_, string summary> : Modifier<summary> {
  Enum type = type_;
}

/// A word that is there or not.
class Flag<string spelling_, string summary> : Modifier<summary> {
  string spelling = spelling_;
}

/// A number, which follows the sources as `spelling:N`.
class Immediate<string spelling_, int width_, string summary>
    : Modifier<summary> {
  string spelling = spelling_;
  int width = width_;
}

//
// Sources
//

// A letter for the width of a lane, then the half or byte that each lane takes,
// lane 0 first. "none" is the instruction's default: see swizzleOf.
def Swizzle : Enum<[
  "none", "h0", "h1", "b0", "b1", "b2", "b3", "h00", "h10", "h01", "h11",
  "b00", "b10", "b20", "b30", "b01", "b11", "b21", "b31",
  "b02", "b12", "b22", "b32", "b03", "b13", "b23", "b33",
  "b0123", "b0000", "b1111", "b2222", "b3333", "b0011", "b2233", "b0101",
  "b2323", "b1032", "b3210", "w0", "d0"]> { let unknown = ["d0"]; }
def Extend : Enum<["none", "sext", "zext"]>;

let perSource = 1 in {
def swizzle : Choice<Swizzle, "The halves or bytes that are read">;
def abs : Flag<"abs", "The absolute value, taken before negation">;
def neg : Flag<"neg", "Negation of a float">;
def invert : Flag<"not", "Inversion of each bit">;
def sign : Choice<Extend, "How IDP extends the bytes">;
let evidence = "Unknown" in
def twoBytes : Flag<"bytes2", "A double shift takes two counts">;
}

//
// Arithmetic
//

def Round : Enum<["none", "rtp", "rtn", "rtz", "rtna", "rto", "inf", "inf0"]> {
  let unknown = ["rto", "inf", "inf0"];
}
def Clamp : Enum<["none", "clamp_0_inf", "clamp_m1_1", "clamp_0_1"]>;
def Condition : Enum<["eq", "gt", "ge", "ne", "lt", "le", "gtlt", "total"]> {
  let inferred = ["gtlt", "total"];
}
def ResultType : Enum<["i1", "f1", "m1"]>;
def NaNRule : Enum<["nan_suppress", "nan_propagate", "c", "inverse_c"]> {
  let unknown = ["c", "inverse_c"];
}
def ScaleRule : Enum<["none", "n", "left", "scale16"]> {
  let unknown = ["left", "scale16"];
}
def Mux : Enum<["int_zero", "neg", "fp_zero", "bit"]> {
  let inferred = ["neg", "fp_zero"];
}

def round : Choice<Round, "Rounding; by default to the nearest even">;
def clamp : Choice<Clamp, "The range that the result is clamped to">;
def condition : Choice<Condition, "How source 0 is compared with source 1">;
def resultType : Choice<ResultType, "True is 1, 1.0 or all ones">;
def nanRule : Choice<NaNRule, "What a minimum or maximum does with NaN">;
def scaleRule : Choice<ScaleRule, "With n, zero times anything is zero">;
def mux : Choice<Mux, "When MUX takes source 0">;
def extend : Choice<Extend, "How a narrow factor or load is extended">;
def saturate : Flag<"sat", "An integer sum saturates">;
let evidence = "Inferred" in
def invertResult : Flag<"not", "Inversion of each bit of the result">;
def forSqrt : Flag<"sqrt", "FREXP splits off a power of four">;
def forLog : Flag<"log", "FREXP leaves a mantissa in [0.75, 1.5)">;
def shift : Immediate<"shift", 3, "How far SHADDXL shifts source 1">;

//
// Lookup tables
//

def LogMode : Enum<["red", "base2", "natural"]>;
def Precision : Enum<["none", "high", "low"]>;
def Adjust : Enum<["none", "small", "low"]>;
def PowerFunction : Enum<["pow", "powr", "pown", "rootn"]>;

def logMode : Choice<LogMode, "A reduction factor, or its logarithm">;
def precision : Choice<Precision, "A part of a logarithm">;
def adjust : Choice<Adjust, "A variant of the table of exponentials">;
def powerFunction : Choice<PowerFunction, "The function being computed">;

//
// Across lanes
//

def LaneOp : Enum<["none", "xor", "accumulate", "shift"]> {
  let unknown = ["accumulate", "shift"];
}
def Subgroup : Enum<["subgroup2", "subgroup4", "subgroup8", "subgroup16"]> {
  let unknown = ["subgroup16"];
}
def InactiveResult : Enum<[
  "zero", "umax", "i1", "v2i1", "smin", "smax", "v2smin", "v2smax", "v4smin",
  "v4smax", "f1", "v2f1", "infn", "inf", "v2infn", "v2inf"]> {
  let inferred = !tail(values);
}

def laneOp : Choice<LaneOp, "How CLPER forms the number of the lane">;
def subgroup : Choice<Subgroup, "The size of the groups of lanes">;
def inactiveResult : Choice<InactiveResult, "What an inactive lane gives">;

//
// Messages
//

def Segment : Enum<["none", "wls", "tl", "ubo", "stream", "pos", "vary"]> {
  let unknown = ["stream", "pos", "vary"];
}
def AtomicOp : Enum<[
  "aadd", "asmin", "asmax", "aumin", "aumax", "aand", "aor", "axor", "aaddu",
  "aadds", "ainc", "adec", "aumax1", "asmax1", "aor1"]>;
def RegisterFormat
    : Enum<["f32", "f16", "s32", "u32", "s16", "u16", "f64", "i64", "auto"]> {
  let unknown = ["f64", "i64"];
}
def VectorSize : Enum<["none", "v2", "v3", "v4"]>;
def Update : Enum<["store", "retrieve", "conditional", "clobber"]> {
  let inferred = ["retrieve"];
  let unknown = ["conditional"];
}
def Sample : Enum<["none", "center", "centroid", "sample", "explicit"]>;
def SpecialVarying : Enum<["point", "frag_w", "frag_z"]>;
def DescriptorTable : Enum<["none", "attribute_1", "attribute_2", "flat"]> {
  let unknown = ["none", "attribute_2", "flat"];
}

def segment : Choice<Segment, "The memory that an address is in">;
def destLane : Choice<Swizzle, "The part of the register that a load writes">;
def atomicOp : Choice<AtomicOp, "The operation of an atomic">;
def registerFormat : Choice<RegisterFormat, "The type in staging registers">;
def vectorSize : Choice<VectorSize, "The number of components; else one">;
def update : Choice<Update, "What becomes of the stored sample position">;
def sample : Choice<Sample, "Where a varying is interpolated">;
def specialVarying : Choice<SpecialVarying, "What LD_VAR_SPECIAL loads">;
def table : Choice<DescriptorTable, "The table that the message indexes">;
def skip : Flag<"skip", "Helper lanes get no result">;
def computedLod : Flag<"computed_lod", "The level comes from the quad">;
def stencil : Flag<"stencil", "ZS_EMIT gives a stencil value">;
def depth : Flag<"z", "ZS_EMIT gives a depth">;
def index : Immediate<"index", 5, "The varying of LD_VAR">;
def attributeIndex : Immediate<"attribute_index", 4, "The attribute">;
def varyingIndex : Immediate<"varying_index", 3, "The varying of VAR_TEX">;
def textureIndex : Immediate<"texture_index", 5, "The texture">;
def samplerIndex : Immediate<"sampler_index", 3, "The sampler">;

// No instruction has a bit for this. It tells a compiler what the header needs.
def flushToZero : Flag<"ftz", "The clause must flush denormals">;

//
// Known only by name
//

def Threads : Enum<["odd", "even"]>;
def TestMode : Enum<["z", "nz"]>;
def StackMode : Enum<["none", "return", "call", "replace"]>;
def Combine : Enum<["any", "all"]>;
def Clock : Enum<["system_timestamp", "cycle_counter"]>;
def FlatFunction : Enum<["none", "and", "or"]> { let unknown = ["and", "or"]; }
def CoordinateFormat : Enum<["u16", "u32"]>;

def threads : Choice<Threads, "The lanes that a 64-bit product serves">;
def testMode : Choice<TestMode, "The test of JUMP_EX">;
def stackMode : Choice<StackMode, "What JUMP_EX does with a call stack">;
def combine : Choice<Combine, "How BRANCHC combines its lanes">;
def clock : Choice<Clock, "The counter that LD_GCLK reads">;
def flatFunction : Choice<FlatFunction, "How vertices' values combine">;
def coordinateFormat : Choice<CoordinateFormat, "The coordinates of LEA_TEX">;

let evidence = "Unknown" in {
def highWord : Flag<"w1", "A double shift gives its high word">;
def countMask : Flag<"mask", "A variant of CLZ">;
def preserveNull : Flag<"preserve_null", "A null address stays null">;
def divideByZero : Flag<"divzero", "A variant of a table lookup">;
def tableOffset : Flag<"offset", "A variant of the sine and cosine tables">;
def scale : Flag<"scale", "A variant of FSINCOS_OFFSET and VN_ASST2">;
def highHalf : Flag<"h", "A variant of VN_ASST1">;
def lowHalf : Flag<"l", "A variant of VN_ASST1">;
def fill : Immediate<"fill", 1, "A variant of WMASK">;
}
