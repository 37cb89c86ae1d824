//===- Cat7.td - Barriers and caches --------------------------------------===//

defvar orderedMemory = ["GlobalMemory", "TextureMemory", "WorkgroupMemory",
                        "StageMemory"];

class Cat7<string m, int number, string s, list<Layout> operands>
    : Instruction<7, m, s> {
  let properties = [SideEffects];
  let layout = [Fix<"55-58", number>, Put<"44", "ss">] # operands;
}

class Ordering<string m, int number, string s, list<Layout> modes>
    : Cat7<m, number, s, [Skip<"0-43">, Skip<"45-48">, Skip<"50">] # modes> {
  let timing = "Barrier";
  let reads = orderedMemory;
  let writes = orderedMemory;
}

class Barrier<string m, int number, string s>
    : Ordering<m, number, s, [Fix<"49", 1>, Put<"51", "write">,
                              Put<"52", "read">, Put<"53", "local">,
                              Put<"54", "global">]> {
  let syntax = "$name{global?.g}{local?.l}{read?.r}{write?.w}";
}

class DataCache<string m, int number, string s>
    : Ordering<m, number, s # ": all of it if `variant` is 1",
               [Skip<"49">, Put<"51", "variant">, Fix<"52", 0>,
                Skip<"53-54">]> {
  let syntax = "$name{variant=1?.all|.shr}";
}

let properties = [SideEffects, Convergent] in
def Bar : Barrier<"bar", 0, "Wait for the whole workgroup">;
def Fence : Barrier<"fence", 1, "Order accesses to memory">;

let syntax = "$name{variant=1?.l|.s}" in
def Sleep : Ordering<"sleep", 2, "Pause the wave: for long if `variant` is 1",
                     [Skip<"49">, Put<"51", "variant">, Skip<"52-54">]>;
def Icinv : Ordering<"icinv", 3, "Invalidate the instruction cache",
                     [Skip<"49">, Skip<"51-54">]>;
def Dccln : DataCache<"dccln", 4, "Clean the data cache">;

let minGeneration = 7 in
def Ccinv : Ordering<"ccinv", 5, "Drop stale lines of the texture cache",
                     [Fix<"49", 1>, Fix<"51-54", 0b1010>]>;
def Dcinv : DataCache<"dcinv", 5, "Invalidate the data cache">;
def Dcflu : DataCache<"dcflu", 6, "Flush the data cache">;

let minGeneration = 7 in {
def Lock : Cat7<"lock", 7, "Start the closing sequence of a compute shader",
                [Skip<"0-43">, Fix<"45-54", 0b1000010000>]>;
def Unlock : Cat7<"unlock", 7, "End the closing sequence of a compute shader",
                  [Skip<"0-43">, Fix<"45-54", 0b1001010000>]>;

def Alias : Cat7<"alias", 8,
    "Let a register name stand for a value; `variant` more aliases follow",
    [Fix<"54", 1>, Skip<"53">, Skip<"45-46">, Put<"40-43", "variant">,
     PutIndex<"47-49", "scope", [0, -1, 0, 1, 2]>,
     Put<"50", "from">, Kind<"dst", "Register">, Put<"32-39", "dst">,
     OneOf<[All<[Fix<"51-52", 0>, Reg<"0-7", "src0", "MoveSource">]>,
            All<[Fix<"51-52", 1>, AluConst<0, "src0", "MoveSource">]>,
            All<[Fix<"51-52", 2>, Imm<"0-31", "src0">,
                 Size<"src0", "MoveSource">]>]>]> {
  let numDsts = 1;
  let sources = [Source<"Value", [General, Constant, Immediate], -2147483648,
                        2147483647>];
  let syntax = "$name.$scope.{from=Type::F16?b16|from=Type::F32?b32}.$variant "
               "$dst, $src0";
}
}
