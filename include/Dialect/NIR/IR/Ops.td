//===- Ops.td - The whole nir dialect -------------------------------------===//
//
// Also numbers the ops, so that passes can switch on them and index tables.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_IR_OPS_TD
#define IR3_DIALECT_NIR_IR_OPS_TD

include "Dialect/NIR/IR/AluOps.td"
include "Dialect/NIR/IR/NonAluOps.td"
include "Dialect/NIR/IR/ShaderInfo.td"

// `Nir_FAddOp` is `Opcode::FAdd`.
class Nir_OpcodeCase<Nir_Op op, int number>
    : EnumCase<!substr(!cast<string>(op), 4,
                       !sub(!size(!cast<string>(op)), 6)),
               number, op.opName, 8>;

// The ALU ops, then `Foreign` for the ops of other dialects, then the rest.
defvar aluOps = !instances<Nir_AluOp>();
defvar otherOps = !filter(op, !instances<Nir_Op>(), !not(!isa<Nir_AluOp>(op)));
def Nir_Opcode : IntEnum<"Opcode", "nir op", !listconcat(
    !foreach(i, !range(aluOps), Nir_OpcodeCase<aluOps[i], i>),
    [EnumCase<"Foreign", !size(aluOps), "foreign", 8>],
    !foreach(i, !range(otherOps),
             Nir_OpcodeCase<otherOps[i], !add(i, !size(aluOps), 1)>)), 8> {
  let cppNamespace = "::nir";
}

#endif // IR3_DIALECT_NIR_IR_OPS_TD
