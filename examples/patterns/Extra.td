//===- Extra.td - A dialect with one op -----------------------------------===//

include "mlir/IR/OpBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Extra_Dialect : Dialect {
  let name = "extra";
  let cppNamespace = "::extra";
  let summary = "Ops that stand among nir";
}

// `Pure` lets nir's passes move the op, and erase it once it is unused.
def Extra_AverageOp : Op<Extra_Dialect, "average", [Pure, Commutative]> {
  let summary = "Half the sum of two unsigned numbers, which cannot overflow";
  let description = [{
    ```mlir
    %middle = extra.average %low, %high
    ```
  }];
  let arguments = (ins I32:$lhs, I32:$rhs);
  let results = (outs I32:$result);
  let assemblyFormat = "$lhs `,` $rhs attr-dict";
}
