//===- Graphics.td - Bifrost's attributes, varyings, textures and tiles ---===//

class Components<int start> : Table<"vectorSize", start, "none, v2, v3, v4">;

/// `auto`, the resource's own kind of 32 bits, has an encoding of its own.
class Formatted<int usual, Item format, int auto> : OneOf<[
  Case<usual, [format]>, Case<auto, [Is<"registerFormat", "auto">]>]>;
class AnyFormat<int start>
    : Table<"registerFormat", start, "f16, f32, s32, u32, s16, u16, f64, i64">;

//
// Attributes and images
//

multiclass Attribute<string suffix, string what, int bits_, int numSources,
                     list<Item> index = []> {
  let summary = "Loads " # what in
  def : Send<"Attribute", "LD_ATTR" # suffix, bits_, numSources, index # [
    Formatted<0x40000, AnyFormat<13>, 0xc4000>, Components<11>],
    writes = ByFormat>;
  let summary = "The address and conversion descriptor of " # what in
  def : Send<"Attribute", "LEA_ATTR" # suffix, bits_, numSources, index # [
    Formatted<0xc0000, AnyFormat<11>, 0xc8000>], writes = 3>;
}

defm : Attribute<"_IMM", "an attribute of vertex a and instance b", 0x000, 2,
                 [Number<"attributeIndex", 6, 16>]>;
defm : Attribute<"", "attribute c of vertex a and instance b", 0x400, 3>;
defm : Attribute<"_TEX", "texel (a, b) of image c", 0x600, 3>;

let summary = "Passes a on, and picks the table for its tuple's message" in
def : Fma<"DTSEL_IMM", 0x70f3e0, 1,
  [Table<"table", 3, "attribute_1, attribute_2, none, flat">]>;

let summary = "The address of a texel", evidence = "Unknown" in {
defvar coordinates = Table<"coordinateFormat", 11, "u16, u32">;
def : Send<"Attribute", "LEA_TEX", 0xd6600, 3, [coordinates], writes = 3>;
def : Send<"Attribute", "LEA_TEX_IMM", 0xd6000, 2,
           [Number<"textureIndex", 6, 24>, coordinates], writes = 3>;
}

/// Descriptor c converts between memory and registers, and has their format.
class Converting<string message, string mnemonic, int bits_, int reads = 0,
                 int writes = 0>
    : Send<message, mnemonic, bits_, 3, [Note<"registerFormat">, Components<9>],
           reads, writes> {
  let selectors = [AnySource, AnySource, NotStage];
}

let summary = "Converts staging, and stores it at (a, b)" in
def : Converting<"Store", "ST_CVT", 0xc9800, reads = ByFormat>;
let summary = "Loads from (a, b), and converts", evidence = "Unknown" in
def : Converting<"Load", "LD_CVT", 0xc9000, writes = ByFormat>;

//
// Varyings
//

def samplePosition : Table<"update sample", 10,
  "store center, store centroid, store sample, store explicit, "
  "retrieve none, -, -, -, conditional center, conditional centroid, "
  "clobber center, clobber centroid, clobber sample, clobber explicit">;
def floatFormat
    : Formatted<0x50000, Table<"registerFormat", 19, "f32, f16">, 0xcc000>;
def varyingOrder : Order<"vectorSize update registerFormat sample">;

/// An index has five bits. From 20 on they mean LD_VAR_SPECIAL, and from 24 on
/// an index in a source.
class Varying<string suffix, int bits_, int numSources, list<Item> layout>
    : Send<"Varying", "LD_VAR" # suffix, bits_, numSources, layout,
           writes = ByFormat>;

defvar interpolated =
  [varyingOrder, Components<8>, samplePosition, floatFormat];
let summary = "Interpolates a varying at the position that a describes" in
def : Varying<"_IMM", 0x00, 1, [Number<"index", 3, 20>] # interpolated>;
let summary = "Interpolates varying b at the position that a describes" in
def : Varying<"", 0xc0, 2, interpolated>;

defvar flat = [
  Components<8>,
  OneOf<[Case<0x53800, [Table<"registerFormat", 19, "f32, f16">]>,
         Case<0x53c00, [Table<"registerFormat", 19, "u32, s32">]>,
         Case<0xcf800, [Is<"registerFormat", "auto">]>]>,
  Table<"flatFunction", 0, "-, -, -, none, -, -, and, or">];
let summary = "The provoking vertex's value of a varying" in
def : Varying<"_FLAT_IMM", 0x00, 0, [Number<"index", 3, 24>] # flat>;
let summary = "The provoking vertex's value of varying a", sourceBits = [3] in
def : Varying<"_FLAT", 0xc0, 1, flat>;

class Clobbering<string samples>
    : Table<"sample", 10, "-, -, -, -, -, -, -, -, -, -, " # samples>;
defvar anySample = Clobbering<"center, centroid, sample, explicit">;

let summary = "The point's coordinates, or the fragment's w or z" in
def : Varying<"_SPECIAL", 0xa0, 1, [
  Order<"specialVarying">, varyingOrder, Is<"update", "clobber">, OneOf<[
  Case<0x00, [Is<"specialVarying vectorSize", "point v2">, anySample,
              floatFormat]>,
  Case<0x10, [Is<"specialVarying", "frag_w">, anySample, floatFormat]>,
  Case<0x50018, [Is<"specialVarying", "frag_z">,
                 Clobbering<"center, centroid, sample">,
                 Table<"registerFormat", 19, "f32, f16">]>]>]>;

//
// Textures
//

multiclass Samples<string type, int bits_, int varTex, int registers> {
  let summary = "Samples at (a, b)" in
  def : Send<"Texture", "TEXS_2D" # type, bits_, 2, [
    Number<"textureIndex", 6, 8>, Number<"samplerIndex", 10, 8>, Bit<"skip", 9>,
    ClearBit<"computedLod", 13>], writes = registers>;
  let summary = "Samples face c at (a, b)" in
  def : Send<"Texture", "TEXS_CUBE" # type, !or(bits_, 0x4000), 3, [
    Number<"samplerIndex", 10, 4>, Number<"textureIndex", 12, 4>,
    Bit<"skip", 9>], writes = registers>;
  let summary = "Samples at a varying" in
  def : Send<"VarTex", "VAR_TEX" # type, varTex, 0, [
    Number<"varyingIndex", 0, 8>, Number<"textureIndex", 3, 4>, Order<"update">,
    Bit<"skip", 7>, ClearBit<"computedLod", 9>,
    Table<"update sample", 5, "store center, retrieve none">],
    writes = registers>;
}

defm : Samples<".f32", 0x58000, 0xca000, 4>;
defm : Samples<".f16", 0xd8000, 0xca100, 2>;

let summary = "The texture operation that c describes, at (a, b)",
    selectors = [AnySource, AnySource, NotStage] in
def : Send<"Texture", "TEXC", 0xd7000, 3,
           [Bit<"skip", 9>, Note<"computedLod">], Elsewhere, Elsewhere>;

let summary = "The greatest magnitude of a, b and c" in
def : Fma<"CUBEFACE1", 0x706800, 3,
  [Table<"neg0 neg1 neg2", 9, "0 0 0, 1 1 1">]>;
let summary = "The face that its tuple's CUBEFACE1 chose, in bits 29-31" in
def : Add<"CUBEFACE2", 0x3de58, 1>;
def negBoth : Table<"neg0 neg1", 9, "0 0, 1 1">;
let summary = "The s on face c, from z and x" in
def : Add<"CUBE_SSEL", 0x3e000, 3, [negBoth]>;
let summary = "The t on face c, from y and z" in
def : Add<"CUBE_TSEL", 0x3e400, 3, [negBoth]>;

//
// The end of a fragment shader
//

let summary = "Coverage a, less what alpha-to-coverage takes for alpha b",
    hasResult = 1, selectors = [NotStage, NotStage] in
def : Send<"AlphaTest", "ATEST", 0xc8f00, 2, [Widen<1, 6>], writes = 1>;

let summary = "Gives depth a and stencil b, and updates coverage c" in
def : Send<"DepthStencil", "ZS_EMIT", 0xd7800, 3,
           [Table<"stencil depth", 9, "-, 1 0, 0 1, 1 1">], writes = 1>;

let summary = "Blends staging, with coverage a, by descriptor (b, c)",
    hasResult = 1, last = 1, selectors = [AnySource, NotStage, NotStage] in
def : Send<"Blend", "BLEND", 0xca800, 3, [Note<"registerFormat">],
           reads = Elsewhere>;

let summary = "Loads pixel a from the tile buffer" in
def : Converting<"Tile", "LD_TILE", 0xcb000, writes = ByFormat>;
let summary = "Stores pixel a in the tile buffer" in
def : Converting<"Tile", "ST_TILE", 0xcb800, reads = ByFormat>;
