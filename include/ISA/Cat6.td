//===- Cat6.td - Memory ---------------------------------------------------===//

def Address : Source<"Address", [General]>;
def AddressRun : Source<"Address", [Run, General]>;
def IndexRegister : Source<"Index", [General]>;
def Data : Source<"Data", [Run, General]>;
def ByteOffset : Offset<-4096, 4095>;
def BufferDescriptor : Source<"Descriptor", [General, Immediate], 0, 255>;

def DataType : Put<"49-51", "type">;
def AtomicType : PutIndex<"49-51", "type", [0, 1, 2, 3, 4, 5, 8, 7]>;
def Result : Reg<"32-39", "dst", "Type">;
def StoredData : Reg<"1-8", "data", "Type">;
def AddressWidth : OneOf<[All<[Is<"address32", "0">], 5>,
                          All<[Is<"address32", "1">], 0, 4>]>;

class Cat6<string m, int number, string s, list<Layout> operands>
    : Instruction<6, m, s> {
  let layout = [Fix<"54-58", number>] # operands;
}

class Load<string space> {
  string timing = "SYProducer";
  list<string> reads = [space];
  list<Property> properties = [DstIsRun];
  int numDsts = 1;
}

class Store<string space> {
  string timing = "Store";
  list<string> writes = [space];
  list<Property> properties = [SideEffects];
}

//===----------------------------------------------------------------------===//
// Global addresses

def GlobalCount : All<[Put<"24-26", "count">, Skip<"27-29">]>;

// a7xx can take the base from the const file.
class IndexedBase<string at> : OneOf<[
  All<[Fix<"13", 0>, Reg<at, "address">]>,
  All<[Fix<"13", 1>, Kind<"address", "Const">, Put<at, "address">]>]>;

// a6xx shifts the index and has a small offset. a7xx does neither.
class Indexed<string baseAt, string offsetAt> : OneOf<[
  All<[Reg<baseAt, "address">, Imm<"9-10", "offset">, Put<"12-13", "shift">,
       Skip<offsetAt>], 0, 6>,
  All<[IndexedBase<baseAt>, Imm<offsetAt, "offset">, Skip<"9-12">], 7>]>;

defvar indexedText = "g[$address+{generation=6?"
                     "{shift=0?($index$offset:addend)<<2"
                     "|$index<<$shift:plusTwo$offset:addend<<2}"
                     "|$index+$offset}]";

def GlobalLoad : All<[Fix<"0", 1>, Fix<"23", 1>, Fix<"52-53", 0>, DataType,
                      Result, GlobalCount, Skip<"40">]>;
def GlobalStore : All<[Skip<"0">, Fix<"23", 1>, Fix<"53", 0>, DataType,
                       StoredData, GlobalCount, Skip<"40", 1>, Skip<"22">]>;

let sources = [AddressRun, ByteOffset],
    syntax = "$name.$type $dst, g[$address$offset:addend], $count" in
def Ldg : Cat6<"ldg", 0, "Load from a global address",
               [GlobalLoad, Fix<"22", 0>, Reg<"14-21", "address">,
                SignedImm<"1-13", "offset">, Skip<"41-48">, AddressWidth]>,
          Load<"GlobalMemory">;

let sources = [AddressRun, ByteOffset, Data],
    syntax = "$name.$type g[$address$offset:addend], $data, $count" in
def Stg : Cat6<"stg", 3, "Store to a global address",
               [GlobalStore, Fix<"52", 0>, Reg<"41-48", "address">,
                SignedImm<"32-39,9-13", "offset">, Skip<"14-21">,
                AddressWidth]>,
          Store<"GlobalMemory">;

let minGeneration = 6 in {
let sources = [AddressRun, Offset<0, 255>, IndexRegister],
    syntax = !strconcat("$name.$type $dst, ", indexedText, ", $count") in
def LdgA : Cat6<"ldg.a", 0, "Load from a global address plus an index",
                [GlobalLoad, Fix<"22", 1>, Reg<"1-8", "index">,
                 Indexed<"14-21", "41-48">]>,
           Load<"GlobalMemory">;

let sources = [AddressRun, Offset<0, 255>, IndexRegister, Data],
    syntax = !strconcat("$name.$type ", indexedText, ", $data, $count") in
def StgA : Cat6<"stg.a", 3, "Store to a global address plus an index",
                [GlobalStore, Fix<"52", 1>, Reg<"32-39", "index">,
                 Indexed<"41-48", "14-21">]>,
           Store<"GlobalMemory">;
}

//===----------------------------------------------------------------------===//
// Workgroup, inter-stage and private memory

def NearAccess : All<[Fix<"23", 1>, DataType, Put<"24-31", "count">,
                      Skip<"52-53">]>;

class NearLoad<string m, int number, string space, string text, string s>
    : Cat6<m, number, s, [Fix<"0", 1>, NearAccess, Result,
                          Reg<"14-21", "address">, SignedImm<"1-13", "offset">,
                          Skip<"22">, Skip<"40-48">]>, Load<space> {
  let sources = [Address, ByteOffset];
  let syntax = "$name.$type " # text # "[$address$offset:addend], $count";
}

class NearStore<string m, int number, string space, string letter, string s>
    : Cat6<m, number, s, [Skip<"0">, Fix<"40", 1>, NearAccess, StoredData,
                          Reg<"41-48", "address">, Skip<"14-22">,
                          SignedImm<"32-39,9-13", "offset">]>, Store<space> {
  let sources = [Address, ByteOffset, Data];
  let syntax = "$name.$type " # letter #
               "[$address$offset:addend], $data:bare, $count";
}

def Ldp : NearLoad<"ldp", 2, "PrivateMemory", "$dst, p",
                   "Load from the lane's private memory">;
let timing = "SSProducer" in {
def Ldl : NearLoad<"ldl", 1, "WorkgroupMemory", "$dst:bare, l",
                   "Load from workgroup memory">;
def Ldlw : NearLoad<"ldlw", 10, "StageMemory", "$dst:bare, l",
                    "Load what the previous stage stored">;

let sources = [Offset<0, 8191>],
    syntax = "$name.$type $dst:bare, l[$offset], $count" in
def Ldlv : Cat6<"ldlv", 31, "Load flat varyings",
                [Fix<"0", 0>, Fix<"22", 1>, NearAccess, Result,
                 Imm<"1-13", "offset">, Skip<"40-48">]>,
           Load<"VaryingMemory">;
}
def Stp : NearStore<"stp", 5, "PrivateMemory", "p",
                    "Store to the lane's private memory">;
def Stl : NearStore<"stl", 4, "WorkgroupMemory", "l",
                    "Store to workgroup memory">;
def Stlw : NearStore<"stlw", 11, "StageMemory", "l",
                     "Store for the next stage">;

//===----------------------------------------------------------------------===//
// Through a descriptor

def Shape : All<[Put<"9-10", "dims", 1>, Put<"11", "typed">,
                 Put<"12-13", "count", 1>]>;
defvar bufferShapeText = "$name.{typed?typed|untyped}.$(dims)d.$type.$count";

def DescriptorOperand : All<[
  OneOf<[All<[Fix<"6-7", 0>, Imm<"41-48", "descriptor">]>,
         All<[Fix<"6-7", 1>, Is<"nonuniform", "0">,
              Reg<"41-48", "descriptor">]>,
         All<[Fix<"6-7", 2>, Is<"nonuniform", "1">,
              Reg<"41-48", "descriptor">]>]>,
  OneOf<[All<[Fix<"8", 1>, Is<"bindless", "1">, Put<"1-3", "base">]>,
         All<[Is<"bindless", "0">, Skip<"1-3">]>]>]>;
defvar bufferModeText = ".{descriptor.kind=OperandKind::Immediate?imm"
                        "|descriptor.kind=OperandKind::Register?"
                        "{nonuniform?nonuniform|uniform}}{bindless?.base$base}";

// The a6xx opcodes leave the old opcode's bits free, and have theirs lower.
class Modern<string m, int number, string s, list<Layout> operands>
    : Instruction<6, m, s> {
  let minGeneration = 6;
  let layout = [Fix<"14-19", number>, Fix<"53", 1>, Fix<"22", 1>] # operands;
}
def NoOldOpcode : Fix<"54-58", 0>;

def BufferAccess : All<[Fix<"20-21", 2>, Shape, DescriptorOperand,
                        Reg<"24-31", "address">]>;
def BufferOffset : OneOf<[
  All<[Fix<"23", 0>, Kind<"offset", "Immediate">, Is<"offset", "0">]>,
  All<[Fix<"23", 1>, Imm<"54-58,4-5", "offset">]>]>;

let sources = [AddressRun, Offset<0, 127>, BufferDescriptor],
    syntax = !strconcat(
        bufferShapeText, bufferModeText,
        " $dst, $address$offset:addend, $descriptor") in
def LdibB : Modern<"ldib.b", 6, "Load from a storage buffer or image",
                   [Skip<"0">, Fix<"52", 0>, DataType, BufferAccess,
                    BufferOffset, Result]>,
            Load<"GlobalMemory">;

let sources = [AddressRun, Offset<0, 127>, BufferDescriptor, Data],
    syntax = !strconcat(
        bufferShapeText, bufferModeText,
        " $data, $address$offset:addend, $descriptor") in
def StibB : Modern<"stib.b", 29, "Store to a storage buffer or image",
                   [Fix<"0", 0>, Fix<"52", 0>, DataType, BufferAccess,
                    BufferOffset, Reg<"32-39", "data", "Type">]>,
            Store<"GlobalMemory">;

class Inquiry {
  string timing = "SSProducer";
  int numDsts = 1;
}

let sources = [BufferDescriptor], properties = [DstIsRun],
    syntax = !strconcat(
        bufferShapeText, bufferModeText, " $dst:bare, $descriptor") in
def ResinfoB : Modern<"resinfo.b", 15, "The size of a storage buffer or image",
                      [NoOldOpcode, Fix<"20-21", 2>, DataType, Shape,
                       DescriptorOperand, Result, Skip<"24-31">, Skip<"52">]>,
               Inquiry;

//===----------------------------------------------------------------------===//
// Uniforms and the const file

def UniformAccess : All<[
  NoOldOpcode, Fix<"49-50", 3>, Skip<"0">, Skip<"20-21">, Skip<"51">,
  DescriptorOperand, RegOrImm<"24-31", "address", "23">]>;
def Vec4Index : Source<"Address", [General, Immediate], 0, 255>;

let sources = [Vec4Index, Offset<0, 3>, BufferDescriptor],
    properties = [DstIsRun, Scalar],
    syntax = !strconcat(
        "$name{uniform?.u}.offset$offset.$count", bufferModeText,
        " $dst, $address, $descriptor") in
def Ldc : Modern<"ldc", 30, "Load from a uniform buffer",
                 [Fix<"52", 0>, UniformAccess, Reg<"32-39", "dst">,
                  Imm<"9-10", "offset">, Put<"11", "uniform">,
                  Put<"12-13", "count", 1>]>,
          Load<"UniformMemory">;

class FillsConsts<string t, list<string> r> {
  string timing = t;
  list<string> reads = r;
  list<string> writes = ["ConstMemory"];
  list<Property> properties = [SideEffects];
}

let sources = [Vec4Index, BufferDescriptor, Source<"A1", []>],
    syntax = !strconcat(
        "ldc.$count.k", bufferModeText,
        " c[$a1:bare], $address, $descriptor") in
def LdcK : Modern<"ldc.k", 30, "Copy from a uniform buffer to c[a1.x]",
                  [Fix<"52", 1>, UniformAccess, ReadsA1,
                   Put<"32-39", "count", 1>, Skip<"9-13">]>,
           FillsConsts<"SYProducer", ["UniformMemory"]>;

def ConstDestination : All<[
  Imm<"32-39", "constOffset">,
  OneOf<[All<[Fix<"40", 0>, WithoutA1]>, All<[Fix<"40", 1>, ReadsA1]>]>]>;
def ConstOffset : Source<"ConstOffset", [Immediate], 0, 255>;
defvar constText = "c[{a1?$a1:bare$constOffset:addend|$constOffset}]";

let minGeneration = 6,
    sources = [Source<"Address", [Run, General, Shared]>, ByteOffset,
               ConstOffset, MaybeA1],
    syntax = !strconcat(
        "$name.$type ", constText, ", g[$address$offset:addend], $count") in
def LdgK : Cat6<"ldg.k", 0, "Copy from a global address to the const file",
                [Fix<"0", 1>, Fix<"22", 0>, Fix<"52-53", 1>, DataType,
                 Reg<"14-21", "address">, SignedImm<"1-13", "offset">,
                 Fix<"23", 1>, Put<"24-31", "count", 1>, ConstDestination,
                 Skip<"41-48">]>,
           FillsConsts<"SYProducer", ["GlobalMemory"]>;

let minGeneration = 6,
    sources = [Source<"Data", [Run, General, Shared]>, ConstOffset, MaybeA1],
    syntax = !strconcat("$name.$type ", constText, ", $data:bare, $count") in
def Stc : Cat6<"stc", 28, "Store registers to the const file",
               [Skip<"0">, Fix<"14-23", 0x200>, DataType, StoredData,
                Put<"24-26", "count">, ConstDestination, Skip<"9-13">,
                Skip<"27-31">, Skip<"41-48">, Skip<"52-53">]>,
          FillsConsts<"SSProducer", []>;

let minGeneration = 7,
    sources = [Offset<0, 255>, Source<"ConstOffset", [Immediate], 0, 8191>],
    syntax = "$name.$type c[$constOffset], $offset, $count" in
def Stsc : Cat6<"stsc", 29, "Copy push constants to the const file",
                [Skip<"0">, Fix<"22", 1>, NearAccess, Imm<"1-8", "offset">,
                 Imm<"32-39,9-13", "constOffset">, Skip<"14-21">,
                 Skip<"41-48">]>,
           FillsConsts<"SSProducer", ["UniformMemory"]>;

//===----------------------------------------------------------------------===//
// Lanes

class Identifier<string m, int number, bit top, string s>
    : Modern<m, number, s, [NoOldOpcode, DataType, Result, Skip<"1-3">,
                            Skip<"6-13">, Skip<"20-21">, Skip<"23", top>,
                            Skip<"24-31">, Skip<"41-48">, Skip<"52">]>,
      Inquiry {
  let syntax = "$name.$type $dst:bare";
}

def Getspid : Identifier<"getspid", 36, false, "The number of the core">;
def Getwid : Identifier<"getwid", 37, false, "The number of the wave">;
def Getfiberid : Identifier<"getfiberid", 38, true, "The number of the lane">;

let minGeneration = 6, properties = [Convergent, MergesIntoDst],
    sources = [GeneralValue,
               Source<"Index", [General, Shared, Immediate], 0, 255>],
    syntax = "$name.$shuffle.$type $dst, $src0, $index" in
def Shfl : Cat6<"shfl", 27, "Read the lane at a uniform distance",
                [Fix<"52-53", 2>, Fix<"9-22", 0>, DataType, Result,
                 Reg<"1-8", "src0", "Type">, RegOrImm<"24-31", "index", "23">,
                 PutIndex<"45-47", "shuffle", [-1, 0, 1, 2, -1, -1, 3, 4]>,
                 Skip<"40-44">, Skip<"48">]>,
           Inquiry;

//===----------------------------------------------------------------------===//
// Atomics

class Atomic<string operation, string space> {
  string timing = "SYProducer";
  string atomic = operation;
  list<string> reads = [space];
  list<string> writes = [space];
  list<Property> properties = [SideEffects];
  int numDsts = 1;
}

def AtomicOperands : All<[Shape, Result, RegOrImm<"14-21", "address", "22">,
                          RegOrImm<"24-31", "data", "23", "Type">, Skip<"40">]>;

class AtomicOperation<string n, int c, string s, bit b = true> {
  string name = n;
  int number = c;
  string summary = s;
  bit onBuffers = b;
}

defvar atomicOperations = [
  AtomicOperation<"Add", 16, "Add to">,
  AtomicOperation<"Sub", 17, "Subtract from">,
  AtomicOperation<"Xchg", 18, "Exchange">,
  AtomicOperation<"Inc", 19, "Increment", false>,
  AtomicOperation<"Dec", 20, "Decrement", false>,
  AtomicOperation<"Cmpxchg", 21, "Compare and exchange">,
  AtomicOperation<"Min", 22, "Lower">,
  AtomicOperation<"Max", 23, "Raise">,
  AtomicOperation<"And", 24, "Clear bits of">,
  AtomicOperation<"Or", 25, "Set bits of">,
  AtomicOperation<"Xor", 26, "Flip bits of">];

foreach op = atomicOperations in
let timing = "SSProducer", sources = [Address, Data],
    syntax = bufferShapeText # ".l $dst:bare, l[$address], $data:bare" in
def Atomic#op.name
    : Cat6<"atomic." # !tolower(op.name), op.number,
           op.summary # " a value in workgroup memory",
           [Fix<"0", 1>, Fix<"52-53", 0>, DataType, AtomicOperands]>,
      Atomic<op.name, "WorkgroupMemory">;

foreach op = atomicOperations in
let minGeneration = 6, sources = [AddressRun, Data],
    syntax = bufferShapeText # ".g $dst:bare, $address, $data:bare" in
def AtomicG#op.name
    : Cat6<"atomic.g." # !tolower(op.name), op.number,
           op.summary # " a value at a global address",
           [Fix<"0", 1>, Fix<"52-53", 1>, AtomicType, AtomicOperands]>,
      Atomic<op.name, "GlobalMemory">;

// An immediate descriptor encodes, but Mesa 24.3 forbids it.
foreach op = !filter(each, atomicOperations, each.onBuffers) in
let properties = [SideEffects, DstTiedToData],
    sources = [AddressRun, Source<"Descriptor", [General]>, Data],
    syntax = !strconcat(
        bufferShapeText, bufferModeText, " $dst:bare, $address, $descriptor") in
def AtomicB#op.name
    : Modern<"atomic.b." # !tolower(op.name), op.number,
             op.summary # " a value in a storage buffer or image",
             [Skip<"0">, NoOldOpcode, Fix<"52", 1>, AtomicType, BufferAccess,
              Result, Reg<"32-39", "data", "Type">]>,
      Atomic<op.name, "GlobalMemory">;

//===----------------------------------------------------------------------===//
// Buffers and images before a6xx
//
// An access gives its place twice. The address is a number of bytes. The index
// is a number of dwords in a buffer, which is .4d, or an image's coordinates.

def OldDescriptor : RegOrImm<"41-48", "descriptor", "53">;
def OldIndex : Source<"Index", [Run, General, Immediate], 0, 255>;

class OldLoad<string m, int number, Layout lowest, string s>
    : Cat6<m, number, s, [lowest, DataType, Shape, Result, OldDescriptor,
                          RegOrImm<"14-21", "address", "22">,
                          RegOrImm<"24-31", "index", "23">, Skip<"1-8">,
                          Skip<"40">, Skip<"52">, AddressWidth]>,
      Load<"GlobalMemory"> {
  let maxGeneration = 5;
  let sources = [AddressRun, OldIndex, BufferDescriptor];
  let syntax = bufferShapeText # " $dst:bare, g[$descriptor], $address, $index";
}

// Bit 0 tells a5xx's form from a4xx's.
def OldGeneration : OneOf<[All<[Fix<"0", 0>], 0, 4>, All<[Fix<"0", 1>], 5>]>;

class OldStore<string m, int number, string s>
    : Cat6<m, number, s, [OldGeneration, DataType, Shape, StoredData,
                          OldDescriptor, RegOrImm<"24-31", "index", "23">,
                          RegOrImm<"32-39", "address", "40">, Skip<"14-22">,
                          Skip<"52">, AddressWidth]>, Store<"GlobalMemory"> {
  let maxGeneration = 5;
  let sources = [AddressRun, OldIndex, BufferDescriptor, Data];
  let syntax = bufferShapeText #
               " g[$descriptor], $data:bare, $index, $address";
}

def Ldgb : OldLoad<"ldgb", 27,
                   OneOf<[All<[Fix<"0", 1>], 0, 4>, All<[Skip<"0">], 5>]>,
                   "Load from a storage buffer, before a6xx">;
def Ldib : OldLoad<"ldib", 6, Fix<"0", 1>, "Load from an image, before a6xx">;
def Stgb : OldStore<"stgb", 28, "Store to a storage buffer, before a6xx">;
def Stib : OldStore<"stib", 29, "Store to an image, before a6xx">;

let maxGeneration = 5, sources = [BufferDescriptor], properties = [DstIsRun],
    syntax = "$name.$type.$(dims)d $dst:bare, g[$descriptor]" in
def Resinfo : Cat6<"resinfo", 15, "The size of a buffer, before a6xx",
                   [DataType, Put<"9-10", "dims", 1>, Result, OldDescriptor,
                    Skip<"0-8">, Skip<"11-13">, Skip<"24-31">, Skip<"52">]>,
              Inquiry;

foreach op = atomicOperations in
let maxGeneration = 5,
    sources = [AddressRun, Source<"Index", [Run, General]>, BufferDescriptor,
               Data],
    syntax = bufferShapeText #
             ".g $dst:bare, g[$descriptor], $data:bare, $index, $address" in
def AtomicS#op.name
    : Cat6<"atomic.s." # !tolower(op.name), op.number,
           op.summary # " a value in a buffer or image, before a6xx",
           [OldGeneration, Fix<"52", 1>, AtomicType, Shape, Result,
            OldDescriptor, RegOrImm<"14-21", "data", "22", "Type">,
            RegOrImm<"24-31", "index", "23">, Reg<"1-8", "address">,
            Skip<"40">, AddressWidth]>,
      Atomic<op.name, "GlobalMemory">;
