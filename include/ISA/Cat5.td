//===- Cat5.td - Textures, derivatives and quads --------------------------===//

class Cat5<string m, int number, string s, list<Layout> operands>
    : Instruction<5, m, s> {
  let timing = "SYProducer";
  let numDsts = 1;
  let layout = [Fix<"54-58", number>, PutInverted<"0", "halfSources">,
                Skip<"17">, Put<"44-46", "type">, Reg<"32-39", "dst", "Type">,
                Put<"40-43", "mask">] # operands;
}

class FirstRun<string o> : Reg<"1-8", o, "Sources">;
class SecondRun<string o> : Reg<"9-16", o, "Sources">;

//===----------------------------------------------------------------------===//
// Where the descriptors come from

def BindlessSet : All<[Is<"bindless", "1">, Put<"47,19-20", "base">]>;
def WithoutA1 : Kind<"a1", "None">;

class DescriptorMode<int mode, list<Layout> l, int min = 0, int max = 255>
    : All<[All<[Fix<"51", 1>, Fix<"29-31", mode>] # l>], min, max>;

class BindfulPair<int mode, string nonUniform> : DescriptorMode<mode, [
  Is<"bindless", "0">, Is<"nonuniform", nonUniform>,
  Reg<"21-28", "descriptor", "Half">]>;

class BindlessPair<int mode, string nonUniform, Layout a1>
    : DescriptorMode<mode, [BindlessSet, Is<"nonuniform", nonUniform>, a1,
                            Reg<"21-28", "descriptor">]>;

class SamplerNumber<string at, bit sampled>
    : All<!if(sampled, [Imm<at, "sampler">], []<Layout>)>;

class Descriptors<bit sampled> : OneOf<[
  DescriptorMode<6, [BindlessSet, WithoutA1, Imm<"25-28", "descriptor">,
                     SamplerNumber<"21-24", sampled>]>,
  All<[Fix<"51", 0>, Is<"bindless", "0">, Imm<"25-31", "descriptor">,
       SamplerNumber<"21-24", sampled>]>,
  DescriptorMode<7, [BindlessSet, ReadsA1, Kind<"descriptor", "None">,
                     SamplerNumber<"21-28", sampled>], 0, 6>,
  DescriptorMode<7, [BindlessSet, ReadsA1, Imm<"21-28", "descriptor">], 7>,
  BindfulPair<0, "0">, BindfulPair<4, "1">,
  BindlessPair<5, "0", WithoutA1>, BindlessPair<2, "1", WithoutA1>,
  BindlessPair<1, "0", ReadsA1>, BindlessPair<3, "1", ReadsA1>]>;

defvar shapeText = "{three_d?.3d}{array?.a}{offsets?.o}";
defvar modeText = "{descriptor.kind=OperandKind::Register?.s2en"
                  "{nonuniform?.nonuniform|.uniform|}}{bindless?.base$base}";
defvar resultText = " ($type)($mask)$dst";
defvar descriptorText = "{descriptor.kind=OperandKind::Register?, $descriptor"
                        "|{sampler?, s#$sampler}{descriptor?, t#$descriptor}}"
                        "{a1?, $a1:bare}";

//===----------------------------------------------------------------------===//
// Textures

// Texel offsets make a second run where there would be none.
def MaybeOffsets : OneOf<[
  All<[Is<"offsets", "0">, Fix<"52", 0>]>,
  All<[Is<"offsets", "1">, Fix<"52", 1>, SecondRun<"parameters">]>]>;

class TextureBase<string m, int number, bit sampled, string s,
                  list<Layout> operands, list<Property> p = []>
    : Cat5<m, number, s, [Put<"48", "three_d">, Put<"49", "array">,
                          Descriptors<sampled>] # operands> {
  let properties = [DstIsRun] # p;
  let reads = ["TextureMemory"];
  list<Source> textureSources = [
    Source<"Address", [Optional, Run, General]>,
    Source<"Parameters", [Optional, Run, General]>,
    Source<"Descriptor", [Optional, Run, General, Immediate], 0, 255>,
    Source<"Sampler", !if(sampled, [Optional, Immediate], [Optional]), 0, 255>,
    MaybeA1];
  let sources = textureSources;
}

// `runs` is 0 for none, 1 for coordinates, and 2 with a LOD or bias too.
class Texture<string m, int number, int runs, bit sampled, string s,
              list<Property> p = []>
    : TextureBase<m, number, sampled, s,
                  [Put<"50", "shadow">, Put<"53", "projected">,
                   All<!cond(!eq(runs, 0) : []<Layout>,
                             !eq(runs, 1) : [FirstRun<"address">, MaybeOffsets],
                             true : [FirstRun<"address">, Put<"52", "offsets">,
                                     SecondRun<"parameters">])>], p> {
  let syntax = !strconcat(
      "$name", shapeText, "{projected?.p}{shadow?.s}", modeText, resultText,
      !cond(!eq(runs, 0) : "",
            !eq(runs, 1) : ", $address{offsets?, $parameters}",
            true : ", $address, $parameters"),
      descriptorText);
}

class Sample<string m, int number, int runs, string s, list<Property> p = []>
    : Texture<m, number, runs, true, s, p>;
class Query<string m, int number, int runs, string s>
    : Texture<m, number, runs, false, s>;

defvar quad = [Convergent, NeedsHelpers];

def Isam : TextureBase<"isam", 0, true, "Fetch a texel of level 0", [
    FirstRun<"address">,
    OneOf<[All<[Is<"vector", "0">, Fix<"50", 0>, Put<"18", "toggle_1d">]>,
           All<[Is<"vector", "1">, Fix<"50", 1>,
                PutInverted<"18", "toggle_1d">]>]>,
    OneOf<[All<[Fix<"53", 0>, Kind<"offset", "Immediate">, Is<"offset", "0">,
                MaybeOffsets]>,
           All<[Fix<"53", 1>, Imm<"9-16", "offset">]>]>]> {
  let sources = textureSources # [Offset<0, 255>];
  let syntax = !strconcat(
      "$name", shapeText, "{vector?.v", modeText, "{toggle_1d?.1d}|",
      modeText, "{toggle_1d?|.1d}}", resultText,
      ", $address$offset:addend{offsets?, $parameters}", descriptorText);
}
def Isaml : Sample<"isaml", 1, 2, "Fetch a texel of a given level">;
def Isamm : Sample<"isamm", 2, 1, "Fetch one sample of a texel">;
def Sam : Sample<"sam", 3, 1, "Sample at the quad's level of detail", quad>;
def Samb : Sample<"samb", 4, 2, "Sample with a bias on the level", quad>;
def Saml : Sample<"saml", 5, 2, "Sample at a given level">;
def Samgq : Sample<"samgq", 6, 1, "Sample with given gradients">;
def Getlod : Sample<"getlod", 7, 1, "The level of detail, in 256ths", quad>;
def Conv : Sample<"conv", 8, 2, "Unknown convolution">;
def Convm : Sample<"convm", 9, 2, "Unknown masked convolution">;
def Getsize : Query<"getsize", 10, 1, "The size of a level, with layers in w">;
def Getbuf : Query<"getbuf", 11, 0, "The length of a texel buffer">;
def Getpos : Query<"getpos", 12, 1, "The position of a texture's sample">;
def Getinfo : Query<"getinfo", 13, 0, "Levels in z and samples in w">;
def Gather4r : Sample<"gather4r", 16, 1, "The red of a 2x2 footprint">;
def Gather4g : Sample<"gather4g", 17, 1, "The green of a 2x2 footprint">;
def Gather4b : Sample<"gather4b", 18, 1, "The blue of a 2x2 footprint">;
def Gather4a : Sample<"gather4a", 19, 1, "The alpha of a 2x2 footprint">;
foreach lane = 0...3 in
def Samgp#lane : Sample<"samgp" # lane, !add(20, lane), 1,
                        "samgq for lane " # lane # " of each quad">;

//===----------------------------------------------------------------------===//
// Without a texture

def ValueRun : Source<"Value", [Run, General]>;

class OnValue<string m, int number, string s, list<Layout> more = []>
    : Cat5<m, number, s, [FirstRun<"src0">] # more> {
  let properties = [DstIsRun] # quad;
  let sources = [ValueRun];
  let syntax = !strconcat("$name", resultText, ", $src0");
}

class FineDerivative<string m, int number, string s>
    : OnValue<m, number, s, [Put<"53", "projected">]> {
  let syntax = "$name{projected?.p} ($mask)$dst:floatSized, $src0";
}

class QuadShuffle<string m, int mode, string s, list<Layout> more = []>
    : OnValue<"quad_shuffle." # m, 31, s,
              [Fix<"53", 1>, Fix<"19-20", mode>] # more> {
  let minGeneration = 6;
}

def Dsx : OnValue<"dsx", 14, "The coarse derivative in x">;
def Dsy : OnValue<"dsy", 15, "The coarse derivative in y">;
def Dsxpp1 : FineDerivative<"dsxpp.1", 24, "Half of the fine derivative in x">;
def Dsypp1 : FineDerivative<"dsypp.1", 25, "Half of the fine derivative in y">;

let properties = [DstIsRun], sources = [GeneralValue] in
def Rgetpos : OnValue<"rgetpos", 26, "A sample's position within the pixel">;
let properties = [DstIsRun], syntax = !strconcat("$name", resultText) in
def Rgetinfo : Cat5<"rgetinfo", 27, "The render target's sample count", []>;

let properties = [SideEffects], layout = [Fix<"54-58", 28>, Skip<"0-53">] in
def Tcinv : Instruction<5, "tcinv", "Invalidate the texture cache">;

def BrcstActive : OnValue<"brcst.active", 31,
    "Give each cluster's upper half the last active value of its lower half",
    [Fix<"53", 0>, PutIndex<"19-20", "cluster", [2, 4, 8, 16]>]> {
  let minGeneration = 6;
  let properties = [DstIsRun, MergesIntoDst] # quad;
  let sources = [GeneralValue];
  let syntax = !strconcat("$name.w$cluster", resultText, ", $src0");
}

let sources = [ValueRun, Source<"Index", [General]>],
    syntax = !strconcat("$name", resultText, ", $src0, $index") in
def QuadShuffleBrcst : QuadShuffle<"brcst", 0, "Read a given lane of the quad",
                                   [SecondRun<"index">]>;
def QuadShuffleHoriz : QuadShuffle<"horiz", 1, "Read the lane beside this one">;
def QuadShuffleVert : QuadShuffle<"vert", 2, "Read the lane above or below">;
def QuadShuffleDiag : QuadShuffle<"diag", 3, "Read the quad's opposite lane">;
