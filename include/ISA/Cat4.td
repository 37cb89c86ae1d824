//===- Cat4.td - Special functions ----------------------------------------===//

class Cat4<string m, int number, int size, string s,
           list<Property> p = [Repeats]>
    : Instruction<4, m, s> {
  let timing = "SSProducer";
  let sourceKind = "Float";
  let sourceBits = size;
  let numDsts = 1;
  let properties = [Scalar] # p;
  let sources = [Source<"Value", [General, Neg, Abs]>];
  let layout = [Fix<"53-58", number>, WideAlu, WideSource<0, "src0", true>,
                Put<"40-41", "rpt">, Put<"43", "src0.advance">, Skip<"16-31">,
                Skip<"47-51">];
  let syntax = "$name $dst, $src0";
}

def Rcp : Cat4<"rcp", 0, 0, "1 / a", []>;
def Rsq : Cat4<"rsq", 1, 32, "1 / sqrt(a)">;
def Log2 : Cat4<"log2", 2, 32, "The logarithm to base 2">;
def Exp2 : Cat4<"exp2", 3, 32, "2 to the power a">;
def Sin : Cat4<"sin", 4, 0, "The sine of an angle within [-pi, pi]">;
def Cos : Cat4<"cos", 5, 0, "The cosine of an angle within [-pi, pi]">;
def Sqrt : Cat4<"sqrt", 6, 0, "The square root">;
def Hrsq : Cat4<"hrsq", 9, 16, "rsq on a half">;
def Hlog2 : Cat4<"hlog2", 10, 16, "log2 on a half">;
def Hexp2 : Cat4<"hexp2", 11, 16, "exp2 on a half">;
