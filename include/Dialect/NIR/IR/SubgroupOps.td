//===- SubgroupOps.td - Communication within a subgroup -------------------===//
//
// All of these are convergent. Questions about a ballot, such as its bit count,
// are ALU ops on it and on the mask system values.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_IR_SUBGROUPOPS_TD
#define IR3_DIALECT_NIR_IR_SUBGROUPOPS_TD

include "Dialect/NIR/IR/Base.td"

def Nir_VoteKind : Nir_Enum<"VoteKind", "vote", ["all", "any", "equal"]>;

// The comments give the lane that lane i reads, for an operand n.
def Nir_ShuffleKind : Nir_Enum<"ShuffleKind", "shuffle", [
  "index",          // n
  "broadcast",      // n, which is uniform
  "xor",            // i ^ n
  "up",             // i - n
  "down",           // i + n
  "rotate",         // i + n within the cluster; n is uniform
  "quad_broadcast", // (i & ~3) + n; n is uniform in the quad
  "quad_swap"]>;    // i ^ n; n is the constant 1, 2 or 3

def Nir_ScanKind : Nir_Enum<"ScanKind", "lanes that are combined", [
  "reduce", "inclusive", "exclusive"]>;

def Nir_Reduction : Nir_Enum<"Reduction", "combining operation", [
  "add", "mul", "smin", "umin", "smax", "umax", "and", "or", "xor", "fadd",
  "fmul", "fmin", "fmax"]>;

def Nir_BallotOp : Nir_Op<"ballot", [Nir_Convergent]> {
  let summary = "One bit for each active lane whose condition holds";
  let description = [{
    The mask is an i64, or one to four i32.

    ```mlir
    %mask = nir.ballot %condition : vector<4xi32>
    ```
  }];
  let arguments = (ins I1:$condition);
  let results = (outs Nir_Ints:$mask);
  let assemblyFormat = "$condition attr-dict `:` type($mask)";
  let hasVerifier = 1;
}

def Nir_ElectOp : Nir_Op<"elect", [Nir_Convergent]> {
  let summary = "True in the lowest active lane only";
  let description = [{
    ```mlir
    %first = nir.elect
    ```
  }];
  let results = (outs I1:$result);
  let assemblyFormat = "attr-dict";
}

def Nir_VoteOp : Nir_Op<"vote", [Nir_Convergent]> {
  let summary = "Whether all or any lanes hold true, or all hold one value";
  let description = [{
    Only `equal` takes a type other than i1. It compares floats as `nir.feq`.

    ```mlir
    %some = nir.vote any %condition : i1
    ```
  }];
  let arguments = (ins EnumProp<Nir_VoteKind>:$kind, Nir_Data:$input);
  let results = (outs I1:$result);
  let assemblyFormat = "$kind $input attr-dict `:` type($input)";
  let hasVerifier = 1;
}

def Nir_ReadFirstOp : Nir_Op<"read_first",
                             [Nir_Convergent, SameOperandsAndResultType]> {
  let summary = "The value in the lowest active lane";
  let description = [{
    ```mlir
    %uniform = nir.read_first %x : i32
    ```
  }];
  let arguments = (ins Nir_Data:$input);
  let results = (outs Nir_Data:$result);
  let assemblyFormat = "$input attr-dict `:` type($result)";
}

def Nir_ReadWhereOp : Nir_Op<"read_where",
    [Nir_Convergent, AllTypesMatch<["input", "result"]>]> {
  let summary = "The value in the lowest active lane whose condition holds";
  let description = [{
    All active lanes get the same value, which is unspecified if the condition
    holds in none.

    ```mlir
    %next = nir.read_where %pending, %x : i32
    ```
  }];
  let arguments = (ins I1:$condition, Nir_Data:$input);
  let results = (outs Nir_Data:$result);
  let assemblyFormat = "$condition `,` $input attr-dict `:` type($result)";
}

def Nir_ShuffleOp : Nir_Op<"shuffle",
    [Nir_Convergent, AllTypesMatch<["input", "result"]>]> {
  let summary = "The value in another lane";
  let description = [{
    Reading an inactive lane gives an unspecified value. Only `rotate` has a
    cluster, which is the whole subgroup unless given.

    ```mlir
    %neighbour = nir.shuffle xor %x, %one : f32
    ```
  }];
  let arguments = (ins EnumProp<Nir_ShuffleKind>:$kind, Nir_Data:$input,
                       I32:$lane, Nir_OptionalU32Prop:$clusterSize);
  let results = (outs Nir_Data:$result);
  let assemblyFormat = [{
    $kind $input `,` $lane (`cluster` $clusterSize^)? attr-dict `:`
    type($result)
  }];
  let hasVerifier = 1;
}

def Nir_ScanOp : Nir_Op<"scan", [Nir_Convergent, SameOperandsAndResultType]> {
  let summary = "Combine the values of all active lanes, or of the lower ones";
  let description = [{
    Only `reduce` has a cluster, which is the whole subgroup unless given.

    ```mlir
    %sum = nir.scan reduce fadd %x cluster 4 : f32
    ```
  }];
  let arguments = (ins EnumProp<Nir_ScanKind>:$kind,
                       EnumProp<Nir_Reduction>:$reduction, Nir_Data:$input,
                       Nir_OptionalU32Prop:$clusterSize);
  let results = (outs Nir_Data:$result);
  let assemblyFormat = [{
    $kind $reduction $input (`cluster` $clusterSize^)? attr-dict `:`
    type($result)
  }];
  let hasVerifier = 1;
}

#endif // IR3_DIALECT_NIR_IR_SUBGROUPOPS_TD
