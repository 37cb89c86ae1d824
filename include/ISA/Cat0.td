//===- Cat0.td - Control flow ---------------------------------------------===//

def Condition : Source<"Condition", []>;

class Predicate<string at, string invertAt, string o> : All<[
  Kind<o, "Register">, Put<at, o, 248>, Put<invertAt, o # ".invert">]>;

class Cat0<string m, int number, string s, list<Layout> operands>
    : Instruction<0, m, s> {
  let timing = "Flow";
  let properties = [SideEffects];
  let layout = [Fix<"55-58,49", number>, Put<"44", "ss">, Put<"48", "eq">,
                Skip<"43">, Skip<"50-51">] # operands;
}

class Marker<string m, int number, string s, list<Layout> more = []>
    : Cat0<m, number, s, [Skip<"0-36">, Put<"40-42", "rpt">] # more>;

class Predication<string m, int number, string s>
    : Marker<m, number, s, [Kind<"src0", "Register">, Is<"src0", "reg::p0">]> {
  let sources = [Condition];
  let minGeneration = 6;
}

class Branch<string m, int number, string s, list<Layout> more,
             list<Property> p = []>
    : Cat0<m, number, s, [PutSigned<"0-31", "target">, Skip<"40-42">] # more> {
  let properties = [SideEffects, IsBranch] # p;
  let syntax = "$name #$target";
}

class Goto<string m, int number, string s, list<Property> p = []>
    : Branch<m, number, s, [Skip<"32-39">, Skip<"45-47">, Skip<"52-54">], p>;

class BranchOnOne<string m, int mode, string s, list<Property> p = []>
    : Branch<m, 1, s, [Fix<"37-39", mode>, Skip<"32-36">, Skip<"45-47">,
                       Predicate<"53-54", "52", "src0">], p> {
  let sources = [Condition];
  let syntax = "$name $src0, #$target";
}

class BranchOnTwo<string m, int mode, string s>
    : Branch<m, 1, s, [Fix<"37-39", mode>, Skip<"32-36">,
                       Predicate<"53-54", "52", "src0">,
                       Predicate<"46-47", "45", "src1">]> {
  let minGeneration = 6;
  let sources = [Condition, Condition];
  let syntax = "$name $src0, $src1, #$target";
}

let properties = [Repeats] in
def Nop : Marker<"nop", 0, "Idle for one slot">;

def Br : BranchOnOne<"br", 0, "Branch in the lanes where a predicate holds">;
def Brao : BranchOnTwo<"brao", 1, "Branch where either predicate holds">;
def Braa : BranchOnTwo<"braa", 2, "Branch where both predicates hold">;
let syntax = "$name.$variant #$target" in
def Brac : Branch<"brac", 1, "Branch on the boolean constant `variant`",
                  [Fix<"37-39", 3>, Put<"32-36", "variant">, Skip<"45-47">,
                   Skip<"52-54">]>;
def Bany : BranchOnOne<"bany", 4, "Branch if a predicate holds in any lane",
                       [Convergent]>;
def Ball : BranchOnOne<"ball", 5, "Branch if a predicate holds in every lane",
                       [Convergent]>;
def Brax : Branch<"brax", 1, "Branch on an unknown condition",
                  [Fix<"37-39", 6>, Skip<"32-36">, Skip<"45-47">,
                   Skip<"52-54">]>;

def Jump : Goto<"jump", 2, "Branch in every active lane">;
def Call : Goto<"call", 3, "Call a subroutine">;
def Ret : Marker<"ret", 4, "Return from a subroutine">;

let sources = [Condition], syntax = "$name $src0" in
def Kill : Cat0<"kill", 5, "Turn lanes into helper invocations",
                [Skip<"0-31">, Skip<"40-42">,
                 Predicate<"53-54", "52", "src0">]>;

def End : Marker<"end", 6, "Finish the shader and hand over its outputs">;
def Emit : Marker<"emit", 7, "Emit a geometry shader's vertex">;
def Cut : Marker<"cut", 8, "End a geometry shader's primitive">;
def Chmask : Marker<"chmask", 9, "Hand the outputs to the chained stage">;
def Chsh : Marker<"chsh", 10, "Continue in the chained stage">;
def FlowRev : Marker<"flow_rev", 11, "Unknown change of control flow">;
def Bkt : Goto<"bkt", 16, "Unknown branch">;

let minGeneration = 6, syntax = "$name.w$cluster #$target" in
def Getlast : Branch<"getlast", 20,
                     "Branch in all but the last lane of the first cluster",
                     [Skip<"32-39">, Skip<"45-47">,
                      PutIndex<"52-54", "cluster", [2, 4, 8, 16, 32, 64, 128]>],
                     [Convergent]>;
def Getone : Goto<"getone", 21, "Branch in all but the first active lane",
                  [Convergent]>;
let minGeneration = 6 in {
def Shps : Goto<"shps", 23, "Branch unless this wave runs the preamble">;
def Shpe : Marker<"shpe", 24, "End the preamble">;
}
def Predt : Predication<"predt", 29, "Run what follows where p0.x is set">;
def Predf : Predication<"predf", 30, "Run what follows where p0.x is clear">;
let minGeneration = 6 in
def Prede : Marker<"prede", 31, "Run what follows in all lanes again">;
