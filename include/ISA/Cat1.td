//===- Cat1.td - Moves and conversions ------------------------------------===//

class Cat1<string m, int number, string s, list<Layout> operands>
    : Instruction<1, m, s> {
  let timing = "Alu";
  let numDsts = 1;
  let layout = [Fix<"57-58", number>, Put<"44", "ss">, Put<"45", "ul">]
               # operands;
}

def MoveTypes : All<[Put<"46-48", "type">, Put<"50-52", "from">,
                     Put<"55-56", "round">]>;

defvar rounding = "{round=Rounding::Even?(even)"
                  "|round=Rounding::Up?(pos_infinity)"
                  "|round=Rounding::Down?(neg_infinity)|}";

class MoveImmediate<string type, Layout value> : All<[
  Kind<"src0", "Immediate">, Is<"from", "Type::" # type>, Fix<"53-54", 2>,
  value, Size<"src0", "MoveSource">]>;

def MoveSource : OneOf<[
  MoveImmediate<"S16", All<[Fix<"50-52", 4>, PutSigned<"0-15", "src0">,
                            Skip<"16-31">]>>,
  All<[Kind<"src0", "Immediate">, Fix<"53-54", 2>, Put<"0-31", "src0">,
       Size<"src0", "MoveSource">]>,
  All<[Fix<"53-54", 1>, AluConst<0, "src0", "MoveSource">]>,
  AluRelative<0, "src0", "MoveSource", false>,
  AluRelative<0, "src0", "MoveSource", true>,
  AluReg<0, "src0", "MoveSource">]>;

def MoveDestination : OneOf<[
  All<[Fix<"49", 0>, Reg<"32-39", "dst", "MoveResult">]>,
  All<[Fix<"49", 1>, Kind<"dst", "RelativeRegister">, Put<"32-39", "dst">,
       Size<"dst", "MoveResult">]>]>;

def Mov : Cat1<"mov", 0, "Copy a value, or convert it between two types",
               [MoveTypes, MoveDestination, MoveSource, Put<"40-41", "rpt">,
                Put<"43", "src0.advance">]> {
  let properties = [Repeats, Scalar, Converts];
  let sources = [Source<"Value", [General, Shared, Constant, Immediate,
                                  RelativeRegister, RelativeConst],
                        -2147483648, 2147483647>];
  let otherStems = ["cov", "mova", "mova1"];
  defvar address = rounding # "$dst:bare, {src0.advance?(r)}$src0";
  let syntax = !strconcat(
      "{dst=reg::a0&from=Type::S16&type=Type::S16?mova ", address,
      "|dst=reg::a1&from=Type::U16&type=Type::U16?mova1 ", address,
      "|{sameTypes?mov|cov}.$from$type ", rounding, "$dst, $src0}");
}

class ParallelMove<string m, int mode, string s, string text,
                   list<Layout> operands>
    : Cat1<m, 2, s, [Fix<"40-41", mode>, MoveTypes,
                     Reg<"32-39", "dst", "MoveResult">,
                     Reg<"0-7", "src0", "MoveSource">] # operands> {
  let minGeneration = 5;
  let syntax = !strconcat("$name.$from$type ", rounding, text);
}

def GeneralValue : Source<"Value", [General]>;

let numDsts = 2, sources = [GeneralValue, GeneralValue] in
def Swz : ParallelMove<"swz", 0, "Two moves at once, which may swap",
                       "$dst, $dst1, $src0, $src1",
                       [Reg<"8-15", "src1", "MoveSource">,
                        Reg<"16-23", "dst1", "MoveResult">]>;

let properties = [DstIsRun], sources = !listsplat(GeneralValue, 4) in
def Gat : ParallelMove<"gat", 1, "Gather four registers into a run",
                       "$dst, $src0, $src1, $src2, $src3",
                       [Reg<"8-15", "src1", "MoveSource">,
                        Reg<"16-23", "src2", "MoveSource">,
                        Reg<"24-31", "src3", "MoveSource">]>;

let numDsts = 4, sources = [Source<"Value", [General, Run]>] in
def Sct : ParallelMove<"sct", 2, "Scatter a run to four registers",
                       "$dst, $dst1, $dst2, $dst3, $src0",
                       [Reg<"8-15", "dst1", "MoveResult">,
                        Reg<"16-23", "dst2", "MoveResult">,
                        Reg<"24-31", "dst3", "MoveResult">]>;

let properties = [Convergent, NeedsHelpers, DstIsRun],
    syntax = "$name.w$rpt:lanes $dst" in
def Movmsk : Cat1<"movmsk", 3, "Write the mask of active lanes",
                  [Fix<"46-48", 3>, Fix<"50-52", 3>, Put<"40-41", "rpt">,
                   Reg<"32-39", "dst">]>;
