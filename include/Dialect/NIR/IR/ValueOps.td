//===- ValueOps.td - Constants and vectors --------------------------------===//
//
// Ops that make values and take them apart without computing anything.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_IR_VALUEOPS_TD
#define IR3_DIALECT_NIR_IR_VALUEOPS_TD

include "Dialect/NIR/IR/Base.td"

def Nir_ConstantOp : Nir_Op<"constant", [Pure, ConstantLike]> {
  let summary = "A scalar known at compile time";
  let description = [{
    The property holds the bits, zero-extended. A constant vector is a `nir.vec`
    of constants.

    ```mlir
    %half = nir.constant 0.5 : f32
    %true = nir.constant true
    ```
  }];
  let arguments = (ins Nir_IntProp<"uint64_t">:$bits);
  let results = (outs Nir_Scalar:$result);
  let assemblyFormat = "attr-dict custom<Literal>($bits, type($result))";
  let hasFolder = 1;
  let hasVerifier = 1;
}

def Nir_UndefOp : Nir_Op<"undef", [Pure]> {
  let summary = "An arbitrary value";
  let description = [{
    Each use may see a different value, but none is poison.

    ```mlir
    %any = nir.undef : f32
    ```
  }];
  let results = (outs Nir_Any:$result);
  let assemblyFormat = "attr-dict `:` type($result)";
}

class Nir_ElementOf<string vector, string element>
    : TypesMatchWith<element # " has the element type of " # vector, vector,
                     element, "::nir::getElementType($_self)">;

def Nir_VecOp : Nir_Op<"vec", [Pure,
    RangedTypesMatchWith<"there is one operand for each element", "result",
      "elements", "::nir::getElementTypes($_self)">]> {
  let summary = "A vector of the given scalars";
  let description = [{
    ```mlir
    %uv = nir.vec %u, %v : vector<2xf32>
    ```
  }];
  let arguments = (ins Variadic<Nir_Scalar>:$elements);
  let results = (outs Nir_Vector:$result);
  let assemblyFormat = "$elements attr-dict `:` type($result)";
}

def Nir_ExtractOp : Nir_Op<"extract",
                           [Pure, Nir_ElementOf<"vector", "result">]> {
  let summary = "One element of a vector";
  let description = [{
    ```mlir
    %v = nir.extract %uv[1] : vector<2xf32>
    ```
  }];
  let arguments = (ins Nir_Vector:$vector, Nir_U32Prop:$index);
  let results = (outs Nir_Scalar:$result);
  let assemblyFormat = "$vector `[` $index `]` attr-dict `:` type($vector)";
  let hasVerifier = 1;
}

def Nir_ExtractDynamicOp : Nir_Op<"extract_dynamic",
                                  [Pure, Nir_ElementOf<"vector", "result">]> {
  let summary = "The element of a vector at a computed index";
  let description = [{
    An index out of range gives an unspecified value. Small arrays that live in
    registers are long vectors read with this op.

    ```mlir
    %x = nir.extract_dynamic %array[%i] : vector<8xf32>
    ```
  }];
  let arguments = (ins Nir_Vector:$vector, I32:$index);
  let results = (outs Nir_Scalar:$result);
  let assemblyFormat = "$vector `[` $index `]` attr-dict `:` type($vector)";
}

def Nir_InsertDynamicOp : Nir_Op<"insert_dynamic", [Pure,
    AllTypesMatch<["vector", "result"]>, Nir_ElementOf<"vector", "element">]> {
  let summary = "A vector with the element at a computed index replaced";
  let description = [{
    An index out of range replaces any one element, or none.

    ```mlir
    %new = nir.insert_dynamic %x into %array[%i] : vector<8xf32>
    ```
  }];
  let arguments = (ins Nir_Vector:$vector, Nir_Scalar:$element, I32:$index);
  let results = (outs Nir_Vector:$result);
  let assemblyFormat = [{
    $element `into` $vector `[` $index `]` attr-dict `:` type($vector)
  }];
}

#endif // IR3_DIALECT_NIR_IR_VALUEOPS_TD
